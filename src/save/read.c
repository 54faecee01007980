/* Reads a save into an image. A checksum proves nothing about who made the save, so every count
 * and number is checked, and no list is allocated that the bytes left could not fill. */
#include "expr/code.h"
#include "save/image.h"
#include "save/wire.h"

enum { MOST_SAVED_GATES = 8 * TW_MAX_NODES, LEAST_NODE = 7, LEAST_AGENT = 16 };
enum { MOST_NESTED_DEPTH = 16 * TW_MAX_DEPTH };

typedef struct image_reader {
    twi_reader in;
    twi_image *image;
    bool out_of_memory;
    uint32_t *seen; /* by string: the last list of values that had it as a key */
    uint32_t lists;
    uint32_t nesting, depth; /* of the inner trees around the state that is being read */
} image_reader;

static void lack_memory(image_reader *self) {
    self->out_of_memory = true;
    twi_reject(&self->in, "no memory");
}

/* On failure `*count` becomes 0. */
static void *take_list(image_reader *self, uint32_t *count, size_t item_size) {
    void *items = twi_arena_take(&self->image->arena, *count, item_size);
    if (!items) {
        lack_memory(self);
        *count = 0;
    }
    return items;
}

static void *read_list(image_reader *self, uint32_t *count, size_t least, size_t item_size) {
    *count = twi_get_length(&self->in, least);
    return take_list(self, count, item_size);
}

/* Use the result only if the reader has no fault. */
static uint32_t read_index(image_reader *self, uint32_t count, const char *fault) {
    if (!count) twi_reject(&self->in, fault);
    return (uint32_t)twi_get_count(&self->in, count - 1, fault);
}

static uint32_t read_string_number(image_reader *self) {
    return (uint32_t)twi_get_count(&self->in, self->image->string_count, "an unknown string");
}

static twi_string *read_optional_name(image_reader *self) {
    uint32_t number = read_string_number(self);
    return number ? self->image->strings[number - 1] : NULL;
}

static tw_key read_form_name(image_reader *self) {
    const twi_string *name = read_optional_name(self);
    return name ? twi_string_key(name) : (tw_key){"", 0, 0};
}

static void read_strings(image_reader *self) {
    twi_image *image = self->image;
    image->strings = read_list(self, &image->string_count, 1, sizeof(twi_string *));
    uint32_t count = image->string_count;
    self->seen = take_list(self, &count, sizeof *self->seen);
    twi_layout *known = twi_layout_create(image->arena.host);
    if (!known) lack_memory(self);
    for (uint32_t i = 0; i < count && !self->in.fault; i++) {
        tw_value text = twi_get_text(&self->in);
        image->strings[i] = twi_string_create(image->arena.host, text.as.string, text.length);
        uint32_t slot = image->strings[i] ? twi_layout_add(known, image->strings[i]) : TWI_NO_SLOT;
        if (slot == TWI_NO_SLOT) lack_memory(self);
        if (slot != i) twi_reject(&self->in, "a string listed twice");
    }
    twi_layout_release(known);
}

/* A codec is given strings that end with a zero byte, as all that the library hands out do. */
static tw_value read_part(image_reader *self) {
    tw_value part = twi_get_value(&self->in, 0);
    if (part.type != TW_STRING) return part;
    uint32_t size = part.length + 1;
    char *copy = take_list(self, &size, 1);
    return copy ? tw_bytes(memcpy(copy, part.as.string, part.length), part.length) : tw_nil();
}

static void read_objects(image_reader *self) {
    twi_image *image = self->image;
    image->objects = read_list(self, &image->object_count, 1, sizeof *image->objects);
    for (uint32_t i = 0; i < image->object_count && !self->in.fault; i++) {
        twi_saved_object *object = &image->objects[i];
        object->parts = read_list(self, &object->count, 1, sizeof *object->parts);
        for (uint32_t part = 0; part < object->count; part++) object->parts[part] = read_part(self);
    }
}

static uint32_t lay_out_cells(twi_shape *shape, size_t count) {
    return shape->cell_count += (uint32_t)count;
}

