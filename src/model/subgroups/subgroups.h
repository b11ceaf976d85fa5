/* Rows that share an id are a group, and those of a group that also share some keys are a subgroup.
 * Each row learns its subgroup's number, how many its group has, whether it is the first there, and
 * the sum of the others.
 */
#pragma once

#include "base/row_sink.h"
#include "base/rows.h"
#include "base/scratch.h"

enum { SUBGROUP_MOST_KEYS = 3 };
enum {
    SUBGROUP_NUMBER,
    SUBGROUP_COUNT,
    SUBGROUP_IS_FIRST,
    SUBGROUP_OTHERS,
    SUBGROUP_SERIAL,
    SUBGROUP_COLUMNS
};

/* Each int is the position of a column. */
typedef struct {
    int id;                       /* text */
    int keys[SUBGROUP_MOST_KEYS]; /* each stored in up to 4 bytes, as `order` is */
    int key_count;
    int order;
    int amount;       /* stored in up to 8 bytes */
    bool has_serials; /* whether the last column is added: an int that only one subgroup has */
} SubgroupColumns;

static inline int subgroup_added_count(const SubgroupColumns *chosen) {
    return chosen->has_serials ? SUBGROUP_COLUMNS : SUBGROUP_SERIAL;
}

typedef struct Subgroups Subgroups;

/* `columns` are the input's `count`, and then those that are added. They must
 * outlive the result of this call. */
Subgroups *subgroups_new(const Resources *resources, const Column *columns, int count,
                         const SubgroupColumns *chosen);
void subgroups_free(Subgroups *subgroups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subgroups, subgroups_free)

RowSink *subgroups_sink(Subgroups *subgroups);

/* When the sink has had all rows. NULL on failure. */
RowSource *subgroups_finish(Subgroups *subgroups, GError **error);
