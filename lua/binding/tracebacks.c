/* Makes a traceback read as if the walk had called what generated code has. */
#include "generated.h"

/* Adds a line of a traceback. A function that generated code has called is named by its upvalue,
 * `tickwood_at_12_3`, where one called from C reads `function <file:12>`. */
static void add_traceback_line(luaL_Buffer *kept, const char *line, const char *end) {
    static const char prefix[] = " 'tickwood_at_";
    const char *name = strstr(line, prefix), *file_end = name;
    if (!name || name > end || strncmp(line, "\n\t", 2) != 0) {
        luaL_addlstring(kept, line, (size_t)(end - line));
        return;
    }
    while (file_end > line && *file_end != ':') file_end--;
    luaL_addlstring(kept, line, (size_t)(file_end - line));
    while (file_end > line + 2 && *--file_end != ':') continue;
    luaL_addstring(kept, ": in function <");
    luaL_addlstring(kept, line + 2, file_end > line + 2 ? (size_t)(file_end - line) - 1 : 0);
    name += strlen(prefix);
    luaL_addlstring(kept, name, strspn(name, "0123456789"));
    luaL_addstring(kept, ">");
}

void twl_hide_generated_frames(lua_State *L) {
    static const char hidden[] = "\n\t" TWL_CHUNK ":";
    const char *line = lua_tostring(L, -1);
    if (!strstr(line, hidden)) return;
    luaL_Buffer kept;
    luaL_buffinit(L, &kept);
    for (const char *end; *line; line = end) {
        end = line + 1 + strcspn(line + 1, "\n");
        if (strncmp(line, hidden, strlen(hidden)) != 0) add_traceback_line(&kept, line, end);
    }
    luaL_pushresult(&kept);
    lua_remove(L, -2);
}
