/* config.d folders, LOCAL_CONFIG_DIR and LOCAL_CONFIG_FILE. */
#include "nodes/knob/knob.h"
#include "sim/input/config/view.h"
#include "sim/input/file/lookup.h"
#include "sim/input/macro/named_file.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <pcre2.h>

enum {
    MOST_LOCAL_FILES = 1000,
    MATCH_LIMIT = 100000,
};

/* Interned; NULL on failure. */
static const char *value_of(struct lens *lens, const char *knob, struct error *error)
{
    struct text value = {0};
    const char *interned =
        lens_value(lens, knob, &value, error) ? string_intern(text_string(&value)) : NULL;
    text_free(&value);
    return interned;
}

/* `*exclusion` stays NULL if nothing is excluded. */
static bool compile_exclusion(struct lens *lens, pcre2_code **exclusion, struct error *error)
{
    const struct name *knob = NAME("LOCAL_CONFIG_DIR_EXCLUDE_REGEXP");
    const char *pattern = value_of(lens, knob->text, error);
    if (!pattern || !*pattern) {
        return pattern != NULL;
    }
    int code = 0;
    PCRE2_SIZE offset = 0;
    *exclusion = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, 0, &code, &offset, NULL);
    if (!*exclusion) {
        PCRE2_UCHAR reason[128];
        pcre2_get_error_message(code, reason, sizeof reason);
        return FAIL(error, lens_place(lens, knob), "%s is not a regular expression: %s", knob->text,
                    (const char *)reason);
    }
    return true;
}

static bool is_excluded(const pcre2_code *exclusion, const char *name)
{
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    if (!match || !limits) {
        memory_exhausted();
    }
    pcre2_set_match_limit(limits, MATCH_LIMIT);
    int outcome =
        pcre2_match(exclusion, (PCRE2_SPTR)name, PCRE2_ZERO_TERMINATED, 0, 0, match, limits);
    pcre2_match_context_free(limits);
    pcre2_match_data_free(match);
    return outcome >= 0;
}

bool list_config_folder(struct lens *lens, const char *path, struct location named_at,
                        word_list *files, struct error *error)
{
    word_list names = {0};
    if (!lookup_folder(path, &names)) {
        return FAIL(error, named_at, "cannot read %s: %s", path, strerror(errno));
    }
    size_t length = strlen(path);
    path = name_intern_bytes(path, length - (length > 1 && path[length - 1] == '/'))->text;
    pcre2_code *exclusion = NULL;
    bool fine = compile_exclusion(lens, &exclusion, error);
    for (size_t index = 0; fine && index < names.count; index++) {
        const char *file = source_resolve_path(path, names.items[index]);
        enum path_kind kind = lookup_kind(file);
        /* A broken link stays in, to be reported. */
        if ((kind == PATH_ABSENT || kind == PATH_FILE) &&
            !(exclusion && is_excluded(exclusion, names.items[index]))) {
            ARRAY_PUSH(*files, file);
        }
    }
    pcre2_code_free(exclusion);
    ARRAY_FREE(names);
    return fine;
}

/* A relative path starts beside the file that names it. */
static const char *resolve(struct location named_at, const char *path)
{
    char *file = memory_copy_string(named_at.file ? named_at.file : ".");
    const char *resolved = source_resolve_path(dirname(file), path);
    free(file);
    return resolved;
}

static bool read_local_file(struct view_reading *reading, const char *path,
                            struct location named_at)
{
    const char *required = value_of(&reading->lens, "REQUIRE_LOCAL_CONFIG_FILE", reading->error);
    if (!required) {
        return false;
    }
    bool missing = !lookup_is_readable(path) && !strchr(path, '|');
    if (missing && (tolower((unsigned char)*required) == 'f' ||
                    value_to_integer(knob_value(KNOB_BOOLEAN, required), true) == false)) {
        return true;
    }
    struct arena arena = {0};
    struct source source;
    bool fine = read_named_file(&source, &arena, NULL, path, named_at, reading->error) &&
                statements_read(&reading->reader, &source, reading->error);
    if (!fine && missing) {
        error_set_remedy(reading->error, "Put a copy of the file there, or add the line "
                                         "REQUIRE_LOCAL_CONFIG_FILE = false.");
    }
    arena_free(&arena);
    return fine;
}

static bool read_local_folder(struct view_reading *reading, const char *path,
                              struct location named_at)
{
    if (lookup_kind(path) == PATH_ABSENT) {
        warnings_format(reading->config->warnings, named_at,
                        "LOCAL_CONFIG_DIR names %s, which is not there; its files are not read",
                        path);
        return true;
    }
    word_list files = {0};
    bool fine = list_config_folder(&reading->lens, path, named_at, &files, reading->error);
    for (size_t index = 0; fine && index < files.count; index++) {
        fine = read_local_file(reading, files.items[index], named_at);
    }
    ARRAY_FREE(files);
    return fine;
}

static bool read_local_folders(struct view_reading *reading)
{
    const struct name *knob = NAME("LOCAL_CONFIG_DIR");
    const char *value = value_of(&reading->lens, knob->text, reading->error);
    if (!value || value == reading->view->local_folders) {
        return value != NULL;
    }
    reading->view->local_folders = value;
    struct location named_at = lens_place(&reading->lens, knob);
    word_list folders = {0};
    word_list_split(&folders, value);
    bool fine = true;
    for (size_t index = 0; fine && index < folders.count; index++) {
        fine = read_local_folder(reading, resolve(named_at, folders.items[index]), named_at);
    }
    ARRAY_FREE(folders);
    return fine;
}

static const char *first_unread(const word_list *named, const word_list *read)
{
    ARRAY_EACH (file, *named) {
        size_t index = 0;
        while (index < read->count && read->items[index] != *file) {
            index++;
        }
        if (index == read->count) {
            return *file;
        }
    }
    return NULL;
}

/* Each file may change the list of those that are still to come. */
static bool read_local_files(struct view_reading *reading)
{
    const struct name *knob = NAME("LOCAL_CONFIG_FILE");
    word_list *read = &reading->view->local_files;
    word_list named = {0};
    bool fine = true;
    for (const char *last_value = NULL; fine;) {
        const char *value = value_of(&reading->lens, knob->text, reading->error);
        struct location named_at = lens_place(&reading->lens, knob);
        if (!value || strchr(value, '|')) {
            fine = value && refuse_command(value, named_at, reading->error);
            break;
        }
        if (*value && value != last_value) {
            named.count = 0;
            word_list_split(&named, last_value = value);
        }
        const char *file = first_unread(&named, read);
        if (!file) {
            break;
        }
        ARRAY_PUSH(*read, file);
        fine = read->count <= MOST_LOCAL_FILES
                   ? read_local_file(reading, resolve(named_at, file), named_at)
                   : FAIL(reading->error, named_at, "LOCAL_CONFIG_FILE leads to more than %d files",
                          MOST_LOCAL_FILES);
    }
    ARRAY_FREE(named);
    return fine;
}

bool read_local_sources(struct view_reading *reading)
{
    return read_local_folders(reading) && read_local_files(reading) && read_local_folders(reading);
}
