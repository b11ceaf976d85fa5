/* Depth first, in the manner of LCM (Uno, Kiyomi and Arimura 2004). The baskets that hold a set are
 * copied with only the items that could still join it, and equal copies are merged, so they shrink
 * quickly even when the orders are much alike. */
#include "model/itemsets/mine.h"

#include "base/cpu.h"
#include "base/pages.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    const Context *context;
    uint32_t least_orders;
    _Atomic int64_t *room; /* for further sets, on all threads */
    GArray *itemsets;
    uint64_t seed;      /* random, so that no input can be made to collide */
    OrderCount *counts; /* for each item; all 0 between uses */
    uint32_t *seen;     /* the items whose count is not 0 */
} Miner;

/* The baskets of a list that have one item, as offsets. */
typedef struct {
    const uint32_t *words, *offsets;
    uint32_t count, item;
} Holders;

enum { AHEAD = 24 };

static inline const uint32_t *holder(const Holders *holders, uint32_t i) {
    const uint32_t *later = holders->words + holders->offsets[MIN(i + AHEAD, holders->count - 1)];
    __builtin_prefetch(later);
    __builtin_prefetch(later + 12);
    return holders->words + holders->offsets[i];
}

/* Counts the lower items that come with it, and returns how many there are. Sets *words to the
 * room that a copy of them needs. */
static uint32_t count_companions(Miner *miner, const Holders *holders, size_t *words) {
    uint32_t seen = 0;
    *words = 0;
    for (uint32_t i = 0; i < holders->count; i++) {
        const uint32_t *basket = holder(holders, i), *item = basket + BASKET_ITEMS;
        uint32_t orders = basket[BASKET_ORDERS], lines = basket[BASKET_LINES];
        for (; *item != holders->item; item++) {
            OrderCount *count = &miner->counts[*item];
            miner->seen[seen] = *item;
            seen += count->orders == 0;
            *count = (OrderCount){count->orders + orders, count->lines + lines};
        }
        *words += item - basket;
    }
    return seen;
}

static int compare_items(const void *a, const void *b) {
    return (int)(((const Itemset *)a)->item - ((const Itemset *)b)->item);
}

/* Adds a child of the set for each frequent companion. Their counts of orders become those
 * children's places from 1, and 0 for the other items. Returns the number of children. */
static uint32_t add_children(Miner *miner, uint32_t parent, uint32_t first_sibling, uint32_t seen) {
    GArray *itemsets = miner->itemsets;
    uint32_t first = itemsets->len, size = g_array_index(itemsets, Itemset, parent).size + 1;
    for (uint32_t i = 0; i < seen; i++) {
        OrderCount *count = &miner->counts[miner->seen[i]];
        Itemset child = {parent, miner->seen[i], size, count->orders, count->lines};
        *count = (OrderCount){0};
        if (child.orders >= miner->least_orders)
            g_array_append_val(itemsets, child);
    }
    Itemset *sets = (Itemset *)itemsets->data;
    uint32_t count = itemsets->len - first;
    qsort(sets + first, count, sizeof *sets, compare_items);
    for (uint32_t i = 0; i < count; i++) {
        Itemset *child = &sets[first + i];
        miner->seen[i] = child->item;
        miner->counts[child->item].orders = i + 1;
        child->item = sets[first_sibling + child->item].item;
    }
    return count;
}

