/* The knob table's families, and how a knob's text becomes a value. */
#include "tests/support/testing.h"

#include "nodes/knob/knob.h"
#include "nodes/knob/settings.h"

static void a_name_finds_its_knob_or_family(void **state)
{
    (void)state;
    static const char *const ROWS[][2] = {
        {"negotiator_interval", "NEGOTIATOR_INTERVAL"},
        {"SLOT_TYPE_12", "SLOT_TYPE_#"},
        {"SLOT_TYPE_0_PARTITIONABLE", "SLOT_TYPE_0_PARTITIONABLE"},
        {"slot_type_3_partitionable", "SLOT_TYPE_#_PARTITIONABLE"},
        {"SLOT_TYPE_3_START", "START"},
        {"SLOT_TYPE_3_CONSUMPTION_GPUs", "CONSUMPTION_*"},
        {"GROUP_QUOTA_DYNAMIC_a.b", "GROUP_QUOTA_DYNAMIC_*"},
        {"GROUP_QUOTA_a", "GROUP_QUOTA_*"},
        {"MACHINE_RESOURCE_INVENTORY_fpga", "MACHINE_RESOURCE_INVENTORY_*"},
        {"matlab_LIMIT", "*_LIMIT"},
        {"DETECTED_CPUS_LIMIT", "DETECTED_CPUS_LIMIT"},
        {"SLOT_TYPE_3_MEMORY", "none"},
        {"SLOT_TYPE_", "none"},
        {"_LIMIT", "none"},
    };
    for (size_t index = 0; index < COUNT_OF(ROWS); index++) {
        const struct knob *knob = knob_describe(name_intern(ROWS[index][0]));
        assert_string_equal(knob ? knob->name : "none", ROWS[index][1]);
    }
}

static void numbers_and_booleans_may_be_expressions(void **state)
{
    (void)state;
    struct ad *settings = ad_create(NULL);
    ad_set(settings, NAME("A"), STRING_VALUE("010 "));
    ad_set(settings, NAME("B"), STRING_VALUE("5 / 2.0"));
    ad_set(settings, NAME("C"), STRING_VALUE("1 > 2"));
    ad_set(settings, NAME("D"), STRING_VALUE("1e30"));
    ad_set(settings, NAME("UPDATE_INTERVAL"), STRING_VALUE(""));
    assert_int_equal(setting_integer(settings, "A"), 10);
    assert_int_equal(setting_integer(settings, "B"), 2);
    assert_true(setting_real(settings, "B") == 2.5);
    assert_true(setting_boolean(settings, "B"));
    assert_false(setting_boolean(settings, "C"));
    assert_int_equal(setting_duration(settings, "D"), INT32_MAX * SECOND_US);
    assert_int_equal(setting_integer(settings, "UPDATE_INTERVAL"), 300);
    assert_null(setting_text(settings, "UPDATE_INTERVAL"));
    assert_string_equal(setting_text(settings, "START"), "True");
    assert_int_equal(setting_integer(settings, "UNKNOWN"), 0);
    ad_release(settings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_finds_its_knob_or_family),
        cmocka_unit_test(numbers_and_booleans_may_be_expressions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
