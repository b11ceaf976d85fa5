#include "format/typed/table.h"

#include "format/text/serde/value_parser.h"
#include "format/typed/columns.h"
#include "format/typed/convert.h"
#include "format/typed/deltas.h"
#include "format/typed/nanoseconds.h"
#include "format/typed/normalize.h"
#include "format/typed/pruning.h"

#include <inttypes.h>

/* For the estimate of rows that guides the order of joins. */
enum { BYTES_PER_VALUE = 2 };

typedef struct {
    RowSource source;
    const Decoder *decoder;
    TableRead read;
    Deltas *deltas;
    GTimeZone *local_zone;
    bool mends_text;
    _Atomic int64_t *lost; /* for each column, the most values that one scan could not convert */
    atomic_bool mended;
} TypedSource;

/* A file, and where a scan's vectors come from in it. It lives in the file's arena. */
typedef struct {
    TypedFile *file;
    int index;
    int *found; /* see columns_find */
    bool by_position;
    int *decoded, decoded_count; /* the file's columns that are read, the events' last */
    int *slots;                  /* for each vector, its place among those; or -1 */
    bool *minds_nanoseconds;     /* for each of those */
} Plan;

typedef struct {
    TypedSource *source;
    int *columns, column_count;
    _Atomic int64_t *lost;
    GMutex lock; /* guards the rest */
    const Plan *plan;
    int next_file, next_part;
    int64_t next_row;
} TypedScan;

typedef struct {
    TypedScan *scan;
    const Plan *plan;
    int64_t row; /* in the file */
    Cursor *cursor;
    Nanoseconds *nanoseconds;
    GPtrArray *own;     /* for each decoded column, a tree of the file's type; or NULL */
    VectorTree **trees; /* that, or the batch's own when the types agree */
} TypedReader;

bool typed_by_position(const Table *table) {
    return table_flag(table, table->storage.serde_kind == SERDE_ORC
                                 ? "orc.force.positional.evolution"
                                 : "parquet.column.index.access");
}

static void release(const Plan *plan) {
    if (plan)
        typed_file_release(plan->file);
}

static Converter converter_of(const Table *table, const Plan *plan, Cursor *cursor) {
    bool is_text = storage_is_substitute(&table->storage) && !table->storage.stored_as;
    ConversionRules rules = is_text                                  ? CONVERT_AS_TEXT
                            : table->storage.serde_kind != SERDE_ORC ? CONVERT_AS_PARQUET
                            : table_flag(table, FORMAT_HIVE3_ORC)    ? CONVERT_AS_HIVE3_ORC
                                                                     : CONVERT_AS_ORC;
    return (Converter){cursor, plan->by_position || is_text, rules, .lost = 0};
}

static bool plan_vector(const TypedScan *scan, Plan *plan, int vector, GError **error) {
    const Table *table = scan->source->read.table;
    int column = scan->columns[vector];
    int found = column < table->columns.count ? plan->found[column] : -1;
    plan->slots[vector] = found < 0 ? -1 : plan->decoded_count;
    if (found < 0)
        return true;
    const Column *wanted = table->columns.items[column];
    plan->minds_nanoseconds[plan->decoded_count] =
        wanted->type->kind != TYPE_TIMESTAMP || !format_may_cut(&scan->source->read, column);
    plan->decoded[plan->decoded_count++] = found;
    const Type *stored = typed_column(plan->file, found)->type;
    Converter converter = converter_of(table, plan, NULL);
    if (convert_is_possible(&converter, stored, wanted->type))
        return true;
    error_set(error, "column %s of %s.%s is %s, but in %s it is %.1000s", wanted->name,
              table->database, table->name, wanted->type->name, plan->file->file.name,
              stored->name);
    return error_hint(error, "give the column that type with ALTER TABLE ... CHANGE");
}

