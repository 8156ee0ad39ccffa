#include "sim/engine/whole_ads.h"

#include "nodes/knob/knob.h"
#include "nodes/knob/settings.h"
#include "nodes/node/lean_ads.h"

#include <strings.h>

static bool any_setting_needs(const struct ad *settings)
{
    size_t count = 0;
    const struct attribute *knobs = settings ? ad_layer(settings, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (needs_whole_ads(knob_expression(value_to_string(knobs[i].value, "")))) {
            return true;
        }
    }
    return false;
}

/* The default PREEMPTION_RANK reads the clock of any job that could be preempted. A slot knows by
 * itself whether its RANK allows that. */
static bool may_preempt_by_priority(const struct ad *settings)
{
    const char *requirements = setting_text(settings, "PREEMPTION_REQUIREMENTS");
    return !requirements || strcasecmp(requirements, "false") != 0;
}

/* The defrag daemon reads the cost of a drain, and a transform can write any expression. */
static bool setup_needs(const struct host_setup *setup)
{
    const struct ad *const *settings = setup->settings;
    bool needs =
        settings[DAEMON_DEFRAG] ||
        (settings[DAEMON_SCHEDD] && setting_text(settings[DAEMON_SCHEDD], "JOB_TRANSFORM_NAMES")) ||
        (settings[DAEMON_NEGOTIATOR] && may_preempt_by_priority(settings[DAEMON_NEGOTIATOR]));
    for (size_t daemon = 0; !needs && daemon < DAEMON_COUNT; daemon++) {
        needs = any_setting_needs(settings[daemon]);
    }
    return needs;
}

static bool job_needs(const struct ad *job)
{
    attribute_list attributes = {0};
    ad_list_attributes(job, &attributes);
    bool needs = false;
    ARRAY_EACH (attribute, attributes) {
        needs = needs || needs_whole_ads((*attribute)->expression);
    }
    ARRAY_FREE(attributes);
    return needs;
}

static bool submission_needs(const struct submission *submission)
{
    const struct ad *last_shared = NULL;
    ARRAY_EACH (job, submission->jobs) {
        if (ad_parent(job->ad) != last_shared && job_needs(job->ad)) {
            return true;
        }
        last_shared = ad_parent(job->ad);
    }
    return false;
}

bool scenario_needs_whole_ads(const struct scenario *scenario)
{
    bool needs = false;
    ARRAY_EACH (host, scenario->hosts) {
        needs = needs || setup_needs(&host->setup);
    }
    ARRAY_EACH (event, scenario->events) {
        needs = needs || setup_needs(&event->setup);
    }
    ARRAY_EACH (submission, scenario->submissions) {
        needs = needs || submission_needs(&submission->submitted);
    }
    return needs;
}
