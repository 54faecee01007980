/* A save in memory. read.c fills an image and checks it, without a look at any live agent;
 * match_agents.c finds who in the world stands for whom; restore.c then moves it in. */
#ifndef TWI_IMAGE_H
#define TWI_IMAGE_H

#include "base/map.h"
#include "reload/shape.h"

#define TWI_NO_BOARD UINT32_MAX

/* A key of a board, or an event. Until it is held, a string borrows from the save, and an object
 * is its number. */
typedef struct twi_saved_item {
    twi_string *name;
    tw_value value;
    twi_event_stage stage;
    uint32_t broadcasts_before;
} twi_saved_item;

typedef struct twi_saved_board {
    twi_saved_item *items;
    uint32_t count;
    uint32_t parent; /* an earlier board, or TWI_NO_BOARD */
    uint32_t depth;

    tw_board *live; /* has a reference */
    tw_board *favourite;
    uint32_t lead;           /* the votes by which the favourite for `live` is ahead */
    uint32_t held, reserved; /* how many items `live` holds, and has set room aside for */
} twi_saved_board;

typedef struct twi_saved_tree {
    twi_shape shape;
    uint32_t scope_count;
    twi_form_names *names; /* by node */
    tw_tree *stand_in;     /* made if it is an inner tree; has a reference */
} twi_saved_tree;

/* The state of one tree's nodes. A cell for an inner tree points to another of these. */
typedef struct twi_saved_state {
    uint32_t tree;
    uint8_t *bytes;          /* laid out by its shape; a run that had started is TWI_RESTORED */
    twi_saved_board *scopes; /* in the order of their nodes */
} twi_saved_state;

typedef struct twi_saved_agent {
    const twi_string *name; /* may be NULL */
    uint32_t board, flags, event_count;
    uint32_t untaken_count; /* the last so many of its world's events wait for it */
    twi_time now, lag, owed;
    int64_t interval, due, early;
    uint64_t random;
    twi_saved_state state;
    twi_saved_item *events;

    tw_agent *live;
    bool spawned;      /* for this restore */
    uint8_t *prepared; /* the state for `live`, which holds its values */
    twi_events queue;
} twi_saved_agent;

typedef struct twi_saved_object {
    tw_value *parts;
    uint32_t count;
    tw_value decoded;
} twi_saved_object;

typedef struct twi_image {
    twi_arena arena;
    uint32_t version;
    bool of_world;
    const tw_spawner *quick; /* NULL unless it is for a quick load */
    twi_string **strings;
    twi_saved_object *objects;
    twi_saved_tree *trees;
    twi_saved_board *boards;
    twi_saved_agent *agents;
    uint32_t string_count, object_count, tree_count, board_count, agent_count;

    /* Of a world: */
    uint32_t board, next_turn;
    twi_time now, settled;
    uint64_t frames, spawned, seed, spread;
    twi_saved_item *events;
    twi_broadcast **broadcasts; /* one for each of those; each has a reference, or is NULL */
    uint32_t event_count;
} twi_image;

/* read.c. Fails with TW_BAD_SAVE or TW_NO_MEMORY. Free the image either way. */
tw_result twi_image_read(twi_image *image, const tw_host *host, const void *bytes, size_t size,
                         tw_error *error);
void twi_image_free(twi_image *image);

/* match_agents.c. These set `live`, and change nothing in the world. For a quick load, an agent may
 * be left without a match. */
tw_result twi_match_agents(twi_image *image, const tw_world *world, tw_error *error);
tw_result twi_match_boards(twi_image *image, const tw_world *world, const tw_codec *codec,
                           tw_error *error);

void twi_append_saved_agent(tw_error *error, const twi_image *image, uint32_t index);

/* quick_load.c. The first makes each agent busy as it gets it. The second is for a world that has
 * only the save's agents left. */
tw_result twi_spawn_missing(twi_image *image, tw_world *world, tw_error *error);
void twi_take_saved_order(tw_world *world, const twi_image *image);

/* restore_turns.c. These also pause or resume the agents. */
void twi_restore_agent_turns(const twi_image *image);
void twi_restore_world_turns(tw_world *world, const twi_image *image);

/* stand_in.c. Fails with TW_NO_MEMORY, or otherwise if no tree could have that shape. */
tw_result twi_make_stand_in(const tw_host *host, twi_saved_tree *saved);

/* prepare.c. Makes and holds all that moving in will need, for agents that are matched and busy.
 * False if out of memory. The second drops whatever has not been moved in. */
bool twi_image_prepare(twi_image *image);
void twi_image_drop_prepared(twi_image *image);

/* restore_events.c. The first is false if out of memory. The second is for a world whose saved
 * agents have been moved in; it is false if any other agent lost events, for lack of memory. */
bool twi_prepare_broadcasts(twi_image *image, tw_world *world);
bool twi_restore_broadcasts(const twi_image *image, const tw_world *world);

static inline tw_value twi_decoded_value(const twi_image *image, tw_value value) {
    return value.type == TW_OBJECT ? image->objects[value.as.integer].decoded : value;
}

#endif
