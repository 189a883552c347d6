/* A Brownian bridge, walked depth first, so that it keeps a short stack and not the path.
 *
 * A number's dimension depends on its place in time and not on the step count. A grid and its refinement
 * therefore walk the same paths, which is how step bias is measured. */
#ifndef GPUMC_SAMPLER_BRIDGE_H
#define GPUMC_SAMPLER_BRIDGE_H

#include "kernels/random/source.h"

typedef struct {
    streams words; /* for dimensions past the Sobol ones */
    sobol_point point;
    int sobol_dimensions, slot_dimensions, bridged_factors;
    const uint32_t *steps, *slots;
    const bridge_turn *turns;
    int step, depth;
    int step_dimension;
} sampler;

/* Dimension 0 belongs to the whole path. */
GPU_FUNCTION int slot_dimension(const sampler *s, uint32_t slot) {
    return 1 + (int)slot * s->slot_dimensions;
}

GPU_FUNCTION void sobol_words(const sampler *s, const source *from, int dimension, lane_words out) {
    const uint32_t reversed = sobol_coordinate(&s->point, dimension);
    EACH_LANE (l)
        out[l] = sobol_scrambled(reversed, (uint32_t)dimension, &from->keys, l);
}

GPU_FUNCTION void draw_words(sampler *s, const source *from, int dimension, lane_words out) {
    if (dimension < s->sobol_dimensions)
        sobol_words(s, from, dimension, out);
    else
        next_words(&s->words, out);
}

GPU_FUNCTION void draw_normals(sampler *s, const source *from, int dimension, lane_reals out) {
    lane_words words;
    draw_words(s, from, dimension, words);
    EACH_LANE (l)
        out[l] = word_to_normal(words[l]);
}

GPU_FUNCTION void draw_uniforms(sampler *s, const source *from, int dimension, lane_reals out) {
    lane_words words;
    draw_words(s, from, dimension, words);
    EACH_LANE (l)
        out[l] = word_to_uniform(words[l]);
}

GPU_FUNCTION void sampler_start(sampler *s, const source *from, const tile *t) {
    const job *j = t->job;
    s->point = sobol_find(from->sobol, (uint32_t)(from->first_path / REPLICATES));
    s->sobol_dimensions = j->sobol_dimensions;
    s->slot_dimensions = j->slot_dimensions;
    s->bridged_factors = j->bridged_factors;
    s->steps = JOB_TABLE(uint32_t, j, j->bridge_steps);
    s->slots = JOB_TABLE(uint32_t, j, j->bridge_slots);
    s->turns = JOB_TABLE(bridge_turn, j, j->bridge_turns);
    s->step = s->depth = s->step_dimension = 0;
    if (j->uses_stream) {
        streams_start(&s->words, j->seed, from->first_path);
    } else {
        EACH_LANE (l)
            s->words.value[l] = s->words.carry[l] = 0;
    }
}

/* Importance sampling: maps a standard normal to `law`, and weights the path by the likelihood ratio. With a
 * spread above 1 the weighted payoff fades at the edges of the cube, where Sobol points do worst. */
GPU_FUNCTION void apply_law(const job_terms *terms, int factor, const source *from, lane_reals z,
                            lane_reals weight) {
    const factor_law law = terms->laws[factor];
    const real replicate_shift = terms->replicate_shift;
    const int first_replicate = (int)(from->first_path % REPLICATES);
    EACH_LANE (l) {
        const real drawn = law.shift + replicate_shift * (real)(first_replicate + l) + law.spread * z[l];
        weight[l] *= law.spread * real_exp(R(0.5) * (z[l] - drawn) * (z[l] + drawn));
        z[l] = drawn;
    }
}

/* So many factors take each split together, so that their work overlaps. */
#define BRIDGED_AT_ONCE (2 * AT_MOST_ASSETS(ASSET_GROUP / 2))

typedef struct {
    int first, count;
    bool skips_first; /* it is integrated out */
} factor_group;

#define EACH_FACTOR(k, group)                                                                                \
    EACH_MEMBER (k, BRIDGED_AT_ONCE, (group).count)                                                          \
        if ((k) > 0 || !(group).skips_first)

GPU_FUNCTION void draw_slot(sampler *s, const source *from, factor_group group, uint32_t slot,
                            lane_reals *z) {
    lane_words words[BRIDGED_AT_ONCE];
    const int dimension = slot_dimension(s, slot);
    if (dimension < s->sobol_dimensions) {
        EACH_FACTOR (k, group)
            sobol_words(s, from, dimension + group.first - group.skips_first + k, words[k]);
    } else {
        EACH_FACTOR (k, group)
            next_words(&s->words, words[k]);
    }
    EACH_FACTOR (k, group)
        EACH_LANE (l)
            z[k][l] = word_to_normal(words[k][l]);
}

