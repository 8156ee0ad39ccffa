#include "proto/classad/lexer.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>

#define DIGITS "0123456789"
#define BLANKS " \t\n\v\f\r"

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static void reject(struct token *token, const char *problem, const char *remedy)
{
    token->kind = TOKEN_INVALID;
    token->problem = problem;
    token->remedy = remedy;
}

/* Stops at a comment that is never closed. */
static const char *skip_blanks_and_comments(const char *at)
{
    for (;;) {
        at += strspn(at, BLANKS);
        const char *close = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (close) {
            at = close + 2;
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else {
            return at;
        }
    }
}

/* HTCondor refuses octal and hexadecimal, but overlooks them behind a minus sign. */
static void read_integer(struct token *token, const char *digits)
{
    size_t length = (size_t)(token->end - digits);
    bool is_negative = digits != token->start;
    if (length > strspn(digits, DIGITS)) {
        if (!is_negative) {
            reject(token, "a whole number cannot be hexadecimal", "Write it in decimal.");
        }
    } else if (length > 1 && digits[0] == '0' &&
               (!is_negative || strspn(digits, "01234567") < length)) {
        reject(token, "a whole number cannot start with 0", "Leave out the leading zeros.");
    }
    errno = 0;
    int64_t integer = strtoll(token->start, NULL, 10);
    token->literal = INTEGER_VALUE(errno == ERANGE ? 0 : integer);
}

static void read_number(struct token *token)
{
    const char *digits = token->start + (token->start[0] == '-');
    bool is_hexadecimal = strncasecmp(digits, "0x", 2) == 0 && isxdigit((unsigned char)digits[2]);
    const char *at = is_hexadecimal ? digits + 2 + strspn(digits + 2, DIGITS "abcdefABCDEF")
                                    : digits + strspn(digits, DIGITS);
    token->kind = TOKEN_LITERAL;
    if (*at != '.' && *at != 'e' && *at != 'E') {
        token->end = at;
        read_integer(token, digits);
        return;
    }
    if (*at == '.') {
        if (!is_digit(*++at)) {
            reject(token, "a decimal point needs a digit after it", "Write 1.0, not 1.");
        }
        at += strspn(at, DIGITS);
    }
    if (*at == 'e' || *at == 'E') {
        at += 1 + (at[1] == '+' || at[1] == '-');
        if (!is_digit(*at)) {
            reject(token, "an exponent needs digits", "Write it as in 1e6.");
        }
        at += strspn(at, DIGITS);
    }
    token->end = at;
    token->literal = REAL_VALUE(strtod(token->start, NULL));
}

static bool is_word(const struct token *token, const char *word)
{
    size_t length = (size_t)(token->end - token->start);
    return word && strncasecmp(token->start, word, length) == 0 && !word[length];
}

static bool read_keyword(struct token *token)
{
    static const struct {
        const char *word;
        struct value value;
    } literals[] = {
        {"true", {.type = VALUE_BOOLEAN, .boolean = true}},
        {"false", {.type = VALUE_BOOLEAN, .boolean = false}},
        {"undefined", {.type = VALUE_UNDEFINED}},
        {"error", {.type = VALUE_ERROR}},
    };
    for (size_t i = 0; i < COUNT_OF(literals); i++) {
        if (is_word(token, literals[i].word)) {
            token->kind = TOKEN_LITERAL;
            token->literal = literals[i].value;
            return true;
        }
    }
    for (enum operation operation = OPERATION_IS; operation <= OPERATION_ISNT; operation++) {
        if (is_word(token, operation_syntax[operation].word)) {
            token->kind = TOKEN_OPERATOR;
            token->operation = operation;
            return true;
        }
    }
    return false;
}

bool lexer_is_keyword(const char *name)
{
    return read_keyword(&(struct token){.start = name, .end = name + strlen(name)});
}

size_t lexer_name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') {
        length++;
    }
    return is_digit(text[0]) ? 0 : length;
}

/* These two return the end of the quoted text, or NULL if it has none. */
static const char *unquote_plain(const char *at, struct text *content)
{
    char quote = *at++;
    for (; *at && *at != quote; at++) {
        /* At the end of a line, a backslash before the quote is taken to end a Windows path. */
        at += at[0] == '\\' && at[1] == quote && at[2] && at[2] != '\n';
        text_append_character(content, *at);
    }
    return *at ? at + 1 : NULL;
}

/* Reads what follows a backslash, and leaves `at` on its last character. */
static char read_escape(const char **at)
{
    static const char letters[] = "abfnrtv";
    const char *letter = strchr(letters, **at);
    if (letter) {
        return "\a\b\f\n\r\t\v"[letter - letters];
    }
    size_t most_digits = **at <= '3' ? 3 : 2;
    size_t length = 0;
    int code = 0;
    for (; length < most_digits && (*at)[length] >= '0' && (*at)[length] <= '7'; length++) {
        code = code * 8 + (*at)[length] - '0';
    }
    if (length == 0) {
        return **at;
    }
    *at += length - 1;
    return (char)code;
}

