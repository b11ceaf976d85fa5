#include "model/itemsets/baskets.h"

#include "base/cpu.h"
#include "base/pages.h"

#include <stdlib.h>

/* What each costs at the worst moment, mining included. An order's number takes under a byte. */
enum { LINE_BYTES = 16, RUN_BYTES = 24, PRODUCT_BYTES = 24 };

/* Neighbouring lines of one order. */
typedef struct {
    uint32_t order, length;
} Run;

/* The lines' products come after the runs. */
typedef struct {
    int run_count;
    Run runs[];
} Chunk;

struct BasketReader {
    RowSink sink;
    size_t memory;
    Scratch *scratch; /* holds the chunks */
    GMutex lock;      /* guards the rest */
    GPtrArray *chunks;
    _Atomic size_t line_count;
    size_t run_count;
    uint32_t last_order, last_product;
};

static void *open_writer(RowSink *sink) {
    return sink;
}

static void close_writer(void *writer G_GNUC_UNUSED) {
}

static bool refuse_lines(const BasketReader *reader, GError **error) {
    error_set(error, "the orders do not fit in memory: the limit was met at %zu lines",
              reader->line_count);
    return error_hint(error, "raise --memory, or take a shorter period with --from");
}

static bool add_lines(void *writer, const Batch *batch, GError **error) {
    BasketReader *reader = writer;
    const Vector orders = batch->vectors[0], products = batch->vectors[1];
    uint32_t kept[BATCH_ROWS], last_order = 0, last_product = 0, before = 0;
    Run runs[BATCH_ROWS + 1]; /* at first, each `length` is where the run starts */
    int count = 0, run_count = 0;
    for (int row = 0; row < batch->row_count; row++) {
        if (vector_is_null(&orders, row) || vector_is_null(&products, row))
            continue;
        uint32_t order = ((const int32_t *)orders.values)[row];
        runs[run_count] = (Run){order, count};
        run_count += (order != before) | !count;
        before = order;
        uint32_t product = kept[count++] = ((const int32_t *)products.values)[row];
        last_order = MAX(last_order, order);
        last_product = MAX(last_product, product);
    }
    runs[run_count].length = count;
    Chunk *chunk = scratch_reserve(reader->scratch,
                                   sizeof *chunk + run_count * sizeof(Run) + count * sizeof *kept,
                                   &(ScratchPiece){0});
    if (!chunk)
        return refuse_lines(reader, error);
    chunk->run_count = run_count;
    for (int i = 0; i < run_count; i++)
        chunk->runs[i] = (Run){runs[i].order, runs[i + 1].length - runs[i].length};
    memcpy(chunk->runs + run_count, kept, count * sizeof *kept);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->lock);
    g_ptr_array_add(reader->chunks, chunk);
    reader->line_count += count;
    reader->run_count += run_count;
    reader->last_order = MAX(reader->last_order, last_order);
    reader->last_product = MAX(reader->last_product, last_product);
    if (MAX(reader->last_order, reader->last_product) > INT32_MAX)
        return error_set(error, "orders and products cannot have negative numbers");
    size_t bytes = LINE_BYTES * reader->line_count + RUN_BYTES * reader->run_count +
                   PRODUCT_BYTES * (size_t)reader->last_product + reader->last_order;
    return (bytes <= reader->memory && reader->line_count <= INT32_MAX / 2) ||
           refuse_lines(reader, error);
}

BasketReader *basket_reader_new(const Resources *resources) {
    BasketReader *reader = g_new(BasketReader, 1);
    *reader = (BasketReader){{open_writer, close_writer, add_lines, NULL},
                             resources->memory,
                             scratch_new(resources),
                             .chunks = g_ptr_array_new()};
    g_mutex_init(&reader->lock);
    return reader;
}

void basket_reader_free(BasketReader *reader) {
    if (!reader)
        return;
    scratch_free(reader->scratch);
    g_ptr_array_unref(reader->chunks);
    g_mutex_clear(&reader->lock);
    g_free(reader);
}

RowSink *basket_reader_sink(BasketReader *reader) {
    return &reader->sink;
}

void baskets_free(Baskets *baskets) {
    if (!baskets)
        return;
    g_free(baskets->parts[0].words);
    g_free(baskets->products);
    g_free(baskets->with_item);
    g_free(baskets);
}

