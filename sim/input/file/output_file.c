/* What is written goes to a file without a name, which the kernel removes however the program ends,
 * and gets its name only once it is whole. */
#include "sim/input/file/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_SYMBOLIC_LINKS 40
#define PERMISSION_BITS 0777
#define NEW_FILE_PERMISSIONS 0666

struct output_file {
    FILE *stream;
    char *path;         /* As the user gave it. */
    struct text target; /* The name to take; empty if the stream is written in place. */
};

static bool is_standard(const FILE *stream)
{
    return stream == stdout || stream == stderr;
}

/* Opening one of these afresh, as /dev/stdout would, loses its place among our other output. */
static FILE *standard_stream(const struct stat *status)
{
    FILE *const streams[] = {stdout, stderr};
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        struct stat other;
        if (fstat(fileno(streams[i]), &other) == 0 && other.st_dev == status->st_dev &&
            other.st_ino == status->st_ino) {
            return streams[i];
        }
    }
    return NULL;
}

/* Up to and including the last slash. */
static size_t folder_length(const struct text *path)
{
    const char *slash = strrchr(text_string(path), '/');
    return slash ? (size_t)(slash + 1 - text_string(path)) : 0;
}

/* Like realpath, but the file at the end need not exist yet. */
static void follow_links(struct text *path)
{
    char link[PATH_MAX];
    for (int i = 0; i < MOST_SYMBOLIC_LINKS; i++) {
        ssize_t length = readlink(text_string(path), link, sizeof link);
        if (length <= 0) {
            return;
        }
        text_truncate(path, link[0] == '/' ? 0 : folder_length(path));
        text_append_bytes(path, link, (size_t)length);
    }
}

/* A name beside the target, for the caller to free. */
static char *sibling(const struct output_file *file, const char *name)
{
    struct text path = {0};
    text_append_bytes(&path, text_string(&file->target), folder_length(&file->target));
    text_append(&path, name);
    return text_take(&path);
}

/* A name that the file has for a moment only, during which no signal is let in. */
struct passing_name {
    char *path;
    sigset_t blocked_before;
};

static struct passing_name passing_name_begin(const struct output_file *file)
{
    char name[48];
    snprintf(name, sizeof name, ".flocksim-%jd.tmp", (intmax_t)getpid());
    struct passing_name passing = {.path = sibling(file, name)};
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &passing.blocked_before);
    unlink(passing.path);
    return passing;
}

/* Keeps errno. */
static void passing_name_end(struct passing_name *passing)
{
    int failure = errno;
    unlink(passing->path);
    free(passing->path);
    sigprocmask(SIG_SETMASK, &passing->blocked_before, NULL);
    errno = failure;
}

static int create(const char *path)
{
    return open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_PERMISSIONS);
}

static FILE *open_nameless(const struct output_file *file)
{
    char *folder = sibling(file, ".");
    int descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, NEW_FILE_PERMISSIONS);
    free(folder);
    if (descriptor < 0) { /* NFS, for one, lacks O_TMPFILE. */
        struct passing_name passing = passing_name_begin(file);
        descriptor = create(passing.path);
        passing_name_end(&passing);
    }
    return descriptor < 0 ? NULL : fdopen(descriptor, "w");
}

static bool names_descriptor(const char *path)
{
    return strstr(path, "/dev/fd/") == path || strstr(path, "/proc/") == path;
}

/* Sets errno on failure. */
static FILE *open_stream(struct output_file *file)
{
    if (strcmp(file->path, "-") == 0) {
        return stdout;
    }
    struct stat status;
    if (stat(file->path, &status) == 0) {
        FILE *standard = standard_stream(&status);
        if (standard || !S_ISREG(status.st_mode) || names_descriptor(file->path)) {
            return standard ? standard : fopen(file->path, "ae");
        }
        if (access(file->path, W_OK) != 0) {
            return NULL;
        }
    } else if (errno != ENOENT || !file->path[0]) {
        return NULL;
    }
    text_append(&file->target, file->path);
    follow_links(&file->target);
    return open_nameless(file);
}

static const char *remedy_for(int failure)
{
    switch (failure) {
    case ENOENT:
        return "Name a file in a folder that exists.";
    case EISDIR:
        return "Name a file in that folder.";
    case EACCES:
    case EROFS:
        return "You must be allowed to write both the file and its folder.";
    default:
        return "";
    }
}

struct output_file *output_file_open(const char *path, struct error *error)
{
    struct output_file *file = memory_allocate(1, sizeof *file);
    file->path = memory_copy_string(path);
    file->stream = open_stream(file);
    if (!file->stream) {
        int failure = errno;
        error_set(error, NOWHERE, "cannot write \"%s\": %s", path, strerror(failure));
        error_set_remedy(error, "%s", remedy_for(failure));
        output_file_discard(file);
        return NULL;
    }
    return file;
}

FILE *output_file_stream(struct output_file *file)
{
    return file->stream;
}

static bool link_as(int descriptor, const char *path)
{
    char nameless[48];
    snprintf(nameless, sizeof nameless, "/proc/self/fd/%d", descriptor);
    return linkat(AT_FDCWD, nameless, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* A file that once had a name cannot be linked again. */
static bool copy_as(int descriptor, const char *path)
{
    int copy = create(path);
    if (copy < 0) {
        return false;
    }
    off_t offset = 0;
    ssize_t copied = 0;
    do {
        copied = sendfile(copy, descriptor, &offset, INT_MAX);
    } while (copied > 0);
    return close(copy) == 0 && copied == 0;
}

/* A link cannot replace a file, so one that is in the way takes a link and a rename. */
static bool take_name(const struct output_file *file)
{
    int descriptor = fileno(file->stream);
    const char *target = text_string(&file->target);
    if (link_as(descriptor, target)) {
        return true;
    }
    struct passing_name passing = passing_name_begin(file);
    bool named = link_as(descriptor, passing.path) || copy_as(descriptor, passing.path);
    struct stat replaced;
    if (named && stat(target, &replaced) == 0) {
        chmod(passing.path, replaced.st_mode & PERMISSION_BITS);
    }
    named = named && rename(passing.path, target) == 0;
    passing_name_end(&passing);
    return named;
}

bool output_file_commit(struct output_file *file, struct error *error)
{
    if (!file) {
        return true;
    }
    errno = 0; /* The stream remembers that a write failed, but not why. */
    bool written = fflush(file->stream) == 0 && !ferror(file->stream) &&
                   (file->target.length == 0 || take_name(file));
    if (!written) {
        error_set_internal(error, "cannot write \"%s\": %s", file->path,
                           errno ? strerror(errno) : "a part of it was refused");
    }
    output_file_discard(file);
    return written;
}

void output_file_discard(struct output_file *file)
{
    if (!file) {
        return;
    }
    if (file->stream && !is_standard(file->stream)) {
        fclose(file->stream);
    }
    text_free(&file->target);
    free(file->path);
    free(file);
}
