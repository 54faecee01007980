/* Saves and reloads through the C API. Given a folder, it writes the fuzz target's seeds there. */
#include "game.h"
#include "support/stage.h"

#include <stdio.h>
#include <stdlib.h>

static game played;
static tw_save kept;

static tw_save save_of(game *self) {
    tw_save save;
    assert_ok(tw_world_save(self->world, &self->codec, &save, &error));
    return save;
}

static void assert_saves_as(game *self, const tw_save *expected) {
    tw_save save = save_of(self);
    assert_int_equal(save.size, expected->size);
    assert_memory_equal(save.bytes, expected->bytes, save.size);
    tw_save_free(&save);
}

static void a_restored_world_plays_on_as_the_saved_one_does(void **state) {
    game_open(&played, &host.host);
    for (int round = 0; round < 40; round++) {
        game fresh;
        game_open(&fresh, &host.host);
        tw_save save = save_of(&played);
        assert_ok(tw_world_restore(fresh.world, save.bytes, save.size, &fresh.codec, &error));
        assert_saves_as(&fresh, &save);
        tw_save_free(&save);
        played.trail = 0;
        game_play(&played, 7);
        game_play(&fresh, 7);
        assert_int_not_equal(played.trail, 0);
        assert_int_equal(fresh.trail, played.trail);
        game_close(&fresh);
    }
    game_close(&played);
}

static void a_reload_keeps_what_it_finds_and_halts_the_rest(void **state) {
    spawn(NODE(TW_PARALLEL, act("a", "R"), act("b", "R")));
    set("hp", 3);
    assert_tick(TW_RUNNING, "+a a +b b");
    tw_tree *tree = compile(NODE(TW_PARALLEL, check("hp == 3"), act("c", "R"), act("b", "R")));
    assert_ok(tw_agent_reload(agent, tree, &error));
    assert_ptr_equal(tw_agent_tree(agent), tree);
    assert_diary("-a:halted");
    assert_tick(TW_RUNNING, "+c c b");
}

static tw_tree *next_tree;

static void reload_self(tw_call *call) {
    assert_ok(tw_agent_reload(call->agent, next_tree, NULL));
    assert_ptr_not_equal(tw_agent_tree(call->agent), next_tree);
}

static void a_busy_agent_moves_when_its_callback_returns(void **state) {
    spawn(NODE(TW_SEQUENCER, plain("a", "S"), act("b", "R")));
    next_tree = compile(NODE(TW_SEQUENCER, plain("a", "S"), act("c", "R")));
    on_word("a", reload_self);
    assert_tick(TW_WAITING, "a");
    assert_tick(TW_RUNNING, "+c c");
}

static void a_value_without_a_codec_is_refused_by_its_key(void **state) {
    spawn(act("a", "R"));
    put(tw_agent_board(agent), "target", tw_pointer(&host));
    assert_int_equal(tw_agent_save(agent, NULL, &kept, &error), TW_INVALID);
    assert_contains(error.message, "'target'");
    assert_null(kept.bytes);
}

static void the_checksum_is_the_crc_32_of_all_before_it(void **state) {
    assert_ok(tw_agent_save(spawn(wait_seconds(1)), NULL, &kept, NULL));
    unsigned char copy[128];
    assert_in_range(kept.size, 24, sizeof copy);
    memcpy(copy, kept.bytes, kept.size);
    memset(copy + kept.size - 4, 0, 4);
    game_reseal(copy, kept.size);
    assert_memory_equal(copy, kept.bytes, kept.size);
    tw_save_free(&kept);
}

static void a_forged_save_is_refused_or_plays_by_the_rules(void **state) {
    game_open(&played, &host.host);
    game_play(&played, 7);
    kept = save_of(&played);
    unsigned char *forged = malloc(kept.size);
    int accepted = 0;
    for (size_t at = 20; at < kept.size - 4; at++) {
        memcpy(forged, kept.bytes, kept.size);
        forged[at] = (unsigned char)(at % 3 ? forged[at] ^ (1 << at % 8) : (forged[at] + 5) % 7);
        game_reseal(forged, kept.size);
        accepted += game_try_save(&played, forged, kept.size);
    }
    assert_in_range(accepted, 100, kept.size - 100);
    free(forged);
    tw_save_free(&kept);
    game_close(&played);
}

