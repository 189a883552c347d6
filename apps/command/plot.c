#include "plot.h"
#include "chart.h"
#include "messages.h"
#include "sheet.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ENOUGH_ESTIMATES = 6,
    LADDER_RUNGS = 10,
    FEWEST_PATHS = 64,
    FAN_LINES = 48,
    FAN_ASSETS = 3,
    FAN_POINTS = 200,
    PAYOFF_SAMPLES = 20000,
    FEWEST_PAYOFF_SAMPLES = 100,
    PRICES_A_BATCH = 1 << 20,
    PRICES_IN_ALL = 1 << 24,
    BINS = 40
};
static const char FAN_STEPS[] = "100";

typedef struct {
    const gpumc_book *book;
    const gpumc_result *result;
    const convergence *history;
    gpumc_paths *fan;
    size_t payoff_count;
    double *payoffs; /* rising */
} picture;

/* Good methods meet their tolerance in a batch or two, so the way there is priced afresh. */
static int climb_ladder(const gpumc_book *book, gpumc_options *options, uint64_t top, convergence *history) {
    history->count = 0;
    for (int rung = LADDER_RUNGS; rung > 0; rung--) {
        if (top >> rung < FEWEST_PATHS)
            continue;
        char paths[24];
        snprintf(paths, sizeof paths, "%" PRIu64, top >> rung);
        gpumc_results *results = nullptr;
        gpumc_status status = gpumc_options_set(options, "paths", paths);
        if (!status)
            status = gpumc_price(book, options, &results);
        if (!status) {
            const gpumc_result *got = gpumc_results_row(results, 0);
            convergence_add(history, (estimate){got->paths, got->price, got->std_error});
        }
        gpumc_results_free(results);
        if (status)
            return checked(status);
    }
    return EXIT_SUCCESS;
}

