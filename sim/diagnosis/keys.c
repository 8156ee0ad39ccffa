#include "sim/diagnosis/keys.h"

#include "nodes/knob/settings.h"
#include "proto/classad/parts.h"

const char *sort_key_name(enum sort_key key)
{
    static const char *const NAMES[SORT_KEY_COUNT] = {"NEGOTIATOR_PRE_JOB_RANK", "Rank",
                                                      "NEGOTIATOR_POST_JOB_RANK"};
    return NAMES[key];
}

/* A new reference, or NULL. */
static const struct expression *key_expression(const struct inquiry *inquiry,
                                               const struct sorting *sorting, enum sort_key key)
{
    if (key == SORT_RANK) {
        const struct attribute *rank = ad_find(sorting->request, NAME("Rank"));
        return rank ? expression_retain(rank->expression) : NULL;
    }
    const struct host_setup *setup =
        setup_at(inquiry->trial.scenario, sorting->cycle->negotiator, sorting->cycle->at_us);
    return setting_expression(setup->settings[DAEMON_NEGOTIATOR], sort_key_name(key));
}

/* The job is MY in its Rank, and the slot is MY in the negotiator's keys. */
static double term_value(struct inquiry *inquiry, const struct part *part, enum sort_key key,
                         const struct ad *job, const struct ad *slot)
{
    struct value value = key == SORT_RANK
                             ? evaluate(inquiry->evaluator, part->expression, job, slot)
                             : evaluate(inquiry->evaluator, part->expression, slot, job);
    return part->sign * value_to_real(value, 0);
}

static void find_term(struct inquiry *inquiry, const struct sorting *sorting,
                      const struct sorted_slot *winner, const struct sorted_slot *loser,
                      struct decision *decision)
{
    const struct expression *expression = key_expression(inquiry, sorting, decision->key);
    part_list parts = {0};
    expression_addends(expression, &parts);
    for (size_t i = 0; parts.count > 1 && i < parts.count; i++) {
        const struct part *part = &parts.items[i];
        double for_winner = term_value(inquiry, part, decision->key, sorting->request, winner->ad);
        double for_loser = term_value(inquiry, part, decision->key, sorting->request, loser->ad);
        if (for_winner - for_loser > decision->winner_term - decision->loser_term) {
            const char *term = expression_phrase(part->expression);
            decision->term =
                part->sign > 0 ? term : string_format(strchr(term, ' ') ? "- (%s)" : "- %s", term);
            decision->winner_term = for_winner;
            decision->loser_term = for_loser;
        }
    }
    part_list_free(&parts);
    expression_release(expression);
}

enum sort_key deciding_key(const struct sorted_slot *one, const struct sorted_slot *other)
{
    enum sort_key key = 0;
    while (key < SORT_KEY_COUNT && one->keys[key] == other->keys[key]) {
        key++;
    }
    return key;
}

struct decision decision_between(struct inquiry *inquiry, const struct sorting *sorting,
                                 const struct sorted_slot *winner, const struct sorted_slot *loser)
{
    struct decision decision = {.key = deciding_key(winner, loser)};
    if (decision.key < SORT_KEY_COUNT && sorting->request) {
        find_term(inquiry, sorting, winner, loser, &decision);
    }
    return decision;
}

const char *decision_sentence(const struct decision *decision, const struct sorted_slot *winner,
                              const struct sorted_slot *loser)
{
    if (decision->key == SORT_KEY_COUNT) {
        return string_format("%s tied with %s on all three keys, so %s decided.", winner->name,
                             loser->name,
                             loser->busy && !winner->busy ? "being idle" : "the collector's order");
    }
    const char *term = decision->term
                           ? string_format(", through its term `%s` (%s against %s)",
                                           decision->term, number_phrase(decision->winner_term),
                                           number_phrase(decision->loser_term))
                           : "";
    return string_format("%s sorted before %s on %s, %s against %s%s.", winner->name, loser->name,
                         sort_key_name(decision->key), number_phrase(winner->keys[decision->key]),
                         number_phrase(loser->keys[decision->key]), term);
}
