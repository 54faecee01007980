#include "kinds/kinds.h"

const twi_kind *twi_kind_of(tw_kind kind) {
    static const twi_kind *const lists[] = {
        twi_callback_kinds, twi_ordered_kinds,  twi_leaf_kinds,   twi_decorator_kinds,
        twi_timer_kinds,    twi_parallel_kinds, twi_ranked_kinds, twi_machine_kinds,
        twi_pick_kinds,     twi_duty_kinds,     twi_async_kinds,  twi_subtree_kinds,
    };
    for (size_t list = 0; list < sizeof lists / sizeof *lists; list++) {
        for (const twi_kind *row = lists[list]; row->name; row++) {
            if (row->kind == kind) return row;
        }
    }
    return NULL;
}
