#include "ingest/match/by_name.h"

#include "ingest/convert/number.h"
#include "ingest/convert/timestamp.h"
#include "ingest/match/by_values.h"
#include "ingest/match/columns.h"
#include "ingest/match/headerless.h"
#include "ingest/match/names.h"
#include "ingest/match/rivals.h"
#include "ingest/sniff/structure.h"

/* A lower rank is better. These are added to a name's place in its list. */
enum {
    RANK_FALLBACK = 100, /* it is in the role's second list */
    RANK_PATTERN = 200,  /* it is in no list, but its words fit */
    RANK_NESTED = 400,   /* only the last part of "a.b" fits */
    RANK_BY_VALUES = 800,
    RANK_POOR = 1600, /* the first rows have few values in it, or ones that tell little */
    RANK_RUINED = 3200,
    NO_RANK = INT_MAX,
};

enum { LEAST_TWIN_SAMPLES = 20, LEAST_TWIN_REPEATS = 3 };

typedef struct {
    const InputSpec *spec;
    const DataFile *file;
    bool *decided;
    int *positions;
    int *ranks; /* for each role, of each column */
} Contest;

static int rank_key(const Role *role, const char *own, const char *key) {
    int rank = names_rank(role->names, key);
    if (rank >= 0)
        return rank + 1;
    if (*key && g_str_equal(key, own) && names_rank(role->fallback, key) < 0)
        return 0;
    rank = names_rank(role->fallback, key);
    return rank >= 0 ? rank + RANK_FALLBACK : NO_RANK;
}

static int rank_name(Arena *arena, const Role *role, const char *own, const Heading *heading) {
    int rank = rank_key(role, own, heading->key);
    if (rank == NO_RANK && (rank = rank_key(role, own, column_last_key(arena, heading))) != NO_RANK)
        rank += RANK_NESTED;
    if (rank != NO_RANK)
        return values_fit(role, heading, true) ? rank : NO_RANK;
    int pattern =
        *heading->key && !heading->nameless ? names_pattern_rank(role->names, heading->name) : -1;
    if (pattern >= 0 && values_fit(role, heading, false))
        return pattern + RANK_PATTERN + (strchr(heading->name, '.') ? RANK_NESTED : 0);
    return values_tell(role, heading) ? RANK_BY_VALUES : NO_RANK;
}

static int rank_heading(Arena *arena, const Role *role, const char *own, const DataFile *file,
                        int position) {
    const Heading *heading = file_heading(file, position);
    int rank = rank_name(arena, role, own, heading);
    if (rank == NO_RANK && headerless_tells(role, file, heading))
        rank = RANK_BY_VALUES;
    if (rank == NO_RANK || rivals_outdo(role, file, heading))
        return NO_RANK;
    bool empty = position < file->structure->headings.count &&
                 (!role_is_id(role) || role->names == NAMES_ORDER) &&
                 column_is_mostly_empty(file, heading);
    return rank + (values_are_ruined(role, heading)          ? RANK_RUINED
                   : empty || values_are_poor(role, heading) ? RANK_POOR
                                                             : 0);
}

/* A date and a time of day can come from one column, and so can a product and its id. */
static bool can_share(const Role *one, const Role *other) {
    return (role_is_temporal(one) && role_is_temporal(other) && one->kind != other->kind) ||
           one->names == NAMES_PRODUCT_ID || other->names == NAMES_PRODUCT_ID;
}

static bool is_free(const Contest *contest, int role, int position) {
    const Role *roles = contest->spec->roles;
    for (int r = 0; r < contest->spec->role_count; r++)
        if (contest->positions[r] == position && !can_share(&roles[role], &roles[r]))
            return false;
    return true;
}

/* The day of a date, however it is written, or else the whole value. */
static bool are_alike(const char *one, const char *other) {
    const TimestampStyle style = {.assumed = CONVENTION_UNKNOWN};
    Timestamp first, second;
    return g_str_equal(one, other) ||
           (timestamp_read(field_of(one), &style, &first) != READING_NONE &&
            timestamp_read(field_of(other), &style, &second) != READING_NONE &&
            !is_number(field_of(one)) &&
            first.seconds / SECONDS_PER_DAY == second.seconds / SECONDS_PER_DAY);
}

/* Whether two columns of ids put the first rows in the same groups, and some group has several. */
static bool group_alike(List ones, List others) {
    int repeats = 0;
    for (int i = 0; i < ones.count; i++) {
        for (int j = 0; j < i; j++) {
            bool same = g_str_equal(ones.items[i], ones.items[j]);
            if (same != g_str_equal(others.items[i], others.items[j]))
                return false;
            repeats += same;
        }
    }
    return repeats >= LEAST_TWIN_REPEATS && repeats < ones.count * (ones.count - 1) / 2;
}

/* Two columns that start alike, as order_id and order_number often do, are no matter for doubt. */
static bool are_twins(const Role *role, const Heading *one, const Heading *other) {
    bool same =
        one->samples.count == other->samples.count && one->samples.count >= LEAST_TWIN_SAMPLES;
    if (same && role_is_id(role) && group_alike(one->samples, other->samples))
        return true;
    for (int i = 0; same && i < one->samples.count; i++)
        same = are_alike(one->samples.items[i], other->samples.items[i]);
    return same;
}