static void read_gates(image_reader *self, twi_shape *shape, twi_form *form) {
    twi_gate *gates = read_list(self, &form->gate_count, 1, sizeof *gates);
    form->gates = gates;
    for (uint32_t i = 0; i < form->gate_count && !self->in.fault; i++) {
        const char *fault = "an unknown modifier";
        uint64_t type = twi_get_count(&self->in, TW_CHANCE + TWI_SAVED_HELD, fault);
        if (type == TW_CHANCE + TWI_SAVED_HELD) {
            type = TW_CHANCE;
            gates[i].cell = lay_out_cells(shape, strlen(TWI_HELD_CELLS));
        }
        if (type > TW_PAUSE_WHILE) twi_reject(&self->in, fault);
        if (type == TW_PAUSE_WHILE && !form->pause_cell) form->pause_cell = lay_out_cells(shape, 1);
        if (shape->cell_count > 4 * MOST_SAVED_GATES) twi_reject(&self->in, "too many modifiers");
        gates[i].type = (tw_modifier)type;
    }
}

/* Reads the node numbered `index` and all below it. Returns the number after them. */
static uint32_t read_form(image_reader *self, twi_saved_tree *tree, uint32_t index, uint32_t parent,
                          uint32_t depth) {
    twi_reader *in = &self->in;
    twi_shape *shape = &tree->shape;
    if (index >= shape->size) twi_reject(in, "a tree with more nodes than it declares");
    if (depth > TW_MAX_DEPTH) twi_reject(in, "a tree that is too deep");
    if (in->fault) return index;
    twi_form *form = &shape->forms[index];
    form->row =
        twi_kind_of((tw_kind)twi_get_count(in, TW_KIND_COUNT - 1, "a node of no known kind"));
    form->hooks = (uint8_t)twi_get_count(in, TWI_ALL_HOOKS, "an unknown hook");
    bool is_leaf = form->row->family == TWI_LEAF;
    uint64_t children = twi_get_count(in, is_leaf ? 0 : shape->size, "too many children");
    twi_form_names *names = &tree->names[index];
    names->state = read_form_name(self);
    names->name = read_form_name(self);
    names->type = read_form_name(self);
    twi_shape_attach(shape, index, parent, names);
    form->cell = lay_out_cells(shape, strlen(twi_form_cells(form)) +
                                          children * strlen(twi_child_cells(form->row)));
    read_gates(self, shape, form);
    tree->scope_count += form->row->makes_scope;

    uint32_t next = index + 1;
    for (; children && !in->fault; children--) next = read_form(self, tree, next, index, depth + 1);
    form->size = next - index;
    return next;
}

static void read_trees(image_reader *self) {
    twi_image *image = self->image;
    image->trees = read_list(self, &image->tree_count, 1 + LEAST_NODE, sizeof *image->trees);
    for (uint32_t i = 0; i < image->tree_count && !self->in.fault; i++) {
        twi_shape *shape = &image->trees[i].shape;
        shape->size = twi_get_length(&self->in, LEAST_NODE);
        if (shape->size > TW_MAX_NODES) twi_reject(&self->in, "a tree with too many nodes");
        if (self->in.fault) return;
        shape->forms = take_list(self, &shape->size, sizeof *shape->forms);
        image->trees[i].names = take_list(self, &shape->size, sizeof(twi_form_names));
        if (read_form(self, &image->trees[i], 0, TW_NO_NODE, 1) != shape->size) {
            twi_reject(&self->in, "a tree with fewer nodes than it declares");
        }
    }
}

static twi_saved_item *read_items(image_reader *self, uint32_t *count, bool are_keys) {
    twi_saved_item *items = read_list(self, count, 2, sizeof *items);
    self->lists++;
    for (uint32_t i = 0; i < *count; i++) {
        uint32_t number = read_string_number(self);
        if (!number) twi_reject(&self->in, "a key or event without a name");
        if (self->in.fault) break;
        items[i].name = self->image->strings[number - 1];
        items[i].value = twi_get_value(&self->in, self->image->object_count);
        if (self->image->arena.host->narrow_numbers) {
            items[i].value = twi_narrowed(items[i].value, false);
        }
        if (!are_keys) continue;
        if (self->seen[number - 1] == self->lists) twi_reject(&self->in, "a key listed twice");
        self->seen[number - 1] = self->lists;
    }
    return items;
}

