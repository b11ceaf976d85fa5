#include "base/pages.h"
#include "base/scratch.h"
#include "unit/unit.h"

#include <string.h>

enum { PIECE_BYTES = SLAB_BYTES / 4, PIECES = 13 };

static ScratchPiece put(Scratch *scratch, int byte) {
    g_autofree char *bytes = memset(g_malloc(PIECE_BYTES), byte, PIECE_BYTES);
    ScratchPiece piece;
    assert_true(scratch_put(scratch, bytes, PIECE_BYTES, &piece, NULL));
    return piece;
}

static void assert_holds(const Scratch *scratch, const ScratchPiece *piece, int byte) {
    g_autofree char *expected = memset(g_malloc(PIECE_BYTES), byte, PIECE_BYTES);
    g_autoptr(GString) buffer = g_string_new(NULL);
    assert_memory_equal(scratch_get(scratch, piece, buffer, NULL), expected, PIECE_BYTES);
}

/* The first piece has a slab to itself, and then there are four to a slab. */
TEST(released_slabs_are_used_again_and_the_rest_stay) {
    Resources resources = {NULL, g_get_tmp_dir(), 5 * SLAB_BYTES / 4};
    g_autoptr(Scratch) scratch = scratch_new(&resources);
    g_autoptr(Scratch) other = scratch_new(&resources);
    ScratchPiece pieces[PIECES];
    for (int i = 0; i < PIECES; i++)
        pieces[i] = put(scratch, i);
    scratch_release(scratch, pieces + 1, 3);
    put(other, 100);
    assert_null(put(other, 101).bytes);

    scratch_release(scratch, pieces + 4, 2);
    ScratchPiece reused = put(other, 102);
    assert_ptr_equal(reused.bytes, pieces[1].bytes);
    assert_holds(other, &reused, 102);
    for (int i = 6; i < PIECES; i++)
        assert_holds(scratch, &pieces[i], i);
}

TEST(a_scratch_takes_more_after_all_was_released) {
    g_autoptr(Scratch) scratch = scratch_new(&(Resources){NULL, g_get_tmp_dir(), 4 * SLAB_BYTES});
    for (int i = 0; i < 3; i++) {
        ScratchPiece piece = put(scratch, i);
        assert_holds(scratch, &piece, i);
        scratch_release(scratch, &piece, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(released_slabs_are_used_again_and_the_rest_stay),
        cmocka_unit_test(a_scratch_takes_more_after_all_was_released)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
