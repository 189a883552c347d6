#include "run/totals.h"

#include <float.h>

static wide_sum signed_word(const tally *from, int field, int replicate) {
    return (int64_t)from->words[tally_word(field, replicate)];
}

static uint64_t path_count(const tally *from, int shift) {
    return from->words[tally_word(PATH_COUNTS, 0)] >> shift & ((1 << COUNT_BITS) - 1);
}

void mc_totals_add(totals *sums, const tally *more, uint64_t paths) {
    const wide_sum high_in_low_units = (int64_t)(SUM_HIGH_UNIT / SUM_LOW_UNIT);
    for (int r = 0; r < REPLICATES; r++)
        sums->sums[r] += signed_word(more, SUM_HIGH, r) * high_in_low_units + signed_word(more, SUM_LOW, r);
    for (int i = 0; i < 3; i++)
        sums->squares[i] += signed_word(more, SQUARE_HIGH + i, 0);
    sums->paths += paths;
    sums->paying += path_count(more, PAYING_SHIFT);
    sums->too_large += path_count(more, TOO_LARGE_SHIFT);
    sums->not_finite += path_count(more, NOT_FINITE_SHIFT);
}

static wide_sum whole_sum(const totals *sums) {
    wide_sum whole = 0;
    for (int r = 0; r < REPLICATES; r++)
        whole += sums->sums[r];
    return whole;
}

long double mc_totals_sum(const totals *sums) {
    return (long double)whole_sum(sums) * SUM_LOW_UNIT;
}

void mc_totals_estimate(const totals *sums, estimate *result) {
    const uint64_t each = sums->paths / REPLICATES, with_one_more = sums->paths % REPLICATES;
    const double replicates = each ? REPLICATES : (double)with_one_more;
    const double factor = sqrt(replicates / (replicates - 1)) * SUM_LOW_UNIT / (double)sums->paths;
    /* Quotient and remainder, so that equal replicates deviate by exactly 0. */
    const wide_sum whole = whole_sum(sums), quotient = whole / (wide_sum)sums->paths;
    const double fraction = (double)(whole - quotient * (wide_sum)sums->paths) / (double)sums->paths;
    result->mean = (double)(((long double)quotient + fraction) * SUM_LOW_UNIT);
    for (uint64_t r = 0; r < REPLICATES; r++) {
        const uint64_t paths = each + (r < with_one_more);
        result->deviations[r] =
            factor * ((double)(sums->sums[r] - quotient * paths) - fraction * (double)paths);
    }
}

double mc_totals_mean(const totals *sums) {
    return (double)mc_totals_sum(sums) / (double)sums->paths;
}

double mc_totals_variance(const totals *sums) {
    const long double paths = sums->paths, mean = mc_totals_sum(sums) / paths;
    const long double squares = (long double)sums->squares[0] * SQUARE_HIGH_UNIT +
                                (long double)sums->squares[1] * SQUARE_MIDDLE_UNIT +
                                (long double)sums->squares[2] * SQUARE_LOW_UNIT;
    const long double excess = squares / paths - mean * mean;
    /* Each square was rounded, so a constant leaves this much. */
    return (double)((excess > DBL_EPSILON * mean * mean ? excess : 0) * paths / (paths - 1));
}

void mc_estimate_add(estimate *sum, double factor, const estimate *term) {
    sum->mean += factor * term->mean;
    for (int r = 0; r < REPLICATES; r++)
        sum->deviations[r] += factor * term->deviations[r];
}

double mc_estimate_error(const estimate *value) {
    long double variance = 0;
    for (int r = 0; r < REPLICATES; r++)
        variance += (long double)value->deviations[r] * value->deviations[r];
    return (double)sqrtl(variance);
}

void mc_estimate_set_error(estimate *value, double error) {
    const double shown = mc_estimate_error(value);
    for (int r = 0; r < REPLICATES; r++)
        value->deviations[r] = shown > 0 ? value->deviations[r] / shown * error : error / sqrt(REPLICATES);
}
