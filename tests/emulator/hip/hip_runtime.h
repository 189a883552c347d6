/* The part of HIP's kernel language that the layer uses, for a plain C++ compiler. */
#ifndef EMULATOR_HIP_RUNTIME_H
#define EMULATOR_HIP_RUNTIME_H

#include "../scheduler.h"

#include <math.h>
#include <string.h>

#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__ thread_local /* a block's fibers share a host thread */
#define __forceinline__ inline
#define __launch_bounds__(...)

struct dim3 : emulator_dim3 {
    dim3(uint32_t x, uint32_t y, uint32_t z) : emulator_dim3{x, y, z} {}
};

struct uint4 {
    uint32_t x, y, z, w;
};

/* Each thread's call copies the arguments, as a kernel's parameters are its own. */
template <class... Parameters, class... Arguments>
void hipLaunchKernelGGL(void (*kernel)(Parameters...), dim3 grid_size, dim3 block_size, size_t shared_bytes,
                        hipStream_t, Arguments... arguments) {
    const auto call = [&] { kernel(arguments...); };
    emulator_launch(
        grid_size, block_size, shared_bytes,
        [](const void *context) { (*static_cast<decltype(&call)>(context))(); }, &call);
}

inline const int warpSize = emulator_get_warp_size();

#define __syncthreads emulator_wait_for_block
#define __threadfence()
#define __popcll __builtin_popcountll
#define __ballot(predicate) emulator_exchange(predicate, EMULATOR_BALLOT, warpSize)

template <class T> T __shfl(T value, int lane, int width) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    bits = emulator_exchange(bits, lane & (width - 1), width);
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* One fiber runs at a time. */
template <class T> T atomicAdd(T *address, T value) {
    const T old = *address;
    *address += value;
    return old;
}

template <class T> T atomicCAS(T *address, T expected, T desired) {
    const T old = *address;
    *address = old == expected ? desired : old;
    return old;
}

#define __builtin_amdgcn_logf log2f
#define __builtin_amdgcn_exp2f exp2f
#define __builtin_amdgcn_sqrtf sqrtf
#define __builtin_amdgcn_rsqf(x) (1 / sqrtf(x))
#define __builtin_amdgcn_rcpf(x) (1 / (x))
#define __builtin_amdgcn_sinf(turns) ((float)sin(2 * M_PI * (turns)))
#define __builtin_amdgcn_cosf(turns) ((float)cos(2 * M_PI * (turns)))
#define __builtin_amdgcn_rsq(x) (1 / sqrt(x))
#define __builtin_amdgcn_rcp(x) (1 / (x))
#define sincospi(x, sine, cosine) sincos((x) * M_PI, sine, cosine)

#endif
