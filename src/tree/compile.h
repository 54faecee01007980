#ifndef TWI_COMPILE_H
#define TWI_COMPILE_H

#include "tree/builder.h"
#include "tree/tree.h"

typedef struct twi_compiler {
    const tw_builder *builder;
    tw_tree *tree;
    uint32_t next; /* the number of the next node */
    uint32_t depth;
    tw_error *error;
    bool has_declarations; /* among the nodes so far */
} twi_compiler;

/* keys.c. The first two go round the binding of a node's keys and its descendants'. */
tw_result twi_keys_enter(twi_compiler *self, const twi_draft *draft, const twi_node *node);
void twi_keys_leave(const twi_compiler *self, const twi_draft *draft, const twi_node *node);

/* Once the whole tree has been expanded, since a declaration may follow a use. */
tw_result twi_keys_check(const twi_compiler *self);

/* Resolves the rules of a machine whose states have been expanded. */
tw_result twi_compile_machine(const twi_compiler *self, const twi_node *machine,
                              twi_detail *detail);

#endif
