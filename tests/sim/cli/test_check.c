/* `flocksim check`: each mistake, and beside it the near miss that must not be taken for one. */
#include "proto/base/word_list.h"
#include "tests/support/runs.h"

#include <stdlib.h>

/* Slow machines in A, fast ones in B, and a batch that --set-job can change. */
#define POOL                                                                                       \
    ONE_POOL                                                                                       \
    "  - {name: \"a{1..2}.example\", realm: A, daemons: [startd], cpus: 8, mips: 20000}\n"         \
    "  - {name: \"b{1..2}.example\", realm: B, daemons: [startd], cpus: 8, mips: 30000}\n"
#define BATCH "jobs: [{at: 0s, schedd: submit.example, owner: ana, runtime: 5m, submit: queue}]\n"

/* Each code once, in alphabetical order. */
static const char *codes_of(struct outcome outcome)
{
    assert_in_range(outcome.status, 0, 1);
    json_t *findings = member(parse_json(outcome.output), "findings");
    assert_status(outcome, json_array_size(findings) ? 1 : 0);
    ARRAY(const char *) codes = {0};
    for (size_t i = 0; i < json_array_size(findings); i++) {
        assert_true(text_at(json_array_get(findings, i), "remedy")[0]);
        ARRAY_PUSH(codes, text_at(json_array_get(findings, i), "code"));
    }
    ARRAY_SORT(codes, compare_words);
    const char *all = "";
    ARRAY_EACH (code, codes) {
        if (code == codes.items || strcmp(*code, code[-1]) != 0) {
            all = formatted("%s%s%s", all, *all ? " " : "", *code);
        }
    }
    ARRAY_FREE(codes);
    return all;
}

#define CODES(...) codes_of(FLOCKSIM("check", "--json", __VA_ARGS__))
#define assert_pool(expected, ...)                                                                 \
    assert_string_equal(CODES(scenario_file(POOL BATCH), __VA_ARGS__), expected)
#define assert_config(expected, text)                                                              \
    assert_string_equal(CODES("--config", scratch_write("host.config", text)), expected)
#define assert_submit(expected, text)                                                              \
    assert_string_equal(CODES("--submit", scratch_write("job.sub", text "\nqueue\n")), expected)

#define GROUP_RANK                                                                                 \
    "IsX = (Experiment =?= \"X\")\n"                                                               \
    "IsY = (Experiment =?= \"Y\")\n"                                                               \
    "RANK = $(X)*70 + $(Y)*10\n"
#define GROUP_GUARD "PREEMPTION_REQUIREMENTS = regex(\"^group_x\", GROUP_NAME) =!= true\n"

static void the_group_question_gives_its_four_codes(void **state)
{
    (void)state;
    scratch_write("rank.config", GROUP_RANK);
    scratch_write("guard.config", GROUP_GUARD);
    const char *scenario = replaced(POOL BATCH, "[schedd]", "[schedd], config_files: rank.config");
    scenario = replaced(scenario, "negotiator]", "negotiator], config_files: guard.config");
    const char *all = "knob-on-wrong-daemon undefined-macro unknown-attribute unknown-function";
    assert_string_equal(CODES(scenario_file(scenario)), all);
    assert_config(all, "DAEMON_LIST = MASTER, NEGOTIATOR, SCHEDD\n" GROUP_RANK GROUP_GUARD);
    assert_config(all, "use ROLE: Submit\n" GROUP_RANK GROUP_GUARD);
    assert_config("bad-value undefined-macro unknown-attribute unknown-function",
                  GROUP_RANK GROUP_GUARD);
}

static void a_value_that_stops_a_daemon_is_reported_with_its_cause(void **state)
{
    (void)state;
    assert_pool("bad-value padded-string undefined-macro", "--set", "RANK=$(X)*70", "--set-job",
                "requirements=Realm == \" B\"");
    assert_pool("bad-value undefined-macro", "--set-job", "rank=$(weight) * Mips");
    assert_submit("bad-value undefined-macro", "speed = $(weight) * Mips\nrank = $(speed)");
    assert_config("bad-value", "NEGOTIATOR_INTERVAL = 60s\n");
    assert_config("", "NUM_CPUS = $ENV(SLOTS)\n");
}