static int rising(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static size_t clamped(size_t count, size_t least, size_t most) {
    return count < least ? least : count > most ? most : count;
}

/* In batches, since whole paths come with the payoffs. The first, of one path, tells their size. */
static int sample_payoffs(const gpumc_options *options, picture *self) {
    self->payoffs = allocated(calloc(PAYOFF_SAMPLES, sizeof *self->payoffs));
    for (size_t wanted = 1, batch = 1; self->payoff_count < wanted;) {
        gpumc_paths *paths;
        int status = checked(gpumc_simulate(self->book, 0, options, self->payoff_count, batch, &paths));
        if (status)
            return status;
        memcpy(self->payoffs + self->payoff_count, paths->payoffs, batch * sizeof *self->payoffs);
        self->payoff_count += batch;
        size_t path_size = clamped(paths->time_count * paths->asset_count, 1, SIZE_MAX);
        wanted = clamped(PRICES_IN_ALL / path_size, FEWEST_PAYOFF_SAMPLES, PAYOFF_SAMPLES);
        batch = clamped(PRICES_A_BATCH / path_size, 1, wanted - self->payoff_count);
        gpumc_paths_free(paths);
    }
    qsort(self->payoffs, self->payoff_count, sizeof *self->payoffs, rising);
    return EXIT_SUCCESS;
}

static void draw_mark(const chart *panel, double x0, double y0, double x1, double y1) {
    chart_shape_begin(panel, "mark");
    chart_point(panel, x0, y0);
    chart_point(panel, x1, y1);
    chart_shape_end(panel);
}

static void draw_convergence(const picture *self, FILE *out) {
    const estimate *points = self->history->points;
    size_t count = self->history->count;
    /* A first error that only allows for paths not yet seen would flatten the rest. */
    for (; count > 2 && points[1].std_error > 0 && points[0].std_error > 10 * points[1].std_error; count--)
        points++;
    chart panel = {out, 0, "Estimate, within two standard errors", axis_empty("paths"), axis_empty("price")};
    panel.x.is_log = true;
    axis_include(&panel.y, self->result->price);
    for (size_t i = 0; i < count; i++) {
        axis_include(&panel.x, log10((double)points[i].paths));
        axis_include(&panel.y, points[i].price - 2.2 * points[i].std_error);
        axis_include(&panel.y, points[i].price + 2.2 * points[i].std_error);
    }
    axis_include(&panel.x, panel.x.high - 1); /* a decade always holds a tick */
    chart_begin(&panel);
    chart_shape_begin(&panel, "band");
    for (size_t i = 0; i < 2 * count; i++) {
        const estimate *point = &points[i < count ? i : 2 * count - 1 - i];
        chart_point(&panel, log10((double)point->paths),
                    point->price + (i < count ? 2 : -2) * point->std_error);
    }
    chart_shape_end(&panel);
    chart_shape_begin(&panel, "line");
    for (size_t i = 0; i < count; i++)
        chart_point(&panel, log10((double)points[i].paths), points[i].price);
    chart_shape_end(&panel);
    draw_mark(&panel, panel.x.low, self->result->price, panel.x.high, self->result->price);
}

static void draw_fan(const picture *self, FILE *out) {
    const gpumc_paths *fan = self->fan;
    size_t assets = clamped(fan->asset_count, 1, FAN_ASSETS),
           points = clamped(fan->time_count, 0, FAN_POINTS);
    char title[64] = "Sample paths";
    if (fan->asset_count > 1)
        snprintf(title, sizeof title, "Sample paths of %zu of %zu assets", assets, fan->asset_count);
    chart panel = {out, 1, title, axis_empty("years"), axis_empty("price of the asset")};
    /* The first pass finds the ranges, and the second draws. */
    for (int drawing = 0; drawing < 2; drawing++) {
        if (drawing)
            chart_begin(&panel);
        for (size_t line = 0; line < FAN_LINES; line++) {
            size_t path = line / assets, asset = line % assets;
            char style[32];
            snprintf(style, sizeof style, "asset%zu", asset);
            if (drawing)
                chart_shape_begin(&panel, style);
            for (size_t i = 0; i < points; i++) {
                size_t time = i ? i * (fan->time_count - 1) / (points - 1) : 0;
                double price = fan->prices[(path * fan->time_count + time) * fan->asset_count + asset];
                if (drawing) {
                    chart_point(&panel, fan->times[time], price);
                } else {
                    axis_include(&panel.x, fan->times[time]);
                    axis_include(&panel.y, price);
                }
            }
            if (drawing)
                chart_shape_end(&panel);
        }
    }
}

/* Paths that pay nothing are counted in the title: their bar would flatten the rest. */
static void draw_payoffs(const picture *self, FILE *out) {
    size_t count = self->payoff_count, zeros = 0;
    double mean = 0, shares[BINS] = {0};
    for (size_t i = 0; i < count; i++) {
        zeros += self->payoffs[i] == 0;
        mean += self->payoffs[i] / (double)count;
    }
    /* The last bar takes in the far tail. */
    double low = fmin(self->payoffs[0], 0), high = fmax(self->payoffs[count - 1 - (count - zeros) / 1000], 0);
    double width = (high > low ? high - low : 1) / BINS;
    for (size_t i = 0; i < count; i++)
        if (self->payoffs[i] != 0)
            shares[(int)fmin((self->payoffs[i] - low) / width, BINS - 1)] += 100.0 / (double)count;

    char title[96];
    snprintf(title, sizeof title, "Payoff; %.3g%% of paths pay nothing",
             100.0 * (double)zeros / (double)count);
    chart panel = {out,
                   2,
                   title,
                   {low, low + BINS * width, false, "discounted payoff of one unit; mean dashed"},
                   {0, zeros == count, false, "% of paths"}};
    for (int bin = 0; bin < BINS; bin++)
        axis_include(&panel.y, 1.05 * shares[bin]);
    chart_begin(&panel);
    chart_shape_begin(&panel, "bar");
    for (int bin = 0; bin < BINS; bin++)
        for (int corner = 0; corner < 4; corner++)
            chart_point(&panel, low + width * (bin + (corner < 2 ? 0.05 : 0.95)),
                        corner % 3 ? shares[bin] : 0);
    chart_shape_end(&panel);
    draw_mark(&panel, mean, panel.y.low, mean, panel.y.high);
}

static void draw(FILE *out, const void *content) {
    const picture *self = content;
    const gpumc_result *result = self->result;
    const char *id = gpumc_book_text(self->book, 0, "id"), *type = gpumc_book_text(self->book, 0, "type");
    char *price = cell_shown(estimate_cell(result->price, result->std_error));
    char *title = formatted("%.80s%s%s%s%s: %s", id, *id ? ", " : "",
                            gpumc_book_text(self->book, 0, "payoff"), *type ? " " : "", type, price);
    char *subtitle = formatted("%" PRIu64 " paths, %s sampler, %s precision", result->paths, result->sampler,
                               result->precision);
    picture_begin(out, 3, title, subtitle);
    draw_convergence(self, out);
    draw_fan(self, out);
    draw_payoffs(self, out);
    picture_end(out);
    free(subtitle);
    free(title);
    free(price);
}

int plot_trade(const arguments *given, const gpumc_book *book, const gpumc_result *result,
               convergence *history, const output *to) {
    static const char *const left_out[] = {"tol",    "rel_tol",      "budget", "paths",
                                           "greeks", "extra_greeks", nullptr};
    picture self = {.book = book, .result = result, .history = history};
    gpumc_options *options;
    int status = arguments_options(given, left_out, &options);
    progress watcher;
    progress_start(&watcher, options);
    if (!status && history->count < ENOUGH_ESTIMATES)
        status = climb_ladder(book, options, result->paths, history);
    progress_finish(&watcher);
    convergence_add(history, (estimate){result->paths, result->price, result->std_error});
    if (!status)
        status = sample_payoffs(options, &self);
    if (!status && !arguments_value(given, "steps"))
        status = checked(gpumc_options_set(options, "steps", FAN_STEPS));
    if (!status)
        status = checked(gpumc_simulate(book, 0, options, 0, FAN_LINES, &self.fan));
    if (!status)
        status = output_write(to, draw, &self);
    gpumc_paths_free(self.fan);
    free(self.payoffs);
    gpumc_options_free(options);
    return status;
}
