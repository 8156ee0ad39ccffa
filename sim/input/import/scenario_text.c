/* The scenario as a whole, and the report's account of what is in it. */
#include "sim/input/import/steps.h"

#include "sim/input/import/yaml_text.h"
#include "sim/report/phrases.h"

#include <math.h>
#include <time.h>

enum {
    LATEST_START_YEAR = 2200,
    REPLAY_GRACE_SECONDS = 10 * 60, /* A replayed start may be some cycles later than the real. */
};

static void note_pool(struct survey *survey, const struct pool *pool)
{
    struct size sum = {0};
    size_t offline_count = 0;
    int64_t gpus = 0;
    ARRAY_EACH (host, survey->hosts) {
        const struct hardware *hardware = &(*host)->hardware;
        if ((*host)->pool == pool) {
            sum.cpus += ceil(hardware->size.cpus);
            sum.memory += hardware->size.memory;
            gpus += hardware->gpus;
            offline_count += hardware->is_offline;
        }
    }
    const struct host *first = pool->collectors.items[0];
    note(survey, NOTE_FOUND, "the pool of %s%s: %s%s, %s, %.4g %s%s", shown_host(survey, first),
         host_has(first, DAEMON_HAD) ? ", under HAD" : "", counted(pool->machine_count, "machine"),
         offline_count ? string_format(" (%zu offline)", offline_count) : "",
         counted((size_t)sum.cpus, "core"), sum.memory / (sum.memory < 1e7 ? 1 << 10 : 1 << 20),
         sum.memory < 1e7 ? "GB" : "TB",
         gpus ? string_format(", %s", counted((size_t)gpus, "GPU")) : "");
}

static void note_layout(struct survey *survey)
{
    ARRAY_EACH (pool, survey->pools) {
        if ((*pool)->machine_count) {
            note_pool(survey, *pool);
        }
    }
    ARRAY_EACH (realm, survey->realms.members) {
        note_name(survey, NOTE_FOUND, "realms: ", shown_words(survey, *realm),
                  survey->suggests_realm_attribute
                      ? ", by domain (the slots also advertise Realm; see --realm-attr)"
                      : "");
    }
    ARRAY_EACH (host, survey->hosts) {
        const struct knob_line *flock_to = lines_find(&(*host)->lines, "FLOCK_TO");
        if (host_has(*host, DAEMON_SCHEDD)) {
            note_name(survey, NOTE_FOUND, "schedds: ", shown_host(survey, *host),
                      flock_to ? string_format(", flocking to %s", flock_to->value) : "");
        }
    }
}

static void note_latency(struct survey *survey)
{
    const struct host *schedd = survey->schedd_for_strays;
    const struct host *far = NULL;
    ARRAY_EACH (host, survey->hosts) {
        if ((*host)->realm != schedd->realm &&
            (!far || (!far->slots.count && (*host)->slots.count))) {
            far = *host;
        }
    }
    if (far) {
        note(survey, NOTE_ASSUMED,
             "Realms are %dms apart, one way. Settle it on %s with: ping %s, and halve the time.",
             ASSUMED_LATENCY_MS, shown_host(survey, schedd), shown_host(survey, far));
    }
}

static void note_work(struct survey *survey)
{
    static const char *const STATES[] = {"idle in the queue", "running", "finished"};
    ARRAY_EACH (job, survey->jobs) {
        if (job->has_successors && job->state != JOB_FINISHED && !survey->request->steady) {
            note(survey, NOTE_ASSUMED,
                 "DAGs and max_idle or max_materialize submit no further jobs. To keep the queue "
                 "as deep as it was, add: --steady");
        }
        if (job->origin == FROM_SLOT) {
            note_count(survey, NOTE_FOUND, "job", "seen only on claimed slots");
            note(
                survey, NOTE_ASSUMED,
                "A job that only its slot shows has no Rank, and asks for that slot's size. Settle "
                "it with: condor_q -global -allusers -long");
        } else {
            note_count(survey, NOTE_FOUND, "job",
                       job->origin == FROM_DUMP    ? STATES[job->state]
                       : job->origin == FROM_TRACE ? "in traces"
                                                   : "in submit files");
        }
    }
}

