/* pde_prices MARKET BOOK [REFINEMENT]
 *
 * Prints a price and its error for each European, digital, barrier and continuous lookback on a fitted local
 * vol. It uses Crank-Nicolson in the log price and Richardson's extrapolation, and takes only the local
 * variances, curves and contracts from the engine. */
#include "input/contract.h"
#include "market/surface.h"
#include "plan/moments.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_NODES = 1 << 17, NODES_PER_DEVIATION = 40, STEP_COUNT = 200, MIN_SEGMENT_STEPS = 4 };

typedef struct {
    const contract *trade;
    int count;
    double first, spacing; /* of the log prices */
    double prices[MAX_NODES], values[MAX_NODES];
} solver;

static solver grid;

/* The levels at which the value is not smooth lie on nodes. */
static void lay_out_grid(const contract *trade, int refinement) {
    const asset *a = trade->assets;
    const double deviation = sqrt(mc_surface_total_variance(a->surface, trade->maturity, 0));
    double reach[2];
    for (int side = 0; side < 2; side++) {
        reach[side] = 6 * deviation;
        for (int round = 0; round < 8; round++)
            reach[side] = fmin(6 * sqrt(mc_surface_total_variance(a->surface, trade->maturity,
                                                                  (2 * side - 1) * reach[side])),
                               12);
    }
    const bool has_lower = trade->lower > 0, has_upper = isfinite(trade->upper);
    const double anchor = log(has_lower ? trade->lower : has_upper ? trade->upper : trade->strike);
    const double other = has_lower && has_upper ? trade->upper : trade->strike > 0 ? trade->strike : a->spot;
    const double distance = fabs(log(other) - anchor), usual = fmin(deviation, 0.2) / NODES_PER_DEVIATION;
    grid.trade = trade;
    grid.spacing = (distance > usual / 4 ? distance / ceil(distance / usual) : usual) / refinement;
    grid.first = anchor - grid.spacing * ceil((anchor - log(a->spot) + reach[0]) / grid.spacing);
    grid.count = (int)fmin((log(a->spot) + reach[1] - grid.first) / grid.spacing, MAX_NODES);
    for (int i = 0; i < grid.count; i++)
        grid.prices[i] = exp(grid.first + i * grid.spacing);
}

/* 1 between the bounds, 0 beyond them, and a half on one. */
static double get_inside_share(double price, double lower, double upper) {
    return fabs(price / lower - 1) < 1e-9 || fabs(price / upper - 1) < 1e-9 ? 0.5
                                                                            : price > lower && price < upper;
}

/* Cubic, from nodes between the bounds. */
static double interpolate_value(double price, double lower, double upper) {
    const double position = (log(fmax(price, grid.prices[0])) - grid.first) / grid.spacing;
    const double low = fmax(round((log(lower) - grid.first) / grid.spacing), 0);
    const double high = fmin(round((log(upper) - grid.first) / grid.spacing), grid.count - 1);
    const int first = (int)fmax(fmin(floor(position) - 1, high - 3), low);
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        double term = grid.values[first + i];
        for (int j = 0; j < 4; j++)
            term *= j == i ? 1 : (position - first - j) / (i - j);
        sum += term;
    }
    return sum;
}

