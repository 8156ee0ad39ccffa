/* flocksim lesson */
#include "sim/cli/commands.h"

#include "sim/cli/lesson_dialogue.h"
#include "sim/cli/playing.h"
#include "sim/lesson/telling.h"
#include "sim/report/phrases.h"
#include "sim/report/progress.h"
#include "sim/report/table.h"

#include <sys/stat.h>

static void print_course(json_t *lessons)
{
    struct table *table = table_create();
    table_add_column(table, "", ALIGN_RIGHT);
    table_add_column(table, "", ALIGN_LEFT);
    table_add_column(table, "", ALIGN_LEFT);
    size_t index = 0;
    json_t *lesson = NULL;
    json_array_foreach (lessons, index, lesson) {
        table_add_cell(table, "%zu", index + 1);
        table_add_cell(table, "%s", json_string_value(json_object_get(lesson, "name")));
        table_add_cell(table, "%s", json_string_value(json_object_get(lesson, "title")));
    }
    table_print(table, stdout);
    printf("\nEach builds on those before it. Start with: flocksim lesson %s\n",
           SHIPPED_LESSONS[0].name);
}

static enum exit_status list_course(bool as_json)
{
    json_t *lessons = json_array();
    struct error error;
    bool is_loaded = true;
    for (size_t number = 1; is_loaded && SHIPPED_LESSONS[number - 1].name; number++) {
        struct lesson lesson = {0};
        is_loaded = lesson_load_shipped(&lesson, number, &error);
        json_array_append_new(lessons,
                              json_pack("{ss ss?}", "name", lesson.name, "title", lesson.title));
        lesson_free(&lesson);
    }
    if (is_loaded && as_json) {
        print_json(json_pack("{sO}", "lessons", lessons));
    } else if (is_loaded) {
        print_course(lessons);
    }
    json_decref(lessons);
    return is_loaded ? EXIT_DONE : report_error(&error);
}

static enum exit_status report_marks(const struct lesson *lesson, const struct marker *marker,
                                     const struct mark *marks, size_t count, bool as_json)
{
    enum exit_status worst = EXIT_DONE;
    json_t *answers = json_array();
    for (const struct mark *mark = marks; mark < marks + count; mark++) {
        if (count == 1) {
            report_warnings(&mark->warnings);
        }
        enum exit_status status = mark->grade == GRADE_UNREADABLE ? report_error(&mark->error)
                                  : mark->grade == GRADE_PASSED   ? EXIT_DONE
                                                                  : EXIT_ANSWER_IS_NO;
        worst = status > worst ? status : worst;
        json_array_append_new(answers, mark_json(mark, marker));
    }
    if (as_json) {
        print_json(json_pack("{so sI sb sO}", "lesson", json_text(lesson->name), "seeds",
                             (json_int_t)marker->starts.count, "passed", worst == EXIT_DONE,
                             "answers", answers));
    } else if (count == 1) {
        print_mark(marks, marker, stdout);
    } else {
        print_class(marks, count, marker, stdout);
    }
    json_decref(answers);
    return worst;
}

/* Further operands are answers too, as they are when a shell expands a pattern after --answer. */
static enum exit_status mark_answers(const struct arguments *arguments, const struct lesson *lesson)
{
    word_list paths = {0};
    flag_values(arguments, "answer", &paths);
    for (size_t i = 1; i < arguments->operands.count; i++) {
        ARRAY_PUSH(paths, arguments->operands.items[i]);
    }
    struct mark *marks = memory_allocate(paths.count, sizeof *marks);
    struct marker marker = {0};
    struct error error;
    show_progress_of_trials("lesson");
    bool is_ready = marker_prepare(&marker, &lesson->exercise, &error);
    for (size_t i = 0; is_ready && i < paths.count; i++) {
        mark_file(&marks[i], &marker, paths.items[i]);
    }
    progress_end();
    enum exit_status status =
        is_ready ? report_marks(lesson, &marker, marks, paths.count, flag_given(arguments, "json"))
                 : report_error(&error);
    for (size_t i = 0; i < paths.count; i++) {
        mark_free(&marks[i]);
    }
    free(marks);
    marker_free(&marker);
    ARRAY_FREE(paths);
    return status;
}

static enum exit_status check_lesson(const struct rehearsal *rehearsal, bool as_json)
{
    struct warnings flaws = {0};
    struct error error;
    if (!rehearsal_find_flaws(rehearsal, &flaws, &error)) {
        warnings_free(&flaws);
        return report_error(&error);
    }
    report_warnings(&rehearsal->warnings);
    json_t *findings = json_array();
    struct text lines = {0};
    ARRAY_EACH (flaw, flaws.list) {
        error_format(flaw, "flaw", &lines);
        json_array_append_new(findings, json_pack("{si so}", "line", flaw->where.line, "message",
                                                  json_text(flaw->message)));
    }
    if (as_json) {
        print_json(json_pack("{sO}", "findings", findings));
    } else if (flaws.list.count) {
        fputs(text_string(&lines), stdout);
    } else {
        printf("%s is sound. Under each of %s, every round has the same one right choice,\n"
               "the starting point fails, and the solution passes.\n",
               printable(rehearsal->lesson->given),
               counted(rehearsal->marker.starts.count, "seed"));
    }
    enum exit_status status = flaws.list.count ? EXIT_ANSWER_IS_NO : EXIT_DONE;
    json_decref(findings);
    text_free(&lines);
    warnings_free(&flaws);
    return status;
}

