/* The two ways in which rows travel: a RowSource feeds an engine, and a Result comes out of one.
 * An implementation starts its own struct with one of these. */
#pragma once

#include "base/batch.h"
#include "base/error.h"

/* Rows that can be scanned any number of times, by several threads at once. A scan with one reader
 * sees them in order. */
typedef struct RowSource RowSource;
struct RowSource {
    const Column *columns;
    int column_count;
    int64_t estimated_rows;

    /* Starts a scan of the listed columns, perhaps none. NULL on failure. */
    void *(*scan_open)(RowSource *source, const int *columns, int count, GError **error);
    void (*scan_close)(void *scan);

    /* One reader a thread. Readers may be closed before the end, and all are before the scan. */
    void *(*reader_open)(void *scan);
    void (*reader_close)(void *reader);

    /* Fills an empty batch that has a vector for each listed column, with no row marked NULL yet.
     * No rows means the end. Long text stays valid until this reader's next call. */
    bool (*read)(void *reader, Batch *batch, GError **error);

    void (*free)(RowSource *source);

    /* NULL when nothing is known without a scan. */
    Holds (*holds)(const RowSource *source, int column);

    /* The next scan frees the rows as it reads them, and any later one fails. May be NULL. */
    void (*expect_last_scan)(RowSource *source);
};

static inline Holds rows_hold(const RowSource *rows, int column) {
    return rows->holds ? rows->holds(rows, column) : HOLDS_ANY;
}

/* Rows that are read once, in order, in bounded memory. */
typedef struct Result Result;
struct Result {
    const Column *columns; /* named as Hive's header names them, such as "t.a" and "_c1" */
    int column_count;      /* 0 for a statement that returns nothing */

    /* Sets *batch, valid until the next call, or to NULL at the end. */
    bool (*next)(Result *result, const Batch **batch, GError **error);
    void (*free)(Result *result);
};

/* Scans all the columns, none of which is nested, on this thread. */
bool rows_each_batch(RowSource *rows,
                     bool (*visit)(void *state, const Batch *batch, GError **error), void *state,
                     GError **error);

/* Likewise the listed columns. */
bool rows_each_batch_of(RowSource *rows, const int *positions, int count,
                        bool (*visit)(void *state, const Batch *batch, GError **error), void *state,
                        GError **error);

/* "a" for "t.a". */
const char *column_bare_name(const char *name);

/* The columns' names as valid UTF-8, no two alike: each is bare, or else keeps its table, or else
 * gains its position. The caller unrefs the array. */
GPtrArray *result_distinct_names(const Result *result);

static inline void row_source_free(RowSource *source) {
    if (source)
        source->free(source);
}

static inline void result_free(Result *result) {
    if (result)
        result->free(result);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowSource, row_source_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)
