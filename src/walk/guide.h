/* A guided walk asks a guide wherever it would call the host or read what changes from tick to
 * tick. A rehearsal uses that to learn what a tick would do, and a tick that a binding hands back
 * uses it to catch up with the calls that have been made. */
#ifndef TWI_GUIDE_H
#define TWI_GUIDE_H

#include "tree/tree.h"

typedef enum twi_question_type {
    TWI_ASK_TEST,
    TWI_ASK_TICK,
    TWI_ASK_START,
    TWI_ASK_STOP,   /* `detail` is the outcome */
    TWI_ASK_NUMBER, /* one that is not constant; failure makes a Priority ineligible */
    TWI_ASK_RANK,   /* a running selector is about to score its children again */
    TWI_ASK_DUE,    /* `detail` is the deadline; it has no node */
    /* The rest only tell where the walk is. */
    TWI_ASK_ENTER, /* before a node's gates; and with a `detail` of 1, after them */
    TWI_ASK_LEAVE, /* `detail` is the node's answer */
    TWI_ASK_HALT,  /* `detail` is whether its own guard is the cause */
    TWI_ASK_OTHER  /* a draw or a write */
} twi_question_type;

typedef struct twi_question {
    twi_question_type type;
    const twi_node *node;
    const twi_operand *operand;
    int64_t detail;
} twi_question;

typedef struct twi_guide {
    /* TW_WAITING leaves it to the walk. */
    tw_status (*answer)(struct twi_guide *guide, twi_run *run, const twi_question *question);
    double number; /* with the answer to TWI_ASK_NUMBER */
} twi_guide;

/* Scores a running reactive selector's children as its tick would, and says whether the one that
 * runs comes first. kinds/ranked.c defines it. */
bool twi_running_child_ranks_first(twi_run *run, const twi_node *node);

#endif
