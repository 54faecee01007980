/* A host that counts what it hands out, and can refuse one request. */
#ifndef TEST_HOST_H
#define TEST_HOST_H

#include "tickwood.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct test_host {
    tw_host host;
    size_t bytes;      /* allocated and not yet freed */
    long objects;      /* retained and not yet released */
    long requests;     /* for memory, or to retain an object */
    long refuse_at;    /* the request that fails, from 1; 0 for none */
    bool keep_failing; /* whether all later ones fail too */
    long forgotten;
    double now, clock_step; /* each reading moves the wall clock on by the step */
} test_host;

void test_host_init(test_host *host);

/* Whether the request at `refuse_at` has been made. */
bool test_host_refused(const test_host *host);

/* Fails the test if any memory or object is still held. */
void test_host_assert_clean(const test_host *host);

#endif