/* The holders with only the children's items, which are numbered by their places from 0. */
static BasketList project(const Miner *miner, const Holders *holders, size_t words) {
    size_t mask = ((size_t)2 << g_bit_storage(holders->count)) - 1;
    g_autofree uint32_t *slots = g_new0(uint32_t, mask + 1); /* offsets, plus 1 */
    BasketList list = {g_new(uint32_t, words + 1), 0, 0};
    for (uint32_t i = 0; i < holders->count; i++) {
        const uint32_t *basket = holder(holders, i);
        uint32_t *copy = list.words + list.end, length = 0;
        for (const uint32_t *item = basket + BASKET_ITEMS; *item != holders->item; item++) {
            copy[BASKET_ITEMS + length] = miner->counts[*item].orders - 1;
            length += miner->counts[*item].orders != 0;
        }
        if (length < 2)
            continue;
        uint64_t hash = miner->seed;
        for (uint32_t j = 0; j < length; j++)
            hash = (hash ^ hash >> 29 ^ copy[BASKET_ITEMS + j]) * 0x9E3779B97F4A7C15;
        uint32_t *same = NULL;
        size_t at = hash >> 32 & mask;
        for (; slots[at]; at = (at + 1) & mask, same = NULL) {
            same = list.words + slots[at] - 1;
            if (same[BASKET_LENGTH] == length &&
                !memcmp(same + BASKET_ITEMS, copy + BASKET_ITEMS, length * sizeof *copy))
                break;
        }
        if (same) {
            same[BASKET_ORDERS] += basket[BASKET_ORDERS];
            same[BASKET_LINES] += basket[BASKET_LINES];
            continue;
        }
        slots[at] = (uint32_t)list.end + 1;
        copy[BASKET_LENGTH] = length;
        copy[BASKET_ORDERS] = basket[BASKET_ORDERS];
        copy[BASKET_LINES] = basket[BASKET_LINES];
        list.end += BASKET_ITEMS + length;
    }
    return list;
}

/* Advances the place of each of the first items for each basket that has it after another. With
 * `offsets`, the basket's is written at that place. */
static inline void place_holders(const BasketList *list, uint32_t item_count, uint32_t *places,
                                 uint32_t *offsets) {
    const uint32_t *words = list->words;
    for (size_t at = list->start; at < list->end;) {
        const uint32_t *item = words + at + BASKET_ITEMS, *end = item + words[at + BASKET_LENGTH];
        while (++item < end && *item < item_count) {
            if (offsets)
                offsets[places[*item]] = (uint32_t)at;
            places[*item]++;
        }
        at = end - words;
    }
}

/* Turns each part's count of each item's holders into where they start, and returns room for all.
 */
static uint32_t *start_holders(uint32_t *places, int part_count, uint32_t item_count) {
    uint32_t start = 0;
    for (uint32_t item = 0; item < item_count; item++) {
        for (size_t part = 0; part < (size_t)part_count; part++) {
            start += places[part * item_count + item];
            places[part * item_count + item] = start - places[part * item_count + item];
        }
    }
    return PAGES_NEW(uint32_t, start + 1);
}

/* Sibling sets, and the baskets that have their parent. Item i of those is that of set first + i.
 */
typedef struct {
    const uint32_t *words;
    uint32_t first, count;
    const uint32_t *offsets, *ends; /* of each item's holders */
} Siblings;

static Mined extend_all(Miner *miner, const BasketList *list, uint32_t first, uint32_t count);

/* Finds all that descends from one of them but the first. */
static Mined extend(Miner *miner, const Siblings *siblings, uint32_t item) {
    if (!context_check(miner->context, NULL))
        return MINED_CANCELLED;
    uint32_t start = siblings->ends[item - 1];
    Holders holders = {siblings->words, siblings->offsets + start, siblings->ends[item] - start,
                       item};
    size_t words;
    uint32_t seen = count_companions(miner, &holders, &words);
    uint32_t first_child = miner->itemsets->len;
    uint32_t children = add_children(miner, siblings->first + item, siblings->first, seen);
    BasketList projected = children > 1 ? project(miner, &holders, words) : (BasketList){0};
    for (uint32_t i = 0; i < children; i++)
        miner->counts[miner->seen[i]].orders = 0;
    Mined mined = atomic_fetch_sub(miner->room, children) < children ? MINED_TOO_MANY
                  : projected.end ? extend_all(miner, &projected, first_child, children)
                                  : MINED;
    g_free(projected.words);
    return mined;
}

