/* The trades that a command line gives. Functions return an exit status. */
#ifndef GPUMC_COMMAND_INPUTS_H
#define GPUMC_COMMAND_INPUTS_H

#include "arguments.h"
#include "output.h"

/* Wants a book or a trade's flags, and not both. */
int check_source(const arguments *given);
int read_book(const arguments *given, gpumc_book *book);

/* Refuses an output that would replace a file that the run reads. */
int protect_inputs(const arguments *given, const output *written, const char *flag_name);

#endif
