/* Why defrag's polls drained nothing while a job needed a machine made whole. */
#include "sim/diagnosis/finders.h"

#include "sim/diagnosis/waiting.h"
#include "sim/report/phrases.h"

#define GATE_COUNT (WIRE__DEFRAG_POLLED__GATE__ENOUGH_WHOLE + 1)

/* Each takes a look at every slot, in every poll. */
enum {
    MOST_KINDS_OF_JOB = 50
};

/* One way of holding jobs up. */
struct obstacle {
    size_t polls;
    struct mail *first_poll;
    size_t host;
    vtime_us at_us;
    bool *holds_up; /* By job number. */
};

struct defrag_watch {
    struct inquiry *inquiry;
    size_t polls;
    size_t needed_polls; /* Those during which a job waited for a whole machine. */
    size_t fruitless[GATE_COUNT];
    struct obstacle no_quota;
    struct obstacle enough_whole;
};

struct defrag_watch *defrag_watch_create(struct inquiry *inquiry)
{
    struct defrag_watch *watch = memory_allocate(1, sizeof *watch);
    watch->inquiry = inquiry;
    watch->no_quota.holds_up =
        memory_allocate(inquiry->trial.results->index.job_count, sizeof(bool));
    watch->enough_whole.holds_up =
        memory_allocate(inquiry->trial.results->index.job_count, sizeof(bool));
    return watch;
}

void defrag_watch_destroy(struct defrag_watch *watch)
{
    if (watch) {
        mail_destroy(watch->no_quota.first_poll);
        mail_destroy(watch->enough_whole.first_poll);
        free(watch->no_quota.holds_up);
        free(watch->enough_whole.holds_up);
        free(watch);
    }
}

typedef ARRAY(size_t) job_list;

static void list_fragmented_jobs(struct inquiry *inquiry, vtime_us now_us, job_list *jobs)
{
    const struct results *results = inquiry->trial.results;
    size_t kinds = 0;
    bool judged = false;
    bool fragmented = false;
    for (size_t number = 0; number < results->submitted_count && kinds <= MOST_KINDS_OF_JOB;
         number++) {
        judged = judged && !opens_run_of_like_jobs(results, number);
        if (!job_is_waiting(&results->jobs[number]) || results->jobs[number].started ||
            results->jobs[number].submitted_us > now_us) {
            continue;
        }
        if (!judged) {
            struct note verdict = why_waiting(inquiry, &results->jobs[number]);
            fragmented = strcmp(verdict.code, VERDICT_FRAGMENTED) == 0;
            ARRAY_FREE(verdict.settings);
            judged = true;
            kinds++;
        }
        if (fragmented) {
            ARRAY_PUSH(*jobs, number);
        }
    }
}

static void note_obstacle(struct obstacle *obstacle, const struct observation *observation,
                          const job_list *jobs)
{
    if (obstacle->polls++ == 0) {
        obstacle->first_poll = mail_copy(observation->mail);
        obstacle->host = observation->host;
        obstacle->at_us = observation->at_us;
    }
    ARRAY_EACH (job, *jobs) {
        obstacle->holds_up[*job] = true;
    }
}

/* While a job is fragmented no whole machine suits it, so any that count as whole count in vain. */
void defrag_watch_observe(struct defrag_watch *watch, const struct observation *observation)
{
    const Wire__DefragPolled *poll = OBSERVED(observation, defrag_polled);
    if (!poll || observation->at_us < 0) {
        return;
    }
    watch->polls++;
    watch->fruitless[poll->gate] += !poll->drained;
    job_list jobs = {0};
    list_fragmented_jobs(watch->inquiry, observation->at_us, &jobs);
    watch->needed_polls += jobs.count > 0;
    if (jobs.count && poll->gate == WIRE__DEFRAG_POLLED__GATE__NO_QUOTA) {
        note_obstacle(&watch->no_quota, observation, &jobs);
    }
    if (jobs.count && (poll->gate == WIRE__DEFRAG_POLLED__GATE__ENOUGH_WHOLE ||
                       poll->gate_given_quota == WIRE__DEFRAG_POLLED__GATE__ENOUGH_WHOLE)) {
        note_obstacle(&watch->enough_whole, observation, &jobs);
    }
    ARRAY_FREE(jobs);
}

static struct cause *open_cause(struct diagnosis *diagnosis, enum cause_code code,
                                const struct obstacle *obstacle, const char *const knobs[2])
{
    const struct results *results = diagnosis->trial.results;
    struct cause *cause = cause_for(diagnosis, code);
    for (size_t job = 0; job < results->submitted_count; job++) {
        if (obstacle->holds_up[job]) {
            cause->jobs++;
            cause_add_batch(cause, results->jobs[job].batch);
        }
    }
    for (size_t i = 0; i < 2; i++) {
        settings_add(&cause->settings, knob_behind(results->scenario, obstacle->host, DAEMON_DEFRAG,
                                                   knobs[i], obstacle->at_us));
    }
    return cause;
}

