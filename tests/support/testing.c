#include "tests/support/testing.h"

#include "proto/base/arena.h"

#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct arena strings;
static json_t *documents;
static char folder[] = "/tmp/flocksim-test-XXXXXX";

static const char *keep(struct text *text)
{
    const char *kept = arena_copy_string(&strings, text_string(text));
    text_free(text);
    return kept;
}

const char *formatted(const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return keep(&text);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void)
{
    static bool made;
    if (!made) {
        assert_non_null(mkdtemp(folder));
        atexit(remove_scratch_folder);
        made = true;
    }
    return folder;
}

const char *scratch_write(const char *name, const char *content)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        mkdir(formatted("%s/%.*s", scratch_folder(), (int)(slash - name), name), 0700);
    }
    const char *path = formatted("%s/%s", scratch_folder(), name);
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    fputs(content, stream);
    assert_int_equal(fclose(stream), 0);
    return path;
}

const char *read_file(const char *path)
{
    FILE *stream = fopen(path[0] == '/' ? path : formatted("%s/%s", scratch_folder(), path), "rb");
    if (!stream) {
        fail_msg("cannot read %s", path);
        return "";
    }
    struct text content = {0};
    char chunk[16384];
    for (size_t length = 0; (length = fread(chunk, 1, sizeof chunk, stream)) > 0;) {
        text_append_bytes(&content, chunk, length);
    }
    fclose(stream);
    return keep(&content);
}

static json_t *keep_json(json_t *document)
{
    documents = documents ? documents : json_array();
    json_array_append_new(documents, document);
    return document;
}

static json_t *parse_json_bytes(const char *bytes, size_t length)
{
    json_error_t error;
    json_t *document = json_loadb(bytes, length, JSON_DECODE_ANY, &error);
    if (!document) {
        fail_msg("not JSON (%s): %.300s", error.text, bytes);
    }
    return keep_json(document);
}

json_t *parse_json(const char *text)
{
    return parse_json_bytes(text, strlen(text));
}

json_t *parse_json_lines(const char *text)
{
    json_t *lines = keep_json(json_array());
    while (*text) {
        size_t length = strcspn(text, "\n");
        json_array_append(lines, parse_json_bytes(text, length));
        text += length + (text[length] == '\n');
    }
    return lines;
}

pid_t flocksim_start(const char *const *arguments)
{
    ARRAY(const char *) words = {0};
    ARRAY_PUSH(words, FLOCKSIM_PROGRAM);
    do {
        ARRAY_PUSH(words, *arguments);
    } while (*arguments++);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, scratch_folder());
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, ".output", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, ".errors", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    pid_t process = 0;
    int failure = posix_spawn(&process, FLOCKSIM_PROGRAM, &actions, &attributes,
                              (char *const *)words.items, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    ARRAY_FREE(words);
    assert_int_equal(failure, 0);
    return process;
}

struct outcome flocksim_wait(pid_t process)
{
    int status = 0;
    assert_int_equal(waitpid(process, &status, 0), process);
    return (struct outcome){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .output = read_file(".output"),
        .errors = read_file(".errors"),
    };
}

json_t *outcome_json(struct outcome outcome)
{
    assert_status(outcome, 0);
    return parse_json(outcome.output);
}

void check_contains(const char *text, const char *part, bool expected, const char *file, int line)
{
    if ((strstr(text, part) != NULL) != expected) {
        fprintf(stderr, "%s \"%s\" in:\n%s\n", expected ? "Expected" : "Did not expect", part,
                text);
        _fail(file, line);
    }
}

void check_status(struct outcome outcome, int expected, const char *file, int line)
{
    if (outcome.status != expected) {
        fprintf(stderr, "Exit status %d, not %d:\n%s%s", outcome.status, expected, outcome.output,
                outcome.errors);
        _fail(file, line);
    }
}
