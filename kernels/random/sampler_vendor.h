/* The words and normal pairs of sampler_in_order.h, from the vendor's generator. */
#ifndef GPUMC_SAMPLER_VENDOR_H
#define GPUMC_SAMPLER_VENDOR_H

#include "kernels/random/box_muller.h"
#include "kernels/random/source.h"
#include "kernels/random/vendor_stream.h"

typedef struct {
    vendor_stream words;
    word_block block;
    lane_reals spare;
} sampler;

GPU_FUNCTION void sampler_start(sampler *s, const source *from, const tile *t) {
    start_vendor_stream(&s->words, t->job->seed, from->first_path);
    EACH_LANE (l) {
        s->block.words[2][l] = s->block.words[3][l] = 0;
        s->spare[l] = 0;
    }
}

GPU_FUNCTION void draw_plain_words(sampler *s, lane_words out) {
    draw_vendor_words(&s->words, out);
}

/* A block makes two pairs in single precision, and one in double. */
GPU_FUNCTION void draw_pair(sampler *s, bool starts_block, lane_reals first) {
    if (REAL_BITS == 64 || starts_block)
        draw_vendor_block(&s->words, &s->block);
    lane_words *words = s->block.words;
    EACH_LANE (l) {
#if REAL_BITS == 32
        const normal_pair pair = gpu_words_to_normals_float(starts_block ? words[0][l] : words[2][l],
                                                            starts_block ? words[1][l] : words[3][l]);
#else
        const normal_pair pair = gpu_words_to_normals_double(words[0][l], words[1][l], words[2][l]);
#endif
        first[l] = pair.first;
        s->spare[l] = pair.second;
    }
}

#endif
