/* Depth first, in the manner of LCM (Uno, Kiyomi and Arimura 2004). The baskets that hold a set are
 * copied with only the items that could still join it, and equal copies are merged, so they shrink
 * quickly even when the orders are much alike. */
#include "model/itemsets/mine.h"

#include "base/cpu.h"
#include "base/limits.h"
#include "base/pages.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { LANES = BASKET_SPARE_WORDS, ENOUGH_COMPANIONS = 1 << 14 };
enum { MOST_COMPANIONS = ENOUGH_COMPANIONS + LIMIT_BASKET_PRODUCTS + LANES };

/* The items that stand before a given one in some baskets, each with its basket's offset. A loop
 * over these need not guess where a basket ends. */
typedef struct {
    uint32_t first, count; /* the first basket's place among the holders, and how many items */
    uint32_t items[MOST_COMPANIONS], owners[MOST_COMPANIONS];
} Companions;

typedef struct {
    const Context *context;
    uint32_t least_orders;
    _Atomic int64_t *room; /* for further sets, on all threads */
    GArray *itemsets;
    uint64_t seed;      /* random, so that no input can be made to collide */
    OrderCount *counts; /* for each item; all 0 between uses */
    uint32_t *seen;     /* the items whose count is not 0 */
    Companions *companions;
} Miner;

/* The baskets of a list that have one item, as offsets. */
typedef struct {
    const uint32_t *words, *offsets;
    uint32_t count, item;
} Holders;

/* Copies LANES words, whatever they are, and returns how many of them stand before the item. */
static inline uint32_t copy_until(Companions *companions, uint32_t at, const uint32_t *from,
                                  uint32_t item, uint32_t owner) {
    typedef uint32_t Four __attribute__((vector_size(4 * sizeof(uint32_t))));
    Four hits = {0}, owners = hits + owner;
#pragma GCC unroll 4
    for (int lane = 0; lane < LANES; lane += 4) {
        Four words;
        memcpy(&words, from + lane, sizeof words);
        memcpy(companions->items + at + lane, &words, sizeof words);
        memcpy(companions->owners + at + lane, &owners, sizeof owners);
        hits |= (Four)(words == item) & (Four){1, 2, 4, 8} << lane;
    }
    hits |= __builtin_shufflevector(hits, hits, 2, 3, 0, 1);
    return __builtin_ctz(hits[0] | hits[1] | 1 << LANES);
}

/* Fills the companions from the holders, starting at `first`, until there are enough. Returns the
 * next holder. */
CPU_CLONES static uint32_t gather(Companions *companions, const Holders *holders, uint32_t first) {
    enum { AHEAD = 32 };
    const Holders from = *holders;
    uint32_t count = 0, i = first;
    for (; i < from.count && count < ENOUGH_COMPANIONS; i++) {
        const uint32_t *later = from.words + from.offsets[MIN(i + AHEAD, from.count - 1)];
        __builtin_prefetch(later + BASKET_ITEMS);
        __builtin_prefetch(later + BASKET_ITEMS + LANES - 1);
        __builtin_prefetch(later + BASKET_ORDERS);
        const uint32_t *items = from.words + from.offsets[i] + BASKET_ITEMS;
        for (uint32_t copied = LANES; copied == LANES; items += LANES, count += copied)
            copied = copy_until(companions, count, items, from.item, from.offsets[i]);
    }
    companions->first = first;
    companions->count = count;
    return i;
}

/* Counts the lower items that come with it, and returns how many there are. Sets *words to the
 * room that a copy of them needs. */
static uint32_t count_companions(Miner *miner, const Holders *holders, size_t *words) {
    Companions *companions = miner->companions;
    OrderCount *counts = miner->counts;
    uint32_t *seen = miner->seen;
    *words = BASKET_ITEMS * (size_t)holders->count;
    for (uint32_t next = 0; next < holders->count; *words += companions->count) {
        next = gather(companions, holders, next);
        for (uint32_t i = 0, end = companions->count; i < end; i++) {
            const uint32_t *basket = holders->words + companions->owners[i];
            OrderCount before = counts[ *seen = companions->items[i]];
            counts[*seen] = (OrderCount){before.orders + basket[BASKET_ORDERS],
                                         before.lines + basket[BASKET_LINES]};
            seen += before.orders == 0;
        }
    }
    return (uint32_t)(seen - miner->seen);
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

/* Baskets of which no two are equal. A slot has one's offset, plus 1. */
typedef struct {
    BasketList list;
    uint32_t *slots;
    size_t mask;
    uint64_t seed;
} Projection;

/* Adds the basket with only these items. */
static void add_copy(Projection *projection, const uint32_t *basket, const uint32_t *items,
                     uint32_t length) {
    BasketList *list = &projection->list;
    uint32_t *copy = list->words + list->end;
    uint64_t hash = projection->seed;
    for (uint32_t i = 0; i < length; i++)
        hash = (hash ^ hash >> 29 ^ (copy[BASKET_ITEMS + i] = items[i])) * 0x9E3779B97F4A7C15;
    size_t at = hash >> 32 & projection->mask;
    for (; projection->slots[at]; at = (at + 1) & projection->mask) {
        uint32_t *same = list->words + projection->slots[at] - 1;
        if (same[BASKET_LENGTH] == length &&
            !memcmp(same + BASKET_ITEMS, items, length * sizeof *items)) {
            same[BASKET_ORDERS] += basket[BASKET_ORDERS];
            same[BASKET_LINES] += basket[BASKET_LINES];
            return;
        }
    }
    projection->slots[at] = (uint32_t)list->end + 1;
    copy[BASKET_LENGTH] = length;
    copy[BASKET_ORDERS] = basket[BASKET_ORDERS];
    copy[BASKET_LINES] = basket[BASKET_LINES];
    list->end += BASKET_ITEMS + length;
}

/* The holders with only the children's items, which are numbered by their places from 0. Their
 * companions are still at hand if they all fit at once. */
static BasketList project(const Miner *miner, const Holders *holders, size_t words) {
    size_t mask = ((size_t)2 << g_bit_storage(holders->count)) - 1;
    g_autofree uint32_t *slots = g_new0(uint32_t, mask + 1);
    Projection projection = {
        {g_new(uint32_t, words + BASKET_SPARE_WORDS), 0, 0}, slots, mask, miner->seed};
    Companions *companions = miner->companions;
    uint32_t *items = companions->items, *owners = companions->owners;
    const OrderCount *counts = miner->counts;
    bool at_hand = companions->first == 0;
    for (uint32_t next = 0; next < holders->count;) {
        next = at_hand ? holders->count : gather(companions, holders, next);
        uint32_t kept = 0;
        for (uint32_t i = 0, end = companions->count; i < end; i++) {
            uint32_t place = counts[items[i]].orders;
            items[kept] = place - 1;
            owners[kept] = owners[i];
            kept += place != 0;
        }
        for (uint32_t start = 0, end = 1; end < kept; start = end++) {
            while (end < kept && owners[end] == owners[start])
                end++;
            if (end - start > 1)
                add_copy(&projection, holders->words + owners[start], items + start, end - start);
        }
    }
    return projection.list;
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
        g_autofree Companions *companions = g_new(Companions, 1);
        Miner miner = {context,        least_orders, &room, found,
                       g_random_int(), counts,       seen,  companions};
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
