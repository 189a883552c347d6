#include "progress.h"
#include "messages.h"
#include "output.h"
#include "team.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };
static const double FIRST_DRAWING = 0.5, BETWEEN_DRAWINGS = 0.1;
/* Launchers such as timeout deliver one Ctrl-C twice, so only a later one means "stop now". */
static const double SECOND_INTERRUPT = 1;

static atomic_bool running;
static _Atomic double interrupted_at;

double seconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void remove_temporary_files(void) {
    output_abandon();
    gpumc_remove_temporary_files();
}

/* The signal is blocked here, so its default action follows when the handler returns. */
static void on_termination(int signal_number) {
    remove_temporary_files();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void on_interrupt(int signal_number) {
    (void)signal_number;
    if (running && interrupted_at == 0) {
        interrupted_at = seconds_now();
    } else if (!running || seconds_now() > interrupted_at + SECOND_INTERRUPT) {
        remove_temporary_files();
        _exit(EXIT_INTERRUPTED);
    }
}

void catch_interrupts(void) {
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, nullptr);
    for (const int *number = (const int[]){SIGHUP, SIGQUIT, SIGTERM, 0}; *number; number++) {
        struct sigaction previous;
        if (sigaction(*number, nullptr, &previous) == 0 &&
            previous.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(*number, &(struct sigaction){.sa_handler = on_termination}, nullptr);
    }
}

void convergence_add(convergence *self, estimate point) {
    if (point.paths == 0 || !isfinite(point.price) || !isfinite(point.std_error))
        return;
    /* A run starts again when it refines its steps or precision. */
    while (self->count && self->points[self->count - 1].paths >= point.paths)
        self->count--;
    if (self->count >= 2) {
        uint64_t before = self->points[self->count - 2].paths;
        if (self->points[self->count - 1].paths <= before + before / 10)
            self->count--;
    }
    if (self->count < MAX_ESTIMATES)
        self->points[self->count++] = point;
}

static void draw(const gpumc_progress *state) {
    double fraction = fmin(fmax(state->fraction, 0), 1);
    char bar[BAR_WIDTH + 1] = "", line[160];
    memset(bar, '.', BAR_WIDTH);
    memset(bar, '#', (size_t)(fraction * BAR_WIDTH));
    size_t used = (size_t)snprintf(line, sizeof line, "[%s] %3.0f%%", bar, floor(100 * fraction));
    if (state->trades > 1)
        snprintf(line + used, sizeof line - used, "  %zu of %zu trades", state->trades_done, state->trades);
    else if (isfinite(state->price) && state->paths)
        snprintf(line + used, sizeof line - used, "  %.8g +/- %.2g  %.3g paths", state->price,
                 state->std_error, (double)state->paths);
    struct winsize size;
    int width = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    fprintf(stderr, "\r%.*s\033[K", width - 1, line);
}

static int on_progress(const gpumc_progress *state, void *context) {
    progress *self = context;
    if (state->row == 0)
        convergence_add(&self->history, (estimate){state->paths, state->price, state->std_error});
    if (self->on_terminal && seconds_now() >= self->next_drawing) {
        draw(state);
        self->drawn = true;
        self->next_drawing = seconds_now() + BETWEEN_DRAWINGS;
    }
    return interrupted_at != 0;
}

void progress_start(progress *self, gpumc_options *options) {
    *self = (progress){.on_terminal = team_leads() && isatty(STDERR_FILENO),
                       .next_drawing = seconds_now() + FIRST_DRAWING};
    gpumc_options_set_progress(options, on_progress, self);
    running = true;
}

void progress_finish(progress *self) {
    if (self->drawn)
        fputs("\r\033[K", stderr);
    self->drawn = false;
}
