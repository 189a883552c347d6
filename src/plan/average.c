#include "plan/average.h"

#include "normal_law.h"
#include "plan/moments.h"

#include <math.h>

double mc_settled_average(const contract *trade) {
    double sum = 0;
    for (size_t k = 0; k < trade->past_count; k++)
        sum += trade->past_fixings[k];
    return sum / (double)(trade->fixing_count + trade->past_count);
}

double mc_forward_average(const contract *trade, double start) {
    double sum = 0;
    for (size_t k = 0; k < trade->fixing_count; k++)
        sum += exp(mc_log_growth(trade, trade->assets, start, trade->fixings[k]));
    return trade->assets->spot * sum * fixing_weight(trade);
}

static double variance_to(const contract *trade, double start, size_t fixing) {
    return mc_diffusion_variance(trade, trade->assets, trade->fixings[fixing]) -
           mc_diffusion_variance(trade, trade->assets, start);
}

curran_control mc_curran_layer(const contract *trade, double start) {
    const asset *underlying = trade->assets;
    const double count = (double)trade->fixing_count;
    double mean = 0, mean_square = 0, variance = 0;
    for (size_t k = 0; k < trade->fixing_count; k++) {
        const double own = variance_to(trade, start, k);
        const double centre = mc_log_growth(trade, underlying, start, trade->fixings[k]) - own / 2;
        mean += centre / count;
        mean_square += (centre * centre + own) / count;
        variance += own * (2 * (count - (double)k) - 1) / (count * count);
    }
    const double strike = (trade->strike - mc_settled_average(trade)) / (fixing_weight(trade) * count);
    curran_control control = {.log_mean = log(underlying->spot) + mean, .log_deviation = sqrt(variance)};
    control.threshold = (log(strike / underlying->spot) - mean) / control.log_deviation;
    /* The arithmetic average exceeds the geometric by about half the fixings' dispersion. */
    control.depth = 0.65 * fmax(mean_square - mean * mean - variance, 1e-12) / control.log_deviation;
    return control;
}

curran_control mc_curran_control(const contract *trade, double start, double *loadings) {
    curran_control control = mc_curran_layer(trade, start);
    const double count = (double)trade->fixing_count, side = trade->side;
    double earlier = 0, paid = 0;
    for (size_t k = 0; k < trade->fixing_count; k++) {
        const double own = variance_to(trade, start, k);
        loadings[k] = (earlier + own * (count - (double)k)) / (count * control.log_deviation);
        earlier += own;
        paid += exp(mc_log_growth(trade, trade->assets, start, trade->fixings[k])) *
                chance_below(side * (loadings[k] - control.threshold));
    }
    const double strike = trade->strike - mc_settled_average(trade);
    control.mean = side * (fixing_weight(trade) * trade->assets->spot * paid -
                           strike * chance_below(-side * control.threshold));
    return control;
}
