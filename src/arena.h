/* Memory for things that die together. A zeroed arena is empty. */
#ifndef GPUMC_ARENA_H
#define GPUMC_ARENA_H

#include <stddef.h>

typedef struct {
    struct arena_block *last;
} arena;

/* Zeroed, aligned to 16 bytes; nullptr if memory has run out. */
void *mc_arena_take(arena *pool, size_t count, size_t size);
void *mc_arena_copy(arena *pool, const void *source, size_t bytes);
void mc_arena_free(arena *pool);

#define ARENA_NEW(pool, type, count) ((type *)mc_arena_take(pool, count, sizeof(type)))

#endif
