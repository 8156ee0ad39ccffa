#include "sim/input/import/import.h"

#include "proto/classad/evaluate.h"
#include "sim/input/import/steps.h"
#include "sim/input/import/yaml_text.h"
#include "sim/input/scenario/scenario.h"

#include <assert.h>

static bool read_dumps(struct survey *survey)
{
    const struct import_request *request = survey->request;
    bool read = true;
    ARRAY_EACH (path, request->status) {
        read = read && status_read(survey, *path);
    }
    if (read && !survey->slot_index.entries.count) {
        assert(survey->status_files.items); /* The command insists on one. */
        error_set(survey->error, (struct location){.file = survey->status_files.items[0].path},
                  "there are no slots in %s",
                  request->status.count > 1 ? "any --status dump" : "this dump");
        error_set_remedy(survey->error, "Give what `condor_status -any -long` prints.");
        return false;
    }
    ARRAY_EACH (path, request->queue) {
        read = read && jobs_read_dump(survey, *path, false);
    }
    ARRAY_EACH (path, request->history) {
        read = read && jobs_read_dump(survey, *path, true);
    }
    ARRAY_EACH (path, request->userprio) {
        read = read && userprio_read(survey, *path);
    }
    return read;
}

static void introduce_all(struct disguise *disguise, word_list *names, enum disguise_role role)
{
    ARRAY_SORT(*names, compare_words_naturally);
    ARRAY_EACH (name, *names) {
        disguise_words(disguise, *name, role);
    }
}

/* A word keeps the first new name that it is given, so those with a role are shown first. */
static void introduce_names(struct survey *survey)
{
    struct name_set names[ROLE_COUNT] = {0};
    ARRAY_EACH (host, survey->hosts) {
        name_set_add(&names[ROLE_SITE], domain_of(*host));
        name_set_add(&names[ROLE_HOST], (*host)->machine);
    }
    ARRAY_EACH (job, survey->jobs) {
        const char *group = traits_string(job->traits, NAME("AccountingGroup"));
        name_set_add(&names[ROLE_USER], job->owner);
        name_set_add(&names[ROLE_GROUP], group ? group : "");
    }
    ARRAY_EACH (entry, survey->slot_index.entries) {
        const struct slot_claim *claim = &((const struct slot *)entry->pointer)->claim;
        name_set_add(&names[ROLE_USER], owner_of(claim->user ? claim->user : ""));
        name_set_add(&names[ROLE_GROUP], owner_of(claim->group ? claim->group : ""));
    }
    ARRAY_EACH (share, survey->shares) {
        const char *name = owner_of(share->name);
        const char *dot = share->is_group ? NULL : strrchr(name, '.');
        name_set_add(&names[share->is_group ? ROLE_GROUP : ROLE_USER], dot ? dot + 1 : name);
    }
    for (enum disguise_role role = 0; role < ROLE_COUNT; role++) {
        introduce_all(survey->disguise, &names[role].members, role);
        name_set_free(&names[role]);
    }
    note(survey, NOTE_ASSUMED,
         "Names are changed word by word. An expression that tests a part of a word, as regexp() "
         "or substr() can, may no longer match.");
}

static bool find_layout(struct survey *survey)
{
    if (survey->disguise) {
        introduce_names(survey);
    }
    submit_files_claim_schedds(survey);
    survey_name_hosts(survey);
    machines_assemble(survey);
    jobs_drop_repeats(survey);
    jobs_place(survey);
    bool read = true;
    ARRAY_EACH (path, survey->request->swf) {
        read = read && trace_read(survey, *path);
    }
    if (!read || !configs_read(survey)) {
        return false;
    }
    pools_find(survey);
    schedds_find_homes(survey);
    pools_list(survey);
    return realms_assign(survey);
}

static bool configure(struct survey *survey)
{
    ARRAY_EACH (value, survey->request->submit) {
        if (!submit_file_read(survey, *value)) {
            return false;
        }
    }
    jobs_drop_unplayable(survey);
    if (!knobs_take(survey)) {
        return false;
    }
    flocking_wire(survey);
    managers_wire(survey);
    shares_settle(survey);
    attributes_choose(survey);
    ARRAY_EACH (host, survey->hosts) {
        if ((*host)->slots.count) {
            machine_describe(survey, *host);
        }
    }
    jobs_describe(survey);
    return realms_assign(survey);
}

static bool check_loads(const struct text *text, struct error *error)
{
    struct source source = {text_string(text), {"scenario", 1, 1}, "."};
    struct scenario *scenario = scenario_load_source(&source, NULL, error);
    if (!scenario) {
        error_prefix(error, "these files make no scenario that flocksim can play: ");
        error->where = NOWHERE;
        return false;
    }
    scenario_destroy(scenario);
    return true;
}

bool import_pool(const struct import_request *request, struct import_result *result,
                 struct error *error)
{
    struct survey survey = {.request = request,
                            .warnings = &result->warnings,
                            .error = error,
                            .disguise = request->anonymize ? disguise_create() : NULL,
                            .evaluator = evaluator_create(1)};
    bool imported = read_dumps(&survey) && find_layout(&survey) && configure(&survey);
    if (imported) {
        scenario_write(&survey, &result->scenario);
        for (enum note_kind kind = 0; kind < NOTE_KIND_COUNT; kind++) {
            notes_list(&survey, kind, &result->notes[kind]);
        }
    }
    survey_close(&survey);
    return imported && check_loads(&result->scenario, error);
}

void import_result_free(struct import_result *result)
{
    text_free(&result->scenario);
    for (enum note_kind kind = 0; kind < NOTE_KIND_COUNT; kind++) {
        ARRAY_FREE(result->notes[kind]);
    }
    warnings_free(&result->warnings);
}
