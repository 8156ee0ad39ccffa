/* Puts into words, as they happen, the messages and decisions that bear on one job. */
#include "sim/diagnosis/story.h"

#include "nodes/knob/settings.h"
#include "nodes/node/ad_facts.h"
#include "sim/diagnosis/evictions.h"
#include "sim/diagnosis/waiting.h"
#include "sim/report/phrases.h"

struct narrator {
    struct story *story;
    const struct scenario *scenario;
    const struct job_result *job;
    const char *submitter; /* NULL until the job is queued. */
    bool waiting;
    word_list collectors_told; /* While it last waited. */
    size_t matches;            /* In the submitter's present turn. */
    size_t offline_matches;
    const char *rejection;
    vtime_us last_end_us; /* Of the last run whose end has been told. */
};

struct narrator *narrator_create(struct story *story)
{
    struct narrator *narrator = memory_allocate(1, sizeof *narrator);
    *narrator = (struct narrator){.story = story,
                                  .scenario = story->inquiry.trial.scenario,
                                  .job = &story->inquiry.trial.results->jobs[story->job]};
    story->inquiry.cycles.keep_ads_for = narrator->job->schedd;
    return narrator;
}

void narrator_destroy(struct narrator *narrator)
{
    if (narrator) {
        ARRAY_FREE(narrator->collectors_told);
        free(narrator);
    }
}

/* A line with a gist joins an earlier one like it, unless something else has happened since. */
static void say(struct narrator *narrator, const struct observation *observation, const char *gist,
                const char *text)
{
    struct story *story = narrator->story;
    vtime_us at_us = vtime_later(observation->at_us, 0);
    for (size_t i = story->lines.count; gist && i-- > 0 && story->lines.items[i].gist;) {
        if (story->lines.items[i].gist == gist) {
            story->lines.items[i].repeats++;
            story->lines.items[i].last_us = at_us;
            return;
        }
    }
    ARRAY_PUSH(story->lines, (struct story_line){.at_us = at_us, .text = text, .gist = gist});
}

static bool is_the_job(const struct narrator *narrator, size_t schedd, int32_t cluster,
                       int32_t proc)
{
    return schedd == narrator->job->schedd && cluster == narrator->job->cluster &&
           proc == narrator->job->proc;
}

static bool concerns_it(const struct narrator *narrator, const char *schedd, const char *submitter)
{
    return narrator->waiting &&
           strcmp(schedd, name_of_host(narrator->scenario, narrator->job->schedd)) == 0 &&
           submitter_without_domain(submitter) == narrator->submitter;
}

static const char *host_of(const struct narrator *narrator, const struct observation *observation)
{
    return name_of_host(narrator->scenario, observation->host);
}

static void begin_waiting(struct narrator *narrator)
{
    narrator->waiting = true;
    narrator->collectors_told.count = narrator->story->pools_asked.count = 0;
}

static const char *flock_list(const struct narrator *narrator)
{
    return setting_text(
        narrator->story->inquiry.machines.hosts[narrator->job->schedd].settings[DAEMON_SCHEDD],
        "FLOCK_COLLECTOR_HOSTS");
}

static bool is_running_at_time_0(const struct scenario *scenario, const struct job_result *job)
{
    size_t count = 0;
    ARRAY_EACH (jobs, scenario->batches.items[job->batch].running) {
        count += jobs->count;
    }
    return job->cluster == scenario->submissions.items[job->submission].cluster &&
           (size_t)job->proc < count;
}

static void on_jobs_queued(void *context, const struct observation *observation)
{
    struct narrator *narrator = context;
    const Wire__JobsQueued *queued = observation->mail->body;
    const struct job_result *job = narrator->job;
    if (!is_the_job(narrator, observation->host, queued->cluster, job->proc)) {
        return;
    }
    narrator->submitter = submitter_of_job(job->ad);
    narrator->story->inquiry.cycles.keep_ads_for = job->schedd; /* Unknown till now for a top-up. */
    if (is_running_at_time_0(narrator->scenario, job)) {
        return;
    }
    begin_waiting(narrator);
    uint32_t level = flock_level_now(&narrator->story->inquiry, job);
    const char *flocking = "";
    if (flock_list(narrator)) {
        flocking =
            level
                ? string_format(
                      " The flock level is already %u, so other pools may be asked at once.", level)
                : " The flock level is 0, so only the home pool is told.";
    }
    say(narrator, observation, NULL,
        string_format("Submitted on %s by %s%s, with Rank = %s.%s", host_of(narrator, observation),
                      narrator->submitter, job->held ? ", on hold" : "",
                      attribute_phrase(job->ad, NAME("Rank")), flocking));
}

