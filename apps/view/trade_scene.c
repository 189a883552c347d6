/* A trade. Each frame prices it with a seed of its own, so the frames' mean converges, and draws new paths.
 */
#include "command/inputs.h"
#include "command/messages.h"
#include "command/sheet.h"
#include "panels.h"
#include "scene.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { LINES = 48, MOST_ASSETS = 3, MOST_SEGMENTS = 256 };
static const char FRAME_PATHS[] = "4096", FAN_STEPS[] = "100";
/* Odd and large, so that the frames of nearby seeds never meet. */
static const uint64_t SEED_STRIDE = 0x9E3779B97F4A7C15;

typedef struct {
    scene common;
    gpumc_book *book;
    gpumc_options *options, *fan_options;
    uint64_t seed;
    double price_sum, variance_sum, bias_sum;
    double bias;
    char device[128];
    gpumc_paths *fan;
    axis prices; /* it only widens, so that the chart holds still */
} trade_scene;

static size_t at_most(size_t count, size_t most) {
    return count < most ? count : most;
}

static void connect(scene *common, renderer *to) {
    (void)common;
    complain(0, "copying paths to Vulkan on %s, since the CPU records them", to->gpu->name);
}

static int price_again(trade_scene *self, uint64_t frame) {
    char seed[24];
    snprintf(seed, sizeof seed, "%" PRIu64, self->seed + frame * SEED_STRIDE);
    gpumc_results *results = nullptr;
    gpumc_status status = frame ? gpumc_options_set(self->options, "seed", seed) : GPUMC_OK;
    if (!status)
        status = gpumc_price(self->book, self->options, &results);
    if (!results)
        return checked(status);
    const gpumc_result *got = gpumc_results_row(results, 0);
    const gpumc_summary *summary = gpumc_results_summary(results);
    int exit_status = isfinite(got->price) ? EXIT_SUCCESS : complain(EXIT_FAILURE, "%s", got->message);
    if (frame == 0) {
        self->seed = summary->seed;
        snprintf(self->device, sizeof self->device, "%s", summary->device);
        complain(0, "%s", summary->notes);
    }
    double frames = (double)frame + 1;
    self->price_sum += got->price;
    self->variance_sum += got->std_error * got->std_error;
    self->bias_sum += got->bias;
    self->bias = self->bias_sum / frames;
    self->common.latest = (estimate){self->common.latest.paths + got->paths, self->price_sum / frames,
                                     sqrt(self->variance_sum) / frames};
    gpumc_results_free(results);
    return exit_status;
}

static double price_at(const gpumc_paths *fan, size_t line, size_t time) {
    size_t assets = at_most(fan->asset_count, MOST_ASSETS);
    return fan->prices[(line / assets * fan->time_count + time) * fan->asset_count + line % assets];
}

static void free_fan(trade_scene *self) {
    gpumc_paths_free(self->fan);
    self->fan = nullptr;
}

static int advance(scene *common, uint64_t frame) {
    trade_scene *self = (trade_scene *)common;
    free_fan(self);
    int status = price_again(self, frame);
    if (!status)
        status = checked(gpumc_simulate(self->book, 0, self->fan_options, frame * LINES, LINES, &self->fan));
    for (size_t line = 0; !status && line < LINES; line++)
        for (size_t time = 0; time < self->fan->time_count; time++)
            axis_include(&self->prices, price_at(self->fan, line, time));
    return status;
}

static void draw_fan(const trade_scene *self, canvas *on) {
    const gpumc_paths *fan = self->fan;
    size_t last = fan->time_count - 1, segments = at_most(last, MOST_SEGMENTS);
    panel chart = {.x = {0, fan->times[last], false, "years"}, .y = self->prices};
    panel_begin(&chart, on, draw_half(on, 0, "New paths; the blue ones pay"));
    for (size_t line = 0; line < LINES; line++) {
        colour ink = fan->payoffs[line / at_most(fan->asset_count, MOST_ASSETS)] != 0 ? BLUE : ORANGE;
        for (size_t i = 0; i < segments; i++) {
            size_t from = i * last / segments, to = (i + 1) * last / segments;
            panel_line(&chart, on, fan->times[from], price_at(fan, line, from), fan->times[to],
                       price_at(fan, line, to), FAINT(ink, 170));
        }
    }
}

static box draw(const scene *common, canvas *on) {
    const trade_scene *self = (const trade_scene *)common;
    const char *type = gpumc_book_text(self->book, 0, "type");
    char *shown = cell_shown(estimate_cell(common->latest.price, common->latest.std_error));
    char *headline =
        formatted("%s%s%s: %s", gpumc_book_text(self->book, 0, "payoff"), *type ? " " : "", type, shown);
    char *bias = self->bias > 0 ? formatted(", bias up to %.2g", self->bias)
                                : formatted("%s", isnan(self->bias) ? ", bias unknown" : "");
    char *details = formatted("%.3g paths, on %s%s", (double)common->latest.paths, self->device, bias);
    draw_heading(on, headline, details);
    draw_fan(self, on);
    draw_convergence(on, &common->history, "paths", NAN);
    free(details);
    free(bias);
    free(headline);
    free(shown);
    return (box){0};
}

static void free_scene(scene *common) {
    trade_scene *self = (trade_scene *)common;
    free_fan(self);
    gpumc_options_free(self->fan_options);
    gpumc_book_free(self->book);
    free(self);
}

int trade_scene_new(const arguments *given, gpumc_options *options, scene **made) {
    trade_scene *self = allocated(malloc(sizeof *self));
    *self = (trade_scene){{.connect = connect, .advance = advance, .draw = draw, .free = free_scene},
                          .book = allocated(gpumc_book_new()),
                          .options = options,
                          .prices = axis_empty("")};
    *made = &self->common;
    if (arguments_value(given, "points") || arguments_value(given, "copy"))
        return complain(EXIT_USAGE, "--points and --copy are for pi; --paths sets a frame's paths");
    int status = check_source(given);
    if (!status)
        status = read_book(given, self->book);
    if (!status && gpumc_book_size(self->book) != 1)
        status = complain(EXIT_USAGE, "the view shows one trade, and the book has %zu",
                          gpumc_book_size(self->book));
    if (!status && !arguments_value(given, "paths") && !arguments_value(given, "tol") &&
        !arguments_value(given, "rel_tol"))
        status = checked(gpumc_options_set(options, "paths", FRAME_PATHS));
    if (!status)
        status = arguments_options(given, nullptr, &self->fan_options);
    if (!status && !arguments_value(given, "steps"))
        status = checked(gpumc_options_set(self->fan_options, "steps", FAN_STEPS));
    return status;
}
