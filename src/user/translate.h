/* A payoff file is C, and the GPUs' compilers take C++. This rewrites the constructs that differ, token by
 * token and keeping line numbers. One that it cannot rewrite becomes a compiler error for a GPU. */
#ifndef GPUMC_USER_TRANSLATE_H
#define GPUMC_USER_TRANSLATE_H

#include "user/tokens.h"

#include <stdio.h>

void mc_write_translated(FILE *out, const char *text, bool is_single, bool for_gpu);

/* Writes an identifier, with a prefix if C++ reserves it. */
void mc_write_identifier(FILE *out, span name);
bool mc_is_cpp_keyword(span name);

#endif
