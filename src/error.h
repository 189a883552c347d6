/* The message behind gpumc_error(), one for each thread. */
#ifndef GPUMC_ERROR_H
#define GPUMC_ERROR_H

#include <gpumc/gpumc.h>

/* Sets the message and returns `status`. The arguments may include gpumc_error() itself. */
gpumc_status mc_fail(gpumc_status status, const char *format, ...) __attribute__((format(printf, 2, 3)));

gpumc_status mc_out_of_memory(void);

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        gpumc_status tried = (call);                                                                         \
        if (tried != GPUMC_OK)                                                                               \
            return tried;                                                                                    \
    } while (0)

#endif
