#include "puppet.h"

#include "dice.h"

#include <inttypes.h>
#include <string.h>

const char *const puppet_keys[6] = {"a", "b", "c", "flag", "note", "_own"};
const char *const puppet_events[2] = {"ping", "pong"};

static char thing;

tw_value puppet_value(uint64_t *dice, const char *key) {
    if (one_in(dice, 5)) return tw_nil();
    if (strcmp(key, "flag") == 0) return tw_boolean(one_in(dice, 2));
    if (strcmp(key, "note") == 0 && !one_in(dice, 3)) {
        return one_in(dice, 3) ? tw_object(&thing) : tw_string(one_in(dice, 2) ? "ash" : "elm");
    }
    return one_in(dice, 3) ? tw_float(roll(dice, 7) / 2.0) : tw_integer(roll(dice, 4));
}

void puppet_note(puppet *self, const char *what, uint32_t node, double number) {
    troupe *all = self->troupe;
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    bits = scramble(bits) + node;
    for (const char *letter = what; *letter; letter++) bits = bits * 31 + (unsigned char)*letter;
    self->hash = scramble(self->hash + bits);
    all->hash = scramble(all->hash + self->hash);
    if (!all->log) return;
    (void)fprintf(all->log, "puppet %d: %s %u %.17g\n", (int)(self - all->puppets), what, node,
                  number);
}

void puppet_note_value(puppet *self, const char *what, tw_value value) {
    double otherwise = value.type == TW_STRING ? value.as.string[0] : tw_truthy(value);
    puppet_note(self, what, value.type, tw_to_number(value, otherwise));
}

void puppet_require(const puppet *self, bool holds, const char *rule, uint32_t node) {
    if (!holds) fail_msg("seed %" PRIu64 ", node %u: %s", self->troupe->seed, node, rule);
}

void puppet_note_result(puppet *self, tw_result result, const tw_error *error) {
    if (result == TW_OK) return;
    bool excused = result == TW_NO_MEMORY && test_host_refused(&self->troupe->host);
    puppet_require(self, excused || result == TW_RAISED || result == TW_INVALID,
                   tw_result_text(result), TW_NO_NODE);
    if (error)
        puppet_require(self, error->code == result && *error->message, "an error says why", 0);
    puppet_note(self, "result", error ? error->node : 0, result);
}

void puppet_check_statuses(puppet *self) {
    const tw_tree *tree = tw_agent_outline(self->agent);
    uint8_t running_children[MAX_RANDOM_NODES] = {0};
    tw_node_info info;
    self->winding_down = false;
    for (uint32_t node = tree ? tw_tree_size(tree) : 0;
         node-- && tw_tree_node(tree, node, &info);) {
        bool running = tw_agent_status(self->agent, node) == TW_RUNNING;
        bool leaving = tw_agent_leaving(self->agent, node);
        bool many = info.kind == TW_PARALLEL || info.kind == TW_RACE || info.kind == TW_CUSTOM ||
                    info.kind == TW_ON_HALT;
        puppet_require(self, running || !self->open[node], "a run that ended had its stop", node);
        puppet_require(self, running || !running_children[node], "no child outruns its parent",
                       node);
        puppet_require(self, many || running_children[node] <= 1, "one child runs at a time", node);
        if (running && node && !leaving) running_children[info.parent]++;
        self->winding_down |= leaving;
        self->leaving[node] = false;
        if (leaving) memset(&self->leaving[node], true, info.end - node);
    }
    self->troupe->wind_downs += self->winding_down;
}

void puppet_require_no_runs(const puppet *self) {
    puppet_require(self, !self->claims || self->was_restored, "every claim is released",
                   TW_NO_NODE);
    puppet_require(self, !self->carried, "a run that outlasts a reload is stopped", TW_NO_NODE);
    for (uint32_t node = 0; node < MAX_RANDOM_NODES; node++) {
        puppet_require(self, !self->open[node], "a halt stops every run", node);
    }
}

static void write_key(puppet *self, tw_board *board, uint64_t *dice) {
    const char *key = PICK(dice, puppet_keys);
    tw_value value = puppet_value(dice, key);
    /* Expressions order the first three keys, which is an error if they are unset everywhere. */
    if (board == self->troupe->board && value.type == TW_NIL && !one_in(dice, 8)) return;
    tw_error error;
    puppet_note_result(self, tw_board_set(board, tw_key_of(key), value, &error), &error);
}

void puppet_tick(puppet *self, double dt) {
    tw_error error;
    self->turn++;
    self->stopping = false;
    tw_result result = tw_agent_tick(self->agent, dt, NULL, &error);
    self->turn++;
    self->stopping = false;
    puppet_note_result(self, result, &error);
}

