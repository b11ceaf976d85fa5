/* A column takes no room when it is all NULL, has one value, or counts up as line numbers do.
 * Integers take as many bytes as their distance from the least needs, in whole cents or seconds
 * where they are such. Text leaves out what the row before has said: ids come in order, or on
 * several rows, and fresh memory costs more than this. */
#include "base/packed_batch.h"

#include "base/cpu.h"

typedef enum {
    PACKED_NULL,
    PACKED_SERIES,
    PACKED_VALUES,
    PACKED_SHORT_TEXT,
    PACKED_LONG_TEXT
} Packing;

/* A packed batch starts with one of these for each column. At `start` come the validity bits if a
 * row is NULL, and then the values. Text has some bytes to spare after it. */
typedef struct {
    uint8_t packing, width;
    bool has_nulls, counts_up;
    uint32_t unit; /* of narrowed integers, if it is not 1 */
    int64_t least; /* of integers that are narrowed, or of a series */
    size_t start;
} PackedColumn;

#define EACH_ROW _Pragma("omp simd") for (int row = 0; row < count; row++)

static size_t validity_bytes(int count) {
    return (size_t)(count + 63) / 64 * 8;
}

static int count_values(const Vector *vector, int count) {
    if (!vector->valid)
        return count;
    int values = 0;
    for (int row = 0; row < count; row += 64)
        values += __builtin_popcountll(vector->valid[row / 64] << MAX(row + 64 - count, 0));
    return values;
}

/* Room that starts and ends at a multiple of 8. */
static void *extend(GString *out, size_t length) {
    size_t start = out->len;
    return g_string_set_size(out, start + (length + 7) / 8 * 8)->str + start;
}

#define COPY(To, From) EACH_ROW((To *)to)[row] = (To)(((const From *)from)[row] + (To)added)

/* Integers of one width to another, each with a number added. */
CPU_CLONES static void resize(void *to, size_t to_width, const void *from, size_t from_width,
                              int count, uint64_t added) {
    // clang-format off
    switch (to_width * 10 + from_width) {
    case 14: COPY(uint8_t, uint32_t); break;
    case 18: COPY(uint8_t, uint64_t); break;
    case 24: COPY(uint16_t, uint32_t); break;
    case 28: COPY(uint16_t, uint64_t); break;
    case 48: COPY(uint32_t, uint64_t); break;
    case 41: COPY(uint32_t, uint8_t); break;
    case 81: COPY(uint64_t, uint8_t); break;
    case 42: COPY(uint32_t, uint16_t); break;
    case 82: COPY(uint64_t, uint16_t); break;
    case 84: COPY(uint64_t, uint32_t); break;
    default: memcpy(to, from, count * to_width);
    }
    // clang-format on
}

#define MEASURE(Signed, Unsigned)                                                                  \
    const Signed *values = vector->values;                                                         \
    Signed least = values[0], most = least;                                                        \
    Unsigned strays = 0, first = least,                                                            \
             rise = -(Unsigned)(column->counts_up = values[count - 1] != least);                   \
    _Pragma("omp simd reduction(min : least) reduction(max : most) reduction(| : strays)") for (   \
        Signed row = 0; row < count; row++) {                                                      \
        least = MIN(least, values[row]);                                                           \
        most = MAX(most, values[row]);                                                             \
        strays |= values[row] ^ (first + (row & rise));                                            \
    }                                                                                              \
    if (!strays && !column->has_nulls)                                                             \
        return column->least = values[0], 0;                                                       \
    column->least = least;                                                                         \
    spread = (Unsigned)most - (Unsigned)least

/* The bytes that values of 4 or 8 bytes need, or 0 for a series. */
CPU_CLONES static size_t measure(const Vector *vector, size_t width, int count,
                                 PackedColumn *column) {
    uint64_t spread;
    if (width == sizeof(int32_t)) {
        MEASURE(int32_t, uint32_t);
    } else {
        MEASURE(int64_t, uint64_t);
    }
    return spread >> 32 ? 8 : spread >> 16 ? 4 : spread >> 8 ? 2 : 1;
}

/* Packs distances of four bytes in two, if they are all multiples of the unit and few enough. */
static inline bool divide(uint16_t *to, const uint32_t *distances, int count, uint32_t unit) {
    uint32_t faults = 0;
#pragma omp simd reduction(| : faults)
    for (int row = 0; row < count; row++) {
        to[row] = (uint16_t)(distances[row] / unit);
        faults |= to[row] * unit ^ distances[row];
    }
    return !faults;
}

/* Money has four places and time has six, but most is in cents and seconds. A few rows tell. */
CPU_CLONES static void shorten(GString *out, int count, PackedColumn *column) {
    enum { CENT = 100, SECOND = 1000000, FEW_ROWS = 16 };
    size_t start = out->len - ((size_t)count * sizeof(uint32_t) + 7) / 8 * 8;
    const uint32_t *distances = (const uint32_t *)(out->str + start);
    uint16_t units[BATCH_ROWS];
    int few = MIN(count, FEW_ROWS);
    column->unit =
        divide(units, distances, few, SECOND) && divide(units, distances, count, SECOND) ? SECOND
        : divide(units, distances, few, CENT) && divide(units, distances, count, CENT)   ? CENT
                                                                                         : 0;
    if (!column->unit)
        return;
    column->width = sizeof *units;
    memcpy(extend(g_string_truncate(out, start), count * sizeof *units), units,
           count * sizeof *units);
}

