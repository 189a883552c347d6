/* Solves V_t + variance M^2 V_MM / 2 = 0 backwards on the hedge's own nodes, which are fixed in log M. Values
 * are in the kernels' unit, and in cash of the maturity. */
#include "plan/hedge_tables.h"

#include "kernels/catalogue.h"
#include "kernels/hedge.h"
#include "market/surface.h"
#include "normal_law.h"
#include "plan/moments.h"
#include "plan/timeline.h"

#include <string.h>

/* Steps share a table over this share of the time to the next observation. */
static constexpr double TABLE_LIFETIME = 0.03;

/* Two implicit steps keep gamma continuous after a discontinuous payoff. */
enum { IMPLICIT_STEP_COUNT = 2, MAX_TABLE_COUNT = 4096 };

typedef struct {
    double lower, upper;
} bounds; /* of M */

typedef struct {
    const builder *b;
    double center, width; /* in log M */
    double log_levels[HEDGE_NODES], levels[HEDGE_NODES];
    int leg_count;
    double values[2][HEDGE_NODES];
} hedge_solver;

bool mc_can_hedge(const contract *trade, const method *how) {
    const bool is_supported = how->payoff == basket_payoff || how->payoff == range_payoff ||
                              how->payoff == barrier_payoff || how->payoff == watched_barrier_payoff;
    return is_supported && how->model == local_vol_model && how->draw == DRAW_BY_BRIDGE &&
           trade->asset_count == 1 && trade->assets->surface && trade->assets->weight > 0;
}

static forward_parts get_forward(const builder *b, double time) {
    const asset *a = b->trade->assets;
    const double moving = a->spot - mc_dividends_to_come(b->trade, a, b->start);
    return (forward_parts){moving * exp(mc_log_growth(b->trade, a, b->start, time)),
                           mc_dividends_to_come(b->trade, a, time)};
}

static double get_level(forward_parts forward, double price) {
    return (price - forward.dividends) / forward.moving;
}

/* The prices at which a range or digital pays, or a barrier is not hit. */
static bounds get_bounds(const contract *trade, forward_parts forward) {
    const bool is_digital = trade->payoff == PAYOFF_DIGITAL;
    const double lower = !is_digital ? trade->lower : trade->side > 0 ? trade->strike : 0;
    const double upper = !is_digital ? trade->upper : trade->side > 0 ? INFINITY : trade->strike;
    return (bounds){get_level(forward, lower), get_level(forward, upper)};
}

static double get_vanilla_payoff(const builder *b, double price) {
    const double side = b->how->flipped ? -b->trade->side : b->trade->side;
    return fmax(side * (b->trade->assets->weight * price - b->trade->strike), 0) / b->how->scale;
}

/* Centers the nodes on the payoff's discontinuities that paths can reach, or else on its kink. */
static void lay_out_nodes(hedge_solver *s, forward_parts forward) {
    const contract *trade = s->b->trade;
    const double deviation = sqrt(mc_diffusion_variance(trade, trade->assets, trade->maturity));
    const double reach = 8 * deviation;
    const double kink = log(fmax(get_level(forward, trade->strike / trade->assets->weight), TINY));
    const double edges[] = {trade->lower, trade->upper};
    double lowest = INFINITY, highest = -INFINITY;
    for (int i = 0; i < 2 && (trade->payoff == PAYOFF_BARRIER || trade->payoff == PAYOFF_RANGE); i++) {
        const double edge = log(fmax(get_level(forward, edges[i]), TINY));
        if (fabs(edge) < reach && (trade->payoff == PAYOFF_RANGE || get_vanilla_payoff(s->b, edges[i]) > 0)) {
            lowest = fmin(lowest, edge);
            highest = fmax(highest, edge);
        }
    }
    if (lowest > highest)
        lowest = highest = fmin(fmax(kink, -reach), reach);
    s->center = (lowest + highest) / 2;
    s->width = fmax(fmin(fmax(deviation, fabs(s->center)) / 2, 1), fmin((highest - lowest) / 2, 1));
    for (int j = 0; j < HEDGE_NODES; j++) {
        const double position = (double)(j - HEDGE_CENTER) / HEDGE_SCALE;
        s->log_levels[j] = s->center + s->width * position / (1 - fabs(position));
        s->levels[j] = exp(s->log_levels[j]);
    }
}

