#include "text/json.h"

#include "base/limits.h"

#include <glib.h>
#include <string.h>

enum { SHORT_STRING = 8 };

static inline const char *skip_space(const char *at, const char *end) {
    while (at < end && *at <= ' ' && (*at == ' ' || *at == '\t' || *at == '\n' || *at == '\r'))
        at++;
    return at;
}

/* Marks the bytes of `word` that equal `byte`; the lowest mark is exact. */
static inline uint64_t mark_bytes(uint64_t word, char byte) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    word ^= ones * (unsigned char)byte;
    return (word - ones) & ~word & ones << 7;
}

static inline const char *find_quote_or_backslash(const char *at, const char *end) {
    /* Most strings are short keys, whose lengths the processor learns to predict. */
    if (end - at >= SHORT_STRING) {
#pragma GCC unroll 8
        for (int i = 0; i < SHORT_STRING; i++)
            if (at[i] == '"' || at[i] == '\\')
                return at + i;
        at += SHORT_STRING;
    }
    for (uint64_t word; end - at >= 8; at += 8) {
        memcpy(&word, at, 8);
        word = GUINT64_FROM_LE(word);
        uint64_t marks = mark_bytes(word, '"') | mark_bytes(word, '\\');
        if (marks)
            return at + __builtin_ctzll(marks) / 8;
    }
    while (at < end && *at != '"' && *at != '\\')
        at++;
    return at;
}

/* The code unit of a \uXXXX at `at`, or -1. */
static int code_unit(const char *at, const char *end) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    int unit = 0;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return -1;
        unit = unit << 4 | g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

/* What a backslash and this letter stand for, or '\0'. */
static char simple_escape(char letter) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *found = strchr(letters, letter);
    return found ? meanings[found - letters] : '\0';
}

/* `at` is past the opening quote. */
static inline const char *read_string(const char *at, const char *end, bool any_escape,
                                      JsonValue *value) {
    *value = (JsonValue){.bytes = at, .kind = JSON_KIND_STRING};
    while ((at = find_quote_or_backslash(at, end)) < end) {
        if (*at == '"') {
            value->length = at - value->bytes;
            return at + 1;
        }
        if (end - at < 2 ||
            (at[1] == 'u' ? code_unit(at, end) < 0 : !any_escape && !simple_escape(at[1])))
            return NULL;
        value->escaped = true;
        at += 2;
    }
    return NULL;
}

/* One digit or more. */
static inline const char *read_digits(const char *at, const char *end) {
    const char *start = at;
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return at > start ? at : NULL;
}

static inline const char *read_number(const char *at, const char *end) {
    at += *at == '-';
    at = at < end && *at == '0' ? at + 1 : read_digits(at, end);
    if (at && at < end && *at == '.')
        at = read_digits(at + 1, end);
    if (at && at < end && (*at == 'e' || *at == 'E')) {
        at++;
        at = read_digits(at + (at < end && (*at == '+' || *at == '-')), end);
    }
    return at;
}

static const char *read_word(const char *at, const char *end, const char *word) {
    size_t length = strlen(word);
    return (size_t)(end - at) >= length && !memcmp(at, word, length) ? at + length : NULL;
}

/* As Python writes them. */
static const char *read_special_number(const char *at, const char *end) {
    return *at == 'N' ? read_word(at, end, "NaN") : read_word(at + (*at == '-'), end, "Infinity");
}

G_GNUC_NO_INLINE static const char *read_nested(const char *at, const char *end,
                                                const JsonWalk *outer) {
    if (outer->depth >= LIMIT_NESTING)
        return NULL;
    JsonWalk walk = json_walk(at, end - at);
    walk.depth = outer->depth + 1;
    walk.lenient = outer->lenient;
    walk.any_escape = outer->any_escape;
    for (JsonValue key, value; json_next(&walk, &key, &value);)
        ;
    return walk.at;
}

static inline const char *read_value(const char *at, const char *end, const JsonWalk *outer,
                                     JsonValue *value) {
    if ((at = skip_space(at, end)) == end)
        return NULL;
    const char *after;
    JsonKind kind;
    switch (*at) {
    case '"':
        return read_string(at + 1, end, outer->any_escape, value);
    case '{':
    case '[':
        kind = *at == '{' ? JSON_KIND_OBJECT : JSON_KIND_ARRAY;
        after = read_nested(at, end, outer);
        break;
    case 't':
    case 'f':
        kind = JSON_KIND_BOOLEAN;
        after = read_word(at, end, *at == 't' ? "true" : "false");
        break;
    case 'n':
        kind = JSON_KIND_NULL;
        after = read_word(at, end, "null");
        break;
    default:
        kind = JSON_KIND_NUMBER;
        after = read_number(at, end);
        if (!after && outer->lenient)
            after = read_special_number(at, end);
    }
    *value = (JsonValue){.bytes = at, .length = after ? after - at : 0, .kind = kind};
    return after;
}

