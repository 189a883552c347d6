/* Runs the system's C compiler in a private folder that holds the embedded sources. */
#include "run/cpu.h"
#include "temporary_directory.h"
#include "user/bytes.h"
#include "user/cache.h"
#include "user/compilers.h"
#include "user/embedded.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 40 };

/* As the built-in kernels have them. */
static const char *const options[] = {"-std=c17",
                                      "-O3",
                                      "-fopenmp-simd",
                                      "-fno-math-errno",
                                      "-fno-trapping-math",
                                      "-ffp-contract=fast",
                                      "-fPIC",
                                      "-fno-semantic-interposition",
                                      "-shared",
                                      "-pipe",
                                      "-Wl,-z,defs,-Bsymbolic",
                                      "-Werror=implicit-function-declaration",
                                      "-Werror=return-type",
                                      "-D_GNU_SOURCE",
                                      "-DGPU_BACKEND_CPU",
                                      ("-DKERNEL_SET=" USER_KERNEL_SET)};

/* The first takes tests of parameters out of the lanes' loop. */
static const char *const gcc_options[] = {"--param=max-unswitch-insns=1000",
                                          "-fno-tree-loop-distribute-patterns", "-fschedule-insns",
                                          "-fsched-pressure"};

/* The compiler and its options. There is room for more words before the nullptr. */
typedef struct {
    const char *words[MOST_WORDS];
    int count;
} command_line;

static command_line compiler_command(void) {
    const char *named = secure_getenv("GPUMC_CC"), *instructions = mc_cpu_instructions();
    command_line line = {{named && *named ? named : "cc"}, 1};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        line.words[line.count++] = options[i];
    if (strcmp(instructions, "avx512") == 0) {
        line.words[line.count++] = "-march=x86-64-v4";
        line.words[line.count++] = "-mtune=icelake-server";
        line.words[line.count++] = "-mprefer-vector-width=512";
    } else if (strcmp(instructions, "avx2") == 0) {
        line.words[line.count++] = "-march=x86-64-v3";
        line.words[line.count++] = "-mtune=skylake";
    }
    return line;
}

static int spawn(const char *const *words, int output, pid_t *child) {
    posix_spawn_file_actions_t files;
    int error = posix_spawn_file_actions_init(&files);
    if (error)
        return error;
    error = posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    error = error ? error : posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    error = error ? error : posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    error = error ? error : posix_spawnp(child, words[0], &files, nullptr, (char *const *)words, environ);
    (void)posix_spawn_file_actions_destroy(&files);
    return error;
}

/* Gathers what the program prints. A caller that ignores SIGCHLD hides the exit status, so none is given. */
static gpumc_status run_program(const char *const *words, buffer *printed) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return mc_fail(GPUMC_FAILED, "cannot start the C compiler: %m");
    pid_t child = 0;
    errno = spawn(words, ends[1], &child);
    const bool started = errno == 0;
    gpumc_status status = started
                              ? GPUMC_OK
                              : mc_fail(GPUMC_FAILED,
                                        "a payoff file needs a C compiler on the CPU, and %s does not start "
                                        "(%m); install gcc or clang, or name one in GPUMC_CC",
                                        words[0]);
    (void)close(ends[1]);
    if (started)
        status = mc_read_all(ends[0], printed);
    (void)close(ends[0]);
    int outcome = 0;
    while (started && waitpid(child, &outcome, 0) < 0 && errno == EINTR)
        continue;
    return WIFSIGNALED(outcome) ? mc_fail(GPUMC_FAILED, "the C compiler was stopped by a signal") : status;
}

static bool write_source(int folder, const char *name, const char *text) {
    char parent[PATH_MAX];
    for (const char *slash = name; (slash = strchr(slash + 1, '/'));) {
        (void)snprintf(parent, sizeof parent, "%.*s", (int)(slash - name), name);
        (void)mkdirat(folder, parent, S_IRWXU);
    }
    const int file = openat(folder, name, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return false;
    const bool written = mc_write_all(file, text, strlen(text));
    return close(file) == 0 && written;
}

static gpumc_status compile_in(const char *path, int folder, const char *source, command_line line,
                               buffer *code) {
    bool written = folder >= 0 && write_source(folder, "payoff.c", source);
    for (int i = 0; written && i < mc_embedded_count; i++)
        written = write_source(folder, mc_embedded_names[i], mc_embedded_texts[i]);
    if (!written)
        return mc_fail(GPUMC_FAILED, "cannot write in %s: %m", path);
    char input[PATH_MAX + 16], output[PATH_MAX + 16];
    (void)snprintf(input, sizeof input, "%s/payoff.c", path);
    (void)snprintf(output, sizeof output, "%s/payoff.so", path);
    /* The compiler's own temporary files go in the same directory. */
    char variable[PATH_MAX + 16];
    (void)snprintf(variable, sizeof variable, "TMPDIR=%s", path);
    memmove((void *)(line.words + 2), (const void *)line.words, (size_t)line.count * sizeof *line.words);
    line.words[0] = "/usr/bin/env";
    line.words[1] = variable;
    line.count += 2;
    const char *const files[] = {"-I", path, input, "-o", output, "-lm"};
    memcpy((void *)(line.words + line.count), (const void *)files, sizeof files);

    buffer printed = {0};
    gpumc_status status = run_program(line.words, &printed);
    const int library = openat(folder, "payoff.so", O_RDONLY | O_CLOEXEC);
    if (status == GPUMC_OK)
        status = library >= 0 ? mc_read_all(library, code) : mc_fail(GPUMC_INVALID, "%s", printed.bytes);
    if (library >= 0)
        (void)close(library);
    free(printed.bytes);
    return status;
}

static gpumc_status compile(const char *source, const void *line, buffer *code) {
    temporary_directory directory;
    TRY(mc_create_temporary_directory(&directory));
    const int folder = open(directory.path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const gpumc_status status = compile_in(directory.path, folder, source, *(const command_line *)line, code);
    if (folder >= 0)
        (void)close(folder);
    mc_remove_temporary_directory(&directory);
    return status;
}

gpumc_status mc_compile_for_cpu(const char *source, buffer *code) {
    command_line line = compiler_command();
    buffer identity = {0};
    gpumc_status status = run_program((const char *const[]){line.words[0], "--version", nullptr}, &identity);
    if (identity.size && strstr(identity.bytes, "Free Software Foundation"))
        for (size_t i = 0; i < sizeof gcc_options / sizeof *gcc_options; i++)
            line.words[line.count++] = gcc_options[i];
    for (int i = 0; status == GPUMC_OK && i < line.count; i++)
        status = mc_append_word(&identity, line.words[i]);
    if (status == GPUMC_OK)
        status = mc_compile_cached(source, identity.bytes, compile, &line, code);
    free(identity.bytes);
    return status;
}
