/* --plot: one trade's convergence, a fan of its paths and the distribution of its payoff, as SVG. */
#ifndef GPUMC_COMMAND_PLOT_H
#define GPUMC_COMMAND_PLOT_H

#include "arguments.h"
#include "output.h"
#include "progress.h"

/* Adds to `history` if the run left too few points in it. Returns an exit status. */
int plot_trade(const arguments *given, const gpumc_book *book, const gpumc_result *result,
               convergence *history, const output *to);

#endif
