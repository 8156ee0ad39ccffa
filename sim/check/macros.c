/* Goes through the macros of each host and each submit description, and notes what they set, what
 * they refer to, and which are expressions. Nothing is judged until all have been seen. */
#include "nodes/knob/knob.h"
#include "sim/check/state.h"

#include <ctype.h>

enum {
    MOST_PIECES = 200,
    MOST_VARIANTS = 20, /* Of one line, which may expand differently on every host. */
};

/* Which ads MY and TARGET are. The first row that fits counts. */
struct role {
    const char *names;
    enum side my;
    enum side target;
};

static const struct role KNOB_ROLES[] = {
    {"*MODIFY_REQUEST_EXPR_* DEFAULT_RANK* APPEND_* JOB_DEFAULT_REQUEST*", SIDE_JOB, SIDE_SLOT},
    {"NEGOTIATOR_P*_JOB_RANK PREEMPTION_* *DRAINING_START_EXPR", SIDE_SLOT, SIDE_JOB},
    {"DEFRAG_* ROOSTER_* NEGOTIATOR_SLOT_*", SIDE_SLOT, SIDE_SLOT},
    {"NEGOTIATOR_JOB_CONSTRAINT SYSTEM_PERIODIC_*", SIDE_JOB, SIDE_JOB},
};

static const struct role COMMAND_ROLES[] = {
    {"rank preferences requirements request_* MY.*", SIDE_JOB, SIDE_SLOT},
    {"periodic_hold periodic_release periodic_remove on_exit_hold on_exit_remove", SIDE_JOB,
     SIDE_OTHER},
};

static const struct role STARTD_ROLE = {"", SIDE_SLOT, SIDE_JOB};
static const struct role OTHER_ROLE = {"", SIDE_OTHER, SIDE_OTHER};

struct survey {
    struct check *check;
    struct macro_scope scope;
    size_t effort_spent;
    enum daemon daemon;
    const struct source *description; /* NULL for a configuration. */
    bool is_read;                     /* The value of the macro in hand decides something here. */
};

typedef ARRAY(const struct macro *) macro_list;

/* Finds the next $(NAME) or $(NAME:default), and moves `*text` into it. $$(NAME) is the
 * matchmaker's business, and a name that is made from other macros cannot be seen. */
static const char *next_reference(const char **text, bool *has_default)
{
    for (const char *at = strstr(*text, "$("); at; at = strstr(at + 1, "$(")) {
        const char *end = at + 2;
        while (isalnum((unsigned char)*end) || *end == '_' || *end == '.') {
            end++;
        }
        if (end > at + 2 && (*end == ')' || *end == ':') && (at == *text || at[-1] != '$')) {
            *has_default = *end == ':';
            *text = *has_default ? end + strcspn(end, ")") : end;
            return name_intern_bytes(at + 2, (size_t)(end - at - 2))->text;
        }
    }
    return NULL;
}

static struct assignment assignment_of(const struct survey *survey, const struct macro *macro)
{
    return (struct assignment){macro->name->text, macro->where, survey->description != NULL, false};
}

static void note_undefined(struct survey *survey, const struct macro *holder, const char *name)
{
    bool matters = survey->is_read;
    if (!holder->template && check_first_time(survey->check, "undefined %s %s %d",
                                              check_line_key(holder->where), name, matters)) {
        ARRAY_PUSH(survey->check->undefined,
                   (struct undefined_use){name, assignment_of(survey, holder), matters});
    }
}

static void reach(macro_list *reached, const struct macro *macro)
{
    ARRAY_EACH (earlier, *reached) {
        if (*earlier == macro) {
            return;
        }
    }
    if (reached->count < MOST_PIECES) {
        ARRAY_PUSH(*reached, macro);
    }
}

