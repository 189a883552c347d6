/* What a thread on a GPU knows of its block and grid, and how it works with the others. Include gpu.h. */
#ifndef GPU_BLOCK_H
#define GPU_BLOCK_H

#include "gpu_math.h"

GPU_FUNCTION gpu_dim3 gpu_get_thread_index_3d(void) {
    return gpu_make_dim3(threadIdx.x, threadIdx.y, threadIdx.z);
}

GPU_FUNCTION gpu_dim3 gpu_get_block_index_3d(void) {
    return gpu_make_dim3(blockIdx.x, blockIdx.y, blockIdx.z);
}

GPU_FUNCTION gpu_dim3 gpu_get_block_size_3d(void) {
    return gpu_make_dim3(blockDim.x, blockDim.y, blockDim.z);
}

GPU_FUNCTION gpu_dim3 gpu_get_grid_size_3d(void) {
    return gpu_make_dim3(gridDim.x, gridDim.y, gridDim.z);
}

GPU_FUNCTION uint32_t gpu_get_warp_size(void) {
    return warpSize;
}

GPU_FUNCTION void gpu_sync_block(void) {
    __syncthreads();
}

/* Orders this thread's reads and writes as other blocks see them. */
GPU_FUNCTION void gpu_memory_fence(void) {
    __threadfence();
}

extern __shared__ __attribute__((aligned(16))) char gpu_dynamic_shared_bytes[];

GPU_FUNCTION void *gpu_get_dynamic_shared(void) {
    return gpu_dynamic_shared_bytes;
}

/* GPU_SHUFFLE returns the `value` of lane `lane % width` in the caller's group of `width` lanes. CUDA ignores
 * mask bits past the end of a partial warp. */
#ifdef __HIP__
#define GPU_SHUFFLE(value, lane, width) __shfl(value, (int)(lane), (int)(width))
#define GPU_BALLOT(predicate) __ballot(predicate)
#else
#define GPU_SHUFFLE(value, lane, width) __shfl_sync(0xFFFFFFFFU, value, (int)(lane), (int)(width))
#define GPU_BALLOT(predicate) __ballot_sync(0xFFFFFFFFU, predicate)
#endif

/* The value held by thread `member` of this group of 32 neighbours, all of which must call this. */
GPU_FUNCTION float gpu_group_read(float value, int member) {
    return GPU_SHUFFLE(value, member, 32);
}

#endif
