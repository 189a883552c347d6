/* A private directory that is removed even if the process is killed. */
#ifndef GPUMC_TEMPORARY_DIRECTORY_H
#define GPUMC_TEMPORARY_DIRECTORY_H

#include <gpumc/gpumc.h>
#include <limits.h>

typedef struct {
    char path[PATH_MAX];
    uint64_t cleaner; /* the process that removes it, and the socket that it waits on */
} temporary_directory;

[[nodiscard]] gpumc_status mc_create_temporary_directory(temporary_directory *directory);
void mc_remove_temporary_directory(const temporary_directory *directory);

#endif
