/* One tree, shared by four threads, each with a world of its own. Nothing needs a lock. */
#include <pthread.h>
#include <stdio.h>
#include <tickwood.h>

enum { MINES = 4, MINERS = 500, FRAMES = 600 };

typedef struct mine {
    pthread_t thread;
    tw_tree *tree;
    uint64_t seed;
    long ore;
    tw_result result;
} mine;

/* A node's `data` is shared by every thread, so what changes belongs to the actor. */
static tw_status deliver(tw_call *call, void *data) {
    (void)data;
    mine *home = call->actor;
    home->ore += tw_agent_random_between(call->agent, 1, 3);
    return TW_SUCCESS;
}

static tw_result build_miner(tw_tree **tree) {
    tw_builder *builder = NULL;
    tw_result result = tw_builder_create(NULL, &builder);
    if (result != TW_OK) return result;
    tw_node_def announce = tw_node_def_default(TW_SET);
    announce.key = "job";
    announce.value = tw_string("digging");

    tw_node miner = tw_make(builder, TW_LOOP_SEQUENCER, "miner");
    tw_add(builder, miner, tw_define(builder, &announce));
    tw_add(builder, miner, tw_make_with(builder, TW_WAIT, tw_range(1, 3)));
    tw_add(builder, miner, tw_leaf(builder, TW_DO, "deliver", deliver, NULL));
    result = tw_compile(builder, miner, tree, NULL);
    tw_builder_destroy(builder);
    return result;
}

static void *work_mine(void *argument) {
    mine *self = argument;
    tw_world *world = NULL;
    tw_world_def world_def = tw_world_def_default();
    world_def.seed = self->seed;
    tw_result result = tw_world_create(&world_def, &world);

    tw_agent_def def = tw_agent_def_default();
    def.actor = self;
    for (int i = 0; i < MINERS && result == TW_OK; i++) {
        tw_agent *miner = NULL;
        result = tw_world_spawn(world, self->tree, &def, &miner);
    }
    for (int frame = 0; frame < FRAMES && result == TW_OK; frame++) {
        result = tw_world_tick(world, 1.0 / 30, NULL, NULL);
    }
    tw_world_destroy(world, NULL);
    self->result = result;
    return NULL;
}

int main(void) {
    tw_tree *tree = NULL;
    if (build_miner(&tree) != TW_OK) return 1;

    mine mines[MINES];
    int started = 0;
    for (; started < MINES; started++) {
        /* Mines with the same seed give the same ore, however the threads are scheduled. */
        mines[started] = (mine){.tree = tree, .seed = started % 2};
        if (pthread_create(&mines[started].thread, NULL, work_mine, &mines[started]) != 0) break;
    }
    bool failed = started < MINES;
    for (int i = 0; i < started; i++) {
        pthread_join(mines[i].thread, NULL);
        printf("mine %d, seed %d: %ld ore\n", i, (int)mines[i].seed, mines[i].ore);
        if (mines[i].result == TW_OK) continue;
        fprintf(stderr, "mine %d: %s\n", i, tw_result_text(mines[i].result));
        failed = true;
    }
    tw_tree_release(tree);
    return failed;
}
