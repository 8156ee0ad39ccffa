/* How one subsystem looks a knob up: what no file can change, then SUBSYSTEM.KNOB, KNOB, and last
 * HTCondor's default. */
#include "nodes/knob/knob.h"
#include "sim/input/config/view.h"

#include <strings.h>

enum {
    TESTED_SUBSYSTEMS = 9
};

/* The macros that are true for the subsystem in their name alone. */
static const struct name *const *subsystem_tests(void)
{
    static const char *const TEXTS[TESTED_SUBSYSTEMS] = {"IsMaster", "IsCollector", "IsNegotiator",
                                                         "IsSchedd", "IsStartd",    "IsStarter",
                                                         "IsShadow", "IsTool",      "IsSubmit"};
    static const struct name *names[TESTED_SUBSYSTEMS];
    for (size_t index = 0; !names[TESTED_SUBSYSTEMS - 1]; index++) {
        names[index] = name_intern(TEXTS[index]);
    }
    return names;
}

static bool is_subsystem_name(const struct name *name)
{
    return name->key == NAME("SUBSYSTEM")->key || name->key == NAME("LOCALNAME")->key;
}

bool names_the_reader(const struct name *name)
{
    for (size_t index = 0; index < TESTED_SUBSYSTEMS; index++) {
        if (subsystem_tests()[index]->key == name->key) {
            return true;
        }
    }
    return is_subsystem_name(name);
}

static const char *fixed_value(const struct macro_scope *scope, const struct name *name)
{
    const struct lens *lens = scope->context;
    if (is_subsystem_name(name)) {
        return scope->prefix;
    }
    if (lens->own_test && name->key == lens->own_test->key) {
        return "true";
    }
    if (name->key == NAME("FULL_HOSTNAME")->key) {
        return lens->config->full_hostname;
    }
    if (name->key == NAME("HOSTNAME")->key) {
        return lens->config->hostname;
    }
    if (name->key == NAME("UID_DOMAIN")->key || name->key == NAME("FILESYSTEM_DOMAIN")->key) {
        const struct macro *domain = macro_find_name(scope->table, name);
        return domain && !*domain->value ? "$(FULL_HOSTNAME)" : NULL;
    }
    return name->key == NAME("DETECTED_CPUS")->key ? lens->config->detected_cpus : NULL;
}

static const char *default_value(const struct macro_scope *scope, const struct name *name)
{
    (void)scope;
    const struct knob *knob = knob_find(name);
    return knob && !knob->in_code ? knob->default_text : NULL;
}

void lens_set(struct lens *lens, const struct config *config, const struct view *view,
              const char *subsystem)
{
    *lens = (struct lens){.config = config,
                          .scope = {.table = &view->table,
                                    .prefix = string_intern(subsystem),
                                    .fallback = default_value,
                                    .fixed = fixed_value,
                                    .context = lens,
                                    .environment = config->environment,
                                    .random = &lens->random,
                                    .effort_spent = &lens->effort_spent}};
    for (size_t index = 0; index < TESTED_SUBSYSTEMS; index++) {
        if (strcasecmp(subsystem_tests()[index]->text + strlen("Is"), subsystem) == 0) {
            lens->own_test = subsystem_tests()[index];
        }
    }
}

struct location lens_place(const struct lens *lens, const struct name *knob)
{
    const struct macro *macro = macro_definition(&lens->scope, knob);
    return macro ? macro->where : NOWHERE;
}

bool lens_expand(struct lens *lens, const struct name *knob, const char *text, struct text *value,
                 struct error *error)
{
    if (!strchr(text, '$')) {
        text_append(value, text);
        return true;
    }
    /* Each knob has a stream of its own, so its value does not depend on what was asked before. */
    const struct macro *macro = macro_definition(&lens->scope, knob);
    lens->random.state = random_derive(lens->config->seed, macro ? macro->name->text : text, 0);
    return macro_expand(&lens->scope, text, macro ? macro->where : NOWHERE, value, error);
}

bool lens_value(struct lens *lens, const char *knob, struct text *value, struct error *error)
{
    const char *text = macro_lookup(&lens->scope, knob);
    return !text || lens_expand(lens, name_intern(knob), text, value, error);
}
