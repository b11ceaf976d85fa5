/* Records of one size, shared out among shards that are each small enough for the processor's
 * cache. Many threads fill them, and then each shard is worked on by one. */
#pragma once

#include "base/batch.h"
#include "base/pages.h"
#include "base/row_sink.h"
#include "base/scratch.h"

enum { SHARD_BITS = 10, SHARDS = 1 << SHARD_BITS };

/* A key of type int, or of a narrower one, holds this for NULL. */
#define NULL_KEY INT32_MIN

/* Reads a column as keys. Fails if a value is NULL_KEY. */
bool keys_read(const Vector *vector, int count, int32_t *keys, GError **error);

/* The reverse, from every second int32_t into an empty vector. */
void keys_write(Vector *vector, int count, const int32_t *keys);

/* Odd and random, so that no input can be made to collide. */
uint64_t key_hash_seed(void);

/* The top SHARD_BITS choose a shard, and the bits below them a slot in it. */
static inline uint64_t key_hash(uint64_t seed, uint64_t key) {
    key *= seed;
    return (key ^ key >> 32) * 0x9E3779B97F4A7C15;
}

typedef struct Shards Shards;

/* `record_bytes` is a multiple of 8. */
Shards *shards_new(const Resources *resources, size_t record_bytes);
void shards_free(Shards *shards);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shards, shards_free)

/* The records of the shards from `first` up to `end`. */
size_t shards_count(const Shards *shards, int first, int end);

/* The room in a shard's current piece. */
typedef struct {
    char *at, *end;
} ShardRoom;

/* One thread's records on their way to each shard. */
typedef struct {
    Shards *shards;
    ShardRoom *rooms;
    struct OpenPiece *pieces;
    char *first_buffers, *spill_buffers;
} ShardWriter;

ShardWriter shard_writer_of(Shards *shards);
void shard_writer_clear(ShardWriter *writer);

bool shard_writer_next_piece(ShardWriter *writer, int shard, GError **error);

/* After the last record. */
bool shard_writer_flush(ShardWriter *writer, GError **error);

/* Where the shard's next record will lie. */
static inline void *shard_writer_end(const ShardWriter *writer, int shard) {
    return writer->rooms[shard].at;
}

/* Fetches that place into the cache, best SHARD_AHEAD records before it is needed. */
enum { SHARD_AHEAD = 16 };
static inline void shard_writer_expect(const ShardWriter *writer, int shard) {
    __builtin_prefetch(writer->rooms[shard].at, 1);
}

/* The shard's last record, or NULL when it can no longer be changed. */
void *shard_writer_last(const ShardWriter *writer, int shard);

/* Counts the record that has been put there. */
static inline bool shard_writer_advance(ShardWriter *writer, int shard, size_t record_bytes,
                                        GError **error) {
    ShardRoom *room = &writer->rooms[shard];
    __builtin_prefetch(room->at + 64 + record_bytes, 1);
    return (room->at += record_bytes) < room->end || shard_writer_next_piece(writer, shard, error);
}

static inline bool shard_writer_add_word(ShardWriter *writer, int shard, uint64_t word,
                                         GError **error) {
    *(uint64_t *)shard_writer_end(writer, shard) = word;
    return shard_writer_advance(writer, shard, sizeof word, error);
}

/* A sink that fills shards. Its owner's struct starts with it. */
typedef struct {
    RowSink sink;
    Shards *shards;
} ShardSink;

/* What `write` gets as its writer. */
typedef struct {
    const void *owner;
    ShardWriter shards;
} ShardSinkWriter;

ShardSink shard_sink_of(Shards *shards, bool (*write)(void *, const Batch *, GError **));

/* The records of the shards from `first` up to `end`, and memory that its thread uses again for
 * each such share. Few records come in few shares, so that the batches made from them are full. */
typedef struct {
    int first, end;
    void *records;
    size_t count;
    Pages spare[4];
    GString *buffer;
    Batch *batch;
    ShardWriter onward;
} ShardShare;

typedef struct {
    bool (*visit)(const void *state, ShardShare *share, GError **error);
    const void *state;
    const Column *columns; /* of each thread's `batch` */
    int column_count;
    Shards *onward; /* that each thread's `onward` fills, or NULL */
    size_t rows;    /* that the visits read besides the records, which makes for more shares */
} ShardVisitor;

/* Visits every share, also an empty one, on all threads. The records are then gone. */
bool shards_visit(const Shards *shards, const ShardVisitor *visitor, GError **error);

/* Moves out the records that other shards have in the share's range. */
bool shards_gather(const Shards *shards, const ShardShare *share, void *records, GError **error);

/* Empty slots for a hash table of the share's records, in its first spare memory. Sets *bits to the
 * logarithm of their number. NULL on failure. */
uint32_t *shard_share_slots(ShardShare *share, int *bits, GError **error);

/* Its spare memory of that index, with room for one item more than it has records. NULL on failure.
 */
void *shard_share_room(ShardShare *share, int index, size_t item_bytes, GError **error);
