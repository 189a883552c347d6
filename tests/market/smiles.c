#include "smiles.h"
#include <complex.h>
#include <math.h>
#include <stdio.h>

double flat_vol(const smile *self, double time, double log_strike) {
    (void)time, (void)log_strike;
    return self->level;
}

/* Gatheral and Jacquier's power law: free of arbitrage while convexity * (1 + |skew|) is at most 2. */
double ssvi_vol(const smile *self, double time, double log_strike) {
    double variance = self->level * self->level * time, rho = self->skew;
    double scaled = log_strike * self->convexity / sqrt(variance * (1 + variance));
    return self->level * sqrt((1 + rho * scaled + sqrt(pow(scaled + rho, 2) + 1 - rho * rho)) / 2);
}

/* The same raw SVI smile at every expiry. */
double svi_vol(const smile *self, double time, double log_strike) {
    (void)time;
    double offset = log_strike - 0.05;
    return sqrt(self->level * self->level + self->convexity * (self->skew * offset + hypot(offset, 0.15)));
}

/* Lewis's integral, with the variance starting at its long-run level. */
double heston_vol(const smile *self, double time, double log_strike) {
    enum { POINTS = 1500 };
    double variance = self->level * self->level, xi = self->convexity, kappa = self->reversion;
    double reach = 60 / sqrt(variance * time), integral = 0;
    for (int point = 0; point < POINTS; point++) {
        double root = (point + 0.5) / POINTS, u = reach * root * root * root;
        double complex b = kappa - I * self->skew * xi * (u - 0.5 * I),
                       d = csqrt(b * b + xi * xi * (u * u + 0.25));
        double complex g = (b - d) / (b + d), decay = cexp(-d * time);
        double complex exponent = kappa * ((b - d) * time - 2 * clog((1 - g * decay) / (1 - g))) +
                                  (b - d) * (1 - decay) / (1 - g * decay);
        integral += creal(cexp(variance / (xi * xi) * exponent - I * u * log_strike)) / (u * u + 0.25) * 3 *
                    reach * root * root / POINTS;
    }
    return black_vol(1, exp(log_strike), time, 1 - exp(log_strike / 2) * integral / M_PI);
}

double next_uniform(quote_sheet *sheet) {
    sheet->random_state = sheet->random_state * 6364136223846793005U + 1442695040888963407U;
    return ((double)(sheet->random_state >> 12) + 0.5) * 0x1p-52;
}

double log_strike_at(const smile *shape, double time, double z) {
    double log_strike = 0;
    for (int round = 0; round < 6; round++) {
        double deviation = shape->vol(shape, time, log_strike) * sqrt(time);
        log_strike = deviation * (z + deviation / 2);
    }
    return log_strike;
}

void add_expiry(quote_sheet *sheet, const smile *shape, double time, size_t count, double noise) {
    size_t row = sheet->count++;
    double lowest = log_strike_at(shape, time, -1.7 - 0.6 * next_uniform(sheet));
    double highest = log_strike_at(shape, time, 1.7 + 0.6 * next_uniform(sheet));
    for (size_t i = 0; i < count; i++) {
        double log_strike = count > 1 ? lowest + (highest - lowest) * (double)i / (double)(count - 1) : 0;
        double radius = sqrt(-2 * log(next_uniform(sheet)));
        sheet->strikes[row][i] = exp(log_strike);
        sheet->vols[row][i] =
            shape->vol(shape, time, log_strike) + noise * radius * cos(2 * M_PI * next_uniform(sheet));
    }
    (void)snprintf(sheet->labels[row], sizeof sheet->labels[row], "%.3gy", time);
    sheet->expiries[row] =
        (quoted_expiry){sheet->labels[row], time, 1, 0, count, sheet->strikes[row], sheet->vols[row]};
}

double black_call(double forward, double strike, double deviation) {
    double d1 = log(forward / strike) / deviation + deviation / 2;
    return (forward * erfc(-d1 * M_SQRT1_2) - strike * erfc((deviation - d1) * M_SQRT1_2)) / 2;
}

double black_vol(double forward, double strike, double time, double call) {
    double low = 0, high = 10;
    for (int round = 0; round < 50; round++) {
        double middle = (low + high) / 2;
        *(black_call(forward, strike, middle) < call ? &low : &high) = middle;
    }
    return low / sqrt(time);
}

static void take_step(const vol_surface *surface, double start, double end, double implicit,
                      call_prices *prices) {
    static double variances[SOLVER_NODES], ratios[SOLVER_NODES], loads[SOLVER_NODES];
    double h = prices->spacing, *calls = prices->calls;
    mc_surface_step_variances(surface, start, end, prices->first, h, SOLVER_NODES, variances);
    ratios[0] = 0;
    loads[0] = calls[0];
    double tilt = exp(h / 2);
    for (int i = 1; i < SOLVER_NODES - 1; i++) {
        double down = variances[i] / (2 * h * h) * tilt, up = variances[i] / (2 * h * h) / tilt;
        double change = down * (calls[i - 1] - calls[i]) + up * (calls[i + 1] - calls[i]);
        double pivot = 1 + implicit * (down + up - down * ratios[i - 1]);
        ratios[i] = implicit * up / pivot;
        loads[i] = (calls[i] + (1 - implicit) * change + implicit * down * loads[i - 1]) / pivot;
    }
    for (int i = SOLVER_NODES - 2; i > 0; i--)
        calls[i] = loads[i] + ratios[i] * calls[i + 1];
}

void solve_calls(const vol_surface *surface, double time, call_prices *prices) {
    enum { STEPS = 300, DAMPING_STEPS = 6 };
    double deviation = sqrt(mc_surface_total_variance(surface, time, 0));
    prices->spacing = 18 * deviation / (SOLVER_NODES - 1);
    prices->first = -12 * deviation;
    for (int i = 0; i < SOLVER_NODES; i++)
        prices->calls[i] = fmax(1 - exp(prices->first + i * prices->spacing), 0);
    double now = 0;
    size_t expiry = 0;
    for (int step = 1; step <= STEPS; step++) {
        double end = time * pow((double)step / STEPS, 2), implicit = step <= DAMPING_STEPS ? 1 : 0.5;
        for (; expiry < mc_surface_expiry_count(surface) && mc_surface_expiry_time(surface, expiry) < end;
             expiry++) {
            take_step(surface, now, mc_surface_expiry_time(surface, expiry), implicit, prices);
            now = mc_surface_expiry_time(surface, expiry);
        }
        take_step(surface, now, end, implicit, prices);
        now = end;
    }
}

double call_at(const call_prices *prices, double log_strike) {
    double place = (log_strike - prices->first) / prices->spacing, offset = place - round(place);
    const double *call = &prices->calls[lround(place)];
    return call[0] + offset * (call[1] - call[-1]) / 2 +
           offset * offset * (call[1] - 2 * call[0] + call[-1]) / 2;
}
