/* Finishes a planned tick that changes something. What a way writes, and where the tick after it
 * will most likely go, are worked out the first time and kept as its ending. */
#include "shortcuts/way.h"

enum { ENDING_PROBES = 4, UNKNOWN_BYTE = 0x7f };

/* Adds bytes to one of the ending's words. False if it has no room for another. */
static bool add_to_ending(twi_ending *ending, int32_t word, size_t first, const void *bytes,
                          size_t count) {
    uint32_t at = 0;
    while (at < ending->word_count && ending->offsets[at] != word) at++;
    if (at == TWI_ENDING_WORDS) return false;
    if (at == ending->word_count) ending->offsets[ending->word_count++] = word;
    memset((uint8_t *)&ending->masks[at] + first, 0xff, count);
    memcpy((uint8_t *)&ending->values[at] + first, bytes, count);
    return true;
}

static void add_log_note(twi_ending *ending, int32_t node, int64_t byte, int64_t before) {
    if (ending->note_count++ >= TWI_ENDING_NOTES) return;
    ending->notes[ending->note_count - 1] =
        (twi_log_note){(uint32_t)node, (uint8_t)byte, (uint8_t)before, TWI_LOG_SLOTS};
}

/* For an edge whose changes have yet to be made in `state`. */
static void add_log_notes(twi_ending *ending, const twi_change *changes, const twi_edge *edge,
                          const uint8_t *state) {
    for (uint32_t i = edge->first_halt; i < edge->first_change; i++) {
        add_log_note(ending, changes[i].at, TW_WAITING, changes[i].value);
    }
    for (uint32_t i = edge->first_change; i < edge->end_change; i++) {
        twi_change change = changes[i];
        if (change.at < 0) continue;
        bool starts = change.value & TWI_OPEN && !twi_is_running(state[change.at]);
        ending->starts |= starts;
        if (starts || change.value == TWI_REFUSAL) {
            add_log_note(ending, change.at, change.value, state[change.at]);
        }
    }
}

/* Finds the starts that have their slots to themselves, given `state` as the ending leaves it. */
static void find_free_slots(const tw_tree *tree, twi_ending *ending, const uint8_t *state) {
    uint32_t running[TWI_LOG_SLOTS] = {0};
    for (uint32_t node = 0; node < tree->size; node++) {
        running[twi_log_slot(&tree->nodes[node])] += twi_is_running(state[node]);
    }
    for (uint32_t i = 0; i < ending->note_count && i < TWI_ENDING_NOTES; i++) {
        twi_log_note *note = &ending->notes[i];
        uint32_t slot = twi_log_slot(&tree->nodes[note->node]);
        bool is_alone = running[slot] == twi_is_running(state[note->node]);
        if (note->byte & TWI_OPEN && is_alone) note->slot = (uint8_t)slot;
    }
}

TWI_NOINLINE static void log_note(tw_agent *agent, twi_log_note note, uint8_t before) {
    const twi_node *node = &agent->tree->nodes[note.node];
    if (note.byte == TWI_REFUSAL) {
        twi_log_refused(agent, node, before);
    } else {
        twi_log_start(agent, node, before);
    }
}

/* Comes before the ending is written. */
TWI_NOINLINE static void log_ending(const twi_ending *ending, tw_agent *agent) {
    twi_monitor *monitor = twi_monitor_of(agent);
    twi_log *log = twi_log_of(agent);
    const uint8_t *state = agent->state;
    int64_t now = agent->now;
    twi_log_fetch_ahead(log);
    const twi_log_note *note = ending->notes, *end = note + ending->note_count;
    for (; note < end; note++) {
        if (note->byte == TW_WAITING) {
            twi_log_halt_of(monitor, log, note->node, note->before, now);
            continue;
        }
        uint8_t before = note->before == UNKNOWN_BYTE ? state[note->node] : note->before;
        if (TWI_UNLIKELY(note->slot == TWI_LOG_SLOTS)) {
            log_note(agent, *note, before);
        } else {
            twi_log_start_in_slot(log, note->slot, note->node, before, now);
        }
    }
}

