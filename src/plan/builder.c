#include "plan/builder.h"

#include "error.h"
#include "kernels/catalogue.h"
#include "kernels/launch.h"
#include "plan/script.h"
#include "plan/timeline.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 512, MOST_JOB_MEGABYTES = 512 };

static char *extend(builder *b, size_t size, size_t alignment) {
    const size_t first = (b->size + alignment - 1) / alignment * alignment, end = first + size;
    if (b->status == GPUMC_OK && end > (size_t)MOST_JOB_MEGABYTES << 20)
        b->status = mc_fail(GPUMC_FAILED, "its tables need over %d MB; use fewer steps or assets",
                            MOST_JOB_MEGABYTES);
    if (b->status == GPUMC_OK && (!b->bytes || end > b->capacity)) {
        const size_t capacity = end + b->capacity / 2 + FIRST_CAPACITY;
        char *bytes = realloc(b->bytes, capacity);
        if (!bytes) {
            b->status = mc_out_of_memory();
            return nullptr;
        }
        b->bytes = bytes;
        b->capacity = capacity;
    }
    if (b->status != GPUMC_OK)
        return nullptr;
    memset(b->bytes + b->size, 0, first - b->size);
    b->size = end;
    return b->bytes + first;
}

uint32_t mc_put_bytes(builder *b, const void *bytes, size_t size) {
    char *target = extend(b, size, JOB_ALIGNMENT);
    if (target && bytes)
        memcpy(target, bytes, size);
    else if (target)
        memset(target, 0, size);
    return target ? (uint32_t)(target - b->bytes) : 0;
}

void mc_set_reals(builder *b, uint32_t offset, const void *doubles, size_t size) {
    char *target = b->bytes + offset;
    if (b->how->single) {
        for (size_t k = 0; k < size / sizeof(double); k++) {
            double value;
            memcpy(&value, (const char *)doubles + k * sizeof value, sizeof value);
            ((float *)target)[k] = (float)value;
        }
    } else {
        memcpy(target, doubles, size);
    }
}

uint32_t mc_add_reals(builder *b, const void *doubles, size_t size) {
    const char *target = extend(b, b->how->single ? size / 2 : size, 1);
    if (!target)
        return 0;
    const uint32_t offset = (uint32_t)(target - b->bytes);
    mc_set_reals(b, offset, doubles, size);
    return offset;
}

uint32_t mc_put_reals(builder *b, const void *doubles, size_t size) {
    extend(b, 0, JOB_ALIGNMENT);
    return mc_add_reals(b, doubles, size);
}

void *mc_scratch(builder *b, size_t count, size_t size) {
    void *memory = b->status == GPUMC_OK ? mc_arena_take(&b->scratch, count, size) : nullptr;
    if (!memory && b->status == GPUMC_OK)
        b->status = mc_out_of_memory();
    return memory;
}

/* A basket never compares prices, so each can start at exactly 1. */
double mc_asset_unit(const contract *trade, const method *how, int i) {
    if (is_script(trade))
        return trade->assets[i].initial;
    return how->payoff == basket_payoff ? trade->assets[i].spot : how->scale;
}

double *mc_step_times(builder *b) {
    double *times = mc_scratch(b, (size_t)method_steps(b->how) + 1, sizeof *times);
    if (times)
        mc_timeline_times(b->how, b->start, times);
    return times;
}
