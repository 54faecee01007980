/* Steps along the edges from a situation's opening to a position. */
#ifndef TWI_WAY_H
#define TWI_WAY_H

#include "shortcuts/plan.h"

typedef struct twi_way {
    const twi_plan_tables *tables;
    const twi_edge *opening;
    const twi_move *move;
    uint32_t left; /* of the offsets: first those of the leading asks, then the binding's */
    uint32_t position;
} twi_way;

TWI_INLINE twi_way twi_begin_way(const tw_plan *plan, twi_bookmark from, uint32_t position) {
    const twi_plan_tables *tables = plan->tables;
    const twi_edge *opening = &tables->situations[from.situation].opening;
    return (twi_way){tables, opening, &tables->moves[opening->to], from.lead, position};
}

/* The next edge, or NULL at the end. A position that is not in the entry stands for the entry. */
TWI_INLINE const twi_edge *twi_next_edge(twi_way *way) {
    const twi_move *move = way->move;
    if (!way->left && way->position) {
        const twi_step *entry = &way->tables->steps[move->step];
        way->left = way->position - entry->position;
        if (way->left >= entry->size) way->left = 0;
        way->position = 0;
    }
    if (!way->left) return NULL;
    const twi_edge *edge = &move->edges[move->answer_count - 1];
    while (edge->offset > way->left) edge--;
    way->left -= edge->offset;
    way->move = &way->tables->moves[edge->to];
    return edge;
}

#endif
