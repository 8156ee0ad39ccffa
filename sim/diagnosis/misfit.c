#include "sim/diagnosis/misfit.h"

#include "nodes/knob/knob.h"
#include "nodes/node/ad_facts.h"
#include "proto/classad/parts.h"

const char *amount_phrase(const struct resource_set *set, size_t resource, double amount)
{
    const char *unit = resource == RESOURCE_MEMORY ? " MB of"
                       : resource == RESOURCE_DISK ? " KB of"
                                                   : "";
    return string_format("%s%s %s", number_phrase(amount), unit, set->items[resource].name->text);
}

/* The first of the expression's conjuncts that is not true, with its value if that is not simply
 * false. NULL if the expression is true. */
static const char *failing_part(struct evaluator *evaluator, const struct expression *expression,
                                const struct ad *my, const struct ad *target)
{
    if (value_is_true(evaluate(evaluator, expression, my, target))) {
        return NULL;
    }
    const char *failing = NULL;
    part_list parts = {0};
    expression_conjuncts(expression, &parts);
    for (size_t i = 0; !failing && i < parts.count; i++) {
        struct value value = evaluate(evaluator, parts.items[i].expression, my, target);
        if (!value_is_true(value)) {
            failing = string_format("`%s` is %s", expression_phrase(parts.items[i].expression),
                                    value.type == VALUE_BOOLEAN || value_is_number(value)
                                        ? "false"
                                        : value_type_name(value.type));
        }
    }
    part_list_free(&parts);
    return failing ? failing : "it is not true";
}

/* Whether submitting added the clause to ask for enough of the resource. */
static bool is_size_clause(const struct requirement_clause *clause, const struct resource *resource)
{
    return clause->added &&
           strcasestr(clause->text, string_format(">= %s)", resource->request->text)) &&
           !strstr(clause->text, "countMatches");
}

static bool is_any_size_clause(const struct requirement_clause *clause,
                               const struct resource_set *set)
{
    bool found = false;
    for (size_t i = 0; i < set->count; i++) {
        found |= is_size_clause(clause, &set->items[i]);
    }
    return found;
}

static bool fails_requirements(struct inquiry *inquiry, const struct job_result *job,
                               struct known_slot *slot, struct misfit *misfit)
{
    const struct ad *empty = slot_emptied(slot);
    if (value_is_true(
            evaluate_attribute(inquiry->evaluator, NAME("Requirements"), job->ad, empty))) {
        return false;
    }
    struct job_source source = job_source(inquiry->trial.scenario, job);
    bool only_size = false;
    for (size_t i = 0; i < source.clause_count; i++) {
        const struct requirement_clause *clause = &source.clauses[i];
        const char *failing =
            failing_part(inquiry->evaluator, knob_expression(clause->text), job->ad, empty);
        if (failing && !is_any_size_clause(clause, slot->set)) {
            *misfit =
                (struct misfit){.kind = MISFIT_REQUIREMENTS, .detail = failing, .clause = clause};
            return true;
        }
        only_size |= failing != NULL;
    }
    /* The schedd has changed the Requirements since they were submitted. */
    const struct attribute *requirements = ad_find(job->ad, NAME("Requirements"));
    const char *failing =
        requirements ? failing_part(inquiry->evaluator, requirements->expression, job->ad, empty)
                     : NULL;
    *misfit = (struct misfit){.kind = MISFIT_REQUIREMENTS,
                              .detail = failing ? failing : "they are missing"};
    return !only_size;
}

static bool lacks(struct inquiry *inquiry, const struct job_result *job, struct known_slot *slot,
                  const struct amounts *available, enum misfit_kind kind, struct misfit *misfit)
{
    struct amounts wanted =
        amounts_requested(slot->set, inquiry->evaluator, job->ad, slot_emptied(slot));
    for (size_t i = 0; i < slot->set->count; i++) {
        if (wanted.of[i] > available->of[i]) {
            *misfit = (struct misfit){
                .kind = kind, .resource = i, .wanted = wanted.of[i], .available = available->of[i]};
            return true;
        }
    }
    return false;
}

