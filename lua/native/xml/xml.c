/* tickwood.xml: XML elements as Lua tables, with Expat. Text between elements is dropped. */
#include "compat.h"
#include "keep_loaded.h"

#include <expat.h>
#include <limits.h>

/* Room for the deepest tree and its wrappers, so that the loader words that error itself. */
enum { XML_MAX_NESTING = 1000 };

/* A userdata, so that the collector frees the parser if Lua runs out of memory in a handler. The
 * open elements are on the Lua stack, above a table that receives the root. */
typedef struct xml_reader {
    XML_Parser parser;
    lua_State *L;
    const char *refusal;
    int depth;
    int counts[XML_MAX_NESTING + 1]; /* the children so far of each open element */
} xml_reader;

static int reader_collect(lua_State *L) {
    xml_reader *reader = lua_touserdata(L, 1);
    XML_ParserFree(reader->parser);
    reader->parser = NULL;
    return 0;
}

static void reader_refuse(xml_reader *reader, const char *reason) {
    reader->refusal = reason;
    XML_StopParser(reader->parser, XML_FALSE);
}

static void XMLCALL open_element(void *data, const XML_Char *tag, const XML_Char **attributes) {
    xml_reader *reader = data;
    lua_State *L = reader->L;
    if (reader->depth == XML_MAX_NESTING) {
        reader_refuse(reader, "elements are nested too deeply; the limit for a tree is 256");
        return;
    }
    lua_createtable(L, 0, 3);
    lua_pushstring(L, tag);
    lua_setfield(L, -2, "tag");
    lua_pushinteger(L, (lua_Integer)XML_GetCurrentLineNumber(reader->parser));
    lua_setfield(L, -2, "line");
    lua_createtable(L, 0, XML_GetSpecifiedAttributeCount(reader->parser) / 2);
    for (; *attributes; attributes += 2) {
        lua_pushstring(L, attributes[1]);
        lua_setfield(L, -2, attributes[0]);
    }
    lua_setfield(L, -2, "attributes");
    reader->counts[++reader->depth] = 0;
}

static void XMLCALL close_element(void *data, const XML_Char *tag) {
    (void)tag;
    xml_reader *reader = data;
    /* Expat still closes an empty element after it was told to stop. */
    if (reader->refusal) return;
    lua_rawseti(reader->L, -2, ++reader->counts[--reader->depth]);
}

/* Entities and attribute defaults can only be declared in a DOCTYPE's own subset, and Expat fetches
 * nothing without a handler for it. So no text can grow, and none comes from elsewhere. */
static void XMLCALL open_doctype(void *data, const XML_Char *name, const XML_Char *system,
                                 const XML_Char *public_id, int has_subset) {
    (void)name;
    if (has_subset || system || public_id)
        reader_refuse(data, "a DOCTYPE that may declare entities is not allowed; remove it");
}

/* parse(text): the root as {tag, line, attributes, child...}; or nil, a message, a line and a
 * column. The text is UTF-8, whatever its declaration says. */
static int xml_parse(lua_State *L) {
    size_t length = 0;
    const char *text = luaL_checklstring(L, 1, &length);
    luaL_argcheck(L, length <= INT_MAX, 1, "the text is too long");
    luaL_checkstack(L, XML_MAX_NESTING + LUA_MINSTACK, "no room to read XML");
    xml_reader *reader = lua_newuserdata(L, sizeof *reader);
    *reader = (xml_reader){.L = L};
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setmetatable(L, -2);
    reader->parser = XML_ParserCreate("UTF-8");
    if (!reader->parser) return luaL_error(L, "not enough memory");
    XML_SetUserData(reader->parser, reader);
    XML_SetElementHandler(reader->parser, open_element, close_element);
    XML_SetStartDoctypeDeclHandler(reader->parser, open_doctype);

    lua_newtable(L);
    int results = 1;
    if (XML_Parse(reader->parser, text, (int)length, XML_TRUE) == XML_STATUS_OK) {
        lua_rawgeti(L, -1, 1);
    } else {
        lua_pushnil(L);
        lua_pushstring(L, reader->refusal ? reader->refusal
                                          : XML_ErrorString(XML_GetErrorCode(reader->parser)));
        lua_pushinteger(L, (lua_Integer)XML_GetCurrentLineNumber(reader->parser));
        lua_pushinteger(L, (lua_Integer)XML_GetCurrentColumnNumber(reader->parser) + 1);
        results = 4;
    }
    XML_ParserFree(reader->parser);
    reader->parser = NULL;
    return results;
}

TWL_EXPORT int luaopen_tickwood_xml(lua_State *L) {
    twl_keep_loaded(L);
    lua_newtable(L);
    lua_newtable(L);
    lua_pushcfunction(L, reader_collect);
    lua_setfield(L, -2, "__gc");
    lua_pushcclosure(L, xml_parse, 1);
    lua_setfield(L, -2, "parse");
    return 1;
}
