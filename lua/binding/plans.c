/* A program's plan as the generator sees it, the code that comes back, and a world's columns. */
#include "callbacks.h"
#include "generated.h"
#include "world.h"

void twl_add_plan(lua_State *L, twl_runtime *rt, twl_tree *tree, int program) {
    if (rt->compiling == TWL_COMPILE_NEVER) return;
    tree->hooks = (twl_hooks){.rt = rt, .program = lua_topointer(L, program)};
    tree->plan =
        tw_plan_create(tree->tree, &twl_plan_hooks, tree, rt->compiling == TWL_COMPILE_AT_ONCE);
}

static int call_generator(lua_State *L, void *context) {
    twl_push_shared(L, context, TWL_MODULE);
    lua_getfield(L, -1, "generate");
    lua_pushvalue(L, 1);
    lua_call(L, 1, 0);
    return 0;
}

void twl_make_code(lua_State *L, twl_runtime *rt) {
    /* Around a tick that is inside another, the plan may be in use. */
    if (rt->stretch || rt->generating || !lua_checkstack(L, 4)) return;
    const void *program = rt->wants_code;
    int top = lua_gettop(L);
    rt->wants_code = NULL;
    if (twl_lookup(L, rt, TWL_OBJECTS, program) == LUA_TTABLE) {
        lua_rawgeti(L, -1, TWL_PROGRAM_TREE);
        twl_tree *tree = twl_test(L, rt, -1, TWL_TREE);
        lua_pop(L, 1);
        rt->generating = true;
        /* Without code the walk goes on, to the same effect. */
        if (tree && tree->tree && tree->plan &&
            twl_protect(L, rt, call_generator, rt, 1, 0) != LUA_OK) {
            tree->gave_up = true;
        }
        rt->generating = false;
    }
    lua_settop(L, top);
}

static twl_tree *check_planned_program(lua_State *L) {
    twl_tree *tree = (twl_tree *)twl_check_program(L, twl_runtime_of(L), 1);
    luaL_argcheck(L, tree->plan && !twl_runtime_of(L)->stretch, 1, "its plan cannot change now");
    return tree;
}

static void set_plan_number(lua_State *L, const char *name, uint32_t number) {
    lua_pushinteger(L, (lua_Integer)number);
    lua_setfield(L, -2, name);
}

static void set_plan_flag(lua_State *L, const char *name, bool flag) {
    lua_pushboolean(L, flag);
    lua_setfield(L, -2, name);
}

static void set_plan_list(lua_State *L, const char *name, const uint32_t *numbers, uint32_t count,
                          uint32_t base) {
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        lua_pushinteger(L, (lua_Integer)numbers[i] + (lua_Integer)base);
        lua_rawseti(L, -2, (int)i + 1);
    }
    lua_setfield(L, -2, name);
}

/* A registered function's id is its place in the program, which is at 1. */
static void set_step_functions(lua_State *L, const tw_plan *plan, const tw_step *step) {
    lua_newtable(L);
    const tw_site *site;
    for (uint32_t i = 0; (site = tw_plan_site(plan, step->number, i)) != NULL; i++) {
        if (site->type != TW_PART_FUNCTION) continue;
        lua_rawgeti(L, 1, (int)site->id);
        lua_setfield(L, -2, site->name);
    }
    lua_setfield(L, -2, "functions");
}

static void push_plan_step(lua_State *L, const tw_plan *plan, const tw_step *step) {
    static const char *const types[] = {"finish", "hand back",  "ask",  "rank",  "score",
                                        "test",   "expression", "tick", "start", "stop"};
    _Static_assert(sizeof types / sizeof *types == TW_STEP_STOP + 1, "a name for each type");
    lua_createtable(L, 0, 8);
    lua_pushstring(L, types[step->type]);
    lua_setfield(L, -2, "type");
    set_plan_list(L, "next", step->next, step->answer_count, 1);
    set_plan_list(L, "offsets", step->offsets, step->answer_count, 0);
    set_plan_flag(L, "has_state", step->has_state);
    set_plan_flag(L, "in_scope", step->in_scope);
    set_plan_number(L, "slot", step->slot + (TWL_HAS_JIT ? 0 : TWL_FIRST_SCORE));
    if (step->source && step->type != TW_STEP_ASK) {
        lua_pushstring(L, step->source);
        lua_setfield(L, -2, "source");
        set_step_functions(L, plan, step);
    } else if (step->type == TW_STEP_STOP) {
        lua_pushstring(L, tw_outcome_name(step->outcome));
        lua_setfield(L, -2, "outcome");
    }
    twl_function function = twl_function_of_step(step);
    set_plan_number(L, "arity", (uint32_t)function.arity);
    if (function.index) {
        lua_rawgeti(L, 1, function.index);
        lua_setfield(L, -2, "call");
    }
}

/* grow_plan(program) gives its steps, its entries, which functions are wanted of them, and the
 * address of its scores; or nothing, if it has more growing to do. */
static int plans_grow(lua_State *L) {
    twl_tree *tree = check_planned_program(L);
    if (!tw_plan_grow(tree->plan)) return 0;
    lua_newtable(L);
    tw_step step;
    for (uint32_t i = 0; tw_plan_step(tree->plan, i, &step); i++) {
        if (step.type == TW_STEP_SCORE) tree->score_slots |= UINT64_C(1) << step.slot;
        push_plan_step(L, tree->plan, &step);
        lua_rawseti(L, -2, (int)i + 1);
    }
    lua_newtable(L);
    tw_entry entry;
    for (uint32_t i = 0; tw_plan_entry(tree->plan, i, &entry); i++) {
        lua_createtable(L, 0, 3);
        set_plan_number(L, "step", entry.step + 1);
        set_plan_number(L, "position", entry.position);
        set_plan_flag(L, "repays", entry.repays);
        lua_rawseti(L, -2, (int)i + 1);
    }
    lua_createtable(L, 0, 2);
    set_plan_flag(L, "loop", tree->wants_loop);
    set_plan_flag(L, "alone", tree->wants_alone);
    lua_pushlightuserdata(L, tw_plan_scores(tree->plan));
    return 4;
}

