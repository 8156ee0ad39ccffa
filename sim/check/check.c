/* Loads what is to be checked, gathers what it says, and then runs each check. */
#include "sim/check/state.h"

static const daemon_set EVERY_DAEMON = DAEMON_BIT(DAEMON_COUNT) - 1;

static void note_lookup(void *context, const struct name *name)
{
    name_set_add(&((struct check *)context)->mentioned, name->text);
}

static void note_refusal(void *context, const struct error *refusal)
{
    check_report(context, "bad-value", refusal->where,
                 refusal->remedy[0] ? refusal->remedy
                                    : "Correct it: HTCondor cannot use it either.",
                 "%s", refusal->message);
}

static void note_commands(void *context, const struct source *description,
                          const struct macro_scope *scope)
{
    check_gather_commands(context, description, scope);
}

static struct inspector begin(struct check *check, finding_list *findings)
{
    *check = (struct check){.evaluator = evaluator_create(1), .findings = findings};
    return (struct inspector){note_lookup, note_refusal, note_commands, check};
}

static void judge(struct check *check)
{
    check_undefined_macros(check);
    check_assignments(check);
    check_formulas(check);
    check_ranks(check);
    check_flocking(check);
    ARRAY_EACH (site, check->sites) {
        if (site->setup->settings[DAEMON_NEGOTIATOR]) {
            check_offline_order(check, site);
        }
        if (site->setup->settings[DAEMON_DEFRAG]) {
            check_defrag(check, site);
        }
    }
}

static void end(struct check *check)
{
    check_sort_findings(check);
    ARRAY_EACH (formula, check->formulas) {
        ARRAY_FREE(formula->pieces);
    }
    ARRAY_EACH (slot, check->slots) {
        ad_release(slot->ad);
    }
    ARRAY_EACH (job, check->jobs) {
        ad_release(job->ad);
    }
    struct name_set *sets[] = {&check->done,
                               &check->lines,
                               &check->defined,
                               &check->referenced,
                               &check->mentioned,
                               &check->padded_values,
                               &check->populations[SIDE_SLOT].attributes,
                               &check->populations[SIDE_JOB].attributes};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        name_set_free(sets[i]);
    }
    ARRAY_FREE(check->sites);
    ARRAY_FREE(check->assignments);
    ARRAY_FREE(check->line_readers);
    ARRAY_FREE(check->undefined);
    ARRAY_FREE(check->formulas);
    ARRAY_FREE(check->slots);
    ARRAY_FREE(check->jobs);
    evaluator_destroy(check->evaluator);
}

/* Submitting stops at a value that an undefined macro has spoilt. That is a finding, with a cause,
 * and not unreadable input. */
static bool explain_failure(struct check *check, const struct error *failure, size_t first_use)
{
    bool is_explained = false;
    for (size_t i = first_use; i < check->undefined.count; i++) {
        const struct undefined_use *use = &check->undefined.items[i];
        is_explained |= use->holder.is_command &&
                        ((use->matters && strstr(failure->message, "comes to")) ||
                         check_line_key(use->holder.where) == check_line_key(failure->where));
    }
    if (is_explained) {
        check_report(
            check, "bad-value", failure->where,
            "Correct it and check again: nothing can be submitted, so much went unchecked.", "%s",
            failure->message);
    }
    return is_explained;
}

static void gather_sites(struct check *check)
{
    const struct scenario *scenario = check->scenario;
    ARRAY_EACH (host, scenario->hosts) {
        ARRAY_PUSH(check->sites, (struct site){&host->setup, host->daemons, host->where});
    }
    ARRAY_EACH (event, scenario->events) {
        if (event->kind == EVENT_RECONFIG) {
            daemon_set daemons = scenario->hosts.items[event->host].daemons;
            ARRAY_PUSH(check->sites, (struct site){&event->setup, daemons, event->where});
            check->machines_change |= (daemons & DAEMON_BIT(DAEMON_STARTD)) != 0;
        }
    }
    ARRAY_EACH (site, check->sites) {
        check_gather_site(check, site);
    }
}

static bool gather_scenario(struct check *check, struct scenario *scenario, struct error *error)
{
    check->scenario = scenario;
    evaluator_set_time(check->evaluator, scenario->start_time);
    bool settled = check_gather_slots(check, &scenario->warnings, error);
    if (!settled && error->internal) {
        return false;
    }
    if (!settled) {
        note_refusal(check, error);
        ARRAY_EACH (slot, check->slots) {
            ad_release(slot->ad);
        }
        check->slots.count = 0;
    }
    check->populations[SIDE_SLOT].is_complete = check->slots.count > 0;
    check->populations[SIDE_JOB].is_complete = scenario->batches.count > 0;
    gather_sites(check);
    ARRAY_EACH (submission, scenario->submissions) {
        const struct scenario_batch *batch = &scenario->batches.items[submission->batch];
        if (check_first_time(check, "batch %zu", submission->batch)) {
            check_gather_jobs(check, (struct job_sample){batch, &batch->description, NULL},
                              &submission->submitted);
        }
    }
    check_add_warnings(check, &scenario->warnings);
    return true;
}

