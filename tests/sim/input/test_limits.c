/* The limits of docs/limits.md. */
#include "tests/support/runs.h"
#include "tests/support/shell.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define POOL ONE_POOL "  - {name: e.example, realm: A, daemons: [startd], cpus: 1}\n"

/* `text`, with each # as the number of the turn and each ^ as the one before. */
static const char *repeated(const char *text, int count)
{
    struct text all = {0};
    for (int turn = 1; turn <= count; turn++) {
        for (const char *next = text; *next; next++) {
            if (*next == '#' || *next == '^') {
                text_format(&all, "%d", turn - (*next == '^'));
            } else {
                text_append_character(&all, *next);
            }
        }
    }
    const char *kept = formatted("%s", text_string(&all));
    text_free(&all);
    return kept;
}

static void assert_refused(struct outcome outcome, const char *message)
{
    assert_contains(outcome.errors, message);
    assert_status(outcome, 2);
}

static struct outcome config(const char *text)
{
    return FLOCKSIM("config-val", "--config", scratch_write("a.config", text), "X");
}

static struct outcome submit(const char *text)
{
    return FLOCKSIM("jobs", scratch_write("a.sub", formatted("executable = a\n%s\n", text)));
}

static struct outcome play(const char *text)
{
    return FLOCKSIM("run", "--in-process", scenario_file(text));
}

static struct outcome play_with_config(const char *text)
{
    scratch_write("a.config", text);
    return play(POOL "config_files: a.config\n");
}

static struct outcome play_host(const char *keys)
{
    return play(formatted(ONE_POOL "  - {realm: A, daemons: [startd], %s}\n", keys));
}

static struct outcome play_batch(const char *keys)
{
    return play(formatted(POOL "until: 1m\njobs: [{%s}]\n", keys));
}

static void files_are_bounded(void **state)
{
    (void)state;
    assert_int_equal(truncate(scratch_write("huge", ""), (256 << 20) + 1), 0);
    assert_refused(FLOCKSIM("run", "huge"), "huge is larger than 256 MiB");
    assert_refused(config("include : huge"), "huge is larger than 256 MiB");
    assert_refused(config("include : a.config"), "nested 20 deep");
    scratch_write("empty", "");
    assert_refused(config(repeated("include : empty\n", 10001)), "more than 10000 files");
    assert_refused(config(formatted("REQUIRE_LOCAL_CONFIG_FILE = false\nLOCAL_CONFIG_FILE = %s",
                                    repeated("f# ", 1001))),
                   "more than 1000 files");
}

static void a_file_runs_no_command_and_waits_on_no_pipe(void **state)
{
    (void)state;
    assert_refused(config("include command : touch ran"), "flocksim runs none");
    assert_refused(config("include : touch ran |"), "flocksim runs none");
    assert_refused(config("LOCAL_CONFIG_FILE = touch ran |"), "flocksim runs none");
    assert_refused(submit("queue from touch ran |"), "never runs a command");
    assert_int_not_equal(access(formatted("%s/ran", scratch_folder()), F_OK), 0);

    assert_int_equal(mkfifo(formatted("%s/pipe", scratch_folder()), 0600), 0);
    assert_refused(config("include : pipe"), "pipe is not a regular file");
    assert_refused(submit("queue from pipe"), "pipe is not a regular file");
    assert_refused(play(POOL "config_files: pipe\n"), "pipe is not a regular file");
    assert_refused(play_batch("runtime: 1m, submit_file: pipe"), "pipe is not a regular file");
}

static void macros_are_bounded(void **state)
{
    (void)state;
    assert_refused(config(repeated("X = a$(X)$(X)\n", 30)), "more than 4 MiB");
    assert_refused(config(formatted("%sX = $(M1100)", repeated("M# = $(M^)\n", 1100))),
                   "nested more than 1000 deep");
    assert_refused(config(formatted("%sX = $(M110)", repeated("M# = $STRING(M^)\n", 110))),
                   "nested more than 100 deep");
    const char *doubling = repeated("M# = $(M^)$(M^)\n", 40);
    assert_refused(config(formatted("%sX = $(M40)", doubling)), "too many steps");
    assert_refused(submit(formatted("%sarguments = $(M40)\nqueue", doubling)), "too many steps");
    assert_refused(config("X = $(Y)\nY = $(X)"), "in terms of itself");
}

