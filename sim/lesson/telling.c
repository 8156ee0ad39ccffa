#include "sim/lesson/telling.h"

#include "sim/diagnosis/telling.h"
#include "sim/lesson/rules.h"
#include "sim/report/colour.h"
#include "sim/report/phrases.h"

static void print_heading(const char *heading, FILE *stream)
{
    fprintf(stream, "\n%s\n\n", coloured(stream, COLOUR_HEADING, heading));
}

static void print_labelled(const char *label, const char *lines, FILE *stream)
{
    size_t length = strcspn(lines, "\n");
    fprintf(stream, "    %-5s   %s\n", label, printable(name_intern_bytes(lines, length)->text));
    print_verbatim("            ", lines + length + (lines[length] == '\n'), stream);
}

static void print_changes(const struct staging *staging, FILE *stream)
{
    ARRAY_EACH (change, staging->changes) {
        size_t kept = strlen(change->before);
        bool only_adds = strncmp(change->after, change->before, kept) == 0;
        print_labelled(only_adds ? "Below" : "Was", change->before, stream);
        print_labelled(only_adds ? "add" : "now", change->after + (only_adds ? kept : 0), stream);
        fputc('\n', stream);
    }
}

static const char *choice_label(size_t index)
{
    return string_format("%c)", (char)('a' + index));
}

void print_question(const struct rehearsal *rehearsal, size_t round, FILE *stream)
{
    const struct round *written = &rehearsal->lesson->rounds.items[round];
    const struct played_round *played = &rehearsal->rounds.items[round];
    print_heading(string_format("Prediction %zu of %zu", round + 1, rehearsal->rounds.count),
                  stream);
    if (*played->setting) {
        print_prose("", played->setting, stream);
        fputc('\n', stream);
    }
    if (written->has_new_scenario) {
        print_verbatim("    ", written->scenario.text, stream);
        fputc('\n', stream);
    } else {
        print_changes(&written->scenario, stream);
    }
    print_prose("", played->question, stream);
    for (size_t i = 0; i < played->choices.count; i++) {
        print_paragraph(string_format("  %s ", choice_label(i)),
                        joined_lines(played->choices.items[i]), stream);
    }
}

void print_outcome(const struct played_round *round, size_t prediction, FILE *stream)
{
    fputc('\n', stream);
    if (prediction < MOST_CHOICES) {
        fprintf(stream, "%s ",
                round->came_true[prediction] ? coloured(stream, COLOUR_GOOD, "Right.")
                                             : coloured(stream, COLOUR_DOUBTFUL, "Not so."));
    }
    bool has_outcome = memchr(round->came_true, true, sizeof round->came_true) != NULL;
    fputs(has_outcome ? "The run shows:\n" : "The run shows none of these.\n", stream);
    for (size_t i = 0; i < round->choices.count; i++) {
        if (round->came_true[i]) {
            print_paragraph(string_format("  %s ", choice_label(i)),
                            joined_lines(round->choices.items[i]), stream);
        }
    }
    fprintf(stream, "\n%s", round->exhibits);
    print_prose("", round->explanation, stream);
}

void print_terms_of_art(const struct lesson *lesson, FILE *stream)
{
    enum {
        WIDEST_NAME = 32
    };
    size_t width = 0;
    ARRAY_EACH (term, lesson->terms) {
        size_t length = strlen(printable(term->name));
        width = length > width && length <= WIDEST_NAME ? length : width;
    }
    if (lesson->terms.count) {
        print_heading("What HTCondor calls it", stream);
    }
    ARRAY_EACH (term, lesson->terms) {
        const char *name = printable(term->name);
        if (strlen(name) > width) {
            fprintf(stream, "  %s\n", name);
            name = "";
        }
        print_paragraph(string_format("  %-*s  ", (int)width, name), joined_lines(term->meaning),
                        stream);
    }
}

static void print_assignment(const struct rehearsal *rehearsal, FILE *stream)
{
    const struct exercise *exercise = &rehearsal->lesson->exercise;
    print_prose("", rehearsal->task, stream);
    fprintf(stream, "\nYour answer passes if, in %s:\n",
            exercise->seed_count == 1
                ? "its run"
                : string_format("each of %zu runs with different seeds", exercise->seed_count));
    ARRAY_EACH (goal, exercise->goals) {
        print_paragraph("  - ", joined_lines(goal->says.text), stream);
    }
    print_paragraph("", freedom_phrase(&exercise->freedom), stream);
}

