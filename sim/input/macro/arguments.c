/* A template's arguments: $(1) is the first, $(1?) says if there is one, $(1+) is it and the rest,
 * $(0) is all of them and $(0#) their number. Empty arguments do not count. */
#include "sim/input/macro/expansion.h"

#include <ctype.h>

static bool is_argument(const struct pass *pass, const struct macro_reference *reference)
{
    (void)pass;
    return isdigit((unsigned char)reference->body.start[0]);
}

static struct span select_arguments(const char *arguments, long position, bool with_rest)
{
    if (position == 0) {
        return span_trim(span_of(arguments));
    }
    struct span item;
    for (long passed = 1; passed < position && span_next_item(&arguments, ",", &item);) {
        passed++;
    }
    if (with_rest) {
        return span_trim(span_of(arguments + (*arguments == ',')));
    }
    span_next_item(&arguments, ",", &item);
    return item;
}

static bool replace_argument(struct expansion *expansion, const struct pass *pass,
                             const struct macro_reference *reference, struct text *out)
{
    (void)expansion;
    char *mark = NULL;
    long position = strtol(reference->body.start, &mark, 10);
    bool with_rest = *mark == '+' || *mark == '#';
    if (position == 0 && with_rest) {
        text_format(out, "%zu", count_items(pass->subject, ","));
        return true;
    }
    struct span value = select_arguments(pass->subject, position, with_rest);
    if (*mark == '?') {
        text_append_character(out, value.length ? '1' : '0');
        return true;
    }
    const char *colon = mark + with_rest;
    if (value.length == 0 && *colon == ':') {
        value = span_trim(span_between(colon + 1, reference->body.start + reference->body.length));
    }
    text_append_bytes(out, value.start, value.length);
    return true;
}

bool fill_arguments(const char *template, const char *arguments, struct location where,
                    struct text *out, struct error *error)
{
    struct expansion expansion = {.where = where, .error = error};
    struct pass pass = {.wants = is_argument,
                        .replace = replace_argument,
                        .subject = arguments,
                        .of_arguments = true};
    return expansion_run(&expansion, &pass, template, out);
}
