#include "model/lifetime/lifetime_step.h"

#include "base/cpu.h"
#include "base/limits.h"
#include "base/table.h"
#include "model/lifetime/holdout.h"
#include "model/runs.h"
#include "model/step_rows.h"

#include <math.h>

typedef struct {
    const StepCall *call;
    Forecast forecasts[MOMENTS];
    HoldoutGroup holdout[HOLDOUT_GROUPS];
    StepTable *customers;
    int64_t without_purchases;
} LifetimeStep;

static const StepColumn CUSTOMER_COLUMNS[] = {{"customer", TYPE_INT},
                                              {"purchases", TYPE_INT},
                                              {"first_purchase", TYPE_DATE},
                                              {"last_purchase", TYPE_DATE},
                                              {"spent", TYPE_DOUBLE},
                                              {"alive", TYPE_DOUBLE},
                                              {"purchases_if_alive", TYPE_DOUBLE},
                                              {"expected_spend", TYPE_DOUBLE}};

static const PurchaseModel *choose_model(const StepCall *call, GError **error) {
    const char *name = property_get(call->settings, "model");
    if (!name || !*name || g_str_equal(name, pareto_nbd.name))
        return &pareto_nbd;
    if (g_str_equal(name, bg_nbd.name))
        return &bg_nbd;
    error_set(error, "model takes %s or %s, not \"%s\"", pareto_nbd.name, bg_nbd.name, name);
    return NULL;
}

static bool read_parameters(const StepCall *call, Parameters *parameters, GError **error) {
    const char *text = property_get(call->settings, "parameters");
    if (!text || !*text)
        return true;
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    bool valid = g_strv_length(words) == MOST_PARAMETERS;
    for (int i = 0; valid && i < MOST_PARAMETERS; i++) {
        char *end;
        double value = (*parameters)[i] = g_ascii_strtod(words[i], &end);
        valid = !*end && value >= 1e-7 && value <= 1e7;
    }
    return valid ||
           error_set(error, "parameters takes four numbers from 1e-7 to 1e7, not \"%s\"", text);
}

static bool read_settings(LifetimeStep *step, GError **error) {
    const StepCall *call = step->call;
    const int64_t last_day = FIRST_DAY + (1 << DAY_BITS) - 1;
    int64_t horizon = 365, end = INT64_MIN, cut = FIRST_DAY - 1;
    Parameters given = {0};
    const PurchaseModel *model = choose_model(call, error);
    if (!model || !read_parameters(call, &given, error) ||
        !step_integer(call, "horizon", 1, LIMIT_WINDOW_DAYS, &horizon, error) ||
        !step_integer(call, "end", FIRST_DAY, last_day, &end, error) ||
        !step_integer(call, "cut", INT32_MIN, last_day, &cut, error))
        return false;
    if (end == INT64_MIN)
        return error_set(error, "a lifetime block needs end=DAY, in days since 1970");
    cut = CLAMP(cut, FIRST_DAY - 1, end);
    step->forecasts[AT_CUT] =
        (Forecast){model, AT_CUT, (int32_t)cut, (int32_t)(end - cut), .parameters = given};
    step->forecasts[AT_END] =
        (Forecast){model, AT_END, (int32_t)end, (int32_t)horizon, .parameters = given};
    return true;
}

typedef struct {
    const Forecast *forecast;
    StepWriter *writer;
    int64_t without_purchases;
} Listing;

static bool write_customers(void *data, const Customer *customers, int count, GError **error) {
    Listing *listing = data;
    Prediction predictions[PIECE_CUSTOMERS];
    forecast_predict(listing->forecast, customers, count, predictions);
    for (int i = 0; i < count; i++) {
        const Past *past = &customers[i].past[AT_END];
        listing->without_purchases += !past->purchases;
        StepCell row[] = {{customers[i].number},
                          {past->purchases},
                          {past->purchases ? customers[i].first_day : STEP_NULL},
                          {past->purchases ? past->last_day : STEP_NULL},
                          {.real = past->spent},
                          {.real = predictions[i].alive},
                          {.real = predictions[i].purchases_if_alive},
                          {.real = predictions[i].spend}};
        if (!step_write(listing->writer, row, error))
            return false;
    }
    return true;
}

static bool list_customers(LifetimeStep *step, const Customers *customers, GError **error) {
    int shares = customers->pieces->len > 4 * (guint)cpu_threads() ? cpu_threads() : 1;
    GError *first = NULL;
#pragma omp parallel for num_threads(shares)
    for (int share = 0; share < shares; share++) {
        Listing listing = {&step->forecasts[AT_END], step_table_writer(step->customers), 0};
        g_autoptr(GError) failure = NULL;
        customers_take(customers, share, shares, write_customers, &listing, &failure);
#pragma omp critical(lifetime_listed)
        {
            step->without_purchases += listing.without_purchases;
            first = first ?: g_steal_pointer(&failure);
        }
    }
    if (first)
        g_propagate_error(error, first);
    return !first;
}

