/* PickBest. Its second operand is the score. */
#include "kinds/kinds.h"
#include "walk/look.h"

/* A trace tells how this many items were scored. A long list would crowd out the rest of a tick. */
enum { PICK_TRACED_ITEMS = 16 };

typedef struct pick_search {
    twi_look items; /* apart from the list's own, so that it can let go of each item in turn */
    tw_value list;
    tw_value best; /* holds its string */
    double score;  /* NaN while there is no best */
    uint32_t count;
} pick_search;

static bool pick_refuse(twi_look *look, const char *what, tw_value value, const char *wanted) {
    const char *article = value.type == TW_NIL ? "" : value.type > TW_STRING ? "an " : "a ";
    if (value.type == TW_INTEGER || value.type == TW_FLOAT) {
        double number = tw_to_number(value, 0);
        twi_fault(look->run, look->node, TW_INVALID, "%s is %g; it needs %s", what,
                  isnan(number) ? NAN : number, wanted);
    } else {
        twi_fault(look->run, look->node, TW_INVALID, "%s is %s%s; it needs %s", what, article,
                  twi_type_name(value), wanted);
    }
    return false;
}

static bool pick_count(pick_search *search) {
    static const tw_site site = {TW_PART_LENGTH, "#list", NULL, 0};
    tw_value length;
    if (!twi_truthy(search->list)) return true;
    if (search->list.type == TW_BOOLEAN || search->list.type == TW_STRING) {
        return pick_refuse(&search->items, "the list", search->list, "a list, or nil for none");
    }
    if (!twi_look_ask(&search->items, &site, &search->list, 1, &length)) return false;
    double count = tw_to_number(length, -1);
    if (!(count >= 0 && count <= INT32_MAX && floor(count) == count)) {
        return pick_refuse(&search->items, "the list's length", length,
                           "a whole number, from 0 to 2,147,483,647");
    }
    search->count = (uint32_t)count;
    return true;
}

/* NaN leaves the item out. */
static bool pick_score(const twi_look *items, tw_value item, bool traced, double *score) {
    const twi_operand *operand = items->node->detail->fail;
    twi_look look = twi_look_start(items->run, items->node, items->game);
    look.item = item;
    look.untraced = !traced;
    bool known = twi_look_at(&look, operand);
    *score = tw_to_number(look.value, NAN);
    if (known && isnan(*score) && twi_truthy(look.value)) {
        known =
            pick_refuse(&look, "a score", look.value, "a number, or false to leave the item out");
    }
    twi_look_end(&look);
    return known;
}

static bool pick_consider(pick_search *search, uint32_t place) {
    static const tw_site site = {TW_PART_INDEX, "list[i]", NULL, 0};
    const tw_value operands[] = {search->list, tw_integer(place + INT64_C(1))};
    tw_value item;
    if (!twi_look_ask(&search->items, &site, operands, 2, &item)) return false;
    twi_expr_keep(item);
    bool traced = place < PICK_TRACED_ITEMS && search->items.run->call.agent->unusual & TWI_TRACING;
    double score = NAN;
    /* A score's own code may have shortened the list. */
    bool known = item.type == TW_NIL || pick_score(&search->items, item, traced, &score);
    if (known && traced) {
        tw_record record = {
            .type = TW_RECORD_ITEM, .detail = place, .number = score, .value = item};
        known = twi_look_note(&search->items, record);
    }
    if (!isnan(score) && !(score <= search->score)) {
        twi_expr_let_go(search->best);
        search->best = twi_expr_keep(item);
        search->score = score;
    }
    twi_expr_let_go(item);
    twi_look_tidy(&search->items, search->best);
    return known;
}

static bool pick_store(pick_search *search) {
    twi_look *items = &search->items;
    tw_record record = {.type = TW_RECORD_PICK,
                        .detail = search->count,
                        .number = search->score,
                        .value = search->best};
    if (!twi_look_note(items, record) || !twi_look_pin(items, search->best)) return false;
    twi_write(items->run, items->node, items->node->detail->target, search->best);
    return search->best.type != TW_NIL;
}

static twi_answer pick_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    twi_look list = twi_look_start(run, node, node->spec->game);
    bool going = twi_look_at(&list, node->operand);
    pick_search search = {twi_look_start(run, node, list.game), list.value, .score = NAN};
    going = going && pick_count(&search);
    for (uint32_t place = 0; going && place < search.count; place++) {
        going = pick_consider(&search, place);
    }
    going = going && pick_store(&search);
    twi_expr_let_go(search.best);
    twi_look_end(&search.items);
    twi_look_end(&list);
    return going ? TW_SUCCESS : TW_FAILURE;
}

const twi_kind twi_pick_kinds[] = {
    {TW_PICK_BEST, "PickBest", TWI_LEAF, pick_tick, .operand = TWI_VALUE,
     .second_operand = TWI_SCORE, .writes_key = true, .ends_at_once = true},
    {0},
};
