/* What a column's first values say about the role that it may fill. */
#pragma once

#include "ingest/internal.h"

/* A `listed` name for something that the analysis needs is believed, so that bad cells are reported
 * as such. Any other name must be borne out by the values. */
bool values_fit(const Role *role, const Heading *heading, bool listed);

/* A few columns are known by their values, although their names fit no list or pattern. */
bool values_tell(const Role *role, const Heading *heading);

/* Whether any other column that fits would serve better, as for a till's call numbers. */
bool values_are_poor(const Role *role, const Heading *heading);

/* Ids that have lost digits, which are worse still. */
bool values_are_ruined(const Role *role, const Heading *heading);

/* Whether they say yes or no. */
bool values_are_flags(const Heading *heading);

/* Such as "Discount ($)". */
bool heading_is_discount_in_money(const Heading *heading);

/* Such as "GET /home". */
bool values_are_requests(const Heading *heading);

/* Whole percentages, as small as those of a tax. */
bool values_are_tax_rates(const Heading *heading);

/* Codes such as USD. */
bool values_are_currencies(const Heading *heading);
