/* Runs a grid on the calling thread: a block at a time, with a fiber for each of the block's threads. */
#ifndef EMULATOR_SCHEDULER_H
#define EMULATOR_SCHEDULER_H

#include <hip/hip_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { EMULATOR_MAX_THREADS = 1024, EMULATOR_BALLOT = -1 };

typedef struct {
    uint32_t x, y, z;
} emulator_dim3;

/* Those of the running fiber. */
extern emulator_dim3 threadIdx, blockIdx, blockDim, gridDim;

/* The environment variable EMULATOR_WARP_SIZE, which is 32 or 64. */
int emulator_get_warp_size(void);

/* Calls run_thread(context) for each thread. hipGetLastError reports a failure. */
void emulator_launch(emulator_dim3 grid_size, emulator_dim3 block_size, size_t shared_bytes,
                     void (*run_thread)(const void *context), const void *context);

/* The launch fails unless all threads of the block arrive with one call stack. */
void emulator_wait_for_block(void);

/* Returns the `value` of lane `source` in the caller's group of `width` lanes or, for EMULATOR_BALLOT, a mask
 * of those whose `value` is not 0. The launch fails unless the whole group arrives with one call stack. */
uint64_t emulator_exchange(uint64_t value, int source, int width);

#ifdef __cplusplus
}
#endif

#endif
