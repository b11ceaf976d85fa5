/* Rows that their owner lends to others, who then see them as a view sees a table. */
#pragma once

#include "base/rows.h"

/* Returns a hold on *rows, which may be replaced by such a hold too. */
RowSource *rows_share(RowSource **rows);

/* For their owner: frees the rows, which may be NULL. A scan of any hold on them then fails. */
void rows_withdraw(RowSource *rows);
