/* tickwood.terminal: what the command needs of the system and Lua lacks. */
#include "compat.h"
#include "keep_loaded.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <tickwood/base.h>
#include <time.h>

#ifdef _WIN32
#include <direct.h>
#include <io.h>
#include <windows.h>
#else
#include <sys/stat.h>
#include <unistd.h>
#endif

/* Instructions between two looks at the count of interrupts. */
#define HOOK_PERIOD 1000

/* A signal handler can reach nothing but a global. */
static volatile sig_atomic_t interrupts;
static volatile sig_atomic_t second_is_fatal;
static bool interrupt_raised;

static void count_interrupt(int number) {
    interrupts = interrupts ? 2 : 1;
    if (second_is_fatal) signal(number, SIG_DFL);
#ifdef _WIN32
    if (!second_is_fatal) signal(number, count_interrupt);
#endif
}

/* catch_interrupts(once) makes Ctrl-C only be noted. With `once`, a second ends the process. */
static int terminal_catch_interrupts(lua_State *L) {
    second_is_fatal = lua_toboolean(L, 1);
    interrupts = 0;
#ifdef _WIN32
    signal(SIGINT, count_interrupt);
#else
    /* Without SA_RESTART, so that a read or a sleep returns. */
    struct sigaction action = {.sa_flags = 0};
    action.sa_handler = count_interrupt;
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
#endif
    return 0;
}

/* interrupted() tells whether Ctrl-C has been pressed since it was last asked. */
static int terminal_interrupted(lua_State *L) {
    lua_pushboolean(L, interrupts);
    if (interrupts) interrupts = 0;
    return 1;
}

/* The first Ctrl-C raises once, which lets stop hooks run. A second raises at every instruction,
 * which gets out of a loop that catches errors. */
static void raise_if_interrupted(lua_State *L, lua_Debug *where) {
    (void)where;
    bool insists = interrupts > 1;
    lua_sethook(L, raise_if_interrupted, LUA_MASKCOUNT, insists ? 1 : HOOK_PERIOD);
    if (insists || (interrupts && !interrupt_raised)) {
        interrupt_raised = true;
        lua_pushliteral(L, "interrupted");
        lua_error(L);
    }
}

/* In C, because the hook would interrupt a handler written in Lua. */
static int add_traceback(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING) luaL_traceback(L, L, lua_tostring(L, 1), 1);
    return 1;
}

/* interruptible(fn, ...) is a pcall with a traceback, in which Ctrl-C raises an error. The hook
 * is set beforehand, not by the signal, so that new coroutines inherit it. */
static int terminal_interruptible(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_pushcfunction(L, add_traceback);
    lua_insert(L, 1);
    interrupts = 0;
    interrupt_raised = false;
    lua_sethook(L, raise_if_interrupted, LUA_MASKCOUNT, HOOK_PERIOD);
    int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 1);
    lua_sethook(L, NULL, 0, 0);
    interrupts = 0;
    luaL_checkstack(L, 1, "too many results");
    lua_pushboolean(L, status == 0);
    lua_replace(L, 1);
    return lua_gettop(L);
}

/* is_terminal("stdin" or "stdout") */
static int terminal_is_terminal(lua_State *L) {
    static const char *const streams[] = {"stdin", "stdout", NULL};
    lua_pushboolean(L, isatty(luaL_checkoption(L, 1, NULL, streams)));
    return 1;
}

/* now() gives seconds on a clock that never steps back. */
static int terminal_now(lua_State *L) {
#ifdef _WIN32
    lua_pushnumber(L, (double)GetTickCount64() / 1e3);
#else
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    lua_pushnumber(L, (double)time.tv_sec + (double)time.tv_nsec / 1e9);
#endif
    return 1;
}

/* sleep(seconds) waits for less than a second, or until Ctrl-C. */
static int terminal_sleep(lua_State *L) {
    double seconds = luaL_checknumber(L, 1);
    luaL_argcheck(L, seconds >= 0 && seconds < 1, 1, "from 0 up to one second");
#ifdef _WIN32
    Sleep((DWORD)(seconds * 1e3));
#else
    struct timespec time = {.tv_nsec = (long)(seconds * 1e9)};
    nanosleep(&time, NULL);
#endif
    return 0;
}

/* make_directory(path) succeeds also if something is there already. */
static int terminal_make_directory(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
#ifdef _WIN32
    int result = _mkdir(path);
#else
    int result = mkdir(path, 0777);
#endif
    return luaL_fileresult(L, result == 0 || errno == EEXIST, path);
}

/* write_new(path, text) writes a whole file or none, and never replaces one or follows a link.
 * A failure gives nil, a message, and whether the cause is that the path is taken. */
static int terminal_write_new(lua_State *L) {
    size_t length;
    const char *path = luaL_checkstring(L, 1);
    const char *text = luaL_checklstring(L, 2, &length);
    FILE *file = fopen(path, "wbx");
    bool written = file && fwrite(text, 1, length, file) == length;
    if (file && fclose(file) != 0) written = false;
    if (written) {
        lua_pushboolean(L, true);
        return 1;
    }
    int cause = errno;
    if (file) remove(path);
    lua_pushnil(L);
    lua_pushfstring(L, "%s: %s", path, strerror(cause));
    lua_pushboolean(L, cause == EEXIST);
    return 3;
}

TWL_EXPORT int luaopen_tickwood_terminal(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"catch_interrupts", terminal_catch_interrupts},
        {"interrupted", terminal_interrupted},
        {"interruptible", terminal_interruptible},
        {"is_terminal", terminal_is_terminal},
        {"now", terminal_now},
        {"sleep", terminal_sleep},
        {"make_directory", terminal_make_directory},
        {"write_new", terminal_write_new},
        {NULL, NULL},
    };
    twl_keep_loaded(L);
    luaL_newlib(L, functions);
    lua_pushliteral(L, TW_VERSION);
    lua_setfield(L, -2, "version");
    return 1;
}
