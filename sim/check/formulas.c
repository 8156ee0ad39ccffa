/* Mistakes within one expression: calls that cannot work, and strings with stray blanks. */
#include "proto/classad/builtin.h"
#include "proto/classad/parts.h"
#include "sim/check/state.h"

struct location formula_place(const struct formula *formula, const char *text)
{
    ARRAY_EACH (piece, formula->pieces) {
        if (strstr(piece->text, text)) {
            return piece->where;
        }
    }
    return formula->pieces.items[0].where;
}

/* expression_warn names only the first. */
static void check_calls(const struct formula *formula, const struct term *term,
                        struct warnings *warnings)
{
    if (term->kind == TERM_CALL && !builtin_accepts(term->builtin, term->count)) {
        struct error problem;
        builtin_describe_bad_call(term, formula->pieces.items[0].where, &problem);
        warnings_add(warnings, &problem);
    }
    for (size_t i = 0; i < term->count; i++) {
        check_calls(formula, &term->children[i], warnings);
    }
}

/* The attribute whose value the term has, but for letter case. NULL if it is computed. */
static const char *compared_attribute(const struct term *term)
{
    term = term_unwrapped(term);
    if (term->kind == TERM_CALL && term->count == 1 &&
        name_fits(term->name->text, "toLower toUpper string")) {
        return compared_attribute(term->children);
    }
    return term->kind == TERM_NAME || term->kind == TERM_SELECTION ? term->name->text : NULL;
}

static void check_padded_strings(struct check *check, const struct formula *formula)
{
    padded_string_list strings = {0};
    expression_padded_strings(formula->expression, &strings);
    ARRAY_EACH (padded, strings) {
        const char *attribute = compared_attribute(&padded->other->root);
        if (attribute &&
            !name_set_has(&check->padded_values, string_format("%s=%s", attribute, padded->text))) {
            check_report(check, "padded-string", formula_place(formula, padded->text),
                         string_format("Write \"%.200s\".", padded->trimmed),
                         "the blanks inside \"%.200s\" count, so %.100s %s", padded->text,
                         attribute,
                         check->slots.count ? "equals it in no ad"
                                            : "equals it only if its value has the same blanks");
        }
    }
    padded_string_list_free(&strings);
}

void check_formulas(struct check *check)
{
    struct warnings warnings = {0};
    struct name_set lines_read = {0};
    ARRAY_EACH (formula, check->formulas) {
        if (formula->is_read) {
            name_set_add(&lines_read, check_line_key(formula->pieces.items[0].where));
        }
    }
    ARRAY_EACH (formula, check->formulas) {
        /* A shared line is judged as it expands on the hosts that use it, if any do. */
        if (!formula->is_read &&
            name_set_has(&lines_read, check_line_key(formula->pieces.items[0].where))) {
            continue;
        }

        expression_warn(formula->expression, formula->pieces.items[0].where, &warnings);
        check_calls(formula, &formula->expression->root, &warnings);
        check_padded_strings(check, formula);
        check_attributes(check, formula);
    }
    check_add_warnings(check, &warnings);
    warnings_free(&warnings);
    name_set_free(&lines_read);
}
