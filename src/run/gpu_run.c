#include "run/gpu_run.h"

#include "error.h"
#include "gpu_scratch.h"
#include "kernel_sets.h"
#include "kernels/catalogue.h"
#include "run/launch_limits.h"
#include "user/kernels.h"

#include <stdlib.h>
#include <string.h>

/* Several blocks for each that is resident even out the end of a launch. */
enum { WAVES = 6 };

#define DECLARE_SET(name, kind, bits, source, capacity) const gpu_kernel_set *name(void);
GPU_SETS(DECLARE_SET)

typedef struct {
    const gpu_kernel_set *set;
    const gpu_kernel *kernel;
    const work *paths;
    const user_module *module; /* of a user's payoff; it stands in for the set and the kernel */
    size_t first_tally;
    int threads; /* of each block */
} placed;

static bool takes(const gpu_kernel *kernel, const job *j) {
    const bool fits_payoff =
        kernel->payoff == any_payoff ? j->payoff < any_payoff : kernel->payoff == j->payoff;
    return kernel->model == any_model ||
           (kernel->model == j->model && fits_payoff &&
            (!j->has_events || takes_events(j->walk, kernel->model, kernel->payoff)));
}

static bool find_kernel(const gpu_kernel_set *set, placed *item) {
    for (const gpu_kernel *kernel = set->kernels; kernel < set->kernels + set->kernel_count; kernel++) {
        if (takes(kernel, item->paths->program->job)) {
            item->set = set;
            item->kernel = kernel;
            return true;
        }
    }
    return false;
}

/* Sets for an exact count come first, and the widest of each sort takes any job. */
static placed place(const work *paths, size_t first_tally) {
    placed item = {.paths = paths, .first_tally = first_tally};
    const program *code = paths->program;
    if (code->user)
        return item;
#define TRY_SET(name, kind, bits, source, capacity)                                                          \
    if (code->job->walk == (kind) && code->single == ((bits) == 32) && code->draw == (source) &&             \
        (IS_EXACT_COUNT(capacity) ? code->job->assets == (capacity) : code->job->assets <= (capacity)) &&    \
        find_kernel(name(), &item))                                                                          \
        return item;
    GPU_SETS(TRY_SET)
    (void)find_kernel;
    return item;
}

static uintptr_t kernel_of(const placed *item) {
    return item->module ? (uintptr_t)item->module : (uintptr_t)item->kernel;
}

static int by_kernel(const void *left, const void *right) {
    const placed *a = left, *b = right;
    if (kernel_of(a) != kernel_of(b))
        return kernel_of(a) < kernel_of(b) ? -1 : 1;
    return (a->paths > b->paths) - (a->paths < b->paths);
}

static bool starts_program(const placed *order, size_t i) {
    return i == 0 || order[i].paths->program != order[i - 1].paths->program;
}

static size_t new_shared_bytes(const placed *order, size_t i) {
    const program *code = order[i].paths->program;
    return i == 0 || code->shared != order[i - 1].paths->program->shared ? code->shared_bytes : 0;
}

/* Lays out the items and then their jobs in pinned memory. */
static gpumc_status stage(gpu_context *gpu, const placed *order, size_t count, size_t *bytes) {
    *bytes = count * sizeof(work_item);
    for (size_t i = 0; i < count; i++)
        *bytes += starts_program(order, i) ? new_shared_bytes(order, i) + order[i].paths->program->bytes : 0;
    TRY(mc_gpu_reserve(&gpu->staged, *bytes, true));
    work_item *items = gpu->staged.bytes;
    size_t used = count * sizeof(work_item), job_place = 0, shared_place = 0;
    for (size_t i = 0; i < count; i++) {
        const work *paths = order[i].paths;
        if (new_shared_bytes(order, i)) {
            memcpy((char *)items + used, paths->program->shared, paths->program->shared_bytes);
            shared_place = used;
            used += paths->program->shared_bytes;
        }
        if (starts_program(order, i)) {
            job *copy = memcpy((char *)items + used, paths->program->job, paths->program->bytes);
            copy->shared = (int64_t)shared_place - (int64_t)used;
            job_place = used / JOB_ALIGNMENT;
            used += paths->program->bytes;
        }
        items[i] = (work_item){.first_path = paths->first_path,
                               .end_path = paths->end_path,
                               .job = (uint32_t)job_place,
                               .first_tally = (uint32_t)order[i].first_tally};
    }
    return GPUMC_OK;
}

