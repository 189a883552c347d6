#include "plan/bridge.h"

#include "kernels/catalogue.h"
#include "kernels/random/sobol.h"

typedef struct {
    const double *times;
    uint32_t base_steps, lead_steps;
    int level;
    uint32_t *base_slots; /* of each point of the level-0 grid */
    uint32_t *steps, *slots;
    bridge_turn *turns;
    uint32_t splits;
} bridge;

typedef struct {
    uint32_t first, end;
} span;

/* Where a span of level-0 steps is split. */
static uint32_t middle_of(const bridge *g, span whole) {
    return g->lead_steps && whole.end - whole.first == g->base_steps ? g->lead_steps
                                                                     : (whole.first + whole.end) / 2;
}

/* Numbers the level-0 points from coarse to fine. The last point keeps slot 0. */
static void number_base_points(bridge *g, span *queue) {
    uint32_t taken = 0, queued = 0;
    if (g->base_steps > 1)
        queue[queued++] = (span){0, g->base_steps};
    while (taken < queued) {
        const span whole = queue[taken++];
        const uint32_t middle = middle_of(g, whole);
        g->base_slots[middle] = taken;
        if (middle - whole.first > 1)
            queue[queued++] = (span){whole.first, middle};
        if (whole.end - middle > 1)
            queue[queued++] = (span){middle, whole.end};
    }
}

/* Each level's new points come after all those of the levels before. */
static uint32_t slot_of(const bridge *g, uint32_t point) {
    const int coarseness = __builtin_ctz(point);
    if (coarseness >= g->level)
        return g->base_slots[point >> g->level];
    return (g->base_steps << (g->level - coarseness - 1)) + (point >> (coarseness + 1));
}

/* The same walk as the kernels'. Returns the depth of their stack. */
static int split_all(bridge *g, uint32_t steps) {
    uint32_t ends[BRIDGE_DEPTH + 1] = {steps};
    int pending = 1, deepest = 1;
    for (uint32_t first = 0; first < steps; first++) {
        uint32_t end = ends[--pending];
        for (; end - first > 1; g->steps[first]++, g->splits++) {
            const bool in_base = end - first > 1U << g->level;
            const uint32_t middle = in_base
                                        ? middle_of(g, (span){first >> g->level, end >> g->level}) << g->level
                                        : (first + end) / 2;
            const double whole = g->times[end] - g->times[first];
            const double share = whole > 0 ? (g->times[middle] - g->times[first]) / whole : 0.5;
            /* A lead of early steps takes the whole of the first normal. */
            g->turns[g->splits] = g->lead_steps && g->splits == 0
                                      ? (bridge_turn){1, 0}
                                      : (bridge_turn){sqrt(share), sqrt(1 - share)};
            g->slots[g->splits] = slot_of(g, middle);
            ends[pending++] = end;
            end = middle;
        }
        deepest = pending > deepest ? pending : deepest;
        g->steps[first] |= slot_of(g, first + 1) << BRIDGE_SPLIT_BITS;
    }
    return deepest;
}

static void count_dimensions(builder *b, uint32_t steps, int depth) {
    job *header = &b->header;
    const int needs = payoff_needs(header->payoff), factors = model_kinds(header->model) * header->assets;
    header->bridged_factors = factors * depth > BRIDGE_ROOM ? BRIDGE_ROOM / depth : factors;
    header->slot_dimensions = factors - header->first_kind * header->assets +
                              (needs & NEEDS_UNIFORM ? 1 : 0) + (b->how->has_jumps ? 2 * header->assets : 0);
    /* A slot is wholly Sobol's or wholly the stream's. */
    const int slots = (int)fmin(steps, floor((SOBOL_DIMENSIONS - 1.0) / header->slot_dimensions));
    header->sobol_dimensions = b->how->sobol ? 1 + slots * header->slot_dimensions : 0;
    header->uses_stream = !b->how->sobol || slots < (int)steps;
}

void mc_put_bridge(builder *b) {
    const method *how = b->how;
    const uint32_t steps = (uint32_t)method_steps(how);
    bridge g = {.times = mc_step_times(b),
                .base_steps = (uint32_t)how->base_steps,
                .lead_steps = (uint32_t)how->lead_steps,
                .level = how->level};
    g.base_slots = mc_scratch(b, g.base_steps + 1, sizeof(uint32_t));
    g.steps = mc_scratch(b, steps, sizeof(uint32_t));
    g.slots = mc_scratch(b, steps, sizeof(uint32_t));
    g.turns = mc_scratch(b, steps, sizeof(bridge_turn));
    span *queue = mc_scratch(b, g.base_steps, sizeof(span));
    double *leads = mc_scratch(b, steps, sizeof(double));
    if (!leads)
        return;
    number_base_points(&g, queue);
    count_dimensions(b, steps, split_all(&g, steps));
    b->header.bridge_steps = mc_put_bytes(b, g.steps, steps * sizeof *g.steps);
    b->header.bridge_slots = mc_put_bytes(b, g.slots, g.splits * sizeof *g.slots);
    b->header.bridge_turns = mc_put_reals(b, g.turns, g.splits * sizeof *g.turns);
    if (!how->conditioned)
        return;
    const uint32_t led = g.lead_steps ? g.lead_steps << g.level : steps;
    const double integrated = (1 - how->lead_sampled * how->lead_sampled) / (g.times[led] - g.times[0]);
    for (uint32_t k = 0; k < led; k++)
        leads[k] = sqrt(integrated * (g.times[k + 1] - g.times[k]));
    b->header.bridge_leads = mc_put_reals(b, leads, steps * sizeof *leads);
}
