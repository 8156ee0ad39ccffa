/* Taking expressions apart. */
#include "tests/support/testing.h"

#include "proto/classad/parts.h"

static const char *printed(const struct expression *expression)
{
    struct text text = {0};
    expression_unparse(expression, &text);
    const char *kept = formatted("%s", text_string(&text));
    text_free(&text);
    return kept;
}

static const char *parts_of(const char *source,
                            void (*split)(const struct expression *, part_list *))
{
    const struct expression *expression = expression_parse_trusted(source);
    part_list parts = {0};
    split(expression, &parts);
    expression_release(expression);
    const char *all = "";
    ARRAY_EACH (part, parts) {
        all = formatted("%s%c[%s]", all, part->sign < 0 ? '-' : '+', printed(part->expression));
    }
    part_list_free(&parts);
    return all;
}

static void addends_carry_their_signs_through_brackets(void **state)
{
    (void)state;
    assert_string_equal(parts_of("(a - (2 * My.b - c)) + (d > 1)", expression_addends),
                        "+[a]-[2 * My.b]+[c]+[d > 1]");
    assert_string_equal(parts_of("(a + b) * 2", expression_addends), "+[(a + b) * 2]");
}

static void conjuncts_stop_at_any_other_operator(void **state)
{
    (void)state;
    assert_string_equal(parts_of("((a && b)) && (c || d && e)", expression_conjuncts),
                        "+[a]+[b]+[c || d && e]");
    assert_string_equal(parts_of("a && b ? c : d", expression_conjuncts), "+[a && b ? c : d]");
}

static void only_compared_strings_are_padded_and_only_chosen_ones_trimmed(void **state)
{
    (void)state;
    const struct expression *expression = expression_parse_trusted(
        "(TARGET.Realm==\" B \") + member(Site, {\"x\", \"y \"}) + (\"\tz\" =?= (Os)) + "
        "size(\" B \") + (Gap == \" \")");
    padded_string_list found = {0};
    expression_padded_strings(expression, &found);
    assert_int_equal(found.count, 3);
    assert_string_equal(found.items[0].text, " B ");
    assert_string_equal(printed(found.items[0].other), "TARGET.Realm");
    assert_false(found.items[0].heeds_case);
    assert_string_equal(printed(found.items[1].other), "Site");
    assert_true(found.items[2].heeds_case);

    const struct padded_string chosen[] = {found.items[0], found.items[2]};
    const struct expression *trimmed = expression_trimmed(expression, chosen, COUNT_OF(chosen));
    assert_string_equal(
        expression_source(trimmed),
        "(TARGET.Realm==\"B\") + member(Site, {\"x\", \"y \"}) + (\"z\" =?= (Os)) + "
        "size(\" B \") + (Gap == \" \")");
    expression_release(trimmed);
    expression_release(expression);
    padded_string_list_free(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addends_carry_their_signs_through_brackets),
        cmocka_unit_test(conjuncts_stop_at_any_other_operator),
        cmocka_unit_test(only_compared_strings_are_padded_and_only_chosen_ones_trimmed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
