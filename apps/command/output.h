/* Where results go. A regular file is replaced whole or not at all. Functions return an exit status. */
#ifndef GPUMC_COMMAND_OUTPUT_H
#define GPUMC_COMMAND_OUTPUT_H

#include <stdio.h>

typedef struct {
    const char *name; /* for messages */
    char *target;     /* the regular file to replace, with links followed; or nullptr */
    FILE *stream;     /* otherwise the pipe or device to write to */
} output;

typedef void (*output_writer)(FILE *stream, const void *content);

/* Checks that `path` can be written, and changes nothing. nullptr and "-" mean standard output. Close it
 * whatever the status. */
int output_open(output *self, const char *path);

/* The same, but it refuses a name that promises a binary format. */
int output_open_text(output *self, const char *path);

/* Whether writing would destroy the file at `path`, which may be nullptr, or "-" for standard input. */
bool output_replaces(const output *self, const char *path);

/* Whether two open outputs are one file or pipe, however their names are spelled. */
bool output_collides(const output *a, const output *b);

int output_write(const output *self, output_writer writer, const void *content);
void output_close(output *self);

/* Reports any write to the stream that has failed. */
int output_flush(FILE *stream, const char *name);

/* Removes the file being written, if there is one. Safe in a signal handler. */
void output_abandon(void);

#endif
