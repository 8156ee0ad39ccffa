/* Layers, ownership, and ads' passage from one process to another as text. */
#include "sample.h"

#include "proto/base/random.h"

#include <math.h>

static const char *listing(const struct ad *ad)
{
    attribute_list attributes = {0};
    ad_list_attributes(ad, &attributes);
    struct text text = {0};
    ARRAY_EACH (attribute, attributes) {
        text_format(&text, "%s=", (*attribute)->name->text);
        attribute_unparse(*attribute, &text);
        text_append(&text, ";");
    }
    ARRAY_FREE(attributes);
    return lasting(&text);
}

static void a_layer_hides_its_parent_and_keeps_it_alive(void **state)
{
    (void)state;
    const struct ad *machine = ad_from("Cpus = 8\nHalf = Cpus / 2\nArch = \"X86_64\"");
    struct ad *slot = ad_create(machine);
    ad_release(machine);
    ad_set(slot, NAME("CPUS"), INTEGER_VALUE(2));
    assert_string_equal(listing(slot), "Half=Cpus / 2;Arch=\"X86_64\";CPUS=2;");
    assert_int_equal(ad_plain_value(ad_parent(slot), NAME("cpus")).integer, 8);
    assert_int_equal(ad_plain_value(slot, NAME("Half")).type, VALUE_UNDEFINED);
    assert_null(ad_find(slot, NAME("Memory")));

    struct evaluator *evaluator = evaluator_create(1);
    assert_int_equal(evaluate_attribute(evaluator, NAME("Half"), slot, NULL).integer, 1);
    evaluator_destroy(evaluator);
    ad_release(slot);
}

static void a_copy_changes_alone_and_outlives_the_original(void **state)
{
    (void)state;
    const struct ad *original = ad_from("State = \"Idle\"\nOwner = \"a\"\nRank = Mips");
    struct ad *copy = ad_copy(original);
    ad_set(copy, NAME("state"), STRING_VALUE("Busy"));
    ad_set(copy, NAME("New"), BOOLEAN_VALUE(true));
    assert_string_equal(listing(original), "State=\"Idle\";Owner=\"a\";Rank=Mips;");
    ad_release(original);
    assert_string_equal(listing(copy), "State=\"Busy\";Owner=\"a\";Rank=Mips;New=true;");
    ad_release(copy);
}

static void an_ad_can_be_filled_from_itself_as_it_grows(void **state)
{
    (void)state;
    struct ad *ad = ad_create(NULL);
    ad_set(ad, NAME("First"), STRING_VALUE("kept"));
    for (int i = 0; i < 1000; i++) {
        ad_set_attribute(ad, name_intern(formatted("Copy%d", i)), ad_find(ad, NAME("First")));
        ad_set_attribute(ad, NAME("First"), ad_find(ad, NAME("First")));
    }
    for (int i = 0; i < 2000; i++) {
        struct value value = ad_plain_value(ad, name_intern(formatted("COPY%d", i)));
        assert_string_equal(value_to_string(value, "absent"), i < 1000 ? "kept" : "absent");
    }
    ad_release(ad);
}

static void a_list_or_ad_that_is_stored_outlives_its_evaluation(void **state)
{
    (void)state;
    const struct expression *expression =
        expression_parse_trusted("{split(\"a\\b c\"), [x = 1 + y; z = - 1]}");
    const struct expression *first = expression_parse_trusted("Both[0]");
    struct evaluator *evaluator = evaluator_create(1);
    struct ad *ad = ad_create(NULL);
    ad_set(ad, NAME("Both"), evaluate(evaluator, expression, NULL, NULL));
    struct value items[] = {evaluate(evaluator, first, ad, NULL), INTEGER_VALUE(2)};
    ad_set_list(ad, NAME("Nested"), items, COUNT_OF(items));
    evaluator_destroy(evaluator);
    expression_release(expression);
    expression_release(first);
    assert_string_equal(listing(ad), "Both={ split(\"a\\b c\"),[ x = 1 + y; z =  -1 ] };"
                                     "Nested={ { \"a\\b\",\"c\" },2 };");
    ad_release(ad);
}

