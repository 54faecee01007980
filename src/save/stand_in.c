/* A saved inner tree has nothing to be restored into until its Subtree is asked. Meanwhile a
 * stand-in holds its state: a tree of the saved shape whose callbacks do nothing. */
#include "save/image.h"

static tw_status idle_tick(tw_call *call, void *data) {
    (void)call, (void)data;
    return TW_FAILURE;
}

static void idle_start(tw_call *call, void *data) { (void)call, (void)data; }

static void idle_stop(tw_call *call, void *data, tw_outcome outcome) {
    (void)call, (void)data, (void)outcome;
}

static tw_value idle_field(tw_call *call, void *data, const tw_site *site, tw_value object,
                           tw_value key) {
    (void)call, (void)data, (void)site, (void)object, (void)key;
    return tw_nil();
}

static tw_value idle_length(tw_call *call, void *data, const tw_site *site, tw_value object) {
    (void)call, (void)data, (void)site, (void)object;
    return tw_integer(0);
}

static tw_operand any_operand(twi_role role) {
    return role == TWI_EVENT ? tw_event("", NULL) : tw_expression("1");
}

static const char *text_or_null(tw_key name) { return name.length ? name.name : NULL; }

static tw_node define_form(tw_builder *builder, const twi_form *form, const twi_form_names *names) {
    tw_node_def def = tw_node_def_default(form->row->kind);
    def.name = text_or_null(names->name);
    def.type = text_or_null(names->type);
    def.start = form->hooks & TWI_HAS_START ? idle_start : NULL;
    def.resume = form->hooks & TWI_HAS_RESUME ? idle_start : NULL;
    def.stop = form->hooks & TWI_HAS_STOP ? idle_stop : NULL;
    def.tick = idle_tick;
    def.key = "";
    def.score = any_operand(TWI_SCORE);
    if (form->row->operand) def.operand = any_operand(form->row->operand);
    tw_node node = tw_define(builder, &def);
    uint32_t own_guard = form->row->operand_guards;
    for (uint32_t i = 0; i + own_guard < form->gate_count; i++) {
        if (form->gates[i].cell) {
            tw_chance_held(builder, node, tw_constant(1), tw_constant(1));
        } else {
            tw_modify(builder, node, form->gates[i].type, any_operand(TWI_TEST));
        }
    }
    return node;
}

static tw_node build_form(tw_builder *builder, const twi_saved_tree *saved, uint32_t index) {
    const twi_form *form = &saved->shape.forms[index];
    tw_node node = define_form(builder, form, &saved->names[index]);
    TWI_EACH_FORM_BELOW(child, &saved->shape, index) {
        tw_node made = build_form(builder, saved, child);
        if (form->row->takes_states) {
            tw_add_state(builder, node, saved->names[child].state.name, made, false);
        } else {
            tw_add(builder, node, made);
        }
    }
    return node;
}

tw_result twi_make_stand_in(const tw_host *host, twi_saved_tree *saved) {
    if (saved->stand_in) return TW_OK;
    tw_builder *builder = NULL;
    tw_result result = tw_builder_create(host, &builder);
    if (result == TW_OK) {
        tw_builder_set_game(builder, &(tw_game){.field = idle_field, .length = idle_length});
        result = tw_compile(builder, build_form(builder, saved, 0), &saved->stand_in, NULL);
    }
    tw_builder_destroy(builder);
    return result;
}
