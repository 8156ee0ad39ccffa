/* Reads a lesson's file. */
#include "sim/lesson/lesson.h"

#include "proto/base/name.h"
#include "sim/lesson/staging.h"

#include <inttypes.h>

enum {
    NEWEST_FORMAT = 1,
    DEFAULT_SEEDS = 5,
    MOST_SEEDS = 100,
};

static const struct shape LESSON = {.noun = "a lesson",
                                    .example =
                                        "the one that `flocksim lesson matching --source` prints.",
                                    .required = "format title rounds exercise",
                                    .optional = "names"};
static const struct shape ROUND = {.noun = "a round",
                                   .example =
                                       "{scenario: ..., ask: ..., choices: ..., explain: ...}",
                                   .required = "ask choices explain",
                                   .optional = "say scenario changes show"};
static const struct shape CHOICE = {.noun = "a choice",
                                    .example = "{say: None starts, when: started == 0}",
                                    .required = "say when"};
static const struct shape GOAL = {.noun = "a goal",
                                  .example = "{say: Every job starts., when: started == submitted}",
                                  .required = "say when",
                                  .optional = "otherwise"};
static const struct shape EXERCISE = {.noun = "an exercise",
                                      .example = "{task: ..., scenario: ..., goals: ...}",
                                      .required = "task scenario goals",
                                      .optional = "may_change seeds hints solution"};
static const struct shape FREEDOM = {.noun = "may_change",
                                     .example = "may_change: {except: [START]}",
                                     .optional = "knobs except job_attributes"};
static const struct shape SOLUTION = {.noun = "a solution",
                                      .example = "{changes: ..., explain: ...}",
                                      .required = "changes",
                                      .optional = "explain"};

static bool read_passage(const struct field *field, struct passage *passage, struct error *error)
{
    *passage = (struct passage){"", field ? field->value->where : NOWHERE};
    return field_text(field, &passage->text, error);
}

static bool read_list(const struct field *field, size_t fewest, size_t most,
                      const struct item **list, struct error *error)
{
    if (!field_list(field, list, error)) {
        return false;
    }
    size_t count = (*list)->fields.count;
    return !field || (count >= fewest && count <= most) ||
           FAIL(error, field->where, "\"%s\" takes from %zu to %zu entries, not %zu", field->key,
                fewest, most, count);
}

static bool read_passages(const struct field *field, passage_list *passages, struct error *error)
{
    struct item single;
    const struct item *list = NULL;
    if (!field_list_or_one(field, &single, &list, error)) {
        return false;
    }
    if (list->fields.count > MOST_ENTRIES) {
        return read_list(field, 0, MOST_ENTRIES, &list, error);
    }
    ARRAY_EACH (member, list->fields) {
        ARRAY_PUSH(*passages, (struct passage){0});
        if (!read_passage(member, &ARRAY_LAST(*passages), error)) {
            return false;
        }
    }
    return true;
}

static bool read_claims(const struct field *field, const struct shape *shape, size_t fewest,
                        claim_list *claims, struct error *error)
{
    const struct item *list = NULL;
    if (!read_list(field, fewest, MOST_CHOICES, &list, error)) {
        return false;
    }
    ARRAY_EACH (member, list->fields) {
        struct claim claim;
        if (!shape_check(shape, member, error) ||
            !read_passage(field_find(member->value, "say"), &claim.says, error) ||
            !read_passage(field_find(member->value, "when"), &claim.when, error) ||
            !read_passage(field_find(member->value, "otherwise"), &claim.otherwise, error)) {
            return false;
        }
        ARRAY_PUSH(*claims, claim);
    }
    return true;
}

static bool read_round(struct lesson *lesson, const struct document *document,
                       const struct field *field, struct error *error)
{
    if (!shape_check(&ROUND, field, error)) {
        return false;
    }
    const struct item *keys = field->value;
    const struct field *scenario = field_find(keys, "scenario");
    if (!scenario && !lesson->rounds.count) {
        return FAIL(error, field->where, "the first round needs \"scenario\"");
    }
    struct staging inherited = {0};
    if (!scenario) {
        inherited.text = ARRAY_LAST(lesson->rounds).scenario.text;
        inherited.start = ARRAY_LAST(lesson->rounds).scenario.start;
    }
    ARRAY_PUSH(lesson->rounds,
               (struct round){.scenario = inherited, .has_new_scenario = scenario != NULL});
    struct round *round = &ARRAY_LAST(lesson->rounds);
    return (!scenario || staging_read(&round->scenario, document, scenario, error)) &&
           staging_change(&round->scenario, field_find(keys, "changes"), error) &&
           read_passage(field_find(keys, "say"), &round->setting, error) &&
           read_passage(field_find(keys, "ask"), &round->question, error) &&
           read_claims(field_find(keys, "choices"), &CHOICE, 2, &round->choices, error) &&
           read_passages(field_find(keys, "show"), &round->exhibits, error) &&
           read_passage(field_find(keys, "explain"), &round->explanation, error);
}