void print_exercise(const struct rehearsal *rehearsal, FILE *stream)
{
    print_heading("Exercise", stream);
    print_assignment(rehearsal, stream);
}

void print_hint(const struct rehearsal *rehearsal, size_t index, FILE *stream)
{
    if (index >= rehearsal->hints.count) {
        fprintf(stream, "This exercise has %s.\n",
                rehearsal->hints.count ? "no further hint" : "no hints");
        return;
    }
    fprintf(stream, "Hint %zu of %zu:\n", index + 1, rehearsal->hints.count);
    print_prose("  ", rehearsal->hints.items[index], stream);
}

void print_solution(const struct rehearsal *rehearsal, FILE *stream)
{
    const struct staging *solution = &rehearsal->lesson->exercise.solution;
    if (!solution->text) {
        fputs("This lesson comes without its solution.\n", stream);
        return;
    }
    fputs("One answer that passes:\n\n", stream);
    print_changes(solution, stream);
    print_prose("", rehearsal->solution_reason, stream);
}

void print_exercise_file(const struct rehearsal *rehearsal, FILE *stream)
{
    const struct lesson *lesson = rehearsal->lesson;
    char *notes = NULL;
    size_t length = 0;
    FILE *head = open_memstream(&notes, &length);
    if (!head) {
        memory_exhausted();
    }
    print_assignment(rehearsal, head);
    fprintf(head, "\nTo have it marked: flocksim lesson %s --answer THIS_FILE\n",
            shell_word(lesson->given));
    fclose(head);
    for (const char *line = notes; *line; line = strchr(line, '\n') + 1) {
        fprintf(stream, "#%s%.*s\n", *line == '\n' ? "" : " ", (int)strcspn(line, "\n"), line);
    }
    free(notes);
    fputs(lesson->exercise.start.text, stream);
}

static json_t *texts_json(const word_list *texts)
{
    json_t *list = json_array();
    ARRAY_EACH (text, *texts) {
        json_array_append_new(list, json_text(*text));
    }
    return list;
}

static json_t *round_json(const struct round *written, const struct played_round *played)
{
    json_t *choices = json_array();
    for (size_t i = 0; i < played->choices.count; i++) {
        json_array_append_new(choices,
                              json_pack("{so sb}", "say", json_text(played->choices.items[i]),
                                        "right", played->came_true[i]));
    }
    return json_pack("{so so so so so so}", "say", json_text(played->setting), "scenario",
                     json_text(written->scenario.text), "ask", json_text(played->question),
                     "choices", choices, "show", json_text(played->exhibits), "explain",
                     json_text(played->explanation));
}

static json_t *exercise_json(const struct rehearsal *rehearsal)
{
    const struct exercise *exercise = &rehearsal->lesson->exercise;
    json_t *goals = json_array();
    ARRAY_EACH (goal, exercise->goals) {
        json_array_append_new(goals, json_pack("{so so}", "say", json_text(goal->says.text), "when",
                                               json_text(goal->when.text)));
    }
    json_t *solution = exercise->solution.text
                           ? json_pack("{so so}", "scenario", json_text(exercise->solution.text),
                                       "explain", json_text(rehearsal->solution_reason))
                           : json_null();
    return json_pack("{so so so so sI so so}", "task", json_text(rehearsal->task), "scenario",
                     json_text(exercise->start.text), "goals", goals, "may_change",
                     json_text(freedom_phrase(&exercise->freedom)), "seeds",
                     (json_int_t)exercise->seed_count, "hints", texts_json(&rehearsal->hints),
                     "solution", solution);
}

json_t *rehearsal_json(const struct rehearsal *rehearsal)
{
    const struct lesson *lesson = rehearsal->lesson;
    json_t *rounds = json_array();
    for (size_t i = 0; i < lesson->rounds.count; i++) {
        json_array_append_new(rounds,
                              round_json(&lesson->rounds.items[i], &rehearsal->rounds.items[i]));
    }
    json_t *names = json_array();
    ARRAY_EACH (term, lesson->terms) {
        json_array_append_new(names, json_pack("{so so}", "name", json_text(term->name), "meaning",
                                               json_text(term->meaning)));
    }
    return json_pack("{so so so so so}", "name", json_text(lesson->name), "title",
                     json_text(lesson->title), "rounds", rounds, "names", names, "exercise",
                     exercise_json(rehearsal));
}
