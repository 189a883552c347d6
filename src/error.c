#include "error.h"

#include <stdarg.h>
#include <string.h>

enum { MESSAGE_SIZE = 16384 };

static thread_local char message[MESSAGE_SIZE];

const char *gpumc_error(void) {
    return message;
}

gpumc_status mc_fail(gpumc_status status, const char *format, ...) {
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
    return status;
}

gpumc_status mc_out_of_memory(void) {
    return mc_fail(GPUMC_FAILED, "out of memory");
}