#define EACH_CHUNK(chunk, reader)                                                                  \
    for (Chunk **each = (Chunk **)(reader)->chunks->pdata, *chunk;                                 \
         each < (Chunk **)(reader)->chunks->pdata + (reader)->chunks->len && (chunk = *each);      \
         each++)

/* Numbers the runs' orders from 0 with no gaps, and returns how many there are. */
CPU_CLONES static uint32_t renumber_orders(const BasketReader *reader) {
    size_t word_count = reader->last_order / 64 + 1;
    g_autofree uint64_t *used = g_new0(uint64_t, word_count);
    g_autofree uint32_t *before = g_new0(uint32_t, word_count + 1);
    EACH_CHUNK (chunk, reader)
        for (const Run *run = chunk->runs; run < chunk->runs + chunk->run_count; run++)
            used[run->order / 64] |= UINT64_C(1) << run->order % 64;
    for (size_t i = 0; i < word_count; i++)
        before[i + 1] = before[i] + __builtin_popcountll(used[i]);
    EACH_CHUNK (chunk, reader)
        for (Run *run = chunk->runs; run < chunk->runs + chunk->run_count; run++)
            run->order = before[run->order / 64] +
                         __builtin_popcountll(used[run->order / 64] << (63 - run->order % 64)) - 1;
    return before[word_count];
}

/* Where each order's basket will start if it has all of its lines, and then where the last ends. */
static uint32_t *place_orders(const BasketReader *reader, uint32_t order_count) {
    uint32_t *starts = g_new0(uint32_t, order_count + 1);
    EACH_CHUNK (chunk, reader)
        for (const Run *run = chunk->runs; run < chunk->runs + chunk->run_count; run++)
            starts[run->order + 1] += run->length;
    for (uint32_t order = 0; order < order_count; order++)
        starts[order + 1] += starts[order] + BASKET_ITEMS;
    return starts;
}

/* Makes a basket of the products of each order from `first` up to `end`, as they came and with only
 * its length set. */
static void group_lines(const BasketReader *reader, const uint32_t *starts, uint32_t first,
                        uint32_t end, uint32_t *words) {
    for (uint32_t order = first; order < end; order++)
        words[starts[order] + BASKET_LENGTH] = 0;
    EACH_CHUNK (chunk, reader) {
        const uint32_t *products = (const uint32_t *)(chunk->runs + chunk->run_count);
        for (const Run *run = chunk->runs; run < chunk->runs + chunk->run_count;
             products += run++->length) {
            if (run->order - first >= end - first)
                continue;
            uint32_t *basket = words + starts[run->order];
            memcpy(basket + BASKET_ITEMS + basket[BASKET_LENGTH], products,
                   run->length * sizeof *products);
            basket[BASKET_LENGTH] += run->length;
        }
    }
}

typedef struct {
    uint32_t orders, lines;
    union {
        uint32_t last_order; /* that had it, from 1 */
        uint32_t item;
    };
} Product;

typedef struct {
    Product *products;
    OrderCount all;
    uint32_t several, longest;
} PartCounts;

/* Leaves only each order's distinct products, and only the orders with several. */
static PartCounts reduce_part(BasketList *part, uint32_t product_count) {
    PartCounts counts = {.products = g_new0(Product, product_count)};
    uint32_t *basket = part->words + part->start;
    for (const uint32_t *line = basket, *end = part->words + part->end; line < end;) {
        const uint32_t *next = line + BASKET_ITEMS + line[BASKET_LENGTH];
        uint32_t length = 0, order = ++counts.all.orders;
        for (line += BASKET_ITEMS; line < next; line++) {
            Product *product = &counts.products[basket[BASKET_ITEMS + length] = *line];
            length += product->last_order != order;
            product->last_order = order;
        }
        for (uint32_t i = 0; i < length; i++) {
            counts.products[basket[BASKET_ITEMS + i]].orders++;
            counts.products[basket[BASKET_ITEMS + i]].lines += length;
        }
        counts.longest = MAX(counts.longest, length);
        counts.all.lines += length;
        counts.several += length > 1;
        basket[BASKET_LENGTH] = basket[BASKET_LINES] = length;
        basket[BASKET_ORDERS] = 1;
        basket += length > 1 ? BASKET_ITEMS + length : 0;
    }
    part->end = basket - part->words;
    return counts;
}

