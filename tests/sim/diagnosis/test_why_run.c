/* The causes that `why` names for a whole run, and the ones that it must not. */
#include "tests/support/runs.h"

#define WHY(...) outcome_json(FLOCKSIM("why", "--json", __VA_ARGS__))

static const char PADDED_RANK[] = "rank=mips + ( 10000 * (TARGET.Realm == \" COUNTRY_B \"))";

/* An empty code means that Rank had its way. */
static const struct expectation {
    const char *scenario;
    const char *code;
} EXPECTED[] =
    {
        {"flock-after-overflow", "home-pool-first"},
        {"flock-claim-reuse", ""},
        {"flock-hold-out-for-b", ""},
        {"flock-home-first", "home-pool-first"},
        {"flock-home-manager-down", ""},
        {"flock-list-order", "home-pool-first"},
        {"flock-min-level", "home-pool-first"},
        {"flock-overflow", "home-pool-first"},
        {"flock-realm-rank", "home-pool-first"},
        {"flock-realm-requirement", ""},
        {"pool-best-fit-beats-rank", "pre-job-rank"},
        {"pool-depth-first", ""},
        {"pool-filesystem-domain", "submit-host-filesystem"},
        {"pool-near-side-20ms", "leftover-race"},
        {"pool-near-side-depth-first", ""},
        {"pool-near-side-from-a", "leftover-race"},
        {"pool-near-side-from-b", "one-match-per-machine"},
        {"pool-near-side-no-latency", "leftover-race"},
        {"pool-near-side-realm-bonus", "leftover-race"},
        {"pool-no-leftovers", "one-match-per-machine"},
        {"pool-no-pre-job-rank", ""},
        {"pool-one-match-per-machine", "one-match-per-machine"},
        {"pool-rank-decides", ""},
        {"pool-realm-typo", "padded-string"},
        {"pool-static-slots", ""},
        {"pool-submit-side-opsys", "submit-host-platform"},
        {"pool-trickle", ""},
        {"rank-memory-ignored", "pre-job-rank"},
        {"rank-memory-reconfig", "pre-job-rank"},
},
  SHIPPED[] = {
      {"two-countries", "leftover-race"},
      {"two-countries-flocked", "home-pool-first"},
      {"rank-memory", "pre-job-rank"},
};

static const char *leading_cause(json_t *diagnosis)
{
    return json_array_size(member(diagnosis, "causes")) ? text_at(diagnosis, "causes.0.code") : "";
}

/* NULL if the list has no entry with that code. */
static json_t *entry(json_t *diagnosis, const char *list, const char *code)
{
    json_t *entries = member(diagnosis, list);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        if (strcmp(text_at(json_array_get(entries, i), "code"), code) == 0) {
            return json_array_get(entries, i);
        }
    }
    return NULL;
}

static const char *replaced_if_there(const char *text, const char *from, const char *to)
{
    return strstr(text, from) ? replaced(text, from, to) : text;
}

/* Other names, four times the memory, and a third realm whose one machine is in a pool of its own.
 */
static const char *disguised(const char *text)
{
    static const char *const CHANGES[][2] = {
        {"COUNTRY_A", "Zambia"},
        {"COUNTRY_B", "Angola"},
        {".example", ".test.invalid"},
        {"exec", "worker"},
        {"linux", "node"},
        {"small", "tiny"},
        {"large", "big"},
        {"128GB", "512GB"},
        {"64GB", "256GB"},
        {"32GB", "128GB"},
        {"16GB", "64GB"},
        {"\nrealms:\n", "\nrealms:\n  Third:\n    config: CONDOR_HOST = own.third\n"},
        {"\nhosts:\n", "\nhosts:\n  - {name: own.third, realm: Third, daemons: [collector, "
                       "negotiator, startd], cpus: 64, mips: 99000}\n"},
    };
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        text = replaced_if_there(text, CHANGES[i][0], CHANGES[i][1]);
    }
    return text;
}

