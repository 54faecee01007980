/* A plan's life and growth, and its steps as a binding sees them. */
#include "shortcuts/plan.h"

enum {
    MOST_STEPS = 1500,
    /* Situations that no agent has been met in are planned too, up to here, to save a round. */
    GUESSED_SITUATIONS = 24,
    /* Making code takes about as long as it saves in this many ticks, and this many a node. */
    FIRST_PATIENCE = 4000,
    PATIENCE_FOR_NODE = 50,
    LONGEST_PATIENCE = 1 << 20,
    /* Rehearsed walks times nodes: a millisecond or two, so that no frame has them all. */
    WORK_AT_A_TIME = 20000,
    TICKS_BETWEEN_WORK = 256
};

static void free_plan(twi_tree_plan *base) {
    tw_plan *plan = (tw_plan *)base;
    const tw_host *host = plan->tree->arena.host;
    twi_plan_tables *t = plan->tables;
    if (t) {
        twi_free(host, t->nodes, plan->tree->size * sizeof *t->nodes);
        twi_free(host, t->saved_state, twi_whole_state_size(plan->tree));
        twi_free(host, t->situations, t->situation_capacity * sizeof *t->situations);
        twi_free(host, t->keys, t->key_capacity * sizeof *t->keys);
        twi_free(host, t->moves, t->move_capacity * sizeof *t->moves);
        twi_free(host, t->changes, t->change_capacity * sizeof *t->changes);
        twi_free(host, t->steps, t->step_capacity * sizeof *t->steps);
        twi_free(host, t->entries, t->entry_capacity * sizeof *t->entries);
        twi_free(host, t->endings, t->ending_count * sizeof *t->endings);
        twi_free(host, t, sizeof *t);
    }
    twi_free(host, plan, sizeof *plan);
}

tw_plan *tw_plan_create(tw_tree *tree, const tw_plan_hooks *hooks, void *data, bool eager) {
    if (tree->plan) return NULL;
    tw_plan *plan = twi_alloc(tree->arena.host, sizeof *plan);
    if (!plan) return NULL;
    *plan = (tw_plan){.base = {free_plan, 0}, .tree = tree, .hooks = hooks, .data = data};
    plan->eager = eager;
    plan->patience = eager ? 0 : FIRST_PATIENCE + PATIENCE_FOR_NODE * tree->size;
    tree->plan = &plan->base;
    return plan;
}

static bool make_plan_tables(tw_plan *plan) {
    const tw_tree *tree = plan->tree;
    const tw_host *host = tree->arena.host;
    twi_plan_tables *tables = twi_alloc(host, sizeof *tables);
    twi_foresight *nodes = twi_alloc(host, tree->size * sizeof *nodes);
    uint8_t *saved_state = twi_alloc(host, twi_whole_state_size(tree));
    if (!tables || !nodes || !saved_state) {
        twi_free(host, tables, sizeof *tables);
        twi_free(host, nodes, tree->size * sizeof *nodes);
        twi_free(host, saved_state, twi_whole_state_size(tree));
        return false;
    }
    for (uint32_t i = 0, slots = 0; i < tree->size; i++) {
        const twi_node *node = &tree->nodes[i];
        uint32_t count = node->preempts && node->detail->ranks ? node->detail->child_count : 0;
        bool fits = count && count <= TW_MOST_SCORES - slots;
        nodes[i] = twi_foresee(node);
        nodes[i].first_score = (uint8_t)(fits ? slots : TW_MOST_SCORES);
        slots += fits ? count : 0;
    }
    memset(tables->buckets, 0xff, sizeof tables->buckets);
    tables->nodes = nodes;
    tables->saved_state = saved_state;
    tables->positions = 1;
    tables->first_end = TWI_NONE;
    plan->tables = tables;
    return true;
}

/* The second half of the wait is spent meeting situations, so that one round has most of them. */
bool twi_plan_miss(tw_plan *plan) {
    if (plan->tree->size > TWI_LARGEST_PLANNED_TREE) return false;
    plan->missed += plan->credit ? 1 : 16;
    if (plan->missed < plan->patience / 2 && !plan->tables) return false;
    if (!plan->tables && !make_plan_tables(plan)) plan->missed = 0;
    if (plan->missed > plan->patience) {
        plan->missed = plan->patience;
        plan->hooks->wants_code(plan->data);
    }
    return plan->tables != NULL;
}

