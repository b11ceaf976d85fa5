/* Ids are often a fixed stem and a count, such as 1042 or C-1042. Their numbers are kept in an
 * array by that count, which takes an eighth of a dictionary's memory and needs no hash. Any number
 * of threads may search it while one adds to it. */
#pragma once

#include "base/batch.h"

typedef struct Serials Serials;

/* The most that one takes. */
enum { SERIALS_BYTES = 45 << 20 };

/* Takes the stem from these texts. NULL unless most of them fit it. */
Serials *serials_new(const Vector *texts, int count);
void serials_free(Serials *serials);

/* Sets each row's place, from 1, or 0 for a NULL and for a text of another form. `others` gets a
 * bit for each of the latter. Returns whether there are any. */
bool serials_place(const Serials *serials, const Vector *texts, int count, uint32_t *places,
                   uint64_t others[BATCH_ROWS / 64]);

/* Sets the number of each row that has a place, which was 0. Lists those that it lacks in `misses`,
 * and returns how many. */
int serials_find(const Serials *serials, const uint32_t *places, int count, int32_t *numbers,
                 int16_t *misses);

/* The number at a place. An empty one gets `number`. */
int32_t serials_add(Serials *serials, uint32_t place, int32_t number);
