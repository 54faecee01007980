#include "game.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require(condition, #condition)
#define ADD(parent, ...) add_each(b, parent, (const tw_node[]){__VA_ARGS__, TW_NO_NODE})
#define NODE(kind, ...) ADD(tw_make(b, kind, NULL), __VA_ARGS__)
#define WITH(kind, number) tw_make_with(b, kind, tw_constant(number))
#define DEF(...) tw_define(b, &(tw_node_def){.kind = __VA_ARGS__})

bool game_leaves_subtree_out;

static void require(bool holds, const char *condition) {
    if (holds) return;
    (void)fprintf(stderr, "the game needs %s\n", condition);
    abort();
}

static tw_node add_each(tw_builder *b, tw_node parent, const tw_node *children) {
    for (; *children != TW_NO_NODE; children++) tw_add(b, parent, *children);
    return parent;
}

static void begin(tw_call *call, void *data) {
    game *self = data;
    self->open++;
    if (tw_state(call).type == TW_NIL) (void)tw_set_state(call, tw_object(&self->entities[1]));
}

static void end(tw_call *call, void *data, tw_outcome outcome) {
    (void)call, (void)outcome;
    REQUIRE(--((game *)data)->open >= 0);
}

static tw_status work(tw_call *call, void *data) {
    game *self = data;
    REQUIRE(call->dt >= 0);
    int64_t draw = tw_agent_random_between(call->agent, 0, 5);
    self->trail = self->trail * 1000003 + (uint64_t)call->node * 8 + (uint64_t)draw;
    return draw == 0 ? TW_FAILURE : draw == 1 ? TW_SUCCESS : TW_RUNNING;
}

static tw_status doze(tw_call *call, void *data) {
    (void)data;
    return tw_sleep(call, 1);
}

static tw_status tick_both(tw_call *call, void *data) {
    (void)data;
    (void)tw_set_memory(call, tw_string("remembered"));
    tw_status first = tw_tick_child(call, 0);
    return first == TW_RUNNING ? tw_tick_child(call, 1) : first;
}

static tw_node task(tw_builder *b, game *self, const char *name) {
    return DEF(TW_ACTION, .name = name, .start = begin, .resume = begin, .tick = work, .stop = end,
               .data = self);
}

static tw_node make_machine(tw_builder *b, game *self) {
    tw_node machine = tw_make(b, TW_STATE_MACHINE, NULL);
    tw_add_state(b, machine, "calm", task(b, self, NULL), false);
    tw_add_state(b, machine, "alert", DEF(TW_WAIT_FOR, .operand = tw_event("bell", "note")), false);
    return tw_on_success(b, tw_on_success(b, machine, "calm", "alert"), "alert", "calm");
}

static tw_status claim(tw_call *call, void *data) {
    (void)tw_set_state(call, tw_object(&((game *)data)->entities[0]));
    return TW_SUCCESS;
}

static tw_value which_tree(tw_call *call, void *data, tw_value item) {
    (void)call, (void)item;
    return game_leaves_subtree_out ? tw_nil() : tw_pointer(((game *)data)->inner);
}

/* Often in a wind-down, with a claim, and in the tree of a Subtree. */
static tw_tree *make_inner_tree(game *self, const tw_host *host) {
    tw_builder *b = NULL;
    REQUIRE(tw_builder_create(host, &b) == TW_OK);
    tw_node swing = tw_modify(b, WITH(TW_WAIT, 1), TW_UNINTERRUPTIBLE, (tw_operand){0});
    tw_node held = ADD(DEF(TW_HOLD, .tick = claim, .data = self), NODE(TW_SCOPE, swing));
    tw_node cleanup = ADD(WITH(TW_TIMEOUT, 0.25), DEF(TW_ASYNC, .tick = claim, .data = self));
    tw_tree *tree = NULL;
    tw_node root = NODE(TW_SEQUENCER, WITH(TW_WAIT, 1),
                        ADD(WITH(TW_TIMEOUT, 0.5), tw_on_halt(b, held, cleanup)));
    REQUIRE(tw_compile(b, root, &tree, NULL) == TW_OK);
    tw_builder_destroy(b);
    return tree;
}