static struct value random_item(struct random *random)
{
    static const double reals[] = {0.1 + 0.2, 1e-320, -0.0, 1e22, 3, INFINITY, -INFINITY, NAN};
    static const char characters[] = "\\\\\"\"\n' a1\t\xc3/*";
    switch (random_below(random, 4)) {
    case 0:
        return REAL_VALUE(reals[random_below(random, COUNT_OF(reals))]);
    case 1:
        return REAL_VALUE(random_fraction(random) * 1e6);
    case 2:
        return INTEGER_VALUE(random_below(random, 2) ? INT64_MIN : (int64_t)random_next(random));
    default: {
        struct text string = {0};
        for (uint64_t length = random_below(random, 6); length; length--) {
            text_append_character(&string, characters[random_below(random, sizeof characters - 1)]);
        }
        return STRING_VALUE(lasting(&string));
    }
    }
}

static const char *exactly(struct value value)
{
    if (value.type == VALUE_REAL) {
        return formatted("real %a", value.real);
    }
    return value.type == VALUE_STRING ? formatted("string %s", value.string)
                                      : formatted("%d %lld", value.type, (long long)value.integer);
}

static void any_list_survives_being_sent_as_text(void **state)
{
    (void)state;
    struct random random = {1};
    struct evaluator *evaluator = evaluator_create(1);
    struct ad *sent = ad_create(NULL);
    struct ad *received = ad_create(NULL);
    for (int round = 0; round < 500; round++) {
        struct value items[3];
        for (size_t i = 0; i < COUNT_OF(items); i++) {
            items[i] = random_item(&random);
        }
        ad_set_list(sent, NAME("L"), items, COUNT_OF(items));
        const char *source = expression_source(ad_find(sent, NAME("L"))->expression);
        const struct expression *parsed = expression_parse_trusted(source);
        assert_string_equal(expression_source(parsed), source);
        ad_set_expression(received, NAME("L"), parsed);
        expression_release(parsed);
        assert_string_equal(listing(received), listing(sent));
        for (size_t i = 0; i < COUNT_OF(items); i++) {
            const struct expression *item = expression_parse_trusted(formatted("L[%zu]", i));
            assert_string_equal(exactly(evaluate(evaluator, item, received, NULL)),
                                exactly(items[i]));
            expression_release(item);
        }
    }
    ad_release(sent);
    ad_release(received);
    evaluator_destroy(evaluator);
}

static bool match(const char *slot_lines, const char *job_lines)
{
    const struct ad *slot = ad_from(slot_lines);
    const struct ad *job = ad_from(job_lines);
    struct evaluator *evaluator = evaluator_create(1);
    bool matched = ads_match(evaluator, slot, job);
    evaluator_destroy(evaluator);
    ad_release(slot);
    ad_release(job);
    return matched;
}

static void a_match_needs_both_requirements(void **state)
{
    (void)state;
    const char *slot = "Memory = 4096\nRequirements = Owner == \"a\"";
    assert_true(match(slot, "Owner = \"A\"\nRequirements = Memory > 1000"));
    assert_true(match(slot, "Owner = \"a\"\nRequirements = 1"));
    assert_false(match(slot, "Owner = \"b\"\nRequirements = Memory > 1000"));
    assert_false(match(slot, "Owner = \"a\"\nRequirements = Memory > 5000"));
    assert_false(match(slot, "Owner = \"a\"\nRequirements = Disk > 1"));
    assert_false(match(slot, "Owner = \"a\""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layer_hides_its_parent_and_keeps_it_alive),
        cmocka_unit_test(a_copy_changes_alone_and_outlives_the_original),
        cmocka_unit_test(an_ad_can_be_filled_from_itself_as_it_grows),
        cmocka_unit_test(a_list_or_ad_that_is_stored_outlives_its_evaluation),
        cmocka_unit_test(any_list_survives_being_sent_as_text),
        cmocka_unit_test(a_match_needs_both_requirements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
