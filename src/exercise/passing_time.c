#include "exercise/passing_time.h"

#include "exercise/dates.h"
#include "kernels/catalogue.h"

#include <string.h>

static double first_time(const series *points) {
    return points->count ? points->times[0] : INFINITY;
}

double mc_squeeze_end(const contract *trade, const method *how) {
    const bool american = trade->payoff == PAYOFF_AMERICAN;
    /* The pricing equation gives such a Bermudan its theta. */
    const bool simple = trade->asset_count == 1 && how->model == lognormal_model && !how->has_jumps;
    if (how->payoff != exercise_payoff ||
        (!american && (simple || trade->fixings[0] * DENSE_DATES >= trade->maturity)))
        return 0;
    double limit = fmin(trade->maturity / (american ? 1 : 2), first_time(&trade->log_discounts));
    for (const asset *a = trade->assets; a < trade->assets + trade->asset_count; a++)
        limit = fmin(limit, first_time(&a->implied_vols));
    double end = 0;
    for (const gap *g = how->gaps; g < how->gaps + how->gap_count; g++) {
        if (g->end > limit || !g->observed || g->pays_dividend)
            break;
        end = g->end;
    }
    return end;
}

void mc_squeeze_dates(builder *b) {
    const double end = b->start != 0 ? mc_squeeze_end(b->trade, b->how) : 0;
    if (end == 0)
        return;
    contract *trade = mc_scratch(b, 1, sizeof *trade);
    method *how = mc_scratch(b, 1, sizeof *how);
    double *fixings = mc_scratch(b, b->trade->fixing_count, sizeof *fixings);
    gap *gaps = mc_scratch(b, b->how->gap_count, sizeof *gaps);
    if (!gaps)
        return;
    *trade = *b->trade;
    *how = *b->how;
    trade->fixings = memcpy(fixings, trade->fixings, trade->fixing_count * sizeof *fixings);
    how->gaps = memcpy(gaps, how->gaps, how->gap_count * sizeof *gaps);
    for (size_t k = 0; gaps[k].end < end; k++)
        gaps[k].end = fixings[k] = end - (end - gaps[k].end) * (1 - b->start / end);
    b->trade = trade;
    b->how = how;
}
