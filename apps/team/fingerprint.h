/* A hash of all that could change a result, so that ranks can tell that they were given the same. */
#ifndef GPUMC_TEAM_FINGERPRINT_H
#define GPUMC_TEAM_FINGERPRINT_H

#include "command/arguments.h"

/* Files count by their contents. The book is left out, since one rank reads it for all. */
uint64_t fingerprint_of(const arguments *given);

#endif