static void a_finding_says_where_what_and_how_to_mend_it(void **state)
{
    (void)state;
    scratch_write("site.config", "\n" GROUP_RANK "Near = Realm == \"B \"\nSTART = $(Near)\n");
    struct outcome outcome = FLOCKSIM("check", "--config", "site.config");
    assert_contains(outcome.output,
                    "site.config:4:8: undefined-macro: $(X) in RANK is not defined, "
                    "so it expands to nothing\n  Did you mean $(IsX)?\n");
    assert_contains(outcome.output, "site.config:5:8: padded-string");
    assert_contains(outcome.output, "\n4 findings.\n");

    const char *folded = scenario_file(POOL "config: \"FOO = 1\\nSTART = regex(1)\"\n");
    json_t *answer = parse_json(FLOCKSIM("check", "--json", folded).output);
    assert_string_equal(text_at(answer, "findings.0.file"), folded);
    assert_int_equal(number_at(answer, "findings.0.line"), 10);
}

static void padded_strings(void **state)
{
    (void)state;
    const char *rank = "rank=Mips + 20000 * (TARGET.Realm == \" B \")";
    assert_pool("padded-string", "--set-job", rank);
    assert_pool("", "--set-job", rank, "--set", "B:STARTD_ATTRS=Realm", "--set", "B:Realm=\" B \"");
    assert_submit("padded-string", "requirements = member(toLower(Site), {\"north\", \"south \"})");
    assert_submit("", "requirements = substr(OpSysLongName, 0, 4) == \"Red \"");
    scratch_write("startd.config", "STARTD_ATTRS = Site\nSite = \"north \"\n");
    scratch_write("north.sub", "requirements = Site == \"north \"\nqueue\n");
    assert_string_equal(CODES("--config", "startd.config", "--submit", "north.sub"), "");
}

static void undefined_macros(void **state)
{
    (void)state;
    assert_config("", "A = $(B:1)\nC = $(C) more\nD = $(FLOCK_FROM) $(USERNAME)\nE = $(F)\nF = 1\n"
                      "if defined G\nH = $(G)\nendif\n");
    assert_submit("", "arguments = $(Process) $$(Memory) $(Item) $(RETRY) $(DOLLAR)");
    assert_submit("undefined-macro", "arguments = $(infile)");
    assert_pool("", "--set", "START=$(Policy)", "--set", "a{1..2}.example:Policy=true", "--set",
                "B:Policy=true");
    assert_pool("undefined-macro", "--set", "START=$(Policy)", "--set", "B:Policy=true");
}

static void unknown_attributes(void **state)
{
    (void)state;
    assert_pool("unknown-attribute", "--set-job", "requirements=HasMatlab");
    assert_pool("unknown-attribute", "--set-job", "requirements=Realm == COUNTRY_B");
    assert_pool("unknown-attribute", "--set-job", "requirements=TARGET.Relm =?= \"B\"");
    assert_pool("unknown-attribute", "--set", "NEGOTIATOR_POST_JOB_RANK=TARGET.Mips");
    assert_pool("unknown-attribute", "--set", "STARTD_ATTRS=Site", "--set", "Site=north");
    assert_pool("", "--set-job", "requirements=HasMatlab", "--set",
                "b1.example:STARTD_ATTRS=HasMatlab", "--set", "HasMatlab=true");
    assert_pool("", "--set-job", "requirements=Busy =!= true && (Quota ?: 1)");
    assert_pool("", "--set-job", "requirements=isUndefined(Tier) || Tier > 1");
    assert_pool("", "--set-job",
                "requirements=HasSingularity && Machine != LastRemoteHost && GPUs_Capability > 7");
    assert_pool("", "--set", "NEGOTIATOR_POST_JOB_RANK=RemoteUserPrio - SubmitterUserPrio");
    assert_pool("", "--set", "NEGOTIATOR_POST_JOB_RANK=TotalJobRunTime + max(ChildCpus)");
    assert_pool("", "--set", "START=TARGET.Project == \"x\"", "--set-job", "+Project=\"x\"");
    assert_submit("", "requirements = HasMatlab && group_name =?= \"x\"");
    assert_submit("unknown-attribute", "requirements = TARGET.Memroy > 100");
    assert_submit("unknown-attribute", "rank = MY.Mips");
}

static void ranks_that_prefer_nothing(void **state)
{
    (void)state;
    assert_pool("rank-constant", "--set-job", "rank=KFlops");
    assert_pool("rank-undefined", "--set-job", "rank=Realm");
    assert_pool("rank-undefined unknown-attribute", "--set-job", "rank=Mips + Speed");
    assert_pool("", "--set-job", "rank=Mips");
    assert_pool("", "--set-job", "rank=Memory"); /* Equal only until jobs start. */
    assert_pool("", "--set-job", "rank=CpuCacheSize");
    assert_pool("", "--set-job", "rank=random(10)");
    assert_submit("rank-undefined", "rank = \"Memory\"");
    assert_submit("rank-constant", "rank = 10");
    assert_submit("", "rank = Speed");
    assert_submit("", "rank = 0");
}

