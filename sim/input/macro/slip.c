#include "sim/input/macro/slip.h"

#include "sim/input/file/pasted.h"

static bool has_comment(const char *text)
{
    bool is_quoted = false;
    for (const char *next = text; *next; next++) {
        is_quoted ^= *next == '"';
        if (!is_quoted && *next == '#' && next > text && strchr(" \t", next[-1])) {
            return true;
        }
    }
    return false;
}

void explain_refused_text(const struct macro_scope *scope, const char *written, struct error *error)
{
    if (macro_budget_is_spent(scope)) {
        return;
    }
    struct macro_uses uses = {0};
    struct macro_scope probe = *scope;
    probe.uses = &uses;
    probe.random = NULL;
    struct text expanded = {0};
    struct error ignored;
    const char *text =
        macro_expand(&probe, written, NOWHERE, &expanded, &ignored) ? text_string(&expanded) : written;
    const struct pasted_thing *thing = pasted_thing_in(text, strlen(text), PASTED_PERHAPS);
    if (uses.unset_variable && strstr(error->message, "UNDEFINED")) {
        error_set_remedy(error,
                         "$ENV(%s) gives UNDEFINED, as flocksim reads no real environment. Write "
                         "the value here, or in a scenario give it as `env: {%s: VALUE}`.",
                         uses.unset_variable, uses.unset_variable);
    } else if (thing) {
        error_set_remedy(error, "%s", thing->remedy);
    } else if (has_comment(text)) {
        error_set_remedy(error, "A '#' starts a comment only at the start of a line.");
    }
    ARRAY_FREE(uses.names);
    text_free(&expanded);
}

void warn_of_pasted_value(struct warnings *warnings, const char *name, const char *value,
                          struct location where)
{
    const struct pasted_thing *thing =
        warnings ? pasted_thing_in(value, strlen(value), PASTED_SURELY) : NULL;
    if (thing) {
        struct error warning;
        error_set(&warning, where, "the value of %s holds %s, which HTCondor takes as it stands",
                  name, thing->noun);
        error_set_remedy(&warning, "%s", thing->remedy);
        warnings_add(warnings, &warning);
    }
}
