/* Gives a builder its game, and checks each expression against it. */
#include "tree/builder.h"

tw_game tw_game_default(void) { return (tw_game){0}; }

/* Trees that are already compiled keep the earlier copy. */
void tw_builder_set_game(tw_builder *builder, const tw_game *game) {
    if (builder->error.code != TW_OK) return;
    tw_game *copy = twi_arena_take(&builder->pool->arena, 1, sizeof *copy);
    if (!copy) {
        twi_no_memory(&builder->error);
        return;
    }
    if (game) *copy = *game;
    builder->pool->game = copy;
}

/* The name of the hook that the site needs and the game lacks, or NULL. */
static const char *missing_hook(const tw_game *game, const tw_site *site) {
    switch (site->type) {
    case TW_PART_FIELD:
    case TW_PART_INDEX: return game->field ? NULL : "field";
    case TW_PART_LENGTH: return game->length ? NULL : "length";
    case TW_PART_METHOD:
    case TW_PART_FUNCTION: return game->call ? NULL : "call";
    default: return NULL;
    }
}

static const char *sort_of_name(const tw_site *site) {
    if (site->type == TW_PART_FIELD) return "field";
    return site->type == TW_PART_METHOD ? "method" : "function";
}

tw_result twi_resolve_sites(twi_expr *expr, const tw_game *game, tw_error *error) {
    for (uint32_t i = 0; i < twi_expr_site_count(expr); i++) {
        tw_site *site = twi_expr_site(expr, i);
        const char *hook = missing_hook(game, site);
        uint32_t id = 0;
        tw_result result =
            !hook && site->name && game->resolve ? game->resolve(game->data, site, &id) : TW_OK;
        site->id = id;
        if (result == TW_NO_MEMORY) return twi_no_memory(error);
        if (result == TW_OK && !hook) continue;
        char advice[240];
        if (!hook) {
            (void)snprintf(advice, sizeof advice, "unknown %s '%.60s'; use one that the game has",
                           sort_of_name(site), site->name);
        } else if (site->type == TW_PART_FUNCTION) {
            (void)snprintf(advice, sizeof advice,
                           "unknown function '%.60s'; use a built-in one, or give "
                           "tw_builder_set_game a `call` hook first",
                           site->name);
        } else {
            (void)snprintf(advice, sizeof advice,
                           "`%s` needs the game; give tw_builder_set_game a `%s` hook first",
                           site->text, hook);
        }
        return twi_expr_refuse_site(expr, i, advice, error);
    }
    return TW_OK;
}
