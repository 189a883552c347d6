/* An entry is its whole key, the code, and a checksum of the code. So its name may collide harmlessly, and
 * damage is seen. It appears by a rename, so racing processes read a whole entry or none. */
#include "user/cache.h"

#include "user/bytes.h"
#include "user/embedded.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* FNV-1a. */
static uint64_t hash_of(const char *bytes, size_t size) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001B3U;
    return hash;
}

static bool is_private(int file) {
    struct stat facts;
    return file >= 0 && fstat(file, &facts) == 0 && facts.st_uid == geteuid() &&
           !(facts.st_mode & (S_IWGRP | S_IWOTH));
}

/* -1 if there is none to trust. */
static int open_folder(void) {
    const char *caches = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    const bool named = caches && *caches == '/';
    char path[PATH_MAX];
    if (!named && (!home || *home != '/'))
        return -1;
    const int length = snprintf(path, sizeof path, "%s%s", named ? caches : home, named ? "" : "/.cache");
    if (length < 0 || (size_t)length + sizeof "/gpumc" > sizeof path)
        return -1;
    (void)mkdir(path, S_IRWXU);
    memcpy(path + length, "/gpumc", sizeof "/gpumc");
    (void)mkdir(path, S_IRWXU);
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (is_private(folder))
        return folder;
    if (folder >= 0)
        (void)close(folder);
    return -1;
}

static bool read_entry(int folder, const char *name, const char *key, buffer *code) {
    const size_t key_size = strlen(key) + 1;
    uint64_t checksum = 0;
    const int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    bool sound = is_private(file) && mc_read_all(file, code) == GPUMC_OK &&
                 code->size > key_size + sizeof checksum && memcmp(code->bytes, key, key_size) == 0;
    if (file >= 0)
        (void)close(file);
    if (sound) {
        code->size -= key_size + sizeof checksum;
        memcpy(&checksum, code->bytes + key_size + code->size, sizeof checksum);
        memmove(code->bytes, code->bytes + key_size, code->size);
        sound = checksum == hash_of(code->bytes, code->size);
    }
    code->size = sound ? code->size : 0;
    return sound;
}

static void write_entry(int folder, const char *name, const char *key, const buffer *code) {
    char draft[64];
    (void)snprintf(draft, sizeof draft, "%s.%ld", name, (long)gettid());
    const int file = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    const uint64_t checksum = hash_of(code->bytes, code->size);
    const bool written = mc_write_all(file, key, strlen(key) + 1) &&
                         mc_write_all(file, code->bytes, code->size) &&
                         mc_write_all(file, &checksum, sizeof checksum);
    if (close(file) != 0 || !written || renameat(folder, draft, folder, name) != 0)
        (void)unlinkat(folder, draft, 0);
}

gpumc_status mc_compile_cached(const char *source, const char *compiler, compile_function compile,
                               const void *context, buffer *code) {
    char *key, name[32];
    if (asprintf(&key, "%s\n%s\n%s", mc_embedded_digest, compiler, source) < 0)
        return mc_out_of_memory();
    (void)snprintf(name, sizeof name, "%016" PRIx64, hash_of(key, strlen(key)));
    const int folder = open_folder();
    gpumc_status status = GPUMC_OK;
    if (folder < 0 || !read_entry(folder, name, key, code)) {
        status = compile(source, context, code);
        if (status == GPUMC_OK && folder >= 0)
            write_entry(folder, name, key, code);
    }
    if (folder >= 0)
        (void)close(folder);
    free(key);
    return status;
}
