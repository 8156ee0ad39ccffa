/* What `use CATEGORY : NAME` leaves in the knobs, as condor_config_val shows it. */
#pragma once

#include "sim/input/macro/template_use.h"

extern const struct built_in_templates configuration_templates;

/* The rest is shared by this folder's template files. */

/* Both texts may name arguments, as template_use_fill allows. */
struct effect {
    enum {
        EFFECT_END, /* Of a table. */
        SET,
        APPEND, /* To the knob's earlier value, after a space. */
    } operation;
    const char *knob;
    const char *value;
};

#define EFFECTS(...) ((const struct effect[]){__VA_ARGS__, {0}})

enum {
    MOST_EFFECT_TABLES = 4
};

struct template_rule {
    const char *name;                                 /* NULL ends a table. */
    const struct effect *effects[MOST_EFFECT_TABLES]; /* Taken in order... */
    void (*compute)(struct template_use *use);        /* ...and then this, if there is one. */
    size_t fewest_arguments;
    bool incomplete; /* HTCondor sets more than this. */
};

extern const struct template_rule role_rules[], security_rules[], feature_rules[],
    experimental_rules[], upgrade_rules[], limit_rules[], desktop_policy_rules[],
    desktop_feature_rules[];

void take_effects(struct template_use *use, const struct effect *effects);
/* Whether the knob is neither unset nor empty so far. */
bool has_value(const struct template_use *use, const char *knob);
