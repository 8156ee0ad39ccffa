/* Recursive descent. Each rule leaves one term on a stack, from which its parent collects it. */
#include "proto/classad/parser.h"

#include "proto/classad/builtin.h"
#include "proto/classad/shortcut.h"
#include "proto/classad/syntax_error.h"
#include "proto/classad/time_text.h"

#include <strings.h>

enum {
    MOST_NESTING = 2000 /* HTCondor stops at 1000 brackets, and each may hold an operator. */
};

struct parser {
    struct parse *job;
    struct lexer lexer;
    struct token previous;
    ARRAY(struct term) stack;
    size_t depth;
    struct error *error;
};

static bool parse_conditional(struct parser *parser);

static void advance(struct parser *parser)
{
    parser->previous = parser->lexer.token;
    lexer_advance(&parser->lexer);
}

static bool accept(struct parser *parser, int kind)
{
    bool found = parser->lexer.token.kind == kind;
    if (found) {
        advance(parser);
    }
    return found;
}

static bool fail_at(struct parser *parser, const char *place)
{
    const struct parse *job = parser->job;
    parser->error->where =
        location_in_expression(job->start, job->text, (size_t)(place - job->text));
    return false;
}

static bool fail_expecting(struct parser *parser, const char *expected)
{
    const struct token *token = &parser->lexer.token;
    syntax_error_describe(&parser->previous, token, expected, parser->error);
    return fail_at(parser, token->kind == TOKEN_END ? parser->previous.end : token->start);
}

static bool expect(struct parser *parser, int kind, const char *expected)
{
    return accept(parser, kind) || fail_expecting(parser, expected);
}

static bool fail_too_deep(struct parser *parser)
{
    error_set(parser->error, NOWHERE, "the expression nests more than %d deep", MOST_NESTING);
    error_set_remedy(parser->error, "Move some parts into attributes of their own.");
    return fail_at(parser, parser->lexer.token.start);
}

static bool enter(struct parser *parser)
{
    return ++parser->depth <= MOST_NESTING || fail_too_deep(parser);
}

static bool leave(struct parser *parser)
{
    parser->depth--;
    return true;
}

/* Replaces the top `count` terms of the stack with a parent for them. */
OUT_OF_LINE static bool reduce(struct parser *parser, enum term_kind kind, const struct name *name,
                               size_t count)
{
    struct term term = name ? term_named(kind, name) : (struct term){.kind = kind};
    struct term *children = NULL;
    if (count) {
        parser->stack.count -= count;
        children = arena_allocate(parser->job->storage, count, sizeof *children);
        memcpy(children, parser->stack.items + parser->stack.count, count * sizeof *children);
    }
    for (size_t i = 0; i < count; i++) {
        shortcut_choose(&children[i]);
    }
    term_adopt(&term, children, count);
    ARRAY_PUSH(parser->stack, term);
    return term.height <= MOST_NESTING || fail_too_deep(parser);
}

OUT_OF_LINE static bool push_literal(struct parser *parser, struct value value)
{
    ARRAY_PUSH(parser->stack, term_literal(value));
    ARRAY_LAST(parser->stack).offset = (uint32_t)(parser->previous.start - parser->job->text);
    return true;
}

/* HTCondor reads absTime("...") and relTime("...") as literals. */
OUT_OF_LINE static bool fold_time(struct parser *parser, const char *start)
{
    struct term *call = &ARRAY_LAST(parser->stack);
    bool is_absolute = strcasecmp(call->name->text, "absTime") == 0;
    if ((!is_absolute && strcasecmp(call->name->text, "relTime") != 0) || call->count != 1 ||
        call->children[0].kind != TERM_LITERAL || call->children[0].literal.type != VALUE_STRING) {
        return true;
    }
    const char *text = call->children[0].literal.string;
    *call = term_literal(is_absolute ? absolute_time_read(text) : relative_time_read(text));
    if (call->literal.type != VALUE_ERROR) {
        return true;
    }
    error_set(parser->error, NOWHERE, "cannot read \"%.40s\" as a time", text);
    error_set_remedy(parser->error, "Write it as in %s.",
                     is_absolute ? "absTime(\"2024-12-31T23:59:00Z\")" : "relTime(\"1+02:30:00\")");
    return fail_at(parser, start);
}

