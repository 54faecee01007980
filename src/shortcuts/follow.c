/* An agent's way through a plan: where its tick begins, what it changes, and the walk that catches
 * up with a tick that is handed back. */
#include "shortcuts/way.h"

enum {
    CREDIT_FOR_ENTRY = 8,
    MOST_CREDIT = 256,
    /* After so many, a situation's ticks are the walk's, but for a trial now and then. */
    MOST_HANDED_BACK = 16
};

int twi_plan_answer(const twi_act *act, tw_agent *agent, int64_t now, int64_t *wake) {
    if (act->operand) {
        tw_status answer =
            act->operand->comparison.accepts ? twi_compare(agent, act->operand) : TW_WAITING;
        if (answer == TW_WAITING) answer = twi_try_test(agent, act->operand);
        return answer == TW_WAITING ? -1 : answer == TW_SUCCESS;
    }
    const twi_cell *cells = twi_cells_at(agent->state, 0);
    int64_t deadline = cells[act->cells[0]].integer;
    if (act->cells[1]) deadline = twi_deadline(deadline, cells[act->cells[1]].integer);
    if (twi_reached(now, deadline)) return TW_ANSWER_YES;
    if (deadline < *wake) *wake = deadline;
    return TW_ANSWER_NO;
}

/* NULL if it has no moves that are worth trying. */
static const twi_situation *usable_situation(tw_plan *plan, tw_agent *agent, uint32_t *number) {
    if (!plan->tables && !twi_plan_miss(plan)) return NULL;
    if (*number == TWI_NONE) *number = twi_situation_of(plan, agent->state);
    if (*number == TWI_NONE) return NULL;
    twi_situation *situation = &plan->tables->situations[*number];
    if (TWI_UNLIKELY(!situation->rehearsed || plan->growing)) {
        situation->met = true;
        (void)twi_plan_miss(plan);
    }
    if (situation->handed_back > MOST_HANDED_BACK && !twi_plan_rolls(plan)) return NULL;
    return situation->opening.to == TWI_NONE ? NULL : situation;
}

static uint32_t find_entry_mark(tw_plan *plan, tw_agent *agent, uint32_t number, int64_t now,
                                int64_t *wake, bool alone) {
    const twi_situation *situation = usable_situation(plan, agent, &number);
    if (!situation) return 0;
    const twi_plan_tables *tables = plan->tables;
    const twi_move *move = &tables->moves[situation->opening.to];
    uint32_t lead = 0;
    while (move->type == TW_STEP_ASK) {
        int answer = twi_plan_answer(&tables->steps[move->step].act, agent, now, wake);
        if (answer < 0) return 0;
        lead += move->edges[answer].offset;
        move = &tables->moves[move->edges[answer].to];
    }
    const twi_step *step = &tables->steps[move->step];
    if (!(alone ? step->covered_alone : step->covered)) return 0;
    agent->bookmark = (twi_bookmark){step->position, number, lead};
    agent->leaf = 0;
    return step->position;
}

uint32_t twi_plan_enter(tw_plan *plan, tw_agent *agent, uint32_t situation, int64_t now,
                        int64_t *wake, bool alone) {
    *wake = TWI_NEVER;
    uint32_t mark = find_entry_mark(plan, agent, situation, now, wake, alone);
    if (!mark) {
        plan->credit -= plan->credit > 0;
        return 0;
    }
    if (plan->credit < MOST_CREDIT) plan->credit += CREDIT_FOR_ENTRY;
    /* The bookmark has taken the place of the deadline that a steady mode needs. */
    agent->mode = TWI_WALK;
    return mark;
}

tw_value twi_plan_state(const tw_plan *plan, const tw_agent *agent) {
    uint32_t holder = plan->tables->situations[agent->bookmark.situation].holder;
    if (holder == TWI_NONE) return tw_nil();
    return twi_cell_value(twi_cells_at(agent->state, plan->tree->nodes[holder].cell));
}

/* Tells the agent's log what the walk would have, before the edge's changes are made. Returns
 * whether a node starts. */
TWI_NOINLINE static bool log_edge(tw_agent *agent, const twi_change *changes,
                                  const twi_edge *edge) {
    const twi_node *nodes = agent->tree->nodes;
    bool starts = false;
    for (uint32_t i = edge->first_halt; i < edge->first_change; i++) {
        twi_log_halt(agent, &nodes[changes[i].at], changes[i].value);
    }
    for (uint32_t i = edge->first_change; i < edge->end_change; i++) {
        int32_t at = changes[i].at;
        if (at < 0) continue;
        starts |= changes[i].value & ~agent->state[at] & TWI_OPEN;
        if (changes[i].value & TWI_OPEN) twi_log_running(agent, &nodes[at], agent->state[at]);
        if (changes[i].value == TWI_REFUSAL) twi_log_refused(agent, &nodes[at], agent->state[at]);
    }
    return starts;
}

