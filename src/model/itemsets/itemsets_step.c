#include "model/itemsets/itemsets_step.h"

#include "base/limits.h"
#include "base/table.h"
#include "model/operator.h"
#include "model/step_rows.h"

#include <math.h>

/* With no support given, it is doubled until there are no more sets than this. */
enum { USUAL_ITEMSETS = 100000 };

/* The baskets may take this many of a step's shares of memory. */
enum { MEMORY_SHARES = 6 };

bool share_parse(const char *text, Share *share) {
    char *end;
    double value = g_ascii_strtod(text, &end);
    bool percent = *end == '%';
    if (end == text || end[percent] || !(value >= 0 && value <= (percent ? 100 : 1)))
        return false;

    /* Digits past the fifteenth place are cut off, so that 0.6666666666666667 admits two in three.
     */
    const double whole = 1e15, scale = percent ? 1e13 : whole;
    double units = round(value * scale);
    *share = (Share){(uint64_t)units - (units / scale > value), (uint64_t)whole};
    return true;
}

/* An absent or empty setting leaves *share as it is. */
static bool read_share(const StepCall *call, const char *name, Share *share, GError **error) {
    const char *text = property_get(call->settings, name);
    return !text || !*text || share_parse(text, share) ||
           error_set(error, "%s takes a share from 0 to 1, not \"%s\"", name, text);
}

static Baskets *read_baskets(const StepCall *call, GError **error) {
    Resources resources = operator_resources(call);
    resources.memory *= MEMORY_SHARES;
    g_autoptr(BasketReader) reader = basket_reader_new(&resources);
    return step_columns(call, "ii", "two ints that number an order and a product", error) &&
                   step_read(call, basket_reader_sink(reader), error)
               ? basket_reader_finish(reader)
               : NULL;
}

/* Sets *least_orders. A support with no denominator is one to choose: the count that chance gives
 * varies with the root of the number of orders, so the threshold starts from that. */
static bool mine(const StepCall *call, const Baskets *baskets, Share support, GArray *itemsets,
                 uint32_t *least_orders, GError **error) {
    const Context *context = session_context(call->session);
    if (baskets->longest > LIMIT_BASKET_PRODUCTS) {
        *least_orders = 0;
        g_array_append_vals(itemsets, &(Itemset){0}, 1); /* the empty set */
        return !g_strcmp0(property_get(call->settings, "oversized"), "report") ||
               error_set(error, "an order has %u products, and the limit is %d", baskets->longest,
                         LIMIT_BASKET_PRODUCTS);
    }
    Mined mined;
    if (support.denominator) {
        Int128 scaled = (Int128)baskets->all.orders * support.numerator + support.denominator - 1;
        *least_orders = MAX((uint32_t)(scaled / support.denominator), 1);
        mined = itemsets_mine(context, baskets, *least_orders, LIMIT_ITEMSETS, itemsets);
    } else {
        *least_orders = MAX((uint32_t)ceil(sqrt(baskets->all.orders) / 10), 2);
        while ((mined = itemsets_mine(context, baskets, *least_orders, USUAL_ITEMSETS, itemsets)) ==
               MINED_TOO_MANY)
            *least_orders *= 2;
    }
    if (mined != MINED_TOO_MANY)
        return context_check(context, error);
    error_set(error,
              "more than %d sets of products are in %u or more of the %u orders, which is "
              "the limit",
              LIMIT_ITEMSETS, *least_orders, baskets->all.orders);
    return error_hint(error, "raise --min-support, or leave it out to have one chosen");
}

typedef struct {
    const StepCall *call;
    const Baskets *baskets;
    const GArray *itemsets;
    StepWriter *rules;
} Findings;

static bool publish_sets(const Findings *findings, GError **error) {
    static const StepColumn columns[] = {
        {"itemset", TYPE_INT}, {"product", TYPE_INT}, {"orders", TYPE_BIGINT}};
    g_autoptr(StepTable) table = step_table_new(findings->call, columns, G_N_ELEMENTS(columns));
    StepWriter *writer = step_table_writer(table);
    const Itemset *sets = (const Itemset *)findings->itemsets->data;
    for (uint32_t set = 1; set < findings->itemsets->len; set++)
        for (uint32_t member = set; member; member = sets[member].parent)
            if (!step_write(writer,
                            (StepCell[]){{set},
                                         {findings->baskets->products[sets[member].item]},
                                         {sets[set].orders}},
                            error))
                return false;
    return step_table_load(table, "", error);
}

static bool write_rule(void *data, const Rule *rule, GError **error) {
    const Findings *findings = data;
    const Itemset *sets = (const Itemset *)findings->itemsets->data;
    return step_write(findings->rules,
                      (StepCell[]){{rule->itemset},
                                   {rule->given},
                                   {findings->baskets->products[rule->item]},
                                   {sets[rule->itemset].orders},
                                   {sets[rule->given].orders},
                                   {findings->baskets->with_item[rule->item].orders},
                                   {.real = rule->expected},
                                   {.real = rule->chance}},
                      error);
}

static bool publish_rules(Findings *findings, Share confidence, GError **error) {
    static const StepColumn columns[] = {
        {"itemset", TYPE_INT},     {"given", TYPE_INT},           {"product", TYPE_INT},
        {"orders", TYPE_BIGINT},   {"given_orders", TYPE_BIGINT}, {"product_orders", TYPE_BIGINT},
        {"expected", TYPE_DOUBLE}, {"chance", TYPE_DOUBLE}};
    g_autoptr(StepTable) table = step_table_new(findings->call, columns, G_N_ELEMENTS(columns));
    findings->rules = step_table_writer(table);
    return rules_find(session_context(findings->call->session), findings->itemsets, confidence,
                      write_rule, findings, error) &&
           step_table_load(table, "_rules", error);
}

static bool publish_totals(const Findings *findings, uint32_t least_orders, Share confidence,
                           GError **error) {
    static const StepColumn columns[] = {
        {"orders", TYPE_BIGINT},       {"with_several", TYPE_BIGINT},
        {"products", TYPE_BIGINT},     {"lines", TYPE_BIGINT},
        {"least_orders", TYPE_BIGINT}, {"least_confidence", TYPE_DOUBLE},
        {"most_products", TYPE_BIGINT}};
    const Baskets *baskets = findings->baskets;
    StepCell row[] = {
        {baskets->all.orders}, {baskets->several},
        {baskets->item_count}, {baskets->all.lines},
        {least_orders},        {.real = (double)confidence.numerator / confidence.denominator},
        {baskets->longest}};
    g_autoptr(StepTable) table = step_table_new(findings->call, columns, G_N_ELEMENTS(columns));
    return step_write(step_table_writer(table), row, error) &&
           step_table_load(table, "_totals", error);
}

bool itemsets_step(const StepCall *call, GError **error) {
    Share support = {0}, confidence = {1, 10};
    if (!read_share(call, "support", &support, error) ||
        !read_share(call, "confidence", &confidence, error))
        return false;
    g_autoptr(Baskets) baskets = read_baskets(call, error);
    g_autoptr(GArray) itemsets = g_array_new(false, false, sizeof(Itemset));
    Findings findings = {call, baskets, itemsets, NULL};
    uint32_t least_orders;
    return baskets && mine(call, baskets, support, itemsets, &least_orders, error) &&
           publish_sets(&findings, error) && publish_rules(&findings, confidence, error) &&
           publish_totals(&findings, least_orders, confidence, error);
}
