#include "greeks/twins.h"

#include "error.h"
#include "kernels/catalogue.h"
#include "kernels/twins/terms.h"
#include "plan/hedge_tables.h"
#include "plan/moments.h"

#include <stdlib.h>

static_assert(offsetof(lognormal_terms, drift) == 0 && offsetof(heston_terms, drift) == 0 &&
                  offsetof(heston_euler_terms, drift) == 0,
              "the rate's twin reads the drift of any model that it follows");

/* Outputs may be this many times a usual path's value. They are summed to 2^-34 of it. */
static constexpr double HEADROOM = 0x1p14;

/* An output measures a sum of changes in the price: its mean, `known`, and `share` of the unmoved output. */
typedef struct {
    double known, share;
} output;

typedef struct {
    double gain;
    conversion unmoved;
    output *outputs;
    int count;
} ledger;

typedef struct {
    const pricing *p;
    const survey *s;
    ledger *books;
    method how; /* of the twins, which need no bridge of their own */
    builder whole;
    twin_terms terms;
    double *gains;
} assembly;

/* Then a move of the spot or the rate multiplies each price by a factor that is not random. */
static bool moves_by_factors(const method *how) {
    return !how->has_dividends && how->model != euler_model && how->model != local_vol_model;
}

/* Taylor's series needs a value that is smooth on every path. A range is as rough as its roughest edge. */
static bool can_expand(const contract *trade, const method *how) {
    const int n = trade->asset_count;
    bool smooth = how->conditioned && how->model == lognormal_model;
    for (int i = 0; i < n; i++)
        smooth &= mc_diffusion_variance(trade, &trade->assets[i], trade->maturity) > 1e-8 &&
                  (how->payoff == basket_payoff || fabs(how->mixing[(ptrdiff_t)i * n]) > 0.2);
    return smooth;
}

static bool can_swap(const contract *trade, const method *how) {
    if ((payoff_needs(how->payoff) & (SEES_DATES | SEES_STEPS)) || !moves_by_factors(how))
        return false;
    return how->payoff != basket_payoff || !how->conditioned || can_expand(trade, how);
}

/* The root of a path's mean square value. */
static double usual_value(const pricing *p) {
    const totals *sums = &p->main.sums;
    return fabs(p->main.plan.price.unit) * hypot(sqrt(mc_totals_variance(sums)), mc_totals_mean(sums));
}

bool mc_twins_take(const pricing *p, survey *s) {
    method *how = &s->how;
    if (p->options->greeks != GREEKS_STANDARD || p->main.plan.code.user || p->trade.exercise ||
        how->draw == DRAW_FROM_VENDOR || p->how.certain || p->main.sums.paying < ENOUGH_PAYING ||
        !(usual_value(p) > 0))
        return false;
    /* Twins have no hedge, without which the price's paths are too few. */
    if (mc_can_hedge(&p->trade, how))
        return false;
    if (must_swap(p->trade.asset_count, how->model, how->payoff, how->has_jumps || how->has_dividends) &&
        !can_swap(&p->trade, how))
        return false;
    if (how->payoff == rainbow_payoff && how->conditioned) {
        /* Swaps lose the conditioning. For two assets that costs more than the scenarios do. */
        if (p->trade.asset_count <= 2 || is_rare(p, s))
            return false;
        how->conditioned = how->own_noise_integrated = false;
        how->lead_sampled = 1;
        how->wide_factor = 0;
        how->smoothness = VALUE_KINKED;
    }
    how->first_gap_apart = true;
    s->style.turns_time_back = true;
    s->rate_follows_spots = can_swap(&p->trade, how);
    return true;
}

static probe *probe_of(const pricing *p, const survey *s, int twin, int i) {
    const int n = p->trade.asset_count;
    return &s->probes[twin == TIME_TWIN   ? 2 * n + 1
                      : twin == RATE_TWIN ? 2 * n
                      : twin == VOL_TWIN  ? n + i
                                          : i];
}

static bool is_spot(int twin) {
    return twin == SPOT_TWIN || twin == OTHER_SPOT_TWIN;
}

