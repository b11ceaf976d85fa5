/* The new columns of each piece, as if it were alone. */
#include "model/subgroups/internal.h"

/* One batch's rows. */
typedef struct {
    const Subgroups *subgroups;
    ShardShare *share;
    uint32_t number;
    const Vector *ids;
    int32_t keys[SUBGROUP_MOST_KEYS + 1][BATCH_ROWS]; /* the last is the order */
    int64_t amounts[BATCH_ROWS];
} Cells;

static inline bool has_bit(const uint64_t *bits, int row) {
    return bits[row / 64] >> row % 64 & 1;
}

static bool read_cells(Cells *cells, GError **error) {
    const Subgroups *subgroups = cells->subgroups;
    Batch read = {cells->share->batch->vectors + subgroups->added_count, subgroups->read_count, 0};
    batch_reset(&read);
    if (!spool_read(subgroups->kept, cells->number, subgroups->positions, &read,
                    cells->share->buffer, error))
        return false;
    cells->ids = &read.vectors[READ_ID];
    const Vector amounts = read.vectors[READ_AMOUNT];
    size_t width = vector_width(amounts.type);
    for (int row = 0; row < read.row_count; row++)
        cells->amounts[row] = vector_bits(&amounts, row, width);
    VECTOR_EACH_NULL (row, &amounts, read.row_count)
        cells->amounts[row] = 0;
    bool done = keys_read(&read.vectors[READ_ORDER], read.row_count,
                          cells->keys[SUBGROUP_MOST_KEYS], error);
    for (int i = READ_KEYS; done && i < subgroups->read_count; i++)
        done = keys_read(&read.vectors[i], read.row_count, cells->keys[i - READ_KEYS], error);
    return done;
}

static inline bool has_keys_of(const Cells *cells, int row, int other) {
    bool same = true;
    for (int i = 0; i < SUBGROUP_MOST_KEYS; i++)
        same &= cells->keys[i][row] == cells->keys[i][other];
    return same;
}

/* Fills a piece's new columns, and hands it on if it `has_peers`. */
static inline bool take_piece(const Cells *cells, int start, int end, bool has_peers,
                              GError **error) {
    const Subgroups *subgroups = cells->subgroups;
    const Vector *added = cells->share->batch->vectors;
    const int32_t *orders = cells->keys[SUBGROUP_MOST_KEYS];
    int first = start;
    Int128 sum = 0;
    for (int row = start; row < end; row++) {
        sum += cells->amounts[row];
        first = orders[row] < orders[first] ? row : first;
    }
    bool all_fit = end - start == 1 || sum_fits(sum);
    for (int row = start; row < end; row++) {
        ((int8_t *)added[SUBGROUP_IS_FIRST].values)[row] = (int8_t)(row == first);
        ((int64_t *)added[SUBGROUP_OTHERS].values)[row] = (int64_t)(sum - cells->amounts[row]);
        all_fit &= sum_fits(sum - cells->amounts[row]);
        if (subgroups->added_count > SUBGROUP_SERIAL)
            ((int32_t *)added[SUBGROUP_SERIAL].values)[row] -= row - start;
    }
    if (!all_fit || !has_peers)
        return all_fit || refuse_sum(subgroups, error);
    Member member = {.amount = (int64_t)sum, .place = {cells->number, start, end - start}};
    for (int i = 0; i <= SUBGROUP_MOST_KEYS; i++)
        member.keys[i] = cells->keys[i][first];
    identities_of(&subgroups->key, &(Vector){.values = (Text *)cells->ids->values + start}, 1,
                  &member.id);
    int shard = (int)(member.id.words[0] >> (64 - SHARD_BITS));
    *(Member *)shard_writer_end(&cells->share->onward, shard) = member;
    return shard_writer_advance(&cells->share->onward, shard, sizeof member, error);
}

/* Rows with one id, which may be several pieces. */
static bool take_run(const Cells *cells, int start, bool is_repeated, GError **error) {
    const BatchFacts *facts = facts_of(cells->subgroups, cells->number);
    for (int end = start + 1;; start = end++) {
        while (end < facts->row_count && has_bit(facts->continues, end) &&
               has_keys_of(cells, end, start))
            end++;
        bool goes_on = end < facts->row_count && has_bit(facts->continues, end);
        if (!take_piece(cells, start, end, is_repeated |= goes_on, error))
            return false;
        if (!goes_on)
            return true;
    }
}

static void make_all_alone(const Cells *cells, Batch *added) {
    int32_t *numbers = added->vectors[SUBGROUP_NUMBER].values;
    batch_reset(added);
    int count = added->row_count = facts_of(cells->subgroups, cells->number)->row_count;
#pragma omp simd
    for (int row = 0; row < count; row++)
        numbers[row] = 1;
    memcpy(added->vectors[SUBGROUP_COUNT].values, numbers, count * sizeof *numbers);
    memset(added->vectors[SUBGROUP_IS_FIRST].values, 1, count);
    memset(added->vectors[SUBGROUP_OTHERS].values, 0, count * sizeof(int64_t));
    if (added->vector_count <= SUBGROUP_SERIAL)
        return;
    int32_t first = serial_of(cells->subgroups, (Place){cells->number, 0, 0});
    for (int row = 0; row < count; row++)
        ((int32_t *)added->vectors[SUBGROUP_SERIAL].values)[row] = first + row;
    VECTOR_EACH_NULL (row, cells->ids, count)
        vector_set_null(&added->vectors[SUBGROUP_SERIAL], row);
}

/* `repeated` has a bit for the first row of each run whose id may also stand elsewhere. Only those
 * runs, and those of several rows, need any work. */
static bool take_batch(Cells *cells, const uint64_t *repeated, GError **error) {
    enum { WORDS = BATCH_ROWS / 64 };
    const Subgroups *subgroups = cells->subgroups;
    const BatchFacts *facts = facts_of(subgroups, cells->number);
    uint64_t starts[WORDS], any = subgroups->added_count > SUBGROUP_SERIAL;
    for (int word = 0; word < WORDS; word++) {
        uint64_t own = facts->continues[word],
                 next = word + 1 < WORDS ? facts->continues[word + 1] : 0;
        any |= starts[word] = repeated[word] | ((own >> 1 | next << 63) & ~own);
    }
    if (any && !read_cells(cells, error))
        return false;
    Batch added = {cells->share->batch->vectors, subgroups->added_count, 0};
    make_all_alone(cells, &added);
    for (int word = 0; word < WORDS; word++) {
        for (uint64_t bits = starts[word]; bits; bits &= bits - 1) {
            int row = word * 64 + __builtin_ctzll(bits);
            if (!take_run(cells, row, has_bit(repeated, row), error))
                return false;
        }
    }
    return spool_add(subgroups->added, &added, cells->number, error);
}

bool subgroups_find_pieces(const void *state, ShardShare *share, GError **error) {
    size_t first = first_batch(state, share->first), end = first_batch(state, share->end);
    g_autofree uint64_t *repeated = g_new0(uint64_t, (end - first) * BATCH_ROWS / 64);
    for (const uint64_t *place = share->records, *last = place + share->count; place < last;
         place++)
        repeated[*place / 64 - first * BATCH_ROWS / 64] |= UINT64_C(1) << *place % 64;
    g_autofree Cells *cells = g_new0(Cells, 1);
    cells->subgroups = state, cells->share = share;
    bool done = true;
    for (cells->number = first; done && cells->number < end; cells->number++)
        done = take_batch(cells, repeated + (cells->number - first) * BATCH_ROWS / 64, error);
    return done;
}
