/* The course of a repair: diagnose, measure, set the goal, draw up remedies and search. */
#include "sim/fix/steps.h"

#include "sim/fix/remedy.h"
#include "sim/input/file/output_file.h"

#include <libgen.h>

static bool play_originals(struct repair *repair, struct error *error)
{
    repair->standards = memory_allocate(repair->request.seed_count, sizeof *repair->standards);
    repair->befores = json_array();
    for (size_t seed = 0; seed < repair->request.seed_count; seed++) {
        if (!sample_play(&repair->standards[seed], &repair->scenario->source,
                         repair->request.overrides, seed_at(repair->scenario, seed), NULL, error)) {
            return false;
        }
        json_array_append(repair->befores, repair->standards[seed].figures);
    }
    return true;
}

static bool correct_standard(struct repair *repair, const struct source *corrected, size_t index,
                             struct error *error)
{
    struct sample *standard = &repair->standards[index];
    struct sample original = {0};
    uint64_t seed = seed_at(repair->scenario, index);
    sample_free(standard);
    bool played = sample_play(standard, corrected, NULL, seed, NULL, error) &&
                  sample_play(&original, &repair->scenario->source, repair->request.overrides, seed,
                              standard->trial.results, error);
    if (played) {
        json_array_set(repair->befores, index, original.figures);
    }
    sample_free(&original);
    return played;
}

/* Under the user's own goal, a correction is a remedy like any other. */
static bool correct_wishes(struct repair *repair, struct error *error)
{
    offer_corrections(repair);
    if (repair->request.goal || !repair->remedies.count) {
        return true;
    }
    struct proposal all = {0};
    while (repair->correction_count < repair->remedies.count) {
        ARRAY_PUSH(all.remedies, repair->correction_count);
        repair->correction_count++;
    }
    struct source source = repair->scenario->source;
    struct text text = {0};
    bool played = proposal_text(repair, &all, source.folder, &text, error);
    source.text = text_string(&text);
    for (size_t seed = 0; played && seed < repair->request.seed_count; seed++) {
        played = correct_standard(repair, &source, seed, error);
    }
    text_free(&text);
    proposal_free(&all);
    return played;
}

static void offer_remedies(struct repair *repair)
{
    static const struct {
        enum concern concern;
        void (*offer)(struct repair *repair);
    } OFFERS[] = {
        {CONCERN_PLACEMENT, offer_joining},     {CONCERN_PLACEMENT, offer_negotiation},
        {CONCERN_PLACEMENT, offer_holding_out}, {CONCERN_BUSY, offer_holding_out},
        {CONCERN_OFFLINE, offer_waking_last},   {CONCERN_DEFRAG, offer_draining},
        {CONCERN_QUOTA, offer_sharing},         {CONCERN_QUOTA, offer_leftovers},
        {CONCERN_OUTAGE, offer_resilience},     {CONCERN_EVICTION, offer_protection},
    };
    for (size_t i = 0; i < COUNT_OF(OFFERS); i++) {
        if (repair->concerned[OFFERS[i].concern].count) {
            OFFERS[i].offer(repair);
        }
    }
}

/* A wish that needs correcting shows in no figure. */
static bool is_met_before(const struct repair *repair)
{
    if (!repair->aim) {
        return !repair->untouched.count;
    }
    bool is_met = repair->request.goal || !repair->concerned[CONCERN_WISH].count;
    for (size_t seed = 0; is_met && seed < repair->request.seed_count; seed++) {
        is_met = goal_is_met(&repair->goal, json_array_get(repair->befores, seed));
    }
    return is_met;
}

/* In a pool of many users, a few starts that nothing can help should not hide a fix for the rest.
 */
static bool search_for_less(struct repair *repair, struct error *error)
{
    ARRAY_EACH (failure, repair->failures) {
        proposal_free(failure);
    }
    goal_free(&repair->goal);
    repair->goal = (struct goal){0};
    repair->failures.count = repair->symptoms.count = repair->tried_count = 0;
    repair->was_cut_short = false;
    repair->is_eased = true;
    return aim_set(repair, error) && search(repair, error);
}

bool repair_find(struct repair *repair, struct error *error)
{
    const struct fix_request *request = &repair->request;
    if (!diagnose(&repair->diagnosis, request->scenario, request->overrides, error)) {
        return false;
    }
    repair->scenario = repair->diagnosis.trial.scenario;
    if (!play_originals(repair, error) || !correct_wishes(repair, error)) {
        return false;
    }
    for (size_t seed = 0; seed < request->seed_count; seed++) {
        spread_add(&repair->before, json_array_get(repair->befores, seed));
    }
    concerns_find(repair);
    if (!aim_set(repair, error)) {
        return false;
    }
    repair->is_already_met = is_met_before(repair);
    if (repair->is_already_met || !repair->aim) {
        return true;
    }
    offer_remedies(repair);
    if (!search(repair, error)) {
        return false;
    }
    return repair->best || !aim_may_ease(repair) || search_for_less(repair, error);
}

static bool check_written(const struct repair *repair, struct proposal *proposal,
                          const char *folder, struct error *error)
{
    if (!proposal_judge(repair, proposal, folder, error)) {
        return false;
    }
    if (proposal->verdict != VERDICT_WORKS) {
        error_set(error, NOWHERE, "saved in %s, the scenario would not work: %s", folder,
                  proposal->objection);
        error_set_remedy(error, "Write it to the folder of the original, where its paths hold.");
    }
    return proposal->verdict == VERDICT_WORKS;
}

bool repair_write(const struct repair *repair, const char *path, struct error *error)
{
    struct output_file *file = output_file_open(path, error);
    if (!file) {
        return false;
    }
    struct proposal proposal = {0};
    for (size_t i = 0; repair->best && i < repair->best->remedies.count; i++) {
        ARRAY_PUSH(proposal.remedies, repair->best->remedies.items[i]);
    }
    char *copy = memory_copy_string(path);
    const char *folder = string_intern(dirname(copy));
    free(copy);
    struct text text = {0};
    bool works = check_written(repair, &proposal, folder, error) &&
                 proposal_text(repair, &proposal, folder, &text, error);
    fputs(text_string(&text), output_file_stream(file));
    text_free(&text);
    proposal_free(&proposal);
    if (!works) {
        output_file_discard(file);
    }
    return works && output_file_commit(file, error);
}

void repair_free(struct repair *repair)
{
    ARRAY_EACH (proposal, repair->fixes) {
        proposal_free(proposal);
    }
    ARRAY_EACH (proposal, repair->failures) {
        proposal_free(proposal);
    }
    ARRAY_EACH (remedy, repair->remedies) {
        remedy_free(remedy);
    }
    for (size_t seed = 0; repair->standards && seed < repair->request.seed_count; seed++) {
        sample_free(&repair->standards[seed]);
    }
    for (enum concern concern = 0; concern < CONCERN_COUNT; concern++) {
        ARRAY_FREE(repair->concerned[concern]);
    }
    ARRAY_FREE(repair->fixes);
    ARRAY_FREE(repair->failures);
    ARRAY_FREE(repair->remedies);
    ARRAY_FREE(repair->symptoms);
    ARRAY_FREE(repair->untouched);
    free(repair->standards);
    json_decref(repair->befores);
    spread_free(&repair->before);
    goal_free(&repair->goal);
    diagnosis_free(&repair->diagnosis);
}
