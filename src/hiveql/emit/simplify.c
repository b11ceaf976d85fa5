/* Views on top of views make long SQL, most of which copies columns, computes constants or is never
 * read. DuckDB would find that out, but only after binding all of it. Here a field that copies
 * another is replaced by it, constants are folded into their readers, and what is left unread is
 * dropped. That includes a join or a branch of a union that is known to have no rows. */
#include "hiveql/analyze/analyzer.h"

typedef struct {
    Analyzer *a;
    GHashTable *group_keys; /* a set of BlockField, which GROUP BY names and so must stay */
    GHashTable *copies;     /* by BlockField, the Value that reads the field that it copies */
    GHashTable *constants;  /* by BlockField, its literal */
    GHashTable *filled;     /* by a table's BlockField that is never NULL, its Holds */
    GHashTable *read;       /* a set of BlockField */
    GHashTable *empty;      /* a set of QueryBlock that have no rows */
} Simplifier;

/* What a block's reader allows. */
enum {
    READ_BY_POSITION = 1 << 0, /* it needs exactly the block's fields */
    MAY_BE_PADDED = 1 << 1,    /* an outer join above may put NULL in the place of a constant */
    IN_SUBQUERY = 1 << 2,      /* its fields may be those of an outer query */
};

static bool seeks_sign(const Value *value) {
    const char *pattern = value_calls(value, "like") ? value_operand(value, 1)->literal : NULL;
    while (pattern && *pattern && !is_sign(*pattern))
        pattern++;
    return pattern && *pattern;
}

/* Decides what only asks whether such a field is NULL, or has a sign that it lacks. */
static const Value *fold_filled(const Simplifier *s, const Value *value) {
    const Value *first = value->operands.count ? value_operand(value, 0) : NULL;
    Holds holds =
        first && first->field ? GPOINTER_TO_INT(g_hash_table_lookup(s->filled, first->field)) : 0;
    if (!holds)
        return value;
    if (!(holds & HOLDS_SIGNS) && first->type->kind == TYPE_STRING && seeks_sign(value))
        return value_literal(s->a, value->type, "false");
    if (value_calls(value, "isnull") || value_calls(value, "isnotnull"))
        return value_literal(s->a, value->type, value_calls(value, "isnull") ? "false" : "true");
    return value_calls(value, "coalesce") && first->type == value->type ? first : value;
}

static const Value *rewrite(const Simplifier *s, const Value *value, bool folds) {
    if (!value)
        return NULL;
    if (value->field) {
        value = g_hash_table_lookup(s->copies, value->field) ?: value;
        return (folds ? g_hash_table_lookup(s->constants, value->field) : NULL) ?: value;
    }
    Value copy = *value;
    copy.flags &= VALUE_VARIES;
    for (int i = 0; i < value->operands.count; i++) {
        const Value *operand = rewrite(s, value_operand(value, i), folds);
        if (operand == value_operand(value, i))
            continue;
        if (copy.operands.items == value->operands.items) {
            copy.operands = (List){0};
            LIST_EACH (Value, each, value->operands)
                list_append(s->a->arena, &copy.operands, each);
        }
        copy.operands.items[i] = (Value *)operand;
    }
    if (copy.operands.items != value->operands.items)
        value = value_intern(s->a, copy);
    return folds ? fold_filled(s, fold_constants(s->a, value)) : value;
}

/* DuckDB takes no literal for a sort key, so the fields of a block that sorts, groups or has
 * windows go on reading constant fields. */
static void rewrite_values(const Simplifier *s, QueryBlock *block, bool folds) {
    bool only_projects = !block->grouped && !block->windows.count && !block->order.count;
    LIST_EACH (BlockField, field, block->fields)
        if (field->block == block)
            field->definition = rewrite(s, field->definition, folds && only_projects);
    LIST_EACH (SortKey, key, block->order)
        key->value = rewrite(s, key->value, false);
    LIST_EACH (BlockInput, input, block->inputs)
        input->on = rewrite(s, input->on, folds);
    LIST_EACH (List, row, block->rows)
        for (int i = 0; i < row->count; i++)
            row->items[i] = (Value *)rewrite(s, row->items[i], false);
    block->where = rewrite(s, block->where, folds);
    block->having = rewrite(s, block->having, false);
}