const twi_move *twi_plan_follow(const tw_plan *plan, tw_agent *agent, uint32_t position,
                                bool *eventful) {
    twi_way way = twi_begin_way(plan, agent->bookmark, position);
    uint8_t *state = agent->state;
    const twi_change *changes = way.tables->changes;
    bool logs = eventful && agent->flags & TWI_MONITORED, any_event = false;
    for (const twi_edge *edge = way.opening; edge; edge = twi_next_edge(&way)) {
        if (logs) any_event |= log_edge(agent, changes, edge);
        any_event |= edge->first_halt != edge->first_change;
        for (uint32_t i = edge->first_change; i < edge->end_change; i++) {
            twi_change change = changes[i];
            if (change.at >= 0) {
                state[change.at] = (uint8_t)change.value;
                continue;
            }
            twi_cells_at(state, 0)[change.at].integer =
                change.from_now ? twi_deadline(agent->now, change.value) : change.value;
            any_event |= change.from_now;
        }
    }
    if (eventful) *eventful = any_event;
    return way.move;
}

typedef struct catch_up {
    twi_guide guide; /* first, so that it leads back here */
    tw_plan *plan;
    uint8_t answers[TWI_LONGEST_WAY + TW_MOST_SCORES]; /* for a score, its slot */
    uint32_t count, given;
    uint32_t delivered_step; /* or TWI_NONE */
    uint16_t withheld;       /* what was asked of the agent during the last of those calls */
} catch_up;

static void end_guidance(const catch_up *guide, tw_agent *agent) {
    agent->unusual = (uint16_t)((agent->unusual & ~TWI_GUIDED) | guide->withheld);
}

static tw_status answer_from_record(twi_guide *base, twi_run *run, const twi_question *question) {
    static const tw_status answers[] = {TW_FAILURE, TW_SUCCESS, TW_RUNNING};
    catch_up *guide = (catch_up *)base;
    /* Neither the clock nor the events change in a tick, so the walk can look for itself. */
    if (question->type > TWI_ASK_NUMBER) return TW_WAITING;
    if (question->operand && question->operand->term->type == TW_OPERAND_EVENT) return TW_WAITING;
    if (guide->given < guide->count) {
        uint8_t given = guide->answers[guide->given++];
        if (guide->given == guide->count && guide->delivered_step == TWI_NONE) {
            end_guidance(guide, run->call.agent);
        }
        if (question->type == TWI_ASK_NUMBER) {
            base->number = guide->plan->tables->scores[given];
            return isnan(base->number) ? TW_FAILURE : TW_SUCCESS;
        }
        /* The walk abandons an expression in which a request is made. */
        bool abandoned = question->operand && question->operand->term->expr && twi_stopping(run);
        return abandoned ? TW_FAILURE : answers[given];
    }
    end_guidance(guide, run->call.agent);
    base->number = NAN;
    tw_step step;
    tw_plan_step(guide->plan, guide->delivered_step, &step);
    run->recalling = step.source != NULL;
    return guide->plan->hooks->deliver(guide->plan->data, &run->call, &step, twi_stopping(run));
}

static void record_answer(catch_up *guide, const twi_move *move, const twi_edge *edge) {
    const twi_act *act = &guide->plan->tables->steps[move->step].act;
    if (act->type == TW_STEP_RANK) {
        const twi_node *node = &guide->plan->tree->nodes[act->node];
        for (uint32_t i = twi_scores_taken_outside(node); i < node->detail->child_count; i++) {
            if (!twi_score_varies(&node->detail->ranks[i])) continue;
            guide->answers[guide->count++] = (uint8_t)(act->slot + i);
        }
    } else if (act->type == TW_STEP_SCORE) {
        guide->answers[guide->count++] = act->slot;
    } else if (act->type != TW_STEP_ASK || act->operand) {
        guide->answers[guide->count++] = (uint8_t)(edge - move->edges);
    }
}

twi_answer twi_plan_catch_up(twi_run *run, tw_plan *plan, const tw_stretch *stretch) {
    tw_agent *agent = run->call.agent;
    catch_up guide;
    guide.guide.answer = answer_from_record;
    guide.plan = plan;
    guide.count = guide.given = 0;
    guide.withheld = 0;
    twi_way way = twi_begin_way(plan, agent->bookmark, stretch->position);
    plan->tables->situations[agent->bookmark.situation].handed_back++;
    twi_plan_count_hand_back(plan);
    for (;;) {
        const twi_move *from = way.move;
        const twi_edge *edge = twi_next_edge(&way);
        if (!edge) break;
        record_answer(&guide, from, edge);
    }
    bool delivers = stretch->has_result && way.move->type > TW_STEP_RANK;
    guide.delivered_step = delivers ? way.move->step : TWI_NONE;

    twi_open_walk(run, agent);
    run->must_walk_again = true;
    if (guide.count || delivers) {
        guide.withheld = agent->unusual;
        agent->unusual = TWI_GUIDED;
        run->guide = &guide.guide;
    }
    twi_answer answer = twi_visit(run, agent->tree->nodes);
    if (agent->unusual & TWI_GUIDED) end_guidance(&guide, agent);
    run->guide = NULL;
    run->recalling = false;
    return answer;
}
