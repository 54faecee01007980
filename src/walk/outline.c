/* An agent's outline: its tree, with each inner tree in its place. */
#include "walk/inner.h"

uint32_t twi_inner_sizes(const tw_tree *tree, uint8_t *state, uint32_t end) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < tree->subtree_count && tree->subtrees[i] < end; i++) {
        const twi_inner *inner = twi_inner_of(state, &tree->nodes[tree->subtrees[i]]);
        if (inner) sum += inner->size;
    }
    return sum;
}

static uint32_t number_in(const tw_agent *agent, const twi_inner *inner, uint32_t index) {
    if (!inner) return index + twi_inner_sizes(agent->tree, agent->state, index);
    uint32_t host = number_in(agent, inner->outer, inner->host->index);
    /* A stand-in is not in the outline, so its Subtree node answers for it. */
    if (inner->stand_in) return host;
    return host + 1 + index + twi_inner_sizes(inner->tree, inner->state, index);
}

uint32_t twi_outline_number(const tw_agent *agent, uint32_t index) {
    return number_in(agent, twi_walked_inner(agent), index);
}

uint32_t twi_outline_number_of(const tw_agent *agent, const twi_node *node) {
    if (!node) return TW_NO_NODE;
    const twi_inner *inner = twi_walked_inner(agent);
    while (inner && node - node->index != inner->tree->nodes) inner = inner->outer;
    return number_in(agent, inner, node->index);
}

uint32_t twi_outline_extent(const tw_agent *agent, const twi_node *node) {
    return twi_outline_number(agent, node->index + node->size) -
           twi_outline_number(agent, node->index);
}

uint32_t twi_outline_size(const tw_agent *agent) {
    return number_in(agent, NULL, agent->tree->size);
}

twi_place twi_locate(const tw_agent *agent, uint32_t number) {
    const tw_tree *tree = agent->tree;
    twi_place place = {.state = agent->state};
    for (uint32_t i = 0; i < tree->subtree_count && tree->subtrees[i] < number;) {
        uint32_t host = tree->subtrees[i++];
        const twi_inner *inner = twi_inner_of(place.state, &tree->nodes[host]);
        if (!inner) continue;
        if (number - host > inner->size) {
            number -= inner->size;
            continue;
        }
        number -= host + 1;
        place = (twi_place){.state = inner->state, .inner = inner};
        tree = inner->tree;
        i = 0;
    }
    if (number < tree->size) place.node = &tree->nodes[number];
    return place;
}

void twi_outline_drop(tw_agent *agent) {
    if (!agent->extra) return;
    tw_tree_release(agent->extra->outline);
    agent->extra->outline = NULL;
}

/* Appends a node of `tree` and all below it. */
static void copy_into(tw_tree *outline, tw_tree *tree, uint8_t *state, const twi_node *node,
                      const twi_node *parent) {
    twi_node *copy = &outline->nodes[outline->size];
    *copy = *node;
    copy->index = outline->size++;
    copy->parent = parent;
    outline->origins[copy->index] = (twi_origin){tree, node->index};
    if (!node->index) tw_tree_retain(tree);
    TWI_EACH_CHILD(child, node) copy_into(outline, tree, state, child, copy);
    const twi_inner *inner = twi_inner_of(state, node);
    if (inner && inner->size)
        copy_into(outline, inner->tree, inner->state, inner->tree->nodes, copy);
    copy->size = outline->size - copy->index;
    copy->next = copy + copy->size;
}

tw_tree *tw_agent_outline(tw_agent *agent) {
    uint32_t size = twi_outline_size(agent);
    if (size == agent->tree->size) return agent->tree;
    if (agent->extra->outline) return agent->extra->outline;
    tw_tree *outline = twi_alloc(twi_agent_host(agent), sizeof *outline);
    if (!outline) return NULL;
    outline->arena.host = twi_agent_host(agent);
    atomic_init(&outline->references, 1);
    outline->nodes = twi_arena_take(&outline->arena, size, sizeof *outline->nodes);
    outline->origins = twi_arena_take(&outline->arena, size, sizeof *outline->origins);
    if (!outline->nodes || !outline->origins) {
        tw_tree_release(outline);
        return NULL;
    }
    copy_into(outline, agent->tree, agent->state, agent->tree->nodes, NULL);
    return agent->extra->outline = outline;
}
