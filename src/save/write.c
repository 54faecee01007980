/* Saving. The agents are walked first and the codec is called afterwards, so that none of the
 * host's code runs while a board is being read. */
#include "base/map.h"
#include "reload/shape.h"
#include "save/wire.h"
#include "walk/broadcast.h"
#include "world/world.h"

#include <stdlib.h>

/* The lists of a save, in their order. */
enum { LIST_STRINGS, LIST_OBJECTS, LIST_TREES, LIST_BOARDS, LIST_AGENTS, LIST_COUNT };

/* Where a value was met, for an error. */
typedef struct value_place {
    const char *what;       /* such as "the blackboard key" */
    const char *name;       /* of the key, event or node */
    const char *agent_name; /* may be NULL */
    uint32_t agent;         /* from 1; 0 for no agent of a world */
} value_place;

typedef struct met_object {
    tw_value value;
    value_place place;
} met_object;

typedef struct board_item {
    tw_key key;
    tw_value value;
} board_item;

typedef struct saver {
    const tw_host *host;
    const tw_world *world; /* NULL when one agent is saved */
    twi_writer lists[LIST_COUNT], ending;
    uint32_t counts[LIST_COUNT];
    twi_layout *strings; /* a string's number is its slot plus 1 */
    twi_layout *paths;   /* of the nodes that hold objects */
    twi_layout *shapes;  /* the bytes of each tree; its number is its slot */
    twi_map numbers;     /* of trees, boards and objects */
    met_object *objects;
    board_item *items;
    uint32_t object_capacity, item_capacity;
    value_place place;
    const twi_agent_extra
        *most_behind; /* of those that have their world's events waiting; or NULL */
    bool failed;      /* out of memory */
} saver;

/* Map tags. Those of objects are their types. */
enum { A_TREE = TW_OBJECT + 1, A_BOARD };

/* The slot of `text` in a set of strings, plus 1; 0 if out of memory. */
static uint32_t intern_text(saver *self, twi_layout *set, tw_key text) {
    uint32_t slot = twi_layout_find(set, text);
    if (slot != TWI_NO_SLOT) return slot + 1;
    twi_string *string = twi_string_create(self->host, text.name, text.length);
    if (string) slot = twi_layout_add(set, string);
    twi_string_release(string);
    self->failed |= slot == TWI_NO_SLOT;
    return slot + 1;
}

static const char *interned_text(const twi_layout *set, uint32_t number) {
    return number ? set->slots[number - 1].key->bytes : NULL;
}

static uint32_t string_number(saver *self, tw_key text) {
    uint32_t number = intern_text(self, self->strings, text);
    if (number > self->counts[LIST_STRINGS]) {
        twi_put_text(&self->lists[LIST_STRINGS], text.name, text.length);
        self->counts[LIST_STRINGS]++;
    }
    return number;
}

static uint32_t name_number(saver *self, tw_key name) {
    return name.length ? string_number(self, name) : 0;
}

static uint32_t enter_in_list(saver *self, int list, const void *address, uint32_t tag) {
    self->failed |= !twi_map_add(&self->numbers, address, tag, self->counts[list]);
    return self->counts[list]++;
}

static bool needs_codec(tw_value value) { return value.type >= TW_POINTER; }

static void save_value(saver *self, twi_writer *out, tw_value value, const char *what,
                       const char *name) {
    if (needs_codec(value)) {
        uint32_t number = twi_map_get(&self->numbers, value.as.pointer, value.type);
        if (number == TWI_UNMAPPED) {
            number = enter_in_list(self, LIST_OBJECTS, value.as.pointer, value.type);
            self->failed |= !twi_reserve(self->host, &self->objects, &self->object_capacity,
                                         (size_t)number + 1, sizeof *self->objects);
            if (self->failed) return;
            self->objects[number] = (met_object){value, self->place};
            self->objects[number].place.what = what;
            self->objects[number].place.name = name;
        }
        value.as.integer = number;
    }
    twi_put_value(out, value);
}

