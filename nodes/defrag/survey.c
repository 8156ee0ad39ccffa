#include "nodes/defrag/survey.h"

#include "nodes/node/machines.h"

#define AWAKE_AND_PARTITIONABLE "PartitionableSlot && Offline =!= true"

const char *drain_reason(const struct node *defrag)
{
    return string_format("Defrag %s", defrag->host);
}

static const char *setting_or(const struct node *defrag, const char *knob, const char *otherwise)
{
    const char *text = setting_text(defrag->settings, knob);
    return text ? text : otherwise;
}

/* `text` is a knob joined to our own conditions. `knob` is to blame if that does not parse.
 */
static picked_machines pick(struct node *defrag, const struct ad_table *slots, const char *knob,
                            const char *text, const struct expression *rank)
{
    struct error error;
    const struct expression *constraint = expression_parse(text, (struct location){0}, &error);
    if (!constraint) {
        node_refuse(defrag, knob, "Leave nothing after the expression, not even a comment.",
                    "defrag cannot make a query of %s: %s", knob, error.message);
    }
    picked_machines machines = machines_pick(slots, constraint, rank, defrag->evaluator);
    expression_release(constraint);
    return machines;
}

/* Leaves out the machines that somebody else is draining. HTCondor puts no brackets round the
 * condition, so after `a || b` the further ones bind to `b` alone. */
static picked_machines pick_ours(struct node *defrag, const struct ad_table *slots,
                                 const char *knob, const char *condition)
{
    const char *text = string_format("%s && " AWAKE_AND_PARTITIONABLE
                                     " && (DrainReason is undefined || DrainReason == \"%s\")",
                                     condition, drain_reason(defrag));
    return pick(defrag, slots, knob, text, NULL);
}

/* Frees the machines. */
static word_list sorted_hosts(picked_machines machines)
{
    word_list hosts = {0};
    ARRAY_EACH (machine, machines) {
        ARRAY_PUSH(hosts, machine->host);
    }
    ARRAY_FREE(machines);
    ARRAY_SORT(hosts, compare_words);
    return hosts;
}

static bool is_among(const word_list *sorted, const char *host)
{
    return sorted->count &&
           bsearch(&host, sorted->items, sorted->count, sizeof host, compare_words);
}

static uint32_t count_unwanted(struct node *defrag, const picked_machines *machines)
{
    const struct expression *wanted = setting_expression(defrag->settings, "DEFRAG_REQUIREMENTS");
    uint32_t count = 0;
    ARRAY_EACH (machine, *machines) {
        struct value value = evaluate(defrag->evaluator, wanted, machine->slot, NULL);
        count += value.type == VALUE_BOOLEAN && !value_is_true(value);
    }
    expression_release(wanted);
    return count;
}

static void list_candidates(struct node *defrag, const struct ad_table *slots,
                            const word_list *whole, struct survey *survey)
{
    const struct expression *rank = setting_expression(defrag->settings, "DEFRAG_RANK");
    picked_machines machines =
        pick(defrag, slots, "DEFRAG_REQUIREMENTS",
             string_format(AWAKE_AND_PARTITIONABLE " && Draining =!= true && (%s)",
                           setting_or(defrag, "DEFRAG_REQUIREMENTS", "true")),
             rank);
    ARRAY_EACH (machine, machines) {
        struct candidate candidate = {
            {WIRE_TYPE(drain_candidate), .host = machine->host, .rank = machine->rank},
            ad_retain(machine->slot)};
        if (is_among(whole, machine->host) || is_among(&survey->to_cancel, machine->host)) {
            candidate.told.outcome = WIRE__DRAIN_CANDIDATE__OUTCOME__ALREADY_WHOLE;
        }
        ARRAY_PUSH(survey->candidates, candidate);
    }
    ARRAY_FREE(machines);
    expression_release(rank);
}

struct survey survey_take(struct node *defrag, const struct ad_table *slots)
{
    picked_machines draining = pick_ours(defrag, slots, "", "Draining");
    picked_machines whole = pick_ours(defrag, slots, "DEFRAG_WHOLE_MACHINE_EXPR",
                                      setting_or(defrag, "DEFRAG_WHOLE_MACHINE_EXPR", "false"));
    const char *cancels = string_format("Draining && (%s)",
                                        setting_or(defrag, "DEFRAG_CANCEL_REQUIREMENTS", "false"));
    struct survey survey = {.draining = (uint32_t)draining.count,
                            .whole = (uint32_t)whole.count,
                            .whole_but_unwanted = count_unwanted(defrag, &whole)};
    survey.to_cancel =
        sorted_hosts(pick_ours(defrag, slots, "DEFRAG_CANCEL_REQUIREMENTS", cancels));
    word_list whole_hosts = sorted_hosts(whole);
    list_candidates(defrag, slots, &whole_hosts, &survey);
    ARRAY_FREE(whole_hosts);
    ARRAY_FREE(draining);
    return survey;
}

void survey_free(struct survey *survey)
{
    ARRAY_EACH (candidate, survey->candidates) {
        ad_release(candidate->slot);
    }
    ARRAY_FREE(survey->candidates);
    ARRAY_FREE(survey->to_cancel);
    *survey = (struct survey){0};
}