static void pack_values(GString *out, const Vector *vector, int count, PackedColumn *column) {
    size_t width = vector_width(vector->type);
    column->width = width == 4 || width == 8 ? measure(vector, width, count, column) : width;
    column->packing = column->width ? PACKED_VALUES : PACKED_SERIES;
    if (column->width)
        resize(extend(out, (size_t)count * column->width), column->width, vector->values, width,
               count, -(uint64_t)column->least);
    if (width == sizeof(int64_t) && column->width == sizeof(uint32_t))
        shorten(out, count, column);
}

/* How many of their TEXT_INLINE bytes two texts start alike with. */
static inline uint32_t common_start(const Text *one, const Text *other) {
    uint64_t a[2], b[2];
    memcpy(a, one, sizeof a);
    memcpy(b, other, sizeof b);
    uint64_t head = (a[0] ^ b[0]) >> 32, tail = a[1] ^ b[1];
    uint32_t in_tail = (__builtin_ctzll(tail | UINT64_C(1) << 63) + !tail) & -(uint32_t)!head;
    return (__builtin_ctzll(head | UINT64_C(1) << 32) + in_tail) / 8;
}

CPU_CLONES static bool has_signs(const void *bytes, size_t count) {
    uint8_t found = 0;
#pragma omp simd reduction(| : found)
    for (size_t i = 0; i < count; i++)
        found |= is_sign(((const uint8_t *)bytes)[i]);
    return found;
}

/* Each row has a byte with its length and, above that, how much it shares with the start of the row
 * before. The rest of each text follows. The last shares nothing, so that no copy reads past it. */
CPU_CLONES static bool pack_short_text(GString *out, const Text *texts, const uint32_t *lengths,
                                       int count) {
    uint32_t shared[BATCH_ROWS];
    shared[0] = shared[count - 1] = 0;
    for (int row = 1; row < count - 1; row++)
        shared[row] = common_start(&texts[row], &texts[row - 1]);
#pragma omp simd
    for (int row = 1; row < count; row++)
        shared[row] = MIN(shared[row], MIN(lengths[row], lengths[row - 1]));
    size_t total = 0;
#pragma omp simd reduction(+ : total)
    for (int row = 0; row < count; row++)
        total += lengths[row] - shared[row];
    uint8_t *sizes = extend(out, count + total + sizeof(Text)), *bytes = sizes + count;
    EACH_ROW sizes[row] = (uint8_t)(shared[row] << 4 | lengths[row]);
    for (int row = 0; row < count; bytes += lengths[row] - shared[row], row++)
        memcpy(bytes, (const char *)&texts[row] + sizeof *lengths + shared[row], TEXT_INLINE);
    return has_signs(bytes - total, total);
}

static inline bool is_long_copy(const Text *text, uint32_t length, uint32_t length_before) {
    size_t last = length - sizeof(uint64_t);
    return length > TEXT_INLINE && length == length_before &&
           !memcmp(text->bytes + last, text[-1].bytes + last, sizeof(uint64_t)) &&
           !memcmp(text->bytes, text[-1].bytes, last);
}

/* Each row has its length, or 0 for a copy of the row before; then come the texts. A length is
 * counted from 1. */
CPU_CLONES static bool pack_long_text(GString *out, const Text *texts, const uint32_t *lengths,
                                      int count, size_t width) {
    uint32_t sizes[BATCH_ROWS];
    size_t total = 0;
    for (int row = 0; row < count; row++) {
        bool is_copy = row > 0 && is_long_copy(&texts[row], lengths[row], lengths[row - 1]);
        sizes[row] = is_copy ? 0 : lengths[row] + 1;
        total += is_copy ? 0 : lengths[row];
    }
    resize(extend(out, count * width), width, sizes, sizeof *sizes, count, 0);

    /* Long text is copied afterwards, over its prefix and address, so that no branch guesses. */
    char *bytes = extend(out, total + sizeof(Text)), *places[BATCH_ROWS];
    int16_t long_rows[BATCH_ROWS];
    int long_count = 0;
    for (int row = 0; row < count; row++) {
        memcpy(bytes, texts[row].inlined.bytes, TEXT_INLINE);
        places[long_count] = bytes;
        long_rows[long_count] = (int16_t)row;
        long_count += sizes[row] > TEXT_INLINE + 1;
        bytes += sizes[row] - (sizes[row] > 0);
    }
    for (int i = 0; i < long_count; i++)
        text_copy_long(places[i], &texts[long_rows[i]]);
    return has_signs(bytes - total, total);
}

