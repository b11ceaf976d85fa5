/* Batches that are kept, packed, to be scanned later in bounded memory. */
#pragma once

#include "base/row_sink.h"
#include "base/rows.h"
#include "base/scratch.h"

typedef struct Spool Spool;

/* The columns, none of which is nested, and their names are copied. */
Spool *spool_new(const Resources *resources, const Column *columns, int count);
void spool_free(Spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, spool_free)

/* Copies the batch. Batches are read in order of rank, and then in the order in which they were
 * added. Safe from any thread. */
bool spool_add(Spool *spool, const Batch *batch, int64_t rank, GError **error);

size_t spool_batch_count(const Spool *spool);

/* Adds the rows that it gets, all with one rank. */
RowSink *spool_sink(Spool *spool);

/* Takes `other`, whose batches have the same ranks and sizes, and adds its columns to the spool's.
 */
void spool_widen(Spool *spool, Spool *other);

/* Takes the spool. */
RowSource *spool_rows(Spool *spool);

/* Scans the rows once, and returns a spool's copy of them. NULL on failure. */
RowSource *spool_copy(const Resources *resources, RowSource *rows, GError **error);

/* Whether the rows are a spool's. Their `estimated_rows` is then exact. */
bool spool_holds(const RowSource *rows);

/* Fills an empty batch from one batch of such rows, with the listed columns or, for NULL, with all.
 * Long text may lie in `buffer`. */
bool spool_read(const RowSource *rows, size_t number, const int *columns, Batch *batch,
                GString *buffer, GError **error);
