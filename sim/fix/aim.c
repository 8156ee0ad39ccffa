/* What a fix must achieve: the user's goal, or else the end of each concern's symptom. */
#include "sim/fix/steps.h"

#include "sim/fix/comparison.h"
#include "sim/fix/remedy.h"

#include <math.h>

static const double TOLERATED_SHARE = 0.05; /* Of one realm's starts. */
static const double TOLERATED_REST = 0.2;   /* Of those that passed over before. */
static const double RELIEF = 2.0 / 3;

/* The default goal, as it is put together. */
struct draft {
    struct repair *repair;
    struct text test;
    struct text words;
};

static void demand(struct draft *draft, const char *test)
{
    text_format(&draft->test, "%s%s", draft->test.length ? " && " : "", test);
}

static void say(struct draft *draft, const char *words)
{
    text_format(&draft->words, "%s%s", draft->words.length ? "; " : "", words);
}

static void watch(struct draft *draft, const char *figure, const char *label,
                  const index_list *batches)
{
    ARRAY_PUSH(draft->repair->symptoms, (struct symptom){figure, label, batches});
}

static void demand_of_each(struct draft *draft, const index_list *batches, const char *test)
{
    ARRAY_EACH (batch, *batches) {
        demand(draft, string_format("batch[%zu].%s", *batch, test));
    }
}

static void aim_at_wish(struct draft *draft, const index_list *batches)
{
    (void)batches;
    demand(draft, "true");
    say(draft, "the submit description says what was meant");
}

static double most_left(const struct repair *repair)
{
    return floor(FIGURE(repair->before.most, "passed_over") * TOLERATED_REST);
}

bool aim_may_ease(const struct repair *repair)
{
    if (repair->request.goal || !repair->concerned[CONCERN_PLACEMENT].count) {
        return false;
    }
    ARRAY_EACH (failure, repair->failures) {
        double left = FIGURE(failure->after.most, "passed_over");
        if (failure->verdict == VERDICT_MISSES_GOAL && left > 0 && left <= most_left(repair)) {
            return true;
        }
    }
    return false;
}

static void aim_at_placement(struct draft *draft, const index_list *batches)
{
    (void)batches;
    watch(draft, "passed_over", "Starts that pass over a better machine", NULL);
    double most = most_left(draft->repair);
    if (draft->repair->is_eased) {
        demand(draft, string_format("passed_over <= %g", most));
        say(draft,
            string_format("since nothing that was tried keeps every realm's share to %g%%, "
                          "at most %g starts pass over a better machine, a fifth of those before",
                          TOLERATED_SHARE * 100, most));
        return;
    }
    const struct spread *before = &draft->repair->before;
    const char *realm = NULL;
    json_t *figures = NULL;
    json_object_foreach (json_object_get(before->mean, "from"), realm, figures) {
        demand(draft,
               string_format("from[%s].passed_over_share <= %g", quoted(realm), TOLERATED_SHARE));
    }
    double passed_over = FIGURE(before->most, "passed_over");
    double tolerated = TOLERATED_SHARE * FIGURE(before->most, "submitted");
    bool binds = passed_over > 0 && most < tolerated;
    if (binds) {
        demand(draft, string_format("passed_over <= %g", most));
    }
    say(draft,
        (binds && most == 0) || tolerated < 1
            ? "no start passes over a better machine"
            : string_format(
                  "at most %g%% of the starts from each realm%s pass over a better machine",
                  TOLERATED_SHARE * 100, binds ? string_format(", and %g in all,", most) : ""));
}

static void aim_at_best(struct draft *draft, const index_list *batches)
{
    demand_of_each(draft, batches, "second_best == 0");
    say(draft, "jobs run only on the machines that they rank highest");
    watch(draft, "second_best", "Starts on a lesser machine", batches);
}

static void aim_at_no_stall(struct draft *draft, const index_list *batches)
{
    demand_of_each(draft, batches, "stalled == 0");
    say(draft, "no job goes on waiting while a machine that is up has room");
    watch(draft, "stalled", "Jobs that wait beside a free machine", batches);
}

