/* `core.host`: the little of `debug` and `load` that the Lua half needs. Any script may reach
 * it, so nothing here gives a way to a value that the script does not already have. */
#include "host.h"
#include "description.h"

#if TWL_HAS_PARAMETERS

int twl_count_parameters(lua_State *L) {
    lua_Debug info;
    lua_pushvalue(L, -1);
    lua_getinfo(L, ">u", &info);
    return info.isvararg ? TWL_ANY_PARAMETERS : info.nparams;
}

#else

/* Lua 5.1 tells only in a dump. That begins with a header, the function's source and its lines,
 * and then each of these is written by itself. */
enum { DUMP_UPVALUES, DUMP_PARAMETERS, DUMP_IS_VARARG, DUMP_FIELDS };

typedef struct dump_reader {
    int pieces, found;
    unsigned char fields[DUMP_FIELDS];
} dump_reader;

static int read_dump_piece(lua_State *L, const void *piece, size_t size, void *context) {
    enum { PIECES_BEFORE_FIELDS = 5 };
    dump_reader *reader = context;
    (void)L;
    if (reader->pieces++ == 0) return size < 5 || memcmp(piece, "\033Lua\x51", 5) != 0;
    if (reader->pieces <= PIECES_BEFORE_FIELDS) return 0;
    if (size != 1 || reader->found == DUMP_FIELDS) return 1;
    reader->fields[reader->found++] = *(const unsigned char *)piece;
    return 0;
}

static int parameters_in_dump(lua_State *L) {
    dump_reader reader = {0};
    (void)lua_dump(L, read_dump_piece, &reader);
    if (reader.found < DUMP_FIELDS) return TWL_UNKNOWN_PARAMETERS;
    return reader.fields[DUMP_IS_VARARG] ? TWL_ANY_PARAMETERS : reader.fields[DUMP_PARAMETERS];
}

/* LuaJIT tells only through its debug library. A host without that pays for every argument. */
static int parameters_by_library(lua_State *L) {
    int function = lua_gettop(L), count = TWL_UNKNOWN_PARAMETERS;
    if (twl_getfield(L, LUA_REGISTRYINDEX, "_LOADED") == LUA_TTABLE &&
        twl_raw_field(L, -1, "debug") == LUA_TTABLE &&
        twl_raw_field(L, -1, "getinfo") == LUA_TFUNCTION) {
        lua_pushvalue(L, function);
        lua_pushliteral(L, "u");
        lua_call(L, 2, 1);
        if (lua_istable(L, -1) && twl_raw_field(L, -1, "nparams") == LUA_TNUMBER &&
            lua_tointeger(L, -1) >= 0) {
            bool is_vararg = twl_flag_field(L, -2, "isvararg", true);
            count = is_vararg ? TWL_ANY_PARAMETERS : (int)lua_tointeger(L, -1);
        }
    }
    lua_settop(L, function);
    return count;
}

int twl_count_parameters(lua_State *L) {
    if (lua_iscfunction(L, -1)) return TWL_ANY_PARAMETERS;
    return TWL_HAS_JIT ? parameters_by_library(L) : parameters_in_dump(L);
}

#endif

/* As lua_getstack. Lua 5.1 counts the calls that tail calls have replaced, and this does not. */
static bool find_stack_frame(lua_State *L, int level, lua_Debug *frame) {
    if (!TWL_API_51 || TWL_HAS_JIT) return lua_getstack(L, level, frame);
    for (int at = 0; lua_getstack(L, at, frame); at++) {
        if (lua_getinfo(L, "S", frame) && frame->what[0] != 't' && level-- == 0) return true;
    }
    return false;
}

static void set_info_text(lua_State *L, const char *name, const char *text) {
    lua_pushstring(L, text);
    lua_setfield(L, -2, name);
}

static void set_info_number(lua_State *L, const char *name, int number) {
    lua_pushinteger(L, number);
    lua_setfield(L, -2, name);
}

/* getinfo(function or level, options) is debug.getinfo, for the fields of "S", "l" and "u" that
 * the module reads. Parameters that cannot be counted are taken to be many. */
static int host_getinfo(lua_State *L) {
    const char *options = luaL_optstring(L, 2, "Sl");
    lua_Debug info;
    if (lua_isfunction(L, 1)) {
        lua_pushvalue(L, 1);
        lua_getinfo(L, ">Slf", &info);
    } else if (find_stack_frame(L, (int)luaL_checkinteger(L, 1), &info)) {
        lua_getinfo(L, "Slf", &info);
    } else {
        lua_pushnil(L);
        return 1;
    }
    int parameters = strchr(options, 'u') ? twl_count_parameters(L) : -1;
    lua_createtable(L, 0, 7);
    if (strchr(options, 'S')) {
        set_info_text(L, "source", info.source);
        set_info_text(L, "short_src", info.short_src);
        set_info_text(L, "what", info.what);
        set_info_number(L, "linedefined", info.linedefined);
        set_info_number(L, "lastlinedefined", info.lastlinedefined);
    }
    if (strchr(options, 'l')) set_info_number(L, "currentline", info.currentline);
    if (parameters >= 0) {
        set_info_number(L, "nparams", parameters == TWL_ANY_PARAMETERS ? 0 : parameters);
        lua_pushboolean(L, parameters == TWL_ANY_PARAMETERS);
        lua_setfield(L, -2, "isvararg");
    }
    return 1;
}

/* address(value) is string.format("%p", value). */
static int host_address(lua_State *L) {
    lua_pushfstring(L, "%p", lua_topointer(L, 1));
    return 1;
}

/* traceback(message) is a handler for xpcall. */
static int host_traceback(lua_State *L) {
    lua_settop(L, 1);
    if (lua_isnil(L, 1) || lua_isstring(L, 1)) luaL_traceback(L, L, lua_tostring(L, 1), 1);
    return 1;
}

/* load(text, name, mode, globals) is that of Lua 5.4, for source text alone. The globals
 * are not optional. */
static int host_load(lua_State *L) {
    size_t length = 0;
    const char *text = luaL_checklstring(L, 1, &length);
    luaL_checktype(L, 4, LUA_TTABLE);
    lua_settop(L, 4);
    if (luaL_loadbufferx(L, text, length, luaL_optstring(L, 2, text), "t") != LUA_OK) {
        lua_pushnil(L);
        lua_insert(L, -2);
        return 2;
    }
    lua_pushvalue(L, 4);
    twl_set_environment(L, 5);
    return 1;
}

/* enclose(chunk, globals) gives a chunk other globals. It returns false for any other function,
 * which may share its own with the code around it. */
static int host_enclose(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_settop(L, 2);
    lua_Debug info;
    lua_pushvalue(L, 1);
    bool is_chunk = lua_getinfo(L, ">S", &info) && info.what[0] == 'm';
    if (is_chunk) twl_set_environment(L, 1);
    lua_pushboolean(L, is_chunk);
    return 1;
}

void twl_open_host(lua_State *L) {
    static const luaL_Reg functions[] = {{"getinfo", host_getinfo},     {"address", host_address},
                                         {"traceback", host_traceback}, {"load", host_load},
                                         {"enclose", host_enclose},     {NULL, NULL}};
    luaL_newlib(L, functions);
    lua_pushboolean(L, TWL_HAS_JIT);
    lua_setfield(L, -2, "is_jit");
    lua_setfield(L, -2, "host");
}