static gpumc_status move(assembly *a, int twin, int i, int side, scenario *state) {
    const probe *along = probe_of(a->p, a->s, twin, i);
    return mc_bump(state, along->what, along->moves.moves[is_spot(twin) ? twin - SPOT_TWIN : side],
                   &a->whole.scratch);
}

/* A spot's outputs measure the change in price. The others measure the slope, times a move. */
static void enter(assembly *a, int twin, int i, int side, conversion moved) {
    const stencil *along = &probe_of(a->p, a->s, twin, i)->moves;
    const double weight =
        twin == UNMOVED || is_spot(twin) ? 0.5 : slope_weight(along, side) * along->moves[1];
    const conversion unmoved = a->books->unmoved;
    const int place = TWIN_OUTPUT(twin, i);
    const double gain = a->gains[side * a->books->count + place] = a->books->gain * weight * moved.unit;
    a->terms.limit = fmin(a->terms.limit, TWIN_LIMIT / fabs(gain));
    a->books->outputs[place].known += weight * (moved.known - unmoved.known);
    a->books->outputs[place].share += weight * (moved.unit - unmoved.unit) / unmoved.unit;
}

static gpumc_status add_job(assembly *a, const scenario *state, uint32_t *offset, conversion *price) {
    plan built;
    const gpumc_status status = mc_plan_build(state, &a->how, &built);
    if (status == GPUMC_OK)
        *offset = mc_put_bytes(&a->whole, built.code.job, built.code.bytes);
    *price = built.price;
    mc_plan_free(&built);
    return status;
}

static gpumc_status add_twin(assembly *a, int twin) {
    const int assets = twin == VOL_TWIN ? a->p->trade.asset_count : 1;
    conversion price = a->books->unmoved;
    for (int side = 0; side < SIDES; side++) {
        scenario state = {.trade = &a->p->trade};
        if (twin == UNMOVED || (is_spot(twin) && side > 0)) {
            a->terms.jobs[side][twin] = a->terms.jobs[0][twin];
        } else {
            for (int i = 0; i < assets; i++)
                TRY(move(a, twin, i, side, &state));
            TRY(add_job(a, &state, &a->terms.jobs[side][twin], &price));
        }
        for (int i = 0; i < assets; i++)
            enter(a, twin, i, side, price);
    }
    return GPUMC_OK;
}

static gpumc_status add_spot_swaps(assembly *a, int i) {
    for (int twin = SPOT_TWIN; twin <= OTHER_SPOT_TWIN; twin++) {
        scenario state = {.trade = &a->p->trade};
        TRY(move(a, twin, i, 0, &state));
        const double spot = a->p->trade.assets[i].spot, growth = (state.trade->assets[i].spot - spot) / spot;
        mc_add_reals(&a->whole, &(spot_move){log1p(growth), growth}, sizeof(spot_move));
        builder apart = {.trade = state.trade, .how = &a->how};
        const conversion price = mc_put_payoff_terms(&apart);
        free(apart.bytes);
        mc_arena_free(&apart.scratch);
        for (int side = 0; side < SIDES; side++)
            enter(a, twin, i, side, price);
    }
    return GPUMC_OK;
}

/* Replaces the unmoved job by one that starts with it, and holds its twins too. */
static gpumc_status assemble(assembly *a, program *code) {
    builder *whole = &a->whole;
    const size_t gain_count = SIDES * (size_t)a->books->count;
    a->gains = mc_scratch(whole, gain_count, sizeof(double));
    mc_put_bytes(whole, code->job, code->bytes);
    TRY(whole->status);
    for (int twin = UNMOVED; twin < (a->terms.swaps ? SPOT_TWIN : TWINS); twin++)
        TRY(add_twin(a, twin));
    a->terms.spot_moves = mc_put_bytes(whole, nullptr, 0);
    for (int i = 0; a->terms.swaps && i < a->p->trade.asset_count; i++)
        TRY(add_spot_swaps(a, i));
    a->terms.gains = mc_put_bytes(whole, a->gains, gain_count * sizeof(double));
    const uint32_t twins = mc_put_bytes(whole, &a->terms, sizeof a->terms);
    mc_put_bytes(whole, nullptr, 0);
    TRY(whole->status);
    free(code->job);
    code->job = (job *)whole->bytes;
    whole->bytes = nullptr;
    code->job->walk = WALK_WITH_TWINS;
    code->job->twins = twins;
    code->bytes = whole->size;
    code->extra_outputs = (size_t)a->books->count - 1;
    code->path_cost *= SIDES * a->terms.walkers;
    return GPUMC_OK;
}