static void request(puppet *self, tw_result (*ask)(tw_agent *, tw_error *)) {
    tw_error error;
    bool busy = tw_agent_busy(self->agent);
    self->stopping = true;
    puppet_note_result(self, ask(self->agent, &error), &error);
    if (busy) return;
    self->stopping = false;
    puppet_require_no_runs(self);
}

static void reload(puppet *self, uint64_t *dice) {
    tw_error error;
    bool busy = tw_agent_busy(self->agent);
    self->reloading++;
    tw_result result = tw_agent_reload(self->agent, PICK(dice, self->troupe->trees), &error);
    self->reloading--;
    puppet_note_result(self, result, &error);
    if (result == TW_OK || !busy) self->stopping = busy;
}

void puppet_reloaded(void *context, tw_agent *agent) {
    puppet *self = tw_agent_actor(agent);
    for (uint32_t node = 0; node < MAX_RANDOM_NODES; node++) self->carried += self->open[node];
    memset(self->open, 0, sizeof self->open);
    memset(self->ticked_in, 0, sizeof self->ticked_in);
    self->winding_down = false;
}

static bool is_open(puppet *self, uint32_t node) {
    if (!self->open[node] && self->carried) {
        self->carried--;
        self->open[node] = true;
    }
    return self->open[node];
}

void puppet_destroy(puppet *self) {
    self->doomed = true;
    request(self, tw_agent_destroy);
}

static void send_event(puppet *self, uint64_t *dice) {
    tw_key event = tw_key_of(PICK(dice, puppet_events));
    puppet_note_result(self, tw_agent_send(self->agent, event, puppet_value(dice, "note")), NULL);
}

static bool encode_thing(void *data, tw_value object, const tw_value **parts, uint32_t *count,
                         tw_error *error) {
    static const tw_value part = {.type = TW_INTEGER, .as.integer = 7};
    *parts = &part;
    *count = 1;
    return true;
}

static bool decode_thing(void *data, const tw_value *parts, uint32_t count, tw_value *object,
                         tw_error *error) {
    *object = tw_object(&thing);
    return count == 1 && parts->as.integer == 7;
}

/* A save may be restored many times, into a later agent of the puppet's, or under another tree. */
static void save_or_restore(puppet *self, uint64_t *dice) {
    static const tw_codec codec = {.encode = encode_thing, .decode = decode_thing};
    if (tw_agent_busy(self->agent) || self->restoring) return;
    tw_error error;
    tw_result result;
    if (self->save.size && one_in(dice, 2)) {
        self->restoring = self->was_restored = true;
        result = tw_agent_restore(self->agent, self->save.bytes, self->save.size, &codec, &error);
        self->restoring = self->stopping = false;
    } else {
        tw_save_free(&self->save);
        result = tw_agent_save(self->agent, &codec, &self->save, &error);
    }
    puppet_require(self, result != TW_INVALID, "every value can be saved", TW_NO_NODE);
    puppet_note_result(self, result, &error);
}

static void disturb_rarely(puppet *target, uint64_t *dice) {
    tw_agent *agent = target->agent;
    target->winding_down = false;
    switch (roll(dice, random_trees_are_first_release ? 15 : 18)) {
    case 15:
    case 16:
    case 17: {
        tw_error error;
        target->stopping |= tw_agent_busy(agent);
        puppet_note_result(target, tw_agent_halt_gently(agent, &error), &error);
        if (target->agent && !tw_agent_busy(agent)) target->stopping = false;
        break;
    }
    case 0:
    case 1: request(target, tw_agent_halt); break;
    case 2: request(target, tw_agent_reset); break;
    case 3: puppet_destroy(target); break;
    case 4: tw_agent_set_paused(agent, true); break;
    case 5: puppet_note(target, "draw", 0, tw_agent_random(agent)); break;
    case 6: puppet_note(target, "time", 0, tw_agent_time(agent)); break;
    case 7:
        if (!tw_agent_busy(agent)) puppet_tick(target, 0.25);
        break;
    case 8:
    case 9:
    case 10: reload(target, dice); break;
    default: save_or_restore(target, dice);
    }
}

void puppet_disturb(puppet *target, uint64_t *dice) {
    if (!target->agent || target->doomed) return;
    tw_agent *agent = target->agent;
    tw_agent_set_paused(agent, false);
    if (target->ticket && one_in(dice, 2)) {
        tw_result result = tw_async_done(agent, target->ticket, one_in(dice, 2), tw_string("ash"));
        puppet_note(target, "done", 0, result);
    }
    tw_board *scope = tw_agent_scope(agent, roll(dice, 8));
    switch (roll(dice, 8)) {
    case 0:
    case 1: send_event(target, dice); break;
    case 2: disturb_rarely(target, dice); break;
    case 3:
        if (target->troupe->sociable) write_key(target, target->troupe->board, dice);
        break;
    default: write_key(target, scope ? scope : tw_agent_board(agent), dice);
    }
}

