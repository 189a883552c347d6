#include "plan/plan.h"

#include "error.h"
#include "exercise/passing_time.h"
#include "exercise/tables.h"
#include "kernels/catalogue.h"
#include "plan/bridge.h"
#include "plan/correlation.h"
#include "plan/importance.h"
#include "plan/model_terms.h"
#include "plan/moments.h"
#include "plan/script.h"
#include "plan/timeline.h"
#include "run/watch.h"

#include <stdlib.h>

static const double *mixing_of(builder *b) {
    const contract *trade = b->trade;
    const int n = trade->asset_count;
    if (trade->correlation == b->how->correlation)
        return b->how->mixing;
    double *root = mc_scratch(b, (size_t)n * (size_t)n, sizeof *root);
    if (root && b->how->rotation)
        b->status = mc_rotated_root(n, trade->correlation, b->how->rotation, &b->scratch, root);
    else if (root)
        mc_cholesky(n, trade->correlation, root);
    return root;
}

/* The whole walk's loading on the lead normal, were the asset's motion the first factor itself. */
static double final_lead(const builder *b, const asset *a) {
    const method *how = b->how;
    if (!how->conditioned || b->trade->asset_count == 1 || how->gap_count == 0)
        return 0;
    /* A twin has no bridge of its own, and takes the normals of one that starts today. */
    const double bridge_start = how->draw == DRAW_BY_BRIDGE ? b->start : 0;
    double sum = 0, from = b->start, bridge_from = bridge_start;
    for (const gap *g = how->gaps; g < how->gaps + how->gap_count; from = bridge_from = g++->end)
        sum += sqrt(mc_variance_between(b->trade, a, from, g->end) * (g->end - bridge_from));
    return sum * sqrt((1 - how->lead_sampled * how->lead_sampled) / (timeline_end(how) - bridge_start));
}

static void put_assets(builder *b) {
    const int n = b->trade->asset_count;
    const double *mixing = mixing_of(b);
    if (!mixing)
        return;
    b->header.asset_terms = mc_put_bytes(b, nullptr, 0);
    for (int i = 0; i < n; i++) {
        const asset *a = &b->trade->assets[i];
        const double unit = mc_asset_unit(b->trade, b->how, i);
        const asset_terms terms = {.spot = a->spot / unit,
                                   .log_spot = log(a->spot / unit),
                                   .weight = a->weight * unit / b->how->scale,
                                   .final_lead = mixing[(ptrdiff_t)i * n] * final_lead(b, a),
                                   .v0 = a->v0,
                                   .rho = a->rho,
                                   .rho_complement = sqrt(1 - a->rho * a->rho),
                                   .jump_mean = a->jump_mean,
                                   .jump_vol = a->jump_vol};
        mc_add_reals(b, &terms, sizeof terms);
    }
    b->header.mixing = mc_put_bytes(b, nullptr, 0);
    for (int first = 0; n > 1 && first < n; first += MIXING_ROWS) {
        for (int column = 0; column < n; column++) {
            double rows[MIXING_ROWS] = {0};
            for (int i = first; i < n && i < first + MIXING_ROWS; i++)
                rows[i - first] = mixing[i * n + column];
            mc_add_reals(b, rows, sizeof rows);
        }
    }
}

/* Of the step from `from` to `to`. */
static uint32_t put_dividend_terms(builder *b, double from, double to) {
    const contract *trade = b->trade;
    const uint32_t offset = mc_put_bytes(b, nullptr, 0);
    for (int i = 0; i < trade->asset_count; i++) {
        const asset *a = &trade->assets[i];
        const double unit = mc_asset_unit(trade, b->how, i);
        dividend_terms terms = {0};
        for (size_t k = 0; k < a->cash_dividends.count; k++)
            if (a->cash_dividends.times[k] > from && a->cash_dividends.times[k] <= to)
                terms.amount += a->cash_dividends.values[k] / unit;
        if (!a->escrow.is_deducted) {
            terms.escrow_before = mc_get_escrow_value(trade, a, from) / unit;
            terms.escrow_after = terms.escrow_before * exp(mc_log_growth(trade, a, from, to));
        }
        mc_add_reals(b, &terms, sizeof terms);
    }
    return offset;
}

/* Then equal gaps have equal constants. */
static bool is_flat(const builder *b) {
    bool flat = !b->trade->log_discounts.count && b->how->model != local_vol_model;
    for (int i = 0; i < b->trade->asset_count; i++)
        flat &= !b->trade->assets[i].implied_vols.count;
    return flat;
}

static void append(stretch *runs, int32_t *count, stretch next) {
    if (next.steps == 0)
        return;
    stretch *last = *count ? &runs[*count - 1] : nullptr;
    if (last && last->terms == next.terms && last->observed == next.observed &&
        last->jump_odds == next.jump_odds && last->dividends == next.dividends)
        last->steps += next.steps;
    else
        runs[(*count)++] = next;
}

