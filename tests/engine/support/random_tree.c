#include "random_tree.h"

#include "dice.h"
#include "puppet.h"
#include "puppet_game.h"
#include "tree/kind.h"

bool random_trees_are_first_release;

typedef struct gardener {
    tw_builder *builder;
    uint64_t dice;
    int budget;         /* nodes still to make */
    int edit_in;        /* nodes until an edited tree goes its own way; negative for never */
    uint32_t quiet;     /* in 4: how often a choice keeps to what lets an agent take shortcuts */
    uint32_t gating;    /* one node in this many has a modifier */
    uint32_t lingering; /* one node in this many is uninterruptible; 0 for none */
    bool plain;         /* mostly the nodes that the engine compiles into jumps */
    tw_node leaf;       /* the latest, which may stand in a second place */
} gardener;

static bool quietly(gardener *self) { return roll(&self->dice, 4) < self->quiet; }

static bool plainly(gardener *self) { return self->plain && !one_in(&self->dice, 10); }

static tw_operand random_event(gardener *self) {
    const char *name = PICK(&self->dice, puppet_events);
    return tw_event(name, one_in(&self->dice, 2) ? "note" : NULL);
}

/* The trees of the first release must take no roll for this. */
static bool seeingly(gardener *self) {
    return !random_trees_are_first_release && !quietly(self) && one_in(&self->dice, 2);
}

static tw_operand random_sight(gardener *self) {
    static const char *const sources[] = {
        "actor.mood > 1",     "flag and #actor < a",
        "actor[b] == note",   "min(actor.name, 'b') == actor:name()",
        "echo(note, c) ~= 1", "note == actor.name or echo(actor.friend).mood < 2"};
    return tw_expression(PICK(&self->dice, sources));
}

static tw_operand random_formula(gardener *self) {
    if (seeingly(self)) return random_sight(self);
    static const char *const sources[] = {
        "a > 1",  "b < 2",    "c >= 2",         "a == 0",      "b ~= 1",        "2 > c",
        "a <= b", "not flag", "flag or a == 3", "note == nil", "note == 'ash'", "(_own or 0) < 2",
        "flag",   "c < 2.5",  "a + b > c",      "true",        "b <= 1",        "a > 0",
    };
    return tw_expression(PICK(&self->dice, sources));
}

static tw_operand random_test(gardener *self) {
    if (one_in(&self->dice, 8)) return random_event(self);
    return quietly(self) ? random_formula(self) : tw_test(puppet_test, NULL);
}

/* Whole numbers from 0 to 3, which suit counts, weights and priorities. */
static tw_operand random_count(gardener *self) {
    static const char *const sources[] = {"floor(a)", "floor(b)", "flag and 2 or 1"};
    if (one_in(&self->dice, 2)) return tw_constant(roll(&self->dice, 4));
    if (seeingly(self)) return tw_expression("clamp(actor.mood, 0, #actor)");
    return quietly(self) ? tw_expression(PICK(&self->dice, sources))
                         : tw_computed(puppet_number, NULL);
}

static tw_operand random_seconds(gardener *self) {
    static const double seconds[] = {0, 0.1, 0.25, 0.3, 0.5, 1, 1.0 / 3, 2};
    if (one_in(&self->dice, 6)) return tw_range(0, 1);
    return one_in(&self->dice, 5) ? random_count(self) : tw_constant(PICK(&self->dice, seconds));
}

static tw_operand random_quorum(gardener *self) {
    if (one_in(&self->dice, 2)) return (tw_operand){.type = TW_OPERAND_NONE};
    return one_in(&self->dice, 3) ? tw_all() : random_count(self);
}

/* The kinds come from their rows, so that a new one is tried with no edit here. */
static tw_kind any_kind(gardener *self, bool leaf) {
    tw_kind kinds[TW_KIND_COUNT];
    uint32_t count = 0;
    for (int kind = 0; kind < (random_trees_are_first_release ? TW_CUSTOM + 1 : TW_KIND_COUNT);
         kind++) {
        if ((twi_kind_of((tw_kind)kind)->family == TWI_LEAF) == leaf)
            kinds[count++] = (tw_kind)kind;
    }
    return kinds[roll(&self->dice, count)];
}

static tw_kind random_leaf_kind(gardener *self) {
    static const tw_kind calm[] = {TW_CHECK, TW_CHECK, TW_CHECK,  TW_WAIT,   TW_WAIT,
                                   TW_IDLE,  TW_FAIL,  TW_ACTION, TW_ACTION, TW_COROUTINE};
    static const tw_kind plain[] = {TW_CHECK, TW_CHECK, TW_CONDITION, TW_ACTION, TW_ACTION, TW_DO};
    if (plainly(self)) return PICK(&self->dice, plain);
    if (quietly(self)) return PICK(&self->dice, calm);
    return one_in(&self->dice, 3) ? TW_ACTION : any_kind(self, true);
}

