#include "model/step.h"

#include "base/table.h"
#include "model/encode/encode_step.h"
#include "model/funnel/funnel_step.h"
#include "model/itemsets/itemsets_step.h"
#include "model/kmeans/kmeans_step.h"
#include "model/lifetime/lifetime_step.h"
#include "model/lookup/lookup_step.h"
#include "model/operator.h"
#include "model/rollup/rollup_step.h"
#include "model/subgroups/subgroups_step.h"
#include "model/timeline/timeline_step.h"

#include <inttypes.h>

#define SETTINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const ModelStep steps[] = {
    {"kmeans", kmeans_step, "fit", SETTINGS("k", "scale", "seed", "restarts")},
    {"encode", encode_step, "encoded", SETTINGS("columns", "counted", "engine")},
    {"lookup", lookup_step, "looked_up", SETTINGS("from", "engine")},
    {"rollup", rollup_step, "rolled_up", SETTINGS("by", "min", "max", "engine")},
    {"subgroups", subgroups_step, "subgroups",
     SETTINGS("id", "by", "order", "sum", "number", "drops", "engine")},
    {"timeline", timeline_step, "timeline", SETTINGS("engine")},
    {"lifetime", lifetime_step, "lifetime",
     SETTINGS("model", "horizon", "end", "cut", "parameters")},
    {"itemsets", itemsets_step, "itemsets", SETTINGS("support", "confidence", "oversized")},
    {"funnel", funnel_step, "funnel", SETTINGS("steps", "window", "end", "period", "drops")},
};

const ModelStep *step_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (g_ascii_strcasecmp(name, steps[i].name) == 0)
            return &steps[i];
    return NULL;
}

char *step_names(void) {
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        g_string_append_printf(names, "%s%s", i ? " " : "", steps[i].name);
    return g_string_free(names, FALSE);
}

static bool run_statement(const StepCall *call, const char *statement, GError **error) {
    return session_fetch(call->session, call->arena, statement, NULL, error);
}

static bool check_name(const char *setting, const char *name, GError **error) {
    return g_regex_match_simple("^[a-z_][a-z0-9_]*\\z", name, 0, 0) ||
           error_set(error, "%s takes a plain lower-case name, not \"%s\"", setting, name);
}

/* The step's results take the table's memory while it is read. */
static bool run_and_drop(const ModelStep *step, const StepCall *call, const char *table,
                         GError **error) {
    if (g_str_equal(table, call->into))
        return error_set(error, "into and drops cannot both name %s", table);
    Engine *engine = session_engine(call->session);
    g_autoptr(RowSource) rows = operator_runs_in_hiveql(call) ? NULL : engine->share(engine, table);
    if (rows)
        rows->expect_last_scan(rows);
    const char *drop = arena_printf(call->arena, "drop table `%s`", table);
    if (step->run(call, error))
        return run_statement(call, drop, error);
    if (rows) /* some of them may be gone */
        run_statement(call, drop, NULL);
    return false;
}

bool step_run(const ModelStep *step, Session *session, const Source *block, List settings,
              GError **error) {
    g_autoptr(Arena) arena = arena_new();
    StepCall call = {.session = session,
                     .arena = arena,
                     .settings = settings,
                     .into = property_get(settings, "into") ?: step->default_into};
    const char *dropped =
        g_strv_contains(step->settings, "drops") ? property_get(settings, "drops") : NULL;
    if (!check_name("into", call.into, error) || (dropped && !check_name("drops", dropped, error)))
        return false;
    List statements = script_split(arena, block);
    if (statements.count != 1)
        return source_error(error, block, (Span){0, 0}, "a %s block holds one query", step->name);
    call.query =
        variables_substitute(arena, session_variables(session), statements.items[0], error);
    return call.query &&
           (dropped ? run_and_drop(step, &call, dropped, error) : step->run(&call, error));
}

bool step_integer(const StepCall *call, const char *name, int64_t least, int64_t most,
                  int64_t *value, GError **error) {
    const char *text = property_get(call->settings, name);
    return !text || !*text || g_ascii_string_to_signed(text, 10, least, most, value, NULL) ||
           error_set(error, "%s takes a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
                     name, least, most, text);
}

/* DROP TABLE would take a stored table if no temporary one hid it, so it runs only after CREATE
 * TEMPORARY TABLE has shown that one does. */
bool step_publish(const StepCall *call, const char *suffix, const char *query, GError **error) {
    const char *name = arena_printf(call->arena, "`%s%s`", call->into, suffix);
    const char *create = arena_printf(call->arena, "create temporary table %s as %s", name, query);
    g_autoptr(GError) failure = NULL;
    if (run_statement(call, create, &failure))
        return true;
    if (!g_regex_match_simple("^.*table .* already exists", failure->message,
                              G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    return run_statement(call, arena_printf(call->arena, "drop table %s", name), error) &&
           run_statement(call, create, error);
}
