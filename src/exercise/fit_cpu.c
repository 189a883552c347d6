#include "error.h"
#include "exercise/fit.h"
#include "kernel_sets.h"
#include "run/cpu.h"
#include "run/parallel.h"
#include "run/watch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Larger fits take turns, so that a book of them needs the memory of one. */
static constexpr double SMALL_FIT_BYTES = 32e6;

/* Some tens of milliseconds, between which a fit can be stopped. */
static constexpr double THREAD_SLICE_COST = 3e7;

/* One date's blocks are brief, and a thread must be worth its start. */
enum { STEPPING_BLOCKS_A_THREAD = 48 };

typedef void (*block_function)(const regression *r, int phase, int date, int block);

#define DECLARE(name, instructions) void name(const regression *r, int phase, int date, int block);
CPU_REGRESSIONS(DECLARE)

static block_function widest_regression(void) {
#define TRY_REGRESSION(name, instructions)                                                                   \
    if (has_##instructions)                                                                                  \
        return name;
    CPU_REGRESSIONS(TRY_REGRESSION)
    return nullptr;
}

typedef struct {
    regression r;
    block_function block;
    int phase, date;
} pass;

static void run_block(void *context, size_t block) {
    const pass *now = context;
    if (mc_watch_check() == GPUMC_OK)
        now->block(&now->r, now->phase, now->date, (int)block);
}

static gpumc_status note_paths(const fit *f, int threads) {
    const work paths = fit_paths(f);
    const uint64_t slices = (uint64_t)ceil(work_cost(&paths) / (THREAD_SLICE_COST * threads));
    for (uint64_t k = 0; k < slices; k++) {
        const work slice = work_share(&paths, k, slices);
        tally unused = {{0}};
        TRY(mc_watch_check());
        TRY(mc_cpu_run(&slice, 1, threads, &unused));
    }
    return GPUMC_OK;
}

static gpumc_status fit_in(fit *f, char *memory, int threads) {
    pass now = {.block = widest_regression()};
    TRY(mc_fit_lay_out(f, memory, &now.r));
    memset(memory, 0, f->sum_bytes);
    memcpy(now.r.rule, f->rule->tables, f->rule_bytes);
    TRY(note_paths(f, threads));
    for (now.phase = MEASURE_NOTES; now.phase < STEP_BACK; now.phase++)
        mc_parallel_for((size_t)regression_blocks(&now.r, now.phase), threads, run_block, &now);
    const int blocks = regression_blocks(&now.r, STEP_BACK), worth = blocks / STEPPING_BLOCKS_A_THREAD;
    for (now.date = now.r.layout.last_date; now.date >= 0; now.date--)
        mc_parallel_for((size_t)blocks, worth < threads ? worth : threads, run_block, &now);
    TRY(mc_watch_check());
    memcpy(f->rule->tables, now.r.rule, f->rule_bytes);
    return GPUMC_OK;
}

gpumc_status mc_fit_on_cpu(fit *f, int threads) {
    static pthread_mutex_t large_fit = PTHREAD_MUTEX_INITIALIZER;
    const bool large = (double)f->bytes > SMALL_FIT_BYTES;
    if (large)
        mc_watch_lock(&large_fit);
    /* Linux would lend more than the machine has. */
    const bool possible = f->bytes / (size_t)sysconf(_SC_PAGESIZE) < (size_t)sysconf(_SC_PHYS_PAGES);
    char *memory = possible ? malloc(f->bytes) : nullptr;
    const gpumc_status status = memory ? fit_in(f, memory, threads) : mc_fit_refuse(f, "machine");
    free(memory);
    if (large)
        pthread_mutex_unlock(&large_fit);
    return status;
}
