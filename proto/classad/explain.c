#include "proto/classad/explain.h"

#include "proto/classad/layer.h"
#include "proto/classad/scope.h"
#include "proto/classad/unparse.h"

enum {
    MOST_PARTS = 10000,
    DEEPEST_PART = 100,
    LONGEST_TEXT = 1000,
};

/* The part whose operands are now being evaluated. */
struct frame {
    struct explanation part;
    const struct term *term;
    size_t next_operand; /* Those before it are accounted for. */
    size_t depth;
};

struct witness {
    struct frame *frame;
    size_t part_count;
};

/* Frees the text. */
static const char *shortened(struct text *text)
{
    if (text->length > LONGEST_TEXT) {
        size_t length = LONGEST_TEXT;
        while (length && (text->bytes[length] & 0xC0) == 0x80) { /* Not inside a character. */
            length--;
        }
        text_truncate(text, length);
        text_append(text, "...");
    }
    const char *kept = string_intern(text_string(text));
    text_free(text);
    return kept;
}

static const char *term_text(const struct term *term)
{
    struct text text = {0};
    term_unparse(term, STYLE_DAEMON, &text);
    const char *kept = shortened(&text);
    return kept + (kept[0] == ' ');
}

static void set_value(struct explanation *part, struct value value)
{
    struct text text = {0};
    value_unparse(value, &text);
    part->printed = shortened(&text);
    part->value = value;
}

static bool selects_from_side(const struct evaluator *evaluator, const struct term *term)
{
    return term->kind == TERM_SELECTION && term->children->kind == TERM_NAME &&
           term->children->word >= WORD_MY && term->children->word <= WORD_OTHER &&
           !layers_find(evaluator->my.ad, term->children->key) &&
           !layers_find(evaluator->target.ad, term->children->key) && evaluator->current->ad;
}

/* Only looks names up, and in a copy of the allowance, so the evaluation is not disturbed. */
static enum reference_source source_of(struct evaluator *evaluator, const struct term *term)
{
    if (term->kind != TERM_NAME && !selects_from_side(evaluator, term)) {
        return SOURCE_NONE;
    }
    struct evaluator before = *evaluator;
    struct definition found;
    evaluator->witness = NULL;
    bool is_found = scope_resolve(evaluator, term, &found);
    evaluator->witness = before.witness;
    evaluator->steps_left = before.steps_left;
    evaluator->failure = before.failure;
    if (!is_found) {
        return SOURCE_NOWHERE;
    }
    if (!found.term && !layers_find(found.scope->ad, term->key)) {
        return SOURCE_NONE; /* CurrentTime, or a word for an ad. */
    }
    if (found.scope == &evaluator->my) {
        return SOURCE_MY;
    }
    return found.scope == &evaluator->target ? SOURCE_TARGET : SOURCE_NESTED_AD;
}

static bool make_room(struct witness *witness)
{
    bool has_room = witness->part_count < MOST_PARTS && witness->frame->depth < DEEPEST_PART;
    witness->part_count += has_room;
    witness->frame->part.is_cut_short |= !has_room;
    return has_room;
}

/* The items of a list or an ad are not operands: they are evaluated by whatever uses them. */
static size_t operand_count(const struct term *term)
{
    bool has_operands = term && (term->kind == TERM_CHAIN || term->kind == TERM_CONDITIONAL ||
                                 term->kind == TERM_DEFAULT || term->kind == TERM_CALL);
    return has_operands ? term->count : 0;
}

static void skip_operands(struct witness *witness, size_t end)
{
    struct frame *frame = witness->frame;
    for (; frame->next_operand < end && make_room(witness); frame->next_operand++) {
        const struct term *operand = term_unwrapped(&frame->term->children[frame->next_operand]);
        ARRAY_PUSH(frame->part.parts, (struct explanation){.text = term_text(operand)});
    }
}

static void reach_operand(struct witness *witness, const struct term *term)
{
    struct frame *frame = witness->frame;
    for (size_t i = frame->next_operand; i < operand_count(frame->term); i++) {
        if (&frame->term->children[i] == term) {
            skip_operands(witness, i);
            frame->next_operand = i + 1;
            return;
        }
    }
}

/* Some functions use an argument without evaluating it as a whole, which is not to skip it. */
static bool can_skip(const struct term *term)
{
    return term->kind != TERM_CALL || term->key == NAME("ifThenElse")->key;
}

static struct value value_unseen(struct evaluator *evaluator, const struct term *term)
{
    struct witness *witness = evaluator->witness;
    evaluator->witness = NULL;
    struct value value = term_value(evaluator, term);
    evaluator->witness = witness;
    return value;
}

struct value witness_term(struct evaluator *evaluator, const struct term *term)
{
    struct witness *witness = evaluator->witness;
    struct frame *outer = witness->frame;
    bool is_side =
        outer->term && selects_from_side(evaluator, outer->term) && term == outer->term->children;
    if (!outer->part.is_cut_short && outer->term && can_skip(outer->term)) {
        reach_operand(witness, term);
    }
    if (is_side || !make_room(witness)) {
        return value_unseen(evaluator, term);
    }
    term = term_unwrapped(term);
    struct frame frame = {.part = {.text = term_text(term), .source = source_of(evaluator, term)},
                          .term = term,
                          .depth = outer->depth + 1};
    witness->frame = &frame;
    struct value value = term_value(evaluator, term);
    skip_operands(witness, can_skip(term) ? operand_count(term) : 0);
    witness->frame = outer;
    set_value(&frame.part, evaluator->failure ? ERROR_VALUE : value);
    ARRAY_PUSH(outer->part.parts, frame.part);
    return value;
}

struct value explain(struct evaluator *evaluator, const struct expression *expression,
                     const struct ad *my, const struct ad *target, struct explanation *explanation)
{
    struct frame top = {0};
    struct witness witness = {.frame = &top};
    evaluator->witness = &witness;
    struct value value = evaluate(evaluator, expression, my, target);
    evaluator->witness = NULL;
    /* A lone literal has its value without being evaluated. */
    *explanation = top.part.parts.count
                       ? top.part.parts.items[0]
                       : (struct explanation){.text = term_text(&expression->root)};
    set_value(explanation, value);
    ARRAY_FREE(top.part.parts);
    return value;
}

void explanation_free(struct explanation *explanation)
{
    ARRAY_EACH (part, explanation->parts) {
        explanation_free(part);
    }
    ARRAY_FREE(explanation->parts);
}
