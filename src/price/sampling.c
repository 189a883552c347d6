#include "price/sampling.h"

#include "error.h"
#include "run/parallel.h"
#include "run/team.h"
#include "run/watch.h"

gpumc_status mc_sampling_prepare(sampling *run, size_t count, int threads, void (*body)(void *, size_t)) {
    const gpumc_options *options = run->devices.options;
    watch during;
    watch *outer = mc_watch_start(&during, options, &run->state);
    mc_parallel_for(count, threads, body, run->context);
    mc_watch_swap(outer);
    uint64_t stops = during.stopped;
    TRY(mc_team_agree(&options->team, GPUMC_OK, &stops, 1));
    return stops ? mc_fail(GPUMC_INTERRUPTED, "interrupted") : GPUMC_OK;
}

void mc_sampling_begin(sampling *run, double cost) {
    run->owed = cost;
    run->done = 0;
}

gpumc_status mc_sampling_add(sampling *run, sample *s) {
    for (uint64_t queued = s->sums.paths; queued < s->wanted;) {
        const uint64_t room = mc_machine_room(&run->devices, &s->plan.code);
        const uint64_t end = s->wanted - queued < room ? s->wanted : queued + room;
        if (room == 0)
            TRY(mc_sampling_flush(run));
        else
            TRY(mc_machine_queue(&run->devices, &s->plan.code, s->first_path + queued, s->first_path + end,
                                 &s->sums, s->extra_sums));
        queued = end;
    }
    return GPUMC_OK;
}

gpumc_status mc_sampling_flush(sampling *run) {
    machine *m = &run->devices;
    const gpumc_options *options = m->options;
    if (m->count == 0)
        return GPUMC_OK;
    run->done += m->queued_cost;
    TRY(mc_machine_run(m));
    /* A team stops together, one slice after the first of it wishes to. */
    const bool agreed = m->stop;
    if (options->progress) {
        run->describe(run->context, fmin(run->done / run->owed, 1), &run->state);
        m->stop |= options->progress(&run->state, options->progress_context) != 0;
    }
    return (options->team.size > 1 ? agreed : m->stop) ? mc_fail(GPUMC_INTERRUPTED, "interrupted") : GPUMC_OK;
}
