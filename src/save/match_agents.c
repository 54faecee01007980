/* Finds the agents and boards of a saved world among those that the game has made again. */
#include "save/image.h"
#include "world/world.h"

typedef struct agent_matcher {
    twi_image *image;
    const tw_world *world;
    bool *taken; /* by member */
    uint32_t matched;
} agent_matcher;

static const twi_string *name_of_member(const tw_agent *agent) {
    const twi_string *name = agent->extra ? agent->extra->name : NULL;
    return name && name->length ? name : NULL;
}

static void pair_agents(void *context, uint32_t saved, uint32_t member) {
    agent_matcher *self = context;
    self->image->agents[saved].live = self->world->members[member].agent;
    self->taken[member] = true;
    self->matched++;
}

static twi_keyed keyed_by_name(const twi_string *name, uint32_t index) {
    return (twi_keyed){twi_hash_text(0, twi_string_key(name)), index};
}

static bool match_agents_by_name(agent_matcher *self) {
    twi_image *image = self->image;
    const tw_world *world = self->world;
    twi_keyed_list saved = {twi_arena_take(&image->arena, image->agent_count, sizeof(twi_keyed)),
                            0};
    twi_keyed_list live = {twi_arena_take(&image->arena, world->agent_count, sizeof(twi_keyed)), 0};
    if (!saved.items || !live.items) return false;
    for (uint32_t i = 0; i < image->agent_count; i++) {
        const twi_string *name = image->agents[i].name;
        if (name) saved.items[saved.count++] = keyed_by_name(name, i);
    }
    for (uint32_t member = 0; member < world->member_count; member++) {
        const tw_agent *agent = world->members[member].agent;
        const twi_string *name = agent ? name_of_member(agent) : NULL;
        if (name) live.items[live.count++] = keyed_by_name(name, member);
    }
    twi_pair_by_key(saved, live, false, pair_agents, self);
    return true;
}

/* A live agent whose name the save does not have is a newcomer, if the world has any to spare. */
static void match_agents_by_order(agent_matcher *self) {
    const twi_image *image = self->image;
    const tw_world *world = self->world;
    int64_t spare = (int64_t)world->agent_count - image->agent_count;
    uint32_t saved = 0;
    for (uint32_t member = 0; member < world->member_count; member++) {
        const tw_agent *agent = world->members[member].agent;
        if (!agent || self->taken[member]) continue;
        while (saved < image->agent_count && image->agents[saved].live) saved++;
        if (saved == image->agent_count) return;
        if (name_of_member(agent) && (spare > 0 || image->agents[saved].name)) {
            spare--;
        } else {
            pair_agents(self, saved, member);
        }
    }
}

/* In mid-game, a name that the other side lacks belongs to someone who has been born or has died.
 */
static void match_unnamed_agents(agent_matcher *self) {
    const twi_image *image = self->image;
    uint32_t saved = 0;
    for (uint32_t member = 0; member < self->world->member_count; member++) {
        const tw_agent *agent = self->world->members[member].agent;
        if (!agent || name_of_member(agent)) continue;
        while (saved < image->agent_count && image->agents[saved].name) saved++;
        if (saved == image->agent_count) return;
        pair_agents(self, saved++, member);
    }
}

void twi_append_saved_agent(tw_error *error, const twi_image *image, uint32_t index) {
    const twi_string *name = image->agents[index].name;
    if (name) {
        twi_append(error, "the agent '%.100s'", name->bytes);
    } else {
        twi_append(error, "agent %u", index + 1);
    }
}

static tw_result refuse_missing(const twi_image *image, const tw_world *world, uint32_t index,
                                tw_error *error) {
    twi_fail(error, TW_NOT_FOUND, "%s", "the world has no match for ");
    twi_append_saved_agent(error, image, index);
    twi_append(error,
               " of the save (it has %u agents, and the save %u); spawn every agent again, under "
               "its name or in its order, before restoring, or give a spawn function",
               world->agent_count, image->agent_count);
    return TW_NOT_FOUND;
}

