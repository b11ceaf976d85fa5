#include "base/spool.h"

#include "base/arena.h"
#include "base/packed_batch.h"

#include <stdatomic.h>

typedef struct {
    ScratchPiece piece;
    int64_t rank;
    int row_count;
} PackedBatch;

struct Spool {
    RowSource source;
    Arena *arena;
    Scratch *scratch;
    RowSink sink;
    int own_columns;
    Spool *beside;     /* has the columns after those, or is NULL */
    bool is_last_scan; /* the next, or the one that is open */
    atomic_bool is_used_up;

    GMutex lock;     /* guards the rest, and the number of rows */
    GArray *batches; /* of PackedBatch */
    Holds *holds;
};

Spool *spool_new(const Resources *resources, const Column *columns, int count) {
    Arena *arena = arena_new();
    Column *copies = ARENA_ARRAY(arena, Column, count);
    for (int i = 0; i < count; i++)
        copies[i] = (Column){arena_strdup(arena, columns[i].name), columns[i].type, NULL};
    Spool *spool = ARENA_NEW(arena, Spool);
    *spool = (Spool){.source = {.columns = copies, .column_count = count},
                     .arena = arena,
                     .own_columns = count,
                     .holds = ARENA_ARRAY(arena, Holds, count),
                     .scratch = scratch_new(resources),
                     .batches = g_array_new(false, false, sizeof(PackedBatch))};
    g_mutex_init(&spool->lock);
    return spool;
}

void spool_free(Spool *spool) {
    if (!spool)
        return;
    spool_free(spool->beside);
    scratch_free(spool->scratch);
    g_array_unref(spool->batches);
    g_mutex_clear(&spool->lock);
    arena_free(spool->arena);
}

static void free_buffer(void *buffer) {
    g_string_free(buffer, true);
}

bool spool_add(Spool *spool, const Batch *batch, int64_t rank, GError **error) {
    static GPrivate buffers = G_PRIVATE_INIT(free_buffer);
    if (batch->row_count == 0)
        return true;
    GString *out = g_private_get(&buffers);
    if (!out)
        g_private_set(&buffers, out = g_string_new(NULL));
    g_autofree Holds *holds = g_new(Holds, batch->vector_count);
    batch_pack(batch, out, holds);
    PackedBatch packed = {.rank = rank, .row_count = batch->row_count};
    if (!scratch_put(spool->scratch, out->str, out->len, &packed.piece, error))
        return false;
    g_mutex_lock(&spool->lock);
    g_array_append_val(spool->batches, packed);
    spool->source.estimated_rows += batch->row_count;
    for (int i = 0; i < batch->vector_count; i++)
        spool->holds[i] |= holds[i];
    g_mutex_unlock(&spool->lock);
    return true;
}

size_t spool_batch_count(const Spool *spool) {
    return spool->batches->len;
}

static void *open_writer(RowSink *sink) {
    return (char *)sink - offsetof(Spool, sink);
}

static void close_writer(void *spool G_GNUC_UNUSED) {
}

static bool write_rows(void *spool, const Batch *batch, GError **error) {
    return spool_add(spool, batch, 0, error);
}

RowSink *spool_sink(Spool *spool) {
    spool->sink = (RowSink){open_writer, close_writer, write_rows, NULL};
    return &spool->sink;
}

void spool_widen(Spool *spool, Spool *other) {
    int own = spool->own_columns, count = own + other->own_columns;
    Column *columns = ARENA_ARRAY(spool->arena, Column, count);
    for (int i = 0; i < count; i++)
        columns[i] = i < own ? spool->source.columns[i] : other->source.columns[i - own];
    spool->source.columns = columns;
    spool->source.column_count = count;
    spool->beside = (Spool *)spool_rows(other);
}

typedef struct {
    const Spool *spool;
    atomic_uint next;
    int columns[];
} SpoolScan;

typedef struct {
    SpoolScan *scan;
    GString *buffers[2];      /* for the spool, and the one beside it */
    const ScratchPiece *last; /* that it has read, if this is the last scan */
} SpoolReader;

