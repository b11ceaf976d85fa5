#include "model/encode/values.h"

#include "base/cpu.h"
#include "base/pages.h"

enum { VALUE_NAME, VALUE_TEXT, VALUE_NUMBER, TEXT_COLUMNS };

/* Writers count in one of a few arrays, since sharing one would make each core wait for the others'
 * caches, and one for each could outgrow the dictionary. */
enum { MOST_COUNTERS = 4 };

typedef struct {
    GMutex lock;
    Pages counts; /* of int64_t, for 0 and then for each number */
} Counter;

struct Values {
    int32_t last_before;
    ValueSpools table;
    const Column *columns; /* of its texts */
    GPtrArray *writers;
    Counter counters[MOST_COUNTERS];
};

struct ValueWriter {
    Values *values;
    Counter *counter;
    Batch *batch;
    GStringChunk *long_texts;
    size_t long_bytes;
};

ValueSpools value_spools_new(const Resources *resources) {
    const Column texts[] = {[VALUE_NAME] = {"column_name", type_of(TYPE_STRING), NULL},
                            [VALUE_TEXT] = {"value", type_of(TYPE_STRING), NULL},
                            [VALUE_NUMBER] = {"number", type_of(TYPE_INT), NULL}};
    return (ValueSpools){
        spool_new(resources, texts, TEXT_COLUMNS),
        spool_new(resources, &(Column){"row_count", type_of(TYPE_BIGINT), NULL}, 1)};
}

void value_spools_clear(ValueSpools *table) {
    g_clear_pointer(&table->texts, spool_free);
    g_clear_pointer(&table->counts, spool_free);
}

RowSource *value_spools_rows(ValueSpools *table) {
    spool_widen(table->texts, g_steal_pointer(&table->counts));
    return spool_rows(g_steal_pointer(&table->texts));
}

static void value_writer_free(void *data) {
    ValueWriter *writer = data;
    batch_free(writer->batch);
    g_string_chunk_free(writer->long_texts);
    g_free(writer);
}

Values *values_new(ValueSpools table, int32_t last_number) {
    Values *values = g_new0(Values, 1);
    values->last_before = last_number;
    values->table = table;
    values->columns = spool_rows(table.texts)->columns;
    values->writers = g_ptr_array_new_with_free_func(value_writer_free);
    for (int i = 0; i < MOST_COUNTERS; i++)
        g_mutex_init(&values->counters[i].lock);
    return values;
}

void values_free(Values *values) {
    if (!values)
        return;
    for (int i = 0; i < MOST_COUNTERS; i++) {
        g_mutex_clear(&values->counters[i].lock);
        pages_clear(&values->counters[i].counts);
    }
    g_ptr_array_unref(values->writers);
    g_free(values);
}

ValueWriter *value_writer_new(Values *values) {
    ValueWriter *writer = g_new(ValueWriter, 1);
    *writer =
        (ValueWriter){values, &values->counters[values->writers->len % MOST_COUNTERS],
                      batch_new(values->columns, TEXT_COLUMNS), g_string_chunk_new(1 << 15), 0};
    g_ptr_array_add(values->writers, writer);
    return writer;
}

static bool flush(ValueWriter *writer, GError **error) {
    bool done = spool_add(writer->values->table.texts, writer->batch, 0, error);
    batch_reset(writer->batch);
    g_string_chunk_clear(writer->long_texts);
    writer->long_bytes = 0;
    return done;
}

bool value_writer_add(ValueWriter *writer, const char *column, const Text *text, int32_t number,
                      GError **error) {
    enum { MOST_LONG_BYTES = 4 << 20 };
    const Vector *vectors = writer->batch->vectors;
    int row = writer->batch->row_count++;
    Text *copy = (Text *)vectors[VALUE_TEXT].values + row;
    *copy = *text;
    if (text->length > TEXT_INLINE) {
        copy->bytes = g_string_chunk_insert_len(writer->long_texts, text->bytes, text->length);
        writer->long_bytes += text->length;
    }
    ((Text *)vectors[VALUE_NAME].values)[row] = text_of(column, strlen(column));
    ((int32_t *)vectors[VALUE_NUMBER].values)[row] = number;
    return (row + 1 < BATCH_ROWS && writer->long_bytes < MOST_LONG_BYTES) || flush(writer, error);
}

bool value_writer_count(ValueWriter *writer, const int32_t *numbers, int count, int32_t last_number,
                        GError **error) {
    enum { AHEAD = 24 };
    Counter *counter = writer->counter;
    int32_t before = writer->values->last_before;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&counter->lock);
    if (!pages_grow(&counter->counts, sizeof(int64_t) << g_bit_storage(last_number - before),
                    error))
        return false;
    int64_t *counts = counter->counts.start;
    for (int row = 0; row < count; row++) {
        __builtin_prefetch(counts + MAX(numbers[MIN(row + AHEAD, count - 1)] - before, 0), 1);
        counts[MAX(numbers[row] - before, 0)]++;
    }
    return true;
}

size_t values_bytes_each(void) {
    return MIN(cpu_threads(), MOST_COUNTERS) * sizeof(int64_t);
}

static bool add_counts(const Values *values, const Batch *batch, GError **error) {
    const int32_t *numbers = batch->vectors[0].values;
    int64_t counts[BATCH_ROWS] = {0};
    for (const Counter *counter = values->counters; counter < values->counters + MOST_COUNTERS;
         counter++)
        for (int row = 0; counter->counts.size && row < batch->row_count; row++)
            if ((size_t)(numbers[row] - values->last_before) <
                counter->counts.size / sizeof *counts)
                counts[row] +=
                    ((const int64_t *)counter->counts.start)[numbers[row] - values->last_before];
    Vector vector = {type_of(TYPE_BIGINT), counts, NULL};
    return spool_add(values->table.counts, &(Batch){&vector, 1, batch->row_count}, 0, error);
}

bool values_finish(Values *values, GError **error) {
    for (guint i = 0; i < values->writers->len; i++)
        if (!flush(values->writers->pdata[i], error))
            return false;
    const RowSource *texts = spool_rows(values->table.texts);
    g_autoptr(Batch) numbers = batch_new(&texts->columns[VALUE_NUMBER], 1);
    g_autoptr(GString) buffer = g_string_new(NULL);
    for (size_t i = spool_batch_count(values->table.counts);
         i < spool_batch_count(values->table.texts); i++)
        if (!spool_read(texts, i, (int[]){VALUE_NUMBER}, numbers, buffer, error) ||
            !add_counts(values, numbers, error))
            return false;
    return true;
}
