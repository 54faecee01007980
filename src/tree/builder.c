#include "tree/builder.h"

tw_operand tw_constant(double number) {
    return (tw_operand){.type = TW_OPERAND_CONSTANT, .min = number, .max = number};
}

tw_operand tw_range(double min, double max) {
    return (tw_operand){.type = TW_OPERAND_RANGE, .min = min, .max = max};
}

tw_operand tw_all(void) { return (tw_operand){.type = TW_OPERAND_ALL}; }

tw_operand tw_expression(const char *source) {
    return (tw_operand){.type = TW_OPERAND_EXPRESSION, .text = source};
}

tw_operand tw_computed(tw_number_fn fn, void *data) {
    return (tw_operand){.type = TW_OPERAND_NUMBER_FN, .number = fn, .data = data};
}

tw_operand tw_given(tw_value_fn fn, void *data) {
    return (tw_operand){.type = TW_OPERAND_VALUE_FN, .value = fn, .data = data};
}

tw_operand tw_test(tw_tick_fn fn, void *data) {
    return (tw_operand){.type = TW_OPERAND_TEST_FN, .test = fn, .data = data};
}

tw_operand tw_event(const char *event, const char *key) {
    return (tw_operand){.type = TW_OPERAND_EVENT, .text = event, .key = key};
}

tw_node_def tw_node_def_default(tw_kind kind) {
    return (tw_node_def){.kind = kind, .fallback = true};
}

tw_result tw_builder_create(const tw_host *host, tw_builder **builder) {
    host = twi_host(host);
    twi_pool *pool = twi_pool_create(host);
    *builder = pool ? twi_alloc(host, sizeof **builder) : NULL;
    if (!*builder) {
        twi_pool_release(pool);
        return TW_NO_MEMORY;
    }
    (*builder)->pool = pool;
    (*builder)->arena.host = host;
    return TW_OK;
}

void tw_builder_destroy(tw_builder *builder) {
    if (!builder) return;
    const tw_host *host = builder->arena.host;
    twi_pool_release(builder->pool);
    twi_arena_free(&builder->arena);
    twi_free(host, builder->drafts, builder->capacity * sizeof *builder->drafts);
    twi_free(host, builder, sizeof *builder);
}

const tw_error *tw_builder_error(const tw_builder *builder) {
    return builder->error.code == TW_OK ? NULL : &builder->error;
}

tw_result twi_blame(tw_error *error, tw_result code, tw_node node, const char *label) {
    if (!error || code == TW_NO_MEMORY) return code;
    tw_error cause = *error;
    twi_fail(error, code, "%.120s%s %s", label, cause.column ? ":" : "", cause.message);
    error->node = node;
    error->column = cause.column;
    return code;
}

/* Completes the message that is in the builder's error. */
static tw_node reject_draft(tw_builder *builder, tw_node node) {
    twi_blame(&builder->error, builder->error.code, node, twi_draft_label(&builder->drafts[node]));
    return TW_NO_NODE;
}

tw_node twi_reject_with(tw_builder *builder, tw_node node, const char *reason) {
    twi_fail(&builder->error, TW_INVALID, "%s", reason);
    return reject_draft(builder, node);
}

bool twi_accepts_node(tw_builder *builder, tw_node node) {
    if (builder->error.code != TW_OK) return false;
    if (node < builder->count) return true;
    twi_fail(&builder->error, TW_INVALID, "%u is not a node of this builder; use one that it made",
             node);
    return false;
}

/* A spec is half of a node's memory, and most of a large tree's are alike. NULL after a failure. */
static const twi_spec *find_spec(tw_builder *builder, const tw_node_def *def) {
    uint32_t hash = ((uint32_t)(uintptr_t)def->data + (uint32_t)def->kind) * 0x9E3779B1U;
    const twi_spec **recent = &builder->recent[(hash >> 16) % TWI_RECENT_SPECS];
    if (*recent && twi_spec_serves(*recent, builder->pool, def)) return *recent;
    twi_spec *spec = NULL;
    tw_result result = twi_spec_create(builder->pool, def, &spec, &builder->error);
    if (result == TW_OK) return *recent = spec;
    const char *label =
        spec ? twi_draft_label(&(twi_draft){.spec = spec, .name = def->name}) : "a node";
    twi_blame(&builder->error, result, builder->count, label);
    return NULL;
}

