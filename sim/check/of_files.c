/* Checks the files of one host, with no knowledge of the rest of its pool. */
#include "sim/check/state.h"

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

static void note_gap(struct check *check, struct error gap, struct warnings *gaps)
{
    check->lacks_files = true;
    error_set_remedy(
        &gap, "What those files could explain, such as an undefined macro, is not reported.");
    warnings_add(gaps, &gap);
}

/* A copy of a host's files often names others that only that host has. */
static void read_local_files(struct check *check, struct host_setup *setup,
                             struct warnings *warnings, struct warnings *gaps)
{
    struct config *whole = config_copy(setup->config);
    struct error gap;
    if (config_read_local(whole, &gap)) {
        config_destroy(setup->config);
        setup->config = whole;
    } else {
        config_destroy(whole);
        note_gap(check, gap, gaps);
    }
    for (size_t i = warnings->list.count; i-- > 0;) {
        if (strstr(warnings->list.items[i].message, "its files are not read")) {
            note_gap(check, warnings->list.items[i], gaps);
            ARRAY_REMOVE(warnings->list, i);
        }
    }
}

static bool gather_configuration(struct check *check, struct host_setup *setup, struct error *error)
{
    struct site site = {.setup = setup, .daemons = listed_daemons(setup->config)};
    ARRAY_PUSH(check->sites, site);
    check_gather_site(check, &site);
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        if (site.daemons & DAEMON_BIT(daemon)) {
            setup->settings[daemon] = config_settings(setup->config, daemon, error);
            if (!setup->settings[daemon]) {
                return false;
            }
        }
    }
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
    return submitted || check_explain_failure(check, error, first_use);
}

bool check_files(const word_list *config_paths, const word_list *submit_paths,
                 finding_list *findings, struct warnings *gaps, struct error *error)
{
    struct check check;
    struct inspector inspector = check_begin(&check, findings);
    struct warnings warnings = {0};
    struct arena storage = {0};
    struct host_setup setup = {.config = config_create(NULL, 1, &warnings)};
    config_set_inspector(setup.config, &inspector);
    bool checked = true;
    ARRAY_EACH (path, *config_paths) {
        checked = checked && config_read_path(setup.config, NULL, *path, NOWHERE, error);
    }
    if (checked) {
        read_local_files(&check, &setup, &warnings, gaps);
        checked = gather_configuration(&check, &setup, error);
    }
    struct submit_request request = {
        .config = setup.config, .owner = "user", .cluster = 1, .seed = 1, .warnings = &warnings};
    ARRAY_EACH (path, *submit_paths) {
        checked = checked && gather_submit_file(&check, request, *path, &storage, error);
    }
    if (checked) {
        check_add_warnings(&check, &warnings);
        check_judge(&check);
    }
    check_end(&check);
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        ad_release(setup.settings[daemon]);
    }
    config_destroy(setup.config);
    warnings_free(&warnings);
    arena_free(&storage);
    return checked;
}
