/* Which GPUs, or how many threads, a process runs on. */
#ifndef GPUMC_RUN_CHOICE_H
#define GPUMC_RUN_CHOICE_H

#include "run/machine.h"

/* Fills in the machine's threads, GPUs and name from its options. `processors` counts the GPUs' processors,
 * or else the threads. */
[[nodiscard]] gpumc_status mc_choose_devices(machine *m, double cost, int *processors);

#endif
