/* Cuts the text of an expression into tokens. */
#pragma once

#include "proto/classad/term.h"

/* HTCondor has two spellings of strings. */
enum string_syntax {
    STRINGS_PLAIN,   /* Of files and daemons: the only escape is \". */
    STRINGS_ESCAPED, /* Of eval() and string(): C's escapes. */
};

enum token_kind {
    TOKEN_END,
    TOKEN_INVALID,
    TOKEN_LITERAL,
    TOKEN_NAME,
    TOKEN_OPERATOR,
    TOKEN_DEFAULT, /* ?: */
    /* Any other token's kind is its one character. */
};

struct token {
    int kind;
    const char *start;
    const char *end;
    struct value literal;
    const struct name *name;
    enum operation operation;
    const char *problem; /* Why it is invalid. */
    const char *remedy;  /* May be NULL. */
};

/* Start with `token.end` at the text. */
struct lexer {
    enum string_syntax syntax;
    struct arena *storage; /* For strings. */
    struct token token;
};

void lexer_advance(struct lexer *lexer);

/* The length of the unquoted name at the start of `text`; 0 if there is none. */
size_t lexer_name_length(const char *text);
/* Whether the name is a literal or an operator unless it is quoted. */
bool lexer_is_keyword(const char *name);
