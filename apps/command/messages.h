/* What the command says on standard error, and how it exits. */
#ifndef GPUMC_COMMAND_MESSAGES_H
#define GPUMC_COMMAND_MESSAGES_H

#include <gpumc/gpumc.h>

enum { EXIT_USAGE = 2, EXIT_INTERRUPTED = 130 };

/* Prints each line after "gpumc: ", with control characters made harmless. Returns `exit_status`. */
int complain(int exit_status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Sends later complaints to this stream, in place of standard error. */
void divert_complaints(FILE *to);

int exit_status_of(gpumc_status status);

/* The exit status for a call to the library, whose message is printed if it failed. */
int checked(gpumc_status status);

/* Exits with a message if an allocation has returned nullptr. */
void *allocated(void *memory) __attribute__((returns_nonnull));

char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

#endif
