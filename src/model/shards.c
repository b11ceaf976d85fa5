#include "model/shards.h"

#include "base/cpu.h"

#include <stdatomic.h>

/* Pieces double in size from the first to the full one, so that few records take little memory. */
enum { FIRST_PIECE_BYTES = 512, PIECE_BYTES = 4 << 10, SHARE_RECORDS = 1 << 13 };

CPU_CLONES bool keys_read(const Vector *vector, int count, int32_t *keys, GError **error) {
    size_t width = vector_width(vector->type);
    int32_t reserved = 0;
    if (vector_is_all_null(vector, count)) {
#pragma omp simd
        for (int row = 0; row < count; row++)
            keys[row] = NULL_KEY;
        return true;
    }
    if (width == sizeof(int32_t)) {
#pragma omp simd reduction(| : reserved)
        for (int row = 0; row < count; row++)
            reserved |= -((keys[row] = ((const int32_t *)vector->values)[row]) == NULL_KEY);
    } else {
        for (int row = 0; row < count; row++)
            keys[row] = (int32_t)vector_bits(vector, row, width);
    }
    for (int row = 0; reserved && row < count; row++)
        if (keys[row] == NULL_KEY && !vector_is_null(vector, row))
            return error_set(error, "a key cannot be %d", NULL_KEY);
    VECTOR_EACH_NULL (row, vector, count)
        keys[row] = NULL_KEY;
    return true;
}

CPU_CLONES void keys_write(Vector *vector, int count, const int32_t *keys) {
    int32_t nulls = 0;
    if (vector_width(vector->type) == sizeof(int32_t)) {
        int32_t *values = vector->values;
#pragma omp simd reduction(| : nulls)
        for (int row = 0; row < count; row++)
            nulls |= -((values[row] = keys[2 * row]) == NULL_KEY);
    } else {
        nulls = -1;
        for (int row = 0; row < count; row++)
            vector_set_integer(vector, row, keys[2 * row]);
    }
    if (!nulls)
        return;
    int8_t present[BATCH_ROWS] = {0};
#pragma omp simd
    for (int row = 0; row < count; row++)
        present[row] = (int8_t)(keys[2 * row] != NULL_KEY);
    vector_set_valid(vector, present, count);
}

uint64_t key_hash_seed(void) {
    return (uint64_t)g_random_int() << 32 | g_random_int() | 1;
}

/* Shards are visited in order. Each part of them has its own scratch, so that what the visits make
 * can take the memory of the parts that are done. */
enum { PARTS = 4 };

struct Shards {
    size_t record_bytes;
    Scratch *scratches[PARTS];
    GMutex lock; /* guards the rest while they are filled */
    size_t bytes[SHARDS];
    GArray *pieces[SHARDS]; /* of ScratchPiece, or NULL */
};

Shards *shards_new(const Resources *resources, size_t record_bytes) {
    Shards *shards = g_new0(Shards, 1);
    shards->record_bytes = record_bytes;
    for (int i = 0; i < PARTS; i++)
        shards->scratches[i] = scratch_new(resources);
    g_mutex_init(&shards->lock);
    return shards;
}

void shards_free(Shards *shards) {
    if (!shards)
        return;
    for (int i = 0; i < SHARDS; i++)
        g_clear_pointer(&shards->pieces[i], g_array_unref);
    g_mutex_clear(&shards->lock);
    for (int i = 0; i < PARTS; i++)
        scratch_free(shards->scratches[i]);
    g_free(shards);
}

static Scratch *scratch_of(const Shards *shards, int shard) {
    return shards->scratches[shard / (SHARDS / PARTS)];
}

/* Records are written straight into the scratch's memory. A buffer of the writer's own takes the
 * first few, and those that must go to the file. */
struct OpenPiece {
    char *start;
    ScratchPiece reserved; /* has no bytes for a buffer of the writer's own */
};

static size_t whole_records(const Shards *shards, size_t bytes) {
    return bytes - bytes % shards->record_bytes;
}

static void open_piece(ShardWriter *writer, int shard, char *start, size_t bytes,
                       ScratchPiece reserved) {
    writer->rooms[shard] = (ShardRoom){start, start + bytes};
    writer->pieces[shard] = (struct OpenPiece){start, reserved};
}

ShardWriter shard_writer_of(Shards *shards) {
    ShardWriter writer = {shards, g_new(ShardRoom, SHARDS), g_new(struct OpenPiece, SHARDS),
                          g_malloc(SHARDS * FIRST_PIECE_BYTES), NULL};
    size_t bytes = whole_records(shards, FIRST_PIECE_BYTES);
    for (int shard = 0; shard < SHARDS; shard++)
        open_piece(&writer, shard, writer.first_buffers + shard * FIRST_PIECE_BYTES, bytes,
                   (ScratchPiece){0});
    return writer;
}

void shard_writer_clear(ShardWriter *writer) {
    g_free(writer->rooms);
    g_free(writer->pieces);
    g_free(writer->first_buffers);
    g_free(writer->spill_buffers);
    *writer = (ShardWriter){0};
}

void *shard_writer_last(const ShardWriter *writer, int shard) {
    char *at = writer->rooms[shard].at;
    return at > writer->pieces[shard].start ? at - writer->shards->record_bytes : NULL;
}

static bool close_piece(ShardWriter *writer, int shard, GError **error) {
    Shards *shards = writer->shards;
    struct OpenPiece open = writer->pieces[shard];
    size_t length = writer->rooms[shard].at - open.start;
    ScratchPiece piece = open.reserved;
    piece.length = length;
    if (!piece.bytes && !scratch_put(scratch_of(shards, shard), open.start, length, &piece, error))
        return false;
    g_mutex_lock(&shards->lock);
    if (!shards->pieces[shard])
        shards->pieces[shard] = g_array_new(false, false, sizeof piece);
    g_array_append_val(shards->pieces[shard], piece);
    shards->bytes[shard] += length;
    g_mutex_unlock(&shards->lock);
    return true;
}

