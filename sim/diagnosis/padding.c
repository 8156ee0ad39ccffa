#include "sim/diagnosis/padding.h"

#include "proto/classad/parts.h"
#include "sim/analysis/pool_map.h"
#include "sim/report/phrases.h"

#include <strings.h>

struct agreement {
    size_t as_written;
    size_t trimmed;
};

static bool equals(const struct padded_string *padded, const char *one, const char *other)
{
    return (padded->heeds_case ? strcmp(one, other) : strcasecmp(one, other)) == 0;
}

static struct agreement count_machines(struct inquiry *inquiry, const struct job_result *job,
                                       const struct padded_string *padded)
{
    struct agreement agreement = {0};
    for (size_t host = 0; host < inquiry->trial.scenario->hosts.count; host++) {
        struct agreement here = {0};
        ARRAY_EACH (slot, inquiry->machines.hosts[host].slots) {
            const char *value =
                value_to_string(evaluate(inquiry->evaluator, padded->other, job->ad, slot->ad), "");
            here.as_written |= equals(padded, value, padded->text);
            here.trimmed |= equals(padded, value, padded->trimmed);
        }
        if (pool_reach(inquiry->trial.results->pools, job->schedd, host)) {
            agreement.as_written += here.as_written;
            agreement.trimmed += here.trimmed;
        }
    }
    return agreement;
}

/* The line of the submit description that has the string; else the knob or flag that may have. */
static struct origin origin_of_string(const struct scenario *scenario, const struct job_result *job,
                                      const char *text)
{
    static const char *const KNOBS[] = {"APPEND_RANK", "DEFAULT_RANK", "APPEND_REQUIREMENTS"};
    const char *quoted = string_format("\"%s\"", text);
    const struct scenario_batch *batch = &scenario->batches.items[job->batch];
    const char *found = strstr(batch->description.text, quoted);
    if (found) {
        struct location where = batch->description.start;
        for (const char *byte = batch->description.text; where.line && byte < found; byte++) {
            where.line += *byte == '\n';
        }
        return (struct origin){.kind = ORIGIN_FILE, .where = where};
    }
    for (size_t i = 0; i < COUNT_OF(KNOBS); i++) {
        struct setting_behind knob =
            knob_behind(scenario, job->schedd, DAEMON_SCHEDD, KNOBS[i], job->submitted_us);
        if (strstr(knob.value, quoted)) {
            return knob.origin;
        }
    }
    return (struct origin){.kind = ORIGIN_FILE, .where = {.file = "--set-job, or a macro"}};
}

static bool find_in_attribute(struct inquiry *inquiry, const struct job_result *job,
                              const struct attribute *attribute, struct padding *padding)
{
    bool has_any = false;
    padded_string_list found = {0};
    expression_padded_strings(attribute->expression, &found);
    ARRAY_EACH (padded, found) {
        struct agreement agreement = count_machines(inquiry, job, padded);
        if (agreement.as_written || !agreement.trimmed) {
            continue;
        }
        has_any = true;
        settings_add(&padding->settings,
                     (struct setting_behind){
                         .name = attribute->name->text,
                         .value = expression_phrase(attribute->expression),
                         .origin = origin_of_string(inquiry->trial.scenario, job, padded->text)});
        if (!word_list_contains(&padding->strings, padded->text)) {
            ARRAY_PUSH(padding->strings, padded->text);
            ARRAY_PUSH(padding->evidence,
                       string_format("No machine's %s is \"%s\", but on %s it is \"%s\".",
                                     expression_phrase(padded->other), padded->text,
                                     counted(agreement.trimmed, "machine"), padded->trimmed));
        }
    }
    padded_string_list_free(&found);
    return has_any;
}

bool padding_find(struct inquiry *inquiry, const struct job_result *job, struct padding *padding)
{
    bool has_any = false;
    attribute_list attributes = {0};
    ad_list_attributes(job->ad, &attributes);
    ARRAY_EACH (attribute, attributes) {
        has_any |= find_in_attribute(inquiry, job, *attribute, padding);
    }
    ARRAY_FREE(attributes);
    return has_any;
}

void padding_free(struct padding *padding)
{
    ARRAY_FREE(padding->strings);
    ARRAY_FREE(padding->evidence);
    ARRAY_FREE(padding->settings);
}
