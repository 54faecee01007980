/* Expressions that read the game's own structs, and a PickBest over its array. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <tickwood.h>

typedef struct creature {
    const char *name;
    double hp, x;
} creature;

enum { FOE_COUNT = 3 };
static creature foes[FOE_COUNT] = {{"orc", 9, 7}, {"rat", 2, 1}, {"wolf", 5, -4}};

enum { HP = 1, FOES, DIST };

/* Each name is looked at once, so a misspelt one is refused before the game begins. */
static tw_result resolve(void *data, const tw_site *site, uint32_t *id) {
    (void)data;
    if (site->type == TW_PART_FIELD && strcmp(site->name, "hp") == 0) *id = HP;
    if (site->type == TW_PART_FIELD && strcmp(site->name, "foes") == 0) *id = FOES;
    if (site->type == TW_PART_FUNCTION && strcmp(site->name, "dist") == 0) *id = DIST;
    return *id ? TW_OK : TW_NOT_FOUND;
}

/* Here a creature is a TW_POINTER, and the one list is a TW_OBJECT. */
static tw_value field(tw_call *call, void *data, const tw_site *site, tw_value object,
                      tw_value key) {
    (void)call, (void)data;
    if (object.type == TW_OBJECT) {
        double place = tw_to_number(key, 0);
        return place >= 1 && place <= FOE_COUNT ? tw_pointer(&foes[(int)place - 1]) : tw_nil();
    }
    if (object.type != TW_POINTER) return tw_nil();
    const creature *self = object.as.pointer;
    return site->id == HP ? tw_float(self->hp) : site->id == FOES ? tw_object(foes) : tw_nil();
}

static tw_value length(tw_call *call, void *data, const tw_site *site, tw_value object) {
    (void)data, (void)site;
    if (object.type != TW_OBJECT) tw_raise(call, "only the list of foes has a length");
    return tw_integer(FOE_COUNT);
}

static tw_value distance(tw_call *call, void *data, const tw_site *site, const tw_value *arguments,
                         uint32_t count) {
    (void)data, (void)site;
    if (count != 2 || arguments[0].type != TW_POINTER || arguments[1].type != TW_POINTER) {
        tw_raise(call, "dist takes two creatures");
        return tw_nil();
    }
    const creature *a = arguments[0].as.pointer, *b = arguments[1].as.pointer;
    return tw_float(fabs(a->x - b->x));
}

static tw_status strike(tw_call *call, void *data) {
    (void)data;
    creature *target = tw_board_get(call->board, tw_key_of("target")).as.pointer;
    target->hp -= 5;
    printf("strikes the %s\n", target->name);
    return TW_SUCCESS;
}

static tw_result make_tree(tw_tree **tree, tw_error *error) {
    tw_builder *builder = NULL;
    if (tw_builder_create(NULL, &builder) != TW_OK) return TW_NO_MEMORY;
    tw_game game = tw_game_default();
    game.resolve = resolve;
    game.field = field;
    game.length = length;
    game.call = distance;
    tw_builder_set_game(builder, &game);

    tw_node_def pick = tw_node_def_default(TW_PICK_BEST);
    pick.operand = tw_expression("actor.foes");
    pick.key = "target";
    pick.score = tw_expression("item.hp > 0 and -dist(actor, item)");
    tw_node fight = tw_make(builder, TW_SEQUENCER, "fight");
    tw_add(builder, fight, tw_define(builder, &pick));
    tw_add(builder, fight, tw_leaf(builder, TW_ACTION, "strike", strike, NULL));
    tw_modify(builder, fight, TW_WHILE, tw_expression("actor.hp > 10"));

    tw_result result = tw_compile(builder, fight, tree, error);
    tw_builder_destroy(builder);
    return result;
}

int main(void) {
    creature hero = {"hero", 80, 0};
    tw_agent_def def = tw_agent_def_default();
    def.actor = &hero;
    tw_tree *tree = NULL;
    tw_agent *agent = NULL;
    tw_error error = {.message = "out of memory"};
    tw_result result = make_tree(&tree, &error);
    if (result == TW_OK) result = tw_agent_create(tree, &def, &agent);
    for (tw_status status = TW_SUCCESS; result == TW_OK && status == TW_SUCCESS;) {
        result = tw_agent_tick(agent, 1, &status, &error);
    }
    puts(result == TW_OK ? "no foe is left" : error.message);
    tw_agent_destroy(agent, NULL);
    tw_tree_release(tree);
    return result != TW_OK;
}