/* Values are in cash of the maturity. Those on and beyond the bounds become `outside`. */
static void step_back(double start, double end, double implicit, double lower, double upper, double outside) {
    static double log_levels[MAX_NODES], variances[MAX_NODES], ratios[MAX_NODES], loads[MAX_NODES];
    const contract *trade = grid.trade;
    const asset *a = trade->assets;
    const double middle = (start + end) / 2, dividends = mc_dividends_to_come(trade, a, middle);
    const double moving =
        (a->spot - mc_dividends_to_come(trade, a, 0)) * exp(mc_log_growth(trade, a, 0, middle));
    const double growth = mc_log_growth(trade, a, start, end), h = grid.spacing, tilt = exp(h / 2);
    for (int i = 0; i < grid.count; i++)
        log_levels[i] = log(fmax(grid.prices[i] - dividends, 1e-300) / moving);
    mc_surface_integrate_variances(a->surface, start, end, log_levels, (size_t)grid.count, variances);
    double *values = grid.values;
    for (int i = 0; i < grid.count; i++) {
        ratios[i] = 0;
        const bool is_inside = get_inside_share(grid.prices[i], lower, upper) == 1;
        loads[i] = is_inside ? values[i] : outside;
        if (!is_inside || i == 0 || i + 1 == grid.count)
            continue;
        const double diffusion = variances[i] * pow(fmax(1 - dividends / grid.prices[i], 0), 2) / (2 * h * h);
        const double down = diffusion * tilt - growth / (2 * h), up = diffusion / tilt + growth / (2 * h);
        const double change = down * (values[i - 1] - values[i]) + up * (values[i + 1] - values[i]);
        const double pivot = 1 + implicit * (down + up - down * ratios[i - 1]);
        ratios[i] = implicit * up / pivot;
        loads[i] = (values[i] + (1 - implicit) * change + implicit * down * loads[i - 1]) / pivot;
    }
    values[grid.count - 1] = loads[grid.count - 1];
    for (int i = grid.count - 2; i >= 0; i--)
        values[i] = loads[i] + ratios[i] * values[i + 1];
}

/* The last of `times` before `end`, if it is after `start`. */
static double find_previous_time(const double *times, size_t count, double start, double end) {
    for (size_t k = 0; k < count; k++)
        start = times[k] < end - 1e-9 ? fmax(start, times[k]) : start;
    return start;
}

static double find_segment_start(double end) {
    const contract *trade = grid.trade;
    const series *cash = &trade->assets->cash_dividends;
    double start = find_previous_time(trade->fixings, trade->fixing_count, 0, end);
    start = find_previous_time(cash->times, cash->count, start, end);
    for (;;) {
        const double until = mc_surface_extent(trade->assets->surface, start, start + 1e-9).until;
        if (until > end - 1e-9)
            return start;
        start = until;
    }
}

/* A fixing sees the price after a dividend of its date. */
static void apply_events(double time, double lower, double upper, double outside) {
    static double before[MAX_NODES];
    const contract *trade = grid.trade;
    const series *cash = &trade->assets->cash_dividends;
    for (size_t k = 0; k < trade->fixing_count; k++)
        for (int i = 0; fabs(trade->fixings[k] - time) < 1e-9 && i < grid.count; i++)
            grid.values[i] =
                outside + get_inside_share(grid.prices[i], lower, upper) * (grid.values[i] - outside);
    for (size_t k = 0; k < cash->count; k++) {
        if (fabs(cash->times[k] - time) > 1e-9)
            continue;
        for (int i = 0; i < grid.count; i++) {
            const double after = grid.prices[i] - cash->values[k];
            before[i] = !trade->continuous               ? interpolate_value(after, 0, INFINITY)
                        : after > lower && after < upper ? interpolate_value(after, lower, upper)
                                                         : outside;
        }
        for (int i = 0; i < grid.count; i++)
            grid.values[i] = before[i];
    }
}

/* Today's value of grid.values at maturity if the price stays between the bounds, and else of `rebate` when
 * it leaves them. Steps are graded from the end of each segment, where the values may be discontinuous. */
static double solve_back(double lower, double upper, double rebate, int refinement) {
    const contract *trade = grid.trade;
    const double low = trade->continuous ? lower : 0, high = trade->continuous ? upper : INFINITY;
    for (double end = trade->maturity; end > 0;) {
        const double start = find_segment_start(end);
        apply_events(end, lower, upper, rebate * exp(-mc_log_discount_between(trade, end, trade->maturity)));
        const int count =
            refinement * (int)fmax(STEP_COUNT * (end - start) / trade->maturity, MIN_SEGMENT_STEPS);
        for (int k = 0; k < count; k++) {
            const double to = end - (end - start) * pow((double)k / count, 2);
            const double from = end - (end - start) * pow((double)(k + 1) / count, 2);
            step_back(from, to, k < 2 ? 1 : 0.5, low, high,
                      rebate * exp(-mc_log_discount_between(trade, from, trade->maturity)));
        }
        end = start;
    }
    return exp(mc_log_discount_between(trade, 0, trade->maturity)) *
           interpolate_value(trade->assets->spot, low, high);
}