static tw_kind random_branch_kind(gardener *self) {
    static const tw_kind usual[] = {TW_SEQUENCER, TW_SELECTOR, TW_REACTIVE_SEQUENCER,
                                    TW_REACTIVE_SELECTOR};
    if (plainly(self) || one_in(&self->dice, 3)) return PICK(&self->dice, usual);
    return any_kind(self, false);
}

static void choose_callbacks(gardener *self, tw_node_def *def) {
    bool hooked = def->kind == TW_COROUTINE || def->kind == TW_CUSTOM;
    switch (def->kind) {
    case TW_ACTION:
        hooked = one_in(&self->dice, self->plain ? 3 : 2);
        def->tick = hooked ? puppet_hooked_action : puppet_action;
        if (hooked && one_in(&self->dice, 6)) def->tick = NULL;
        break;
    case TW_CATCH: def->tick = one_in(&self->dice, 2) ? puppet_chore : NULL; break;
    case TW_CONDITION: def->tick = puppet_condition; break;
    case TW_COROUTINE: def->tick = puppet_coroutine; break;
    case TW_CUSTOM: def->tick = puppet_custom; break;
    case TW_SUBTREE: def->operand = tw_given(puppet_which, NULL); break;
    case TW_HOLD:
    case TW_ASYNC:
        def->tick = def->kind == TW_HOLD ? puppet_acquire : puppet_async;
        def->stop = def->kind == TW_HOLD ? puppet_release : puppet_stop;
        break;
    default: def->tick = twi_kind_of(def->kind)->needs_tick ? puppet_chore : NULL;
    }
    if (!hooked) return;
    def->start = puppet_start;
    def->stop = puppet_stop;
    if (one_in(&self->dice, 2)) def->resume = puppet_resume;
}

static tw_operand random_operand(gardener *self, twi_role role) {
    switch (role) {
    case TWI_UNUSED: return (tw_operand){.type = TW_OPERAND_NONE};
    case TWI_SECONDS: return random_seconds(self);
    case TWI_QUORUM: return random_quorum(self);
    case TWI_PROBABILITY: return tw_expression("a / 3");
    case TWI_TEST: return random_test(self);
    case TWI_FORMULA: return random_formula(self);
    case TWI_EVENT: return random_event(self);
    default: return random_count(self);
    }
}

static void choose_operands(gardener *self, tw_node_def *def) {
    static const tw_mapping mappings[] = {{"a", "b"}, {"flag", "flag"}, {"note", "_own"}};
    const twi_kind *row = twi_kind_of(def->kind);
    switch (def->kind) {
    case TW_SUBTREE: break;
    case TW_PRIORITY_SELECTOR:
        if (random_trees_are_first_release) break;
        if (one_in(&self->dice, 2)) def->operand = random_seconds(self);
        if (one_in(&self->dice, 2)) def->stickiness = random_count(self);
        break;
    case TW_SET:
        def->key = PICK(&self->dice, puppet_keys);
        def->value = puppet_value(&self->dice, def->key);
        break;
    case TW_COMPUTE:
        def->key = puppet_keys[roll(&self->dice, 3)];
        def->operand = tw_expression(one_in(&self->dice, 2) ? "(a + 1) % 4" : "max(b, c)");
        break;
    case TW_PICK_BEST:
        def->key = "note";
        def->operand = quietly(self) ? tw_expression("not flag and actor.friend")
                                     : tw_given(puppet_list, NULL);
        def->score = quietly(self) ? tw_expression("item ~= note and actor.mood - a")
                                   : tw_given(puppet_score, NULL);
        break;
    case TW_SCOPE:
        def->mappings = mappings;
        def->mapping_count = roll(&self->dice, COUNT_OF(mappings) + 1);
        def->unmapped = (tw_unmapped)roll(&self->dice, 3);
        break;
    default:
        if (row->operand_optional && row->operand != TWI_QUORUM && one_in(&self->dice, 3)) break;
        def->operand = random_operand(self, row->operand);
        def->fail = random_operand(self, row->second_operand);
        if (row->writes_key) def->key = "note";
    }
}

static void choose_options(gardener *self, tw_node_def *def) {
    tw_kind kind = def->kind;
    if (plainly(self)) return;
    def->fallback = !one_in(&self->dice, 5);
    def->reactive = kind == TW_PRIORITY_SELECTOR && one_in(&self->dice, 2);
    def->step = (kind == TW_SEQUENCER || kind == TW_LOOP_SEQUENCER) && one_in(&self->dice, 5);
    def->resume_after_failure = kind == TW_SEQUENCER && one_in(&self->dice, 6);
    def->resume_after_halt = kind == TW_SEQUENCER && one_in(&self->dice, 6);
    def->stop_on_failure = kind == TW_REPEATER && one_in(&self->dice, 2);
    def->spread = kind == TW_SERVICE && !random_trees_are_first_release && one_in(&self->dice, 2);
    def->after_any = kind == TW_COOLDOWN && one_in(&self->dice, 2);
}

