/* Expressions: their parsed form, and how they see the game. */
#ifndef TWL_EXPRESSIONS_H
#define TWL_EXPRESSIONS_H

#include "program.h"

/* syntax.c */

/* Whether the expression's value may be a Lua object; true if it is faulty, or NULL. */
bool twl_may_give_object(const twl_runtime *rt, const char *source);
void twl_open_syntax(lua_State *L, int runtime);

/* game.c */

/* All but `data`, which must begin with a twl_hooks, and `resolve`. */
tw_game twl_game_hooks(void);

/* The tw_value_fn of a Lua function, which is given (actor, bb), and the item or else dt. */
tw_value twl_call_value(tw_call *call, void *data, tw_value item);

/* Fails the tick with the message that is on top, and gives nil. `site` may be NULL. */
tw_value twl_fail_at_site(tw_call *call, const twl_hooks *hooks, const tw_site *site);

/* names.c */

/* Pushes the function of that name, or nil. `functions` is the address of a description's own
 * table of them, or NULL for those that are registered now. */
void twl_push_function(lua_State *L, const twl_runtime *rt, const void *functions,
                       const char *name);

/* Writes the __tostring or `name` of the object on top, if it has one. It raises nothing, and
 * leaves the stack for the caller to tidy. */
void twl_name_object(lua_State *L, const twl_runtime *rt, char *buffer, size_t size);

#endif
