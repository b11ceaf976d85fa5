#include "model/encode/serials.h"

#include "base/cpu.h"

#include <stdatomic.h>

enum { MOST_DIGITS = 7 };

/* Counts of each length have places of their own, so that 7 and 007 differ. */
static const uint32_t FIRST_PLACES[MOST_DIGITS + 2] = {0,     1,      11,      111,     1111,
                                                       11111, 111111, 1111111, 11111111};

/* A short Text is two words, its length among them. */
typedef struct {
    uint32_t length;
    uint64_t words[2], masks[2];
} Stem;

struct Serials {
    Stem stem;
    _Atomic int32_t numbers[];
};

static inline uint64_t word_at(const Text *text, size_t offset) {
    uint64_t word;
    memcpy(&word, (const char *)text + offset, sizeof word);
    return word;
}

/* It has no branch, and reads nothing but the Text. */
static inline uint32_t place_of(const Stem *stem, const Text *text) {
    const uint64_t each_byte = 0x0101010101010101;
    size_t start = sizeof text->length + stem->length, loaded = MIN(start, sizeof(uint64_t));
    uint32_t count = text->length - stem->length;
    uint64_t digits = ((word_at(text, loaded) >> 8 * (start - loaded)) ^ '0' * each_byte)
                      << (-8 * count & 63);
    uint64_t faults = ((digits + 0x76 * each_byte) | digits) & 0x80 * each_byte;
    faults |= (word_at(text, 0) & stem->masks[0]) ^ stem->words[0];
    faults |= (word_at(text, sizeof(uint64_t)) & stem->masks[1]) ^ stem->words[1];
    faults |= (count - 1 >= MOST_DIGITS) | (text->length > TEXT_INLINE);

    digits = (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
    digits = (digits * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
    digits = digits * (UINT64_C(10000) << 32 | 1) >> 32;
    return (FIRST_PLACES[count & MOST_DIGITS] + (uint32_t)digits) & -(uint32_t)!faults;
}

/* False when the text is long, or ends in no digit. */
static bool read_stem(const Text *text, Stem *stem) {
    uint32_t length = text->length;
    while (text->length <= TEXT_INLINE && length > 0 && text->length - length < MOST_DIGITS &&
           g_ascii_isdigit(text->inlined.bytes[length - 1]))
        length--;
    if (length == text->length)
        return false;
    Text mask = {0};
    memset(mask.inlined.bytes, 0xFF, length);
    stem->length = length;
    for (size_t i = 0; i < 2; i++) {
        stem->masks[i] = word_at(&mask, i * sizeof(uint64_t));
        stem->words[i] = word_at(text, i * sizeof(uint64_t)) & stem->masks[i];
    }
    return true;
}

Serials *serials_new(const Vector *texts, int count) {
    Stem stem;
    int first = 0, values = 0, fitting = 0;
    while (first < count &&
           (vector_is_null(texts, first) || !read_stem(vector_text(texts, first), &stem)))
        first++;
    for (int row = 0; first < count && row < count; row++) {
        values += !vector_is_null(texts, row);
        fitting += !vector_is_null(texts, row) && place_of(&stem, vector_text(texts, row));
    }
    /* Only the pages that are used take memory. */
    Serials *serials =
        2 * fitting > values
            ? g_try_malloc0(sizeof *serials + FIRST_PLACES[MOST_DIGITS + 1] * sizeof(int32_t))
            : NULL;
    if (serials)
        serials->stem = stem;
    return serials;
}

void serials_free(Serials *serials) {
    g_free(serials);
}

CPU_CLONES bool serials_place(const Serials *serials, const Vector *texts, int count,
                              uint32_t *places, uint64_t others[BATCH_ROWS / 64]) {
    const Stem stem = serials->stem;
    const Text *text = texts->values;
    for (int row = 0; row < count; row++)
        places[row] = place_of(&stem, &text[row]);
    int8_t is_other[BATCH_ROWS] = {0}, any = 0;
#pragma omp simd
    for (int row = 0; row < count; row++)
        is_other[row] = (int8_t)!places[row];
    VECTOR_EACH_NULL (row, texts, count)
        places[row] = 0, is_other[row] = 0;
#pragma omp simd reduction(| : any)
    for (int row = 0; row < count; row++)
        any |= is_other[row];
    vector_set_valid(&(Vector){.valid = others}, is_other, count);
    return any;
}

int serials_find(const Serials *serials, const uint32_t *places, int count, int32_t *numbers,
                 int16_t *misses) {
    enum { AHEAD = 32 };
    int miss_count = 0;
    for (int row = 0; row < count; row++) {
        __builtin_prefetch(&serials->numbers[places[MIN(row + AHEAD, count - 1)]]);
        int32_t number = atomic_load_explicit(&serials->numbers[places[row]], memory_order_relaxed);
        numbers[row] |= number;
        misses[miss_count] = (int16_t)row;
        miss_count += !number & (places[row] > 0);
    }
    return miss_count;
}

int32_t serials_add(Serials *serials, uint32_t place, int32_t number) {
    int32_t known = atomic_load_explicit(&serials->numbers[place], memory_order_relaxed);
    if (!known)
        atomic_store_explicit(&serials->numbers[place], number, memory_order_relaxed);
    return known ?: number;
}
