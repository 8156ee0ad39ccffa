#include "sim/input/file/wildcards.h"

#include "proto/base/name.h"

#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <sys/stat.h>

/* For one pattern. glob() passes no context to the functions below. */
static size_t folders_listed;

static void *open_folder(const char *path)
{
    if (++folders_listed > MOST_FOLDERS_LISTED) {
        errno = E2BIG;
        return NULL;
    }
    return opendir(path);
}

static struct dirent *read_folder(void *folder)
{
    return readdir(folder);
}

static void close_folder(void *folder)
{
    closedir(folder);
}

static int should_stop(const char *path, int cause)
{
    (void)path;
    return cause == E2BIG;
}

bool wildcards_match(const char *pattern, word_list *paths)
{
    glob_t found = {.gl_opendir = open_folder,
                    .gl_readdir = read_folder,
                    .gl_closedir = close_folder,
                    .gl_stat = stat,
                    .gl_lstat = lstat};
    folders_listed = 0;
    bool has_any = glob(pattern, GLOB_MARK | GLOB_ALTDIRFUNC, should_stop, &found) == 0;
    for (size_t i = 0; has_any && i < found.gl_pathc; i++) {
        ARRAY_PUSH(*paths, string_intern(found.gl_pathv[i]));
    }
    globfree(&found);
    errno = folders_listed > MOST_FOLDERS_LISTED ? E2BIG : 0;
    return folders_listed <= MOST_FOLDERS_LISTED;
}