static void values_within_the_limits_cannot_add_up_past_them(void **state)
{
    (void)state;
    const char *large = repeated("Large = a$(Large)$(Large)\n", 21);
    assert_refused(play_with_config(formatted("%s%s", large, repeated("K# = $(Large)\n", 200))),
                   "too many steps");
    assert_refused(submit(formatted("M0 = $SUBSTR(Process,9)\n%sarguments = $(M14)\nqueue 100000",
                                    repeated("M# = $(M^)$(M^)\n", 14))),
                   "too many steps");
}

static void large_real_files_stay_within_them(void **state)
{
    (void)state;
    assert_status(config(repeated("X = $(X), group_#\n", 5000)), 0);
    assert_status(submit(formatted("arguments = %s\nqueue 3000", repeated("$(Process) ", 100))), 0);
}

static void submit_files_are_bounded(void **state)
{
    (void)state;
    assert_refused(submit("queue 1000001"), "at most 1000000 jobs");
    assert_refused(submit("queue 500001 in (a b)"), "at most 1000000 jobs");
    for (int i = 0; i < 10; i++) {
        scratch_write(formatted("tree/%d/file", i), "");
    }
    assert_refused(submit(formatted("queue matching tree/%snone*", repeated("*/../", 5))),
                   "more than 100000 folders");
}

static void yaml_is_bounded(void **state)
{
    (void)state;
    assert_refused(play(repeated("[", 33)), "nested more than 32 deep");
    assert_refused(play(repeated("key#: 1\n", 2001)), "at most 2000 keys");
    assert_refused(play(formatted("a0: &a0 x\n%s", repeated("a#: &a# [*a^, *a^, *a^]\n", 30))),
                   "more than 256 MiB");
}

static void pools_are_bounded(void **state)
{
    (void)state;
    assert_refused(play_host("name: 'e{1..1000}-{1..150}', cpus: 1"), "limit of 150000 hosts");
    assert_refused(play_host(formatted("name: %s, cpus: 1", repeated("e", 254))), "at most 253");
    assert_refused(play(formatted("hosts: []\nrealms:\n%s", repeated("  R#: {}\n", 1001))),
                   "1000 realms");
    assert_refused(play_host("name: e, cpus: 65537"), "to 65536");
    assert_refused(play_host("name: e, cpus: 1, gpus: 1025"), "to 1024");
    assert_refused(play_host("name: e, cpus: 1, mips: 2147483648"), "to 2147483647");
    assert_refused(play_host("name: e, cpus: 1, memory: 1025TB"), "The most is 1024 TB");
    assert_refused(play_host("name: e, cpus: 10001, config: 'use FEATURE : StaticSlots'"),
                   "more than 10000 slots");
    assert_refused(play(POOL "until: 3651d\n"), "The most is 3650 days");
    assert_refused(play(POOL "default_latency: 61m\n"), "1h");
    assert_refused(play(POOL "timing: {job_start: 61m}\n"), "The most is 1h");
}

static void work_and_events_are_bounded(void **state)
{
    (void)state;
    assert_refused(play_batch("runtime: 1m, submit: queue 100, repeat: {every: 1s, times: 100001}"),
                   "limit of 10000000 jobs");
    assert_refused(play_batch("runtime: 1m, submit: queue, repeat: {every: 1s, times: 200001}"),
                   "to 200000");
    assert_refused(play_batch("runtime: 1m, submit: queue, keep_idle: 1000001"), "to 1000000");
    assert_refused(play_batch("runtime: 1m, submit: queue, cluster: 2000000001"), "to 2000000000");
    assert_refused(
        play_batch(formatted("runtime: 1m, submit: queue, owner: %s", repeated("a", 201))),
        "Keep it short");
    assert_refused(
        play(formatted(POOL "events: [&e {at: 1, crash: e}%s]", repeated(", *e", 100000))),
        "100000 events");
    assert_refused(play(formatted(POOL "events:\n%s",
                                  repeated("  - {at: #, reconfig: e, config: A = 1}\n", 501))),
                   "500");
}

static void assert_gives_up(const char *ad, const char *expression, const char *reason)
{
    struct outcome outcome = FLOCKSIM("eval", "--my", scratch_write("a.ad", ad), expression);
    assert_string_equal(outcome.output, "error\n");
    assert_contains(outcome.errors, reason);
}

static void expressions_are_bounded(void **state)
{
    (void)state;
    assert_refused(FLOCKSIM("eval", formatted("%s1%s", repeated("(", 2001), repeated(")", 2001))),
                   "nests more than 2000 deep");
    assert_gives_up(repeated("A# = A^ + 1\n", 401), "A401", "too deeply");
    assert_gives_up(formatted("A0 = 1\n%s", repeated("A# = A^ + A^\n", 60)), "A60", "more work");
    assert_gives_up("A = 1", formatted("regexp(\"(a+)+$\", \"%sb\")", repeated("a", 60)), "");
}

