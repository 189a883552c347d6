#include "market/surface_parts.h"

#include "normal_law.h"

double mc_black_value(double log_strike, double deviation) {
    double distance = fabs(log_strike), growth = exp(distance / 2);
    return chance_below(deviation / 2 - distance / deviation) / growth -
           chance_below(-deviation / 2 - distance / deviation) * growth;
}

double mc_black_value_slope(double log_strike, double deviation) {
    double z = log_strike / deviation;
    return exp(-z * z / 2 - deviation * deviation / 8) / sqrt(2 * M_PI);
}

/* Newton's method on the log of the value, kept inside a bracket. A value that no deviation gives yields an
 * end of the bracket. */
double mc_black_deviation(double log_strike, double value, double guess) {
    double low = 1e-9, high = 20, deviation = fmin(fmax(guess, low), high);
    for (int round = 0; round < 60; round++) {
        double reached = mc_black_value(log_strike, deviation);
        double step = log(value / reached) * reached / mc_black_value_slope(log_strike, deviation);
        if (fabs(step) < 1e-7 * deviation)
            return deviation + step;
        if (reached < value)
            low = deviation;
        else
            high = deviation;
        deviation += step;
        if (!(deviation > low && deviation < high))
            deviation = sqrt(low * high);
    }
    return deviation;
}
