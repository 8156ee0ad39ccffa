/* The templates behind `use CATEGORY : NAME`. Their texts are in template_*.c. */
#pragma once

struct template_text {
    const char *name; /* NULL ends a table. */
    const char *statements;
};

extern const struct template_text role_templates[], feature_templates[], policy_templates[],
    security_templates[], experimental_templates[], upgrade_templates[];

/* The template's statements; NULL if there is none. With a NULL `name`, any text if the category
 * exists. Both ignore case. */
const char *template_find(const char *category, const char *name);
/* The `CATEGORY : NAME` that was probably meant, interned; NULL if none is close. */
const char *template_nearest(const char *name);
