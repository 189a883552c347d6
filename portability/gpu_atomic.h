/* Relaxed atomic operations on global or shared memory. Each update returns the old value. Include gpu.h. */
#ifndef GPU_ATOMIC_H
#define GPU_ATOMIC_H

#include "gpu_math.h"

/* NOLINTBEGIN(bugprone-macro-parentheses,readability-non-const-parameter): `type` is a type */
#if GPU_DEVICE_CODE
#define GPU_DEFINE_INTEGER_ATOMICS(suffix, type, vendor_type)                                                \
    GPU_FUNCTION type gpu_atomic_load_##suffix(const type *address) {                                        \
        return *(const volatile type *)address;                                                              \
    }                                                                                                        \
    GPU_FUNCTION type gpu_atomic_add_##suffix(type *address, type value) {                                   \
        return atomicAdd((vendor_type *)address, (vendor_type)value);                                        \
    }                                                                                                        \
    GPU_FUNCTION type gpu_atomic_compare_exchange_##suffix(type *address, type expected, type desired) {     \
        return atomicCAS((vendor_type *)address, (vendor_type)expected, (vendor_type)desired);               \
    }
#else
#define GPU_DEFINE_INTEGER_ATOMICS(suffix, type, vendor_type)                                                \
    GPU_FUNCTION type gpu_atomic_load_##suffix(const type *address) {                                        \
        return __atomic_load_n(address, __ATOMIC_RELAXED);                                                   \
    }                                                                                                        \
    GPU_FUNCTION type gpu_atomic_add_##suffix(type *address, type value) {                                   \
        return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);                                         \
    }                                                                                                        \
    GPU_FUNCTION type gpu_atomic_compare_exchange_##suffix(type *address, type expected, type desired) {     \
        __atomic_compare_exchange_n(address, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
        return expected;                                                                                     \
    }
#endif
GPU_DEFINE_INTEGER_ATOMICS(u32, uint32_t, unsigned int)
GPU_DEFINE_INTEGER_ATOMICS(u64, uint64_t, unsigned long long)

/* Stores `update`, an expression in `old` and `value`. The loop compares bits, so that a NaN cannot hang it.
 */
#define GPU_DEFINE_FLOATING_ATOMIC(operation, type, bit_count, update)                                       \
    GPU_FUNCTION type gpu_atomic_##operation##_##type(type *address, type value) {                           \
        uint##bit_count##_t *word = (uint##bit_count##_t *)address;                                          \
        for (uint##bit_count##_t expected = gpu_atomic_load_u##bit_count(word);;) {                          \
            const type old = gpu_bits_##type(expected);                                                      \
            const uint##bit_count##_t found =                                                                \
                gpu_atomic_compare_exchange_u##bit_count(word, expected, gpu_##type##_bits(update));         \
            if (found == expected)                                                                           \
                return old;                                                                                  \
            expected = found;                                                                                \
        }                                                                                                    \
    }
GPU_DEFINE_FLOATING_ATOMIC(min, float, 32, fminf(old, value))
GPU_DEFINE_FLOATING_ATOMIC(max, float, 32, fmaxf(old, value))
GPU_DEFINE_FLOATING_ATOMIC(min, double, 64, fmin(old, value))
GPU_DEFINE_FLOATING_ATOMIC(max, double, 64, fmax(old, value))

#if GPU_DEVICE_CODE
GPU_FUNCTION float gpu_atomic_add_float(float *address, float value) {
    return atomicAdd(address, value);
}

GPU_FUNCTION double gpu_atomic_add_double(double *address, double value) {
    return atomicAdd(address, value);
}
#else
GPU_DEFINE_FLOATING_ATOMIC(add, float, 32, old + value)
GPU_DEFINE_FLOATING_ATOMIC(add, double, 64, old + value)
#endif
/* NOLINTEND(bugprone-macro-parentheses,readability-non-const-parameter) */

#endif