/* Whether its input's fields can pass through it under their own names. Those of a shared block
 * cannot, since it may be read twice. */
static bool can_pass_input_on(const QueryBlock *block) {
    LIST_EACH (BlockInput, input, block->inputs)
        if (input->block->shared_name)
            return false;
    return block->kind == BLOCK_SELECT && !block->grouped && !block->distinct &&
           !block->order.count;
}

static bool input_is_empty(const Simplifier *s, const BlockInput *input) {
    return g_hash_table_contains(s->empty, input->block);
}

static bool is_union_all(const QueryBlock *block) {
    return block->kind == BLOCK_SET && block->operator== SET_UNION && !block->distinct;
}

static Holds table_holds(const Simplifier *s, const QueryBlock *block, int column) {
    const Environment *environment = s->a->environment;
    return block->table && environment->holds && column < block->table->columns.count
               ? environment->holds(environment->context, block->table, column)
               : HOLDS_ANY;
}

static bool has_no_rows(const Simplifier *s, const QueryBlock *block) {
    bool empty = !table_holds(s, block, 0);
    for (int i = 0; i < block->inputs.count; i++) {
        const BlockInput *input = block_input(block, i);
        if (i == 0 || input->join == JOIN_RIGHT)
            empty = input_is_empty(s, input);
        else if (block->kind == BLOCK_SET || input->join == JOIN_FULL)
            empty &= input_is_empty(s, input);
        else if (input->join == JOIN_INNER || input->join == JOIN_SEMI)
            empty |= input_is_empty(s, input);
    }
    const Value *where = block->where;
    empty |= where && (where->is_null || g_strcmp0(where->literal, "false") == 0);
    return empty && (!block->grouped || (block->keys.count && block->group_kind == GROUP_PLAIN));
}

static void note_emptiness(const Simplifier *s, QueryBlock *block, unsigned reader) {
    bool empty = has_no_rows(s, block);
    if (empty)
        g_hash_table_add(s->empty, block);
    LIST_EACH (BlockField, field, block->fields) {
        if (field->block != block || g_hash_table_contains(s->group_keys, field))
            continue;
        Holds holds = empty ? 0 : table_holds(s, block, field->index);
        if (!(holds & HOLDS_VALUES))
            g_hash_table_insert(s->constants, field,
                                (Value *)value_literal(s->a, field->value->type, NULL));
        else if (!(holds & HOLDS_NULLS) && !(reader & MAY_BE_PADDED))
            g_hash_table_insert(s->filled, field, GINT_TO_POINTER(holds));
    }
}

static void note_copies_and_constants(const Simplifier *s, QueryBlock *block, unsigned reader) {
    bool passes = !(reader & READ_BY_POSITION) && can_pass_input_on(block);
    LIST_EACH (BlockField, field, block->fields) {
        const Value *value = field->definition;
        if (block->grouped || !value || g_hash_table_contains(s->group_keys, field))
            continue;
        if (value->is_null || (value->literal && !value->flags && !(reader & MAY_BE_PADDED)))
            g_hash_table_insert(s->constants, field, (Value *)value);
        if (value->field && passes) {
            g_hash_table_insert(s->copies, field, (Value *)value);
            block->keeps_input = true;
        }
    }
}

static void substitute(const Simplifier *s, QueryBlock *block, unsigned reader) {
    unsigned below =
        (reader & ~READ_BY_POSITION) | (block->kind == BLOCK_SET ? READ_BY_POSITION : 0);
    for (int i = block->inputs.count - 1; i >= 0; i--) {
        const BlockInput *input = block_input(block, i);
        bool padded = input->join == JOIN_LEFT || input->join == JOIN_FULL;
        if (!input->block->shared_name)
            substitute(s, input->block, below | (padded ? MAY_BE_PADDED : 0));
        if (input->join == JOIN_RIGHT || input->join == JOIN_FULL)
            below |= MAY_BE_PADDED;
    }
    rewrite_values(s, block, !(reader & IN_SUBQUERY));
    if (reader & IN_SUBQUERY)
        return;
    note_copies_and_constants(s, block, reader);
    note_emptiness(s, block, reader);
}

