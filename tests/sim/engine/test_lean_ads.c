/* Whatever a lean ad lacks must be known to lack, or an expression could read it unnoticed. */
#include "tests/support/testing.h"

#include "nodes/knob/knob.h"
#include "nodes/node/lean_ads.h"
#include "proto/base/word_list.h"
#include "sim/engine/engine.h"
#include "sim/engine/whole_ads.h"

static void note_slot_attributes(void *names, const struct observation *observation)
{
    for (size_t i = 0; OBSERVED(observation, answer) && i < observation->mail->ad_count; i++) {
        const struct ad *ad = observation->mail->ads[i];
        attribute_list attributes = {0};
        ad_list_attributes(ad_find(ad, NAME("SlotID")) ? ad : NULL, &attributes);
        ARRAY_EACH (attribute, attributes) {
            if (!word_list_contains(names, (*attribute)->name->text)) {
                ARRAY_PUSH(*(word_list *)names, (*attribute)->name->text);
            }
        }
        ARRAY_FREE(attributes);
    }
}

static word_list slot_attributes_in(const struct scenario *scenario, bool allows_lean_ads)
{
    word_list names = {0};
    struct play play = {.scenario = scenario,
                        .driver = direct_driver_create(),
                        .observers = &(struct observer){note_slot_attributes, &names},
                        .observer_count = 1,
                        .allows_lean_ads = allows_lean_ads};
    struct error error;
    assert_true(engine_play(&play, &error));
    play.driver->destroy(play.driver);
    return names;
}

static void each_attribute_left_out_is_known(void **state)
{
    (void)state;
    struct error error;
    struct scenario *scenario = scenario_load("two-countries", NULL, &error);
    assert_false(scenario_needs_whole_ads(scenario));
    word_list whole = slot_attributes_in(scenario, false);
    word_list lean = slot_attributes_in(scenario, true);
    assert_true(lean.count + 10 < whole.count);
    ARRAY_EACH (name, whole) {
        if (word_list_contains(&lean, *name) == needs_whole_ads(knob_expression(*name))) {
            fail_msg("lean_ads.c is wrong about %s", *name);
        }
    }
    ARRAY_FREE(whole);
    ARRAY_FREE(lean);
    scenario_destroy(scenario);
}

/* A host's settings leave out most defaults, so whole_ads.c has to know of these by itself. */
static void two_defaults_need_whole_ads(void **state)
{
    (void)state;
    size_t count = 0;
    const struct knob *knobs = knob_list(&count);
    struct text found = {0};
    for (size_t i = 0; i < count; i++) {
        if (knobs[i].support == KNOB_MODELLED && knobs[i].default_text &&
            needs_whole_ads(knob_expression(knobs[i].default_text))) {
            text_format(&found, "%s ", knobs[i].name);
        }
    }
    assert_string_equal(text_string(&found), "DEFRAG_RANK PREEMPTION_RANK ");
    text_free(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_attribute_left_out_is_known),
        cmocka_unit_test(two_defaults_need_whole_ads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
