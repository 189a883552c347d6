/* A thread's indices, derived from the back end's three-dimensional ones. Include gpu.h. */
#ifndef GPU_INDEX_H
#define GPU_INDEX_H

#include "gpu_qualifiers.h"

#if GPU_DEVICE_CODE
#include "gpu_block.h"
#else
#include "gpu_block_cpu.h"
#endif

GPU_FUNCTION uint32_t gpu_thread_index(void) {
    return gpu_get_thread_index_3d().x;
}

GPU_FUNCTION uint32_t gpu_block_index(void) {
    return gpu_get_block_index_3d().x;
}

GPU_FUNCTION uint32_t gpu_block_size(void) {
    return gpu_get_block_size_3d().x;
}

GPU_FUNCTION uint32_t gpu_grid_size(void) {
    return gpu_get_grid_size_3d().x;
}

/* The linear index in the block, in which x varies fastest. Consecutive ranks form a warp. */
GPU_FUNCTION uint32_t gpu_get_thread_rank(void) {
    const gpu_dim3 index = gpu_get_thread_index_3d(), size = gpu_get_block_size_3d();
    return index.x + size.x * (index.y + size.y * index.z);
}

GPU_FUNCTION uint32_t gpu_get_thread_count(void) {
    const gpu_dim3 size = gpu_get_block_size_3d();
    return size.x * size.y * size.z;
}

GPU_FUNCTION uint32_t gpu_get_warp_index(void) {
    return gpu_get_thread_rank() / gpu_get_warp_size();
}

GPU_FUNCTION uint32_t gpu_get_lane_index(void) {
    return gpu_get_thread_rank() % gpu_get_warp_size();
}

/* The lanes in this warp: fewer than the warp size only in the last warp of a block. */
GPU_FUNCTION uint32_t gpu_get_lane_count(void) {
    const uint32_t remaining = gpu_get_thread_count() - gpu_get_warp_index() * gpu_get_warp_size();
    return remaining < gpu_get_warp_size() ? remaining : gpu_get_warp_size();
}

#endif
