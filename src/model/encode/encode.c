/* Each column has a dictionary, and perhaps serials for most of its texts. Threads search it side
 * by side, and take turns to add what it lacked. The dictionaries grow until they fill their
 * memory. After that, a text that they lack is put off: it goes to one of QUEUES queues by its
 * identity, and its row holds minus the queue's number. At the end each queue is numbered by
 * itself, and the rows take their numbers from the queues in turn. */
#include "model/encode/encode.h"

#include "model/dictionary.h"
#include "model/encode/serials.h"
#include "model/encode/values.h"

enum { QUEUES = 64, PIECE_BYTES = 64 << 10 };

/* Texts in the order in which they were put off, and later their numbers. */
typedef struct {
    GString *pending; /* each text is a uint32_t length and its bytes */
    int pending_count;
    GArray *pieces; /* of ScratchPiece; each has at most BATCH_ROWS texts */

    guint next_piece;
    const int32_t *numbers, *numbers_end; /* those of one piece that no row has taken yet */
} Queue;

typedef struct {
    const char *name;
    int position;
    bool is_counted;
    gsize is_begun; /* the next has been chosen */
    Serials *serials;
    Dictionary dictionary;
    Queue queues[QUEUES];
} EncodedColumn;

struct Encoder {
    RowSink sink;
    Resources resources;
    Column *columns; /* of the output */
    int column_count;
    Spool *rows;
    ValueSpools table;
    IdentityKey key;
    GPtrArray *encoded; /* of EncodedColumn */
    Values *values;

    GRWLock searching; /* held alone while a dictionary grows */
    GMutex adding;     /* guards the rest, and additions to the dictionaries */
    int32_t last_number;
    int64_t batch_count;
    size_t dictionary_bytes;
    Scratch *queued; /* NULL until the dictionaries are full */
};

/* One encoded column of a batch. */
typedef struct {
    Vector texts;
    Identity identities[BATCH_ROWS];
    int32_t numbers[BATCH_ROWS];
    int16_t misses[BATCH_ROWS]; /* the rows that were not found, and later those that were new */
    int miss_count;

    uint32_t places[BATCH_ROWS]; /* among the serials */
    int16_t serial_misses[BATCH_ROWS];
    int serial_miss_count;
} Cells;

typedef struct {
    Encoder *encoder;
    ValueWriter *values;
    Cells cells[]; /* for each encoded column */
} Writer;

static void encoded_column_free(void *data) {
    EncodedColumn *column = data;
    serials_free(column->serials);
    dictionary_clear(&column->dictionary);
    for (Queue *queue = column->queues; queue < column->queues + QUEUES; queue++) {
        g_string_free(queue->pending, true);
        g_array_unref(queue->pieces);
    }
    g_free(column);
}

void encoder_free(Encoder *encoder) {
    if (!encoder)
        return;
    g_free(encoder->columns);
    g_ptr_array_unref(encoder->encoded);
    spool_free(encoder->rows);
    value_spools_clear(&encoder->table);
    values_free(encoder->values);
    scratch_free(encoder->queued);
    g_rw_lock_clear(&encoder->searching);
    g_mutex_clear(&encoder->adding);
    g_free(encoder);
}

static void add_columns(Encoder *encoder, const Column *input, const Encoding *encodes) {
    for (int i = 0; i < encoder->column_count; i++) {
        const char *name = input[i].name;
        encoder->columns[i] = (Column){name, encodes[i] ? type_of(TYPE_INT) : input[i].type, NULL};
        if (!encodes[i])
            continue;
        EncodedColumn *column = g_new0(EncodedColumn, 1);
        column->name = name;
        column->position = i;
        column->is_counted = encodes[i] == ENCODE_COUNTED;
        for (Queue *queue = column->queues; queue < column->queues + QUEUES; queue++)
            *queue = (Queue){.pending = g_string_new(NULL),
                             .pieces = g_array_new(false, false, sizeof(ScratchPiece))};
        g_ptr_array_add(encoder->encoded, column);
    }
}

static bool flush_queue(Encoder *encoder, Queue *queue, GError **error) {
    ScratchPiece piece;
    if (!scratch_put(encoder->queued, queue->pending->str, queue->pending->len, &piece, error))
        return false;
    g_array_append_val(queue->pieces, piece);
    g_string_truncate(queue->pending, 0);
    queue->pending_count = 0;
    return true;
}

