#include "sim/diagnosis/story.h"

#include "nodes/knob/settings.h"
#include "nodes/node/ad_facts.h"
#include "sim/diagnosis/charge.h"
#include "sim/diagnosis/evictions.h"
#include "sim/diagnosis/padding.h"
#include "sim/diagnosis/ran_out.h"
#include "sim/diagnosis/waiting.h"
#include "sim/report/phrases.h"

struct listener {
    struct story *story;
    struct narrator *narrator;
};

static void observe(void *context, const struct observation *observation)
{
    struct listener *listener = context;
    if (!listener->narrator) {
        listener->narrator = narrator_create(listener->story);
    }
    narrator_observe(listener->narrator, observation);
}

/* The machine that was passed over; else the best by Rank of those that sorted lower; else, of
 * equals, the first that differs. */
static const struct sorted_slot *rival_of(const struct handout *handout,
                                          const struct sorted_slot *passed_over)
{
    const struct sorted_slot *chosen = handout->chosen;
    const struct sorted_slot *end = handout->sorting->slots.items + handout->sorting->slots.count;
    const struct sorted_slot *rival = passed_over;
    for (const struct sorted_slot *lower = chosen + 1; !passed_over && lower < end; lower++) {
        bool rival_ties = rival && deciding_key(rival, chosen) == SORT_KEY_COUNT;
        if (!rival ||
            lower->keys[SORT_RANK] > fmax(rival->keys[SORT_RANK], chosen->keys[SORT_RANK]) ||
            (rival_ties && deciding_key(lower, chosen) != SORT_KEY_COUNT)) {
            rival = lower;
        }
    }
    return rival;
}

static void compare_candidates(struct story *story, const struct sorted_slot *passed_over)
{
    const struct handout *handout = story->handout;
    story->rival = rival_of(handout, passed_over);
    if (story->rival) {
        bool won = handout->chosen < story->rival;
        story->decision = decision_between(&story->inquiry, handout->sorting,
                                           won ? handout->chosen : story->rival,
                                           won ? story->rival : handout->chosen);
    }
}

static void remark_on_leftovers(struct story *story, const struct job_result *job)
{
    const struct run *run = story->run;
    if (run->placed_us - job->submitted_us >= SHORTEST_WAIT_US &&
        leftovers_are_off(&story->inquiry, job, run, &story->verdict.settings)) {
        ARRAY_PUSH(story->remarks, LEFTOVERS_OFF_SENTENCE);
    }
}

static void judge_run(struct story *story, const struct job_result *job)
{
    struct inquiry *inquiry = &story->inquiry;
    const struct run *run = story->run;
    struct charge charge = {0};
    if (!run_was_placed(run)) {
        story->verdict.code = via_name(run->via);
        story->verdict.summary = string_format(
            "Job %s was already running on %s at time 0. The scenario says so, and nothing in the "
            "run chose that machine. To see how such jobs are placed, import the pool with "
            "--history, which replays them.",
            job_label(inquiry->trial.scenario, job),
            name_of_host(inquiry->trial.scenario, run->host));
        return;
    }
    if (run->passed_over.host != NO_HOST) {
        charge = charge_run(inquiry, story->job, run);
        story->verdict.code = cause_name(charge.code);
        story->verdict.summary =
            string_format("%s %s", charge_example(inquiry, story->job, run, &charge),
                          cause_in_plain_words(charge.code));
        charge_add_settings(inquiry, story->job, run, &charge, &story->verdict.settings);
    } else {
        const char *how = job_ranks_machines(job->ad)
                              ? "No machine that it ranks higher had room that stayed free for it."
                              : "It has no Rank, so any machine that meets its Requirements is as "
                                "good as another.";
        story->verdict.code = "placed";
        story->verdict.summary =
            string_format("Job %s ran on %s. %s", job_label(inquiry->trial.scenario, job),
                          name_of_host(inquiry->trial.scenario, run->host), how);
    }
    story->handout = run->via == WIRE__JOB_PLACED__VIA__REUSED
                         ? NULL
                         : handout_behind(&inquiry->cycles, story->job, run->placed_us);
    if (story->handout) {
        compare_candidates(story, charge.better);
    }
    remark_on_leftovers(story, job);
    if (run->passed_over.host == NO_HOST && story->best.host != NO_HOST) {
        ARRAY_PUSH(story->remarks,
                   string_format("The machine that it ranks highest is %s. %s",
                                 name_of_host(inquiry->trial.scenario, story->best.host),
                                 why_not(story, &story->best)));
    }
}

