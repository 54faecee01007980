/* Saving and restoring agents and worlds. lua/tickwood/run/saves.lua has checked the arguments, and
 * gives a function of lua/tickwood/run/flatten.lua to turn tables into parts or back. */
#include "agent.h"
#include "anchors.h"
#include "board.h"
#include "callbacks.h"
#include "reload.h"
#include "world.h"

#include <math.h>
#include <stdio.h>

/* The stack of a save or restore. A world's first error, or an agent's on_error, is at 2. KEPT
 * holds whatever the engine is borrowing. */
enum { SAVE_SUBJECT = 1, SAVE_FAULT, SAVE_CODER, SAVE_TEXT, SAVE_KEPT };

/* The stack of the task that one of the codec's callbacks runs. */
enum { CODEC_SUBJECT = 1, CODEC_CODER, CODEC_KEPT };

typedef struct lua_codec {
    lua_State *L;
    twl_runtime *rt;
    int kept;
    tw_value object;
    const tw_value *parts;
    uint32_t count;
    tw_board *board;
    const tw_missing_agent *missing;
    tw_agent *agent;
} lua_codec;

static bool run_codec_task(lua_codec *self, twl_task task, tw_error *error) {
    lua_State *L = self->L;
    lua_pushvalue(L, SAVE_SUBJECT);
    lua_pushvalue(L, SAVE_CODER);
    lua_pushvalue(L, SAVE_KEPT);
    if (twl_protect(L, self->rt, task, self, CODEC_KEPT, 0) == LUA_OK) return true;
    if (error && lua_type(L, -1) == LUA_TSTRING) {
        (void)snprintf(error->message, sizeof error->message, "%s", lua_tostring(L, -1));
    }
    lua_pop(L, 1);
    return false;
}

/* Where Lua has only floats, its whole ones are written as integers, so that a list's length or an
 * entity's number is the same bytes from every Lua. */
static tw_value to_part(lua_State *L, const twl_runtime *rt) {
    tw_value part = twl_to_value(L, rt, -1);
    int64_t whole = 0;
    bool is_whole =
        !TWL_HAS_INTEGERS && twl_tointeger(L, -1, &whole) && fabs(part.as.number) <= 0x1p53;
    return is_whole && (whole || !signbit(part.as.number)) ? tw_integer(whole) : part;
}

static int encode_task(lua_State *L, void *context) {
    enum { PARTS = CODEC_KEPT + 1 };
    lua_codec *self = context;
    lua_pushvalue(L, CODEC_CODER);
    twl_push_value(L, self->rt, self->object);
    lua_call(L, 1, 1);
    luaL_checktype(L, PARTS, LUA_TTABLE);
    self->count = (uint32_t)twl_rawlen(L, PARTS);
    tw_value *parts = twl_newuserdata(L, self->count * sizeof *parts, 0);
    lua_rawseti(L, CODEC_KEPT, 1);
    for (uint32_t i = 0; i < self->count; i++) {
        lua_rawgeti(L, PARTS, (int)i + 1);
        parts[i] = to_part(L, self->rt);
        lua_pop(L, 1);
    }
    lua_rawseti(L, CODEC_KEPT, 2);
    self->parts = parts;
    return 0;
}

static bool encode_with_lua(void *data, tw_value object, const tw_value **parts, uint32_t *count,
                            tw_error *error) {
    lua_codec *self = data;
    self->object = object;
    if (!run_codec_task(self, encode_task, error)) return false;
    *parts = self->parts;
    *count = self->count;
    return true;
}

/* Pushes each agent of the world at `world` in turn, and calls `visit` with its place. Any step
 * may run a finalizer, so the world is fetched anew. */
static void visit_members(lua_State *L, const twl_runtime *rt, int world,
                          void (*visit)(lua_State *, const twl_runtime *, int)) {
    const twl_world *self = lua_touserdata(L, world);
    int top = lua_gettop(L);
    for (size_t cursor = 0; self->world; lua_settop(L, top)) {
        const tw_agent *agent = tw_world_next(self->world, &cursor);
        if (!agent) return;
        if (twl_push_agent(L, rt, tw_agent_actor(agent))) visit(L, rt, top + 1);
    }
}

static void publish_for_objects(lua_State *L, const twl_runtime *rt, int agent) {
    const twl_agent *self = lua_touserdata(L, agent);
    twl_push_agent_board(L, rt, agent, tw_agent_board(self->agent));
    twl_publish_board(L, rt, -1);
    lua_pop(L, 1);
}

