/* One hash for a long seeded run. scripts/determinism checks it under several builds. */
#include "support/dice.h"
#include "support/play.h"

/* A change to what nodes do, or to the plays in ../engine/support, moves this. A change that is
 * only meant to be faster, and a change of compiler or machine, must not. */
#define EXPECTED_HASH UINT64_C(0x9472e2f91be93467)

static void a_long_run_has_the_same_hash_everywhere(void **state) {
    uint64_t hash = 0;
    random_trees_are_first_release = true;
    for (uint64_t seed = 1; seed <= 4000; seed++) {
        staging how = {.in_world = seed % 3 != 0, .scheduled = seed % 3 == 1};
        hash = scramble(hash + play(seed, how).hash);
    }
    assert_int_equal(hash, EXPECTED_HASH);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_long_run_has_the_same_hash_everywhere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
