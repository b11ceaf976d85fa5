#include "format/text/serde/reader.h"

#include "format/json/serde.h"
#include "format/sequence/sequence.h"
#include "format/text/serde/splitter.h"

/* For the estimate of rows that guides the order of joins. */
enum { BYTES_PER_FIELD = 8 };

typedef struct {
    RowSource source;
    const Context *context;
    GHashTable *warnings;
    const Table *table;
    TextSerde serde;
    bool ignores_malformed;
    List files;
    bool *may_cut; /* for each column */
    ScanFile *scan_files;
    GMutex lock; /* guards the misreads here and in the scans */
    Misreads *misreads;
} TextSource;

typedef struct {
    TextSource *source;
    Scanner *scanner; /* one of these two */
    SequenceScan *sequence;
    int *columns; /* the table's column for each vector */
    int field_count;
    int *field_vectors; /* the vectors that come from the files, not from the partition */
    Column *json_keys;  /* likewise */
    Misreads *misreads;
} TextScan;

typedef struct {
    TextScan *scan;
    ScanReader *lines; /* one of these two */
    SequenceReader *sequence;
    GError *failure;
    LineSplitter *splitter;
    Field *fields; /* BATCH_ROWS for each field, when there is a splitter */
    ValueParser parser;
    JsonLeads json_leads; /* a meaning is 2 more than the key's field */
    Records records;
    Misreads *misreads;
} TextReader;

/* With U+FFFD in their place, two different values could become one. */
static void refuse_bytes(TextReader *reader, int column, int record) {
    const TextSource *source = reader->scan->source;
    error_set(&reader->failure, "%s:%" G_GINT64_FORMAT ": %s%s holds bytes that are not UTF-8",
              source->scan_files[reader->records.file].name, reader->records.lines[record],
              column < 0 ? "this line" : "column ",
              column < 0 ? "" : source->source.columns[column].name);
    error_hint(
        &reader->failure,
        "name its encoding, as in ALTER TABLE %s.%s SET SERDEPROPERTIES "
        "('serialization.encoding'='GBK'); "
        "or, to have those bytes replaced by U+FFFD as Hive shows them, SET " FORMAT_LOSSY_SETTING
        "=true",
        source->table->database, source->table->name);
}

static void check_nanoseconds(TextReader *reader, int column, int record) {
    const TextSource *source = reader->scan->source;
    reader->parser.misread &= ~(1U << MISREAD_NANOSECONDS);
    if (reader->failure || source->may_cut[column])
        return;
    g_autofree char *place =
        g_strdup_printf("%s:%" G_GINT64_FORMAT, source->scan_files[reader->records.file].name,
                        reader->records.lines[record]);
    format_refuse_nanoseconds(place, source->source.columns[column].name, &reader->failure);
}

/* `column` is -1 for the whole line. */
static void note_misread(TextReader *reader, int column, int record) {
    if (reader->parser.misread >> MISREAD_NANOSECONDS & 1)
        check_nanoseconds(reader, column, record);
    if (reader->parser.misread >> MISREAD_ENCODING & 1 && !reader->parser.serde->lossy) {
        reader->parser.misread = 0;
        if (!reader->failure)
            refuse_bytes(reader, column, record);
    }
    if (reader->parser.misread)
        misreads_note(reader->misreads, reader->parser.misread, column, reader->records.file,
                      reader->records.lines[record]);
    reader->parser.misread = 0;
}

static void note_bad_line(TextReader *reader, int record) {
    reader->parser.misread |= 1U << MISREAD_LINE;
    note_misread(reader, -1, record);
}

static bool blame_line(const TextReader *reader, int record, GError **error) {
    const Records *records = &reader->records;
    g_prefix_error(error, "%s:%" G_GINT64_FORMAT ": ",
                   reader->scan->source->scan_files[records->file].name, records->lines[record]);
    return false;
}

