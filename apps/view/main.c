/* gpumc-view */
#include "command/inputs.h"
#include "command/messages.h"
#include "scene.h"
#include "window.h"

#include <inttypes.h>
#include <locale.h>
#include <png.h>
#include <signal.h>
#include <stdlib.h>

enum { HEADLESS_FRAMES = 100, LONGEST_SIDE = 5760 };
static const uint64_t MOST_FRAMES = 1000000000;
static_assert(LONGEST_SIDE * LONGEST_SIDE <= MOST_PIXELS, "any size that the flags allow can be drawn");

static const command view_command = {
    .name = "view",
    .summary = "Watch an estimate converge: of pi, or of the one trade that a book or flags give",
    .operand = "[BOOK.csv]",
    .stands_alone = true,
    .takes_columns = true,
    .options = (const char *const[]){"tol", "rel_tol", "paths", "seed", "sampler", "plain", "scheme", "steps",
                                     "precision", "no_upper_bound", "market", "payoff_file", "device",
                                     "threads", "block_size", "keep", "budget", nullptr},
    .own_flags =
        (const gpumc_name[]){{"points", "N", "for pi, the points in a frame (default 1e5)"},
                             {"copy", nullptr, "for pi, copy the points even where memory can be shared"},
                             {"headless", nullptr, "draw without a display"},
                             {"frames", "N", "stop after N frames (default: 100 if headless, else never)"},
                             {"width", "N", "in pixels (default 1280)"},
                             {"height", "N", "in pixels (default 720)"},
                             {"output", "FILE.png", "save the last frame"},
                             {0}},
};

typedef struct {
    bool headless;
    uint64_t frames, width, height;
    output picture;
    scene *shown;
    graphics gpu;
    window screen;
    renderer painter;
    canvas drawing;
} view;

static void draw(view *self, const target *to) {
    if (to) {
        self->width = self->screen.extent.width;
        self->height = self->screen.extent.height;
    }
    canvas_reset(&self->drawing, (int)self->width, (int)self->height);
    box square = self->shown->draw(self->shown, &self->drawing);
    renderer_draw(&self->painter, &self->drawing, square, to);
}

static void write_png(FILE *out, const void *content) {
    const canvas *picture = content;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture->width,
                       .height = (png_uint_32)picture->height,
                       .format = PNG_FORMAT_RGBA,
                       .flags = PNG_IMAGE_FLAG_FAST};
    if (!png_image_write_to_stdio(&image, out, 0, picture->pixels, 0, nullptr) && !ferror(out)) {
        output_abandon();
        exit(complain(EXIT_FAILURE, "cannot make a PNG: %s", image.message));
    }
}

static int sum_up(view *self, uint64_t frames, double seconds) {
    if (self->picture.name) {
        draw(self, nullptr);
        renderer_read(&self->painter, &self->drawing);
        int status = output_write(&self->picture, write_png, &self->drawing);
        if (status)
            return status;
    }
    const estimate *last = &self->shown->latest;
    FILE *out = self->picture.stream == stdout ? stderr : stdout;
    fprintf(out, "%.17g +/- %.3g from %" PRIu64 " samples; %" PRIu64 " frames, %.1f frames a second\n",
            last->price, last->std_error, last->paths, frames, (double)frames / seconds);
    return output_flush(out, "standard output");
}

static int play(view *self) {
    double started = seconds_now();
    uint64_t frame = 0;
    for (; frame < self->frames; frame++) {
        int status = self->shown->advance(self->shown, frame);
        if (status)
            return status;
        convergence_add(&self->shown->history, self->shown->latest);
        target image;
        if (self->headless) {
            draw(self, nullptr);
        } else if (window_next_image(&self->screen, &self->gpu, &image)) {
            draw(self, &image);
            window_present(&self->screen, &self->gpu);
        } else {
            self->frames = frame + 1;
        }
    }
    return sum_up(self, frame, seconds_now() - started);
}

static int show(view *self) {
    if (self->headless)
        graphics_start(&self->gpu, nullptr, 0);
    else if (window_open(&self->screen, (int)self->width, (int)self->height, &self->gpu))
        return EXIT_FAILURE;
    graphics_choose_device(&self->gpu, self->screen.surface, self->shown->gpu_uuid);
    renderer_start(&self->painter, &self->gpu);
    self->shown->connect(self->shown, &self->painter);
    int status = play(self);
    renderer_stop(&self->painter);
    if (!self->headless)
        window_close(&self->screen, &self->gpu);
    graphics_stop(&self->gpu);
    return status;
}

static int read_flags(view *self, const arguments *given) {
    const char *path = arguments_value(given, "output");
    self->headless = arguments_value(given, "headless");
    self->frames = self->headless ? HEADLESS_FRAMES : UINT64_MAX;
    int status = arguments_count(given, "frames", MOST_FRAMES, &self->frames);
    if (!status)
        status = arguments_count(given, "width", LONGEST_SIDE, &self->width);
    if (!status)
        status = arguments_count(given, "height", LONGEST_SIDE, &self->height);
    if (!status && path)
        status = output_open(&self->picture, path);
    return status ? status : protect_inputs(given, &self->picture, "--output");
}

static int run(const arguments *given) {
    view self = {.width = 1280, .height = 720};
    gpumc_options *options;
    int status = arguments_options(given, nullptr, &options);
    if (!status)
        status = read_flags(&self, given);
    bool has_trade = given->operand || arguments_first_column(given);
    if (!status)
        status = (has_trade ? trade_scene_new : pi_scene_new)(given, options, &self.shown);
    if (!status)
        status = show(&self);
    if (self.shown)
        self.shown->free(self.shown);
    free(self.drawing.pixels);
    output_close(&self.picture);
    gpumc_options_free(options);
    return status;
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "");
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    catch_interrupts();
    arguments given;
    int status = arguments_parse(&view_command, argc, (const char **)argv, &given);
    if (!status && arguments_value(&given, "help")) {
        print_help(&view_command, stdout);
        status = output_flush(stdout, "standard output");
    } else if (!status) {
        status = run(&given);
    }
    arguments_free(&given);
    return status;
}
