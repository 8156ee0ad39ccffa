/* What a daemon is given: its knobs expanded, and checked as HTCondor would check them. */
#include "nodes/knob/knob.h"
#include "sim/input/config/view.h"
#include "sim/input/macro/slip.h"
#include "sim/input/macro/span.h"

#include <float.h>
#include <strings.h>

struct gathering {
    struct lens lens;
    enum daemon daemon;
    struct ad *settings;
    struct text value;    /* Of the knob in hand. */
    struct text standard; /* Its default. */
    struct error *error;
};

static bool is_scalar(const struct knob *knob)
{
    return knob->type == KNOB_INTEGER || knob->type == KNOB_REAL || knob->type == KNOB_BOOLEAN;
}

/* Who is to answer for a bad value. */
struct blame {
    struct location where;    /* Where the knob was set or, for a default, a macro behind it. */
    const struct name *unset; /* The first macro that it refers to and that has no value. */
};

static struct blame blame(struct gathering *gathering, const struct name *name)
{
    struct lens *lens = &gathering->lens;
    struct blame found = {.where = lens_place(lens, name)};
    struct macro_uses uses = {0};
    struct text scratch = {0};
    struct error ignored;
    lens->scope.uses = &uses;
    lens_value(lens, name->text, &scratch, &ignored);
    lens->scope.uses = NULL;
    ARRAY_EACH (used, uses.names) {
        if (!found.where.file) {
            found.where = lens_place(lens, *used);
        }
        if (!found.unset && !macro_lookup(&lens->scope, (*used)->text)) {
            found.unset = *used;
        }
    }
    ARRAY_FREE(uses.names);
    text_free(&scratch);
    return found;
}

static void blame_unset_macro(struct blame culprit, struct error *error)
{
    if (culprit.unset) {
        error_set_remedy(error, "$(%s) is not set anywhere, so it expands to nothing.",
                         culprit.unset->text);
    }
}

static bool check_expression(struct gathering *gathering, const struct name *name, const char *text,
                             struct error *error)
{
    if (knob_expression(text)) {
        return true;
    }
    const struct macro *macro = macro_definition(&gathering->lens.scope, name);
    struct blame culprit = blame(gathering, name);
    expression_parse(text, culprit.where, error);
    if (macro && macro->verbatim && strcmp(macro->value, text) == 0) {
        error_prefix(error, "in %s: ", name->text);
    } else {
        error->where = culprit.where; /* Columns of the expanded text mean nothing in the file. */
        error_prefix(error, "in %s, which expands to '%.200s%s': ", name->text, text,
                     strlen(text) > 200 ? "..." : "");
    }
    if (strchr(text, '#')) {
        error_set_remedy(error, "A '#' starts a comment only at the start of a line.");
    } else if (strstr(text, "$(")) {
        error_set_remedy(error, "HTCondor leaves $(NAME:default) unexpanded if the default holds "
                                "quotes or operators. Put the default in a macro of its own.");
    } else {
        blame_unset_macro(culprit, error);
    }
    return false;
}

static bool check_scalar(struct gathering *gathering, const struct name *name,
                         const struct knob *knob, const char *text)
{
    static const char *const WANTED[] = {
        [KNOB_INTEGER] = "a whole number", [KNOB_REAL] = "a number", [KNOB_BOOLEAN] = "a boolean"};
    struct error *error = gathering->error;
    struct value value = knob_value(knob->type, text);
    if (value.type == VALUE_ERROR) {
        struct blame culprit = blame(gathering, name);
        error_set(error, culprit.where, "%s must be %s, not '%s'", name->text, WANTED[knob->type],
                  text);
        error_set_remedy(error, "Write %s, and put any comment on a line of its own.",
                         knob->type == KNOB_BOOLEAN ? "true or false" : "it without a unit");
        blame_unset_macro(culprit, error);
        return false;
    }
    bool ranged = knob->lowest < knob->highest;
    double widest = knob->type == KNOB_INTEGER ? INT32_MAX : DBL_MAX;
    double lowest = ranged ? knob->lowest : -widest - 1;
    double highest = ranged && knob->highest < widest ? knob->highest : widest;
    double number = value_to_real(value, 0);
    if (number >= lowest && number <= highest) {
        return true;
    }
    error_set(error, blame(gathering, name).where, "%s is out of range: '%s'", name->text, text);
    error_set_remedy(error, "Make it %s %.10g.", number < lowest ? "at least" : "at most",
                     number < lowest ? lowest : highest);
    return false;
}

