#include "price/unseen.h"

#include "kernels/catalogue.h"
#include "normal_law.h"
#include "plan/moments.h"
#include "plan/timeline.h"

#include <float.h>

/* Of a kind of shock. With fewer, their spread says little. */
enum { ENOUGH_SHOCKS = 16 };

static double chance_above(double level, double mean, double variance) {
    return variance > 0 ? chance_below((mean - level) / sqrt(variance)) : 0;
}

/* Weighing paths by their price slows Heston's reversion by rho xi. */
static double weighted_variance(const contract *trade, const asset *a, double time) {
    const double reversion = a->kappa - a->rho * a->xi;
    if (!has_stochastic_variance(trade) || fabs(reversion * time) < 1e-6)
        return mc_diffusion_variance(trade, a, time);
    const double early = -expm1(fmin(-reversion * time, 100)) / reversion;
    return a->v0 * early + a->kappa * a->theta * fabs((time - early) / reversion);
}

/* That share is the chance of so high a price, once paths are weighed by their price. */
double mc_share_out_of_reach(const contract *trade, const method *how, const asset *a, double time,
                             double paths) {
    const double sampled = how->conditioned && how->lead_sampled > 0 ? how->lead_sampled : 1;
    const double diffusion = sampled * sampled * weighted_variance(trade, a, time);
    const double spread = a->jump_vol * a->jump_vol, size = a->jump_mean + spread;
    const double plain_jumps = a->jump_rate * time, jumps = plain_jumps * exp(a->jump_mean + spread / 2);
    return fmax(chance_above(log(paths), diffusion / 2 + jumps * (size - 1) + plain_jumps,
                             diffusion + jumps * (size * size + spread)),
                fmin(jumps, 1) * chance_above(log(paths), size, spread));
}

/* Whether what the kernels sum grows without limit with this asset. */
static bool is_unbounded(const contract *trade, const method *how, const asset *a) {
    const double side = how->flipped ? -trade->side : trade->side;
    switch (trade->payoff) {
    case PAYOFF_AVERAGE_STRIKE:
    case PAYOFF_LOOKBACK:
        return true;
    case PAYOFF_BARRIER:
        return side > 0 && (trade->knock_in || isinf(trade->upper));
    case PAYOFF_BERMUDAN:
    case PAYOFF_AMERICAN:
        return side > 0;
    case PAYOFF_WORST_OF:
        return side > 0 && trade->asset_count == 1;
    default:
        return side * a->weight > 0 && (how->payoff == basket_payoff || how->payoff == asian_payoff ||
                                        how->payoff == rainbow_payoff || how->payoff == exercise_payoff);
    }
}

/* For shocks to the log price that have `variance` in all, and the square `each`. One raises the
 * price by the share `gain` on average. */
static double share_in_rare_shocks(double variance, double each, double gain, double paths) {
    const double chance = each > 0 ? variance / each : 0;
    if (chance < DBL_EPSILON || chance * paths >= ENOUGH_SHOCKS)
        return 0;
    return fmax(sqrt(fmin(each, 1)), gain) * fmin(chance, sqrt(chance / paths));
}

/* A sample of widely spread jumps that lacks the largest also looks steady, so their own law gives the error.
 * The spread of those seen can be trusted only after many more than usual. */
static double share_in_wide_jumps(const asset *a, double time, double paths) {
    const double spread = a->jump_vol * a->jump_vol, seen = a->jump_rate * time * paths;
    if (seen < ENOUGH_SHOCKS || seen >= ENOUGH_SHOCKS * exp(2 * spread))
        return 0;
    const double share = fmin(a->jump_rate * time * exp(a->jump_mean + spread / 2), 1);
    return share * sqrt(fmin(expm1(spread) / seen, 1));
}

/* A variance that is small beside xi stays at zero but for rare bursts. */
static double share_in_jumps_and_bursts(const contract *trade, const asset *a, double time, double paths) {
    const double burst = has_stochastic_variance(trade) ? a->xi * mc_decayed_time(a->kappa, time) : 0;
    return share_in_rare_shocks(mc_jump_variance(a, time),
                                a->jump_mean * a->jump_mean + a->jump_vol * a->jump_vol,
                                expm1(a->jump_mean + a->jump_vol * a->jump_vol / 2), paths) +
           (burst > 0 ? share_in_rare_shocks(mc_diffusion_variance(trade, a, time), burst * burst, 0, paths)
                      : 0);
}

double mc_unseen_tails(const contract *trade, const method *how, double paths) {
    const double time = timeline_end(how);
    if (trade->model == MODEL_GBM && mc_largest_variance(trade, time) < 0.25)
        return 0;
    double sum = 0;
    for (const asset *a = trade->assets; a < trade->assets + trade->asset_count; a++) {
        const double held = fabs(a->weight) * a->spot * exp(fmax(mc_log_growth(trade, a, 0, time), 0));
        sum +=
            (trade->cash != 0 ? fabs(trade->cash) : held) * share_in_jumps_and_bursts(trade, a, time, paths);
        /* A price that is due only a few times in the sample may well not come. */
        if (is_unbounded(trade, how, a))
            sum += held * fmax(mc_share_out_of_reach(trade, how, a, time, paths / 4),
                               share_in_wide_jumps(a, time, paths));
    }
    return sum * exp(mc_log_discount_between(trade, 0, trade->maturity));
}
