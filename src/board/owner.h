/* What a board needs of the agents that read it. To this floor an agent is only a handle, and
 * agent/owner.c defines these. None of them calls the user's code. */
#ifndef TWI_OWNER_H
#define TWI_OWNER_H

#include "board/board.h"

/* The living agent whose own board or Scope this is, or NULL. An agent begins with its board. */
static inline tw_agent *twi_board_owner(const tw_board *board) {
    if (board->flags & TWI_BOARD_OWNED) return (tw_agent *)(void *)board;
    return board->extra ? board->extra->scope_owner : NULL;
}

/* The board inside an agent. If the agent shares another, this one is an empty child of that. */
static inline tw_board *twi_own_board(tw_agent *agent) { return (tw_board *)(void *)agent; }

/* A key of the agent's own board or Scope has changed. `read` if its tree's layout says so. */
void twi_owner_hear_write(tw_agent *agent, twi_string *key, tw_value value, bool read);

/* Makes such a change, at `held`, and hears of it; but does nothing if the agent is traced. */
bool twi_owner_store(tw_agent *agent, tw_payload *held, tw_payload value, bool read);

/* Shows `note` each layout that marks keys which it reads from those above: its tree's, and its
 * inner trees'. `scope` is the Scope that such a tree stands in, or NULL. Ends at the first false.
 */
typedef bool (*twi_layout_fn)(void *data, const twi_layout *layout, const tw_board *scope);
bool twi_owner_each_layout(const tw_agent *agent, twi_layout_fn note, void *data);

/* Whether it keeps a record of each write, for which the host may be called. */
bool twi_owner_is_traced(const tw_agent *agent);

/* A key of a board that it shares or inherits has changed; NULL is every key. It may not hear of
 * that key again until twi_board_list_anew. */
void twi_owner_hear_change(tw_agent *agent, const tw_key *key);

#endif
