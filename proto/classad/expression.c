/* Making and sharing expressions, and what can be known of one without evaluating it. */
#include "proto/classad/expression.h"

#include "proto/base/hash.h"
#include "proto/classad/builtin.h"
#include "proto/classad/parser.h"
#include "proto/classad/syntax_error.h"
#include "proto/classad/unparse.h"

#include <stdio.h>

/* Starts the source of an expression that was made from values, and says that its strings are
 * written with escapes. The plain syntax cannot spell every string. */
#define ESCAPED_MARK "/*escaped strings*/"

struct seen_reference {
    uint64_t identity;
    UT_hash_handle hh;
};

struct survey {
    ARRAY(struct reference) references;
    struct seen_reference *seen;
    bool is_volatile;
    bool is_opaque;
};

static void note_reference(struct survey *survey, const struct name *name,
                           enum reference_scope scope)
{
    uint64_t identity = (uint64_t)name->key << 2 | scope;
    struct seen_reference *seen = NULL;
    HASH_FIND(hh, survey->seen, &identity, sizeof identity, seen);
    if (!seen) {
        seen = memory_allocate(1, sizeof *seen);
        seen->identity = identity;
        HASH_ADD(hh, survey->seen, identity, sizeof identity, seen);
        ARRAY_PUSH(survey->references, (struct reference){name, scope});
    }
}

/* The side that the term stands for; REFERENCE_BARE if it is not a word for one. */
static enum reference_scope side_named(const struct term *term)
{
    switch (term->kind == TERM_NAME ? term->word : WORD_NONE) {
    case WORD_MY:
    case WORD_SELF:
        return REFERENCE_MY;
    case WORD_TARGET:
    case WORD_OTHER:
        return REFERENCE_TARGET;
    default:
        return REFERENCE_BARE;
    }
}

/* The name that `ad.name` or `ad["name"]` picks out; NULL for any other term. */
static const struct name *selected_name(const struct term *term)
{
    if (term->kind == TERM_SUBSCRIPT && term->children[1].kind == TERM_LITERAL &&
        term->children[1].literal.type == VALUE_STRING) {
        return name_intern(term->children[1].literal.string);
    }
    return term->kind == TERM_SELECTION ? term->name : NULL;
}

static void survey_term(struct survey *survey, const struct term *term)
{
    if (term->kind == TERM_CALL) {
        survey->is_volatile |= term->builtin && builtin_is_volatile(term->builtin, term->count);
        survey->is_opaque |= term->builtin && term->builtin->volatility == OPAQUE;
    } else if (term->kind != TERM_FIELD) {
        survey->is_volatile |= term->word != WORD_NONE;
        survey->is_opaque |= term->word != WORD_NONE && term->word != WORD_CURRENT_TIME;
    }
    const struct name *selected = selected_name(term);
    if (selected && side_named(&term->children[0]) != REFERENCE_BARE) {
        note_reference(survey, selected, side_named(&term->children[0]));
        return;
    }
    if (term->kind == TERM_NAME || term->kind == TERM_ROOT_NAME) {
        note_reference(survey, term->name, REFERENCE_BARE);
    }
    for (size_t i = 0; i < term->count; i++) {
        survey_term(survey, &term->children[i]);
    }
}

static void find_references(struct expression *expression)
{
    struct survey survey = {0};
    survey_term(&survey, &expression->root);
    size_t count = survey.references.count;
    if (count) {
        struct reference *kept = arena_allocate(&expression->storage, count, sizeof *kept);
        expression->references = memcpy(kept, survey.references.items, count * sizeof *kept);
    }
    expression->reference_count = count;
    expression->is_volatile = survey.is_volatile;
    expression->is_opaque = survey.is_opaque;
    HASH_DESTROY(survey.seen, free);
    ARRAY_FREE(survey.references);
}

static struct expression *create(void)
{
    struct arena storage = {0};
    struct expression *expression = arena_allocate(&storage, 1, sizeof *expression);
    expression->storage = storage;
    expression->holders = 1;
    return expression;
}

static bool has_escaped_mark(const char *source)
{
    return strncmp(source, ESCAPED_MARK, strlen(ESCAPED_MARK)) == 0;
}

bool expression_is_escaped(const struct expression *expression)
{
    return has_escaped_mark(expression_source(expression));
}

const struct expression *expression_parse(const char *text, struct location start,
                                          struct error *error)
{
    struct expression *expression = create();
    struct parse parse = {text, has_escaped_mark(text) ? STRINGS_ESCAPED : STRINGS_PLAIN, start,
                          .storage = &expression->storage};
    if (!parse_terms(&parse, error)) {
        expression_release(expression);
        return NULL;
    }
    expression->root = parse.root;
    expression->root.is_pooled =
        parse.root.kind != TERM_SELECTION && !strchr("[{", text[strspn(text, " \t")]);
    expression->source = arena_copy_string(&expression->storage, text);
    expression->ignored =
        text[parse.parsed_length] ? expression->source + parse.parsed_length : NULL;
    find_references(expression);
    return expression;
}