/* NULL if the machine takes claims. */
static const char *unavailability(const struct inquiry *inquiry, const struct known_slot *slot,
                                  bool matches)
{
    if (!(inquiry->machines.hosts[slot->host].running & DAEMON_BIT(DAEMON_STARTD))) {
        return "down";
    }
    if (ad_flag(slot->ad, NAME("Offline"))) {
        return "asleep";
    }
    return ad_flag(slot->ad, NAME("Draining")) && !matches ? "draining" : NULL;
}

static const char *refusal(struct inquiry *inquiry, const struct job_result *job,
                           const struct ad *slot)
{
    const struct attribute *start = ad_find(slot, NAME("Start"));
    if (!start || !start->expression) {
        return !start || value_is_true(start->value) ? NULL : "it is false for every job";
    }
    return failing_part(inquiry->evaluator, start->expression, slot, job->ad);
}

struct misfit misfit_of(struct inquiry *inquiry, const struct job_result *job,
                        struct known_slot *slot)
{
    struct misfit misfit = {0};
    if (fails_requirements(inquiry, job, slot, &misfit) ||
        lacks(inquiry, job, slot, &slot->size, MISFIT_TOO_SMALL, &misfit)) {
        return misfit;
    }
    bool matches_now = slot->unclaimed && ads_match(inquiry->evaluator, slot->ad, job->ad);
    const char *unavailable = unavailability(inquiry, slot, matches_now);
    if (unavailable) {
        return (struct misfit){.kind = MISFIT_UNAVAILABLE, .detail = unavailable};
    }
    if (matches_now) {
        return (struct misfit){.kind = MISFIT_NONE};
    }
    const char *refused = refusal(inquiry, job, slot_emptied(slot));
    if (refused) {
        return (struct misfit){.kind = MISFIT_START, .detail = refused};
    }
    struct amounts free_now =
        slot->unclaimed ? amounts_in_slot(slot->set, slot->ad) : (struct amounts){{0}};
    if (!lacks(inquiry, job, slot, &free_now, MISFIT_NO_ROOM, &misfit)) {
        misfit = (struct misfit){.kind = MISFIT_NO_ROOM,
                                 .detail = "it matches the job only with fewer jobs on it"};
    }
    return misfit;
}

const char *misfit_sentence(const struct inquiry *inquiry, const struct known_slot *slot,
                            const struct misfit *misfit)
{
    const char *host = name_of_host(inquiry->trial.scenario, slot->host);
    const char *wanted = amount_phrase(slot->set, misfit->resource, misfit->wanted);
    switch (misfit->kind) {
    case MISFIT_REQUIREMENTS:
        return string_format(
            "The job's Requirements rule out %s: there %s.%s", host, misfit->detail,
            misfit->clause && misfit->clause->added
                ? string_format(" Submitting added that clause: %s.", misfit->clause->reason)
                : "");
    case MISFIT_TOO_SMALL:
        return string_format("The job asks for %s, and %s has only %s in all.", wanted, slot->name,
                             number_phrase(misfit->available));
    case MISFIT_START:
        return string_format("The START of %s refuses the job: %s.", host, misfit->detail);
    case MISFIT_UNAVAILABLE:
        return string_format("%s was %s.", host, misfit->detail);
    case MISFIT_NO_ROOM:
        return misfit->detail
                   ? string_format("%s was partly taken, and %s.", host, misfit->detail)
                   : string_format("%s had no room: the job asks for %s, and %s had %s free.", host,
                                   wanted, slot->name, number_phrase(misfit->available));
    default:
        return string_format("%s matched the job and had room.", host);
    }
}

void misfit_add_settings(const struct inquiry *inquiry, const struct job_result *job,
                         const struct known_slot *slot, const struct misfit *misfit, vtime_us at_us,
                         setting_list *settings)
{
    if (misfit->kind == MISFIT_START) {
        settings_add(settings, knob_behind(inquiry->trial.scenario, slot->host, DAEMON_STARTD,
                                           "START", at_us));
        return;
    }
    struct job_source source = job_source(inquiry->trial.scenario, job);
    for (size_t i = 0; i < source.clause_count; i++) {
        const struct requirement_clause *clause = &source.clauses[i];
        if (clause == misfit->clause ||
            (misfit->kind == MISFIT_TOO_SMALL &&
             is_size_clause(clause, &slot->set->items[misfit->resource]))) {
            settings_add(settings, clause_behind(clause));
        }
    }
}
