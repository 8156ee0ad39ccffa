/* How a machine is divided, and which jobs it takes. */
#include "tests/support/one_machine.h"

/* The cores and memory of each slot, as the machine starts. */
static const char *layout(const char *config)
{
    json_t *trace = TRACE(one_machine(config, batch("9s", "ana", "1m", "queue")), "--until", "1s");
    json_t *slots = lines_during(lines_of_type(trace, "SlotChanged"), -1000, 0);
    const char *text = "";
    for (size_t i = 0; i < json_array_size(slots); i++) {
        json_t *ad = member(json_array_get(slots, i), "ads.0");
        text = formatted("%s%g/%g ", text, number_at(ad, "Cpus"), number_at(ad, "Memory"));
    }
    return text;
}

static size_t starts(const char *config, const char *submit)
{
    return count_runs(RUN(one_machine(config, batch("0s", "ana", "1h", submit)), "--until", "5m"),
                      ANY_BATCH, NULL, NULL);
}

static void the_configuration_lays_out_the_slots(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"", "4/8192 "},
        {"NUM_SLOTS = 2", "2/4096 2/4096 "},
        {"SLOT_TYPE_0_PARTITIONABLE = false", "1/2048 1/2048 1/2048 1/2048 "},
        {"use FEATURE : StaticSlots", "1/2048 1/2048 1/2048 1/2048 "},
        {"NUM_CPUS = 6\nRESERVED_MEMORY = 192", "6/8000 "},
        {"NUM_SLOTS = 4\nNUM_SLOTS_TYPE_1 = 1\nSLOT_TYPE_1 = 1/2", "2/4096 "},
        {"NUM_SLOTS_TYPE_1 = 1\nSLOT_TYPE_1 = c=2, m=25%\nNUM_SLOTS_TYPE_2 = 2",
         "2/2048 1/3072 1/3072 "},
        {"NUM_SLOTS_TYPE_1 = 1\nSLOT_TYPE_1 = cpus=1, ram=2G", "1/2048 "},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_string_equal(layout(CASES[i][0]), CASES[i][1]);
    }
}

static void a_layout_that_cannot_be_is_refused(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"NUM_SLOTS_TYPE_1 = 3\nSLOT_TYPE_1 = cpus=2", "need 6 Cpus, but it has 4"},
        {"NUM_SLOTS = 5", "need 5 Cpus, but it has 4"},
        {"NUM_SLOTS_TYPE_1 = 1\nSLOT_TYPE_1 = cpus=lots", "has no amount"},
        {"RESERVED_MEMORY = 9000", "no memory left"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct outcome outcome = FLOCKSIM(
            "run", "--in-process", one_machine(CASES[i][0], batch("0s", "ana", "1m", "queue")));
        assert_status(outcome, 2);
        assert_contains(outcome.errors, CASES[i][1]);
    }
}

static void a_request_is_rounded_up_unless_that_would_not_fit(void **state)
{
    (void)state;
    const char *jobs = batch("0s", "ana", "1h", "request_memory = 900\nqueue 3");
    json_t *runs =
        lines_of_type(TRACE(one_machine("MEMORY = 3048", jobs), "--until", "1m"), "RunStarted");
    assert_int_equal(number_at(runs, "0.ads.0.Memory"), 1024);
    assert_int_equal(number_at(runs, "1.ads.0.Memory"), 1024);
    assert_int_equal(number_at(runs, "2.ads.0.Memory"), 900);
    assert_int_equal(
        starts("MEMORY = 3048\nMUST_MODIFY_REQUEST_EXPRS = true", "request_memory = 900\nqueue 3"),
        2);
    assert_int_equal(
        starts("MODIFY_REQUEST_EXPR_REQUESTCPUS = quantize(RequestCpus, {2})", "queue 4"), 2);
}

static void a_dynamic_slot_takes_the_lowest_free_name(void **state)
{
    (void)state;
    json_t *result = RUN(
        one_machine("", JOBS(batch("0s", "ana", "1m", "queue"), batch("20s", "bo", "1h", "queue"),
                             batch("5m", "chen", "1m", "queue"))));
    assert_string_equal(text_at(run_of(result, 1, 0), "slot"), "slot1_2@exec.example");
    assert_string_equal(text_at(run_of(result, 2, 0), "slot"), "slot1_1@exec.example");
}

