/* What subgroups.c shares with its passes. */
#pragma once

#include "base/spool.h"
#include "model/subgroups/repeats.h"
#include "model/subgroups/subgroups.h"

/* The columns of the input that are read again, in this order. */
enum { READ_ID, READ_AMOUNT, READ_ORDER, READ_KEYS, MOST_READ = READ_KEYS + SUBGROUP_MOST_KEYS };

/* A piece's batch, its first row there, and its length. */
typedef struct {
    uint32_t batch;
    uint16_t row, count;
} Place;

typedef struct {
    Identity id;
    int32_t keys[SUBGROUP_MOST_KEYS + 1]; /* the last is the least order */
    int64_t amount;
    Place place;
} Member;

typedef struct {
    Place place;
    int64_t others; /* the sum of the subgroup's other pieces */
    int32_t number, count;
    uint32_t serial : 31, has_first : 1;
} Mark;

typedef struct {
    uint64_t continues[BATCH_ROWS / 64]; /* a bit for each row that has the id of the one before */
    int row_count;
    int64_t rows_before;
} BatchFacts;

struct Subgroups {
    ShardSink input; /* its shards have the runs of one id */
    Resources resources;
    IdentityKey key;
    Column columns[SUBGROUP_COLUMNS + MOST_READ]; /* those added, then those read */
    int added_count, read_count, positions[MOST_READ];
    Spool *rows, *added;
    RowSource *kept, *alone; /* those two, when they are full and while they are read */

    GMutex lock;     /* guards the next while rows come */
    GArray *batches; /* of BatchFacts */
};

static inline bool sum_fits(Int128 sum) {
    return sum > -(Int128)1e18 && sum < (Int128)1e18;
}

static inline bool refuse_sum(const Subgroups *subgroups, GError **error) {
    return error_set(error, "%s is too large for its type",
                     subgroups->columns[SUBGROUP_OTHERS].name);
}

static inline BatchFacts *facts_of(const Subgroups *subgroups, size_t batch) {
    return &g_array_index(subgroups->batches, BatchFacts, batch);
}

static inline int32_t serial_of(const Subgroups *subgroups, Place place) {
    return (int32_t)(facts_of(subgroups, place.batch)->rows_before + place.row + 1);
}

/* The batches of a shard of places or of marks start at this one. */
static inline size_t first_batch(const Subgroups *subgroups, int shard) {
    return MIN((size_t)shard << repeats_shift(subgroups->batches->len), subgroups->batches->len);
}

/* Each visits a share. The first takes the places of repeated ids, fills `added` as if each piece
 * were alone, and hands on members. The second takes those and hands on marks. The third takes the
 * marks, and fills `added` anew from `alone`. */
bool subgroups_find_pieces(const void *state, ShardShare *share, GError **error);
bool subgroups_find_groups(const void *state, ShardShare *share, GError **error);
bool subgroups_apply_marks(const void *state, ShardShare *share, GError **error);
