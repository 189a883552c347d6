/* A subcommand's command line, parsed. Functions that return int return an exit status. */
#ifndef GPUMC_COMMAND_ARGUMENTS_H
#define GPUMC_COMMAND_ARGUMENTS_H

#include "commands.h"

typedef struct {
    flag flag;
    char *value; /* "true" for a switch */
} setting;

typedef struct arguments {
    size_t count;
    setting *settings; /* one a flag: a later option replaces an earlier one */
    char *operand;
    char *parameter_names; /* of the flags that are a payoff file's own */
} arguments;

/* argv[0] is the subcommand's name. Free `given` whatever the status. */
int arguments_parse(const command *self, int argc, const char **argv, arguments *given);
void arguments_free(arguments *given);

/* nullptr if the flag was not given. `name` has underscores. */
const char *arguments_value(const arguments *given, const char *name);

/* A whole number from 1 to `most`, such as 8e6. `count` stays as it is if the flag was not given. */
int arguments_count(const arguments *given, const char *name, uint64_t most, uint64_t *count);

/* The first column flag, or nullptr. */
const flag *arguments_first_column(const arguments *given);

/* Makes the library's options, which the caller frees whatever the status. Every run's options start here.
 * `left_out` is nullptr, or names that end with nullptr. */
int arguments_options(const arguments *given, const char *const *left_out, gpumc_options **options);

#endif