/* NULL on failure. */
static const Plan *open_file(const TypedScan *scan, int index, GError **error) {
    const TableRead *read = &scan->source->read;
    const TableFile *each = read->files.items[index];
    g_autoptr(TypedFile) file =
        typed_file_open(scan->source->decoder, &each->file, read->table, error);
    if (!file)
        return NULL;
    Plan *plan = ARENA_NEW(file->arena, Plan);
    *plan = (Plan){file,
                   index,
                   ARENA_ARRAY(file->arena, int, read->table->columns.count),
                   .decoded = ARENA_ARRAY(file->arena, int, scan->column_count + EVENT_COLUMNS),
                   .slots = ARENA_ARRAY(file->arena, int, scan->column_count),
                   .minds_nanoseconds =
                       ARENA_ARRAY(file->arena, bool, scan->column_count + EVENT_COLUMNS)};
    plan->by_position =
        columns_find(read->table, file, typed_by_position(read->table), plan->found);
    for (int i = 0; i < scan->column_count; i++)
        if (!plan_vector(scan, plan, i, error))
            return NULL;
    for (int i = 0; file->has_events && i < EVENT_COLUMNS; i++)
        plan->decoded[plan->decoded_count++] = file->columns.count - EVENT_COLUMNS + i;
    file = NULL;
    return plan;
}

static void *open_scan(RowSource *rows, const int *columns, int count,
                       GError **error G_GNUC_UNUSED) {
    TypedScan *scan = g_new(TypedScan, 1);
    *scan = (TypedScan){(TypedSource *)rows, g_memdup2(columns, count * sizeof *columns), count,
                        .lost = g_new0(_Atomic int64_t, count)};
    g_mutex_init(&scan->lock);
    return scan;
}

static void close_scan(void *state) {
    TypedScan *scan = state;
    for (int i = 0; i < scan->column_count; i++)
        if (scan->lost[i] > scan->source->lost[scan->columns[i]])
            scan->source->lost[scan->columns[i]] = scan->lost[i];
    release(scan->plan);
    g_mutex_clear(&scan->lock);
    g_free(scan->lost);
    g_free(scan->columns);
    g_free(scan);
}

static void *open_reader(void *state) {
    TypedScan *scan = state;
    TypedReader *reader = g_new(TypedReader, 1);
    *reader = (TypedReader){.scan = scan,
                            .cursor = cursor_new(),
                            .nanoseconds = nanoseconds_new(),
                            .own = g_ptr_array_new_with_free_func((GDestroyNotify)tree_free),
                            .trees = g_new(VectorTree *, scan->column_count + EVENT_COLUMNS)};
    g_ptr_array_set_size(reader->own, scan->column_count + EVENT_COLUMNS);
    return reader;
}

static void close_reader(void *state) {
    TypedReader *reader = state;
    release(reader->plan);
    cursor_free(reader->cursor);
    nanoseconds_free(reader->nanoseconds);
    g_ptr_array_unref(reader->own);
    g_free(reader->trees);
    g_free(reader);
}

/* Leaves the reader without a plan when no part is left. */
static bool claim_part(TypedReader *reader, int *part, GError **error) {
    TypedScan *scan = reader->scan;
    const TableRead *read = &scan->source->read;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&scan->lock);
    release(g_steal_pointer(&reader->plan));
    while (!reader->plan && context_check(read->context, error)) {
        const Plan *plan = scan->plan;
        if (plan && scan->next_part < (int)plan->file->part_rows->len) {
            *part = scan->next_part++;
            reader->row = scan->next_row;
            scan->next_row += typed_part_rows(plan->file, *part);
            if (!pruning_skips(read, plan->file, *part, plan->found)) {
                (void)g_atomic_rc_box_acquire(plan->file);
                reader->plan = plan;
            }
            continue;
        }
        release(g_steal_pointer(&scan->plan));
        scan->next_row = scan->next_part = 0;
        if (scan->next_file == read->files.count)
            return true;
        if (!(scan->plan = open_file(scan, scan->next_file++, error)))
            return false;
    }
    return reader->plan;
}

