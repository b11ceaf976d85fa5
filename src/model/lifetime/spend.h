/* Gamma-Gamma (Fader, Hardie and Lee 2005): a customer's purchases follow a gamma distribution of
 * shape p, whose rate varies among customers by one with the parameters q and gamma. */
#pragma once

#include "model/lifetime/maximise.h"
#include "model/lifetime/tally.h"

typedef struct {
    double p, q, gamma, log_likelihood; /* NaN when there was nothing to fit */
    double mean;                        /* of the customers' own means */

    /* The model's mean is infinite when q is 1 or less, and absurd just above that. Plain means
     * then stand in for it, as they do when it has no fit. */
    bool is_used;
} SpendModel;

/* The key and the amount by which a tally counts a customer with so many purchases of this mean
 * amount. Both are positive. */
uint64_t spend_key(int purchases, double spend, int64_t *logarithm);

bool spend_fit(const Context *context, Tally *tally, double mean, SpendModel *model,
               GError **error);

/* On the next purchase. Either argument may be 0. */
double spend_expected(const SpendModel *model, int purchases, double spend);