static void add_gates(gardener *self, tw_node node) {
    static const tw_modifier gates[] = {TW_WHEN, TW_WHEN, TW_WHILE, TW_WHILE, TW_PAUSE_WHILE};
    while (one_in(&self->dice, self->gating)) {
        if (!one_in(&self->dice, 5)) {
            tw_modifier modifier = PICK(&self->dice, gates);
            tw_modify(self->builder, node, modifier, random_test(self));
        } else if (one_in(&self->dice, 2)) {
            tw_modify(self->builder, node, TW_CHANCE, tw_expression("a / 3"));
        } else {
            tw_chance_held(self->builder, node, tw_constant(0.5), random_seconds(self));
        }
    }
}

static tw_node grow(gardener *self, int depth);

static void add_states(gardener *self, tw_node machine, int depth) {
    static const char *const names[] = {"dawn", "noon", "dusk"};
    uint32_t count = 1 + roll(&self->dice, COUNT_OF(names));
    for (uint32_t i = 0; i < count; i++) {
        tw_node state = grow(self, depth);
        tw_add_state(self->builder, machine, names[i], state, one_in(&self->dice, 4));
    }
    for (uint32_t rules = roll(&self->dice, 5); rules; rules--) {
        const char *from = one_in(&self->dice, 4) ? "*" : names[roll(&self->dice, count)];
        const char *to = names[roll(&self->dice, count)];
        switch (roll(&self->dice, 4)) {
        case 0: tw_on_success(self->builder, machine, from, to); break;
        case 1: tw_on_failure(self->builder, machine, from, to); break;
        default: tw_add_transition(self->builder, machine, from, to, random_test(self));
        }
    }
}

static void add_children(gardener *self, tw_node node, tw_kind kind, int depth) {
    uint32_t count = 1;
    if (kind == TW_ON_HALT) {
        count = 2;
    } else if (twi_kind_of(kind)->family == TWI_COMPOSITE) {
        count = one_in(&self->dice, 10) ? roll(&self->dice, 2) : 2 + roll(&self->dice, 3);
    } else if (twi_kind_of(kind)->takes_many) {
        count += roll(&self->dice, 2);
    }
    bool drawn = kind == TW_RANDOM_SELECTOR || kind == TW_RANDOM_SEQUENCER;
    for (; count; count--) {
        tw_node child = grow(self, depth);
        if ((drawn || kind == TW_PRIORITY_SELECTOR) && !one_in(&self->dice, 4)) {
            tw_modify(self->builder, child, drawn ? TW_WEIGHT : TW_PRIORITY, random_count(self));
        }
        tw_add(self->builder, node, child);
    }
}

static tw_node grow(gardener *self, int depth) {
    if (self->edit_in-- == 0) self->dice = scramble(self->dice);
    bool leaf = self->budget-- <= 0 || depth > 6 || (depth && one_in(&self->dice, 3));
    if (leaf && self->leaf != TW_NO_NODE && one_in(&self->dice, 12)) return self->leaf;
    tw_node_def def = tw_node_def_default(leaf ? random_leaf_kind(self) : random_branch_kind(self));
    choose_callbacks(self, &def);
    choose_operands(self, &def);
    choose_options(self, &def);
    bool lingers = self->lingering && one_in(&self->dice, self->lingering);
    if (lingers && def.stop == puppet_stop) def.stop = puppet_stop_uninterrupted;
    tw_node node = tw_define(self->builder, &def);
    if (lingers) tw_modify(self->builder, node, TW_UNINTERRUPTIBLE, (tw_operand){0});
    add_gates(self, node);
    if (leaf) {
        self->leaf = node;
    } else if (def.kind == TW_STATE_MACHINE) {
        add_states(self, node, depth + 1);
    } else {
        add_children(self, node, def.kind, depth + 1);
    }
    if (!self->lingering || !one_in(&self->dice, 2 * self->lingering)) return node;
    return tw_on_halt(self->builder, node, grow(self, depth + 2));
}

static tw_result plant(const tw_host *host, uint64_t seed, int edit_in, tw_tree **tree) {
    gardener self = {.dice = scramble(seed), .edit_in = edit_in, .leaf = TW_NO_NODE};
    *tree = NULL;
    tw_result result = tw_builder_create(host, &self.builder);
    if (result != TW_OK) return result;
    tw_builder_set_game(self.builder, &puppet_game);
    self.budget = 2 + (int)roll(&self.dice, 30);
    self.quiet = 1 + roll(&self.dice, 4);
    self.plain = one_in(&self.dice, 3);
    self.gating = (self.plain ? 12 : 4) * roll(&self.dice, 4);
    if (!random_trees_are_first_release) self.lingering = 3 * roll(&self.dice, 4);
    result = tw_compile(self.builder, grow(&self, 0), tree, NULL);
    tw_builder_destroy(self.builder);
    return result;
}

tw_result random_tree(const tw_host *host, uint64_t seed, tw_tree **tree) {
    return plant(host, seed, -1, tree);
}

tw_result edited_random_tree(const tw_host *host, uint64_t seed, tw_tree **tree) {
    return plant(host, seed, 1 + (int)(scramble(seed) % 8), tree);
}
