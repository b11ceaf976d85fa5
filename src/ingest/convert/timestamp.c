#include "ingest/convert/timestamp.h"

#include "text/date.h"
#include "text/digits.h"
#include "text/number.h"

#include <math.h>

enum { SERIAL_1970 = 25569, MICROS = 1000000 };

static bool set_day(Timestamp *timestamp, int year, int month, int day) {
    int32_t days;
    if (year < FIRST_YEAR || year > LAST_YEAR ||
        !date_from_civil((CivilDate){year, month, day}, &days))
        return false;
    timestamp->seconds += (int64_t)days * SECONDS_PER_DAY;
    timestamp->has_day = true;
    return true;
}

/* 24:00 is the next midnight, and a leap second stays in its minute. */
static bool set_time(Timestamp *timestamp, int hour, int minute, int second) {
    if (minute > 59 || second > 60 || hour > 24 || (hour == 24 && minute + second > 0))
        return false;
    timestamp->seconds += hour * 3600 + minute * 60 + MIN(second, 59);
    timestamp->has_time = true;
    return true;
}

static bool set_packed_day(Timestamp *timestamp, int64_t yyyymmdd) {
    return set_day(timestamp, yyyymmdd / 10000, yyyymmdd / 100 % 100, yyyymmdd % 100);
}

static bool set_packed_time(Timestamp *timestamp, int64_t hhmmss) {
    return set_time(timestamp, hhmmss / 10000, hhmmss / 100 % 100, hhmmss % 100);
}

/* Bare numbers */

static bool read_compact(int64_t yyyymmddhhmmss, Timestamp *timestamp) {
    Timestamp compact = {.microseconds = timestamp->microseconds};
    if (!set_packed_day(&compact, yyyymmddhhmmss / 1000000) ||
        !set_packed_time(&compact, yyyymmddhhmmss % 1000000))
        return false;
    *timestamp = compact;
    return true;
}

/* The number of digits tells the kinds apart. */
static bool read_digits(int64_t value, int digits, double fraction, Digits style,
                        Timestamp *timestamp) {
    switch (digits) {
    case 4:
    case 6:
        return style == DIGITS_CLOCK &&
               set_packed_time(timestamp, digits == 4 ? value * 100 : value);
    case 5:
        timestamp->seconds =
            (value - SERIAL_1970) * SECONDS_PER_DAY + lround(fraction * SECONDS_PER_DAY);
        timestamp->has_day = true;
        timestamp->has_time = fraction > 0;
        return style == DIGITS_SERIAL && value >= 30000 && value < 60000;
    case 8:
        return fraction == 0 && set_packed_day(timestamp, value);
    case 9:
    case 10:
        if (style == DIGITS_HOURS)
            return read_compact(value * 10000, timestamp);
        return timestamp_of_epoch(value * MICROS + lround(fraction * MICROS), MICROS, timestamp);
    case 12:
        /* As milliseconds, these would fall in 1976. */
        if (value / 10000000000 == 19 || value / 10000000000 == 20)
            return read_compact(value * 100, timestamp);
        return timestamp_of_epoch(value, 1000, timestamp);
    case 13:
        return timestamp_of_epoch(value, 1000, timestamp);
    case 14:
        return read_compact(value, timestamp);
    case 15:
    case 16:
        return timestamp_of_epoch(value, MICROS, timestamp);
    case 17:
        timestamp->microseconds = (int32_t)(value % 1000 * 1000);
        return read_compact(value / 1000, timestamp);
    case 18:
    case 19:
        return timestamp_of_epoch(value, 1000000000, timestamp);
    default:
        return false;
    }
}

bool timestamp_of_number(int64_t value, Digits style, Timestamp *timestamp) {
    if (timestamp_of_usual_epoch(value, style, timestamp))
        return true;
    *timestamp = (Timestamp){0};
    return value > 0 && read_digits(value, digits_count(value), 0, style, timestamp);
}

/* With a fraction or an exponent. A spreadsheet's 1.76724E+12 has lost its hours. */
static bool read_real(Field cell, Digits style, Timestamp *timestamp) {
    const char *exponent = memchr(cell.bytes, 'E', cell.length);
    double value;
    if ((exponent && exponent - cell.bytes < 8) ||
        !number_parse_double(cell.bytes, cell.length, &value) || !(value >= 1e4 && value < 9e18))
        return false;
    return read_digits((int64_t)value, (int)log10(value) + 1, value - floor(value), style,
                       timestamp);
}

