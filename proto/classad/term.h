/* The tree of a parsed expression, and the lists and ads that evaluation makes from it.
 * Only code that must walk the tree needs this header. */
#pragma once

#include "proto/base/arena.h"
#include "proto/classad/ad.h"
#include "proto/classad/operation.h"

/* Keeps a function's locals out of the stack frames of the recursion that calls it. */
#define OUT_OF_LINE __attribute__((noinline))

enum term_kind {
    TERM_LITERAL,
    TERM_DURATION,  /* A literal that is printed as a relative time but, in HTCondor, gives a real.
                     */
    TERM_NAME,      /* name */
    TERM_ROOT_NAME, /* .name */
    TERM_SELECTION, /* child.name */
    TERM_PARENTHESES, /* (child): kept, because HTCondor prints them as they were written */
    TERM_PREFIX,      /* An operation on one child. */
    /* Two or more children joined by operators of one precedence. Being flat, a chain of thousands
     * of alternatives needs no deep recursion. */
    TERM_CHAIN,
    TERM_CONDITIONAL, /* child ? child : child; with the middle left out, a loosely bound `?:` */
    TERM_DEFAULT,     /* child ?: child */
    TERM_SUBSCRIPT,   /* child[child] */
    TERM_CALL,        /* name(children) */
    TERM_LIST,
    TERM_RECORD, /* A nested ad: its children are fields, in the order that HTCondor prints. */
    TERM_FIELD,  /* name = child */
};

/* Names that mean something when no attribute has them. */
enum scope_word {
    WORD_NONE,
    WORD_MY,
    WORD_SELF,
    WORD_AD,
    WORD_TARGET,
    WORD_OTHER,
    WORD_PARENT,
    WORD_ROOT,
    WORD_LEFT,
    WORD_RIGHT,
    WORD_CURRENT_TIME,
};

struct term {
    uint8_t kind;      /* An enum term_kind. */
    uint8_t word;      /* An enum scope_word: what `name` may mean. */
    uint8_t operation; /* An enum operation: of a prefix term. */
    uint8_t joined_by; /* An enum operation: the one in front of this term in a chain. */
    union {
        uint32_t key;    /* Of `name`. */
        uint32_t offset; /* Of a literal that was parsed: where it starts in the source. */
    };
    uint32_t height; /* Of the tree from here: it bounds the stack that a walk needs. */
    uint32_t weight; /* The steps that a walk takes, at most. */
    const struct name *name;
    uint32_t count;   /* Of children. */
    bool is_pooled;   /* Only on the root of an expression; see attribute_home. */
    bool is_quoted;   /* A name written in single quotes. */
    uint8_t shortcut; /* To its value; see shortcut.h. 0 is none. */
    union {
        struct value literal;
        struct {
            const struct term *children;
            const struct builtin *builtin; /* Of a call; NULL if there is no such function. */
        };
    };
};

struct term term_literal(struct value value);
/* A term of any other kind is complete once it has adopted its children, even none. */
struct term term_named(enum term_kind kind, const struct name *name);
void term_adopt(struct term *term, const struct term *children, size_t count);

struct expression {
    struct term root;
    size_t holders;
    struct arena storage; /* Holds this struct too. */
    const char *source;   /* NULL until asked for, if the expression was not parsed. */
    const char *ignored;  /* The end of `source`, if the parser left some unread. */
    const struct reference *references;
    size_t reference_count;
    bool is_volatile;
    bool is_opaque;
};

/* The value, or a list of the values, as an expression that owns all that it needs. */
const struct expression *expression_of_value(struct value value);
const struct expression *expression_of_list(const struct value *items, size_t count);
/* Likewise for a part of another expression. NULL if its text would nest too deeply to read. */
const struct expression *expression_of_term(const struct term *term);
/* Whether its source spells strings with C's escapes. */
bool expression_is_escaped(const struct expression *expression);

static inline const struct term *term_unwrapped(const struct term *term)
{
    while (term->kind == TERM_PARENTHESES) {
        term = term->children;
    }
    return term;
}

/* An ad as a place where names are looked up. */
struct nested_ad {
    const struct ad *ad;              /* If it is MY or TARGET. */
    const struct term *record;        /* If it was written in brackets. */
    const struct nested_ad *parent;   /* Searched next. */
    const struct nested_ad *fallback; /* Searched last, for a bare name only. */
};

/* Its items stay unevaluated until something asks for them. */
struct list {
    const struct term *items;
    size_t count;
    const struct nested_ad *home; /* Where it was written. */
    bool from_function;           /* To =?=, HTCondor's two kinds of list are different types. */
};

/* The order in which HTCondor prints an ad's attributes: by length, then alphabetically. */
int attribute_name_order(const struct name *one, const struct name *other);

/* Whether an ad can hold the value without an expression. */
static inline bool value_is_plain(struct value value)
{
    return value.type <= VALUE_STRING;
}
