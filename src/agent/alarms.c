/* The deadlines of a world's members, in a heap with four branches, which is kind to caches. */
#include "agent/roster.h"

enum { ALARM_BRANCHES = 4 };

static void place_alarm(tw_world *world, uint32_t at, twi_alarm alarm) {
    world->alarms[at] = alarm;
    world->members[alarm.member].alarm = at + 1;
}

/* Puts `alarm` in the heap, whose place `at` is free. */
static void sift_alarm(tw_world *world, uint32_t at, twi_alarm alarm) {
    const twi_alarm *alarms = world->alarms;
    while (at && alarms[(at - 1) / ALARM_BRANCHES].when > alarm.when) {
        place_alarm(world, at, alarms[(at - 1) / ALARM_BRANCHES]);
        at = (at - 1) / ALARM_BRANCHES;
    }
    for (;;) {
        size_t first = (size_t)at * ALARM_BRANCHES + 1;
        size_t soonest = first;
        for (size_t i = first + 1; i < first + ALARM_BRANCHES && i < world->alarm_count; i++) {
            soonest = alarms[i].when < alarms[soonest].when ? i : soonest;
        }
        if (first >= world->alarm_count || alarms[soonest].when >= alarm.when) break;
        place_alarm(world, at, alarms[soonest]);
        at = (uint32_t)soonest;
    }
    place_alarm(world, at, alarm);
}

void twi_alarm_set(tw_world *world, uint32_t member, int64_t when) {
    uint32_t place = world->members[member].alarm;
    sift_alarm(world, place ? place - 1 : world->alarm_count++, (twi_alarm){when, member});
}

void twi_alarm_cancel(tw_world *world, uint32_t member) {
    uint32_t place = world->members[member].alarm;
    if (!place) return;
    world->members[member].alarm = 0;
    twi_alarm last = world->alarms[--world->alarm_count];
    if (last.member != member) sift_alarm(world, place - 1, last);
}

void twi_alarms_ring(tw_world *world) {
    while (world->alarm_count && twi_reached(world->now.flicks, world->alarms[0].when)) {
        uint32_t member = world->alarms[0].member;
        twi_set_awake(world, member, true);
        twi_alarm_cancel(world, member);
    }
}