static void find_group_keys(const Simplifier *s, const QueryBlock *block) {
    LIST_EACH (BlockField, key, block->keys)
        g_hash_table_add(s->group_keys, key);
    LIST_EACH (BlockInput, input, block->inputs)
        if (!input->block->shared_name)
            find_group_keys(s, input->block);
}

static void mark_read(const Simplifier *s, const Value *value) {
    if (!value)
        return;
    if (value->field)
        g_hash_table_add(s->read, (BlockField *)value->field);
    LIST_EACH (Value, operand, value->operands)
        mark_read(s, operand);
}

static bool does_nothing(const QueryBlock *block) {
    return block->keeps_input && block->inputs.count == 1 && !block->fields.count &&
           !block->where && !block->limited && !block->offset && can_pass_input_on(block);
}

static bool gives_a_read_field(const Simplifier *s, const QueryBlock *block) {
    LIST_EACH (BlockField, field, block->fields)
        if (g_hash_table_contains(s->read, field))
            return true;
    for (int i = 0; block->keeps_input && i < block->inputs.count; i++)
        if (gives_a_read_field(s, block_input(block, i)->block))
            return true;
    return false;
}

/* From the last input on, since a join's condition reads only the inputs up to its own. */
static void drop_empty_inputs(const Simplifier *s, QueryBlock *block) {
    for (int i = block->inputs.count - 1; i >= 0; i--) {
        const BlockInput *input = block_input(block, i);
        bool adds_nothing =
            input_is_empty(s, input) &&
            (is_union_all(block) ? block->inputs.count > 1
                                 : (input->join == JOIN_LEFT || input->join == JOIN_ANTI) &&
                                       !gives_a_read_field(s, input->block));
        if (adds_nothing)
            memmove(block->inputs.items + i, block->inputs.items + i + 1,
                    (--block->inputs.count - i) * sizeof(void *));
        else
            mark_read(s, input->on);
    }
}

/* Every reader of the block has been here before. */
static void drop_unread(const Simplifier *s, QueryBlock *block, bool keeps_all) {
    LIST_EACH (SortKey, key, block->order)
        mark_read(s, key->value);
    keeps_all |= block->kind != BLOCK_SELECT || block->grouped || block->distinct;
    List kept = {0};
    LIST_EACH (BlockField, field, block->fields) {
        if (!keeps_all && !field->makes_rows && !g_hash_table_contains(s->read, field))
            continue;
        list_append(s->a->arena, &kept, field);
        mark_read(s, field->block == block ? field->definition : field->value);
    }
    block->fields = kept;
    mark_read(s, block->where);
    mark_read(s, block->having);
    LIST_EACH (List, row, block->rows)
        LIST_EACH (Value, cell, *row)
            mark_read(s, cell);
    drop_empty_inputs(s, block);
    LIST_EACH (BlockInput, input, block->inputs) {
        if (input->block->shared_name)
            continue;
        drop_unread(s, input->block, block->kind == BLOCK_SET);
        if (block->kind != BLOCK_SET && does_nothing(input->block))
            input->block = block_input(input->block, 0)->block;
    }
}

void simplify_blocks(Analyzer *a, QueryBlock *root) {
    Simplifier s = {a,
                    analyzer_map(a, false),
                    analyzer_map(a, false),
                    analyzer_map(a, false),
                    analyzer_map(a, false),
                    analyzer_map(a, false),
                    analyzer_map(a, false)};
    LIST_EACH (QueryBlock, block, a->shared)
        find_group_keys(&s, block);
    LIST_EACH (QueryBlock, block, a->subqueries)
        find_group_keys(&s, block);
    find_group_keys(&s, root);

    LIST_EACH (QueryBlock, block, a->shared)
        substitute(&s, block, READ_BY_POSITION);
    substitute(&s, root, READ_BY_POSITION);
    LIST_EACH (QueryBlock, block, a->subqueries)
        substitute(&s, block, IN_SUBQUERY);

    /* A subquery may read the fields of any query around it, and is finished before that one. */
    LIST_EACH (QueryBlock, block, a->subqueries)
        drop_unread(&s, block, true);
    drop_unread(&s, root, true);
    for (int i = a->shared.count - 1; i >= 0; i--)
        drop_unread(&s, a->shared.items[i], false);
}
