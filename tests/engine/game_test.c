/* Expressions and PickBests that see a game written in C. */
#include "support/stage.h"
#include "walk/state.h"

#include <stdio.h>

typedef struct npc {
    const char *name;
    int hp;
    double x;
} npc;

static npc hero, foes[3];

enum { HP = 1, FOES, DIST, HURT, FAIL };

static tw_result resolve(void *data, const tw_site *site, uint32_t *id) {
    static const char *const names[] = {"", "hp", "foes", "dist", "hurt", "fail"};
    for (*id = HP; *id <= FAIL; ++*id) {
        if (strcmp(names[*id], site->name) == 0) return TW_OK;
    }
    return TW_NOT_FOUND;
}

static tw_value field(tw_call *call, void *data, const tw_site *site, tw_value object,
                      tw_value key) {
    note("%s", site->text);
    if (site->type == TW_PART_INDEX) return tw_object(&foes[key.as.integer - 1]);
    assert_string_equal(key.as.string, site->name);
    return site->id == FOES ? tw_pointer(foes) : tw_integer(((npc *)object.as.pointer)->hp);
}

static tw_value length(tw_call *call, void *data, const tw_site *site, tw_value object) {
    return tw_integer(3);
}

static tw_value call_game(tw_call *call, void *data, const tw_site *site, const tw_value *arguments,
                          uint32_t count) {
    if (site->id == FAIL) {
        tw_raise(call, "no path");
        return tw_nil();
    }
    assert_int_equal(count, 2);
    npc *first = arguments[0].as.pointer;
    if (site->id == HURT) return tw_integer(first->hp -= (int)arguments[1].as.integer);
    return tw_float(fabs(first->x - ((npc *)arguments[1].as.pointer)->x));
}

static void describe(tw_call *call, void *data, tw_value object, char *buffer, size_t size) {
    if (object.type == TW_OBJECT) snprintf(buffer, size, "%s", ((npc *)object.as.pointer)->name);
}

static void set_up(void) {
    hero = (npc){"hero", 80, 0};
    foes[0] = (npc){"orc", 9, 7};
    foes[1] = (npc){"rat", 0, 1};
    foes[2] = (npc){"elf", 5, -4};
    tw_game game = tw_game_default();
    game.resolve = resolve;
    game.field = field;
    game.length = length;
    game.call = call_game;
    game.describe = describe;
    tw_builder_set_game(builder, &game);
}

static void spawn_hero(tw_node root) {
    tw_agent_def def = tw_agent_def_default();
    def.actor = &hero;
    spawn_with(compile(root), def);
}

static void hooks_give_fields_lengths_methods_and_functions(void **state) {
    set_up();
    spawn_hero(
        DEF(TW_COMPUTE, .key = "out",
            .operand = tw_expression("actor:hurt(#actor.foes) + dist(actor, actor.foes[3])")));
    long requests = host.requests;
    assert_tick(TW_SUCCESS, "actor.foes actor.foes actor.foes[3]");
    assert_near(get(tw_agent_board(agent), "out").as.number, 81);
    assert_int_equal(hero.hp, 77);
    assert_int_equal(host.requests, requests);
}

static void assert_refused(tw_node node, uint32_t column, const char *words) {
    tw_tree *tree = NULL;
    assert_int_equal(tw_compile(builder, node, &tree, &error), TW_INVALID);
    assert_contains(error.message, words);
    assert_int_equal(error.column, column);
}

static void a_name_that_the_game_lacks_is_refused_at_its_column(void **state) {
    set_up();
    assert_refused(check("1 < actor.mana"), 11, "unknown field 'mana'");
}

static void without_a_game_a_field_is_refused(void **state) {
    assert_refused(check("a.b"), 3,
                   "`a.b` needs the game; give tw_builder_set_game a `field` hook");
}

static void without_a_game_a_function_is_unknown(void **state) {
    assert_refused(check("1 + sin(x)"), 5, "unknown function 'sin'");
}