/* Replaces the first leg by `outside` beyond the bounds, in proportion in the cells that they cut. */
static void apply_bounds(hedge_solver *s, bounds inside, double outside) {
    for (int j = 0; j < HEDGE_NODES; j++) {
        const double left = (s->levels[j] + s->levels[j > 0 ? j - 1 : j]) / 2;
        const double right = (s->levels[j] + s->levels[j + 1 < HEDGE_NODES ? j + 1 : j]) / 2;
        const double share = fmax(fmin(right, inside.upper) - fmax(left, inside.lower), 0) / (right - left);
        s->values[0][j] = outside + share * (s->values[0][j] - outside);
    }
}

/* A knock-in is its vanilla, plus the rebate less the vanilla if no barrier is hit. */
static void set_payoff(hedge_solver *s, forward_parts forward) {
    const builder *b = s->b;
    s->leg_count = b->trade->payoff == PAYOFF_BARRIER && b->trade->knock_in ? 2 : 1;
    for (int j = 0; j < HEDGE_NODES; j++) {
        const double vanilla = get_vanilla_payoff(b, forward.dividends + forward.moving * s->levels[j]);
        s->values[1][j] = vanilla;
        s->values[0][j] = b->how->payoff == range_payoff ? 1
                          : s->leg_count == 2            ? b->trade->rebate / b->how->scale - vanilla
                                                         : vanilla;
    }
    if (b->how->payoff == range_payoff)
        apply_bounds(s, get_bounds(b->trade, forward), 0);
}

/* Of the first leg, when a barrier is hit. */
static double get_hit_value(const builder *b, double time) {
    const contract *trade = b->trade;
    return trade->knock_in || trade->rebate == 0
               ? 0
               : trade->rebate / b->how->scale * exp(-mc_log_discount_between(trade, time, trade->maturity));
}

/* Adds the effect of the kink at an absorbing barrier to the Hermite coefficients of a step that starts at
 * `distance` deviations from it. They are those of a value that is linear in the distance. */
static void correct_near_barrier(double distance, double signed_deviation, hedge_node *node) {
    if (distance > 3)
        return;
    const double tail = chance_below(-distance), square = distance * distance;
    const double density = exp(-square / 2) / sqrt(2 * M_PI);
    node->gamma += node->delta / signed_deviation * 4 * distance * ((1 + square) * tail - distance * density);
    node->delta *= 1 - 2 * (1 + square) * tail + 2 * distance * density;
}

/* Moves one leg back in time, with the value `outside` beyond the bounds, and sets its derivatives. */
static void solve_leg(const hedge_solver *s, const double *variances, bounds inside, double outside,
                      double *values, hedge_node *nodes) {
    int first = 1, last = HEDGE_NODES - 2;
    while (first <= last && s->levels[first] <= inside.lower * (1 + 1e-9))
        values[first - 1] = outside, values[first++] = outside;
    while (first <= last && s->levels[last] >= inside.upper * (1 - 1e-9))
        values[last + 1] = outside, values[last--] = outside;
    memset(nodes, 0, HEDGE_NODES * sizeof *nodes);
    /* Relative distances to each neighbor, or to a bound that is nearer. */
    double left[HEDGE_NODES], right[HEDGE_NODES];
    double below[HEDGE_NODES], above[HEDGE_NODES], inverse_pivot[HEDGE_NODES];
    for (int j = first; j <= last; j++) {
        left[j] = 1 - (j > first ? s->levels[j - 1] : fmax(s->levels[j - 1], inside.lower)) / s->levels[j];
        right[j] = (j < last ? s->levels[j + 1] : fmin(s->levels[j + 1], inside.upper)) / s->levels[j] - 1;
        const double rate = variances[j] / (IMPLICIT_STEP_COUNT * left[j] * right[j] * (left[j] + right[j]));
        below[j] = rate * right[j];
        above[j] = rate * left[j];
    }
    for (int j = first; j <= last; j++) {
        inverse_pivot[j] = 1 / (1 + above[j] + below[j] * (1 - (j > first ? above[j - 1] : 0)));
        above[j] *= inverse_pivot[j];
        below[j] *= inverse_pivot[j];
    }
    for (int step = 0; step < IMPLICIT_STEP_COUNT; step++) {
        for (int j = first; j <= last; j++)
            values[j] = values[j] * inverse_pivot[j] + below[j] * values[j - 1];
        for (int j = last; j >= first; j--)
            values[j] += above[j] * values[j + 1];
    }
    for (int j = first; j <= last; j++) {
        const double rise = (values[j + 1] - values[j]) / right[j],
                     fall = (values[j] - values[j - 1]) / left[j];
        const double inverse_span = s->levels[HEDGE_CENTER] / (s->levels[j] * (left[j] + right[j]));
        const double delta = (rise * left[j] + fall * right[j]) * inverse_span;
        nodes[j] = (hedge_node){delta, delta + 2 * (rise - fall) * inverse_span, 0};
    }
    for (int j = first; j < last; j++) {
        const double slope =
            (nodes[j + 1].gamma - nodes[j].gamma) / (s->log_levels[j + 1] - s->log_levels[j]);
        nodes[j].speed = slope + (nodes[j].gamma + nodes[j + 1].gamma) / 2;
    }
    /* Beyond the outer nodes, a value is linear in the price. */
    const double low_delta = nodes[1].delta, high_delta = nodes[HEDGE_NODES - 2].delta;
    nodes[0] = (hedge_node){low_delta, low_delta, low_delta};
    nodes[HEDGE_NODES - 1] = (hedge_node){high_delta, high_delta, high_delta};
    nodes[HEDGE_NODES - 2].speed = high_delta;
}