void twi_plan_count_hand_back(tw_plan *plan) {
    enum { COST = 5, MOST_LOSS = 4000, FIRST_REST = 1 << 17, MOST_DOUBLINGS = 12 };
    if (plan->eager || plan->base.resting) return;
    plan->profit -= COST;
    if (plan->profit > -MOST_LOSS) return;
    plan->profit = 0;
    plan->base.resting = (uint32_t)FIRST_REST << plan->rests;
    plan->rests += plan->rests < MOST_DOUBLINGS;
}

static bool same_step(const twi_step *a, const twi_step *b) {
    return a->act.type == b->act.type && a->act.operand == b->act.operand &&
           a->act.outcome == b->act.outcome && a->act.has_state == b->act.has_state &&
           memcmp(a->act.cells, b->act.cells, sizeof a->act.cells) == 0 &&
           memcmp(a->next, b->next, sizeof a->next) == 0;
}

static uint32_t *list_of_steps(twi_plan_tables *tables, const twi_act *act) {
    return act->answer_count ? &tables->nodes[act->node].first_step : &tables->first_end;
}

void twi_plan_drop_steps(tw_plan *plan, uint32_t first) {
    twi_plan_tables *tables = plan->tables;
    while (tables->step_count > first) {
        const twi_step *step = &tables->steps[--tables->step_count];
        *list_of_steps(tables, &step->act) = step->sibling;
    }
}

uint32_t twi_plan_add_step(tw_plan *plan, const twi_act *act, const twi_move *move) {
    twi_plan_tables *tables = plan->tables;
    twi_step step = {.act = *act, .size = 1, .finishes = act->type == TW_STEP_FINISH};
    for (uint32_t i = 0; i < act->answer_count; i++) {
        step.next[i] = tables->moves[move->edges[i].to].step;
        const twi_step *next = &tables->steps[step.next[i]];
        step.size += next->size;
        step.finishes |= next->finishes;
        if (step.most_calls < next->most_calls) step.most_calls = next->most_calls;
    }
    if (step.finishes && act->type > TW_STEP_RANK && step.most_calls < 2) step.most_calls++;

    uint32_t *list = list_of_steps(tables, act);
    uint32_t number = *list;
    while (number != TWI_NONE && !same_step(&tables->steps[number], &step)) {
        number = tables->steps[number].sibling;
    }
    if (number == TWI_NONE) {
        if (tables->step_count == MOST_STEPS ||
            !twi_reserve(plan->tree->arena.host, &tables->steps, &tables->step_capacity,
                         tables->step_count + 1, sizeof step)) {
            return TWI_NONE;
        }
        step.sibling = *list;
        number = *list = tables->step_count++;
        tables->steps[number] = step;
    }
    tables->steps[number].repays |= move->confirms || step.most_calls > 1;
    return number;
}

static void add_entry_step(tw_plan *plan, uint32_t number) {
    twi_plan_tables *tables = plan->tables;
    twi_step *step = &tables->steps[number];
    if (step->position || !step->most_calls || step->size > INT32_MAX - tables->positions ||
        !twi_reserve(plan->tree->arena.host, &tables->entries, &tables->entry_capacity,
                     tables->entry_count + 1, sizeof(uint32_t))) {
        return;
    }
    step->position = tables->positions;
    tables->positions += step->size;
    tables->entries[tables->entry_count++] = number;
}

