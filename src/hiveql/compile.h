/* Resolves a query's names and types, and emits DuckDB SQL that gives Hive's answer. */
#pragma once

#include "base/batch.h"
#include "hiveql/emit/sql.h"
#include "hiveql/script.h"
#include "hiveql/statement.h"

/* What a query needs from one table. */
typedef struct {
    const Table *table;

    /* A DuckDB condition that names only the table's partition columns, or NULL. Partitions that
     * fail it cannot change the answer, so they need not be read. */
    const char *partition_filter;
    List c_functions; /* those that the filter calls, as in Sql */

    List bounds;         /* of Bounds */
    List coarse_columns; /* of integers: timestamps whose nanoseconds cannot change the answer */

    bool names_files; /* a last column, a string, has the location of each row's file */
} TableScan;

typedef struct Plan Plan;

/* The compiler does no I/O; it asks the engine. */
typedef struct {
    void *context;
    const char *database;
    const Variables *variables;
    int64_t now; /* microseconds since 1970, UTC */

    /* Sets *table, to NULL when there is none. False when the catalog cannot be read. */
    bool (*find_table)(void *context, const char *database, const char *name, const Table **table,
                       GError **error);

    /* The names of a database's tables, as a List of char, for a hint. */
    List (*table_names)(void *context, const char *database);

    /* Sets *macro to what a call with so many arguments means in the database, or to NULL when it
     * means a built-in function or nothing. May be NULL. */
    bool (*find_macro)(void *context, const char *database, const char *name, int count,
                       const Macro **macro, GError **error);
    /* A DuckDB table expression for what the script prints when it is given the plan's rows. */
    const char *(*scan_script)(void *context, const Source *source, const Transform *script,
                               const Plan *input, GError **error);

    /* A DuckDB table expression, without an alias, that has the table's columns and then its
     * partition columns, under their own names and with the types of type_duckdb_name. */
    const char *(*scan_table)(void *context, const TableScan *scan, GError **error);

    /* What a column of the table may hold. May be NULL. */
    Holds (*holds)(void *context, const Table *table, int column);

    /* The greatest value, or the least, that a partition column has in any row of the scan, as a
     * DuckDB literal. May be NULL. */
    const char *(*partition_extreme)(void *context, const TableScan *scan, int key, bool greatest,
                                     GError **error);

    /* Asked after the scans: whether the input is so small that Hive would have one reducer, whose
     * groups and windows come out sorted by their keys. May be NULL. */
    bool (*mimics_order)(void *context);
} Environment;

struct Plan {
    Sql sql;      /* one SELECT, whose columns are named c0, c1, ... */
    List columns; /* of Column, named as CREATE TABLE AS names them */
    List headers; /* of char: the names in the hive CLI's header */
    bool ordered; /* the query asks for an order of its rows */
};

/* NULL on failure, with an error that points into `source`. When `target` (of Column) is not empty,
 * the query must have as many columns, and each is cast as INSERT casts it. */
const Plan *compile_query(Arena *arena, const Environment *environment, const Source *source,
                          const Query *query, List target, GError **error);
