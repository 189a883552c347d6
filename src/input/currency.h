/* Currency symbols and codes beside amounts, as in "$100.00" and "100 EUR". */
#ifndef GPUMC_INPUT_CURRENCY_H
#define GPUMC_INPUT_CURRENCY_H

#include "input/text.h"

/* A fast test that is false for plain numbers. */
bool mc_may_contain_currency(span text);

/* Copies `text` without its currency symbols to `output`, which needs text.length + 1 bytes. Sets one bit of
 * `currencies` for each distinct currency. */
span mc_strip_currency(span text, char *output, unsigned *currencies);

#endif
