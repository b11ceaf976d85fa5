#include "base/shared_rows.h"

typedef struct {
    RowSource source;
    RowSource *rows;
} SharedRows;

static void *open_scan(RowSource *source, const int *columns, int count, GError **error) {
    RowSource *rows = ((SharedRows *)source)->rows;
    if (!rows)
        error_set(error, "a table that this one is made from has been dropped or changed");
    return !rows ? NULL : rows->scan_open(rows, columns, count, error);
}

static Holds column_holds(const RowSource *source, int column) {
    const RowSource *rows = ((const SharedRows *)source)->rows;
    return rows ? rows_hold(rows, column) : HOLDS_ANY;
}

static void expect_last_scan(RowSource *source) {
    RowSource *rows = ((SharedRows *)source)->rows;
    if (rows && rows->expect_last_scan)
        rows->expect_last_scan(rows);
}

static void clear(void *shared) {
    row_source_free(((SharedRows *)shared)->rows);
}

static void release(RowSource *source) {
    g_atomic_rc_box_release_full(source, clear);
}

RowSource *rows_share(RowSource **rows) {
    if ((*rows)->free != release) {
        SharedRows *shared = g_atomic_rc_box_new(SharedRows);
        *shared = (SharedRows){**rows, *rows};
        shared->source.scan_open = open_scan;
        shared->source.free = release;
        shared->source.holds = column_holds;
        shared->source.expect_last_scan = expect_last_scan;
        *rows = &shared->source;
    }
    return g_atomic_rc_box_acquire(*rows);
}

void rows_withdraw(RowSource *rows) {
    if (rows && rows->free == release)
        g_clear_pointer(&((SharedRows *)rows)->rows, row_source_free);
    row_source_free(rows);
}
