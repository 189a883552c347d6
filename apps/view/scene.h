/* What the view shows: pi, or a trade. Functions that return int return an exit status. */
#ifndef GPUMC_VIEW_SCENE_H
#define GPUMC_VIEW_SCENE_H

#include "command/arguments.h"
#include "command/progress.h"
#include "renderer.h"

typedef struct scene {
    estimate latest;
    convergence history;
    /* Hands the renderer any points, and says how they reach it. */
    void (*connect)(struct scene *self, renderer *to);
    /* Does the frame's work, and updates `latest`. */
    int (*advance)(struct scene *self, uint64_t frame);
    /* Returns the square that the points go in. */
    box (*draw)(const struct scene *self, canvas *on);
    void (*free)(struct scene *self);
    const unsigned char *gpu_uuid; /* of the GPU that holds the points, or nullptr */
} scene;

/* Both use the options until they are freed, which the caller does whatever the status. */
int pi_scene_new(const arguments *given, gpumc_options *options, scene **made);
int trade_scene_new(const arguments *given, gpumc_options *options, scene **made);

#endif
