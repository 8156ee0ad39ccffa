/* Making terms. */
#include "proto/classad/term.h"

#include <strings.h>

static uint32_t add_weights(uint32_t weight, size_t more)
{
    return more < UINT32_MAX - weight ? weight + (uint32_t)more : UINT32_MAX;
}

struct term term_literal(struct value value)
{
    size_t length = value.type == VALUE_STRING ? strlen(value.string) : 0;
    return (struct term){.kind = value.type == VALUE_RELATIVE_TIME ? TERM_DURATION : TERM_LITERAL,
                         .height = 1,
                         .weight = add_weights(1, length / 4),
                         .literal = value};
}

struct term term_named(enum term_kind kind, const struct name *name)
{
    static const struct {
        const char *text;
        enum scope_word word;
    } words[] = {
        {"my", WORD_MY},
        {"self", WORD_SELF},
        {"ad", WORD_AD},
        {"target", WORD_TARGET},
        {"other", WORD_OTHER},
        {"parent", WORD_PARENT},
        {"root", WORD_ROOT},
        {"toplevel", WORD_ROOT},
        {"left", WORD_LEFT},
        {"right", WORD_RIGHT},
        {"CurrentTime", WORD_CURRENT_TIME},
    };
    struct term term = {.kind = kind, .name = name, .key = name->key};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(name->text, words[i].text) == 0) {
            term.word = words[i].word;
        }
    }
    return term;
}

void term_adopt(struct term *term, const struct term *children, size_t count)
{
    term->children = children;
    term->count = (uint32_t)count;
    term->height = 1;
    term->weight = add_weights(1, term->name ? strlen(term->name->text) / 64 : 0);
    for (size_t i = 0; i < count; i++) {
        term->weight = add_weights(term->weight, children[i].weight);
        if (children[i].height >= term->height) {
            term->height = children[i].height + 1;
        }
    }
}

int attribute_name_order(const struct name *one, const struct name *other)
{
    int order = COMPARE(strlen(one->text), strlen(other->text));
    return order ? order : strcasecmp(one->text, other->text);
}