static tw_tree *make_tree(game *self, const tw_host *host, bool edited) {
    static const tw_mapping mapping = {"foe", "target"};
    tw_builder *b = NULL;
    REQUIRE(tw_builder_create(host, &b) == TW_OK);
    tw_node any = task(b, self, NULL), plain = tw_leaf(b, TW_ACTION, NULL, work, self);
    tw_node walk = task(b, self, "walk");
    if (edited) walk = NODE(TW_SELECTOR, plain, ADD(WITH(TW_TIMEOUT, 3), walk));
    tw_node count = DEF(TW_COMPUTE, .key = edited ? "tally" : "count",
                        .operand = tw_expression(edited ? "foe or note" : "foe and 2.5"));
    tw_node stunned = tw_modify(b, task(b, self, "stunned"), TW_PAUSE_WHILE, tw_expression("stun"));
    tw_node chore = DEF(TW_SERVICE, .operand = tw_constant(1), .tick = work, .data = self);
    tw_node custom = DEF(TW_CUSTOM, .tick = tick_both, .start = begin, .resume = begin, .stop = end,
                         .data = self);
    const tw_node branches[] = {
        NODE(TW_SEQUENCER, plain, walk, WITH(TW_WAIT, 1)),
        NODE(TW_REACTIVE_SELECTOR, ADD(WITH(TW_COOLDOWN, 2), any), DEF(TW_COROUTINE, .tick = doze)),
        NODE(edited ? TW_RANDOM_SELECTOR : TW_RANDOM_SEQUENCER, task(b, self, "drawn"), plain),
        ADD(DEF(TW_PRIORITY_SELECTOR, .reactive = true, .fallback = true), any, plain),
        NODE(TW_ON_OFF_SELECTOR, ADD(WITH(TW_LIMITER, 2), any), ADD(WITH(TW_RETRY, 2), plain)),
        NODE(TW_RACE, ADD(WITH(TW_DELAY, 1), plain), ADD(WITH(TW_TIMEOUT, 2), any)),
        ADD(DEF(TW_SCOPE, .mappings = &mapping, .mapping_count = 1),
            NODE(TW_LOOP_SEQUENCER, count, any)),
        tw_chance_held(b, stunned, tw_constant(0.7), tw_constant(2)),
        ADD(chore, ADD(custom, any, plain)),
        DEF(TW_SUBTREE, .operand = tw_given(which_tree, self)),
        edited ? NODE(TW_SCOPE, count) : make_machine(b, self),
    };
    tw_node root = tw_make(b, TW_PARALLEL, "game");
    for (size_t i = 0; i < sizeof branches / sizeof *branches; i++) {
        tw_add(b, root, NODE(TW_REPEATER, branches[i]));
    }
    tw_tree *tree = NULL;
    REQUIRE(tw_compile(b, root, &tree, NULL) == TW_OK);
    tw_builder_destroy(b);
    return tree;
}

static bool encode_entity(void *data, tw_value object, const tw_value **parts, uint32_t *count,
                          tw_error *error) {
    (void)error;
    game *self = data;
    self->part = tw_integer((char *)object.as.pointer - self->entities);
    *parts = &self->part;
    *count = 1;
    return true;
}

static bool decode_entity(void *data, const tw_value *parts, uint32_t count, tw_value *object,
                          tw_error *error) {
    (void)error;
    if (count != 1 || parts->type != TW_INTEGER || (uint64_t)parts->as.integer >= GAME_ENTITIES) {
        return false;
    }
    *object = tw_object(&((game *)data)->entities[parts->as.integer]);
    return true;
}

void game_open(game *self, const tw_host *host) {
    *self = (game){.codec = {.data = self, .encode = encode_entity, .decode = decode_entity}};
    self->inner = make_inner_tree(self, host);
    self->trees[0] = make_tree(self, host, false);
    self->trees[1] = make_tree(self, host, true);
    REQUIRE(tw_world_create(&(tw_world_def){.host = host, .seed = 3}, &self->world) == TW_OK);
    tw_board *shared = NULL;
    REQUIRE(tw_board_create(host, &shared) == TW_OK);
    const tw_agent_def defs[GAME_AGENTS] = {{.shortcuts = true},
                                            {.name = "slow", .interval = 0.7, .shortcuts = true},
                                            {.board = shared, .shortcuts = true},
                                            {.board = shared}};
    for (int i = 0; i < GAME_AGENTS; i++) {
        tw_tree *tree = self->trees[i == GAME_AGENTS - 1];
        REQUIRE(tw_world_spawn(self->world, tree, &defs[i], &self->agents[i]) == TW_OK);
    }
    tw_board_release(shared);
}

