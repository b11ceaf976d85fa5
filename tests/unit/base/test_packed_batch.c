#include "base/packed_batch.h"
#include "unit/unit.h"

/* Packs multiples of the unit above a number, with one other value, and returns the bytes taken. */
static size_t round_trip(int count, int64_t least, int64_t unit, int most, int64_t stray) {
    const Column column = {"n", type_of(TYPE_BIGINT), NULL};
    g_autoptr(Batch) batch = batch_new(&column, 1);
    g_autoptr(Batch) copy = batch_new(&column, 1);
    int64_t *values = batch->vectors->values;
    for (int row = 0; row < count; row++)
        values[row] = least + unit * (row % 2 ? most : row % 7);
    values[count - 1] += stray;
    batch->row_count = count;
    g_autoptr(GString) bytes = g_string_new(NULL);
    batch_pack(batch, bytes, &(Holds){0});
    batch_unpack(bytes->str, 0, count, copy->vectors);
    assert_memory_equal(copy->vectors->values, values, count * sizeof *values);
    return bytes->len;
}

TEST(integers_come_back_whatever_their_unit) {
    const int64_t units[] = {1, 100, 1000, 1000000}, leasts[] = {0, -12345, INT64_MIN, 1L << 50};
    const int counts[] = {2, 17, BATCH_ROWS - 1}, mosts[] = {9, 4294, 4295, 65535, 65536};
    for (size_t u = 0; u < G_N_ELEMENTS(units); u++)
        for (size_t l = 0; l < G_N_ELEMENTS(leasts); l++)
            for (size_t c = 0; c < G_N_ELEMENTS(counts); c++)
                for (size_t m = 0; m < G_N_ELEMENTS(mosts); m++)
                    for (int stray = 0; stray < 2; stray++)
                        round_trip(counts[c], leasts[l], units[u], mosts[m], stray);
}

TEST(whole_cents_and_seconds_take_two_bytes) {
    assert_true(round_trip(BATCH_ROWS, 5, 100, 65535, 0) < 3 * BATCH_ROWS);
    assert_true(round_trip(BATCH_ROWS, 5, 1000000, 4000, 0) < 3 * BATCH_ROWS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(integers_come_back_whatever_their_unit),
                                       cmocka_unit_test(whole_cents_and_seconds_take_two_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