/* ISO 8601's usual forms, which most rows have */

static int two_digits(const char *at) {
    return cell_digit(at[0]) && cell_digit(at[1]) ? (at[0] - '0') * 10 + at[1] - '0' : 999;
}

static bool read_iso(Field cell, Timestamp *timestamp) {
    const char *at = cell.bytes;
    if (cell.length > ISO_DAY_BYTES && !timestamp_read_iso_clock(cell, timestamp))
        return false;
    return two_digits(at + 2) < 100 && set_day(timestamp, two_digits(at) * 100 + two_digits(at + 2),
                                               two_digits(at + 5), two_digits(at + 8));
}

/* Any other spelling: first its parts, then their meaning */

typedef enum { WORD_NOISE, WORD_MONTH, WORD_HALF_DAY, WORD_ZONE, WORD_HOUR } WordKind;

typedef struct {
    const char *text; /* a word of three letters or more may be cut to that */
    WordKind kind;
    int value; /* of a zone, its minutes east of UTC */
} DateWord;

/* CST, IST and AST each name zones on several continents, so such a time is read as written. */
static const DateWord words[] = {
    {"pm", WORD_HALF_DAY, 12},   {"am", WORD_HALF_DAY, 0},     {"t", WORD_NOISE, 0},
    {"z", WORD_ZONE, 0},         {"utc", WORD_ZONE, 0},        {"gmt", WORD_ZONE, 0},
    {"january", WORD_MONTH, 1},  {"february", WORD_MONTH, 2},  {"march", WORD_MONTH, 3},
    {"april", WORD_MONTH, 4},    {"may", WORD_MONTH, 5},       {"june", WORD_MONTH, 6},
    {"july", WORD_MONTH, 7},     {"august", WORD_MONTH, 8},    {"september", WORD_MONTH, 9},
    {"october", WORD_MONTH, 10}, {"november", WORD_MONTH, 11}, {"december", WORD_MONTH, 12},
    {"monday", WORD_NOISE, 0},   {"tuesday", WORD_NOISE, 0},   {"wednesday", WORD_NOISE, 0},
    {"thursday", WORD_NOISE, 0}, {"friday", WORD_NOISE, 0},    {"saturday", WORD_NOISE, 0},
    {"sunday", WORD_NOISE, 0},   {"st", WORD_NOISE, 0},        {"nd", WORD_NOISE, 0},
    {"rd", WORD_NOISE, 0},       {"th", WORD_NOISE, 0},        {"of", WORD_NOISE, 0},
    {"at", WORD_NOISE, 0},       {"p.m", WORD_HALF_DAY, 12},   {"a.m", WORD_HALF_DAY, 0},
    {"年", WORD_NOISE, 0},       {"星期一", WORD_NOISE, 0},    {"星期二", WORD_NOISE, 0},
    {"星期三", WORD_NOISE, 0},   {"星期四", WORD_NOISE, 0},    {"星期五", WORD_NOISE, 0},
    {"星期六", WORD_NOISE, 0},   {"星期日", WORD_NOISE, 0},    {"星期天", WORD_NOISE, 0},
    {"周一", WORD_NOISE, 0},     {"周二", WORD_NOISE, 0},      {"周三", WORD_NOISE, 0},
    {"周四", WORD_NOISE, 0},     {"周五", WORD_NOISE, 0},      {"周六", WORD_NOISE, 0},
    {"周日", WORD_NOISE, 0},     {"周天", WORD_NOISE, 0},      {"月", WORD_NOISE, 0},
    {"日", WORD_NOISE, 0},       {"号", WORD_NOISE, 0},        {"上午", WORD_HALF_DAY, 0},
    {"下午", WORD_HALF_DAY, 12}, {"时", WORD_HOUR, 0},         {"点", WORD_HOUR, 0},
    {"pst", WORD_ZONE, -480},    {"pdt", WORD_ZONE, -420},     {"mst", WORD_ZONE, -420},
    {"mdt", WORD_ZONE, -360},    {"cdt", WORD_ZONE, -300},     {"est", WORD_ZONE, -300},
    {"edt", WORD_ZONE, -240},    {"akst", WORD_ZONE, -540},    {"akdt", WORD_ZONE, -480},
    {"hst", WORD_ZONE, -600},    {"wet", WORD_ZONE, 0},        {"west", WORD_ZONE, 60},
    {"bst", WORD_ZONE, 60},      {"cet", WORD_ZONE, 60},       {"cest", WORD_ZONE, 120},
    {"mez", WORD_ZONE, 60},      {"mesz", WORD_ZONE, 120},     {"eet", WORD_ZONE, 120},
    {"eest", WORD_ZONE, 180},    {"msk", WORD_ZONE, 180},      {"hkt", WORD_ZONE, 480},
    {"sgt", WORD_ZONE, 480},     {"jst", WORD_ZONE, 540},      {"kst", WORD_ZONE, 540},
    {"awst", WORD_ZONE, 480},    {"aest", WORD_ZONE, 600},     {"aedt", WORD_ZONE, 660},
    {"nzst", WORD_ZONE, 720},    {"nzdt", WORD_ZONE, 780},     {"cst", WORD_NOISE, 0},
    {"ist", WORD_NOISE, 0},      {"ast", WORD_NOISE, 0},
};

