/* Brings together the pieces that share an id, and corrects their columns. */
#include "model/subgroups/internal.h"

#include <stdlib.h>

enum { FEW_ROWS = 16, KEY_BYTES = SUBGROUP_MOST_KEYS * sizeof(int32_t) };

static int compare_members(const void *left, const void *right) {
    const int32_t *a = (*(const Member *const *)left)->keys,
                  *b = (*(const Member *const *)right)->keys;
    for (int i = 0; i <= SUBGROUP_MOST_KEYS; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

static void sort_members(const Member **members, size_t count) {
    if (count > FEW_ROWS)
        qsort(members, count, sizeof *members, compare_members);
    for (size_t i = 1; count <= FEW_ROWS && i < count; i++) {
        const Member *member = members[i];
        size_t at = i;
        for (; at > 0 && compare_members(&member, &members[at - 1]) < 0; at--)
            members[at] = members[at - 1];
        members[at] = member;
    }
}

static bool mark_group(const Subgroups *subgroups, const Member **members, size_t count,
                       ShardWriter *marks, GError **error) {
    sort_members(members, count);
    int shard_shift = repeats_shift(subgroups->batches->len);
    int32_t number = 1, subgroup_count = 1;
    for (size_t i = 1; i < count; i++)
        subgroup_count += memcmp(members[i]->keys, members[i - 1]->keys, KEY_BYTES) != 0;
    for (size_t first = 0, end = 0; first < count; first = end, number++) {
        Int128 sum = 0;
        while (end < count && !memcmp(members[end]->keys, members[first]->keys, KEY_BYTES))
            sum += members[end++]->amount;
        int32_t serial = serial_of(subgroups, members[first]->place);
        for (size_t i = first; i < end; i++) {
            Int128 others = sum - members[i]->amount;
            if (!sum_fits(others))
                return refuse_sum(subgroups, error);
            int shard = (int)(members[i]->place.batch >> shard_shift);
            *(Mark *)shard_writer_end(marks, shard) = (Mark){
                members[i]->place, (int64_t)others, number, subgroup_count, serial, i == first};
            if (!shard_writer_advance(marks, shard, sizeof(Mark), error))
                return false;
        }
    }
    return true;
}

/* Chains each member to the one before it with its id: `earlier` gets that one's place, from 1, or
 * 0. A slot ends up with the place of its group's last member. */
static void chain_members(const Member *members, size_t count, uint32_t *slots, int slot_bits,
                          uint32_t *earlier) {
    size_t mask = ((size_t)1 << slot_bits) - 1;
    for (size_t i = 0; i < count; i++) {
        Identity id = members[i].id;
        size_t at = id.words[0] << SHARD_BITS >> (64 - slot_bits);
        while (slots[at] && !identity_equals(members[slots[at] - 1].id, id))
            at = (at + 1) & mask;
        earlier[i] = slots[at];
        slots[at] = (uint32_t)i + 1;
    }
}

bool subgroups_find_groups(const void *state, ShardShare *share, GError **error) {
    const Member *members = share->records;
    int slot_bits;
    uint32_t *slots = shard_share_slots(share, &slot_bits, error);
    uint32_t *earlier = slots ? shard_share_room(share, 1, sizeof *earlier, error) : NULL;
    const Member **group = earlier ? shard_share_room(share, 2, sizeof(Member *), error) : NULL;
    if (!group)
        return false;
    chain_members(members, share->count, slots, slot_bits, earlier);
    for (size_t last = share->count; last > 0; last--) {
        if (!earlier[last - 1])
            continue;
        size_t count = 0;
        for (size_t place = last, next; place; place = next) {
            group[count++] = &members[place - 1];
            next = earlier[place - 1];
            earlier[place - 1] = 0;
        }
        if (!mark_group(state, group, count, &share->onward, error))
            return false;
    }
    return true;
}

/* False when a sum is too large. */
static bool apply_mark(const Mark *mark, Batch *batch) {
    int32_t *numbers = batch->vectors[SUBGROUP_NUMBER].values;
    int32_t *counts = batch->vectors[SUBGROUP_COUNT].values;
    int8_t *firsts = batch->vectors[SUBGROUP_IS_FIRST].values;
    int64_t *others = batch->vectors[SUBGROUP_OTHERS].values;
    bool all_fit = true;
    for (int row = mark->place.row; row < mark->place.row + mark->place.count; row++) {
        numbers[row] = mark->number;
        counts[row] = mark->count;
        firsts[row] = (int8_t)(firsts[row] && mark->has_first);
        all_fit &= sum_fits(others[row] += mark->others);
        if (batch->vector_count > SUBGROUP_SERIAL)
            ((int32_t *)batch->vectors[SUBGROUP_SERIAL].values)[row] = mark->serial;
    }
    return all_fit;
}

/* The marks of each batch are chained as members are. */
bool subgroups_apply_marks(const void *state, ShardShare *share, GError **error) {
    const Subgroups *subgroups = state;
    const Mark *marks = share->records;
    size_t first = first_batch(subgroups, share->first), end = first_batch(subgroups, share->end);
    uint32_t *earlier = shard_share_room(share, 1, sizeof *earlier, error);
    g_autofree uint32_t *lasts = g_new0(uint32_t, end - first);
    for (size_t i = 0; earlier && i < share->count; i++) {
        uint32_t *last = &lasts[marks[i].place.batch - first];
        earlier[i] = *last;
        *last = (uint32_t)i + 1;
    }
    bool done = earlier != NULL;
    for (size_t i = first; done && i < end; i++) {
        batch_reset(share->batch);
        done = spool_read(subgroups->alone, i, NULL, share->batch, share->buffer, error);
        for (uint32_t last = lasts[i - first]; done && last; last = earlier[last - 1])
            done = apply_mark(&marks[last - 1], share->batch) || refuse_sum(subgroups, error);
        done = done && spool_add(subgroups->added, share->batch, (int64_t)i, error);
    }
    return done;
}