static Mined extend_all(Miner *miner, const BasketList *list, uint32_t first, uint32_t count) {
    g_autofree uint32_t *ends = g_new0(uint32_t, count + 1);
    place_holders(list, count, ends, NULL);
    g_autofree uint32_t *offsets = start_holders(ends, 1, count);
    place_holders(list, count, ends, offsets);
    Mined mined = MINED;
    for (uint32_t item = 1; item < count && mined == MINED; item++)
        mined = extend(miner, &(Siblings){list->words, first, count, offsets, ends}, item);
    return mined;
}

/* The last part's places are then where each item's holders end. */
static uint32_t *list_all_holders(const Baskets *baskets, uint32_t item_count, uint32_t *places) {
    int parts = baskets->part_count;
#pragma omp parallel for num_threads(parts)
    for (int i = 0; i < parts; i++)
        place_holders(&baskets->parts[i], item_count, places + (size_t)i * item_count, NULL);
    uint32_t *offsets = start_holders(places, parts, item_count);
#pragma omp parallel for num_threads(parts)
    for (int i = 0; i < parts; i++)
        place_holders(&baskets->parts[i], item_count, places + (size_t)i * item_count, offsets);
    return offsets;
}

/* Both arrays start with the same `shared` sets. */
static void append_found(GArray *itemsets, const GArray *found, uint32_t shared) {
    uint32_t shift = itemsets->len - shared;
    for (uint32_t i = shared; i < found->len; i++) {
        Itemset set = g_array_index(found, Itemset, i);
        set.parent += set.parent < shared ? 0 : shift;
        g_array_append_val(itemsets, set);
    }
}

/* Each thread takes single items in turn. The depth is at most the logarithm of `most`: a set is
 * reached only after those of its subsets that have its first item, and they double with each
 * further one. */
Mined itemsets_mine(const Context *context, const Baskets *baskets, uint32_t least_orders,
                    uint32_t most, GArray *itemsets) {
    enum { WORDS_A_THREAD = 1 << 16 };
    g_array_set_size(itemsets, 0);
    g_array_append_vals(itemsets,
                        &(Itemset){.orders = baskets->all.orders, .lines = baskets->all.lines}, 1);
    uint32_t count = 0;
    for (const OrderCount *with = baskets->with_item;
         count < baskets->item_count && with->orders >= least_orders; with++)
        g_array_append_vals(itemsets, &(Itemset){0, count++, 1, with->orders, with->lines}, 1);
    g_autofree uint32_t *places = g_new0(uint32_t, (size_t)baskets->part_count * count + 1);
    g_autofree uint32_t *offsets = list_all_holders(baskets, count, places);
    const BasketList *last = &baskets->parts[baskets->part_count - 1];
    Siblings singles = {last->words, 1, count, offsets,
                        places + (size_t)(baskets->part_count - 1) * count};
    _Atomic int64_t room = (int64_t)most - count;
    _Atomic Mined outcome = room < 0 ? MINED_TOO_MANY : MINED;
#pragma omp parallel num_threads((int)MIN(last->end / WORDS_A_THREAD + 1, (size_t)cpu_threads()))
    {
        g_autoptr(GArray) found = g_array_copy(itemsets);
        g_autofree OrderCount *counts = g_new0(OrderCount, count + 1);
        g_autofree uint32_t *seen = g_new(uint32_t, count + 1);
        Miner miner = {context, least_orders, &room, found, g_random_int(), counts, seen};
#pragma omp for schedule(dynamic)
        for (uint32_t item = 1; item < count; item++) {
            Mined mined = outcome == MINED ? extend(&miner, &singles, item) : MINED;
            if (mined != MINED)
                outcome = mined;
        }
#pragma omp critical(itemsets_found)
        append_found(itemsets, found, count + 1);
    }
    return outcome;
}
