/* Following a run: Ctrl-C, the progress bar, and the record of estimates that a plot needs. */
#ifndef GPUMC_COMMAND_PROGRESS_H
#define GPUMC_COMMAND_PROGRESS_H

#include <gpumc/gpumc.h>

enum { MAX_ESTIMATES = 512 };

typedef struct {
    uint64_t paths;
    double price, std_error;
} estimate;

/* Estimates at rising path counts, at least a tenth apart, so that any run fits. */
typedef struct {
    size_t count;
    estimate points[MAX_ESTIMATES];
} convergence;

void convergence_add(convergence *self, estimate point);

typedef struct {
    bool on_terminal, drawn;
    double next_drawing;
    convergence history; /* of the first trade */
} progress;

/* On a clock that never jumps. */
double seconds_now(void);

/* Makes Ctrl-C exit with 130 at once, until `progress_start` gives it a run to stop. SIGTERM, SIGHUP and
 * SIGQUIT remove the temporary files before they end the process. */
void catch_interrupts(void);

void progress_start(progress *self, gpumc_options *options);

/* Wipes the bar. */
void progress_finish(progress *self);

#endif
