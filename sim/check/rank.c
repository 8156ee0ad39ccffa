/* A job's Rank that cannot do what it is there for: tell machines apart. */
#include "proto/classad/parts.h"
#include "proto/classad/term.h"
#include "sim/check/state.h"

#include <math.h>

struct ranking {
    struct check *check;
    const struct ad *job;
    const struct expression *rank;
    struct location where;
};

static const char *printed(const struct expression *expression)
{
    struct text text = {0};
    expression_unparse(expression, &text);
    const char *kept = string_format("%.150s", text_string(&text));
    text_free(&text);
    return kept;
}

enum certainty {
    UNSEEN,        /* A real pool may have something here that the ads of time 0 lack. */
    KNOWN_FOR_NOW, /* It may change, as Memory does when a machine fills. */
    KNOWN_FOR_GOOD,
};

static enum certainty slot_certainty(const struct check *check, const struct name *name)
{
    if (check->machines_change) {
        return UNSEEN;
    }
    ARRAY_EACH (slot, check->slots) {
        const struct attribute *attribute = ad_find(slot->ad, name);
        if (attribute) {
            return attribute->expression            ? UNSEEN
                   : check_is_fixed(slot->ad, name) ? KNOWN_FOR_GOOD
                                                    : KNOWN_FOR_NOW;
        }
    }
    const struct population *slots = &check->populations[SIDE_SLOT];
    bool is_expected = is_standard_attribute(SIDE_SLOT, name->text) ||
                       name_set_has(&slots->attributes, name->text);
    return slots->is_complete && !is_expected ? KNOWN_FOR_GOOD : UNSEEN;
}

static enum certainty reference_certainty(const struct ranking *ranking,
                                          const struct reference *reference)
{
    const char *name = reference->name->text;
    if (reference->scope != REFERENCE_TARGET) {
        const struct attribute *own = ad_find(ranking->job, reference->name);
        bool is_standard = is_standard_attribute(SIDE_JOB, name);
        if (own) {
            return own->expression ? UNSEEN : is_standard ? KNOWN_FOR_NOW : KNOWN_FOR_GOOD;
        }
        if (is_standard || name_set_has(&ranking->check->populations[SIDE_JOB].attributes, name)) {
            return UNSEEN;
        }
    }
    if (reference->scope == REFERENCE_MY) {
        return ranking->check->scenario ? KNOWN_FOR_GOOD : UNSEEN;
    }
    return slot_certainty(ranking->check, reference->name);
}

static enum certainty rank_certainty(const struct ranking *ranking)
{
    enum certainty least = expression_is_volatile(ranking->rank) ? UNSEEN : KNOWN_FOR_GOOD;
    size_t count = 0;
    const struct reference *references = expression_references(ranking->rank, &count);
    for (size_t i = 0; i < count; i++) {
        enum certainty certainty = reference_certainty(ranking, &references[i]);
        least = certainty < least ? certainty : least;
    }
    return least;
}

static void check_spread(const struct ranking *ranking)
{
    struct check *check = ranking->check;
    enum certainty certainty = rank_certainty(ranking);
    size_t reference_count = 0;
    expression_references(ranking->rank, &reference_count);
    size_t count = check->slots.count;
    double lowest = INFINITY;
    double highest = -INFINITY;
    bool is_always_number = true;
    const char *type = NULL;
    for (size_t i = 0; i < (count ? count : 1); i++) {
        struct value value = evaluate(check->evaluator, ranking->rank, ranking->job,
                                      count ? check->slots.items[i].ad : NULL);
        type = value.type == VALUE_STRING ? "a string" : value_type_name(value.type);
        is_always_number &= value_is_number(value);
        lowest = fmin(lowest, value_to_real(value, INFINITY));
        highest = fmax(highest, value_to_real(value, -INFINITY));
    }
    bool has_choice =
        !reference_count || !count || check->slots.items[0].host != ARRAY_LAST(check->slots).host;
    if (lowest > highest && certainty >= KNOWN_FOR_NOW) {
        check_report(check, "rank-undefined", ranking->where,
                     "Make it a number; `flocksim eval --explain` shows the part that is not.",
                     "the Rank `%s` is %s on every machine, which counts as 0",
                     printed(ranking->rank), type);
    } else if (is_always_number && lowest == highest && certainty == KNOWN_FOR_GOOD && has_choice &&
               (reference_count || lowest != 0)) {
        check_report(check, "rank-constant", ranking->where,
                     "Rank by something in which the machines differ, or leave it out.",
                     "the Rank `%s` is %.10g on every machine, so it prefers none",
                     printed(ranking->rank), lowest);
    }
}

