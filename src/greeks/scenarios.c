/* Sample 0 has no move. Two follow for each probe, and then two for each cross derivative. */
#include "greeks/scenarios.h"

#include "error.h"

static size_t first_sample(const survey *s, const probe *along) {
    return 1 + 2 * (size_t)(along - s->probes);
}

static gpumc_status start_pair(const pricing *p, const survey *s, const derivative *d, uint64_t paths,
                               sample *pair) {
    for (size_t side = 0; side < 2; side++) {
        arena scratch = {0};
        scenario state = {.trade = &p->trade};
        gpumc_status status = mc_bump(&state, d->along->what, d->along->moves.moves[side], &scratch);
        if (status == GPUMC_OK && d->across)
            status = mc_bump(&state, d->across->what, d->across->moves.moves[side], &scratch);
        if (status == GPUMC_OK)
            status = mc_sample_start(&pair[side], &state, &s->how, paths);
        mc_arena_free(&scratch);
        TRY(status);
    }
    return GPUMC_OK;
}

static gpumc_status start(pricing *p, survey *s, uint64_t paths) {
    size_t count = 1 + 2 * s->probe_count, next = count;
    for (size_t k = 0; k < s->derivative_count; k++)
        count += is_cross(&s->derivatives[k]) ? 2 : 0;
    TRY(mc_pricing_reset_others(p, count));
    TRY(mc_sample_start(p->others, &(scenario){.trade = &p->trade}, &s->how, paths));
    for (const derivative *d = s->derivatives; d < s->derivatives + s->derivative_count; d++) {
        if (!d->across) {
            TRY(start_pair(p, s, d, paths, &p->others[first_sample(s, d->along)]));
        } else if (is_cross(d)) {
            TRY(start_pair(p, s, d, paths, &p->others[next]));
            next += 2;
        }
    }
    return GPUMC_OK;
}

static estimate change_in(const sample *moved, const estimate *unmoved) {
    estimate change;
    mc_sample_estimate(moved, &change);
    mc_estimate_add(&change, -1, unmoved);
    return change;
}

/* Moving both inputs at once bends the price by each one's curvature, and by twice the cross derivative. */
static void read_cross(const sample *pair, const estimate *unmoved, const derivative *d) {
    const double along = d->along->moves.moves[0], across = d->across->moves.moves[0];
    estimate *cross = &d->result->value;
    *cross = (estimate){0};
    for (size_t side = 0; side < 2; side++) {
        const estimate change = change_in(&pair[side], unmoved);
        mc_estimate_add(cross, 0.5 / (along * across), &change);
    }
    mc_estimate_add(cross, -0.5 * along / across, &d->along->curvature);
    mc_estimate_add(cross, -0.5 * across / along, &d->across->curvature);
}

static void read_probes(const pricing *p, survey *s) {
    estimate unmoved;
    mc_sample_estimate(p->others, &unmoved);
    const sample *next = p->others + 1;
    for (probe *along = s->probes; along < s->probes + s->probe_count; along++, next += 2) {
        along->slope = along->curvature = (estimate){0};
        for (int side = 0; side < 2 && along->moves.width > 0; side++) {
            const estimate change = change_in(&next[side], &unmoved);
            add_change(along, side, &change);
        }
    }
    for (const derivative *d = s->derivatives; d < s->derivatives + s->derivative_count; d++) {
        if (is_cross(d)) {
            read_cross(next, &unmoved, d);
            next += 2;
        }
    }
}

const route mc_scenarios_route = {start, read_probes, 1};
