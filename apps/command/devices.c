/* gpumc devices */
#include "messages.h"
#include "report.h"

#include <stdlib.h>

enum { DEVICE, NAME, BACKEND, ARCHITECTURE, PROCESSORS, MEMORY, COLUMN_COUNT };

static const column columns[COLUMN_COUNT] = {
    {"device", .is_text = true},       {"name", .is_text = true}, {"backend", .is_text = true},
    {"architecture", .is_text = true}, {.name = "processors"},    {.name = "memory_mib"},
};

typedef struct {
    char choice[16]; /* what --device takes */
    gpumc_device facts;
} listed_device;

static cell cell_at(const void *source, size_t row, size_t index) {
    const listed_device *device = (const listed_device *)source + row;
    const cell cells[COLUMN_COUNT] = {
        [DEVICE] = text_cell(device->choice),
        [NAME] = text_cell(device->facts.name),
        [BACKEND] = text_cell(row ? gpumc_backend() : "cpu"),
        [ARCHITECTURE] = text_cell(device->facts.architecture),
        [PROCESSORS] = count_cell((uint64_t)device->facts.processors),
        [MEMORY] = count_cell(device->facts.memory_bytes >> 20),
    };
    return cells[index];
}

static int list_devices(const arguments *given, const destination *to) {
    (void)given;
    int gpus = gpumc_gpu_count();
    listed_device *devices = allocated(calloc((size_t)gpus + 1, sizeof *devices));
    devices[0] = (listed_device){.choice = "cpu"};
    int status = checked(gpumc_device_describe(GPUMC_CPU, &devices[0].facts));
    for (int i = 0; i < gpus && !status; i++) {
        snprintf(devices[i + 1].choice, sizeof devices->choice, "%d", i);
        status = checked(gpumc_device_describe(i, &devices[i + 1].facts));
    }
    if (!status)
        status = report_write(&(report){.rows = {(size_t)gpus + 1, COLUMN_COUNT, columns, cell_at, devices}},
                              to, status);
    free(devices);
    return status;
}

const command devices_command = {
    .name = "devices", .summary = "List the CPU and the GPUs", .run = list_devices};