static bool put_off(Encoder *encoder, EncodedColumn *column, Cells *cells, GError **error) {
    for (int i = 0; i < cells->miss_count; i++) {
        int row = cells->misses[i],
            number = (int)((cells->identities[row].words[1] >> 32) % QUEUES);
        if ((cells->numbers[row] = dictionary_add(&column->dictionary, cells->identities[row], 0)))
            continue;
        const Text *text = vector_text(&cells->texts, row);
        Queue *queue = &column->queues[number];
        g_string_append_len(queue->pending, (const char *)&text->length, sizeof text->length);
        g_string_append_len(queue->pending, text_bytes(text), text->length);
        cells->numbers[row] = -1 - number;
        if ((++queue->pending_count == BATCH_ROWS || queue->pending->len >= PIECE_BYTES) &&
            !flush_queue(encoder, queue, error))
            return false;
    }
    cells->miss_count = 0;
    return true;
}

static void find(const Dictionary *dictionary, const Vector *texts, int count, Cells *cells) {
    cells->miss_count =
        dictionary_find(dictionary, texts, cells->identities, count, cells->numbers, cells->misses);
}

static void find_in_column(Encoder *encoder, EncodedColumn *column, int count, Cells *cells) {
    if (g_once_init_enter(&column->is_begun)) {
        if (encoder->resources.memory >= 2 * SERIALS_BYTES)
            column->serials = serials_new(&cells->texts, count);
        g_once_init_leave(&column->is_begun, true);
    }
    uint64_t others[BATCH_ROWS / 64];
    Vector hashed = cells->texts;
    if (column->serials)
        hashed.valid = others;
    if (!column->serials ||
        serials_place(column->serials, &cells->texts, count, cells->places, others)) {
        identities_of(&encoder->key, &hashed, count, cells->identities);
        g_rw_lock_reader_lock(&encoder->searching);
        find(&column->dictionary, &hashed, count, cells);
        g_rw_lock_reader_unlock(&encoder->searching);
    } else {
        memset(cells->numbers, 0, count * sizeof *cells->numbers);
    }
    if (column->serials)
        cells->serial_miss_count = serials_find(column->serials, cells->places, count,
                                                cells->numbers, cells->serial_misses);
}

static bool check_numbers_left(const Encoder *encoder, GError **error) {
    return encoder->last_number <= INT32_MAX / 16 * 15 ||
           error_set(error, "there are too many distinct values to number");
}

static void add_serial_misses(Encoder *encoder, Serials *serials, Cells *cells) {
    int32_t last = encoder->last_number;
    for (int i = 0; i < cells->serial_miss_count; i++) {
        int16_t row = cells->misses[cells->miss_count] = cells->serial_misses[i];
        cells->numbers[row] = serials_add(serials, cells->places[row], last + 1);
        cells->miss_count += cells->numbers[row] > last;
        last += cells->numbers[row] > last;
    }
    encoder->last_number = last;
}

/* Into a dictionary that has room for the misses. */
static bool add_misses(Encoder *encoder, Dictionary *dictionary, Cells *cells, GError **error) {
    if (!check_numbers_left(encoder, error))
        return false;
    int32_t last = encoder->last_number;
    for (int i = 0; i < cells->miss_count; i++) {
        int16_t row = cells->misses[last - encoder->last_number] = cells->misses[i];
        cells->numbers[row] = dictionary_add(dictionary, cells->identities[row], last + 1);
        last += cells->numbers[row] > last;
    }
    cells->miss_count = last - encoder->last_number;
    encoder->last_number = last;
    return true;
}

static bool keep_values(ValueWriter *values, const EncodedColumn *column, const Cells *cells,
                        int count, int32_t last_number, GError **error) {
    for (const int16_t *row = cells->misses; row < cells->misses + cells->miss_count; row++)
        if (!value_writer_add(values, column->name, vector_text(&cells->texts, *row),
                              cells->numbers[*row], error))
            return false;
    return !column->is_counted ||
           value_writer_count(values, cells->numbers, count, last_number, error);
}