static void expect_leading_cause(const char *name, const char *text, const char *code)
{
    const char *found = leading_cause(WHY(scenario_file(text)));
    if (strcmp(found, code) != 0) {
        fail_msg("%s: \"%s\" leads, not \"%s\"", name, found, code);
    }
}

static void names_the_leading_cause_of_each_recording(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++) {
        expect_leading_cause(EXPECTED[i].scenario,
                             read_file(recorded_scenario(EXPECTED[i].scenario)), EXPECTED[i].code);
    }
}

/* Timer phases follow from host names. In three recordings a phase or a race picks the answer, so a
 * renamed pool may rightly give another; test_explanations_agree holds such runs to their traces.
 */
static void names_it_under_other_names_and_sizes(void **state)
{
    (void)state;
    static const char *const CLOSE_CALLS =
        "flock-claim-reuse flock-min-level pool-near-side-from-b";
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++) {
        const char *text = disguised(read_file(recorded_scenario(EXPECTED[i].scenario)));
        if (!strstr(CLOSE_CALLS, EXPECTED[i].scenario)) {
            expect_leading_cause(EXPECTED[i].scenario, text, EXPECTED[i].code);
        }
    }
}

static void names_the_cause_of_each_shipped_puzzle_in_any_guise(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SHIPPED); i++) {
        const char *text = FLOCKSIM("show", SHIPPED[i].scenario).output;
        expect_leading_cause(SHIPPED[i].scenario, text, SHIPPED[i].code);
        text = replaced_if_there(replaced_if_there(disguised(text), "cpus: 16", "cpus: 12"),
                                 "queue 300", "queue 220");
        expect_leading_cause(SHIPPED[i].scenario, replaced_if_there(text, "queue 200", "queue 150"),
                             SHIPPED[i].code);
    }
}

static void a_third_realm_in_the_same_pool_changes_nothing(void **state)
{
    (void)state;
    const char *text = replaced(FLOCKSIM("show", "two-countries").output, "\nrealms:\n",
                                "\ndefault_latency: 150ms\nrealms:\n  COUNTRY_C: {}\n");
    text = replaced(text, "\nhosts:\n",
                    "\nhosts:\n  - {name: \"c{1..8}.example\", realm: COUNTRY_C, daemons: "
                    "[startd], cpus: 16, memory: 64GB, mips: 40000}\n");
    expect_leading_cause("three countries", text, "leftover-race");
}

static void every_passed_over_start_is_charged_once(void **state)
{
    (void)state;
    json_t *diagnosis = WHY("two-countries");
    double charged = number_at(entry(diagnosis, "causes", "leftover-race"), "jobs") +
                     number_at(entry(diagnosis, "causes", "one-match-per-machine"), "jobs");
    assert_int_equal(charged, count_runs(RUN("two-countries"), ANY_BATCH, "passed_over", "*"));
}

static void says_whether_distance_tilted_the_race(void **state)
{
    (void)state;
    assert_contains(text_at(WHY(recorded_scenario("pool-near-side-from-a")), "causes.0.evidence.1"),
                    "Distance tilted");
    assert_contains(
        text_at(WHY(recorded_scenario("pool-near-side-no-latency")), "causes.0.evidence.1"),
        "Distance did not tilt");
}

static void points_at_the_setting(void **state)
{
    (void)state;
    const char *scenario = recorded_scenario("flock-home-first");
    assert_string_equal(text_at(WHY(scenario), "causes.0.settings.0.origin"),
                        formatted("%s:8", scenario));
    scenario = recorded_scenario("pool-realm-typo");
    assert_string_equal(text_at(WHY(scenario), "causes.0.settings.0.origin"),
                        formatted("%s:21", scenario));
    assert_string_equal(text_at(WHY("rank-memory"), "causes.0.settings.0.origin"),
                        "HTCondor default");
    assert_contains(text_at(WHY("rank-memory"), "causes.0.evidence.0"), "its term `- Memory`");
}