/* Whether ignoring this value of an unmodelled knob changes nothing. */
static bool is_harmless(const struct knob *knob, const char *value, const char *standard)
{
    if (strcasecmp(value, standard) == 0 ||
        (knob->harmless && strcasecmp(value, knob->harmless) == 0)) {
        return true;
    }
    if (knob->type == KNOB_TEXT) {
        return false;
    }
    enum knob_type type = is_scalar(knob) ? knob->type : KNOB_REAL;
    struct value given = knob_value(type, value);
    struct value usual = knob_value(type, standard);
    return given.type != VALUE_ERROR && usual.type != VALUE_ERROR &&
           value_to_real(given, 0) == value_to_real(usual, 0);
}

static bool expand_default(struct gathering *gathering, const struct name *name,
                           const struct knob *knob, struct text *out)
{
    text_truncate(out, 0);
    return !knob->default_text ||
           lens_expand(&gathering->lens, name, knob->default_text, out, gathering->error);
}

static void warn_if_unmodelled(struct gathering *gathering, const struct name *name,
                               const struct knob *knob)
{
    const struct macro *macro = macro_definition(&gathering->lens.scope, name);
    if (knob->support != KNOB_UNMODELLED || !macro || macro->detected ||
        (expand_default(gathering, name, knob, &gathering->standard) &&
         is_harmless(knob, span_intern(span_trim(span_of(text_string(&gathering->value)))),
                     text_string(&gathering->standard)))) {
        return;
    }
    warnings_format(gathering->lens.config->warnings, macro->where,
                    "%s%s%s is not modelled, so a real pool may place jobs differently", name->text,
                    macro->template ? " of template " : "", macro->template ? macro->template : "");
}

static bool gather_value(struct gathering *gathering, const struct name *name,
                         const struct knob *knob)
{
    struct text *value = &gathering->value;
    text_truncate(value, 0);
    const char *raw = macro_lookup(&gathering->lens.scope, name->text);
    if (raw && !lens_expand(&gathering->lens, name, raw, value, gathering->error)) {
        return false;
    }
    bool empty = !*skip_blanks(text_string(value));
    if (empty) {
        text_truncate(value, 0);
    }
    /* An emptied SLOT_TYPE_<n>_KNOB leaves KNOB in force, so it takes no default. */
    if (empty && (!raw || is_scalar(knob)) && knob_find(name) &&
        !expand_default(gathering, name, knob, value)) {
        return false;
    }
    const char *text = text_string(value);
    if (*text && ((is_scalar(knob) && !check_scalar(gathering, name, knob, text)) ||
                  (knob->type == KNOB_EXPRESSION &&
                   !check_expression(gathering, name, text, gathering->error)))) {
        return false;
    }
    ad_set(gathering->settings, name, STRING_VALUE(text));
    warn_if_unmodelled(gathering, name, knob);
    return true;
}

/* Takes a knob that the daemon reads. */
static bool gather_knob(struct gathering *gathering, const struct name *name,
                        const struct knob *knob)
{
    const struct inspector *inspector = gathering->lens.config->inspector;
    const struct macro_scope *scope = &gathering->lens.scope;
    if (gather_value(gathering, name, knob)) {
        return true;
    }
    const char *written = macro_lookup(scope, name->text);
    explain_refused_text(scope, written ? written : "", gathering->error);
    if (!inspector || macro_budget_is_spent(scope)) {
        return false;
    }
    inspector->refused(inspector->context, gathering->error);
    bool has_default = expand_default(gathering, name, knob, &gathering->value);
    ad_set(gathering->settings, name,
           STRING_VALUE(has_default ? text_string(&gathering->value) : ""));
    return true;
}

static bool daemon_reads(const struct gathering *gathering, const struct knob *knob)
{
    return knob && knob->readers & DAEMON_BIT(gathering->daemon);
}

/* SUBSYSTEM.KNOB is KNOB to the daemon of that name. */
static const struct name *own_name(const struct gathering *gathering, const struct name *name)
{
    const char *dot = strchr(name->text, '.');
    bool is_own = dot && span_is(span_between(name->text, dot), gathering->lens.scope.prefix);
    return is_own ? name_intern(dot + 1) : name;
}

