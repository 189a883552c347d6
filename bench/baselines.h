/* What a practised programmer would write without gpumc, to be timed beside it.
 *
 * Every option runs for one year at a rate of 0.05, in 100 steps, with plain sampling. */
#ifndef GPUMC_BASELINES_H
#define GPUMC_BASELINES_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    double setup_ms;  /* seeding the generator's states; 0 if it has none */
    double kernel_ms; /* both are medians of warm runs */
    double value, std_error;
    const char *failure; /* NULL, or why the numbers above mean nothing */
} baseline;

/* The range job: two assets at 1, vol 0.1, correlation 0.5, Euler steps; pays 1 if both end within 0.1 of 1.
 * Here on one CPU core, vectorised by the compiler over the C library's maths. */
baseline baseline_range_cpu(uint64_t paths);

/* The rest use cuRAND, and exist only in the cuda build, which defines BASELINES_HAVE_CURAND. */
#if defined(BASELINES_HAVE_CURAND)
baseline baseline_range_textbook(uint64_t paths);
baseline baseline_range_tuned(uint64_t paths);
baseline baseline_range_tuned_double(uint64_t paths);

baseline baseline_pi_random(uint64_t points);
baseline baseline_pi_midpoint(uint64_t terms);

/* Calls with spot and strike 100. */
baseline baseline_asian(uint64_t paths);     /* vol 0.2, 100 fixings */
baseline baseline_barrier(uint64_t paths);   /* vol 0.2, down-and-out at 90 on 100 dates */
baseline baseline_heston_qe(uint64_t paths); /* v0 = theta = 0.04, kappa 1.5, xi 0.5, rho -0.7 */
#endif

#ifdef __cplusplus
}
#endif

#endif
