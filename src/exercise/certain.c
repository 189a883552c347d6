#include "exercise/certain.h"

#include "error.h"
#include "exercise/dates.h"
#include "exercise/tables.h"
#include "plan/moments.h"

/* As a share of the spot. */
static constexpr double SPOT_MOVE = 1e-4;

enum { SEARCH_ROUNDS = 64 };

typedef struct {
    double time, value;
} choice;

/* With `move` added to the spot of asset `moved`. */
static choice exercise_at(const contract *trade, int moved, double move, double time) {
    double highest = 0;
    for (int i = 0; i < trade->asset_count; i++) {
        const asset *a = &trade->assets[i];
        const double grown = (a->spot + (i == moved ? move : 0)) * exp(mc_log_growth(trade, a, 0, time));
        highest = fmax(highest, grown - mc_dividends_between(trade, a, 0, time));
    }
    return (choice){time, fmax(trade->side * (highest - trade->strike), 0) *
                              exp(mc_log_discount_between(trade, 0, time))};
}

static choice best_choice(const contract *trade, int moved, double move) {
    choice best = {0, mc_offer_today(trade) >= 0 ? exercise_at(trade, moved, move, 0).value : -1};
    double early = 0, late = trade->fixings[0];
    for (size_t k = 0; k < trade->fixing_count; k++) {
        const choice next = exercise_at(trade, moved, move, trade->fixings[k]);
        if (next.value >= best.value) {
            best = next;
            early = k ? trade->fixings[k - 1] : 0;
            late = trade->fixings[k + (k + 1 < trade->fixing_count)];
        }
    }
    if (trade->payoff != PAYOFF_AMERICAN)
        return best;
    for (int round = 0; round < SEARCH_ROUNDS; round++) {
        const double third = (late - early) / 3;
        if (exercise_at(trade, moved, move, early + third).value <
            exercise_at(trade, moved, move, late - third).value)
            early += third;
        else
            late -= third;
    }
    /* Rounding alone must not draw the choice away from today or from a dividend. */
    const choice between = exercise_at(trade, moved, move, early);
    return between.value > best.value + 1e-14 * (trade->strike + best.value) ? between : best;
}

/* An American's best date moves with the spot, which bends a value that is straight for any one date. */
static double gamma_of_choice(const contract *trade, int moved, double time) {
    const double move = SPOT_MOVE * trade->assets[moved].spot;
    double gain = 0;
    for (int side = -1; side <= 1; side += 2)
        gain +=
            best_choice(trade, moved, side * move).value - exercise_at(trade, moved, side * move, time).value;
    return gain / (move * move);
}

gpumc_status mc_exercise_if_certain(pricing *p) {
    contract *trade = &p->trade;
    if (!mc_has_early_exercise(trade) || trade->payoff == PAYOFF_USER ||
        mc_largest_variance(trade, trade->maturity) > 0)
        return GPUMC_OK;
    TRY(mc_exercise_schedule(trade, p->options, &p->pool));
    if (!trade->fixing_count)
        return GPUMC_OK;
    const double time = best_choice(trade, 0, 0).time;
    if (trade->payoff == PAYOFF_AMERICAN) {
        if (!(p->gammas_of_choice = ARENA_NEW(&p->pool, double, (size_t)trade->asset_count)))
            return mc_out_of_memory();
        for (int i = 0; i < trade->asset_count; i++)
            p->gammas_of_choice[i] = gamma_of_choice(trade, i, time);
    }
    mc_exercise_only_at(trade, time);
    return GPUMC_OK;
}
