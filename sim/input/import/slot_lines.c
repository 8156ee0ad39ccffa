/* The lines of configuration that make a startd advertise what a real slot did. */
#include "sim/input/import/steps.h"

#include "nodes/knob/knob.h"
#include "sim/input/import/yaml_text.h"

#include <strings.h>

static const char CONSUMPTION_PREFIX[] = "Consumption";

/* Attributes that a knob of their own sets, and the value that they have without it. */
static const struct published {
    const char *attribute;
    const char *knob; /* NULL if a key of the host's entry sets it. */
    const char *usual;
    enum line_kind kind;
    bool is_text;
} PUBLISHED[] = {
    {"Start", "START", "true", LINE_STARTD, false},
    {"Rank", "RANK", "0.0", LINE_STARTD, false},
    {"SlotWeight", "SLOT_WEIGHT", "Cpus", LINE_GENERAL, false},
    {"MaxJobRetirementTime", "MaxJobRetirementTime", "0", LINE_STARTD, false},
    {"MachineMaxVacateTime", "MachineMaxVacateTime", "10 * 60", LINE_STARTD, false},
    {"Unhibernate", "UNHIBERNATE", "MY.MachineLastMatchTime =!= undefined", LINE_STARTD, false},
    {"HasFileTransfer", "HasFileTransfer", "true", LINE_ADVERTISED, false},
    {"FileSystemDomain", "FILESYSTEM_DOMAIN", "", LINE_GENERAL, true},
    {"UidDomain", "UID_DOMAIN", "", LINE_GENERAL, true},
    {"OpSysAndVer", "OPSYSANDVER", "\"AlmaLinux9\"", LINE_STARTD, true},
    {"OpSysName", "OPSYSNAME", "", LINE_STARTD, true},
    {"OpSysShortName", "OPSYSSHORTNAME", "", LINE_STARTD, true},
    {"OpSysLegacy", "OPSYSLEGACY", "", LINE_STARTD, true},
    {"OpSysMajorVer", "OPSYSMAJORVER", "9", LINE_STARTD, false},
    {"OpSysVer", "OPSYSVER", "", LINE_STARTD, false},
    {"OpSysLongName", "OpSysLongName", "", LINE_ADVERTISED, false},
    {"OpSys", NULL, "", LINE_STARTD, true},
    {"Arch", NULL, "", LINE_STARTD, true},
};

static const struct published *published_as(const struct name *name)
{
    for (size_t i = 0; i < COUNT_OF(PUBLISHED); i++) {
        if (strcasecmp(PUBLISHED[i].attribute, name->text) == 0) {
            return &PUBLISHED[i];
        }
    }
    return NULL;
}

static void add_published(struct survey *survey, const struct published *published,
                          const struct trait_value *value, line_list *lines)
{
    const char *string = value_to_string(value->literal, "");
    if (!published->knob || strcasecmp(value->text, published->usual) == 0 ||
        (published->is_text && (!*string || strchr(string, '\\')))) {
        return;
    }
    lines_set(lines, published->kind, published->knob,
              published->is_text ? without_macros(shown_words(survey, string))
                                 : shown_expression(survey, value->text));
}

static void add_trait(struct survey *survey, const struct trait *trait, line_list *lines)
{
    const struct published *published = published_as(trait->name);
    const struct knob *knob = knob_describe(trait->name);
    const char *name = disguise_attribute(survey->disguise, trait->name->text);
    if (published) {
        add_published(survey, published, trait->value, lines);
    } else if (strncasecmp(name, CONSUMPTION_PREFIX, strlen(CONSUMPTION_PREFIX)) == 0) {
        lines_set(lines, LINE_STARTD, "CONSUMPTION_POLICY", "true");
        lines_set(lines, LINE_STARTD,
                  string_format("CONSUMPTION_%s", name + strlen(CONSUMPTION_PREFIX)),
                  shown_expression(survey, trait->value->text));
    } else if (!survey->disguise &&
               ((knob && knob->type != KNOB_LIMIT && knob->support != KNOB_NO_EFFECT) ||
                name_fits(name, "use if elif else endif include error warning DOLLAR"))) {
        note_name(survey, NOTE_IGNORED, "attributes of slots that have the name of a knob: ", name,
                  "");
    } else if (!survey->advertises_realm || trait->name->key != NAME("Realm")->key) {
        lines_set(lines, LINE_ADVERTISED, name, shown_expression(survey, trait->value->text));
    }
}

/* An emulated machine has no keyboard and no load of its own that would keep its START false. */
static void keep_with_owner(struct survey *survey, line_list *lines)
{
    const struct knob_line *start = lines_find(lines, "START");
    if (!start || strcmp(start->value, "false") != 0) {
        lines_set(lines, LINE_STARTD, "START",
                  start ? string_format("false && (%s)", start->value) : "false");
    }
    lines_set(lines, LINE_STARTD, "IS_OWNER", "true");
    note_count(survey, NOTE_ASSUMED, "slot",
               "in the Owner state will stay in it. To free one, remove IS_OWNER and the `false` "
               "in its START.");
}

void slot_lines_add(struct survey *survey, const struct slot *slot, line_list *lines)
{
    trait_list traits = {0};
    traits_sorted(slot->traits, &traits);
    ARRAY_EACH (trait, traits) {
        if (attribute_is_kept(&survey->slot_attributes, trait->name)) {
            add_trait(survey, trait, lines);
        }
    }
    ARRAY_FREE(traits);
    if (slot->is_with_owner) {
        keep_with_owner(survey, lines);
    }
    if (slot->has_unlike_gpus) {
        note_name(survey, NOTE_ASSUMED, "The GPUs of ", shown_host(survey, slot->host),
                  " are unlike, and have here only the properties that they share, so "
                  "require_gpus may wrongly refuse them. See each with: condor_status -gpus");
    }
    if (slot->is_draining) {
        note_count(survey, NOTE_ASSUMED, "slot",
                   "being drained will keep the START that the dump shows. Settle it by dumping "
                   "again when condor_status -constraint Draining lists nothing.");
    }
}
