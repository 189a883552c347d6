/* Gives the drivers the walk() that WALK names. */
#ifndef GPUMC_CHOSEN_WALK_H
#define GPUMC_CHOSEN_WALK_H

#include "kernels/job.h"

#if WALK == WALK_BY_RULE
#include "kernels/exercise/follow.h"
#elif WALK == WALK_TO_STUDY
#include "kernels/exercise/study.h"
#else
#include "kernels/walk.h"
#endif

#endif
