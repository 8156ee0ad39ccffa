#include "sim/input/file/source.h"

#include "proto/base/name.h"
#include "sim/input/file/lookup.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    LARGEST_FILE_MIB = 256
};
static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

const char *source_resolve_path(const char *folder, const char *path)
{
    if (!folder || path[0] == '/' || strcmp(folder, ".") == 0) {
        return string_intern(path);
    }
    return string_format("%s/%s", folder, path);
}

static const char *folder_of(const char *path)
{
    char *copy = memory_copy_string(path);
    const char *folder = string_intern(dirname(copy));
    free(copy);
    return folder;
}

static bool check_size(size_t size, const char *path, struct location named_at, struct error *error)
{
    return size <= (size_t)LARGEST_FILE_MIB << 20 ||
           FAIL(error, named_at, "%s is larger than %d MiB", path, LARGEST_FILE_MIB);
}

static bool read_stream(FILE *stream, const char *path, struct text *content,
                        struct location named_at, struct error *error)
{
    char chunk[16384];
    for (size_t length = 0; (length = fread(chunk, 1, sizeof chunk, stream)) > 0;) {
        if (memchr(chunk, '\0', length)) {
            error_set(error, (struct location){.file = path}, "this is not UTF-8 text");
            error_set_remedy(error, "Save the file as UTF-8.");
            return false;
        }
        text_append_bytes(content, chunk, length);
        if (!check_size(content->length, path, named_at, error)) {
            return false;
        }
    }
    return !ferror(stream) || FAIL(error, named_at, "cannot read %s: %s", path, strerror(errno));
}

static const char *copy_plain_lines(struct arena *arena, const char *content)
{
    char *copy = arena_allocate(arena, strlen(content) + 1, 1);
    for (char *end = copy; *content;) {
        /* On any line, since files that are joined with cat each bring their own. */
        if (strncmp(content, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
            content += strlen(BYTE_ORDER_MARK);
        }
        size_t length = (size_t)(strchrnul(content, '\n') - content);
        bool has_line_end = content[length] == '\n';
        end =
            mempcpy(end, content, length - (has_line_end && length && content[length - 1] == '\r'));
        end = mempcpy(end, "\n", has_line_end);
        content += length + has_line_end;
    }
    return copy;
}

/* What a file names must not make us wait on a pipe or a terminal. Whoever runs flocksim decides
 * what its own descriptors are. */
static bool check_kind_and_size(const char *path, struct location named_at, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode)) {
        return true; /* Reading it tells what is wrong. */
    }
    if (S_ISREG(status.st_mode)) {
        return check_size((size_t)status.st_size, path, named_at, error);
    }
    bool is_own =
        strcmp(path, "/dev/stdin") == 0 || strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0;
    return !named_at.file || strcmp(path, "/dev/null") == 0 ||
           (is_own && S_ISFIFO(status.st_mode)) ||
           FAIL(error, named_at, "%s is not a regular file", path);
}

static bool read_text(const char **text, struct arena *arena, const char *path,
                      struct location named_at, struct error *error)
{
    if (lookup_recall_text(path, text)) {
        return *text || FAIL(error, named_at, "cannot read %s: %s", path, strerror(errno));
    }
    if (!check_kind_and_size(path, named_at, error)) {
        return false;
    }
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        return FAIL(error, named_at, "cannot read %s: %s", path, strerror(errno));
    }
    struct text content = {0};
    bool read = read_stream(stream, path, &content, named_at, error);
    fclose(stream);
    if (read) {
        *text = copy_plain_lines(arena, text_string(&content));
        lookup_keep_text(path, *text);
    }
    text_free(&content);
    return read;
}

bool source_read(struct source *source, struct arena *arena, const char *folder, const char *path,
                 struct location named_at, struct error *error)
{
    path = source_resolve_path(folder, path);
    const char *text = NULL;
    if (!read_text(&text, arena, path, named_at, error)) {
        return false;
    }
    *source = (struct source){text, {.file = path, .line = 1, .column = 1}, folder_of(path)};
    return true;
}