static bool gather_set_macros(struct gathering *gathering)
{
    ARRAY_EACH (macro, gathering->lens.scope.table->macros) {
        const struct name *name = own_name(gathering, macro->name);
        const struct knob *knob = knob_describe(name);
        if (daemon_reads(gathering, knob) && knob->type != KNOB_LIMIT) {
            if (!gather_knob(gathering, name, knob)) {
                return false;
            }
            continue;
        }
        /* The macros in a transform are the schedd's to expand, job by job. */
        if (knob && knob == knob_describe(NAME("JOB_TRANSFORM_Any"))) {
            const char *raw = macro_lookup(&gathering->lens.scope, name->text);
            ad_set(gathering->settings, name, STRING_VALUE(raw ? raw : ""));
            continue;
        }
        /* The daemon may never look at this one, so a mistake in it does no harm. */
        text_truncate(&gathering->value, 0);
        if (lens_value(&gathering->lens, name->text, &gathering->value, gathering->error)) {
            ad_set(gathering->settings, name, STRING_VALUE(text_string(&gathering->value)));
        } else if (macro_budget_is_spent(&gathering->lens.scope)) {
            return false;
        }
        if (daemon_reads(gathering, knob)) {
            warn_if_unmodelled(gathering, name, knob);
        }
    }
    return true;
}

static bool gather_dependent_defaults(struct gathering *gathering)
{
    static ARRAY(const struct knob *) dependent;
    size_t count = 0;
    const struct knob *knobs = dependent.count ? NULL : knob_list(&count);
    for (size_t index = 0; index < count; index++) {
        if (knobs[index].readers && knobs[index].default_text &&
            strstr(knobs[index].default_text, "$(")) {
            ARRAY_PUSH(dependent, &knobs[index]);
        }
    }
    ARRAY_EACH (knob, dependent) {
        const struct name *name = name_intern((*knob)->name);
        if (daemon_reads(gathering, *knob) && !ad_find(gathering->settings, name) &&
            !gather_knob(gathering, name, *knob)) {
            return false;
        }
    }
    return true;
}

/* A startd reads the macros that STARTD_ATTRS names, and leaves out any that does not parse. */
static bool gather_advertised(struct gathering *gathering, const char *macro_name)
{
    const struct name *name = name_intern(macro_name);
    text_truncate(&gathering->value, 0);
    if (!lens_value(&gathering->lens, macro_name, &gathering->value, gathering->error)) {
        return false;
    }
    const char *text = text_string(&gathering->value);
    if (*skip_blanks(text)) {
        struct error problem;
        ad_set(gathering->settings, name, STRING_VALUE(text));
        if (!check_expression(gathering, name, text, &problem)) {
            error_set_remedy(&problem, "The startd will not advertise it. A string needs quotes.");
            warnings_add(gathering->lens.config->warnings, &problem);
        }
    }
    return true;
}

static bool gather_startd_attributes(struct gathering *gathering)
{
    word_list names = {0};
    size_t count = 0;
    const struct attribute *settings = ad_layer(gathering->settings, &count);
    for (size_t index = 0; index < count; index++) {
        const struct knob *knob = knob_describe(settings[index].name);
        if (knob && (knob == knob_find(NAME("STARTD_ATTRS")) ||
                     knob == knob_describe(NAME("SLOT1_STARTD_ATTRS")))) {
            word_list_split(&names, settings[index].value.string);
        }
    }
    bool fine = true;
    for (size_t index = 0; fine && index < names.count; index++) {
        fine = gather_advertised(gathering, names.items[index]);
    }
    ARRAY_FREE(names);
    return fine;
}

const struct ad *config_settings(const struct config *config, enum daemon daemon,
                                 struct error *error)
{
    struct gathering gathering = {.daemon = daemon, .settings = ad_create(NULL), .error = error};
    bool fine = config_focus(config, daemon_subsystem(daemon), &gathering.lens, error) &&
                gather_set_macros(&gathering) && gather_dependent_defaults(&gathering) &&
                (daemon != DAEMON_STARTD || gather_startd_attributes(&gathering));
    text_free(&gathering.value);
    text_free(&gathering.standard);
    if (!fine) {
        ad_release(gathering.settings);
        return NULL;
    }
    return gathering.settings;
}