/* The engine answers the asks that come before any call, so a tick may begin after any of them. */
static void add_entries(tw_plan *plan, const twi_situation *situation, uint32_t first_move) {
    const twi_plan_tables *tables = plan->tables;
    if (situation->opening.to == TWI_NONE) return;
    twi_move *moves = tables->moves;
    moves[situation->opening.to].leads = true;
    for (bool spread = true; spread;) {
        spread = false;
        for (twi_move *move = moves + first_move; move < moves + tables->move_count; move++) {
            if (!move->leads || move->type != TW_STEP_ASK) continue;
            for (uint32_t i = 0; i < move->answer_count; i++) {
                spread |= !moves[move->edges[i].to].leads;
                moves[move->edges[i].to].leads = true;
            }
        }
    }
    for (const twi_move *move = moves + first_move; move < moves + tables->move_count; move++) {
        if (move->leads && move->type > TW_STEP_ASK) add_entry_step(plan, move->step);
    }
}

static bool awaits_rehearsal(const twi_plan_tables *tables, uint32_t number) {
    const twi_situation *situation = &tables->situations[number];
    return !situation->rehearsed && (situation->met || number < GUESSED_SITUATIONS);
}

bool tw_plan_grow(tw_plan *plan) {
    twi_plan_tables *tables = plan->tables;
    size_t work = 0;
    plan->growing = false;
    for (uint32_t i = 0; tables && i < tables->situation_count; i++) {
        if (!awaits_rehearsal(tables, i)) continue;
        plan->growing = work > WORK_AT_A_TIME && !plan->eager;
        if (plan->growing) break;
        uint32_t first_move = tables->move_count;
        work += (size_t)twi_rehearse(plan, i) * plan->tree->size;
        add_entries(plan, &tables->situations[i], first_move);
    }
    if (tables) twi_plan_forget_endings(plan);
    plan->missed = plan->growing ? plan->patience - TICKS_BETWEEN_WORK : 0;
    if (!plan->growing && plan->patience < LONGEST_PATIENCE) plan->patience *= 2;
    return !plan->growing;
}

bool tw_plan_entry(const tw_plan *plan, uint32_t number, tw_entry *entry) {
    if (!plan->tables || number >= plan->tables->entry_count) return false;
    uint32_t step = plan->tables->entries[number];
    *entry = (tw_entry){step, plan->tables->steps[step].position, plan->tables->steps[step].repays};
    return true;
}

void tw_plan_cover(tw_plan *plan, uint32_t entry, bool alone) {
    if (!plan->tables || entry >= plan->tables->entry_count) return;
    twi_step *step = &plan->tables->steps[plan->tables->entries[entry]];
    plan->covers = step->covered = true;
    step->covered_alone = alone;
}

bool tw_plan_step(const tw_plan *plan, uint32_t number, tw_step *step) {
    const twi_plan_tables *tables = plan->tables;
    if (!tables || number >= tables->step_count) return false;
    const twi_act *act = &tables->steps[number].act;
    const twi_node *node = &plan->tree->nodes[act->node];
    *step = (tw_step){.type = act->type, .node = act->node, .answer_count = act->answer_count};
    step->number = number;
    step->slot = act->slot;
    step->outcome = act->outcome;
    step->has_state = act->has_state;
    step->in_scope = node->scope != 0;
    for (uint32_t i = 0, offset = 1; i < act->answer_count; i++) {
        step->next[i] = tables->steps[number].next[i];
        step->offsets[i] = offset;
        offset += tables->steps[step->next[i]].size;
    }
    if (act->operand) {
        const twi_term *term = act->operand->term;
        step->tick = term->test;
        step->score = term->number;
        step->data = term->data;
        step->source = term->expr ? twi_expr_source(term->expr) : NULL;
    } else if (act->type >= TW_STEP_TICK) {
        step->tick = node->tick;
        step->start = node->spec->start;
        step->stop = node->spec->stop;
        step->data = node->data;
    }
    return true;
}

const tw_site *tw_plan_site(const tw_plan *plan, uint32_t step, uint32_t number) {
    if (!plan->tables || step >= plan->tables->step_count) return NULL;
    const twi_operand *operand = plan->tables->steps[step].act.operand;
    twi_expr *expr = operand ? operand->term->expr : NULL;
    for (uint32_t i = 0; expr && i < twi_expr_site_count(expr); i++) {
        const tw_site *site = twi_expr_site(expr, i);
        if (site->type >= TW_PART_FIELD && number-- == 0) return site;
    }
    return NULL;
}
