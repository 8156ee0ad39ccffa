/* What HTCondor would detect about a host, and what follows from it. The stand-ins for a host of
 * which nothing is known are defaults in the knob table. */
#include "nodes/knob/knob.h"
#include "sim/input/config/view.h"

#include <strings.h>

static const struct consequence {
    const char *knob;
    const char *value; /* NULL for any but the stand-in. */
    const char *other_knob;
    const char *other_value;
} CONSEQUENCES[] = {
    {"OPSYS", NULL, "OPSYSLEGACY", "$(OPSYS)"},
    {"OPSYS", NULL, "OPSYSNAME", "$(OPSYS)"},
    {"OPSYS", NULL, "OPSYSSHORTNAME", "$(OPSYS)"},
    {"OPSYS", NULL, "OPSYSLONGNAME", "$(OPSYS)"},
    {"OPSYS", NULL, "OPSYSANDVER", "$(OPSYS)"},
    {"OPSYS", NULL, "UNAME_OPSYS", "$(OPSYS)"},
    {"OPSYS", NULL, "OPSYSVER", "0"},
    {"OPSYS", NULL, "OPSYSMAJORVER", "0"},
    {"OPSYS", "WINDOWS", "IsWindows", "true"},
    {"OPSYS", "WINDOWS", "OPSYSNAME", "Windows10"},
    {"OPSYS", "WINDOWS", "OPSYSSHORTNAME", "Win10"},
    {"OPSYS", "WINDOWS", "OPSYSLONGNAME", "Windows 10"},
    {"OPSYS", "WINDOWS", "OPSYSANDVER", "WINDOWS1000"},
    {"OPSYS", "WINDOWS", "OPSYSVER", "1000"},
    {"OPSYS", "WINDOWS", "OPSYSMAJORVER", "1000"},
    {"OPSYS", "WINDOWS", "MAX_JOBS_RUNNING", "MIN({($(DETECTED_MEMORY)-200)/10, 2000})"},
    {"ARCH", NULL, "UNAME_ARCH", "$(ARCH)"},
};

static void set_one(struct config *config, const char *knob, const char *value)
{
    struct step step = {
        .kind = STEP_FACT, .knob = string_intern(knob), .source.text = string_intern(value)};
    config_take_step(config, step, NULL);
    if (strcasecmp(knob, "FULL_HOSTNAME") == 0) {
        config->full_hostname = step.source.text;
        set_one(config, "HOSTNAME", name_intern_bytes(value, strcspn(value, "."))->text);
    } else if (strcasecmp(knob, "HOSTNAME") == 0) {
        config->hostname = step.source.text;
    } else if (strcasecmp(knob, "DETECTED_CPUS") == 0) {
        config->detected_cpus = step.source.text;
    }
}

static bool applies(const struct consequence *consequence, const char *knob, const char *value)
{
    if (strcasecmp(consequence->knob, knob) != 0) {
        return false;
    }
    return consequence->value ? strcasecmp(consequence->value, value) == 0
                              : strcasecmp(knob_find(name_intern(knob))->default_text, value) != 0;
}

void config_set_fact(struct config *config, const char *knob, const char *value)
{
    set_one(config, knob, value);
    for (size_t index = 0; index < COUNT_OF(CONSEQUENCES); index++) {
        if (applies(&CONSEQUENCES[index], knob, value)) {
            set_one(config, CONSEQUENCES[index].other_knob, CONSEQUENCES[index].other_value);
        }
    }
}