static void read_boards(image_reader *self) {
    twi_image *image = self->image;
    image->boards = read_list(self, &image->board_count, 2, sizeof *image->boards);
    for (uint32_t i = 0; i < image->board_count && !self->in.fault; i++) {
        twi_saved_board *board = &image->boards[i];
        board->parent = (uint32_t)twi_get_count(&self->in, i, "an unknown parent") - 1;
        board->depth = board->parent == TWI_NO_BOARD ? 1 : image->boards[board->parent].depth + 1;
        if (board->depth > TW_MAX_DEPTH) twi_reject(&self->in, "too long a chain of parents");
        board->items = read_items(self, &board->count, true);
    }
}

static bool is_child_offset(const twi_shape *shape, uint32_t node, int64_t offset) {
    return offset > 0 && offset < shape->forms[node].size &&
           shape->forms[node + offset].parent == node;
}

static void read_numbers(image_reader *self, const twi_shape *shape, uint32_t node,
                         const char *signature, twi_cell *cells) {
    twi_reader *in = &self->in;
    for (size_t i = 0; signature[i]; i++) {
        if (signature[i] == TWI_CELL_FLOAT) {
            uint64_t bits = twi_get_word(in);
            memcpy(&cells[i], &bits, sizeof bits);
        }
        if (!twi_saves_number(signature[i])) continue;
        int64_t number = cells[i].integer = twi_get_integer(in);
        if (signature[i] == TWI_CELL_CHILD && number && !is_child_offset(shape, node, number)) {
            twi_reject(in, "a composite at a child that it does not have");
        } else if (number < 0 && signature[i] != TWI_CELL_NUMBER &&
                   signature[i] != TWI_CELL_SIGNED) {
            twi_reject(in, "a deadline before the beginning");
        }
    }
}

static void read_node_value(image_reader *self, twi_cell *cell) {
    tw_value value = twi_get_value(&self->in, self->image->object_count);
    memcpy(cell, &value, sizeof value);
}

static uint8_t read_status(image_reader *self) {
    const char *fault = "an unknown status";
    unsigned most = self->in.version > 1 ? 2 * TWI_SAVED_LEAVING - 1 : TWI_SAVED_STARTED;
    unsigned saved = (unsigned)twi_get_count(&self->in, most, fault);
    unsigned status = saved % TWI_SAVED_GOES_ON;
    uint8_t byte = status == TWI_SAVED_REFUSED   ? TWI_REFUSAL
                   : status == TWI_SAVED_STARTED ? TW_RUNNING | TWI_RESTORED
                                                 : (uint8_t)status;
    if (status > TWI_SAVED_STARTED || (saved != status && !twi_is_running(byte))) {
        twi_reject(&self->in, fault);
    }
    return byte | (saved & TWI_SAVED_GOES_ON ? TWI_GOES_ON : 0) |
           (saved & TWI_SAVED_SUCCESS ? TWI_DECIDED_SUCCESS : 0) |
           (saved & TWI_SAVED_LEAVING ? TWI_LEAVING : 0);
}

static void read_state(image_reader *self, twi_saved_state *state);

static twi_saved_state *read_inner_state(image_reader *self) {
    twi_image *image = self->image;
    uint32_t number = (uint32_t)twi_get_count(&self->in, image->tree_count, "an unknown tree");
    uint32_t one = 1;
    twi_saved_state *inner = number ? take_list(self, &one, sizeof *inner) : NULL;
    if (!inner) return NULL;
    inner->tree = number - 1;
    tw_result result = twi_make_stand_in(image->arena.host, &image->trees[inner->tree]);
    if (result == TW_NO_MEMORY) lack_memory(self);
    if (result != TW_OK) twi_reject(&self->in, "a subtree of an impossible shape");
    if (self->in.fault) return NULL;
    uint32_t height = image->trees[inner->tree].stand_in->height;
    self->nesting++;
    self->depth += height;
    if (self->nesting > TW_MAX_DEPTH || self->depth > MOST_NESTED_DEPTH) {
        twi_reject(&self->in, "subtrees that are nested too deep");
    }
    if (!self->in.fault) read_state(self, inner);
    self->depth -= height;
    self->nesting--;
    return inner;
}