static bool has_condition(const struct term *term)
{
    bool found =
        term->kind == TERM_CONDITIONAL ||
        (term->kind == TERM_CHAIN && term->children[1].joined_by <= OPERATION_GREATER_OR_EQUAL) ||
        (term->kind == TERM_CALL && name_fits(term->name->text, "regexp *member"));
    for (size_t i = 0; i < term->count && !found; i++) {
        found = has_condition(&term->children[i]);
    }
    return found;
}

static double part_value(const struct ranking *ranking, const struct part *part,
                         const struct ad *slot)
{
    return part->sign *
           value_to_real(evaluate(ranking->check->evaluator, part->expression, ranking->job, slot),
                         NAN);
}

/* The machines to which a bonus gives one of its two values, and their range of the measures: the
 * terms that have no condition. */
struct tier {
    double bonus;
    double least;
    double most;
    const char *weakest; /* NULL while the tier is empty. */
    const char *strongest;
};

/* False if the term has a third value, and so is no bonus. */
static bool join_tier(struct tier tiers[2], double bonus, double measure, const char *host)
{
    struct tier *tier = &tiers[tiers[0].weakest && tiers[0].bonus != bonus];
    if (!tier->weakest) {
        *tier = (struct tier){bonus, measure, measure, host, host};
    } else if (measure < tier->least) {
        tier->least = measure;
        tier->weakest = host;
    } else if (measure > tier->most) {
        tier->most = measure;
        tier->strongest = host;
    }
    return tier->bonus == bonus;
}

static void check_bonus(const struct ranking *ranking, const part_list *measures,
                        const struct part *bonus)
{
    struct check *check = ranking->check;
    struct tier tiers[2] = {0};
    ARRAY_EACH (slot, check->slots) {
        double measure = 0;
        ARRAY_EACH (part, *measures) {
            measure += part_value(ranking, part, slot->ad);
        }
        double value = part_value(ranking, bonus, slot->ad);
        if (isfinite(measure + value) && ads_match(check->evaluator, slot->ad, ranking->job) &&
            !join_tier(tiers, value, measure, slot->host->name)) {
            return;
        }
    }
    const struct tier *favoured = &tiers[tiers[1].bonus > tiers[0].bonus];
    const struct tier *others = &tiers[favoured == tiers];
    double worth = favoured->bonus - others->bonus;
    double gap = others->most - favoured->least;
    /* A condition with no weight, among machines that otherwise tie, is there to break the tie. */
    bool breaks_ties = worth <= 1 && favoured->most >= others->least;
    if (tiers[1].weakest && gap >= worth && !breaks_ties) {
        check_report(
            check, "rank-bonus-too-small", ranking->where,
            string_format("To put every such machine first, make it worth more than %.10g.", gap),
            "`%s` is worth %.10g in the Rank, but %s is %.10g behind %s on `%s`%s",
            printed(bonus->expression), worth, favoured->weakest, gap, others->strongest,
            printed(measures->items[0].expression),
            measures->count > 1 ? " and the other terms" : "");
    }
}

static void check_bonuses(const struct ranking *ranking)
{
    part_list parts = {0};
    part_list measures = {0};
    expression_addends(ranking->rank, &parts);
    ARRAY_EACH (part, parts) {
        if (!has_condition(&part->expression->root)) {
            ARRAY_PUSH(measures, *part);
        }
    }
    ARRAY_EACH (part, parts) {
        if (measures.count && has_condition(&part->expression->root)) {
            check_bonus(ranking, &measures, part);
        }
    }
    ARRAY_FREE(measures);
    part_list_free(&parts);
}

/* The setting behind the job's Rank: one that reads the same, or else any that may be part of it.
 */
static const struct formula *rank_formula(const struct check *check, const struct job_sample *job,
                                          const char *rank)
{
    const struct formula *best = NULL;
    int best_score = 0;
    ARRAY_EACH (formula, check->formulas) {
        if (name_fits(formula->name, formula->description ? "rank preferences MY.Rank"
                                                          : "*DEFAULT_RANK* *APPEND_RANK*")) {
            int score = 2 * (strcmp(printed(formula->expression), rank) == 0) +
                        (formula->description == job->description) * 2 + !formula->description;
            best = score > best_score ? formula : best;
            best_score = score > best_score ? score : best_score;
        }
    }
    return best;
}

void check_ranks(struct check *check)
{
    ARRAY_EACH (job, check->jobs) {
        const struct attribute *attribute = ad_find(job->ad, NAME("Rank"));
        if (!attribute) {
            continue;
        }
        const struct expression *rank = attribute->expression
                                            ? expression_retain(attribute->expression)
                                            : expression_of_value(attribute->value);
        const struct formula *formula = rank_formula(check, job, printed(rank));
        if (formula &&
            check_first_time(check, "rank %s %s", check_line_key(formula->pieces.items[0].where),
                             printed(rank))) {
            struct ranking ranking = {check, job->ad, rank, formula->pieces.items[0].where};
            check_spread(&ranking);
            check_bonuses(&ranking);
        }
        expression_release(rank);
    }
}
