#include "model/lifetime/tally.h"

enum { FIRST_BITS = 10, DIGIT_BITS = 11 };

void tally_clear(Tally *tally) {
    g_free(tally->slots);
    *tally = (Tally){0};
}

static size_t slot_count(const Tally *tally) {
    return tally->slots ? (size_t)1 << tally->bits : 0;
}

static void grow(Tally *tally) {
    int bits = tally->slots ? tally->bits + 1 : FIRST_BITS;
    Tally larger = {PAGES_NEW(TallyEntry, (size_t)1 << bits), tally->count, bits,
                    tally->seed ?: key_hash_seed()};
    /* A page that is read before it is written faults twice. */
    memset(larger.slots, 0, sizeof(TallyEntry) << bits);
    for (size_t i = 0; i < slot_count(tally); i++)
        if (tally->slots[i].count)
            *tally_find(&larger, tally->slots[i].key) = tally->slots[i];
    g_free(tally->slots);
    *tally = larger;
}

void tally_add(Tally *tally, const TallyItem *items, int count) {
    while (2 * (tally->count + count) > slot_count(tally))
        grow(tally);
    for (int i = -TALLY_AHEAD; i < count; i++) {
        if (i + TALLY_AHEAD < count)
            tally_expect(tally, items[i + TALLY_AHEAD].key);
        if (i < 0)
            continue;
        TallyEntry *entry = tally_find(tally, items[i].key);
        entry->key = items[i].key;
        entry->sum += items[i].amount;
        tally->count += entry->count++ == 0;
    }
}

/* A radix sort, which skips the bits that are 0 in every key. */
TallyEntry *tally_sorted(const Tally *tally) {
    TallyEntry *entries = g_new(TallyEntry, tally->count + 1);
    g_autofree TallyEntry *spare = g_new(TallyEntry, tally->count + 1);
    uint64_t used = 0;
    for (size_t i = 0, count = 0; i < slot_count(tally); i++) {
        entries[count] = tally->slots[i];
        count += tally->slots[i].count > 0;
        used |= tally->slots[i].key;
    }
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
    return entries;
}
