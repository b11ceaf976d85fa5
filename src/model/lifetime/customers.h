/* Sums up each customer's lines of orders. A purchase is a day with an order. */
#pragma once

#include "base/scratch.h"
#include "model/step.h"

/* A customer as of some day. */
typedef struct {
    int32_t purchases, last_day;
    double spent; /* in all, less refunds */

    /* The mean of the purchases after the first, each lowered in proportion by what was refunded on
     * other days. */
    double spend;
} Past;

/* The cut-off of the test, and the end of the data. */
typedef enum { AT_CUT, AT_END, MOMENTS } Moment;

typedef struct {
    int32_t number, first_day;
    Past past[MOMENTS];
} Customer;

/* They are kept in pieces, which go to a scratch file if memory is short. */
typedef struct {
    Scratch *scratch;
    GArray *pieces; /* of ScratchPiece, each an array of Customer */
} Customers;

void customers_clear(Customers *customers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Customers, customers_clear)

/* Reads the step's query. `days` has the day of each moment, since 1970. */
bool customers_read(const StepCall *call, const int32_t days[MOMENTS], Customers *customers,
                    GError **error);

enum { PIECE_CUSTOMERS = 512 };

/* Takes up to that many. */
typedef bool CustomerVisitor(void *data, const Customer *customers, int count, GError **error);

bool customers_visit(const Customers *customers, CustomerVisitor *visit, void *data,
                     GError **error);

/* Visits one of so many shares of them for the last time, and frees their memory on the way. */
bool customers_take(const Customers *customers, int share, int shares, CustomerVisitor *visit,
                    void *data, GError **error);