static void read_own_cells(image_reader *self, const twi_shape *shape, uint32_t node,
                           twi_cell *cells) {
    const twi_form *form = &shape->forms[node];
    const char *own = twi_form_cells(form);
    if (self->in.version == 1 && form->row->cells_in_version_1) own = form->row->cells_in_version_1;
    if (*own != TWI_CELL_VALUE) {
        read_numbers(self, shape, node, own, cells);
    } else if (twi_saves_state(form->row, form->hooks)) {
        read_node_value(self, cells);
    }
    for (size_t i = 0; own[i]; i++) {
        if (own[i] == TWI_CELL_MEMORY || own[i] == TWI_CELL_HELD) read_node_value(self, cells + i);
        if (own[i] == TWI_CELL_INNER) cells[i].pointer = read_inner_state(self);
    }
}

static void read_node_state(image_reader *self, const twi_shape *shape, uint32_t node,
                            uint8_t *state) {
    const twi_form *form = &shape->forms[node];
    const char *own = twi_form_cells(form), *each = twi_child_cells(form->row);
    twi_cell *cells = twi_cells_at(state, form->cell);
    state[node] = read_status(self);
    read_own_cells(self, shape, node, cells);
    for (uint32_t i = 0; *each && i < form->child_count; i++) {
        read_numbers(self, shape, node, each, cells + strlen(own) + i * strlen(each));
    }
    for (uint32_t i = 0; i < form->gate_count; i++) {
        uint32_t held = form->gates[i].cell;
        if (held) read_numbers(self, shape, node, TWI_HELD_CELLS, twi_cells_at(state, held));
    }
    if (form->pause_cell)
        read_numbers(self, shape, node, "N", twi_cells_at(state, form->pause_cell));
}

static void read_state(image_reader *self, twi_saved_state *state) {
    const twi_saved_tree *tree = &self->image->trees[state->tree];
    const twi_shape *shape = &tree->shape;
    uint32_t bytes = (uint32_t)twi_state_size(shape->cell_count, shape->size);
    uint32_t scope_count = tree->scope_count;
    /* Each node has a byte at least, so a short save cannot ask for many large states. */
    if (shape->size > (size_t)(self->in.end - self->in.at)) twi_reject(&self->in, "an early end");
    if (self->in.fault) return;
    void *memory = take_list(self, &bytes, 1);
    state->scopes = take_list(self, &scope_count, sizeof *state->scopes);
    if (self->in.fault) return;
    state->bytes = twi_state_in(memory, shape->cell_count);
    twi_saved_board *scope = state->scopes;
    for (uint32_t node = 0; node < shape->size && !self->in.fault; node++) {
        read_node_state(self, shape, node, state->bytes);
        if (!shape->forms[node].row->makes_scope) continue;
        scope->items = read_items(self, &scope->count, true);
        scope++;
    }
}

static void read_events(image_reader *self, twi_saved_agent *agent) {
    agent->events = read_items(self, &agent->event_count, false);
    for (uint32_t i = 0; self->in.version > 1 && i < agent->event_count; i++) {
        agent->events[i].stage =
            (twi_event_stage)twi_get_count(&self->in, TWI_EVENT_OLD, "an event at no known stage");
    }
    if (!(agent->flags & TWI_SAVED_UNTAKEN)) return;
    if (!self->image->of_world) twi_reject(&self->in, "the events of no world");
    agent->untaken_count = (uint32_t)twi_get_count(&self->in, TW_MAX_EVENTS, "too many events");
    for (uint32_t i = 0; i < agent->event_count; i++) {
        agent->events[i].broadcasts_before =
            (uint32_t)twi_get_count(&self->in, agent->untaken_count, "an event out of its place");
    }
}

static int64_t read_flicks_if(twi_reader *in, bool present) {
    return present ? (int64_t)twi_get_count(in, TWI_NEVER, "a turn past the clock's limit") : 0;
}

static void read_turns(image_reader *self, twi_saved_agent *agent) {
    twi_reader *in = &self->in;
    if (self->image->of_world) agent->lag = twi_get_time(in);
    agent->due = read_flicks_if(in, agent->flags & TWI_SAVED_DUE);
    agent->interval = read_flicks_if(in, agent->flags & TWI_SAVED_INTERVAL);
    agent->early = read_flicks_if(in, agent->flags & TWI_SAVED_EARLY);
    if (agent->flags & TWI_SAVED_OWED) agent->owed = twi_get_time(in);
    bool has_no_turn = self->image->of_world && agent->interval && !(agent->flags & TWI_SAVED_DUE);
    if (has_no_turn || agent->interval > TWI_LAST_FLICK) {
        twi_reject(in, "an interval that no agent can have");
    }
}

