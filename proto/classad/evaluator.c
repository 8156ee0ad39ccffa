/* The evaluator's life, its limits and its scratch memory. */
#include "proto/classad/evaluator.h"

#include "proto/base/work_limit.h"
#include "proto/classad/layer.h"
#include "proto/classad/pattern.h"
#include "proto/classad/unparse.h"

enum {
    MOST_NESTING = 400, /* As in HTCondor, which finds circular references this way. */
    MOST_HEIGHT = 4000,
    MOST_STEPS = WORK_LIMIT(20 * 1000 * 1000, 200 * 1000),
    STEPS_AFTER_OVERRUN = 100 * 1000
};

const struct nested_ad no_home;

struct evaluator *evaluator_create(uint64_t seed)
{
    struct evaluator *evaluator = memory_allocate(1, sizeof *evaluator);
    evaluator->random.state = seed;
    evaluator->target.parent = &evaluator->match;
    evaluator->target.fallback = &evaluator->my;
    return evaluator;
}

void evaluator_destroy(struct evaluator *evaluator)
{
    if (evaluator) {
        pattern_cache_destroy(evaluator->patterns);
        arena_free(&evaluator->scratch);
        free(evaluator);
    }
}

void evaluator_set_time(struct evaluator *evaluator, int64_t unix_time)
{
    evaluator->unix_time = unix_time;
}

const char *evaluator_failure(const struct evaluator *evaluator)
{
    return evaluator->failure;
}

bool evaluator_has_overrun(const struct evaluator *evaluator)
{
    return evaluator->has_overrun;
}

uint64_t evaluator_unrepeatable_count(const struct evaluator *evaluator)
{
    return evaluator->unrepeatable_count;
}

struct value evaluator_fail(struct evaluator *evaluator, const char *reason)
{
    if (!evaluator->failure) {
        evaluator->failure = reason;
    }
    return ERROR_VALUE;
}

static inline bool enter(struct evaluator *evaluator, const struct term *term)
{
    if (evaluator->nesting == MOST_NESTING || evaluator->height + term->height > MOST_HEIGHT) {
        evaluator_fail(evaluator, "attributes refer to one another in a circle, or too deeply");
    }
    if (!evaluator_spend(evaluator, term->weight)) {
        return false;
    }
    evaluator->nesting++;
    evaluator->height += term->height;
    return true;
}

bool evaluator_enter(struct evaluator *evaluator, const struct term *term)
{
    return enter(evaluator, term);
}

void evaluator_leave(struct evaluator *evaluator, const struct term *term)
{
    evaluator->nesting--;
    evaluator->height -= term->height;
}

struct value evaluate_within(struct evaluator *evaluator, const struct term *term,
                             const struct nested_ad *current, const struct nested_ad *home)
{
    if (term->kind == TERM_LITERAL) {
        return evaluator_spend(evaluator, term->weight) ? term->literal : ERROR_VALUE;
    }
    if (!enter(evaluator, term)) {
        return ERROR_VALUE;
    }
    const struct nested_ad *outer_current = evaluator->current;
    const struct nested_ad *outer_home = evaluator->home;
    evaluator->current = current;
    evaluator->home = home;
    struct value value = evaluate_term(evaluator, term);
    evaluator->current = outer_current;
    evaluator->home = outer_home;
    evaluator_leave(evaluator, term);
    return evaluator->failure ? ERROR_VALUE : value;
}

struct value evaluate_contained(struct evaluator *evaluator, const struct term *term,
                                const struct nested_ad *current, const struct nested_ad *home)
{
    const char *earlier_failure = evaluator->failure;
    struct value value = evaluate_within(evaluator, term, current, home);
    if (evaluator->steps_left >= 0) {
        evaluator->failure = earlier_failure;
    }
    return value;
}

struct value evaluate_item(struct evaluator *evaluator, const struct list *list, size_t index)
{
    return evaluate_within(evaluator, &list->items[index], evaluator->current, list->home);
}

