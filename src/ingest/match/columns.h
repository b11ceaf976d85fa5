/* Finds a column by the name that a user gives, and says what a file has when it is not there. */
#pragma once

#include "ingest/data_file.h"

/* The position of the column that a user means by `name`, or -1. */
int column_find(Arena *arena, const DataFile *file, const char *name);

/* The key of the last part of a nested name such as "a.b"; "" for any other name. */
const char *column_last_key(Arena *arena, const Heading *heading);

/* How a message or an option names a column: by its place where the name will not do. */
const char *column_shown_name(Arena *arena, const DataFile *file, int position);

/* "its columns are a, b", for a message. A first row that may be someone's data is not shown. */
const char *columns_describe(Arena *arena, const DataFile *file);

/* Fails, saying that the file has no such column. */
bool column_refuse(const DataFile *file, const char *name, GError **error);

/* Whether most of the first rows have no value in it. */
bool column_is_mostly_empty(const DataFile *file, const Heading *heading);
