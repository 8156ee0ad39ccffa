/* Finds a lesson: a teacher's file, or one of the shipped course. */
#include "sim/lesson/lesson.h"

#include "proto/base/name.h"
#include "sim/input/scenario/field.h"

#include <errno.h>
#include <strings.h>
#include <sys/stat.h>

bool lesson_load_shipped(struct lesson *lesson, size_t number, struct error *error)
{
    const struct shipped_scenario *shipped = &SHIPPED_LESSONS[number - 1];
    struct source source = shipped_source(shipped);
    lesson->given = lesson->name = shipped->name;
    lesson->number = number;
    return lesson_parse(lesson, &source, error);
}

/* 0 if there is none. */
static size_t shipped_number(const char *given, struct error *error)
{
    word_list names = {0};
    size_t found = 0;
    for (size_t number = 1; SHIPPED_LESSONS[number - 1].name; number++) {
        ARRAY_PUSH(names, SHIPPED_LESSONS[number - 1].name);
        if (strcasecmp(given, ARRAY_LAST(names)) == 0 ||
            strcmp(given, string_format("%zu", number)) == 0) {
            found = number;
        }
    }
    if (!found) {
        error_set(error, NOWHERE, "there is no file or shipped lesson \"%s\"", given);
        suggest_word(error, given, &names, "shipped lessons");
    }
    ARRAY_FREE(names);
    return found;
}

static bool load_file(struct lesson *lesson, const char *path, struct error *error)
{
    const char *name = basename(path);
    const char *dot = strrchr(name, '.');
    lesson->given = string_intern(path);
    lesson->name = name_intern_bytes(name, dot ? (size_t)(dot - name) : strlen(name))->text;
    struct arena arena = {0};
    struct source source;
    bool loaded = source_read(&source, &arena, NULL, path, NOWHERE, error) &&
                  lesson_parse(lesson, &source, error);
    arena_free(&arena);
    return loaded;
}

bool lesson_load(struct lesson *lesson, const char *given, struct error *error)
{
    struct stat status;
    bool exists = stat(given, &status) == 0;
    bool is_absent = !exists && errno == ENOENT;
    if (is_absent || (exists && S_ISDIR(status.st_mode))) {
        size_t number = shipped_number(given, error);
        return number && lesson_load_shipped(lesson, number, error);
    }
    return load_file(lesson, given, error);
}

void lesson_free(struct lesson *lesson)
{
    ARRAY_EACH (round, lesson->rounds) {
        ARRAY_FREE(round->scenario.changes);
        ARRAY_FREE(round->choices);
        ARRAY_FREE(round->exhibits);
    }
    struct exercise *exercise = &lesson->exercise;
    ARRAY_FREE(exercise->goals);
    ARRAY_FREE(exercise->freedom.knobs);
    ARRAY_FREE(exercise->freedom.fixed_knobs);
    ARRAY_FREE(exercise->freedom.job_attributes);
    ARRAY_FREE(exercise->hints);
    ARRAY_FREE(exercise->solution.changes);
    ARRAY_FREE(lesson->rounds);
    ARRAY_FREE(lesson->terms);
}
