/* gpumc_simulate: plain paths for the caller to look at, walked on the CPU. */
#include "error.h"
#include "exercise/dates.h"
#include "exercise/fit.h"
#include "plan/plan.h"
#include "plan/timeline.h"
#include "price/escrow.h"
#include "run/cpu.h"
#include "run/parallel.h"
#include "run/watch.h"

#include <stdlib.h>

static constexpr double MOST_PRICES = 0x1p31;

/* For a scheme with step bias, unless the caller says. */
enum { USUAL_STEPS = 256, TILES_A_TASK = 64 };

typedef struct {
    const contract *trade;
    const method *how;
    plan plan;
    const cpu_kernel_set *kernels;
    uint64_t first;
    gpumc_paths *paths;
    _Atomic bool failed;
} recording;

static void copy_path(const recording *r, const double *prices, int lane, double *out) {
    const size_t assets = r->paths->asset_count, cells = r->paths->time_count * assets;
    for (size_t cell = 0; cell < cells; cell++) {
        const int i = (int)(cell % assets);
        out[cell] = cell < assets
                        ? r->trade->assets[i].spot
                        : prices[(cell - assets) * LANES + (size_t)lane] * mc_asset_unit(r->trade, r->how, i);
    }
}

static void record_tiles(void *context, size_t task) {
    recording *r = context;
    gpumc_paths *paths = r->paths;
    const size_t cells = paths->time_count * paths->asset_count, share = (size_t)TILES_A_TASK * LANES;
    double values[LANES], *prices = malloc(cells * LANES * sizeof *prices);
    r->failed |= !prices;
    for (size_t path = task * share; prices && path < (task + 1) * share && path < paths->path_count;
         path++) {
        const int lane = (int)(path % LANES);
        if (lane == 0) {
            if (mc_watch_check() != GPUMC_OK)
                break;
            r->kernels->record(r->plan.code.job, r->first + path, nullptr, values, prices);
        }
        paths->payoffs[path] = r->plan.price.known + r->plan.price.unit * values[lane];
        copy_path(r, prices, lane, paths->prices + path * cells);
    }
    free(prices);
}

static gpumc_status record(recording *r, size_t count, int threads) {
    const size_t times = (size_t)method_steps(r->how) + 1, assets = (size_t)r->trade->asset_count;
    if ((double)count * (double)(times * assets) > MOST_PRICES)
        return mc_fail(GPUMC_INVALID,
                       "%zu paths of %zu prices are more than the %.0f prices that one call returns", count,
                       times * assets, MOST_PRICES);
    TRY(mc_plan_build(&(scenario){.trade = r->trade}, r->how, &r->plan));
    TRY(mc_cpu_kernels(&r->plan.code, &r->kernels));
    r->paths = malloc(sizeof(gpumc_paths) + (times + count + count * times * assets) * sizeof(double));
    if (!r->paths)
        return mc_out_of_memory();
    double *numbers = (double *)(r->paths + 1);
    *r->paths = (gpumc_paths){count, times, assets, numbers, numbers + times + count, numbers + times};
    mc_timeline_times(r->how, 0, numbers);
    const size_t share = (size_t)TILES_A_TASK * LANES;
    mc_parallel_for((count + share - 1) / share, threads ? threads : mc_core_count(), record_tiles, r);
    return r->failed ? mc_out_of_memory() : mc_watch_check();
}

static gpumc_status choose_plain(contract *trade, const gpumc_options *options, arena *pool, method *how) {
    gpumc_options plain = *options;
    plain.plain = true;
    const machine cpu = {.options = &plain, .threads = options->threads ? options->threads : mc_core_count()};
    TRY(mc_exercise_schedule(trade, cpu.options, pool));
    TRY(mc_escrow_dividends(trade, pool));
    TRY(mc_exercise_prepare(trade, cpu.options, &cpu, pool));
    TRY(mc_method_choose(trade, &plain, false, pool, how));
    while (how->inexact && method_steps(how) < USUAL_STEPS)
        how->level++;
    how->single = options->precision == PRECISION_SINGLE;
    return GPUMC_OK;
}

gpumc_status gpumc_simulate(const gpumc_book *book, size_t row, const gpumc_options *options, uint64_t first,
                            size_t count, gpumc_paths **paths) {
    if (paths)
        *paths = nullptr;
    if (!book || !paths)
        return mc_fail(GPUMC_INVALID, "gpumc_simulate needs a book, and a place for the paths");
    if (row >= gpumc_book_size(book))
        return mc_fail(GPUMC_INVALID, "the book has no row %zu", row);
    options = options ? options : &mc_default_options;
    TRY(mc_book_check_columns(book, options));
    arena pool = {0};
    contract trade;
    method how;
    recording r = {.trade = &trade, .how = &how, .first = first};
    const gpumc_progress state = {.trades = 1, .row = row, .price = NAN, .std_error = NAN};
    watch during;
    watch *outer = mc_watch_start(&during, options, &state);
    gpumc_status status = mc_contract_from_row(book, row, options, &pool, &trade);
    if (status == GPUMC_OK) {
        mc_contract_settle(&trade);
        status = choose_plain(&trade, options, &pool, &how);
    }
    if (status == GPUMC_OK)
        status = record(&r, count, options->threads);
    mc_watch_swap(outer);
    mc_plan_free(&r.plan);
    mc_arena_free(&pool);
    if (status == GPUMC_OK)
        *paths = r.paths;
    else
        free(r.paths);
    return status;
}

void gpumc_paths_free(gpumc_paths *paths) {
    free(paths);
}
