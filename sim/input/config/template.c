#include "sim/input/config/template.h"

#include "proto/base/memory.h"
#include "proto/base/name.h"
#include "proto/base/spelling.h"
#include "proto/base/text.h"

#include <strings.h>

static const struct category {
    const char *name;
    const struct template_text *templates;
} CATEGORIES[] = {
    {"ROLE", role_templates},
    {"FEATURE", feature_templates},
    {"POLICY", policy_templates},
    {"SECURITY", security_templates},
    {"EXPERIMENTAL", experimental_templates},
    {"UPGRADE", upgrade_templates},
};

const char *template_find(const char *category, const char *name)
{
    for (size_t index = 0; index < COUNT_OF(CATEGORIES); index++) {
        if (strcasecmp(CATEGORIES[index].name, category) != 0) {
            continue;
        }
        for (const struct template_text *row = CATEGORIES[index].templates; row->name; row++) {
            if (!name || strcasecmp(row->name, name) == 0) {
                return row->statements;
            }
        }
    }
    return NULL;
}

const char *template_nearest(const char *name)
{
    struct suggestion suggestion = {.typed = name};
    const char *category = NULL;
    for (size_t index = 0; index < COUNT_OF(CATEGORIES); index++) {
        for (const struct template_text *row = CATEGORIES[index].templates; row->name; row++) {
            suggestion_offer(&suggestion, row->name);
            category = suggestion.best == row->name ? CATEGORIES[index].name : category;
        }
    }
    if (!category) {
        return NULL;
    }
    struct text both = {0};
    text_format(&both, "%s : %s", category, suggestion.best);
    const char *interned = string_intern(text_string(&both));
    text_free(&both);
    return interned;
}
