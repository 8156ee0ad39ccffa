#include "proto/classad/parts.h"

#include "proto/classad/lexer.h"

#include <strings.h>

#define BLANKS " \t"

/* A part is no deeper than the expression that it came from, so it parses. */
static const struct expression *own_expression(const struct term *term)
{
    const struct expression *expression = expression_of_term(term_unwrapped(term));
    return expression ? expression : expression_parse_trusted("error");
}

static bool is_chain_like(const struct term *term, enum operation operation)
{
    return term->kind == TERM_CHAIN && operation_syntax[term->children[1].joined_by].precedence ==
                                           operation_syntax[operation].precedence;
}

static void split(const struct term *term, enum operation operation, int sign, part_list *parts)
{
    term = term_unwrapped(term);
    if (!is_chain_like(term, operation)) {
        ARRAY_PUSH(*parts, (struct part){own_expression(term), sign});
        return;
    }
    for (size_t i = 0; i < term->count; i++) {
        bool is_subtracted = i && term->children[i].joined_by == OPERATION_MINUS;
        split(&term->children[i], operation, is_subtracted ? -sign : sign, parts);
    }
}

void expression_addends(const struct expression *expression, part_list *parts)
{
    if (expression) {
        split(&expression->root, OPERATION_PLUS, 1, parts);
    }
}

void expression_conjuncts(const struct expression *expression, part_list *parts)
{
    if (expression) {
        split(&expression->root, OPERATION_AND, 1, parts);
    }
}

void part_list_free(part_list *parts)
{
    ARRAY_EACH (part, *parts) {
        expression_release(part->expression);
    }
    ARRAY_FREE(*parts);
}

static void note_if_padded(const struct term *string, const struct term *other, bool heeds_case,
                           padded_string_list *found)
{
    string = term_unwrapped(string);
    if (string->kind != TERM_LITERAL || string->literal.type != VALUE_STRING) {
        return;
    }
    const char *text = string->literal.string;
    const char *start = text + strspn(text, BLANKS);
    size_t length = strlen(start);
    while (length && strchr(BLANKS, start[length - 1])) {
        length--;
    }
    if (length && length < strlen(text) && !strpbrk(text, "\\\"\n")) {
        ARRAY_PUSH(*found, (struct padded_string){
                               string_intern(text), name_intern_bytes(start, length)->text,
                               own_expression(other), heeds_case, string->offset});
    }
}

static void note_pair(const struct term pair[2], bool heeds_case, padded_string_list *found)
{
    note_if_padded(&pair[0], &pair[1], heeds_case, found);
    note_if_padded(&pair[1], &pair[0], heeds_case, found);
}

static bool is_call_of(const struct term *term, const char *function)
{
    return term->kind == TERM_CALL && term->count == 2 &&
           strcasecmp(term->name->text, function) == 0;
}

static void find_padded(const struct term *term, padded_string_list *found)
{
    if (is_chain_like(term, OPERATION_EQUAL)) {
        note_pair(term->children, !operation_is_comparison(term->children[1].joined_by), found);
    } else if (is_call_of(term, "strcmp") || is_call_of(term, "stricmp")) {
        note_pair(term->children, is_call_of(term, "strcmp"), found);
    } else if (is_call_of(term, "member") || is_call_of(term, "identicalMember")) {
        const struct term *list = term_unwrapped(&term->children[1]);
        for (size_t i = 0; list->kind == TERM_LIST && i < list->count; i++) {
            note_if_padded(&list->children[i], term->children, !is_call_of(term, "member"), found);
        }
    }
    for (size_t i = 0; i < term->count; i++) {
        find_padded(&term->children[i], found);
    }
}

static int compare_offsets(const void *one, const void *other)
{
    return COMPARE(((const struct padded_string *)one)->offset,
                   ((const struct padded_string *)other)->offset);
}

void expression_padded_strings(const struct expression *expression, padded_string_list *found)
{
    size_t first = found->count;
    if (expression) {
        find_padded(&expression->root, found);
    }
    if (found->count > first) {
        qsort(found->items + first, found->count - first, sizeof *found->items, compare_offsets);
    }
}

void padded_string_list_free(padded_string_list *found)
{
    ARRAY_EACH (padded, *found) {
        expression_release(padded->other);
    }
    ARRAY_FREE(*found);
}

const struct expression *expression_trimmed(const struct expression *expression,
                                            const struct padded_string *chosen, size_t count)
{
    const char *source = expression_source(expression);
    const char *rest = source;
    struct arena strings = {0};
    struct text copy = {0};
    for (size_t i = 0; i < count; i++) {
        struct lexer lexer = {expression_is_escaped(expression) ? STRINGS_ESCAPED : STRINGS_PLAIN,
                              &strings, .token.end = source + chosen[i].offset};
        lexer_advance(&lexer);
        text_append_bytes(&copy, rest, (size_t)(lexer.token.start - rest));
        text_format(&copy, "\"%s\"", chosen[i].trimmed);
        rest = lexer.token.end;
    }
    text_append(&copy, rest);
    const struct expression *trimmed = expression_parse_trusted(text_string(&copy));
    text_free(&copy);
    arena_free(&strings);
    return trimmed;
}