/* Returns whether it has signs, as the two above do. */
CPU_CLONES static bool pack_text(GString *out, const Vector *vector, int count,
                                 PackedColumn *column) {
    const Text *texts = vector->values;
    uint32_t lengths[BATCH_ROWS], most = 0;
    EACH_ROW lengths[row] = texts[row].length;
    VECTOR_EACH_NULL (row, vector, count)
        lengths[row] = 0;
#pragma omp simd reduction(max : most)
    for (int row = 0; row < count; row++)
        most = MAX(most, lengths[row]);
    column->packing = most <= TEXT_INLINE ? PACKED_SHORT_TEXT : PACKED_LONG_TEXT;
    column->width = most < UINT8_MAX ? 1 : sizeof *lengths;
    return column->packing == PACKED_SHORT_TEXT
               ? pack_short_text(out, texts, lengths, count)
               : pack_long_text(out, texts, lengths, count, column->width);
}

void batch_pack(const Batch *batch, GString *out, Holds *holds) {
    int count = batch->row_count;
    g_string_set_size(out, batch->vector_count * sizeof(PackedColumn));
    for (int i = 0; i < batch->vector_count; i++) {
        const Vector *vector = &batch->vectors[i];
        int values = count_values(vector, count);
        PackedColumn column = {.has_nulls = values < count, .start = out->len};
        holds[i] = (values > 0 ? HOLDS_VALUES : 0) | (column.has_nulls ? HOLDS_NULLS : 0);
        if (values > 0 && column.has_nulls)
            memcpy(extend(out, validity_bytes(count)), vector->valid, validity_bytes(count));
        if (values > 0 && !vector_holds_text(vector))
            pack_values(out, vector, count, &column);
        else if (values > 0 && pack_text(out, vector, count, &column))
            holds[i] |= HOLDS_SIGNS;
        memcpy(out->str + i * sizeof column, &column, sizeof column);
    }
}

CPU_CLONES static void unpack_series(const PackedColumn *column, int count, Vector *vector) {
    uint64_t first = column->least;
    uint32_t rise = -(uint32_t)column->counts_up;
    if (vector_width(vector->type) == sizeof(int32_t)) {
        uint32_t *values = vector->values;
        EACH_ROW values[row] = (uint32_t)first + (row & rise);
    } else {
        uint64_t *values = vector->values;
        EACH_ROW values[row] = first + (row & rise);
    }
}

CPU_CLONES static void unpack_units(const PackedColumn *column, const uint16_t *units, int count,
                                    uint64_t *values) {
    uint64_t least = column->least;
    uint32_t unit = column->unit;
    EACH_ROW values[row] = least + units[row] * unit;
}

typedef uint32_t Words __attribute__((vector_size(sizeof(Text))));

static inline Words words_at(const void *bytes) {
    Words words;
    memcpy(&words, bytes, sizeof words);
    return words;
}

/* It reads up to a Text's size before and after the bytes that it needs. */
CPU_CLONES static void unpack_short_text(const uint8_t *sizes, int count, Text *texts) {
    static const uint8_t ones[2 * sizeof(Text)] = {[0 ... sizeof(Text) - 1] = 0xFF};
    const uint8_t *bytes = sizes + count - sizeof texts->length;
    Words text = {0};
    for (int row = 0; row < count; row++) {
        size_t shared = sizes[row] >> 4, length = sizes[row] & 0xF;
        Words kept = words_at(ones + TEXT_INLINE - shared);
        Words own = words_at(bytes - shared) & ~kept & words_at(ones + TEXT_INLINE - length);
        text = (text & kept) | own;
        memcpy(&texts[row], &text, sizeof text);
        texts[row].length = (uint32_t)length;
        bytes += length - shared;
    }
}

static void unpack_long_text(const char *from, size_t width, int count, Text *texts) {
    uint32_t sizes[BATCH_ROWS], length = 0;
    resize(sizes, sizeof *sizes, from, width, count, 0);
    const char *end = from + (count * width + 7) / 8 * 8;
    for (int row = 0; row < count; row++) {
        uint32_t is_own = -(uint32_t)(sizes[row] > 0);
        length ^= (length ^ (sizes[row] - 1)) & is_own;
        end += length & is_own;
        text_set_padded(&texts[row], end - length, length);
    }
}

void batch_unpack(const void *bytes, int column, int row_count, Vector *vector) {
    const PackedColumn *packed = (const PackedColumn *)bytes + column;
    if (packed->packing == PACKED_NULL) {
        memset(vector->valid, 0, validity_bytes(row_count));
        return;
    }
    if (packed->packing == PACKED_SERIES) {
        unpack_series(packed, row_count, vector);
        return;
    }
    const char *from = (const char *)bytes + packed->start;
    if (packed->has_nulls) {
        memcpy(vector->valid, from, validity_bytes(row_count));
        from += validity_bytes(row_count);
    }
    if (packed->unit)
        unpack_units(packed, (const uint16_t *)from, row_count, vector->values);
    else if (packed->packing == PACKED_VALUES)
        resize(vector->values, vector_width(vector->type), from, packed->width, row_count,
               packed->least);
    else if (packed->packing == PACKED_SHORT_TEXT)
        unpack_short_text((const uint8_t *)from, row_count, vector->values);
    else
        unpack_long_text(from, packed->width, row_count, vector->values);
}
