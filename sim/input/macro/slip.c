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

/* Expands without leaving a trace. The result is interned, or `written` if that fails. */
static const char *probe(const struct macro_scope *scope, const char *written,
                         const char **unset_variable)
{
    struct macro_uses uses = {0};
    struct macro_scope quiet = *scope;
    quiet.uses = &uses;
    quiet.random = NULL;
    struct text expanded = {0};
    struct error ignored;
    if (macro_expand(&quiet, written, NOWHERE, &expanded, &ignored)) {
        written = string_intern(text_string(&expanded));
    }
    *unset_variable = uses.unset_variable;
    ARRAY_FREE(uses.names);
    text_free(&expanded);
    return written;
}

static const char *unset_cause(const char *variable)
{
    return string_format("$ENV(%s) gives UNDEFINED, as flocksim reads no real environment",
                         variable);
}

static const char *unset_remedy(const char *variable)
{
    return string_format("Write the value here, or in a scenario give it as `env: {%s: VALUE}`.",
                         variable);
}

void explain_refused_text(const struct macro_scope *scope, const char *written, struct error *error)
{
    if (macro_budget_is_spent(scope)) {
        return;
    }
    const char *unset = NULL;
    const char *text = probe(scope, written, &unset);
    const struct pasted_thing *thing = pasted_thing_in(text, strlen(text), PASTED_PERHAPS);
    if (unset && strstr(error->message, "UNDEFINED")) {
        error_set_remedy(error, "%s. %s", unset_cause(unset), unset_remedy(unset));
    } else if (thing) {
        error_set_remedy(error, "%s", thing->remedy);
    } else if (has_comment(text)) {
        error_set_remedy(error, "A '#' starts a comment only at the start of a line.");
    }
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

void warn_of_unset_variable(struct warnings *warnings, const struct macro_scope *scope,
                            const char *written, struct location where)
{
    const char *unset = NULL;
    if (warnings && strstr(written, "$ENV(")) {
        probe(scope, written, &unset);
    }
    if (unset) {
        struct error warning;
        error_set(&warning, where, "%s", unset_cause(unset));
        error_set_remedy(&warning, "%s", unset_remedy(unset));
        warnings_add(warnings, &warning);
    }
}
