/* A table whose first column is an int, a date or text that no two rows share, held as arrays by
 * that key. */
#pragma once

#include "base/rows.h"
#include "base/scratch.h"

typedef struct LookupTable LookupTable;

/* Reads the rows. Sets *table to NULL when a key repeats, or the keys lie too far apart for the
 * memory. */
bool lookup_table_read(RowSource *rows, const Resources *resources, LookupTable **table,
                       GError **error);
void lookup_table_free(LookupTable *table);

/* Whether a column, from 1 on, has any value. */
bool lookup_table_has_values(const LookupTable *table, int column);

/* Fills an empty vector with the column's value for each key, or NULL. Long text stays the table's.
 */
void lookup_table_find(const LookupTable *table, int column, const Vector *keys, int count,
                       Vector *values);