/* Also makes the change in `state`. */
static bool note_change(const tw_tree *tree, twi_ending *ending, uint8_t *state,
                        twi_change change) {
    const int32_t width = sizeof(uint64_t);
    if (change.at < 0) {
        twi_cells_at(state, 0)[change.at].integer = change.from_now ? INT64_MIN : change.value;
        return !change.from_now &&
               add_to_ending(ending, change.at * width, 0, &change.value, width);
    }
    state[change.at] = (uint8_t)change.value;
    /* The last word ends where the state does, and may begin in what lies before it. */
    int32_t word = change.at / width * width, last = (int32_t)tree->size - width;
    if (word > last) word = last;
    return add_to_ending(ending, word, (size_t)(change.at - word), &state[change.at], 1);
}

static bool changes_nothing(const twi_plan_tables *tables, const twi_edge *edge, uint8_t *state) {
    for (uint32_t i = edge->first_change; i < edge->end_change; i++) {
        twi_change change = tables->changes[i];
        int64_t now = change.at < 0 ? twi_cells_at(state, 0)[change.at].integer : state[change.at];
        if (change.from_now || now != change.value) return false;
    }
    return edge->first_halt == edge->first_change;
}

/* The edge that `move` takes if it is answered as it was on `way`; NULL if it was not asked. */
static const twi_edge *same_answer(twi_way way, const twi_move *move) {
    const twi_act *wanted = &way.tables->steps[move->step].act;
    for (const twi_move *from = way.move; move->answer_count; from = way.move) {
        const twi_edge *edge = twi_next_edge(&way);
        if (!edge) break;
        const twi_act *act = &way.tables->steps[from->step].act;
        if (act->type == wanted->type && act->node == wanted->node &&
            act->operand == wanted->operand && act->cells[0] == wanted->cells[0]) {
            return &move->edges[edge - from->edges];
        }
    }
    return NULL;
}

/* Finds the bookmark for the tick after `way`, given that no key changes. If the same answers would
 * only write what `state` has, its mark is their position, and so that tick has nothing to tell. */
static void look_ahead(twi_ending *ending, const twi_way *way, uint8_t *state) {
    const twi_plan_tables *tables = way->tables;
    if (ending->leads_to == TWI_NONE) return;
    const twi_edge *edge = &tables->situations[ending->leads_to].opening;
    if (edge->to == TWI_NONE) return;
    bool idle = changes_nothing(tables, edge, state);
    const twi_move *move = &tables->moves[edge->to];
    uint32_t lead = 0;
    for (; move->type == TW_STEP_ASK; move = &tables->moves[edge->to]) {
        /* A deadline needs an alarm. */
        edge = tables->steps[move->step].act.operand ? same_answer(*way, move) : NULL;
        if (!edge) return;
        idle &= changes_nothing(tables, edge, state);
        lead += edge->offset;
    }
    const twi_step *entry = &tables->steps[move->step];
    if (!entry->covered) return;
    uint32_t position = entry->position;
    for (; idle && (edge = same_answer(*way, move)) != NULL; move = &tables->moves[edge->to]) {
        idle = changes_nothing(tables, edge, state);
        position += edge->offset;
    }
    idle &= move->type == TW_STEP_FINISH && move->leads_to == ending->leads_to;
    ending->next = (twi_bookmark){idle ? position : entry->position, ending->leads_to, lead};
    ending->suits_alone = entry->covered_alone;
}

