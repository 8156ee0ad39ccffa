#include "proto/classad/syntax_error.h"

#include <strings.h>

enum {
    MOST_QUOTED_BYTES = 40
};

struct location location_in_expression(struct location start, const char *text, size_t offset)
{
    struct location where = start;
    for (size_t i = 0; i < offset && where.line; i++) {
        if (text[i] == '\n') {
            where.line++;
            where.column = start.column;
        } else if (where.column && (text[i] & 0xc0) != 0x80) {
            where.column++;
        }
    }
    return where;
}

static int quoted_length(const struct token *token)
{
    int length = MOST_QUOTED_BYTES;
    if (token->end - token->start <= length) {
        return (int)(token->end - token->start);
    }
    while (length && (token->start[length] & 0xc0) == 0x80) {
        length--;
    }
    return length;
}

static const char *remedy_for_name(const struct token *previous, const struct token *token)
{
    if (strcasecmp(token->name->text, "and") == 0 || strcasecmp(token->name->text, "or") == 0) {
        return "Write && for `and`, and || for `or`.";
    }
    if (previous->kind == TOKEN_NAME && strcasecmp(previous->name->text, "not") == 0) {
        return "Write ! for `not`.";
    }
    bool is_unit = previous->end == token->start ||
                   (strchr("KMGTkmgt", token->start[0]) && token->end - token->start <= 3);
    if (previous->kind == TOKEN_LITERAL && value_is_number(previous->literal) && is_unit) {
        return "A number in an expression takes no unit: multiply it out, as in 4 * 1024.";
    }
    return "Put an operator in between, or put a string in double quotes.";
}

static const char *remedy_for(const struct token *previous, const struct token *token)
{
    switch (token->kind) {
    case TOKEN_NAME:
        return remedy_for_name(previous, token);
    case '=':
        return token->end[0] == '>' || token->end[0] == '<' ? "Write >= or <=, with = last."
                                                            : "To compare, write == or =?=.";
    case TOKEN_END:
        return previous->kind == TOKEN_OPERATOR ? "Finish the expression, or remove the operator."
                                                : "Look for a bracket or a `? :` left open.";
    case ')':
    case ']':
    case '}':
        return previous->kind == ',' ? "Remove the last comma."
                                     : "Check that the brackets pair up, with nothing left out.";
    default:
        return token->remedy ? token->remedy : "Look for a missing or doubled operator or comma.";
    }
}

void syntax_error_describe(const struct token *previous, const struct token *token,
                           const char *expected, struct error *error)
{
    if (token->kind == TOKEN_INVALID) {
        error_set(error, NOWHERE, "%s: %.*s", token->problem, quoted_length(token), token->start);
    } else if (token->kind != TOKEN_END) {
        error_set(error, NOWHERE, "expected %s, but found `%.*s`", expected, quoted_length(token),
                  token->start);
    } else if (previous->kind != TOKEN_END) {
        error_set(error, NOWHERE, "expected %s after `%.*s`, but the expression ends there",
                  expected, quoted_length(previous), previous->start);
    } else {
        error_set(error, NOWHERE, "the expression is empty");
        return;
    }
    error_set_remedy(error, "%s", remedy_for(previous, token));
}