typedef struct {
    int value, digits;
} Number;

typedef struct {
    const char *at;
    Number numbers[3]; /* of the date */
    int count;
    int month; /* when it is named */
    int clock[3], microseconds;
    int half_day; /* 0, 12, or -1 on a 24-hour clock */
    bool has_clock, has_offset;
    bool after_clock; /* so a sign starts an offset */
    int offset;
} Parts;

static Number take_number(Parts *parts) {
    Number number = {0};
    for (; cell_digit(*parts->at); parts->at++)
        if (++number.digits < 10)
            number.value = number.value * 10 + *parts->at - '0';
    return number;
}

static bool take(Parts *parts, const char *text) {
    size_t length = strlen(text);
    bool found = !strncmp(parts->at, text, length);
    parts->at += found ? length : 0;
    return found;
}

/* The word at `at` and its length, or NULL. */
static const DateWord *find_word(const char *at, size_t *length) {
    size_t letters = 0;
    while (g_ascii_isalpha(at[letters]) || (letters == 1 && at[1] == '.' && (at[2] | 32) == 'm'))
        letters++;
    if (!letters && (signed char)*at >= 0)
        return NULL;
    for (const DateWord *word = words; word < words + G_N_ELEMENTS(words); word++) {
        if ((word->text[0] | 32) != (*at | 32))
            continue;
        *length = letters >= 3 ? letters : strlen(word->text);
        if ((!letters || *length == letters) && !g_ascii_strncasecmp(word->text, at, *length))
            return word;
    }
    return NULL;
}

/* What follows the hour: ":18", ":18:05.250" or "时18分05秒". */
static bool take_clock(Parts *parts, Number hour) {
    parts->clock[0] = hour.value;
    parts->has_clock = parts->after_clock = true;
    bool chinese = take(parts, "时") || take(parts, "点");
    for (int i = 1; i < 3 && (chinese ? cell_digit(*parts->at) : take(parts, ":")); i++) {
        Number number = take_number(parts);
        if (number.digits < 1 || number.digits > 2 ||
            (chinese && !take(parts, i == 1 ? "分" : "秒")))
            return false;
        parts->clock[i] = number.value;
        if (i == 2 && *parts->at && strchr(".,:", *parts->at) && cell_digit(parts->at[1])) {
            const char *fraction = ++parts->at;
            take_number(parts);
            parts->microseconds = timestamp_fraction(fraction, parts->at);
        }
    }
    return true;
}

static bool starts_clock(const Parts *parts, Number number) {
    if (parts->has_clock || number.digits > 2)
        return false;
    if (*parts->at == ':')
        return true;
    size_t length;
    const char *next = parts->at + (*parts->at == ' ');
    const DateWord *word = find_word(next, &length);
    if (!word || word->kind != WORD_HALF_DAY)
        return word && word->kind == WORD_HOUR;
    /* In "14 p.m. 11:25" the clock is still to come. */
    return g_ascii_isalpha(*word->text) &&
           next[length + strspn(next + length, ". " G_CSET_DIGITS)] != ':';
}

