#include "model/runs.h"

#include "model/shards.h"

#include <omp.h>

/* So many people with numbers in a row share a shard. What a step writes of them then stays nearly
 * in order, which makes a later lookup by number quick. */
enum { NEIGHBOURS = 64 };

struct Runs {
    ShardSink input;
    RecordReader *read;
    const void *settings;
    uint64_t seed;
    RunVisitor *visit;
    void *data;
};

static bool share_out(void *data, const Batch *batch, GError **error) {
    ShardSinkWriter *writer = data;
    const Runs *runs = writer->owner;
    uint64_t seed = runs->seed;
    Record records[BATCH_ROWS];
    int count = runs->read(runs->settings, batch, records, error);
    for (int i = 0; i < count; i++) {
        int shard =
            (int)(key_hash(seed, (uint32_t)records[i].person / NEIGHBOURS) >> (64 - SHARD_BITS));
        *(Record *)shard_writer_end(&writer->shards, shard) = records[i];
        if (!shard_writer_advance(&writer->shards, shard, sizeof(Record), error))
            return false;
    }
    return count >= 0;
}

Runs *runs_new(const Resources *resources, RecordReader *read, const void *settings) {
    Runs *runs = g_new(Runs, 1);
    *runs = (Runs){shard_sink_of(shards_new(resources, sizeof(Record)), share_out), read, settings,
                   .seed = key_hash_seed()};
    return runs;
}

void runs_free(Runs *runs) {
    if (runs)
        shards_free(runs->input.shards);
    g_free(runs);
}

RowSink *runs_sink(Runs *runs) {
    return &runs->input.sink;
}

typedef struct {
    int32_t person;
    uint32_t records; /* first how many, and then where the next one goes */
} Person;

/* Counts each person's records, and puts the person's place in the list in each record's `person`.
 * Returns the number of people. A slot holds such a place, from 1. */
static uint32_t list_people(uint64_t seed, ShardShare *share, uint32_t *slots, int bits,
                            Person *people) {
    uint32_t count = 0;
    size_t mask = ((size_t)1 << bits) - 1;
    for (Record *record = share->records, *end = record + share->count; record < end; record++) {
        size_t at = key_hash(seed, (uint32_t)record->person) << SHARD_BITS >> (64 - bits);
        while (slots[at] && people[slots[at] - 1].person != record->person)
            at = (at + 1) & mask;
        if (!slots[at]) {
            people[count] = (Person){record->person, 0};
            slots[at] = ++count;
        }
        record->person = (int32_t)slots[at] - 1;
        people[record->person].records++;
    }
    return count;
}

/* A counting sort by person, which keeps the order that they came in. */
static bool visit_share(const void *state, ShardShare *share, GError **error) {
    const Runs *runs = state;
    int bits;
    uint32_t *slots = shard_share_slots(share, &bits, error);
    Person *people = slots ? shard_share_room(share, 1, sizeof(Person), error) : NULL;
    Record *sorted = people ? shard_share_room(share, 2, sizeof(Record), error) : NULL;
    if (!sorted)
        return false;
    uint32_t count = list_people(runs->seed, share, slots, bits, people);
    for (uint32_t i = 0, start = 0; i < count; i++) {
        start += people[i].records;
        people[i].records = start - people[i].records;
    }
    for (const Record *record = share->records, *end = record + share->count; record < end;
         record++) {
        Person *person = &people[record->person];
        sorted[person->records] = *record;
        sorted[person->records++].person = person->person;
    }
    int thread = omp_get_thread_num();
    for (uint32_t i = 0, start = 0; i < count; start = people[i++].records) {
        if (!runs->visit(runs->data, thread, sorted + start, people[i].records - start, error))
            return false;
    }
    return true;
}

bool runs_visit(Runs *runs, RunVisitor *visit, void *data, GError **error) {
    runs->visit = visit;
    runs->data = data;
    return shards_visit(runs->input.shards, &(ShardVisitor){visit_share, .state = runs}, error);
}