static int compare_items(const void *left, const void *right) {
    const tw_key *a = &((const board_item *)left)->key, *b = &((const board_item *)right)->key;
    int order = memcmp(a->name, b->name, a->length < b->length ? a->length : b->length);
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

/* Sorted, so that a save does not depend on the layout or on the order of past writes. */
static void save_values(saver *self, twi_writer *out, const tw_board *board) {
    uint32_t count = 0;
    board_item item;
    for (size_t cursor = 0; tw_board_next(board, &cursor, &item.key, &item.value);) {
        tw_key key = item.key;
        if (twi_board_resolve(board, &key) != board) continue;
        self->failed |= !twi_reserve(self->host, &self->items, &self->item_capacity,
                                     (size_t)count + 1, sizeof item);
        if (self->failed) return;
        self->items[count++] = item;
    }
    if (count > 1) qsort(self->items, count, sizeof item, compare_items);
    const char *what = board->flags & TWI_BOARD_SCOPE ? "a Scope's key" : "the blackboard key";
    twi_put_count(out, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t key = string_number(self, self->items[i].key);
        twi_put_count(out, key);
        save_value(self, out, self->items[i].value, what, interned_text(self->strings, key));
    }
}

static uint32_t board_number(saver *self, const tw_board *board) {
    uint32_t number = twi_map_get(&self->numbers, board, A_BOARD);
    if (number != TWI_UNMAPPED) return number;
    const tw_board *parent = self->world ? tw_board_parent(board) : NULL;
    uint32_t above = parent ? board_number(self, parent) + 1 : 0;
    twi_put_count(&self->lists[LIST_BOARDS], above);
    save_values(self, &self->lists[LIST_BOARDS], board);
    return enter_in_list(self, LIST_BOARDS, board, A_BOARD);
}

static uint32_t tree_number(saver *self, const tw_tree *tree) {
    uint32_t number = twi_map_get(&self->numbers, tree, A_TREE);
    if (number != TWI_UNMAPPED) return number;
    twi_writer *out = &self->lists[LIST_TREES];
    uint32_t start = out->size;
    twi_put_count(out, tree->size);
    for (uint32_t index = 0; index < tree->size; index++) {
        const twi_node *node = &tree->nodes[index];
        twi_form_names names = twi_names_of(node);
        twi_put_count(out, node->kind);
        twi_put_count(out, twi_hooks_of(node->spec));
        twi_put_count(out, node->detail->child_count);
        twi_put_count(out, name_number(self, names.state));
        twi_put_count(out, name_number(self, names.name));
        twi_put_count(out, name_number(self, names.type));
        twi_put_count(out, node->detail->gate_count);
        for (uint32_t i = 0; i < node->detail->gate_count; i++) {
            const twi_gate *gate = &node->detail->gates[i];
            twi_put_count(out, gate->type + (gate->cell ? TWI_SAVED_HELD : 0));
        }
    }
    self->failed |= out->failed;
    if (self->failed) return 0;
    /* Trees of one shape are written once, so a save is the same with a stand-in as without. */
    tw_key shape = tw_key_of_bytes((const char *)out->bytes + start, out->size - start);
    number = intern_text(self, self->shapes, shape) - 1;
    if (number < self->counts[LIST_TREES]) {
        out->size = start;
    } else {
        self->counts[LIST_TREES]++;
    }
    self->failed |= !twi_map_add(&self->numbers, tree, A_TREE, number);
    return number;
}

/* The path is worked out only for a value that may need to be named. */
static void save_node_value(saver *self, const tw_tree *tree, const twi_node *node,
                            const twi_cell *cell, const char *what) {
    tw_value value = twi_cell_value(cell);
    const char *name = NULL;
    if (needs_codec(value)) {
        char path[160];
        tw_tree_path(tree, node->index, path, sizeof path);
        name = interned_text(self->paths, intern_text(self, self->paths, tw_key_of(path)));
    }
    save_value(self, &self->lists[LIST_AGENTS], value, what, name);
}

static void save_numbers(twi_writer *out, const char *signature, const twi_cell *cells) {
    for (size_t i = 0; signature[i]; i++) {
        if (signature[i] == TWI_CELL_FLOAT) {
            twi_put_word(out, (uint64_t)cells[i].integer);
        } else if (twi_saves_number(signature[i])) {
            twi_put_integer(out, cells[i].integer);
        }
    }
}

static unsigned saved_status(uint8_t byte) {
    if (!twi_is_running(byte)) return byte & TWI_REFUSED ? TWI_SAVED_REFUSED : byte & TWI_STATUS;
    return (twi_has_started(byte) ? TWI_SAVED_STARTED : TW_RUNNING) |
           (byte & TWI_GOES_ON ? TWI_SAVED_GOES_ON : 0) |
           (byte & TWI_DECIDED_SUCCESS ? TWI_SAVED_SUCCESS : 0) |
           (byte & TWI_LEAVING ? TWI_SAVED_LEAVING : 0);
}

static void save_state(saver *self, const tw_tree *tree, uint8_t *state, tw_board *const *scopes);

static void save_own_cells(saver *self, const tw_tree *tree, const twi_node *node,
                           const twi_cell *cells) {
    const char *own = node->spec->cells;
    if (*own != TWI_CELL_VALUE) {
        save_numbers(&self->lists[LIST_AGENTS], own, cells);
    } else if (twi_saves_state(node->spec->row, twi_hooks_of(node->spec))) {
        save_node_value(self, tree, node, cells, "the state of");
    }
    for (size_t i = 0; own[i]; i++) {
        if (own[i] == TWI_CELL_MEMORY)
            save_node_value(self, tree, node, cells + i, "the memory of");
        if (own[i] == TWI_CELL_HELD)
            save_node_value(self, tree, node, cells + i, "what is held by");
        if (own[i] != TWI_CELL_INNER) continue;
        const twi_inner *inner = cells[i].pointer;
        twi_put_count(&self->lists[LIST_AGENTS], inner ? tree_number(self, inner->tree) + 1 : 0);
        if (inner) save_state(self, inner->tree, inner->state, inner->boards);
    }
}

static void save_state(saver *self, const tw_tree *tree, uint8_t *state, tw_board *const *scopes) {
    twi_writer *out = &self->lists[LIST_AGENTS];
    for (const twi_node *node = tree->nodes; node < tree->end; node++) {
        const twi_detail *detail = node->detail;
        const char *each = twi_child_cells(node->spec->row);
        const twi_cell *cells = twi_cells_at(state, node->cell);
        twi_put_count(out, saved_status(state[node->index]));
        save_own_cells(self, tree, node, cells);
        for (uint32_t i = 0; *each && i < detail->child_count; i++) {
            save_numbers(out, each, cells + strlen(node->spec->cells) + i * strlen(each));
        }
        for (uint32_t i = 0; i < detail->gate_count; i++) {
            uint32_t held = detail->gates[i].cell;
            if (held) save_numbers(out, TWI_HELD_CELLS, twi_cells_at(state, held));
        }
        if (detail->pause_cell) save_numbers(out, "N", twi_cells_at(state, detail->pause_cell));
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a tree with a Scope has `scopes` */
        if (node->spec->row->makes_scope) save_values(self, out, scopes[detail->inner_scope]);
    }
}

/* How many of its world's events the agent is saved without, since the world lists them for all. */
static uint32_t count_untaken(const saver *self, const tw_agent *agent) {
    return self->world && agent->extra ? agent->extra->untaken_count : 0;
}

static void save_event(saver *self, twi_writer *out, tw_key event, tw_value payload) {
    uint32_t name = string_number(self, event);
    twi_put_count(out, name);
    save_value(self, out, payload, "the payload of the event", interned_text(self->strings, name));
}

static void save_events_apart(saver *self, const twi_agent_extra *extra) {
    twi_writer *out = &self->lists[LIST_AGENTS];
    const twi_events *own = &extra->pending;
    twi_put_count(out, own->count);
    for (uint32_t i = 0; i < own->count; i++) {
        save_event(self, out, twi_event_key(own, &own->items[i]), own->items[i].payload);
    }
    for (uint32_t i = 0; i < own->count; i++) twi_put_count(out, own->items[i].stage);
    twi_put_count(out, extra->untaken_count);
    for (uint32_t i = 0; i < own->count; i++) twi_put_count(out, own->items[i].broadcasts_before);
    if (!self->most_behind || extra->untaken_count > self->most_behind->untaken_count) {
        self->most_behind = extra;
    }
}

static void save_events(saver *self, const tw_agent *agent) {
    twi_writer *out = &self->lists[LIST_AGENTS];
    const twi_agent_extra *extra = agent->extra;
    twi_put_count(out, extra ? extra->pending.count + extra->untaken_count : 0);
    for (twi_waiting_event each = {0}; extra && twi_next_waiting_event(agent, &each);) {
        save_event(self, out, each.name, each.payload);
    }
    for (twi_waiting_event each = {0}; extra && twi_next_waiting_event(agent, &each);) {
        twi_put_count(out, each.stage);
    }
}

static void save_broadcasts(saver *self) {
    self->place = (value_place){0};
    twi_put_count(&self->ending, self->most_behind->untaken_count);
    for (const twi_broadcast *each = self->most_behind->untaken; each; each = each->next) {
        save_event(self, &self->ending, (tw_key){each->name, each->length, each->hash},
                   each->payload);
    }
}

static unsigned saved_flags(const saver *self, const tw_agent *agent, const twi_turns *turns) {
    unsigned flags = tw_agent_paused(agent) ? TWI_SAVED_PAUSED : 0;
    if (!agent->world) return flags;
    if (turns->chosen) flags |= TWI_SAVED_CHOSEN;
    if (!self->world) return flags | TWI_SAVED_INTERVAL;
    if (count_untaken(self, agent)) flags |= TWI_SAVED_UNTAKEN;
    if (turns->owed || turns->owed_fraction) flags |= TWI_SAVED_OWED;
    if (!(agent->flags & TWI_INTERVAL)) return flags;
    return flags | TWI_SAVED_DUE | TWI_SAVED_INTERVAL | (turns->early ? TWI_SAVED_EARLY : 0) |
           (turns->changed ? TWI_SAVED_CHANGED : 0);
}

static void save_clocks(saver *self, const tw_agent *agent) {
    twi_writer *out = &self->lists[LIST_AGENTS];
    twi_turns turns = agent->extra ? agent->extra->turns : (twi_turns){0};
    unsigned flags = saved_flags(self, agent, &turns);
    twi_put_count(out, flags);
    twi_put_time(out, (twi_time){agent->now, agent->fraction});
    twi_put_word(out, agent->random);
    if (self->world) twi_put_time(out, twi_world_lag(agent));
    if (flags & TWI_SAVED_DUE) twi_put_count(out, (uint64_t)turns.due);
    if (flags & TWI_SAVED_INTERVAL) twi_put_count(out, (uint64_t)turns.interval);
    if (flags & TWI_SAVED_EARLY) twi_put_count(out, (uint64_t)turns.early);
    if (flags & TWI_SAVED_OWED) twi_put_time(out, twi_time_owed(agent));
}

static void save_agent(saver *self, tw_agent *agent) {
    twi_writer *out = &self->lists[LIST_AGENTS];
    const tw_world *world = self->world;
    const char *name = tw_agent_name(agent);
    if (agent->world) twi_world_catch_up(agent);
    self->counts[LIST_AGENTS]++;
    self->place.agent = world ? self->counts[LIST_AGENTS] : 0;
    uint32_t number = name && world ? name_number(self, tw_key_of(name)) : 0;
    self->place.agent_name = interned_text(self->strings, number);
    twi_put_count(out, number);
    twi_put_count(out, tree_number(self, agent->tree));
    twi_put_count(out, board_number(self, agent->board));
    save_clocks(self, agent);
    save_state(self, agent->tree, agent->state, agent->extra ? agent->extra->scopes : NULL);
    if (count_untaken(self, agent)) {
        save_events_apart(self, agent->extra);
    } else {
        save_events(self, agent);
    }
}

static void save_world(saver *self, const tw_world *world) {
    uint32_t board = board_number(self, world->board), next_turn = 0;
    for (uint32_t member = 0; member < world->member_count && !self->failed; member++) {
        if (!world->members[member].agent) continue;
        save_agent(self, world->members[member].agent);
        next_turn += member < world->next_turn;
    }
    twi_put_count(&self->ending, board);
    twi_put_time(&self->ending, world->now);
    twi_put_time(&self->ending, world->settled);
    twi_put_count(&self->ending, next_turn);
    twi_put_count(&self->ending, world->frames);
    twi_put_count(&self->ending, world->spawned);
    twi_put_word(&self->ending, world->seed);
    twi_put_count(&self->ending, world->spread);
    if (self->most_behind) save_broadcasts(self);
}

static tw_result refuse_object(const value_place *place, const char *cause, tw_error *error) {
    twi_fail(error, TW_INVALID, "cannot save %s '%.160s'", place->what, place->name);
    if (place->agent_name) {
        twi_append(error, " of the agent '%.60s'", place->agent_name);
    } else if (place->agent) {
        twi_append(error, " of agent %u", place->agent);
    }
    twi_append(error, ": %s", cause);
    return TW_INVALID;
}

static tw_result encode_object(saver *self, const tw_codec *codec, const met_object *object,
                               tw_error *error) {
    const value_place *place = &object->place;
    if (!codec || !codec->encode) {
        return refuse_object(place, "it is not plain data; give a codec that encodes it", error);
    }
    const tw_value *parts = NULL;
    uint32_t count = 0;
    tw_error cause;
    twi_fail(&cause, TW_INVALID, "%s", "the codec refused it");
    if (!codec->encode(codec->data, object->value, &parts, &count, &cause)) {
        cause.message[sizeof cause.message - 1] = '\0';
        return refuse_object(place, cause.message, error);
    }
    twi_put_count(&self->lists[LIST_OBJECTS], count);
    for (uint32_t i = 0; i < count; i++) {
        if (needs_codec(parts[i])) {
            return refuse_object(place, "the codec must give only plain values", error);
        }
        twi_put_value(&self->lists[LIST_OBJECTS], parts[i]);
    }
    return TW_OK;
}

static tw_result assemble_save(saver *self, tw_save *save, tw_error *error) {
    static const unsigned char blank[TWI_SAVE_HEAD] = {0};
    enum { MOST_FRAMING = 64 };
    twi_writer out = {.host = self->host, .failed = self->ending.failed};
    size_t size = MOST_FRAMING + (size_t)self->ending.size;
    for (int list = 0; list < LIST_COUNT; list++) {
        out.failed |= self->lists[list].failed;
        size += self->lists[list].size;
    }
    if (size > INT32_MAX) {
        return twi_fail(error, TW_LIMIT, "the save would pass 2 GiB; split the world");
    }
    out.failed = out.failed || !twi_reserve(out.host, (void *)&out.bytes, &out.capacity, size, 1);
    twi_put_bytes(&out, blank, TWI_SAVE_HEAD);
    twi_put_count(&out, self->world ? TWI_SAVE_OF_WORLD : TWI_SAVE_OF_AGENT);
    for (int list = 0; list < LIST_COUNT; list++) {
        twi_put_count(&out, self->counts[list]);
        twi_put_bytes(&out, self->lists[list].bytes, self->lists[list].size);
    }
    twi_put_bytes(&out, self->ending.bytes, self->ending.size);
    twi_put_bytes(&out, blank, TWI_SAVE_TAIL);
    if (out.failed) {
        twi_writer_free(&out);
        return twi_no_memory(error);
    }
    twi_seal(out.bytes, out.size);
    *save = (tw_save){out.bytes, out.size, out.host, out.capacity};
    return TW_OK;
}

static tw_result make_save(const tw_host *host, tw_world *world, tw_agent *agent,
                           const tw_codec *codec, tw_save *save, tw_error *error) {
    saver self = {.host = host, .world = world, .ending.host = host, .numbers.host = host};
    for (int list = 0; list < LIST_COUNT; list++) self.lists[list].host = host;
    self.strings = twi_layout_create(host);
    self.paths = twi_layout_create(host);
    self.shapes = twi_layout_create(host);
    self.failed = !self.strings || !self.paths || !self.shapes;
    if (!self.failed && world) save_world(&self, world);
    if (!self.failed && agent) save_agent(&self, agent);

    tw_result result = self.failed ? twi_no_memory(error) : TW_OK;
    for (uint32_t i = 0; result == TW_OK && i < self.counts[LIST_OBJECTS]; i++) {
        result = encode_object(&self, codec, &self.objects[i], error);
    }
    if (result == TW_OK) result = assemble_save(&self, save, error);

    for (int list = 0; list < LIST_COUNT; list++) twi_writer_free(&self.lists[list]);
    twi_writer_free(&self.ending);
    twi_layout_release(self.strings);
    twi_layout_release(self.paths);
    twi_layout_release(self.shapes);
    twi_map_free(&self.numbers);
    twi_free(host, self.objects, self.object_capacity * sizeof *self.objects);
    twi_free(host, self.items, self.item_capacity * sizeof *self.items);
    return result;
}

tw_result tw_agent_save(tw_agent *agent, const tw_codec *codec, tw_save *save, tw_error *error) {
    *save = (tw_save){0};
    if (agent->busy) return twi_refuse_busy(error);
    return make_save(twi_agent_host(agent), NULL, agent, codec, save, error);
}

tw_result tw_world_save(tw_world *world, const tw_codec *codec, tw_save *save, tw_error *error) {
    *save = (tw_save){0};
    if (twi_world_check_idle(world, error) != TW_OK) return TW_BUSY;
    return make_save(world->host, world, NULL, codec, save, error);
}

void tw_save_free(tw_save *save) {
    if (!save) return;
    twi_free(save->host, save->bytes, save->capacity);
    *save = (tw_save){0};
}
