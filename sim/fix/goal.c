#include "sim/fix/goal.h"

#include "proto/base/spelling.h"
#include "proto/classad/evaluate.h"
#include "proto/classad/parts.h"
#include "proto/classad/term.h"
#include "sim/fix/comparison.h"

#include <inttypes.h>
#include <strings.h>

static const struct location FLAG = {.file = "--goal"};

/* A path that is being followed through the figures. */
struct walk {
    json_t *at;
    struct measure measure;
    size_t length;
};

static bool refuse_key(const struct walk *walk, const char *key, struct error *error)
{
    const char *within = walk->length ? walk->measure.label : "a run";
    error_set(error, FLAG, "%s has no figure \"%s\"", within, key);
    struct suggestion suggestion = {.typed = key};
    struct text known = {0};
    const char *name = NULL;
    json_t *member = NULL;
    json_object_foreach (walk->at, name, member) {
        suggestion_offer(&suggestion, name);
        text_format(&known, "%s%s", known.length ? ", " : "", name);
    }
    if (suggestion.best) {
        error_set_remedy(error, "Did you mean \"%s\"?", suggestion.best);
    } else if (json_array_size(walk->at)) {
        error_set_remedy(error, "Batches are numbered from batch[0] to batch[%zu].",
                         json_array_size(walk->at) - 1);
    } else {
        error_set_remedy(error, "It has %s.", known.length ? known.bytes : "none");
    }
    text_free(&known);
    return false;
}

static bool take_step(struct walk *walk, struct value key, struct error *error)
{
    const char *typed =
        key.type == VALUE_STRING ? key.string : string_format("%" PRId64, value_to_integer(key, 0));
    const char *name = typed;
    json_t *member =
        key.type == VALUE_INTEGER ? json_array_get(walk->at, (size_t)key.integer) : NULL;
    for (void *at = json_object_iter(walk->at); at && !member && key.type == VALUE_STRING;
         at = json_object_iter_next(walk->at, at)) {
        name = json_object_iter_key(at);
        member = strcasecmp(name, typed) == 0 ? json_object_iter_value(at) : NULL;
    }
    if (!member) {
        return refuse_key(walk, typed, error);
    }
    const char *before = walk->measure.label;
    walk->measure.label =
        !before ? string_intern(name)
                : string_format(json_is_array(walk->at) ? "%s[%s]" : "%s.%s", before, name);
    walk->measure.keys[walk->length++] = string_intern(name);
    walk->at = member;
    return true;
}

static bool follow(struct walk *walk, const struct term *term, struct error *error)
{
    if (term->kind == TERM_NAME || term->kind == TERM_SELECTION) {
        return (term->kind == TERM_NAME || follow(walk, term->children, error)) &&
               take_step(walk, STRING_VALUE(term->name->text), error);
    }
    if (term->kind == TERM_SUBSCRIPT && term->children[1].kind == TERM_LITERAL) {
        return follow(walk, term->children, error) &&
               take_step(walk, term->children[1].literal, error);
    }
    error_set(error, FLAG, "a goal must spell out each figure that it tests");
    error_set_remedy(error, "For example: batch[0].longest_wait, or group[\"a.b\"].evictions");
    return false;
}

static bool find_measures(struct goal *goal, const struct term *term, json_t *figures,
                          struct error *error)
{
    if (term->kind != TERM_NAME && term->kind != TERM_SELECTION && term->kind != TERM_SUBSCRIPT) {
        for (uint32_t i = 0; i < term->count; i++) {
            if (!find_measures(goal, &term->children[i], figures, error)) {
                return false;
            }
        }
        return true;
    }
    struct walk walk = {.at = figures};
    if (!follow(&walk, term, error)) {
        return false;
    }
    if (!json_is_number(walk.at)) {
        refuse_key(&walk, "", error);
        snprintf(error->message, sizeof error->message, "%.200s is not one figure but several",
                 walk.measure.label);
        return false;
    }
    ARRAY_EACH (known, goal->measures) {
        if (known->label == walk.measure.label) {
            return true;
        }
    }
    ARRAY_PUSH(goal->measures, walk.measure);
    return true;
}

