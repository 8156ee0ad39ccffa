#include "sim/cli/lesson_dialogue.h"

#include "sim/cli/command.h"
#include "sim/input/file/output_file.h"
#include "sim/lesson/telling.h"
#include "sim/report/colour.h"
#include "sim/report/phrases.h"

#include <ctype.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_REPLY = 200,
    MOST_PIPED_REPLIES = 200, /* So that `yes | flocksim lesson` ends. */
};

struct dialogue {
    const struct rehearsal *rehearsal;
    bool is_typed;
    size_t replies;
    bool has_ended; /* The input has. */
    bool has_quit;
    size_t hints_given;
    const char *path; /* Of the exercise. */
};

/* A line without its blanks, or NULL at the end of input. Interned. */
static const char *read_reply(struct dialogue *dialogue)
{
    char line[LONGEST_REPLY];
    size_t length = 0;
    int character = 0;
    while ((character = getchar()) != EOF && character != '\n') {
        if (length == sizeof line && !dialogue->is_typed) {
            return NULL; /* This is no student, and the line may never end. */
        }
        if (length < sizeof line && (length || !isspace(character))) {
            line[length++] = (char)(character ? character : '?');
        }
    }
    if (character == EOF && !length) {
        return NULL;
    }
    while (length && isspace((unsigned char)line[length - 1])) {
        length--;
    }
    return name_intern_bytes(line, length)->text;
}

static bool is_command(const char *reply, const char *command)
{
    return *reply && strncasecmp(reply, command, strlen(reply)) == 0;
}

/* NULL if there is nobody left to ask. A piped reply is shown, as a terminal would show it. */
static const char *ask(struct dialogue *dialogue, const char *prompt)
{
    if (dialogue->has_ended || dialogue->has_quit) {
        return NULL;
    }
    printf("\n%s ", prompt);
    fflush(stdout);
    bool is_flood = !dialogue->is_typed && ++dialogue->replies > MOST_PIPED_REPLIES;
    const char *reply = is_flood ? NULL : read_reply(dialogue);
    if (!reply || !dialogue->is_typed) {
        puts(reply ? printable(reply) : "(end of input)");
    }
    dialogue->has_ended = !reply;
    dialogue->has_quit = reply && is_command(reply, "quit");
    return dialogue->has_quit ? NULL : reply;
}

/* MOST_CHOICES if the reply is none of them. `b`, `B)`, `(b)` and `2` are all the second. */
static size_t choice_meant(const char *reply, size_t count)
{
    reply += *reply == '(';
    int first = tolower((unsigned char)*reply);
    size_t index = (size_t)(isdigit(first) ? first - '1' : first - 'a');
    return index < count && !reply[1 + strspn(reply + 1, ").")] ? index : MOST_CHOICES;
}

static size_t ask_prediction(struct dialogue *dialogue, size_t count)
{
    const char *prompt =
        string_format("Your prediction (a %s %c; Enter skips, q quits):", count == 2 ? "or" : "to",
                      (char)('a' + count - 1));
    for (const char *reply = NULL; (reply = ask(dialogue, prompt)) && *reply;) {
        size_t choice = choice_meant(reply, count);
        if (choice < MOST_CHOICES) {
            return choice;
        }
        puts("That is not one of the choices.");
    }
    return MOST_CHOICES;
}

/* So that an explanation is not scrolled away unread. */
static void wait_for_reader(struct dialogue *dialogue)
{
    if (dialogue->is_typed && isatty(STDOUT_FILENO)) {
        ask(dialogue, "Press Enter to go on.");
    }
}

static void play_rounds(struct dialogue *dialogue)
{
    const struct rehearsal *rehearsal = dialogue->rehearsal;
    for (size_t i = 0; !dialogue->has_quit && i < rehearsal->rounds.count; i++) {
        print_question(rehearsal, i, stdout);
        size_t prediction = ask_prediction(dialogue, rehearsal->rounds.items[i].choices.count);
        if (!dialogue->has_quit) {
            print_outcome(&rehearsal->rounds.items[i], prediction, stdout);
            wait_for_reader(dialogue);
        }
    }
}