static bool take_digits(Parts *parts) {
    Number number = take_number(parts);
    if (starts_clock(parts, number))
        return take_clock(parts, number);
    parts->after_clock = false;
    if (parts->count == 0 && number.digits == 8) {
        parts->numbers[parts->count++] = (Number){number.value / 10000, 4};
        parts->numbers[parts->count++] = (Number){number.value / 100 % 100, 2};
        parts->numbers[parts->count++] = (Number){number.value % 100, 2};
    } else if (parts->count < 3) {
        parts->numbers[parts->count++] = number;
    } else if (!parts->has_clock && (number.digits == 4 || number.digits == 6)) {
        int packed = number.digits == 4 ? number.value * 100 : number.value;
        memcpy(parts->clock, (int[]){packed / 10000, packed / 100 % 100, packed % 100},
               sizeof parts->clock);
        parts->has_clock = parts->after_clock = true;
    } else {
        return false;
    }
    return true;
}

/* "+08:00", "-0700" or "+8", and then perhaps the zone's name in brackets. */
static bool take_offset(Parts *parts) {
    int sign = *parts->at++ == '-' ? -1 : 1;
    Number hours = take_number(parts), minutes = {0};
    if (hours.digits == 4)
        minutes.value = hours.value % 100, hours.value /= 100;
    else if (take(parts, ":"))
        minutes = take_number(parts);
    parts->offset = sign * (MIN(hours.value, 99) * 3600 + MIN(minutes.value, 99) * 60);
    parts->has_offset = true;
    parts->after_clock = false;
    if (take(parts, "[") || take(parts, " ("))
        parts->at += strlen(parts->at);
    return hours.value <= 14 && minutes.value < 60;
}

static bool take_word(Parts *parts) {
    size_t length;
    const DateWord *word = find_word(parts->at, &length);
    if (!word || word->kind == WORD_HOUR || (word->kind == WORD_MONTH && parts->month))
        return false;
    parts->at += length;
    if (word->kind == WORD_MONTH)
        parts->month = word->value;
    else if (word->kind == WORD_HALF_DAY)
        parts->half_day = word->value;
    else if (word->kind == WORD_ZONE && !parts->has_offset)
        parts->offset = word->value * 60;
    parts->has_offset |= word->kind == WORD_ZONE;
    return true;
}

static bool take_parts(Parts *parts) {
    for (bool taken = true; taken;) {
        char c = *parts->at;
        if (!c)
            return true;
        if (cell_digit(c))
            taken = take_digits(parts);
        else if ((c == '+' || c == '-') && parts->after_clock && cell_digit(parts->at[1]))
            taken = take_offset(parts);
        else if (c == ' ' || c == '/' || c == '-' || c == '.' || c == ',' || c == ':' || c == '_')
            parts->at++;
        else
            taken = take_word(parts);
    }
    return false;
}

static int full_year(Number year) {
    return year.digits == 4   ? year.value
           : year.digits != 2 ? 0
                              : year.value + (year.value < 69 ? 2000 : 1900);
}

/* Day and month in either order, then the year. */
static Reading resolve_order(const Number n[3], const TimestampStyle *style, Timestamp *timestamp) {
    int a = n[0].value, b = n[1].value, year = full_year(n[2]);
    bool month_first = b > 12, open = a <= 12 && b <= 12 && a != b;
    if (n[2].digits == 2 && n[0].digits == 2 && b <= 12 && n[2].value >= 1 && n[2].value <= 31)
        open |= full_year(n[0]) <= style->this_year && a != n[2].value;
    month_first |= open && style->assumed == CONVENTION_SECOND;
    if (!set_day(timestamp, year, month_first ? a : b, month_first ? b : a))
        return READING_NONE;
    return open          ? READING_AMBIGUOUS
           : a == b      ? READING_PLAIN
           : month_first ? READING_SECOND
                         : READING_FIRST;
}

static Reading resolve(const Parts *parts, const TimestampStyle *style, Timestamp *timestamp) {
    int hour = parts->clock[0];
    if (parts->half_day >= 0 && (!parts->has_clock || (hour > 12 && parts->half_day == 0)))
        return READING_NONE;
    if (parts->half_day >= 0 && hour <= 12)
        hour = hour % 12 + parts->half_day;
    if (parts->has_clock && !set_time(timestamp, hour, parts->clock[1], parts->clock[2]))
        return READING_NONE;
    timestamp->has_offset = parts->has_offset && parts->has_clock;
    timestamp->offset = parts->offset;
    timestamp->microseconds = parts->microseconds;

    const Number *n = parts->numbers;
    bool year_first = n[0].digits == 4, valid;
    if (parts->month)
        valid = parts->count == 2 &&
                set_day(timestamp, full_year(n[!year_first]), parts->month, n[year_first].value);
    else if (parts->count == 3 && year_first)
        valid = set_day(timestamp, n[0].value, n[1].value, n[2].value);
    else if (parts->count == 3)
        return resolve_order(n, style, timestamp);
    else
        valid = parts->count == 0 && parts->has_clock;
    return valid ? READING_PLAIN : READING_NONE;
}