tw_node tw_define(tw_builder *builder, const tw_node_def *def) {
    if (builder->error.code != TW_OK) return TW_NO_NODE;
    if (!twi_reserve(builder->arena.host, &builder->drafts, &builder->capacity, builder->count + 1,
                     sizeof *builder->drafts)) {
        twi_no_memory(&builder->error);
        return TW_NO_NODE;
    }
    twi_draft *draft = &builder->drafts[builder->count];
    draft->spec = find_spec(builder, def);
    if (!draft->spec) return TW_NO_NODE;
    if (!twi_pool_text(builder->pool, def->name, &draft->name)) {
        twi_no_memory(&builder->error);
        return TW_NO_NODE;
    }
    return builder->count++;
}

tw_node tw_leaf(tw_builder *builder, tw_kind kind, const char *name, tw_tick_fn tick, void *data) {
    tw_node_def def = tw_node_def_default(kind);
    def.name = name;
    def.tick = tick;
    def.data = data;
    return tw_define(builder, &def);
}

tw_node tw_make(tw_builder *builder, tw_kind kind, const char *name) {
    return tw_leaf(builder, kind, name, NULL, NULL);
}

tw_node tw_make_with(tw_builder *builder, tw_kind kind, tw_operand operand) {
    tw_node_def def = tw_node_def_default(kind);
    def.operand = operand;
    return tw_define(builder, &def);
}

static tw_node append_part(tw_builder *builder, tw_node node, twi_part_type type, twi_part part) {
    twi_part *copy = twi_arena_take(&builder->arena, 1, sizeof *copy);
    if (!copy) {
        twi_no_memory(&builder->error);
        return TW_NO_NODE;
    }
    *copy = part;
    twi_parts *parts = &builder->drafts[node].parts[type];
    *(parts->last ? &parts->last->next : &parts->first) = copy;
    parts->last = copy;
    parts->count++;
    return node;
}

tw_node tw_add(tw_builder *builder, tw_node parent, tw_node child) {
    if (!twi_accepts_node(builder, parent) || !twi_accepts_node(builder, child)) return TW_NO_NODE;
    const twi_draft *draft = &builder->drafts[parent];
    const twi_kind *row = draft->spec->row;
    if (row->family == TWI_LEAF) {
        return twi_reject_with(builder, parent, "is a leaf and takes no children; use a composite");
    }
    if (row->takes_states) {
        return twi_reject_with(builder, parent, "takes states, not children; use tw_add_state");
    }
    if (row->family == TWI_DECORATOR && !row->takes_many && draft->parts[TWI_CHILDREN].count) {
        return twi_reject_with(builder, parent, "takes one child; put several in a Sequencer");
    }
    return append_part(builder, parent, TWI_CHILDREN, (twi_part){.child.node = child});
}

static bool make_term(tw_builder *builder, tw_node node, tw_operand operand, twi_role role,
                      const twi_term **term) {
    if (twi_term_create(builder->pool, operand, role, term, &builder->error) == TW_OK) return true;
    reject_draft(builder, node);
    return false;
}