static void on_update(void *context, const struct observation *observation)
{
    struct narrator *narrator = context;
    const Wire__Update *update = observation->mail->body;
    const char *collector = host_of(narrator, observation);
    for (size_t i = 0;
         update->kind == WIRE__AD_KIND__SUBMITTER_ADS && i < observation->mail->ad_count; i++) {
        const struct ad *ad = observation->mail->ads[i];
        size_t idle = (size_t)ad_integer(ad, NAME("IdleJobs"));
        if (idle && concerns_it(narrator, observation->peer.host, ad_text(ad, NAME("Name"))) &&
            !word_list_contains(&narrator->collectors_told, collector)) {
            ARRAY_PUSH(narrator->collectors_told, collector);
            say(narrator, observation, NULL,
                string_format("The schedd tells %s (%s) that %s has %s.", collector,
                              update->flock_level
                                  ? string_format("flock level %u", update->flock_level)
                                  : "home",
                              narrator->submitter, counted(idle, "idle job")));
        }
    }
}

static void on_update_denied(void *context, const struct observation *observation)
{
    struct narrator *narrator = context;
    if (narrator->waiting && observation->host == narrator->job->schedd) {
        const char *text = string_format("%s refuses: the schedd is not in its FLOCK_FROM.",
                                         observation->peer.host);
        say(narrator, observation, text, text);
    }
}

static void on_flock_level_changed(void *context, const struct observation *observation)
{
    static const char *const REASONS[] = {
        [WIRE__FLOCK_LEVEL_CHANGED__RULE__UNSATISFIED] =
            "the last pool asked did not match every job",
        [WIRE__FLOCK_LEVEL_CHANGED__RULE__NEGOTIATOR_SILENT] =
            "the last pool asked has been silent for two SCHEDD_INTERVALs",
        [WIRE__FLOCK_LEVEL_CHANGED__RULE__COLLECTOR_FAILED] =
            "the last pool's collector did not take the ad",
        [WIRE__FLOCK_LEVEL_CHANGED__RULE__SATISFIED] = "a nearer pool matched every job",
        [WIRE__FLOCK_LEVEL_CHANGED__RULE__ALREADY_FLOCKED] =
            "a job of its owner already runs in that pool",
    };
    struct narrator *narrator = context;
    const Wire__FlockLevelChanged *change = observation->mail->body;
    if (concerns_it(narrator, host_of(narrator, observation), change->submitter)) {
        say(narrator, observation, NULL,
            string_format("The flock level %s from %u to %u: %s.",
                          change->to > change->from ? "rises" : "falls", change->from, change->to,
                          REASONS[change->rule]));
    }
}

static void on_negotiate(void *context, const struct observation *observation)
{
    struct narrator *narrator = context;
    const Wire__Negotiate *negotiate = observation->mail->body;
    word_list *asked = &narrator->story->pools_asked;
    if (concerns_it(narrator, host_of(narrator, observation), negotiate->submitter) &&
        !word_list_contains(asked, negotiate->pool)) {
        ARRAY_PUSH(*asked, string_intern(negotiate->pool));
    }
}

static void on_slot_matched(void *context, const struct observation *observation)
{
    struct narrator *narrator = context;
    const Wire__SlotMatched *match = observation->mail->body;
    if (concerns_it(narrator, match->schedd, match->submitter)) {
        narrator->matches++;
        narrator->offline_matches += match->offline;
    }
}

static void on_request_rejected(void *context, const struct observation *observation)
{
    static const char *const REASONS[] = {
        [WIRE__REQUEST_REJECTED__REASON__NO_MATCH] = "no free slot that matches was left",
        [WIRE__REQUEST_REJECTED__REASON__SUBMITTER_LIMIT] =
            "the slots left did not fit the fair share",
        [WIRE__REQUEST_REJECTED__REASON__PREEMPTION_REQUIREMENTS] =
            "PREEMPTION_REQUIREMENTS spared the busy slots",
        [WIRE__REQUEST_REJECTED__REASON__CONCURRENCY_LIMIT] = "a concurrency limit was reached",
    };
    struct narrator *narrator = context;
    const Wire__RequestRejected *rejection = observation->mail->body;
    if (concerns_it(narrator, rejection->schedd, rejection->submitter) &&
        (!narrator->rejection || rejection->cluster == narrator->job->cluster)) {
        narrator->rejection =
            rejection->rank_only ? "the share was used up" : REASONS[rejection->reason];
    }
}

