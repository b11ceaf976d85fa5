/* Tables and views that last as long as the engine. A table's rows are in DuckDB's memory or in
 * batches, unless it has a location: then they are the files there, and it cannot be written to. It
 * has no partitions. */
#pragma once

#include "engine/embedded/duckdb/duck.h"
#include "engine/embedded/statement/job.h"

/* Adds an empty table, and keeps its own copy of the definition. Fails when a temporary table has
 * that name. */
bool temporary_create(Job *job, const Table *table, GError **error);

/* Puts `table` in the place of `old`, which is temporary and has the same name. */
void temporary_replace(Job *job, const Table *old, const Table *table);

bool temporary_drop(Job *job, const Table *table, GError **error);
bool temporary_truncate(Job *job, const Table *table, GError **error);
bool temporary_rename(Job *job, const Table *table, const char *database, const char *name,
                      GError **error);

/* Adds the rows of `files`, a List of StoredFile in the table's format. */
bool temporary_load(Job *job, const Table *table, List files, bool overwrite, GError **error);

Temporaries *temporaries_new(void);
void temporaries_free(Temporaries *temporaries);

/* Drops the tables that were made while the engine's analysis ran. */
void temporaries_end_analysis(Embedded *engine);

/* The table, or NULL. */
const Table *temporary_find(const Embedded *engine, const char *database, const char *name);

/* Appends the names of a database's temporary tables. */
void temporary_names(const Job *job, const char *database, List *names);

/* Makes the rows a table in the current database, in place of any temporary table of that name, and
 * takes them. */
void temporary_adopt(Embedded *engine, const char *name, RowSource *rows);

/* See Engine.share. */
RowSource *temporary_share(Embedded *engine, const char *name);

/* A DuckDB table expression for a table without a location, or NULL when it has no rows. */
const char *temporary_scan(Job *job, const Table *table);

/* For such a table, see Environment.holds. */
Holds temporary_holds(Job *job, const Table *table, int column);

/* Rows on their way into a table. A statement stages all of its writes before it commits any, so
 * each reads the tables as they were. `select` must name and type its columns as the table does. */
typedef struct Staged Staged;

Staged *temporary_stage(Job *job, const char *select, DuckMode mode, GError **error);

/* Likewise, but perhaps not in a DuckDB table. */
Staged *temporary_stage_for(Job *job, const Table *table, const char *select, DuckMode mode,
                            GError **error);
bool temporary_commit(Job *job, const Table *table, Staged *staged, bool overwrite, GError **error);

/* The DuckDB table that holds them. */
const char *temporary_staged_name(Arena *arena, const Staged *staged);

/* Frees what was staged and not committed. */
void temporary_discard(Job *job, Staged *staged);
