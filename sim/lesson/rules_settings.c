/* The parts that a lesson may set free: knobs, and the attributes of jobs. */
#include "sim/lesson/rules.h"

#include "nodes/knob/settings.h"

#include <fnmatch.h>
#include <strings.h>

/* Submitting makes Requirements several lines long, and a change in them hard to spot. */
enum {
    LONGEST_VALUES_QUOTED = 80
};

/* With these a startd claims other hardware than it has, or counts a job as smaller than it is. */
static const char *const HARDWARE[] = {
    "NUM_CPUS",
    "COUNT_HYPERTHREAD_CPUS",
    "DETECTED_*",
    "RESERVED_*",
    "MACHINE_RESOURCE_*",
    "MODIFY_REQUEST_EXPR_*",
    "CONSUMPTION_@(CPUS|MEMORY|DISK|GPUS)",
    /* Attributes of a slot, which STARTD_ATTRS would let a macro replace. */
    "?(Total?(Slot))@(Cpus|Memory|Disk|GPUs)",
    "Mips",
    "KFlops",
    "OpSys*",
    "Arch",
    "Realm",
    "Machine",
    "Name",
};

/* A knob that is set for some slots only, as SLOT2_START or SLOT_TYPE_1_START, counts as itself. */
static const char *without_slot_prefix(const char *knob)
{
    if (fnmatch("SLOT?(_TYPE_)+([0-9])_*", knob, FNM_CASEFOLD | FNM_EXTMATCH) != 0) {
        return knob;
    }
    return strchr(strpbrk(knob, "0123456789"), '_') + 1;
}

static bool is_hardware(const char *knob)
{
    for (size_t i = 0; i < COUNT_OF(HARDWARE); i++) {
        if (fnmatch(HARDWARE[i], without_slot_prefix(knob), FNM_CASEFOLD | FNM_EXTMATCH) == 0) {
            return true;
        }
    }
    return false;
}

static bool fits_any(const word_list *patterns, const char *name)
{
    ARRAY_EACH (pattern, *patterns) {
        if (fnmatch(*pattern, name, FNM_CASEFOLD) == 0) {
            return true;
        }
    }
    return false;
}

static bool lists_knob(const word_list *patterns, const char *knob)
{
    return fits_any(patterns, knob) || fits_any(patterns, without_slot_prefix(knob));
}

static const char *value_of(const struct ad *settings, const char *knob)
{
    const char *text = setting_text(settings, knob);
    return text ? text : "";
}

static bool same_value(const struct ad *one, const struct ad *other, const char *knob)
{
    return strcmp(value_of(one, knob), value_of(other, knob)) == 0;
}

/* One daemon's settings at one moment, in the exercise and in the answer. */
struct settings_pair {
    const char *host;
    const struct ad *given;
    const struct ad *answered;
    const struct ad *before_event; /* The exercise's, if a reconfig event made `given`. */
};

static const char *breach_of_knob(const struct freedom *freedom, const struct settings_pair *pair,
                                  const char *knob)
{
    if (same_value(pair->given, pair->answered, knob)) {
        return NULL;
    }
    const char *reason = NULL;
    if (is_hardware(knob)) {
        reason = "That amounts to other hardware, and the hardware is given.";
    } else if (pair->before_event && !same_value(pair->before_event, pair->given, knob)) {
        reason = "A reconfig event sets it, and the pool has to cope with what happens to it.";
    } else if (lists_knob(&freedom->fixed_knobs, knob) || !lists_knob(&freedom->knobs, knob)) {
        reason = "That is not yours to change in this exercise.";
    }
    return reason ? string_format("It changes %s on %s. %s", knob, pair->host, reason) : NULL;
}

static const char *breach_of_settings(const struct freedom *freedom,
                                      const struct settings_pair *pair)
{
    attribute_list knobs = {0};
    ad_list_attributes(pair->answered, &knobs);
    ad_list_attributes(pair->given, &knobs);
    const char *breach = NULL;
    for (size_t i = 0; !breach && i < knobs.count; i++) {
        breach = breach_of_knob(freedom, pair, knobs.items[i]->name->text);
    }
    ARRAY_FREE(knobs);
    return breach;
}

static const char *breach_of_setup(const struct freedom *freedom, const char *host,
                                   const struct host_setup *given,
                                   const struct host_setup *answered,
                                   const struct host_setup *before_event)
{
    const char *breach = NULL;
    for (enum daemon daemon = 0; !breach && daemon < DAEMON_COUNT; daemon++) {
        struct settings_pair pair = {host, given->settings[daemon], answered->settings[daemon],
                                     before_event ? before_event->settings[daemon] : NULL};
        breach = pair.given ? breach_of_settings(freedom, &pair) : NULL;
    }
    return breach;
}

