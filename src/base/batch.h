/* Rows in memory, by column. The layout is DuckDB's, so its vectors are read and filled in place.
 *
 *   boolean, tinyint     int8_t       date        int32_t, days since 1970
 *   smallint             int16_t      timestamp   int64_t, microseconds since 1970, no zone
 *   int, void            int32_t      interval    Interval
 *   bigint               int64_t      decimal     its digits, as an integer of vector_width()
 *   float, double        as in C      the rest    Text
 *
 * Arrays, maps and structs are Text too, as Hive prints them.
 */
#pragma once

#include "base/type.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

enum { BATCH_ROWS = 2048, TEXT_INLINE = 12 };

typedef __int128 Int128 __attribute__((aligned(8)));

typedef struct {
    int32_t months, days;
    int64_t microseconds;
} Interval;

/* Up to TEXT_INLINE bytes are held here, padded with zeros; longer ones are pointed at. */
typedef union {
    struct {
        uint32_t length;
        char prefix[4];
        const char *bytes;
    };
    struct {
        uint32_t length;
        char bytes[TEXT_INLINE];
    } inlined;
} Text;

typedef struct {
    const Type *type;
    void *values;
    uint64_t *valid; /* a bit a row, set unless NULL. In a result, absent when no row is NULL */
} Vector;

typedef struct {
    Vector *vectors;
    int vector_count;
    int row_count;
} Batch;

/* What a column may hold. With no rows it is 0. */
typedef enum {
    HOLDS_VALUES = 1,
    HOLDS_NULLS = 2,
    HOLDS_SIGNS = 4, /* text with a byte for which is_sign is true */
    HOLDS_ANY = 7
} Holds;

/* Punctuation that ids seldom have, such as + and @. */
static inline bool is_sign(uint8_t byte) {
    return ((uint8_t)(byte - '(') <= ',' - '(') | ((uint8_t)(byte - ':') <= '@' - ':');
}

/* Room for BATCH_ROWS rows, none of them NULL, and for reading 16 bytes past the last. */
Batch *batch_new(const Column *columns, int count);
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

/* Makes a batch from batch_new empty again. */
void batch_reset(Batch *batch);

/* Copies the first rows to an empty vector of the same type. Long text is not copied. */
void vector_copy(Vector *to, const Vector *from, int count);

/* Likewise, but the listed rows. */
void vector_gather(Vector *to, const Vector *from, const int16_t *rows, int count);

/* Bytes a value. */
size_t vector_width(const Type *type);

/* Any value that is stored as an integer: booleans, a decimal's digits, dates and timestamps too.
 */
Int128 vector_integer(const Vector *vector, int row);
void vector_set_integer(Vector *vector, int row, Int128 value);

/* Any numeric value. */
double vector_double(const Vector *vector, int row);

static inline bool vector_is_null(const Vector *vector, int row) {
    return vector->valid && !(vector->valid[row / 64] >> (row % 64) & 1);
}

/* The first NULL from `row` on, or at least `count`. */
static inline int vector_next_null(const Vector *vector, int row, int count) {
    for (; vector->valid && row < count; row = (row / 64 + 1) * 64) {
        uint64_t nulls = ~vector->valid[row / 64] >> row % 64;
        if (nulls)
            return row + __builtin_ctzll(nulls);
    }
    return count;
}

/* A bit for each NULL among the 64 rows from `first` on, which is a multiple of 64. */
static inline uint64_t vector_null_bits(const Vector *vector, int first, int count) {
    int spare = MAX(first + 64 - count, 0);
    return vector->valid ? ~vector->valid[first / 64] << spare >> spare : 0;
}

