/* Votes and shuffles, for any warp size. Every lane of the warp must make the same call. Include gpu.h. */
#ifndef GPU_WARP_H
#define GPU_WARP_H

#include "gpu_index.h"

/* Bit i is the predicate of lane i. */
GPU_FUNCTION uint64_t gpu_ballot(bool predicate) {
    return GPU_BALLOT(predicate);
}

GPU_FUNCTION bool gpu_vote_any(bool predicate) {
    return gpu_ballot(predicate) != 0;
}

GPU_FUNCTION bool gpu_vote_all(bool predicate) {
    return !gpu_vote_any(!predicate);
}

GPU_FUNCTION uint32_t gpu_count_lanes(uint64_t ballot) {
#if GPU_DEVICE_CODE
    return __popcll(ballot);
#else
    return (uint32_t)__builtin_popcountll(ballot);
#endif
}

/* Counts the set bits below the caller's lane, which is its output index in a stream compaction. */
GPU_FUNCTION uint32_t gpu_count_lower_lanes(uint64_t ballot) {
    return gpu_count_lanes(ballot & (((uint64_t)1 << gpu_get_lane_index()) - 1));
}

/* A lane whose source is outside the warp gets its own value. */
#define GPU_DEFINE_SHUFFLES(suffix, type)                                                                    \
    GPU_FUNCTION type gpu_shuffle_##suffix(type value, uint32_t lane) {                                      \
        const uint32_t source = lane < gpu_get_lane_count() ? lane : gpu_get_lane_index();                   \
        return GPU_SHUFFLE(value, source, gpu_get_warp_size());                                              \
    }                                                                                                        \
    GPU_FUNCTION type gpu_shuffle_down_##suffix(type value, uint32_t offset) {                               \
        return gpu_shuffle_##suffix(value, gpu_get_lane_index() + offset);                                   \
    }                                                                                                        \
    GPU_FUNCTION type gpu_shuffle_up_##suffix(type value, uint32_t offset) {                                 \
        return gpu_shuffle_##suffix(value, gpu_get_lane_index() - offset);                                   \
    }                                                                                                        \
    GPU_FUNCTION type gpu_shuffle_xor_##suffix(type value, uint32_t lane_mask) {                             \
        return gpu_shuffle_##suffix(value, gpu_get_lane_index() ^ lane_mask);                                \
    }
GPU_DEFINE_SHUFFLES(i32, int32_t)
GPU_DEFINE_SHUFFLES(u32, uint32_t)
GPU_DEFINE_SHUFFLES(i64, int64_t)
GPU_DEFINE_SHUFFLES(u64, uint64_t)
GPU_DEFINE_SHUFFLES(float, float)
GPU_DEFINE_SHUFFLES(double, double)

#endif
