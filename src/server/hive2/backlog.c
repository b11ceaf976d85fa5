#include "server/hive2/backlog.h"

#include "base/limits.h"
#include "base/packed_batch.h"

enum { BATCHES_AHEAD = 16, BYTES_AHEAD = 8 << 20 };

typedef struct {
    int row_count;
    GString *bytes; /* a packed batch; NULL when that is in the scratch */
    ScratchPiece piece;
} Packed;

struct Backlog {
    Resources resources;
    const Column *columns;
    int column_count;
    GQueue queue; /* of Packed */
    size_t bytes_in_memory, bytes_in_scratch;
    Scratch *scratch; /* or NULL */

    Batch *batch;   /* that is being taken, or NULL */
    GString *bytes; /* that its text may point into */
    int rows_left;
};

static void packed_free(void *data) {
    Packed *packed = data;
    if (packed->bytes)
        g_string_free(packed->bytes, true);
    g_free(packed);
}

Backlog *backlog_new(const Resources *resources, const Column *columns, int count) {
    Backlog *backlog = g_new(Backlog, 1);
    *backlog = (Backlog){*resources, columns, count, .bytes = g_string_new(NULL)};
    return backlog;
}

void backlog_free(Backlog *backlog) {
    g_queue_clear_full(&backlog->queue, packed_free);
    scratch_free(backlog->scratch);
    g_clear_pointer(&backlog->batch, batch_free);
    g_string_free(backlog->bytes, true);
    g_free(backlog);
}

bool backlog_is_empty(const Backlog *backlog) {
    return backlog->rows_left == 0 && backlog->queue.length == 0;
}

bool backlog_is_full(const Backlog *backlog) {
    return backlog->queue.length >= BATCHES_AHEAD || backlog->bytes_in_memory >= BYTES_AHEAD;
}

static bool put_in_scratch(Backlog *backlog, const GString *bytes, ScratchPiece *piece,
                           GError **error) {
    if ((backlog->bytes_in_scratch += bytes->len) > LIMIT_BACKLOG_BYTES) {
        error_set(error, "over %d MiB of this result were unread when its session moved on",
                  LIMIT_BACKLOG_BYTES >> 20);
        return error_hint(error, "fetch it before the next statement, or use another connection");
    }
    if (!backlog->scratch)
        backlog->scratch = scratch_new(&backlog->resources);
    return scratch_put(backlog->scratch, bytes->str, bytes->len, piece, error);
}

bool backlog_push(Backlog *backlog, const Batch *batch, GError **error) {
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autofree Holds *holds = g_new(Holds, backlog->column_count);
    batch_pack(batch, bytes, holds);
    if (bytes->len > LIMIT_REPLY_BYTES)
        return error_set(error, "%d rows take over %d MiB, which is too much to send",
                         batch->row_count, LIMIT_REPLY_BYTES >> 20);
    Packed packed = {.row_count = batch->row_count};
    if (!backlog_is_full(backlog)) {
        backlog->bytes_in_memory += bytes->len;
        packed.bytes = g_steal_pointer(&bytes);
    } else if (!put_in_scratch(backlog, bytes, &packed.piece, error)) {
        return false;
    }
    g_queue_push_tail(&backlog->queue, g_memdup2(&packed, sizeof packed));
    return true;
}

static bool unpack_next(Backlog *backlog, GError **error) {
    g_autofree Packed *packed = g_queue_pop_head(&backlog->queue);
    if (packed->bytes) {
        g_string_free(backlog->bytes, true);
        backlog->bytes = packed->bytes;
        backlog->bytes_in_memory -= packed->bytes->len;
    }
    const void *bytes = packed->bytes
                            ? packed->bytes->str
                            : scratch_get(backlog->scratch, &packed->piece, backlog->bytes, error);
    if (!bytes)
        return false;
    if (!backlog->batch)
        backlog->batch = batch_new(backlog->columns, backlog->column_count);
    batch_reset(backlog->batch);
    for (int i = 0; i < backlog->column_count; i++)
        batch_unpack(bytes, i, packed->row_count, &backlog->batch->vectors[i]);
    backlog->rows_left = backlog->batch->row_count = packed->row_count;
    return true;
}

const Batch *backlog_pop(Backlog *backlog, int *row, GError **error) {
    if (backlog->rows_left == 0 && !unpack_next(backlog, error))
        return NULL;
    *row = backlog->batch->row_count - backlog->rows_left--;
    return backlog->batch;
}
