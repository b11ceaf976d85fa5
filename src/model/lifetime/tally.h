/* Counts and sums by a whole-number key. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { TALLY_MOST_KEYS = 512 }; /* in one call */

typedef struct {
    uint64_t key;
    int64_t sum;
    uint32_t count;
} TallyEntry;

/* The zero value is empty. */
typedef struct {
    TallyEntry *entries;
    uint32_t count;
    uint32_t *slots; /* each is an entry's place, from 1, or 0 */
    int bits;
    uint64_t seed;
} Tally;

void tally_clear(Tally *tally);

/* `amounts` may be NULL. */
void tally_add(Tally *tally, const uint64_t *keys, const int64_t *amounts, int count);

/* Puts the entries in order of key. */
void tally_sort(Tally *tally);

/* Sets the place of each key among the entries, which have them all. */
void tally_find(const Tally *tally, const uint64_t *keys, int count, uint32_t *places);
