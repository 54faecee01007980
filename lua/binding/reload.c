/* Reloading agents and worlds. lua/tickwood/run/saves.lua has checked the arguments. */
#include "reload.h"
#include "agent.h"
#include "anchors.h"
#include "board.h"
#include "callbacks.h"
#include "faults.h"
#include "program.h"
#include "world.h"

/* The stack of a reload. A world's first error waits at 2, as it does in a tick. OUTDATED is the
 * set of the trees that were compiled from the OLD node, and SLOTS lists those who may run them. */
enum {
    RELOAD_SUBJECT = 1,
    RELOAD_FIRST_ERROR,
    RELOAD_PROGRAM,
    RELOAD_OLD,
    RELOAD_ROOT_KEY,
    RELOAD_OUTDATED,
    RELOAD_BY_ROOT,
    RELOAD_SLOTS
};

void twl_check_not_holding(lua_State *L, const twl_runtime *rt, const char *method) {
    if (!rt->holding) return;
    luaL_error(L, "%s: a finalizer has interrupted a write; call it from the game's loop", method);
}

int twl_report(lua_State *L, const twl_runtime *rt, int on_error, const tw_error *error) {
    if (error->code != TW_RAISED || lua_isnil(L, on_error)) return twl_raise(L, rt, error);
    lua_pushvalue(L, on_error);
    lua_pushvalue(L, 1);
    twl_push_error(L, rt, 0, error);
    lua_call(L, 2, 0);
    return 0;
}

/* Pushes the set of the Blackboards of an agent's Scopes. */
static void push_scope_boards(lua_State *L, const twl_runtime *rt, const tw_agent *agent) {
    lua_newtable(L);
    for (uint32_t node = 0; node < tw_agent_size(agent); node++) {
        const tw_board *scope = tw_agent_scope(agent, node);
        if (!scope) continue;
        twl_lookup(L, rt, TWL_OWNERS, scope);
        if (lua_isnil(L, -1)) {
            lua_pop(L, 1);
            continue;
        }
        lua_pushboolean(L, true);
        lua_rawset(L, -3);
    }
}

/* Given the agent. Its anchors hold each Scope's Blackboard, and must let go of those that the
 * new tree has no use for. */
static int refit_boards(lua_State *L, void *context) {
    enum { AGENT = 1, PROGRAM, ANCHORS, CURRENT };
    const twl_runtime *rt = context;
    const twl_agent *self = lua_touserdata(L, AGENT);
    twl_push_program(L, self, AGENT);
    twl_adopt_boards(L, rt, AGENT, twl_check_program(L, rt, PROGRAM));
    if (!self->has_anchors) return 0;
    twl_push_agent_anchors(L, AGENT);
    push_scope_boards(L, rt, self->agent);
    for (lua_pushnil(L); lua_next(L, ANCHORS); lua_settop(L, CURRENT + 1)) {
        twl_board *board = twl_test(L, rt, CURRENT + 1, TWL_BOARD);
        if (!board || board->scope_of != self->slot) continue;
        lua_pushvalue(L, CURRENT + 1);
        if (twl_rawget(L, CURRENT) != LUA_TNIL) continue;
        board->scope_of = TWL_RETIRED_SCOPE;
        lua_pushvalue(L, CURRENT + 1);
        twl_count_hold(L, ANCHORS, -1);
    }
    return 0;
}

void twl_reloaded(void *context, tw_agent *agent) {
    twl_runtime *rt = context;
    lua_State *L = rt->frame->L;
    const twl_agent *self = tw_agent_actor(agent);
    int top = lua_gettop(L), at = top + 1, program = top + 2, anchors = top + 3;
    if (lua_checkstack(L, 8) && twl_push_agent(L, rt, self) &&
        twl_lookup(L, rt, TWL_OWNERS, tw_agent_tree(agent)) == LUA_TTABLE) {
        if (self->has_anchors) {
            twl_getuservalue(L, at, TWL_AGENT_LINK);
            lua_pushvalue(L, program);
            lua_rawseti(L, anchors, TWL_DISPLACED);
            if (twl_rawgeti(L, anchors, TWL_NEXT_PROGRAMS) != LUA_TNIL) {
                lua_pushnil(L);
                lua_rawseti(L, anchors, TWL_NEXT_PROGRAMS);
            }
        } else {
            twl_setuservalue(L, at, TWL_AGENT_LINK);
        }
        /* If this runs out of memory, twl_retain pins what the boards come to hold. */
        lua_pushvalue(L, at);
        (void)twl_protect(L, rt, refit_boards, rt, 1, 0);
    }
    lua_settop(L, top);
}

void twl_outline_changed(void *context, tw_agent *agent) {
    twl_runtime *rt = context;
    lua_State *L = rt->frame->L;
    int top = lua_gettop(L);
    if (rt->has_inner_scopes && lua_checkstack(L, 4) &&
        twl_push_agent(L, rt, tw_agent_actor(agent))) {
        (void)twl_protect(L, rt, refit_boards, rt, 1, 0);
    }
    lua_settop(L, top);
}

