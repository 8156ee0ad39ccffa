#include "sim/shell/action.h"

#include "sim/input/scenario/revision.h"
#include "sim/report/phrases.h"
#include "sim/shell/amendment.h"
#include "sim/shell/clock.h"
#include "sim/views/directory.h"

static const char USUAL_RUNTIME[] = "10m";

static bool has_value(const char *assignment)
{
    const char *value = strchr(assignment, '=') + 1;
    return value[strspn(value, " \t")] != '\0';
}

static bool describe_jobs(const struct typed_batch *batch, struct text *description,
                          struct error *error)
{
    /* condor_submit would take it for 1. */
    if (batch->count && !batch->count[strspn(batch->count, "0")]) {
        return FAIL(error, NOWHERE, "a count of jobs is at least 1");
    }
    ARRAY_EACH (command, batch->commands) {
        if (!is_assignment(*command) || !has_value(*command)) {
            return REFUSE(
                error, NOWHERE,
                "Put a command that has blanks in quotes: submit 4 'rank = Mips + Memory'",
                "\"%s\" is neither a count nor COMMAND=VALUE", *command);
        }
        text_format(description, "%s\n", assignment_spaced(*command));
    }
    text_format(description, "queue %s\n", batch->count ? batch->count : "1");
    return !batch->file || (!batch->commands.count && !batch->count) ||
           FAIL(error, NOWHERE, "-file goes with no count and no commands: the file has its own");
}

static bool schedd_chosen(const struct scenario *scenario, const char *name, size_t *schedd,
                          struct error *error)
{
    if (name) {
        return host_chosen(scenario, name, DAEMON_SCHEDD, schedd, error);
    }
    *schedd = scenario->batches.count ? scenario->batches.items[0].schedd : 0;
    while (*schedd < scenario->hosts.count &&
           !(scenario->hosts.items[*schedd].daemons & DAEMON_BIT(DAEMON_SCHEDD))) {
        ++*schedd;
    }
    return *schedd < scenario->hosts.count || FAIL(error, NOWHERE, "the scenario has no schedd");
}

static const char *owner_of(const struct scenario *scenario, const struct typed_batch *typed,
                            size_t schedd)
{
    if (typed->owner) {
        return typed->owner;
    }
    ARRAY_EACH (batch, scenario->batches) {
        if (batch->schedd == schedd) {
            return batch->owner;
        }
    }
    return "user";
}

/* A file is named by its whole path, since the scenario's own paths start at its folder. */
static const struct item *batch_entry(struct amendment *amendment, const struct typed_batch *batch,
                                      size_t schedd, const char *description)
{
    const struct scenario *scenario = amendment->session->stage->scenario;
    const char *const keys[][2] = {
        {"schedd", scenario->hosts.items[schedd].name},
        {"owner", owner_of(scenario, batch, schedd)},
        {"runtime", batch->runtime ? batch->runtime : USUAL_RUNTIME},
    };
    const struct item *entry = amendment_entry(amendment);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        entry = entry_with(amendment, entry, keys[i][0], keys[i][1], STYLE_PLAIN);
    }
    if (!batch->file) {
        return entry_with(amendment, entry, "submit", description, STYLE_LITERAL);
    }
    char *whole = realpath(batch->file, NULL);
    entry = entry_with(amendment, entry, "submit_file", whole ? whole : batch->file, STYLE_PLAIN);
    free(whole);
    return entry;
}

static void announce_batch(const struct stage *stage, FILE *stream)
{
    const struct scenario *scenario = stage->scenario;
    const struct version *version = stage->place.version;
    ARRAY_EACH (submission, scenario->submissions) {
        const struct scenario_batch *batch = &scenario->batches.items[submission->batch];
        if (batch == &ARRAY_LAST(scenario->batches)) {
            fprintf(stream, "At %s, %s, as cluster %d.\n", clock_shown(version->at_us),
                    printable(version->action), submission->cluster);
        }
    }
}

bool session_submit(struct session *session, const struct typed_batch *batch, FILE *stream,
                    struct error *error)
{
    const struct scenario *scenario = session->stage->scenario;
    struct text description = {0};
    struct amendment amendment;
    size_t schedd = 0;
    bool done = describe_jobs(batch, &description, error) &&
                schedd_chosen(scenario, batch->schedd, &schedd, error) &&
                amendment_begin(&amendment, session, error);
    if (done) {
        const struct item *entry =
            batch_entry(&amendment, batch, schedd, text_string(&description));
        amendment_append(&amendment, "jobs", &entry, 1);
        done = amendment_conclude(
            &amendment,
            string_format("%s submits %s to %s", owner_of(scenario, batch, schedd),
                          batch->file
                              ? batch->file
                              : counted(batch->count ? strtoul(batch->count, NULL, 10) : 1, "job"),
                          scenario->hosts.items[schedd].name),
            error);
    }
    if (done) {
        announce_batch(session->stage, stream);
    }
    text_free(&description);
    return done;
}
