#include "host.h"

#include <stdlib.h>

/* Each block remembers its size, since a game's pool allocator relies on `old_size`. */
typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static bool grant(test_host *host) {
    host->requests++;
    return host->keep_failing ? !test_host_refused(host) : host->requests != host->refuse_at;
}

static void *reallocate(void *context, void *block, size_t old_size, size_t new_size) {
    test_host *host = context;
    block_header *header = block ? (block_header *)block - 1 : NULL;
    assert_int_equal(old_size, header ? header->size : 0);
    if (!new_size) {
        host->bytes -= old_size;
        free(header);
        return NULL;
    }
    if (!grant(host)) return NULL;
    header = realloc(header, sizeof *header + new_size);
    if (!header) abort();
    header->size = new_size;
    host->bytes += new_size - old_size;
    return header + 1;
}

static bool retain(void *context, tw_owner owner, void *object) {
    test_host *host = context;
    assert_true(!owner.agent != !owner.board);
    if (!grant(host)) return false;
    host->objects++;
    return true;
}

static void release(void *context, tw_owner owner, void *object) {
    test_host *host = context;
    assert_true(!owner.agent != !owner.board);
    assert_true(host->objects-- > 0);
}

static void forget(void *context, tw_agent *agent) { ((test_host *)context)->forgotten++; }

static double read_clock(void *context) {
    test_host *host = context;
    return host->now += host->clock_step;
}

void test_host_init(test_host *host) {
    *host = (test_host){.host = {.context = host,
                                 .reallocate = reallocate,
                                 .retain = retain,
                                 .release = release,
                                 .forget = forget,
                                 .now = read_clock}};
}

bool test_host_refused(const test_host *host) {
    return host->refuse_at && host->requests >= host->refuse_at;
}

void test_host_assert_clean(const test_host *host) {
    assert_int_equal(host->bytes, 0);
    assert_int_equal(host->objects, 0);
}
