/* What a plan may take for granted about each kind. A kind that is not listed here, or whose cells
 * are not as they are listed, is left to the walk. */
#include "shortcuts/plan.h"

enum {
    FORESEES_ALL = TWI_FORESEES_RUNNING | TWI_FORESEES_STARTING | TWI_FORESEES_SUCCESS |
                   TWI_FORESEES_FAILURE | TWI_FORESEES_HALTING,
    FORESEES_PASSING = TWI_FORESEES_RUNNING | TWI_FORESEES_HALTING,
    MOST_KEYED_CELLS = 64
};

typedef struct kind_foresight {
    tw_kind kind;
    unsigned foresees;
    /* Its signature, then that of each child, with the cells of the situation in lower case. */
    const char *cells, *child_cells;
    const char *obstacle;
} kind_foresight;

#define COUNTS_RUNS "the engine counts its runs"
#define DRAWS_ORDER "the engine draws its order"

static const kind_foresight KIND_FORESIGHTS[] = {
    {TW_ACTION, FORESEES_ALL | TWI_FORESEES_CALLS, "VV", "", NULL},
    {TW_DO, FORESEES_ALL | TWI_FORESEES_CALLS, "", "", NULL},
    {TW_CONDITION, FORESEES_ALL | TWI_FORESEES_CALLS, "", "", NULL},
    {TW_COROUTINE, TWI_FORESEES_RUNNING, "VVTnVVn", "", "the engine starts, resumes and closes it"},
    {TW_CHECK, FORESEES_ALL, "", "", NULL},
    {TW_WAIT, FORESEES_ALL, "T", "", NULL},
    {TW_WAIT_FOR, FORESEES_ALL | TWI_FORESEES_ZEROS, "HVn", "", NULL},
    {TW_RECEIVED, FORESEES_ALL, "", "", NULL},
    {TW_SUCCEED, FORESEES_ALL, "", "", NULL},
    {TW_FAIL, FORESEES_ALL, "", "", NULL},
    {TW_IDLE, FORESEES_ALL, "", "", NULL},
    {TW_ASYNC, TWI_FORESEES_RUNNING, "VVVVNn", "", "the engine starts and ends it"},
    {TW_SET, 0, "", "", "a write may wake agents and call watchers"},
    {TW_COMPUTE, 0, "", "", "a write may wake agents and call watchers"},

    {TW_SEQUENCER, FORESEES_ALL, "c", "", NULL},
    {TW_SELECTOR, FORESEES_ALL, "c", "", NULL},
    {TW_REACTIVE_SEQUENCER, FORESEES_ALL, "", "", NULL},
    {TW_REACTIVE_SELECTOR, FORESEES_ALL, "", "", NULL},
    {TW_LOOP_SEQUENCER, FORESEES_ALL | TWI_FORESEES_PAUSES, "c", "", NULL},
    {TW_PARALLEL, FORESEES_ALL, "ii", "n", NULL},
    {TW_RACE, FORESEES_ALL, "ii", "n", NULL},
    {TW_STATE_MACHINE, FORESEES_ALL, "c", "", NULL},
    {TW_PRIORITY_SELECTOR, FORESEES_PASSING | TWI_FORESEES_SUCCESS, "cSSTN", "FS",
     "the engine ranks its children"},
    {TW_RANDOM_SELECTOR, FORESEES_PASSING | TWI_FORESEES_SUCCESS, "cSSTN", "FS", DRAWS_ORDER},
    {TW_RANDOM_SEQUENCER, FORESEES_PASSING | TWI_FORESEES_FAILURE, "cSSTN", "FS", DRAWS_ORDER},
    {TW_ON_OFF_SELECTOR, FORESEES_PASSING | TWI_FORESEES_SUCCESS, "cn", "n",
     "the engine keeps its marks"},

    {TW_DECORATOR, FORESEES_ALL, "", "", NULL},
    {TW_INVERTER, FORESEES_ALL, "", "", NULL},
    {TW_ALWAYS_SUCCEEDER, FORESEES_ALL, "", "", NULL},
    {TW_ALWAYS_FAILER, FORESEES_ALL, "", "", NULL},
    {TW_UNTIL_FAILURE, FORESEES_ALL, "", "", NULL},
    {TW_CATCH, FORESEES_ALL, "", "", NULL},
    {TW_SCOPE, FORESEES_ALL, "", "", NULL},
    {TW_ON_HALT, FORESEES_ALL, "", "", NULL},
    {TW_HOLD, FORESEES_PASSING, "HVn", "", "the engine acquires and releases"},
    {TW_TIMEOUT, FORESEES_ALL, "T", "", NULL},
    {TW_DELAY, FORESEES_ALL, "T", "", NULL},
    {TW_COOLDOWN, FORESEES_ALL, "Dn", "", NULL},
    {TW_REPEATER, FORESEES_PASSING | TWI_FORESEES_STARTING | TWI_FORESEES_PAUSES, "Nc", "",
     COUNTS_RUNS},
    {TW_RETRY, FORESEES_PASSING | TWI_FORESEES_STARTING | TWI_FORESEES_SUCCESS, "N", "",
     COUNTS_RUNS},
    {TW_LIMITER, FORESEES_PASSING | TWI_FORESEES_FAILURE, "N", "", COUNTS_RUNS},
    {TW_SERVICE, FORESEES_ALL & ~TWI_FORESEES_STARTING, "NnN", "",
     "the engine starts it, and calls its function"},
};

