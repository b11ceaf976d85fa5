/* A batch as one piece of bytes, small and quick to read again a column at a time. */
#pragma once

#include "base/batch.h"

/* Replaces `out` with the packed batch, which has no nested column. Sets holds[i] for each column.
 */
void batch_pack(const Batch *batch, GString *out, Holds *holds);

/* Fills an empty vector with that column. Long text points into `bytes`, which are aligned to 8. */
void batch_unpack(const void *bytes, int column, int row_count, Vector *vector);