bool check_scenario(const char *name, const struct scenario_overrides *overrides,
                    finding_list *findings, struct error *error)
{
    struct check check;
    struct inspector inspector = begin(&check, findings);
    struct scenario_overrides inspected = *overrides;
    inspected.inspector = &inspector;
    struct scenario *scenario = scenario_load(name, &inspected, error);
    bool checked =
        scenario ? gather_scenario(&check, scenario, error) : explain_failure(&check, error, 0);
    if (checked) {
        judge(&check);
    }
    end(&check);
    scenario_destroy(scenario);
    return checked;
}

/* A list with none of the main daemons only adds to one that is set elsewhere. A daemon may run
 * under a longer name, such as STARTD_2. */
static daemon_set listed_daemons(const struct config *config)
{
    static const daemon_set MAIN = DAEMON_BIT(DAEMON_COLLECTOR) | DAEMON_BIT(DAEMON_NEGOTIATOR) |
                                   DAEMON_BIT(DAEMON_SCHEDD) | DAEMON_BIT(DAEMON_STARTD);
    struct text list = {0};
    struct error ignored;
    config_value(config, "MASTER", "DAEMON_LIST", &list, &ignored);
    daemon_set listed = DAEMON_BIT(DAEMON_MASTER);
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        listed |= strcasestr(text_string(&list), daemon_subsystem(daemon)) ? DAEMON_BIT(daemon) : 0;
    }
    text_free(&list);
    return listed & MAIN ? listed : EVERY_DAEMON;
}

static bool gather_configuration(struct check *check, struct host_setup *setup,
                                 const word_list *paths, struct warnings *gaps, struct error *error)
{
    ARRAY_EACH (path, *paths) {
        if (!config_read_path(setup->config, NULL, *path, NOWHERE, error)) {
            return false;
        }
    }
    /* A copy of a host's files often names others that only that host has. */
    struct config *whole = config_copy(setup->config);
    struct error gap;
    check->lacks_files = !config_read_local(whole, &gap);
    config_destroy(check->lacks_files ? whole : setup->config);
    if (check->lacks_files) {
        error_set_remedy(&gap, "Without it, undefined macros and misspelt knobs cannot be told.");
        warnings_add(gaps, &gap);
    } else {
        setup->config = whole;
    }
    struct site site = {.setup = setup, .daemons = listed_daemons(setup->config)};
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        if (site.daemons & DAEMON_BIT(daemon)) {
            setup->settings[daemon] = config_settings(setup->config, daemon, error);
            if (!setup->settings[daemon]) {
                return false;
            }
        }
    }
    ARRAY_PUSH(check->sites, site);
    check_gather_site(check, &site);
    return true;
}

static bool gather_submit_file(struct check *check, struct submit_request request, const char *path,
                               struct arena *storage, struct error *error)
{
    struct source *description = arena_allocate(storage, 1, sizeof *description);
    struct submission submission = {0};
    size_t first_use = check->undefined.count;
    request.description = description;
    bool submitted = source_read(description, storage, NULL, path, NOWHERE, error) &&
                     submit(&request, &submission, error);
    check_gather_jobs(check, (struct job_sample){.description = description}, &submission);
    submission_free(&submission);
    return submitted || explain_failure(check, error, first_use);
}

bool check_files(const word_list *config_paths, const word_list *submit_paths,
                 finding_list *findings, struct warnings *gaps, struct error *error)
{
    struct check check;
    struct inspector inspector = begin(&check, findings);
    struct warnings warnings = {0};
    struct arena storage = {0};
    struct host_setup setup = {.config = config_create(NULL, 1, &warnings)};
    config_set_inspector(setup.config, &inspector);
    bool checked = gather_configuration(&check, &setup, config_paths, gaps, error);
    struct submit_request request = {
        .config = setup.config, .owner = "user", .cluster = 1, .seed = 1, .warnings = &warnings};
    ARRAY_EACH (path, *submit_paths) {
        checked = checked && gather_submit_file(&check, request, *path, &storage, error);
    }
    if (checked) {
        check_add_warnings(&check, &warnings);
        judge(&check);
    }
    end(&check);
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        ad_release(setup.settings[daemon]);
    }
    config_destroy(setup.config);
    warnings_free(&warnings);
    arena_free(&storage);
    return checked;
}
