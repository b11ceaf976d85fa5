#include "ingest/sniff/json_keys.h"

#include "base/limits.h"
#include "format/json/lines.h"
#include "ingest/sniff/structure.h"

/* After each file's first lines, more are skimmed for new keys, up to a number for all files. */
enum { FIRST_LINES = 1000, SKIMMED_LINES = 100000 };

typedef struct {
    Arena *arena;
    Structure *structure;
    GHashTable *headings; /* by name */
    GString *room;
    JsonShapes shapes;
    JsonPicker picker;
} KeySearch;

static void note_key(void *context, const char *key, Field cell) {
    KeySearch *search = context;
    Heading *heading = g_hash_table_lookup(search->headings, key);
    if (!heading && search->structure->headings.count < LIMIT_COLUMNS &&
        g_utf8_validate(key, -1, NULL)) {
        heading = structure_add_heading(search->arena, &search->structure->headings, field_of(key));
        heading->name = arena_strdup(search->arena, key);
        g_hash_table_insert(search->headings, (char *)heading->name, heading);
    }
    if (heading)
        structure_add_sample(search->arena, heading, cell);
}

static bool has_new_shape(KeySearch *search, Field line) {
    search->picker.room = g_string_set_size(search->room, line.length + 1)->str;
    json_line_pick(&search->picker, line, 0);
    return json_shape_is_new(&search->shapes, search->picker.shape);
}

bool json_keys_read(FileSet *set, const DataFile *file, Structure *structure, bool whole,
                    GError **error) {
    structure->kind = STRUCTURE_JSON;
    structure->headings = (List){0};
    g_autoptr(GHashTable) headings = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) room = g_string_new(NULL);
    KeySearch search = {set->arena, structure, headings, .room = room};
    g_autoptr(Scanner) scanner =
        scanner_new(set->context, &file->part.file, 1, &structure->dialect, (int[]){0}, 1);
    scanner_set_progress(scanner, 0, whole);
    g_autoptr(ScanReader) reader = scanner_reader_new(scanner);
    int64_t seen = 0;
    for (Records lines;
         context_check(set->context, error) && scanner_read(reader, &lines, error);) {
        for (int i = 0; i < lines.count; i++) {
            bool skims = !whole && seen >= FIRST_LINES;
            structure->partial = skims;
            if (skims && set->json_lines_skimmed++ >= SKIMMED_LINES)
                return true;
            Field line = cell_trim(lines.fields[0][i]);
            seen += line.length > 0;
            if (line.length && (!skims || has_new_shape(&search, line)))
                json_line_visit(line, note_key, &search);
        }
        if (!lines.count)
            return true;
    }
    return false;
}