static void correct_near_barriers(const hedge_solver *s, const double *variances, int step_count,
                                  bounds inside, hedge_node *nodes) {
    const double lower = log(fmax(inside.lower, TINY * TINY)), upper = log(inside.upper);
    for (int j = 0; j < HEDGE_NODES; j++) {
        const double deviation = sqrt(variances[j] / step_count) + TINY;
        const double above = s->log_levels[j] - lower, below = upper - s->log_levels[j];
        if (above > 0 && below > 0)
            correct_near_barrier((above < below ? above : below) / deviation,
                                 above < below ? deviation : -deviation, &nodes[j]);
    }
}

/* Moves the values back over `step_count` steps that start at times[0], and returns their table. */
static uint32_t put_table(builder *b, hedge_solver *s, const double *times, int step_count) {
    const contract *trade = b->trade;
    const bounds unbounded = {0, INFINITY};
    const bool is_continuous = b->how->payoff == watched_barrier_payoff;
    const bounds inside = is_continuous ? get_bounds(trade, get_forward(b, times[0])) : unbounded;
    double variances[HEDGE_NODES];
    mc_surface_integrate_variances(trade->assets->surface, times[0], times[step_count], s->log_levels,
                                   HEDGE_NODES, variances);
    const uint32_t offset =
        mc_put_reals(b, &(hedge_header){1 / s->width, s->leg_count}, sizeof(hedge_header));
    for (int leg = 0; leg < s->leg_count; leg++) {
        hedge_node nodes[HEDGE_NODES];
        solve_leg(s, variances, leg ? unbounded : inside, get_hit_value(b, times[0]), s->values[leg], nodes);
        if (is_continuous && leg == 0)
            correct_near_barriers(s, variances, step_count, inside, nodes);
        mc_add_reals(b, nodes, sizeof nodes);
    }
    return offset;
}

const step_hedge *mc_put_hedge_tables(builder *b) {
    const method *how = b->how;
    const double *times = mc_step_times(b);
    int end = (int)method_steps(how);
    step_hedge *hedges = mc_scratch(b, (size_t)end, sizeof *hedges);
    if (!hedges)
        return nullptr;
    const int min_step_count = 1 + end / MAX_TABLE_COUNT;
    const double unit = mc_asset_unit(b->trade, how, 0);
    double observation = timeline_end(how);
    hedge_solver s = {.b = b};
    lay_out_nodes(&s, get_forward(b, observation));
    set_payoff(&s, get_forward(b, observation));
    const double log_moving = log(get_forward(b, b->start).moving / unit);
    for (const gap *g = how->gaps + how->gap_count; g-- > how->gaps;) {
        if (g->observed) {
            observation = g->end;
            apply_bounds(&s, get_bounds(b->trade, get_forward(b, g->end)), get_hit_value(b, g->end));
        }
        for (const int gap_first = end - (g->steps << how->level); end > gap_first;) {
            const double earliest = times[end] - TABLE_LIFETIME * (observation - times[end]);
            int first = end - 1;
            while (first > gap_first && (end - first < min_step_count || times[first - 1] >= earliest))
                first--;
            const uint32_t table = put_table(b, &s, &times[first], end - first);
            while (end > first) {
                const double growth = mc_log_growth(b->trade, b->trade->assets, b->start, times[--end]);
                hedges[end] = (step_hedge){table, s.center + log_moving + growth};
            }
        }
    }
    return hedges;
}
