/* Bounds the grid of a GPU launch, so that its scratch memory is a small part of the device's. */
#ifndef GPUMC_RUN_LAUNCH_LIMITS_H
#define GPUMC_RUN_LAUNCH_LIMITS_H

#include "kernels/launch.h"

/* The most blocks, and at least one, whose scratch fits in 1/32 of memory_bytes. It is a multiple of
 * resident_blocks, the count that the whole device runs at once, unless it is less than that. */
[[nodiscard]] uint32_t mc_get_max_blocks(size_t memory_bytes, size_t block_scratch_bytes,
                                         uint32_t resident_blocks);

/* Caps each item's `blocks` at max_blocks, and sets first_block so that no launch has more than max_blocks.
 * Each item whose first_block is 0 starts a launch. */
void mc_split_launches(work_item *items, size_t item_count, uint32_t max_blocks);

#endif
