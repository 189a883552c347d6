/* Dupire's forward equation for values u at log strike x:  (2 / variance) u_t = u_xx - u / 4 + delta(x).
 *
 * In x it is Numerov's fourth-order scheme on a grid that crowds near the forward. In time the coefficients
 * are constant, so a whole slice is one matrix exponential: a Chebyshev series in a single implicit Euler
 * step, good to about 1e-11 however long the slice or sharp the start. */
#include "market/surface_parts.h"
#include <math.h>
#include <string.h>

static const double FURTHEST_LOG_STRIKE = 30, GRID_STEP = 0.05;

/* The implicit step as a share of the slice, at which the series converges fastest. */
static const double STEP_SHARE = 1.4 / SERIES_TERMS;

/* A mode that one implicit step shrinks to y decays over the slice by exp((1 - 1 / y) / STEP_SHARE). */
static void expand_exponential(double *series) {
    enum { POINTS = 2 * SERIES_TERMS };
    double sum = 0;
    for (int term = 1; term <= SERIES_TERMS; term++) {
        series[term] = 0;
        for (int point = 0; point < POINTS; point++) {
            double angle = M_PI * (point + 0.5) / POINTS;
            series[term] += exp((1 - 2 / (1 + cos(angle))) / STEP_SHARE) * cos(term * angle) * 2 / POINTS;
        }
        sum += series[term];
    }
    series[0] = 1 - sum;
}

static void weigh_node(strike_grid *grid, int node) {
    const double *x = &grid->log_strikes[node];
    double left = x[0] - x[-1], right = x[1] - x[0], width = left + right;
    double area = 2 * (tanh(left / 4) + tanh(right / 4));
    double *mass = grid->mass[node], *stiffness = grid->stiffness[node];
    mass[0] = area * (left * left + left * right - right * right) / (6 * left * width);
    mass[2] = area * (right * right + left * right - left * left) / (6 * right * width);
    mass[1] = area - mass[0] - mass[2];
    stiffness[0] = -0.5 / sinh(left / 2);
    stiffness[2] = -0.5 / sinh(right / 2);
    stiffness[1] = 0.5 / tanh(left / 2) + 0.5 / tanh(right / 2);
}

void mc_grid_lay_out(double least_deviation, strike_grid *grid) {
    grid->unit = fmin(least_deviation, 0.5) / 2;
    double reach = asinh(FURTHEST_LOG_STRIKE / grid->unit);
    grid->centre = (int)fmin(ceil(reach / GRID_STEP), MAX_NODES / 2.0 - 1);
    grid->count = 2 * grid->centre + 1;
    grid->step = reach / grid->centre;
    for (int node = 0; node < grid->count; node++) {
        grid->log_strikes[node] = grid->unit * sinh((node - grid->centre) * grid->step);
        grid->payoff[node] = 0;
    }
    for (int node = 1; node < grid->count - 1; node++)
        weigh_node(grid, node);
    /* The Euler-Maclaurin term for the payoff's kink, without which the scheme is of second order. */
    grid->payoff[grid->centre] = grid->log_strikes[grid->centre + 1] / 12;
    expand_exponential(grid->series);
}

/* Values have a kink at the forward, so a stencil stays on one side of it. */
stencil mc_grid_stencil(const strike_grid *grid, double log_strike) {
    double place = fmin(asinh(fabs(log_strike) / grid->unit) / grid->step, grid->centre);
    int nearest = (int)fmin(fmax(floor(place) - 2, 0), grid->centre - (STENCIL_NODES - 1));
    stencil at = {.first = grid->centre + (log_strike < 0 ? -nearest - (STENCIL_NODES - 1) : nearest)};
    place = grid->centre + copysign(place, log_strike) - at.first;
    for (int i = 0; i < STENCIL_NODES; i++) {
        at.weights[i] = 1;
        for (int j = 0; j < STENCIL_NODES; j++)
            if (j != i)
                at.weights[i] *= (place - j) / (i - j);
    }
    return at;
}

double mc_stencil_apply(const stencil *at, const double *values) {
    double value = 0;
    for (int i = 0; i < STENCIL_NODES; i++)
        value += at->weights[i] * values[at->first + i];
    return value;
}

/* Flat beyond the strikes whose values stand clear of the solver's error. */
double mc_grid_deviation(const strike_grid *grid, const double *values, double log_strike) {
    int side = log_strike < 0 ? -1 : 1, node = grid->centre;
    while (node > 1 && node < grid->count - 2 && values[node + side] > 10 * LEAST_VALUE)
        node += side;
    log_strike = side * fmin(fabs(log_strike), fabs(grid->log_strikes[node]));
    stencil at = mc_grid_stencil(grid, log_strike);
    double value = fmax(mc_stencil_apply(&at, values), LEAST_VALUE);
    return mc_black_deviation(log_strike, value, 2.5 * values[grid->centre] + fabs(log_strike) / 4);
}

/* The matrix is diagonally dominant, and its factors also serve the vector sweeps of mc_solve_slopes. */
static void factorise(const strike_grid *grid, const vol_spline *spline, double step, forward_solve *solve) {
    for (int node = 0; node < grid->count; node++)
        solve->slowness[node] = 2 / step * exp(-2 * mc_spline_log_vol(spline, grid->log_strikes[node]));
    solve->above[0] = 0;
    for (int node = 1; node < grid->count - 1; node++) {
        double row[3];
        for (int i = 0; i < 3; i++)
            row[i] = grid->mass[node][i] * solve->slowness[node - 1 + i] + grid->stiffness[node][i];
        double inverse = 1 / (row[1] - row[0] * solve->above[node - 1]);
        solve->inverse_pivot[node] = inverse;
        solve->below[node] = row[0] * inverse;
        solve->above[node] = row[2] * inverse;
    }
}