static void says_when_causes_stack(void **state)
{
    (void)state;
    json_t *diagnosis = WHY("two-countries-flocked");
    assert_string_equal(text_at(diagnosis, "stack.0.removed"), "home-pool-first");
    assert_string_equal(text_at(diagnosis, "stack.0.uncovers"), "leftover-race");
    assert_int_equal(json_array_size(member(WHY("rank-memory"), "stack")), 0);
}

static void the_askers_padded_bonus_is_named_but_does_not_lead(void **state)
{
    (void)state;
    json_t *diagnosis = WHY("two-countries", "--set-job", PADDED_RANK);
    assert_string_equal(leading_cause(diagnosis), "leftover-race");
    assert_between(number_at(entry(diagnosis, "causes", "padded-string"), "jobs"), 0, 20);
}

static void is_not_fooled_by_a_padded_string_that_the_machines_have(void **state)
{
    (void)state;
    json_t *diagnosis =
        WHY(recorded_scenario("pool-realm-typo"), "--set", "COUNTRY_B:Realm=\" COUNTRY_B \"",
            "--set", "COUNTRY_B:STARTD_ATTRS=Realm");
    assert_null(entry(diagnosis, "causes", "padded-string"));
    assert_null(entry(diagnosis, "notes", "padded-string"));
}

static void a_padded_string_that_moves_nothing_is_no_cause(void **state)
{
    (void)state;
    json_t *diagnosis = WHY(recorded_scenario("pool-rank-decides"), "--set-job", PADDED_RANK);
    assert_string_equal(leading_cause(diagnosis), "");
    assert_non_null(entry(diagnosis, "notes", "padded-string"));
}

static void is_not_fooled_by_a_first_key_that_ties(void **state)
{
    (void)state;
    assert_null(
        entry(WHY(recorded_scenario("pool-one-match-per-machine")), "causes", "pre-job-rank"));
    assert_contains(text_at(WHY(recorded_scenario("pool-rank-decides")), "summary"),
                    "went where their Rank meant them to");
}

static void is_not_fooled_by_flocking_that_never_matters(void **state)
{
    (void)state;
    const char *text =
        replaced(read_file(recorded_scenario("flock-home-first")), "mips: 30000", "mips: 10000");
    assert_string_equal(leading_cause(WHY(scenario_file(text))), "");
}

static void is_not_fooled_by_ruled_out_machines_that_are_worse(void **state)
{
    (void)state;
    const char *text = replaced(read_file(recorded_scenario("pool-submit-side-opsys")),
                                "mips: 30000", "mips: 10000");
    assert_null(entry(WHY(scenario_file(replaced(text, "queue 2", "queue 4"))), "causes",
                      "submit-host-platform"));
}

static void does_not_vouch_for_a_rank_that_is_undefined(void **state)
{
    (void)state;
    json_t *diagnosis = WHY("rank-memory", "--set-job", "rank=Memroy");
    assert_contains(text_at(diagnosis, "summary"), "`Memroy`, is not a number on every machine");
}

#define TWO_MACHINES                                                                               \
    "  - {name: fast.example, realm: A, daemons: [startd], cpus: 2, mips: 300}\n"                  \
    "  - {name: slow.example, realm: B, daemons: [startd], cpus: 2, mips: 100}\n"                  \
    "jobs:\n"

static void finds_busy_machines_only_when_others_hold_them(void **state)
{
    (void)state;
    const char *text = ONE_POOL TWO_MACHINES
        "  - {owner: bo, runtime: 1h, submit: \"requirements = Mips > 200\\nqueue 2\"}\n"
        "  - {at: 5m, owner: ana, runtime: 5m, submit: \"rank = mips\\nqueue 2\"}\n";
    json_t *diagnosis = WHY(scenario_file(text));
    assert_string_equal(leading_cause(diagnosis), "machines-busy");
    assert_int_equal(number_at(diagnosis, "causes.0.jobs"), 2);
    text = ONE_POOL TWO_MACHINES "  - {runtime: 5m, submit: \"rank = mips\\nqueue 4\"}\n";
    assert_string_equal(leading_cause(WHY(scenario_file(text))), "");
}

