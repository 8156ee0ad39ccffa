/* Users' text on its way into the scenario, and the lines of configuration made from it. */
#include "sim/input/import/survey.h"

#include "sim/input/import/yaml_text.h"

#include <strings.h>

const char *shown_address(struct survey *survey, const char *host)
{
    return one_line(disguise_words(survey->disguise, host, ROLE_HOST));
}

const char *shown_host(struct survey *survey, const struct host *host)
{
    return shown_address(survey, host->name ? host->name : host->machine);
}

const char *shown_expression(struct survey *survey, const char *text)
{
    return without_macros(disguise_expression(survey->disguise, text));
}

const char *shown_words(struct survey *survey, const char *text)
{
    return one_line(disguise_words(survey->disguise, text, ROLE_OTHER));
}

const char *shown_owner(struct survey *survey, const char *name)
{
    return owner_of(shown_words(survey, name));
}

const struct knob_line *lines_find(const line_list *lines, const char *knob)
{
    ARRAY_EACH (line, *lines) {
        if (strcasecmp(line->knob, knob) == 0) {
            return line;
        }
    }
    return NULL;
}

void lines_set(line_list *lines, enum line_kind kind, const char *knob, const char *value)
{
    struct knob_line line = {string_intern(knob), string_intern(value), kind};
    const struct knob_line *earlier = lines_find(lines, knob);
    if (earlier) {
        lines->items[earlier - lines->items] = line;
    } else {
        ARRAY_PUSH(*lines, line);
    }
}

void append_to_list(line_list *lines, const char *knob, const char *item)
{
    const struct knob_line *line = lines_find(lines, knob);
    if (!line) {
        lines_set(lines, LINE_GENERAL, knob, item);
    } else if (!strstr(string_format(", %s,", line->value), string_format(", %s,", item))) {
        lines_set(lines, LINE_GENERAL, knob, string_format("%s, %s", line->value, item));
    }
}

bool lines_equal(const line_list *one, const line_list *other)
{
    bool equal = one->count == other->count;
    for (size_t i = 0; equal && i < one->count; i++) {
        equal = one->items[i].knob == other->items[i].knob &&
                one->items[i].value == other->items[i].value;
    }
    return equal;
}