static bool is_keyed(char letter) { return letter >= 'a'; }

/* Letters are compared without their case, so a value's second cell is V here. */
static bool same_signature(const char *listed, const char *real) {
    if (!real) real = "";
    while (*listed && (*listed | ' ') == (*real | ' ')) listed++, real++;
    return !*listed && !*real;
}

static const kind_foresight *listed_foresight(const twi_kind *row) {
    for (size_t i = 0; i < sizeof KIND_FORESIGHTS / sizeof *KIND_FORESIGHTS; i++) {
        const kind_foresight *listed = &KIND_FORESIGHTS[i];
        if (listed->kind == row->kind && same_signature(listed->cells, row->cells) &&
            same_signature(listed->child_cells, row->child_cells)) {
            return listed;
        }
    }
    return NULL;
}

static char letter_in(const char *own, size_t own_count, const char *each, const twi_node *node,
                      uint32_t cell) {
    if (cell < own_count) return own[cell];
    size_t each_count = each ? strlen(each) : 0;
    size_t among_children = cell - own_count;
    if (among_children >= each_count * node->detail->child_count) return 0;
    return each[among_children % each_count];
}

char twi_cell_letter(const twi_node *node, uint32_t cell) {
    const twi_spec *spec = node->spec;
    return letter_in(spec->cells, strlen(spec->cells), spec->row->child_cells, node, cell);
}

static bool is_constant(const twi_operand *operand) {
    return !operand || operand->term->type == TW_OPERAND_CONSTANT ||
           operand->term->type == TW_OPERAND_ALL || operand->term->role == TWI_TEST ||
           operand->term->role == TWI_FORMULA || operand->term->role == TWI_EVENT;
}

static bool has_plain_scores(const twi_node *node) {
    for (uint32_t i = 0; i < node->detail->child_count; i++) {
        const twi_operand *score = node->detail->ranks[i].operand;
        if (score && score->term->type == TW_OPERAND_RANGE) return false;
    }
    return is_constant(node->detail->fail);
}

/* Takes away from `foresight` what a node's settings rule out, and returns the chief reason. */
static const char *judge_settings(const twi_node *node, twi_foresight *foresight) {
    const twi_spec *spec = node->spec;
    const char *obstacle = NULL;
    if (!is_constant(node->operand) || !is_constant(node->detail->fail)) {
        foresight->foresees &= ~TWI_FORESEES_STARTING;
        obstacle = "the engine works out its number when it starts";
    }
    /* Each length of a cooldown would be a situation of its own. */
    if (spec->kind == TW_COOLDOWN && !is_constant(node->operand)) {
        foresight->keyed = 0;
        foresight->foresees = spec->after_any ? TWI_FORESEES_RUNNING : FORESEES_PASSING;
    }
    if (spec->resume_after_failure || spec->resume_after_halt) {
        foresight->foresees = (foresight->foresees & ~TWI_FORESEES_STARTING) | TWI_FORESEES_PAUSES;
        obstacle = "the engine keeps its place between runs";
    }
    if (spec->kind == TW_PRIORITY_SELECTOR && spec->reactive) {
        obstacle = "the engine starts it, and changes its child";
        if (!has_plain_scores(node)) {
            foresight->foresees = 0;
            return "its stickiness or a score is drawn or worked out by the engine";
        }
    }
    for (uint32_t i = 0; i < node->detail->gate_count; i++) {
        switch (node->detail->gates[i].type) {
        case TW_WHEN:
        case TW_WHILE:
        case TW_PAUSE_WHILE: break;
        case TW_CHANCE:
            foresight->foresees &= ~TWI_FORESEES_STARTING;
            obstacle = obstacle ? obstacle : "the engine draws its Chance";
            break;
        default: foresight->foresees = 0; return "one of its modifiers is the engine's alone";
        }
    }
    return obstacle;
}

static const char *judge_node(const twi_node *node, twi_foresight *foresight) {
    const twi_spec *spec = node->spec;
    const kind_foresight *listed = listed_foresight(spec->row);
    *foresight = (twi_foresight){.first_step = TWI_NONE};
    if (!listed) return "only the engine can tell what this kind of node will do";
    size_t own_count = strlen(spec->cells);
    char letter;
    for (uint32_t i = 0;
         (letter = letter_in(listed->cells, own_count, listed->child_cells, node, i)); i++) {
        if (!is_keyed(letter)) continue;
        if (i >= MOST_KEYED_CELLS) return "it has too many children";
        foresight->keyed |= UINT64_C(1) << i;
    }
    foresight->foresees = (uint8_t)listed->foresees;
    foresight->keeps_state = twi_is_value_cell(spec->cells[0]);
    const char *obstacle = judge_settings(node, foresight);
    return obstacle ? obstacle : listed->obstacle;
}

twi_foresight twi_foresee(const twi_node *node) {
    twi_foresight foresight;
    (void)judge_node(node, &foresight);
    return foresight;
}

const char *tw_plan_obstacle(const tw_tree *tree, uint32_t node, bool *wholly) {
    if (node >= tree->size) return NULL;
    if (tree->size > TWI_LARGEST_PLANNED_TREE) {
        if (wholly) *wholly = true;
        return "the tree has over 5,000 nodes";
    }
    twi_foresight foresight;
    const char *obstacle = judge_node(&tree->nodes[node], &foresight);
    if (wholly) *wholly = !(foresight.foresees & TWI_FORESEES_RUNNING);
    return obstacle;
}