static void on_turn_taken(void *context, const struct observation *observation)
{
    struct narrator *narrator = context;
    const Wire__TurnTaken *turn = observation->mail->body;
    if (narrator->rejection && turn->share == 0 && strcmp(turn->group, "<none>") == 0) {
        narrator->rejection = "it knows of no slots to share out";
    }
    if (concerns_it(narrator, turn->schedd, turn->submitter) &&
        (narrator->matches || narrator->rejection)) {
        const char *outcome = string_format(
            "%s matches %s to the jobs of %s%s%s.", host_of(narrator, observation),
            narrator->matches ? counted(narrator->matches, "slot") : "no slot", narrator->submitter,
            narrator->offline_matches
                ? string_format(", %zu of them asleep", narrator->offline_matches)
                : "",
            narrator->rejection
                ? string_format(", and turns the rest away: %s", narrator->rejection)
                : "");
        say(narrator, observation, outcome, string_format("Cycle %u: %s", turn->cycle, outcome));
    }
    narrator->matches = narrator->offline_matches = 0;
    narrator->rejection = NULL;
}

static void on_turn_missed(void *context, const struct observation *observation)
{
    static const char *const REASONS[] = {
        [WIRE__TURN_MISSED__REASON__SHARE_USED] = "it holds its fair share",
        [WIRE__TURN_MISSED__REASON__SCHEDD_UNREACHABLE] = "the schedd cannot be reached",
        [WIRE__TURN_MISSED__REASON__SCHEDD_REFUSED] = "the schedd refuses to negotiate",
        [WIRE__TURN_MISSED__REASON__GROUP_HAS_NO_ALLOCATION] = "its group is allocated nothing",
        [WIRE__TURN_MISSED__REASON__GROUP_AT_LIMIT] = "its group is at its limit",
    };
    struct narrator *narrator = context;
    const Wire__TurnMissed *missed = observation->mail->body;
    if (concerns_it(narrator, missed->schedd, missed->submitter)) {
        const char *outcome =
            string_format("%s gives %s no turn: %s.", host_of(narrator, observation),
                          narrator->submitter, REASONS[missed->reason]);
        say(narrator, observation, outcome, string_format("Cycle %u: %s", missed->cycle, outcome));
    }
}

static const char *placement_sentence(const Wire__JobPlaced *placed)
{
    switch (placed->via) {
    case WIRE__JOB_PLACED__VIA__LEFTOVER:
        return string_format("%s offers the schedd its leftovers. The schedd claims them for this "
                             "job, the next in the "
                             "queue that fits, without a look at Rank.",
                             placed->slot);
    case WIRE__JOB_PLACED__VIA__REUSED:
        return string_format("The schedd holds a claim on %s whose job has ended. It reuses the "
                             "claim for this job, the "
                             "next in the queue that fits, without a look at Rank.",
                             placed->slot);
    case WIRE__JOB_PLACED__VIA__REMATCHED:
        return string_format("Cycle %u of %s matched %s to another job, which no longer needs it. "
                             "The schedd claims it "
                             "for this one.",
                             placed->cycle, placed->negotiator, placed->slot);
    default:
        return string_format(
            "The match of %s from cycle %u of %s goes to this job, and the schedd claims it.",
            placed->slot, placed->cycle, placed->negotiator);
    }
}

static void on_job_placed(void *context, const struct observation *observation)
{
    struct narrator *narrator = context;
    const Wire__JobPlaced *placed = observation->mail->body;
    if (is_the_job(narrator, observation->host, placed->cluster, placed->proc)) {
        narrator->waiting = false;
        if (placed->via != WIRE__JOB_PLACED__VIA__ALREADY_RUNNING) {
            say(narrator, observation, NULL, placement_sentence(placed));
        }
        struct known_host *machine =
            &narrator->story->inquiry.machines
                 .hosts[host_named(narrator->scenario, slot_name_host(placed->slot))];
        alternatives_weigh(narrator->story, &machine->slots.items[slot_name_id(placed->slot) - 1]);
    }
}

static void on_job_unplaced(void *context, const struct observation *observation)
{
    static const char *const REASONS[] = {
        [WIRE__JOB_UNPLACED__REASON__CLAIM_REFUSED] = "The machine does not grant the claim",
        [WIRE__JOB_UNPLACED__REASON__ACTIVATION_REFUSED] = "The machine does not start the job",
        [WIRE__JOB_UNPLACED__REASON__CLAIM_RELEASED] = "The machine ends the claim",
        [WIRE__JOB_UNPLACED__REASON__CLAIM_TIMED_OUT] = "The machine does not answer",
        [WIRE__JOB_UNPLACED__REASON__STOPPED] = "The claim is over",
        [WIRE__JOB_UNPLACED__REASON__LEASE_EXPIRED] = "The job's lease runs out",
        [WIRE__JOB_UNPLACED__REASON__NOT_FOUND] =
            "On reconnecting, the machine no longer has the job",
    };
    struct narrator *narrator = context;
    const Wire__JobUnplaced *unplaced = observation->mail->body;
    if (is_the_job(narrator, observation->host, unplaced->cluster, unplaced->proc)) {
        say(narrator, observation, NULL,
            string_format("%s, and the job goes back to the queue.", REASONS[unplaced->reason]));
        begin_waiting(narrator);
    }
}

