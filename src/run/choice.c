#include "run/choice.h"

#include "error.h"
#include "run/gpu_context.h"
#include "run/parallel.h"

#include <string.h>
#include <unistd.h>

/* Below this cost a CPU finishes before a GPU has started. */
static constexpr double TINY_RUN = 5e7;

/* The processes of a node deal its GPUs among them, or share them if there are too few. */
static void keep_own_gpus(machine *m) {
    const gpumc_options *options = m->options;
    const gpumc_team *team = &options->team;
    const bool wants_one = options->device == DEVICE_AUTO || options->device == DEVICE_GPU;
    const int found = m->gpu_count, stride = wants_one ? found : team->local_size > 1 ? team->local_size : 1;
    m->gpu_count = 0;
    for (int i = team->local_rank % found; i < found; i += stride)
        m->gpus[m->gpu_count++] = m->gpus[i];
}

/* Likewise its cores, where the launcher has not already done so. */
static int own_cores(const gpumc_team *team) {
    const int allowed = mc_core_count();
    if (team->local_size <= 1)
        return allowed;
    return (int)fmax(1, fmin(allowed, floor((double)sysconf(_SC_NPROCESSORS_ONLN) / team->local_size)));
}

static gpumc_status choose_gpus(machine *m, double cost) {
    const gpumc_options *options = m->options;
    if (options->device == DEVICE_CPU || (options->device == DEVICE_AUTO && cost < TINY_RUN))
        return GPUMC_OK;
    int found = 0;
    const gpumc_status counted = mc_gpu_count(&found);
    if (found == 0 && options->device != DEVICE_AUTO && options->device != DEVICE_ALL)
        return counted != GPUMC_OK
                   ? counted
                   : mc_fail(GPUMC_FAILED, "--device asks for a GPU, and this %s build finds none%s",
                             gpumc_backend(), GPU_HAS_DEVICES ? ", or its driver is missing or too old" : "");
    if (options->device == DEVICE_LIST) {
        for (int i = 0; i < options->device_count; i++)
            if (options->devices[i] >= found)
                return mc_fail(GPUMC_INVALID, "--device names GPU %d, but the last is %d",
                               options->devices[i], found - 1);
        m->gpu_count = options->device_count;
        memcpy(m->gpus, options->devices, sizeof m->gpus);
    } else {
        m->gpu_count = found < MAX_DEVICES ? found : MAX_DEVICES;
        for (int i = 0; i < m->gpu_count; i++)
            m->gpus[i] = i;
    }
    if (m->gpu_count)
        keep_own_gpus(m);
    return GPUMC_OK;
}

static gpumc_status name_devices(machine *m, int *processors) {
    char ranks[24] = "";
    if (m->options->team.size > 1)
        (void)snprintf(ranks, sizeof ranks, "%d ranks, ", m->options->team.size);
    if (m->gpu_count == 0) {
        (void)snprintf(m->name, sizeof m->name, "%scpu", ranks);
        return GPUMC_OK;
    }
    gpumc_device first;
    TRY(gpumc_device_describe(m->gpus[0], &first));
    *processors = first.processors * m->gpu_count;
    if (m->gpu_count == 1)
        (void)snprintf(m->name, sizeof m->name, "%sgpu %d: %.80s", ranks, m->gpus[0], first.name);
    else
        (void)snprintf(m->name, sizeof m->name, "%s%d gpus: %.80s", ranks, m->gpu_count, first.name);
    return GPUMC_OK;
}

gpumc_status mc_choose_devices(machine *m, double cost, int *processors) {
    *processors = m->threads = m->options->threads ? m->options->threads : own_cores(&m->options->team);
    TRY(choose_gpus(m, cost));
    return name_devices(m, processors);
}
