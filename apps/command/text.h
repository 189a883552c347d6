/* Users' text, made fit to show. The caller frees the copies. */
#ifndef GPUMC_COMMAND_TEXT_H
#define GPUMC_COMMAND_TEXT_H

#include <stddef.h>

/* A copy in which U+FFFD stands for each byte that is not UTF-8. */
char *text_valid(const char *text);

/* The same, with control characters and marks that reorder a line replaced too. */
char *text_printable(const char *text);

/* The columns that printable text fills on a terminal. */
size_t text_width(const char *text);

/* Cuts the next item from a list with commas, as strsep does, and trims it. nullptr after the last. */
char *text_next_item(char **rest);

#endif