static void disturb_someone(puppet *self) {
    troupe *all = self->troupe;
    bool other = all->sociable && one_in(&self->dice, 2);
    puppet_disturb(other ? &PICK(&self->dice, all->puppets) : self, &self->dice);
}

static puppet *begin_callback(tw_call *call, const char *what) {
    puppet *self = call->actor;
    puppet_require(self, call->agent == self->agent, "a callback gets its own agent",
                   tw_call_node(call));
    puppet_require(self, tw_agent_busy(call->agent), "an agent in a callback is busy",
                   tw_call_node(call));
    puppet_note(self, what, tw_call_node(call), call->dt);
    puppet_note(self, "at", tw_call_node(call), tw_agent_time(call->agent));
    puppet_note_value(self, "sees", tw_board_get(call->board, tw_key_of("a")));
    return self;
}

static puppet *begin_tick(tw_call *call, const char *what) {
    puppet *self = begin_callback(call, what);
    puppet_require(self, self->ticked_in[tw_call_node(call)] != self->turn, "one tick a turn",
                   tw_call_node(call));
    self->ticked_in[tw_call_node(call)] = self->turn;
    puppet_require(self,
                   !self->winding_down || tw_call_error(call) || self->leaving[tw_call_node(call)],
                   "nothing else is ticked in a wind-down", tw_call_node(call));
    return self;
}

static puppet *begin_leaf(tw_call *call, const char *what, bool hooked) {
    puppet *self = begin_tick(call, what);
    puppet_require(self,
                   hooked ? is_open(self, tw_call_node(call)) : !self->open[tw_call_node(call)],
                   "a tick follows a start", tw_call_node(call));
    puppet_require(self, !self->stopping, "no leaf is ticked after a request", tw_call_node(call));
    return self;
}

static void meddle(puppet *self, tw_call *call) {
    if (!one_in(&self->dice, self->troupe->meddling)) return;
    switch (roll(&self->dice, 8)) {
    case 0: tw_raise(call, "on purpose"); break;
    case 1: write_key(self, call->board, &self->dice); break;
    default: disturb_someone(self);
    }
}

static tw_status answer(puppet *self) {
    if (!one_in(&self->dice, self->troupe->stamina)) return TW_RUNNING;
    if (one_in(&self->dice, 30)) return TW_ERROR;
    return one_in(&self->dice, 3) ? TW_FAILURE : TW_SUCCESS;
}

void puppet_start(tw_call *call, void *data) {
    puppet_require(call->actor, tw_state(call).type == TW_NIL, "a run starts with no state",
                   tw_call_node(call));
    /* A saved run does resume then, to get its stop. */
    const puppet *self = call->actor;
    puppet_require(self, !self->stopping, "no run starts after a request", tw_call_node(call));
    puppet_resume(call, data);
}

void puppet_resume(tw_call *call, void *data) {
    puppet *self = begin_callback(call, "start");
    puppet_require(self, !self->open[tw_call_node(call)], "a start follows a stop",
                   tw_call_node(call));
    puppet_note_value(self, "state", tw_state(call));
    self->open[tw_call_node(call)] = true;
    self->troupe->starts++;
    puppet_note_result(self, tw_set_state(call, puppet_value(&self->dice, "note")), NULL);
    meddle(self, call);
}

void puppet_stop(tw_call *call, void *data, tw_outcome outcome) {
    puppet *self = begin_callback(call, tw_outcome_name(outcome));
    tw_node_info info = {0};
    const tw_tree *outline = tw_agent_outline(call->agent);
    if (outline) tw_tree_node(outline, tw_call_node(call), &info);
    puppet_require(self, is_open(self, tw_call_node(call)), "a stop follows a start",
                   tw_call_node(call));
    for (uint32_t node = tw_call_node(call) + 1; node < info.end; node++) {
        puppet_require(self, !self->open[node], "children stop first", node);
    }
    self->open[tw_call_node(call)] = false;
    self->troupe->stops++;
    puppet_note_value(self, "state", tw_state(call));
    meddle(self, call);
}

void puppet_stop_uninterrupted(tw_call *call, void *data, tw_outcome outcome) {
    const puppet *self = call->actor;
    bool forced = self->stopping || self->restoring || self->reloading || self->troupe->reloading ||
                  tw_call_error(call);
    puppet_require(self, forced || outcome != TW_OUTCOME_HALTED,
                   "the tree never cuts short what is uninterruptible", tw_call_node(call));
    puppet_stop(call, data, outcome);
}

