/* Sum, min and max over a warp or a block, all of whose threads must make the same call. Every lane gets a
 * warp's result, and the thread of rank 0 gets a block's. Include gpu.h. */
#ifndef GPU_REDUCE_H
#define GPU_REDUCE_H

#include "gpu_index.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define GPU_DEFINE_WARP_REDUCTION(name, type, combine)                                                       \
    GPU_FUNCTION type gpu_warp_##name(type value) {                                                          \
        const uint32_t lane = gpu_get_lane_index(), lane_count = gpu_get_lane_count();                       \
        for (uint32_t offset = gpu_get_warp_size() / 2; offset > 0; offset /= 2) {                           \
            const type other = GPU_SHUFFLE(value, lane + offset, gpu_get_warp_size());                       \
            value = lane + offset < lane_count ? combine(value, other) : value;                              \
        }                                                                                                    \
        return GPU_SHUFFLE(value, 0, gpu_get_warp_size());                                                   \
    }

#if GPU_DEVICE_CODE
#define GPU_DEFINE_BLOCK_REDUCTION(name, type, combine)                                                      \
    GPU_FUNCTION type gpu_block_##name(type value) {                                                         \
        GPU_SHARED type partials[32];                                                                        \
        value = gpu_warp_##name(value);                                                                      \
        gpu_sync_block(); /* an earlier call may still be reading partials */                                \
        if (gpu_get_lane_index() == 0)                                                                       \
            partials[gpu_get_warp_index()] = value;                                                          \
        gpu_sync_block();                                                                                    \
        value = partials[0];                                                                                 \
        for (uint32_t warp = 1; warp * gpu_get_warp_size() < gpu_get_thread_count(); warp++)                 \
            value = combine(value, partials[warp]);                                                          \
        return value;                                                                                        \
    }
#else
#define GPU_DEFINE_BLOCK_REDUCTION(name, type, combine)                                                      \
    static inline type gpu_block_##name(type value) {                                                        \
        bool is_first;                                                                                       \
        type *partial = (type *)gpu_cpu_get_partial(&is_first);                                              \
        if (!partial)                                                                                        \
            return value;                                                                                    \
        return *partial = is_first ? value : combine(*partial, value);                                       \
    }
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#define GPU_ADD(a, b) ((a) + (b))
#define GPU_MIN(a, b) ((b) < (a) ? (b) : (a))
#define GPU_MAX(a, b) ((b) > (a) ? (b) : (a))

#define GPU_DEFINE_REDUCTION(name, type, combine)                                                            \
    GPU_DEFINE_WARP_REDUCTION(name, type, combine)                                                           \
    GPU_DEFINE_BLOCK_REDUCTION(name, type, combine)
#define GPU_DEFINE_REDUCTIONS(suffix, type, minimum, maximum)                                                \
    GPU_DEFINE_REDUCTION(sum_##suffix, type, GPU_ADD)                                                        \
    GPU_DEFINE_REDUCTION(min_##suffix, type, minimum)                                                        \
    GPU_DEFINE_REDUCTION(max_##suffix, type, maximum)
GPU_DEFINE_REDUCTIONS(i32, int32_t, GPU_MIN, GPU_MAX)
GPU_DEFINE_REDUCTIONS(u32, uint32_t, GPU_MIN, GPU_MAX)
GPU_DEFINE_REDUCTIONS(i64, int64_t, GPU_MIN, GPU_MAX)
GPU_DEFINE_REDUCTIONS(u64, uint64_t, GPU_MIN, GPU_MAX)
GPU_DEFINE_REDUCTIONS(float, float, fminf, fmaxf)
GPU_DEFINE_REDUCTIONS(double, double, fmin, fmax)

#endif
