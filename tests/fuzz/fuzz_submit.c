/* A submit file: made into jobs as `jobs` does it, and checked. */
#include "proto/base/name.h"
#include "sim/check/check.h"
#include "tests/fuzz/harness.h"

static void check_jobs(const struct submission *submission)
{
    ARRAY_EACH (job, submission->jobs) {
        if (ad_plain_value(job->ad, NAME("ProcId")).type != VALUE_INTEGER ||
            job->first_clause + job->clause_count > submission->clauses.count) {
            fuzz_fail("job %td is incomplete", job - submission->jobs.items);
        }
    }
}

static bool make_jobs(const struct source *description, struct error *error)
{
    struct warnings warnings = {0};
    struct config *config = config_create(NULL, 1, &warnings);
    struct submit_request request = {.description = description,
                                     .config = config,
                                     .owner = "user",
                                     .cluster = 1,
                                     .warnings = &warnings,
                                     .as_condor_submit = true};
    struct submission submission = {0};
    bool made = config_read_path(config, description->folder, "submit-host.config", NOWHERE, error);
    if (!made) {
        fuzz_fail("%s", error->message);
    }
    made = submit(&request, &submission, error);
    if (made) {
        check_jobs(&submission);
    }
    submission_free(&submission);
    config_destroy(config);
    warnings_free(&warnings);
    return made;
}

static void check_file(const char *path)
{
    finding_list findings = {0};
    struct error error = {0};
    if (!check_files(&(word_list){0}, &(word_list){&path, 1, 1}, &findings, NULL, &error)) {
        fuzz_check_refusal(&error);
    }
    ARRAY_FREE(findings);
}

/* Checking costs far more than submitting, so only one input in eight gets it. */
void fuzz_one(const char *text, const char *path)
{
    struct arena arena = {0};
    struct source description;
    struct error error = {0};
    if (!source_read(&description, &arena, NULL, path, NOWHERE, &error) ||
        !make_jobs(&description, &error)) {
        fuzz_check_refusal(&error);
    }
    arena_free(&arena);
    if (strlen(text) % 8 == 0) {
        check_file(path);
    }
}