static void bonuses_that_are_outweighed(void **state)
{
    (void)state;
    struct outcome outcome = FLOCKSIM("check", scenario_file(POOL BATCH), "--set-job",
                                      "rank=Mips + 100 * (Realm == \"A\")");
    assert_contains(outcome.output, "rank-bonus-too-small");
    assert_contains(outcome.output,
                    "worth 100 in the Rank, but a1.example is 10000 behind b1.example");
    assert_pool("rank-bonus-too-small", "--set-job",
                "rank=Mips - ifThenElse(Realm == \"B\", 100, 0)");
    assert_pool("", "--set-job", "rank=Mips + 10001 * (Realm == \"A\")");
    assert_pool("", "--set-job", "rank=Mips + 100 * (Realm == \"B\")");
    assert_pool("", "--set-job",
                "rank=Mips + (Machine == \"a1.example\" || Machine == \"b1.example\")");
    assert_pool("", "--set-job", "rank=100 * (Realm == \"B\") + 10 * (Machine == \"a1.example\")");
}

static void knobs_that_no_daemon_reads(void **state)
{
    (void)state;
    assert_pool("knob-on-wrong-daemon", "--set", "submit.example:NEGOTIATOR_PRE_JOB_RANK=0");
    assert_pool("knob-on-wrong-daemon", "--set", "cm.example:APPEND_RANK=Mips");
    assert_pool("", "--set", "NEGOTIATOR_PRE_JOB_RANK=0");
    assert_pool("", "--set", "submit.example:ALLOW_WRITE=*");
    assert_pool("", "--set", "NEGOTIATOR_PRE_JOB_RANK=1", "--set",
                "cm.example:NEGOTIATOR_PRE_JOB_RANK=$(NEGOTIATOR_PRE_JOB_RANK) + Mips");
    assert_config("knob-on-wrong-daemon", "SCHEDD.START = false\n");
    assert_config("", "START = false\n");
    assert_config("", "DAEMON_LIST = $(DAEMON_LIST) HAD\nSTART = false\n");
    assert_config("", "DAEMON_LIST = MASTER SCHEDD\nUPDATE_INTERVAL = 60\n");
}

static void misspellings(void **state)
{
    (void)state;
    assert_config("misspelt-knob", "NEGOTIATOR_PRE_JOB_RNAK = 0\n");
    assert_config("misspelt-knob", "SLOT_TYPE_12_PARTITIONBLE = true\n");
    assert_config("", "STARTS = true\nSTART = $(STARTS)\n");
    assert_config("", "FLOCK_TOO = true\nif $(FLOCK_TOO)\nFLOCK_TO = cm.example\nendif\n");
    assert_config("",
                  "STARTER_ATTRS = A\nSTARTD_CRON_NAME = B\nSHADOW_DEBUG = D_ALL\nMY_OWN = 1\n");
    assert_submit("bad-value misspelt-command", "request_memroy = 1GB");
    assert_submit("misspelt-command", "request_memroy = 1000");
    assert_submit("misspelt-command", "requirments = true");
    assert_submit("", "request_tpus = 1");
    assert_submit("misspelt-command", "transfer_input_file = data");
    assert_submit("", "outputs = results\noutput = $(outputs)/out\ninitial_dir = .");
}

static void flocking_into_half_of_a_pair(void **state)
{
    (void)state;
    const char *both = recorded_scenario("had-flocked-overflow");
    assert_string_equal(CODES(both), "");
    assert_string_equal(CODES(both, "--set", "COUNTRY_B:FLOCK_TO=cm1.a.example:9618"),
                        "flock-to-half-a-pair");
}

static void the_recorded_mistakes_are_found_and_their_fixes_are_clean(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"pool-realm-typo", "padded-string"},
        {"flock-realm-rank", ""},
        {"offline-matched-first", "offline-ranked-first"},
        {"offline-ranked-last", ""},
        {"defrag-small-machines-count", "defrag-small-machines-count"},
        {"defrag-whole-means-large", "defrag-spares-big-job"},
        {"defrag-spares-big-job", ""},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_string_equal(CODES(recorded_scenario(CASES[i][0])), CASES[i][1]);
    }
    assert_lacks(
        CODES(recorded_scenario("defrag-whole-means-large"), "--set", "MaxJobRetirementTime=3600"),
        "defrag-spares-big-job");
    assert_string_equal(CODES("two-countries"), "");
    assert_string_equal(CODES("two-countries-flocked"), "");
    assert_string_equal(FLOCKSIM("check", "rank-memory").output, "No findings.\n");
}

