/* The Guard workload with C leaves. With --check, it only checks a short run of each form. */
#include "tickwood.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct guard {
    int hp, dist, stamina, ammo, noise, doing, left, work;
} guard;

static tw_status long_action(guard *npc, int k, int ticks) {
    if (npc->doing != k) {
        npc->doing = k;
        npc->left = ticks;
    }
    npc->work += k;
    if (--npc->left > 0) return TW_RUNNING;
    npc->doing = 0;
    return TW_SUCCESS;
}

static void decide_by_hand(guard *npc) {
    if (npc->hp < 25) {
        if (long_action(npc, 1, 8) == TW_SUCCESS) npc->hp += 30;
    } else if (npc->dist < 2 && npc->stamina > 10) {
        if (long_action(npc, 2, 3) == TW_SUCCESS) npc->stamina -= 5;
    } else if (npc->dist < 15 && npc->ammo > 0) {
        if (long_action(npc, 3, 5) == TW_SUCCESS) npc->ammo -= 1;
    } else if (npc->dist < 30) {
        long_action(npc, 4, 12);
    } else if (npc->noise > 50) {
        if (long_action(npc, 5, 20) == TW_SUCCESS) npc->noise = 0;
    } else {
        long_action(npc, 6, 30);
    }
}

#define LEAF(name, answer)                                                                         \
    static tw_status name(tw_call *call, void *data) {                                             \
        guard *npc = call->actor;                                                                  \
        (void)data;                                                                                \
        return answer;                                                                             \
    }
#define TEST(name, holds) LEAF(name, (holds) ? TW_SUCCESS : TW_FAILURE)
#define UPDATE(name, change) LEAF(name, ((change), TW_SUCCESS))

TEST(is_hurt, npc->hp < 25)
TEST(is_adjacent, npc->dist < 2)
TEST(is_rested, npc->stamina > 10)
TEST(is_in_range, npc->dist < 15)
TEST(is_loaded, npc->ammo > 0)
TEST(is_in_sight, npc->dist < 30)
TEST(hears_noise, npc->noise > 50)
LEAF(flee, long_action(npc, 1, 8))
LEAF(strike, long_action(npc, 2, 3))
LEAF(shoot, long_action(npc, 3, 5))
LEAF(chase, long_action(npc, 4, 12))
LEAF(search, long_action(npc, 5, 20))
LEAF(patrol, long_action(npc, 6, 30))
UPDATE(heal, npc->hp += 30)
UPDATE(tire, npc->stamina -= 5)
UPDATE(spend, npc->ammo -= 1)
UPDATE(calm, npc->noise = 0)

static void require(bool holds, const char *what) {
    if (holds) return;
    (void)fprintf(stderr, "guard: %s\n", what);
    exit(EXIT_FAILURE);
}

