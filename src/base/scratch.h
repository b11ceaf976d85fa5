/* Pieces of bytes that are written once and read later. They stay in memory up to a budget that all
 * scratches share, and the rest go to a file that has no name. Safe from any thread. */
#pragma once

#include "base/context.h"

#include <stdint.h>

/* What a piece of work may use. The context and the folder must outlive it. */
typedef struct {
    const Context *context;
    const char *folder; /* for scratch files */
    size_t memory;      /* bytes, for each thing that it keeps */
} Resources;

/* For a command's --memory, which may be 0. */
Resources resources_of(const Context *context, const char *folder, int64_t memory);

typedef struct Scratch Scratch;

typedef struct {
    const void *bytes; /* NULL when they are in the file */
    int64_t place;     /* their offset in the file, or the number of their slab of memory */
    size_t length;
} ScratchPiece;

Scratch *scratch_new(const Resources *resources);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

bool scratch_put(Scratch *scratch, const void *bytes, size_t length, ScratchPiece *piece,
                 GError **error);

/* Room that the caller fills, aligned to 8. NULL when it would have to be in the file. */
void *scratch_reserve(Scratch *scratch, size_t length, ScratchPiece *piece);

/* For pieces that will not be read again. Once all of a slab's are released, it serves other work.
 */
void scratch_release(Scratch *scratch, const ScratchPiece *pieces, size_t count);

/* The piece's bytes, aligned to 8. They are read into `buffer` if they are in the file. NULL on
 * failure, and when the context is cancelled. */
const void *scratch_get(const Scratch *scratch, const ScratchPiece *piece, GString *buffer,
                        GError **error);