static void finds_claim_reuse(void **state)
{
    (void)state;
    const char *text =
        ONE_POOL TWO_MACHINES "  - {runtime: 2m, submit: \"rank = mips\\nqueue 4\"}\n"
                              "events: [{at: 90s, reconfig: fast.example, config: START = true}]\n";
    json_t *diagnosis = WHY(scenario_file(text), "--set", "fast.example:START=false", "--set",
                            "MAX_JOBS_RUNNING=1");
    assert_string_equal(leading_cause(diagnosis), "claim-reuse");
    assert_int_equal(number_at(diagnosis, "causes.0.jobs"), 3);
}

static void does_not_blame_one_match_for_a_machine_that_had_none(void **state)
{
    (void)state;
    const char *text = ONE_POOL TWO_MACHINES "  - {runtime: 5m, submit: \"rank = mips\\nqueue\"}\n";
    json_t *diagnosis = WHY(scenario_file(text), "--set", "NEGOTIATOR_SLOT_CONSTRAINT=Mips < 200");
    assert_string_equal(leading_cause(diagnosis), "not-offered");
    assert_string_equal(text_at(diagnosis, "causes.0.settings.0.name"),
                        "NEGOTIATOR_SLOT_CONSTRAINT");
}

static void does_not_blame_a_race_for_a_machine_beyond_a_cut_link(void **state)
{
    (void)state;
    const char *text =
        ONE_POOL TWO_MACHINES "  - {at: 40m, runtime: 5m, submit: \"rank = -mips\\nqueue 2\"}\n";
    assert_string_equal(leading_cause(WHY(scenario_file(text), "--event", "1s partition A B")), "");
    json_t *diagnosis = WHY(scenario_file(text), "--event", "39m partition A B");
    assert_contains(text_at(entry(diagnosis, "notes", "stale-ads"), "summary"), "slow.example");
}

static void explains_sleeping_machines(void **state)
{
    (void)state;
    assert_string_equal(leading_cause(WHY("offline-first")), "offline-ranked-first");
    json_t *diagnosis = WHY(recorded_scenario("offline-matched-first"));
    assert_int_equal(number_at(entry(diagnosis, "causes", "offline-ranked-first"), "jobs"), 2);
    assert_contains(text_at(diagnosis, "causes.0.evidence.1"),
                    "keeps big machines free for big jobs");
    assert_string_equal(leading_cause(WHY(recorded_scenario("offline-ranked-last"))), "");
}

static void explains_polls_that_drain_nothing(void **state)
{
    (void)state;
    json_t *diagnosis = WHY("defrag-largest");
    assert_int_equal(number_at(entry(diagnosis, "causes", "defrag-rate-rounds-to-zero"), "jobs"),
                     1);
    assert_string_equal(text_at(diagnosis, "stack.0.uncovers"), "defrag-small-machines-count");
    diagnosis = WHY(recorded_scenario("defrag-small-machines-count"));
    assert_string_equal(leading_cause(diagnosis), "defrag-small-machines-count");
    assert_null(entry(diagnosis, "causes", "defrag-rate-rounds-to-zero"));
}

static void explains_every_route_to_an_eviction(void **state)
{
    (void)state;
    static const char *const CODES[] = {"evicted-by-priority", "evicted-by-machine-rank",
                                        "evicted-by-drain", "evicted-by-machine-policy"};
    json_t *diagnosis = WHY("protect-group");
    for (size_t i = 0; i < COUNT_OF(CODES); i++) {
        assert_non_null(entry(diagnosis, "causes", CODES[i]));
    }
    diagnosis = WHY(recorded_scenario("preempt-machine-rank"));
    assert_string_equal(leading_cause(diagnosis), "evicted-by-machine-rank");
    assert_string_equal(text_at(diagnosis, "causes.0.settings.0.value"), "Owner == \"bo\"");
}

