/* The devices and processes of one run. Work is queued a slice at a time, so that no launch is long. Since
 * sums are exact, neither the slices nor the sharing can change a result. */
#ifndef GPUMC_RUN_MACHINE_H
#define GPUMC_RUN_MACHINE_H

#include "input/options.h"
#include "run/totals.h"
#include "run/work.h"

typedef struct {
    const gpumc_options *options;
    int threads;
    int gpu_count, gpus[MAX_DEVICES]; /* none for the CPU */
    char name[128];

    double slice_effort, queued_effort, queued_cost;
    size_t count, capacity, queued_bytes;
    uint64_t least_points, queued_points;
    work *items;      /* of any length */
    totals **targets; /* of each item's outputs */
    size_t target_count;
    bool stop; /* the caller's wish; after a slice, that of any process */
} machine;

/* Picks devices from the options and the run's rough `cost` alone. mc_machine_close must follow in any case.
 */
[[nodiscard]] gpumc_status mc_machine_open(machine *m, const gpumc_options *options, double cost);
void mc_machine_close(machine *m);

/* How many paths of `code` the slice has room for, in whole points; at least one point if it is empty.
 */
uint64_t mc_machine_room(const machine *m, const program *code);

/* Queues the paths from `first_path`, which starts a point, to `end_path`. `extras` are the totals of the
 * program's extra outputs. */
[[nodiscard]] gpumc_status mc_machine_queue(machine *m, const program *code, uint64_t first_path,
                                            uint64_t end_path, totals *into, totals *extras);

/* Runs the slice and adds to each item's totals. If one process of a team fails, all do. */
[[nodiscard]] gpumc_status mc_machine_run(machine *m);

#endif