tw_status puppet_acquire(tw_call *call, void *data) {
    puppet *self = begin_tick(call, "acquire");
    if (one_in(&self->dice, 3)) return TW_FAILURE;
    puppet_note_result(self, tw_set_state(call, puppet_value(&self->dice, "note")), NULL);
    self->claims++;
    meddle(self, call);
    return TW_SUCCESS;
}

void puppet_release(tw_call *call, void *data, tw_outcome outcome) {
    puppet *self = begin_callback(call, tw_outcome_name(outcome));
    puppet_require(self, self->claims-- > 0 || self->was_restored, "a release follows a claim",
                   tw_call_node(call));
    puppet_note_value(self, "claim", tw_state(call));
    meddle(self, call);
}

tw_status puppet_async(tw_call *call, void *data) {
    puppet *self = call->actor;
    self->ticket = tw_async_ticket(call);
    puppet_start(call, data);
    if (one_in(&self->dice, 4)) tw_async_done(call->agent, self->ticket, true, tw_integer(1));
    return TW_SUCCESS;
}

tw_value puppet_which(tw_call *call, void *data, tw_value item) {
    puppet *self = begin_callback(call, "which");
    tw_tree *tree = PICK(&self->dice, self->troupe->trees);
    meddle(self, call);
    bool fits = tw_agent_size(call->agent) + tw_tree_size(tree) < MAX_RANDOM_NODES / 3;
    return fits && !one_in(&self->dice, 6) ? tw_pointer(tree) : tw_nil();
}

tw_status puppet_action(tw_call *call, void *data) {
    puppet *self = begin_leaf(call, "action", false);
    meddle(self, call);
    return answer(self);
}

tw_status puppet_hooked_action(tw_call *call, void *data) {
    puppet *self = begin_leaf(call, "hooked action", true);
    puppet_note(self, "hears", tw_call_node(call), tw_received(call, tw_key_of("ping"), NULL));
    meddle(self, call);
    return answer(self);
}

tw_status puppet_condition(tw_call *call, void *data) {
    puppet *self = begin_leaf(call, "condition", false);
    meddle(self, call);
    return one_in(&self->dice, 2) ? TW_SUCCESS : TW_FAILURE;
}

tw_status puppet_coroutine(tw_call *call, void *data) {
    puppet *self = begin_leaf(call, "coroutine", true);
    meddle(self, call);
    tw_value payload;
    switch (roll(&self->dice, 4)) {
    case 0: return tw_sleep(call, roll(&self->dice, 4) * 0.2);
    case 1:
        while (tw_await(call, tw_key_of("ping"), &payload)) puppet_note_value(self, "got", payload);
        return TW_RUNNING;
    default: return answer(self);
    }
}

tw_status puppet_custom(tw_call *call, void *data) {
    puppet *self = begin_leaf(call, "custom", true);
    puppet_note_value(self, "memory", tw_memory(call));
    puppet_note_result(self, tw_set_memory(call, puppet_value(&self->dice, "note")), NULL);
    for (uint32_t child = 0; child < tw_child_count(call); child++) {
        if (one_in(&self->dice, 6)) tw_halt_child(call, child);
        if (one_in(&self->dice, 3)) continue;
        tw_status status = tw_tick_child(call, child);
        puppet_note(self, tw_status_name(status), tw_call_node(call),
                    tw_child_refused(call, child));
        /* A careless node goes on, and the engine must bear that. */
        if ((status == TW_ERROR || status == TW_WAITING) && one_in(&self->dice, 2)) return status;
    }
    meddle(self, call);
    return answer(self);
}

tw_status puppet_chore(tw_call *call, void *data) {
    meddle(begin_tick(call, "chore"), call);
    return TW_SUCCESS;
}

tw_status puppet_test(tw_call *call, void *data) {
    puppet *self = begin_callback(call, "test");
    meddle(self, call);
    return one_in(&self->dice, 3) ? TW_FAILURE : TW_SUCCESS;
}

double puppet_number(tw_call *call, void *data) {
    puppet *self = begin_callback(call, "number");
    meddle(self, call);
    return roll(&self->dice, 4);
}

bool puppet_watch(void *data, tw_board *board, tw_value now, tw_value before, tw_error *error) {
    puppet *self = data;
    puppet_note_value(self, "was", before);
    puppet_note_value(self, "is", now);
    if (!one_in(&self->dice, self->troupe->meddling)) return true;
    if (one_in(&self->dice, 8)) return false;
    disturb_someone(self);
    return true;
}
