/* Takes a configuration's steps for one subsystem. */
#include "sim/input/config/view.h"

#include "sim/input/config/template.h"
#include "sim/input/macro/condition.h"

#include <strings.h>

static const char AUTO_USE[] = "AUTO_USE_";

static void begin_reading(struct view_reading *reading, const struct config *config,
                          struct view *view, struct error *error)
{
    *reading = (struct view_reading){.config = config,
                                     .view = view,
                                     .error = error,
                                     .reader = {.table = &view->table,
                                                .scope = &reading->lens.scope,
                                                .warnings = config->warnings,
                                                .built_in = &configuration_templates}};
    lens_set(&reading->lens, config, view, view->subsystem);
    reading->lens.scope.random = &view->random;
}

static bool is_auto_use(const struct macro *macro)
{
    return strncasecmp(macro->name->text, AUTO_USE, strlen(AUTO_USE)) == 0;
}

bool view_needs_finishing(const struct view *view)
{
    ARRAY_EACH (macro, view->table.macros) {
        if (is_auto_use(macro)) {
            return true;
        }
    }
    return false;
}

static bool depended_on_reader(const struct view_reading *reading)
{
    ARRAY_EACH (name, reading->uses.names) {
        if (names_the_reader(*name)) {
            return true;
        }
    }
    return reading->view->table.has_prefixes || view_needs_finishing(reading->view);
}

bool view_take_step(const struct config *config, struct view *view, const struct step *step,
                    bool *divided, struct error *error)
{
    if (step->kind == STEP_FACT) {
        macro_set(&view->table, step->knob, step->source.text, NOWHERE)->detected = true;
        return true;
    }
    struct view_reading reading;
    begin_reading(&reading, config, view, error);
    reading.lens.scope.uses = *divided && !config->inspector ? NULL : &reading.uses;
    bool fine = step->kind == STEP_LOCAL ? read_local_sources(&reading)
                                         : statements_read(&reading.reader, &step->source, error);
    *divided = *divided || depended_on_reader(&reading);
    for (size_t index = 0; config->inspector && index < reading.uses.names.count; index++) {
        config->inspector->looked_up(config->inspector->context, reading.uses.names.items[index]);
    }
    ARRAY_FREE(reading.uses.names);
    return fine;
}

/* AUTO_USE_CATEGORY_NAME = CONDITION. HTCondor complains of a mistake here, and carries on. */
static bool follow_auto_use(struct view_reading *reading, struct macro trigger)
{
    const char *category = trigger.name->text + strlen(AUTO_USE);
    const char *underscore = strchr(category, '_');
    struct error problem;
    bool wanted = false;
    if (!underscore || !*trigger.value) {
        return true;
    }
    if (!condition_test(&reading->reader, trigger.value, trigger.where, &wanted, &problem)) {
        warnings_add(reading->config->warnings, &problem);
    }
    category = name_intern_bytes(category, (size_t)(underscore - category))->text;
    if (wanted && !configuration_templates.exists(category, underscore + 1)) {
        warnings_format(reading->config->warnings, trigger.where, "there is no template %s:%s",
                        category, underscore + 1);
        return true;
    }
    struct source source = {.text = string_format("use %s : %s", category, underscore + 1),
                            .start = trigger.where};
    source.start.column = 0;
    return !wanted || statements_read(&reading->reader, &source, reading->error);
}

bool view_finish(const struct config *config, struct view *view, struct error *error)
{
    word_list triggers = {0};
    ARRAY_EACH (macro, view->table.macros) {
        if (is_auto_use(macro)) {
            ARRAY_PUSH(triggers, macro->name->text);
        }
    }
    ARRAY_SORT(triggers, compare_words_ignoring_case);
    struct view_reading reading;
    begin_reading(&reading, config, view, error);
    bool fine = true;
    for (size_t index = 0; fine && index < triggers.count; index++) {
        fine = follow_auto_use(&reading, *macro_find(&view->table, triggers.items[index]));
    }
    ARRAY_FREE(triggers);
    return fine;
}

void view_free(struct view *view)
{
    macro_table_free(&view->table);
    ARRAY_FREE(view->local_files);
}