static void put_key(tw_board *board, const char *key, tw_value value) {
    REQUIRE(tw_board_set(board, tw_key_of(key), value, NULL) == TW_OK);
}

void game_play(game *self, int frames) {
    for (int i = 0; i < frames; i++) {
        uint64_t frame = tw_world_frames(self->world);
        tw_budget budget = {.max_agents = frame % 4 == 3 ? 2 : 0};
        tw_result result = tw_world_tick(self->world, 0.25, &budget, NULL);
        REQUIRE(result == TW_OK || result == TW_LIMIT);
        tw_board *board = tw_agent_board(self->agents[frame % GAME_AGENTS]);
        put_key(board, "target", tw_object(&self->entities[frame % GAME_ENTITIES]));
        put_key(board, "unmentioned", tw_string("text"));
        put_key(tw_world_board(self->world), "stun", tw_boolean(frame % 5 < 2));
        REQUIRE(tw_world_send(self->world, tw_key_of("bell"), tw_string("ding")) == TW_OK);
    }
}

void game_close(game *self) {
    REQUIRE(tw_world_destroy(self->world, NULL) == TW_OK);
    REQUIRE(self->open == 0);
    tw_tree_release(self->inner);
    tw_tree_release(self->trees[0]);
    tw_tree_release(self->trees[1]);
}

/* Written from the format's description, so it also checks the library's checksum. */
void game_reseal(unsigned char *save, size_t size) {
    if (size < 24) return;
    for (int i = 0; i < 8; i++) save[12 + i] = (unsigned char)((uint64_t)size >> 8 * i);
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size - 4; i++) {
        sum ^= save[i];
        for (int bit = 0; bit < 8; bit++) sum = (sum >> 1) ^ (0xedb88320U & (0 - (sum & 1)));
    }
    for (int i = 0; i < 4; i++) save[size - 4 + i] = (unsigned char)(~sum >> 8 * i);
}

static tw_save save_game(game *self) {
    tw_save save;
    REQUIRE(tw_world_save(self->world, &self->codec, &save, NULL) == TW_OK);
    return save;
}

static void check_statuses(tw_agent *agent) {
    const tw_tree *tree = tw_agent_outline(agent);
    if (!tree) return;
    uint32_t latest_child[128] = {0};
    REQUIRE(tw_tree_size(tree) <= 128);
    tw_node_info node, parent;
    for (uint32_t index = 1; tw_tree_node(tree, index, &node); index++) {
        if (tw_agent_status(agent, index) != TW_RUNNING) continue;
        REQUIRE(tw_agent_status(agent, node.parent) == TW_RUNNING);
        if (tw_agent_leaving(agent, index)) continue;
        tw_tree_node(tree, node.parent, &parent);
        bool many = parent.kind == TW_PARALLEL || parent.kind == TW_RACE ||
                    parent.kind == TW_CUSTOM || parent.kind == TW_ON_HALT;
        REQUIRE(many || !latest_child[node.parent]);
        latest_child[node.parent] = index;
    }
}

bool game_try_save(game *self, const unsigned char *save, size_t size) {
    tw_save before = save_game(self);
    tw_error error = {0};
    bool of_world = size > 20 && save[20];
    tw_result result = of_world
                           ? tw_world_restore(self->world, save, size, &self->codec, &error)
                           : tw_agent_restore(self->agents[0], save, size, &self->codec, &error);
    for (int frame = 0; result == TW_OK && frame < 3; frame++) {
        for (int i = 0; i < GAME_AGENTS; i++) check_statuses(self->agents[i]);
        game_play(self, 1);
    }
    tw_save after = save_game(self);
    if (result == TW_OK) {
        REQUIRE(tw_world_restore(self->world, after.bytes, after.size, &self->codec, NULL) ==
                TW_OK);
    } else {
        REQUIRE(error.code == result && error.message[0]);
        REQUIRE(before.size == after.size && !memcmp(before.bytes, after.bytes, after.size));
    }
    tw_save_free(&before);
    tw_save_free(&after);
    return result == TW_OK;
}