/* The items of a list, or the arguments of a call, which a semicolon may also set apart. */
static bool parse_items(struct parser *parser, const struct name *function)
{
    int close = function ? ')' : '}';
    size_t count = 0;
    if (!accept(parser, close)) {
        do {
            if (!parse_conditional(parser)) {
                return false;
            }
            count++;
        } while (accept(parser, ',') || (function && accept(parser, ';')));
        if (!expect(parser, close, function ? "a comma or `)`" : "a comma or `}`")) {
            return false;
        }
    }
    return reduce(parser, function ? TERM_CALL : TERM_LIST, function, count);
}

static bool parse_name_or_call(struct parser *parser)
{
    const struct name *name = parser->previous.name;
    const char *start = parser->previous.start;
    if (!accept(parser, '(')) {
        reduce(parser, TERM_NAME, name, 0);
        ARRAY_LAST(parser->stack).is_quoted = start[0] == '\'';
        return true;
    }
    if (!parse_items(parser, name)) {
        return false;
    }
    ARRAY_LAST(parser->stack).builtin = builtin_find(name->text);
    return fold_time(parser, start);
}

/* Until they are sorted, the fields' keys hold their places as written. */
static int compare_fields(const void *one, const void *other)
{
    const struct term *left = one;
    const struct term *right = other;
    int order = attribute_name_order(left->name, right->name);
    return order ? order : COMPARE(left->key, right->key);
}

/* A repeated name keeps its first spelling and its last value. */
OUT_OF_LINE static bool reduce_record(struct parser *parser, size_t count)
{
    size_t kept = 0;
    if (count) {
        struct term *fields = parser->stack.items + parser->stack.count - count;
        for (size_t i = 0; i < count; i++) {
            fields[i].key = (uint32_t)i;
        }
        qsort(fields, count, sizeof *fields, compare_fields);
        for (size_t i = 0; i < count; i++) {
            fields[i].key = fields[i].name->key;
            if (kept && fields[kept - 1].key == fields[i].key) {
                fields[i].name = fields[--kept].name;
            }
            fields[kept++] = fields[i];
        }
        parser->stack.count -= count - kept;
    }
    return reduce(parser, TERM_RECORD, NULL, kept);
}

static bool skip_semicolons(struct parser *parser)
{
    bool found = false;
    while (accept(parser, ';')) {
        found = true;
    }
    return found;
}

static bool parse_record(struct parser *parser)
{
    size_t count = 0;
    while (!accept(parser, ']')) {
        skip_semicolons(parser);
        const struct name *name = parser->lexer.token.name;
        if (!name || !name->text[0]) {
            return fail_expecting(parser, "an attribute's name");
        }
        advance(parser);
        if (!expect(parser, '=', "`=`") || !parse_conditional(parser) ||
            !reduce(parser, TERM_FIELD, name, 1)) {
            return false;
        }
        count++;
        if (!skip_semicolons(parser) && parser->lexer.token.kind != ']') {
            return fail_expecting(parser, "`;` or `]`");
        }
    }
    return reduce_record(parser, count);
}

static bool parse_name_after_dot(struct parser *parser, enum term_kind kind)
{
    return expect(parser, TOKEN_NAME, "an attribute's name") &&
           reduce(parser, kind, parser->previous.name, kind == TERM_SELECTION);
}

