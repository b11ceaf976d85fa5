/* The writers of columnar files. Rows are gathered in groups, each by one thread. A group is
 * encoded when it is full and then added to its file, which ends with a footer that lists its
 * groups. */
#pragma once

#include "base/error.h"
#include "base/pages.h"
#include "base/table.h"
#include "format/bytes.h"
#include "format/vector_tree.h"

#include <stdio.h>

/* It is open only while something is added, so a statement can write any number of them. */
typedef struct {
    FILE *stream;
    int64_t length;
    void *state; /* the writer's own; NULL at first */
} GroupFile;

/* The system's cache of the file takes memory too, so kept slabs give way to it. */
static inline void group_file_put(GroupFile *file, Bytes bytes) {
    pages_release_slabs(file->length % SLAB_BYTES + bytes_left(&bytes));
    file->length += (int64_t)fwrite(bytes.at, 1, bytes_left(&bytes), file->stream);
}

/* An implementation starts its own struct with this. */
typedef struct GroupWriter GroupWriter;
struct GroupWriter {
    const char *file_name, *magic;
    size_t group_bytes; /* at which a group is full */

    void *(*group_new)(const GroupWriter *writer);
    void (*group_free)(void *group);

    /* There is a tree for each column. Returns the bytes that the group then holds. */
    size_t (*append)(void *group, const VectorTree *columns, int first, int count);
    void (*encode)(void *group);

    /* Writes an encoded group that has rows, and makes it empty. */
    void (*put)(void *group, GroupFile *file);
    void (*put_footer)(const GroupWriter *writer, GroupFile *file);
    void (*state_free)(void *state);
    void (*free)(GroupWriter *writer); /* it may be NULL */
};

/* The first row from `row` on that is not as it is, NULL or not; at most `end`. */
static inline int group_end_of_run(const Vector *vector, int row, int end) {
    if (!vector->valid)
        return end;
    uint64_t flip = vector_is_null(vector, row) ? 0 : UINT64_MAX;
    for (; row < end; row = (row / 64 + 1) * 64) {
        uint64_t others = (vector->valid[row / 64] ^ flip) >> row % 64;
        if (others)
            return MIN(row + __builtin_ctzll(others), end);
    }
    return end;
}

/* The spaces that Hive stores after a char. */
static inline size_t group_char_padding(const Type *type, const Text *text) {
    size_t characters = 0;
    for (uint32_t i = 0; i < text->length; i++)
        characters += (text_bytes(text)[i] & 0xC0) != 0x80;
    return type->length - MIN(characters, (size_t)type->length);
}
