/* Turns a step's independent normals into the ones that the model wants, a few assets at a time. */
#ifndef GPUMC_MIXING_H
#define GPUMC_MIXING_H

#include "kernels/tile.h"

/* Each normal is loaded once for so many rows, whose sums stay in registers: on a CPU, in eight vectors. */
#if GPU_DEVICE_CODE
#define MIXED_AT_ONCE AT_MOST_ASSETS(MIXING_ROWS)
#else
#define MIXED_AT_ONCE AT_MOST_ASSETS((2 * __BIGGEST_ALIGNMENT__ + REAL_BITS - 1) / REAL_BITS)
#endif

/* The matrix is stored as [group of rows][column][row in group]. */
typedef struct __attribute__((aligned(16))) {
    real rows[MIXING_ROWS];
} mixing_column;

GPU_FUNCTION void mix_prices(const tile *t, int first, const lane_reals *z, asset_normals *mixed) {
    const mixing_column *group =
        JOB_TABLE(mixing_column, t->job, t->job->mixing) + (ptrdiff_t)(first / MIXING_ROWS * t->assets);
    const int skipped = MIXED_AT_ONCE == MIXING_ROWS ? 0 : first % MIXING_ROWS;
    /* Without a bridge the matrix is a Cholesky factor, whose upper half is 0 and whose first entry is 1. */
    const bool triangular = DRAW != DRAW_BY_BRIDGE, known = triangular && ASSET_CAPACITY == MIXED_AT_ONCE;
    const int columns = triangular && first + MIXED_AT_ONCE < t->assets ? first + MIXED_AT_ONCE : t->assets;
    lane_reals sums[MIXED_AT_ONCE];
    EACH_LANE (l) {
        EACH_UNROLLED (row, MIXED_AT_ONCE, MIXED_AT_ONCE)
            sums[row][l] = (known && row == 0 ? 1 : group->rows[skipped + row]) * z[0][l];
    }
    EACH_ASSET (column, columns) {
        EACH_UNROLLED (row, MIXED_AT_ONCE, MIXED_AT_ONCE) {
            if (column == 0 || (known && column > row))
                continue;
            const real factor = group[column].rows[skipped + row];
            EACH_LANE (l)
                sums[row][l] += factor * z[column][l];
        }
    }
    EACH_UNROLLED (row, MIXED_AT_ONCE, MIXED_AT_ONCE)
        EACH_LANE (l)
            mixed[row].price[l] = sums[row][l];
}

/* With a variance, the model wants the variance's normal and the part of the price's that is independent of
 * it. For one asset any independent pair will do; for several, they are a rotation of the correlated price
 * normal and the variance's own. */
GPU_FUNCTION void mix(const tile *t, int kinds, const step_normals *z, int first, asset_normals *mixed) {
    if (t->assets == 1) {
        EACH_LANE (l) {
            mixed->price[l] = z->of[0][l];
            mixed->variance[l] = kinds == 2 ? z->of[1][l] : 0;
        }
        return;
    }
    mix_prices(t, first, z->of, mixed);
    if (kinds == 1)
        return;
    EACH_MEMBER (k, MIXED_AT_ONCE, t->assets - first) {
        const real rho = t->asset[first + k].rho, complement = t->asset[first + k].rho_complement;
        EACH_LANE (l) {
            const real own = z->of[t->assets + first + k][l], correlated = mixed[k].price[l];
            mixed[k].price[l] = complement * correlated - rho * own;
            mixed[k].variance[l] = rho * correlated + complement * own;
        }
    }
}

#endif