/* Frees the part's products. */
static void add_counts(PartCounts *part, uint32_t product_count, Product *products,
                       Baskets *baskets) {
    for (uint32_t i = 0; i < product_count; i++) {
        baskets->item_count += !products[i].orders && part->products[i].orders;
        products[i].orders += part->products[i].orders;
        products[i].lines += part->products[i].lines;
    }
    baskets->all.orders += part->all.orders;
    baskets->all.lines += part->all.lines;
    baskets->several += part->several;
    baskets->longest = MAX(baskets->longest, part->longest);
    g_free(part->products);
}

static int commonest_first(const void *a, const void *b, void *data) {
    const Product *products = data;
    uint32_t first = products[*(const int32_t *)a].orders,
             second = products[*(const int32_t *)b].orders;
    return (first < second) - (first > second);
}

static void rank_products(Product *products, uint32_t count, Baskets *baskets) {
    baskets->products = g_new(int32_t, baskets->item_count + 1);
    baskets->with_item = g_new(OrderCount, baskets->item_count + 1);
    for (uint32_t product = 0, item = 0; product < count; product++)
        if (products[product].orders)
            baskets->products[item++] = (int32_t)product;
    qsort_r(baskets->products, baskets->item_count, sizeof(int32_t), commonest_first, products);
    for (uint32_t item = 0; item < baskets->item_count; item++) {
        Product *product = &products[baskets->products[item]];
        baskets->with_item[item] = (OrderCount){product->orders, product->lines};
        product->item = item;
    }
}

static int compare_items(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* Most baskets are so short that counting the smaller items, eight at a time, is quickest. */
CPU_CLONES static void sort_items(const Product *products, uint32_t *items, uint32_t length) {
    enum { SHORT = 32, LANES = 8 };
    typedef int32_t Lanes __attribute__((vector_size(LANES * sizeof(int32_t))));
    union {
        uint32_t ranks[SHORT];
        Lanes lanes[SHORT / LANES];
    } unsorted = {{0}};
    uint32_t *ranks = length > SHORT ? items : unsorted.ranks;
    for (uint32_t i = 0; i < length; i++)
        ranks[i] = products[items[i]].item;
    if (length > SHORT) {
        qsort(items, length, sizeof *items, compare_items);
        return;
    }
    for (uint32_t first = 0; first < length; first += LANES) {
        Lanes places = {0};
        for (uint32_t i = 0; i < length; i++)
            places -= unsorted.lanes[first / LANES] > (int32_t)ranks[i];
        for (uint32_t i = first; i < MIN(length, first + LANES); i++)
            items[places[i - first]] = ranks[i];
    }
}

/* Each part counts all products, so many of those make for few parts. */
static int count_parts(const BasketReader *reader) {
    enum { LEAST_LINES = 1 << 15, LINES_A_PRODUCT = 8 };
    size_t lines = MAX(LEAST_LINES, LINES_A_PRODUCT * (size_t)reader->last_product);
    return (int)CLAMP(reader->line_count / lines, 1, (size_t)MIN(cpu_threads(), MOST_PARTS));
}

Baskets *basket_reader_finish(BasketReader *reader) {
    uint32_t order_count = renumber_orders(reader), product_count = reader->last_product + 1;
    g_autofree uint32_t *starts = place_orders(reader, order_count);
    uint32_t *words = PAGES_NEW(uint32_t, starts[order_count] + BASKET_SPARE_WORDS);
    g_autofree Product *products = g_new0(Product, product_count);
    Baskets *baskets = g_new0(Baskets, 1);
    int parts = baskets->part_count = count_parts(reader);
#pragma omp parallel for num_threads(parts)
    for (int i = 0; i < parts; i++) {
        uint32_t first = (uint64_t)order_count * i / parts,
                 end = (uint64_t)order_count * (i + 1) / parts;
        group_lines(reader, starts, first, end, words);
        baskets->parts[i] = (BasketList){words, starts[first], starts[end]};
        PartCounts counts = reduce_part(&baskets->parts[i], product_count);
#pragma omp critical(baskets_counted)
        add_counts(&counts, product_count, products, baskets);
    }
    rank_products(products, product_count, baskets);
#pragma omp parallel for num_threads(parts)
    for (int i = 0; i < parts; i++)
        for (uint32_t *basket = words + baskets->parts[i].start;
             basket < words + baskets->parts[i].end; basket += BASKET_ITEMS + basket[BASKET_LENGTH])
            sort_items(products, basket + BASKET_ITEMS, basket[BASKET_LENGTH]);
    return baskets;
}
