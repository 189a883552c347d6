/* Pi, a run of samples at a time: points inside the circle, or terms of the midpoint rule. */
#ifndef GPUMC_PI_H
#define GPUMC_PI_H

#include "kernels/random/sampler.h"

/* 1 if the point, whose coordinates are signed words, lies in the circle that fills their square. */
GPU_FUNCTION uint32_t inside_circle(uint32_t x_word, uint32_t y_word) {
    const real half = REAL_BITS == 32 ? 0 : R(0.5);
    real x = (real)(int32_t)x_word, y = (real)(int32_t)y_word;
    if (half != 0) {
        x += half;
        y += half;
    }
    return (uint32_t)(real_bits(x * x - R(0x1p62) + y * y) >> (REAL_BITS - 1));
}

#if DRAW == DRAW_BY_BRIDGE

GPU_FUNCTION void count_inside(const job *j, const source *from, uint32_t count, lane_words hits) {
    const uint64_t first = from->first_path / REPLICATES * JOB_TABLE(pi_terms, j, j->terms)->run_length;
    scrambles keys;
    scrambles_start(&keys, j->seed, (uint32_t)(from->first_path % REPLICATES), first);
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t x = sobol_reversed(from->sobol, (uint32_t)first + k);
        const uint32_t y = sobol_reversed(from->sobol + 1, (uint32_t)first + k);
        EACH_LANE (l)
            hits[l] += inside_circle(sobol_scrambled(x, 0, &keys, l), sobol_scrambled(y, 1, &keys, l));
    }
}

#elif DRAW == DRAW_FROM_VENDOR

GPU_FUNCTION void count_inside(const job *j, const source *from, uint32_t count, lane_words hits) {
    vendor_stream stream;
    word_block block;
    start_vendor_stream(&stream, j->seed, from->first_path);
    for (uint32_t k = 0; k < count; k += 2) {
        draw_vendor_block(&stream, &block);
        const uint32_t has_second = k + 1 < count;
        EACH_LANE (l)
            hits[l] += inside_circle(block.words[0][l], block.words[1][l]) +
                       (has_second & inside_circle(block.words[2][l], block.words[3][l]));
    }
}

#else

/* In single precision one word makes a point: it picks one of the 2^32 points of a lattice, which a shift
 * drawn once a run moves, so that the point is still uniform on the square. */
GPU_FUNCTION void count_one(streams *words, const lane_words shift, lane_words hits) {
    lane_words x, y;
    next_words(words, x);
    if (REAL_BITS != 32)
        next_words(words, y);
    EACH_LANE (l)
        hits[l] += inside_circle(x[l], REAL_BITS == 32 ? x[l] * 65521 + shift[l] : y[l]);
}

GPU_FUNCTION void count_inside(const job *j, const source *from, uint32_t count, lane_words hits) {
    streams words;
    lane_words shift;
    streams_start(&words, j->seed, from->first_path);
    next_words(&words, shift);
    for (; count >= 16; count -= 16) {
        GPU_UNROLL
        for (int k = 0; k < 16; k++)
            count_one(&words, shift, hits);
    }
    for (; count > 0; count--)
        count_one(&words, shift, hits);
}

#endif

GPU_FUNCTION void pi_points(const job *j, const source *from, lane_reals value) {
    lane_words hits;
    EACH_LANE (l)
        hits[l] = 0;
    count_inside(j, from, JOB_TABLE(pi_terms, j, j->terms)->run_length, hits);
    EACH_LANE (l)
        value[l] = (real)(int32_t)hits[l];
}

/* The sum of 1 / (1 + x^2) over a run. Four terms share a division. */
GPU_FUNCTION void pi_midpoint(const job *j, const source *from, lane_reals value) {
    const pi_terms terms = *JOB_TABLE(pi_terms, j, j->terms);
    const double width = 1 / (double)terms.samples;
    const real h = (real)width;
    lane_reals start;
    for (int l = 0; l < LANES; l++) {
        start[l] =
            (real)(((double)(from->first_path + (uint32_t)l) * terms.run_length + terms.first + 0.5) * width);
        value[l] = 0;
    }
    real done = 0;
    for (uint32_t k = 0; k < terms.run_length / 4; k++) {
        EACH_LANE (l) {
            const real x = start[l] + done * h, y = x + h, z = x + 2 * h, w = x + 3 * h;
            const real a = 1 + x * x, b = 1 + y * y, c = 1 + z * z, d = 1 + w * w, ab = a * b, cd = c * d;
            value[l] += ((a + b) * cd + (c + d) * ab) * real_reciprocal(ab * cd);
        }
        done += 4;
    }
    for (uint32_t k = 0; k < terms.run_length % 4; k++) {
        EACH_LANE (l) {
            const real x = start[l] + done * h;
            value[l] += real_reciprocal(1 + x * x);
        }
        done += 1;
    }
}

#endif
