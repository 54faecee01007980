/* Blackboards and their watchers (board.c, watch.c). */
#ifndef TWL_BOARD_H
#define TWL_BOARD_H

#include "runtime.h"

/* Its one user value is its anchors, or else what they would displace: its parent, or the agent
 * whose Scope it is. */
typedef struct twl_board {
    tw_board *board;
    uint32_t scope_of; /* the slot of the agent whose Scope it is, or 0 */
    bool foreign;      /* C owns it, so its anchors are pinned */
    bool published;
    bool has_places;      /* for holds, in its anchors' list */
    uint8_t taken_places; /* how many of them */
} twl_board;

/* The `scope_of` of a Scope that its agent has let go of. It still hands keys on. */
#define TWL_RETIRED_SCOPE UINT32_MAX

enum { TWL_FIRST_HOLD = 2, TWL_HOLD_PLACES = 7 };

twl_board *twl_check_board(lua_State *L, const twl_runtime *rt, int index);

/* Pushes a Blackboard with no board yet. twl_bind_board gives the one on top a reference. */
twl_board *twl_new_board(lua_State *L, const twl_runtime *rt);
void twl_bind_board(twl_board *wrapper, tw_board *board);

/* Pushes a Blackboard with a new board. `values` is a table or nil, `parent` a Blackboard or 0. */
tw_board *twl_make_board(lua_State *L, twl_runtime *rt, int values, int parent);
void twl_push_board(lua_State *L, const twl_runtime *rt, tw_board *board);

/* Lets the Blackboard at `index` be found from its board. Most agents' never need to be. */
tw_board *twl_publish_board(lua_State *L, const twl_runtime *rt, int index);

/* Copies a table's entries to a board, which must be published if any of them is an object. */
void twl_fill_board(lua_State *L, twl_runtime *rt, tw_board *board, int values);
int twl_board_watch(lua_State *L);
void twl_open_watchers(lua_State *L, int runtime);
void twl_open_boards(lua_State *L, int runtime);

/* quick_board.c */

/* Writes the value at 3, which is the top, to the Blackboard at 1, if that can be done without a
 * frame. It may push. */
bool twl_write_quickly(lua_State *L, twl_board *self, const tw_key *key);

/* Drops a hold that such a write took, if there is one. It may push TWL_HOLD_PLACES values. */
bool twl_drop_placed_hold(lua_State *L, twl_board *self, int anchors, const void *object);

/* Pushes the table that run/quick_board.lua works from. */
int twl_board_kit(lua_State *L);

#endif
