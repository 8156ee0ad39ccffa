/* What --write saves. Most of these scenarios need no fix, so that only the flags are written in,
 * and the saved file must then play exactly as the original does with the flags. */
#include "fixing.h"

#define FLAGS                                                                                      \
    "--seed", "5", "--until", "25m", "--set", "NEGOTIATOR_INTERVAL=45", "--set",                   \
        "exec2:START=$(START) && TARGET.ProcId != 1 ", "--set", "B:CLAIM_WORKLIFE=0", "--set-job", \
        "+Note=\"x: #y\"", "--event", "90500ms partition A B", "--event", "3m heal A B",           \
        "--event", "4m reconfig exec3 START = false"

static const char BLOCKS[] =
    "# Top comment.\n"
    "until: 1h   # Long enough.\n"
    "config: | # For all.\n"
    "    CONDOR_HOST = cm.example\n"
    "\n"
    "realms:\n"
    "  A:\n"
    "  B: {}  # Far away.\n"
    "hosts:\n"
    "- {name: cm.example, realm: A, daemons: [collector, negotiator, schedd]}\n"
    "# The workers.\n"
    "- name: exec{1..4}.example\n"
    "  realm: B\n"
    "  daemons: [startd]\n"
    "  cpus: 2\n"
    "  config: CLAIM_WORKLIFE = 99\n"
    "jobs:\n"
    "  - runtime: 2m # Short.\n"
    "    submit: |\n"
    "      # Two kinds.\n"
    "      queue 9\n"
    "      +Note = \"own\"\n"
    "      Queue 9\n"
    "events:\n"
    "  - {at: 9m, crash: exec4}\n"
    "# The end, with no line break.";

static const char ANCHORS[] =
    "# Top comment.\n"
    "config: CONDOR_HOST = cm.example\n"
    "hosts:\n"
    "  - {name: cm.example, realm: A, daemons: [collector, negotiator, schedd]}\n"
    "  - &worker\n"
    "    name: exec1.example\n"
    "    realm: B\n"
    "    daemons: [startd]\n"
    "    cpus: 2\n"
    "    config: &shared |\n"
    "      START = true\n"
    "  - {<<: *worker, name: \"exec{2..3}.example\"}\n"
    "  - {name: \"r{1..2}n{1..2}.example\", realm: A, daemons: [startd], cpus: 1, config: "
    "*shared}\n"
    "jobs:\n"
    "  - &batch {runtime: 2m, submit: queue 9}\n"
    "  - *batch\n";

static const char ONE_LINE[] =
    "# Top comment.\n"
    "{\"config\": \"CONDOR_HOST = cm.example\\n\", \"title\": \"é\", \"hosts\": [{\"name\": "
    "\"cm.example\", "
    "\"realm\": \"A\", \"daemons\": [\"collector\", \"negotiator\", \"schedd\"]}, {\"name\": "
    "\"exec{1..4}.example\", \"realm\": \"B\", \"daemons\": [\"startd\"], \"cpus\": 2}], \"jobs\": "
    "[{\"runtime\": \"2m\", \"submit\": \"queue 20\"}], \"events\": []}";

static const char *save_with_flags(const char *path, const char *saved)
{
    assert_status(FLOCKSIM("fix", path, "--goal", "true", "--seeds", "1", "--write", saved, FLAGS),
                  0);
    assert_true(json_equal(RUN(path, FLAGS), RUN(saved)));
    assert_false(json_equal(RUN(path), RUN(saved)));
    return read_file(saved);
}

static void comments_and_layout_are_kept(void **state)
{
    (void)state;
    const char *saved = save_with_flags(scenario_file(BLOCKS), "saved.yaml");
    const char *const kept[] = {
        "# Top comment.\nuntil: 25m   # Long enough.\n",
        ("config: | # For all.\n    CONDOR_HOST = cm.example\n"
         "    NEGOTIATOR_INTERVAL = 45\n\nrealms:"),
        "  B: {}  # Far away.\n",
        "# The workers.\n- name: \"exec1.example\"\n",
        "- name: \"exec{3..4}.example\"\n",
        "  - runtime: 2m # Short.\n    submit: |\n      # Two kinds.\n",
        "\"own\"\n      +Note = \"x: #y\"\n      Queue 9\n",
        "  - {at: 3m, heal: [A, B]}\n",
        "# The end, with no line break.\n",
    };
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        assert_contains(saved, kept[i]);
    }
}

