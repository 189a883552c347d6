/* Plain sampling, step after step. */
#ifndef GPUMC_SAMPLER_IN_ORDER_H
#define GPUMC_SAMPLER_IN_ORDER_H

#include "kernels/job.h"

#if DRAW == DRAW_FROM_VENDOR
#include "kernels/random/sampler_vendor.h"
#else
#include "kernels/random/sampler_stream.h"
#endif

/* Gives `count` factors their normals. `drawn` counts the normals before them, modulo 4. */
GPU_FUNCTION void draw_factors(sampler *s, int count, int drawn, lane_reals *z) {
    if (drawn % 2 == 1) {
        EACH_LANE (l)
            z[0][l] = s->spare[l];
    }
    EACH_ASSET (pair, (count - drawn % 2 + 1) / 2) {
        const int factor = drawn % 2 + 2 * pair;
        draw_pair(s, (drawn + factor) % 4 == 0, z[factor]);
        if (factor + 1 < count) {
            EACH_LANE (l)
                z[factor + 1][l] = s->spare[l];
        }
    }
}

GPU_FUNCTION void sampler_step(sampler *s, const source *from, tile *t, int kinds, int phase, step_normals *z,
                               lane_reals weight) {
    (void)from, (void)weight;
    /* The count drawn so far, in two bits. Clang 17 for AMD fails on the lowest bit of a product. */
    const int count = kinds * t->assets, odd = phase & count & 1, two = phase * count & 2;
    /* With few assets each factor's place must be a constant, so that it can stay in a register. */
    if (ASSET_CAPACITY > ASSET_GROUP)
        draw_factors(s, count, two + odd, z->of);
    else if (odd)
        draw_factors(s, count, two + 1, z->of);
    else
        draw_factors(s, count, two, z->of);
}

GPU_FUNCTION void sampler_uniform(sampler *s, const source *from, int extra, lane_reals out) {
    (void)from, (void)extra;
    lane_words words;
    draw_plain_words(s, words);
    EACH_LANE (l)
        out[l] = word_to_uniform(words[l]);
}

GPU_FUNCTION void sampler_normal(sampler *s, const source *from, int extra, lane_reals out) {
    (void)from, (void)extra;
    lane_words words;
    draw_plain_words(s, words);
    EACH_LANE (l)
        out[l] = word_to_normal(words[l]);
}

GPU_FUNCTION void sampler_skip_normal(sampler *s, const source *from, int extra) {
    (void)from, (void)extra;
    lane_words unused;
    draw_plain_words(s, unused);
}

GPU_FUNCTION void sampler_path_uniform(sampler *s, const source *from, lane_reals out) {
    sampler_uniform(s, from, 0, out);
}

#endif
