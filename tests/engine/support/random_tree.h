/* Seeded random trees of every kind, modifier and option, whose callbacks are a puppet's. */
#ifndef TEST_RANDOM_TREE_H
#define TEST_RANDOM_TREE_H

#include "tickwood.h"

enum { MAX_RANDOM_NODES = 400 };

/* As tw_compile. */
tw_result random_tree(const tw_host *host, uint64_t seed, tw_tree **tree);

/* The same tree up to some node, and another from there on. */
tw_result edited_random_tree(const tw_host *host, uint64_t seed, tw_tree **tree);

/* Keeps to what the first release had, whose long run must never change. */
extern bool random_trees_are_first_release;

#endif