static void note_replay(struct survey *survey)
{
    note(survey, NOTE_ASSUMED,
         "The pool had today's machines throughout, and no work but that in the dumps. Settle it "
         "with: condor_history -name SCHEDD -long, for every schedd.");
    ARRAY_EACH (job, survey->jobs) {
        if (job->was_interrupted) {
            note_count(survey, NOTE_ASSUMED, "job",
                       "had been held or evicted, which the replay does not copy. See how often "
                       "with: condor_history -af:j NumJobStarts LastHoldReason");
        }
        if (job->origin == FROM_DUMP && job->state == JOB_IDLE) {
            note_count(survey, NOTE_ASSUMED, "job",
                       "still idle at the dump may start in the replay, on room that was really "
                       "taken. To ask why one waits, import without --history.");
        }
    }
}

/* Past the dump, a replay would only show what follows from guessed run times. Work that the user
 * has added is meant to be played out. */
static bool ends_at_dump(const struct survey *survey)
{
    bool has_unfinished = false;
    ARRAY_EACH (job, survey->jobs) {
        has_unfinished = has_unfinished || job->state != JOB_FINISHED;
    }
    return survey->replays && has_unfinished && !survey->request->submit.count &&
           !survey->request->swf.count;
}

static void write_until(struct survey *survey, int64_t steady_seconds, struct text *out)
{
    if (steady_seconds) {
        text_format(out, "until: %s\n", yaml_duration(steady_seconds));
        return;
    }
    if (survey->request->steady) {
        note(survey, NOTE_IGNORED, "--steady, as no job is idle");
    }
    if (ends_at_dump(survey)) {
        text_format(out, "until: %s  # %s after the dump. Delete it to play on.\n",
                    yaml_duration(survey->now - survey->start_time + REPLAY_GRACE_SECONDS),
                    yaml_duration(REPLAY_GRACE_SECONDS));
    }
}

static void write_heading(struct survey *survey, int64_t until_seconds, struct text *out)
{
    text_append(out, "# Written by `flocksim import`. Edit it freely, then try `flocksim run`, "
                     "`why` and `fix` on it.\nformat: 1\n");
    text_format(out, "title: An imported pool, %s\n",
                survey->replays ? "replaying its history" : "from the moment of its dump");
    const char *version = word_map_commonest(&survey->versions);
    if (version) {
        text_format(out, "htcondor_version: %s\n", yaml_scalar(version));
    }
    time_t start = survey->start_time;
    struct tm calendar;
    char date[32];
    if (start > 0 && gmtime_r(&start, &calendar) && calendar.tm_year < LATEST_START_YEAR - 1900 &&
        strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S", &calendar)) {
        text_format(out, "start_time: %s\n", date);
    }
    write_until(survey, until_seconds, out);
}

static void write_assumed(const struct survey *survey, struct text *out)
{
    word_list sentences = {0};
    notes_list(survey, NOTE_ASSUMED, &sentences);
    if (sentences.count) {
        text_append(out, "\n# What the dumps did not say. `why` and `fix` repeat these, so delete "
                         "each one that you settle.\nassumed:\n");
    }
    ARRAY_EACH (sentence, sentences) {
        text_format(out, "  - %s\n", yaml_scalar(*sentence));
    }
    ARRAY_FREE(sentences);
}

void scenario_write(struct survey *survey, struct text *out)
{
    note_layout(survey);
    note_latency(survey);
    note_work(survey);
    if (survey->replays) {
        note_replay(survey);
    }
    struct text body = {0};
    hosts_write(survey, &body);
    shares_write(survey, &body);
    write_heading(survey, batches_write(survey, &body), out);
    write_assumed(survey, out);
    text_append(out, text_string(&body));
    if (!survey->jobs.count) {
        text_append(out,
                    "\n# There are no jobs yet. Import with --queue, --history or --submit, or "
                    "add some:\n# jobs:\n");
        text_format(out, "#   - {schedd: %s, runtime: 10m, submit: queue 20}\n",
                    yaml_scalar(shown_host(survey, survey->schedd_for_strays)));
    }
    text_free(&body);
}
