#include "format/json/lines.h"

#include "format/row_hash.h"

enum { MOST_DEPTH = 8 };

/* A meaning of a JsonLead. */
enum { UNWANTED = 1 };

bool json_line_starts(Field line) {
    uint32_t at = 1;
    while (at < line.length && g_ascii_isspace(line.bytes[at]))
        at++;
    return at < line.length && line.bytes[0] == '{' && line.bytes[at] == '"';
}

/* A walk that fails unless the text is an object. */
static JsonWalk walk_object(Field text) {
    JsonWalk walk = json_walk(text.bytes, text.length);
    walk.lenient = true;
    return walk.closer == '}' ? walk : (JsonWalk){0};
}

static Field text_of_value(const JsonValue *value, char **room) {
    if (!value->escaped)
        return (Field){value->bytes, value->kind == JSON_KIND_NULL ? 0 : value->length};
    char *start = *room;
    *room = json_unescape(value, start);
    return (Field){start, *room - start};
}

typedef struct {
    JsonVisitor *visit;
    void *context;
    GString *path;
    char *room;
} Visit;

static void visit_object(Visit *visit, Field object, int depth) {
    GString *path = visit->path;
    size_t parent = path->len;
    JsonWalk walk = walk_object(object);
    for (JsonValue key, value; json_next(&walk, &key, &value); g_string_truncate(path, parent)) {
        Field name = text_of_value(&key, &visit->room), cell = text_of_value(&value, &visit->room);
        g_string_append_len(path, name.bytes, name.length);
        if (value.kind == JSON_KIND_OBJECT && depth < MOST_DEPTH) {
            g_string_append_c(path, '.');
            visit_object(visit, cell, depth + 1);
        } else {
            visit->visit(visit->context, path->str, cell);
        }
    }
}

void json_line_visit(Field line, JsonVisitor *visit, void *context) {
    g_autoptr(GString) path = g_string_new(NULL);
    g_autofree char *room = g_malloc(line.length + 1);
    visit_object(&(Visit){visit, context, path, room}, line, 1);
}

static bool goes_into(Field path, Field key) {
    return path.length > key.length && path.bytes[key.length] == '.' &&
           !memcmp(path.bytes, key.bytes, key.length);
}

static uint32_t add_to_shape(uint32_t shape, Field name) {
    return !name.length ? shape
                        : (shape + name.length + ((guchar)name.bytes[0] << 8) +
                           ((guchar)name.bytes[name.length / 2] << 16) +
                           ((guchar)name.bytes[name.length - 1] << 23)) *
                              2654435761U;
}

/* Gives a member to the column that it is, or to those within it. False if no column could want a
 * member of this name. */
static bool pick_member(JsonPicker *picker, const JsonColumn *columns, int count, Field name,
                        const JsonValue *value, int row) {
    bool is_wanted = false;
    for (const JsonColumn *column = columns; column < columns + count; column++) {
        Field path = column->name;
        if (path.length == name.length && *path.bytes == *name.bytes &&
            !memcmp(path.bytes, name.bytes, name.length)) {
            column->cells[row] = text_of_value(value, &picker->room);
            return true;
        }
        if (!goes_into(path, name))
            continue;
        is_wanted = true;
        if (value->kind != JSON_KIND_OBJECT)
            continue;
        JsonColumn inner = {{path.bytes + name.length + 1, path.length - name.length - 1},
                            column->cells};
        JsonWalk walk = walk_object((Field){value->bytes, value->length});
        for (JsonValue key, member; json_next(&walk, &key, &member);) {
            Field inner_name = text_of_value(&key, &picker->room);
            picker->shape = add_to_shape(picker->shape, inner_name);
            pick_member(picker, &inner, 1, inner_name, &member, row);
        }
    }
    return is_wanted;
}

bool json_line_pick(JsonPicker *picker, Field line, int row) {
    for (int i = 0; i < picker->column_count; i++)
        picker->columns[i].cells[row] = (Field){0};
    picker->shape = 0;
    uint64_t hash = 0;
    JsonWalk walk = walk_object(line);
    JsonValue key, value;
    JsonLead *lead;
    for (int i = 0; (lead = json_next_like(&walk, &picker->leads, i, &key, &value)); i++) {
        Field name = text_of_value(&key, &picker->room);
        picker->shape = add_to_shape(picker->shape, name);
        char *scratch = picker->room;
        if (picker->hashes)
            hash += row_hash_cell(row_hash_column(name), text_of_value(&value, &scratch));
        if (lead->meaning != UNWANTED &&
            !pick_member(picker, picker->columns, picker->column_count, name, &value, row))
            lead->meaning = UNWANTED;
    }
    if (picker->hashes)
        picker->hashes[row] = hash;
    return walk.at == line.bytes + line.length - (line.bytes[line.length - 1] == ',');
}
