#include "output.h"
#include "messages.h"
#include "team.h"
#include "text.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

static char draft_path[PATH_MAX];
static atomic_bool draft_exists;

static int cannot_write(int exit_status, const char *name) {
    return complain(exit_status, "cannot write %s: %s", name, strerror(errno));
}

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static char *follow_links(const char *path) {
    char *followed = allocated(strdup(path)), link[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MAX_LINKS && (length = readlink(followed, link, sizeof link)) > 0; i++) {
        char *next =
            formatted("%.*s%.*s", link[0] == '/' ? 0 : folder_length(followed), followed, (int)length, link);
        free(followed);
        followed = next;
    }
    return followed;
}

/* The draft lies beside the target, since rename is atomic only within a file system. */
static int create_draft(const char *target) {
    snprintf(draft_path, sizeof draft_path, "%.*s.gpumc-XXXXXX", folder_length(target), target);
    int descriptor = mkstemp(draft_path);
    draft_exists = descriptor >= 0;
    return descriptor;
}

void output_abandon(void) {
    if (atomic_exchange(&draft_exists, false))
        unlink(draft_path);
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool names_a_descriptor(const char *path) {
    static const char *const prefixes[] = {"/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(path, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

int output_open(output *self, const char *path) {
    if (!team_leads())
        path = "/dev/null";
    *self = (output){.name = "standard output", .stream = stdout};
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return EXIT_SUCCESS;
    *self = (output){.name = path};
    if (!*path)
        return complain(EXIT_USAGE, "the name of the file to write is empty");
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && (!S_ISREG(old.st_mode) || names_a_descriptor(path))) {
        self->stream = fopen(path, "ae");
        return self->stream ? EXIT_SUCCESS : cannot_write(EXIT_USAGE, path);
    }
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return cannot_write(EXIT_USAGE, path);
    self->target = follow_links(path);
    int descriptor = create_draft(self->target);
    if (descriptor < 0)
        return cannot_write(EXIT_USAGE, path);
    close(descriptor);
    output_abandon();
    return EXIT_SUCCESS;
}

int output_open_text(output *self, const char *path) {
    static const char *const binary[] = {".xlsx", ".xls", ".parquet", ".gz", ".png", ".jpg", ".pdf"};
    const char *ending = path ? strrchr(path, '.') : nullptr;
    *self = (output){0};
    for (size_t i = 0; ending && i < sizeof binary / sizeof *binary; i++)
        if (strcasecmp(ending, binary[i]) == 0)
            return complain(EXIT_USAGE,
                            "cannot write %s: results are CSV, JSON or a table, and plots are SVG", path);
    return output_open(self, path);
}

bool output_replaces(const output *self, const char *path) {
    if (!self->target || !path)
        return false;
    struct stat target, other;
    if (stat(self->target, &target) != 0)
        return false;
    int failed = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(path, &other);
    return !failed && is_same_file(&target, &other);
}

static bool stat_output(const output *self, struct stat *status) {
    return self->stream ? fstat(fileno(self->stream), status) == 0
                        : self->target && stat(self->target, status) == 0;
}

static bool stat_parent(const char *path, struct stat *status) {
    char *parent = formatted("%.*s.", folder_length(path), path);
    const bool exists = stat(parent, status) == 0;
    free(parent);
    return exists;
}

bool output_collides(const output *a, const output *b) {
    struct stat first, second;
    if (a->stream && a->stream == b->stream)
        return true;
    if (stat_output(a, &first) && stat_output(b, &second))
        return is_same_file(&first, &second) && !S_ISCHR(first.st_mode);
    /* A file that does not exist yet is identified by its directory and its name. */
    return a->target && b->target &&
           strcmp(a->target + folder_length(a->target), b->target + folder_length(b->target)) == 0 &&
           stat_parent(a->target, &first) && stat_parent(b->target, &second) && is_same_file(&first, &second);
}

/* Users' text must not reach a terminal as escape sequences, in any format. */
static void write_to_terminal(FILE *terminal, output_writer writer, const void *content) {
    char *text = nullptr;
    size_t size;
    FILE *memory = allocated(open_memstream(&text, &size));
    writer(memory, content);
    fclose(memory);
    for (char *rest = allocated(text), *line; (line = strsep(&rest, "\n"));) {
        char *printable = text_printable(line);
        fprintf(terminal, "%s%s", printable, rest ? "\n" : "");
        free(printable);
    }
    free(text);
}

int output_flush(FILE *stream, const char *name) {
    return fflush(stream) != 0 || ferror(stream) ? cannot_write(EXIT_FAILURE, name) : EXIT_SUCCESS;
}

static bool inherit_permissions(int descriptor, const char *target) {
    struct stat old;
    if (stat(target, &old) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        old.st_mode = 0666 & ~mask;
    } else if (fchown(descriptor, old.st_uid, old.st_gid) != 0 &&
               fchown(descriptor, (uid_t)-1, old.st_gid) != 0) {
        old.st_mode &= ~(mode_t)S_IRWXG; /* the old group's rights must not pass to another */
    }
    /* File systems without modes refuse, and have nothing to keep. */
    return fchmod(descriptor, old.st_mode & 0777) == 0 || errno == EPERM || errno == ENOTSUP;
}

int output_write(const output *self, output_writer writer, const void *content) {
    if (!team_leads())
        return EXIT_SUCCESS;
    if (!self->target) {
        /* Under a launcher, the terminal is the launcher's own and the bytes may be bound for a file. */
        if (isatty(fileno(self->stream)) && !team_is_launched())
            write_to_terminal(self->stream, writer, content);
        else
            writer(self->stream, content);
        return output_flush(self->stream, self->name);
    }
    int descriptor = create_draft(self->target);
    if (descriptor < 0)
        return cannot_write(EXIT_FAILURE, self->name);
    FILE *draft = allocated(fdopen(descriptor, "w"));
    writer(draft, content);
    int status = output_flush(draft, self->name);
    if (!status && (!inherit_permissions(descriptor, self->target) || fsync(descriptor) != 0))
        status = cannot_write(EXIT_FAILURE, self->name);
    if (fclose(draft) != 0 && !status)
        status = cannot_write(EXIT_FAILURE, self->name);
    if (!status && rename(draft_path, self->target) != 0)
        status = cannot_write(EXIT_FAILURE, self->name);
    output_abandon();
    return status;
}

void output_close(output *self) {
    if (self->stream && self->stream != stdout)
        fclose(self->stream);
    free(self->target);
}