static void set_payoff(double vanilla_weight, double cash) {
    for (int i = 0; i < grid.count; i++)
        grid.values[i] =
            cash + vanilla_weight * fmax(grid.trade->side * (grid.prices[i] - grid.trade->strike), 0);
}

/* The mean extreme is the integral over levels of the probability of reaching each. The substitution
 * level = spot exp(-side reach u^3) makes the midpoint rule accurate. */
static double price_lookback(const contract *trade, int refinement) {
    const int count = 16 * refinement;
    const asset *a = trade->assets;
    const double discount = exp(mc_log_discount_between(trade, 0, trade->maturity));
    double reach = 0;
    for (int round = 0; round < 8; round++)
        reach = 4.5 * sqrt(mc_surface_total_variance(a->surface, trade->maturity, -trade->side * reach));
    const double forward =
        (a->spot - mc_dividends_to_come(trade, a, 0)) * exp(mc_log_growth(trade, a, 0, trade->maturity)) +
        mc_dividends_to_come(trade, a, trade->maturity);
    double price = discount * trade->side * (forward - a->spot);
    for (int k = 0; k < count; k++) {
        const double u = (k + 0.5) / count, level = a->spot * exp(-trade->side * reach * u * u * u);
        contract touch = *trade;
        *(trade->side > 0 ? &touch.lower : &touch.upper) = level;
        lay_out_grid(&touch, refinement);
        set_payoff(0, 1);
        price += (discount - solve_back(touch.lower, touch.upper, 0, refinement)) * level * reach * 3 * u *
                 u / count;
    }
    grid.trade = nullptr;
    return price;
}

static double price_trade(const contract *trade, int refinement) {
    if (trade->payoff == PAYOFF_LOOKBACK)
        return price_lookback(trade, refinement);
    lay_out_grid(trade, refinement);
    set_payoff(1, 0);
    for (int i = 0; trade->payoff == PAYOFF_DIGITAL && i < grid.count; i++)
        grid.values[i] = trade->cash * get_inside_share(grid.prices[i], trade->side > 0 ? trade->strike : 0,
                                                        trade->side > 0 ? INFINITY : trade->strike);
    if (!trade->knock_in)
        return solve_back(trade->lower, trade->upper, trade->rebate, refinement);
    const double vanilla = solve_back(0, INFINITY, 0, refinement);
    set_payoff(-1, trade->rebate);
    return vanilla + solve_back(trade->lower, trade->upper, 0, refinement);
}

static int print_prices(const gpumc_book *book, const gpumc_options *options, int refinement) {
    for (size_t row = 0; row < gpumc_book_size(book); row++) {
        arena pool = {0};
        contract trade;
        const bool is_valid = mc_contract_from_row(book, row, options, &pool, &trade) == GPUMC_OK;
        if (is_valid) {
            double prices[3];
            for (int level = 0; level < 3; level++)
                prices[level] = price_trade(&trade, refinement << level);
            const double coarse = (4 * prices[1] - prices[0]) / 3, fine = (4 * prices[2] - prices[1]) / 3;
            printf("%.10g %.2g\n", fine, fabs(fine - coarse));
        }
        mc_arena_free(&pool);
        if (!is_valid)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

int main(int count, char **words) {
    gpumc_options *options = gpumc_options_new();
    gpumc_book *book = gpumc_book_new();
    int status = EXIT_FAILURE;
    FILE *file = count > 2 ? fopen(words[2], "rbe") : nullptr;
    if (file && gpumc_options_set(options, "market", words[1]) == GPUMC_OK &&
        gpumc_book_read_csv(book, file, words[2]) == GPUMC_OK)
        status = print_prices(book, options, count > 3 ? (int)strtol(words[3], nullptr, 10) : 1);
    if (status != EXIT_SUCCESS)
        (void)fprintf(stderr, "usage: pde_prices MARKET BOOK [REFINEMENT]\n%s\n", gpumc_error());
    if (file)
        (void)fclose(file);
    gpumc_book_free(book);
    gpumc_options_free(options);
    return status;
}
