#include "model/lifetime/tally.h"

#include "model/shards.h"

enum { FIRST_BITS = 11, DIGIT_BITS = 11, AHEAD = 16 };

void tally_clear(Tally *tally) {
    g_free(tally->entries);
    g_free(tally->slots);
    *tally = (Tally){0};
}

static size_t slot_count(const Tally *tally) {
    return tally->slots ? (size_t)1 << tally->bits : 0;
}

static inline size_t first_slot(const Tally *tally, uint64_t key) {
    return key_hash(tally->seed, key) >> (64 - tally->bits);
}

/* The slots must be empty. */
static void fill_slots(Tally *tally) {
    size_t mask = slot_count(tally) - 1;
    for (uint32_t i = 0; i < tally->count; i++) {
        uint64_t later = tally->entries[MIN(i + AHEAD, tally->count - 1)].key;
        __builtin_prefetch(tally->slots + first_slot(tally, later), 1);
        size_t at = first_slot(tally, tally->entries[i].key);
        while (tally->slots[at])
            at = (at + 1) & mask;
        tally->slots[at] = i + 1;
    }
}

static void make_slots(Tally *tally, int bits) {
    g_free(tally->slots);
    tally->bits = bits;
    tally->seed = tally->seed ?: key_hash_seed();
    /* A page that is read before it is written faults twice. */
    tally->slots = memset(PAGES_NEW(uint32_t, (size_t)1 << bits), 0, sizeof(uint32_t) << bits);
    fill_slots(tally);
}

/* The slot of one of the keys, or the empty one where it belongs. Meanwhile a later key's entry is
 * fetched into the cache, and the slot of one that is later still. */
static inline uint32_t *search(const Tally *tally, const uint64_t *keys, int i, int count) {
    __builtin_prefetch(tally->slots + first_slot(tally, keys[MIN(i + 2 * AHEAD, count - 1)]));
    uint32_t later = tally->slots[first_slot(tally, keys[MIN(i + AHEAD, count - 1)])];
    __builtin_prefetch(tally->entries + later - (later > 0));
    size_t at = first_slot(tally, keys[i]);
    while (tally->slots[at] && tally->entries[tally->slots[at] - 1].key != keys[i])
        at = (at + 1) & (slot_count(tally) - 1);
    return &tally->slots[at];
}

void tally_add(Tally *tally, const uint64_t *keys, const int64_t *amounts, int count) {
    if (3 * ((size_t)tally->count + count) >= slot_count(tally)) {
        make_slots(tally, tally->slots ? tally->bits + 1 : FIRST_BITS);
        tally->entries = g_renew(TallyEntry, tally->entries, slot_count(tally) / 3);
    }
    for (int i = 0; i < count; i++) {
        uint32_t *slot = search(tally, keys, i, count);
        if (!*slot) {
            tally->entries[tally->count] = (TallyEntry){.key = keys[i]};
            *slot = ++tally->count;
        }
        tally->entries[*slot - 1].sum += amounts ? amounts[i] : 0;
        tally->entries[*slot - 1].count++;
    }
}

/* A radix sort, which skips the bits that are 0 in every key. */
void tally_sort(Tally *tally) {
    TallyEntry *entries = tally->entries;
    g_autofree TallyEntry *spare = PAGES_NEW(TallyEntry, slot_count(tally) / 3);
    uint64_t used = 0;
    for (size_t i = 0; i < tally->count; i++)
        used |= entries[i].key;
    const uint64_t mask = (1 << DIGIT_BITS) - 1;
    for (int shift; used; used &= ~(mask << shift)) {
        shift = __builtin_ctzll(used);
        size_t starts[(1 << DIGIT_BITS) + 1] = {0};
        for (size_t i = 0; i < tally->count; i++)
            starts[(entries[i].key >> shift & mask) + 1]++;
        for (uint64_t digit = 1; digit <= mask; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < tally->count; i++)
            spare[starts[entries[i].key >> shift & mask]++] = entries[i];
        TallyEntry *sorted = spare;
        spare = entries;
        entries = sorted;
    }
    tally->entries = entries;
    if (tally->slots)
        make_slots(tally, tally->bits);
}

void tally_find(const Tally *tally, const uint64_t *keys, int count, uint32_t *places) {
    for (int i = 0; i < count; i++)
        places[i] = *search(tally, keys, i, count) - 1;
}
