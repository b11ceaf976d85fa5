/* Reads JSON in place, without building a tree or allocating. It is the one reader of JSON data. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    JSON_KIND_NULL,
    JSON_KIND_BOOLEAN,
    JSON_KIND_NUMBER,
    JSON_KIND_STRING,
    JSON_KIND_ARRAY,
    JSON_KIND_OBJECT,
} JsonKind;

/* A value's bytes in the text: a string's are those between its quotes. */
typedef struct {
    const char *bytes;
    size_t length;
    JsonKind kind;
    bool escaped; /* a string that holds a backslash */
} JsonValue;

/* Checks the value that starts at `at`, after any white space, and returns its end. NULL when it is
 * malformed or nested deeper than LIMIT_NESTING. Strings may hold raw control characters. */
const char *json_read(const char *at, const char *end, JsonValue *value);

/* A pass over the members of an object or the elements of an array. */
typedef struct {
    const char *at, *end; /* when the walk is over, `at` is past the bracket, or NULL on failure */
    char closer;
    bool lenient;    /* set it to allow NaN, Infinity and a comma before the bracket */
    bool any_escape; /* set it to let a backslash stand before any character, as Hive does */
    bool started;
    int depth;
} JsonWalk;

/* Starts at the object or array that the text begins with, which need not have been checked. */
JsonWalk json_walk(const char *text, size_t length);

/* False at the end, or on malformed text. `key` is not set in an array. */
bool json_next(JsonWalk *walk, JsonValue *key, JsonValue *value);

/* The objects of one file mostly have the same keys in the same order. This remembers what led up
 * to one member's value, so that the next object's need only be compared. Start it zeroed. */
enum { JSON_LEAD_BYTES = 32 };
typedef struct {
    char bytes[JSON_LEAD_BYTES];
    uint8_t length, key_start, key_length;
    int meaning; /* of the key, for the caller; 0 when the key is new */
} JsonLead;

/* One for each of an object's first members, and one for all the others. */
enum { JSON_LEADS = 128 };
typedef struct {
    JsonLead members[JSON_LEADS];
} JsonLeads;

/* json_next for an object's member of this number, from 0. Returns its lead, or NULL for false. */
JsonLead *json_next_like(JsonWalk *walk, JsonLeads *leads, int member, JsonValue *key,
                         JsonValue *value);

/* Writes a string without its escapes, at most string->length bytes, and returns the end. Half a
 * surrogate pair becomes U+FFFD. */
char *json_unescape(const JsonValue *string, char *out);