static void aim_at_big_jobs(struct draft *draft, const index_list *batches)
{
    ARRAY_EACH (batch, *batches) {
        const struct scenario_batch *big = &draft->repair->scenario->batches.items[*batch];
        demand(draft,
               big->keep_idle
                   ? string_format("batch[%zu].started >= %zu", *batch, big->job_count)
                   : string_format("batch[%zu].started == batch[%zu].submitted", *batch, *batch));
    }
    demand_of_each(draft, batches, "evictions == 0");
    say(draft, "the big jobs start, and are not evicted");
    watch(draft, "unfinished", "Big jobs unfinished at the end", batches);
}

/* A batch that queues to the end has no true mean wait, so it is measured by what it runs. */
static void aim_at_relief(struct draft *draft, const index_list *batches)
{
    json_t *worst = draft->repair->before.most;
    ARRAY_EACH (batch, *batches) {
        const char *index = string_format("%zu", *batch);
        double usage = ceil(FIGURE(draft->repair->before.mean, "batch", index, "usage") / RELIEF);
        double wait = floor(FIGURE(worst, "batch", index, "mean_wait") * RELIEF);
        if (FIGURE(worst, "batch", index, "started") < FIGURE(worst, "batch", index, "submitted")) {
            demand(draft, string_format("batch[%s].usage > %.0f", index, usage));
            say(draft,
                string_format("batch %s runs for more than %s", index, core_hours_phrase(usage)));
        } else {
            demand(draft, string_format("batch[%s].mean_wait <= %.0f", index, wait));
            say(draft,
                string_format("batch %s waits at most %s on average", index, seconds_phrase(wait)));
        }
    }
}

static void aim_at_resilience(struct draft *draft, const index_list *batches)
{
    if (FIGURE(draft->repair->before.most, "lost_runs") == 0) {
        aim_at_relief(draft, batches);
        return;
    }
    demand(draft, "lost_runs == 0");
    say(draft, "no run is lost");
    watch(draft, "lost_runs", "Runs lost", NULL);
}

static void aim_at_no_evictions(struct draft *draft, const index_list *batches)
{
    demand(draft, "evictions == 0");
    say(draft, "no job is evicted (to protect just one group, name it in --goal)");
    watch(draft, "evictions", "Evictions", batches);
}

bool aim_set(struct repair *repair, struct error *error)
{
    static void (*const AIMS[CONCERN_COUNT])(struct draft *, const index_list *) = {
        [CONCERN_WISH] = aim_at_wish,         [CONCERN_PLACEMENT] = aim_at_placement,
        [CONCERN_BUSY] = aim_at_best,         [CONCERN_OFFLINE] = aim_at_no_stall,
        [CONCERN_DEFRAG] = aim_at_big_jobs,   [CONCERN_QUOTA] = aim_at_relief,
        [CONCERN_OUTAGE] = aim_at_resilience, [CONCERN_EVICTION] = aim_at_no_evictions,
    };
    if (repair->request.goal) {
        repair->aim = repair->request.goal;
        bool parsed = goal_parse(&repair->goal, repair->aim, repair->before.mean, error);
        concerns_follow_goal(repair);
        repair->spares_victims = repair->concerned[CONCERN_EVICTION].count > 0;
        return parsed;
    }
    struct draft draft = {.repair = repair};
    for (enum concern concern = 0; concern < CONCERN_COUNT; concern++) {
        if (repair->concerned[concern].count) {
            AIMS[concern](&draft, &repair->concerned[concern]);
        }
    }
    repair->aim = draft.words.length ? string_intern(draft.words.bytes) : NULL;
    bool parsed =
        !repair->aim || goal_parse(&repair->goal, draft.test.bytes, repair->before.mean, error);
    text_free(&draft.test);
    text_free(&draft.words);
    return parsed;
}

double symptom_in(const struct symptom *symptom, json_t *figures)
{
    if (!symptom->batches) {
        return FIGURE(figures, symptom->figure);
    }
    double sum = 0;
    ARRAY_EACH (batch, *symptom->batches) {
        sum += FIGURE(figures, "batch", string_format("%zu", *batch), symptom->figure);
    }
    return sum;
}
