#include "model/lifetime/spend.h"

#include "base/arena.h"

#include <math.h>

enum { P, Q, GAMMA };

/* Customers with the same number of purchases, whose mean spends lie within 0.2% of each other, are
 * taken at their geometric mean. That moves the log-likelihood by about 1e-7 a customer. The
 * logarithms are summed as whole billionths, which gives one answer in any order. */
enum { BILLION = 1000000000, BIN_WIDTH = BILLION / 500, BIN_BITS = 32, SAMPLE_BINS = 2000 };

typedef struct {
    double purchases, customers, log_spend;
} Bin;

typedef struct {
    Bin *bins;
    int count;
    double customers;
    double log_unit; /* spends are fitted in units of their geometric mean */
    double *totals;  /* of each bin's customers, in those units */
} Spends;

uint64_t spend_key(int purchases, double spend, int64_t *logarithm) {
    *logarithm = llrint(log(spend) * BILLION);
    uint64_t bin = (*logarithm + BIN_WIDTH * (int64_t)INT32_MAX) / BIN_WIDTH;
    return (uint64_t)purchases << BIN_BITS | bin;
}

static double digamma(double x) {
    double sum = 0;
    for (; x < 10; x++)
        sum -= 1 / x;
    double square = 1 / (x * x);
    return sum + log(x) - 0.5 / x -
           square * (1.0 / 12 - square * (1.0 / 120 - square * (1.0 / 252 - square / 240)));
}

static double log_gamma(double x) {
    int sign;
    return lgamma_r(x, &sign);
}

/* Less the mean logarithm of the spends, which no parameter changes. */
static Dual mean_likelihood(void *data, const Parameters *parameters) {
    const Spends *spends = data;
    double q = (*parameters)[Q], gamma = (*parameters)[GAMMA], shape = 0;
    Dual total = {0}, shared = {0};
    for (int i = 0; i < spends->count; i++) {
        const Bin *bin = &spends->bins[i];
        if (i == 0 || bin->purchases != bin[-1].purchases) {
            shape = (*parameters)[P] * bin->purchases;
            double both = digamma(shape + q);
            shared = (Dual){log_gamma(shape + q) - log_gamma(shape) - log_gamma(q),
                            {shape * (both - digamma(shape)), q * (both - digamma(q))}};
        }
        double spent = spends->totals[i];
        double by_shape = -shape * log1p(gamma / spent), by_q = -q * log1p(spent / gamma);
        double by_gamma = (q * spent - shape * gamma) / (gamma + spent);
        total.value += bin->customers * (shared.value + by_shape + by_q);
        total.slope += bin->customers * (shared.slope + (Parameters){by_shape, by_q, by_gamma});
    }
    return (Dual){total.value / spends->customers, total.slope / spends->customers};
}

/* False when there are too few customers, or they all spend the same. */
static bool prepare(Arena *arena, Tally *tally, Spends *spends) {
    tally_sort(tally);
    const TallyEntry *entries = tally->entries;
    spends->count = (int)tally->count;
    spends->bins = ARENA_ARRAY(arena, Bin, spends->count);
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < spends->count; i++) {
        Bin bin = spends->bins[i] = (Bin){(double)(entries[i].key >> BIN_BITS), entries[i].count,
                                          (double)entries[i].sum / entries[i].count / BILLION};
        spends->customers += bin.customers;
        spends->log_unit += bin.customers * bin.log_spend;
        least = MIN(least, bin.log_spend);
        most = MAX(most, bin.log_spend);
    }
    if (spends->customers < FEWEST_REPEATERS || most - least < 0.01)
        return false;
    spends->log_unit /= spends->customers;
    spends->totals = ARENA_ARRAY(arena, double, spends->count);
    for (int i = 0; i < spends->count; i++)
        spends->totals[i] =
            spends->bins[i].purchases * exp(spends->bins[i].log_spend - spends->log_unit);
    return true;
}

/* Every so many bins of one number of purchases become one. */
static Spends merge_bins(Arena *arena, const Spends *all) {
    int merged = all->count / SAMPLE_BINS;
    Spends sample = {ARENA_ARRAY(arena, Bin, all->count), .customers = all->customers,
                     .totals = ARENA_ARRAY(arena, double, all->count)};
    for (int first = 0, i = 0; first < all->count; first = i) {
        Bin *bin = &sample.bins[sample.count];
        bin->purchases = all->bins[first].purchases;
        for (; i < MIN(first + merged, all->count) && all->bins[i].purchases == bin->purchases;
             i++) {
            bin->customers += all->bins[i].customers;
            bin->log_spend += all->bins[i].customers * all->bins[i].log_spend;
        }
        sample.totals[sample.count++] =
            bin->purchases * exp(bin->log_spend / bin->customers - all->log_unit);
    }
    return sample;
}

bool spend_fit(const Context *context, Tally *tally, double mean, SpendModel *model,
               GError **error) {
    *model = (SpendModel){NAN, NAN, NAN, NAN, mean, false};
    g_autoptr(Arena) arena = arena_new();
    Spends spends = {0};
    if (!prepare(arena, tally, &spends))
        return true;
    static const Parameters start = {4, 4, 1};
    Spends sample = spends.count > 4 * SAMPLE_BINS ? merge_bins(arena, &spends) : (Spends){0};
    Problem problem = {mean_likelihood, &spends, sample.count ? &sample : NULL, 3, &start, 1};
    Maximum maximum;
    if (!maximise(context, &problem, &maximum, error))
        return false;
    model->p = maximum.parameters[P];
    model->q = maximum.parameters[Q];
    model->gamma = maximum.parameters[GAMMA] * exp(spends.log_unit);
    model->log_likelihood = spends.customers * (maximum.likelihood - spends.log_unit);
    model->is_used = model->q > 1 && model->p * model->gamma / (model->q - 1) <= 2 * mean;
    return true;
}

double spend_expected(const SpendModel *model, int purchases, double spend) {
    if (!model->is_used)
        return purchases ? spend : model->mean;
    return model->p * (model->gamma + purchases * spend) / (model->p * purchases + model->q - 1);
}
