/* tickwood.editline: reads lines with libedit. What to complete is decided in Lua. */
#include "compat.h"
#include "keep_loaded.h"

#include <histedit.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#define EDITOR_TYPE "tickwood.editline"
#define HISTORY_SIZE 1000

/* The arguments of `read`, which the callbacks find on its stack. */
enum { EDITOR_INDEX = 1, PROMPT_INDEX, COMPLETER_INDEX };

typedef struct line_editor {
    EditLine *line;
    History *history;
    lua_State *reader; /* only during `read` */
} line_editor;

static line_editor *editor_of(EditLine *line) {
    void *editor = NULL;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static line_editor *check_editor(lua_State *L) {
    line_editor *editor = luaL_checkudata(L, EDITOR_INDEX, EDITOR_TYPE);
    luaL_argcheck(L, editor->line, EDITOR_INDEX, "the editor is closed");
    return editor;
}

static const char *give_prompt(EditLine *line) {
    lua_State *L = editor_of(line)->reader;
    return L ? lua_tostring(L, PROMPT_INDEX) : "";
}

static int call_completer(lua_State *L) {
    const LineInfo *info = lua_touserdata(L, 2);
    lua_settop(L, 1);
    lua_pushlstring(L, info->buffer, (size_t)(info->cursor - info->buffer));
    lua_call(L, 1, 2);
    return 2;
}

/* No error may unwind through libedit, which would leave the terminal raw. */
static unsigned char complete_line(EditLine *line, int key) {
    (void)key;
    lua_State *L = editor_of(line)->reader;
    int top = lua_gettop(L);
    unsigned char outcome = CC_ERROR;
    lua_pushcfunction(L, call_completer);
    lua_pushvalue(L, COMPLETER_INDEX);
    lua_pushlightuserdata(L, (void *)el_line(line));
    if (lua_pcall(L, 2, 2, 0) == 0) {
        if (lua_type(L, -2) == LUA_TSTRING && el_insertstr(line, lua_tostring(L, -2)) == 0) {
            outcome = CC_REFRESH;
        } else if (lua_type(L, -1) == LUA_TSTRING) {
            printf("\n%s\n", lua_tostring(L, -1));
            outcome = CC_REDISPLAY;
        }
    }
    lua_settop(L, top);
    return outcome;
}

/* editor:read(prompt, completer) gives a line, or nil at the end of input or on a signal.
 * completer(text before the cursor) returns text to insert, or else nil and text to list. */
static int editor_read(lua_State *L) {
    line_editor *editor = check_editor(L);
    luaL_checkstring(L, PROMPT_INDEX);
    luaL_checktype(L, COMPLETER_INDEX, LUA_TFUNCTION);
    int count = 0;
    editor->reader = L;
    const char *text = el_gets(editor->line, &count);
    editor->reader = NULL;
    lua_pushstring(L, count > 0 ? text : NULL);
    return 1;
}

static int change_history(lua_State *L, int operation) {
    History *entries = check_editor(L)->history;
    HistEvent event;
    lua_pushboolean(L, history(entries, &event, operation, luaL_checkstring(L, 2)) >= 0);
    return 1;
}

/* editor:remember(line), editor:load(path) and editor:save(path) tell whether they worked. */
static int editor_remember(lua_State *L) { return change_history(L, H_ENTER); }
static int editor_load(lua_State *L) { return change_history(L, H_LOAD); }
static int editor_save(lua_State *L) { return change_history(L, H_SAVE); }

static int editor_close(lua_State *L) {
    line_editor *editor = luaL_checkudata(L, EDITOR_INDEX, EDITOR_TYPE);
    if (editor->line) el_end(editor->line);
    if (editor->history) history_end(editor->history);
    *editor = (line_editor){0};
    return 0;
}

/* open() gives an editor on the standard streams. */
static int editor_open(lua_State *L) {
    line_editor *editor = lua_newuserdata(L, sizeof *editor);
    *editor = (line_editor){0};
    luaL_setmetatable(L, EDITOR_TYPE);

    /* libedit drops every character that the locale lacks. */
    setlocale(LC_CTYPE, "");
    if (MB_CUR_MAX == 1) setlocale(LC_CTYPE, "C.UTF-8");

    editor->history = history_init();
    editor->line = el_init("tickwood", stdin, stdout, stderr);
    if (!editor->history || !editor->line) return luaL_error(L, "libedit could not start");
    HistEvent event;
    history(editor->history, &event, H_SETSIZE, HISTORY_SIZE);
    history(editor->history, &event, H_SETUNIQUE, 1);
    el_set(editor->line, EL_CLIENTDATA, editor);
    el_set(editor->line, EL_PROMPT, give_prompt);
    el_set(editor->line, EL_EDITOR, "emacs");
    el_set(editor->line, EL_SIGNAL, 1);
    el_set(editor->line, EL_HIST, history, editor->history);
    /* The narrow form leaks its two strings. */
    el_wset(editor->line, EL_ADDFN, L"complete", L"Complete a name", complete_line);
    el_set(editor->line, EL_BIND, "^I", "complete", NULL);
    el_set(editor->line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor->line, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_source(editor->line, NULL);
    return 1;
}

TWL_EXPORT int luaopen_tickwood_editline(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"read", editor_read}, {"remember", editor_remember}, {"load", editor_load},
        {"save", editor_save}, {"__gc", editor_close},        {NULL, NULL},
    };
    static const luaL_Reg functions[] = {{"open", editor_open}, {NULL, NULL}};
    twl_keep_loaded(L);
    luaL_newmetatable(L, EDITOR_TYPE);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}