/* Every number is real, so that dividing two counts does not round down. */
static void spell(json_t *figures, struct text *out)
{
    if (json_is_number(figures)) {
        text_format(out, "%.17e", json_number_value(figures));
        return;
    }
    const char *key = NULL;
    json_t *member = NULL;
    size_t index = 0;
    text_append(out, json_is_array(figures) ? "{" : "[");
    json_array_foreach (figures, index, member) {
        text_append(out, index ? "," : "");
        spell(member, out);
    }
    json_object_foreach (figures, key, member) {
        text_append(out, "'");
        for (const char *at = key; *at; at++) {
            text_format(out, "%s%c", *at == '\'' ? "\\" : "", *at);
        }
        text_append(out, "'=");
        spell(member, out);
        text_append(out, ";");
    }
    text_append(out, json_is_array(figures) ? "}" : "]");
}

static enum value_type judge(const struct goal *goal, json_t *figures, bool *is_met)
{
    struct ad *ad = ad_create(NULL);
    ARRAY_EACH (measure, goal->measures) {
        const struct name *name = name_intern(measure->keys[0]);
        if (!ad_find(ad, name)) {
            struct text text = {0};
            struct error ignored;
            spell(json_object_get(figures, name->text), &text);
            const struct expression *family = expression_parse(text.bytes, NOWHERE, &ignored);
            if (family) {
                ad_set_expression(ad, name, family);
            }
            expression_release(family);
            text_free(&text);
        }
    }
    struct evaluator *evaluator = evaluator_create(0);
    struct value value = evaluate(evaluator, goal->test, ad, NULL);
    *is_met = value_is_true(value);
    evaluator_destroy(evaluator);
    ad_release(ad);
    return value.type;
}

bool goal_parse(struct goal *goal, const char *text, json_t *figures, struct error *error)
{
    goal->test = expression_parse(text, FLAG, error);
    if (!goal->test || !find_measures(goal, &goal->test->root, figures, error)) {
        return false;
    }
    bool is_met = false;
    enum value_type type = judge(goal, figures, &is_met);
    if (type != VALUE_BOOLEAN) {
        error_set(error, FLAG, "the goal must be true or false, but its value is of type %s",
                  value_type_name(type));
        error_set_remedy(error, "Write a test, such as longest_wait < 600. Times are in seconds.");
    }
    return type == VALUE_BOOLEAN;
}

bool goal_is_met(const struct goal *goal, json_t *figures)
{
    bool is_met = true;
    if (goal->test) {
        judge(goal, figures, &is_met);
    }
    return is_met;
}

const char *goal_missed_part(const struct goal *goal, json_t *figures)
{
    part_list parts = {0};
    expression_conjuncts(goal->test, &parts);
    const char *values = "";
    ARRAY_EACH (conjunct, parts) {
        struct goal part = {.test = conjunct->expression};
        struct error ignored;
        if (!*values && find_measures(&part, &part.test->root, figures, &ignored) &&
            !goal_is_met(&part, figures)) {
            ARRAY_EACH (measure, part.measures) {
                values = string_format("%s%s%s is %s", values, *values ? ", " : "", measure->label,
                                       figure_phrase(figure_at(figures, measure->keys)));
            }
        }
        ARRAY_FREE(part.measures);
    }
    part_list_free(&parts);
    return *values ? values : "the goal is false";
}

void goal_free(struct goal *goal)
{
    expression_release(goal->test);
    ARRAY_FREE(goal->measures);
}

void goal_names(const struct goal *goal, const char *key, word_list *names)
{
    ARRAY_EACH (measure, goal->measures) {
        for (size_t i = 0; measure->keys[i] && measure->keys[i + 1]; i += 2) {
            if (strcmp(measure->keys[i], key) == 0 &&
                !word_list_contains(names, measure->keys[i + 1])) {
                ARRAY_PUSH(*names, measure->keys[i + 1]);
            }
        }
    }
}
