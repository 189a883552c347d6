/* Builds the table of gpu_sobol.h on the host. It holds 1.4 MB of data, so include it in one file. */
#ifndef GPU_SOBOL_TABLE_H
#define GPU_SOBOL_TABLE_H

#include "gpu_sobol.h"

#include <string.h>

/* For each dimension after the first: a primitive polynomial, then as many initial values as its degree. */
static const uint32_t gpu_sobol_joe_kuo[] = {
#include "joe-kuo-21201.inc"
};

static inline int gpu_sobol_get_degree(const uint32_t *record) {
    return 31 - __builtin_clz(record[0]);
}

/* Bratley and Fox's recurrence. */
static inline void gpu_sobol_compute_directions(const uint32_t *record, uint32_t *directions) {
    const int degree = gpu_sobol_get_degree(record);
    for (int bit = 0; bit < GPU_SOBOL_INDEX_BITS; bit++) {
        if (bit < degree) {
            directions[bit] = record[1 + bit] << (31 - bit);
            continue;
        }
        directions[bit] = directions[bit - degree] >> degree;
        for (int back = 1; back <= degree; back++)
            directions[bit] ^= record[0] >> (degree - back) & 1 ? directions[bit - back] : 0;
    }
}

/* `record` is NULL for the first dimension. */
static inline void gpu_sobol_fill_dimension(gpu_sobol_dimension *dimension, const uint32_t *record) {
    uint32_t directions[GPU_SOBOL_INDEX_BITS];
    for (int bit = 0; bit < GPU_SOBOL_INDEX_BITS; bit++)
        directions[bit] = 0x80000000U >> bit;
    if (record)
        gpu_sobol_compute_directions(record, directions);
    memset(dimension, 0, sizeof *dimension);
    for (int digit = 0; digit < GPU_SOBOL_DIGITS; digit++) {
        uint32_t *values = dimension->digits[digit];
        for (uint32_t value = 1; value < 1 << GPU_SOBOL_DIGIT_BITS; value++)
            values[value] = values[value & (value - 1)] ^
                            gpu_reverse_bits(directions[digit * GPU_SOBOL_DIGIT_BITS + __builtin_ctz(value)]);
    }
}

/* Fills table[first] to table[end - 1]. Returns false, and writes nothing, if end > GPU_SOBOL_MAX_DIMENSIONS.
 */
static inline bool gpu_sobol_fill_table(gpu_sobol_dimension *table, int first, int end) {
    if (end > GPU_SOBOL_MAX_DIMENSIONS)
        return false;
    const uint32_t *record = NULL;
    for (int dimension = 0; dimension < end; dimension++) {
        if (dimension >= first)
            gpu_sobol_fill_dimension(&table[dimension], record);
        record = record ? record + 1 + gpu_sobol_get_degree(record) : gpu_sobol_joe_kuo;
    }
    return true;
}

#endif