static void step_implicitly(const strike_grid *grid, const forward_solve *solve, const double *from,
                            double *to) {
    const double *slowness = solve->slowness;
    double carried = to[0] = 0;
    for (int node = 1; node < grid->count - 1; node++) {
        const double *mass = grid->mass[node];
        double load = mass[0] * slowness[node - 1] * from[node - 1] + mass[1] * slowness[node] * from[node] +
                      mass[2] * slowness[node + 1] * from[node + 1] + (node == grid->centre);
        to[node] = carried = load * solve->inverse_pivot[node] - solve->below[node] * carried;
    }
    carried = to[grid->count - 1] = 0; // NOLINT(clang-analyzer-security.ArrayBound): a grid has nodes
    for (int node = grid->count - 2; node > 0; node--)
        to[node] = carried = to[node] - solve->above[node] * carried;
}

void mc_solve_forward(const strike_grid *grid, const vol_spline *spline, const double *start, double duration,
                      forward_solve *solve, forward_trace *trace_or_null) {
    factorise(grid, spline, STEP_SHARE * duration, solve);
    double terms[2][MAX_NODES] = {0}, stepped[MAX_NODES] = {0};
    for (int node = 0; node < grid->count; node++) {
        terms[0][node] = start[node];
        solve->values[node] = grid->series[0] * start[node];
    }
    for (int term = 0; term < SERIES_TERMS; term++) {
        const double *current = terms[term % 2];
        double *other = terms[1 - term % 2], factor = term ? 2 : 1;
        step_implicitly(grid, solve, current, stepped);
        for (int node = 0; node < grid->count; node++) {
            if (trace_or_null)
                trace_or_null->moves[term][node] = stepped[node] - current[node];
            other[node] = factor * (2 * stepped[node] - current[node]) - other[node];
            solve->values[node] += grid->series[term + 1] * other[node];
        }
    }
}

/* The series' later terms change the derivatives by less than their rounding. */
enum { SLOPE_TERMS = 20 };

/* Added to each source term, so that derivatives to distant knots do not decay into slow subnormal numbers.
 */
static constexpr float SLOPE_FLOOR = 1e-24F;

/* The loops over knots take their rows as restrict arguments, so that they are vectorised. */
static void scale_row(float *restrict to, float factor, const float *restrict from) {
    for (int knot = 0; knot < KNOTS; knot++)
        to[knot] = factor * from[knot] + SLOPE_FLOOR;
}

static void sweep_up(float *restrict to, const float *restrict previous, float below, const double *mass,
                     double inverse_pivot, const float (*restrict source)[KNOTS]) {
    const float left = (float)(mass[0] * inverse_pivot), middle = (float)(mass[1] * inverse_pivot);
    const float right = (float)(mass[2] * inverse_pivot);
    for (int knot = 0; knot < KNOTS; knot++)
        to[knot] = left * source[0][knot] + middle * source[1][knot] + right * source[2][knot] -
                   below * previous[knot];
}

static void sweep_down(float *restrict stepped, const float *restrict swept, float above,
                       const float *restrict current, float factor, float *restrict other, float weight,
                       float *restrict sum) {
    for (int knot = 0; knot < KNOTS; knot++) {
        stepped[knot] = swept[knot] - above * stepped[knot];
        other[knot] = factor * (2 * stepped[knot] - current[knot]) - other[knot];
        sum[knot] += weight * other[knot];
    }
}

/* The same recurrence, differentiated, on the nodes whose values count. */
void mc_solve_slopes(const strike_grid *grid, const vol_spline *spline, const forward_solve *solve,
                     const forward_trace *trace, forward_slopes *slopes) {
    int low = grid->centre, high = grid->centre;
    while (low > 1 && solve->values[low] > LEAST_VALUE / 10)
        low--;
    while (high < grid->count - 2 && solve->values[high] > LEAST_VALUE / 10)
        high++;
    spline_basis bases[MAX_NODES];
    for (int node = low; node <= high; node++)
        bases[node] = mc_spline_basis(spline, grid->log_strikes[node]);
    memset(slopes->values, 0, (size_t)grid->count * sizeof slopes->values[0]);
    float (*const rows[])[KNOTS] = {slopes->terms[0], slopes->terms[1], slopes->source, slopes->sweep};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        memset(rows[i][low - 1], 0, (size_t)(high - low + 3) * sizeof rows[i][0]);

    for (int term = 0; term < SLOPE_TERMS; term++) {
        float (*current)[KNOTS] = slopes->terms[term % 2], (*other)[KNOTS] = slopes->terms[1 - term % 2];
        for (int node = low; node <= high; node++) {
            scale_row(slopes->source[node], (float)solve->slowness[node], current[node]);
            double push = 2 * solve->slowness[node] * trace->moves[term][node];
            for (int i = 0; i < 4; i++)
                slopes->source[node][bases[node].knots[i]] += (float)(push * bases[node].weights[i]);
        }
        for (int node = low; node <= high; node++)
            sweep_up(slopes->sweep[node], slopes->sweep[node - 1], (float)solve->below[node],
                     grid->mass[node], solve->inverse_pivot[node],
                     (const float (*)[KNOTS])slopes->source + node - 1);
        float stepped[KNOTS] = {0};
        for (int node = high; node >= low; node--)
            sweep_down(stepped, slopes->sweep[node], (float)solve->above[node], current[node], term ? 2 : 1,
                       other[node], (float)grid->series[term + 1], slopes->values[node]);
    }
}
