#include "format/typed/input.h"

#include "format/json/render.h"
#include "format/typed/deltas.h"
#include "format/typed/nanoseconds.h"
#include "format/typed/normalize.h"
#include "text/ascii.h"

/* A column that is no struct, or such a field of one. */
typedef struct {
    int column;
    List path; /* of the fields that lead to it, as integers */
} Leaf;

typedef struct {
    RowSource source;
    const Context *context;
    TypedFile *file;
    List columns, leaves;
    int64_t *first_rows; /* of each part */
    bool keeps_bytes, refuses_nanoseconds;
} InputSource;

typedef struct {
    const InputSource *source;
    int *leaves;  /* for each vector */
    int *slots;   /* likewise, its place in `decoded`; -1 for the row's number */
    int *decoded; /* the file's columns that are read, and last the operations, if it has those */
    int decoded_count;
    atomic_int next_part;
} InputScan;

typedef struct {
    InputScan *scan;
    Cursor *cursor;
    GPtrArray *trees;
    GString *scratch;
    Nanoseconds *nanoseconds;
    int64_t row;
} InputReader;

static void add_leaves(InputSource *source, const char *name, const Type *type, Leaf leaf) {
    Arena *arena = source->file->arena;
    for (int i = 0; i < type->field_count; i++) {
        Leaf inner = {.column = leaf.column};
        for (int depth = 0; depth <= leaf.path.count; depth++)
            list_append(arena, &inner.path,
                        depth < leaf.path.count ? leaf.path.items[depth] : GINT_TO_POINTER(i));
        add_leaves(source, arena_printf(arena, "%s.%s", name, type->fields[i].name),
                   type->fields[i].type, inner);
    }
    if (type->kind == TYPE_STRUCT)
        return;
    bool is_text = vector_holds_text(&(Vector){.type = type}) &&
                   !(source->keeps_bytes && type->kind == TYPE_BINARY);
    Column *column = ARENA_NEW(arena, Column);
    *column = (Column){name,
                       is_text                        ? type_of(TYPE_STRING)
                       : type->kind == TYPE_TIMESTAMP ? type_of(TYPE_TIMESTAMP)
                       : type->kind == TYPE_VOID      ? type_of(TYPE_INT)
                                                      : type,
                       type == &typed_instant && !source->file->zone ? "UTC" : NULL};
    list_append(arena, &source->columns, column);
    list_append(arena, &source->leaves, arena_adopt(arena, g_memdup2(&leaf, sizeof leaf)));
}

static void *open_scan(RowSource *rows, const int *columns, int count,
                       GError **error G_GNUC_UNUSED) {
    const InputSource *source = (InputSource *)rows;
    InputScan *scan = g_new(InputScan, 1);
    *scan = (InputScan){source, g_memdup2(columns, count * sizeof *columns), g_new(int, count),
                        .decoded = g_new(int, count + 1)};
    for (int i = 0; i < count; i++) {
        const Leaf *leaf =
            columns[i] < source->leaves.count ? source->leaves.items[columns[i]] : NULL;
        int slot = leaf ? 0 : -1;
        while (leaf && slot < scan->decoded_count && scan->decoded[slot] != leaf->column)
            slot++;
        if (slot == scan->decoded_count)
            scan->decoded[scan->decoded_count++] = leaf->column;
        scan->slots[i] = slot;
    }
    if (source->file->has_events)
        scan->decoded[scan->decoded_count++] = source->file->columns.count - EVENT_COLUMNS;
    return scan;
}

static void close_scan(void *state) {
    InputScan *scan = state;
    g_free(scan->leaves);
    g_free(scan->slots);
    g_free(scan->decoded);
    g_free(scan);
}

static void *open_reader(void *state) {
    InputScan *scan = state;
    InputReader *reader = g_new(InputReader, 1);
    *reader =
        (InputReader){scan, cursor_new(), g_ptr_array_new_with_free_func((GDestroyNotify)tree_free),
                      .scratch = g_string_new(NULL), .nanoseconds = nanoseconds_new()};
    for (int i = 0; i < scan->decoded_count; i++)
        g_ptr_array_add(reader->trees,
                        tree_new(typed_column(scan->source->file, scan->decoded[i])->type));
    return reader;
}

static void close_reader(void *state) {
    InputReader *reader = state;
    cursor_free(reader->cursor);
    nanoseconds_free(reader->nanoseconds);
    g_ptr_array_unref(reader->trees);
    g_string_free(reader->scratch, true);
    g_free(reader);
}

/* False for a value that can stay as it is. */
static bool escape_binary(GString *out, const Text *text) {
    const char *bytes = text_bytes(text);
    if (ascii_only(bytes, text->length) || field_is_utf8((Field){bytes, text->length}))
        return false;
    for (uint32_t i = 0; i < text->length; i++)
        g_string_append_printf(
            out, g_ascii_isprint(bytes[i]) && !strchr("\\'\"", bytes[i]) ? "%c" : "\\x%02X",
            (guchar)bytes[i]);
    return true;
}

