#include "messages.h"
#include "text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static FILE *diversion;

void divert_complaints(FILE *to) {
    diversion = to;
}

void *allocated(void *memory) {
    if (!memory) {
        fputs("gpumc: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static char *formatted_from(const char *format, va_list arguments) {
    char *text;
    return allocated(vasprintf(&text, format, arguments) < 0 ? nullptr : text);
}

char *formatted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted_from(format, arguments);
    va_end(arguments);
    return text;
}

int complain(int exit_status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted_from(format, arguments);
    va_end(arguments);
    char *rest;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(nullptr, "\n", &rest)) {
        char *shown = text_printable(line);
        if (diversion)
            fprintf(diversion, "%s\n", shown);
        else
            fprintf(stderr, "gpumc: %s\n", shown);
        free(shown);
    }
    free(text);
    return exit_status;
}

int exit_status_of(gpumc_status status) {
    switch (status) {
    case GPUMC_OK:
        return EXIT_SUCCESS;
    case GPUMC_INVALID:
        return EXIT_USAGE;
    case GPUMC_INTERRUPTED:
        return EXIT_INTERRUPTED;
    default:
        return EXIT_FAILURE;
    }
}

int checked(gpumc_status status) {
    return status == GPUMC_OK ? EXIT_SUCCESS : complain(exit_status_of(status), "%s", gpumc_error());
}
