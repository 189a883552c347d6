#include "plan/moments.h"

#include "market/curves.h"
#include "market/surface.h"

#include <math.h>

double mc_log_discount_between(const contract *trade, double from, double to) {
    if (!trade->log_discounts.count)
        return -trade->rate * (to - from);
    return mc_log_discount(&trade->log_discounts, 0, to) - mc_log_discount(&trade->log_discounts, 0, from);
}

double mc_log_growth(const contract *trade, const asset *underlying, double from, double to) {
    return -mc_log_discount_between(trade, from, to) - underlying->dividend * (to - from);
}

double mc_jump_growth(const asset *underlying) {
    const double log_mean = underlying->jump_mean + underlying->jump_vol * underlying->jump_vol / 2;
    return underlying->jump_rate > 0 ? underlying->jump_rate * expm1(log_mean) : 0;
}

double mc_discount_dividends(const contract *trade, const asset *underlying, const series *dividends,
                             double time) {
    double value = 0;
    for (size_t k = dividends->count; k > 0 && dividends->times[k - 1] > time; k--)
        value +=
            dividends->values[k - 1] * exp(-mc_log_growth(trade, underlying, time, dividends->times[k - 1]));
    return value;
}

double mc_get_escrow_value(const contract *trade, const asset *underlying, double time) {
    return mc_discount_dividends(trade, underlying, &underlying->escrow.dividends, time);
}

double mc_dividends_to_come(const contract *trade, const asset *underlying, double time) {
    return mc_discount_dividends(trade, underlying, &underlying->cash_dividends, time);
}

bool mc_has_escrow(const contract *trade, double time) {
    bool found = false;
    for (const asset *a = trade->assets; a < trade->assets + trade->asset_count; a++) {
        const series *dividends = &a->escrow.dividends;
        found |= !a->escrow.is_deducted && dividends->count && dividends->times[dividends->count - 1] > time;
    }
    return found;
}

double mc_decayed_time(double rate, double time) {
    return rate * time > 1e-15 ? -expm1(-rate * time) / rate : time;
}

static double variance_until(const contract *trade, const asset *underlying, double time) {
    if (has_stochastic_variance(trade)) {
        const double early = mc_decayed_time(underlying->kappa, time);
        return underlying->v0 * early + underlying->theta * fmax(time - early, 0);
    }
    if (trade->model == MODEL_LOCAL_VOL && underlying->surface)
        return mc_surface_total_variance(underlying->surface, time, 0);
    if (!underlying->implied_vols.count)
        return underlying->vol * underlying->vol * time;
    return mc_total_variance(
        underlying->escrow.vols.count ? &underlying->escrow.vols : &underlying->implied_vols, time);
}

double mc_diffusion_variance(const contract *trade, const asset *underlying, double time) {
    /* Theta's scenarios may start just before today. */
    if (time <= 0)
        return time < 0 ? -variance_until(trade, underlying, -time) : 0;
    return variance_until(trade, underlying, time);
}

double mc_variance_between(const contract *trade, const asset *underlying, double from, double to) {
    return fmax(0, mc_diffusion_variance(trade, underlying, to) -
                       mc_diffusion_variance(trade, underlying, from));
}

double mc_jump_variance(const asset *underlying, double time) {
    return underlying->jump_rate * time *
           (underlying->jump_mean * underlying->jump_mean + underlying->jump_vol * underlying->jump_vol);
}

double mc_largest_variance(const contract *trade, double time) {
    double largest = 0;
    for (const asset *a = trade->assets; a < trade->assets + trade->asset_count; a++)
        largest = fmax(largest, mc_diffusion_variance(trade, a, time) + mc_jump_variance(a, time));
    return largest;
}
