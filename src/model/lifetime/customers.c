#include "model/lifetime/customers.h"

#include "base/cpu.h"
#include "model/operator.h"
#include "model/runs.h"
#include "model/step_rows.h"

#include <math.h>

enum { CUSTOMER, DATE, ORDERS, AMOUNT };

typedef struct {
    int count;
    Customer customers[PIECE_CUSTOMERS];
} Piece;

typedef struct {
    const int32_t *days;
    double units; /* of a line's value, in one of money */
    Customers *all;
    GMutex lock;    /* guards its pieces */
    Piece *filling; /* for each thread */
} Reading;

/* A line's value is its amount's digits. Its detail is its day, and below that a bit that is set if
 * it has an order. */
static int read_lines(const void *data, const Batch *batch, Record *records, GError **error) {
    const Reading *reading = data;
    const Vector customers = batch->vectors[CUSTOMER], dates = batch->vectors[DATE];
    const Vector orders = batch->vectors[ORDERS], amounts = batch->vectors[AMOUNT];
    size_t width = vector_width(amounts.type);
    int count = 0;
    for (int row = 0; row < batch->row_count; row++) {
        int32_t day = ((const int32_t *)dates.values)[row];
        if (vector_is_null(&customers, row) || vector_is_null(&dates, row) ||
            day > reading->days[AT_END])
            continue;
        if (day < FIRST_DAY) {
            error_set(error, "a purchase cannot be dated before 1900");
            return -1;
        }
        bool has_order = !vector_is_null(&orders, row) && vector_int64(&orders, row) > 0;
        records[count++] =
            (Record){vector_is_null(&amounts, row) ? 0 : vector_bits(&amounts, row, width),
                     ((const int32_t *)customers.values)[row], (day - FIRST_DAY) << 1 | has_order};
    }
    return count;
}

static int compare_days(const void *a, const void *b) {
    return (int)(((const Record *)a)->detail >> 1) - (int)(((const Record *)b)->detail >> 1);
}

static int32_t day_of(const Record *line) {
    return (int32_t)(line->detail >> 1) + FIRST_DAY;
}

/* The sums are whole numbers, which a double adds exactly and so in any order. */
static Customer sum_up(const Reading *reading, const Record *line, const Record *end) {
    Customer customer = {.number = line->person};
    Past past = {0};
    double net = 0, paid = 0, first_paid = 0;
    for (Moment moment = 0; moment < MOMENTS; moment++) {
        while (line < end && day_of(line) <= reading->days[moment]) {
            int32_t day = day_of(line);
            double amount = 0;
            bool has_order = false;
            for (; line < end && day_of(line) == day; line++) {
                amount += (double)line->value;
                has_order |= line->detail & 1;
            }
            net += amount;
            if (!has_order)
                continue;
            paid += MAX(amount, 0);
            past.last_day = day;
            if (past.purchases++ == 0)
                customer.first_day = day, first_paid = paid;
        }
        past.spent = net / reading->units;
        past.spend =
            past.purchases > 1 && net > 0 && paid > 0
                ? (paid - first_paid) / (past.purchases - 1) * (net / paid) / reading->units
                : 0;
        customer.past[moment] = past;
    }
    return customer;
}

static bool store_piece(Reading *reading, Piece *piece, GError **error) {
    ScratchPiece stored;
    if (!piece->count)
        return true;
    if (!scratch_put(reading->all->scratch, piece->customers, piece->count * sizeof(Customer),
                     &stored, error))
        return false;
    piece->count = 0;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reading->lock);
    g_array_append_val(reading->all->pieces, stored);
    return true;
}

static bool add_customer(void *data, int thread, Record *lines, size_t count, GError **error) {
    Reading *reading = data;
    Piece *piece = &reading->filling[thread];
    records_sort(lines, count, compare_days);
    piece->customers[piece->count++] = sum_up(reading, lines, lines + count);
    return piece->count < PIECE_CUSTOMERS || store_piece(reading, piece, error);
}

bool customers_read(const StepCall *call, const int32_t days[MOMENTS], Customers *customers,
                    GError **error) {
    const Column *columns = step_columns(call, "idna",
                                         "a customer as an int, a date, a number of orders, and an "
                                         "amount as an integer or a decimal of up to 18 digits",
                                         error);
    if (!columns)
        return false;
    Resources resources = operator_resources(call);
    *customers =
        (Customers){scratch_new(&resources), g_array_new(false, false, sizeof(ScratchPiece))};
    const Type *amount = columns[AMOUNT].type;
    g_autofree Piece *filling = g_new0(Piece, cpu_threads());
    Reading reading = {days, amount->kind == TYPE_DECIMAL ? exp10(amount->scale) : 1, customers,
                       .filling = filling};
    g_mutex_init(&reading.lock);
    g_autoptr(Runs) runs = runs_new(&resources, read_lines, &reading);
    bool done =
        step_read(call, runs_sink(runs), error) && runs_visit(runs, add_customer, &reading, error);
    for (int thread = 0; done && thread < cpu_threads(); thread++)
        done = store_piece(&reading, &filling[thread], error);
    g_mutex_clear(&reading.lock);
    return done;
}

void customers_clear(Customers *customers) {
    g_clear_pointer(&customers->scratch, scratch_free);
    g_clear_pointer(&customers->pieces, g_array_unref);
}

static bool visit_pieces(const Customers *customers, int share, int shares, bool releases,
                         CustomerVisitor *visit, void *data, GError **error) {
    g_autoptr(GString) buffer = g_string_new(NULL);
    for (guint i = share; i < customers->pieces->len; i += shares) {
        const ScratchPiece *piece = &g_array_index(customers->pieces, ScratchPiece, i);
        const Customer *some = scratch_get(customers->scratch, piece, buffer, error);
        if (!some || !visit(data, some, (int)(piece->length / sizeof *some), error))
            return false;
        if (releases)
            scratch_release(customers->scratch, piece, 1);
    }
    return true;
}

bool customers_visit(const Customers *customers, CustomerVisitor *visit, void *data,
                     GError **error) {
    return visit_pieces(customers, 0, 1, false, visit, data, error);
}

bool customers_take(const Customers *customers, int share, int shares, CustomerVisitor *visit,
                    void *data, GError **error) {
    return visit_pieces(customers, share, shares, true, visit, data, error);
}
