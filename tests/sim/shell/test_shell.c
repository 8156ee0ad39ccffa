#include "tests/support/runs.h"
#include "tests/support/shell.h"

static struct outcome session(const char *arguments, const char *script)
{
    scratch_write("script", script);
    return bash(formatted("flocksim shell %s < script", arguments));
}

static const char *output_of(const char *arguments, const char *script)
{
    struct outcome outcome = session(arguments, script);
    assert_status(outcome, 0);
    return outcome.output;
}

/* The JSON object that ends the output. */
static json_t *last_json(const char *output)
{
    return parse_json(strchr(output, '{'));
}

static void the_manuals_transcript_is_true_and_what_it_saves_replays(void **state)
{
    (void)state;
    static const char OPENING[] = "$ flocksim shell rank-memory\n";
    const char *start =
        strstr(read_file(FLOCKSIM_SOURCE "/docs/shell.md"), OPENING) + strlen(OPENING);
    const char *transcript = formatted("%.*s", (int)(strstr(start, "```") - start), start);
    scratch_write("transcript", transcript);
    struct outcome outcome = bash("sed -n 's/^[0-9][0-9dhms.]*> //p' transcript | tee typed | "
                                  "flocksim shell rank-memory 2>&1");
    assert_status(outcome, 0);
    assert_string_equal(outcome.output, transcript);

    json_t *replayed = RUN("tried.yaml");
    assert_true(count_runs(replayed, ANY_BATCH, "host", "large.example") > 0);
    const char *typed = replaced(read_file("typed"), "save tried.yaml", "summary -json");
    assert_true(json_equal(last_json(output_of("rank-memory", typed)), replayed));
}

static void every_action_is_saved_with_the_flags_and_the_files(void **state)
{
    (void)state;
    scratch_write("in/pool.conf", "NEGOTIATOR_INTERVAL = 30\n");
    scratch_write("job.sub", "request_cpus = 2\nqueue 3\n");
    scratch_write("out/kept", "");
    scratch_write("in/pool.yaml",
                  "# Mine.\nconfig_files: [pool.conf]\n" ONE_POOL
                  "  - {name: \"exec{1..2}.example\", realm: B, daemons: [startd], cpus: 4}\n");
    const char *output = output_of(
        "in/pool.yaml --seed 7 --set CLAIM_WORKLIFE=0",
        "\xEF\xBB\xBFsubmit 4 -owner zo\xC3\xAB -runtime 1m..9m\r\nstep 2 min\r\n\r\n# A comment\n"
        "crash exec1\npartition\nstep 3m\nheal b a\nSTART exec1.example\n"
        "set B:START = TARGET.Owner =!= \"x: y\"\nsubmit -file job.sub\nstep 20m\n"
        "save out/saved.yaml\nsummary -json");
    json_t *replayed = RUN("out/saved.yaml");
    assert_true(json_equal(last_json(output), replayed));
    assert_int_equal(count_runs(replayed, 1, "outcome", "completed"), 3);
    assert_contains(read_file("out/saved.yaml"), "# Mine.\n");
    assert_contains(FLOCKSIM("status", "out/saved.yaml", "--at", "end", "-af:r", "Start").output,
                    "TARGET.Owner =!= \"x: y\"\n");
}

static void looking_agrees_with_the_commands(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"status -compact", "status two-countries --at 3m -compact"},
        {"condor_q -run 1.7", "q two-countries --at 3m -run 1.7"},
        {"userprio", "userprio two-countries --at 3m"},
        {"why", "why two-countries --until 3m"},
        {"why submit.a.example#1.40 -not linux01.b.example",
         "why two-countries --until 3m submit.a.example#1.40 --not linux01.b.example"},
        {"summary", "run two-countries --until 3m --in-process"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct outcome command = bash(formatted("flocksim %s", CASES[i][1]));
        assert_status(command, 0);
        assert_string_equal(output_of("two-countries --at 3m", CASES[i][0]), command.output);
    }
    assert_string_equal(
        output_of("rank-memory",
                  "eval -my 1.0 -target large Rank\n"
                  "eval -my slot1@small Machine == \"small.example\"\neval -7 / 2\n"),
        "131072\ntrue\n-3\n");
}

