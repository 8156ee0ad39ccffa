#include "proto/classad/scope.h"

#include "proto/classad/layer.h"

const struct nested_ad *scope_root(const struct evaluator *evaluator)
{
    return evaluator->my.parent ? &evaluator->match : &evaluator->my;
}

bool scope_find_own(struct evaluator *evaluator, const struct nested_ad *scope, uint32_t key,
                    struct definition *found)
{
    *found = (struct definition){.scope = scope};
    const struct attribute *attribute = layers_find(scope->ad, key);
    if (attribute) {
        found->term = attribute->expression ? &attribute->expression->root : NULL;
        found->value = attribute->value;
        return true;
    }
    const struct term *record = scope->record;
    if (!record || !evaluator_spend(evaluator, 1 + record->count / 8)) {
        return false;
    }
    for (size_t i = 0; i < record->count; i++) {
        if (record->children[i].key == key) {
            found->term = record->children[i].children;
            return true;
        }
    }
    return false;
}

/* The ad that the word stands for in `scope`, or NULL. */
static const struct nested_ad *ad_for_word(const struct evaluator *evaluator,
                                           const struct nested_ad *scope, enum scope_word word)
{
    bool is_side = scope->parent == &evaluator->match;
    switch (word) {
    case WORD_MY:
    case WORD_SELF:
        return scope;
    case WORD_PARENT:
        return scope->parent == &no_home ? NULL : scope->parent;
    case WORD_ROOT:
        return scope_root(evaluator);
    case WORD_AD:
        return is_side ? scope : NULL;
    case WORD_TARGET:
    case WORD_OTHER:
        return is_side ? scope->fallback : NULL;
    case WORD_LEFT:
        return scope == &evaluator->match ? &evaluator->my : NULL;
    case WORD_RIGHT:
        return scope == &evaluator->match ? &evaluator->target : NULL;
    default:
        return NULL;
    }
}

bool scope_find(struct evaluator *evaluator, const struct nested_ad *scope,
                const struct term *reference, struct definition *found)
{
    *found = (struct definition){.scope = scope};
    for (; scope && scope != &no_home; scope = scope->parent) {
        if (scope_find_own(evaluator, scope, reference->key, found)) {
            return true;
        }
        if (reference->word == WORD_CURRENT_TIME) {
            found->value = INTEGER_VALUE(evaluator_now(evaluator));
            return true;
        }
        const struct nested_ad *named = ad_for_word(evaluator, scope, reference->word);
        if (named) {
            evaluator->unrepeatable_count++; /* Any of its text may be printed. */
            found->value = (struct value){.type = VALUE_CLASSAD, .classad = named};
            return true;
        }
    }
    return false;
}

struct value definition_evaluate(struct evaluator *evaluator, const struct definition *definition)
{
    return definition->term ? evaluate_within(evaluator, definition->term, definition->scope,
                                              attribute_home(definition->term, definition->scope))
                            : definition->value;
}

struct value scope_detach(struct evaluator *evaluator, struct value value, bool from_function)
{
    if (value.type == VALUE_CLASSAD) {
        return evaluator_ad(evaluator, (struct nested_ad){.ad = value.classad->ad,
                                                          .record = value.classad->record});
    }
    if (value.type == VALUE_LIST) {
        return evaluator_list(evaluator, (struct list){value.list->items, value.list->count,
                                                       &no_home, from_function});
    }
    return value;
}

static bool select_from(struct evaluator *evaluator, struct value base,
                        const struct term *selection, struct definition *found);

/* `list.name` is the list of each item's `name`. */
static struct value select_from_each(struct evaluator *evaluator, const struct list *list,
                                     const struct term *selection)
{
    if (!evaluator_enter(evaluator, selection)) {
        return ERROR_VALUE;
    }
    value_array results = {0};
    for (size_t i = 0; i < list->count && !evaluator->failure; i++) {
        struct definition found;
        select_from(evaluator, evaluate_item(evaluator, list, i), selection, &found);
        ARRAY_PUSH(results, scope_detach(evaluator, definition_evaluate(evaluator, &found), false));
    }
    evaluator_leave(evaluator, selection);
    return evaluator_take_list(evaluator, &results, false);
}

static bool select_from(struct evaluator *evaluator, struct value base,
                        const struct term *selection, struct definition *found)
{
    if (base.type == VALUE_CLASSAD) {
        return scope_find(evaluator, base.classad, selection, found);
    }
    *found = (struct definition){.scope = evaluator->current};
    if (base.type == VALUE_LIST) {
        found->value = select_from_each(evaluator, base.list, selection);
        return true;
    }
    found->value = base.type == VALUE_UNDEFINED ? base : ERROR_VALUE;
    return false;
}

bool scope_resolve(struct evaluator *evaluator, const struct term *reference,
                   struct definition *found)
{
    if (reference->kind == TERM_SELECTION) {
        return select_from(evaluator, evaluate_term(evaluator, reference->children), reference,
                           found);
    }
    if (reference->kind == TERM_ROOT_NAME) {
        return scope_find(evaluator, scope_root(evaluator), reference, found);
    }
    const struct nested_ad *scope = evaluator->current;
    return scope_find(evaluator, scope, reference, found) ||
           (scope->fallback && scope_find(evaluator, scope->fallback, reference, found));
}