/* The escrow grows from step to step, so each is a stretch of its own. */
static void append_escrow_steps(builder *b, stretch *runs, stretch body, double from, double dt) {
    for (int k = 0; k < body.steps; k++) {
        stretch step = body;
        step.steps = 1;
        step.terms += (uint32_t)k * mc_step_terms_stride(b);
        step.dividends = put_dividend_terms(b, from + k * dt, from + (k + 1) * dt);
        append(runs, &b->header.stretch_count, step);
    }
}

static void put_stretches(builder *b) {
    const method *how = b->how;
    const size_t capacity = 2 * how->gap_count + (mc_has_escrow(b->trade, 0) ? (size_t)method_steps(how) : 0);
    stretch *runs = mc_scratch(b, capacity, sizeof *runs);
    /* Jumps commute with the diffusion, so they can wait for the end of a gap unless someone is watching. */
    const bool flat = is_flat(b), jumps_each_step = payoff_needs(how->payoff) & SEES_STEPS;
    stretch shared = {0};
    double from = b->start, shared_length = -1;
    for (const gap *g = how->gaps; runs && g < how->gaps + how->gap_count; from = g++->end) {
        const int steps = g->steps << how->level;
        const double length = g->end - from;
        const bool follows_first = how->first_gap_apart && g == how->gaps + 1;
        if (!flat || follows_first || steps != shared.steps ||
            fabs(length - shared_length) > 1e-14 * g->end) {
            shared = (stretch){.steps = steps, .terms = mc_put_step_terms(b, from, g->end, steps)};
            shared_length = length;
            if (how->has_jumps)
                mc_put_jump_odds(b, jumps_each_step ? length / steps : length, &shared);
        }
        stretch body = shared, last = shared;
        body.steps = steps - 1;
        body.jump_odds = jumps_each_step ? shared.jump_odds : 0;
        last.steps = 1;
        last.terms += (uint32_t)body.steps * mc_step_terms_stride(b);
        last.observed = g->observed;
        const bool has_escrow = mc_has_escrow(b->trade, from);
        const double last_start = from + length * body.steps / steps;
        last.dividends = g->pays_dividend || has_escrow ? put_dividend_terms(b, last_start, g->end) : 0;
        if (has_escrow)
            append_escrow_steps(b, runs, body, from, length / steps);
        else
            append(runs, &b->header.stretch_count, body);
        append(runs, &b->header.stretch_count, last);
    }
    b->header.stretches = mc_put_bytes(b, runs, (size_t)b->header.stretch_count * sizeof *runs);
}

double mc_path_cost(const contract *trade, const method *how) {
    const double assets = trade->asset_count, heston = model_kinds(how->model) == 2 ? 3 : 1;
    const double step = assets * (heston + assets / 40 + (how->has_jumps ? 1 : 0));
    const double walks = payoff_needs(how->payoff) & WALKS_TWICE ? 2 : 1;
    const double rivals = how->conditioned && how->payoff == rainbow_payoff ? assets * assets / 4 : 0;
    const double replay = is_script(trade) ? (double)trade->past_count / 4 : 0;
    const double cost = walks * step * (double)method_steps(how) + 3 * assets + rivals + replay + 3;
    return trade->exercise ? mc_exercise_cost(trade, cost) : cost;
}

gpumc_status mc_plan_build(const scenario *state, const method *how, plan *built) {
    *built = (plan){.steps = method_steps(how)};
    TRY(mc_watch_check());
    if (method_steps(how) > MOST_PLAN_STEPS)
        return mc_fail(GPUMC_FAILED, "it needs %lld steps, and the most is %d", (long long)method_steps(how),
                       MOST_PLAN_STEPS);
    builder b = {.trade = state->trade, .start = state->start, .how = how};
    b.header = (job){.seed = how->seed,
                     .model = how->model,
                     .payoff = how->payoff,
                     .assets = state->trade->asset_count,
                     .has_events = how->has_jumps || how->has_dividends,
                     .conditioned = how->conditioned,
                     .first_kind = how->own_noise_integrated,
                     .weighted_factors = mc_get_weighted_factors(how),
                     .splits_lead = how->targets_rare_branches && how->lead_steps};
    mc_put_bytes(&b, &b.header, sizeof b.header);
    mc_squeeze_dates(&b);
    built->price = mc_put_payoff_terms(&b);
    put_assets(&b);
    put_stretches(&b);
    if (how->draw == DRAW_BY_BRIDGE)
        mc_put_bridge(&b);
    mc_put_bytes(&b, nullptr, 0);
    mc_arena_free(&b.scratch);
    built->code = (program){.job = (job *)b.bytes,
                            .bytes = b.size,
                            .draw = how->draw,
                            .single = how->single,
                            .path_cost = mc_path_cost(state->trade, how),
                            .user = how->payoff == user_payoff ? state->trade->user_payoff : nullptr};
    if (b.status == GPUMC_OK)
        *built->code.job = b.header;
    if (b.status == GPUMC_OK && state->trade->exercise)
        mc_share_rule(state->trade->exercise, &built->code);
    return b.status;
}

void mc_plan_free(plan *built) {
    free(built->code.job);
    built->code.job = nullptr;
}
