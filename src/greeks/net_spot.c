#include "greeks/net_spot.h"

#include "plan/moments.h"

/* In years: shorter than any segment of a curve. */
static constexpr double SHORT_TIME = 1e-4;

/* The derivative of the escrow's value today in the rate or in time. */
static double differentiate_escrow(const contract *trade, const asset *a, input_kind kind) {
    if (kind == INPUT_TIME)
        return mc_get_escrow_value(trade, a, 0) * mc_log_growth(trade, a, 0, SHORT_TIME) / SHORT_TIME;
    const series *dividends = &a->escrow.dividends;
    double slope = 0;
    for (size_t k = 0; k < dividends->count; k++)
        slope -= dividends->times[k] * dividends->values[k] *
                 exp(-mc_log_growth(trade, a, 0, dividends->times[k]));
    return slope;
}

void mc_add_escrow_sensitivities(const contract *trade, survey *s) {
    for (probe *along = s->probes; along < s->probes + s->probe_count; along++) {
        const input_kind kind = along->what.kind;
        for (int i = 0; (kind == INPUT_RATE || kind == INPUT_TIME) && i < trade->asset_count; i++)
            if (trade->assets[i].escrow.is_deducted)
                mc_estimate_add(&along->slope, -differentiate_escrow(trade, &trade->assets[i], kind),
                                &s->probes[i].slope);
    }
}
