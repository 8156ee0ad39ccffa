/* A lesson file, with the scenarios and changes in it. Nothing is played. */
#include "sim/lesson/lesson.h"
#include "tests/fuzz/harness.h"

void fuzz_one(const char *text, const char *path)
{
    (void)text;
    struct lesson lesson = {0};
    struct error error = {0};
    if (!lesson_load(&lesson, path, &error)) {
        fuzz_check_refusal(&error);
    }
    lesson_free(&lesson);
}
