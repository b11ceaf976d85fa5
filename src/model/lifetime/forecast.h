/* Both models, fitted to the customers as they were at one moment. */
#pragma once

#include "model/lifetime/customers.h"
#include "model/lifetime/histories.h"
#include "model/lifetime/spend.h"

typedef struct {
    /* The caller sets these, and the rest starts as zero. */
    const PurchaseModel *model;
    Moment moment;
    int32_t day, horizon;
    Parameters parameters; /* of purchases; all 0 to have them fitted */

    int64_t customers, repeaters;
    int32_t first_day;
    Int128 spent, spends; /* sums of millionths, which give one answer in any order */

    bool is_fitted; /* false when too few customers have come back */
    double log_likelihood;
    SpendModel spend;

    Tally history_counts, spend_counts;
    History *histories; /* one for each entry of the first */
} Forecast;

void forecast_clear(Forecast *forecast);

bool forecast_fit(const Context *context, const Customers *customers, Forecast *forecast,
                  GError **error);

/* NaN when there are no customers. */
double forecast_mean_spent(const Forecast *forecast);

typedef struct {
    double alive, purchases_if_alive, spend;
} Prediction;

/* For up to PIECE_CUSTOMERS. All is NaN for one who had not bought by that moment, or with no fit.
 */
void forecast_predict(const Forecast *forecast, const Customer *customers, int count,
                      Prediction *predictions);
