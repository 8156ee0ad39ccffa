#include "sim/diagnosis/inquiry.h"

#include "nodes/knob/settings.h"
#include "nodes/node/ad_facts.h"

#include <float.h>
#include <string.h>

static void observe(void *context, const struct observation *observation)
{
    struct inquiry *inquiry = context;
    const struct scenario *scenario = inquiry->trial.scenario;
    if (!inquiry->cycles.results) {
        cycles_init(&inquiry->cycles, inquiry->trial.results);
    }
    evaluator_set_time(inquiry->evaluator,
                       scenario->start_time + vtime_whole_seconds(observation->at_us));
    machines_observe(&inquiry->machines, observation);
    cycles_observe(&inquiry->cycles, observation);
    if (inquiry->watcher.observe) {
        inquiry->watcher.observe(inquiry->watcher.context, observation);
    }
}

bool inquiry_play(struct inquiry *inquiry, struct scenario *scenario, struct observer watcher,
                  struct error *error)
{
    *inquiry = (struct inquiry){.evaluator = evaluator_create(scenario->seed), .watcher = watcher};
    machines_init(&inquiry->machines, scenario);
    if (!trial_play(&inquiry->trial, scenario, &(struct observer){observe, inquiry}, error)) {
        return false;
    }
    evaluator_set_time(inquiry->evaluator,
                       scenario->start_time + vtime_whole_seconds(inquiry->trial.results->end_us));
    return true;
}

void inquiry_free(struct inquiry *inquiry)
{
    if (inquiry->evaluator) {
        cycles_free(&inquiry->cycles);
        machines_free(&inquiry->machines);
        evaluator_destroy(inquiry->evaluator);
        trial_free(&inquiry->trial);
    }
    *inquiry = (struct inquiry){0};
}

struct job_source job_source(const struct scenario *scenario, const struct job_result *job)
{
    const struct scenario_submission *submission = &scenario->submissions.items[job->submission];
    const struct submitted_job *submitted = &submission->submitted.jobs.items[job->model_proc];
    const struct requirement_clause *clauses = submission->submitted.clauses.items;
    return (struct job_source){submission, clauses ? clauses + submitted->first_clause : NULL,
                               submitted->clause_count};
}

struct setting_behind clause_behind(const struct requirement_clause *clause)
{
    return (struct setting_behind){.name = clause->setting,
                                   .value = clause->text,
                                   .origin = clause->origin,
                                   .adds_clause = clause->added};
}

const char *quota_knob(const struct inquiry *inquiry, size_t negotiator, const char *group)
{
    const char *dynamic = string_format("GROUP_QUOTA_DYNAMIC_%s", group);
    const char *fixed = string_format("GROUP_QUOTA_%s", group);
    const struct ad *settings = inquiry->machines.hosts[negotiator].settings[DAEMON_NEGOTIATOR];
    return !setting_text(settings, fixed) && setting_text(settings, dynamic) ? dynamic : fixed;
}

const char *job_label(const struct scenario *scenario, const struct job_result *job)
{
    if (scenario->has_several_schedds) {
        return string_format("%s#%d.%d", name_of_host(scenario, job->schedd), job->cluster,
                             job->proc);
    }
    return string_format("%d.%d", job->cluster, job->proc);
}

const char *top_slot_name(const struct scenario *scenario, size_t host, uint32_t slot_id)
{
    return string_format("slot%u@%s", slot_id, name_of_host(scenario, host));
}

static const char *finish(struct text *text)
{
    /* HTCondor prints a blank before a leading minus sign. */
    const char *string = text_string(text);
    const char *interned = string_intern(string + strspn(string, " "));
    text_free(text);
    return interned;
}

const char *expression_phrase(const struct expression *expression)
{
    struct text text = {0};
    expression_unparse(expression, &text);
    return finish(&text);
}

const char *attribute_phrase(const struct ad *ad, const struct name *name)
{
    const struct attribute *attribute = ad_find(ad, name);
    if (!attribute) {
        return "undefined";
    }
    struct text text = {0};
    attribute_unparse(attribute, &text);
    return finish(&text);
}

/* The negotiator gives a key that is not a number the lowest value that there is. */
const char *number_phrase(double number)
{
    return number == -DBL_MAX ? "undefined" : string_format("%.12g", number + 0.0);
}

const char *list_phrase(const word_list *words)
{
    enum {
        MOST_NAMED = 4
    };
    size_t named = words->count <= MOST_NAMED ? words->count : MOST_NAMED - 1;
    struct text text = {0};
    for (size_t i = 0; i < named; i++) {
        text_format(&text, "%s%s",
                    !i                      ? ""
                    : i + 1 == words->count ? " and "
                                            : ", ",
                    words->items[i]);
    }
    if (named < words->count) {
        text_format(&text, " and %zu others", words->count - named);
    }
    return finish(&text);
}

bool opens_run_of_like_jobs(const struct results *results, size_t job)
{
    if (job == 0 || results->jobs[job].batch != results->jobs[job - 1].batch) {
        return true;
    }
    const struct name *const names[] = {NAME("Rank"),        NAME("Requirements"),
                                        NAME("RequestCpus"), NAME("RequestMemory"),
                                        NAME("RequestDisk"), NAME("RequestGPUs")};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (ad_find(results->jobs[job].ad, names[i]) !=
            ad_find(results->jobs[job - 1].ad, names[i])) {
            return true;
        }
    }
    return false;
}

bool slot_has_room(struct inquiry *inquiry, const struct known_slot *slot, const struct ad *job)
{
    return slot->unclaimed && ad_integer(slot->ad, NAME("Cpus")) > 0 &&
           ads_match(inquiry->evaluator, slot->ad, job);
}
