/* Bytes that grow at the end. A zeroed buffer is empty; free(bytes) releases it. */
#ifndef GPUMC_INPUT_BUFFER_H
#define GPUMC_INPUT_BUFFER_H

#include "error.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *bytes;
    size_t size, capacity;
} buffer;

/* Makes room for `extra` bytes after `size`. */
static inline gpumc_status buffer_reserve(buffer *store, size_t extra) {
    if (store->bytes && store->capacity - store->size >= extra)
        return GPUMC_OK;
    size_t capacity = store->size + store->size / 2 + extra + 256;
    char *bytes = realloc(store->bytes, capacity);
    if (!bytes) {
        (void)mc_out_of_memory();
        return GPUMC_FAILED;
    }
    store->bytes = bytes;
    store->capacity = capacity;
    return GPUMC_OK;
}

static inline gpumc_status buffer_append(buffer *store, const void *bytes, size_t size) {
    TRY(buffer_reserve(store, size));
    memcpy(store->bytes + store->size, bytes, size);
    store->size += size;
    return GPUMC_OK;
}

#endif