/* Without Boot, which tells a daemon whether its files will ever be read. */
static const char *trace_until(const char *scenario, const char *until)
{
    struct outcome outcome = bash(formatted(
        "flocksim run %s --in-process --until %s --trace - | grep -v '\"Boot\"'", scenario, until));
    assert_status(outcome, 0);
    return outcome.output;
}

static void an_action_never_changes_what_has_been_shown(void **state)
{
    (void)state;
    static const char *const MOVES[] = {"", "step 3", "step 17", "cycle", "goto 12m", "goto 25m"};
    static const char *const ACTIONS[] = {"crash cm2", "crash submit", "submit 9 -owner bo",
                                          "set NEGOTIATOR_INTERVAL=7"};
    for (size_t i = 0; i < COUNT_OF(MOVES) * 2; i++) {
        const char *move = MOVES[i / 2];
        output_of("had-failover",
                  formatted("%s\nsave -force before.yaml\n%s\n%s\nsave -force after.yaml\n", move,
                            ACTIONS[i % COUNT_OF(ACTIONS)], ACTIONS[(i + 1) % COUNT_OF(ACTIONS)]));
        const char *until =
            move[0] ? bash("sed -n 's/^until: //p' before.yaml | tr -d '\\n'").output : "0";
        assert_string_equal(trace_until("after.yaml", until), trace_until("had-failover", until));
        assert_string_not_equal(trace_until("after.yaml", "26m"),
                                trace_until("had-failover", "26m"));
    }
}

static void stepping_by_message_tells_each_thing_once(void **state)
{
    (void)state;
    const char *steps = "";
    for (int i = 0; i < 25; i++) {
        steps = formatted("%sstep\n", steps);
    }
    const char *at_once = output_of("rank-memory", "step 25 messages\n");
    assert_string_equal(output_of("rank-memory", steps), at_once);
    assert_contains(at_once, "RESCHEDULE");
    assert_contains(at_once, "Job 1.0 starts in slot1_1@small.example.");
}

static void every_message_has_words(void **state)
{
    (void)state;
    static const char *const SCENARIOS[] = {"had-split-brain", "offline-first", "protect-group",
                                            "defrag-largest --until 70m"};
    for (size_t i = 0; i < COUNT_OF(SCENARIOS); i++) {
        struct outcome outcome =
            bash(formatted("echo run -all | flocksim shell %s | tr -s ' \\n' ' '", SCENARIOS[i]));
        assert_contains(outcome.output, " completed. ");
        assert_null(strstr(outcome.output, "the message "));
        assert_null(strstr(outcome.output, "(null)"));
    }
}

static void going_back_loses_nothing(void **state)
{
    (void)state;
    const char *before = "step 3m\ncrash small\nstep 3m\n";
    json_t *crashed = last_json(output_of("rank-memory", formatted("%ssummary -json\n", before)));
    const char *output =
        output_of("rank-memory", formatted("%sback 4m\ngoto 6m\nsummary -json\n", before));
    assert_contains(output, "Taken back: at 3m, small.example crashes.\n");
    assert_true(json_equal(last_json(output), RUN("rank-memory", "--until", "6m")));
    assert_false(json_equal(last_json(output), crashed));
    assert_true(json_equal(
        last_json(output_of("rank-memory", formatted("%sgoto 0\nback\nsummary -json\n", before))),
        crashed));
}

static void an_action_takes_the_place_of_the_same_one_planned(void **state)
{
    (void)state;
    const char *output = output_of("had-failover", "goto 5m\ncrash cm1\ngoto 24m\nhosts\n");
    assert_contains(output, "cm1.example crashes, and not at 12m as planned.\n");
    assert_contains(output, "down");
}

