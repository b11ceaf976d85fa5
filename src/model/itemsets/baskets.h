/* Orders as sets of products. */
#pragma once

#include "base/row_sink.h"
#include "base/scratch.h"

/* A run of baskets, each of them its length, how many orders it stands for, how many products those
 * have in all, and its items in rising order. */
enum { BASKET_LENGTH, BASKET_ORDERS, BASKET_LINES, BASKET_ITEMS };

/* So many words can be read past the last. */
enum { BASKET_SPARE_WORDS = 16 };

typedef struct {
    uint32_t *words;
    size_t start, end; /* among the words */
} BasketList;

enum { MOST_PARTS = 16 };

/* Some orders. A line is one of an order's distinct products. */
typedef struct {
    uint32_t orders, lines;
} OrderCount;

/* An item is a product's rank, from 0 for the one that is in most orders. */
typedef struct {
    BasketList parts[MOST_PARTS]; /* those with two items or more. They share their words */
    int part_count;
    OrderCount all;
    uint32_t several; /* those in the parts */
    uint32_t longest; /* the most products in one order */
    uint32_t item_count;
    int32_t *products; /* each item's number in the input */
    OrderCount *with_item;
} Baskets;

void baskets_free(Baskets *baskets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baskets, baskets_free)

/* Takes rows of two ints, an order and a product, each numbered from about 0. A row with a NULL
 * is left out. It fails when they need more memory than that. */
typedef struct BasketReader BasketReader;

BasketReader *basket_reader_new(const Resources *resources);
void basket_reader_free(BasketReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BasketReader, basket_reader_free)

RowSink *basket_reader_sink(BasketReader *reader);

/* When the sink has had all rows. */
Baskets *basket_reader_finish(BasketReader *reader);