static void *open_scan(RowSource *rows, const int *columns, int count,
                       GError **error G_GNUC_UNUSED) {
    TextSource *source = (TextSource *)rows;
    TextScan *scan = g_new(TextScan, 1);
    *scan = (TextScan){.source = source,
                       .columns = g_memdup2(columns, count * sizeof *columns),
                       .field_vectors = g_new(int, count),
                       .json_keys = g_new(Column, count),
                       .misreads = misreads_new(source->table, source->scan_files)};
    g_autofree int *wanted = g_new0(int, count + 1);
    for (int i = 0; i < count; i++) {
        if (columns[i] >= source->table->columns.count)
            continue;
        wanted[scan->field_count] = columns[i];
        const char *key = text_serde_json_key(source->table, &rows->columns[columns[i]]);
        scan->json_keys[scan->field_count] = (Column){.name = g_ascii_strdown(key, -1)};
        scan->field_vectors[scan->field_count++] = i;
    }

    const TextSerde *serde = &source->serde;
    Dialect dialect = {.header_lines = serde->header_lines,
                       .footer_lines = serde->footer_lines,
                       .encoding = serde->encoding,
                       .refuses_binary = !serde->encoding};
    int wanted_count = scan->field_count;
    if (serde->kind == SERDE_JSON || line_split_is_needed(serde)) {
        wanted[0] = 0;
        wanted_count = 1;
    } else {
        dialect.delimiter = serde->separators[0];
        dialect.quote = serde->quote;
        dialect.escape = serde->escape;
    }
    if (serde->in_records)
        scan->sequence = sequence_scan_new(source->context, source->scan_files, source->files.count,
                                           serde->encoding);
    else
        scan->scanner = scanner_new(source->context, source->scan_files, source->files.count,
                                    &dialect, wanted, wanted_count);
    return scan;
}

static void close_scan(void *state) {
    TextScan *scan = state;
    TextSource *source = scan->source;
    g_mutex_lock(&source->lock);
    misreads_overlay(source->misreads, scan->misreads);
    g_mutex_unlock(&source->lock);

    scanner_free(scan->scanner);
    sequence_scan_free(scan->sequence);
    for (int i = 0; i < scan->field_count; i++)
        g_free((char *)scan->json_keys[i].name);
    g_free(scan->json_keys);
    g_free(scan->columns);
    g_free(scan->field_vectors);
    g_free(scan->misreads);
    g_free(scan);
}

static void *open_reader(void *state) {
    TextScan *scan = state;
    const TextSource *source = scan->source;
    TextReader *reader = g_new(TextReader, 1);
    *reader = (TextReader){.scan = scan,
                           .lines = scan->scanner ? scanner_reader_new(scan->scanner) : NULL,
                           .sequence = scan->sequence ? sequence_reader_new(scan->sequence) : NULL,
                           .misreads = misreads_new(source->table, source->scan_files)};
    value_parser_init(&reader->parser, &source->serde);
    if (line_split_is_needed(&source->serde)) {
        reader->splitter = line_splitter_new(source->table, &source->serde, NULL);
        reader->fields = g_new(Field, scan->field_count * BATCH_ROWS);
    }
    return reader;
}

static void close_reader(void *state) {
    TextReader *reader = state;
    TextSource *source = reader->scan->source;
    g_mutex_lock(&source->lock);
    misreads_add(reader->scan->misreads, reader->misreads);
    g_mutex_unlock(&source->lock);

    scanner_reader_free(reader->lines);
    sequence_reader_free(reader->sequence);
    g_clear_error(&reader->failure);
    line_splitter_free(reader->splitter);
    value_parser_clear(&reader->parser);
    g_free(reader->fields);
    g_free(reader->misreads);
    g_free(reader);
}

static bool split_lines(TextReader *reader, GError **error) {
    const TextScan *scan = reader->scan;
    for (int row = 0; row < reader->records.count; row++) {
        Field line = reader->records.fields[0][row];
        if (scan->source->serde.kind == SERDE_REGEX) {
            line = value_valid_text(&reader->parser, line);
            note_misread(reader, -1, row);
        }
        const Field *fields;
        if (!line_split(reader->splitter, line, &fields, error))
            return blame_line(reader, row, error);
        if (!fields)
            note_bad_line(reader, row);
        for (int i = 0; i < scan->field_count; i++)
            reader->fields[i * BATCH_ROWS + row] =
                fields ? fields[scan->columns[scan->field_vectors[i]]] : (Field){0};
    }
    return true;
}

static bool fill_from_fields(TextReader *reader, Chunk *chunk, GError **error) {
    const TextScan *scan = reader->scan;
    int count = chunk->batch.row_count = reader->records.count;
    if (reader->splitter && !split_lines(reader, error))
        return false;
    for (int i = 0; i < scan->field_count; i++) {
        int vector = scan->field_vectors[i];
        const Field *fields =
            reader->splitter ? reader->fields + i * BATCH_ROWS : reader->records.fields[i];
        for (int row = 0; row < count;) {
            row = value_parse_rows(&reader->parser, &chunk->columns[vector], fields, row, count);
            note_misread(reader, scan->columns[vector], row - 1);
        }
    }
    return true;
}

static void set_row_null(const TextScan *scan, Chunk *chunk, int row) {
    for (int i = 0; i < scan->field_count; i++)
        tree_set_null(&chunk->columns[scan->field_vectors[i]], row);
}