static bool read_rounds(struct lesson *lesson, const struct document *document, struct error *error)
{
    const struct item *list = NULL;
    if (!read_list(field_find(document->root, "rounds"), 1, MOST_ENTRIES, &list, error)) {
        return false;
    }
    ARRAY_EACH (round, list->fields) {
        if (!read_round(lesson, document, round, error)) {
            return false;
        }
    }
    return true;
}

static bool read_terms(struct lesson *lesson, const struct field *field, struct error *error)
{
    if (!field) {
        return true;
    }
    if (field->value->kind != ITEM_MAPPING) {
        return REFUSE(error, field->where, "For example: names: {startd: Runs jobs on a machine}",
                      "\"%s\" must be made of `name: meaning` pairs", field->key);
    }
    ARRAY_EACH (entry, field->value->fields) {
        struct term_of_art term = {entry->key, NULL};
        if (!field_text(entry, &term.meaning, error)) {
            return false;
        }
        ARRAY_PUSH(lesson->terms, term);
    }
    return true;
}

static bool read_patterns(const struct field *field, word_list *patterns, struct error *error)
{
    passage_list passages = {0};
    bool read = read_passages(field, &passages, error);
    ARRAY_EACH (passage, passages) {
        word_list_split(patterns, passage->text);
    }
    ARRAY_FREE(passages);
    return read;
}

static bool read_freedom(const struct field *field, struct freedom *freedom, struct error *error)
{
    if (field && !shape_check(&FREEDOM, field, error)) {
        return false;
    }
    const struct field *knobs = field ? field_find(field->value, "knobs") : NULL;
    if (!knobs) {
        ARRAY_PUSH(freedom->knobs, "*");
    }
    return !field ||
           (read_patterns(knobs, &freedom->knobs, error) &&
            read_patterns(field_find(field->value, "except"), &freedom->fixed_knobs, error) &&
            read_patterns(field_find(field->value, "job_attributes"), &freedom->job_attributes,
                          error));
}

static bool read_solution(const struct field *field, struct exercise *exercise, struct error *error)
{
    exercise->solution_reason.text = "";
    if (!field) {
        return true;
    }
    exercise->solution.text = exercise->start.text;
    exercise->solution.start = exercise->start.start;
    return shape_check(&SOLUTION, field, error) &&
           staging_change(&exercise->solution, field_find(field->value, "changes"), error) &&
           read_passage(field_find(field->value, "explain"), &exercise->solution_reason, error);
}

static bool read_exercise(struct exercise *exercise, const struct document *document,
                          struct error *error)
{
    const struct field *field = field_find(document->root, "exercise");
    const struct item *keys = field->value;
    int64_t seeds = DEFAULT_SEEDS;
    bool read = shape_check(&EXERCISE, field, error) &&
                read_passage(field_find(keys, "task"), &exercise->task, error) &&
                staging_read(&exercise->start, document, field_find(keys, "scenario"), error) &&
                read_claims(field_find(keys, "goals"), &GOAL, 1, &exercise->goals, error) &&
                read_freedom(field_find(keys, "may_change"), &exercise->freedom, error) &&
                field_integer(field_find(keys, "seeds"), 1, MOST_SEEDS, &seeds, error) &&
                read_passages(field_find(keys, "hints"), &exercise->hints, error) &&
                read_solution(field_find(keys, "solution"), exercise, error);
    exercise->seed_count = (size_t)seeds;
    return read;
}

/* The format comes before the keys, since a newer one may have keys that this one lacks. */
static bool check_top_level(const struct item *root, struct error *error)
{
    if (field_find(root, "hosts")) {
        return REFUSE(error, root->where,
                      "To have it marked: flocksim lesson LESSON --answer SCENARIO",
                      "this is a scenario, not a lesson");
    }
    const struct field *field = field_find(root, "format");
    int64_t format = NEWEST_FORMAT;
    if (!field_integer(field, 1, INT32_MAX, &format, error)) {
        error_set_remedy(error, "This flocksim reads `format: %d`.", NEWEST_FORMAT);
        return false;
    }
    if (format > NEWEST_FORMAT) {
        return REFUSE(error, field->value->where, "Use a newer flocksim.",
                      "the lesson is in format %" PRId64 ", but this flocksim reads only format %d",
                      format, NEWEST_FORMAT);
    }
    return shape_check(&LESSON, &(struct field){"", root->where, .value = root}, error);
}

bool lesson_parse(struct lesson *lesson, const struct source *source, struct error *error)
{
    struct arena arena = {0};
    struct document document;
    lesson->text = string_intern(source->text);
    bool read = document_parse(&document, source, &arena, error) &&
                check_top_level(document.root, error) &&
                field_text(field_find(document.root, "title"), &lesson->title, error) &&
                read_rounds(lesson, &document, error) &&
                read_terms(lesson, field_find(document.root, "names"), error) &&
                read_exercise(&lesson->exercise, &document, error);
    arena_free(&arena);
    return read;
}