/* The test and the forecast itself run side by side. */
static bool forecast_all(LifetimeStep *step, const Customers *customers, GError **error) {
    const Context *context = session_context(step->call->session);
    g_autoptr(GError) test_failure = NULL;
    bool done = false;
#pragma omp parallel sections num_threads(MIN(MOMENTS, cpu_threads()))
    {
#pragma omp section
        done = forecast_fit(context, customers, &step->forecasts[AT_END], error);
#pragma omp section
        holdout_test(context, customers, &step->forecasts[AT_CUT], step->holdout, &test_failure);
    }
    forecast_clear(&step->forecasts[AT_CUT]);
    if (!done || !test_failure)
        return done;
    g_propagate_error(error, g_steal_pointer(&test_failure));
    return false;
}

static bool publish_parameters(const LifetimeStep *step, GError **error) {
    static const StepColumn columns[] = {{"name", TYPE_STRING}, {"value", TYPE_DOUBLE}};
    const Forecast *fit = &step->forecasts[AT_END];
    const char *const *names = fit->model->parameter_names;
    const struct {
        const char *name;
        double value;
    } rows[] = {{names[0], fit->parameters[0]},
                {names[1], fit->parameters[1]},
                {names[2], fit->parameters[2]},
                {names[3], fit->parameters[3]},
                {"log_likelihood", fit->log_likelihood},
                {"p", fit->spend.p},
                {"q", fit->spend.q},
                {"gamma", fit->spend.gamma},
                {"spend_log_likelihood", fit->spend.log_likelihood}};
    g_autoptr(StepTable) table = step_table_new(step->call, columns, G_N_ELEMENTS(columns));
    StepWriter *writer = step_table_writer(table);
    for (size_t i = 0; fit->is_fitted && i < G_N_ELEMENTS(rows) && !isnan(rows[i].value); i++)
        if (!step_write(writer,
                        (StepCell[]){{.text = text_of(rows[i].name, strlen(rows[i].name))},
                                     {.real = rows[i].value}},
                        error))
            return false;
    return step_table_load(table, "_parameters", error);
}

static bool publish_holdout(const LifetimeStep *step, GError **error) {
    static const StepColumn columns[] = {{"repeats", TYPE_INT},
                                         {"customers", TYPE_BIGINT},
                                         {"purchases", TYPE_BIGINT},
                                         {"revenue", TYPE_DOUBLE},
                                         {"model_purchases", TYPE_DOUBLE},
                                         {"model_revenue", TYPE_DOUBLE},
                                         {"model_miss", TYPE_DOUBLE},
                                         {"model_square", TYPE_DOUBLE},
                                         {"model_revenue_miss", TYPE_DOUBLE},
                                         {"baseline_purchases", TYPE_DOUBLE},
                                         {"baseline_revenue", TYPE_DOUBLE},
                                         {"baseline_miss", TYPE_DOUBLE},
                                         {"baseline_square", TYPE_DOUBLE},
                                         {"baseline_revenue_miss", TYPE_DOUBLE}};
    g_autoptr(StepTable) table = step_table_new(step->call, columns, G_N_ELEMENTS(columns));
    StepWriter *writer = step_table_writer(table);
    for (int repeats = 0; repeats < HOLDOUT_GROUPS; repeats++) {
        const HoldoutGroup *group = &step->holdout[repeats];
        StepCell row[G_N_ELEMENTS(columns)] = {
            {repeats}, {group->customers}, {group->purchases}, {.real = group->revenue}};
        StepCell *cell = row + 4;
        for (Guess guess = 0; guess < GUESSES; guess++) {
            cell++->real = group->guesses[guess].purchases;
            cell++->real = group->guesses[guess].revenue;
            cell++->real = group->guesses[guess].miss;
            cell++->real = group->guesses[guess].square;
            cell++->real = group->guesses[guess].revenue_miss;
        }
        if (group->customers && !step_write(writer, row, error))
            return false;
    }
    return step_table_load(table, "_holdout", error);
}

static bool publish_totals(const LifetimeStep *step, GError **error) {
    static const StepColumn columns[] = {
        {"customers", TYPE_BIGINT},         {"repeaters", TYPE_BIGINT},
        {"without_purchases", TYPE_BIGINT}, {"days", TYPE_INT},
        {"mean_spent", TYPE_DOUBLE},        {"spend_is_modelled", TYPE_BOOLEAN}};
    const Forecast *fit = &step->forecasts[AT_END];
    StepCell row[] = {{fit->customers},
                      {fit->repeaters},
                      {step->without_purchases},
                      {fit->customers ? fit->day - fit->first_day + 1 : 0},
                      {.real = forecast_mean_spent(fit)},
                      {fit->spend.is_used}};
    g_autoptr(StepTable) table = step_table_new(step->call, columns, G_N_ELEMENTS(columns));
    return step_write(step_table_writer(table), row, error) &&
           step_table_load(table, "_totals", error);
}

bool lifetime_step(const StepCall *call, GError **error) {
    g_autoptr(StepTable) table =
        step_table_new(call, CUSTOMER_COLUMNS, G_N_ELEMENTS(CUSTOMER_COLUMNS));
    LifetimeStep step = {call, .customers = table};
    g_auto(Customers) customers = {0};
    bool done =
        read_settings(&step, error) &&
        customers_read(call, (int32_t[]){step.forecasts[AT_CUT].day, step.forecasts[AT_END].day},
                       &customers, error) &&
        forecast_all(&step, &customers, error) && list_customers(&step, &customers, error) &&
        step_table_load(table, "", error) && publish_parameters(&step, error) &&
        publish_holdout(&step, error) && publish_totals(&step, error);
    forecast_clear(&step.forecasts[AT_END]);
    return done;
}
