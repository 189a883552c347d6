#include "run/cpu.h"

#include "error.h"
#include "kernel_sets.h"
#include "run/parallel.h"
#include "run/sobol_table.h"
#include "user/kernels.h"

#include <stdlib.h>
#include <string.h>

/* About 0.1 ms, which is worth a thread. */
static constexpr double SMALLEST_TASK = 1e5;
enum { TASKS_A_THREAD = 16 };

#define DECLARE_SET(name, kind, bits, source, instructions) const cpu_kernel_set *name(void);
CPU_SETS(DECLARE_SET)

const char *mc_cpu_instructions(void) {
    return has_avx512 ? "avx512" : has_avx2 ? "avx2" : "baseline";
}

static const cpu_kernel_set *built_in_kernels(const program *code) {
#define TRY_SET(name, kind, bits, source, instructions)                                                      \
    if (code->job->walk == (kind) && code->single == ((bits) == 32) && code->draw == (source) &&             \
        has_##instructions && name()->takes(code->job))                                                      \
        return name();
    CPU_SETS(TRY_SET)
    return nullptr;
}

gpumc_status mc_cpu_kernels(const program *code, const cpu_kernel_set **set) {
    *set = built_in_kernels(code);
    return code->user ? mc_user_cpu_kernels(code, set) : GPUMC_OK;
}

typedef struct {
    const cpu_kernel_set *kernels;
    work paths;
    tally *into;
} task;

typedef struct {
    const task *tasks;
    const sobol_dimension *sobol;
} task_list;

static void run_task(void *context, size_t index) {
    const task_list *list = context;
    const task *mine = &list->tasks[index];
    const program *code = mine->paths.program;
    const size_t outputs = outputs_of(&mine->paths);
    tally sums[MOST_OUTPUTS];
    memset(sums, 0, outputs * sizeof *sums);
    mine->kernels->run(code->job, mine->paths.first_path, mine->paths.end_path, list->sobol, sums);
    for (size_t k = 0; k < outputs; k++)
        for (int word = 0; word < TALLY_WORDS; word++)
            __atomic_fetch_add(&mine->into[k].words[word], sums[k].words[word], __ATOMIC_RELAXED);
}

gpumc_status mc_cpu_run(const work *items, size_t count, int threads, tally *tallies) {
    double cost = 0;
    for (size_t i = 0; i < count; i++)
        cost += work_cost(&items[i]);
    threads = (int)fmax(1, fmin(threads, cost / SMALLEST_TASK));
    const size_t aim = threads == 1 ? 1 : (size_t)threads * TASKS_A_THREAD;
    task *tasks = malloc((count + aim) * sizeof *tasks);
    if (!tasks)
        return mc_out_of_memory();
    size_t task_count = 0;
    gpumc_status status = GPUMC_OK;
    for (size_t i = 0; i < count && status == GPUMC_OK; i++) {
        const cpu_kernel_set *kernels;
        status = mc_cpu_kernels(items[i].program, &kernels);
        const uint64_t shares = (uint64_t)fmax(1, floor((double)aim * work_cost(&items[i]) / fmax(cost, 1)));
        for (uint64_t share = 0; share < shares; share++) {
            const work paths = work_share(&items[i], share, shares);
            if (paths.first_path < paths.end_path)
                tasks[task_count++] = (task){kernels, paths, tallies};
        }
        tallies += outputs_of(&items[i]);
    }
    task_list list = {tasks, mc_sobol_table(most_sobol_dimensions(items, count))};
    if (status == GPUMC_OK)
        mc_parallel_for(task_count, threads, run_task, &list);
    free(tasks);
    return status;
}
