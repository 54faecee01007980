/* A look works out an operand with the help of the game's hooks, and tells the trace what it read.
 * Its value may be borrowed from the game, so it lasts only until the look is ended. */
#ifndef TWI_LOOK_H
#define TWI_LOOK_H

#include "walk/run.h"

typedef struct twi_look {
    twi_asker asker; /* first, so that the evaluator's calls lead back to the look */
    twi_run *run;
    const twi_node *node;
    const tw_game *game;
    const twi_expr *expr;
    const twi_ref *refs; /* of its keys; NULL to read them from the call's board by name */
    tw_value item;       /* what a score is given */
    tw_value actor;      /* nil until it is asked for */
    tw_value value;
    size_t begun;
    bool open; /* the game's `begin` has been called */
    bool untraced;
} twi_look;

/* A look that has read nothing yet. */
twi_look twi_look_start(twi_run *run, const twi_node *node, const tw_game *game);

/* Each of these returns false if the walk is stopping. */

/* Works out an expression, or calls a tw_value_fn, into `look->value`. Once for each look. */
bool twi_look_at(twi_look *look, const twi_operand *operand);
/* The same, for an expression that is no part of the tree. A fault of its own goes in `error`, and
 * is the caller's to report. */
bool twi_look_at_loose(twi_look *look, const twi_expr *expr, tw_error *error);
/* Asks the game for a field, length or call, without telling the trace. */
bool twi_look_ask(twi_look *look, const tw_site *site, const tw_value *operands, uint32_t count,
                  tw_value *value);
/* Comes before the engine holds a value that the game gave, or hands it to the host. */
bool twi_look_pin(twi_look *look, tw_value value);
/* Adds a record of the look's node to the trace, if there is one, with the name of its object. */
bool twi_look_note(twi_look *look, tw_record record);

/* Lets the game release all that it has given to this look but `kept`. */
void twi_look_tidy(twi_look *look, tw_value kept);
void twi_look_end(twi_look *look);

/* Reports an expression's own fault. For a key that is not set, it adds one that is nearly it. */
void twi_fault_expression(twi_run *run, const twi_node *node, const twi_operand *operand,
                          tw_error *error);

/* Whether an expression needs a look, or twi_expr_evaluate will do. */
TWI_INLINE bool twi_needs_look(const twi_run *run, const twi_operand *operand) {
    return operand->term->asks | (run->call.agent->unusual & TWI_TRACING);
}

#endif
