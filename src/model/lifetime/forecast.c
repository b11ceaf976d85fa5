#include "model/lifetime/forecast.h"

#include "base/pages.h"
#include "model/runs.h"

#include <math.h>

G_STATIC_ASSERT((int)PIECE_CUSTOMERS <= TALLY_MOST_KEYS);

static const double MILLION = 1e6;

/* A 64-bit conversion is much the quicker. */
static Int128 millionths(double amount) {
    return fabs(amount) < 1e12 ? llrint(amount * MILLION) : (Int128)(amount * MILLION);
}

/* Keys sort by repeats first, as histories must. */
static uint64_t history_key(const Forecast *forecast, const Customer *customer) {
    const Past *past = &customer->past[forecast->moment];
    return ((uint64_t)(past->purchases - 1) << DAY_BITS | (past->last_day - customer->first_day))
               << DAY_BITS |
           (forecast->day - customer->first_day);
}

static History history_of(const TallyEntry *entry) {
    const uint64_t mask = (1 << DAY_BITS) - 1;
    return (History){(int32_t)(entry->key >> 2 * DAY_BITS),
                     (int32_t)(entry->key >> DAY_BITS & mask), (int32_t)(entry->key & mask),
                     .customers = entry->count};
}

static bool count_customers(void *data, const Customer *customers, int count,
                            GError **error G_GNUC_UNUSED) {
    Forecast *forecast = data;
    uint64_t histories[PIECE_CUSTOMERS], spends[PIECE_CUSTOMERS];
    int64_t logarithms[PIECE_CUSTOMERS];
    int buyers = 0, spenders = 0;
    for (const Customer *customer = customers; customer < customers + count; customer++) {
        const Past *past = &customer->past[forecast->moment];
        if (!past->purchases)
            continue;
        if (!forecast->customers++ || customer->first_day < forecast->first_day)
            forecast->first_day = customer->first_day;
        forecast->spent += millionths(past->spent);
        histories[buyers++] = history_key(forecast, customer);
        forecast->repeaters += past->purchases > 1;
        if (past->spend > 0) {
            forecast->spends += millionths(past->spend);
            spends[spenders] = spend_key(past->purchases - 1, past->spend, &logarithms[spenders]);
            spenders++;
        }
    }
    tally_add(&forecast->history_counts, histories, NULL, buyers);
    tally_add(&forecast->spend_counts, spends, logarithms, spenders);
    return true;
}

static bool fit_purchases(const Context *context, Forecast *forecast, GError **error) {
    Tally *counts = &forecast->history_counts;
    tally_sort(counts);
    g_autoptr(Arena) arena = arena_new();
    History *list = forecast->histories = PAGES_NEW(History, counts->count);
    for (size_t i = 0; i < counts->count; i++)
        list[i] = history_of(&counts->entries[i]);
    Histories *histories = histories_new(arena, list, (int)counts->count);
    if (forecast->parameters[0] == 0 &&
        !histories_fit(context, arena, forecast->model, histories, &forecast->parameters, error))
        return false;
    forecast->log_likelihood = histories_predict(forecast->model, histories, &forecast->parameters,
                                                 forecast->horizon / 7.0);
    return true;
}

bool forecast_fit(const Context *context, const Customers *customers, Forecast *forecast,
                  GError **error) {
    if (!customers_visit(customers, count_customers, forecast, error))
        return false;
    bool is_given = forecast->parameters[0] > 0;
    forecast->is_fitted = is_given ? forecast->customers : forecast->repeaters >= FEWEST_REPEATERS;
    if (!forecast->is_fitted)
        return true;
    double mean = (double)forecast->spends / MILLION / (double)MAX(forecast->repeaters, 1);
    /* The fit that other threads can help with comes last. */
    return spend_fit(context, &forecast->spend_counts, mean, &forecast->spend, error) &&
           fit_purchases(context, forecast, error);
}

double forecast_mean_spent(const Forecast *forecast) {
    return (double)forecast->spent / MILLION / (double)forecast->customers;
}

void forecast_predict(const Forecast *forecast, const Customer *customers, int count,
                      Prediction *predictions) {
    enum { AHEAD = 24 };
    uint64_t keys[PIECE_CUSTOMERS] = {0};
    int16_t buyers[PIECE_CUSTOMERS];
    int buyer_count = 0;
    for (int i = 0; i < count; i++) {
        predictions[i] = (Prediction){NAN, NAN, NAN};
        keys[buyer_count] = history_key(forecast, &customers[i]);
        buyers[buyer_count] = (int16_t)i;
        buyer_count += forecast->is_fitted && customers[i].past[forecast->moment].purchases;
    }
    uint32_t places[PIECE_CUSTOMERS];
    tally_find(&forecast->history_counts, keys, buyer_count, places);
    for (int i = 0; i < buyer_count; i++) {
        __builtin_prefetch(&forecast->histories[places[MIN(i + AHEAD, buyer_count - 1)]].alive);
        const History *history = &forecast->histories[places[i]];
        const Past *past = &customers[buyers[i]].past[forecast->moment];
        predictions[buyers[i]] =
            (Prediction){history->alive, history->purchases,
                         spend_expected(&forecast->spend, past->purchases - 1, past->spend)};
    }
}

void forecast_clear(Forecast *forecast) {
    g_clear_pointer(&forecast->histories, g_free);
    tally_clear(&forecast->history_counts);
    tally_clear(&forecast->spend_counts);
}