static const char *unquote_escaped(const char *at, struct text *content)
{
    char quote = *at++;
    for (; *at; at++) {
        if (*at == quote) {
            const char *next = at + 1 + strspn(at + 1, BLANKS);
            if (*next != quote) {
                return at + 1;
            }
            at = next; /* Neighbouring strings join, as in C. */
        } else if (*at == '\\' && at[1]) {
            at++;
            text_append_character(content, read_escape(&at));
        } else {
            text_append_character(content, *at);
        }
    }
    return NULL;
}

static void read_quoted(struct lexer *lexer)
{
    struct token *token = &lexer->token;
    struct text content = {0};
    const char *end = lexer->syntax == STRINGS_PLAIN ? unquote_plain(token->start, &content)
                                                     : unquote_escaped(token->start, &content);
    token->end = end ? end : token->start + strlen(token->start);
    if (!end || strlen(text_string(&content)) < content.length) {
        reject(token, "this quote is never closed",
               strstr(token->start, "\\\"")
                   ? "Add the closing quote. A backslash in front of a quote keeps a string open."
                   : "Add the closing quote.");
    } else if (token->start[0] == '"') {
        token->kind = TOKEN_LITERAL;
        token->literal = STRING_VALUE(arena_copy_string(lexer->storage, text_string(&content)));
    } else {
        token->kind = TOKEN_NAME;
        token->name = name_intern(text_string(&content));
    }
    text_free(&content);
}

static bool read_operator(struct token *token)
{
    size_t longest = 0;
    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
        const char *symbol = operation_syntax[operation].symbol;
        size_t length = symbol[0] == token->start[0] ? strlen(symbol) : 0;
        if (length > longest && strncmp(token->start, symbol, length) == 0) {
            longest = length;
            token->kind = TOKEN_OPERATOR;
            token->operation = operation;
            token->end = token->start + length;
        }
    }
    return longest > 0;
}

static void reject_character(struct token *token)
{
    static const char curly[] = "Retype the quote as a straight one: \".";
    static const struct {
        const char *characters;
        const char *remedy;
    } known[] = {
        {"\u201c", curly},
        {"\u201d", curly},
        {"\u2018", curly},
        {"\u2019", curly},
        {"\u00a0", "It is a no-break space: retype it as an ordinary one."},
        {"$", "A $(MACRO) is expanded only in a configuration or submit file."},
        {"#", "A # starts a comment only at the start of a line."},
    };
    const char *remedy = "If it is part of a string, put the string in double quotes.";
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (strncmp(token->start, known[i].characters, strlen(known[i].characters)) == 0) {
            remedy = known[i].remedy;
        }
    }
    while ((*token->end & 0xc0) == 0x80) {
        token->end++;
    }
    reject(token, "this character has no meaning in an expression", remedy);
}

static void read_punctuation(struct token *token)
{
    const char *at = token->start;
    token->end = at + 1;
    if (at[0] == '/' && at[1] == '*') {
        token->end++;
        reject(token, "this comment is never closed", "End it with */.");
    } else if (at[0] == '?' && at[1] == ':') {
        token->kind = TOKEN_DEFAULT;
        token->end++;
    } else if (strchr("()[]{},;:?.", at[0])) {
        token->kind = (unsigned char)at[0];
        token->end += at[0] == '.' && at[1] == '.'; /* HTCondor reads two dots as one. */
    } else if (!read_operator(token)) {
        token->kind = '=';
        if (at[0] != '=') {
            reject_character(token);
        }
    }
}

/* After an operand, a minus sign subtracts. Anywhere else it is part of a number that follows. */
static bool starts_number(const char *at, int previous)
{
    bool follows_operand = previous == TOKEN_LITERAL || previous == TOKEN_NAME || previous == ')' ||
                           previous == ']' || previous == '}' || previous == '.';
    at += *at == '-' && !follows_operand;
    return is_digit(at[at[0] == '.']);
}

void lexer_advance(struct lexer *lexer)
{
    struct token *token = &lexer->token;
    int previous = token->kind;
    const char *at = skip_blanks_and_comments(token->end);
    size_t name_length = lexer_name_length(at);
    *token = (struct token){.kind = TOKEN_END, .start = at, .end = at + name_length};
    if (name_length) {
        if (!read_keyword(token)) {
            token->kind = TOKEN_NAME;
            token->name = name_intern_bytes(at, name_length);
        }
    } else if (starts_number(at, previous)) {
        read_number(token);
    } else if (*at == '"' || *at == '\'') {
        read_quoted(lexer);
    } else if (*at) {
        read_punctuation(token);
    }
}
