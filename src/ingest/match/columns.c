#include "ingest/match/columns.h"

#include "ingest/convert/cell.h"
#include "ingest/convert/mask.h"
#include "ingest/match/names.h"

enum { MOST_LISTED = 60 };

const char *column_last_key(Arena *arena, const Heading *heading) {
    const char *dot = strrchr(heading->name, '.');
    return dot ? names_key(arena, dot + 1) : "";
}

int column_find(Arena *arena, const DataFile *file, const char *name) {
    const char *key = names_key(arena, name);
    for (int pass = 0; pass < 5; pass++) {
        int found = -1, count = 0;
        for (int i = 0; i < file->headings.count; i++) {
            const Heading *heading = file_heading(file, i);
            bool same = pass == 0   ? g_str_equal(heading->name, name)
                        : pass == 1 ? !g_ascii_strcasecmp(heading->name, name)
                        : pass == 2 ? *key && g_str_equal(heading->key, key)
                        : pass == 3 ? *key && g_str_equal(column_last_key(arena, heading), key)
                                    : file->structure->kind == STRUCTURE_DELIMITED &&
                                          g_str_equal(arena_printf(arena, "c%d", i + 1), key);
            bool shadowed = i >= file->structure->headings.count && !*heading->key;
            if (same && !shadowed && count++ == 0)
                found = i;
        }
        if (count)
            return count == 1 ? found : -1;
    }
    return -1;
}

const char *column_shown_name(Arena *arena, const DataFile *file, int position) {
    const char *name = file_heading(file, position)->name;
    bool will_do = !file->structure->doubtful && column_find(arena, file, name) == position;
    return will_do ? name : arena_printf(arena, "c%d", position + 1);
}

const char *columns_describe(Arena *arena, const DataFile *file) {
    int count = file->structure->headings.count;
    if (file->structure->headerless || file->structure->doubtful)
        return count == 1
                   ? "it has no header that skep knows, and one column, c1"
                   : arena_printf(
                         arena, "it has no header that skep knows, so its columns go by c1 to c%d",
                         count);
    GString *list = g_string_new("its columns are ");
    for (int i = 0; i < MIN(file->headings.count, MOST_LISTED); i++) {
        const char *name = file_heading(file, i)->name;
        g_string_append_printf(list, "%s%.60s", i ? ", " : "",
                               mask_looks_personal(field_of(name)) ? "(withheld)" : name);
    }
    if (file->headings.count > MOST_LISTED)
        g_string_append_printf(list, " and %d more", file->headings.count - MOST_LISTED);
    g_autofree char *text = g_string_free(list, FALSE);
    return arena_adopt(arena, g_utf8_make_valid(text, -1));
}

bool column_refuse(const DataFile *file, const char *name, GError **error) {
    g_autoptr(Arena) arena = arena_new();
    int count = 0;
    LIST_EACH (Heading, heading, file->headings)
        count += !g_ascii_strcasecmp(heading->name, name);
    error_set(error, "%s has %s column \"%s\"; %s", file->info.name,
              count > 1 ? "more than one" : "no", name, columns_describe(arena, file));
    return count > 1 && error_hint(error, "name it by its place, such as c1 for the first");
}

bool column_is_mostly_empty(const DataFile *file, const Heading *heading) {
    int most = 0;
    LIST_EACH (Heading, other, file->structure->headings)
        most = MAX(most, other->samples.count);
    return heading->samples.count * 8 < most || !heading->samples.count;
}
