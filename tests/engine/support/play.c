#include "play.h"

#include "dice.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 60 };

typedef struct game {
    troupe all;
    staging how;
    uint64_t dice;
    uint64_t directions[TROUPE_SIZE]; /* dice for what happens to each puppet between frames */
    uint64_t trace_dice;
    tw_world *world;
    puppet *order[TROUPE_SIZE]; /* by spawn */
} game;

static void forget_agent(void *context, tw_agent *agent) {
    puppet *self = tw_agent_actor(agent);
    puppet_require_no_runs(self);
    self->agent = NULL;
}

static void hear_error(void *data, tw_agent *agent, const tw_error *error) {
    puppet_note_result(tw_agent_actor(agent), error->code, error);
}

static bool succeeds(game *self, tw_result result) {
    puppet_note_result(&self->all.puppets[0], result, NULL);
    return result == TW_OK;
}

static void move_to_back(game *self, puppet *actor) {
    size_t at = 0;
    while (self->order[at] != actor) at++;
    for (; at + 1 < TROUPE_SIZE; at++) self->order[at] = self->order[at + 1];
    self->order[at] = actor;
}

static void spawn(game *self, puppet *actor, uint64_t *dice) {
    tw_agent_def def = tw_agent_def_default();
    def.actor = actor;
    def.name = one_in(dice, 4) ? "named" : NULL;
    def.seed = roll(dice, 1000);
    def.seeded = true;
    def.shortcuts = !self->how.no_shortcuts;
    if (self->how.scheduled && one_in(dice, 3)) def.interval = 0.3;
    const puppet *friend = &PICK(dice, self->all.puppets);
    if (self->all.sociable && friend->agent && one_in(dice, 3)) {
        def.board = tw_agent_board(friend->agent);
    } else {
        def.parent = self->all.board;
    }
    tw_tree *tree = PICK(dice, self->all.trees);
    if (!succeeds(self, self->world ? tw_world_spawn(self->world, tree, &def, &actor->agent)
                                    : tw_agent_create(tree, &def, &actor->agent))) {
        return;
    }
    actor->doomed = actor->was_restored = actor->winding_down = false;
    actor->claims = 0;
    actor->ticket = 0;
    move_to_back(self, actor);
    if (def.board || !one_in(dice, 3)) return;
    tw_board *scope = tw_agent_scope(actor->agent, roll(dice, 4));
    succeeds(self, tw_board_watch(scope ? scope : tw_agent_board(actor->agent),
                                  tw_key_of(PICK(dice, puppet_keys)), puppet_watch, actor, NULL));
}

static tw_result make_tree(const tw_host *host, uint64_t seed, size_t which, tw_tree **tree) {
    return which < 2 ? random_tree(host, seed * 2 + which, tree)
                     : edited_random_tree(host, seed * 2, tree);
}

static bool set_up(game *self, uint64_t seed) {
    const tw_host *host = &self->all.host.host;
    if (!succeeds(self, tw_board_create(host, &self->all.board))) return false;
    for (int i = 0; i < 3; i++) {
        tw_key key = tw_key_of(puppet_keys[i]);
        succeeds(self, tw_board_set(self->all.board, key, tw_integer(roll(&self->dice, 4)), NULL));
    }
    for (size_t i = 0; i < COUNT_OF(self->all.trees); i++) {
        if (!succeeds(self, make_tree(host, seed, i, &self->all.trees[i]))) return false;
        assert_in_range(tw_tree_size(self->all.trees[i]), 1, MAX_RANDOM_NODES / 2);
    }
    tw_world_def def = tw_world_def_default();
    def.host = host;
    def.on_error = hear_error;
    return !self->how.in_world || succeeds(self, tw_world_create(&def, &self->world));
}

static void toggle_trace(game *self, tw_agent *agent) {
    if (one_in(&self->trace_dice, 10)) {
        tw_trace_stop(agent);
    } else if (!tw_trace_active(agent) && one_in(&self->trace_dice, 2)) {
        succeeds(self, tw_trace_start(agent, &(tw_trace_def){.capacity = 32, .profile = true}));
    }
}

static void direct(game *self, uint32_t unrest) {
    for (size_t i = 0; i < (self->how.solo ? 1 : TROUPE_SIZE); i++) {
        puppet *actor = &self->all.puppets[i];
        uint64_t *dice = &self->directions[i];
        if (!actor->agent) spawn(self, actor, dice);
        while (one_in(dice, unrest)) puppet_disturb(actor, dice);
        if (actor->agent && self->how.traced) toggle_trace(self, actor->agent);
    }
}

static void begin_turns(game *self) {
    for (size_t i = 0; i < TROUPE_SIZE; i++) {
        self->all.puppets[i].turn++;
        self->all.puppets[i].stopping = false;
    }
}

static void run_frame(game *self, double dt) {
    begin_turns(self);
    if (!self->world) {
        for (size_t i = 0; i < TROUPE_SIZE; i++) {
            if (self->order[i]->agent) puppet_tick(self->order[i], dt);
        }
        return;
    }
    if (self->how.scheduled && one_in(&self->dice, 20)) {
        const tw_tree *old = PICK(&self->dice, self->all.trees);
        self->all.reloading = true;
        succeeds(self, tw_world_reload(self->world, old, PICK(&self->dice, self->all.trees), NULL));
        self->all.reloading = false;
        begin_turns(self);
    }
    tw_budget budget = {0};
    if (self->how.scheduled && one_in(&self->dice, 2)) budget.max_agents = 1 + roll(&self->dice, 3);
    assert_int_equal(tw_world_tick(self->world, dt, &budget, NULL), TW_OK);
}

