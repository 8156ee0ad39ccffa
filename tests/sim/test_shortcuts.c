/* FLOCKSIM_SHORTCUTS=off does everything the slow way, and must change nothing. */
#include "tests/support/pools.h"
#include "tests/support/shell.h"
#include "tests/support/timeline.h"

enum {
    GENERATED_POOLS = 6
};

/* Two users compete for too few cores, for long enough that slots are advertised many times. */
static const char BUSY_POOL[] =
    "format: 1\n"
    "until: 2h\n"
    "config: CONDOR_HOST = cm.example\n"
    "realms: {A: {}, B: {}}\n"
    "links: [{between: [A, B], latency: 20ms}]\n"
    "hosts:\n"
    "  - {name: cm.example, realm: A, daemons: [collector, negotiator]}\n"
    "  - {name: submit.example, realm: A, daemons: [schedd]}\n"
    "  - {name: 'slow{1..3}.example', realm: A, daemons: [startd], cpus: 4, mips: 10000}\n"
    "  - {name: 'fast{1..3}.example', realm: B, daemons: [startd], cpus: 4, mips: 30000}\n"
    "jobs:\n"
    "  - {at: 0s, schedd: submit.example, owner: ana, runtime: 5m..40m,\n"
    "     repeat: {every: 9m, times: 8}, submit: \"rank = mips\\nqueue 9\"}\n"
    "  - {at: 12m, schedd: submit.example, owner: bo, runtime: 3m..20m,\n"
    "     repeat: {every: 17m, times: 5}, submit: \"request_cpus = 2\\nqueue 4\"}\n";

static void assert_same_both_ways(const char *arguments)
{
    /* The count of events includes the alarms that a shortcut drops unread. */
    struct outcome outcome = bash(
        formatted("set -eo pipefail; play() { flocksim %s 2>&1 | sed 's/\"events\":[0-9]*//'; }\n"
                  "play >on; FLOCKSIM_SHORTCUTS=off play >off; test -s on\n"
                  "cmp -s on off || diff on off | head -n 4 | cut -c -600",
                  arguments));
    if (outcome.status != 0) {
        fail_msg("flocksim %s:\n%s%s", arguments, outcome.output, outcome.errors);
    }
}

/* A traced run keeps some messages longer than it need, so the results are compared untraced. */
static void assert_same_run(const char *scenario)
{
    assert_same_both_ways(formatted("run --in-process --trace - %s", scenario));
    assert_same_both_ways(formatted("run --in-process --json %s", scenario));
}

static void assert_same_with_each(const char *const *flags, size_t count)
{
    const char *pool = scenario_file(BUSY_POOL);
    for (size_t i = 0; i < count; i++) {
        assert_same_run(formatted("%s %s", pool, flags[i]));
    }
}

static void shipped_scenarios(void **state)
{
    (void)state;
    json_t *shipped = member(outcome_json(FLOCKSIM("list", "--json")), "scenarios");
    assert_true(json_array_size(shipped) >= 3);
    for (size_t i = 0; i < json_array_size(shipped); i++) {
        assert_same_run(text_at(json_array_get(shipped, i), "name"));
    }
}

static void generated_pools_with_policies_and_faults(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= GENERATED_POOLS; seed++) {
        assert_same_run(scenario_file(generated_scenario(seed, WITH_FAULTS)));
        assert_same_run(scenario_file(generated_scenario(seed, WITH_POLICIES | WITH_FAULTS)));
    }
}

static void expressions_that_use_time(void **state)
{
    (void)state;
    const char *const flags[] = {
        "--set-job 'rank=(time() / 70 + Mips / 10000) % 3'",
        "--set-job 'requirements=CurrentTime % 600 < 300 || Mips > 20000'",
        "--set-job 'periodic_hold=time() - EnteredCurrentStatus > 900'",
        "--set 'START=time() % 900 < 500'",
        "--set 'PREEMPT=time() - EnteredCurrentActivity > 1000'",
        "--set 'SLOT_WEIGHT=Cpus * (1 + time() / 300 % 2)'",
        "--set PREEMPT=true --set 'MachineMaxVacateTime=time()%90' --set-job +EmulatedExitDelay=60",
    };
    assert_same_with_each(flags, COUNT_OF(flags));
}

