#include "run/launch_limits.h"

/* On an 8 GB card this still fills every compute unit at 12 KB a thread, and 16 ranks can share a card. */
static constexpr size_t SCRATCH_DIVISOR = 32;

uint32_t mc_get_max_blocks(size_t memory_bytes, size_t block_scratch_bytes, uint32_t resident_blocks) {
    const size_t blocks =
        block_scratch_bytes ? memory_bytes / SCRATCH_DIVISOR / block_scratch_bytes : SIZE_MAX;
    if (blocks >= INT32_MAX)
        return INT32_MAX;
    if (blocks < resident_blocks)
        return blocks ? (uint32_t)blocks : 1;
    return (uint32_t)(blocks - blocks % resident_blocks);
}

void mc_split_launches(work_item *items, size_t item_count, uint32_t max_blocks) {
    uint32_t next_block = 0;
    for (work_item *item = items; item < items + item_count; item++) {
        if (item->blocks > max_blocks)
            item->blocks = max_blocks;
        item->first_block = item->blocks > max_blocks - next_block ? 0 : next_block;
        next_block = item->first_block + item->blocks;
    }
}
