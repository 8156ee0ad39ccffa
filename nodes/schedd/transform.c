#include "nodes/schedd/transform.h"

#include "nodes/knob/knob.h"
#include "nodes/schedd/transform_text.h"
#include "proto/base/word_list.h"

#include <strings.h>

struct transform {
    const char *knob; /* Interned. */
    statement_list statements;
};

struct transforms {
    ARRAY(struct transform) list;
};

/* One transform at work on one job. */
struct editing {
    struct node *node;
    const char *knob;
    struct ad *job;
    struct ad *macros;
};

static void add_transform(struct transforms *transforms, struct node *node, const char *knob)
{
    const char *text = setting_text(node->settings, knob);
    if (!text) {
        node_warn(node, "JOB_TRANSFORM_NAMES", "Define it, or take its name off the list.",
                  "JOB_TRANSFORM_NAMES lists a transform that is not applied: flocksim has no text "
                  "for %s",
                  knob);
        return;
    }
    struct transform transform = {.knob = knob};
    const char *line = transform_text_read(text, &transform.statements);
    if (line) {
        node_warn(
            node, knob, "docs/queue.md lists the statements that are.",
            "%s is not applied, so a real pool may place jobs differently: '%.80s' is not modelled",
            knob, line);
        ARRAY_FREE(transform.statements);
        return;
    }
    ARRAY_PUSH(transforms->list, transform);
}

struct transforms *transforms_read(struct node *node)
{
    struct transforms *transforms = memory_allocate(1, sizeof *transforms);
    word_list names = {0};
    word_list_split(&names, setting_text(node->settings, "JOB_TRANSFORM_NAMES"));
    ARRAY_EACH (name, names) {
        if (strcasecmp(*name, "NAMES") != 0) {
            add_transform(transforms, node, string_format("JOB_TRANSFORM_%s", *name));
        }
    }
    ARRAY_FREE(names);
    return transforms;
}

void transforms_destroy(struct transforms *transforms)
{
    if (!transforms) {
        return;
    }
    ARRAY_EACH (transform, transforms->list) {
        ARRAY_FREE(transform->statements);
    }
    ARRAY_FREE(transforms->list);
    free(transforms);
}

static struct text expanded(const struct editing *editing, const char *text)
{
    struct text out = {0};
    macros_expand(text,
                  &(struct macro_sources){editing->macros, editing->node->settings, editing->job},
                  &out);
    return out;
}

/* Lasts as long as the process. NULL, with a warning, if the text does not parse. */
static const struct expression *expression_in(const struct editing *editing,
                                              const struct statement *statement)
{
    struct text text = expanded(editing, statement->rest);
    const struct expression *expression = knob_expression(text_string(&text));
    if (!expression) {
        node_warn(editing->node, editing->knob, "If it is meant as text, put it in double quotes.",
                  "in %s, '%.80s' is not a ClassAd expression", editing->knob, text_string(&text));
    }
    text_free(&text);
    return expression;
}

/* An attribute cannot be taken out of a layer that other jobs share. */
static void delete_attribute(struct editing *editing, const struct name *name)
{
    if (!ad_find(editing->job, name)) {
        return;
    }
    attribute_list attributes = {0};
    ad_list_attributes(editing->job, &attributes);
    struct ad *rest = ad_create(NULL);
    ARRAY_EACH (attribute, attributes) {
        if ((*attribute)->name->key != name->key) {
            ad_set_attribute(rest, (*attribute)->name, *attribute);
        }
    }
    ARRAY_FREE(attributes);
    ad_release(editing->job);
    editing->job = rest;
}

static void copy_attribute(struct editing *editing, const struct name *from, const struct name *to,
                           bool keep)
{
    const struct attribute *found = ad_find(editing->job, from);
    if (found && from->key != to->key) {
        struct attribute source = *found; /* The layer may move as it grows. */
        ad_set_attribute(editing->job, to, &source);
        if (!keep) {
            delete_attribute(editing, from);
        }
    }
}

static void assign(struct editing *editing, const struct statement *statement,
                   const struct name *name)
{
    const struct expression *expression = expression_in(editing, statement);
    if (!expression) {
        return;
    }
    if (statement->verb == VERB_SET || statement->verb == VERB_DEFAULT) {
        ad_set_expression(editing->job, name, expression);
        return;
    }
    /* The value may point into the attribute that it is to replace. */
    struct ad *result = ad_create(NULL);
    ad_set(result, name, evaluate(editing->node->evaluator, expression, editing->job, NULL));
    ad_set_attribute(statement->verb == VERB_EVALSET ? editing->job : editing->macros, name,
                     ad_find(result, name));
    ad_release(result);
}

static void carry_out(struct editing *editing, const struct statement *statement)
{
    const struct name *name = name_intern(statement->subject);
    switch (statement->verb) {
    case VERB_NAME:
    case VERB_REQUIREMENTS:
        break;
    case VERB_MACRO:
        ad_set(editing->macros, name, STRING_VALUE(statement->rest));
        break;
    case VERB_COPY:
    case VERB_RENAME:
        copy_attribute(editing, name, name_intern(statement->rest), statement->verb == VERB_COPY);
        break;
    case VERB_DELETE:
        delete_attribute(editing, name);
        break;
    default:
        if (statement->verb != VERB_DEFAULT || !ad_find(editing->job, name)) {
            assign(editing, statement, name);
        }
    }
}

/* REQUIREMENTS is tested first, wherever it stands. */
static bool applies(const struct transform *transform, const struct editing *editing)
{
    ARRAY_EACH (statement, transform->statements) {
        if (statement->verb == VERB_REQUIREMENTS &&
            !value_is_true(evaluate(editing->node->evaluator, expression_in(editing, statement),
                                    editing->job, NULL))) {
            return false;
        }
    }
    return true;
}

struct ad *transforms_apply(const struct transforms *transforms, struct node *node, struct ad *job)
{
    ARRAY_EACH (transform, transforms->list) {
        struct editing editing = {node, transform->knob, job, ad_create(NULL)};
        if (applies(transform, &editing)) {
            ARRAY_EACH (statement, transform->statements) {
                carry_out(&editing, statement);
            }
        }
        ad_release(editing.macros);
        job = editing.job;
    }
    return job;
}