static void read_agents(image_reader *self) {
    twi_image *image = self->image;
    twi_reader *in = &self->in;
    image->agents = read_list(self, &image->agent_count, LEAST_AGENT, sizeof *image->agents);
    for (uint32_t i = 0; i < image->agent_count && !in->fault; i++) {
        twi_saved_agent *agent = &image->agents[i];
        agent->name = read_optional_name(self);
        agent->state.tree = read_index(self, image->tree_count, "an unknown tree");
        agent->board = read_index(self, image->board_count, "an unknown blackboard");
        uint32_t known = in->version < 2 ? TWI_SAVED_PAUSED | TWI_SAVED_DUE : TWI_SAVED_ALL_FLAGS;
        agent->flags = (uint32_t)twi_get_count(in, known, "unknown flags");
        agent->now = twi_get_time(in);
        agent->random = twi_get_word(in);
        read_turns(self, agent);
        if (!in->fault) read_state(self, &agent->state);
        read_events(self, agent);
    }
}

static void read_broadcasts(image_reader *self) {
    twi_image *image = self->image;
    uint32_t most = 0;
    for (uint32_t i = 0; i < image->agent_count; i++) {
        if (image->agents[i].untaken_count > most) most = image->agents[i].untaken_count;
    }
    if (most) image->events = read_items(self, &image->event_count, false);
    if (image->event_count != most)
        twi_reject(&self->in, "more or fewer events than its agents await");
}

static void read_world(image_reader *self) {
    twi_image *image = self->image;
    twi_reader *in = &self->in;
    image->board = read_index(self, image->board_count, "an unknown blackboard");
    image->now = twi_get_time(in);
    image->settled = twi_get_time(in);
    image->next_turn = (uint32_t)twi_get_count(in, image->agent_count, "the turn of no agent");
    image->frames = twi_get_count(in, UINT64_MAX, "a number past 64 bits");
    image->spawned = twi_get_count(in, UINT64_MAX, "a number past 64 bits");
    image->seed = twi_get_word(in);
    if (in->version >= 2) image->spread = twi_get_count(in, UINT64_MAX, "a number past 64 bits");
    read_broadcasts(self);
    bool in_the_past = !twi_time_before(image->now, image->settled);
    for (uint32_t i = 0; i < image->agent_count; i++) {
        in_the_past &= !twi_time_before(image->now, image->agents[i].lag);
    }
    if (!in_the_past) twi_reject(in, "a turn outside the world's time");
}

tw_result twi_image_read(twi_image *image, const tw_host *host, const void *bytes, size_t size,
                         tw_error *error) {
    *image = (twi_image){.arena.host = host};
    image_reader self = {.image = image};
    if (twi_is_text_save(bytes, size)) {
        tw_result result = twi_decode_text_save(&image->arena, &bytes, &size, error);
        if (result != TW_OK) return result;
    }
    if (twi_unseal(bytes, size, &self.in, error) != TW_OK) return TW_BAD_SAVE;
    image->version = self.in.version;
    image->of_world = twi_get_count(&self.in, TWI_SAVE_OF_WORLD, "neither an agent nor a world");
    read_strings(&self);
    read_objects(&self);
    read_trees(&self);
    read_boards(&self);
    read_agents(&self);
    if (image->of_world) {
        read_world(&self);
    } else if (image->agent_count != 1 || image->board_count != 1) {
        twi_reject(&self.in, "more or less than one agent and its blackboard");
    }
    if (self.in.at != self.in.end) twi_reject(&self.in, "bytes left over");
    if (self.out_of_memory) return twi_no_memory(error);
    if (!self.in.fault) return TW_OK;
    return twi_fail(error, TW_BAD_SAVE, "the save is damaged: it has %s, before byte %zu",
                    self.in.fault, self.in.fault_at);
}

void twi_image_free(twi_image *image) {
    for (uint32_t i = 0; i < image->string_count; i++) twi_string_release(image->strings[i]);
    for (uint32_t i = 0; i < image->tree_count; i++) tw_tree_release(image->trees[i].stand_in);
    twi_arena_free(&image->arena);
}
