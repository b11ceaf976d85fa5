#include "engine/embedded/statement/temporary.h"

#include "base/quote.h"
#include "base/shared_rows.h"
#include "base/spool.h"
#include "engine/embedded/duckdb/duck_sink.h"
#include "engine/embedded/statement/query.h"
#include "engine/embedded/table/scan.h"

/* For the estimate of what a statement reads. */
enum { BYTES_PER_VALUE = 8 };

/* A table in DuckDB, known by its number; or batches; or, with neither, no rows. */
struct Staged {
    int number;
    int64_t rows;
    RowSource *batches;
};

typedef struct {
    Arena *arena;
    Table table;
    Staged stored;
    bool is_input; /* its batches are read from a user's files */
    bool of_analysis;
} Temporary;

struct Temporaries {
    GPtrArray *tables; /* of Temporary */
    int last_number;
};

static void temporary_free(void *data) {
    Temporary *temporary = data;
    rows_withdraw(temporary->stored.batches);
    arena_free(temporary->arena);
}

Temporaries *temporaries_new(void) {
    Temporaries *temporaries = g_new0(Temporaries, 1);
    temporaries->tables = g_ptr_array_new_with_free_func(temporary_free);
    return temporaries;
}

void temporaries_free(Temporaries *temporaries) {
    g_ptr_array_unref(temporaries->tables);
    g_free(temporaries);
}

static Temporary *find(const Embedded *engine, const char *database, const char *name) {
    const GPtrArray *tables = engine->temporaries->tables;
    for (unsigned i = 0; i < tables->len; i++) {
        Temporary *each = tables->pdata[i];
        if (g_str_equal(each->table.name, name) && g_str_equal(each->table.database, database))
            return each;
    }
    return NULL;
}

static Temporary *holder_of(const Job *job, const Table *table) {
    return find(job->engine, table->database, table->name);
}

const Table *temporary_find(const Embedded *engine, const char *database, const char *name) {
    const Temporary *temporary = find(engine, database, name);
    return temporary ? &temporary->table : NULL;
}

void temporary_names(const Job *job, const char *database, List *names) {
    const GPtrArray *tables = job->engine->temporaries->tables;
    for (unsigned i = 0; i < tables->len; i++) {
        const Temporary *each = tables->pdata[i];
        if (g_str_equal(each->table.database, database))
            list_append(job->arena, names, arena_strdup(job->arena, each->table.name));
    }
}

static void add_column(Temporary *temporary, const Column *column) {
    Arena *arena = temporary->arena;
    Column *copy = ARENA_NEW(arena, Column);
    *copy = (Column){arena_strdup(arena, column->name), column->type,
                     arena_strdup(arena, column->comment)};
    list_append(arena, &temporary->table.columns, copy);
}

static Temporary *add(Embedded *engine, const Table *table) {
    Arena *arena = arena_new();
    Temporary *temporary = ARENA_NEW(arena, Temporary);
    *temporary = (Temporary){.arena = arena, .of_analysis = engine->analysis != NULL};
    Table *copy = &temporary->table;
    *copy = (Table){.database = arena_strdup(arena, table->database),
                    .name = arena_strdup(arena, table->name),
                    .kind = table->kind,
                    .temporary = true,
                    .comment = arena_strdup(arena, table->comment),
                    .storage.serde_kind = table->storage.serde_kind,
                    .storage.stored_as = arena_strdup(arena, table->storage.stored_as),
                    .storage.serde = arena_strdup(arena, table->storage.serde),
                    .location = arena_strdup(arena, table->location),
                    .view_text = arena_strdup(arena, table->view_text),
                    .view_database = arena_strdup(arena, table->view_database)};
    LIST_EACH (Column, column, table->columns)
        add_column(temporary, column);
    LIST_EACH (Property, each, table->properties)
        property_set(arena, &copy->properties, each->key, each->value);
    LIST_EACH (Property, each, table->storage.properties)
        property_set(arena, &copy->storage.properties, each->key, each->value);
    g_ptr_array_add(engine->temporaries->tables, temporary);
    return temporary;
}

