#include "sim/input/config/template.h"

#include "proto/base/memory.h"
#include "proto/base/spelling.h"

#include <strings.h>

static const struct shelf {
    const char *category;
    const struct template_rule *rules;
} SHELVES[] = {
    {"ROLE", role_rules},
    {"SECURITY", security_rules},
    {"FEATURE", feature_rules},
    {"FEATURE", desktop_feature_rules},
    {"POLICY", desktop_policy_rules},
    {"POLICY", limit_rules},
    {"EXPERIMENTAL", experimental_rules},
    {"UPGRADE", upgrade_rules},
};

/* With a NULL `name`, any rule of the category. */
static const struct template_rule *find_rule(const char *category, const char *name)
{
    for (size_t index = 0; index < COUNT_OF(SHELVES); index++) {
        if (strcasecmp(SHELVES[index].category, category) != 0) {
            continue;
        }
        for (const struct template_rule *rule = SHELVES[index].rules; rule->name; rule++) {
            if (!name || strcasecmp(rule->name, name) == 0) {
                return rule;
            }
        }
    }
    return NULL;
}

static bool exists(const char *category, const char *name)
{
    return find_rule(category, name) != NULL;
}

static const char *nearest(const char *name)
{
    struct suggestion suggestion = {.typed = name};
    const char *category = NULL;
    for (size_t index = 0; index < COUNT_OF(SHELVES); index++) {
        for (const struct template_rule *rule = SHELVES[index].rules; rule->name; rule++) {
            suggestion_offer(&suggestion, rule->name);
            category = suggestion.best == rule->name ? SHELVES[index].category : category;
        }
    }
    return category ? string_format("%s : %s", category, suggestion.best) : NULL;
}

bool has_value(const struct template_use *use, const char *knob)
{
    const char *value = macro_lookup(use->reader->scope, knob);
    return value && *value;
}

void take_effects(struct template_use *use, const struct effect *effects)
{
    for (const struct effect *effect = effects; effect && effect->operation; effect++) {
        const char *knob = template_use_fill(use, effect->knob);
        const char *value = template_use_fill(use, effect->value);
        template_use_set(use, knob,
                         effect->operation == SET ? value : string_format("$(%s) %s", knob, value));
    }
}

static void apply(struct template_use *use)
{
    const struct template_rule *rule = find_rule(use->category, use->name);
    if (template_use_argument_count(use) < rule->fewest_arguments) {
        error_set(use->error, use->where, "template %s needs %zu argument%s", use->title,
                  rule->fewest_arguments, rule->fewest_arguments == 1 ? "" : "s");
        error_set_remedy(use->error, "Put arguments in parentheses after the template's name.");
        use->failed = true;
        return;
    }
    for (size_t index = 0; index < MOST_EFFECT_TABLES; index++) {
        take_effects(use, rule->effects[index]);
    }
    if (rule->compute) {
        rule->compute(use);
    }
    if (rule->incomplete) {
        warnings_format(use->reader->warnings, use->where,
                        "flocksim holds %s of the settings of template %s, so a knob that it sets "
                        "in HTCondor may be unset or differ here",
                        rule->effects[0] ? "only some" : "none", use->title);
    }
}

const struct built_in_templates configuration_templates = {
    .exists = exists, .nearest = nearest, .apply = apply};