static enum exit_status give_hint(const struct rehearsal *rehearsal, const char *number)
{
    char *end = NULL;
    long hint = strtol(number, &end, 10);
    if (*end || hint < 1) {
        struct error error;
        error_set(&error, NOWHERE, "--hint needs a number from 1 up, not \"%s\"", number);
        return report_error(&error);
    }
    print_hint(rehearsal, (size_t)hint - 1, stdout);
    return (size_t)hint <= rehearsal->hints.count ? EXIT_DONE : EXIT_ANSWER_IS_NO;
}

static enum exit_status save_exercise(const struct rehearsal *rehearsal, const char *path)
{
    struct error error;
    struct stat status;
    if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size) {
        error_set(&error, NOWHERE, "%s is already there, and may hold your work", path);
        error_set_remedy(&error, "To start afresh, remove it or choose another name.");
        return report_error(&error);
    }
    return exercise_write(rehearsal, path, &error) ? EXIT_DONE : report_error(&error);
}

static enum exit_status present(const struct arguments *arguments,
                                const struct rehearsal *rehearsal)
{
    if (flag_given(arguments, "check")) {
        return check_lesson(rehearsal, flag_given(arguments, "json"));
    }
    if (flag_given(arguments, "hint")) {
        return give_hint(rehearsal, flag_value(arguments, "hint"));
    }
    if (flag_given(arguments, "write")) {
        return save_exercise(rehearsal, flag_value(arguments, "write"));
    }
    if (flag_given(arguments, "solution")) {
        print_solution(rehearsal, stdout);
        return rehearsal->lesson->exercise.solution.text ? EXIT_DONE : EXIT_ANSWER_IS_NO;
    }
    if (flag_given(arguments, "json")) {
        print_json(rehearsal_json(rehearsal));
    } else {
        dialogue_hold(rehearsal);
    }
    return EXIT_DONE;
}

static enum exit_status use_lesson(const struct arguments *arguments, const struct lesson *lesson)
{
    if (flag_given(arguments, "answer")) {
        return mark_answers(arguments, lesson);
    }
    if (flag_given(arguments, "source")) {
        fputs(lesson->text, stdout);
        return EXIT_DONE;
    }
    struct rehearsal rehearsal = {0};
    struct error error;
    show_progress_of_trials("lesson");
    bool is_ready = rehearse(&rehearsal, lesson, &error);
    progress_end();
    enum exit_status status = is_ready ? present(arguments, &rehearsal) : report_error(&error);
    rehearsal_free(&rehearsal);
    return status;
}

/* Each flag but --json picks what is done, so only one of them makes sense. */
static bool check_request(const struct arguments *arguments, struct error *error)
{
    const char *task = NULL;
    ARRAY_EACH (given, arguments->flags) {
        const char *name = given->flag->name;
        if (strcmp(name, "json") == 0) {
            continue;
        }
        if (task && task != name) {
            return FAIL(error, NOWHERE, "--%s and --%s cannot be used together", task, name);
        }
        task = name;
    }
    bool is_marking = flag_given(arguments, "answer");
    if (task && flag_given(arguments, "json") && !is_marking && !flag_given(arguments, "check")) {
        return FAIL(error, NOWHERE, "--%s has no JSON of its own; --json alone has it all", task);
    }
    if (task && !arguments->operands.count) {
        error_set(error, NOWHERE, "--%s needs a lesson", task);
        error_set_remedy(error, "Put its name first. `flocksim lesson` lists them.");
        return false;
    }
    return is_marking || arguments->operands.count <= 1 ||
           FAIL(error, NOWHERE, "lesson did not expect \"%s\"; to have it marked, use --answer",
                arguments->operands.items[1]);
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    if (!check_request(arguments, &error)) {
        return report_error(&error);
    }
    if (!arguments->operands.count) {
        return list_course(flag_given(arguments, "json"));
    }
    struct lesson lesson = {0};
    enum exit_status status = lesson_load(&lesson, arguments->operands.items[0], &error)
                                  ? use_lesson(arguments, &lesson)
                                  : report_error(&error);
    lesson_free(&lesson);
    return status;
}

const struct command lesson_command = {
    .name = "lesson",
    .operands = "[NAME_OR_FILE]",
    .most_operands = SIZE_MAX,
    .summary = "Learn how HTCondor places jobs: predict, run, then find a fault",
    .examples = "  flocksim lesson\n"
                "  flocksim lesson matching\n"
                "  flocksim lesson matching --answer matching-exercise.yaml\n"
                "  flocksim lesson matching --source > mine.yaml\n"
                "  flocksim lesson mine.yaml --answer class/*.yaml\n",
    .flags =
        (const struct flag[]){
            {"answer", "SCENARIO", "Mark this answer by playing it; give several for a class", 0},
            {"write", "FILE", "Only save the exercise's scenario", 0},
            {"hint", "N", "Only print the exercise's Nth hint", 0},
            {"solution", NULL, "Only print an answer that passes", 0},
            {"source", NULL, "Print the lesson's file, to start your own from", 0},
            {"check", NULL, "For teachers: play it all, and report any flaw", 0},
            {"json", NULL, "Print JSON, and ask nothing", 0},
            {0},
        },
    .run = run,
};
