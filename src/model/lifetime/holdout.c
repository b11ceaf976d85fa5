#include "model/lifetime/holdout.h"

#include <math.h>

typedef struct {
    const Forecast *forecast;
    HoldoutGroup *groups;
} Test;

static void test_customer(const Test *test, const Customer *customer, Prediction prediction) {
    const Forecast *forecast = test->forecast;
    const Past *before = &customer->past[AT_CUT], *after = &customer->past[AT_END];
    int repeats = before->purchases - 1, purchases = after->purchases - before->purchases;
    double revenue = after->spent - before->spent;
    HoldoutGroup *group = &test->groups[MIN(repeats, HOLDOUT_GROUPS - 1)];
    group->customers++;
    group->purchases += purchases;
    group->revenue += revenue;

    double past_rate = (double)repeats / MAX(forecast->day - customer->first_day, 1);
    const double counts[GUESSES] = {prediction.alive * prediction.purchases_if_alive,
                                    past_rate * forecast->horizon};
    const double spends[GUESSES] = {prediction.spend, before->spend};
    for (Guess guess = 0; guess < GUESSES; guess++) {
        double miss = fabs(counts[guess] - purchases);
        group->guesses[guess].purchases += counts[guess];
        group->guesses[guess].revenue += counts[guess] * spends[guess];
        group->guesses[guess].miss += miss;
        group->guesses[guess].square += miss * miss;
        group->guesses[guess].revenue_miss += fabs(counts[guess] * spends[guess] - revenue);
    }
}

static bool test_customers(void *test, const Customer *customers, int count,
                           GError **error G_GNUC_UNUSED) {
    Prediction predictions[PIECE_CUSTOMERS];
    forecast_predict(((Test *)test)->forecast, customers, count, predictions);
    for (int i = 0; i < count; i++)
        if (customers[i].past[AT_CUT].purchases)
            test_customer(test, &customers[i], predictions[i]);
    return true;
}

bool holdout_test(const Context *context, const Customers *customers, Forecast *forecast,
                  HoldoutGroup groups[HOLDOUT_GROUPS], GError **error) {
    return forecast_fit(context, customers, forecast, error) &&
           (!forecast->is_fitted ||
            customers_visit(customers, test_customers, &(Test){forecast, groups}, error));
}