const char *json_read(const char *at, const char *end, JsonValue *value) {
    return read_value(at, end, &(JsonWalk){0}, value);
}

JsonWalk json_walk(const char *text, size_t length) {
    const char *end = text + length, *at = skip_space(text, end);
    if (at == end || (*at != '{' && *at != '['))
        return (JsonWalk){0};
    return (JsonWalk){.at = at + 1, .end = end, .closer = *at == '{' ? '}' : ']'};
}

/* Past `mark`, which must come next. */
static inline const char *expect(const char *at, const char *end, char mark) {
    return at && (at = skip_space(at, end)) < end && *at == mark ? at + 1 : NULL;
}

__attribute__((flatten)) bool json_next(JsonWalk *walk, JsonValue *key, JsonValue *value) {
    if (!walk->at || !walk->closer)
        return false;
    const char *end = walk->end, *at = walk->started ? expect(walk->at, end, ',') : walk->at;
    const char *closed = expect(at && walk->lenient ? at : walk->at, end, walk->closer);
    if (closed) {
        walk->at = closed;
        walk->closer = '\0';
        return false;
    }
    walk->started = true;
    if (walk->closer == '}' && (at = expect(at, end, '"')))
        at = expect(read_string(at, end, walk->any_escape, key), end, ':');
    walk->at = at ? read_value(at, end, walk, value) : NULL;
    return walk->at;
}

static inline bool starts_with(const char *at, const char *end, const JsonLead *lead) {
    static const uint8_t ones[2 * JSON_LEAD_BYTES] = {[0 ... JSON_LEAD_BYTES - 1] = 0xFF};
    if (end - at < JSON_LEAD_BYTES)
        return end - at >= lead->length && !memcmp(at, lead->bytes, lead->length);
    uint64_t differences = 0, words[3][JSON_LEAD_BYTES / sizeof(uint64_t)];
    memcpy(words[0], at, JSON_LEAD_BYTES);
    memcpy(words[1], lead->bytes, JSON_LEAD_BYTES);
    memcpy(words[2], ones + JSON_LEAD_BYTES - lead->length, JSON_LEAD_BYTES);
#pragma GCC unroll 4
    for (size_t i = 0; i < G_N_ELEMENTS(words[0]); i++)
        differences |= (words[0][i] ^ words[1][i]) & words[2][i];
    return !differences;
}

G_GNUC_NO_INLINE static bool learn_lead(JsonWalk *walk, JsonLead *lead, JsonValue *key,
                                        JsonValue *value) {
    const char *start = walk->at;
    if (!json_next(walk, key, value))
        return false;
    size_t length = value->bytes - (value->kind == JSON_KIND_STRING) - start;
    *lead = (JsonLead){0};
    if (length <= JSON_LEAD_BYTES && !key->escaped) {
        *lead = (JsonLead){.length = length, key->bytes - start, key->length};
        memcpy(lead->bytes, start, length);
    }
    return true;
}

__attribute__((flatten)) JsonLead *json_next_like(JsonWalk *walk, JsonLeads *leads, int member,
                                                  JsonValue *key, JsonValue *value) {
    JsonLead *lead = &leads->members[MIN(member, JSON_LEADS - 1)];
    const char *at = walk->at;
    if (!at || !lead->length || !starts_with(at, walk->end, lead))
        return learn_lead(walk, lead, key, value) ? lead : NULL;
    *key = (JsonValue){at + lead->key_start, lead->key_length, JSON_KIND_STRING, false};
    walk->started = true;
    walk->at = read_value(at + lead->length, walk->end, walk, value);
    return walk->at ? lead : NULL;
}

char *json_unescape(const JsonValue *string, char *out) {
    const char *at = string->bytes, *end = at + string->length;
    while (at < end) {
        int unit = code_unit(at, end);
        if (unit < 0) {
            bool escape = *at == '\\';
            *out++ = escape && simple_escape(at[1]) ? simple_escape(at[1]) : at[escape];
            at += 1 + escape;
            continue;
        }
        at += 6;
        int low = (unit & 0xFC00) == 0xD800 ? code_unit(at, end) : -1;
        if (low >= 0xDC00 && low <= 0xDFFF) {
            unit = 0x10000 + ((unit & 0x3FF) << 10 | (low & 0x3FF));
            at += 6;
        } else if ((unit & 0xF800) == 0xD800) {
            unit = 0xFFFD;
        }
        out += g_unichar_to_utf8(unit, out);
    }
    return out;
}
