/* Expressions: their parsed form (syntax.c). */
#ifndef TWL_EXPRESSIONS_H
#define TWL_EXPRESSIONS_H

#include "program.h"

/* Whether the expression's value may be a Lua object; true if it is faulty, or NULL. */
bool twl_may_give_object(const twl_runtime *rt, const char *source);
void twl_open_syntax(lua_State *L, int runtime);

#endif
