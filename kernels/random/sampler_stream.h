/* The words and normal pairs of sampler_in_order.h, from the toolkit's stream. */
#ifndef GPUMC_SAMPLER_STREAM_H
#define GPUMC_SAMPLER_STREAM_H

#include "kernels/random/box_muller.h"
#include "kernels/random/source.h"

typedef struct {
    streams words;
    lane_words angle;
    lane_reals angle_offset, spare;
} sampler;

GPU_FUNCTION void sampler_start(sampler *s, const source *from, const tile *t) {
    streams_start(&s->words, t->job->seed, from->first_path);
    EACH_LANE (l) {
        s->angle[l] = 0;
        s->spare[l] = 0;
#if REAL_BITS == 32
        s->angle_offset[l] = angle_offset(next_word(&s->words, l));
#endif
    }
}

GPU_FUNCTION void draw_plain_words(sampler *s, lane_words out) {
    next_words(&s->words, out);
}

GPU_FUNCTION void draw_pair(sampler *s, bool new_angles, lane_reals first) {
    lane_words radius;
#if REAL_BITS == 32
    if (new_angles)
        next_words(&s->words, s->angle);
    next_words(&s->words, radius);
#else
    (void)new_angles;
    lane_words radius_low;
    next_words(&s->words, radius);
    next_words(&s->words, radius_low);
    next_words(&s->words, s->angle);
#endif
    EACH_LANE (l) {
#if REAL_BITS == 32
        const real angle = grid_angle(s->angle[l], !new_angles, s->angle_offset[l]);
        const normal_pair pair =
            gpu_angle_to_normals_float(radius[l], angle, ASSET_CAPACITY == 2 && new_angles);
#else
        const normal_pair pair = gpu_words_to_normals_double(radius[l], radius_low[l], s->angle[l]);
#endif
        first[l] = pair.first;
        s->spare[l] = pair.second;
    }
}

#endif
