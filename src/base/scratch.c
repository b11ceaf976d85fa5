#include "base/scratch.h"

#include "base/memory.h"
#include "base/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* The first slab is small, so that little data takes little memory. */
enum { FIRST_SLAB_BYTES = 256 << 10 };

/* All scratches together may take this many times the memory of one thing. */
enum { SCRATCH_SHARES = 3 };

/* Kept slabs go back to the system with the last scratch. */
static struct {
    GMutex lock;
    int count;
    size_t bytes;
} all_scratches;

static bool take_slab(Pages *slab, size_t size, size_t budget) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&all_scratches.lock);
    if (all_scratches.bytes + size > budget ||
        !((size == SLAB_BYTES && pages_take_slab(slab)) || pages_grow(slab, size, NULL)))
        return false;
    all_scratches.bytes += size;
    return true;
}

static void give_back(Pages *slab) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&all_scratches.lock);
    all_scratches.bytes -= slab->size;
    if (slab->size == SLAB_BYTES)
        pages_keep_slab(*slab);
    else
        pages_clear(slab);
    *slab = (Pages){0};
}

static void count_scratches(int added) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&all_scratches.lock);
    if ((all_scratches.count += added) == 0)
        pages_release_slabs(SIZE_MAX);
}

Resources resources_of(const Context *context, const char *folder, int64_t memory) {
    /* DuckDB's memory comes on top. */
    return (Resources){context, folder, (size_t)memory_budget(memory) / 8};
}

typedef struct {
    Pages pages;
    size_t pieces; /* that are not yet released */
} Slab;

struct Scratch {
    Resources resources;
    GMutex lock;   /* guards the rest */
    GArray *slabs; /* of Slab */
    char *free_start;
    size_t free_length;
    int descriptor; /* -1 until the budget is used up */
    int64_t file_length;
};

Scratch *scratch_new(const Resources *resources) {
    Scratch *scratch = g_new(Scratch, 1);
    *scratch = (Scratch){.resources = *resources,
                         .slabs = g_array_new(false, false, sizeof(Slab)),
                         .descriptor = -1};
    count_scratches(1);
    g_mutex_init(&scratch->lock);
    return scratch;
}

void scratch_free(Scratch *scratch) {
    if (!scratch)
        return;
    if (scratch->descriptor >= 0)
        close(scratch->descriptor);
    for (guint i = 0; i < scratch->slabs->len; i++)
        give_back(&g_array_index(scratch->slabs, Slab, i).pages);
    count_scratches(-1);
    g_array_unref(scratch->slabs);
    g_mutex_clear(&scratch->lock);
    g_free(scratch);
}

/* NULL when the budget or the system allows no more. */
static char *take_memory(Scratch *scratch, size_t length, ScratchPiece *piece) {
    *piece = (ScratchPiece){.length = length};
    length = (length + 7) / 8 * 8;
    if (length > scratch->free_length || !scratch->free_start) {
        size_t size = MAX(length, scratch->slabs->len ? SLAB_BYTES : FIRST_SLAB_BYTES);
        Slab slab = {0};
        if (!take_slab(&slab.pages, size, SCRATCH_SHARES * scratch->resources.memory))
            return NULL;
        g_array_append_val(scratch->slabs, slab);
        scratch->free_start = slab.pages.start;
        scratch->free_length = size;
    }
    piece->bytes = scratch->free_start;
    piece->place = scratch->slabs->len - 1;
    g_array_index(scratch->slabs, Slab, piece->place).pieces++;
    scratch->free_start += length;
    scratch->free_length -= length;
    return scratch->free_start - length;
}

void *scratch_reserve(Scratch *scratch, size_t length, ScratchPiece *piece) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&scratch->lock);
    return take_memory(scratch, length, piece);
}

void scratch_release(Scratch *scratch, const ScratchPiece *pieces, size_t count) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&scratch->lock);
    for (const ScratchPiece *piece = pieces; piece < pieces + count; piece++) {
        Slab *slab = piece->bytes ? &g_array_index(scratch->slabs, Slab, piece->place) : NULL;
        if (!slab || --slab->pieces > 0)
            continue;
        give_back(&slab->pages);
        if (piece->place == scratch->slabs->len - 1)
            scratch->free_start = NULL;
    }
}

static bool take_file(Scratch *scratch, ScratchPiece *piece, GError **error) {
    if (scratch->descriptor < 0) {
        g_autofree char *path = g_build_filename(scratch->resources.folder, ".rows-XXXXXX", NULL);
        if ((scratch->descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600)) < 0)
            return error_errno(error, "cannot make a scratch file in %s",
                               scratch->resources.folder);
        unlink(path);
    }
    piece->place = scratch->file_length;
    scratch->file_length += (int64_t)piece->length;
    return true;
}

bool scratch_put(Scratch *scratch, const void *bytes, size_t length, ScratchPiece *piece,
                 GError **error) {
    g_mutex_lock(&scratch->lock);
    char *memory = take_memory(scratch, length, piece);
    bool placed = memory || take_file(scratch, piece, error);
    g_mutex_unlock(&scratch->lock);
    if (memory)
        memcpy(memory, bytes, length);
    for (size_t done = 0; placed && !memory && done < length;) {
        ssize_t count = pwrite(scratch->descriptor, (const char *)bytes + done, length - done,
                               piece->place + (off_t)done);
        if (count < 0 && errno != EINTR)
            return error_errno(error, "cannot write a scratch file in %s",
                               scratch->resources.folder);
        done += MAX(count, 0);
    }
    return placed;
}

const void *scratch_get(const Scratch *scratch, const ScratchPiece *piece, GString *buffer,
                        GError **error) {
    if (!context_check(scratch->resources.context, error))
        return NULL;
    if (piece->bytes)
        return piece->bytes;
    g_string_set_size(buffer, piece->length);
    if (pread(scratch->descriptor, buffer->str, buffer->len, piece->place) == (ssize_t)buffer->len)
        return buffer->str;
    error_errno(error, "cannot read a scratch file in %s", scratch->resources.folder);
    return NULL;
}