static void expressions_that_use_random(void **state)
{
    (void)state;
    const char *const flags[] = {
        "--set-job 'rank=random(100)'",
        "--set-job 'requirements=random(4) > 0'",
        "--set 'START=random(5) > 0'",
        "--set 'PREEMPT=random(400) == 0'",
        "--set 'SLOT_WEIGHT=Cpus + random(2)'",
        "--set 'NEGOTIATOR_PRE_JOB_RANK=random(3)'",
        "--set 'START=random(5) > 0' --set-job '+JobMaxVacateTime=random(9)'",
    };
    assert_same_with_each(flags, COUNT_OF(flags));
}

static void expressions_that_read_what_lean_ads_lack(void **state)
{
    (void)state;
    const char *const flags[] = {
        "--set 'START=ClockMin % 20 < 12'",
        "--set 'PREEMPT=TotalJobRunTime > 800'",
        "--set 'NEGOTIATOR_PRE_JOB_RANK=MY.LastHeardFrom'",
        "--set 'NEGOTIATOR_PRE_JOB_RANK=ExpectedMachineQuickDrainingBadput'",
        "--set-job 'rank=size(ChildCpus) - TotalSlots * 2'",
        "--set-job 'rank=TARGET[strcat(\"My\", \"CurrentTime\")]'",
        "--set-job 'rank=eval(strcat(\"My\", \"CurrentTime\"))'",
        "--set STARTD_ATTRS=Age --set 'Age=MyCurrentTime' --set-job rank=Age",
        "--set JOB_TRANSFORM_NAMES=A --set 'JOB_TRANSFORM_A=SET Rank MyCurrentTime'",
    };
    assert_same_with_each(flags, COUNT_OF(flags));
}

/* Each of these has PREEMPTION_RANK or the startd read a job's clock, though no user's text does.
 */
static void preemption_and_retirement(void **state)
{
    (void)state;
    const char *const flags[] = {
        "--set PREEMPTION_REQUIREMENTS=true",
        "--set 'RANK=Owner == \"bo\"' --set ALLOW_PSLOT_PREEMPTION=true",
        "--set-job 'rank=-Mips' --set-job request_cpus=1",
        "--set 'PREEMPT=Owner == \"ana\"' --set MaxJobRetirementTime=600",
    };
    assert_same_with_each(flags, COUNT_OF(flags));
}

static void ads_that_expire(void **state)
{
    (void)state;
    const char *const flags[] = {
        "--event '20m crash fast1.example' --event '70m start fast1.example'",
        "--event '20m partition A B' --event '55m heal A B'",
        "--event '20m crash cm.example' --event '30m start cm.example'",
        "--set CLASSAD_LIFETIME=200",
    };
    assert_same_with_each(flags, COUNT_OF(flags));
}

static void explanations_and_views(void **state)
{
    (void)state;
    const char *pool = scenario_file(BUSY_POOL);
    assert_same_both_ways(formatted("why %s --json", pool));
    assert_same_both_ways(formatted("why %s 3.1 --not slow1.example", pool));
    assert_same_both_ways(formatted("status %s --at 50m -long", pool));
    assert_same_both_ways("fix rank-memory --json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shipped_scenarios),
        cmocka_unit_test(generated_pools_with_policies_and_faults),
        cmocka_unit_test(expressions_that_use_time),
        cmocka_unit_test(expressions_that_use_random),
        cmocka_unit_test(expressions_that_read_what_lean_ads_lack),
        cmocka_unit_test(preemption_and_retirement),
        cmocka_unit_test(ads_that_expire),
        cmocka_unit_test(explanations_and_views),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
