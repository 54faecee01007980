/* tickwood.xml: BehaviorTree.CPP's XML, read with Expat. Text between elements is dropped.
 *
 * A document is two flat arrays, hardly larger than its text, so that a file can be measured, and
 * perhaps refused, before any of it becomes Lua tables. */
#include "compat.h"
#include "keep_loaded.h"
#include "repair.h"

#include <expat.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define XML_DOCUMENT "tickwood.xml.document"

/* Room for the deepest tree and its wrappers, so that the loader words that error itself. */
enum { XML_MAX_NESTING = 1000 };

typedef struct xml_element {
    uint32_t line;
    uint32_t after; /* the index past its last descendant */
    uint32_t words; /* where its tag is, then each attribute's name and value, then "" */
} xml_element;

typedef struct xml_document {
    xml_element *elements;
    char *words;
    size_t count, capacity, length, room;
} xml_document;

typedef struct xml_reader {
    XML_Parser parser;
    xml_document *document;
    const char *refusal;
    int depth, deepest;
    size_t open[XML_MAX_NESTING];
} xml_reader;

static void reader_refuse(xml_reader *reader, const char *reason) {
    reader->refusal = reason;
    XML_StopParser(reader->parser, XML_FALSE);
}

static void document_empty(xml_document *document) {
    free(document->elements);
    free(document->words);
    *document = (xml_document){0};
}

static bool document_add_word(xml_document *document, const char *word) {
    size_t size = strlen(word) + 1;
    if (document->room - document->length < size) {
        size_t room = (document->length + size) / 2 * 3 + 1024;
        char *words = realloc(document->words, room);
        if (!words) return false;
        document->words = words;
        document->room = room;
    }
    memcpy(document->words + document->length, word, size);
    document->length += size;
    return true;
}

static bool document_add(xml_document *document, uint32_t line, const char *tag,
                         const char **attributes) {
    if (document->count == document->capacity) {
        size_t capacity = document->capacity / 2 * 3 + 64;
        xml_element *elements = realloc(document->elements, capacity * sizeof *elements);
        if (!elements) return false;
        document->elements = elements;
        document->capacity = capacity;
    }
    document->elements[document->count++] = (xml_element){line, 0, (uint32_t)document->length};
    bool added = document_add_word(document, tag);
    for (; added && *attributes; attributes++) added = document_add_word(document, *attributes);
    return added && document_add_word(document, "");
}

static void XMLCALL open_element(void *data, const XML_Char *tag, const XML_Char **attributes) {
    xml_reader *reader = data;
    uint32_t line = (uint32_t)XML_GetCurrentLineNumber(reader->parser);
    if (reader->depth == XML_MAX_NESTING) {
        reader_refuse(reader, "elements are nested too deeply; the limit for a tree is 256");
    } else if (!document_add(reader->document, line, tag, attributes)) {
        reader_refuse(reader, "not enough memory");
    } else {
        reader->open[reader->depth++] = reader->document->count - 1;
        if (reader->depth > reader->deepest) reader->deepest = reader->depth;
    }
}

static void XMLCALL close_element(void *data, const XML_Char *tag) {
    (void)tag;
    xml_reader *reader = data;
    /* Expat still closes an empty element after it was told to stop. */
    if (reader->refusal) return;
    xml_document *document = reader->document;
    document->elements[reader->open[--reader->depth]].after = (uint32_t)document->count;
}

/* Entities and attribute defaults can only be declared in a DOCTYPE's own subset, and Expat fetches
 * nothing without a handler for it. So no text can grow, and none comes from elsewhere. */
static void XMLCALL open_doctype(void *data, const XML_Char *name, const XML_Char *system,
                                 const XML_Char *public_id, int has_subset) {
    (void)name;
    if (has_subset || system || public_id)
        reader_refuse(data, "a DOCTYPE that may declare entities is not allowed; remove it");
}

static bool reader_feed(XML_Parser parser, const char *at, const char *end) {
    do {
        const char *start = at;
        int length = (int)twx_repair(&at, end, NULL);
        char *buffer = XML_GetBuffer(parser, length + 1);
        if (!buffer) return false;
        twx_repair(&start, end, buffer);
        if (XML_ParseBuffer(parser, length, at == end) != XML_STATUS_OK) return false;
    } while (at < end);
    return true;
}

