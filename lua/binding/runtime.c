/* The runtime of a Lua state: the engine's host, the shared tables, and classes. */
#include "agent.h"
#include "anchors.h"
#include "faults.h"
#include "keep_loaded.h"
#include "reload.h"

#define RUNTIME_KEY "tickwood.runtime " TW_VERSION

static void *reallocate_with_lua(void *context, void *block, size_t old_size, size_t new_size) {
    twl_runtime *rt = context;
    if (!block) old_size = 0;
    void *moved = rt->allocate(rt->allocator, block, old_size, new_size);
    if (moved || new_size == 0) rt->bytes = rt->bytes - old_size + new_size;
    return moved;
}

typedef struct pending_task {
    twl_task task;
    void *context;
} pending_task;

static int run_pending_task(lua_State *L) {
    luaL_checktype(L, -1, LUA_TLIGHTUSERDATA);
    const pending_task *pending = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return pending->task(L, pending->context);
}

int twl_protect_with(lua_State *L, const twl_runtime *rt, twl_task task, void *context,
                     int arguments, int results, int handler) {
    pending_task pending = {task, context};
    twl_push_shared(L, rt, TWL_RUN_TASK);
    lua_insert(L, -1 - arguments);
    lua_pushlightuserdata(L, &pending);
    return lua_pcall(L, arguments + 1, results, handler);
}

static void share_top(lua_State *L, twl_runtime *rt, int which) {
    rt->shared[which] = luaL_ref(L, LUA_REGISTRYINDEX);
}

static void share_weak_table(lua_State *L, twl_runtime *rt, int which) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    share_top(L, rt, which);
}

static void share_names(lua_State *L, twl_runtime *rt) {
    for (int status = TW_WAITING; status <= TW_ERROR; status++) {
        lua_pushstring(L, tw_status_name((tw_status)status));
        rt->status[status] = lua_tostring(L, -1);
        /* An old LuaJIT gives NULL for a string, as it does for a boolean. */
        if (status == TW_RUNNING) rt->running = lua_topointer(L, -1) ? lua_topointer(L, -1) : rt;
        share_top(L, rt, TWL_STATUS + status);
    }
    for (int outcome = TW_OUTCOME_SUCCESS; outcome <= TW_OUTCOME_ERROR; outcome++) {
        lua_pushstring(L, tw_outcome_name((tw_outcome)outcome));
        share_top(L, rt, TWL_OUTCOME + outcome);
    }
}

static void share_metatables(lua_State *L, twl_runtime *rt) {
    static const char *const names[TWL_CLASS_COUNT] = {"Agent",       "World", "Blackboard",
                                                       "native leaf", "tree",  "watcher"};
    for (int which = 0; which < TWL_CLASS_COUNT; which++) {
        lua_newtable(L);
        lua_pushstring(L, names[which]);
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, "__name");
        /* Scripts cannot then call a metamethod on the wrong value, so none checks its first. */
        lua_setfield(L, -2, "__metatable");
        rt->metatable[which] = lua_topointer(L, -1);
        share_top(L, rt, which);
    }
}

static int do_nothing(lua_State *L) {
    (void)L;
    return 0;
}

static void make_runtime(lua_State *L) {
    twl_keep_loaded(L);
    twl_runtime *rt = twl_newuserdata(L, sizeof *rt, 0);
    *rt = (twl_runtime){.frame = &rt->outermost};
    rt->allocate = lua_getallocf(L, &rt->allocator);
    rt->host = (tw_host){.context = rt,
                         .reallocate = reallocate_with_lua,
                         .retain = twl_retain,
                         .release = twl_release,
                         .forget = twl_forget,
                         .reloaded = twl_reloaded,
                         .outline_changed = twl_outline_changed,
                         .narrow_numbers = TWL_NARROW_NUMBERS};
    share_metatables(L, rt);
    share_names(L, rt);
    share_weak_table(L, rt, TWL_AGENTS);
    share_weak_table(L, rt, TWL_OWNERS);
    share_weak_table(L, rt, TWL_OBJECTS);
    lua_newtable(L);
    share_top(L, rt, TWL_PINNED);
    lua_newtable(L);
    share_top(L, rt, TWL_DYING);
    lua_createtable(L, TWL_FAULTS_KEPT, 0);
    share_top(L, rt, TWL_FAULTS);
    lua_pushcfunction(L, twl_traceback);
    share_top(L, rt, TWL_TRACEBACK);
    lua_pushcfunction(L, run_pending_task);
    share_top(L, rt, TWL_RUN_TASK);
    lua_pushcfunction(L, do_nothing);
    share_top(L, rt, TWL_NOTHING);
    rt->outermost.L = lua_newthread(L);
    share_top(L, rt, TWL_THREAD);
    /* LuaJIT allocates when it first sees an address on the C stack. Better now than in a tick. */
    lua_pushlightuserdata(L, (void *)&rt);
    lua_pop(L, 1);
}