static void a_custom_resource_runs_out(void **state)
{
    (void)state;
    assert_int_equal(starts("MACHINE_RESOURCE_Tapes = 3", "request_tapes = 1\nqueue 4"), 3);
    assert_int_equal(starts("MACHINE_RESOURCE_Tapes = 3", "queue 4"), 4);
    assert_int_equal(starts("", "request_tapes = 1\nqueue 4"), 0);
}

static size_t gpu_starts(const char *submit)
{
    const char *text = one_machine_text(
        "use FEATURE : GPUs\nGPUs_Capability = 7.5\nSTARTD_ATTRS = GPUs_Capability",
        batch("0s", "ana", "1h", submit));
    return count_runs(
        RUN(scenario_file(replaced(text, "cpus: 4", "cpus: 4, gpus: 2")), "--until", "5m"),
        ANY_BATCH, NULL, NULL);
}

static void gpus_are_counted_and_their_properties_tested(void **state)
{
    (void)state;
    assert_int_equal(gpu_starts("request_gpus = 1\nqueue 4"), 2);
    assert_int_equal(gpu_starts("request_gpus = 1\nrequire_gpus = Capability >= 7\nqueue 4"), 2);
    assert_int_equal(gpu_starts("request_gpus = 1\nrequire_gpus = Capability >= 8\nqueue 4"), 0);
}

static void start_is_tested_on_the_dynamic_slot_too(void **state)
{
    (void)state;
    assert_int_equal(starts("START = Owner == \"ana\"", "queue"), 1);
    assert_int_equal(starts("START = Owner == \"bo\"", "queue"), 0);
    assert_int_equal(starts("START = PartitionableSlot =?= true", "queue"), 0);
}

static void a_macro_is_advertised_only_if_it_is_listed(void **state)
{
    (void)state;
    const char *job = "requirements = Site == \"north\"\nqueue 4";
    assert_int_equal(starts("Site = \"north\"", job), 0);
    assert_int_equal(starts("Site = \"north\"\nSTARTD_ATTRS = Site", job), 4);
    assert_int_equal(starts("Site = north\nSTARTD_ATTRS = Site", job), 0);
    assert_int_equal(
        starts("NUM_SLOTS = 2\nSite = \"south\"\nSLOT2_Site = \"north\"\nSTARTD_ATTRS = Site", job),
        2);
}

static void an_idle_machine_notices_its_owner_at_the_next_update(void **state)
{
    (void)state;
    json_t *trace =
        TRACE(one_machine("IS_OWNER = " ELAPSED " > 100", batch("1h", "ana", "1m", "queue")),
              "--until", "10m");
    assert_between(
        first_time(lines_with(lines_of_type(trace, "SlotChanged"), "ads.0.State", "Owner")), 100,
        401);
}

static void a_claim_closes_at_the_first_exit_after_its_worklife(void **state)
{
    (void)state;
    const char *jobs = batch("0s", "ana", "5m", "queue 6");
    json_t *result = RUN(one_machine(ONE_SLOT, jobs));
    assert_string_equal(text_at(run_of(result, 3, 0), "via"), "reused");
    assert_string_equal(text_at(run_of(result, 4, 0), "via"), "negotiated");
    assert_int_equal(
        count_runs(RUN(one_machine(ONE_SLOT "CLAIM_WORKLIFE = -1", jobs)), 0, "via", "reused"), 5);
    assert_int_equal(
        count_runs(RUN(one_machine(ONE_SLOT "CLAIM_WORKLIFE = 0", jobs)), 0, "via", "reused"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_configuration_lays_out_the_slots),
        cmocka_unit_test(a_layout_that_cannot_be_is_refused),
        cmocka_unit_test(a_request_is_rounded_up_unless_that_would_not_fit),
        cmocka_unit_test(a_dynamic_slot_takes_the_lowest_free_name),
        cmocka_unit_test(a_custom_resource_runs_out),
        cmocka_unit_test(gpus_are_counted_and_their_properties_tested),
        cmocka_unit_test(start_is_tested_on_the_dynamic_slot_too),
        cmocka_unit_test(a_macro_is_advertised_only_if_it_is_listed),
        cmocka_unit_test(an_idle_machine_notices_its_owner_at_the_next_update),
        cmocka_unit_test(a_claim_closes_at_the_first_exit_after_its_worklife),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
