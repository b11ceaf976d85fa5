#include "model/lookup/lookup_table.h"

#include "base/cpu.h"
#include "model/dictionary.h"

/* Each array has a place for every key from the least on, and one more for all other keys. */
typedef struct {
    size_t width;
    Pages values, present; /* the latter has a bit for each place */
    size_t present_count;
} LookupColumn;

struct LookupTable {
    int64_t least, most;
    size_t places, long_bytes, text_used;
    bool repeats;
    Pages text;
    IdentityKey key; /* with the next, numbers keys that are text */
    Dictionary dictionary;
    int column_count;
    LookupColumn columns[];
};

void lookup_table_free(LookupTable *table) {
    if (!table)
        return;
    for (int i = 0; i < table->column_count; i++) {
        pages_clear(&table->columns[i].values);
        pages_clear(&table->columns[i].present);
    }
    pages_clear(&table->text);
    dictionary_clear(&table->dictionary);
    g_free(table);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LookupTable, lookup_table_free)

/* The keys as ints. Text that the table lacks is 0, which is no text's number. */
static const int32_t *numbers_of(const LookupTable *table, const Vector *keys, int count,
                                 int32_t *room) {
    if (!vector_holds_text(keys))
        return keys->values;
    Identity identities[BATCH_ROWS];
    int16_t misses[BATCH_ROWS];
    identities_of(&table->key, keys, count, identities);
    dictionary_find(&table->dictionary, keys, identities, count, room, misses);
    return room;
}

/* Into a dictionary that has room for them all. */
static void number_texts(LookupTable *table, const Vector *keys, int count, int32_t *numbers) {
    Identity identities[BATCH_ROWS];
    int16_t misses[BATCH_ROWS];
    identities_of(&table->key, keys, count, identities);
    int miss_count = dictionary_find(&table->dictionary, keys, identities, count, numbers, misses);
    for (const int16_t *row = misses; row < misses + miss_count; row++)
        numbers[*row] = dictionary_add(&table->dictionary, identities[*row],
                                       (int32_t)table->dictionary.count + 1);
}

static bool measure(void *data, const Batch *batch, GError **error G_GNUC_UNUSED) {
    LookupTable *table = data;
    int32_t numbers[BATCH_ROWS];
    const int32_t *keys = vector_holds_text(batch->vectors) ? numbers : batch->vectors[0].values;
    if (keys == numbers)
        number_texts(table, batch->vectors, batch->row_count, numbers);
    for (int row = 0; row < batch->row_count; row++) {
        if (vector_is_null(batch->vectors, row))
            continue;
        table->least = MIN(table->least, keys[row]);
        table->most = MAX(table->most, keys[row]);
    }
    for (const Vector *vector = batch->vectors + 1; vector < batch->vectors + batch->vector_count;
         vector++)
        for (int row = 0; vector_holds_text(vector) && row < batch->row_count; row++)
            if (!vector_is_null(vector, row) && vector_text(vector, row)->length > TEXT_INLINE)
                table->long_bytes += vector_text(vector, row)->length;
    return true;
}

static void fill_column(LookupTable *table, int index, const Batch *batch, const int32_t *numbers) {
    LookupColumn *column = &table->columns[index];
    const Vector keys = batch->vectors[0], vector = batch->vectors[index];
    uint64_t *present = column->present.start;
    bool is_text = index > 0 && vector_holds_text(&vector);
    for (int row = 0; row < batch->row_count; row++) {
        if (vector_is_null(&keys, row) || vector_is_null(&vector, row))
            continue;
        size_t place = numbers[row] - table->least;
        table->repeats |= present[place / 64] >> place % 64 & 1;
        present[place / 64] |= UINT64_C(1) << place % 64;
        column->present_count++;
        if (is_text) {
            Text text = *vector_text(&vector, row);
            if (text.length > TEXT_INLINE) {
                text.bytes =
                    memcpy((char *)table->text.start + table->text_used, text.bytes, text.length);
                table->text_used += text.length;
            }
            ((Text *)column->values.start)[place] = text;
        } else if (index > 0) {
            memcpy((char *)column->values.start + place * column->width,
                   (const char *)vector.values + row * column->width, column->width);
        }
    }
}

