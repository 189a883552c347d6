/* A library cannot install signal handlers, so a child process removes each directory. It does so when it
 * reads a line from its socket, or the end of file that this process's death causes. */
#include "temporary_directory.h"

#include "error.h"
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_REGISTERED = 256 };

/* The retry covers a compiler that is still writing files. */
static const char cleaner_script[] = "trap '' HUP INT QUIT TERM; read -r line; command -p rm -rf \"$0\" "
                                     "2>/dev/null || command -p rm -rf \"$0\"";

/* The cleaners that gpumc_remove_temporary_files waits for; 0 is a free slot. */
static _Atomic uint64_t registered[MAX_REGISTERED];

static void replace_registration(uint64_t old_value, uint64_t new_value) {
    for (size_t i = 0; i < MAX_REGISTERED; i++)
        if (atomic_compare_exchange_strong(&registered[i], &(uint64_t){old_value}, new_value))
            return;
}

/* Returns an errno value. The cleaner has its own process group, so a signal to this one's misses it. */
static int spawn_cleaner(const char *path, int input, pid_t *child) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    (void)posix_spawn_file_actions_init(&files);
    (void)posix_spawnattr_init(&attributes);
    const char *const words[] = {"sh", "-c", cleaner_script, path, nullptr};
    int error = posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    error = error ? error : posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    error = error ? error
                  : posix_spawn(child, "/bin/sh", &files, &attributes, (char *const *)words,
                                (char *const[]){nullptr});
    (void)posix_spawnattr_destroy(&attributes);
    (void)posix_spawn_file_actions_destroy(&files);
    return error;
}

static gpumc_status start_cleaner(temporary_directory *directory) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return mc_fail(GPUMC_FAILED, "cannot create a socket pair: %m");
    pid_t child = 0;
    const int error = spawn_cleaner(directory->path, sockets[1], &child);
    (void)close(sockets[1]);
    if (error) {
        (void)close(sockets[0]);
        errno = error;
        return mc_fail(GPUMC_FAILED, "cannot start /bin/sh: %m");
    }
    directory->cleaner = (uint64_t)child << 32 | (uint32_t)sockets[0];
    replace_registration(0, directory->cleaner);
    return GPUMC_OK;
}

gpumc_status mc_create_temporary_directory(temporary_directory *directory) {
    const char *parent = secure_getenv("TMPDIR");
    (void)snprintf(directory->path, sizeof directory->path, "%s/gpumc-XXXXXX",
                   parent && *parent == '/' ? parent : "/tmp");
    /* A signal waits until the directory has its cleaner. */
    sigset_t blocked, previous;
    (void)sigemptyset(&blocked);
    for (const int *number = (const int[]){SIGHUP, SIGINT, SIGQUIT, SIGTERM, 0}; *number; number++)
        (void)sigaddset(&blocked, *number);
    (void)pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    gpumc_status status = GPUMC_OK;
    if (!mkdtemp(directory->path))
        status = mc_fail(GPUMC_FAILED, "cannot create the directory %s: %m", directory->path);
    else if ((status = start_cleaner(directory)) != GPUMC_OK)
        (void)rmdir(directory->path);
    (void)pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    return status;
}

/* Closing the socket would not do, since a forked process may hold a copy. */
static void run_cleaner(uint64_t cleaner) {
    (void)send((int)(uint32_t)cleaner, "\n", 1, MSG_NOSIGNAL);
    while (waitpid((pid_t)(cleaner >> 32), nullptr, 0) < 0 && errno == EINTR)
        continue;
}

void mc_remove_temporary_directory(const temporary_directory *directory) {
    run_cleaner(directory->cleaner);
    replace_registration(directory->cleaner, 0);
    (void)close((int)(uint32_t)directory->cleaner);
}

void gpumc_remove_temporary_files(void) {
    for (size_t i = 0; i < MAX_REGISTERED; i++) {
        const uint64_t cleaner = registered[i];
        if (cleaner)
            run_cleaner(cleaner);
    }
}
