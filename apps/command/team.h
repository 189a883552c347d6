/* The processes that run one command together. apps/team/ has a version with MPI and one without. Functions
 * that return int return an exit status. Where one of them finds that another rank has given up, it exits. */
#ifndef GPUMC_COMMAND_TEAM_H
#define GPUMC_COMMAND_TEAM_H

#include "arguments.h"

/* team_finish must follow, whatever the status. It returns the status of the whole team. */
int team_start(void);
int team_finish(int status);

/* True for the one process that reads the book, prints, and writes files. */
bool team_leads(void);

/* Whether a launcher carries the output. It may pose as a terminal, wherever that goes. */
bool team_is_launched(void);

/* Makes runs with these options share their work, as --reduce says. */
int team_join(const arguments *given, gpumc_options *options);

/* A stream that gives every process what the leader reads from `file`. All must read it alike, and close it
 * unless it is `file` itself. */
FILE *team_share_input(FILE *file);

#endif