static size_t same_kernel_count(const placed *order, size_t count) {
    size_t same = 1;
    while (same < count && kernel_of(&order[same]) == kernel_of(order))
        same++;
    return same;
}

/* Of the usual block sizes, the larger that keeps the most threads resident. `requested` is 0, or the user's
 * choice. */
static gpumc_status query_launch_config(const placed *item, int requested, launch_config *result) {
    const int largest = requested && requested < MOST_BLOCK_THREADS ? requested : MOST_BLOCK_THREADS;
    launch_config config = {.kernel = kernel_of(item), .requested_threads = requested};
    for (int threads = largest; threads >= (requested ? largest : largest / 2); threads /= 2) {
        int blocks = 0;
        TRY(mc_gpu_check(item->module ? mc_user_occupancy(item->module, &blocks, threads)
                                      : item->kernel->occupancy(&blocks, threads),
                         "loading a kernel"));
        if (!config.threads || blocks * threads > config.resident_blocks * config.threads) {
            config.threads = threads;
            config.resident_blocks = blocks;
        }
    }
    TRY(mc_gpu_check(item->module ? mc_user_get_scratch(item->module, &config.thread_scratch)
                                  : gpu_get_kernel_scratch(&config.thread_scratch, item->kernel->function),
                     "loading a kernel"));
    *result = config;
    return GPUMC_OK;
}

static gpumc_status get_launch_config(gpu_context *gpu, const placed *item, int requested,
                                      launch_config *config) {
    const uint64_t hash = (uint64_t)kernel_of(item) * 0x9E3779B97F4A7C15U;
    launch_config *cached = &gpu->launch_configs[hash >> (64 - LAUNCH_CONFIG_BITS)];
    if (cached->kernel != kernel_of(item) || cached->requested_threads != requested)
        TRY(query_launch_config(item, requested, cached));
    *config = *cached;
    return GPUMC_OK;
}

/* Gives one kernel's items blocks of about equal cost, in as few launches as its scratch memory allows. */
static gpumc_status share_blocks(gpu_context *gpu, placed *order, size_t count, int block_size,
                                 work_item *items) {
    launch_config config;
    TRY(get_launch_config(gpu, order, block_size, &config));
    const int threads = config.threads, resident = config.resident_blocks;
    double cost = 0;
    for (size_t i = 0; i < count; i++)
        cost += work_cost(order[i].paths);
    const uint32_t resident_blocks = (uint32_t)((resident ? resident : 1) * gpu->processors);
    const double block_cost = cost / (resident_blocks * WAVES);
    for (size_t i = 0; i < count; i++) {
        const double paths = (double)(items[i].end_path - items[i].first_path);
        const double paths_a_thread =
            fmax(1, round(block_cost / (order[i].paths->program->path_cost * threads)));
        order[i].threads = threads;
        items[i].blocks = (uint32_t)ceil(paths / (paths_a_thread * threads));
    }
    mc_split_launches(
        items, count,
        mc_get_max_blocks(gpu->memory_bytes, config.thread_scratch * (size_t)threads, resident_blocks));
    return GPUMC_OK;
}

