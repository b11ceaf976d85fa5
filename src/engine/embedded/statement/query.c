#include "engine/embedded/statement/query.h"

#include "base/quote.h"
#include "engine/embedded/duckdb/duck_result.h"
#include "engine/embedded/statement/function.h"
#include "engine/embedded/statement/spark.h"
#include "engine/embedded/statement/temporary.h"
#include "engine/embedded/statement/transform.h"
#include "engine/embedded/table/scan.h"
#include "engine/text_result.h"
#include "hiveql/functions/function.h"
#include "hiveql/parse/syntax.h"

/* Less input than this gains nothing from threads, and one thread gives repeatable answers. */
enum { SERIAL_BYTES = 2 << 20 };

/* Up to these sizes rows come in the order that one task of Hive gives them. Past them that costs
 * too much, and a cluster, with several tasks, has no set order either. */
enum { ONE_REDUCER_BYTES = 16 << 20, ONE_MAPPER_BYTES = 128 << 20 };

/* In Spark a temporary view belongs to no database, so it is still found after USE. A global one is
 * named as global_temp.name. */
static const Table *find_view_elsewhere(Job *job, const char *name) {
    List databases = {0};
    catalog_database_names(job->transaction, job->arena, &databases, NULL);
    LIST_EACH (char, database, databases) {
        const Table *table = temporary_find(job->engine, database, name);
        if (table && (table->kind == TABLE_VIEW || property_get(table->properties, SPARK_PROVIDER)))
            return table;
    }
    return NULL;
}

static bool find_table(void *context, const char *database, const char *name, const Table **table,
                       GError **error) {
    Job *job = context;
    if (!job_find_table(job, &(TableName){.database = database, .name = name}, table, error))
        return false;
    if (!*table &&
        (g_str_equal(database, job->engine->database) || g_str_equal(database, "global_temp")))
        *table = find_view_elsewhere(job, name);

    return true;
}

static List table_names(void *job, const char *database) {
    List names;
    job_table_names(job, database, &names, NULL);
    return names;
}

static bool find_macro(void *job, const char *database, const char *name, int count,
                       const Macro **macro, GError **error) {
    return function_find_macro(job, database, name, count, macro, error);
}

static const char *scan_script(void *job, const Source *source, const Transform *script,
                               const Plan *input, GError **error) {
    return transform_scan(job, source, script, input, error);
}

static const char *scan_no_script(void *job, const Source *source G_GNUC_UNUSED,
                                  const Transform *script, const Plan *input G_GNUC_UNUSED,
                                  GError **error G_GNUC_UNUSED) {
    return scan_nothing(((Job *)job)->arena, &script->output);
}

static bool provide_filter(const Job *job, const TableScan *scan, GError **error) {
    return duck_provide(job->engine->duck, scan->c_functions, error);
}

static const char *scan_rows(void *job, const TableScan *scan, GError **error) {
    return provide_filter(job, scan, error)
               ? spark_scan(((Job *)job)->arena, scan->table, scan_table(job, scan, error))
               : NULL;
}

static const char *scan_no_rows(void *job, const TableScan *scan, GError **error G_GNUC_UNUSED) {
    Arena *arena = ((Job *)job)->arena;
    return scan_nothing(arena, scan_shape(arena, scan));
}

static const char *partition_extreme(void *job, const TableScan *scan, int key, bool greatest,
                                     GError **error) {
    return provide_filter(job, scan, error) ? scan_extreme(job, scan, key, greatest, error) : NULL;
}

static Holds column_holds(void *job, const Table *table, int column) {
    bool is_as_stored =
        table->temporary && !table->location && !property_get(table->properties, SPARK_PROVIDER);
    return is_as_stored ? temporary_holds(job, table, column) : HOLDS_ANY;
}

static bool mimics_order(void *context) {
    const Job *job = context;
    return !job->engine->analysis && job->input_bytes < ONE_REDUCER_BYTES;
}

