/* Quick loads and saves as text, from C, also while each allocation fails in turn. */
#include "support/host.h"

#include <string.h>

typedef struct game {
    test_host host;
    tw_tree *tree;
    tw_world *world;
} game;

static tw_agent *spawn_named(game *self, const char *name, tw_board *board) {
    tw_agent_def def = tw_agent_def_default();
    def.name = name;
    def.board = board;
    tw_agent *agent = NULL;
    (void)tw_world_spawn(self->world, self->tree, &def, &agent);
    return agent;
}

static tw_agent *respawn(void *data, tw_world *world, const tw_missing_agent *missing,
                         tw_error *error) {
    return spawn_named(data, missing->name, missing->board);
}

static void open_game(game *self) {
    test_host_init(&self->host);
    tw_builder *builder = NULL;
    assert_int_equal(tw_builder_create(&self->host.host, &builder), TW_OK);
    assert_int_equal(tw_compile(builder, tw_make(builder, TW_IDLE, NULL), &self->tree, NULL),
                     TW_OK);
    tw_builder_destroy(builder);
    const tw_world_def def = {.host = &self->host.host};
    assert_int_equal(tw_world_create(&def, &self->world), TW_OK);
}

static bool is_as_saved(game *self, const tw_save *text) {
    tw_save now;
    assert_int_equal(tw_world_save(self->world, NULL, &now, NULL), TW_OK);
    assert_int_equal(tw_save_as_text(&now, NULL), TW_OK);
    assert_int_equal(strlen((const char *)now.bytes), now.size);
    bool same = strcmp((const char *)now.bytes, (const char *)text->bytes) == 0;
    tw_save_free(&now);
    return same;
}

static tw_save save_as_text(game *self) {
    tw_save save;
    assert_int_equal(tw_world_save(self->world, NULL, &save, NULL), TW_OK);
    assert_int_equal(tw_save_as_text(&save, NULL), TW_OK);
    return save;
}

static void a_quick_load_is_whole_or_changes_nothing(void **state) {
    game self;
    open_game(&self);
    tw_agent *ann = spawn_named(&self, "ann", NULL);
    tw_agent *bob = spawn_named(&self, "bob", tw_agent_board(ann));
    tw_agent *cat = spawn_named(&self, "cat", NULL);
    assert_int_equal(tw_agent_set_interval(ann, 2), TW_OK);
    assert_int_equal(tw_agent_set_interval(cat, -1), TW_INVALID);
    assert_int_equal(tw_world_tick(self.world, 0.25, NULL, NULL), TW_OK);
    assert_int_equal(tw_world_send(self.world, tw_key_of("bell"), tw_string("noon")), TW_OK);
    tw_agent_wake(ann);
    tw_save saved = save_as_text(&self);
    assert_int_equal(tw_agent_destroy(ann, NULL), TW_OK);
    assert_int_equal(tw_agent_destroy(bob, NULL), TW_OK);
    spawn_named(&self, "eve", NULL);
    tw_save later = save_as_text(&self);

    const tw_spawner spawner = {&self, respawn};
    tw_result result = TW_NO_MEMORY;
    for (size_t failing = 1; result != TW_OK; failing++) {
        self.host.refuse_at = self.host.requests + failing;
        result = tw_world_quick_load(self.world, saved.bytes, saved.size, NULL, &spawner, NULL);
        self.host.refuse_at = 0;
        assert_true(is_as_saved(&self, result == TW_OK ? &saved : &later));
    }
    size_t cursor = 0;
    assert_true(tw_agent_interval(tw_world_next(self.world, &cursor)) == 2);

    tw_save_free(&saved);
    tw_save_free(&later);
    assert_int_equal(tw_world_destroy(self.world, NULL), TW_OK);
    tw_tree_release(self.tree);
    test_host_assert_clean(&self.host);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_quick_load_is_whole_or_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
