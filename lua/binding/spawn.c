/* An agent's life: its making, its boards, and its end. */
#include "agent.h"
#include "anchors.h"
#include "board.h"
#include "program.h"
#include "world.h"

/* The stack of a spawn. */
enum {
    SPAWN_PROGRAM = 1,
    SPAWN_ACTOR,
    SPAWN_OPTIONS,
    SPAWN_WORLD,
    SPAWN_BOARD,
    SPAWN_PARENT,
    SPAWN_NAME,
    SPAWN_ON_ERROR,
    SPAWN_AGENT
};

bool twl_push_agent(lua_State *L, const twl_runtime *rt, const twl_agent *agent) {
    twl_push_shared(L, rt, TWL_AGENTS);
    lua_rawgeti(L, -1, (int)agent->slot);
    lua_replace(L, -2);
    if (lua_touserdata(L, -1) == agent) return true;
    lua_pop(L, 1);
    lua_pushnil(L);
    return false;
}

/* Slots are dense, so that the table of agents is an array. One is reused only while a quarter
 * are free, which keeps the search short. */
static uint32_t claim_slot(lua_State *L, twl_runtime *rt, int agent) {
    twl_push_shared(L, rt, TWL_AGENTS);
    uint32_t slot = rt->slots + 1;
    if (rt->agents < rt->slots - rt->slots / 4) {
        for (bool taken = true; taken; lua_pop(L, 1)) {
            slot = rt->last_slot = rt->last_slot % rt->slots + 1;
            taken = twl_rawgeti(L, -1, slot) != LUA_TNIL;
        }
    }
    lua_pushvalue(L, agent);
    lua_rawseti(L, -2, (int)slot);
    lua_pop(L, 1);
    if (slot > rt->slots) rt->slots = slot;
    return slot;
}

/* Clears the agent's entry in the table on top, and pops that. It cannot raise. */
static void vacate_slot(lua_State *L, const twl_agent *agent) {
    lua_rawgeti(L, -1, (int)agent->slot);
    if (lua_touserdata(L, -1) == agent) {
        lua_pushnil(L);
        lua_rawseti(L, -3, (int)agent->slot);
    }
    lua_pop(L, 2);
}

/* Lets go of all but on_error, which may yet hear of an error in a stop hook. */
static void empty_agent(lua_State *L, twl_agent *self, int agent) {
    lua_pushnil(L);
    twl_setuservalue(L, agent, TWL_AGENT_ACTOR);
    lua_pushnil(L);
    twl_setuservalue(L, agent, TWL_AGENT_BOARD);
    if (self->has_anchors) {
        twl_getuservalue(L, agent, TWL_AGENT_LINK);
        lua_rawgeti(L, -1, TWL_ON_ERROR);
    } else {
        lua_pushnil(L);
    }
    twl_setuservalue(L, agent, TWL_AGENT_LINK);
    self->has_anchors = self->has_board = false;
}

void twl_forget(void *context, tw_agent *agent) {
    twl_runtime *rt = context;
    lua_State *L = rt->frame->L;
    twl_agent *self = tw_agent_actor(agent);
    if (!self->agent) return;
    self->agent = NULL;
    self->destroyed = true;
    if (!lua_checkstack(L, 6)) return;
    rt->agents--;
    int top = lua_gettop(L);
    if (twl_push_agent(L, rt, self)) empty_agent(L, self, top + 1);
    if (twl_push_from_world(L, rt, agent, TWL_WORLD_AGENTS)) vacate_slot(L, self);
    twl_push_shared(L, rt, TWL_AGENTS);
    vacate_slot(L, self);
    twl_push_shared(L, rt, TWL_DYING);
    vacate_slot(L, self);
    lua_settop(L, top);
}

void twl_doom_agent(lua_State *L, const twl_runtime *rt, int agent) {
    twl_agent *self = lua_touserdata(L, agent);
    twl_push_shared(L, rt, TWL_DYING);
    lua_pushvalue(L, agent);
    lua_rawseti(L, -2, (int)self->slot);
    lua_pop(L, 1);
    self->destroyed = true;
    if (twl_push_from_world(L, rt, self->agent, TWL_WORLD_AGENTS)) {
        vacate_slot(L, self);
    } else {
        lua_pop(L, 1);
    }
}