/* Lists the macro and all those that its expansion goes through. */
static void follow(struct survey *survey, const struct macro *macro, macro_list *reached)
{
    ARRAY_PUSH(*reached, macro);
    for (size_t i = 0; i < reached->count; i++) {
        const struct macro *holder = reached->items[i];
        const char *text = holder->value;
        const char *name = NULL;
        bool has_default = false;
        bool is_unsure = !survey->check->scenario && strstr(text, "$ENV(");
        while ((name = next_reference(&text, &has_default))) {
            name_set_add(&survey->check->referenced, name);
            const struct macro *next = macro_definition(&survey->scope, name_intern(name));
            if (next) {
                reach(reached, next);
            } else if (!has_default && !macro_lookup(&survey->scope, name)) {
                note_undefined(survey, holder, name);
                is_unsure |= survey->check->lacks_files;
            }
        }
        if (is_unsure) {
            name_set_add(&survey->check->unsure_lines, check_line_key(macro->where));
        }
    }
}

/* Interned. Empty if it cannot be expanded, which whoever needs the value reports. */
static const char *expanded(const struct survey *survey, const struct macro *macro)
{
    struct text value = {0};
    struct error ignored;
    bool fine = macro_expand(&survey->scope, macro->value, macro->where, &value, &ignored);
    const char *kept = string_intern(fine ? text_string(&value) : "");
    text_free(&value);
    return kept;
}

static bool is_new_variant(struct survey *survey, const struct macro *macro, const char *text)
{
    const char *line =
        string_format("%s %s %d", check_line_key(macro->where), macro->name->text, survey->is_read);
    if (!check_first_time(survey->check, "formula %s %s", line, text)) {
        return false;
    }
    for (int variant = 0; variant < MOST_VARIANTS; variant++) {
        if (check_first_time(survey->check, "variant %d %s", variant, line)) {
            return true;
        }
    }
    return false;
}

static void add_formula(struct survey *survey, const struct macro *macro, const struct role *role,
                        bool is_custom_attribute)
{
    macro_list reached = {0};
    follow(survey, macro, &reached);
    const char *text = expanded(survey, macro);
    if (!macro->template && is_new_variant(survey, macro, text) && knob_expression(text)) {
        struct formula formula = {macro->name->text,
                                  knob_expression(text),
                                  role->my,
                                  role->target,
                                  is_custom_attribute,
                                  survey->is_read,
                                  .description = survey->description};
        ARRAY_EACH (piece, reached) {
            ARRAY_PUSH(formula.pieces,
                       (struct piece){string_intern((*piece)->value), (*piece)->where});
        }
        ARRAY_PUSH(survey->check->formulas, formula);
    }
    ARRAY_FREE(reached);
}

static const struct role *find_role(const struct role *roles, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (name_fits(name, roles[i].names)) {
            return &roles[i];
        }
    }
    return NULL;
}

static void note_assignment(struct survey *survey, const struct macro *macro)
{
    struct check *check = survey->check;
    macro_list reached = {0};
    follow(survey, macro, &reached);
    ARRAY_FREE(reached);
    if (check_first_time(check, "set %s %s", check_line_key(macro->where), macro->name->text)) {
        name_set_add_words(&check->mentioned, macro->value);
        const struct knob *knob = knob_find(macro->name);
        struct assignment assignment = assignment_of(survey, macro);
        assignment.keeps_default =
            strcmp(macro->value, knob && knob->default_text ? knob->default_text : "") == 0;
        if (!macro->template) {
            ARRAY_PUSH(check->assignments, assignment);
        }
    }
}

/* The knobs that put attributes into ads that may not exist at time 0, or that we cannot see. */
static void note_added_attributes(struct survey *survey, const struct macro *macro,
                                  const char *name)
{
    struct check *check = survey->check;
    struct population *slots = &check->populations[SIDE_SLOT];
    if (name_fits(name, "JOB_TRANSFORM_* *SUBMIT_ATTRS SUBMIT_EXPRS")) {
        name_set_add_words(&check->populations[SIDE_JOB].attributes, expanded(survey, macro));
    } else if (name_fits(name, "STARTD_CRON_JOBLIST MACHINE_RESOURCE_INVENTORY_*")) {
        slots->is_complete &= macro->template != NULL;
    } else if (name_fits(name, "*STARTD_*ATTRS STARTD_*EXPRS")) {
        word_list names = {0};
        word_list_split(&names, expanded(survey, macro));
        ARRAY_EACH (attribute, names) {
            name_set_add(&check->referenced, *attribute);
            const struct macro *value = macro_definition(&survey->scope, name_intern(*attribute));
            /* A name that is listed but never set is still an attribute that somebody expects. */
            name_set_add(&slots->attributes, *attribute);
            if (value && survey->daemon == DAEMON_STARTD) {
                survey->is_read = true;
                add_formula(survey, value, &STARTD_ROLE, true);
                check_note_value(check, *attribute,
                                 evaluate(check->evaluator,
                                          knob_expression(expanded(survey, value)), NULL, NULL));
            }
        }
        ARRAY_FREE(names);
    }
}

