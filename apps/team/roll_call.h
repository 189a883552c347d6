/* Why ranks never hang: before each collective step, and before it exits, a rank answers a roll call. Roll
 * calls all look alike to MPI, so a rank that gives up anywhere meets the others at their next one. */
#ifndef GPUMC_TEAM_ROLL_CALL_H
#define GPUMC_TEAM_ROLL_CALL_H

#include <stdint.h>

typedef enum { STEP_JOIN, STEP_READ, STEP_SUM, STEP_LEAVE } step;

/* From now on, only rank 0 prints; the others keep their complaints in case they are the first to fail. */
void roll_call_start(void);

/* Returns -1 if every rank is at this step with the same `detail`. If not, the team is over: rank 0 has said
 * why, and every rank gets the same exit status. */
int roll_call(step next, uint64_t detail);

/* The last roll call, which returns the team's exit status. */
int roll_call_leave(int status);

#endif
