#include "fingerprint.h"
#include "command/messages.h"
#include "command/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* FNV-1a */
static const uint64_t EMPTY = 0xCBF29CE484222325;

static uint64_t with_byte(uint64_t hash, unsigned char byte) {
    return (hash ^ byte) * 0x100000001B3;
}

static uint64_t with_text(uint64_t hash, const char *text) {
    do
        hash = with_byte(hash, (unsigned char)*text);
    while (*text++);
    return hash;
}

/* The library has just read the file, so a pipe has no more to give. */
static uint64_t with_file(uint64_t hash, const char *path) {
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rbe") : nullptr;
    if (!file)
        return hash;
    for (int byte; (byte = getc_unlocked(file)) != EOF;)
        hash = with_byte(hash, (unsigned char)byte);
    fclose(file);
    return hash;
}

/* One path, or several with commas between them. */
static uint64_t with_files(uint64_t hash, const char *paths) {
    if (access(paths, F_OK) == 0)
        return with_file(hash, paths);
    char *list = allocated(strdup(paths));
    for (char *rest = list, *path; (path = text_next_item(&rest));)
        hash = with_file(hash, path);
    free(list);
    return hash;
}

static bool may_differ(const char *name) {
    static const char *const names[] = {"device", "threads", "block_size", "format", "output"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

uint64_t fingerprint_of(const arguments *given) {
    uint64_t sum = with_text(EMPTY, gpumc_version());
    for (size_t i = 0; i < given->count; i++) {
        const setting *each = &given->settings[i];
        const gpumc_name *about = &each->flag.about;
        bool is_file =
            each->flag.kind == FLAG_OPTION && about->argument && strcmp(about->argument, "FILE") == 0;
        if (!may_differ(about->name))
            sum += (is_file ? with_files : with_text)(with_text(EMPTY, about->name), each->value);
    }
    return sum;
}
