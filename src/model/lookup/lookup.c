#include "model/lookup/lookup.h"

#include "base/arena.h"

typedef struct {
    RowSource source;
    Arena *arena;
    RowSource *rows;
    int key;
    LookupTable *table;
} LookupRows;

/* The inner scan has the wanted columns of the rows, and then the key if it is needed and is not
 * among them. */
typedef struct {
    const LookupRows *source;
    void *inner;
    int inner_count, key_place;
    bool adds_key;
    int columns[];
} LookupScan;

typedef struct {
    const LookupScan *scan;
    void *inner;
    Batch *keys;
    Vector vectors[];
} LookupReader;

static void *open_scan(RowSource *source, const int *columns, int count, GError **error) {
    const LookupRows *lookup = (const LookupRows *)source;
    g_autofree LookupScan *scan = g_malloc(sizeof *scan + count * sizeof *columns);
    g_autofree int *inner = g_new(int, count + 1);
    *scan = (LookupScan){lookup, .key_place = -1};
    for (int i = 0; i < count; i++) {
        if ((scan->columns[i] = columns[i]) == lookup->key)
            scan->key_place = scan->inner_count;
        if (columns[i] < lookup->rows->column_count)
            inner[scan->inner_count++] = columns[i];
    }
    if ((scan->adds_key = scan->inner_count < count && scan->key_place < 0))
        inner[scan->key_place = scan->inner_count++] = lookup->key;
    scan->inner = lookup->rows->scan_open(lookup->rows, inner, scan->inner_count, error);
    return scan->inner ? g_steal_pointer(&scan) : NULL;
}

static void close_scan(void *data) {
    LookupScan *scan = data;
    scan->source->rows->scan_close(scan->inner);
    g_free(scan);
}

static void *open_reader(void *data) {
    const LookupScan *scan = data;
    const RowSource *rows = scan->source->rows;
    LookupReader *reader = g_malloc(sizeof *reader + scan->inner_count * sizeof(Vector));
    *reader = (LookupReader){scan, rows->reader_open(scan->inner),
                             batch_new(&rows->columns[scan->source->key], scan->adds_key)};
    return reader;
}

static void close_reader(void *data) {
    LookupReader *reader = data;
    reader->scan->source->rows->reader_close(reader->inner);
    batch_free(reader->keys);
    g_free(reader);
}

static bool read_rows(void *data, Batch *batch, GError **error) {
    LookupReader *reader = data;
    const LookupScan *scan = reader->scan;
    const RowSource *rows = scan->source->rows;
    Batch inner = {reader->vectors, 0, 0};
    for (int i = 0; i < batch->vector_count; i++)
        if (scan->columns[i] < rows->column_count)
            inner.vectors[inner.vector_count++] = batch->vectors[i];
    batch_reset(reader->keys);
    if (scan->adds_key)
        inner.vectors[inner.vector_count++] = reader->keys->vectors[0];
    if (!rows->read(reader->inner, &inner, error))
        return false;
    batch->row_count = inner.row_count;
    for (int i = 0; i < batch->vector_count; i++)
        if (scan->columns[i] >= rows->column_count)
            lookup_table_find(scan->source->table, 1 + scan->columns[i] - rows->column_count,
                              &inner.vectors[scan->key_place], inner.row_count, &batch->vectors[i]);
    return true;
}

static Holds column_holds(const RowSource *source, int column) {
    const LookupRows *lookup = (const LookupRows *)source;
    int own = lookup->rows->column_count;
    if (column < own)
        return rows_hold(lookup->rows, column);
    bool may_find = (rows_hold(lookup->rows, lookup->key) & HOLDS_VALUES) &&
                    lookup_table_has_values(lookup->table, 1 + column - own);
    return may_find ? HOLDS_ANY : HOLDS_NULLS;
}

static void free_rows(RowSource *source) {
    LookupRows *lookup = (LookupRows *)source;
    lookup_table_free(lookup->table);
    row_source_free(lookup->rows);
    arena_free(lookup->arena);
}

RowSource *lookup_rows(RowSource *rows, int key, LookupTable *table, const Column *added,
                       int count) {
    Arena *arena = arena_new();
    int own = rows->column_count;
    Column *columns = ARENA_ARRAY(arena, Column, own + count);
    for (int i = 0; i < own + count; i++) {
        const Column *column = i < own ? &rows->columns[i] : &added[i - own];
        columns[i] = (Column){arena_strdup(arena, column->name), column->type, NULL};
    }
    LookupRows *lookup = ARENA_NEW(arena, LookupRows);
    *lookup = (LookupRows){{columns, own + count, rows->estimated_rows, open_scan, close_scan,
                            open_reader, close_reader, read_rows, free_rows, .holds = column_holds},
                           arena,
                           rows,
                           key,
                           table};
    return &lookup->source;
}