static gpumc_status launch_all(gpu_context *gpu, const placed *order, size_t count, size_t bytes) {
    const work_item *items = gpu->staged.bytes;
    launch call = {.tallies = gpu->tallies.bytes, .sobol = gpu->sobol.bytes};
    if (bytes > CONSTANT_BYTES) {
        TRY(mc_gpu_reserve(&gpu->memory, bytes, false));
        TRY(mc_gpu_check(gpu_copy_to_device_async(gpu->memory.bytes, items, bytes, gpu->stream), "copying"));
        call.memory = gpu->memory.bytes;
    }
    for (size_t first = 0; first < count; first += call.item_count) {
        call.first_item = (uint32_t)first;
        call.item_count = 1;
        while (first + call.item_count < count && items[first + call.item_count].first_block != 0)
            call.item_count++;
        const work_item *last = &items[first + call.item_count - 1];
        const int blocks = (int)(last->first_block + last->blocks), threads = order[first].threads;
        if (order[first].module) {
            TRY(mc_user_start(order[first].module, call, items, bytes, blocks, threads, gpu->stream));
            continue;
        }
        if (!call.memory && (first == 0 || order[first].set != order[first - 1].set))
            TRY(mc_gpu_check(order[first].set->fill_constants(items, bytes, gpu->stream), "copying"));
        TRY(mc_gpu_check(order[first].kernel->start(&call, blocks, threads, gpu->stream),
                         "starting a kernel"));
    }
    return GPUMC_OK;
}

static gpumc_status start_placed(gpu_context *gpu, placed *order, size_t count, size_t tally_bytes,
                                 int block_size) {
    for (placed *item = order; item < order + count; item++)
        if (item->paths->program->user)
            TRY(mc_user_gpu_module(item->paths->program, gpu->index, &item->module));
    qsort(order, count, sizeof *order, by_kernel);
    TRY(mc_gpu_reserve(&gpu->tallies, tally_bytes, false));
    TRY(mc_gpu_reserve(&gpu->staged_tallies, tally_bytes, true));
    TRY(mc_gpu_check(gpu_memset_async(gpu->tallies.bytes, 0, tally_bytes, gpu->stream), "clearing memory"));
    size_t bytes = 0;
    TRY(stage(gpu, order, count, &bytes));
    for (size_t first = 0, same = 0; first < count; first += same) {
        same = same_kernel_count(order + first, count - first);
        TRY(share_blocks(gpu, order + first, same, block_size, (work_item *)gpu->staged.bytes + first));
    }
    return launch_all(gpu, order, count, bytes);
}

gpumc_status mc_gpu_start(gpu_context *gpu, const work *item, int block_size) {
    placed alone = place(item, 0);
    return start_placed(gpu, &alone, 1, outputs_of(item) * sizeof(tally), block_size);
}

static gpumc_status run_placed(gpu_context *gpu, placed *order, size_t count, size_t tally_bytes,
                               int block_size) {
    TRY(start_placed(gpu, order, count, tally_bytes, block_size));
    TRY(mc_gpu_check(
        gpu_copy_to_host_async(gpu->staged_tallies.bytes, gpu->tallies.bytes, tally_bytes, gpu->stream),
        "copying"));
    return mc_gpu_check(gpu_stream_sync(gpu->stream), "running a kernel");
}

gpumc_status mc_gpu_run(int device, const work *items, size_t count, int block_size, tally *tallies) {
    placed *order = malloc(count * sizeof *order);
    if (!order)
        return mc_out_of_memory();
    size_t used = 0, outputs = 0;
    for (size_t i = 0; i < count; outputs += outputs_of(&items[i++]))
        if (items[i].first_path < items[i].end_path)
            order[used++] = place(&items[i], outputs);

    gpu_context *gpu = nullptr;
    gpumc_status status = used ? mc_gpu_acquire(device, &gpu) : GPUMC_OK;
    if (used && status == GPUMC_OK) {
        status = mc_gpu_load_sobol(gpu, most_sobol_dimensions(items, count));
        if (status == GPUMC_OK)
            status = run_placed(gpu, order, used, outputs * sizeof(tally), block_size);
        const tally *sums = gpu->staged_tallies.bytes;
        for (size_t i = 0; status == GPUMC_OK && i < outputs; i++)
            for (int word = 0; word < TALLY_WORDS; word++)
                tallies[i].words[word] += sums[i].words[word];
        mc_gpu_release(gpu);
    }
    free(order);
    return status;
}
