#include "user/bytes.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

gpumc_status mc_read_all(int file, buffer *bytes) {
    for (ssize_t got = 1; got != 0;) {
        TRY(buffer_reserve(bytes, 1 << 16));
        got = read(file, bytes->bytes + bytes->size, bytes->capacity - bytes->size - 1);
        if (got < 0 && errno != EINTR)
            return mc_fail(GPUMC_FAILED, "cannot read compiled code: %m");
        bytes->size += got > 0 ? (size_t)got : 0;
        bytes->bytes[bytes->size] = '\0';
    }
    return GPUMC_OK;
}

bool mc_write_all(int file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t put = write(file, (const char *)bytes + done, size - done);
        if (put < 0 && errno != EINTR)
            return false;
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

gpumc_status mc_append_word(buffer *text, const char *word) {
    TRY(buffer_reserve(text, strlen(word) + 2));
    text->size += (size_t)sprintf(text->bytes + text->size, " %s", word);
    return GPUMC_OK;
}