static const Plan *compile(Job *job, const Query *query, List target, bool reads, GError **error) {
    bool runs = reads && job->statement->kind != STATEMENT_EXPLAIN;
    Environment environment = {.context = job,
                               .database = job->engine->database,
                               .variables = job->engine->variables,
                               .now = job->now,
                               .find_table = find_table,
                               .table_names = table_names,
                               .find_macro = find_macro,
                               .scan_script = runs ? scan_script : scan_no_script,
                               .scan_table = reads ? scan_rows : scan_no_rows,
                               .holds = reads ? column_holds : NULL,
                               .partition_extreme = reads ? partition_extreme : NULL,
                               .mimics_order = mimics_order};
    return compile_query(job->arena, &environment, job->statement->source, query, target, error);
}

bool query_provide(Job *job, const Plan *plan, GError **error) {
    job->depth = MAX(job->depth, plan->sql.depth);
    duck_expect_depth(job->engine->duck, job->depth);
    return duck_provide(job->engine->duck, plan->sql.c_functions, error);
}

const Plan *query_compile(Job *job, const Query *query, List target, GError **error) {
    const Plan *plan = compile(job, query, target, !job->engine->rehearsal, error);
    return plan && transform_run_scripts(job, error) && query_provide(job, plan, error) ? plan
                                                                                        : NULL;
}

typedef struct {
    const Table *table;
    const char *scan;
} GivenRows;

static bool find_given(void *rows, const char *database G_GNUC_UNUSED, const char *name,
                       const Table **table, GError **error G_GNUC_UNUSED) {
    const Table *given = ((const GivenRows *)rows)->table;
    *table = g_str_equal(name, given->name) ? given : NULL;
    return true;
}

static List no_names(void *rows G_GNUC_UNUSED, const char *database G_GNUC_UNUSED) {
    return (List){0};
}

static const char *scan_given(void *rows, const TableScan *scan G_GNUC_UNUSED, GError **error) {
    const char *sql = g_steal_pointer(&((GivenRows *)rows)->scan);
    if (!sql)
        error_set(error, "it has a subquery");
    return sql;
}

static const char *refuse_script(void *rows G_GNUC_UNUSED, const Source *source G_GNUC_UNUSED,
                                 const Transform *script G_GNUC_UNUSED,
                                 const Plan *input G_GNUC_UNUSED, GError **error) {
    error_set(error, "it has a script");
    return NULL;
}

const Plan *query_compile_over(Job *job, const Source *source, const Table *table,
                               const char *select, GError **error) {
    GivenRows rows = {table, arena_printf(job->arena, "(%s)", select)};
    Environment environment = {.context = &rows,
                               .database = table->database,
                               .variables = job->engine->variables,
                               .now = job->now,
                               .find_table = find_given,
                               .table_names = no_names,
                               .scan_script = refuse_script,
                               .scan_table = scan_given};
    const Query *query = query_parse(job->arena, source, error);
    const Plan *plan =
        query ? compile_query(job->arena, &environment, source, query, (List){0}, error) : NULL;
    return plan && query_provide(job, plan, error) ? plan : NULL;
}

const Plan *query_check(Job *job, const Query *query, GError **error) {
    return compile(job, query, (List){0}, false, error);
}

bool job_query_columns(Job *job, const Query *query, List *columns, GError **error) {
    const Plan *plan = query_check(job, query, error);
    if (plan)
        *columns = plan->columns;
    return plan != NULL;
}

const char *query_select(Arena *arena, const Plan *plan, List columns, const int *positions) {
    GString *sql = g_string_new("SELECT ");
    for (int i = 0; i < columns.count; i++) {
        const Column *column = columns.items[i];
        int position = positions ? positions[i] : i;
        g_string_append_printf(sql, "%sCAST(%s AS %s) AS ", i ? ", " : "",
                               position < 0 ? "NULL" : arena_printf(arena, "q.c%d", position),
                               type_duckdb_name(arena, column->type));
        quote_append(sql, QUOTE_DUCKDB_NAME, column->name);
    }
    g_string_append_printf(sql, " FROM (%s) q", plan->sql.text);
    return arena_adopt(arena, g_string_free(sql, false));
}

DuckMode query_start(Job *job) {
    transaction_end_snapshot(job->transaction);
    if (job->input_bytes < SERIAL_BYTES)
        return job->engine->analysis ? duck_unchanged_mode(job->engine->duck) : DUCK_SERIAL;
    /* DuckDB can keep the order of text only by using one thread, which is too slow for a large
     * write. An analysis says ORDER BY wherever it cares. */
    bool large_write = job->statement->kind != STATEMENT_QUERY && job->sources.count > 0 &&
                       job->input_bytes >= ONE_MAPPER_BYTES;
    return job->engine->analysis || large_write ? DUCK_UNORDERED : DUCK_PARALLEL;
}

