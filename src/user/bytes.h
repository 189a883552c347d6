/* Moves the bytes of sources and compiled code between buffers and files. */
#ifndef GPUMC_USER_BYTES_H
#define GPUMC_USER_BYTES_H

#include "input/buffer.h"

/* Appends what is left of the file, and a NUL that `size` does not count. */
[[nodiscard]] gpumc_status mc_read_all(int file, buffer *bytes);
bool mc_write_all(int file, const void *bytes, size_t size);

/* Appends a space and the word. */
[[nodiscard]] gpumc_status mc_append_word(buffer *text, const char *word);

#endif
