#include "sim/views/view.h"

#include "proto/classad/evaluate.h"

bool expression_list_add(expression_list *list, const char *flag, const char *text,
                         struct error *error)
{
    struct location start = {string_format("<%s>", flag), 1, 1};
    const struct expression *expression = expression_parse(text, start, error);
    if (expression) {
        ARRAY_PUSH(*list, (struct typed_expression){text, expression});
    }
    return expression != NULL;
}

static void expression_list_free(expression_list *list)
{
    ARRAY_EACH (typed, *list) {
        expression_release(typed->expression);
    }
    ARRAY_FREE(*list);
}

void view_close(struct view *view)
{
    ARRAY_FREE(view->subjects);
    ARRAY_FREE(view->attributes);
    expression_list_free(&view->constraints);
    expression_list_free(&view->sort_keys);
    expression_list_free(&view->fields);
    warnings_free(&view->notes);
}

void ad_list_filter(ad_list *ads, bool (*keeps)(const struct ad *ad, const void *context),
                    const void *context)
{
    size_t kept = 0;
    ARRAY_EACH (ad, *ads) {
        if (keeps(*ad, context)) {
            ads->items[kept++] = *ad;
        } else {
            ad_release(*ad);
        }
    }
    ads->count = kept;
}

struct test {
    struct evaluator *evaluator;
    const struct expression *expression;
};

static bool passes(const struct ad *ad, const void *context)
{
    const struct test *test = context;
    return value_is_true(evaluate(test->evaluator, test->expression, ad, NULL));
}

struct keyed_ad {
    const struct ad *ad;
    size_t place;
    double number;
    const char *text; /* Interned. NULL if the key is a number, and empty if it is neither. */
};

static int compare_keys(const void *left, const void *right)
{
    const struct keyed_ad *one = left;
    const struct keyed_ad *other = right;
    int order = COMPARE(one->text != NULL, other->text != NULL);
    if (!order) {
        order = one->text && other->text ? strverscmp(one->text, other->text)
                                         : COMPARE(one->number, other->number);
    }
    return order ? order : COMPARE(one->place, other->place);
}

/* Ads with equal keys keep their order. */
static void sort_by(const struct test *key, ad_list *ads)
{
    ARRAY(struct keyed_ad) keyed = {0};
    for (size_t i = 0; i < ads->count; i++) {
        struct value value = evaluate(key->evaluator, key->expression, ads->items[i], NULL);
        const char *text =
            value_is_number(value) ? NULL : string_intern(value_to_string(value, ""));
        ARRAY_PUSH(keyed, (struct keyed_ad){ads->items[i], i, value_to_real(value, 0), text});
    }
    ARRAY_SORT(keyed, compare_keys);
    for (size_t i = 0; i < keyed.count; i++) {
        ads->items[i] = keyed.items[i].ad;
    }
    ARRAY_FREE(keyed);
}

/* Emulated ads lack much that real ones have, and a constraint on it would drop them silently. */
static void note_absent_attributes(struct view *view, const struct expression *constraint,
                                   const ad_list *ads)
{
    size_t count = 0;
    const struct reference *references = expression_references(constraint, &count);
    for (size_t i = 0; i < count; i++) {
        bool is_absent = ads->count > 0 && references[i].name->key != NAME("CurrentTime")->key;
        ARRAY_EACH (ad, *ads) {
            is_absent = is_absent && !ad_find(*ad, references[i].name);
        }
        if (is_absent) {
            warnings_format(&view->notes, NOWHERE, "-constraint names %s, which these ads lack",
                            references[i].name->text);
        }
    }
}

void view_select(struct view *view, int64_t unix_time, ad_list *ads)
{
    struct evaluator *evaluator = evaluator_create(0);
    evaluator_set_time(evaluator, unix_time);
    ARRAY_EACH (constraint, view->constraints) {
        note_absent_attributes(view, constraint->expression, ads);
        ad_list_filter(ads, passes, &(struct test){evaluator, constraint->expression});
    }
    for (size_t i = view->sort_keys.count; i-- > 0;) {
        sort_by(&(struct test){evaluator, view->sort_keys.items[i].expression}, ads);
    }
    while (view->limit && ads->count > view->limit) {
        ad_release(ads->items[--ads->count]);
    }
    evaluator_destroy(evaluator);
}

void view_print_ads(const struct view *view, int64_t unix_time, const ad_list *ads)
{
    if (view->form == FORM_AUTOFORMAT) {
        autoformat_print(view, unix_time, ads);
    } else {
        ads_print_whole(view, ads);
    }
}
