/* Everything public in the headers of 0.1.0. This file stops compiling, or linking, if one of them
 * is removed or changes its type or value. */
#include "tickwood_lua.h"

#include <assert.h>

#define VALUE(name, value) static_assert((name) == (value), #name " has changed")
#define MEMBER(owner, name, ...)                                                                   \
    static_assert(_Generic(&((owner *)0)->name, __VA_ARGS__ : 1, default : 0),                     \
                  #owner "." #name " has changed")
/* A struct that has no _default function may be filled in by position. */
#define BEFORE(owner, first, second)                                                               \
    static_assert(offsetof(owner, first) < offsetof(owner, second), #owner " has a new order")

static_assert(TW_MAX_DEPTH >= 256 && TW_MAX_NODES >= 1000000, "a limit has been lowered");
static_assert(TW_SAVE_VERSION >= 1 && TW_KIND_COUNT > TW_CUSTOM && sizeof TW_VERSION > 1, "");
VALUE(TW_NO_NODE, UINT32_MAX);

VALUE(TW_WAITING, 0);
VALUE(TW_RUNNING, 1);
VALUE(TW_SUCCESS, 2);
VALUE(TW_FAILURE, 3);
VALUE(TW_ERROR, 4);

VALUE(TW_OUTCOME_SUCCESS, 0);
VALUE(TW_OUTCOME_FAILURE, 1);
VALUE(TW_OUTCOME_HALTED, 2);
VALUE(TW_OUTCOME_ERROR, 3);

VALUE(TW_OK, 0);
VALUE(TW_NO_MEMORY, 1);
VALUE(TW_INVALID, 2);
VALUE(TW_LIMIT, 3);
VALUE(TW_BUSY, 4);
VALUE(TW_RAISED, 5);
VALUE(TW_NOT_FOUND, 6);
VALUE(TW_AMBIGUOUS, 7);
VALUE(TW_BAD_SAVE, 8);

VALUE(TW_NIL, 0);
VALUE(TW_BOOLEAN, 1);
VALUE(TW_INTEGER, 2);
VALUE(TW_FLOAT, 3);
VALUE(TW_STRING, 4);
VALUE(TW_POINTER, 5);
VALUE(TW_OBJECT, 6);

VALUE(TW_ACTION, 0);
VALUE(TW_DO, 1);
VALUE(TW_CONDITION, 2);
VALUE(TW_COROUTINE, 3);
VALUE(TW_CHECK, 4);
VALUE(TW_SET, 5);
VALUE(TW_COMPUTE, 6);
VALUE(TW_WAIT, 7);
VALUE(TW_WAIT_FOR, 8);
VALUE(TW_RECEIVED, 9);
VALUE(TW_SUCCEED, 10);
VALUE(TW_FAIL, 11);
VALUE(TW_IDLE, 12);
VALUE(TW_SEQUENCER, 13);
VALUE(TW_SELECTOR, 14);
VALUE(TW_REACTIVE_SEQUENCER, 15);
VALUE(TW_REACTIVE_SELECTOR, 16);
VALUE(TW_PRIORITY_SELECTOR, 17);
VALUE(TW_RANDOM_SELECTOR, 18);
VALUE(TW_RANDOM_SEQUENCER, 19);
VALUE(TW_ON_OFF_SELECTOR, 20);
VALUE(TW_LOOP_SEQUENCER, 21);
VALUE(TW_PARALLEL, 22);
VALUE(TW_RACE, 23);
VALUE(TW_STATE_MACHINE, 24);
VALUE(TW_DECORATOR, 25);
VALUE(TW_INVERTER, 26);
VALUE(TW_ALWAYS_SUCCEEDER, 27);
VALUE(TW_ALWAYS_FAILER, 28);
VALUE(TW_REPEATER, 29);
VALUE(TW_RETRY, 30);
VALUE(TW_UNTIL_FAILURE, 31);
VALUE(TW_TIMEOUT, 32);
VALUE(TW_DELAY, 33);
VALUE(TW_COOLDOWN, 34);
VALUE(TW_LIMITER, 35);
VALUE(TW_SERVICE, 36);
VALUE(TW_CATCH, 37);
VALUE(TW_SCOPE, 38);
VALUE(TW_CUSTOM, 39);

VALUE(TW_OPERAND_NONE, 0);
VALUE(TW_OPERAND_CONSTANT, 1);
VALUE(TW_OPERAND_RANGE, 2);
VALUE(TW_OPERAND_ALL, 3);
VALUE(TW_OPERAND_EXPRESSION, 4);
VALUE(TW_OPERAND_NUMBER_FN, 5);
VALUE(TW_OPERAND_TEST_FN, 6);
VALUE(TW_OPERAND_EVENT, 7);

VALUE(TW_UNMAPPED_PRIVATE, 0);
VALUE(TW_UNMAPPED_INHERIT, 1);
VALUE(TW_UNMAPPED_SHARE, 2);

VALUE(TW_WHEN, 0);
VALUE(TW_CHANCE, 1);
VALUE(TW_WHILE, 2);
VALUE(TW_PAUSE_WHILE, 3);
VALUE(TW_WEIGHT, 4);
VALUE(TW_PRIORITY, 5);

VALUE(TW_RECORD_TICK, 0);
VALUE(TW_RECORD_EVENT, 1);
VALUE(TW_RECORD_VISIT, 2);
VALUE(TW_RECORD_START, 3);
VALUE(TW_RECORD_RESULT, 4);
VALUE(TW_RECORD_HALT, 5);
VALUE(TW_RECORD_READ, 6);
VALUE(TW_RECORD_WRITE, 7);
VALUE(TW_RECORD_BLOCKED, 8);
VALUE(TW_RECORD_COOLING, 9);
VALUE(TW_RECORD_SPENT, 10);
VALUE(TW_RECORD_TIMER, 11);
VALUE(TW_RECORD_TIMED_OUT, 12);
VALUE(TW_RECORD_SCORE, 13);
VALUE(TW_RECORD_TRANSITION, 14);
VALUE(TW_RECORD_ERROR, 15);

typedef struct tw_builder tw_builder;
typedef struct tw_tree tw_tree;
typedef struct tw_agent tw_agent;
typedef struct tw_board tw_board;
typedef struct tw_world tw_world;
typedef enum tw_status tw_status;
typedef enum tw_outcome tw_outcome;
typedef enum tw_result tw_result;
typedef struct tw_error tw_error;
typedef struct tw_owner tw_owner;
typedef struct tw_host tw_host;
typedef enum tw_type tw_type;
typedef union tw_payload tw_payload;
typedef struct tw_value tw_value;
typedef struct tw_key tw_key;
typedef struct tw_call tw_call;
typedef enum tw_kind tw_kind;
typedef enum tw_operand_type tw_operand_type;
typedef struct tw_operand tw_operand;
typedef struct tw_mapping tw_mapping;
typedef enum tw_unmapped tw_unmapped;
typedef struct tw_node_def tw_node_def;
typedef enum tw_modifier tw_modifier;
typedef struct tw_node_info tw_node_info;
typedef struct tw_watcher tw_watcher;
typedef struct tw_agent_def tw_agent_def;
typedef struct tw_world_def tw_world_def;
typedef struct tw_budget tw_budget;
typedef enum tw_record_type tw_record_type;
typedef struct tw_record tw_record;
typedef struct tw_node_profile tw_node_profile;
typedef struct tw_trace_def tw_trace_def;
typedef struct tw_save tw_save;
typedef struct tw_codec tw_codec;
typedef struct tw_handover tw_handover;
typedef tw_status (*tw_tick_fn)(tw_call *call, void *data);
typedef void (*tw_start_fn)(tw_call *call, void *data);
typedef void (*tw_stop_fn)(tw_call *call, void *data, tw_outcome outcome);
typedef double (*tw_number_fn)(tw_call *call, void *data);
typedef uint32_t tw_node;
typedef bool (*tw_watch_fn)(void *data, tw_board *board, tw_value now, tw_value before,
                            tw_error *error);
typedef void (*tw_error_fn)(void *data, tw_agent *agent, const tw_error *error);
typedef bool (*tw_outdated_fn)(void *data, const tw_tree *tree);

MEMBER(tw_error, code, tw_result *);
MEMBER(tw_error, node, uint32_t *);
MEMBER(tw_error, column, uint32_t *);
MEMBER(tw_error, message[499], char *);

MEMBER(tw_owner, agent, tw_agent **);
MEMBER(tw_owner, board, tw_board **);
BEFORE(tw_owner, agent, board);

MEMBER(tw_host, context, void **);
MEMBER(tw_host, reallocate,
       void *(**)(void *context, void *block, size_t old_size, size_t new_size));
MEMBER(tw_host, retain, bool (**)(void *context, tw_owner owner, void *object));
MEMBER(tw_host, release, void (**)(void *context, tw_owner owner, void *object));
MEMBER(tw_host, forget, void (**)(void *context, tw_agent *agent));
MEMBER(tw_host, now, double (**)(void *context));
MEMBER(tw_host, reloaded, void (**)(void *context, tw_agent *agent));

MEMBER(tw_payload, boolean, bool *);
MEMBER(tw_payload, integer, int64_t *);
MEMBER(tw_payload, number, double *);
MEMBER(tw_payload, string, const char **);
MEMBER(tw_payload, pointer, void **);

MEMBER(tw_value, type, uint8_t *);
MEMBER(tw_value, length, uint32_t *);
MEMBER(tw_value, as, tw_payload *);

MEMBER(tw_key, name, const char **);
MEMBER(tw_key, length, uint32_t *);
MEMBER(tw_key, hash, uint32_t *);

MEMBER(tw_call, agent, tw_agent **);
MEMBER(tw_call, actor, void **);
MEMBER(tw_call, board, tw_board **);
MEMBER(tw_call, dt, double *);
MEMBER(tw_call, node, uint32_t *);

MEMBER(tw_operand, type, tw_operand_type *);
MEMBER(tw_operand, min, double *);
MEMBER(tw_operand, max, double *);
MEMBER(tw_operand, text, const char **);
MEMBER(tw_operand, key, const char **);
MEMBER(tw_operand, number, tw_number_fn *);
MEMBER(tw_operand, test, tw_tick_fn *);
MEMBER(tw_operand, data, void **);

MEMBER(tw_mapping, inner, const char **);
MEMBER(tw_mapping, outer, const char **);
BEFORE(tw_mapping, inner, outer);

MEMBER(tw_node_def, kind, tw_kind *);
MEMBER(tw_node_def, name, const char **);
MEMBER(tw_node_def, label, const char **);
MEMBER(tw_node_def, type, const char **);
MEMBER(tw_node_def, start, tw_start_fn *);
MEMBER(tw_node_def, tick, tw_tick_fn *);
MEMBER(tw_node_def, stop, tw_stop_fn *);
MEMBER(tw_node_def, resume, tw_start_fn *);
MEMBER(tw_node_def, data, void **);
MEMBER(tw_node_def, identity, uint64_t *);
MEMBER(tw_node_def, operand, tw_operand *);
MEMBER(tw_node_def, fail, tw_operand *);
MEMBER(tw_node_def, key, const char **);
MEMBER(tw_node_def, value, tw_value *);
MEMBER(tw_node_def, mappings, const tw_mapping **);
MEMBER(tw_node_def, mapping_count, uint32_t *);
MEMBER(tw_node_def, unmapped, tw_unmapped *);
MEMBER(tw_node_def, fallback, bool *);
MEMBER(tw_node_def, reactive, bool *);
MEMBER(tw_node_def, step, bool *);
MEMBER(tw_node_def, resume_after_failure, bool *);
MEMBER(tw_node_def, resume_after_halt, bool *);
MEMBER(tw_node_def, stop_on_failure, bool *);
MEMBER(tw_node_def, after_any, bool *);

MEMBER(tw_node_info, kind, tw_kind *);
MEMBER(tw_node_info, name, const char **);
MEMBER(tw_node_info, label, const char **);
MEMBER(tw_node_info, state, const char **);
MEMBER(tw_node_info, parent, uint32_t *);
MEMBER(tw_node_info, end, uint32_t *);
MEMBER(tw_node_info, child_count, uint32_t *);
MEMBER(tw_node_info, tick, tw_tick_fn *);
MEMBER(tw_node_info, data, void **);
MEMBER(tw_node_info, source, tw_node *);

MEMBER(tw_agent_def, host, const tw_host **);
MEMBER(tw_agent_def, actor, void **);
MEMBER(tw_agent_def, name, const char **);
MEMBER(tw_agent_def, board, tw_board **);
MEMBER(tw_agent_def, parent, tw_board **);
MEMBER(tw_agent_def, seed, uint64_t *);
MEMBER(tw_agent_def, seeded, bool *);
MEMBER(tw_agent_def, shortcuts, bool *);
MEMBER(tw_agent_def, interval, double *);

MEMBER(tw_world_def, host, const tw_host **);
MEMBER(tw_world_def, seed, uint64_t *);
MEMBER(tw_world_def, board, tw_board **);
MEMBER(tw_world_def, on_error, tw_error_fn *);
MEMBER(tw_world_def, data, void **);

MEMBER(tw_budget, max_agents, uint32_t *);
MEMBER(tw_budget, max_seconds, double *);
BEFORE(tw_budget, max_agents, max_seconds);

MEMBER(tw_record, type, tw_record_type *);
MEMBER(tw_record, node, uint32_t *);
MEMBER(tw_record, detail, uint32_t *);
MEMBER(tw_record, number, double *);
MEMBER(tw_record, key, const char **);
MEMBER(tw_record, value, tw_value *);

MEMBER(tw_node_profile, calls, uint64_t *);
MEMBER(tw_node_profile, seconds, double *);

MEMBER(tw_trace_def, capacity, uint32_t *);
MEMBER(tw_trace_def, profile, bool *);

MEMBER(tw_save, bytes, unsigned char **);
MEMBER(tw_save, size, size_t *);

MEMBER(tw_codec, data, void **);
MEMBER(tw_codec, encode,
       bool (**)(void *data, tw_value object, const tw_value **parts, uint32_t *count,
                 tw_error *error));
MEMBER(tw_codec, decode,
       bool (**)(void *data, const tw_value *parts, uint32_t count, tw_value *object,
                 tw_error *error));
MEMBER(tw_codec, make_board, tw_board *(**)(void *data));
BEFORE(tw_codec, data, encode);
BEFORE(tw_codec, encode, decode);
BEFORE(tw_codec, decode, make_board);

MEMBER(tw_handover, node, uint32_t *);
MEMBER(tw_handover, reach, uint32_t *);

/* A function that is no longer declared fails here, and one whose type differs fails below. */
typedef void (*any_function)(void);
const any_function released_functions[] = {
    (any_function)tw_host_default,
    (any_function)tw_status_name,
    (any_function)tw_outcome_name,
    (any_function)tw_result_text,
    (any_function)tw_nil,
    (any_function)tw_boolean,
    (any_function)tw_integer,
    (any_function)tw_float,
    (any_function)tw_string,
    (any_function)tw_bytes,
    (any_function)tw_pointer,
    (any_function)tw_object,
    (any_function)tw_truthy,
    (any_function)tw_to_number,
    (any_function)tw_key_of,
    (any_function)tw_key_of_bytes,
    (any_function)tw_raise,
    (any_function)tw_call_error,
    (any_function)tw_state,
    (any_function)tw_set_state,
    (any_function)tw_memory,
    (any_function)tw_set_memory,
    (any_function)tw_sleep,
    (any_function)tw_sleep_expression,
    (any_function)tw_await,
    (any_function)tw_received,
    (any_function)tw_child_count,
    (any_function)tw_tick_child,
    (any_function)tw_halt_child,
    (any_function)tw_child_status,
    (any_function)tw_child_refused,
    (any_function)tw_constant,
    (any_function)tw_range,
    (any_function)tw_all,
    (any_function)tw_expression,
    (any_function)tw_computed,
    (any_function)tw_test,
    (any_function)tw_event,
    (any_function)tw_node_def_default,
    (any_function)tw_builder_create,
    (any_function)tw_builder_destroy,
    (any_function)tw_builder_error,
    (any_function)tw_define,
    (any_function)tw_make,
    (any_function)tw_leaf,
    (any_function)tw_make_with,
    (any_function)tw_add,
    (any_function)tw_modify,
    (any_function)tw_chance_held,
    (any_function)tw_add_state,
    (any_function)tw_add_transition,
    (any_function)tw_on_success,
    (any_function)tw_on_failure,
    (any_function)tw_compile,
    (any_function)tw_expression_check,
    (any_function)tw_tree_retain,
    (any_function)tw_tree_release,
    (any_function)tw_tree_size,
    (any_function)tw_tree_node,
    (any_function)tw_tree_path,
    (any_function)tw_tree_find,
    (any_function)tw_kind_name,
    (any_function)tw_board_create,
    (any_function)tw_board_retain,
    (any_function)tw_board_release,
    (any_function)tw_board_get,
    (any_function)tw_board_set,
    (any_function)tw_board_next,
    (any_function)tw_board_parent,
    (any_function)tw_board_set_parent,
    (any_function)tw_board_watch,
    (any_function)tw_watcher_cancel,
    (any_function)tw_watcher_release,
    (any_function)tw_agent_def_default,
    (any_function)tw_agent_create,
    (any_function)tw_agent_destroy,
    (any_function)tw_agent_discard,
    (any_function)tw_agent_tick,
    (any_function)tw_agent_halt,
    (any_function)tw_agent_reset,
    (any_function)tw_agent_set_paused,
    (any_function)tw_agent_paused,
    (any_function)tw_agent_send,
    (any_function)tw_agent_status,
    (any_function)tw_agent_next_running,
    (any_function)tw_agent_time,
    (any_function)tw_agent_random,
    (any_function)tw_agent_random_between,
    (any_function)tw_agent_busy,
    (any_function)tw_agent_board,
    (any_function)tw_agent_tree,
    (any_function)tw_agent_world,
    (any_function)tw_agent_name,
    (any_function)tw_agent_actor,
    (any_function)tw_agent_scope,
    (any_function)tw_world_def_default,
    (any_function)tw_world_create,
    (any_function)tw_world_destroy,
    (any_function)tw_world_discard,
    (any_function)tw_world_spawn,
    (any_function)tw_world_tick,
    (any_function)tw_world_send,
    (any_function)tw_world_set_paused,
    (any_function)tw_world_paused,
    (any_function)tw_world_next,
    (any_function)tw_world_count,
    (any_function)tw_world_frames,
    (any_function)tw_world_busy,
    (any_function)tw_world_board,
    (any_function)tw_trace_def_default,
    (any_function)tw_trace_start,
    (any_function)tw_trace_stop,
    (any_function)tw_trace_active,
    (any_function)tw_trace_next,
    (any_function)tw_trace_profile,
    (any_function)tw_agent_reload,
    (any_function)tw_world_reload,
    (any_function)tw_world_reload_if,
    (any_function)tw_agent_save,
    (any_function)tw_world_save,
    (any_function)tw_save_free,
    (any_function)tw_agent_restore,
    (any_function)tw_world_restore,
    (any_function)tw_relay_handover,
    (any_function)tw_relay_reach,
    (any_function)tw_relay_record,
#ifdef WITH_LUA
    (any_function)tw_lua_preload,
    (any_function)luaopen_tickwood_core,
    (any_function)tw_lua_push_leaf,
    (any_function)tw_lua_actor,
    (any_function)tw_lua_to_board,
    (any_function)tw_lua_push_board,
    (any_function)tw_lua_host,
#endif
};

tw_host tw_host_default(void);
const char *tw_status_name(tw_status status);
const char *tw_outcome_name(tw_outcome outcome);
const char *tw_result_text(tw_result result);
tw_value tw_nil(void);
tw_value tw_boolean(bool boolean);
tw_value tw_integer(int64_t integer);
tw_value tw_float(double number);
tw_value tw_string(const char *text);
tw_value tw_bytes(const char *bytes, uint32_t length);
tw_value tw_pointer(void *pointer);
tw_value tw_object(void *object);
bool tw_truthy(tw_value value);
double tw_to_number(tw_value value, double otherwise);
tw_key tw_key_of(const char *name);
tw_key tw_key_of_bytes(const char *name, uint32_t length);
tw_status tw_raise(tw_call *call, const char *message);
const tw_error *tw_call_error(const tw_call *call);
tw_value tw_state(const tw_call *call);
tw_result tw_set_state(tw_call *call, tw_value state);
tw_value tw_memory(const tw_call *call);
tw_result tw_set_memory(tw_call *call, tw_value memory);
tw_status tw_sleep(tw_call *call, double seconds);
tw_status tw_sleep_expression(tw_call *call, const char *source, size_t length);
bool tw_await(tw_call *call, tw_key event, tw_value *payload);
bool tw_received(const tw_call *call, tw_key event, tw_value *payload);
uint32_t tw_child_count(const tw_call *call);
tw_status tw_tick_child(tw_call *call, uint32_t child);
void tw_halt_child(tw_call *call, uint32_t child);
tw_status tw_child_status(const tw_call *call, uint32_t child);
bool tw_child_refused(const tw_call *call, uint32_t child);
tw_operand tw_constant(double number);
tw_operand tw_range(double min, double max);
tw_operand tw_all(void);
tw_operand tw_expression(const char *source);
tw_operand tw_computed(tw_number_fn fn, void *data);
tw_operand tw_test(tw_tick_fn fn, void *data);
tw_operand tw_event(const char *event, const char *key);
tw_node_def tw_node_def_default(tw_kind kind);
tw_result tw_builder_create(const tw_host *host, tw_builder **builder);
void tw_builder_destroy(tw_builder *builder);
const tw_error *tw_builder_error(const tw_builder *builder);
tw_node tw_define(tw_builder *builder, const tw_node_def *def);
tw_node tw_make(tw_builder *builder, tw_kind kind, const char *name);
tw_node tw_leaf(tw_builder *builder, tw_kind kind, const char *name, tw_tick_fn tick, void *data);
tw_node tw_make_with(tw_builder *builder, tw_kind kind, tw_operand operand);
tw_node tw_add(tw_builder *builder, tw_node parent, tw_node child);
tw_node tw_modify(tw_builder *builder, tw_node node, tw_modifier modifier, tw_operand operand);
tw_node tw_chance_held(tw_builder *builder, tw_node node, tw_operand chance, tw_operand seconds);
tw_node tw_add_state(tw_builder *builder, tw_node machine, const char *name, tw_node tree,
                     bool final);
tw_node tw_add_transition(tw_builder *builder, tw_node machine, const char *from, const char *to,
                          tw_operand test);
tw_node tw_on_success(tw_builder *builder, tw_node machine, const char *from, const char *to);
tw_node tw_on_failure(tw_builder *builder, tw_node machine, const char *from, const char *to);
tw_result tw_compile(tw_builder *builder, tw_node root, tw_tree **tree, tw_error *error);
tw_result tw_expression_check(const tw_host *host, const char *source, size_t length,
                              tw_error *error);
void tw_tree_retain(tw_tree *tree);
void tw_tree_release(tw_tree *tree);
uint32_t tw_tree_size(const tw_tree *tree);
bool tw_tree_node(const tw_tree *tree, uint32_t node, tw_node_info *info);
size_t tw_tree_path(const tw_tree *tree, uint32_t node, char *buffer, size_t size);
tw_result tw_tree_find(const tw_tree *tree, const char *path, uint32_t *node, tw_error *error);
const char *tw_kind_name(tw_kind kind);
tw_result tw_board_create(const tw_host *host, tw_board **board);
void tw_board_retain(tw_board *board);
void tw_board_release(tw_board *board);
tw_value tw_board_get(const tw_board *board, tw_key key);
tw_result tw_board_set(tw_board *board, tw_key key, tw_value value, tw_error *error);
bool tw_board_next(const tw_board *board, size_t *cursor, tw_key *key, tw_value *value);
tw_board *tw_board_parent(const tw_board *board);
tw_result tw_board_set_parent(tw_board *board, tw_board *parent, tw_error *error);
tw_result tw_board_watch(tw_board *board, tw_key key, tw_watch_fn fn, void *data,
                         tw_watcher **watcher);
void tw_watcher_cancel(tw_watcher *watcher);
void tw_watcher_release(tw_watcher *watcher);
tw_agent_def tw_agent_def_default(void);
tw_result tw_agent_create(tw_tree *tree, const tw_agent_def *def, tw_agent **agent);
tw_result tw_agent_destroy(tw_agent *agent, tw_error *error);
void tw_agent_discard(tw_agent *agent);
tw_result tw_agent_tick(tw_agent *agent, double dt, tw_status *status, tw_error *error);
tw_result tw_agent_halt(tw_agent *agent, tw_error *error);
tw_result tw_agent_reset(tw_agent *agent, tw_error *error);
void tw_agent_set_paused(tw_agent *agent, bool paused);
bool tw_agent_paused(const tw_agent *agent);
tw_result tw_agent_send(tw_agent *agent, tw_key event, tw_value payload);
tw_status tw_agent_status(const tw_agent *agent, uint32_t node);
uint32_t tw_agent_next_running(const tw_agent *agent, uint32_t from);
double tw_agent_time(tw_agent *agent);
double tw_agent_random(tw_agent *agent);
int64_t tw_agent_random_between(tw_agent *agent, int64_t low, int64_t high);
bool tw_agent_busy(const tw_agent *agent);
tw_board *tw_agent_board(const tw_agent *agent);
tw_tree *tw_agent_tree(const tw_agent *agent);
tw_world *tw_agent_world(const tw_agent *agent);
const char *tw_agent_name(const tw_agent *agent);
void *tw_agent_actor(const tw_agent *agent);
tw_board *tw_agent_scope(const tw_agent *agent, uint32_t node);
tw_world_def tw_world_def_default(void);
tw_result tw_world_create(const tw_world_def *def, tw_world **world);
tw_result tw_world_destroy(tw_world *world, tw_error *error);
void tw_world_discard(tw_world *world);
tw_result tw_world_spawn(tw_world *world, tw_tree *tree, const tw_agent_def *def, tw_agent **agent);
tw_result tw_world_tick(tw_world *world, double dt, const tw_budget *budget, tw_error *error);
tw_result tw_world_send(tw_world *world, tw_key event, tw_value payload);
void tw_world_set_paused(tw_world *world, bool paused);
bool tw_world_paused(const tw_world *world);
tw_agent *tw_world_next(const tw_world *world, size_t *cursor);
uint32_t tw_world_count(const tw_world *world);
uint64_t tw_world_frames(const tw_world *world);
bool tw_world_busy(const tw_world *world);
tw_board *tw_world_board(const tw_world *world);
tw_trace_def tw_trace_def_default(void);
tw_result tw_trace_start(tw_agent *agent, const tw_trace_def *def);
void tw_trace_stop(tw_agent *agent);
bool tw_trace_active(const tw_agent *agent);
bool tw_trace_next(const tw_agent *agent, uint64_t *cursor, tw_record *record);
tw_node_profile tw_trace_profile(const tw_agent *agent, uint32_t node);
tw_result tw_agent_reload(tw_agent *agent, tw_tree *tree, tw_error *error);
tw_result tw_world_reload(tw_world *world, const tw_tree *old, tw_tree *tree, tw_error *error);
tw_result tw_world_reload_if(tw_world *world, tw_outdated_fn outdated, void *data, tw_tree *tree,
                             uint32_t *count, tw_error *error);
tw_result tw_agent_save(tw_agent *agent, const tw_codec *codec, tw_save *save, tw_error *error);
tw_result tw_world_save(tw_world *world, const tw_codec *codec, tw_save *save, tw_error *error);
void tw_save_free(tw_save *save);
tw_result tw_agent_restore(tw_agent *agent, const void *bytes, size_t size, const tw_codec *codec,
                           tw_error *error);
tw_result tw_world_restore(tw_world *world, const void *bytes, size_t size, const tw_codec *codec,
                           tw_error *error);
tw_handover tw_relay_handover(const tw_tree *tree, uint32_t node, tw_status answer);
uint32_t tw_relay_reach(const tw_call *call);
bool tw_relay_record(tw_call *call, uint32_t answers);
void tw_lua_preload(struct lua_State *L);
int luaopen_tickwood_core(struct lua_State *L);
void tw_lua_push_leaf(struct lua_State *L, const tw_node_def *def);
void *tw_lua_actor(const tw_call *call);
tw_board *tw_lua_to_board(struct lua_State *L, int index);
void tw_lua_push_board(struct lua_State *L, tw_board *board);
const tw_host *tw_lua_host(struct lua_State *L);

int main(void) { return released_functions[0] == NULL; }