static void discard(Embedded *engine, Staged *staged) {
    if (staged->number) {
        g_autofree char *sql = g_strdup_printf("DROP TABLE temporary_%d", staged->number);
        duckdb_query(duck_connection(engine->duck, NULL), sql, NULL);
    }
    duck_remove_source(engine->duck, staged->batches);
    rows_withdraw(staged->batches);
    *staged = (Staged){0};
}

static void empty(Embedded *engine, Temporary *temporary) {
    discard(engine, &temporary->stored);
    temporary->is_input = false;
}

static void drop(Embedded *engine, Temporary *temporary) {
    empty(engine, temporary);
    g_ptr_array_remove(engine->temporaries->tables, temporary);
}

void temporaries_end_analysis(Embedded *engine) {
    const GPtrArray *tables = engine->temporaries->tables;
    for (unsigned i = tables->len; i-- > 0;)
        if (((const Temporary *)tables->pdata[i])->of_analysis)
            drop(engine, tables->pdata[i]);
}

static bool check_name_is_free(const Job *job, const char *database, const char *name,
                               GError **error) {
    return !find(job->engine, database, name) ||
           source_error(error, job->statement->source, job->statement->table.span,
                        "the temporary table %s.%s already exists", database, name);
}

static bool check_writable(const Job *job, const Table *table, GError **error) {
    if (!table->location)
        return true;
    error_set(error, "%s:%d: a temporary table with a LOCATION, such as %s, cannot be written to",
              job->statement->source->name, job->statement->source->line, table->name);
    return error_hint(error, "leave out TEMPORARY or LOCATION");
}

bool temporary_create(Job *job, const Table *table, GError **error) {
    if (!check_name_is_free(job, table->database, table->name, error))
        return false;
    add(job->engine, table);
    return true;
}

void temporary_replace(Job *job, const Table *old, const Table *table) {
    Temporary *replaced = holder_of(job, old);
    add(job->engine, table);
    drop(job->engine, replaced);
}

bool temporary_drop(Job *job, const Table *table, GError **error G_GNUC_UNUSED) {
    drop(job->engine, holder_of(job, table));
    return true;
}

bool temporary_truncate(Job *job, const Table *table, GError **error) {
    if (!check_writable(job, table, error))
        return false;
    empty(job->engine, holder_of(job, table));
    return true;
}

bool temporary_rename(Job *job, const Table *table, const char *database, const char *name,
                      GError **error) {
    if (!check_name_is_free(job, database, name, error))
        return false;
    Temporary *temporary = holder_of(job, table);
    temporary->table.database = arena_strdup(temporary->arena, database);
    temporary->table.name = arena_strdup(temporary->arena, name);
    return true;
}

void temporary_adopt(Embedded *engine, const char *name, RowSource *rows) {
    Temporary *temporary = find(engine, engine->database, name);
    if (temporary)
        drop(engine, temporary);
    temporary = add(engine, &(Table){.database = engine->database, .name = name});
    for (int i = 0; i < rows->column_count; i++)
        add_column(temporary, &rows->columns[i]);
    temporary->stored.batches = rows;
    temporary->is_input = !spool_holds(rows);
}

RowSource *temporary_share(Embedded *engine, const char *name) {
    Temporary *temporary = find(engine, engine->database, name);
    if (!temporary || !temporary->stored.batches)
        return NULL;
    duck_remove_source(engine->duck, temporary->stored.batches);
    return rows_share(&temporary->stored.batches);
}

const char *temporary_staged_name(Arena *arena, const Staged *staged) {
    return arena_printf(arena, "temporary_%d", staged->number);
}

static Holds staged_holds(const Staged *staged, int column) {
    return staged->batches ? rows_hold(staged->batches, column) : staged->number ? HOLDS_ANY : 0;
}

Holds temporary_holds(Job *job, const Table *table, int column) {
    return staged_holds(&holder_of(job, table)->stored, column);
}

/* DuckDB cannot see into batches, so it is told of the columns that are all NULL. It then leaves
 * out the work on them. NULL when there are no rows. */