static void remark_on_pools(struct story *story, const struct job_result *job)
{
    word_list pools = {0};
    word_list asked = {0};
    word_list not_asked = {0};
    word_list_split(&pools,
                    setting_text(story->inquiry.machines.hosts[job->schedd].settings[DAEMON_SCHEDD],
                                 "FLOCK_COLLECTOR_HOSTS"));
    for (size_t level = 0; pools.count && level <= pools.count; level++) {
        const char *tag = level ? pools.items[level - 1] : "";
        word_list *list = word_list_contains(&story->pools_asked, tag) ? &asked : &not_asked;
        ARRAY_PUSH(*list, level ? tag : "the home pool");
    }
    if (pools.count && (!story->run || run_was_placed(story->run))) {
        ARRAY_PUSH(story->remarks,
                   string_format("Pools that negotiated while it waited: %s. Not asked: %s.",
                                 asked.count ? list_phrase(&asked) : "none",
                                 not_asked.count ? list_phrase(&not_asked) : "none"));
    }
    ARRAY_FREE(pools);
    ARRAY_FREE(asked);
    ARRAY_FREE(not_asked);
}

static void remark_on_mistakes_and_evictions(struct story *story, const struct job_result *job)
{
    struct padding padding = {0};
    padding_find(&story->inquiry, job, &padding);
    ARRAY_EACH (sentence, padding.evidence) {
        ARRAY_PUSH(story->remarks,
                   string_format("%s: %s", cause_name(CAUSE_PADDED_STRING), *sentence));
    }
    ARRAY_EACH (setting, padding.settings) {
        settings_add(&story->verdict.settings, *setting);
    }
    padding_free(&padding);
    ARRAY_EACH (run, job->runs) {
        if (run->eviction.rule == WIRE__RULE__NO_RULE) {
            continue;
        }
        enum cause_code code = eviction_cause(run);
        const char *remark = string_format("%s: %s", cause_name(code), cause_in_plain_words(code));
        if (!word_list_contains(&story->remarks, remark)) {
            ARRAY_PUSH(story->remarks, remark);
            eviction_add_settings(&story->inquiry, run, &story->verdict.settings);
        }
    }
}

bool story_conclude(struct story *story, struct error *error)
{
    const struct results *results = story->inquiry.trial.results;
    const struct job_result *job = &results->jobs[story->job];
    const char *label = job_label(results->scenario, job);
    if (!story->lines.count) {
        error_set(error, NOWHERE, "job %s is not submitted before the run ends, at %s", label,
                  duration_phrase(results->end_us));
        error_set_remedy(error, "Give a later --until, or see that its schedd is up.");
        return false;
    }
    if (!job_is_waiting(job) && job->runs.count) {
        story->run = &ARRAY_LAST(job->runs);
        judge_run(story, job);
    } else {
        story->verdict = job->removed
                             ? (struct note){.code = "removed", .summary = "It was removed."}
                             : why_waiting(&story->inquiry, job);
        story->verdict.summary =
            string_format("Job %s is not running when the run ends, at %s. %s", label,
                          duration_phrase(results->end_us), story->verdict.summary);
        alternatives_weigh(story, NULL);
    }
    story->verdict.jobs = 1;
    remark_on_pools(story, job);
    remark_on_mistakes_and_evictions(story, job);
    story->why_not = story->asked.host == NO_HOST ? NULL : why_not(story, &story->asked);
    return true;
}

static bool remark_on_wait(struct story *story, struct error *error)
{
    struct note note;
    bool played = find_ran_out_for(story->inquiry.trial.results, story->job, &note, error);
    if (note.jobs) {
        ARRAY_PUSH(story->remarks, string_format("%s: %s", note.code, note.summary));
    }
    return played;
}

bool story_tell(struct story *story, struct scenario *scenario, const char *job,
                const char *not_host, struct error *error)
{
    story->asked.host = NO_HOST;
    story->is_told_alone = true;
    if (!job_chosen(scenario, job, &story->job, error) ||
        (not_host && !machine_chosen(scenario, not_host, &story->asked.host, error))) {
        scenario_destroy(scenario);
        return false;
    }
    struct listener listener = {.story = story};
    bool played =
        inquiry_play(&story->inquiry, scenario, (struct observer){observe, &listener}, error);
    narrator_destroy(listener.narrator);
    return played && job_was_added(story->inquiry.trial.results, story->job, job, error) &&
           story_conclude(story, error) && remark_on_wait(story, error);
}

void story_free(struct story *story)
{
    ARRAY_FREE(story->lines);
    ARRAY_FREE(story->pools_asked);
    ARRAY_FREE(story->verdict.settings);
    ARRAY_FREE(story->remarks);
    ARRAY_FREE(story->best.settings);
    ARRAY_FREE(story->asked.settings);
    inquiry_free(&story->inquiry);
}