const struct expression *expression_parse_trusted(const char *text)
{
    struct error error = {0};
    const struct expression *expression = expression_parse(text, NOWHERE, &error);
    if (!expression) {
        fprintf(stderr, "flocksim: a built-in expression is broken: %s: %s\n", text, error.message);
        abort();
    }
    return expression;
}

/* The caller frees the text. */
static char *exact_source(const struct term *term)
{
    struct text source = {0};
    text_append(&source, ESCAPED_MARK);
    term_unparse(term, STYLE_EXACT, &source);
    char *text = text_take(&source);
    if (!strchr(text, '\\')) {
        size_t mark_length = strlen(ESCAPED_MARK);
        memmove(text, text + mark_length, strlen(text) - mark_length + 1);
    }
    return text;
}

const struct expression *expression_of_term(const struct term *term)
{
    char *source = exact_source(term);
    struct error unreadable;
    const struct expression *expression = expression_parse(source, NOWHERE, &unreadable);
    free(source);
    return expression;
}

const struct expression *expression_of_value(struct value value)
{
    struct term literal = term_literal(value);
    const struct expression *expression = expression_of_term(&literal);
    return expression ? expression : expression_parse_trusted("error");
}

const struct expression *expression_of_list(const struct value *items, size_t count)
{
    struct expression *expression = create();
    struct term *terms = arena_allocate(&expression->storage, count, sizeof *terms);
    bool all_plain = true;
    for (size_t i = 0; i < count; i++) {
        terms[i] = term_literal(items[i]);
        all_plain &= value_is_plain(items[i]);
        if (items[i].type == VALUE_STRING) {
            terms[i].literal.string = arena_copy_string(&expression->storage, items[i].string);
        }
    }
    expression->root.kind = TERM_LIST;
    term_adopt(&expression->root, terms, count);
    if (all_plain) {
        return expression;
    }
    const struct expression *independent = expression_of_value(
        (struct value){.type = VALUE_LIST, .list = &(struct list){terms, .count = count}});
    expression_release(expression);
    return independent;
}

const struct expression *expression_retain(const struct expression *expression)
{
    if (expression) {
        ((struct expression *)expression)->holders++;
    }
    return expression;
}

void expression_release(const struct expression *expression)
{
    if (expression && --((struct expression *)expression)->holders == 0) {
        struct arena storage = expression->storage;
        arena_free(&storage);
    }
}

const char *expression_source(const struct expression *expression)
{
    if (!expression->source) {
        struct expression *unfinished = (struct expression *)expression;
        char *source = exact_source(&expression->root);
        unfinished->source = arena_copy_string(&unfinished->storage, source);
        free(source);
    }
    return expression->source;
}

const struct reference *expression_references(const struct expression *expression, size_t *count)
{
    *count = expression->reference_count;
    return expression->references;
}

bool expression_is_volatile(const struct expression *expression)
{
    return expression->is_volatile;
}

bool expression_is_opaque(const struct expression *expression)
{
    return expression->is_opaque;
}

bool expression_is_constant(const struct expression *expression)
{
    return !expression || (!expression->reference_count && !expression->is_volatile);
}

static bool is_bad_call(const struct term *term)
{
    return term->kind == TERM_CALL && !builtin_accepts(term->builtin, term->count);
}

static bool is_quoted_name(const struct term *term)
{
    return term->is_quoted;
}

static const struct term *find_first(const struct term *term, bool (*test)(const struct term *))
{
    const struct term *found = test(term) ? term : NULL;
    for (size_t i = 0; i < term->count && !found; i++) {
        found = find_first(&term->children[i], test);
    }
    return found;
}

void expression_warn(const struct expression *expression, struct location start,
                     struct warnings *warnings)
{
    struct error warning;
    const struct term *call = find_first(&expression->root, is_bad_call);
    if (call) {
        builtin_describe_bad_call(call, start, &warning);
        warnings_add(warnings, &warning);
    }
    const struct term *quoted = find_first(&expression->root, is_quoted_name);
    if (quoted) {
        error_set(&warning, start, "'%.60s' in single quotes names an attribute",
                  quoted->name->text);
        error_set_remedy(&warning, "If you mean a string, use double quotes.");
        warnings_add(warnings, &warning);
    }
    if (expression->ignored) {
        size_t offset = (size_t)(expression->ignored - expression->source);
        error_set(&warning, location_in_expression(start, expression->source, offset),
                  "HTCondor ignores `%.60s`, because it follows a complete `? :`",
                  expression->ignored);
        error_set_remedy(&warning, "Check the brackets and operators in front of it.");
        warnings_add(warnings, &warning);
    }
}