#define DEFRAG_LARGEST                                                                             \
    "DEFRAG_INTERVAL = 300\nDEFRAG_MAX_WHOLE_MACHINES = 20\n"                                      \
    "DEFRAG_REQUIREMENTS = PartitionableSlot && Offline=!=True && TotalCpus >= 64\n"

static void policy_in_files_alone(void **state)
{
    (void)state;
    assert_config("defrag-rate-rounds-to-zero defrag-small-machines-count",
                  DEFRAG_LARGEST "DEFRAG_DRAINING_MACHINES_PER_HOUR = 5.0\n");
    assert_config(
        "", DEFRAG_LARGEST
        "DEFRAG_DRAINING_MACHINES_PER_HOUR = 12\nDEFRAG_WHOLE_MACHINE_EXPR = Cpus >= 96\n");
    assert_config("offline-ranked-first", "DAEMON_LIST = MASTER NEGOTIATOR ROOSTER\n");
    assert_config(
        "offline-ranked-first",
        "NEGOTIATOR_PRE_JOB_RANK = -Memory\nNEGOTIATOR_POST_JOB_RANK = -(Offline =?= true)\n");
    assert_config("", "DAEMON_LIST = MASTER NEGOTIATOR\n");
    assert_config(
        "", "DAEMON_LIST = MASTER NEGOTIATOR ROOSTER\n"
            "NEGOTIATOR_PRE_JOB_RANK = $(NEGOTIATOR_PRE_JOB_RANK) - 1e10 * (Offline =?= true)\n");
}

static void warnings_become_findings(void **state)
{
    (void)state;
    assert_config("not-modelled", "STARTD_CRON_JOBLIST = probe\n");
    assert_submit("not-modelled", "universe = parallel\nmachine_count = 2");
    assert_submit("no-effect", "require_gpus = Capability > 7");
    assert_submit("wrong-argument-count", "requirements = ifThenElse(Cpus > 1, true)");
    assert_pool("dead-address", "--set", "FLOCK_TO=nowhere.example");
    assert_config("doubtful-input", "START : true\n");
}

static void files_add_up_and_missing_ones_excuse_what_they_could_explain(void **state)
{
    (void)state;
    scratch_write("config.d/10-start", "START = $(Policy) && true\n");
    scratch_write("policy.config", "Policy = true\n");
    assert_string_equal(CODES("--config", "config.d"), "bad-value undefined-macro");
    assert_string_equal(CODES("--config", "config.d", "--config", "policy.config"), "");
    scratch_write("main.config", "LOCAL_CONFIG_DIR = absent.d\n");
    struct outcome outcome = FLOCKSIM("check", "--config", "main.config", "--config", "config.d");
    assert_status(outcome, 0);
    assert_contains(outcome.errors, "absent.d");
}

static void input_that_cannot_be_read_is_an_error(void **state)
{
    (void)state;
    assert_status(FLOCKSIM("check"), 2);
    assert_status(FLOCKSIM("check", "no-such-scenario"), 2);
    assert_status(FLOCKSIM("check", "--submit", "absent.sub"), 2);
    assert_status(FLOCKSIM("check", "--config", scratch_write("broken.config", "no sign\n")), 2);
    assert_status(FLOCKSIM("check", "--config", scratch_write("fine.config", ""), "--set", "A=1"),
                  2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_group_question_gives_its_four_codes),
        cmocka_unit_test(a_value_that_stops_a_daemon_is_reported_with_its_cause),
        cmocka_unit_test(a_finding_says_where_what_and_how_to_mend_it),
        cmocka_unit_test(padded_strings),
        cmocka_unit_test(undefined_macros),
        cmocka_unit_test(unknown_attributes),
        cmocka_unit_test(ranks_that_prefer_nothing),
        cmocka_unit_test(bonuses_that_are_outweighed),
        cmocka_unit_test(knobs_that_no_daemon_reads),
        cmocka_unit_test(misspellings),
        cmocka_unit_test(flocking_into_half_of_a_pair),
        cmocka_unit_test(the_recorded_mistakes_are_found_and_their_fixes_are_clean),
        cmocka_unit_test(policy_in_files_alone),
        cmocka_unit_test(warnings_become_findings),
        cmocka_unit_test(files_add_up_and_missing_ones_excuse_what_they_could_explain),
        cmocka_unit_test(input_that_cannot_be_read_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
