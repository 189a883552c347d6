#include "arena.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 16, FIRST_BLOCK = 4096, LARGEST_GROWTH = 1 << 20 };

struct arena_block {
    struct arena_block *previous;
    size_t used, capacity;
    alignas(ALIGNMENT) char bytes[];
};

void *mc_arena_take(arena *pool, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > (size_t)1 << 46)
        return nullptr;
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    struct arena_block *block = pool->last;
    if (!block || block->capacity - block->used < bytes) {
        size_t capacity = block ? 2 * block->capacity : FIRST_BLOCK;
        capacity = capacity > LARGEST_GROWTH ? LARGEST_GROWTH : capacity;
        capacity = capacity < bytes ? bytes : capacity;
        block = malloc(sizeof *block + capacity);
        if (!block)
            return nullptr;
        *block = (struct arena_block){.previous = pool->last, .capacity = capacity};
        pool->last = block;
    }
    void *taken = block->bytes + block->used;
    block->used += bytes;
    return memset(taken, 0, bytes);
}

void *mc_arena_copy(arena *pool, const void *source, size_t bytes) {
    void *copy = mc_arena_take(pool, bytes, 1);
    return copy && bytes ? memcpy(copy, source, bytes) : copy;
}

void mc_arena_free(arena *pool) {
    while (pool->last) {
        struct arena_block *previous = pool->last->previous;
        free(pool->last);
        pool->last = previous;
    }
}
