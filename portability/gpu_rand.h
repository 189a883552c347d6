/* Random numbers in a kernel, from Philox4x32-10: cuRAND's, hipRAND's or, in plain C, the layer's own.
 *
 * A seed has 2^64 subsequences, and `offset` skips words within one. The words are the same on every back
 * end. The vendors convert them differently, so the conversions here serve all three. */
#ifndef GPU_RAND_H
#define GPU_RAND_H

#include "gpu_math.h"
#include "gpu_philox.h"

#if !GPU_DEVICE_CODE
#include "gpu_rand_cpu.h"
#define GPU_RAND_API(name) gpu_cpu_rand##name
typedef gpu_cpu_rand_generator gpu_rand_generator;
#else

#ifdef GPU_BACKEND_HIP
#include <hiprand/hiprand_kernel.h>
#define GPU_RAND_API(name) hiprand##name
#else
#include <curand_kernel.h>
#define GPU_RAND_API(name) curand##name
#endif

typedef GPU_RAND_API(StatePhilox4_32_10_t) gpu_rand_generator;

#endif

typedef struct {
    gpu_rand_generator generator;
    double spare_double; /* the Box-Muller transform makes normals in pairs */
    float spare_float;
    bool has_spare_double, has_spare_float;
} gpu_rand_state;

typedef struct {
    float x, y, z, w;
} gpu_float4;

GPU_FUNCTION void gpu_rand_init(gpu_rand_state *state, uint64_t seed, uint64_t subsequence, uint64_t offset) {
    GPU_RAND_API(_init)(seed, subsequence, offset, &state->generator);
    state->spare_double = state->spare_float = 0;
    state->has_spare_double = state->has_spare_float = false;
}

GPU_FUNCTION uint32_t gpu_rand_word(gpu_rand_state *state) {
    return GPU_RAND_API()(&state->generator);
}

GPU_FUNCTION gpu_words gpu_rand_word4(gpu_rand_state *state) {
#if GPU_DEVICE_CODE
    const uint4 drawn = GPU_RAND_API(4)(&state->generator);
    const gpu_words words = {drawn.x, drawn.y, drawn.z, drawn.w};
#else
    gpu_words words;
    words.x = gpu_rand_word(state);
    words.y = gpu_rand_word(state);
    words.z = gpu_rand_word(state);
    words.w = gpu_rand_word(state);
#endif
    return words;
}

/* ---- Conversions, which follow cuRAND's ---- */

GPU_FUNCTION float gpu_rand_convert_float(uint32_t word) {
    return (float)word * 0x1p-32F + 0x1p-33F;
}

GPU_FUNCTION double gpu_rand_convert_double(uint32_t low, uint32_t high) {
    return (double)(low ^ (uint64_t)high << 21) * 0x1p-53 + 0x1p-54;
}

/* Returns one normal, and stores another. The signed angle is within the range of gpu_fast_sin. */
GPU_FUNCTION float gpu_rand_convert_normals(uint32_t radius_word, uint32_t angle_word, float *second) {
    const float radius = gpu_fast_sqrt(-2 * logf(gpu_rand_convert_float(radius_word)));
    const float angle = (float)(int32_t)angle_word * (3.14159265F * 0x1p-31F);
    *second = radius * gpu_fast_cos(angle);
    return radius * gpu_fast_sin(angle);
}

/* ---- Uniforms in (0, 1] ---- */

GPU_FUNCTION float gpu_rand_uniform(gpu_rand_state *state) {
    return gpu_rand_convert_float(gpu_rand_word(state));
}

GPU_FUNCTION gpu_float4 gpu_rand_uniform4(gpu_rand_state *state) {
    const gpu_words words = gpu_rand_word4(state);
    const gpu_float4 uniforms = {gpu_rand_convert_float(words.x), gpu_rand_convert_float(words.y),
                                 gpu_rand_convert_float(words.z), gpu_rand_convert_float(words.w)};
    return uniforms;
}

GPU_FUNCTION double gpu_rand_uniform_double(gpu_rand_state *state) {
    const uint32_t low = gpu_rand_word(state);
    return gpu_rand_convert_double(low, gpu_rand_word(state));
}

/* ---- Standard normals ---- */

GPU_FUNCTION float gpu_rand_normal(gpu_rand_state *state) {
    state->has_spare_float = !state->has_spare_float;
    if (!state->has_spare_float)
        return state->spare_float;
    const uint32_t radius_word = gpu_rand_word(state);
    return gpu_rand_convert_normals(radius_word, gpu_rand_word(state), &state->spare_float);
}

GPU_FUNCTION gpu_float4 gpu_rand_normal4(gpu_rand_state *state) {
    const gpu_words words = gpu_rand_word4(state);
    gpu_float4 normals;
    normals.x = gpu_rand_convert_normals(words.x, words.y, &normals.y);
    normals.z = gpu_rand_convert_normals(words.z, words.w, &normals.w);
    return normals;
}

GPU_FUNCTION double gpu_rand_normal_double(gpu_rand_state *state) {
    state->has_spare_double = !state->has_spare_double;
    if (!state->has_spare_double)
        return state->spare_double;
    const gpu_words words = gpu_rand_word4(state);
    const double radius = sqrt(-2 * log(gpu_rand_convert_double(words.x, words.y)));
    const double half_turns = 2 * gpu_rand_convert_double(words.z, words.w);
    double sine, cosine;
#if GPU_DEVICE_CODE
    sincospi(half_turns, &sine, &cosine);
#else
    sine = sin(3.14159265358979324 * half_turns);
    cosine = cos(3.14159265358979324 * half_turns);
#endif
    state->spare_double = radius * cosine;
    return radius * sine;
}

#endif