/* False when the line is not a JSON object. */
static bool parse_json_line(TextReader *reader, Chunk *chunk, int record, Field line) {
    const TextScan *scan = reader->scan;
    int row = chunk->batch.row_count, field = -1;
    set_row_null(scan, chunk, row);
    if (*line.bytes != '{')
        return false;
    JsonWalk walk = json_walk(line.bytes, line.length);
    JsonValue key, value;
    JsonLead *lead;
    for (int i = 0; (lead = json_next_like(&walk, &reader->json_leads, i, &key, &value)); i++) {
        if (!lead->meaning)
            lead->meaning = 2 + json_serde_find(&reader->parser, scan->json_keys, scan->field_count,
                                                &key, field + 1);
        if ((field = lead->meaning - 2) < 0)
            continue;
        int vector = scan->field_vectors[field];
        json_serde_parse(&reader->parser, &chunk->columns[vector], row, &value);
        note_misread(reader, scan->columns[vector], record);
    }
    return walk.at == line.bytes + line.length;
}

static bool fill_from_json(TextReader *reader, Chunk *chunk, GError **error) {
    const TextSource *source = reader->scan->source;
    const Records *records = &reader->records;
    for (int record = 0; record < records->count; record++) {
        Field line = field_trim(records->fields[0][record]);
        if (line.length == 0)
            continue;
        if (!parse_json_line(reader, chunk, record, line)) {
            if (!source->ignores_malformed) {
                error_set(error, "this line is not a whole JSON object");
                error_hint(error,
                           "JsonSerDe reads one object a line; to read other lines as NULLs, "
                           "set the SerDe property ignore.malformed.json to true");
                return blame_line(reader, record, error);
            }
            set_row_null(reader->scan, chunk, chunk->batch.row_count);
            note_bad_line(reader, record);
        }
        chunk->batch.row_count++;
    }
    return true;
}

static bool read_rows(void *state, Batch *batch, GError **error) {
    TextReader *reader = state;
    const TextSource *source = reader->scan->source;
    g_string_chunk_clear(reader->parser.strings);
    while (batch->row_count == 0) {
        if (!(reader->lines ? scanner_read(reader->lines, &reader->records, error)
                            : sequence_read(reader->sequence, &reader->records, error)))
            return false;
        if (reader->records.count == 0)
            return true;
        reader->parser.ascii = reader->records.ascii;
        bool json = source->serde.kind == SERDE_JSON;
        if (!(json ? fill_from_json : fill_from_fields)(reader, (Chunk *)batch, error))
            return false;
    }
    if (reader->failure) {
        g_propagate_error(error, g_steal_pointer(&reader->failure));
        return false;
    }
    const TableFile *file = source->files.items[reader->records.file];
    for (int i = 0; i < batch->vector_count; i++) {
        int key = reader->scan->columns[i] - source->table->columns.count;
        if (key >= 0)
            value_fill_partition(&batch->vectors[i], batch->row_count, file->values[key]);
    }
    return true;
}

static void free_source(RowSource *rows) {
    TextSource *source = (TextSource *)rows;
    misreads_warn(source->context, source->misreads, source->warnings);
    g_mutex_clear(&source->lock);
}

RowSource *serde_read_table(const TableRead *read, GError **error) {
    Arena *arena = read->arena;
    const Table *table = read->table;
    List files = read->files;
    TextSource *source = ARENA_NEW(arena, TextSource);
    if (!text_serde_of(table, &source->serde, error))
        return NULL;
    g_autoptr(LineSplitter) checked = line_splitter_new(table, &source->serde, error);
    if (!checked)
        return NULL;

    int64_t bytes = 0;
    source->scan_files = ARENA_ARRAY(arena, ScanFile, files.count);
    for (int i = 0; i < files.count; i++) {
        source->scan_files[i] = ((const TableFile *)files.items[i])->file;
        bytes += source->scan_files[i].size;
    }
    List all = table_all_columns(arena, table);
    const Column *columns = column_array(arena, all);

    int64_t rows = bytes / BYTES_PER_FIELD / MAX(table->columns.count, 1);
    source->source =
        (RowSource){columns,     all.count,    rows,      open_scan,          close_scan,
                    open_reader, close_reader, read_rows, .free = free_source};
    source->context = read->context;
    source->warnings = read->warnings;
    source->table = table;
    source->ignores_malformed = table_flag(table, "ignore.malformed.json");
    source->files = files;
    source->may_cut = ARENA_ARRAY(arena, bool, table->columns.count);
    for (int i = 0; i < table->columns.count; i++)
        source->may_cut[i] = format_may_cut(read, i);
    source->misreads = arena_adopt(arena, misreads_new(table, source->scan_files));
    g_mutex_init(&source->lock);
    return &source->source;
}