tw_node tw_modify(tw_builder *builder, tw_node node, tw_modifier modifier, tw_operand operand) {
    static const twi_role roles[] = {
        [TW_WHEN] = TWI_TEST,        [TW_CHANCE] = TWI_PROBABILITY, [TW_WHILE] = TWI_TEST,
        [TW_PAUSE_WHILE] = TWI_TEST, [TW_WEIGHT] = TWI_WEIGHT,      [TW_PRIORITY] = TWI_PRIORITY,
    };
    if (!twi_accepts_node(builder, node)) return TW_NO_NODE;
    if (modifier == TW_UNINTERRUPTIBLE) {
        if (operand.type != TW_OPERAND_NONE) {
            return twi_reject_with(builder, node, "needs no operand to be uninterruptible");
        }
        return append_part(builder, node, TWI_MODIFIERS, (twi_part){.modifier.type = modifier});
    }
    if ((unsigned)modifier > TW_PRIORITY) {
        return twi_reject_with(builder, node,
                               "has an unknown modifier; use a tw_modifier constant");
    }
    twi_part part = {.modifier.type = modifier};
    if (!make_term(builder, node, operand, roles[modifier], &part.modifier.term)) return TW_NO_NODE;
    return append_part(builder, node, TWI_MODIFIERS, part);
}

tw_node tw_chance_held(tw_builder *builder, tw_node node, tw_operand chance, tw_operand seconds) {
    if (tw_modify(builder, node, TW_CHANCE, chance) == TW_NO_NODE) return TW_NO_NODE;
    twi_part *part = builder->drafts[node].parts[TWI_MODIFIERS].last;
    bool made = make_term(builder, node, seconds, TWI_SECONDS, &part->modifier.seconds);
    return made ? node : TW_NO_NODE;
}

tw_node tw_on_halt(tw_builder *builder, tw_node node, tw_node cleanup) {
    return tw_add(builder, tw_add(builder, tw_make(builder, TW_ON_HALT, NULL), node), cleanup);
}

static bool is_any_state(const char *name) { return name && strcmp(name, "*") == 0; }

static bool make_state_name(tw_builder *builder, tw_node machine, const char *name,
                            twi_string **copy) {
    if (!twi_accepts_node(builder, machine)) return false;
    if (!builder->drafts[machine].spec->row->takes_states) {
        twi_reject_with(builder, machine, "has no states; use a StateMachine");
    } else if (!name || is_any_state(name)) {
        twi_reject_with(builder, machine, "needs a state's name; \"*\" can only stand for `from`");
    } else {
        *copy = twi_pool_string(builder->pool, name, strlen(name));
        if (!*copy) twi_no_memory(&builder->error);
    }
    return builder->error.code == TW_OK;
}

tw_node tw_add_state(tw_builder *builder, tw_node machine, const char *name, tw_node tree,
                     bool final) {
    twi_part part = {.child = {.node = tree, .final = final}};
    if (!twi_accepts_node(builder, tree)) return TW_NO_NODE;
    if (!make_state_name(builder, machine, name, &part.child.state)) return TW_NO_NODE;
    return append_part(builder, machine, TWI_CHILDREN, part);
}

static tw_node append_rule(tw_builder *builder, tw_node machine, const char *from, const char *to,
                           tw_status on) {
    twi_part part = {.rule.on = on};
    if (!make_state_name(builder, machine, to, &part.rule.to)) return TW_NO_NODE;
    if (!is_any_state(from) && !make_state_name(builder, machine, from, &part.rule.from)) {
        return TW_NO_NODE;
    }
    return append_part(builder, machine, TWI_RULES, part);
}

tw_node tw_add_transition(tw_builder *builder, tw_node machine, const char *from, const char *to,
                          tw_operand test) {
    if (append_rule(builder, machine, from, to, TW_WAITING) == TW_NO_NODE) return TW_NO_NODE;
    twi_part *part = builder->drafts[machine].parts[TWI_RULES].last;
    return make_term(builder, machine, test, TWI_TEST, &part->rule.test) ? machine : TW_NO_NODE;
}

tw_node tw_on_success(tw_builder *builder, tw_node machine, const char *from, const char *to) {
    return append_rule(builder, machine, from, to, TW_SUCCESS);
}

tw_node tw_on_failure(tw_builder *builder, tw_node machine, const char *from, const char *to) {
    return append_rule(builder, machine, from, to, TW_FAILURE);
}