static void tells_when_a_negative_job_rank_invites_eviction(void **state)
{
    (void)state;
    json_t *diagnosis =
        WHY("rank-memory", "--set-job", "rank=-mips", "--set-job", "request_cpus=8");
    assert_string_equal(leading_cause(diagnosis), "evicted-by-machine-rank");
    assert_contains(text_at(diagnosis, "causes.0.evidence.2"), "Set RANK = 0");
    assert_contains(text_at(entry(diagnosis, "notes", "flat-rank"), "summary"), "`-mips`");
    diagnosis = WHY("rank-memory", "--set-job", "rank=-mips", "--set-job", "request_cpus=8",
                    "--set", "RANK=0");
    assert_null(entry(diagnosis, "causes", "evicted-by-machine-rank"));
}

static void explains_outages(void **state)
{
    (void)state;
    json_t *note = entry(WHY(recorded_scenario("had-failover")), "notes", "no-negotiator");
    assert_int_equal(number_at(note, "jobs"), 2);
    assert_contains(text_at(note, "summary"), "From 30s to ");
    note = entry(WHY(recorded_scenario("had-link-down")), "notes", "cut-off");
    assert_contains(text_at(note, "summary"),
                    "From 40s to 3m 20s the link between COUNTRY_A and COUNTRY_B was down");
    assert_non_null(entry(WHY(recorded_scenario("had-split-brain")), "notes", "two-negotiators"));
    assert_non_null(entry(WHY("had-failover"), "notes", "usage-lost"));
}

static void explains_a_group_below_its_quota(void **state)
{
    (void)state;
    json_t *diagnosis = WHY(recorded_scenario("share-group-quotas"));
    assert_contains(text_at(entry(diagnosis, "notes", "waiting-its-turn"), "summary"),
                    "group_y has used up what its quota allows");
    const char *text = ONE_POOL TWO_MACHINES
        "  - {owner: bo, runtime: 1h, submit: queue 4}\n"
        "  - {at: 5m, runtime: 5m, submit: \"accounting_group = lab\\nqueue 2\"}\n"
        "config: \"GROUP_NAMES = lab\\nGROUP_QUOTA_lab = 2\\n\"\n";
    assert_contains(
        text_at(entry(WHY(scenario_file(text)), "notes", "group-below-quota"), "summary"),
        "a quota by itself evicts nobody");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_leading_cause_of_each_recording),
        cmocka_unit_test(names_it_under_other_names_and_sizes),
        cmocka_unit_test(names_the_cause_of_each_shipped_puzzle_in_any_guise),
        cmocka_unit_test(a_third_realm_in_the_same_pool_changes_nothing),
        cmocka_unit_test(every_passed_over_start_is_charged_once),
        cmocka_unit_test(says_whether_distance_tilted_the_race),
        cmocka_unit_test(points_at_the_setting),
        cmocka_unit_test(says_when_causes_stack),
        cmocka_unit_test(the_askers_padded_bonus_is_named_but_does_not_lead),
        cmocka_unit_test(is_not_fooled_by_a_padded_string_that_the_machines_have),
        cmocka_unit_test(a_padded_string_that_moves_nothing_is_no_cause),
        cmocka_unit_test(is_not_fooled_by_a_first_key_that_ties),
        cmocka_unit_test(is_not_fooled_by_flocking_that_never_matters),
        cmocka_unit_test(is_not_fooled_by_ruled_out_machines_that_are_worse),
        cmocka_unit_test(does_not_vouch_for_a_rank_that_is_undefined),
        cmocka_unit_test(finds_busy_machines_only_when_others_hold_them),
        cmocka_unit_test(finds_claim_reuse),
        cmocka_unit_test(does_not_blame_one_match_for_a_machine_that_had_none),
        cmocka_unit_test(does_not_blame_a_race_for_a_machine_beyond_a_cut_link),
        cmocka_unit_test(explains_sleeping_machines),
        cmocka_unit_test(explains_polls_that_drain_nothing),
        cmocka_unit_test(explains_every_route_to_an_eviction),
        cmocka_unit_test(tells_when_a_negative_job_rank_invites_eviction),
        cmocka_unit_test(explains_outages),
        cmocka_unit_test(explains_a_group_below_its_quota),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
