#include "sim/fix/wording.h"

#include "sim/fix/comparison.h"
#include "sim/fix/steps.h"

const char *proposal_title(const struct repair *repair, const struct proposal *proposal)
{
    const char *title = "";
    for (size_t i = 0; i < proposal->remedies.count; i++) {
        const char *joint = i + 1 == proposal->remedies.count ? ", and " : ", ";
        title = string_format("%s%s%s", title, i ? joint : "",
                              repair->remedies.items[proposal->remedies.items[i]].title);
    }
    return string_format("%c%s", title[0] - 'a' + 'A', title + 1);
}

/* How many of the targets from `first` on make up one whole entry of `hosts`; 0 if they do not. */
static size_t whole_entry(const struct scenario *scenario, const index_list *targets, size_t first)
{
    const struct scenario_host *hosts = scenario->hosts.items;
    size_t start = targets->items[first];
    if (start && hosts[start - 1].pattern == hosts[start].pattern) {
        return 0;
    }
    size_t count = 0;
    for (; start + count < scenario->hosts.count &&
           hosts[start + count].pattern == hosts[start].pattern;
         count++) {
        if (first + count == targets->count || targets->items[first + count] != start + count) {
            return 0;
        }
    }
    return count;
}

const char *edit_place(const struct scenario *scenario, const struct edit *edit)
{
    struct text place = {0};
    for (size_t i = 0; i < edit->targets.count;) {
        size_t target = edit->targets.items[i];
        size_t whole = edit->kind == EDIT_CONFIG ? whole_entry(scenario, &edit->targets, i) : 0;
        text_append(&place, i ? ", " : "");
        if (edit->kind == EDIT_SUBMIT) {
            text_format(&place, "batch %zu (", target);
            struct location where = scenario->batches.items[target].description.start;
            location_format((struct location){where.file, where.line, 0}, &place);
            text_append(&place, ")");
        } else {
            const struct scenario_host *host = &scenario->hosts.items[target];
            text_append(&place, whole ? host->pattern : host->name);
        }
        i += whole ? whole : 1;
    }
    const char *interned = string_intern(text_string(&place));
    text_free(&place);
    return interned;
}

const char *edit_action(const struct remedy *remedy, const struct edit *edit)
{
    if (edit->kind == EDIT_SUBMIT) {
        return "resubmit";
    }
    return remedy->needs_restart ? "restart" : "reconfig";
}

void remains_list(const struct repair *repair, const struct proposal *fix, word_list *remains)
{
    for (size_t i = 0; fix && i < repair->symptoms.count; i++) {
        const struct symptom *symptom = &repair->symptoms.items[i];
        double mean = symptom_in(symptom, fix->after.mean);
        if (mean > 0) {
            ARRAY_PUSH(*remains,
                       string_format("%s: %s on average, and at most %g.", symptom->label,
                                     mean_phrase(mean), symptom_in(symptom, fix->after.most)));
        }
    }
    ARRAY_EACH (sentence, repair->untouched) {
        ARRAY_PUSH(*remains, *sentence);
    }
    const char *left_out = what_is_left_out(&repair->diagnosis);
    if (left_out) {
        ARRAY_PUSH(*remains, left_out);
    }
}
