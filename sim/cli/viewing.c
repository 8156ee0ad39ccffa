#include "sim/cli/viewing.h"

#include "sim/input/scenario/quantity.h"
#include "sim/report/phrases.h"
#include "sim/report/progress.h"

#include <strings.h>

bool one_flag_of(const struct arguments *arguments, const char *const *names, size_t count,
                 unsigned *chosen, struct error *error)
{
    const char *earlier = NULL;
    for (unsigned i = 0; i < count; i++) {
        if (names[i] && flag_given(arguments, names[i])) {
            if (earlier) {
                return FAIL(error, NOWHERE, "-%s and -%s contradict each other", earlier, names[i]);
            }
            earlier = names[i];
            *chosen = i;
        }
    }
    return true;
}

static bool read_form(const struct arguments *arguments, struct view *view, struct error *error)
{
    static const char *const FORMS[] = {
        [FORM_JSON] = "json", [FORM_XML] = "xml", [FORM_AUTOFORMAT] = "autoformat"};
    bool is_long = flag_given(arguments, "long") || flag_given(arguments, "attributes");
    unsigned form = is_long ? FORM_LONG : FORM_TABLE;
    if (!one_flag_of(arguments, FORMS, COUNT_OF(FORMS), &form, error)) {
        return false;
    }
    view->form = form;
    return !is_long || form != FORM_AUTOFORMAT ||
           FAIL(error, NOWHERE, "-af prints values, so it does not go with -long or -attributes");
}

static bool read_flag(const struct given_flag *given, struct view *view, struct error *error)
{
    const char *name = given->flag->name;
    if (strcmp(name, "constraint") == 0) {
        return expression_list_add(&view->constraints, "-constraint", given->value, error);
    }
    if (strcmp(name, "sort") == 0) {
        return expression_list_add(&view->sort_keys, "-sort", given->value, error);
    }
    if (strcmp(name, "autoformat") == 0) {
        view->modifiers = given->modifiers ? given->modifiers : view->modifiers;
        return autoformat_check(view->modifiers, error) &&
               expression_list_add(&view->fields, "-af", given->value, error);
    }
    if (strcmp(name, "limit") == 0) {
        char *end = NULL;
        long limit = strtol(given->value, &end, 10);
        view->limit = (size_t)limit;
        return (!*end && limit > 0) ||
               FAIL(error, NOWHERE, "-limit needs a whole number from 1, not \"%s\"", given->value);
    }
    if (strcmp(name, "attributes") == 0) {
        word_list_split(&view->attributes, given->value);
    }
    return true;
}

static bool view_read(const struct arguments *arguments, size_t first_subject, struct view *view,
                      struct error *error)
{
    *view = (struct view){.pool = flag_value(arguments, "pool"),
                          .only_totals = flag_given(arguments, "totals"),
                          .modifiers = "",
                          .stream = stdout};
    for (size_t i = first_subject; i < arguments->operands.count; i++) {
        ARRAY_PUSH(view->subjects, arguments->operands.items[i]);
    }
    ARRAY_EACH (given, arguments->flags) {
        if (!read_flag(given, view, error)) {
            return false;
        }
    }
    return read_form(arguments, view, error);
}

static void finish(struct view *view)
{
    fflush(stdout);
    ARRAY_EACH (note, view->notes.list) {
        fprintf(stderr, "note: %s\n", printable(note->message));
    }
    view_close(view);
}

const struct flag *view_flags_of_any_moment(const struct command *view)
{
    const struct flag *flag = view->flags;
    while (strcmp(flag->name, "json") != 0) {
        flag++;
    }
    return flag;
}

bool view_moment(const struct arguments *arguments, const struct moment *moment,
                 view_printer *print, struct error *error)
{
    struct view view;
    bool done = view_read(arguments, 0, &view, error) && print(arguments, moment, &view, error);
    finish(&view);
    return done;
}

bool moment_given(const struct scenario *scenario, const char *text, vtime_us *at_us,
                  struct error *error)
{
    return strcasecmp(text, "end") == 0 ? scenario_end(scenario, at_us, error)
                                        : duration_parse(text, NOWHERE, at_us, error);
}

static bool play_to_given_moment(const struct arguments *arguments, struct scenario *scenario,
                                 struct moment *moment, struct view *view, struct error *error)
{
    const char *at = flag_value(arguments, "at");
    vtime_us at_us = flag_given(arguments, "until") ? scenario->until_us : 0;
    if (at && !moment_given(scenario, at, &at_us, error)) {
        return false;
    }
    if (!at && !at_us && view->form == FORM_TABLE) {
        warnings_format(&view->notes, NOWHERE, "this is time 0; for a later moment, add --at TIME");
    }
    progress_begin((struct progress_plan){arguments->command->name, 1, at_us});
    struct observer progress = progress_observer();
    bool played = moment_play(moment, scenario, at_us, &progress, 1, error);
    progress_end();
    report_warnings(&scenario->warnings);
    return played;
}

enum exit_status view_scenario(const struct arguments *arguments, view_printer *print)
{
    struct error error;
    struct view view;
    struct moment moment = {0};
    struct scenario *scenario =
        view_read(arguments, 1, &view, &error) ? load_given_scenario(arguments, &error) : NULL;
    bool done = scenario && play_to_given_moment(arguments, scenario, &moment, &view, &error) &&
                print(arguments, &moment, &view, &error);
    finish(&view);
    moment_free(&moment);
    scenario_destroy(scenario);
    return done ? EXIT_DONE : report_error(&error);
}
