#include "base/arena.h"

enum { FIRST_CHUNK = 1024, LARGEST_CHUNK = 256 * 1024 };

struct twi_chunk {
    struct twi_chunk *older;
    size_t size;
    uint64_t room[];
};

void *twi_arena_take(twi_arena *arena, size_t count, size_t item_size) {
    if (count > SIZE_MAX / 2 / item_size) return NULL;
    size_t size = (count * item_size + 7) & ~(size_t)7;
    struct twi_chunk *chunk = arena->newest;
    if (!chunk || chunk->size - arena->used < size) {
        size_t room = chunk ? chunk->size * 2 : FIRST_CHUNK;
        if (room > LARGEST_CHUNK) room = LARGEST_CHUNK;
        if (room < size) room = size;
        chunk = twi_alloc(arena->host, sizeof *chunk + room);
        if (!chunk) return NULL;
        chunk->older = arena->newest;
        chunk->size = room;
        arena->newest = chunk;
        arena->used = 0;
    }
    void *piece = (char *)chunk->room + arena->used;
    arena->used += size;
    return piece;
}

void twi_arena_free(twi_arena *arena) {
    while (arena->newest) {
        struct twi_chunk *chunk = arena->newest;
        arena->newest = chunk->older;
        twi_free(arena->host, chunk, sizeof *chunk + chunk->size);
    }
}
