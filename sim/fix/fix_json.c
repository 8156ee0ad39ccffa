#include "sim/fix/fix_report.h"

#include "sim/diagnosis/caveats.h"
#include "sim/diagnosis/telling.h"
#include "sim/fix/steps.h"
#include "sim/fix/wording.h"

static json_t *change_json(const struct scenario *scenario, const struct remedy *remedy,
                           const struct edit *edit)
{
    bool on_hosts = edit->kind == EDIT_CONFIG;
    json_t *targets = json_array();
    ARRAY_EACH (target, edit->targets) {
        json_array_append_new(targets, on_hosts ? json_text(scenario->hosts.items[*target].name)
                                                : json_integer((json_int_t)*target));
    }
    return json_pack("{so so so so* ss}", "where", json_text(edit_place(scenario, edit)), "line",
                     json_text(edit->line), on_hosts ? "hosts" : "batches", targets, "replaces",
                     edit->replaces ? json_text(edit->replaces) : NULL, "then",
                     edit_action(remedy, edit));
}

static json_t *proposal_json(const struct repair *repair, const struct proposal *proposal)
{
    json_t *changes = json_array();
    ARRAY_EACH (index, proposal->remedies) {
        const struct remedy *remedy = &repair->remedies.items[*index];
        ARRAY_EACH (edit, remedy->edits) {
            json_array_append_new(changes, change_json(repair->scenario, remedy, edit));
        }
    }
    return json_pack("{so ss so}", "title", json_text(proposal_title(repair, proposal)), "who",
                     proposal->needs_admin ? "admin" : "user", "changes", changes);
}

static json_t *fix_json(const struct repair *repair, const struct proposal *fix)
{
    word_list costs = {0};
    costs_list(repair, fix, &costs);
    json_t *document = proposal_json(repair, fix);
    json_object_update_new(document,
                           json_pack("{sb so so so}", "best", fix == repair->best, "before",
                                     spread_json(&repair->before), "after",
                                     spread_json(&fix->after), "costs", sentences_json(&costs)));
    ARRAY_FREE(costs);
    return document;
}

json_t *repair_json(const struct repair *repair)
{
    json_t *fixes = json_array();
    ARRAY_EACH (fix, repair->fixes) {
        json_array_append_new(fixes, fix_json(repair, fix));
    }
    json_t *failures = json_array();
    ARRAY_EACH (failure, repair->failures) {
        json_t *document = proposal_json(repair, failure);
        json_object_set_new(document, "objection", json_text(failure->objection));
        json_array_append_new(failures, document);
    }
    word_list remains = {0};
    remains_list(repair, repair->best, &remains);
    const struct expression *test = repair->goal.test;
    json_t *document = json_pack("{so sb so so so}", "goal",
                                 test ? json_text(expression_source(test)) : json_null(),
                                 "already_met", repair->is_already_met, "fixes", fixes, "failures",
                                 failures, "remains", sentences_json(&remains));
    ARRAY_FREE(remains);
    return with_caveats(document, &repair->diagnosis.inquiry);
}
