/* Zeroed memory for large arrays. It comes in huge pages where the system has them, which makes
 * both the first touch and random access much cheaper. */
#pragma once

#include "base/error.h"

typedef struct {
    void *start;
    size_t size;
} Pages;

/* Grows the pages, which may be empty and may move, to `size` bytes. They stay as they are on
 * failure. */
bool pages_grow(Pages *pages, size_t size, GError **error);

/* Asks for huge pages under an array from g_malloc that has not been touched, and returns it. */
void *pages_advise(void *array, size_t size);

#define PAGES_NEW(Type, count) ((Type *)pages_advise(g_new(Type, count), sizeof(Type) * (count)))

/* Fresh pages cost more than filling them does, so slabs of this size are kept for their next use.
 * Whatever else asks for pages takes the place of some, so that they add nothing to the peak. */
enum { SLAB_BYTES = 4 << 20 };

/* A kept slab, which is not zeroed. False if there is none. */
bool pages_take_slab(Pages *slab);
void pages_keep_slab(Pages slab);

/* Gives up to so many bytes of them back to the system. */
void pages_release_slabs(size_t bytes);

/* Makes them empty. */
void pages_clear(Pages *pages);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pages, pages_clear)
