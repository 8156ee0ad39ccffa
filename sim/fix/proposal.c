/* A proposal is played from the very text that --write would save. */
#include "sim/fix/steps.h"

#include "sim/fix/comparison.h"

#include <inttypes.h>
#include <math.h>

static const double FULL_POOL_STARTS = 2.0 / 3;
/* Where a queue never ends, any change moves a few starts past the end of the run. */
static const double ENDLESS_QUEUE_STARTS = 0.9;
/* So that the jobs displaced only ever decide among fixes that leave the same symptoms. */
static const double WEIGHT_OF_DISPLACED = 0.001;

bool proposal_text(const struct repair *repair, const struct proposal *proposal, const char *folder,
                   struct text *out, struct error *error)
{
    edit_list edits = {0};
    ARRAY_EACH (remedy, proposal->remedies) {
        ARRAY_EACH (edit, repair->remedies.items[*remedy].edits) {
            ARRAY_PUSH(edits, *edit);
        }
    }
    struct revision revision = {repair->scenario, repair->request.overrides, edits.items,
                                edits.count, folder};
    bool written = revision_write(&revision, out, error);
    ARRAY_FREE(edits);
    return written;
}

/* NULL if enough jobs start, and no batch is shut out. */
static const char *stopped_jobs(const struct repair *repair, json_t *before, json_t *after)
{
    double share = keeps_jobs_idle(repair->scenario) ? ENDLESS_QUEUE_STARTS : 1;
    double least =
        FIGURE(before, "started") * (repair->shares_full_pool ? FULL_POOL_STARTS : share);
    double spared = repair->spares_victims
                        ? fmax(0, FIGURE(before, "evictions") - FIGURE(after, "evictions"))
                        : 0;
    if (FIGURE(after, "started") < least - spared) {
        return string_format("only %g jobs start, not %g", FIGURE(after, "started"),
                             FIGURE(before, "started"));
    }
    for (size_t batch = 0; batch < json_array_size(json_object_get(before, "batch")); batch++) {
        const char *index = string_format("%zu", batch);
        if (FIGURE(before, "batch", index, "started") > spared &&
            FIGURE(after, "batch", index, "started") == 0) {
            return string_format("no job of batch %zu starts", batch);
        }
    }
    return NULL;
}

/* The figure that best shows how the goal was missed. */
static const char *shortfall(const struct repair *repair, json_t *figures)
{
    ARRAY_EACH (symptom, repair->symptoms) {
        double count = symptom_in(symptom, figures);
        if (count > 0) {
            return string_format("%c%s: %g", symptom->label[0] - 'A' + 'a', symptom->label + 1,
                                 count);
        }
    }
    return goal_missed_part(&repair->goal, figures);
}

static void weigh(const struct repair *repair, struct proposal *proposal, size_t seed,
                  json_t *figures)
{
    spread_add(&proposal->after, figures);
    const char *stopped = stopped_jobs(repair, json_array_get(repair->befores, seed), figures);
    if (!goal_is_met(&repair->goal, figures)) {
        proposal->verdict = VERDICT_MISSES_GOAL;
        proposal->objection = shortfall(repair, figures);
    } else if (stopped) {
        proposal->verdict = VERDICT_STOPS_JOBS;
        proposal->objection = string_format("meets the goal, but %s", stopped);
    }
    if (seed && proposal->verdict != VERDICT_WORKS) {
        proposal->objection = string_format("%s, under seed %" PRIu64, proposal->objection,
                                            seed_at(repair->scenario, seed));
    }
}

bool proposal_judge(const struct repair *repair, struct proposal *proposal, const char *folder,
                    struct error *error)
{
    struct text text = {0};
    bool written = proposal_text(repair, proposal, folder, &text, error);
    struct source source = {text_string(&text), repair->scenario->source.start, folder};
    bool played = written;
    for (size_t seed = 0;
         played && proposal->verdict == VERDICT_WORKS && seed < repair->request.seed_count;
         seed++) {
        struct sample sample;
        played = sample_play(&sample, &source, NULL, seed_at(repair->scenario, seed),
                             repair->standards[seed].trial.results, error);
        if (played) {
            weigh(repair, proposal, seed, sample.figures);
        }
        sample_free(&sample);
    }
    text_free(&text);
    if (!played) {
        proposal->verdict = VERDICT_REFUSED;
        proposal->objection = string_intern(error->message);
    }
    ARRAY_EACH (symptom, repair->symptoms) {
        proposal->symptoms += symptom_in(symptom, proposal->after.mean);
    }
    double before = FIGURE(repair->before.mean, "started");
    double after = FIGURE(proposal->after.mean, "started");
    if (proposal->verdict == VERDICT_WORKS && after < before) {
        proposal->symptoms += WEIGHT_OF_DISPLACED * (before - after) / before;
    }
    return played || (written && !error->internal);
}

void proposal_free(struct proposal *proposal)
{
    ARRAY_FREE(proposal->remedies);
    spread_free(&proposal->after);
}
