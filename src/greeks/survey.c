#include "greeks/survey.h"

#include "error.h"
#include "plan/moments.h"

static gpumc_status begin_greek(pricing *p, survey *s, const char *name, bool is_list, bool by_asset,
                                size_t most) {
    s->greeks[s->greek_count] = (greek){name, is_list, by_asset, 0, ARENA_NEW(&p->pool, figure, most)};
    return s->greeks[s->greek_count++].figures ? GPUMC_OK : mc_out_of_memory();
}

static void add_derivative(survey *s, const probe *along, const probe *across) {
    greek *last = &s->greeks[s->greek_count - 1];
    s->derivatives[s->derivative_count++] = (derivative){along, across, &last->figures[last->count++]};
}

static gpumc_status add_slope(pricing *p, survey *s, input what) {
    probe *added = &s->probes[s->probe_count++];
    added->what = what;
    add_derivative(s, added, nullptr);
    return mc_bump_stencil(&p->trade, &s->how, s->style, what, &p->pool, &added->moves);
}

static gpumc_status add_slopes(pricing *p, survey *s, const char *name, input_kind kind) {
    const bool by_asset = kind != INPUT_RATE && kind != INPUT_TIME;
    const int count = by_asset ? p->trade.asset_count : 1;
    TRY(begin_greek(p, s, name, by_asset, by_asset, (size_t)count));
    for (int i = 0; i < count; i++)
        TRY(add_slope(p, s, (input){kind, i, -1}));
    return GPUMC_OK;
}

/* The spots' probes come first. Pairs are in the order of the correlation column. */
static gpumc_status add_pairs(pricing *p, survey *s, const char *name, bool of_spots) {
    const int n = p->trade.asset_count;
    TRY(begin_greek(p, s, name, true, false, (size_t)(n * (n - 1) / 2)));
    for (int i = 0; i < n; i++) {
        for (int j = i + 1; j < n; j++) {
            if (of_spots)
                add_derivative(s, &s->probes[i], &s->probes[j]);
            else
                TRY(add_slope(p, s, (input){INPUT_CORRELATION, i, j}));
        }
    }
    return GPUMC_OK;
}

static gpumc_status add_extras(pricing *p, survey *s, size_t expiries) {
    const contract *trade = &p->trade;
    const unsigned wanted = p->options->greeks;
    if ((wanted & GREEKS_CROSS_GAMMA) && trade->asset_count > 1)
        TRY(add_pairs(p, s, "cross_gamma", true));
    if ((wanted & GREEKS_CORRELATION) && trade->asset_count > 1)
        TRY(add_pairs(p, s, "d_correlation", false));
    if ((wanted & GREEKS_HESTON) && has_stochastic_variance(trade)) {
        TRY(add_slopes(p, s, "d_kappa", INPUT_KAPPA));
        TRY(add_slopes(p, s, "d_theta", INPUT_THETA));
        TRY(add_slopes(p, s, "d_xi", INPUT_XI));
        TRY(add_slopes(p, s, "d_rho", INPUT_RHO));
    }
    if ((wanted & GREEKS_VEGA_BY_EXPIRY) && expiries) {
        TRY(begin_greek(p, s, "vega_by_expiry", true, false, expiries));
        for (int i = 0; i < trade->asset_count; i++)
            for (size_t k = 0; k < mc_expiry_count(trade, &trade->assets[i]); k++)
                TRY(add_slope(p, s, (input){INPUT_VOL, i, (int)k}));
    }
    return GPUMC_OK;
}

gpumc_status mc_survey_list(pricing *p, survey *s) {
    const size_t n = (size_t)p->trade.asset_count;
    size_t expiries = 0;
    for (size_t i = 0; i < n; i++)
        expiries += mc_expiry_count(&p->trade, &p->trade.assets[i]);
    const size_t most = 3 * n + 2 + (p->options->greeks == GREEKS_STANDARD ? 0 : n * n + 4 * n + expiries);
    s->probes = ARENA_NEW(&p->pool, probe, most);
    s->derivatives = ARENA_NEW(&p->pool, derivative, most);
    if (!s->probes || !s->derivatives)
        return mc_out_of_memory();
    s->probe_count = s->derivative_count = s->greek_count = 0;
    TRY(add_slopes(p, s, "delta", INPUT_SPOT));
    TRY(begin_greek(p, s, "gamma", true, true, n));
    for (size_t i = 0; i < n; i++)
        add_derivative(s, &s->probes[i], &s->probes[i]);
    TRY(add_slopes(p, s, "vega", INPUT_VOL));
    TRY(add_slopes(p, s, "rho", INPUT_RATE));
    TRY(add_slopes(p, s, "theta", INPUT_TIME));
    return add_extras(p, s, expiries);
}