static inline void begin(struct evaluator *evaluator, const struct ad *my, const struct ad *target)
{
    static const struct ad empty;
    evaluator->failure = NULL;
    if (evaluator->scratch_is_used) {
        arena_reset(&evaluator->scratch);
        evaluator->scratch_is_used = false;
    }
    evaluator->steps_left = evaluator->has_overrun ? STEPS_AFTER_OVERRUN : MOST_STEPS;
    evaluator->my.ad = my ? my : &empty;
    evaluator->my.parent = target ? &evaluator->match : NULL;
    evaluator->my.fallback = target ? &evaluator->target : NULL;
    evaluator->target.ad = target;
}

struct value evaluate(struct evaluator *evaluator, const struct expression *expression,
                      const struct ad *my, const struct ad *target)
{
    begin(evaluator, my, target);
    return expression
               ? evaluate_within(evaluator, &expression->root, &evaluator->my, &evaluator->my)
               : UNDEFINED_VALUE;
}

struct value evaluate_attribute(struct evaluator *evaluator, const struct name *name,
                                const struct ad *my, const struct ad *target)
{
    const struct attribute *attribute = layers_find(my, name->key);
    if (attribute && attribute->expression) {
        const struct term *root = &attribute->expression->root;
        begin(evaluator, my, target);
        return evaluate_within(evaluator, root, &evaluator->my,
                               attribute_home(root, &evaluator->my));
    }
    evaluator->failure = NULL;
    return attribute ? attribute->value : UNDEFINED_VALUE;
}

static inline bool accepts(struct evaluator *evaluator, const struct ad *my,
                           const struct ad *target)
{
    struct value answer = evaluate_attribute(evaluator, NAME("Requirements"), my, target);
    return answer.type == VALUE_BOOLEAN ? answer.boolean : value_is_true(answer);
}

bool ads_match(struct evaluator *evaluator, const struct ad *slot, const struct ad *job)
{
    return accepts(evaluator, job, slot) && accepts(evaluator, slot, job);
}

void *evaluator_allocate(struct evaluator *evaluator, size_t count, size_t item_size)
{
    evaluator_spend(evaluator, count * item_size);
    evaluator->scratch_is_used = true;
    return arena_allocate(&evaluator->scratch, count, item_size);
}

struct value evaluator_string(struct evaluator *evaluator, const char *bytes, size_t length)
{
    if (!evaluator_spend(evaluator, sizeof(max_align_t))) {
        return ERROR_VALUE;
    }
    return STRING_VALUE(memcpy(evaluator_allocate(evaluator, length + 1, 1), bytes, length));
}

struct value evaluator_take_text(struct evaluator *evaluator, struct text *text)
{
    struct value string = evaluator_string(evaluator, text_string(text), text->length);
    text_free(text);
    return string;
}

struct value evaluator_list(struct evaluator *evaluator, struct list list)
{
    struct list *kept = evaluator_allocate(evaluator, 1, sizeof *kept);
    *kept = list;
    return (struct value){.type = VALUE_LIST, .list = kept};
}

struct value evaluator_ad(struct evaluator *evaluator, struct nested_ad ad)
{
    struct nested_ad *kept = evaluator_allocate(evaluator, 1, sizeof *kept);
    *kept = ad;
    return (struct value){.type = VALUE_CLASSAD, .classad = kept};
}

/* A list of many mentions of one large thing is cheap to make, but not to print. */
static void spend_on_printing(struct evaluator *evaluator, struct value value)
{
    if (value.type == VALUE_STRING) {
        evaluator_spend(evaluator, strlen(value.string));
    } else if (!value_is_plain(value)) {
        struct text printed = {0};
        value_unparse(value, &printed);
        evaluator_spend(evaluator, printed.length);
        text_free(&printed);
    }
}

struct value evaluator_take_list(struct evaluator *evaluator, value_array *items,
                                 bool from_function)
{
    size_t count = evaluator->failure ? 0 : items->count;
    struct term *terms = evaluator_allocate(evaluator, count, sizeof *terms);
    for (size_t i = 0; i < count && !evaluator->failure; i++) {
        spend_on_printing(evaluator, items->items[i]);
        terms[i] = term_literal(items->items[i]);
    }
    ARRAY_FREE(*items);
    return evaluator_list(evaluator, (struct list){terms, count, &no_home, from_function});
}
