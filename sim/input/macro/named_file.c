#include "sim/input/macro/named_file.h"

#include "sim/input/file/lookup.h"

bool refuse_command(const char *command, struct location where, struct error *error)
{
    error_set(error, where, "this takes its text from the command '%s', and flocksim runs none",
              command);
    error_set_remedy(error, "Run the command yourself, save its output, and name that file here.");
    return false;
}

bool read_named_file(struct source *source, struct arena *arena, const char *folder,
                     const char *path, struct location named_at, struct error *error)
{
    if (!*path) {
        return FAIL(error, named_at, "the name of the file is empty");
    }
    if (strchr(path, '|')) {
        return refuse_command(path, named_at, error);
    }
    const char *resolved = source_resolve_path(folder, path);
    enum path_kind kind = lookup_kind(resolved);
    if (kind != PATH_ABSENT && kind != PATH_FILE && strcmp(resolved, "/dev/null") != 0) {
        return FAIL(error, named_at, "%s is not a regular file", resolved);
    }
    return source_read(source, arena, folder, path, named_at, error);
}