static uint32_t first_unmatched(const twi_image *image, bool named) {
    uint32_t index = 0;
    for (; index < image->agent_count; index++) {
        if (!image->agents[index].live && (!named || image->agents[index].name)) break;
    }
    return index;
}

tw_result twi_match_agents(twi_image *image, const tw_world *world, tw_error *error) {
    agent_matcher self = {image, world, twi_arena_take(&image->arena, world->member_count, 1), 0};
    if (!self.taken || !match_agents_by_name(&self)) return twi_no_memory(error);
    if (image->quick) {
        match_unnamed_agents(&self);
        return TW_OK;
    }
    uint32_t unknown = first_unmatched(image, true);
    match_agents_by_order(&self);
    if (self.matched == image->agent_count) return TW_OK;
    /* A name that was not found is the likelier cause than whoever came last in the order. */
    return refuse_missing(image, world,
                          unknown < image->agent_count ? unknown : first_unmatched(image, false),
                          error);
}

static bool claim_board(twi_map *claims, twi_saved_board *saved, tw_board *live) {
    if (!twi_map_add(claims, live, 0, 0)) return false;
    saved->live = live;
    tw_board_retain(live);
    return true;
}

static bool is_claimed(const twi_map *claims, const tw_board *board) {
    return twi_map_get(claims, board, 0) != TWI_UNMAPPED;
}

static tw_result match_own_boards(twi_image *image, twi_map *claims, tw_error *error) {
    for (uint32_t i = 0; i < image->agent_count; i++) {
        twi_saved_board *saved = &image->boards[image->agents[i].board];
        tw_board *live = image->agents[i].live->board;
        if (saved->live == live) continue;
        if (saved->live || is_claimed(claims, live)) {
            twi_fail(error, TW_INVALID, "%s", "");
            twi_append_saved_agent(error, image, i);
            twi_append(error, " %s; spawn it with the blackboard that it had",
                       saved->live
                           ? "shared its blackboard in the save, and does not share that one now"
                           : "shares a blackboard that it did not share in the save");
            return TW_INVALID;
        }
        if (!claim_board(claims, saved, live)) return twi_no_memory(error);
    }
    return TW_OK;
}

/* Boyer and Moore's vote: a board that most children have as their parent ends as the favourite.
 * So one agent that had changed squads does not make two squads swap boards. */
static void vote_for_parent(twi_saved_board *parent, tw_board *candidate) {
    if (!parent->lead) parent->favourite = candidate;
    if (parent->favourite == candidate) {
        parent->lead++;
    } else {
        parent->lead--;
    }
}

static bool match_new_board(twi_map *claims, twi_saved_board *saved, const tw_codec *codec) {
    if (codec && codec->make_board) {
        tw_board *made = codec->make_board(codec->data);
        return made && claim_board(claims, saved, made);
    }
    return tw_board_create(claims->host, &saved->live) == TW_OK;
}

/* Children come after their parents, so going backwards each parent has had all its votes. */
static bool match_parents(twi_image *image, twi_map *claims, const tw_codec *codec) {
    for (uint32_t i = image->board_count; i--;) {
        twi_saved_board *saved = &image->boards[i];
        if (!saved->live) {
            bool found = saved->favourite && !is_claimed(claims, saved->favourite);
            if (!(found ? claim_board(claims, saved, saved->favourite)
                        : match_new_board(claims, saved, codec))) {
                return false;
            }
        }
        tw_board *above = tw_board_parent(saved->live);
        if (saved->parent == TWI_NO_BOARD || !above || is_claimed(claims, above)) continue;
        vote_for_parent(&image->boards[saved->parent], above);
    }
    return true;
}

tw_result twi_match_boards(twi_image *image, const tw_world *world, const tw_codec *codec,
                           tw_error *error) {
    twi_map claims = {.host = world->host};
    bool ready = claim_board(&claims, &image->boards[image->board], world->board);
    tw_result result = ready ? match_own_boards(image, &claims, error) : twi_no_memory(error);
    if (result == TW_OK && !match_parents(image, &claims, codec)) result = twi_no_memory(error);
    twi_map_free(&claims);
    return result;
}
