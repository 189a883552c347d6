#include "price/sample.h"

gpumc_status mc_sample_start(sample *s, const scenario *state, const method *how, uint64_t wanted) {
    mc_sample_free(s);
    s->wanted = wanted;
    return mc_plan_build(state, how, &s->plan);
}

void mc_sample_free(sample *s) {
    mc_plan_free(&s->plan);
    *s = (sample){0};
}

void mc_sample_estimate(const sample *s, estimate *price) {
    estimate mean;
    mc_totals_estimate(&s->sums, &mean);
    *price = (estimate){.mean = s->plan.price.known};
    mc_estimate_add(price, s->plan.price.unit, &mean);
}

double mc_sample_get_deviation(const sample *s) {
    return fabs(s->plan.price.unit) * sqrt(mc_totals_variance(&s->sums));
}

uint64_t mc_round_paths(const method *how, double paths) {
    paths = fmin(fmax(paths, REPLICATES), MAX_PATHS);
    return how->sobol ? (uint64_t)exp2(ceil(log2(paths))) : points_of((uint64_t)paths) * REPLICATES;
}

double mc_paths_to_shrink(const method *how, uint64_t paths, double ratio) {
    if (!how->sobol)
        return (double)paths * fmax(1.1, 1.03 * ratio * ratio);
    return (double)paths * fmax(2, M_SQRT1_2 * pow(ratio, how->smoothness == VALUE_SMOOTH ? 0.8 : 1));
}