/* Lets twl_reloaded find the program at RELOAD_PROGRAM from its tree. */
static tw_tree *announce_program(lua_State *L, const twl_runtime *rt) {
    twl_check_not_holding(L, rt, "Reload");
    tw_tree *tree = twl_check_program(L, rt, RELOAD_PROGRAM)->tree;
    twl_register(L, rt, TWL_OWNERS, tree, RELOAD_PROGRAM);
    return tree;
}

/* A busy agent moves after this call has returned, so it keeps the program alive till then. */
static void keep_next_program(lua_State *L, int agent) {
    twl_push_agent_anchors(L, agent);
    if (twl_rawgeti(L, -1, TWL_NEXT_PROGRAMS) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, TWL_NEXT_PROGRAMS);
    }
    lua_pushvalue(L, RELOAD_PROGRAM);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 2);
}

static int agent_reload(lua_State *L) {
    enum { ON_ERROR = RELOAD_FIRST_ERROR };
    twl_runtime *rt = twl_runtime_of(L);
    bool busy = tw_agent_busy(twl_check_agent(L, rt, RELOAD_SUBJECT)->agent);
    lua_settop(L, 2);
    twl_push_on_error(L, rt, RELOAD_SUBJECT);
    lua_insert(L, ON_ERROR);
    tw_tree *tree = announce_program(L, rt);
    if (busy) keep_next_program(L, RELOAD_SUBJECT);
    tw_agent *agent = twl_check_agent(L, rt, RELOAD_SUBJECT)->agent;
    if (twl_lookup(L, rt, TWL_OWNERS, tw_agent_world(agent)) == LUA_TUSERDATA) {
        ((twl_world *)lua_touserdata(L, -1))->indexed = false;
    }
    lua_pop(L, 1);

    twl_frame frame;
    tw_error error;
    twl_enter_crowd(L, rt, &frame);
    tw_result result = tw_agent_reload(agent, tree, &error);
    twl_leave(rt, &frame);
    return result == TW_OK ? 0 : twl_report(L, rt, ON_ERROR, &error);
}

static bool is_outdated(void *L, const tw_tree *tree) {
    bool found = twl_rawgetp(L, RELOAD_OUTDATED, tree) != LUA_TNIL;
    lua_pop(L, 1);
    return found;
}

static void push_root(lua_State *L, int program) {
    lua_pushvalue(L, RELOAD_ROOT_KEY);
    lua_rawget(L, program);
}

/* Pushes the list of the slots of the agents that run the node on top, in its place. */
static void push_slots_of_root(lua_State *L) {
    lua_pushvalue(L, -1);
    if (twl_rawget(L, RELOAD_BY_ROOT) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, RELOAD_BY_ROOT);
    }
    lua_replace(L, -2);
}

static void append_slot(lua_State *L, lua_Integer slot) {
    lua_pushinteger(L, slot);
    lua_rawseti(L, -2, (int)twl_rawlen(L, -2) + 1);
}

/* Each of these two takes the agent's program on top. */
typedef void program_visitor(lua_State *L, const twl_runtime *rt, const twl_agent *agent);

static void list_under_root(lua_State *L, const twl_runtime *rt, const twl_agent *agent) {
    (void)rt;
    push_root(L, lua_gettop(L));
    push_slots_of_root(L);
    append_slot(L, (lua_Integer)agent->slot);
    lua_pop(L, 1);
}

static void note_if_outdated(lua_State *L, const twl_runtime *rt, const twl_agent *agent) {
    (void)agent;
    int program = lua_gettop(L);
    push_root(L, program);
    bool outdated = lua_rawequal(L, -1, RELOAD_OLD);
    if (outdated) twl_rawsetp(L, RELOAD_OUTDATED, twl_check_program(L, rt, program)->tree);
    lua_settop(L, program);
}

/* Visits the program that the agent on top runs, and those that it may be about to. */
static void visit_programs(lua_State *L, const twl_runtime *rt, program_visitor *visit) {
    int agent = lua_gettop(L);
    const twl_agent *self = lua_touserdata(L, agent);
    twl_push_program(L, self, agent);
    visit(L, rt, self);
    if (self->has_anchors && twl_getuservalue(L, agent, TWL_AGENT_LINK) == LUA_TTABLE &&
        twl_rawgeti(L, -1, TWL_NEXT_PROGRAMS) == LUA_TTABLE) {
        for (lua_pushnil(L); lua_next(L, -2);) {
            lua_pop(L, 1);
            visit(L, rt, self);
        }
    }
    lua_settop(L, agent);
}