static int decode_task(lua_State *L, void *context) {
    lua_codec *self = context;
    if (!self->kept && twl_test(L, self->rt, CODEC_SUBJECT, TWL_WORLD)) {
        visit_members(L, self->rt, CODEC_SUBJECT, publish_for_objects);
    } else if (!self->kept) {
        publish_for_objects(L, self->rt, CODEC_SUBJECT);
    }
    lua_pushvalue(L, CODEC_CODER);
    lua_createtable(L, (int)self->count, 0);
    for (uint32_t i = 0; i < self->count; i++) {
        twl_push_value(L, self->rt, self->parts[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    twl_pushinteger(L, self->count);
    lua_call(L, 2, 1);
    self->object = twl_to_value(L, self->rt, -1);
    lua_rawseti(L, CODEC_KEPT, ++self->kept);
    return 0;
}

static bool decode_with_lua(void *data, const tw_value *parts, uint32_t count, tw_value *object,
                            tw_error *error) {
    lua_codec *self = data;
    self->parts = parts;
    self->count = count;
    if (!run_codec_task(self, decode_task, error)) return false;
    *object = self->object;
    return true;
}

static int new_parent_task(lua_State *L, void *context) {
    lua_codec *self = context;
    self->board = twl_make_board(L, self->rt, CODEC_CODER, 0);
    lua_rawseti(L, CODEC_KEPT, ++self->kept);
    return 0;
}

static tw_board *make_board_with_lua(void *data) {
    lua_codec *self = data;
    return run_codec_task(self, new_parent_task, NULL) ? self->board : NULL;
}

/* The function gets the agent's name, its place, and the Blackboard that it is to share. */
static int respawn_task(lua_State *L, void *context) {
    enum { SHARER = CODEC_KEPT + 1 };
    lua_codec *self = context;
    const tw_missing_agent *missing = self->missing;
    bool has_sharer =
        missing->sharer && twl_push_agent(L, self->rt, tw_agent_actor(missing->sharer));
    lua_getfield(L, CODEC_KEPT, "spawn");
    lua_pushstring(L, missing->name);
    twl_pushinteger(L, (int64_t)missing->index + 1);
    if (has_sharer) {
        twl_push_agent_board(L, self->rt, SHARER, missing->board);
    } else if (missing->board) {
        twl_getuservalue(L, CODEC_SUBJECT, TWL_WORLD_BOARD);
    } else {
        lua_pushnil(L);
    }
    lua_call(L, 3, 1);
    self->agent = twl_check_agent(L, self->rt, lua_gettop(L))->agent;
    return 0;
}

static tw_agent *respawn_with_lua(void *data, tw_world *world, const tw_missing_agent *missing,
                                  tw_error *error) {
    (void)world;
    lua_codec *self = data;
    self->missing = missing;
    return run_codec_task(self, respawn_task, error) ? self->agent : NULL;
}

static int push_save_task(lua_State *L, void *context) {
    const tw_save *save = context;
    lua_pushlstring(L, (const char *)save->bytes, save->size);
    return 1;
}

static int push_refusal(lua_State *L, const tw_error *error) {
    lua_pushnil(L);
    lua_pushstring(L, error->code == TW_NO_MEMORY ? "not enough memory" : error->message);
    return 2;
}

/* The subject of a call whose stack has been laid out. One of the two is NULL. */
typedef struct save_subject {
    tw_world *world;
    tw_agent *agent;
} save_subject;

static save_subject open_save_call(lua_State *L, const twl_runtime *rt) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_settop(L, 4);
    lua_newtable(L);
    lua_insert(L, -2);
    lua_setfield(L, -2, "spawn");
    save_subject subject = {NULL, NULL};
    if (twl_test(L, rt, SAVE_SUBJECT, TWL_WORLD)) {
        subject.world = twl_check_world(L, rt, SAVE_SUBJECT)->world;
        lua_pushnil(L);
    } else {
        subject.agent = twl_check_agent(L, rt, SAVE_SUBJECT)->agent;
        twl_push_on_error(L, rt, SAVE_SUBJECT);
    }
    lua_insert(L, SAVE_FAULT);
    return subject;
}

static int save_subject_as_string(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    save_subject subject = open_save_call(L, rt);
    lua_codec state = {.L = L, .rt = rt};
    const tw_codec codec = {.data = &state, .encode = encode_with_lua};
    twl_frame frame;
    tw_save save;
    tw_error error;
    twl_check_nesting(L, rt);
    twl_enter(L, rt, &frame);
    tw_result result = subject.world ? tw_world_save(subject.world, &codec, &save, &error)
                                     : tw_agent_save(subject.agent, &codec, &save, &error);
    twl_leave(rt, &frame);
    if (result == TW_OK && lua_toboolean(L, SAVE_TEXT)) result = tw_save_as_text(&save, &error);
    if (result != TW_OK) {
        tw_save_free(&save);
        return push_refusal(L, &error);
    }
    int status = twl_protect(L, rt, push_save_task, &save, 0, 1);
    tw_save_free(&save);
    return status == LUA_OK ? 1 : lua_error(L);
}

static void push_parent_anchor(lua_State *L, const twl_runtime *rt, const tw_board *board) {
    twl_lookup(L, rt, TWL_OWNERS, tw_board_parent(board));
    twl_keep_place(L);
}

/* Goes up from the value on top, for as long as that is a Blackboard. */
static void anchor_ancestors(lua_State *L, const twl_runtime *rt) {
    int at = lua_gettop(L);
    for (const twl_board *self; (self = twl_test(L, rt, at, TWL_BOARD)) != NULL;) {
        if (self->foreign || self->scope_of || !self->board) return;
        push_parent_anchor(L, rt, self->board);
        bool has_anchors = twl_getuservalue(L, at, 1) == LUA_TTABLE;
        lua_pushvalue(L, at + 1);
        if (has_anchors) {
            lua_rawseti(L, -2, TWL_DISPLACED);
        } else {
            twl_setuservalue(L, at, 1);
        }
        lua_pop(L, 1);
        lua_replace(L, at);
    }
}

static void anchor_agent_ancestors(lua_State *L, const twl_runtime *rt, int agent) {
    const twl_agent *self = lua_touserdata(L, agent);
    if (!self->has_board) {
        push_parent_anchor(L, rt, tw_agent_board(self->agent));
        twl_setuservalue(L, agent, TWL_AGENT_BOARD);
    }
    twl_getuservalue(L, agent, TWL_AGENT_BOARD);
    anchor_ancestors(L, rt);
}

/* A board keeps its parent's Blackboard alive, and a restore changes parents. This allocates
 * nothing, so it cannot fail, and no parent is collected between one child and the next. */
static void anchor_parents(lua_State *L, const twl_runtime *rt, int world) {
    visit_members(L, rt, world, anchor_agent_ancestors);
    twl_getuservalue(L, world, TWL_WORLD_BOARD);
    anchor_ancestors(L, rt);
}

static int restore_subject_from_string(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    twl_check_not_holding(L, rt, "Restore");
    luaL_checktype(L, 3, LUA_TSTRING);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    bool is_quick = lua_isfunction(L, 4);
    save_subject subject = open_save_call(L, rt);
    size_t size = 0;
    const char *text = lua_tolstring(L, SAVE_TEXT, &size);
    lua_codec state = {.L = L, .rt = rt};
    const tw_codec codec = {
        .data = &state, .decode = decode_with_lua, .make_board = make_board_with_lua};
    const tw_spawner spawner = {&state, is_quick ? respawn_with_lua : NULL};
    twl_frame frame;
    tw_error error;
    twl_enter_crowd(L, rt, &frame);
    tw_result result =
        subject.world ? tw_world_quick_load(subject.world, text, size, &codec, &spawner, &error)
                      : tw_agent_restore(subject.agent, text, size, &codec, &error);
    twl_leave(rt, &frame);
    lua_settop(L, SAVE_KEPT);
    if (subject.world) {
        anchor_parents(L, rt, SAVE_SUBJECT);
        lua_settop(L, SAVE_FAULT);
        if (!lua_isnil(L, SAVE_FAULT)) return lua_error(L);
    }
    if (result != TW_OK && result != TW_RAISED) return push_refusal(L, &error);
    if (result == TW_RAISED) twl_report(L, rt, SAVE_FAULT, &error);
    lua_pushboolean(L, true);
    return 1;
}

void twl_open_saves(lua_State *L, int runtime) {
    static const luaL_Reg functions[] = {
        {"save", save_subject_as_string}, {"restore", restore_subject_from_string}, {NULL, NULL}};
    twl_set_functions(L, runtime, functions);
}