static bool parse_primary(struct parser *parser)
{
    if (accept(parser, TOKEN_LITERAL)) {
        return push_literal(parser, parser->previous.literal);
    }
    if (accept(parser, TOKEN_NAME)) {
        return parse_name_or_call(parser);
    }
    if (accept(parser, '(')) {
        return parse_conditional(parser) && expect(parser, ')', "an operator or `)`") &&
               reduce(parser, TERM_PARENTHESES, NULL, 1);
    }
    if (accept(parser, '{')) {
        return parse_items(parser, NULL);
    }
    if (accept(parser, '[')) {
        return parse_record(parser);
    }
    if (accept(parser, '.')) {
        return parse_name_after_dot(parser, TERM_ROOT_NAME);
    }
    return fail_expecting(parser, "a value");
}

/* `?:` sits here, so it binds tighter than any other operator. */
static bool parse_postfix(struct parser *parser)
{
    bool parsed = parse_primary(parser);
    while (parsed) {
        if (accept(parser, '.')) {
            parsed = parse_name_after_dot(parser, TERM_SELECTION);
        } else if (accept(parser, '[')) {
            parsed = parse_conditional(parser) && expect(parser, ']', "an operator or `]`") &&
                     reduce(parser, TERM_SUBSCRIPT, NULL, 2);
        } else if (accept(parser, TOKEN_DEFAULT)) {
            parsed = enter(parser) && parse_postfix(parser) && leave(parser) &&
                     reduce(parser, TERM_DEFAULT, NULL, 2);
        } else {
            break;
        }
    }
    return parsed;
}

static bool parse_prefix(struct parser *parser)
{
    enum operation operation = parser->lexer.token.operation;
    if (!operation_syntax[operation].is_prefix || !accept(parser, TOKEN_OPERATOR)) {
        return parse_postfix(parser);
    }
    if (!enter(parser) || !parse_prefix(parser) || !reduce(parser, TERM_PREFIX, NULL, 1)) {
        return false;
    }
    ARRAY_LAST(parser->stack).operation = operation;
    return leave(parser);
}

static int next_precedence(const struct parser *parser)
{
    const struct token *token = &parser->lexer.token;
    return token->kind == TOKEN_OPERATOR ? operation_syntax[token->operation].precedence : 0;
}

/* Takes in every operator that binds tighter than `outer`. */
static bool parse_chain(struct parser *parser, int outer)
{
    if (!enter(parser) || !parse_prefix(parser)) {
        return false;
    }
    for (int level = next_precedence(parser); level > outer; level = next_precedence(parser)) {
        size_t count = 1;
        for (; next_precedence(parser) == level; count++) {
            enum operation operation = parser->lexer.token.operation;
            advance(parser);
            if (!parse_chain(parser, level)) {
                return false;
            }
            ARRAY_LAST(parser->stack).joined_by = operation;
        }
        if (!reduce(parser, TERM_CHAIN, NULL, count)) {
            return false;
        }
    }
    return leave(parser);
}

static bool parse_conditional(struct parser *parser)
{
    if (!parse_chain(parser, 0)) {
        return false;
    }
    if (!accept(parser, '?')) {
        return true;
    }
    bool has_middle = !accept(parser, ':');
    return enter(parser) &&
           (!has_middle || (parse_conditional(parser) && expect(parser, ':', "`:`"))) &&
           parse_conditional(parser) && leave(parser) &&
           reduce(parser, TERM_CONDITIONAL, NULL, has_middle ? 3 : 2);
}

bool parse_terms(struct parse *parse, struct error *error)
{
    struct parser parser = {
        .job = parse,
        .lexer = {parse->syntax, parse->storage, .token.end = parse->text},
        .error = error,
    };
    advance(&parser);
    bool parsed = parse_conditional(&parser);
    if (parsed) {
        parse->root = ARRAY_LAST(parser.stack);
        shortcut_choose(&parse->root);
        parse->parsed_length = (size_t)(parser.lexer.token.start - parse->text);
        parsed = parse->root.kind == TERM_CONDITIONAL || expect(&parser, TOKEN_END, "an operator");
    }
    ARRAY_FREE(parser.stack);
    return parsed;
}