/* Pushes the world's TWL_WORLD_BY_ROOT, so that a reload need not look at every agent. */
static void push_index_by_root(lua_State *L, const twl_runtime *rt, bool up_to_date) {
    if (up_to_date) {
        twl_getuservalue(L, RELOAD_SUBJECT, TWL_WORLD_BY_ROOT);
        return;
    }
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    for (size_t cursor = 0;; lua_settop(L, RELOAD_BY_ROOT)) {
        const tw_world *world = twl_check_world(L, rt, RELOAD_SUBJECT)->world;
        const tw_agent *member = tw_world_next(world, &cursor);
        if (!member) break;
        if (twl_push_agent(L, rt, tw_agent_actor(member))) visit_programs(L, rt, list_under_root);
    }
    lua_pushvalue(L, RELOAD_BY_ROOT);
    twl_setuservalue(L, RELOAD_SUBJECT, TWL_WORLD_BY_ROOT);
}

/* Pushes whoever now has the slot at that place in RELOAD_SLOTS; NULL if no one does. */
static const twl_agent *push_listed_agent(lua_State *L, const twl_runtime *rt, int place) {
    twl_push_shared(L, rt, TWL_AGENTS);
    lua_rawgeti(L, RELOAD_SLOTS, place);
    lua_rawget(L, -2);
    const twl_agent *agent = lua_touserdata(L, -1);
    const twl_world *world = lua_touserdata(L, RELOAD_SUBJECT);
    return agent && agent->agent && tw_agent_world(agent->agent) == world->world ? agent : NULL;
}

/* Fills RELOAD_OUTDATED, and lists the old node's agents under the new one. */
static int survey_listed_agents(lua_State *L, const twl_runtime *rt) {
    enum { NEW_SLOTS = RELOAD_SLOTS + 1 };
    lua_pushvalue(L, RELOAD_OLD);
    push_slots_of_root(L);
    lua_pushvalue(L, RELOAD_OLD);
    lua_pushnil(L);
    lua_rawset(L, RELOAD_BY_ROOT);
    push_root(L, RELOAD_PROGRAM);
    push_slots_of_root(L);
    int count = (int)twl_rawlen(L, RELOAD_SLOTS);
    for (int place = 1; place <= count; place++, lua_settop(L, NEW_SLOTS)) {
        const twl_agent *agent = push_listed_agent(L, rt, place);
        if (!agent) continue;
        visit_programs(L, rt, note_if_outdated);
        if (agent->agent && tw_agent_busy(agent->agent)) keep_next_program(L, lua_gettop(L));
        lua_pushvalue(L, NEW_SLOTS);
        append_slot(L, (lua_Integer)agent->slot);
    }
    return count;
}

static int world_reload(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    lua_settop(L, 3);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    lua_pushnil(L);
    lua_insert(L, RELOAD_FIRST_ERROR);
    lua_pushliteral(L, "root");
    lua_newtable(L);
    tw_tree *tree = announce_program(L, rt);
    twl_world *self = twl_check_world(L, rt, RELOAD_SUBJECT);
    bool was_indexed = self->indexed && !self->indexing;
    self->indexed = self->indexing = true;
    push_index_by_root(L, rt, was_indexed);
    int listed = survey_listed_agents(L, rt);

    /* From here on no finalizer runs, which might destroy one of them. */
    tw_agent **agents = twl_newuserdata(L, ((size_t)listed + 1) * sizeof(tw_agent *), 0);
    tw_world *world = twl_check_world(L, rt, RELOAD_SUBJECT)->world;
    for (int place = 1; place <= listed; place++, lua_pop(L, 2)) {
        const twl_agent *agent = push_listed_agent(L, rt, place);
        agents[place - 1] = agent ? agent->agent : NULL;
    }

    twl_frame frame;
    tw_error error;
    uint32_t count = 0;
    twl_enter_crowd(L, rt, &frame);
    self->indexing = false;
    tw_result result = tw_world_reload_among(world, agents, (uint32_t)listed, is_outdated, L, tree,
                                             &count, &error);
    twl_leave(rt, &frame);
    /* A stop hook's own reload may have made a new index while agents had yet to move. */
    lua_settop(L, RELOAD_BY_ROOT);
    twl_getuservalue(L, RELOAD_SUBJECT, TWL_WORLD_BY_ROOT);
    if (result != TW_OK || !lua_rawequal(L, -1, RELOAD_BY_ROOT)) self->indexed = false;
    lua_settop(L, RELOAD_FIRST_ERROR);
    if (!lua_isnil(L, RELOAD_FIRST_ERROR)) return lua_error(L);
    if (result != TW_OK) return twl_raise(L, rt, &error);
    twl_pushinteger(L, count);
    return 1;
}

void twl_open_reloads(lua_State *L, int runtime) {
    static const luaL_Reg functions[] = {
        {"reload", agent_reload}, {"reload_world", world_reload}, {NULL, NULL}};
    twl_set_functions(L, runtime, functions);
}
