/* A situation's key lists each running node, followed by its keyed cells. */
#include "shortcuts/plan.h"

#define HOLDS_STATE (INT64_C(1) << 32)

/* No cursor, result or constant duration is so large. A rehearsal's stand-ins are. */
#define LARGEST_KEYED (INT64_C(1) << 59)

typedef struct situation_key {
    int64_t words[TWI_LONGEST_KEY];
    uint32_t length, holder;
} situation_key;

static bool add_keyed_cells(situation_key *key, const twi_node *node,
                            const twi_foresight *foresight, const twi_cell *cells) {
    for (uint64_t left = foresight->keyed; left; left &= left - 1) {
        uint32_t cell = twi_lowest_bit(left);
        int64_t value = cells[cell].integer;
        if (key->length == TWI_LONGEST_KEY || value >= LARGEST_KEYED) return false;
        /* Only a reload leaves such a cursor, and what follows it depends on other cells. */
        if (!value && !cell && node->spec->cells[0] == TWI_CELL_CHILD &&
            !(foresight->foresees & TWI_FORESEES_PAUSES)) {
            return false;
        }
        key->words[key->length++] = value;
    }
    return true;
}

static bool describe_state(const tw_plan *plan, uint8_t *state, situation_key *key) {
    const twi_node *nodes = plan->tree->nodes;
    key->length = 0;
    key->holder = TWI_NONE;
    for (uint32_t index = 0; index < plan->tree->size;) {
        const twi_node *node = &nodes[index];
        if (!twi_is_running(state[index])) {
            index += node->size;
            continue;
        }
        const twi_foresight *foresight = &plan->tables->nodes[index];
        if (state[index] != (TW_RUNNING | TWI_OPEN) ||
            !(foresight->foresees & TWI_FORESEES_RUNNING) || key->length == TWI_LONGEST_KEY) {
            return false;
        }
        const twi_cell *cells = twi_cells_at(state, node->cell);
        bool holds = foresight->keeps_state && twi_cell_value(cells).type != TW_NIL;
        if (holds && key->holder == TWI_NONE && foresight->foresees & TWI_FORESEES_CALLS) {
            key->holder = index;
        }
        key->words[key->length++] = index | (holds ? HOLDS_STATE : 0);
        if (!add_keyed_cells(key, node, foresight, cells)) return false;
        index++;
    }
    return true;
}

static uint32_t *bucket_for(twi_plan_tables *tables, uint32_t hash) {
    return &tables->buckets[hash % (sizeof tables->buckets / sizeof *tables->buckets)];
}

void twi_drop_situations(tw_plan *plan, uint32_t first) {
    twi_plan_tables *tables = plan->tables;
    while (tables->situation_count > first) {
        const twi_situation *situation = &tables->situations[--tables->situation_count];
        *bucket_for(tables, situation->hash) = situation->same_bucket;
        tables->key_count = situation->key;
    }
}

static uint32_t add_situation(tw_plan *plan, const situation_key *key, uint32_t hash,
                              uint32_t *bucket) {
    twi_plan_tables *tables = plan->tables;
    const tw_host *host = plan->tree->arena.host;
    if (tables->situation_count == TWI_MOST_SITUATIONS ||
        !twi_reserve(host, &tables->situations, &tables->situation_capacity,
                     tables->situation_count + 1, sizeof(twi_situation)) ||
        !twi_reserve(host, &tables->keys, &tables->key_capacity,
                     (size_t)tables->key_count + key->length + 1, sizeof(int64_t))) {
        return TWI_NONE;
    }
    memcpy(tables->keys + tables->key_count, key->words, key->length * sizeof(int64_t));
    tables->situations[tables->situation_count] = (twi_situation){.opening.to = TWI_NONE,
                                                                  .key = tables->key_count,
                                                                  .key_length = key->length,
                                                                  .hash = hash,
                                                                  .same_bucket = *bucket,
                                                                  .holder = key->holder};
    tables->key_count += key->length;
    return *bucket = tables->situation_count++;
}

uint32_t twi_situation_of(tw_plan *plan, uint8_t *state) {
    twi_plan_tables *tables = plan->tables;
    situation_key key;
    if (!describe_state(plan, state, &key)) return TWI_NONE;
    uint64_t mixed = 0;
    for (uint32_t i = 0; i < key.length; i++) {
        mixed = (mixed + (uint64_t)key.words[i] + 1) * UINT64_C(0x9E3779B97F4A7C15);
    }
    uint32_t hash = (uint32_t)(mixed >> 32);
    uint32_t *bucket = bucket_for(tables, hash);
    for (uint32_t at = *bucket; at != TWI_NONE; at = tables->situations[at].same_bucket) {
        const twi_situation *known = &tables->situations[at];
        if (known->hash == hash && known->key_length == key.length &&
            memcmp(tables->keys + known->key, key.words, key.length * sizeof(int64_t)) == 0) {
            return at;
        }
    }
    return add_situation(plan, &key, hash, bucket);
}

void twi_situation_stage(const tw_plan *plan, uint32_t situation, uint8_t *state) {
    const twi_plan_tables *tables = plan->tables;
    const int64_t *word = tables->keys + tables->situations[situation].key;
    const int64_t *end = word + tables->situations[situation].key_length;
    while (word < end) {
        uint32_t index = (uint32_t)*word;
        twi_cell *cells = twi_cells_at(state, plan->tree->nodes[index].cell);
        state[index] = TW_RUNNING | TWI_OPEN;
        if (*word++ & HOLDS_STATE) {
            const tw_value stand_in = {.type = TW_INTEGER};
            memcpy(cells, &stand_in, sizeof stand_in);
        }
        for (uint64_t left = tables->nodes[index].keyed; left; left &= left - 1) {
            cells[twi_lowest_bit(left)].integer = *word++;
        }
    }
}
