#include "scheduler.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

static constexpr size_t STACK_BYTES = 1 << 20;
static constexpr size_t GUARD_BYTES = 1 << 16;
static constexpr size_t MAX_SHARED_BYTES = 1 << 16;
static constexpr uint64_t UNDEFINED_VALUE = 0xDEADBEEFDEADBEEF;

typedef enum { READY, AT_BARRIER, AT_EXCHANGE, FINISHED } fiber_state;

typedef struct {
    ucontext_t context;
    char *stack;
    void *entry_frame;
    fiber_state state;
    uintptr_t call_stack_hash;
    uint64_t value, result; /* of an exchange */
    int source, width;
} fiber;

emulator_dim3 threadIdx, blockIdx, blockDim, gridDim;
alignas(16) thread_local char gpu_dynamic_shared_bytes[MAX_SHARED_BYTES];

static thread_local hipError_t last_error;
static pthread_mutex_t launch_lock = PTHREAD_MUTEX_INITIALIZER;
static fiber fibers[EMULATOR_MAX_THREADS], *running;
static ucontext_t scheduler;
static void (*thread_function)(const void *context);
static const void *thread_context;

hipError_t hipGetLastError(void) {
    const hipError_t error = last_error;
    last_error = hipSuccess;
    return error;
}

int emulator_get_warp_size(void) {
    static int warp_size;
    if (!warp_size) {
        const char *text = getenv("EMULATOR_WARP_SIZE");
        if (!text || (strcmp(text, "32") != 0 && strcmp(text, "64") != 0)) {
            fputs("EMULATOR_WARP_SIZE must be 32 or 64\n", stderr);
            abort();
        }
        warp_size = text[0] == '3' ? 32 : 64;
    }
    return warp_size;
}

/* ---- On a fiber ---- */

static void run_fiber(void) {
    running->entry_frame = __builtin_frame_address(0);
    thread_function(thread_context);
    running->state = FINISHED;
}

/* Kernels are compiled without optimisation, so a call stack identifies one chain of calls in the source. A
 * frame record holds the caller's frame pointer, then the return address. */
static void suspend_fiber(fiber_state state) {
    running->call_stack_hash = 0;
    for (void **frame = (void **)__builtin_frame_address(0); (void *)frame != running->entry_frame;
         frame = (void **)frame[0])
        running->call_stack_hash = running->call_stack_hash * 1000003 + (uintptr_t)frame[1];
    running->state = state;
    swapcontext(&running->context, &scheduler);
}

void emulator_wait_for_block(void) {
    suspend_fiber(AT_BARRIER);
}

uint64_t emulator_exchange(uint64_t value, int source, int width) {
    running->value = value;
    running->source = source;
    running->width = width;
    suspend_fiber(AT_EXCHANGE);
    return running->result;
}

/* ---- On the scheduler's stack ---- */

static emulator_dim3 split_rank(uint64_t rank, emulator_dim3 size) {
    return (emulator_dim3){rank % size.x, rank / size.x % size.y, rank / size.x / size.y};
}

static bool start_fiber(fiber *thread) {
    if (!thread->stack) {
        char *stack = mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (stack == MAP_FAILED || mprotect(stack, GUARD_BYTES, PROT_NONE) != 0)
            return false;
        thread->stack = stack;
    }
    getcontext(&thread->context);
    thread->context.uc_stack = (stack_t){.ss_sp = thread->stack, .ss_size = STACK_BYTES};
    thread->context.uc_link = &scheduler;
    makecontext(&thread->context, run_fiber, 0);
    thread->state = READY;
    return true;
}

static bool are_converged(const fiber *group, int count, fiber_state state) {
    for (int lane = 0; lane < count; lane++)
        if (group[lane].state != state ||
            (state != FINISHED && group[lane].call_stack_hash != group->call_stack_hash))
            return false;
    return true;
}

static void complete_exchange(fiber *group, int count) {
    uint64_t ballot = 0;
    for (int lane = 0; lane < count; lane++)
        ballot |= (uint64_t)(group[lane].value != 0) << lane;
    for (int lane = 0; lane < count; lane++) {
        const int source = group[lane].source;
        group[lane].result = source == EMULATOR_BALLOT ? ballot
                             : source < count          ? group[source].value
                                                       : UNDEFINED_VALUE;
        group[lane].state = READY;
    }
}

/* Runs the warp as far as it can go alone, so that a missing barrier between warps changes the result. */
static void run_warp(fiber *warp, int lane_count) {
    for (bool has_ready_lanes = true; has_ready_lanes;) {
        for (running = warp; running < warp + lane_count; running++) {
            threadIdx = split_rank(running - fibers, blockDim);
            if (running->state == READY)
                swapcontext(&scheduler, &running->context);
        }
        has_ready_lanes = false;
        for (int first = 0; first < lane_count; first++) {
            if (warp[first].state != AT_EXCHANGE || first % warp[first].width != 0)
                continue;
            const int count = warp[first].width < lane_count - first ? warp[first].width : lane_count - first;
            if (are_converged(warp + first, count, AT_EXCHANGE)) {
                complete_exchange(warp + first, count);
                has_ready_lanes = true;
            }
        }
    }
}

static hipError_t run_block(int thread_count, bool last_warp_first) {
    const int warp_size = emulator_get_warp_size(), warp_count = (thread_count + warp_size - 1) / warp_size;
    for (int rank = 0; rank < thread_count; rank++)
        if (!start_fiber(&fibers[rank]))
            return hipErrorOutOfMemory;
    for (;;) {
        for (int turn = 0; turn < warp_count; turn++) {
            const int first = (last_warp_first ? warp_count - 1 - turn : turn) * warp_size;
            run_warp(fibers + first, warp_size < thread_count - first ? warp_size : thread_count - first);
        }
        if (are_converged(fibers, thread_count, FINISHED))
            return hipSuccess;
        for (int rank = 0; rank < thread_count; rank++)
            if (fibers[rank].state == AT_EXCHANGE)
                return EMULATOR_DIVERGENT_SHUFFLE;
        if (!are_converged(fibers, thread_count, AT_BARRIER))
            return EMULATOR_DIVERGENT_BARRIER;
        for (int rank = 0; rank < thread_count; rank++)
            fibers[rank].state = READY;
    }
}

void emulator_launch(emulator_dim3 grid_size, emulator_dim3 block_size, size_t shared_bytes,
                     void (*run_thread)(const void *context), const void *context) {
    const uint64_t block_count = (uint64_t)grid_size.x * grid_size.y * grid_size.z;
    const uint64_t thread_count = (uint64_t)block_size.x * block_size.y * block_size.z;
    if (!block_count || !thread_count || thread_count > EMULATOR_MAX_THREADS ||
        shared_bytes > MAX_SHARED_BYTES) {
        last_error = hipErrorInvalidConfiguration;
        return;
    }
    pthread_mutex_lock(&launch_lock);
    gridDim = grid_size;
    blockDim = block_size;
    thread_function = run_thread;
    thread_context = context;
    hipError_t error = hipSuccess;
    for (uint64_t rank = 0; rank < block_count && error == hipSuccess; rank++) {
        blockIdx = split_rank(rank, grid_size);
        error = run_block((int)thread_count, (rank + emulator_get_warp_size() / 32) % 2);
    }
    last_error = error;
    pthread_mutex_unlock(&launch_lock);
}