bool exercise_write(const struct rehearsal *rehearsal, const char *path, struct error *error)
{
    struct output_file *file = output_file_open(path, error);
    if (!file) {
        return false;
    }
    print_exercise_file(rehearsal, output_file_stream(file));
    return output_file_commit(file, error);
}

/* A file that is already there may hold the student's work. */
static bool hand_out(const struct dialogue *dialogue)
{
    const char *path = shell_word(dialogue->path);
    struct stat status;
    struct error error;
    if (lstat(dialogue->path, &status) == 0) {
        printf("\n%s is already here, and is left as it is.\n", path);
    } else if (exercise_write(dialogue->rehearsal, dialogue->path, &error)) {
        printf("\nThe scenario is now in %s.\n", path);
    } else {
        error_set_remedy(&error, "Save it elsewhere: flocksim lesson %s --write FILE",
                         shell_word(dialogue->rehearsal->lesson->given));
        struct warnings unsaved = {0};
        warnings_add(&unsaved, &error);
        fflush(stdout);
        report_warnings(&unsaved);
        warnings_free(&unsaved);
        return false;
    }
    printf("Edit it in another window, or quit and come back to it. To find the fault:\n"
           "  flocksim run %s\n  flocksim why %s [JOB]\n",
           path, path);
    return true;
}

static bool mark_attempt(const struct dialogue *dialogue)
{
    const struct marker *marker = &dialogue->rehearsal->marker;
    struct mark mark = {0};
    mark_file(&mark, marker, dialogue->path);
    fflush(stdout);
    report_warnings(&mark.warnings);
    if (mark.grade == GRADE_UNREADABLE) {
        report_error(&mark.error);
    }
    print_mark(&mark, marker, stdout);
    bool has_passed = mark.grade == GRADE_PASSED;
    mark_free(&mark);
    return has_passed;
}

/* Whether the student solved it. */
static bool coach(struct dialogue *dialogue)
{
    const char *prompt = "Enter marks the file; h gives a hint, s the solution; q quits:";
    for (const char *reply = NULL; (reply = ask(dialogue, prompt));) {
        if (is_command(reply, "hint")) {
            print_hint(dialogue->rehearsal, dialogue->hints_given++, stdout);
        } else if (is_command(reply, "solution")) {
            print_solution(dialogue->rehearsal, stdout);
        } else if (*reply && !is_command(reply, "mark")) {
            puts("That is not one of the choices.");
        } else if (mark_attempt(dialogue)) {
            return true;
        }
    }
    return false;
}

void dialogue_hold(const struct rehearsal *rehearsal)
{
    const struct lesson *lesson = rehearsal->lesson;
    struct dialogue dialogue = {.rehearsal = rehearsal,
                                .is_typed = isatty(STDIN_FILENO),
                                .path = string_format("%s-exercise.yaml", lesson->name)};
    const char *number = lesson->number ? string_format("Lesson %zu: ", lesson->number) : "";
    puts(coloured(stdout, COLOUR_HEADING, string_format("%s%s", number, printable(lesson->title))));
    play_rounds(&dialogue);
    if (dialogue.has_quit) {
        return;
    }
    print_terms_of_art(lesson, stdout);
    print_exercise(rehearsal, stdout);
    if (!hand_out(&dialogue)) {
        return;
    }
    if (!coach(&dialogue)) {
        const char *given = shell_word(lesson->given);
        printf("\nTo go on with the exercise:\n  flocksim lesson %s --answer %s\n"
               "  flocksim lesson %s --hint 1\n",
               given, shell_word(dialogue.path), given);
    } else if (lesson->number && SHIPPED_LESSONS[lesson->number].name) {
        printf("\nNext: flocksim lesson %s\n", SHIPPED_LESSONS[lesson->number].name);
    }
}