void twl_push_agent_board(lua_State *L, const twl_runtime *rt, int agent, tw_board *board) {
    const twl_agent *self = lua_touserdata(L, agent);
    bool own = board == tw_agent_board(self->agent);
    if (own && self->has_board) {
        twl_getuservalue(L, agent, TWL_AGENT_BOARD);
        return;
    }
    if (!own) {
        if (twl_lookup(L, rt, TWL_OWNERS, board) == LUA_TUSERDATA) return;
        lua_pop(L, 1);
    }
    twl_board *wrapper = twl_new_board(L, rt);
    /* That may have run a finalizer, which may have done anything. */
    if (!self->agent) luaL_error(L, "this agent has been destroyed");
    if (own && self->has_board) {
        lua_pop(L, 1);
        twl_getuservalue(L, agent, TWL_AGENT_BOARD);
        return;
    }
    twl_bind_board(wrapper, board);
    if (own) {
        twl_getuservalue(L, agent, TWL_AGENT_BOARD);
        twl_setuservalue(L, -2, 1);
        lua_pushvalue(L, -1);
        twl_setuservalue(L, agent, TWL_AGENT_BOARD);
        ((twl_agent *)lua_touserdata(L, agent))->has_board = true;
    } else {
        lua_pushvalue(L, agent);
        twl_setuservalue(L, -2, 1);
        twl_push_agent_anchors(L, agent);
        lua_pushvalue(L, -2);
        twl_count_hold(L, -2, 1);
        wrapper->scope_of = self->slot;
        lua_pop(L, 1);
        twl_publish_board(L, rt, -1);
    }
}

static void publish_own_board(lua_State *L, const twl_runtime *rt, int agent) {
    twl_push_agent_board(L, rt, agent, tw_agent_board(twl_check_agent(L, rt, agent)->agent));
    twl_publish_board(L, rt, -1);
    lua_pop(L, 1);
}

void twl_adopt_boards(lua_State *L, const twl_runtime *rt, int agent, const twl_tree *tree) {
    const twl_agent *self = lua_touserdata(L, agent);
    if (tree->moves_objects) publish_own_board(L, rt, agent);
    bool has_scopes = tree->has_scopes || rt->has_inner_scopes;
    uint32_t size = has_scopes && self->agent ? tw_agent_size(self->agent) : 0;
    for (uint32_t node = 0; node < size && self->agent; node++) {
        tw_board *scope = tw_agent_scope(self->agent, node);
        if (!scope) continue;
        twl_push_agent_board(L, rt, agent, scope);
        lua_pop(L, 1);
    }
}

static bool holds_objects(lua_State *L, int values) {
    for (lua_pushnil(L); lua_next(L, values); lua_pop(L, 1)) {
        if (lua_type(L, -1) > LUA_TSTRING) {
            lua_pop(L, 2);
            return true;
        }
    }
    return false;
}

/* The part of a spawn that may raise after the engine has made the agent. */
static int furnish_agent(lua_State *L, void *context) {
    twl_runtime *rt = context;
    const twl_agent *self = lua_touserdata(L, SPAWN_AGENT);
    if (!lua_isnil(L, SPAWN_WORLD)) {
        twl_getuservalue(L, SPAWN_WORLD, TWL_WORLD_AGENTS);
        lua_pushvalue(L, SPAWN_AGENT);
        lua_rawseti(L, -2, (int)self->slot);
    }
    if (!lua_isnil(L, SPAWN_ON_ERROR)) {
        twl_push_agent_anchors(L, SPAWN_AGENT);
        lua_pushvalue(L, SPAWN_ON_ERROR);
        lua_rawseti(L, -2, TWL_ON_ERROR);
    }
    twl_adopt_boards(L, rt, SPAWN_AGENT, twl_check_program(L, rt, SPAWN_PROGRAM));
    if (lua_istable(L, SPAWN_BOARD)) {
        if (holds_objects(L, SPAWN_BOARD)) publish_own_board(L, rt, SPAWN_AGENT);
        tw_board *board = tw_agent_board(twl_check_agent(L, rt, SPAWN_AGENT)->agent);
        twl_fill_board(L, rt, board, SPAWN_BOARD);
    }
    lua_settop(L, SPAWN_AGENT);
    return 1;
}

