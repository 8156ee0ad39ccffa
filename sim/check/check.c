/* The life of a check, whatever it looks at: first everything is gathered, and then judged. */
#include "sim/check/state.h"

static void note_lookup(void *context, const struct name *name)
{
    name_set_add(&((struct check *)context)->mentioned, name->text);
}

void check_refusal(void *context, const struct error *refusal)
{
    struct check *check = context;
    if (name_set_has(&check->unsure_lines, check_line_key(refusal->where))) {
        return;
    }
    check_first_time(check, "refused %s", check_line_key(refusal->where));
    check_report(check, "bad-value", refusal->where,
                 refusal->remedy[0] ? refusal->remedy
                                    : "Correct it: HTCondor cannot use it either.",
                 "%s", refusal->message);
}

static void note_commands(void *context, const struct source *description,
                          const struct macro_scope *scope)
{
    check_gather_commands(context, description, scope);
}

struct inspector check_begin(struct check *check, finding_list *findings)
{
    *check = (struct check){.evaluator = evaluator_create(1), .findings = findings};
    return (struct inspector){note_lookup, check_refusal, note_commands, check};
}

void check_judge(struct check *check)
{
    check_undefined_macros(check);
    check_assignments(check);
    check_formulas(check);
    check_ranks(check);
    check_flocking(check);
    ARRAY_EACH (site, check->sites) {
        if (site->setup->settings[DAEMON_NEGOTIATOR]) {
            check_offline_order(check, site);
        }
        if (site->setup->settings[DAEMON_DEFRAG]) {
            check_defrag(check, site);
        }
    }
}

void check_end(struct check *check)
{
    check_sort_findings(check);
    ARRAY_EACH (formula, check->formulas) {
        ARRAY_FREE(formula->pieces);
    }
    ARRAY_EACH (slot, check->slots) {
        ad_release(slot->ad);
    }
    ARRAY_EACH (job, check->jobs) {
        ad_release(job->ad);
    }
    struct name_set *sets[] = {&check->done,
                               &check->lines,
                               &check->unsure_lines,
                               &check->defined,
                               &check->referenced,
                               &check->mentioned,
                               &check->padded_values,
                               &check->populations[SIDE_SLOT].attributes,
                               &check->populations[SIDE_JOB].attributes};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        name_set_free(sets[i]);
    }
    ARRAY_FREE(check->sites);
    ARRAY_FREE(check->assignments);
    ARRAY_FREE(check->line_readers);
    ARRAY_FREE(check->undefined);
    ARRAY_FREE(check->formulas);
    ARRAY_FREE(check->slots);
    ARRAY_FREE(check->jobs);
    evaluator_destroy(check->evaluator);
}

bool check_explain_failure(struct check *check, const struct error *failure, size_t first_use)
{
    bool is_explained = false;
    for (size_t i = first_use; i < check->undefined.count; i++) {
        const struct undefined_use *use = &check->undefined.items[i];
        is_explained |= use->holder.is_command &&
                        ((use->matters && strstr(failure->message, "comes to")) ||
                         check_line_key(use->holder.where) == check_line_key(failure->where));
    }
    ARRAY_EACH (assignment, check->assignments) {
        is_explained |= check_line_key(assignment->where) == check_line_key(failure->where) &&
                        check_request(check, assignment);
    }
    if (is_explained) {
        check_report(
            check, "bad-value", failure->where,
            "Correct it and check again: nothing can be submitted, so much went unchecked.", "%s",
            failure->message);
    }
    return is_explained;
}