static void *count_bytes(void *context, void *block, size_t old_size, size_t new_size) {
    *(size_t *)context += new_size - old_size;
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static tw_tree *compile_guard(const tw_host *host) {
    /* Two tests, then two actions. */
    static const tw_tick_fn branches[][4] = {{is_hurt, NULL, flee, heal},
                                             {is_adjacent, is_rested, strike, tire},
                                             {is_in_range, is_loaded, shoot, spend},
                                             {is_in_sight, NULL, chase, NULL},
                                             {hears_noise, NULL, search, calm},
                                             {NULL, NULL, patrol, NULL}};
    tw_builder *builder = NULL;
    require(tw_builder_create(host, &builder) == TW_OK, "out of memory");
    tw_node root = tw_make(builder, TW_REACTIVE_SELECTOR, "guard");
    for (size_t i = 0; i < sizeof branches / sizeof *branches; i++) {
        tw_node branch = tw_make(builder, TW_REACTIVE_SEQUENCER, NULL);
        for (int j = 0; j < 4; j++) {
            tw_kind kind = j < 2 ? TW_CONDITION : TW_ACTION;
            tw_tick_fn leaf = branches[i][j];
            if (leaf) tw_add(builder, branch, tw_leaf(builder, kind, NULL, leaf, NULL));
        }
        tw_add(builder, root, branch);
    }
    tw_tree *tree = NULL;
    tw_error error;
    require(tw_compile(builder, root, &tree, &error) == TW_OK, error.message);
    tw_builder_destroy(builder);
    return tree;
}

typedef enum route { BY_HAND, EACH, WORLD, ROUTE_COUNT } route;

static const char *const route_names[] = {"if/else", "tw_agent_tick", "a world"};

typedef struct crowd {
    int count;
    guard *guards;
    tw_agent **agents;
    tw_world *world;
    int64_t seed;
} crowd;

typedef struct figures {
    double nanoseconds; /* for each agent's tick */
    double bytes;       /* for each agent */
    int64_t checksum;
} figures;

static int draw(crowd *all, int range) {
    all->seed = all->seed * 48271 % 2147483647;
    return (int)(all->seed % range);
}

static void sense(crowd *all, int frame) {
    for (int i = frame % 16; i < all->count; i += 16) {
        guard *npc = &all->guards[i];
        npc->hp = 1 + draw(all, 100);
        npc->dist = draw(all, 60);
        npc->stamina = draw(all, 50);
        npc->ammo = draw(all, 4);
        npc->noise = draw(all, 70);
    }
}

static void tick_crowd(const crowd *all, route how) {
    if (how == WORLD) {
        tw_world_tick(all->world, 1, NULL, NULL);
    } else if (how == EACH) {
        for (int i = 0; i < all->count; i++) tw_agent_tick(all->agents[i], 1, NULL, NULL);
    } else {
        for (int i = 0; i < all->count; i++) decide_by_hand(&all->guards[i]);
    }
}

static void spawn_crowd(crowd *all, route how, tw_tree *tree) {
    for (int i = 0; i < all->count; i++) {
        all->guards[i] = (guard){.hp = 100, .dist = 50, .stamina = 50, .ammo = 10};
        if (how == BY_HAND) continue;
        tw_agent_def def = tw_agent_def_default();
        def.actor = &all->guards[i];
        tw_result result = how == WORLD ? tw_world_spawn(all->world, tree, &def, &all->agents[i])
                                        : tw_agent_create(tree, &def, &all->agents[i]);
        require(result == TW_OK, tw_result_text(result));
    }
}

static figures run(route how, int count, int frames) {
    size_t bytes = 0;
    tw_host host = {.context = &bytes, .reallocate = count_bytes};
    tw_tree *tree = compile_guard(&host);
    crowd all = {count, calloc(count, sizeof(guard)), calloc(count, sizeof(tw_agent *)), NULL, 1};
    tw_world_def def = tw_world_def_default();
    def.host = &host;
    require(all.guards && all.agents && tw_world_create(&def, &all.world) == TW_OK,
            "out of memory");
    size_t bytes_before = bytes;
    spawn_crowd(&all, how, tree);

    clock_t total = 0;
    for (int frame = 0; frame < frames; frame++) {
        sense(&all, frame);
        /* Reading the clock is a system call, and as slow as many ticks: take its cost out. */
        clock_t before = clock(), began = clock();
        tick_crowd(&all, how);
        total += (clock() - began) - (began - before);
    }
    figures result = {(double)total * (1e9 / CLOCKS_PER_SEC) / count / frames,
                      (double)(bytes - bytes_before) / count, 0};
    for (int i = 0; i < count; i++) {
        const guard *npc = &all.guards[i];
        int sum = npc->work + npc->hp + npc->stamina + npc->ammo + npc->noise;
        result.checksum = (result.checksum * 31 + sum) % 1000000007;
        if (how == EACH) tw_agent_destroy(all.agents[i], NULL);
    }
    tw_world_destroy(all.world, NULL);
    tw_tree_release(tree);
    free(all.guards);
    free(all.agents);
    return result;
}

/* Runs the routes in turn, and keeps each one's best. A `checksum` of 0 stands for if/else's. */
static void compare(int count, int frames, int rounds, int64_t checksum, figures *best) {
    for (int round = 0; round < rounds; round++) {
        for (route how = BY_HAND; how < ROUTE_COUNT; how++) {
            figures result = run(how, count, frames);
            if (!checksum) checksum = result.checksum;
            require(result.checksum == checksum, "a checksum is wrong, so the figures are void");
            if (round == 0 || result.nanoseconds < best[how].nanoseconds) best[how] = result;
        }
    }
}

static const char *verdict(double figure, double limit) {
    return figure <= limit ? "met" : "MISSED";
}

static void show_ratio(const char *name, figures row, const char *base_name, figures base,
                       double limit) {
    double ratio = row.nanoseconds / base.nanoseconds;
    printf("  %-40s %10.1f ns     %.2fx %s (target %gx: %s)\n", name, row.nanoseconds, ratio,
           base_name, limit, verdict(ratio, limit));
}

int main(int argc, char **argv) {
    figures usual[ROUTE_COUNT], small[ROUTE_COUNT], large[ROUTE_COUNT], million[ROUTE_COUNT];
    if (argc > 1 && strcmp(argv[1], "--check") == 0) {
        compare(1000, 100, 1, 909145820, usual);
        return EXIT_SUCCESS;
    }
    compare(1000, 1000, 15, 329453765, usual);
    printf("\nGuard in C: 1,000 agents, 1,000 frames; time for each agent's tick\n");
    printf("  %-40s %10.1f ns\n", route_names[BY_HAND], usual[BY_HAND].nanoseconds);
    for (route how = EACH; how < ROUTE_COUNT; how++) {
        show_ratio(route_names[how], usual[how], route_names[BY_HAND], usual[BY_HAND], 4);
    }

    compare(10000, 64, 5, 0, small);
    compare(100000, 64, 3, 0, large);
    compare(1000000, 16, 1, 0, million);
    printf("  %-40s %10.1f ns\n", "a world of 10,000", small[WORLD].nanoseconds);
    show_ratio("a world of 100,000", large[WORLD], "10,000", small[WORLD], 1.5);
    printf("  %-40s %10.1f ns\n", "a world of a million", million[WORLD].nanoseconds);
    for (route how = EACH; how < ROUTE_COUNT; how++) {
        printf("  memory, %-32s %10.1f bytes  (target 192: %s)\n", route_names[how],
               large[how].bytes, verdict(large[how].bytes, 192));
    }
    return EXIT_SUCCESS;
}