uint64_t twl_to_seed(lua_State *L, int index) {
    int64_t integer = 0;
    if (twl_tointeger(L, index, &integer)) return (uint64_t)integer;
    double number = lua_tonumber(L, index);
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* Also pushes the options from SPAWN_BOARD to SPAWN_ON_ERROR. */
static tw_agent_def read_spawn_options(lua_State *L, const twl_runtime *rt) {
    tw_agent_def def = tw_agent_def_default();
    def.host = &rt->host;
    if (lua_isnil(L, SPAWN_OPTIONS)) {
        lua_settop(L, SPAWN_ON_ERROR);
        return def;
    }
    luaL_checktype(L, SPAWN_OPTIONS, LUA_TTABLE);
    if (twl_getfield(L, SPAWN_OPTIONS, "seed") != LUA_TNIL) {
        def.seed = twl_to_seed(L, -1);
        def.seeded = true;
    }
    if (twl_getfield(L, SPAWN_OPTIONS, "shortcuts") != LUA_TNIL) {
        def.shortcuts = lua_toboolean(L, -1);
    }
    if (twl_getfield(L, SPAWN_OPTIONS, "interval") != LUA_TNIL) def.interval = lua_tonumber(L, -1);
    lua_settop(L, SPAWN_WORLD);
    if (twl_getfield(L, SPAWN_OPTIONS, "blackboard") == LUA_TUSERDATA) {
        def.board = twl_publish_board(L, rt, SPAWN_BOARD);
    }
    if (twl_getfield(L, SPAWN_OPTIONS, "parent") != LUA_TNIL) {
        def.parent = twl_publish_board(L, rt, SPAWN_PARENT);
    }
    if (twl_getfield(L, SPAWN_OPTIONS, "name") == LUA_TSTRING) def.name = lua_tostring(L, -1);
    lua_getfield(L, SPAWN_OPTIONS, "on_error");
    return def;
}

static twl_agent *new_agent_userdata(lua_State *L, twl_runtime *rt, const tw_agent_def *def) {
    void *address = lua_touserdata(L, SPAWN_ACTOR);
    size_t size = sizeof(twl_agent) + (address ? sizeof address : 0);
    twl_agent *self = twl_new(L, rt, TWL_AGENT, size, TWL_AGENT_LINK);
    self->has_address = address != NULL;
    if (address) self->address[0] = address;
    lua_pushvalue(L, SPAWN_ACTOR);
    twl_setuservalue(L, SPAWN_AGENT, TWL_AGENT_ACTOR);
    lua_pushvalue(L, SPAWN_PROGRAM);
    twl_setuservalue(L, SPAWN_AGENT, TWL_AGENT_LINK);
    self->has_board = def->board != NULL;
    if (def->board || def->parent || lua_isnil(L, SPAWN_WORLD)) {
        lua_pushvalue(L, def->board ? SPAWN_BOARD : SPAWN_PARENT);
    } else {
        twl_getuservalue(L, SPAWN_WORLD, TWL_WORLD_BOARD);
    }
    twl_setuservalue(L, SPAWN_AGENT, TWL_AGENT_BOARD);
    return self;
}

static const char *spawn_refusal(tw_result result) {
    switch (result) {
    case TW_NO_MEMORY: return "not enough memory";
    case TW_BUSY: return "this world is being destroyed; spawn in another, or not from a stop hook";
    case TW_LIMIT: return "the chain of parent blackboards is too long; flatten it";
    default: return "interval must be a finite number of seconds, from 0 up";
    }
}

int twl_spawn(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    lua_settop(L, SPAWN_WORLD);
    luaL_checkstack(L, 2 * SPAWN_AGENT + 6, NULL);
    const twl_tree *tree = twl_check_program(L, rt, SPAWN_PROGRAM);
    bool in_world = !lua_isnil(L, SPAWN_WORLD);
    if (in_world && !twl_test(L, rt, SPAWN_WORLD, TWL_WORLD)) twl_check_world(L, rt, SPAWN_WORLD);
    tw_agent_def def = read_spawn_options(L, rt);
    twl_agent *self = new_agent_userdata(L, rt, &def);
    def.actor = self;
    tw_world *world = in_world ? ((twl_world *)lua_touserdata(L, SPAWN_WORLD))->world : NULL;
    if (in_world && !world) {
        lua_pushnil(L);
        lua_pushliteral(L, "this world has been destroyed; make another with bt.World()");
        return 2;
    }
    if (!in_world && !def.seeded) {
        def.seed = ++rt->spawned;
        def.seeded = true;
    }
    self->slot = claim_slot(L, rt, SPAWN_AGENT);

    twl_frame frame;
    twl_enter(L, rt, &frame);
    tw_agent *agent = NULL;
    tw_result result = world ? tw_world_spawn(world, tree->tree, &def, &agent)
                             : tw_agent_create(tree->tree, &def, &agent);
    bool made = result == TW_OK;
    if (made) {
        self->agent = agent;
        if (world) ((twl_world *)lua_touserdata(L, SPAWN_WORLD))->indexed = false;
        rt->agents++;
        for (int index = 1; index <= SPAWN_AGENT; index++) lua_pushvalue(L, index);
        made = twl_protect(L, rt, furnish_agent, rt, SPAWN_AGENT, 1) == LUA_OK;
        if (!made && self->agent) tw_agent_discard(agent);
    }
    twl_leave(rt, &frame);
    if (made) return 1;

    if (result != TW_OK) {
        twl_push_shared(L, rt, TWL_AGENTS);
        vacate_slot(L, self);
        lua_pushstring(L, spawn_refusal(result));
    }
    lua_pushnil(L);
    lua_insert(L, -2);
    return 2;
}
