/* An expression's parsed form, as the plain tables that docs/architecture.md describes. */
#include "anchors.h"
#include "expressions.h"
#include "faults.h"

/* The stack of a conversion. WAITING lists the parts whose parent is still to come. */
enum { SYNTAX_RESULT = 1, SYNTAX_WAITING, SYNTAX_SEEN_KEYS, SYNTAX_KEYS, SYNTAX_CALLS };

typedef struct syntax_conversion {
    const twl_runtime *rt;
    tw_syntax *syntax;
} syntax_conversion;

bool twl_may_give_object(const twl_runtime *rt, const char *source) {
    tw_syntax *syntax = NULL;
    if (source) (void)tw_expression_parse(&rt->host, source, strlen(source), false, &syntax, NULL);
    bool may = !syntax || syntax->may_give_object;
    tw_syntax_destroy(syntax);
    return may;
}

static void set_syntax_number(lua_State *L, const char *field, uint32_t number) {
    twl_pushinteger(L, number);
    lua_setfield(L, -2, field);
}

static void set_syntax_flag(lua_State *L, const char *field, bool flag) {
    lua_pushboolean(L, flag);
    lua_setfield(L, -2, field);
}

static void push_part(lua_State *L, const twl_runtime *rt, const tw_part *part) {
    static const char *const types[] = {"constant", "key",     "actor",   "item",
                                        "operator", "builtin", "field",   "index",
                                        "length",   "method",  "function"};
    _Static_assert(sizeof types / sizeof *types == TW_PART_FUNCTION + 1, "a name for each type");
    lua_createtable(L, (int)part->operand_count, 5);
    lua_pushstring(L, types[part->type]);
    lua_setfield(L, -2, "type");
    twl_push_value(L, rt, part->value);
    lua_setfield(L, -2, part->type == TW_PART_CONSTANT ? "value" : "name");
    if (part->value.type == TW_INTEGER) set_syntax_flag(L, "integer", true);
    set_syntax_number(L, "from", part->start + 1);
    set_syntax_number(L, "to", part->end);
    set_syntax_number(L, "column", part->column);
}

/* Pops a value onto the end of a list. */
static void append_syntax_item(lua_State *L, int list) {
    lua_rawseti(L, list, (int)twl_rawlen(L, list) + 1);
}

/* For the key's part that is on top. */
static void list_key(lua_State *L) {
    lua_getfield(L, -1, "name");
    lua_pushvalue(L, -1);
    if (twl_rawget(L, SYNTAX_SEEN_KEYS) != LUA_TNIL) {
        lua_pop(L, 2);
        return;
    }
    lua_pop(L, 1);
    lua_pushvalue(L, -1);
    lua_pushboolean(L, true);
    lua_rawset(L, SYNTAX_SEEN_KEYS);
    append_syntax_item(L, SYNTAX_KEYS);
}

static int convert_syntax(lua_State *L, void *context) {
    const syntax_conversion *job = context;
    for (int place = SYNTAX_RESULT; place <= SYNTAX_CALLS; place++) lua_newtable(L);
    int waiting = 0;
    for (uint32_t i = 0; i < job->syntax->part_count; i++) {
        const tw_part *part = &job->syntax->parts[i];
        push_part(L, job->rt, part);
        waiting -= (int)part->operand_count;
        for (int operand = 1; operand <= (int)part->operand_count; operand++) {
            lua_rawgeti(L, SYNTAX_WAITING, waiting + operand);
            lua_rawseti(L, -2, operand);
        }
        if (part->type == TW_PART_KEY) list_key(L);
        if (part->type == TW_PART_METHOD || part->type == TW_PART_FUNCTION) {
            lua_pushvalue(L, -1);
            append_syntax_item(L, SYNTAX_CALLS);
        }
        lua_rawseti(L, SYNTAX_WAITING, ++waiting);
    }
    lua_setfield(L, SYNTAX_RESULT, "calls");
    lua_setfield(L, SYNTAX_RESULT, "keys");
    lua_rawgeti(L, SYNTAX_WAITING, 1);
    lua_setfield(L, SYNTAX_RESULT, "root");
    lua_settop(L, SYNTAX_RESULT);
    set_syntax_flag(L, "sees_game", job->syntax->sees_game);
    set_syntax_flag(L, "may_give_object", job->syntax->may_give_object);
    return 1;
}

static int syntax_parse(lua_State *L) {
    size_t length = 0;
    const char *source = luaL_checklstring(L, 1, &length);
    syntax_conversion job = {twl_runtime_of(L), NULL};
    tw_error error;
    tw_result result = tw_expression_parse(&job.rt->host, source, length, lua_toboolean(L, 2),
                                           &job.syntax, &error);
    if (result == TW_NO_MEMORY) twl_check_result(L, result);
    if (result != TW_OK) {
        lua_pushnil(L);
        lua_pushstring(L, error.message);
        twl_pushinteger(L, error.column);
        return 3;
    }
    int status = twl_protect(L, job.rt, convert_syntax, &job, 0, 1);
    tw_syntax_destroy(job.syntax);
    return status == LUA_OK ? 1 : lua_error(L);
}

void twl_open_syntax(lua_State *L, int runtime) {
    static const luaL_Reg functions[] = {{"parse_expression", syntax_parse}, {NULL, NULL}};
    twl_set_functions(L, runtime, functions);
}
