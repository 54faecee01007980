/* How expressions see the game: the hooks behind `actor.hp`, `#enemies` and `dist(a, b)`. */
#ifndef TICKWOOD_GAME_H
#define TICKWOOD_GAME_H

#include "call.h"
#include "expression.h"

/* Every member may be NULL; an expression that needs a missing hook is refused when it is defined.
 *
 * A hook with a `call` is a callback like any other, and fails with tw_raise. An `object` is never
 * nil or a boolean, but may be any other value, so check its type. A string or object that a hook
 * gives is borrowed until the expression, or the PickBest, has been worked out. */
typedef struct tw_game {
    void *data; /* given to each hook; must outlive the trees */

    /* Called for each field, method and function when its expression is compiled. `id` comes back
     * in the site, so that a tick compares no names. Answer TW_NOT_FOUND to refuse the name, or
     * TW_NO_MEMORY. */
    tw_result (*resolve)(void *data, const tw_site *site, uint32_t *id);

    /* The value of `actor`. The default is `call->actor` as a TW_POINTER, or nil for NULL. */
    tw_value (*actor)(tw_call *call, void *data);
    /* For `object.name`, where `key` is the name, and for `object[key]`. Lists count from 1. */
    tw_value (*field)(tw_call *call, void *data, const tw_site *site, tw_value object,
                      tw_value key);
    /* For `#object`, unless that is a string. */
    tw_value (*length)(tw_call *call, void *data, const tw_site *site, tw_value object);
    /* For a function, and for a method, whose object is the first argument. */
    tw_value (*call)(tw_call *call, void *data, const tw_site *site, const tw_value *arguments,
                     uint32_t count);
    /* For a trace: writes what to call a pointer or object, as snprintf does; or nothing. */
    void (*describe)(tw_call *call, void *data, tw_value object, char *buffer, size_t size);

    /* Only a host with a collector needs these three. Between a `begin` and its `end` it keeps
     * alive all that its hooks give, and each object that is given to `pin`: one that was read from
     * a board, or is about to be stored. The pairs nest. `end` gets what `begin` returned, and a
     * value to keep until the `end` around it. One `begin` may have several. */
    size_t (*begin)(tw_call *call, void *data);
    void (*pin)(tw_call *call, void *data, tw_value object);
    void (*end)(tw_call *call, void *data, size_t begun, tw_value kept);

    /* Only for a binding with plans. Once its `deliver` has left an expression to the engine, this
     * is given each key that is read, and may put back the value that the binding's code had read.
     */
    void (*recall)(tw_call *call, void *data, tw_value *value);
} tw_game;

/* A game with every member NULL. */
TW_API tw_game tw_game_default(void);

/* Copies `game`, for the nodes and expressions that the builder is given from now on. */
TW_API void tw_builder_set_game(tw_builder *builder, const tw_game *game);

#endif
