#include "unit/unit.h"

#include "base/limits.h"
#include "text/json.h"

#include <string.h>

static bool is_json(const char *text) {
    size_t length = strlen(text);
    g_autofree char *exact = g_memdup2(text, length);
    JsonValue value;
    return length && json_read(exact, exact + length, &value) == exact + length;
}

TEST(the_grammar_is_checked) {
    static const char *const good[] = {
        "0",
        "-1.5e+10",
        "true",
        "null",
        "\"a\\\"\\u00e9\"",
        "[]",
        " { }",
        "{\"a\" : [1, {\"b\":false}], \"\":null}",
    };
    static const char *const bad[] = {
        "01",      "1.",        "-",     "1e",         "tru",      "NaN",   "\"a",
        "\"\\x\"", "\"\\u12\"", "\"\\",  "[1,]",       "[,1]",     "[1 2]", "[1}",
        "{\"a\"}", "{\"a\":}",  "{a:1}", "{\"a\":1,}", "{\"a\":1",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++)
        if (!is_json(good[i]))
            fail_msg("%s", good[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        if (is_json(bad[i]))
            fail_msg("%s", bad[i]);
}

TEST(nesting_is_limited) {
    for (int depth = LIMIT_NESTING; depth <= LIMIT_NESTING + 1; depth++) {
        g_autofree char *text = g_strnfill(2 * depth, ']');
        memset(text, '[', depth);
        assert_int_equal(is_json(text), depth == LIMIT_NESTING);
    }
}

TEST(members_come_in_order_without_their_escapes) {
    const char *text = "{\"k\":\"a\\tb\\u4e2d\\ud83d\\ude00\\ud83d\\/\", \"n\":[1, 2]} rest";
    JsonWalk walk = json_walk(text, strlen(text));
    JsonValue key, value;
    char out[64];
    assert_true(json_next(&walk, &key, &value));
    *json_unescape(&value, out) = '\0';
    assert_string_equal(out, "a\tb中😀\ufffd/");
    assert_true(json_next(&walk, &key, &value));
    assert_int_equal(key.length, 1);
    assert_memory_equal(key.bytes, "n", key.length);
    assert_int_equal(value.kind, JSON_KIND_ARRAY);
    assert_int_equal(value.length, strlen("[1, 2]"));
    assert_false(json_next(&walk, &key, &value));
    assert_string_equal(walk.at, " rest");
}

/* Mostly the same members, some of them spelt otherwise or damaged. */
static char *random_object(GRand *dice) {
    static const char *const keys[] = {"\"a\":",
                                       "\"ab\":",
                                       " \"a\" : ",
                                       "\"\\u0061\":",
                                       "\"\":",
                                       "\"a\"",
                                       "\"a key that is too long for any lead\":"};
    static const char *const values[] = {"1",        "\"x\"", " -2.5", "{\"a\":[]}",
                                         "\"\\\"\"", "null",  ""};
    GString *text = g_string_new("{");
    for (int i = 0, count = g_rand_int_range(dice, 0, JSON_LEADS + 9); i < count; i++) {
        bool is_odd = g_rand_int_range(dice, 0, 50) == 0;
        g_string_append_printf(text, "%s%s%s", i ? "," : "",
                               keys[is_odd ? g_rand_int_range(dice, 0, 7) : i % 2],
                               values[g_rand_int_range(dice, 0, 6 + is_odd)]);
    }
    return g_string_free(g_string_append_c(text, '}'), false);
}

static void assert_same_value(const JsonValue *one, const JsonValue *other) {
    assert_ptr_equal(one->bytes, other->bytes);
    assert_int_equal(one->length, other->length);
    assert_int_equal(one->kind, other->kind);
    assert_int_equal(one->escaped, other->escaped);
}

TEST(a_walk_by_leads_finds_what_a_plain_one_does) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    g_autofree JsonLeads *leads = g_new0(JsonLeads, 1);
    int remembered = 0;
    for (int line = 0; line < 3000; line++) {
        g_autofree char *text = random_object(dice);
        JsonWalk plain = json_walk(text, strlen(text)), walk = plain;
        JsonValue keys[2], values[2];
        JsonLead *lead;
        for (int i = 0; (lead = json_next_like(&walk, leads, i, keys, values)); i++) {
            assert_true(json_next(&plain, keys + 1, values + 1));
            assert_same_value(keys, keys + 1);
            assert_same_value(values, values + 1);
            remembered += lead->meaning > 0;
            assert_true(!lead->meaning || lead->meaning == 1 + (int)keys->length);
            lead->meaning = 1 + (int)keys->length;
        }
        assert_false(json_next(&plain, keys + 1, values + 1));
        assert_ptr_equal(walk.at, plain.at);
    }
    assert_true(remembered > 100000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grammar_is_checked),
        cmocka_unit_test(a_walk_by_leads_finds_what_a_plain_one_does),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(members_come_in_order_without_their_escapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