static gpumc_status start(pricing *p, survey *s, uint64_t paths) {
    const bool swaps = s->rate_follows_spots;
    const int count = TWIN_OUTPUTS(swaps, p->trade.asset_count);
    TRY(mc_pricing_reset_others(p, 1));
    sample *all = p->others;
    TRY(mc_sample_start(all, &(scenario){.trade = &p->trade}, &s->how, paths));
    ledger *books = s->state = ARENA_NEW(&p->pool, ledger, 1);
    output *outputs = ARENA_NEW(&p->pool, output, (size_t)count);
    all->extra_sums = ARENA_NEW(&p->pool, totals, (size_t)count - 1);
    if (!books || !outputs || !all->extra_sums)
        return mc_out_of_memory();
    *books = (ledger){TWIN_LIMIT / HEADROOM / usual_value(p), all->plan.price, outputs, count};

    assembly a = {.p = p, .s = s, .books = books, .how = s->how, .whole = {.how = &s->how}};
    a.how.draw = DRAW_IN_ORDER;
    a.terms = (twin_terms){.swaps = swaps,
                           .expands = can_expand(&p->trade, &s->how),
                           .walkers = moves_by_factors(&s->how) ? SPOT_TWIN : TWINS,
                           .limit = INFINITY};
    const gpumc_status status = assemble(&a, &all->plan.code);
    free(a.whole.bytes);
    mc_arena_free(&a.whole.scratch);
    return status;
}

static estimate mean_of(const totals *sums, const ledger *books) {
    estimate raw, mean = {0};
    mc_totals_estimate(sums, &raw);
    mc_estimate_add(&mean, 1 / books->gain, &raw);
    return mean;
}

static estimate read_output(const pricing *p, const ledger *books, const estimate *unmoved, int place) {
    estimate value = mean_of(&p->others->extra_sums[place - 1], books);
    value.mean += books->outputs[place].known;
    mc_estimate_add(&value, books->outputs[place].share, unmoved);
    return value;
}

/* On final prices alone, a higher rate is the same as higher spots and a deeper discount. */
static void infer_rate(const pricing *p, const survey *s, estimate price) {
    estimate *slope = &probe_of(p, s, RATE_TWIN, 0)->slope;
    mc_estimate_add(slope, -p->trade.maturity, &price);
    for (int i = 0; i < p->trade.asset_count; i++)
        mc_estimate_add(slope, p->trade.maturity * p->trade.assets[i].spot, &s->probes[i].slope);
}

static void read_probes(const pricing *p, survey *s) {
    const ledger *books = s->state;
    estimate unmoved = mean_of(&p->others->sums, books);
    for (probe *along = s->probes; along < s->probes + s->probe_count; along++)
        along->slope = along->curvature = (estimate){0};
    for (int place = TIME_TWIN; place < books->count; place++) {
        const int i = s->rate_follows_spots && place >= VOL_TWIN ? (place - VOL_TWIN) / MOVES_AN_ASSET : 0;
        const int twin = place - MOVES_AN_ASSET * i;
        probe *along = probe_of(p, s, twin, i);
        const estimate value = read_output(p, books, &unmoved, place);
        if (is_spot(twin))
            add_change(along, twin - SPOT_TWIN, &value);
        else
            mc_estimate_add(&along->slope, 1 / along->moves.moves[1], &value);
    }
    unmoved.mean += books->unmoved.known;
    if (s->rate_follows_spots)
        infer_rate(p, s, unmoved);
}

const route mc_twins_route = {start, read_probes, SIDES};