/* adopt_code(program, entries, loop, alone, uses_boards, uses_states, most_reads). `entries` says
 * by number which of them the functions have, and whether they suit one agent. */
static int plans_adopt(lua_State *L) {
    enum { ENTRIES = 2, LOOP, ALONE, USES_BOARDS, USES_STATES, MOST_READS };
    twl_tree *tree = check_planned_program(L);
    luaL_checktype(L, ENTRIES, LUA_TTABLE);
    lua_settop(L, MOST_READS);
    lua_Integer reads = lua_tointeger(L, MOST_READS);
    tree->most_reads = (uint8_t)(reads < TWL_MOST_READS ? reads : TWL_MOST_READS);
    tree->has_loop = lua_isfunction(L, LOOP);
    tree->has_alone = lua_isfunction(L, ALONE);
    tree->uses_boards = lua_toboolean(L, USES_BOARDS);
    tree->uses_states = lua_toboolean(L, USES_STATES);
    for (int form = LOOP; form <= ALONE; form++) {
        if (!lua_isfunction(L, form)) continue;
        lua_pushvalue(L, form);
        lua_rawseti(L, 1, form == LOOP ? TWL_PROGRAM_LOOP : TWL_PROGRAM_ALONE);
    }
    for (lua_pushnil(L); lua_next(L, ENTRIES); lua_pop(L, 1)) {
        tw_plan_cover(tree->plan, (uint32_t)lua_tointeger(L, -2) - 1, lua_toboolean(L, -1));
    }
    return 0;
}

/* obstacle(program, number) gives what keeps a node out of plans, and whether it does so wholly. */
static int plans_obstacle(lua_State *L) {
    const tw_tree *tree = twl_check_program(L, twl_runtime_of(L), 1)->tree;
    bool wholly = false;
    lua_pushstring(L, tw_plan_obstacle(tree, twl_check_node(L, tree, 2), &wholly));
    lua_pushboolean(L, wholly);
    return 2;
}

/* compiling(when) holds for the trees that are compiled from now on. */
static int plans_compiling(lua_State *L) {
    static const char *const names[] = {"when hot", "at once", "never", NULL};
    twl_runtime_of(L)->compiling = (uint8_t)luaL_checkoption(L, 1, NULL, names);
    return 0;
}

static void push_weak_column(lua_State *L, const twl_runtime *rt, int size) {
    lua_createtable(L, size, 0);
    twl_push_shared(L, rt, TWL_OBJECTS);
    lua_getmetatable(L, -1);
    lua_setmetatable(L, -3);
    lua_pop(L, 1);
}

/* Given the world, whose marks are new. */
static int make_columns(lua_State *L, void *context) {
    twl_world *self = lua_touserdata(L, 1);
    const twl_runtime *rt = self->rt;
    int size = (int)*(const uint32_t *)context;
    bool boards = self->wants_boards, states = self->wants_states;
    lua_createtable(L, TWL_COLUMNS, 0);
    if (TWL_HAS_JIT) {
        twl_push_shared(L, rt, TWL_MODULE);
        lua_getfield(L, -1, "point_at_marks");
        lua_replace(L, -2);
        lua_pushlightuserdata(L, self->world ? (void *)tw_world_marks(self->world) : NULL);
        lua_call(L, 1, 1);
    } else {
        lua_createtable(L, size, 0);
    }
    lua_rawseti(L, -2, TWL_MARKS);
    for (int column = TWL_ACTORS; column <= TWL_STATES; column++) {
        bool wanted = column == TWL_ACTORS || (column == TWL_BOARDS ? boards : states);
        push_weak_column(L, rt, wanted ? size : 0);
        lua_rawseti(L, -2, column);
    }
    twl_setuservalue(L, 1, TWL_WORLD_COLUMNS);
    self->has_columns = true;
    self->has_boards = boards;
    self->has_states = states;
    return 0;
}

int twl_push_columns(lua_State *L, twl_runtime *rt) {
    twl_world *self = lua_touserdata(L, 1);
    bool lacks = self->wants_boards > self->has_boards || self->wants_states > self->has_states;
    uint32_t size = rt->generating ? 0 : tw_world_renew_marks(self->world, lacks);
    if (size) {
        /* A finalizer that ticks the world meanwhile finds it without columns, and walks. */
        self->has_columns = false;
        rt->generating = true;
        lua_pushvalue(L, 1);
        if (twl_protect(L, rt, make_columns, &size, 1, 0) != LUA_OK) lua_pop(L, 1);
        rt->generating = false;
    }
    if (!self->has_columns) return 0;
    twl_getuservalue(L, 1, TWL_WORLD_COLUMNS);
    int list = lua_gettop(L);
    for (int column = 1; column <= TWL_COLUMNS; column++) lua_rawgeti(L, list, column);
    return list + 1;
}

void twl_open_plans(lua_State *L, int runtime) {
    static const luaL_Reg functions[] = {
        {"generated_kit", twl_generated_kit}, {"grow_plan", plans_grow},
        {"adopt_code", plans_adopt},          {"obstacle", plans_obstacle},
        {"compiling", plans_compiling},       {NULL, NULL}};
    twl_set_functions(L, runtime, functions);
}