/* The best remaining pair of role and column, with any other column that is as good for that role.
 */
static Doubt find_best(const Contest *contest) {
    int columns = contest->file->headings.count, best_rank = NO_RANK;
    Doubt best = {.role = -1};
    for (int role = 0; role < contest->spec->role_count; role++) {
        for (int column = 0; column < columns && !contest->decided[role]; column++) {
            int rank = contest->ranks[role * columns + column];
            if (rank == NO_RANK || rank > best_rank || !is_free(contest, role, column))
                continue;
            if (rank < best_rank)
                best = (Doubt){role, column, -1}, best_rank = rank;
            else if (role == best.role && best.second < 0)
                best.second = column;
        }
    }
    return best;
}

/* Figures do not hang on which of two descriptions is taken, nor on a role that only backs another
 * up. */
static bool matters(const Contest *contest, const Doubt *doubt) {
    const InputSpec *spec = contest->spec;
    const Role *role = &spec->roles[doubt->role];
    for (int r = 0; role->backs_up && r < spec->role_count; r++)
        if (role_backs_up(role, &spec->roles[r]) && contest->positions[r] >= 0)
            return false;
    return role->kind != ROLE_TEXT && role->kind != ROLE_SECRET && !role->lenient &&
           !are_twins(role, file_heading(contest->file, doubt->first),
                      file_heading(contest->file, doubt->second));
}

/* Of tables that stand side by side, only the one with the date is read. Where two have dates, the
 * doubt is between those. */
static Doubt keep_one_table(const Contest *contest) {
    const DataFile *file = contest->file;
    int roles = contest->spec->role_count, columns = file->headings.count, date = 0;
    while (date < roles && contest->spec->roles[date].kind != ROLE_DATE)
        date++;
    if (date == roles)
        return (Doubt){.role = -1};
    const int *ranks = contest->ranks + (size_t)date * columns;
    int best = contest->positions[date], rival = -1;
    for (int i = 0; i < columns && !contest->decided[date]; i++)
        if (ranks[i] != NO_RANK && (best < 0 || ranks[i] < ranks[best]))
            best = i;
    for (int i = 0; best >= 0 && i < file->structure->headings.count; i++) {
        if (file_heading(file, i)->table == file_heading(file, best)->table)
            continue;
        if (!contest->decided[date] && heading_mostly(file_heading(file, i), is_day) &&
            ranks[i] < RANK_POOR && (rival < 0 || ranks[i] < ranks[rival]))
            rival = i;
        for (int r = 0; r < roles; r++)
            contest->ranks[r * columns + i] = r == date ? ranks[i] : NO_RANK;
    }
    return (Doubt){rival >= 0 ? date : -1, best, rival};
}

/* Beside "Show date", "Show time" is the time of that date and of no other. */
static bool is_of_another_date(const DataFile *file, int time, int date) {
    const char *key = file_heading(file, time)->key;
    int length = (int)(strlen(key) - strlen("time"));
    if (length <= 0 || !g_str_has_suffix(key, "time"))
        return false;
    g_autofree char *own = g_strdup_printf("%.*sdate", length, key);
    bool found = false;
    LIST_EACH (Heading, heading, file->headings)
        found |= g_str_equal(heading->key, own);
    return found && !g_str_equal(file_heading(file, date)->key, own);
}

static void drop_other_times(const Contest *contest, const bool *decided) {
    const Role *roles = contest->spec->roles;
    int *positions = contest->positions;
    for (int time = 0; time < contest->spec->role_count; time++)
        for (int date = 0; date < contest->spec->role_count; date++)
            if (roles[time].kind == ROLE_TIME && roles[date].kind == ROLE_DATE && !decided[time] &&
                positions[time] >= 0 && positions[date] >= 0 &&
                is_of_another_date(contest->file, positions[time], positions[date]))
                positions[time] = -1;
}

Doubt match_by_name(const InputSpec *spec, const DataFile *file, const bool *decided,
                    int *positions) {
    g_autoptr(Arena) arena = arena_new();
    int roles = spec->role_count, columns = file->headings.count, doubt_count = 0;
    Contest contest = {spec, file,
                       memcpy(ARENA_ARRAY(arena, bool, roles), decided, roles * sizeof *decided),
                       positions, ARENA_ARRAY(arena, int, (size_t)roles *columns)};
    for (int r = 0; r < roles; r++) {
        const char *own = names_key(arena, spec->roles[r].name);
        for (int i = 0; i < columns && !decided[r]; i++)
            contest.ranks[r * columns + i] = rank_heading(arena, &spec->roles[r], own, file, i);
    }
    Doubt of_tables = keep_one_table(&contest);
    Doubt *doubts = ARENA_ARRAY(arena, Doubt, roles);
    for (Doubt best; (best = find_best(&contest)).role >= 0;) {
        positions[best.role] = best.first;
        contest.decided[best.role] = true;
        if (best.second >= 0)
            doubts[doubt_count++] = best;
    }
    drop_other_times(&contest, decided);
    if (of_tables.role >= 0)
        return of_tables;
    for (int i = 0; i < doubt_count; i++)
        if (is_free(&contest, doubts[i].role, doubts[i].second) && matters(&contest, &doubts[i]))
            return doubts[i];
    return (Doubt){.role = -1};
}
