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

static enum scope_word word_for(const struct name *name)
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
    static uint32_t keys[COUNT_OF(words)];
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (!keys[i]) {
            keys[i] = name_intern(words[i].text)->key;
        }
        if (keys[i] == name->key) {
            return words[i].word;
        }
    }
    return WORD_NONE;
}

struct term term_named(enum term_kind kind, const struct name *name)
{
    return (struct term){.kind = kind, .word = word_for(name), .name = name, .key = name->key};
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
