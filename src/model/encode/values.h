/* The distinct values that some rows have been numbered with, and how often each has come. */
#pragma once

#include "base/spool.h"

/* The table of them: column_name, value and number, and beside those row_count. */
typedef struct {
    Spool *texts, *counts;
} ValueSpools;

ValueSpools value_spools_new(const Resources *resources);
void value_spools_clear(ValueSpools *table);

/* Leaves the table empty. */
RowSource *value_spools_rows(ValueSpools *table);

typedef struct Values Values;

/* Their numbers come after `last_number`. Only one at a time may fill a table. */
Values *values_new(ValueSpools table, int32_t last_number);
void values_free(Values *values);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Values, values_free)

/* One for each thread, and not made by two at once. The values free it. */
typedef struct ValueWriter ValueWriter;
ValueWriter *value_writer_new(Values *values);

/* The name must outlive the values. */
bool value_writer_add(ValueWriter *writer, const char *column, const Text *text, int32_t number,
                      GError **error);

/* Counts the numbers that are above 0. None is above `last_number`. */
bool value_writer_count(ValueWriter *writer, const int32_t *numbers, int count, int32_t last_number,
                        GError **error);

/* The memory that counting takes for each value. */
size_t values_bytes_each(void);

/* Completes their rows of the table. */
bool values_finish(Values *values, GError **error);
