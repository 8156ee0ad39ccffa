/* Functions that choose what is evaluated, and where. */
#include "proto/classad/builtin.h"
#include "proto/classad/parser.h"
#include "proto/classad/pattern.h"
#include "proto/classad/scope.h"
#include "proto/classad/unparse.h"

#include <strings.h>

static struct value if_then_else(const struct call *call)
{
    const struct term *arguments = call->term->children;
    return evaluate_branch(call->evaluator, evaluate_term(call->evaluator, arguments),
                           &arguments[1]);
}

static struct value first_argument(const struct call *call)
{
    return call->arguments[0];
}

static struct value evaluate_text(const struct call *call)
{
    struct evaluator *evaluator = call->evaluator;
    struct value text = convert_to_string(evaluator, call->arguments[0]);
    /* At worst, each character becomes a term. */
    if (text.type != VALUE_STRING ||
        !evaluator_spend(evaluator, strlen(text.string) * sizeof(struct term))) {
        return ERROR_VALUE;
    }
    struct parse *parse = evaluator_allocate(evaluator, 1, sizeof *parse);
    *parse = (struct parse){text.string, STRINGS_ESCAPED, .storage = &evaluator->scratch};
    struct error *ignored = memory_allocate(1, sizeof *ignored); /* Too large for a deep stack. */
    bool parsed = parse_terms(parse, ignored);
    free(ignored);
    return parsed ? evaluate_within(evaluator, &parse->root, evaluator->current, evaluator->current)
                  : ERROR_VALUE;
}

/* Only a bare name of the caller's own ad gives any text. */
static struct value unparse_attribute(const struct call *call)
{
    call->evaluator->unrepeatable_count++;
    struct evaluator *evaluator = call->evaluator;
    const struct term *reference = call->term->children;
    if (!term_is_reference(reference)) {
        return ERROR_VALUE;
    }
    struct text text = {0};
    struct definition found;
    if (reference->kind == TERM_NAME &&
        scope_find_own(evaluator, evaluator->current, reference->key, &found)) {
        struct term literal = term_literal(found.value);
        term_unparse(found.term ? found.term : &literal, STYLE_INDENTED, &text);
    }
    return evaluator_take_text(evaluator, &text);
}

/* The expression that an argument names. As in HTCondor, the caller is left in the ad where the
 * search ended: later names in the same attribute are looked up from there. */
static const struct term *follow_reference(struct evaluator *evaluator,
                                           const struct term *reference)
{
    struct definition found;
    bool is_defined = scope_resolve(evaluator, reference, &found);
    evaluator->current = found.scope;
    if (!is_defined || found.term) {
        return found.term;
    }
    struct term *literal = evaluator_allocate(evaluator, 1, sizeof *literal);
    *literal = term_literal(found.value);
    return literal;
}

/* A nested ad has no fallback of its own. One directly inside a side borrows that side's. */
static struct value evaluate_in_ad(struct evaluator *evaluator, const struct term *term,
                                   const struct nested_ad *home, struct value context)
{
    if (context.type != VALUE_CLASSAD) {
        return context.type == VALUE_UNDEFINED ? context : ERROR_VALUE;
    }
    struct nested_ad borrower = *context.classad;
    if (borrower.parent && borrower.parent->ad) {
        borrower.fallback = borrower.parent->fallback;
    }
    return evaluate_contained(evaluator, term, evaluator_ad(evaluator, borrower).classad, home);
}

/* The variant says whether to count the true results instead of listing them all. */
static struct value evaluate_in_each(const struct call *call)
{
    struct evaluator *evaluator = call->evaluator;
    const struct term *term = &call->term->children[0];
    const struct nested_ad *home = evaluator->home;
    const struct term *named = term_is_reference(term) ? follow_reference(evaluator, term) : NULL;
    if (named) {
        term = named;
        home = attribute_home(named, evaluator->current);
    }
    struct value ads = evaluate_contained(evaluator, &call->term->children[1], evaluator->current,
                                          evaluator->home);
    if (ads.type == VALUE_UNDEFINED) {
        return call->variant ? INTEGER_VALUE(0) : ads;
    }
    if (ads.type != VALUE_LIST) {
        return ERROR_VALUE;
    }
    value_array results = {0};
    int64_t matches = 0;
    for (size_t i = 0; i < ads.list->count && !evaluator->failure; i++) {
        struct value context =
            evaluate_contained(evaluator, &ads.list->items[i], evaluator->current, ads.list->home);
        struct value result = evaluate_in_ad(evaluator, term, home, context);
        matches += value_is_true(result);
        if (!call->variant) {
            ARRAY_PUSH(results, result);
        }
    }
    return call->variant ? INTEGER_VALUE(matches) : evaluator_take_list(evaluator, &results, true);
}

typedef ARRAY(const char *) name_array;

static bool find_unresolved(struct evaluator *evaluator, const struct term *term,
                            name_array *names);