static void *open_scan(RowSource *source, const int *columns, int count, GError **error) {
    Spool *spool = (Spool *)source;
    if (spool->is_last_scan && atomic_exchange(&spool->is_used_up, true)) {
        error_set(error, "a step's query reads the table that the step drops more than once");
        return NULL;
    }
    SpoolScan *scan = g_malloc0(sizeof *scan + count * sizeof *columns);
    scan->spool = spool;
    for (int i = 0; i < count; i++)
        scan->columns[i] = columns[i];
    return scan;
}

static void *open_reader(void *scan) {
    SpoolReader *reader = g_new(SpoolReader, 1);
    *reader = (SpoolReader){scan, {g_string_new(NULL), g_string_new(NULL)}, NULL};
    return reader;
}

static void close_reader(void *reader) {
    free_buffer(((SpoolReader *)reader)->buffers[0]);
    free_buffer(((SpoolReader *)reader)->buffers[1]);
    g_free(reader);
}

static bool read_rows(void *data, Batch *batch, GError **error) {
    SpoolReader *reader = data;
    const Spool *spool = reader->scan->spool;
    if (reader->last)
        scratch_release(spool->scratch, g_steal_pointer(&reader->last), 1);
    unsigned number = atomic_fetch_add(&reader->scan->next, 1);
    if (number >= spool->batches->len)
        return true;
    if (spool->is_last_scan)
        reader->last = &g_array_index(spool->batches, PackedBatch, number).piece;
    batch->row_count = g_array_index(spool->batches, PackedBatch, number).row_count;
    const void *bytes[2] = {0};
    for (int i = 0; i < batch->vector_count; i++) {
        int column = reader->scan->columns[i], side = column >= spool->own_columns;
        const Spool *holder = side ? spool->beside : spool;
        const ScratchPiece *piece = &g_array_index(holder->batches, PackedBatch, number).piece;
        if (!bytes[side] &&
            !(bytes[side] = scratch_get(holder->scratch, piece, reader->buffers[side], error)))
            return false;
        batch_unpack(bytes[side], column - side * spool->own_columns, batch->row_count,
                     &batch->vectors[i]);
    }
    return true;
}

static void free_source(RowSource *source) {
    spool_free((Spool *)source);
}

static Holds column_holds(const RowSource *source, int column) {
    const Spool *spool = (const Spool *)source;
    return column < spool->own_columns ? spool->holds[column]
                                       : spool->beside->holds[column - spool->own_columns];
}

static void expect_last_scan(RowSource *source) {
    ((Spool *)source)->is_last_scan = true;
}

static int compare_ranks(const void *left, const void *right) {
    int64_t a = ((const PackedBatch *)left)->rank, b = ((const PackedBatch *)right)->rank;
    return (a > b) - (a < b);
}

RowSource *spool_rows(Spool *spool) {
    g_array_sort(spool->batches, compare_ranks);
    RowSource *source = &spool->source;
    source->scan_open = open_scan;
    source->scan_close = g_free;
    source->reader_open = open_reader;
    source->reader_close = close_reader;
    source->read = read_rows;
    source->free = free_source;
    source->holds = column_holds;
    source->expect_last_scan = expect_last_scan;
    return source;
}

RowSource *spool_copy(const Resources *resources, RowSource *rows, GError **error) {
    g_autoptr(Spool) spool = spool_new(resources, rows->columns, rows->column_count);
    return rows_each_batch(rows, write_rows, spool, error) ? spool_rows(g_steal_pointer(&spool))
                                                           : NULL;
}

bool spool_holds(const RowSource *rows) {
    return rows->free == free_source;
}

bool spool_read(const RowSource *rows, size_t number, const int *columns, Batch *batch,
                GString *buffer, GError **error) {
    const Spool *spool = (const Spool *)rows;
    const PackedBatch *packed = &g_array_index(spool->batches, PackedBatch, number);
    const void *bytes = scratch_get(spool->scratch, &packed->piece, buffer, error);
    batch->row_count = packed->row_count;
    for (int i = 0; bytes && i < batch->vector_count; i++)
        batch_unpack(bytes, columns ? columns[i] : i, batch->row_count, &batch->vectors[i]);
    return bytes != NULL;
}
