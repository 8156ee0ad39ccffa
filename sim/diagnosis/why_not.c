/* Why a job did not get some other machine. The answer is the first obstacle on the way to it. */
#include "sim/diagnosis/story.h"

#include "nodes/node/ad_facts.h"
#include "sim/analysis/pool_map.h"
#include "sim/diagnosis/misfit.h"
#include "sim/diagnosis/waiting.h"

static const struct job_result *job_of(const struct story *story)
{
    return &story->inquiry.trial.results->jobs[story->job];
}

/* A machine is judged by whichever of its slots gets furthest. */
static void weigh(struct story *story, struct alternative *alternative, vtime_us at_us)
{
    struct inquiry *inquiry = &story->inquiry;
    const struct job_result *job = job_of(story);
    struct misfit best = {0};
    alternative->slot = NULL;
    ARRAY_EACH (slot, inquiry->machines.hosts[alternative->host].slots) {
        struct misfit misfit = misfit_of(inquiry, job, slot);
        if (!alternative->slot || misfit.kind > best.kind) {
            alternative->slot = slot;
            alternative->rank = rank_of(inquiry->evaluator, job->ad,
                                        misfit.kind == MISFIT_NONE ? slot->ad : slot_emptied(slot));
            best = misfit;
        }
    }
    if (alternative->slot) {
        alternative->could_have_taken_it = best.kind == MISFIT_NONE;
        alternative->obstacle = misfit_sentence(inquiry, alternative->slot, &best);
        alternative->settings.count = 0;
        misfit_add_settings(inquiry, job, alternative->slot, &best, at_us, &alternative->settings);
    }
}

static size_t best_ranked_above(struct story *story, struct known_slot *own)
{
    struct inquiry *inquiry = &story->inquiry;
    const struct job_result *job = job_of(story);
    double best_rank = rank_of(inquiry->evaluator, job->ad, slot_emptied(own));
    size_t best = NO_HOST;
    for (size_t host = 0; host < inquiry->trial.scenario->hosts.count; host++) {
        ARRAY_EACH (slot, inquiry->machines.hosts[host].slots) {
            double rank = rank_of(inquiry->evaluator, job->ad, slot_emptied(slot));
            if (rank > best_rank && host != own->host &&
                pool_reach(inquiry->trial.results->pools, job->schedd, host)) {
                best_rank = rank;
                best = host;
            }
        }
    }
    return best;
}

void alternatives_weigh(struct story *story, struct known_slot *own)
{
    vtime_us at_us = own ? ARRAY_LAST(job_of(story)->runs).placed_us : VTIME_NEVER;
    story->best.host = own ? best_ranked_above(story, own) : NO_HOST;
    story->own_rank = own ? rank_of(story->inquiry.evaluator, job_of(story)->ad, own->ad) : 0;
    if (story->best.host != NO_HOST) {
        weigh(story, &story->best, at_us);
    }
    if (story->asked.host != NO_HOST) {
        weigh(story, &story->asked, at_us);
    }
}

static const char *across_pools(struct story *story, struct alternative *alternative)
{
    struct inquiry *inquiry = &story->inquiry;
    const struct job_result *job = job_of(story);
    const struct pool_map *pools = inquiry->trial.results->pools;
    bool was_asked = false;
    ARRAY_EACH (tag, story->pools_asked) {
        was_asked |= (*tag)[0] ? addresses_overlap(inquiry->trial.scenario, *tag,
                                                   collectors_of(&inquiry->machines,
                                                                 alternative->host, DAEMON_STARTD))
                               : pool_reach(pools, job->schedd, alternative->host) == REACH_HOME;
    }
    settings_add(&alternative->settings,
                 knob_behind(inquiry->trial.scenario, job->schedd, DAEMON_SCHEDD, "FLOCK_TO",
                             story->run->placed_us));
    return string_format(
        "It is in the pool of %s, which %s before the job had a slot in the pool of %s. Rank never "
        "compares the slots of two pools.",
        pool_name(pools, alternative->host),
        was_asked ? "was asked but did not give the job a slot" : "was never asked",
        story->run->pool);
}

static const char *in_the_sort(struct story *story, const struct alternative *alternative)
{
    const struct handout *own = story->handout;
    const char *name = alternative->slot->name;
    const struct sorted_slot *other = sorted_slot_named(own->sorting, name);
    if (other && other > own->chosen) {
        struct decision decision =
            decision_between(&story->inquiry, own->sorting, own->chosen, other);
        return decision_sentence(&decision, own->chosen, other);
    }
    if (handout_of(&story->inquiry.cycles, own->key.cycle, name)) {
        return string_format(
            "Cycle %u had already given it to another job, and a cycle gives out a slot only once.",
            own->key.cycle->number);
    }
    if (other || word_list_contains(&own->sorting->beyond_share, name)) {
        return "It did not fit in what was left of the user's fair share.";
    }
    return "The negotiator had no matching ad of it: the collector's was out of date, or a "
           "constraint hid it.";
}

static const char *despite_room(struct story *story, struct alternative *alternative)
{
    const struct run *run = story->run;
    if (!run_was_placed(run)) {
        return "The job was already running at time 0, and nothing moves a running job.";
    }
    if (link_is_cut(story->inquiry.trial.scenario, job_of(story)->schedd, alternative->host,
                    run->placed_us)) {
        return "The link between it and the schedd was down.";
    }
    if (!in_same_pool(&story->inquiry.machines, run->host, alternative->host)) {
        return across_pools(story, alternative);
    }
    if (run->via == WIRE__JOB_PLACED__VIA__REUSED) {
        return "The job took over a claim that the schedd already held, so no machines were "
               "compared.";
    }
    if (!story->handout) {
        return "The match for the job's slot arrived first.";
    }
    if (run->via != WIRE__JOB_PLACED__VIA__LEFTOVER) {
        return in_the_sort(story, alternative);
    }
    if (handout_of(&story->inquiry.cycles, story->handout->key.cycle, alternative->slot->name)) {
        return "It was being filled from its own leftovers, one job at a time, and the other "
               "machine's leftovers reached "
               "this job first. Rank has no part in that.";
    }
    return string_format("The job took the leftovers of a machine that the schedd had been given, "
                         "and this was not one. %s",
                         in_the_sort(story, alternative));
}

const char *why_not(struct story *story, struct alternative *alternative)
{
    const struct job_result *job = job_of(story);
    const char *host = name_of_host(story->inquiry.trial.scenario, alternative->host);
    if (story->run && story->run->host == alternative->host) {
        return string_format("The job did run on %s.", host);
    }
    if (!alternative->slot ||
        !pool_reach(story->inquiry.trial.results->pools, job->schedd, alternative->host)) {
        alternative->settings.count = 0;
        settings_add(&alternative->settings, knob_behind(story->inquiry.trial.scenario, job->schedd,
                                                         DAEMON_SCHEDD, "FLOCK_TO", VTIME_NEVER));
        return string_format(
            "%s is neither in the job's home pool nor in one that its schedd flocks to.", host);
    }
    if (!alternative->could_have_taken_it) {
        return alternative->obstacle;
    }
    if (!story->run) {
        struct note note = job->held || job->starting || job->started
                               ? why_waiting(&story->inquiry, job)
                               : why_not_given(&story->inquiry, job, alternative->slot);
        ARRAY_FREE(alternative->settings);
        alternative->settings = note.settings;
        return note.summary;
    }
    return string_format(
        "%s matched the job and had room, with Rank %s against %s where it ran. %s", host,
        number_phrase(alternative->rank), number_phrase(story->own_rank),
        despite_room(story, alternative));
}
