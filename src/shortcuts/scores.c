/* Utility in a plan. The binding calls the functions that score a reactive selector's children, and
 * the selector's own code then ranks them, with those numbers in place of the calls. */
#include "shortcuts/plan.h"

bool twi_score_varies(const twi_rank *rank) {
    return rank->operand && rank->operand->term->type != TW_OPERAND_CONSTANT;
}

static bool score_is_called(const twi_rank *rank) {
    const twi_term *term = rank->operand->term;
    return term->type != TW_OPERAND_EXPRESSION || twi_expr_site_count(term->expr);
}

uint32_t twi_scores_taken_outside(const twi_node *node) {
    uint32_t count = node->detail->child_count;
    const twi_rank *ranks = node->detail->ranks;
    while (count && !(twi_score_varies(&ranks[count - 1]) && score_is_called(&ranks[count - 1]))) {
        count--;
    }
    return count;
}

typedef struct ranking {
    twi_guide guide; /* first, so that it leads back here */
    const twi_node *node;
    double *scores; /* by child */
    uint32_t child, outside;
} ranking;

static tw_status give_score(twi_guide *guide, twi_run *run, const twi_question *question) {
    ranking *self = (ranking *)guide;
    if (question->type != TWI_ASK_NUMBER) return TW_WAITING;
    while (self->node->detail->ranks[self->child].operand != question->operand) self->child++;
    double *score = &self->scores[self->child];
    if (self->child >= self->outside) {
        /* A tick that is handed back later must find it as it was now. */
        run->call.agent->unusual &= ~TWI_GUIDED;
        *score = twi_number(run, question->node, question->operand);
        run->call.agent->unusual |= TWI_GUIDED;
    }
    guide->number = *score;
    return isnan(*score) ? TW_FAILURE : TW_SUCCESS;
}

bool twi_plan_ranks_the_same(const tw_plan *plan, const twi_act *act, tw_agent *agent) {
    const twi_node *node = &plan->tree->nodes[act->node];
    ranking guide = {
        {give_score, 0}, node, plan->tables->scores + act->slot, 0, twi_scores_taken_outside(node)};
    twi_run run;
    run.call = (tw_call){.agent = agent, .actor = agent->actor, .board = agent->board};
    run.state = agent->state;
    run.guide = &guide.guide;
    run.catching = run.recalling = false;
    /* Asking for a deadline writes over the bookmark; and a fault is the walk's to report. */
    const twi_bookmark bookmark = agent->bookmark;
    const uint16_t unusual = agent->unusual;
    agent->unusual = TWI_GUIDED;
    bool same = twi_running_child_ranks_first(&run, node);
    agent->unusual = unusual;
    agent->bookmark = bookmark;
    return same;
}

double *tw_plan_scores(const tw_plan *plan) { return plan->tables ? plan->tables->scores : NULL; }