static void fill_vector(InputReader *reader, const VectorTree *tree, Vector *vector, int count) {
    bool is_list = tree_is_list(tree);
    bool escapes = tree->vector.type->kind == TYPE_BINARY && !reader->scan->source->keeps_bytes;
    vector_copy(vector, &tree->vector, count);
    for (int row = 0; (is_list || escapes) && row < count; row++) {
        GString *text = g_string_truncate(reader->scratch, 0);
        if (vector_is_null(vector, row) ||
            !(is_list || escape_binary(text, vector_text(vector, row))))
            continue;
        if (is_list)
            render_value(text, tree, row, true);
        ((Text *)vector->values)[row] = cursor_keep_text(reader->cursor, text->str, text->len);
    }
}

static void fill_batch(InputReader *reader, Batch *batch) {
    const InputScan *scan = reader->scan;
    int count = batch->row_count;
    for (int i = 0; i < batch->vector_count; i++) {
        if (scan->slots[i] < 0) {
            for (int row = 0; row < count; row++)
                ((int64_t *)batch->vectors[i].values)[row] = reader->row + row + 1;
            continue;
        }
        const Leaf *leaf = scan->source->leaves.items[scan->leaves[i]];
        const VectorTree *tree = reader->trees->pdata[scan->slots[i]];
        for (int depth = 0; depth < leaf->path.count; depth++)
            tree = &tree->children[GPOINTER_TO_INT(leaf->path.items[depth])];
        fill_vector(reader, tree, &batch->vectors[i], count);
    }
    reader->row += count;
}

static bool check_nanoseconds(InputReader *reader, int count, GError **error) {
    const InputScan *scan = reader->scan;
    const TypedFile *file = scan->source->file;
    if (!nanoseconds_read(reader->nanoseconds, reader->cursor, NULL, error))
        return false;
    for (int i = 0; i < scan->decoded_count; i++)
        if (nanoseconds_any(nanoseconds_tree(reader->nanoseconds, i), count))
            return format_refuse_nanoseconds(file->file.name,
                                             typed_column(file, scan->decoded[i])->name, error);
    return true;
}

static bool read_rows(void *state, Batch *batch, GError **error) {
    InputReader *reader = state;
    InputScan *scan = reader->scan;
    const TypedFile *file = scan->source->file;
    VectorTree **trees = (VectorTree **)reader->trees->pdata;
    while (reader->cursor->rows_left == 0) {
        int part = scan->next_part++;
        if (part >= (int)file->part_rows->len)
            return true;
        reader->row = scan->source->first_rows[part];
        if (!cursor_start(reader->cursor, file, part, scan->decoded, scan->decoded_count, error))
            return false;
    }
    for (int i = 0; i < scan->decoded_count; i++)
        tree_reset(trees[i]);
    if (!context_check(scan->source->context, error) ||
        !cursor_read(reader->cursor, trees, &batch->row_count, error) ||
        (file->has_events &&
         !deltas_check_inserts(file->file.name, &trees[scan->decoded_count - 1]->vector,
                               batch->row_count, error)) ||
        (scan->source->refuses_nanoseconds && !check_nanoseconds(reader, batch->row_count, error)))
        return false;
    for (int i = 0; i < scan->decoded_count; i++) {
        normalize_times(reader->cursor, file->zone, trees[i], batch->row_count);
        normalize_maps(trees[i], batch->row_count);
    }
    fill_batch(reader, batch);
    return true;
}

static void free_source(RowSource *rows) {
    typed_file_release(((InputSource *)rows)->file);
}

RowSource *typed_read_input(const Context *context, TypedFile *file, const FilePart *part) {
    Arena *arena = file->arena;
    InputSource *source = ARENA_NEW(arena, InputSource);
    *source = (InputSource){.context = context,
                            .file = file,
                            .keeps_bytes = part->keeps_bytes,
                            .refuses_nanoseconds = part->refuses_nanoseconds,
                            .first_rows = ARENA_ARRAY(arena, int64_t, file->part_rows->len + 1)};
    for (guint i = 0; i < file->part_rows->len; i++)
        source->first_rows[i + 1] = source->first_rows[i] + typed_part_rows(file, (int)i);
    for (int i = 0; i < file->columns.count - (file->has_events ? EVENT_COLUMNS : 0); i++)
        add_leaves(source, typed_column(file, i)->name, typed_column(file, i)->type,
                   (Leaf){.column = i});
    Column number = format_row_number();
    list_append(arena, &source->columns, &number);
    source->source = (RowSource){column_array(arena, source->columns),
                                 source->columns.count,
                                 source->first_rows[file->part_rows->len],
                                 open_scan,
                                 close_scan,
                                 open_reader,
                                 close_reader,
                                 read_rows,
                                 .free = free_source};
    return &source->source;
}
