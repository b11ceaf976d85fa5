#include "base/pages.h"

#include <stdint.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

static struct {
    GMutex lock;
    GSList *starts;
} kept;

bool pages_take_slab(Pages *slab) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kept.lock);
    if (!kept.starts)
        return false;
    *slab = (Pages){kept.starts->data, SLAB_BYTES};
    kept.starts = g_slist_delete_link(kept.starts, kept.starts);
    return true;
}

void pages_keep_slab(Pages slab) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kept.lock);
    kept.starts = g_slist_prepend(kept.starts, slab.start);
}

void pages_release_slabs(size_t bytes) {
    for (Pages slab; bytes >= SLAB_BYTES && pages_take_slab(&slab); bytes -= SLAB_BYTES)
        pages_clear(&slab);
}

bool pages_grow(Pages *pages, size_t size, GError **error) {
    if (size <= pages->size)
        return true;
    pages_release_slabs(size - pages->size);
    void *start =
        pages->start ? mremap(pages->start, pages->size, size, MREMAP_MAYMOVE)
                     : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        error_errno(error, "cannot take %zu MB more of memory", (size - pages->size) >> 20);
        return error_hint(error, "a lower --memory makes skep use the disk sooner");
    }
    if (size >= HUGE_PAGE_BYTES)
        madvise(start, size, MADV_HUGEPAGE);
    *pages = (Pages){start, size};
    return true;
}

void *pages_advise(void *array, size_t size) {
    pages_release_slabs(size);
    size_t skipped = -(uintptr_t)array % HUGE_PAGE_BYTES;
    if (size >= skipped + HUGE_PAGE_BYTES)
        madvise((char *)array + skipped, (size - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES,
                MADV_HUGEPAGE);
    return array;
}

void pages_clear(Pages *pages) {
    if (pages->start)
        munmap(pages->start, pages->size);
    *pages = (Pages){0};
}