static void without_a_game_pick_best_is_refused(void **state) {
    tw_operand any = tw_expression("a");
    assert_refused(DEF(TW_PICK_BEST, .key = "k", .operand = any, .score = any), 0, "`length` hook");
}

static void a_hook_that_raises_fails_the_tick(void **state) {
    set_up();
    spawn_hero(NODE(TW_PARALLEL, act("a", "R"), check("fail() or actor.hp")));
    assert_tick(TW_ERROR, "+a a -a:halted");
    assert_int_equal(error.code, TW_RAISED);
    assert_contains(error.message, "no path");
}

static void an_agent_sleeps_only_while_its_expression_stops_short_of_the_game(void **state) {
    set_up();
    spawn_hero(when(TW_WHILE, "not alarm or actor.hp > 50", DEF(TW_IDLE)));
    assert_tick(TW_RUNNING, "");
    assert_int_equal(agent->mode, TWI_ASLEEP);
    set("alarm", 1);
    assert_tick(TW_RUNNING, "actor.hp");
    assert_tick(TW_RUNNING, "actor.hp");
    hero.hp = 1;
    assert_tick(TW_FAILURE, "actor.hp");
}

static tw_node nearest_foe(void) {
    return DEF(TW_PICK_BEST, .operand = tw_expression("actor.foes"), .key = "target",
               .score = tw_expression("item.hp > 0 and -dist(actor, item)"));
}

static void pick_best_holds_its_choice_and_clears_it(void **state) {
    set_up();
    spawn_hero(nearest_foe());
    assert_int_equal(tick(1), TW_SUCCESS);
    assert_ptr_equal(get(tw_agent_board(agent), "target").as.pointer, &foes[2]);
    assert_int_equal(host.objects, 1);
    foes[0].hp = foes[2].hp = 0;
    assert_int_equal(tick(1), TW_FAILURE);
    assert_int_equal(host.objects, 0);
}

static tw_value hit_points(tw_call *call, void *data, tw_value item) {
    return item.type == TW_NIL ? tw_pointer(foes) : tw_integer(((npc *)item.as.pointer)->hp);
}

static void pick_best_takes_functions(void **state) {
    set_up();
    tw_operand given = tw_given(hit_points, NULL);
    spawn_hero(DEF(TW_PICK_BEST, .operand = given, .key = "target", .score = given));
    assert_int_equal(tick(1), TW_SUCCESS);
    assert_ptr_equal(get(tw_agent_board(agent), "target").as.pointer, &foes[0]);
}

static void a_trace_has_each_part_item_and_name(void **state) {
    set_up();
    spawn_hero(nearest_foe());
    assert_ok(tw_trace_start(agent, NULL));
    tick(1);
    read_diary();
    uint64_t cursor = 0;
    for (tw_record record; tw_trace_next(agent, &cursor, &record);) {
        if (record.type == TW_RECORD_PART) {
            assert_contains(record.expression, record.key);
            note("%s=%g", record.key, tw_to_number(record.value, -1));
        } else if (record.type == TW_RECORD_ITEM || record.type == TW_RECORD_PICK) {
            note("%s#%u:%g", record.object_name, record.detail,
                 isnan(record.number) ? 0 : record.number);
        }
    }
    assert_diary("actor.foes=-1 item.hp=9 dist(actor, item)=7 orc#0:-7 item.hp=0 rat#1:0 "
                 "item.hp=5 dist(actor, item)=4 elf#2:-4 elf#3:-4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(hooks_give_fields_lengths_methods_and_functions),
        STAGED(a_name_that_the_game_lacks_is_refused_at_its_column),
        STAGED(without_a_game_a_field_is_refused),
        STAGED(without_a_game_a_function_is_unknown),
        STAGED(without_a_game_pick_best_is_refused),
        STAGED(a_hook_that_raises_fails_the_tick),
        STAGED(an_agent_sleeps_only_while_its_expression_stops_short_of_the_game),
        STAGED(pick_best_holds_its_choice_and_clears_it),
        STAGED(pick_best_takes_functions),
        STAGED(a_trace_has_each_part_item_and_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
