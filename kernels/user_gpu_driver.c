/* The one GPU kernel of a user's payoff, which is compiled at run time. */
#include "kernels/gpu_block_work.h"

extern "C" {
GPU_CONSTANT __attribute__((aligned(JOB_ALIGNMENT))) char user_constants[CONSTANT_BYTES];
}

GPU_KERNEL WALK_BOUNDS(USER_MODEL, user_payoff) user_kernel(launch work) {
    run_block(work.memory ? work.memory : user_constants, &work, USER_MODEL, user_payoff);
}
