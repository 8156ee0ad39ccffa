/* $F(): parts of a file's name. The option letters are
 *   f  make the path absolute    p  all its folders     d  the last folder; dd the last two
 *   n  the name, less extension  x  the extension       b  no closing slash or opening dot
 *   u  use / throughout          w  use \ throughout    q  in quotes; with a, in single ones */
#include "sim/input/macro/expansion.h"

#include <ctype.h>
#include <strings.h>

static size_t count_option(struct span options, char letter)
{
    size_t count = 0;
    for (size_t index = 0; index < options.length; index++) {
        count += tolower((unsigned char)options.start[index]) == letter;
    }
    return count;
}

bool is_filename_function(struct span name)
{
    return name.length && name.start[0] == 'F' &&
           strspn(name.start, "fpdnxbuwqaFPDNXBUWQA") >= name.length;
}

static struct span unquoted(const char *path)
{
    struct span span = span_of(path);
    if (span.length > 1 && strchr("\"'", path[0]) && path[0] == path[span.length - 1]) {
        return (struct span){path + 1, span.length - 2};
    }
    return span;
}

static void build_path(struct span given, struct span options, const char *folder,
                       struct text *path)
{
    if (count_option(options, 'f') && folder && *folder && given.start[0] != '/') {
        text_append(path, folder);
        if (folder[strlen(folder) - 1] != '/') {
            text_append_character(path, '/');
        }
        if (given.length > 2 && strncmp(given.start, "./", 2) == 0) {
            given = (struct span){given.start + 2, given.length - 2};
        }
    }
    text_append_bytes(path, given.start, given.length);
    char separator = '\0'; /* The later of u and w decides. */
    for (size_t index = 0; index < options.length; index++) {
        if (strchr("uUwW", options.start[index])) {
            separator = strchr("uU", options.start[index]) ? '/' : '\\';
        }
    }
    for (size_t index = 0; separator && index < path->length; index++) {
        if (path->bytes[index] == '/' || path->bytes[index] == '\\') {
            path->bytes[index] = separator;
        }
    }
}

static const char *start_of_last_folders(const char *path, size_t count)
{
    for (const char *start = path + strlen(path); start > path; start--) {
        if ((start[-1] == '/' || start[-1] == '\\') && count-- == 0) {
            return start;
        }
    }
    return path;
}

static struct span select_part(const char *path, struct span options, const char *suffix)
{
    const char *end = path + strlen(path);
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = *name ? strrchr(name + 1, '.') : NULL;
    const char *extension = dot ? dot : end;
    if (suffix && strlen(suffix) <= strlen(name) && strcasecmp(end - strlen(suffix), suffix) == 0) {
        return span_between(name, end - strlen(suffix));
    }
    size_t folders = count_option(options, 'd');
    bool with_folders = folders || count_option(options, 'p');
    bool with_name = count_option(options, 'n');
    bool with_extension = count_option(options, 'x');
    bool bare = count_option(options, 'b');
    const char *start = folders && slash ? start_of_last_folders(path, folders) : path;
    if (!with_name && !with_extension) {
        const char *stop = bare && slash ? slash : name;
        return with_folders ? span_between(start, stop < start ? start : stop) : span_of(path);
    }
    if (!with_folders || !slash) {
        start = with_name ? name : extension + (bare && dot);
    }
    return span_between(start, with_extension ? end : extension);
}

void append_filename_part(const char *path, struct span options, const char *suffix,
                          const char *folder, struct text *out)
{
    struct text whole = {0};
    build_path(unquoted(path), options, folder, &whole);
    const char *quote = "";
    if (count_option(options, 'q')) {
        quote = count_option(options, 'a') ? "'" : "\"";
    }
    struct span part = select_part(text_string(&whole), options, suffix);
    text_format(out, "%s%.*s%s", quote, SPAN_FORMAT(part), quote);
    text_free(&whole);
}
