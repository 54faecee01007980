#ifndef TWI_COMPILE_H
#define TWI_COMPILE_H

#include "tree/builder.h"
#include "tree/tree.h"

typedef struct twi_compiler {
    const tw_builder *builder;
    tw_tree *tree;
    uint32_t next; /* the number of the next node */
    tw_error *error;
} twi_compiler;

/* Resolves the rules of a machine whose states have been expanded. */
tw_result twi_compile_machine(const twi_compiler *self, const twi_node *machine,
                              twi_detail *detail);

#endif