static void on_run_started(void *context, const struct observation *observation)
{
    struct narrator *narrator = context;
    const Wire__RunStarted *run = observation->mail->body;
    if (run->proc == narrator->job->proc &&
        is_the_job(narrator, host_named(narrator->scenario, run->schedd), run->cluster,
                   run->proc)) {
        const struct run *result = &ARRAY_LAST(narrator->job->runs);
        say(narrator, observation, NULL,
            run_was_placed(result)
                ? string_format("It starts on %s.", result->slot)
                : string_format("It is running on %s, and has been for %s.", result->slot,
                                duration_phrase(-result->start_us)));
    }
}

static void on_transfer_started(void *context, const struct observation *observation)
{
    struct narrator *narrator = context;
    const Wire__TransferStarted *transfer = observation->mail->body;
    if (is_the_job(narrator, host_named(narrator->scenario, transfer->schedd), transfer->cluster,
                   transfer->proc)) {
        say(narrator, observation, NULL,
            string_format("It holds the slot while its input crosses the link, which takes %s.",
                          duration_phrase(transfer->duration_us)));
    }
}

/* A crash ends a run without a record of its own, so this looks at the results. */
static void tell_end_of_run(struct narrator *narrator, const struct observation *observation)
{
    const struct run *run = narrator->job->runs.count ? &ARRAY_LAST(narrator->job->runs) : NULL;
    if (!run || run->end_us != observation->at_us || run->end_us == narrator->last_end_us) {
        return;
    }
    narrator->last_end_us = run->end_us;
    const char *what = run->outcome == RUN_COMPLETED
                           ? "completes"
                           : string_format("is %s", outcome_name(run->outcome));
    if (run->eviction.rule != WIRE__RULE__NO_RULE) {
        what = eviction_phrase(&narrator->story->inquiry, run);
    } else if (run->outcome != RUN_COMPLETED && run->eviction.knob[0]) {
        what = string_format("%s, by %s", what, run->eviction.knob);
    }
    say(narrator, observation, NULL, string_format("It %s.", what));
}

static void tell_managers(struct narrator *narrator, const struct observation *observation)
{
    daemon_set managing = DAEMON_BIT(DAEMON_COLLECTOR) | DAEMON_BIT(DAEMON_NEGOTIATOR);
    if (observation->kind == OBSERVED_CRASH &&
        ((narrator->scenario->hosts.items[observation->host].daemons & managing) ||
         observation->host == narrator->job->schedd)) {
        say(narrator, observation, NULL,
            string_format("%s crashes.", host_of(narrator, observation)));
    } else if (observation->daemon == DAEMON_NEGOTIATOR && OBSERVED(observation, boot)) {
        say(narrator, observation, NULL,
            string_format("%s starts a negotiator.", host_of(narrator, observation)));
    }
}

void narrator_observe(struct narrator *narrator, const struct observation *observation)
{
    static const struct observation_handler HANDLERS[] = {
        {&wire__update__descriptor, on_update},
        {&wire__job_placed__descriptor, on_job_placed},
        {&wire__run_started__descriptor, on_run_started},
        {&wire__transfer_started__descriptor, on_transfer_started},
        {&wire__slot_matched__descriptor, on_slot_matched},
        {&wire__request_rejected__descriptor, on_request_rejected},
        {&wire__turn_taken__descriptor, on_turn_taken},
        {&wire__turn_missed__descriptor, on_turn_missed},
        {&wire__negotiate__descriptor, on_negotiate},
        {&wire__job_unplaced__descriptor, on_job_unplaced},
        {&wire__flock_level_changed__descriptor, on_flock_level_changed},
        {&wire__update_denied__descriptor, on_update_denied},
        {&wire__jobs_queued__descriptor, on_jobs_queued},
        {0},
    };
    observation_dispatch(HANDLERS, narrator, observation);
    tell_end_of_run(narrator, observation);
    if (narrator->waiting) {
        tell_managers(narrator, observation);
    }
}
