/* The Lua half of the module as C data, which packaging/embed.py generates. */
#ifndef TWL_PARTS_H
#define TWL_PARTS_H

typedef struct twl_part {
    const char *module;
    const char *chunk_name;
    /* The source, in pieces since C limits the length of a literal. The last is NULL. */
    const char *const *pieces;
} twl_part;

/* Ends with a part whose `module` is NULL. */
extern const twl_part twl_parts[];

#endif
