/* The draft's layers, messages and attributes. */
#include "sim/input/submit/draft.h"

#include <stdio.h>

void draft_begin_layer(struct draft *draft, const struct ad *parent, dependencies *needs)
{
    draft->ad = ad_create(parent);
    draft->needs = needs;
    draft->causes.count = 0;
    arena_reset(&draft->scratch);
}

static bool same_value(struct value one, struct value other)
{
    if (one.type != other.type) {
        return false;
    }
    switch (one.type) {
    case VALUE_BOOLEAN:
        return one.boolean == other.boolean;
    case VALUE_INTEGER:
        return one.integer == other.integer;
    case VALUE_REAL:
        return one.real == other.real;
    case VALUE_STRING:
        return strcmp(one.string, other.string) == 0;
    default:
        return true;
    }
}

static bool is_inherited(const struct attribute *attribute, const struct ad *parent)
{
    const struct attribute *inherited = ad_find(parent, attribute->name);
    return inherited && inherited->expression == attribute->expression &&
           (attribute->expression || same_value(inherited->value, attribute->value));
}

const struct ad *draft_end_layer(struct draft *draft)
{
    const struct ad *parent = ad_parent(draft->ad);
    struct ad *differences = NULL;
    size_t count = 0;
    const struct attribute *attributes = ad_layer(draft->ad, &count);
    for (size_t i = 0; i < count; i++) {
        /* Every job has a layer of its own for ProcId. */
        if (attributes[i].name->key != NAME("ProcId")->key &&
            !is_inherited(&attributes[i], parent)) {
            differences = differences ? differences : ad_create(parent);
            ad_set_attribute(differences, attributes[i].name, &attributes[i]);
        }
    }
    const struct ad *result = differences ? differences : ad_retain(parent);
    ad_release(draft->ad);
    draft->ad = NULL;
    if (draft->first) {
        draft->cluster_causes.count = 0;
        ARRAY_EACH (cause, draft->causes) {
            ARRAY_PUSH(draft->cluster_causes, *cause);
        }
    }
    return result;
}

PRINTF_LIKE(3, 0)
static struct error describe(const struct draft *draft, struct setting cause, const char *format,
                             va_list arguments)
{
    bool placed = cause.origin.kind == ORIGIN_FILE;
    struct error problem = {.where = placed ? cause.origin.where : draft->queue_at};
    vsnprintf(problem.message, sizeof problem.message, format, arguments);
    return problem;
}

void draft_fail(struct draft *draft, struct setting cause, const char *remedy, const char *format,
                ...)
{
    if (draft->failed) {
        return;
    }
    draft->failed = true;
    va_list arguments;
    va_start(arguments, format);
    *draft->error = describe(draft, cause, format, arguments);
    va_end(arguments);
    if (remedy) {
        error_set_remedy(draft->error, "%s", remedy);
    }
}

struct warnings *draft_warnings(const struct draft *draft)
{
    static const size_t MOST_WARNINGS = 1000; /* Each job or item could bring its own. */
    struct warnings *warnings = draft->request->warnings;
    return warnings && warnings->list.count < MOST_WARNINGS ? warnings : NULL;
}

void draft_warn(struct draft *draft, struct setting cause, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct error warning = describe(draft, cause, format, arguments);
    va_end(arguments);
    warnings_add(draft_warnings(draft), &warning);
}

const char *draft_format(struct draft *draft, const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    const char *copy = arena_copy_string(&draft->scratch, text_string(&text));
    text_free(&text);
    return copy;
}

void draft_set(struct draft *draft, const char *attribute, struct value value)
{
    ad_set(draft->ad, name_intern(attribute), value);
}

void draft_set_default(struct draft *draft, const char *attribute, struct value value)
{
    if (!draft_find(draft, attribute)) {
        draft_set(draft, attribute, value);
    }
}

static const struct name *note_cause(struct draft *draft, const char *attribute,
                                     struct setting cause)
{
    const struct name *name = name_intern(attribute);
    cause.text = NULL;
    ARRAY_PUSH(draft->causes, (struct attribute_cause){name, cause});
    return name;
}

void draft_set_from(struct draft *draft, const char *attribute, struct value value,
                    struct setting cause)
{
    if (cause.text) {
        ad_set(draft->ad, note_cause(draft, attribute, cause), value);
    }
}

void draft_set_string(struct draft *draft, const char *attribute, struct setting cause)
{
    draft_set_from(draft, attribute, STRING_VALUE(cause.text), cause);
}

void draft_set_expression(struct draft *draft, const char *attribute, struct setting cause)
{
    const struct expression *expression = cause.text ? draft_parse(draft, cause) : NULL;
    if (expression) {
        ad_set_expression(draft->ad, note_cause(draft, attribute, cause), expression);
    }
}

void draft_set_joined(struct draft *draft, const char *attribute, const char *text,
                      struct setting cause)
{
    const struct expression *expression = draft_parse_joined(draft, text, cause);
    if (expression) {
        ad_set_expression(draft->ad, note_cause(draft, attribute, cause), expression);
    }
}

const struct attribute *draft_find(struct draft *draft, const char *attribute)
{
    const struct name *name = name_intern(attribute);
    ARRAY_EACH (custom, draft->customs) {
        if (custom->name->key == name->key) {
            draft_macro(draft, custom->position); /* What is decided now depends on it. */
        }
    }
    return ad_find(draft->ad, name);
}

/* Whether the expression cannot reach ProcId: it names only other attributes with plain values. */
static bool is_self_contained(struct draft *draft, const struct expression *expression)
{
    size_t count = 0;
    const struct reference *references = expression_references(expression, &count);
    for (size_t i = 0; i < count; i++) {
        const struct attribute *named = draft_find(draft, references[i].name->text);
        if (references[i].name->key == NAME("ProcId")->key || (named && named->expression)) {
            return false;
        }
    }
    return true;
}

struct value draft_value(struct draft *draft, const char *attribute)
{
    const struct attribute *found = draft_find(draft, attribute);
    if (!found || !found->expression) {
        return found ? found->value : UNDEFINED_VALUE;
    }
    if (!is_self_contained(draft, found->expression)) {
        draft->needs_process = true;
    }
    return evaluate_attribute(draft->evaluator, found->name, draft->ad, NULL);
}

bool draft_is_true(struct draft *draft, const char *attribute)
{
    return value_is_true(draft_value(draft, attribute));
}

const char *draft_string(struct draft *draft, const char *attribute)
{
    const char *string = value_to_string(draft_value(draft, attribute), NULL);
    return string ? arena_copy_string(&draft->scratch, string) : NULL;
}

static const struct setting *latest_cause(const attribute_causes *causes, const struct name *name)
{
    for (size_t i = causes->count; i-- > 0;) {
        if (causes->items[i].attribute->key == name->key) {
            return &causes->items[i].setting;
        }
    }
    return NULL;
}

struct setting draft_cause(const struct draft *draft, const char *attribute, const char *fallback)
{
    const struct name *name = name_intern(attribute);
    const struct setting *cause = latest_cause(&draft->causes, name);
    if (!cause && !draft->first) {
        cause = latest_cause(&draft->cluster_causes, name);
    }
    return cause ? *cause : (struct setting){.name = fallback, .origin.kind = ORIGIN_DEFAULT};
}
