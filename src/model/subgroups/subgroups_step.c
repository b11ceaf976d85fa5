#include "model/subgroups/subgroups_step.h"

#include "base/quote.h"
#include "base/table.h"
#include "model/operator.h"
#include "model/subgroups/subgroups.h"

static bool choose_columns(const StepCall *call, const Column *input, int count,
                           SubgroupColumns *chosen, GError **error) {
    const struct {
        const char *setting;
        OperatorKind kind;
        int *positions, most;
    } lists[] = {{"id", OPERATOR_TEXT, &chosen->id, 1},
                 {"order", OPERATOR_KEY, &chosen->order, 1},
                 {"sum", OPERATOR_AMOUNT, &chosen->amount, 1},
                 {"by", OPERATOR_KEY, chosen->keys, SUBGROUP_MOST_KEYS}};
    List found;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        if (!operator_choose(call, lists[i].setting, lists[i].kind, input, count, &found, error))
            return false;
        if (found.count == 0 || found.count > lists[i].most)
            return source_error(error, call->query, (Span){0, 0},
                                "a subgroups block needs one column each for id=, order= and sum=, "
                                "and up to %d for by=",
                                SUBGROUP_MOST_KEYS);
        for (int n = 0; n < found.count; n++)
            lists[i].positions[n] = (int)((const Column *)found.items[n] - input);
    }
    chosen->key_count = found.count;
    chosen->has_serials = *(property_get(call->settings, "number") ?: "");
    return true;
}

/* The definition, which subgroups.c follows. Rows with no id are kept out of the windows, where
 * they would be one huge partition. */
static bool subgroups_in_hiveql(const StepCall *call, const Column *columns, int count,
                                const SubgroupColumns *chosen, GError **error) {
    Arena *arena = call->arena;
    const char **names = ARENA_ARRAY(arena, const char *, count + SUBGROUP_COLUMNS), *keys = "";
    for (int i = 0; i < count + subgroup_added_count(chosen); i++)
        names[i] = quote(arena, QUOTE_HIVE_NAME, columns[i].name);
    for (int i = 0; i < chosen->key_count; i++)
        keys = arena_printf(arena, "%s%s%s", keys, i ? ", " : "", names[chosen->keys[i]]);
    const char *id = names[chosen->id], *amount = names[chosen->amount], *rows = call->query->text;
    const char *others = names[count + SUBGROUP_OTHERS],
               *type = columns[count + SUBGROUP_OTHERS].type->name;
    const char *serial = "", *no_serial = "";
    if (chosen->has_serials) {
        const char *name = names[count + SUBGROUP_SERIAL];
        serial = arena_printf(arena, ", dense_rank() over (order by %s, %s) as %s", id, keys, name);
        no_serial = arena_printf(arena, ", cast(null as int) as %s", name);
    }
    const char *query = arena_printf(
        arena,
        "select r.*, max(subgroup) over (partition by %s) as subgroup_count,"
        " row_number() over (partition by %s, %s order by %s) = 1 as is_first,"
        " cast(sum(coalesce(%s, 0)) over (partition by %s, %s) - coalesce(%s, 0) as %s) as %s%s"
        " from (select r.*, dense_rank() over (partition by %s order by %s) as subgroup"
        " from (%s\n) r where %s is not null) r"
        " union all select r.*, 1 as subgroup, 1 as subgroup_count, true as is_first,"
        " cast(0 as %s) as %s%s from (%s\n) r where %s is null",
        id, id, keys, names[chosen->order], amount, id, keys, amount, type, others, serial, id,
        keys, rows, id, type, others, no_serial, rows, id);
    return step_publish(call, "", query, error);
}

bool subgroups_step(const StepCall *call, GError **error) {
    int count;
    SubgroupColumns chosen;
    const Column *input = operator_columns(call, &count, error);
    if (!input || !choose_columns(call, input, count, &chosen, error))
        return false;
    Column *columns = memcpy(ARENA_ARRAY(call->arena, Column, count + SUBGROUP_COLUMNS), input,
                             count * sizeof *input);
    const Column *amount = &input[chosen.amount];
    columns[count + SUBGROUP_NUMBER] = (Column){"subgroup", type_of(TYPE_INT), NULL};
    columns[count + SUBGROUP_COUNT] = (Column){"subgroup_count", type_of(TYPE_INT), NULL};
    columns[count + SUBGROUP_IS_FIRST] = (Column){"is_first", type_of(TYPE_BOOLEAN), NULL};
    columns[count + SUBGROUP_OTHERS] =
        (Column){arena_printf(call->arena, "others_%s", amount->name),
                 operator_sum_type(amount->type), NULL};
    columns[count + SUBGROUP_SERIAL] =
        (Column){property_get(call->settings, "number"), type_of(TYPE_INT), NULL};
    if (operator_runs_in_hiveql(call))
        return subgroups_in_hiveql(call, columns, count, &chosen, error);

    Resources resources = operator_resources(call);
    g_autoptr(Subgroups) subgroups = subgroups_new(&resources, columns, count, &chosen);
    RowSource *rows = operator_drain(call, subgroups_sink(subgroups), error)
                          ? subgroups_finish(subgroups, error)
                          : NULL;
    return rows && operator_load(call, "", rows, error);
}
