/* The subcommands and their flags: the one source of parsing, help, the man page and completion. */
#ifndef GPUMC_COMMAND_COMMANDS_H
#define GPUMC_COMMAND_COMMANDS_H

#include <gpumc/gpumc.h>

typedef enum { FLAG_COLUMN, FLAG_OPTION, FLAG_OWN, FLAG_KINDS } flag_kind;

typedef struct {
    flag_kind kind;
    gpumc_name about;
    char spelling[64]; /* with hyphens, and without the two in front */
} flag;

struct arguments;
struct destination;

typedef struct {
    const char *name, *summary;
    const char *operand; /* what to call the one word that may follow, or nullptr */
    bool stands_alone;   /* it is the program gpumc-NAME, and prints no table */
    bool takes_columns, takes_all_options;
    const char *const *options;
    const gpumc_name *own_flags;
    int (*run)(const struct arguments *given, const struct destination *to);
} command;

extern const command price_command, pi_command, devices_command, selftest_command;
extern const command *const commands[]; /* ends with nullptr */

/* In the order of `flag_kind`, ending with a nullptr name. The caller frees the list. */
flag *command_flags(const command *self);

/* What comes between "gpumc" and the name. */
char command_joint(const command *self);

void print_overview(FILE *out);
void print_help(const command *self, FILE *out);

#endif
