/* The linker's --wrap sends the calls that take a path here; fuzz.cmake lists them. */
#include "tests/fuzz/confinement.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define WRAPPED(result, name, parameters)                                                          \
    result real_##name parameters __asm__("__real_" #name);                                        \
    result confined_##name parameters __asm__("__wrap_" #name);                                    \
    result confined_##name parameters

static const char *allowed_folder;

void confine_to(const char *folder)
{
    allowed_folder = folder;
}

static bool is_allowed(const char *path)
{
    if (!allowed_folder) {
        return true;
    }
    size_t length = strlen(allowed_folder);
    if (strncmp(path, allowed_folder, length) == 0 && (!path[length] || path[length] == '/') &&
        !strstr(path + length, "..")) {
        return true;
    }
    errno = ENOENT;
    return false;
}

/* Only libFuzzer opens with "w", to save a finding. The product writes through open(). */
WRAPPED(FILE *, fopen, (const char *path, const char *mode))
{
    return mode[0] == 'w' || is_allowed(path) ? real_fopen(path, mode) : NULL;
}

/* Writing is refused even inside the folder, where it would change what later inputs see. */
WRAPPED(int, open, (const char *path, int flags, ...))
{
    if (allowed_folder && (flags & O_ACCMODE) != O_RDONLY) {
        errno = EROFS;
        return -1;
    }
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return is_allowed(path) ? real_open(path, flags, mode) : -1;
}

WRAPPED(DIR *, opendir, (const char *path))
{
    return is_allowed(path) ? real_opendir(path) : NULL;
}

WRAPPED(int, scandir,
        (const char *path, struct dirent ***entries, int (*wanted)(const struct dirent *),
         int (*compare)(const struct dirent **, const struct dirent **)))
{
    return is_allowed(path) ? real_scandir(path, entries, wanted, compare) : -1;
}

WRAPPED(int, stat, (const char *path, struct stat *status))
{
    return is_allowed(path) ? real_stat(path, status) : -1;
}

WRAPPED(int, access, (const char *path, int mode))
{
    return is_allowed(path) ? real_access(path, mode) : -1;
}

/* A pattern that starts a name with a dot, escaped or not, could match `..`. */
WRAPPED(int, glob,
        (const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found))
{
    const char *rest =
        is_allowed(pattern) && allowed_folder ? pattern + strlen(allowed_folder) : "";
    bool allowed = is_allowed(pattern) && !strstr(rest, "/.") && !strchr(rest, '\\');
    return allowed ? real_glob(pattern, flags, on_error, found) : GLOB_NOMATCH;
}