static const struct host_setup *setup_before(const struct scenario *scenario, size_t event_index)
{
    size_t host = scenario->events.items[event_index].host;
    while (event_index--) {
        const struct scenario_event *event = &scenario->events.items[event_index];
        if (event->kind == EVENT_RECONFIG && event->host == host) {
            return &event->setup;
        }
    }
    return &scenario->hosts.items[host].setup;
}

const char *breach_of_knobs(const struct freedom *freedom, const struct scenario *start,
                            const struct scenario *answer)
{
    const char *breach = NULL;
    for (size_t i = 0; !breach && i < start->hosts.count; i++) {
        const struct scenario_host *host = &start->hosts.items[i];
        breach =
            breach_of_setup(freedom, host->name, &host->setup, &answer->hosts.items[i].setup, NULL);
    }
    for (size_t i = 0; !breach && i < start->events.count; i++) {
        const struct scenario_event *event = &start->events.items[i];
        if (event->kind == EVENT_RECONFIG) {
            breach = breach_of_setup(freedom, start->hosts.items[event->host].name, &event->setup,
                                     &answer->events.items[i].setup, setup_before(start, i));
        }
    }
    return breach;
}

static const char *attribute_text(const struct ad *job, const struct name *name)
{
    const struct attribute *attribute = ad_find(job, name);
    struct text text = {0};
    if (attribute) {
        attribute_unparse(attribute, &text);
    }
    const char *interned = string_intern(attribute ? text_string(&text) : "undefined");
    text_free(&text);
    return interned;
}

static const char *breach_of_job(const struct freedom *freedom, const struct job_result *given,
                                 const struct job_result *answered)
{
    attribute_list attributes = {0};
    ad_list_attributes(given->ad, &attributes);
    ad_list_attributes(answered->ad, &attributes);
    const char *breach = NULL;
    for (size_t i = 0; !breach && i < attributes.count; i++) {
        const struct name *name = attributes.items[i]->name;
        const char *before = attribute_text(given->ad, name);
        const char *after = attribute_text(answered->ad, name);
        if (strcasecmp(before, after) != 0 && !fits_any(&freedom->job_attributes, name->text)) {
            const char *values = strlen(before) + strlen(after) <= LONGEST_VALUES_QUOTED
                                     ? string_format(" from `%s` to `%s`", before, after)
                                     : "";
            breach = string_format(
                "It changes %s of job %d.%d%s. What the jobs need and wish for is given.",
                name->text, given->cluster, given->proc, values);
        }
    }
    ARRAY_FREE(attributes);
    return breach;
}

void rules_check_jobs(const struct freedom *freedom, const struct results *start,
                      const struct results *answer, word_list *breaches)
{
    for (size_t number = 0; number < start->index.job_count && number < answer->index.job_count;
         number++) {
        const struct job_result *given = &start->jobs[number];
        const struct job_result *answered = &answer->jobs[number];
        if (!given->ad || !answered->ad || given->model != number) {
            continue; /* `keep_idle` adds such jobs, as copies of those that are compared. */
        }
        const char *breach = breach_of_job(freedom, given, answered);
        /* A job that is put aside no longer counts as waiting, which would flatter the figures. */
        if (!breach && (answered->removed || answered->held) && !given->removed && !given->held) {
            breach = string_format("It has job %d.%d %s. The work is given.", given->cluster,
                                   given->proc, answered->removed ? "removed" : "put on hold");
        }
        if (breach) {
            ARRAY_PUSH(*breaches, breach);
            return;
        }
    }
}

static const char *listed(const word_list *words)
{
    const char *list = "";
    for (size_t i = 0; i < words->count; i++) {
        const char *joint = i + 1 == words->count ? " and " : ", ";
        list = string_format("%s%s%s", list, i ? joint : "", words->items[i]);
    }
    return list;
}

const char *freedom_phrase(const struct freedom *freedom)
{
    const char *knobs = word_list_contains(&freedom->knobs, "*") ? "any host's configuration"
                                                                 : listed(&freedom->knobs);
    if (*knobs && freedom->fixed_knobs.count) {
        knobs = string_format("%s, except %s", knobs, listed(&freedom->fixed_knobs));
    }
    const char *jobs = freedom->job_attributes.count
                           ? string_format("the jobs' %s", listed(&freedom->job_attributes))
                           : "";
    return string_format("You may change %s%s%s. All else must stay as it is.",
                         *knobs || *jobs ? knobs : "nothing", *knobs && *jobs ? "; and " : "",
                         jobs);
}