TWI_NOINLINE static void work_out_ending(const tw_plan *plan, twi_ending *ending,
                                         twi_bookmark taken) {
    const twi_plan_tables *tables = plan->tables;
    const tw_tree *tree = plan->tree;
    memset(tables->saved_state, UNKNOWN_BYTE, twi_whole_state_size(tree));
    uint8_t *state = tables->saved_state + tree->cell_count * sizeof(twi_cell);
    twi_situation_stage(plan, taken.situation, state);
    *ending = (twi_ending){.taken = taken, .fits = true};
    const twi_way start = twi_begin_way(plan, taken, taken.mark);
    twi_way way = start;
    for (const twi_edge *edge = way.opening; edge; edge = twi_next_edge(&way)) {
        ending->halts |= edge->first_halt != edge->first_change;
        add_log_notes(ending, tables->changes, edge, state);
        for (uint32_t i = edge->first_change; i < edge->end_change; i++) {
            ending->fits &= note_change(tree, ending, state, tables->changes[i]);
        }
    }
    if (!tree->subtree_count) find_free_slots(tree, ending, state);
    ending->leads_to = way.move->leads_to;
    look_ahead(ending, &start, state);
}

/* NULL if the table is too full. */
TWI_INLINE const twi_ending *find_ending(const tw_plan *plan, twi_bookmark taken) {
    const twi_plan_tables *tables = plan->tables;
    uint64_t key;
    memcpy(&key, &taken, sizeof key);
    uint32_t hash = (uint32_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 40);
    for (uint32_t probe = 0; probe < ENDING_PROBES && tables->ending_count; probe++) {
        twi_ending *ending = &tables->endings[(hash + probe) & (tables->ending_count - 1)];
        if (memcmp(&ending->taken, &key, sizeof key) == 0) return ending;
        if (ending->taken.mark) continue;
        work_out_ending(plan, ending, taken);
        return ending;
    }
    return NULL;
}

TWI_INLINE void write_ending(const twi_ending *ending, uint8_t *state) {
    for (uint32_t i = 0; i < ending->word_count; i++) {
        uint64_t word;
        memcpy(&word, state + ending->offsets[i], sizeof word);
        word = (word & ~ending->masks[i]) | ending->values[i];
        memcpy(state + ending->offsets[i], &word, sizeof word);
    }
}

uint32_t twi_plan_finish(tw_plan *plan, tw_agent *agent, uint32_t position, int64_t *wake,
                         bool alone) {
    twi_bookmark taken = agent->bookmark;
    taken.mark = position;
    plan->tables->situations[taken.situation].handed_back = 0;
    *wake = TWI_NEVER;
    const twi_ending *ending = find_ending(plan, taken);
    bool eventful = false;
    uint32_t next = 0;
    bool logs = agent->flags & TWI_MONITORED;
    if (ending && ending->fits && !(logs && ending->note_count > TWI_ENDING_NOTES)) {
        eventful = ending->halts;
        if (logs && ending->note_count) {
            eventful |= ending->starts;
            log_ending(ending, agent);
        }
        write_ending(ending, agent->state);
        next = ending->leads_to;
    } else {
        next = twi_plan_follow(plan, agent, position, &eventful)->leads_to;
    }
    if (agent->mode == TWI_PLANNED) {
        /* The same way again would write only what is there now. */
        if (next == taken.situation && !eventful) return (agent->bookmark = taken).mark;
        if (ending && ending->next.mark && (ending->suits_alone || !alone)) {
            return (agent->bookmark = ending->next).mark;
        }
    }
    agent->mode = TWI_WALK;
    return twi_may_follow_plan(agent) ? twi_plan_enter(plan, agent, next, agent->now, wake, alone)
                                      : 0;
}

void twi_plan_forget_endings(tw_plan *plan) {
    enum { FEWEST_ENDINGS = 16, MOST_ENDINGS = 2048 };
    twi_plan_tables *tables = plan->tables;
    const tw_host *host = plan->tree->arena.host;
    twi_free(host, tables->endings, tables->ending_count * sizeof(twi_ending));
    uint32_t count = FEWEST_ENDINGS;
    while (count < tables->move_count && count < MOST_ENDINGS) count *= 2;
    tables->endings = tables->entry_count ? twi_alloc(host, count * sizeof(twi_ending)) : NULL;
    tables->ending_count = tables->endings ? count : 0;
}