/* Begins the queues instead, if there is no memory for it. */
static bool make_room(Encoder *encoder, Dictionary *dictionary, int more, GError **error) {
    const Resources *resources = &encoder->resources;
    size_t bytes = dictionary_need(dictionary, more);
    if (!bytes || encoder->queued)
        return true;
    if (encoder->dictionary_bytes + bytes + encoder->last_number * values_bytes_each() >
        2 * resources->memory) {
        context_remark(resources->context, "the distinct values spill from memory to %s",
                       resources->folder);
        encoder->queued = scratch_new(&(Resources){resources->context, resources->folder, 0});
        return true;
    }
    encoder->dictionary_bytes += bytes - dictionary->slots.size;
    G_GNUC_UNUSED g_autoptr(GRWLockWriterLocker) locker =
        g_rw_lock_writer_locker_new(&encoder->searching);
    return dictionary_grow(dictionary, bytes, error);
}

/* Sets *rank, which keeps the batches in the order in which they put texts off. */
static bool number_misses(Writer *writer, int64_t *rank, int32_t *last_number, GError **error) {
    Encoder *encoder = writer->encoder;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&encoder->adding);
    for (guint i = 0; i < encoder->encoded->len; i++) {
        EncodedColumn *column = encoder->encoded->pdata[i];
        Cells *cells = &writer->cells[i];
        if (cells->miss_count > 0 &&
            !(make_room(encoder, &column->dictionary, cells->miss_count, error) &&
              (encoder->queued ? put_off(encoder, column, cells, error)
                               : add_misses(encoder, &column->dictionary, cells, error))))
            return false;
        add_serial_misses(encoder, column->serials, cells);
    }
    *rank = encoder->batch_count++;
    *last_number = encoder->last_number;
    return check_numbers_left(encoder, error);
}

static bool write_batch(void *data, const Batch *input, GError **error) {
    Writer *writer = data;
    Encoder *encoder = writer->encoder;
    int count = input->row_count;
    g_autofree Vector *vectors = g_memdup2(input->vectors, input->vector_count * sizeof *vectors);
    for (guint i = 0; i < encoder->encoded->len; i++) {
        EncodedColumn *column = encoder->encoded->pdata[i];
        Cells *cells = &writer->cells[i];
        cells->texts = vectors[column->position];
        cells->miss_count = cells->serial_miss_count = 0;
        vectors[column->position] = (Vector){type_of(TYPE_INT), cells->numbers, cells->texts.valid};
        if (!vector_is_all_null(&cells->texts, count))
            find_in_column(encoder, column, count, cells);
    }
    int64_t rank;
    int32_t last_number;
    bool done = number_misses(writer, &rank, &last_number, error);
    for (guint i = 0; done && i < encoder->encoded->len; i++)
        done = vector_is_all_null(&writer->cells[i].texts, count) ||
               keep_values(writer->values, encoder->encoded->pdata[i], &writer->cells[i], count,
                           last_number, error);
    return done &&
           spool_add(encoder->rows, &(Batch){vectors, input->vector_count, count}, rank, error);
}

static void *open_writer(RowSink *sink) {
    Encoder *encoder = (Encoder *)sink;
    Writer *writer = g_malloc(sizeof *writer + encoder->encoded->len * sizeof(Cells));
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&encoder->adding);
    *writer = (Writer){encoder, value_writer_new(encoder->values)};
    return writer;
}

Encoder *encoder_new(const Resources *resources, const Column *columns, int count,
                     const Encoding *encodes) {
    Encoder *encoder = g_new0(Encoder, 1);
    encoder->sink = (RowSink){open_writer, g_free, write_batch, NULL};
    encoder->resources = *resources;
    encoder->columns = g_new(Column, encoder->column_count = count);
    encoder->encoded = g_ptr_array_new_with_free_func(encoded_column_free);
    g_rw_lock_init(&encoder->searching);
    g_mutex_init(&encoder->adding);
    encoder->key = identity_key_new();
    add_columns(encoder, columns, encodes);
    encoder->rows = spool_new(resources, encoder->columns, count);
    encoder->table = value_spools_new(resources);
    encoder->values = values_new(encoder->table, 0);
    return encoder;
}

RowSink *encoder_sink(Encoder *encoder) {
    return &encoder->sink;
}