/* Draws a normal that spans a whole interval of its own. Only the first group is ever weighted. */
GPU_FUNCTION void draw_root(sampler *s, const source *from, const tile *t, factor_group group, uint32_t slot,
                            lane_reals *z, lane_reals weight) {
    draw_slot(s, from, group, slot, z);
    if (group.first > 0)
        return;
    EACH_FACTOR (k, group) {
        if (k < 2 && (t->job->weighted_factors >> k & 1))
            apply_law(t->terms, k, from, z[k], weight);
        if (k == 0) {
            EACH_LANE (l)
                z[0][l] *= t->terms->lead_sampled;
        }
    }
    if (ASSET_CAPACITY > 1 && t->job->weighted_factors >> 2) {
        EACH_FACTOR (k, group) {
            if (k >= 2)
                apply_law(t->terms, 1, from, z[k], weight);
        }
    }
}

/* Takes the normals of the interval that starts at this step, and splits them down to the step's own. */
GPU_FUNCTION void bridge_group(sampler *s, const source *from, const tile *t, factor_group group, int bridged,
                               int splits, step_normals *out, lane_reals weight) {
    lane_reals *top = from->pending + (ptrdiff_t)(s->depth * bridged + group.first);
    lane_reals z[BRIDGED_AT_ONCE], fresh[BRIDGED_AT_ONCE];
    EACH_LANE (l)
        z[0][l] = 0;
    int split = 0;
    if (s->step == 0) {
        if (group.first == 0) {
            EACH_LANE (l)
                weight[l] = 1;
        }
        /* With a split lead, the later steps' normal is drawn first and waits on the stack. */
        GPU_NO_UNROLL
        for (;; split++, top += bridged) {
            const bool is_lead = split == t->job->splits_lead;
            draw_root(s, from, t, group, is_lead ? 0 : s->slots[0], z, weight);
            if (is_lead)
                break;
            EACH_FACTOR (k, group)
                EACH_LANE (l)
                    top[k][l] = z[k][l];
        }
    } else {
        EACH_FACTOR (k, group)
            EACH_LANE (l)
                z[k][l] = top[k][l];
    }
    GPU_NO_UNROLL
    for (; split < splits; split++, top += bridged) {
        const bridge_turn turn = s->turns[split];
        draw_slot(s, from, group, s->slots[split], fresh);
        EACH_FACTOR (k, group) {
            EACH_LANE (l) {
                top[k][l] = turn.right * z[k][l] - turn.left * fresh[k][l];
                z[k][l] = turn.left * z[k][l] + turn.right * fresh[k][l];
            }
        }
    }
    EACH_MEMBER (k, BRIDGED_AT_ONCE, group.count)
        EACH_LANE (l)
            out->of[group.first + k][l] = z[k][l];
}

GPU_FUNCTION void sampler_step(sampler *s, const source *from, tile *t, int kinds, int phase, step_normals *z,
                               lane_reals weight) {
    (void)phase;
    const job *j = t->job;
    const uint32_t word = *s->steps++;
    const int splits = (int)(word % (1 << BRIDGE_SPLIT_BITS));
    const int dimension = slot_dimension(s, word >> BRIDGE_SPLIT_BITS), factors = kinds * t->assets;
    const int bridged = ASSET_CAPACITY <= ASSET_GROUP ? factors : s->bridged_factors;
    EACH_ASSET (g, (bridged + BRIDGED_AT_ONCE - 1) / BRIDGED_AT_ONCE) {
        const factor_group group = {g * BRIDGED_AT_ONCE, bridged - g * BRIDGED_AT_ONCE,
                                    t->own_noise_integrated};
        const factor_group full = {group.first, BRIDGED_AT_ONCE, false};
        if (IS_FULL_GROUP(group.count))
            bridge_group(s, from, t, full, bridged, splits, z, weight);
        else if (group.first < kinds * ASSET_CAPACITY)
            bridge_group(s, from, t, group, bridged, splits, z, weight);
    }
    for (int factor = bridged; factor < factors; factor++)
        draw_normals(s, from, dimension + factor, z->of[factor]);
    if (t->conditioned)
        t->lead_step = JOB_TABLE(real, j, j->bridge_leads)[s->step];
    s->step_dimension = dimension + factors - t->own_noise_integrated;
    s->slots += splits;
    s->turns += splits;
    s->depth += splits - 1;
    s->step++;
}

GPU_FUNCTION void sampler_uniform(sampler *s, const source *from, int extra, lane_reals out) {
    draw_uniforms(s, from, s->step_dimension + extra, out);
}

GPU_FUNCTION void sampler_normal(sampler *s, const source *from, int extra, lane_reals out) {
    draw_normals(s, from, s->step_dimension + extra, out);
}

GPU_FUNCTION void sampler_skip_normal(sampler *s, const source *from, int extra) {
    (void)from;
    lane_words unused;
    if (s->step_dimension + extra >= s->sobol_dimensions)
        next_words(&s->words, unused);
}

GPU_FUNCTION void sampler_path_uniform(sampler *s, const source *from, lane_reals out) {
    draw_uniforms(s, from, 0, out);
}

#endif
