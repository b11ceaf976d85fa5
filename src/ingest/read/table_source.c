#include "ingest/read/table_source.h"

typedef struct {
    RowSource source;
    Session *parent;
    const DataFile *file;
    Column columns[];
} TableSource;

/* Its readers take turns to copy a batch of the result. */
typedef struct {
    Session *session;
    Result *result;
    int selected; /* any vector after these is the row's number */
    GMutex lock;
    int64_t rows;
    bool ended;
} TableQuery;

typedef struct {
    TableQuery *query;
    GStringChunk *strings;
} TableReader;

static void close_scan(void *state) {
    TableQuery *query = state;
    result_free(query->result);
    g_clear_pointer(&query->session, session_close);
    g_mutex_clear(&query->lock);
    g_free(query);
}

/* Those that say how a table's files are read. */
static bool copy_settings(Session *from, Session *to, GError **error) {
    static const char *const keys[] = {FORMAT_CUT_SETTING, VALID_WRITES_SETTING};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *value = variables_get(session_variables(from), keys[i]);
        if (value && !session_set(to, keys[i], value, error))
            return false;
    }
    return true;
}

static void *open_scan(RowSource *rows, const int *columns, int count, GError **error) {
    const TableSource *source = (TableSource *)rows;
    TableQuery *query = g_new0(TableQuery, 1);
    g_mutex_init(&query->lock);
    g_autoptr(GString) sql = g_string_new("select ");
    for (int i = 0; i < count && columns[i] < rows->column_count - 1; i++)
        g_string_append_printf(sql, "%s%s", query->selected++ ? ", " : "",
                               file_heading(source->file, columns[i])->sql);
    g_string_append_printf(sql, "%s from %s t", query->selected ? "" : "1", source->file->path);
    if ((query->session = session_open(session_options(source->parent), error)) &&
        copy_settings(source->parent, query->session, error) &&
        (query->result = session_query(query->session, sql->str, error)))
        return query;
    close_scan(query);
    return NULL;
}

static void *open_reader(void *query) {
    TableReader *reader = g_new(TableReader, 1);
    *reader = (TableReader){query, g_string_chunk_new(1 << 16)};
    return reader;
}

static void close_reader(void *reader) {
    g_string_chunk_free(((TableReader *)reader)->strings);
    g_free(reader);
}

static void keep_long_text(TableReader *reader, Vector *vector, int count) {
    Text *texts = vector->values;
    for (int row = 0; row < count; row++)
        if (!vector_is_null(vector, row) && texts[row].length > TEXT_INLINE)
            texts[row].bytes =
                g_string_chunk_insert_len(reader->strings, texts[row].bytes, texts[row].length);
}

static bool read_rows(void *state, Batch *batch, GError **error) {
    TableReader *reader = state;
    TableQuery *query = reader->query;
    g_string_chunk_clear(reader->strings);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&query->lock);
    const Batch *next = NULL;
    bool read = query->ended || query->result->next(query->result, &next, error);
    if ((query->ended = !read || !next))
        return read;
    int count = batch->row_count = next->row_count;
    for (int i = 0; i < query->selected; i++) {
        vector_copy(&batch->vectors[i], &next->vectors[i], count);
        if (vector_holds_text(&batch->vectors[i]))
            keep_long_text(reader, &batch->vectors[i], count);
    }
    for (int row = 0; batch->vector_count > query->selected && row < count; row++)
        ((int64_t *)batch->vectors[query->selected].values)[row] = query->rows + row + 1;
    query->rows += count;
    return true;
}

static void free_source(RowSource *rows) {
    g_free(rows);
}

RowSource *table_source_new(Session *session, const DataFile *file) {
    int count = file->structure->headings.count;
    TableSource *table = g_malloc(sizeof *table + (count + 1) * sizeof(Column));
    table->source =
        (RowSource){table->columns, count + 1,    0,         open_scan,          close_scan,
                    open_reader,    close_reader, read_rows, .free = free_source};
    table->parent = session;
    table->file = file;
    for (int i = 0; i < count; i++)
        table->columns[i] =
            (Column){.name = file_heading(file, i)->name, .type = file_heading(file, i)->type};
    table->columns[count] = format_row_number();
    return &table->source;
}
