/* Counts and sums by a whole-number key. */
#pragma once

#include "model/shards.h"

typedef struct {
    uint64_t key;
    union {
        int64_t sum;
        double results[2]; /* for the caller, once all is counted */
    };
    uint32_t count; /* 0 in an empty slot */
} TallyEntry;

/* The zero value is empty. */
typedef struct {
    TallyEntry *slots;
    size_t count;
    int bits;
    uint64_t seed;
} Tally;

void tally_clear(Tally *tally);

typedef struct {
    uint64_t key;
    int64_t amount;
} TallyItem;

void tally_add(Tally *tally, const TallyItem *items, int count);

static inline size_t tally_first_slot(const Tally *tally, uint64_t key) {
    return key_hash(tally->seed, key) >> (64 - tally->bits);
}

/* Fetches the key's entry into the cache, best so many keys before it is needed. It may lie across
 * two of the cache's lines. Unless it is inlined first, GCC finds no effect and drops the call. */
enum { TALLY_AHEAD = 32 };
__attribute__((always_inline)) static inline void tally_expect(const Tally *tally, uint64_t key) {
    const TallyEntry *entry = &tally->slots[tally_first_slot(tally, key)];
    __builtin_prefetch(entry);
    __builtin_prefetch(&entry->count);
}

/* The key's entry, or the empty slot where it belongs. The tally is not empty. */
static inline TallyEntry *tally_find(const Tally *tally, uint64_t key) {
    size_t at = tally_first_slot(tally, key);
    while (tally->slots[at].count && tally->slots[at].key != key)
        at = (at + 1) & (((size_t)1 << tally->bits) - 1);
    return &tally->slots[at];
}

/* Copies of the entries in order of key. Free them with g_free. */
TallyEntry *tally_sorted(const Tally *tally);