static void a_mistake_changes_nothing_and_the_session_goes_on(void **state)
{
    (void)state;
    static const char *const MISTAKES[][2] = {
        {"stpe", "Did you mean `step`?"},
        {"step 0", "a count of steps is from 1"},
        {"step soon", "\"soon\" is not a duration"},
        {"step 3650d", "the clock stops at"},
        {"crash", "crash needs HOST"},
        {"crash lrage.example", "Did you mean large.example?"},
        {"start large", "it is already up"},
        {"partition", "has one realm"},
        {"set NEGOTIATOR_INTERVAL = often", "must be a whole number"},
        {"set include : pool.conf", "set needs [WHERE:]KNOB=VALUE"},
        {"set mars:A = 1", "there is no host \"mars\""},
        {"set A = \xff", "UTF-8"},
        {"submit rank = Mips", "is neither a count nor COMMAND=VALUE"},
        {"submit 0", "at least 1"},
        {"submit request_cpus=(", "request_cpus"},
        {"submit -file absent.sub", "absent.sub"},
        {"status 'Name", "a ' is not closed"},
        {"status -seed 2", "has no flag -seed"},
        {"eval -my 9.9 1", "no queue has a job 9.9"},
        {"eval 1 +", "<expression>:1:"},
        {"why 9.9", "has no job 9.9"},
        {"save script", "script exists already"},
        {"save absent/x.yaml", "absent/x.yaml"},
    };
    const char *script = "";
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++) {
        script = formatted("%s%s\n", script, MISTAKES[i][0]);
    }
    struct outcome outcome =
        session("rank-memory", formatted("step 3m\ncrash small\n%sback\nhistory\nshow\n", script));
    assert_status(outcome, 2);
    assert_string_equal(outcome.output,
                        output_of("rank-memory", "step 3m\ncrash small\nback\nhistory\nshow\n"));
    const char *rest = outcome.errors;
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++) {
        assert_contains(rest, MISTAKES[i][1]);
        rest = strstr(rest, MISTAKES[i][1]);
    }
}

static void a_warning_from_every_host_is_cut_short(void **state)
{
    (void)state;
    struct outcome outcome = session("two-countries", "set NUM_CPUS = 2\n");
    assert_status(outcome, 0);
    assert_contains(outcome.errors, "linux01.a.example keeps its slots");
    assert_contains(outcome.errors, " warnings more");
    assert_null(strstr(outcome.errors, "win1.b.example"));
}

static void a_terminal_has_completion_history_and_a_warning_before_loss(void **state)
{
    (void)state;
    scratch_write("folder/three.sub", "queue 3\n");
    struct outcome outcome = on_terminal(
        "TERM=xterm flocksim shell rank-memory",
        "cra\tsm\t\nev\t6 * 7 + 1000\n\x10 + 1\nsub\t-fi\tfol\tth\t\nnonsense\nquit\nquit\n");
    assert_status(outcome, 0);
    assert_contains(outcome.output, "small.example crashes.");
    assert_contains(outcome.output, "1043");
    assert_contains(outcome.output, "ana submits folder/three.sub to");
    assert_contains(outcome.output, "Your actions are not saved.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manuals_transcript_is_true_and_what_it_saves_replays),
        cmocka_unit_test(every_action_is_saved_with_the_flags_and_the_files),
        cmocka_unit_test(looking_agrees_with_the_commands),
        cmocka_unit_test(an_action_never_changes_what_has_been_shown),
        cmocka_unit_test(stepping_by_message_tells_each_thing_once),
        cmocka_unit_test(every_message_has_words),
        cmocka_unit_test(going_back_loses_nothing),
        cmocka_unit_test(an_action_takes_the_place_of_the_same_one_planned),
        cmocka_unit_test(a_mistake_changes_nothing_and_the_session_goes_on),
        cmocka_unit_test(a_warning_from_every_host_is_cut_short),
        cmocka_unit_test(a_terminal_has_completion_history_and_a_warning_before_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
