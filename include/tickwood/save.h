/* Saving and restoring agents and worlds, and moving agents to an edited tree while they run.
 *
 * A named node is found again by its path of names, and an unnamed one by its kind and position.
 * It must have kept its kind and `type`. A running Subtree is asked for its tree last of all; if
 * that fails, even for memory, it is halted and the result is TW_RAISED.
 * docs/saves.md has the rules in full. */
#ifndef TICKWOOD_SAVE_H
#define TICKWOOD_SAVE_H

#include "world.h"

/* Moves the agent to `tree`, with its blackboard, clock, generator and events. Nodes that are
 * found again keep their state and go on with the new callbacks; the rest are halted with the old
 * ones. A trace starts again, or stops if there is no memory for that. Fails with TW_NO_MEMORY.
 * TW_RAISED reports the error of a stop hook or watcher; the agent has moved all the same. */
TW_API tw_result tw_agent_reload(tw_agent *agent, tw_tree *tree, tw_error *error);

/* Reloads each of the world's agents that runs `old`. Fails as tw_agent_reload does, and after
 * TW_NO_MEMORY none has moved. An agent's error goes to the world's on_error, if it has one. */
TW_API tw_result tw_world_reload(tw_world *world, const tw_tree *old, tw_tree *tree,
                                 tw_error *error);

/* Whether the agents of a tree are to move. It must not call into the library. */
typedef bool (*tw_outdated_fn)(void *data, const tw_tree *tree);

/* The same, for the agents of any number of trees. `count` may be NULL, and gets how many. */
TW_API tw_result tw_world_reload_if(tw_world *world, tw_outdated_fn outdated, void *data,
                                    tw_tree *tree, uint32_t *count, tw_error *error);

/* Writes, for each node of `old`, the node of `tree` that a reload takes it for, or TW_NO_NODE.
 * `nodes` has room for tw_tree_size(old). Fails with TW_NO_MEMORY. */
TW_API tw_result tw_tree_match(const tw_tree *old, const tw_tree *tree, uint32_t *nodes);

/* The same, looking only at a list of agents, for a host that knows who runs what and reloads many
 * trees in turn. Those that are NULL or in another world are passed over. A NULL list is all. */
TW_API tw_result tw_world_reload_among(tw_world *world, tw_agent *const *agents,
                                       uint32_t agent_count, tw_outdated_fn outdated, void *data,
                                       tw_tree *tree, uint32_t *count, tw_error *error);

/* The format that this release writes. It reads every earlier one. */
#define TW_SAVE_VERSION 2

/* A save is `size` bytes that mean the same on any machine. The other members are the library's. */
typedef struct tw_save {
    unsigned char *bytes;
    size_t size;
    const tw_host *host;
    size_t capacity;
} tw_save;

/* Turns pointers and objects into plain values, which are nil, booleans, numbers and strings, and
 * back. Each is encoded once however many places hold it, and they are decoded in the same order.
 * To refuse, a function writes `error->message` and returns false. Any member may be NULL. */
typedef struct tw_codec {
    void *data;
    /* The parts must last until it is next called, or else until the save is made. It is called
     * once all has been read, so it must leave the other objects alive. */
    bool (*encode)(void *data, tw_value object, const tw_value **parts, uint32_t *count,
                   tw_error *error);
    /* The value may be of any type, and must last until the restore returns. The restore may
     * still be refused, and a value that the tree no longer has a place for is not retained. */
    bool (*decode)(void *data, const tw_value *parts, uint32_t count, tw_value *object,
                   tw_error *error);
    /* Lends an empty board for a saved parent that the world lacks; NULL if out of memory. The
     * default makes one with the world's host. */
    tw_board *(*make_board)(void *data);
} tw_codec;

/* Saves the agent's node state, clock, generator, pending events and board, without that board's
 * parents. `codec` may be NULL. The caller frees the save. Fails with TW_BUSY, TW_NO_MEMORY,
 * TW_LIMIT past 2 GiB, or TW_INVALID and the key of a value that cannot be encoded. */
TW_API tw_result tw_agent_save(tw_agent *agent, const tw_codec *codec, tw_save *save,
                               tw_error *error);

/* The same for each of a world's agents, with every board above them, and the world's own clock. */
TW_API tw_result tw_world_save(tw_world *world, const tw_codec *codec, tw_save *save,
                               tw_error *error);

/* Turns a save into printable ASCII, which needs no escaping in JSON and is followed by a zero
 * byte. A restore takes either form. Fails with TW_NO_MEMORY or TW_LIMIT, and the save is then as
 * it was. */
TW_API tw_result tw_save_as_text(tw_save *save, tw_error *error);

/* NULL is allowed, as is a save that failed or has been freed. */
TW_API void tw_save_free(tw_save *save);

/* Halts the agent and gives it the saved state, by the rules of a reload if its tree differs.
 * Watchers then hear of what has changed. Fails with TW_BAD_SAVE, TW_BUSY, TW_NO_MEMORY, or
 * TW_INVALID if a value cannot be decoded. TW_RAISED reports the error of a stop hook or watcher;
 * the agent has been restored all the same. */
TW_API tw_result tw_agent_restore(tw_agent *agent, const void *bytes, size_t size,
                                  const tw_codec *codec, tw_error *error);

/* The same for a world whose agents have been spawned again. They are matched by name, else by
 * order, and those that the save does not have run on. Also fails with TW_NOT_FOUND if a saved
 * agent has no match, or TW_INVALID if agents do not share boards as they did. An agent's error
 * goes to the world's on_error, if it has one. */
TW_API tw_result tw_world_restore(tw_world *world, const void *bytes, size_t size,
                                  const tw_codec *codec, tw_error *error);

/* An agent of a save for which the world has no match. */
typedef struct tw_missing_agent {
    const char *name; /* may be NULL */
    uint32_t index;   /* its place in the save */
    tw_board *board;  /* the one that it must share; or NULL */
    tw_agent *sharer; /* an agent that has that board; NULL if it is the world's */
} tw_missing_agent;

typedef struct tw_spawner {
    void *data;
    /* Returns what tw_world_spawn has made with that name and board. To refuse, it writes
     * `error->message` and returns NULL. */
    tw_agent *(*spawn)(void *data, tw_world *world, const tw_missing_agent *missing,
                       tw_error *error);
} tw_spawner;

/* Restores in mid-game, and leaves the world with just the save's agents, in their saved order. An
 * agent with a name matches only one of that name. Those that are missing are spawned before any
 * value is decoded, and those that the save lacks are destroyed. Fails as tw_world_restore does, or
 * with TW_INVALID if the spawner refuses; the agents that it gave are then destroyed. With no
 * spawner, it is tw_world_restore. */
TW_API tw_result tw_world_quick_load(tw_world *world, const void *bytes, size_t size,
                                     const tw_codec *codec, const tw_spawner *spawner,
                                     tw_error *error);

#endif
