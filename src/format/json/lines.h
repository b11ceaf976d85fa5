/* JSON Lines with no declared columns: one object a line, in which a nested key is the column
 * "a.b". A string comes without its escapes, null as an empty cell, and the rest as written. */
#pragma once

#include "format/file.h"
#include "text/json.h"

/* Whether a trimmed line starts as such an object does. */
bool json_line_starts(Field line);

/* Hands each of a line's values to `visit`, up to where the line is malformed. */
typedef void JsonVisitor(void *context, const char *column, Field cell);
void json_line_visit(Field line, JsonVisitor *visit, void *context);

/* A column to pick, and where its cells go. */
typedef struct {
    Field name;
    Field *cells;
} JsonColumn;

typedef struct {
    const JsonColumn *columns;
    int column_count;

    /* Strings that had escapes are written here, and it moves past them. It needs the line's length
     * for each column and once more, and then ROW_HASH_STEP bytes. */
    char *room;

    uint64_t *hashes; /* or NULL; gets the sum of row_hash_cell over the line's members */

    /* Stands for the names of the last line's own keys. */
    uint32_t shape;

    JsonLeads leads;
} JsonPicker;

/* The shapes of some recent lines. Start it zeroed. */
typedef struct {
    uint32_t seen[1 << 12];
} JsonShapes;

/* Whether a line of this shape may have keys that the lines before it lacked. */
static inline bool json_shape_is_new(JsonShapes *shapes, uint32_t shape) {
    uint32_t *slot = &shapes->seen[shape >> 20];
    bool is_new = *slot != shape;
    *slot = shape;
    return is_new;
}

/* Sets a row of each column from a trimmed line of the scanner's. False unless the line is one
 * object, perhaps with a comma after it. */
bool json_line_pick(JsonPicker *picker, Field line, int row);
