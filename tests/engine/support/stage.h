/* Short words for building a small tree, ticking it, and checking which callbacks ran.
 *
 * A leaf follows a script, with a letter for each call; the last letter repeats. R, S, F and E
 * answer running, success, failure and error, and X raises "boom". Leaves add words to a diary:
 * `a` for a tick, `+a` for a start, and `-a:halted` for a stop. */
#ifndef TEST_STAGE_H
#define TEST_STAGE_H

#include "host.h"

#include <math.h>
#include <string.h>

/* A test that runs with a fresh stage, and fails if it leaks. */
#define STAGED(test) cmocka_unit_test_setup_teardown(test, stage_open, stage_close)
int stage_open(void **state);
int stage_close(void **state);

extern test_host host;
extern tw_builder *builder;
extern tw_agent *agent; /* the latest from `spawn`, or NULL once it is freed */
extern tw_error error;  /* of the latest `compile` or `tick` */

void note(const char *format, ...);

/* Has `fn` called just after the word is next added to the diary. */
void on_word(const char *word, void (*fn)(tw_call *call));

tw_node act(const char *name, const char *script);   /* an Action with hooks */
tw_node plain(const char *name, const char *script); /* an Action without */
tw_node cond(const char *name, const char *script);
tw_operand test_fn(const char *name, const char *script);
/* Gives the digits of its script. */
tw_operand number_fn(const char *name, const char *script);
tw_node check(const char *source);
tw_node wait_seconds(double seconds);

/* DEF(TW_SEQUENCER, .step = true) and NODE(TW_SELECTOR, a, b). DEF leaves `fallback` false. */
#define DEF(...) tw_define(builder, &(tw_node_def){.kind = __VA_ARGS__})
#define ADD(parent, ...) add_all(parent, (const tw_node[]){__VA_ARGS__, TW_NO_NODE})
#define NODE(kind, ...) ADD(tw_make(builder, kind, NULL), __VA_ARGS__)
tw_node add_all(tw_node parent, const tw_node *children);
tw_node wrap(tw_kind kind, double number, tw_node child);
tw_node when(tw_modifier modifier, const char *source, tw_node node);

/* The stage releases these trees, boards, agents and worlds. */
tw_tree *compile(tw_node root);
tw_board *make_board(tw_board *parent);
tw_agent *spawn(tw_node root);
tw_agent *spawn_with(tw_tree *tree, tw_agent_def def);
tw_world *make_world(tw_world_def def);

void put(tw_board *board, const char *key, tw_value value);
tw_value get(const tw_board *board, const char *key);
/* These three are for `agent`. */
void set(const char *key, int64_t integer);
void send_event(const char *event, tw_value payload);
tw_status status_of(const char *path);

/* Ticks `agent`, and sets `error`. */
tw_status tick(double dt);

/* The words added since the last call. */
const char *read_diary(void);

#define assert_diary(words) assert_string_equal(read_diary(), words)
#define assert_tick_dt(dt, status, words)                                                          \
    do {                                                                                           \
        assert_string_equal(tw_status_name(tick(dt)), tw_status_name(status));                     \
        assert_diary(words);                                                                       \
    } while (0)
#define assert_tick(status, words) assert_tick_dt(1, status, words)
#define assert_ok(call) assert_int_equal(call, TW_OK)
#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part)) fail_msg("\"%s\" lacks \"%s\"", text, part);                      \
    } while (0)
#define assert_integer(value, wanted)                                                              \
    do {                                                                                           \
        tw_value seen = (value);                                                                   \
        assert_int_equal(seen.type, TW_INTEGER);                                                   \
        assert_int_equal(seen.as.integer, wanted);                                                 \
    } while (0)
#define assert_nil(value) assert_int_equal((value).type, TW_NIL)
#define assert_near(number, wanted) assert_true(fabs((number) - (wanted)) < 1e-8)

#endif