static void explain_failure(void *job, GError **error) {
    job_blame(job, error);
}

static void end_job(void *job) {
    job_free(job);
}

Result *query_run(Job *taken, GError **error) {
    g_autoptr(Job) job = taken;
    const Plan *plan = query_compile(job, job->statement->select, (List){0}, error);
    if (!plan)
        return NULL;
    const char *sql = query_select(job->arena, plan, plan->columns, NULL);
    DuckQuery *query = duck_query(job->engine->duck, sql, query_start(job), error);
    if (!query) {
        job_blame(job, error);
        return NULL;
    }
    int count = plan->columns.count;
    Column *columns = ARENA_ARRAY(job->arena, Column, count);
    for (int i = 0; i < count; i++)
        columns[i] = (Column){.name = plan->headers.items[i],
                              .type = ((const Column *)plan->columns.items[i])->type};
    ResultOwner owner = {g_steal_pointer(&job), explain_failure, end_job};
    return duck_result_new(query, columns, count, owner);
}

static void keep_job(void *job G_GNUC_UNUSED) {
}

bool query_fetch_sql(Job *job, const char *sql, const Column *columns, int count, List *rows,
                     GError **error) {
    DuckQuery *query = duck_query(job->engine->duck, sql, query_start(job), error);
    if (!query)
        return job_blame(job, error);
    g_autoptr(Result) result =
        duck_result_new(query, columns, count, (ResultOwner){job, explain_failure, keep_job});
    return result_read_rows(result, job->arena, rows, error);
}

bool query_fetch(Job *job, const Query *query, List *rows, GError **error) {
    const Plan *plan = query_compile(job, query, (List){0}, error);
    return plan && query_fetch_sql(job, query_select(job->arena, plan, plan->columns, NULL),
                                   column_array(job->arena, plan->columns), plan->columns.count,
                                   rows, error);
}

bool query_rehearse(Job *job, const char *sql, GError **error) {
    return duck_run(job->engine->duck, arena_printf(job->arena, "EXPLAIN %s", sql), DUCK_SERIAL,
                    NULL, error) ||
           job_blame(job, error);
}

bool query_drain(Job *job, RowSink *sink, GError **error) {
    g_assert(job->statement->kind == STATEMENT_QUERY);
    const Plan *plan = query_compile(job, job->statement->select, (List){0}, error);
    if (!plan)
        return false;
    const char *sql = query_select(job->arena, plan, plan->columns, NULL);
    return duck_drain(job->engine->duck, sql, plan->columns, query_start(job), sink, error) ||
           job_blame(job, error);
}

static bool explain_query(Job *job, const Query *query, GString *out, GError **error) {
    const Plan *plan = query_compile(job, query, (List){0}, error);
    if (!plan)
        return false;
    g_string_append_printf(out, "DuckDB SQL:\n%s\n\nDuckDB plan:\n", plan->sql.text);

    Duck *duck = job->engine->duck;
    g_autoptr(GError) failure = NULL;
    const char *sql = arena_printf(job->arena, "EXPLAIN %s", plan->sql.text);
    g_autoptr(DuckQuery) explained = duck_statement(duck, sql, query_start(job), &failure);
    for (duckdb_data_chunk chunk; explained && duck_fetch(explained, &chunk, &failure) && chunk;) {
        const Text *text = duckdb_vector_get_data(duckdb_data_chunk_get_vector(chunk, 1));
        g_string_append_len(out, text_bytes(text), text->length);
    }
    if (failure && !duck_complaint(duck)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (failure)
        g_string_append_printf(out, "%s\n", duck_complaint(duck));
    return true;
}

Result *query_explain(Job *job, GError **error) {
    List queries = statement_queries(job->arena, job->statement->explained);
    g_autoptr(GString) out = g_string_new(NULL);
    LIST_EACH (const Query, query, queries)
        if (!explain_query(job, query, out, error))
            return NULL;
    if (out->len == 0)
        g_string_append(out, "This statement runs no query.");
    return text_result_of_lines("explain", out->str, out->len);
}