/* Returns their number. */
static int read_texts(const char *at, size_t length, Text *texts) {
    int count = 0;
    for (const char *end = at + length; at < end; at += texts[count++].length) {
        uint32_t size;
        memcpy(&size, at, sizeof size);
        at += sizeof size;
        texts[count] = text_of(at, size);
    }
    return count;
}

/* Replaces each piece of texts with a piece of their numbers. */
static bool number_queue(Encoder *encoder, const EncodedColumn *column, Queue *queue,
                         GError **error) {
    if (queue->pending_count > 0 && !flush_queue(encoder, queue, error))
        return false;
    g_auto(Dictionary) dictionary = {0};
    g_autoptr(Values) values = values_new(encoder->table, encoder->last_number);
    ValueWriter *writer = value_writer_new(values);
    Text texts[BATCH_ROWS];
    g_autofree Cells *cells = g_new(Cells, 1);
    cells->texts = (Vector){type_of(TYPE_STRING), texts, NULL};
    for (guint i = 0; i < queue->pieces->len; i++) {
        ScratchPiece *piece = &g_array_index(queue->pieces, ScratchPiece, i);
        const char *bytes = scratch_get(encoder->queued, piece, queue->pending, error);
        if (!bytes)
            return false;
        int count = read_texts(bytes, piece->length, texts);
        identities_of(&encoder->key, &cells->texts, count, cells->identities);
        find(&dictionary, &cells->texts, count, cells);
        size_t need = dictionary_need(&dictionary, cells->miss_count);
        if ((need && !dictionary_grow(&dictionary, need, error)) ||
            !add_misses(encoder, &dictionary, cells, error) ||
            !keep_values(writer, column, cells, count, encoder->last_number, error) ||
            !scratch_put(encoder->queued, cells->numbers, count * sizeof(int32_t), piece, error))
            return false;
    }
    return values_finish(values, error);
}

static bool take_numbers(const Encoder *encoder, EncodedColumn *column, const Batch *batch,
                         GError **error) {
    const Vector *vector = &batch->vectors[column->position];
    int32_t *numbers = vector->values;
    for (int row = 0; row < batch->row_count; row++) {
        if (vector_is_null(vector, row) || numbers[row] > 0)
            continue;
        Queue *queue = &column->queues[-1 - numbers[row]];
        if (queue->numbers == queue->numbers_end) {
            const ScratchPiece *piece =
                &g_array_index(queue->pieces, ScratchPiece, queue->next_piece++);
            if (!(queue->numbers = scratch_get(encoder->queued, piece, queue->pending, error)))
                return false;
            queue->numbers_end = queue->numbers + piece->length / sizeof(int32_t);
        }
        numbers[row] = *queue->numbers++;
    }
    return true;
}

static bool complete_batch(void *data, const Batch *batch, GError **error) {
    const Encoder *encoder = data;
    for (guint i = 0; i < encoder->encoded->len; i++)
        if (!take_numbers(encoder, encoder->encoded->pdata[i], batch, error))
            return false;
    return spool_add(encoder->rows, batch, 0, error);
}

/* Copies the rows to a new spool, with the numbers of the texts that were put off. */
static bool complete_rows(Encoder *encoder, GError **error) {
    g_autoptr(RowSource) rows = spool_rows(encoder->rows);
    encoder->rows = spool_new(&encoder->resources, encoder->columns, encoder->column_count);
    return rows_each_batch(rows, complete_batch, encoder, error);
}

bool encoder_finish(Encoder *encoder, Encoded *encoded, GError **error) {
    for (guint i = 0; i < encoder->encoded->len; i++) {
        EncodedColumn *column = encoder->encoded->pdata[i];
        g_clear_pointer(&column->serials, serials_free);
        dictionary_clear(&column->dictionary);
    }
    if (!values_finish(encoder->values, error))
        return false;
    g_clear_pointer(&encoder->values, values_free);
    for (guint i = 0; encoder->queued && i < encoder->encoded->len; i++) {
        EncodedColumn *column = encoder->encoded->pdata[i];
        for (Queue *queue = column->queues; queue < column->queues + QUEUES; queue++)
            if (!number_queue(encoder, column, queue, error))
                return false;
    }
    if (encoder->queued && !complete_rows(encoder, error))
        return false;
    encoded->rows = spool_rows(g_steal_pointer(&encoder->rows));
    encoded->dictionary = value_spools_rows(&encoder->table);
    return true;
}