static void other_ways_to_write_yaml_come_out_the_same(void **state)
{
    (void)state;
    const char *const texts[] = {ANCHORS, ONE_LINE,
                                 formatted("\xef\xbb\xbf%s", replaced(BLOCKS, "\n", "\r\n"))};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_contains(save_with_flags(scenario_file(texts[i]), "saved.yaml"), "# Top comment.\n");
    }
}

static void a_fix_adds_lines_and_changes_no_other(void **state)
{
    (void)state;
    struct outcome outcome = FLOCKSIM("fix", "offline-first", "--seeds", "1", "--write", "-");
    assert_status(outcome, 0);
    assert_contains(outcome.errors, "(best)");
    assert_string_equal(outcome.output,
                        replaced(shipped("offline-first"), "OfflineAds.log\n",
                                 "OfflineAds.log\n      # Added by flocksim fix:\n"
                                 "      NEGOTIATOR_PRE_JOB_RANK = $(NEGOTIATOR_PRE_JOB_RANK) - "
                                 "1.0e10 * (Offline =?= True)\n"));
}

static void write_site(const char *queue)
{
    scratch_write("site/config.d/10-pool", "CONDOR_HOST = cm.example\n");
    scratch_write("site/slots.conf", "CLAIM_WORKLIFE = 600\n");
    scratch_write("site/jobs/items.txt", "a\nb\nc\n");
    scratch_write("site/jobs/common.sub", "rank = Memory\n");
    scratch_write("site/jobs/job.sub", formatted("include : common.sub\n%s\n", queue));
    scratch_write("site/pool.yaml",
                  "config_files: [config.d]\n"
                  "config: |\n"
                  "  include : slots.conf\n"
                  "hosts:\n"
                  "  - {name: cm.example, daemons: [collector, negotiator, schedd]}\n"
                  "  - {name: small.example, daemons: [startd], cpus: 8, memory: 16GB}\n"
                  "  - {name: large.example, daemons: [startd], cpus: 8, memory: 64GB}\n"
                  "jobs:\n"
                  "  - {runtime: 5m, submit_file: jobs/job.sub}\n");
    scratch_write("elsewhere/deep/keep", "");
}

static void named_files_are_still_found_from_another_folder(void **state)
{
    (void)state;
    write_site("queue item from items.txt");
    const char *const whos[] = {"admin", "user"};
    const char *const places[] = {"elsewhere/deep/pool.yaml", "beside.yaml", "site/fixed.yaml"};
    for (size_t i = 0; i < COUNT_OF(whos) * COUNT_OF(places); i++) {
        const char *place = places[i / 2];
        assert_status(FLOCKSIM("fix", "site/pool.yaml", "--seeds", "1", "--who", whos[i % 2],
                               "--write", place),
                      0);
        assert_int_equal(count_runs(RUN(place), 0, "host", "large.example"), 3);
    }
    assert_contains(read_file(places[0]), "config_files: [../../site/config.d]");
    assert_string_equal(read_file("site/jobs/job.sub"),
                        "include : common.sub\nqueue item from items.txt\n");
}

static void what_would_not_work_there_is_not_written(void **state)
{
    (void)state;
    write_site("queue 3");
    const char *text = replaced(read_file("site/pool.yaml"), "include : slots.conf",
                                "F = slots.conf\n  include : $(F)");
    scratch_write("site/pool.yaml", text);
    scratch_write("old.yaml", "old");
    struct outcome outcome =
        FLOCKSIM("fix", "site/pool.yaml", "--seeds", "1", "--write", "old.yaml");
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "Write it to the folder of the original");
    assert_string_equal(read_file("old.yaml"), "old");

    assert_status(FLOCKSIM("fix", "site/pool.yaml", "--seeds", "1", "--write", "site/pool.yaml"),
                  0);
    assert_contains(FLOCKSIM("fix", "site/pool.yaml").output, "Nothing needs fixing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comments_and_layout_are_kept),
        cmocka_unit_test(other_ways_to_write_yaml_come_out_the_same),
        cmocka_unit_test(a_fix_adds_lines_and_changes_no_other),
        cmocka_unit_test(named_files_are_still_found_from_another_folder),
        cmocka_unit_test(what_would_not_work_there_is_not_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
