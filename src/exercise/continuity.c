#include "exercise/continuity.h"

#include "exercise/dates.h"

bool mc_has_continuity_correction(const contract *trade, const gpumc_options *options) {
    return trade->payoff == PAYOFF_AMERICAN && !options->steps;
}

/* Exercise for the sake of a dividend is on time. */
double mc_get_correction_time(const contract *trade, double from, double to) {
    return mc_is_at_ex_date(trade, to) ? 0 : CORRECTION_FRACTION * (to - from);
}
