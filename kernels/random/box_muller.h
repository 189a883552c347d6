/* The angles that single-precision paths give to the layer's Box-Muller transform. */
#ifndef GPUMC_BOX_MULLER_H
#define GPUMC_BOX_MULLER_H

#include "kernels/maths/elementary.h"

typedef REAL_NAME(normal_pair) normal_pair;

#if REAL_BITS == 32

/* One word gives two pairs their angles, 16 bits each. A word drawn once a path turns that grid by part of a
 * cell, so that each angle is uniform. */
GPU_FUNCTION real angle_offset(uint32_t word) {
    return (real)(int32_t)(word >> 1) * (GPU_PI_FLOAT * R(0x1p-47));
}

GPU_FUNCTION real grid_angle(uint32_t word, bool second, real offset) {
    return second ? (real)(int32_t)(word & 0xffff) * (GPU_PI_FLOAT * R(0x1p-16)) + (offset - GPU_PI_FLOAT / 2)
                  : (real)(int32_t)(word & 0xffff0000) * (GPU_PI_FLOAT * R(0x1p-32)) + offset;
}

#endif

#endif