static bool find_unresolved_within(struct evaluator *evaluator, const struct term *term,
                                   const struct nested_ad *scope, name_array *names)
{
    if (!evaluator_enter(evaluator, term)) {
        return false;
    }
    const struct nested_ad *outer_current = evaluator->current;
    const struct nested_ad *outer_home = evaluator->home;
    evaluator->current = scope;
    evaluator->home = attribute_home(term, scope);
    bool completed = find_unresolved(evaluator, term, names);
    evaluator->current = outer_current;
    evaluator->home = outer_home;
    evaluator_leave(evaluator, term);
    return completed;
}

static bool add_whole_reference(struct evaluator *evaluator, const struct term *term,
                                name_array *names)
{
    struct text text = {0};
    term_unparse(term, STYLE_STRING, &text);
    ARRAY_PUSH(*names, value_to_string(evaluator_take_text(evaluator, &text), ""));
    return true;
}

/* Collects the names that the term needs from the other ad. False if the search had to stop. */
static bool find_unresolved(struct evaluator *evaluator, const struct term *term, name_array *names)
{
    if (!term_is_reference(term)) {
        bool completed = true;
        for (size_t i = 0; i < term->count && completed; i++) {
            completed = find_unresolved(evaluator, &term->children[i], names);
        }
        return completed;
    }
    const struct nested_ad *scope =
        term->kind == TERM_NAME ? evaluator->current : scope_root(evaluator);
    if (term->kind == TERM_SELECTION) {
        struct value base = evaluate_term(evaluator, term->children);
        if (base.type != VALUE_CLASSAD) {
            return base.type == VALUE_UNDEFINED && add_whole_reference(evaluator, term, names);
        }
        scope = base.classad;
    }
    struct definition found;
    if (!scope_find(evaluator, scope, term, &found)) {
        ARRAY_PUSH(*names, term->name->text);
        return evaluator_spend(evaluator, 64 + strlen(term->name->text));
    }
    return !found.term || find_unresolved_within(evaluator, found.term, found.scope, names);
}

static int compare_names(const void *one, const void *other, void *names)
{
    size_t left = *(const size_t *)one;
    size_t right = *(const size_t *)other;
    int order = strcasecmp(((const char **)names)[left], ((const char **)names)[right]);
    return order ? order : COMPARE(left, right);
}

/* Sorts the names, drops later spellings of the same one, and takes TARGET off the front. */
static void tidy_names(name_array *names)
{
    size_t *places = memory_allocate(names->count + 1, sizeof *places);
    for (size_t i = 0; i < names->count; i++) {
        places[i] = i;
    }
    qsort_r(places, names->count, sizeof *places, compare_names, names->items);
    name_array tidy = {0};
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[places[i]];
        if (i == 0 || strcasecmp(name, names->items[places[i - 1]]) != 0) {
            ARRAY_PUSH(tidy, strncasecmp(name, "target.", 7) == 0 ? name + 7 : name);
        }
    }
    free(places);
    ARRAY_FREE(*names);
    *names = tidy;
}

/* The names joined by commas or, given a pattern, whether any of them matches it. */
static struct value unresolved(const struct call *call)
{
    call->evaluator->unrepeatable_count++;
    struct evaluator *evaluator = call->evaluator;
    const struct term *arguments = call->term->children;
    if (!term_is_reference(arguments)) {
        return ERROR_VALUE;
    }
    const struct term *term = follow_reference(evaluator, arguments);
    if (!term) {
        return UNDEFINED_VALUE;
    }
    struct value source =
        call->count > 1 ? evaluate_term(evaluator, &arguments[1]) : STRING_VALUE("");
    if (source.type != VALUE_STRING) {
        return evaluator_fail(evaluator, "unresolved() needs a string as its pattern");
    }
    name_array names = {0};
    const char *earlier_failure = evaluator->failure;
    if (!find_unresolved_within(evaluator, term, evaluator->current, &names)) {
        names.count = 0;
        evaluator->failure = evaluator->steps_left < 0 ? evaluator->failure : earlier_failure;
    }
    tidy_names(&names);
    struct pattern *pattern = pattern_compile(evaluator, source.string, "i");
    struct text joined = {0};
    bool matched = false;
    ARRAY_EACH (name, names) {
        text_format(&joined, "%s%s", joined.length ? "," : "", *name);
        matched |= pattern && pattern_search(pattern, *name, strlen(*name), 0, PCRE2_NOTEMPTY) > 0;
    }
    ARRAY_FREE(names);
    struct value listed = evaluator_take_text(evaluator, &joined);
    if (call->count == 1) {
        return listed;
    }
    return pattern ? BOOLEAN_VALUE(matched) : ERROR_VALUE;
}

const struct builtin context_builtins[] = {
    {"ifThenElse", if_then_else, 3, 3, .rule = UNEVALUATED},
    {"debug", first_argument, 1, 1, .types = "."},
    {"eval", evaluate_text, 1, 1, .types = ".", .volatility = OPAQUE},
    {"unparse", unparse_attribute, 1, 1, .rule = UNEVALUATED},
    {"unresolved", unresolved, 1, 2, .rule = UNEVALUATED},
    {"evalInEachContext", evaluate_in_each, 2, 2, UNEVALUATED, .variant = false},
    {"countMatches", evaluate_in_each, 2, 2, UNEVALUATED, .variant = true},
    {0},
};