static void a_run_ends_at_an_expression_past_the_limits(void **state)
{
    (void)state;
    const char *const descriptions[] = {
        formatted("requirements = regexp(\"(a+)+$\", \"%sb\")\nqueue 10\n", repeated("a", 60)),
        formatted("+A0 = 1\n%srequirements = A60 > 0\nqueue 10\n", repeated("+A# = A^ + A^\n", 60)),
    };
    for (size_t i = 0; i < COUNT_OF(descriptions); i++) {
        scratch_write("a.sub", descriptions[i]);
        assert_refused(play_batch("runtime: 1m, submit_file: a.sub"), "more work than");
    }
}

static struct outcome import(const char *flag, const char *path)
{
    const char *machine = scratch_write("machine", "MyType = \"Machine\"\nName = \"slot1@e.a\"\n"
                                                   "Machine = \"e.a\"\nCpus = 1\nMemory = 1024\n");
    return FLOCKSIM("import", "--status", machine, flag, path, "-o", "imported.yaml");
}

static struct outcome import_text(const char *flag, const char *text)
{
    return import(flag, scratch_write("dump", text));
}

static void dumps_are_bounded(void **state)
{
    (void)state;
    const char *mebibyte = formatted("%0*d", 1 << 20, 0);
    FILE *stream = fopen(scratch_write("dump", ""), "w");
    fputs("Name = \"e\"\nA = ", stream);
    for (int i = 0; i < 65; i++) {
        fputs(mebibyte, stream);
    }
    fclose(stream);
    assert_refused(import("--status", "dump"), "16 MiB");
    stream = fopen(scratch_write("dump", ""), "w");
    for (int i = 0; i < 65; i++) {
        fprintf(stream, "A%d = %s\n", i, mebibyte);
    }
    fclose(stream);
    assert_refused(import("--status", "dump"), "64 MiB");
    assert_refused(import("--config", "dump"), "64 MiB");
    assert_refused(
        import_text("--status", formatted("<classads><c><a n=\"A\">%s", repeated("<l>", 101))),
        "nested");
    assert_refused(import_text("--status", "<?xml version=\"1.0\"?>\n"
                                           "<!DOCTYPE classads [<!ENTITY a \"b\">]><classads/>"),
                   "declar");
    assert_status(
        import_text("--status", formatted("%sName = \"e\"\n", repeated("Hello.\n", 1001))), 2);
}

static void other_commands_are_bounded(void **state)
{
    (void)state;
    const char *lesson = read_file(FLOCKSIM_SOURCE "/tests/fuzz/files/small.lesson");
    const char *const lessons[][3] = {
        {"seeds: 2", "seeds: 101", "100"},
        {"hints: [", formatted("hints: [%s", repeated("Try., ", 50)), "50"},
        {"choices: [", formatted("choices: [%s", repeated("{say: A, when: true}, ", 8)), "9"},
    };
    for (size_t i = 0; i < COUNT_OF(lessons); i++) {
        scratch_write("a.lesson", replaced(lesson, lessons[i][0], lessons[i][1]));
        assert_refused(FLOCKSIM("lesson", "a.lesson"), formatted("to %s", lessons[i][2]));
    }
    const char *path = scenario_file(POOL);
    assert_refused(FLOCKSIM("compare", path, "--set", "A=1", "--seeds", "1001"), "1000");
    assert_refused(bash(formatted("flocksim sweep %s --seeds 1000 --vary=A={1..101}", path)),
                   "100000 runs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_bounded),
        cmocka_unit_test(a_file_runs_no_command_and_waits_on_no_pipe),
        cmocka_unit_test(macros_are_bounded),
        cmocka_unit_test(values_within_the_limits_cannot_add_up_past_them),
        cmocka_unit_test(large_real_files_stay_within_them),
        cmocka_unit_test(submit_files_are_bounded),
        cmocka_unit_test(yaml_is_bounded),
        cmocka_unit_test(pools_are_bounded),
        cmocka_unit_test(work_and_events_are_bounded),
        cmocka_unit_test(expressions_are_bounded),
        cmocka_unit_test(a_run_ends_at_an_expression_past_the_limits),
        cmocka_unit_test(dumps_are_bounded),
        cmocka_unit_test(other_commands_are_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