static const char *scan_staged(Job *job, const Staged *staged) {
    RowSource *rows = staged->batches;
    if (!staged_holds(staged, 0))
        return NULL;
    if (!rows)
        return temporary_staged_name(job->arena, staged);
    const char *source = duck_add_source(job->engine->duck, job->arena, rows), *nulls = NULL;
    for (int i = 0; i < rows->column_count; i++)
        if (staged_holds(staged, i) == HOLDS_NULLS)
            nulls =
                arena_printf(job->arena, "%s%sCAST(NULL AS %s) AS %s", nulls ?: "",
                             nulls ? ", " : "", type_duckdb_name(job->arena, rows->columns[i].type),
                             quote(job->arena, QUOTE_DUCKDB_NAME, rows->columns[i].name));
    return nulls ? arena_printf(job->arena, "(SELECT * REPLACE (%s) FROM %s)", nulls, source)
                 : source;
}

const char *temporary_scan(Job *job, const Table *table) {
    const Staged *stored = &holder_of(job, table)->stored;
    int64_t rows = stored->batches ? stored->batches->estimated_rows : stored->rows;
    job->input_bytes += rows * table->columns.count * BYTES_PER_VALUE;
    return scan_staged(job, stored);
}

Staged *temporary_stage(Job *job, const char *select, DuckMode mode, GError **error) {
    Staged *staged = ARENA_NEW(job->arena, Staged);
    staged->number = ++job->engine->temporaries->last_number;
    const char *sql =
        arena_printf(job->arena, "CREATE TABLE temporary_%d AS %s", staged->number, select);
    return duck_run(job->engine->duck, sql, mode, &staged->rows, error) || job_blame(job, error)
               ? staged
               : NULL;
}

/* Batches cost far less to fill than DuckDB's tables, but keep no order and no nested values. */
Staged *temporary_stage_for(Job *job, const Table *table, const char *select, DuckMode mode,
                            GError **error) {
    Column *columns = ARENA_ARRAY(job->arena, Column, table->columns.count);
    bool as_batches = job->engine->analysis != NULL;
    for (int i = 0; i < table->columns.count; i++) {
        columns[i] = *(const Column *)table->columns.items[i];
        as_batches &= !type_is_nested(columns[i].type);
    }
    if (!as_batches)
        return temporary_stage(job, select, mode, error);
    Resources resources;
    if (!duck_resources(job->engine->duck, &resources, error))
        return NULL;
    g_autoptr(Spool) spool = spool_new(&resources, columns, table->columns.count);
    if (!duck_drain(job->engine->duck, select, table->columns, mode, spool_sink(spool), error)) {
        job_blame(job, error);
        return NULL;
    }
    Staged *staged = ARENA_NEW(job->arena, Staged);
    staged->batches = spool_rows(g_steal_pointer(&spool));
    return staged;
}

void temporary_discard(Job *job, Staged *staged) {
    discard(job->engine, staged);
}

bool temporary_commit(Job *job, const Table *table, Staged *staged, bool overwrite,
                      GError **error) {
    if (!check_writable(job, table, error))
        return false;
    Temporary *temporary = holder_of(job, table);
    if (temporary->is_input && !overwrite)
        return error_set(error, "%s holds an input file's rows, and cannot be added to",
                         table->name);
    const char *old = overwrite ? NULL : scan_staged(job, &temporary->stored);
    const char *added = scan_staged(job, staged);
    if (old && !added)
        return true;
    if (old && temporary->stored.number && staged->number) {
        const char *sql = arena_printf(job->arena, "INSERT INTO %s FROM %s", old, added);
        temporary->stored.rows += staged->rows;
        return duck_run(job->engine->duck, sql, query_start(job), NULL, error) ||
               job_blame(job, error);
    }
    if (old) {
        const char *both = arena_printf(job->arena, "FROM %s UNION ALL FROM %s", old, added);
        if (!(staged = temporary_stage_for(job, table, both, query_start(job), error)))
            return false;
    }
    empty(job->engine, temporary);
    temporary->stored = *staged;
    *staged = (Staged){0};
    return true;
}

bool temporary_load(Job *job, const Table *table, List files, bool overwrite, GError **error) {
    const char *rows = scan_files(job, table, files, error);
    Staged *staged = rows ? temporary_stage(job, arena_printf(job->arena, "FROM %s", rows),
                                            query_start(job), error)
                          : NULL;
    if (!staged)
        return false;
    bool done = temporary_commit(job, table, staged, overwrite, error);
    temporary_discard(job, staged);
    return done;
}
