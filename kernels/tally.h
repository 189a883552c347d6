/* Sums of payoffs in fixed point. Integer addition is exact, so no grid, thread count, device count or rank
 * count can change a bit of the result. */
#ifndef GPUMC_TALLY_H
#define GPUMC_TALLY_H

#include "gpu_exact_sum.h"
#include "kernels/job.h"

/* With values under TALLY_LIMIT, no word overflows in TALLY_POINTS points of all the replicates. */
#define TALLY_LIMIT 0x1p21
enum { TALLY_POINTS = 1 << 15 };

/* The value of 1 in each word. */
#define SUM_HIGH_UNIT 0x1p-21
#define SUM_LOW_UNIT 0x1p-63
#define SQUARE_HIGH_UNIT 1.0
#define SQUARE_MIDDLE_UNIT 0x1p-42
#define SQUARE_LOW_UNIT 0x1p-84

enum { SUM_HIGH, SUM_LOW, SQUARE_HIGH, SQUARE_MIDDLE, SQUARE_LOW, PATH_COUNTS, TALLY_FIELDS };
enum { REPLICATE_FIELDS = 2 };

/* PATH_COUNTS holds three counts. */
enum { PAYING_SHIFT = 0, TOO_LARGE_SHIFT = 21, NOT_FINITE_SHIFT = 42, COUNT_BITS = 21 };

/* The sums are kept by replicate, and the rest for all of them together. Words are signed. */
enum { TALLY_WORDS = REPLICATE_FIELDS * REPLICATES + TALLY_FIELDS - REPLICATE_FIELDS };

typedef struct {
    uint64_t words[TALLY_WORDS];
} tally;

GPU_FUNCTION int tally_word(int field, int replicate) {
    return field < REPLICATE_FIELDS ? field * REPLICATES + replicate
                                    : REPLICATE_FIELDS * REPLICATES + field - REPLICATE_FIELDS;
}

typedef struct {
    LANES_ALIGNED uint64_t of[TALLY_FIELDS][LANES];
} lane_tallies;

#define add_units gpu_add_fixed_point

GPU_FUNCTION void tallies_clear(lane_tallies *sums) {
    GPU_UNROLL
    for (int field = 0; field < TALLY_FIELDS; field++)
        EACH_LANE (l)
            sums->of[field][l] = 0;
}

GPU_FUNCTION void tallies_add(lane_tallies *sums, const lane_reals values) {
    EACH_LANE (l) {
        const double value = values[l], size = fabs(value);
        const uint64_t one = 1;
        const uint64_t fault = size < INFINITY ? one << TOO_LARGE_SHIFT : one << NOT_FINITE_SHIFT;
        sums->of[PATH_COUNTS][l] +=
            size < TALLY_LIMIT ? (size > SUM_LOW_UNIT ? one << PAYING_SHIFT : 0) : fault;
        add_units(&sums->of[SUM_LOW][l], add_units(&sums->of[SUM_HIGH][l], value, SUM_HIGH_UNIT),
                  SUM_LOW_UNIT);
        double rest = add_units(&sums->of[SQUARE_HIGH][l], value * value, SQUARE_HIGH_UNIT);
        rest = add_units(&sums->of[SQUARE_MIDDLE][l], rest, SQUARE_MIDDLE_UNIT);
        add_units(&sums->of[SQUARE_LOW][l], rest, SQUARE_LOW_UNIT);
    }
}

#endif