/* parse(text): a document, nil and how deep it nests; or nil, a message, a line and a column. The
 * text is UTF-8, whatever its declaration says. */
static int xml_parse(lua_State *L) {
    size_t length = 0;
    const char *text = luaL_checklstring(L, 1, &length);
    /* A repair makes at most six bytes of one. */
    luaL_argcheck(L, length < INT_MAX / 8, 1, "the text is too long");
    xml_reader reader = {.document = lua_newuserdata(L, sizeof(xml_document))};
    *reader.document = (xml_document){0};
    luaL_getmetatable(L, XML_DOCUMENT);
    lua_setmetatable(L, -2);

    /* Nothing raises until the parser has been freed. */
    XML_Parser parser = reader.parser = XML_ParserCreate("UTF-8");
    if (!parser) return luaL_error(L, "not enough memory");
    XML_SetUserData(parser, &reader);
    XML_SetElementHandler(parser, open_element, close_element);
    XML_SetStartDoctypeDeclHandler(parser, open_doctype);
    bool is_read = reader_feed(parser, text, text + length);
    const char *problem =
        reader.refusal ? reader.refusal : XML_ErrorString(XML_GetErrorCode(parser));
    lua_Integer line = (lua_Integer)XML_GetCurrentLineNumber(parser);
    lua_Integer column = (lua_Integer)XML_GetCurrentColumnNumber(parser) + 1;
    XML_ParserFree(parser);
    if (is_read) {
        lua_pushnil(L);
        lua_pushinteger(L, reader.deepest);
        return 3;
    }
    document_empty(reader.document);
    lua_pushnil(L);
    lua_pushstring(L, problem);
    lua_pushinteger(L, line);
    lua_pushinteger(L, column);
    return 4;
}

static xml_document *document_check(lua_State *L) {
    if (!lua_getmetatable(L, 1) || !lua_rawequal(L, -1, lua_upvalueindex(1))) {
        luaL_argerror(L, 1, "a document expected");
    }
    lua_pop(L, 1);
    return lua_touserdata(L, 1);
}

/* document:element(number): its tag, its line, the number past its last descendant, its `ID`, its
 * `name`, a table of its other attributes, if any, and whether one of those has a name that begins
 * with "_" or a value with "=". The root is 1, and each element comes just before its children. */
static int document_element(lua_State *L) {
    enum { ID = 6, NAME, OTHERS };
    const xml_document *document = document_check(L);
    lua_Integer number = luaL_checkinteger(L, 2);
    luaL_argcheck(L, number >= 1 && (size_t)number <= document->count, 2, "no such element");
    xml_element element = document->elements[number - 1];
    const char *word = document->words + element.words;
    lua_settop(L, 2);
    lua_pushstring(L, word);
    lua_pushinteger(L, element.line);
    lua_pushinteger(L, (lua_Integer)element.after + 1);
    lua_settop(L, OTHERS);
    bool has_marks = false;
    for (word += strlen(word) + 1; *word; word += strlen(word) + 1) {
        const char *name = word;
        word += strlen(word) + 1;
        bool is_id = strcmp(name, "ID") == 0;
        lua_pushstring(L, word);
        if (is_id || strcmp(name, "name") == 0) {
            lua_replace(L, is_id ? ID : NAME);
            continue;
        }
        if (lua_isnil(L, OTHERS)) {
            bool is_last = !word[strlen(word) + 1];
            lua_createtable(L, 0, is_last ? 1 : 2);
            lua_replace(L, OTHERS);
        }
        lua_setfield(L, OTHERS, name);
        has_marks = has_marks || *name == '_' || strchr(word, '=');
    }
    lua_pushboolean(L, has_marks);
    return OTHERS - 1;
}

/* document:close(): gives the memory back now, as the collector does not feel it. */
static int document_close(lua_State *L) {
    document_empty(document_check(L));
    return 0;
}

TWL_EXPORT int luaopen_tickwood_xml(lua_State *L) {
    static const luaL_Reg methods[] = {{"element", document_element},
                                       {"close", document_close},
                                       {"__gc", document_close},
                                       {NULL, NULL}};
    twl_keep_loaded(L);
    luaL_newmetatable(L, XML_DOCUMENT);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pushvalue(L, -1);
    luaL_setfuncs(L, methods, 1);
    lua_newtable(L);
    lua_pushcfunction(L, xml_parse);
    lua_setfield(L, -2, "parse");
    return 1;
}