/* `break` does not end it. */
#define VECTOR_EACH_NULL(row, vector, count)                                                       \
    for (int row##_first = 0; row##_first < (count); row##_first += 64)                            \
        for (uint64_t row##_bits = vector_null_bits(vector, row##_first, count), row;              \
             row##_bits && (row = row##_first + __builtin_ctzll(row##_bits), true);                \
             row##_bits &= row##_bits - 1)

static inline bool vector_is_all_null(const Vector *vector, int count) {
    int nulls = 0;
    for (int first = 0; first < count && nulls == first; first += 64)
        nulls += __builtin_popcountll(vector_null_bits(vector, first, count));
    return nulls == count;
}

/* A value of up to 8 bytes, with its sign extended. */
static inline int64_t vector_bits(const Vector *vector, int row, size_t width) {
    return width == 8   ? ((const int64_t *)vector->values)[row]
           : width == 4 ? ((const int32_t *)vector->values)[row]
           : width == 2 ? ((const int16_t *)vector->values)[row]
                        : ((const int8_t *)vector->values)[row];
}

/* Of a tinyint, smallint, int or bigint. */
static inline int64_t vector_int64(const Vector *vector, int row) {
    return vector_bits(vector, row, (size_t)1 << (vector->type->kind - TYPE_TINYINT));
}

static inline bool vector_holds_text(const Vector *vector) {
    return type_is_text(vector->type) || vector->type->kind == TYPE_BINARY ||
           type_is_nested(vector->type);
}

static inline void vector_set_null(Vector *vector, int row) {
    vector->valid[row / 64] &= ~(UINT64_C(1) << (row % 64));
}

/* From a byte for each row, 0 for NULL and otherwise 1. They are read in eights. */
static inline void vector_set_valid(Vector *vector, const int8_t *present, int count) {
    for (int row = 0; row < count; row += 8) {
        uint64_t flags;
        memcpy(&flags, present + row, sizeof flags);
        ((uint8_t *)vector->valid)[row / 8] = (uint8_t)(flags * 0x0102040810204080 >> 56);
    }
}

static inline const Text *vector_text(const Vector *vector, int row) {
    return (const Text *)vector->values + row;
}

/* Not NUL-terminated. */
static inline const char *text_bytes(const Text *text) {
    return text->length <= TEXT_INLINE ? text->inlined.bytes : text->bytes;
}

/* Copies the bytes of a text that is longer than TEXT_INLINE. Most are not much longer, and then
 * four words that may overlap cost less than a call. */
static inline void text_copy_long(char *to, const Text *text) {
    size_t length = text->length, word = sizeof(uint64_t), last = length - word;
    const char *from = text->bytes;
    if (length > 4 * word) {
        memcpy(to, from, length);
        return;
    }
    for (size_t at = 0; at < 4 * word; at += word)
        memcpy(to + MIN(at, last), from + MIN(at, last), sizeof(uint64_t));
}

/* Long text is not copied, so `bytes` must outlive the result. */
static inline Text text_of(const char *bytes, size_t length) {
    Text text = {.inlined = {.length = (uint32_t)length}};
    if (length > TEXT_INLINE) {
        memcpy(text.prefix, bytes, sizeof text.prefix);
        text.bytes = bytes;
    } else if (length > 0) {
        memcpy(text.inlined.bytes, bytes, length);
    }
    return text;
}

/* The same for bytes of which 16 can be read, however few they are. It has no branch, since short
 * and long text come in no order that one could foresee. */
static inline void text_set_padded(Text *text, const char *bytes, uint32_t length) {
    typedef uint32_t Words __attribute__((vector_size(sizeof(Text))));
    typedef uint64_t Halves __attribute__((vector_size(sizeof(Text))));
    static const uint8_t ones[2 * sizeof(Text)] = {[0 ... sizeof(Text) - 1] = 0xFF};
    uint64_t is_long = -(uint64_t)(length > TEXT_INLINE);
    Words words, mask;
    memcpy(&words, bytes, sizeof words);
    memcpy(&mask, ones + sizeof mask - (length ^ ((length ^ sizeof text->prefix) & is_long)),
           sizeof mask);
    words = __builtin_shufflevector(words & mask, (Words){0}, 4, 0, 1, 2);
    words |= (Words)(Halves){length, (uintptr_t)bytes & is_long};
    memcpy(text, &words, sizeof words);
}
