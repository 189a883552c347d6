/* gpumc pi */
#include "messages.h"
#include "progress.h"
#include "report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ESTIMATE, STD_ERROR, SAMPLES, SECONDS, DEVICE, SPEED_UP, ERROR, RUN, COLUMN_COUNT };

static const column columns[COLUMN_COUNT] = {
    [RUN] = {"run", .is_text = true},
    [ESTIMATE] = {.name = "estimate"},
    [STD_ERROR] = {"std_error", .is_error = true},
    [ERROR] = {.name = "error"},
    [SAMPLES] = {.name = "samples"},
    [SECONDS] = {.name = "seconds"},
    [SPEED_UP] = {.name = "speed_up"},
    [DEVICE] = {"device", .is_text = true},
};
static const int lone_order[] = {ESTIMATE, STD_ERROR, ERROR, SAMPLES, SECONDS, DEVICE};
static const int compared_order[] = {RUN, ESTIMATE, STD_ERROR, ERROR, SAMPLES, SECONDS, SPEED_UP, DEVICE};

typedef struct {
    const char *name, *device, *threads; /* nullptr leaves the user's choice */
} contender;

static const contender contenders[] = {
    {"one thread", "cpu", "1"}, {"all threads", "cpu", nullptr}, {"gpu", "gpu", nullptr}};
enum { CONTENDER_COUNT = sizeof contenders / sizeof *contenders };

typedef struct {
    const int *order;
    size_t count;
    gpumc_pi_result results[CONTENDER_COUNT];
} runs;

static double rate_of(const gpumc_pi_result *result) {
    return (double)result->samples / result->seconds;
}

static cell cell_at(const void *source, size_t row, size_t index) {
    const runs *self = source;
    const gpumc_pi_result *result = &self->results[row];
    switch (self->order[index]) {
    case RUN:
        return text_cell(contenders[row].name);
    case ESTIMATE:
        return estimate_cell(result->estimate, result->std_error);
    case STD_ERROR:
        return number_cell(result->std_error);
    case ERROR:
        return number_cell(result->estimate - M_PI);
    case SAMPLES:
        return count_cell(result->samples);
    case SECONDS:
        return number_cell(result->seconds);
    case SPEED_UP:
        return number_cell(rate_of(result) / rate_of(&self->results[0]));
    default:
        return text_cell(result->device);
    }
}

/* The library calls the count "paths". */
static int checked_as_samples(gpumc_status status) {
    const char *message = gpumc_error(), *word = strstr(message, "paths");
    if (status == GPUMC_OK || !word)
        return checked(status);
    int before = (int)(word - message);
    return complain(exit_status_of(status), "%.*s%ssamples%s", before, message, before ? "" : "--",
                    word + strlen("paths"));
}

static int estimate_pi(const arguments *given, const contender *who, const char *samples,
                       gpumc_pi_result *result) {
    const char *method = arguments_value(given, "method");
    const char *settings[][2] = {{"paths", samples}, {"device", who->device}, {"threads", who->threads}};
    gpumc_options *options;
    int status = arguments_options(given, nullptr, &options);
    for (size_t i = 0; i < sizeof settings / sizeof *settings && !status; i++)
        if (settings[i][1])
            status = checked_as_samples(gpumc_options_set(options, settings[i][0], settings[i][1]));
    if (!status) {
        progress watcher;
        progress_start(&watcher, options);
        gpumc_status outcome = gpumc_pi(method ? method : "random", options, result);
        progress_finish(&watcher);
        status = checked_as_samples(outcome);
    }
    gpumc_options_free(options);
    return status;
}

static int add_run(const arguments *given, const contender *who, runs *self) {
    gpumc_pi_result *result = &self->results[self->count];
    int status = estimate_pi(given, who, arguments_value(given, "samples"), result);
    self->count += !status || (status == EXIT_INTERRUPTED && result->samples);
    return status;
}

static int compare(const arguments *given, runs *self) {
    if (arguments_value(given, "device"))
        return complain(EXIT_USAGE, "--compare runs on each device in turn, so it takes no --device");
    bool has_gpu = gpumc_gpu_count() > 0;
    int status = EXIT_SUCCESS;
    for (int i = 0; i < CONTENDER_COUNT - !has_gpu && !status; i++) {
        gpumc_pi_result warm_up; /* starting threads or a GPU is no part of the time */
        status = estimate_pi(given, &contenders[i], "1e6", &warm_up);
        if (!status)
            status = add_run(given, &contenders[i], self);
    }
    return status || has_gpu ? status : complain(EXIT_SUCCESS, "there is no GPU to compare");
}

static int run(const arguments *given, const destination *to) {
    bool comparing = arguments_value(given, "compare");
    runs self = {.order = comparing ? compared_order : lone_order};
    int status = comparing ? compare(given, &self) : add_run(given, &(contender){0}, &self);
    if (!self.count)
        return status;
    size_t width = (comparing ? sizeof compared_order : sizeof lone_order) / sizeof *self.order;
    column shown[COLUMN_COUNT];
    for (size_t i = 0; i < width; i++)
        shown[i] = columns[self.order[i]];
    const report whole = {
        {self.count, width, shown, cell_at, &self}, .is_record = !comparing, .is_partial = status};
    return report_write(&whole, to, status);
}

const command pi_command = {
    .name = "pi",
    .summary = "Estimate pi",
    .options =
        (const char *const[]){"seed", "sampler", "precision", "device", "threads", "block_size", nullptr},
    .own_flags = (const gpumc_name[]){{"method", "random|sobol|midpoint", "random points if left out"},
                                      {"samples", "N", "how many points or terms, such as 1e9"},
                                      {"compare", nullptr, "time one thread, all threads and the GPU"},
                                      {0}},
    .run = run,
};