twl_runtime *twl_push_runtime(lua_State *L) {
    if (twl_getfield(L, LUA_REGISTRYINDEX, RUNTIME_KEY) == LUA_TNIL) {
        lua_pop(L, 1);
        make_runtime(L);
        lua_pushvalue(L, -1);
        lua_setfield(L, LUA_REGISTRYINDEX, RUNTIME_KEY);
    }
    return lua_touserdata(L, -1);
}

int twl_lookup(lua_State *L, const twl_runtime *rt, twl_shared table, const void *address) {
    twl_push_shared(L, rt, table);
    int type = twl_rawgetp(L, -1, address);
    lua_replace(L, -2);
    return type;
}

void twl_register(lua_State *L, const twl_runtime *rt, twl_shared table, const void *address,
                  int index) {
    index = twl_absindex(L, index);
    twl_push_shared(L, rt, table);
    lua_pushvalue(L, index);
    twl_rawsetp(L, -2, address);
    lua_pop(L, 1);
}

void twl_set_functions(lua_State *L, int runtime, const luaL_Reg *functions) {
    lua_pushvalue(L, runtime);
    luaL_setfuncs(L, functions, 1);
}

void twl_open_class(lua_State *L, int runtime, twl_class which, const luaL_Reg *metamethods,
                    const luaL_Reg *methods, lua_CFunction index) {
    lua_newtable(L);
    if (methods) twl_set_functions(L, runtime, methods);
    twl_push_shared(L, lua_touserdata(L, runtime), which);
    twl_set_functions(L, runtime, metamethods);
    if (index) {
        lua_pushvalue(L, runtime);
        lua_pushvalue(L, -3);
        lua_pushcclosure(L, index, 2);
        lua_setfield(L, -2, "__index");
    }
    lua_pop(L, 1);
}

/* A generational collector looks at old objects only when Lua's own heap has doubled, which steps
 * do not bring about. An incremental one ends a cycle well before this is true. */
static bool is_cycle_overdue(lua_State *L, const twl_runtime *rt) {
    enum { SLACK = 16 << 20 };
    uint64_t heap = (uint64_t)lua_gc(L, LUA_GCCOUNT, 0) * 1024;
    return rt->bytes - rt->swept > rt->swept + 4 * heap + SLACK;
}

/* The collector paces itself by what Lua allocates, and a small userdata may own a large block of
 * the engine's. So it is made to work for the engine's growth as it would for its own. */
static void charge_collector(lua_State *L, twl_runtime *rt) {
    enum { LEAST = 64 << 10, MOST = 1 << 30 };
    if (rt->bytes < rt->felt) rt->felt = rt->bytes;
    if (rt->bytes < rt->swept) rt->swept = rt->bytes;
    size_t growth = rt->bytes - rt->felt;
    if (growth < LEAST) return;
    rt->felt = rt->bytes;
    if (growth > MOST) growth = MOST;
    if (!twl_collector_runs(L)) return;
    if (is_cycle_overdue(L, rt)) {
        lua_gc(L, LUA_GCCOLLECT, 0);
    } else if (!twl_step_collector(L, growth)) {
        return;
    }
    rt->swept = rt->bytes;
}

void *twl_new(lua_State *L, const twl_runtime *rt, twl_class which, size_t size, int user_values) {
    charge_collector(L, rt->host.context);
    void *block = memset(twl_newuserdata(L, size, user_values), 0, size);
    twl_push_shared(L, rt, which);
    lua_setmetatable(L, -2);
    return block;
}

int twl_draw(lua_State *L, const char *plain) {
    if (twl_getfield(L, 1, "Draw") == LUA_TFUNCTION) {
        lua_pushvalue(L, 1);
        lua_call(L, 1, 1);
    } else {
        lua_pushfstring(L, "%s: %p", plain, lua_topointer(L, 1));
    }
    return 1;
}