static VectorTree *own_tree(TypedReader *reader, int slot, const Type *type) {
    VectorTree **tree = (VectorTree **)&reader->own->pdata[slot];
    if (*tree && (*tree)->vector.type != type)
        g_clear_pointer(tree, tree_free);
    if (*tree)
        tree_reset(*tree);
    return *tree ? *tree : (*tree = tree_new(type));
}

/* Rows that may be dropped are decoded aside, so that the batch is still empty if all are. */
static void choose_trees(TypedReader *reader, Chunk *chunk, bool drops_rows) {
    const Plan *plan = reader->plan;
    memset(reader->trees, 0, plan->decoded_count * sizeof(VectorTree *));
    for (int i = 0; i < chunk->batch.vector_count && !drops_rows; i++) {
        int slot = plan->slots[i];
        if (slot >= 0 &&
            typed_column(plan->file, plan->decoded[slot])->type == chunk->columns[i].vector.type)
            reader->trees[slot] = &chunk->columns[i];
    }
    for (int slot = 0; slot < plan->decoded_count; slot++)
        if (!reader->trees[slot])
            reader->trees[slot] =
                own_tree(reader, slot, typed_column(plan->file, plan->decoded[slot])->type);
}

static bool drop_rows(TypedReader *reader, int64_t first_row, int *count, GError **error) {
    const Plan *plan = reader->plan;
    VectorTree **events =
        plan->file->has_events ? reader->trees + plan->decoded_count - EVENT_COLUMNS : NULL;
    int rows[BATCH_ROWS];
    if (!deltas_select(reader->scan->source->deltas, plan->index, events, first_row, rows, count,
                       error))
        return false;
    for (int slot = 0; slot < plan->decoded_count; slot++) {
        VectorTree *trees[] = {reader->trees[slot], nanoseconds_tree(reader->nanoseconds, slot)};
        for (size_t i = 0; i < G_N_ELEMENTS(trees) && trees[i]; i++)
            for (int row = 0; row < *count; row++)
                if (rows[row] != row)
                    tree_move_row(trees[i], rows[row], row);
    }
    return true;
}

static bool fill_column(TypedReader *reader, int vector, VectorTree *tree, int count,
                        GError **error) {
    TypedSource *source = reader->scan->source;
    const Table *table = source->read.table;
    const Plan *plan = reader->plan;
    VectorTree *decoded = reader->trees[plan->slots[vector]];
    GTimeZone *zone = plan->file->zone ? plan->file->zone : source->local_zone;
    normalize_times(reader->cursor, zone, decoded, count);
    const VectorTree *nanoseconds = nanoseconds_tree(reader->nanoseconds, plan->slots[vector]);
    int column = reader->scan->columns[vector];
    bool cut = decoded == tree && nanoseconds_any(nanoseconds, count);
    if (decoded != tree) {
        Converter converter = converter_of(table, plan, reader->cursor);
        convert_column(&converter, decoded, nanoseconds, tree, count);
        reader->scan->lost[vector] += converter.lost;
        cut = converter.cut;
    }
    if (cut && !format_may_cut(&source->read, column))
        return format_refuse_nanoseconds(plan->file->file.name, source->source.columns[column].name,
                                         error);
    normalize_maps(tree, count);
    if (!reader->cursor->suspect_text || normalize_text(reader->cursor, tree, count))
        return true;
    source->mended = source->mends_text;
    if (source->mends_text)
        return true;
    error_set(error, "%s: column %s holds bytes that are not UTF-8", plan->file->file.name,
              source->source.columns[column].name);
    return error_hint(error, "declare it BINARY and read it with decode() or hex(); or, to have "
                             "those bytes replaced by U+FFFD, SET " FORMAT_LOSSY_SETTING "=true");
}