static void note_board(puppet *actor, const tw_board *board) {
    for (size_t i = 0; board && i < COUNT_OF(puppet_keys); i++) {
        puppet_note_value(actor, puppet_keys[i], tw_board_get(board, tw_key_of(puppet_keys[i])));
    }
}

/* Asking the time brings a sleeper's clock up to date, which would hide a fault if it were usual.
 */
static void observe(puppet *actor, bool with_clock) {
    if (!actor->agent) return;
    puppet_check_statuses(actor);
    for (uint32_t node = 0; node < tw_agent_size(actor->agent); node++) {
        puppet_note(actor, "status", node, tw_agent_status(actor->agent, node));
        note_board(actor, tw_agent_scope(actor->agent, node));
    }
    note_board(actor, tw_agent_board(actor->agent));
    if (!with_clock) return;
    puppet_note(actor, "time", 0, tw_agent_time(actor->agent));
    puppet_note(actor, "draw", 0, tw_agent_random(actor->agent));
}

static void perform(game *self) {
    static const double steps[] = {0.1, 0.1, 0.1, 1.0 / 60, 0.25, 0, 1, 0.0123456789};
    uint32_t unrest = 3 + 4 * roll(&self->dice, 3);
    for (int frame = 1; frame <= FRAMES; frame++) {
        direct(self, unrest);
        run_frame(self, PICK(&self->dice, steps));
        for (size_t i = 0; i < TROUPE_SIZE; i++) observe(&self->all.puppets[i], frame % 20 == 0);
    }
}

static void tear_down(game *self) {
    for (size_t i = 0; i < TROUPE_SIZE; i++) {
        if (self->all.puppets[i].agent) puppet_destroy(&self->all.puppets[i]);
    }
    for (size_t i = 0; i < TROUPE_SIZE; i++) tw_save_free(&self->all.puppets[i].save);
    assert_int_equal(tw_world_destroy(self->world, NULL), TW_OK);
    for (size_t i = 0; i < COUNT_OF(self->all.trees); i++) tw_tree_release(self->all.trees[i]);
    tw_board_release(self->all.board);
    test_host_assert_clean(&self->all.host);
}

review play(uint64_t seed, staging how) {
    static const uint32_t meddling[] = {0, 4, 10, 40};
    game self = {.how = how, .dice = scramble(~seed), .trace_dice = seed};
    troupe *all = &self.all;
    test_host_init(&all->host);
    all->host.host.forget = forget_agent;
    all->host.host.reloaded = puppet_reloaded;
    all->host.host.outline_changed = puppet_reloaded;
    all->host.refuse_at = how.refuse_at;
    all->host.keep_failing = how.keep_failing;
    all->seed = seed;
    all->log = how.log;
    all->sociable = !how.unsociable;
    all->stamina = 2 + roll(&self.dice, 8);
    all->meddling = PICK(&self.dice, meddling);
    for (size_t i = 0; i < TROUPE_SIZE; i++) {
        all->puppets[i] = (puppet){.troupe = all, .dice = scramble(seed * 8 + i)};
        self.directions[i] = scramble(seed * 8 + TROUPE_SIZE + i);
        self.order[i] = &all->puppets[i];
    }
    if (set_up(&self, seed)) perform(&self);
    tear_down(&self);
    return (review){all->hash,  all->puppets[0].hash, all->starts,
                    all->stops, all->host.requests,   all->wind_downs};
}

static void print_tree(uint64_t seed, size_t which) {
    tw_tree *tree = NULL;
    assert_int_equal(make_tree(NULL, seed, which, &tree), TW_OK);
    tw_node_info info;
    int depths[MAX_RANDOM_NODES] = {0};
    for (uint32_t node = 0; tw_tree_node(tree, node, &info); node++) {
        if (node) depths[node] = depths[info.parent] + 1;
        print_error("%3u %*s%s\n", node, depths[node] * 2, "", info.label);
    }
    tw_tree_release(tree);
}

static FILE *transcribe(uint64_t seed, staging how) {
    how.log = tmpfile();
    assert_non_null(how.log);
    play(seed, how);
    assert_int_equal(fseek(how.log, 0, SEEK_SET), 0);
    return how.log;
}

void assert_same_play(uint64_t seed, staging one, staging other) {
    if (play(seed, one).hash == play(seed, other).hash) return;
    for (size_t which = 0; which < 3; which++) print_tree(seed, which);
    FILE *logs[] = {transcribe(seed, one), transcribe(seed, other)};
    char lines[2][100] = {"", ""};
    int number = 0;
    while (strcmp(lines[0], lines[1]) == 0 && fgets(lines[0], sizeof lines[0], logs[0]) &&
           fgets(lines[1], sizeof lines[1], logs[1])) {
        number++;
    }
    (void)fclose(logs[0]);
    (void)fclose(logs[1]);
    fail_msg("seed %" PRIu64 " differs at note %d:\n  %s  %s", seed, number, lines[0], lines[1]);
}

uint64_t seeds_to_try(uint64_t usual) {
    const char *wanted = getenv("TICKWOOD_SEEDS");
    return wanted ? strtoull(wanted, NULL, 10) : usual;
}
