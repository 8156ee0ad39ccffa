/* `if`, `elif`, `else` and `endif`. */
#include "sim/input/macro/condition.h"
#include "sim/input/macro/reading.h"

static struct span first_word(const char *line)
{
    return (struct span){line, strcspn(line, BLANKS)};
}

bool is_branch_line(const char *line)
{
    struct span word = first_word(line);
    return span_is(word, "if") || span_is(word, "elif") || span_is(word, "else") ||
           span_is(word, "endif");
}

bool reading_is_active(const struct reading *reading)
{
    return reading->ifs.count == 0 || ARRAY_LAST(reading->ifs).active;
}

/* A condition is not looked at once a branch has been taken, so it may then be invalid. */
static bool try_branch(struct reading *reading, const char *condition)
{
    struct open_if *open = &ARRAY_LAST(reading->ifs);
    open->active = false;
    if (open->decided) {
        return true;
    }
    bool fine = condition_test(reading->reader, condition, reading_place(reading, condition),
                               &open->active, reading->error);
    open->decided = open->active;
    return fine;
}

bool follow_branch(struct reading *reading, const char *line)
{
    struct span word = first_word(line);
    const char *rest = skip_blanks(line + word.length);
    if (span_is(word, "if")) {
        struct open_if open = {.where = reading_place(reading, line),
                               .decided = !reading_is_active(reading)};
        ARRAY_PUSH(reading->ifs, open);
        return try_branch(reading, rest);
    }
    if (reading->ifs.count == 0) {
        return reading_fail(reading, line, "Remove it, or add the 'if' above it in the same file.",
                            "this '%.*s' belongs to no 'if'", SPAN_FORMAT(word));
    }
    struct open_if *open = &ARRAY_LAST(reading->ifs);
    if (span_is(word, "endif")) {
        reading->ifs.count--;
        return true;
    }
    if (open->in_else) {
        return reading_fail(reading, line, "Make 'else' the last branch, or add an 'endif'.",
                            "this '%.*s' comes after the 'else' of its 'if'", SPAN_FORMAT(word));
    }
    if (span_is(word, "elif")) {
        return try_branch(reading, rest);
    }
    if (*rest && *rest != '#') {
        warnings_format(reading->reader->warnings, reading_place(reading, rest),
                        "HTCondor ignores what follows 'else'; for a further test, write 'elif'");
    }
    open->in_else = true;
    open->active = !open->decided;
    return true;
}
