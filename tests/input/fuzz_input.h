#ifndef GPUMC_TESTS_INPUT_FUZZ_INPUT_H
#define GPUMC_TESTS_INPUT_FUZZ_INPUT_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Shows that inputs get past the parsers. */
extern size_t fuzz_contracts_accepted;

#endif