static void survey_knob(struct survey *survey, const struct macro *macro)
{
    const char *dot = strrchr(macro->name->text, '.');
    const struct name *name = dot ? name_intern(dot + 1) : macro->name;
    name_set_add(&survey->check->defined, name->text);
    const struct knob *knob = knob_describe(name);
    daemon_set readers = knob && knob->readers ? knob->readers : DAEMON_BIT(DAEMON_SCHEDD);
    bool is_read = knob && (readers & DAEMON_BIT(survey->daemon)) &&
                   macro_definition(&survey->scope, name) == macro;
    /* A list or a path may well have an optional part. */
    survey->is_read = is_read && knob->type != KNOB_TEXT && knob->type != KNOB_LIMIT;
    note_assignment(survey, macro);
    if (knob && knob->type == KNOB_EXPRESSION) {
        const struct role *role = find_role(KNOB_ROLES, COUNT_OF(KNOB_ROLES), name->text);
        bool is_policy = readers == DAEMON_BIT(DAEMON_STARTD) || knob->per_slot_type;
        add_formula(survey, macro, role ? role : is_policy ? &STARTD_ROLE : &OTHER_ROLE, false);
    } else if (is_read) {
        note_added_attributes(survey, macro, name->text);
    }
}

static void note_line(struct check *check, struct location where, enum daemon daemon)
{
    const char *line = check_line_key(where);
    if (name_set_add(&check->lines, line)) {
        ARRAY_PUSH(check->line_readers, 0);
    }
    check->line_readers.items[name_set_position(&check->lines, line) - 1] |= DAEMON_BIT(daemon);
}

/* Looking must leave no trace: it neither uses a macro nor draws a random number. */
static void look_through(struct survey *survey, const struct macro_scope *scope)
{
    survey->scope = *scope;
    survey->scope.uses = NULL;
    survey->scope.random = NULL;
    survey->scope.effort_spent = &survey->effort_spent;
}

static void survey_configuration(void *context, const struct macro_scope *scope)
{
    struct survey *survey = context;
    look_through(survey, scope);
    ARRAY_EACH (macro, scope->table->macros) {
        if (!macro->detected) {
            note_line(survey->check, macro->where, survey->daemon);
            survey_knob(survey, macro);
        }
    }
    ARRAY_EACH (where, scope->table->replaced) {
        note_line(survey->check, *where, survey->daemon);
    }
}

void check_gather_site(struct check *check, const struct site *site)
{
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        if (site->daemons & DAEMON_BIT(daemon)) {
            config_visit(site->setup->config, daemon_subsystem(daemon), survey_configuration,
                         &(struct survey){.check = check, .daemon = daemon});
        }
    }
}

void check_gather_commands(struct check *check, const struct source *description,
                           const struct macro_scope *scope)
{
    struct survey survey = {.check = check, .description = description};
    look_through(&survey, scope);
    ARRAY_EACH (macro, scope->table->macros) {
        const char *name = macro->name->text;
        const struct role *role = find_role(COMMAND_ROLES, COUNT_OF(COMMAND_ROLES), name);
        name_set_add(&check->defined, name);
        survey.is_read = role != NULL;
        note_assignment(&survey, macro);
        if (role) {
            add_formula(&survey, macro, role,
                        name_fits(name, "MY.*") &&
                            !is_standard_attribute(SIDE_JOB, name + strlen("MY.")));
        }
    }
}