bool shard_writer_next_piece(ShardWriter *writer, int shard, GError **error) {
    size_t last = writer->rooms[shard].end - writer->pieces[shard].start;
    size_t bytes = whole_records(writer->shards, MIN(2 * last, PIECE_BYTES));
    bool done = close_piece(writer, shard, error);
    ScratchPiece reserved;
    char *start = scratch_reserve(scratch_of(writer->shards, shard), bytes, &reserved);
    if (!start && !writer->spill_buffers)
        writer->spill_buffers = g_malloc(SHARDS * PIECE_BYTES);
    open_piece(writer, shard, start ?: writer->spill_buffers + shard * PIECE_BYTES, bytes,
               reserved);
    return done;
}

bool shard_writer_flush(ShardWriter *writer, GError **error) {
    for (int shard = 0; writer->shards && shard < SHARDS; shard++) {
        if (!shard_writer_last(writer, shard))
            scratch_release(scratch_of(writer->shards, shard), &writer->pieces[shard].reserved, 1);
        else if (!close_piece(writer, shard, error))
            return false;
    }
    return true;
}

static void *open_writer(RowSink *sink) {
    ShardSinkWriter *writer = g_new(ShardSinkWriter, 1);
    *writer = (ShardSinkWriter){sink, shard_writer_of(((ShardSink *)sink)->shards)};
    return writer;
}

static void close_writer(void *writer) {
    shard_writer_clear(&((ShardSinkWriter *)writer)->shards);
    g_free(writer);
}

static bool flush_writer(void *writer, GError **error) {
    return shard_writer_flush(&((ShardSinkWriter *)writer)->shards, error);
}

ShardSink shard_sink_of(Shards *shards, bool (*write)(void *, const Batch *, GError **)) {
    return (ShardSink){{open_writer, close_writer, write, flush_writer}, shards};
}

size_t shards_count(const Shards *shards, int first, int end) {
    size_t bytes = 0;
    for (int shard = first; shard < end; shard++)
        bytes += shards->bytes[shard];
    return bytes / shards->record_bytes;
}

/* Sizes are powers of two, so that memory seldom has to grow. */
static void *make_room(Pages *pages, size_t bytes, GError **error) {
    return pages_grow(pages, (size_t)1 << g_bit_storage(bytes), error) ? pages->start : NULL;
}

bool shards_gather(const Shards *shards, const ShardShare *share, void *records, GError **error) {
    char *at = records;
    for (int shard = share->first; at && shard < share->end; shard++) {
        const GArray *pieces = shards->pieces[shard];
        for (guint i = 0; at && pieces && i < pieces->len; i++) {
            const ScratchPiece *piece = &g_array_index(pieces, ScratchPiece, i);
            for (int line = 0; i + 1 < pieces->len && piece[1].bytes && line < 8; line++)
                __builtin_prefetch((const char *)piece[1].bytes + 64 * line);
            const void *bytes = scratch_get(scratch_of(shards, shard), piece, share->buffer, error);
            at = bytes ? mempcpy(at, bytes, piece->length) : NULL;
        }
        if (pieces)
            scratch_release(scratch_of(shards, shard), (const ScratchPiece *)pieces->data,
                            pieces->len);
    }
    return at != NULL;
}

/* Takes shares until none is left, or any thread has failed. */
static bool visit_shares(const Shards *shards, const ShardVisitor *visitor, atomic_int *next,
                         int count, GError **error) {
    g_auto(Pages) records = {0};
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autoptr(Batch) batch = batch_new(visitor->columns, visitor->column_count);
    ShardShare share = {.buffer = buffer, .batch = batch};
    if (visitor->onward)
        share.onward = shard_writer_of(visitor->onward);
    bool done = true;
    for (int i; done && (i = atomic_fetch_add(next, 1)) < count;) {
        share.first = i * SHARDS / count, share.end = (i + 1) * SHARDS / count;
        share.count = shards_count(shards, share.first, share.end);
        done = (share.records = make_room(&records, share.count * shards->record_bytes, error)) &&
               shards_gather(shards, &share, share.records, error) &&
               visitor->visit(visitor->state, &share, error);
    }
    if (!(done = done && shard_writer_flush(&share.onward, error)))
        *next = count;
    shard_writer_clear(&share.onward);
    for (size_t i = 0; i < G_N_ELEMENTS(share.spare); i++)
        pages_clear(&share.spare[i]);
    return done;
}

bool shards_visit(const Shards *shards, const ShardVisitor *visitor, GError **error) {
    int count =
        (int)CLAMP((shards_count(shards, 0, SHARDS) + visitor->rows) / SHARE_RECORDS, 1, SHARDS);
    atomic_int next = 0;
    GError *_Atomic failure = NULL;
#pragma omp parallel num_threads(MIN(count, cpu_threads()))
    {
        GError *own = NULL, *none = NULL;
        if (!visit_shares(shards, visitor, &next, count, &own) &&
            !atomic_compare_exchange_strong(&failure, &none, own))
            g_error_free(own);
    }
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

uint32_t *shard_share_slots(ShardShare *share, int *bits, GError **error) {
    *bits = (int)g_bit_storage(share->count) + 1;
    size_t bytes = sizeof(uint32_t) << *bits;
    return pages_grow(share->spare, bytes, error) ? memset(share->spare->start, 0, bytes) : NULL;
}

void *shard_share_room(ShardShare *share, int index, size_t item_bytes, GError **error) {
    return make_room(&share->spare[index], (share->count + 1) * item_bytes, error);
}
