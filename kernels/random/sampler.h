/* Where a tile's numbers come from. DRAW picks one of three sources with the same functions:
 *
 *   sampler_start    before each walk
 *   sampler_step     a step's independent normals; `phase` is the step's place in its stretch, modulo 4
 *   sampler_uniform, sampler_normal    one more number in this step; `extra` says which
 *   sampler_skip_normal                passes over one, so that later numbers stay the same
 *   sampler_path_uniform               one number for the whole path */
#ifndef GPUMC_SAMPLER_H
#define GPUMC_SAMPLER_H

#include "kernels/job.h"

#if DRAW == DRAW_BY_BRIDGE
#include "kernels/random/sampler_bridge.h"
#else
#include "kernels/random/sampler_in_order.h"
#endif

#endif