/* Calls `attempt` with its first request refused, then its second, until it needs no more. */
static void assert_each_refusal_changes_nothing(tw_result (*attempt)(void)) {
    tw_save before = save_of(&played);
    long open = played.open, nth = 0;
    for (bool refused = true; refused;) {
        host.refuse_at = host.requests + ++nth;
        tw_result result = attempt();
        refused = test_host_refused(&host);
        host.refuse_at = 0;
        assert_int_equal(result, refused ? TW_NO_MEMORY : TW_OK);
        if (!refused) break;
        assert_int_equal(played.open, open);
        assert_saves_as(&played, &before);
    }
    assert_true(nth > 3);
    tw_save_free(&before);
    game_play(&played, 3);
}

static tw_result save_the_world(void) {
    return tw_world_save(played.world, &played.codec, &kept, &error);
}

static tw_result restore_the_world(void) {
    return tw_world_restore(played.world, kept.bytes, kept.size, &played.codec, &error);
}

static tw_result reload_the_world(void) {
    return tw_world_reload(played.world, played.trees[0], played.trees[1], &error);
}

static tw_result save_one(void) {
    return tw_agent_save(played.agents[0], &played.codec, &kept, &error);
}

static tw_result restore_one(void) {
    return tw_agent_restore(played.agents[0], kept.bytes, kept.size, &played.codec, &error);
}

static tw_result reload_one(void) {
    return tw_agent_reload(played.agents[0], played.trees[0], &error);
}

static void any_allocation_may_fail_and_nothing_changes(void **state) {
    game_leaves_subtree_out = true;
    game_open(&played, &host.host);
    game_play(&played, 6);
    /* The squad is gone by the time of the restore, which must make it again. */
    tw_board *own = tw_agent_board(played.agents[0]), *squad = make_board(NULL);
    put(squad, "plan", tw_string("flank"));
    assert_ok(tw_board_set_parent(own, squad, NULL));
    assert_each_refusal_changes_nothing(save_the_world);
    assert_ok(tw_board_set_parent(own, NULL, NULL));
    assert_each_refusal_changes_nothing(reload_the_world);
    assert_each_refusal_changes_nothing(restore_the_world);
    assert_string_equal(get(own, "plan").as.string, "flank");
    tw_save_free(&kept);
    assert_each_refusal_changes_nothing(save_one);
    assert_each_refusal_changes_nothing(reload_one);
    assert_each_refusal_changes_nothing(restore_one);
    tw_save_free(&kept);
    game_close(&played);
    game_leaves_subtree_out = false;
}

static void a_reload_to_a_tree_of_the_same_size_takes_no_more_memory(void **state) {
    spawn(NODE(TW_SEQUENCER, check("hp"), wait_seconds(1)));
    set("hp", 3);
    tw_tree *tree = compile(NODE(TW_SELECTOR, check("not hp"), wait_seconds(2)));
    size_t before = host.bytes;
    assert_ok(tw_agent_reload(agent, tree, NULL));
    assert_int_equal(host.bytes, before);
}

static bool write_seed(const char *folder, const char *name, tw_result (*save)(void)) {
    char path[512];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = save() == TW_OK ? fopen(path, "wb") : NULL;
    bool written = file && fwrite(kept.bytes, 1, kept.size, file) == kept.size;
    tw_save_free(&kept);
    return file && fclose(file) == 0 && written;
}

int main(int count, char **arguments) {
    if (count > 1) {
        game_open(&played, NULL);
        game_play(&played, 8);
        bool written = write_seed(arguments[1], "world", save_the_world) &&
                       write_seed(arguments[1], "agent", save_one);
        game_close(&played);
        return !written;
    }
    const struct CMUnitTest tests[] = {
        STAGED(a_restored_world_plays_on_as_the_saved_one_does),
        STAGED(a_reload_keeps_what_it_finds_and_halts_the_rest),
        STAGED(a_busy_agent_moves_when_its_callback_returns),
        STAGED(a_value_without_a_codec_is_refused_by_its_key),
        STAGED(the_checksum_is_the_crc_32_of_all_before_it),
        STAGED(a_forged_save_is_refused_or_plays_by_the_rules),
        STAGED(any_allocation_may_fail_and_nothing_changes),
        STAGED(a_reload_to_a_tree_of_the_same_size_takes_no_more_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