static void tell_no_quota(struct diagnosis *diagnosis, const struct defrag_watch *watch)
{
    const Wire__DefragPolled *poll = watch->no_quota.first_poll->body;
    struct cause *cause =
        open_cause(diagnosis, CAUSE_DEFRAG_RATE_ROUNDS_TO_ZERO, &watch->no_quota,
                   (const char *const[]){"DEFRAG_DRAINING_MACHINES_PER_HOUR", "DEFRAG_INTERVAL"});
    cause->summary = string_format(
        "While %s waited for a machine to be made whole, %zu of %s had a quota of no machine.",
        counted(cause->jobs, "job"), watch->no_quota.polls,
        counted(watch->needed_polls, "defrag poll"));
    ARRAY_PUSH(cause->evidence,
               string_format(
                   "The rate gives each poll %lld; the first poll of an hour gets %lld more, and "
                   "the first of a day %lld. Quota that is not used is lost.",
                   (long long)poll->per_poll, (long long)poll->per_hour, (long long)poll->per_day));
}

static void tell_enough_whole(struct diagnosis *diagnosis, const struct defrag_watch *watch)
{
    const Wire__DefragPolled *poll = watch->enough_whole.first_poll->body;
    struct cause *cause =
        open_cause(diagnosis, CAUSE_DEFRAG_SMALL_MACHINES_COUNT, &watch->enough_whole,
                   (const char *const[]){"DEFRAG_WHOLE_MACHINE_EXPR", "DEFRAG_MAX_WHOLE_MACHINES"});
    cause->summary = string_format("While %s waited for a machine to be made whole, %zu of %s "
                                   "found enough whole machines already.",
                                   counted(cause->jobs, "job"), watch->enough_whole.polls,
                                   counted(watch->needed_polls, "defrag poll"));
    ARRAY_PUSH(cause->evidence,
               string_format("At %s, %s counted as whole against a limit of %lld, and none of them "
                             "could take the job. %u of "
                             "them fail DEFRAG_REQUIREMENTS, which has no part in that count.",
                             duration_phrase(watch->enough_whole.at_us),
                             counted(poll->whole, "machine"), (long long)poll->max_whole,
                             poll->whole_but_unwanted));
}

static void note_fruitless_polls(struct diagnosis *diagnosis, const struct defrag_watch *watch)
{
    static const char *const REASONS[GATE_COUNT] = {
        [WIRE__DEFRAG_POLLED__GATE__NONE] =
            "found no machine that DEFRAG_REQUIREMENTS allows and that is not whole",
        [WIRE__DEFRAG_POLLED__GATE__NO_QUOTA] = "had no quota",
        [WIRE__DEFRAG_POLLED__GATE__INTERVAL_OVER_AN_HOUR] =
            "had a DEFRAG_INTERVAL of over an hour, which turns draining off",
        [WIRE__DEFRAG_POLLED__GATE__NO_DRAINING_ALLOWED] =
            "had DEFRAG_MAX_CONCURRENT_DRAINING at 0",
        [WIRE__DEFRAG_POLLED__GATE__NO_WHOLE_MACHINES_WANTED] =
            "had DEFRAG_MAX_WHOLE_MACHINES at 0",
        [WIRE__DEFRAG_POLLED__GATE__QUERY_FAILED] = "could not reach a collector",
        [WIRE__DEFRAG_POLLED__GATE__ENOUGH_DRAINING] = "met DEFRAG_MAX_CONCURRENT_DRAINING",
        [WIRE__DEFRAG_POLLED__GATE__ENOUGH_WHOLE] = "met DEFRAG_MAX_WHOLE_MACHINES",
    };
    word_list reasons = {0};
    size_t total = 0;
    for (size_t gate = 0; gate < GATE_COUNT; gate++) {
        total += watch->fruitless[gate];
        if (watch->fruitless[gate]) {
            ARRAY_PUSH(reasons, string_format("%zu %s", watch->fruitless[gate], REASONS[gate]));
        }
    }
    if (total) {
        ARRAY_PUSH(diagnosis->notes,
                   (struct note){.code = "defrag-polls",
                                 .summary = string_format("%zu of %s drained nothing: %s.", total,
                                                          counted(watch->polls, "defrag poll"),
                                                          list_phrase(&reasons))});
    }
    ARRAY_FREE(reasons);
}

void find_idle_defrag(struct diagnosis *diagnosis, const struct defrag_watch *watch)
{
    if (watch->no_quota.polls) {
        tell_no_quota(diagnosis, watch);
    }
    if (watch->enough_whole.polls) {
        tell_enough_whole(diagnosis, watch);
    }
    note_fruitless_polls(diagnosis, watch);
}
