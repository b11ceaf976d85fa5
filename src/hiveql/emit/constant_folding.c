/* Decides conditions and choices whose operands are constants. Types are already fixed, so every
 * rule gives a value of the same type. */
#include "hiveql/analyze/analyzer.h"

typedef const Value *Fold(Analyzer *a, const Value *value);

static const Value *null_like(Analyzer *a, const Value *value) {
    return value_literal(a, value->type, NULL);
}

static const Value *truth(Analyzer *a, bool holds) {
    return value_literal(a, type_of(TYPE_BOOLEAN), holds ? "true" : "false");
}

static bool is_truth(const Value *value, bool holds) {
    return value->type->kind == TYPE_BOOLEAN &&
           g_strcmp0(value->literal, holds ? "true" : "false") == 0;
}

static bool is_string_literal(const Value *value) {
    return value->type->kind == TYPE_STRING && value->literal && !value->operands.count &&
           g_str_is_ascii(value->literal);
}

/* The operand in the place of the call, unless the call converts it in a way that CAST might not.
 */
static const Value *choose(Analyzer *a, const Value *call, const Value *operand) {
    if (!operand || operand->is_null)
        return null_like(a, call);
    if (operand->type == call->type)
        return operand;
    bool numbers = type_is_numeric(operand->type) && type_is_numeric(call->type);
    return numbers ? value_cast(a, (Span){0}, operand, call->type) : call;
}

static const Value *null_in_null_out(Analyzer *a, const Value *value) {
    LIST_EACH (Value, operand, value->operands)
        if (operand->is_null)
            return null_like(a, value);
    return value;
}

static const Value *fold_equality(Analyzer *a, const Value *value) {
    const Value *left = value_operand(value, 0), *right = value_operand(value, 1);
    if (is_string_literal(left) && is_string_literal(right))
        return truth(a, g_str_equal(left->literal, right->literal) == value_calls(value, "="));
    return null_in_null_out(a, value);
}

static const Value *fold_in(Analyzer *a, const Value *value) {
    bool found = false;
    for (int i = 0; i < value->operands.count; i++) {
        if (!is_string_literal(value_operand(value, i)))
            return value;
        found |=
            i && g_str_equal(value_operand(value, 0)->literal, value_operand(value, i)->literal);
    }
    return truth(a, found);
}

static const Value *fold_not(Analyzer *a, const Value *value) {
    const Value *operand = value_operand(value, 0);
    if (is_truth(operand, true) || is_truth(operand, false))
        return truth(a, is_truth(operand, false));
    return null_in_null_out(a, value);
}

static const Value *fold_null_test(Analyzer *a, const Value *value) {
    const Value *operand = value_operand(value, 0);
    bool known = operand->is_null || is_string_literal(operand);
    return known ? truth(a, operand->is_null == value_calls(value, "isnull")) : value;
}

static const Value *fold_connective(Analyzer *a, const Value *value) {
    bool decisive = value_calls(value, "or");
    List open = {0};
    LIST_EACH (Value, operand, value->operands) {
        if (is_truth(operand, decisive))
            return operand;
        if (!is_truth(operand, !decisive))
            list_append(a->arena, &open, operand);
    }
    if (open.count < 2)
        return open.count ? choose(a, value, open.items[0]) : truth(a, !decisive);
    return open.count < value->operands.count ? value_call(a, (Span){0}, value->function, open)
                                              : value;
}

/* The same function of fewer operands, if that has the same type. */
static const Value *call_again(Analyzer *a, const Value *value, const char *name, List operands) {
    const Value *shorter = value_call(a, (Span){0}, name, operands);
    return shorter->type == value->type ? shorter : value;
}

/* Whether operands that are left out cannot change how the others are converted. */
static bool has_type_of(const Value *operand, const Value *call) {
    return operand->is_null || operand->type == call->type;
}

static const Value *fold_coalesce(Analyzer *a, const Value *value) {
    List open = {0};
    bool alike = true;
    LIST_EACH (Value, operand, value->operands) {
        alike &= has_type_of(operand, value);
        if (!operand->is_null)
            list_append(a->arena, &open, operand);
    }
    if (open.count < 2 ||
        (alike && (is_truth(open.items[0], true) || is_truth(open.items[0], false))))
        return choose(a, value, open.count ? open.items[0] : NULL);
    return alike && open.count < value->operands.count ? call_again(a, value, "coalesce", open)
                                                       : value;
}

/* IF and CASE WHEN. A branch that cannot be taken, but must stay, gets NULL for its value. */
static const Value *fold_branches(Analyzer *a, const Value *value) {
    int count = value->operands.count;
    Value rest = *value;
    rest.operands = (List){0};
    bool open = false, decided = false;
    for (int i = 0; i + 1 < count; i += 2) {
        const Value *test = value_operand(value, i), *result = value_operand(value, i + 1);
        bool dead = decided || test->is_null || is_truth(test, false);
        if (!dead && !open && is_truth(test, true))
            return choose(a, value, result);
        open |= !dead;
        decided |= is_truth(test, true);
        list_append(a->arena, &rest.operands, dead ? truth(a, false) : test);
        list_append(a->arena, &rest.operands, dead ? null_like(a, result) : result);
    }
    const Value *otherwise = count % 2 ? value_operand(value, count - 1) : NULL;
    if (!open)
        return choose(a, value, otherwise);
    if (otherwise)
        list_append(a->arena, &rest.operands, decided ? null_like(a, otherwise) : otherwise);
    return value_intern(a, rest);
}

/* CASE 'x' WHEN 'y' THEN ... */
static const Value *fold_simple_case(Analyzer *a, const Value *value) {
    const Value *subject = value_operand(value, 0);
    int i = 1;
    for (; i + 1 < value->operands.count; i += 2) {
        if (!is_string_literal(subject) || !is_string_literal(value_operand(value, i)))
            return value;
        if (g_str_equal(subject->literal, value_operand(value, i)->literal))
            break;
    }
    for (int later = i; later + 1 < value->operands.count; later += 2)
        if (!is_string_literal(value_operand(value, later)))
            return value;
    int chosen = i + 1 < value->operands.count ? i + 1 : i;
    return choose(a, value, chosen < value->operands.count ? value_operand(value, chosen) : NULL);
}

static const struct {
    const char *function;
    Fold *fold;
} folds[] = {
    {"cast", null_in_null_out},    {"=", fold_equality},       {"<>", fold_equality},
    {"<", null_in_null_out},       {"<=", null_in_null_out},   {">", null_in_null_out},
    {">=", null_in_null_out},      {"+", null_in_null_out},    {"-", null_in_null_out},
    {"*", null_in_null_out},       {"/", null_in_null_out},    {"negative", null_in_null_out},
    {"abs", null_in_null_out},     {"not", fold_not},          {"isnull", fold_null_test},
    {"isnotnull", fold_null_test}, {"and", fold_connective},   {"or", fold_connective},
    {"coalesce", fold_coalesce},   {"nvl", fold_coalesce},     {"if", fold_branches},
    {"when", fold_branches},       {"case", fold_simple_case}, {"in", fold_in},
};

const Value *fold_constants(Analyzer *a, const Value *value) {
    bool has_constant = false;
    LIST_EACH (Value, operand, value->operands)
        has_constant |= operand->is_null || operand->literal;
    if (!has_constant || (value->flags & VALUE_VARIES))
        return value;
    for (size_t i = 0; i < G_N_ELEMENTS(folds); i++)
        if (value_calls(value, folds[i].function))
            return folds[i].fold(a, value);
    return value;
}