static bool fill_batch(TypedReader *reader, Chunk *chunk, GError **error) {
    const TableRead *read = &reader->scan->source->read;
    const TableFile *file = read->files.items[reader->plan->index];
    int count = chunk->batch.row_count;
    for (int i = 0; i < chunk->batch.vector_count; i++) {
        int key = reader->scan->columns[i] - read->table->columns.count;
        if (key >= 0) {
            value_fill_partition(&chunk->batch.vectors[i], count, file->values[key]);
        } else if (reader->plan->slots[i] < 0) {
            for (int row = 0; row < count; row++)
                tree_set_null(&chunk->columns[i], row);
        } else if (!fill_column(reader, i, &chunk->columns[i], count, error)) {
            return false;
        }
    }
    return true;
}

static bool read_rows(void *state, Batch *batch, GError **error) {
    TypedReader *reader = state;
    const TypedSource *source = reader->scan->source;
    while (batch->row_count == 0) {
        if (!reader->plan || reader->cursor->rows_left == 0) {
            int part = 0;
            if (!claim_part(reader, &part, error))
                return false;
            if (!reader->plan)
                return true;
            if (!cursor_start(reader->cursor, reader->plan->file, part, reader->plan->decoded,
                              reader->plan->decoded_count, error))
                return false;
        }
        bool drops_rows = deltas_touch(source->deltas, reader->plan->index, reader->plan->file);
        int64_t first_row = reader->row;
        choose_trees(reader, (Chunk *)batch, drops_rows);
        if (!context_check(source->read.context, error) ||
            !cursor_read(reader->cursor, reader->trees, &batch->row_count, error) ||
            !nanoseconds_read(reader->nanoseconds, reader->cursor, reader->plan->minds_nanoseconds,
                              error))
            return false;
        reader->row += batch->row_count;
        if (drops_rows && !drop_rows(reader, first_row, &batch->row_count, error))
            return false;
    }
    return fill_batch(reader, (Chunk *)batch, error);
}

static void warn_once(const TableRead *read, char *warning) {
    if (g_hash_table_add(read->warnings, warning))
        context_warn(read->context, "%s", warning);
}

static void free_source(RowSource *rows) {
    TypedSource *source = (TypedSource *)rows;
    const Table *table = source->read.table;
    for (int i = 0; i < table->columns.count; i++)
        if (source->lost[i])
            warn_once(&source->read,
                      g_strdup_printf("%s.%s: %" PRId64 " of the values in %s did not fit %s, read "
                                      "as NULL",
                                      table->database, table->name, (int64_t)source->lost[i],
                                      rows->columns[i].name, rows->columns[i].type->name));
    if (source->mended)
        warn_once(&source->read, g_strdup_printf("%s.%s: some values held bytes that are not UTF-8",
                                                 table->database, table->name));
    deltas_free(source->deltas);
    g_time_zone_unref(source->local_zone);
}

RowSource *typed_read_table(const Decoder *decoder, const TableRead *read, GError **error) {
    g_autoptr(GTimeZone) zone = zone_rules_local(error);
    Deltas *deltas = zone ? deltas_read(read, decoder, error) : NULL;
    if (!deltas)
        return NULL;
    List all = table_all_columns(read->arena, read->table);
    int64_t bytes = 0;
    LIST_EACH (const TableFile, each, read->files)
        bytes += each->file.size;
    TypedSource *source = ARENA_NEW(read->arena, TypedSource);
    *source =
        (TypedSource){{column_array(read->arena, all), all.count,
                       bytes / BYTES_PER_VALUE / MAX(read->table->columns.count, 1), open_scan,
                       close_scan, open_reader, close_reader, read_rows, .free = free_source},
                      decoder,
                      *read,
                      deltas,
                      g_steal_pointer(&zone),
                      table_flag(read->table, FORMAT_LOSSY_SETTING),
                      .lost = ARENA_ARRAY(read->arena, _Atomic int64_t, all.count)};
    return &source->source;
}