static bool read_whole_number(Field cell, uint64_t *value) {
    uint64_t sum = 0;
    bool digits = cell.length <= 19;
    for (uint32_t i = 0; digits && i < cell.length; i++) {
        digits = cell_digit(cell.bytes[i]);
        sum = sum * 10 + (guchar)(cell.bytes[i] - '0');
    }
    return digits && (*value = sum) <= INT64_MAX;
}

/* Logs put a time in brackets, and one that was split at spaces keeps only the first. */
static Field without_brackets(Field cell) {
    if (cell.length < 2 || cell.bytes[0] != '[')
        return cell;
    return (Field){cell.bytes + 1, cell.length - 1 - (cell.bytes[cell.length - 1] == ']')};
}

G_GNUC_NO_INLINE static Reading read_spelled(Field cell, const TimestampStyle *style,
                                             Timestamp *timestamp) {
    char text[CELL_FOLD_BYTES];
    Parts parts = {.at = text, .half_day = -1};
    Reading reading = cell_fold(without_brackets(cell), text) && take_parts(&parts)
                          ? resolve(&parts, style, timestamp)
                          : READING_NONE;
    if (reading != READING_NONE)
        return reading;
    *timestamp = (Timestamp){0};
    return read_real(cell, style->digits, timestamp) ? READING_PLAIN : READING_NONE;
}

static Reading read_usual(Field cell, const TimestampStyle *style, Timestamp *timestamp) {
    *timestamp = (Timestamp){0};
    const char *at = cell.bytes;
    if (cell.length >= 10 && (at[4] == '-' || at[4] == '/') && at[7] == at[4] &&
        read_iso(cell, timestamp))
        return READING_PLAIN;

    *timestamp = (Timestamp){0};
    uint64_t value;
    if (!read_whole_number(cell, &value))
        return read_spelled(cell, style, timestamp);
    return read_digits((int64_t)value, (int)cell.length, 0, style->digits, timestamp)
               ? READING_PLAIN
               : READING_NONE;
}

/* A time of day may follow what the pattern matches. */
static bool read_pattern(Field cell, const TimestampStyle *style, Timestamp *timestamp) {
    ClockTime time = {0};
    size_t matched = date_pattern_parse(style->pattern, cell.bytes, cell.length, &time);
    if (!matched)
        return false;
    *timestamp = (Timestamp){.offset = time.offset_seconds,
                             .has_offset = time.has_offset,
                             .has_time = style->pattern_has_time};
    Field rest = cell_trim((Field){cell.bytes + matched, cell.length - matched});
    if (rest.length && (style->pattern_has_time ||
                        read_usual(rest, style, timestamp) == READING_NONE || timestamp->has_day))
        return false;
    timestamp->seconds += time.microseconds / MICROS;
    timestamp->microseconds += (int32_t)(time.microseconds % MICROS);
    timestamp->has_day = true;
    int year = date_to_civil((int32_t)(timestamp->seconds / SECONDS_PER_DAY)).year;
    return year >= FIRST_YEAR && year <= LAST_YEAR;
}

Reading timestamp_read(Field cell, const TimestampStyle *style, Timestamp *timestamp) {
    if (style->pattern && read_pattern(cell, style, timestamp))
        return READING_PLAIN;
    Reading reading = read_usual(cell, style, timestamp);
    return style->pattern && reading != READING_PLAIN ? READING_NONE : reading;
}

bool is_timestamp(Field cell) {
    Timestamp timestamp;
    return timestamp_read(cell, &(TimestampStyle){.assumed = CONVENTION_UNKNOWN}, &timestamp) !=
           READING_NONE;
}

bool is_day(Field cell) {
    Timestamp timestamp;
    return timestamp_read(cell, &(TimestampStyle){.assumed = CONVENTION_UNKNOWN}, &timestamp) !=
               READING_NONE &&
           timestamp.has_day;
}
