/* Tries the remedies alone and together, fewest first. Something is added to a fix that works only
 * if that leaves less of the symptom. */
#include "sim/fix/steps.h"

#include <math.h>

enum {
    MOST_CANDIDATES = 100,
    MOST_COMBINED = 5,
};
static const double WORTH_ADDING = 0.5; /* Of the symptom, at most, must then be left. */

struct searcher {
    struct repair *repair;
    struct error *error;
    index_list chosen;
    bool mixes; /* Whether to try a user's remedies with an admin's, and only those. */
};

static bool is_admins(const struct remedy *remedy)
{
    return remedy->edits.items[0].kind == EDIT_CONFIG;
}

static bool has_rival(const struct repair *repair, const index_list *chosen, size_t remedy)
{
    ARRAY_EACH (other, *chosen) {
        if (repair->remedies.items[*other].rivalry == repair->remedies.items[remedy].rivalry) {
            return true;
        }
    }
    return false;
}

/* Whether `chosen` has each remedy of the fix, or a rival in its place. */
static bool extends(const struct repair *repair, const index_list *chosen,
                    const struct proposal *fix)
{
    ARRAY_EACH (remedy, fix->remedies) {
        if (!has_rival(repair, chosen, *remedy)) {
            return false;
        }
    }
    return true;
}

static double least_left_by_parts(const struct repair *repair, const index_list *chosen)
{
    double least = INFINITY;
    ARRAY_EACH (fix, repair->fixes) {
        least = extends(repair, chosen, fix) ? fmin(least, fix->symptoms) : least;
    }
    return least;
}

static struct proposal proposal_of(const struct repair *repair, const index_list *chosen)
{
    struct proposal proposal = {0};
    ARRAY_EACH (index, *chosen) {
        const struct remedy *remedy = &repair->remedies.items[*index];
        ARRAY_PUSH(proposal.remedies, *index);
        proposal.line_count += remedy->edits.count;
        proposal.needs_admin = proposal.needs_admin || is_admins(remedy);
    }
    return proposal;
}

/* A better form of the same remedies takes the place of the earlier one. */
static void keep_fix(struct repair *repair, const struct proposal *proposal)
{
    ARRAY_EACH (fix, repair->fixes) {
        if (fix->remedies.count == proposal->remedies.count &&
            extends(repair, &proposal->remedies, fix)) {
            proposal_free(fix);
            *fix = *proposal;
            return;
        }
    }
    ARRAY_PUSH(repair->fixes, *proposal);
}

static bool is_mixed(const struct searcher *searcher)
{
    const struct repair *repair = searcher->repair;
    size_t admins = 0;
    for (size_t i = repair->correction_count; i < searcher->chosen.count; i++) {
        admins += is_admins(&repair->remedies.items[searcher->chosen.items[i]]);
    }
    return admins && admins < searcher->chosen.count - repair->correction_count;
}

static bool try_chosen(struct searcher *searcher)
{
    struct repair *repair = searcher->repair;
    double left = least_left_by_parts(repair, &searcher->chosen);
    if (!searcher->chosen.count || left == 0 || is_mixed(searcher) != searcher->mixes) {
        return true;
    }
    if (repair->tried_count == MOST_CANDIDATES) {
        repair->was_cut_short = true;
        return true;
    }
    repair->tried_count++;
    struct proposal proposal = proposal_of(repair, &searcher->chosen);
    bool judged =
        proposal_judge(repair, &proposal, repair->scenario->source.folder, searcher->error);
    if (proposal.verdict == VERDICT_WORKS && proposal.symptoms <= left * WORTH_ADDING) {
        keep_fix(repair, &proposal);
    } else if (proposal.verdict != VERDICT_WORKS && isinf(left)) {
        ARRAY_PUSH(repair->failures, proposal);
    } else {
        proposal_free(&proposal);
    }
    return judged;
}

/* Adds `count` more remedies in every way, from `first` on. A fragile one is tried only alone. */
static bool try_adding(struct searcher *searcher, size_t first, size_t count)
{
    const struct repair *repair = searcher->repair;
    if (!count) {
        return try_chosen(searcher);
    }
    bool is_alone = count == 1 && searcher->chosen.count == repair->correction_count;
    bool going = true;
    for (size_t next = first; going && !repair->was_cut_short && next < repair->remedies.count;
         next++) {
        if (!has_rival(repair, &searcher->chosen, next) &&
            (is_alone || !repair->remedies.items[next].is_fragile)) {
            ARRAY_PUSH(searcher->chosen, next);
            going = try_adding(searcher, next + 1, count - 1);
            searcher->chosen.count--;
        }
    }
    return going;
}

static int compare_sizes(const void *left, const void *right)
{
    const struct proposal *one = left;
    const struct proposal *other = right;
    int order = COMPARE(one->line_count, other->line_count);
    order = order ? order : COMPARE(one->remedies.count, other->remedies.count);
    for (size_t i = 0; !order && i < one->remedies.count; i++) {
        order = COMPARE(one->remedies.items[i], other->remedies.items[i]);
    }
    return order;
}

static bool is_better(const struct repair *repair, const struct proposal *one,
                      const struct proposal *other)
{
    int by_strength = COMPARE(repair->remedies.items[ARRAY_LAST(one->remedies)].is_fragile,
                              repair->remedies.items[ARRAY_LAST(other->remedies)].is_fragile);
    int by_symptoms = COMPARE(one->symptoms, other->symptoms);
    int by_toll = COMPARE(costs_toll(repair, one), costs_toll(repair, other));
    const int orders[] = {by_strength, repair->is_a_race ? 0 : by_symptoms, by_toll};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i]) {
            return orders[i] < 0;
        }
    }
    return one->needs_admin == other->needs_admin ? by_symptoms < 0 : one->needs_admin;
}

bool search(struct repair *repair, struct error *error)
{
    struct searcher searcher = {.repair = repair, .error = error};
    for (size_t i = 0; i < repair->correction_count; i++) {
        ARRAY_PUSH(searcher.chosen, i);
    }
    bool going = true;
    for (int round = 0; round < 2 && !repair->fixes.count; round++) {
        searcher.mixes = round > 0;
        for (size_t count = 0; going && count <= MOST_COMBINED; count++) {
            going = try_adding(&searcher, repair->correction_count, count);
        }
    }
    ARRAY_FREE(searcher.chosen);
    ARRAY_SORT(repair->fixes, compare_sizes);
    ARRAY_SORT(repair->failures, compare_sizes);
    ARRAY_EACH (fix, repair->fixes) {
        repair->best = !repair->best || is_better(repair, fix, repair->best) ? fix : repair->best;
    }
    return going;
}
