#include "stage.h"

#include <stdio.h>

enum { MAX_PROPS = 128, DIARY_SIZE = 4096 };

typedef struct role {
    const char *name, *script;
} role;

test_host host;
tw_builder *builder;
tw_agent *agent;
tw_error error;

static struct props {
    role roles[MAX_PROPS];
    tw_tree *trees[MAX_PROPS];
    tw_board *boards[MAX_PROPS];
    tw_agent *agents[MAX_PROPS];
    tw_world *worlds[MAX_PROPS];
    size_t role_count, tree_count, board_count, agent_count, world_count;
    char diary[DIARY_SIZE];
    const char *cue;
    void (*on_cue)(tw_call *call);
} props;

static size_t take_place(size_t *count) {
    assert_true(*count < MAX_PROPS);
    return (*count)++;
}

static void forget_agent(void *context, tw_agent *freed) {
    host.forgotten++;
    if (agent == freed) agent = NULL;
    for (size_t i = 0; i < props.agent_count; i++) {
        if (props.agents[i] == freed) props.agents[i] = NULL;
    }
}

int stage_open(void **state) {
    memset(&props, 0, sizeof props);
    agent = NULL;
    test_host_init(&host);
    host.host.forget = forget_agent;
    return tw_builder_create(&host.host, &builder) != TW_OK;
}

int stage_close(void **state) {
    props.cue = NULL;
    tw_builder_destroy(builder);
    for (size_t i = 0; i < props.tree_count; i++) tw_tree_release(props.trees[i]);
    for (size_t i = 0; i < props.board_count; i++) tw_board_release(props.boards[i]);
    for (size_t i = 0; i < props.world_count; i++) tw_world_destroy(props.worlds[i], NULL);
    for (size_t i = 0; i < props.agent_count; i++) tw_agent_destroy(props.agents[i], NULL);
    test_host_assert_clean(&host);
    return 0;
}

/* A long run that nobody reads fills the diary, and the rest is dropped. */
void note(const char *format, ...) {
    size_t used = strlen(props.diary);
    if (used && used < DIARY_SIZE - 1) props.diary[used++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(props.diary + used, DIARY_SIZE - used, format, arguments);
    va_end(arguments);
}

const char *read_diary(void) {
    static char page[DIARY_SIZE];
    memcpy(page, props.diary, strlen(props.diary) + 1);
    props.diary[0] = '\0';
    return page;
}

void on_word(const char *word, void (*fn)(tw_call *call)) {
    props.cue = word;
    props.on_cue = fn;
}

static void say(tw_call *call, const char *sign, const role *self, const char *outcome) {
    char word[100];
    (void)snprintf(word, sizeof word, "%s%s%s%s", sign, self->name, *outcome ? ":" : "", outcome);
    note("%s", word);
    if (!props.cue || strcmp(props.cue, word) != 0) return;
    props.cue = NULL;
    props.on_cue(call);
}

static char next_letter(tw_call *call, role *self) {
    char letter = *self->script;
    if (self->script[1]) self->script++;
    say(call, "", self, "");
    return letter;
}

static tw_status follow_script(tw_call *call, void *data) {
    switch (next_letter(call, data)) {
    case 'R': return TW_RUNNING;
    case 'S': return TW_SUCCESS;
    case 'F': return TW_FAILURE;
    case 'E': return TW_ERROR;
    default: return tw_raise(call, "boom");
    }
}

static double read_digit(tw_call *call, void *data) { return next_letter(call, data) - '0'; }

static void say_start(tw_call *call, void *data) { say(call, "+", data, ""); }

static void say_stop(tw_call *call, void *data, tw_outcome outcome) {
    say(call, "-", data, tw_outcome_name(outcome));
}

static role *cast(const char *name, const char *script) {
    role *self = &props.roles[take_place(&props.role_count)];
    *self = (role){name, script};
    return self;
}

tw_node act(const char *name, const char *script) {
    return DEF(TW_ACTION, .name = name, .start = say_start, .tick = follow_script, .stop = say_stop,
               .data = cast(name, script));
}

tw_node plain(const char *name, const char *script) {
    return tw_leaf(builder, TW_ACTION, name, follow_script, cast(name, script));
}

tw_node cond(const char *name, const char *script) {
    return tw_leaf(builder, TW_CONDITION, name, follow_script, cast(name, script));
}

tw_operand test_fn(const char *name, const char *script) {
    return tw_test(follow_script, cast(name, script));
}

tw_operand number_fn(const char *name, const char *script) {
    return tw_computed(read_digit, cast(name, script));
}

tw_node check(const char *source) { return tw_make_with(builder, TW_CHECK, tw_expression(source)); }

tw_node wait_seconds(double seconds) {
    return tw_make_with(builder, TW_WAIT, tw_constant(seconds));
}

tw_node add_all(tw_node parent, const tw_node *children) {
    for (; *children != TW_NO_NODE; children++) tw_add(builder, parent, *children);
    return parent;
}

tw_node wrap(tw_kind kind, double number, tw_node child) {
    return tw_add(builder, tw_make_with(builder, kind, tw_constant(number)), child);
}

tw_node when(tw_modifier modifier, const char *source, tw_node node) {
    return tw_modify(builder, node, modifier, tw_expression(source));
}

tw_tree *compile(tw_node root) {
    tw_tree **tree = &props.trees[take_place(&props.tree_count)];
    if (tw_compile(builder, root, tree, &error) != TW_OK) fail_msg("%s", error.message);
    return *tree;
}

tw_board *make_board(tw_board *parent) {
    tw_board **board = &props.boards[take_place(&props.board_count)];
    assert_ok(tw_board_create(&host.host, board));
    assert_ok(tw_board_set_parent(*board, parent, NULL));
    return *board;
}

tw_agent *spawn_with(tw_tree *tree, tw_agent_def def) {
    assert_ok(tw_agent_create(tree, &def, &agent));
    return props.agents[take_place(&props.agent_count)] = agent;
}

tw_agent *spawn(tw_node root) { return spawn_with(compile(root), tw_agent_def_default()); }

tw_world *make_world(tw_world_def def) {
    tw_world **world = &props.worlds[take_place(&props.world_count)];
    def.host = &host.host;
    assert_ok(tw_world_create(&def, world));
    return *world;
}

void put(tw_board *board, const char *key, tw_value value) {
    assert_ok(tw_board_set(board, tw_key_of(key), value, NULL));
}

tw_value get(const tw_board *board, const char *key) { return tw_board_get(board, tw_key_of(key)); }

void set(const char *key, int64_t integer) { put(tw_agent_board(agent), key, tw_integer(integer)); }

void send_event(const char *event, tw_value payload) {
    assert_ok(tw_agent_send(agent, tw_key_of(event), payload));
}

tw_status status_of(const char *path) {
    uint32_t node = TW_NO_NODE;
    assert_ok(tw_tree_find(tw_agent_tree(agent), path, &node, NULL));
    return tw_agent_status(agent, node);
}

tw_status tick(double dt) {
    tw_status status = TW_WAITING;
    error = (tw_error){.code = TW_OK};
    tw_result result = tw_agent_tick(agent, dt, &status, &error);
    assert_int_equal(result, error.code);
    return status;
}
