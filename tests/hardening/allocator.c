/* A Lua module that makes the state's allocator fail on request. Require it before Tickwood, so
 * that the engine's allocations pass through it too. */
#include <lauxlib.h>
#include <lua.h>

static struct {
    lua_Alloc allocate;
    void *context;
    lua_Integer granted; /* requests to let through first */
    lua_Integer refusals;
    int refused;
} plan;

static void *allocate_by_plan(void *context, void *block, size_t old_size, size_t new_size) {
    if (new_size > (block ? old_size : 0) && plan.refusals && plan.granted-- <= 0) {
        plan.refusals--;
        plan.refused = 1;
        return NULL;
    }
    return plan.allocate(context, block, old_size, new_size);
}

/* starve(granted, refusals, fn) returns whether a request was refused, and fn's error if any. */
static int starve(lua_State *L) {
    plan.granted = luaL_checkinteger(L, 1);
    lua_Integer refusals = luaL_checkinteger(L, 2);
    lua_settop(L, 3);
    plan.refused = 0;
    plan.refusals = refusals;
    if (lua_pcall(L, 0, 0, 0) == 0) lua_pushnil(L);
    plan.refusals = 0;
    lua_pushboolean(L, plan.refused);
    lua_insert(L, -2);
    return 2;
}

/* Lua frees its last blocks after it has unloaded this module. */
static int restore_allocator(lua_State *L) {
    lua_setallocf(L, plan.allocate, plan.context);
    return 0;
}

int luaopen_tests_hardening_allocator(lua_State *L) {
    lua_newuserdata(L, 1);
    lua_newtable(L);
    lua_pushcfunction(L, restore_allocator);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    lua_setfield(L, LUA_REGISTRYINDEX, "allocator");
    plan.allocate = lua_getallocf(L, &plan.context);
    lua_setallocf(L, allocate_by_plan, plan.context);
    lua_pushcfunction(L, starve);
    return 1;
}