static bool fill(void *table, const Batch *batch, GError **error G_GNUC_UNUSED) {
    int32_t room[BATCH_ROWS];
    const int32_t *numbers = numbers_of(table, batch->vectors, batch->row_count, room);
    for (int i = 0; i < batch->vector_count; i++)
        fill_column(table, i, batch, numbers);
    return true;
}

bool lookup_table_read(RowSource *rows, const Resources *resources, LookupTable **result,
                       GError **error) {
    enum { SPARE_PLACES = 1 << 20, PLACES_PER_ROW = 16 };
    *result = NULL;
    g_autoptr(LookupTable) table =
        g_malloc0(sizeof *table + rows->column_count * sizeof(LookupColumn));
    *table = (LookupTable){INT32_MAX, INT32_MIN, .key = identity_key_new(),
                           .column_count = rows->column_count};
    size_t bytes = type_is_text(rows->columns[0].type)
                       ? dictionary_need(&table->dictionary, rows->estimated_rows)
                       : 0;
    if (bytes > resources->memory || rows->estimated_rows >= INT32_MAX)
        return true;
    if ((bytes && !dictionary_grow(&table->dictionary, bytes, error)) ||
        !rows_each_batch(rows, measure, table, error))
        return false;
    table->places = MAX(table->most - table->least + 1, 0);
    bytes += table->long_bytes;
    for (int i = 1; i < table->column_count; i++)
        bytes += table->places * (table->columns[i].width = vector_width(rows->columns[i].type));
    if (bytes > 2 * resources->memory ||
        table->places > SPARE_PLACES + PLACES_PER_ROW * (size_t)rows->estimated_rows)
        return true;
    for (LookupColumn *column = table->columns; column < table->columns + table->column_count;
         column++)
        if (!pages_grow(&column->values, (table->places + 1) * column->width, error) ||
            !pages_grow(&column->present, (table->places / 64 + 1) * sizeof(uint64_t), error))
            return false;
    if (!pages_grow(&table->text, table->long_bytes, error) ||
        !rows_each_batch(rows, fill, table, error))
        return false;
    if (!table->repeats)
        *result = g_steal_pointer(&table);
    return true;
}

bool lookup_table_has_values(const LookupTable *table, int column) {
    return table->columns[column].present_count > 0;
}

static inline void copy_values(char *to, const char *from, const uint32_t *places, int count,
                               size_t width) {
    enum { AHEAD = 32 };
    for (int row = 0; row < count; row++) {
        __builtin_prefetch(from + places[MIN(row + AHEAD, count - 1)] * width);
        memcpy(to + row * width, from + places[row] * width, width);
    }
}

CPU_CLONES void lookup_table_find(const LookupTable *table, int column, const Vector *keys,
                                  int count, Vector *values) {
    if (table->places == 0 || vector_is_all_null(keys, count)) {
        memset(values->valid, 0, BATCH_ROWS / 8);
        return;
    }
    uint32_t places[BATCH_ROWS], least = (uint32_t)table->least, none = (uint32_t)table->places;
    uint32_t misses = table->columns[column].present_count < table->places;
    int32_t room[BATCH_ROWS];
    const uint32_t *numbers = (const uint32_t *)numbers_of(table, keys, count, room);
#pragma omp simd reduction(| : misses)
    for (int row = 0; row < count; row++) {
        misses |= numbers[row] - least >= none;
        places[row] = MIN(numbers[row] - least, none);
    }
    VECTOR_EACH_NULL (row, keys, count)
        places[row] = none, misses = true;

    size_t width = table->columns[column].width;
    const char *from = table->columns[column].values.start;
    width == 16  ? copy_values(values->values, from, places, count, 16)
    : width == 4 ? copy_values(values->values, from, places, count, 4)
                 : copy_values(values->values, from, places, count, width);
    const uint64_t *present = table->columns[column].present.start;
    for (int first = 0; misses && first < count; first += 64) {
        uint64_t valid = 0;
        for (int row = first; row < MIN(count, first + 64); row++)
            valid |= (present[places[row] / 64] >> places[row] % 64 & 1) << (row - first);
        values->valid[first / 64] = valid;
    }
}
