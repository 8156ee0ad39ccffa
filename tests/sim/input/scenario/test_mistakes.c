/* In each scenario here, a ^ stands just before the place that the message must name. */
#include "loading.h"

#include "proto/base/random.h"

struct mistake {
    const char *scenario;
    const char *message;
    const char *remedy;
};

#define EXTRA(keys) POOL "  - {name: extra, realm: NORTH, daemons: [startd], cpus: 1, " keys "}\n"
#define NAMED(name) POOL "  - {realm: NORTH, daemons: [schedd], name: " name "}\n"
#define JOB(keys) POOL "jobs:\n  - {submit: queue, " keys "}\n"
#define MANAGER(config)                                                                            \
    POOL "  - name: cm2\n    realm: NORTH\n    daemons: [negotiator, had]\n    config: |\n" config

static const struct mistake YAML_MISTAKES[] = {
    {"^# nothing\n", "is empty", "flocksim show"},
    {"^START = TRUE\n", "`key: value` pairs", "flocksim show"},
    {"format: ^2\nnovelty: 1\n", "format 2", "newer flocksim"},
    {"title: Rank^: ignored\n" POOL, "colon", "quotes"},
    {POOL "^until:20m\nseed: 1\n", "`key: value`", "a blank"},
    {"hosts:\n^\t- name: cm\n", "tab", "blanks"},
    {"config: |\n^\tSTART = TRUE\n", "tab", "blanks"},
    {"config: |\n  A = 1\n^\tSTART = TRUE\n", "tab", "blanks"},
    {"title: ^\"open\n" POOL, "never closed", "closing quote"},
    {"title: \"C:^\\condor\"\n", "backslash", "single quotes"},
    {NAMED("exec^{1..3}"), "needs quotes", "exec{01..20}"},
    {POOL "  - ^{name: a, daemons: [schedd]\n  - {name: b}\n", "not closed", "key: value"},
    {EXTRA("config: ^|\n    A = 1\n"), "cannot stand inside", "without braces"},
    {EXTRA("^mips:30000"), "unknown key", "blank after the colon"},
    {EXTRA("mips: 30,^000"), "unknown key", "comma ends a value"},
    {NAMED("^\u201cexec\u201d"), "not a host name", "curly quotes"},
    {EXTRA("memory: ^64\u00a0GB"), "not a size", "no-break"},
    {EXTRA("mips: {^{ speed }}"), "expected a key", "unrendered template"},
    {EXTRA("mips: ^'${SPEED}'"), "whole number", "unrendered template"},
    {"^seed:\u00a01\nuntil: 5m\n", "plain blank", "no-break"},
    {"^```yaml\n" POOL, "cannot start", "Markdown fence"},
    {"hosts:\n{^% for host in hosts %}\n", "cannot start", "unrendered template"},
    {"title: caf^\xe9 pool\n", "not UTF-8", "Save the file as UTF-8"},
    {"title: a^\x1b[2J\n", "control character", "Delete"},
    {POOL "seed: 1\n^seed: 2\n", "already given on line 8", "Keep one"},
    {POOL "seed: 1\n^Seed: 2\n", "already given on line 8", "Keep one"},
    {POOL "^---\n" POOL, "second YAML document", "split"},
    {"hosts: ^*others\n", "*others", "&others"},
    {"hosts: &loop [^*loop]\n", "*loop", "finished"},
    {"hosts: ^!include hosts.yaml\n", "!include", "quotes"},
    {"hosts: [{^<<: 1}]\n", "merge", "<<: *NAME"},
    {"title: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[^[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]\n", "deep", ""},
};

static const struct mistake VALUE_MISTAKES[] = {
    {POOL "^untill: 5m\n", "unknown key \"untill\"", "Did you mean \"until\"?"},
    {EXTRA("^cores: 4"), "unknown key \"cores\"", "cpus"},
    {POOL "until: ^5 parsecs\n", "no unit \"parsecs\"", "1h30m"},
    {POOL "^until:\n", "no value", "remove"},
    {POOL "seed: ^-1\n", "cannot be -1", "from 0"},
    {POOL "start_time: ^01/02/2026\n", "not a date", "year first"},
    {POOL "start_time: ^2026-02-30\n", "not a date", "year first"},
    {POOL "advertise_realm: ^maybe\n", "maybe", "true or false"},
    {POOL "timing: {^job_stat: 1s}\n", "unknown key", "\"job_start\""},
    {POOL "timing: {job_start: ^2h}\n", "too long", "1h"},
    {POOL "env: ^[A]\n", "pairs", "SITE"},
    {POOL "jobs:\n  ^runtime: 5m\n", "must be a list", "`- `"},
    {"^title: empty\n", "needs \"hosts\"", ""},
    {"^hosts: []\n", "no hosts", "collector"},
    {"realms: [A, ^a]\n" HOSTS, "already a realm", "case"},
    {POOL "links: [{between: [NORTH, ^SOUHT], latency: 1ms}]\n", "unknown realm", "\"SOUTH\""},
    {POOL "links: [{between: [NORTH, ^north], latency: 1ms}]\n", "NORTH twice", "different"},
    {POOL "links: [{between: ^[NORTH], latency: 1ms}]\n", "two realms", "example"},
    {POOL "links: [^{between: [NORTH, SOUTH]}]\n", "needs \"latency\"", "20ms"},
    {POOL "links:\n  - {between: [NORTH, SOUTH], latency: 1ms}\n"
          "  - ^{between: [SOUTH, NORTH], latency: 2ms}\n",
     "already given on line 9", "both directions"},
    {POOL "default_latency: ^2h\n", "too long", "ms"},
    {POOL "  - {name: x, realm: ^WEST, daemons: [schedd]}\n", "unknown realm", "NORTH, SOUTH"},
    {POOL "  - ^{name: x, daemons: [schedd]}\n", "needs \"realm\"", "NORTH"},
    {POOL "  - {name: x, realm: NORTH, daemons: [^shedd]}\n", "unknown daemon", "\"schedd\""},
    {POOL "  - ^{name: x, realm: NORTH, daemons: [startd]}\n", "needs \"cpus\"", "cpus: 8"},
    {POOL "  - ^{name: EXEC2.b.example, realm: NORTH, daemons: [schedd]}\n", "on line 7", "own"},
    {NAMED("^'x{9..1}'"), "backwards", "smaller"},
    {NAMED("^'x[1-9]'"), "not a host name", "{01..20}"},
    {NAMED("^'x{1..999999999}y{1..999999999}z{1..999999999}'"), "150000 hosts", "fewer"},
    {EXTRA("memory: ^64 gigs"), "no unit \"gigs\"", "GB"},
    {EXTRA("memory: ^0"), "at least 1 MB", "16GB"},
    {EXTRA("mips: ^30.000"), "whole number", "separator"},
    {EXTRA("gpus: ^99999999999999999999"), "cannot be", "0 to 1024"},
};

static const struct mistake JOB_MISTAKES[] = {
    {JOB("runtime: 5m, schedd: ^cm.a.example"), "has no schedd", "submit.a.example"},
    {JOB("runtime: 5m, schedd: ^sumbit.a.example"), "unknown host", "\"submit.a.example\""},
    {NAMED("other") "jobs:\n  - ^{runtime: 5m, submit: queue}\n", "needs \"schedd\"", "other"},
    {NAMED("submit.b") "jobs: [{runtime: 5m, submit: queue, schedd: ^submit}]\n",
     "2 hosts are called", "submit.a.example, submit.b"},
    {POOL "jobs:\n  - ^submit: queue\n", "needs \"runtime\"", "5m"},
    {POOL "jobs:\n  - ^runtime: 5m\n", "needs \"submit\"", "queue"},
    {JOB("runtime: 5m, ^submit_file: a.sub"), "both", "Keep one"},
    {POOL BATCH "    submit_file: ^absent.sub\n", "absent.sub", ""},
    {JOB("runtime: ^4h..10m"), "backwards", "shorter"},
    {JOB("runtime: ^10..20m"), "only one end", "10m..20m"},
    {JOB("runtime: ^10m-4h"), "not a duration", "10m..4h"},
    {JOB("runtime: ^1m...5h"), "not a duration", "10m..4h"},
    {JOB("runtime: 3000d, runtime_at_mips: ^2000000000"), "slowest machine", "Mips"},
    {JOB("runtime: 5m, owner: ^ana@a.example"), "cannot be used as a name", "@"},
    {JOB("runtime: 5m, ^repeat: {every: 1h}"), "needs \"times\"", "times: 24"},
    {JOB("runtime: 5m, ^repeat: {every: 1000d, times: 200000}"), "last repeat", "fewer"},
    {POOL "jobs: [^{runtime: 5m, submit: queue 1000, repeat: {every: 1s, times: 20000}}]\n",
     "10000000 jobs", "fewer"},
    {POOL "events: [^{at: 1m}]\n", "what happens", "crash"},
    {POOL "events: [^{crash: cm}]\n", "needs \"at\"", "10m"},
    {POOL "events: [{at: 1m, crash: cm, ^start: cm}]\n", "both", "two events"},
    {POOL "events: [{at: 1m, crash: ^cm.b.example}]\n", "unknown host", "\"cm.a.example\""},
    {POOL "events: [^{at: 2m, crash: cm}, {at: 1m, crash: cm}]\n", "already down", "Start it"},
    {POOL "events: [^{at: 1m, start: cm}]\n", "already up", "Crash it first"},
    {POOL "events: [^{at: 1m, reconfig: cm}]\n", "needs \"config\"", "lines"},
    {POOL "events: [^{at: 1m, crash: cm, config: A = 1}]\n", "no configuration", "reconfig"},
    {POOL "events: [^{at: 1m, heal: [NORTH, SOUTH]}]\n", "not partitioned", "earlier"},
    {POOL "events: [{at: 1m, partition: [NORTH, SOUTH]}, ^{at: 2m, partition: [SOUTH, NORTH]}]\n",
     "already partitioned", "Heal"},
};

static const struct mistake BLOCK_MISTAKES[] = {
    {REALMS HOSTS CONFIG "  START = Cpus > ^) 1\n", "START", ""},
    {REALMS HOSTS "config: &all !!str | # note\n\n     CONDOR_HOST = cm\n     START = 1 + ^)\n",
     "START", ""},
    {EXTRA("config: START = 1 + ^)"), "START", ""},
    {EXTRA("config: \"START = 1 + ^)\\n\""), "START", ""},
    {EXTRA("config: \"^A = 1\\nB = 2\\nSTART = 1 + )\\n\""), "START", ""},
    {POOL BATCH "    submit: |\n      # why\n\n      rank = mips + ^)\n      queue\n", "rank", ""},
    {POOL "events:\n  - at: 1m\n    reconfig: exec1\n    config: |\n      START = ^)\n", "START",
     ""},
    {REALMS HOSTS "config: >\n  CONDOR_HOST = cm\n  ^START = TRUE\n", "starts with >", "config: |"},
    {REALMS HOSTS "config:\n  CONDOR_HOST = cm\n  ^START = TRUE\n", "joins", "config: |"},
    {POOL BATCH "    submit: 'rank = mips\n      ^queue 5'\n", "joins", "submit: |"},
    {REALMS HOSTS "config:\n  ^CONDOR_HOST: cm\n", "not YAML", "NAME = value"},
    {POOL "config_files: [^absent.config]\n", "absent.config", ""},
};

static const struct mistake WIRING_MISTAKES[] = {
    {"hosts:\n  - ^{name: cm, daemons: [collector, negotiator]}\n", "CONDOR_HOST is not set",
     "CONDOR_HOST = cm"},
    {"hosts:\n  - ^{name: alone, daemons: [schedd]}\n", "in no pool", "Add a host"},
    {REALMS HOSTS "config: CONDOR_HOST = ^cm.a.exmaple\n", "no such host", "\"cm.a.example\""},
    {REALMS HOSTS CONFIG "  SCHEDD.COLLECTOR_HOST = ^submit:9618\n", "has no collector", "cm.a"},
    {POOL "events: [{at: 1m, reconfig: exec1, config: CONDOR_HOST = ^gone}]\n", "gone", "cm.a"},
    {MANAGER("      HAD_LIST = ^cm.a.example:51450\n"), "does not name that host", "cm2:51450"},
    {POOL "  - ^{name: cm2, realm: NORTH, daemons: [had]}\n", "HAD_LIST is not set", "cm2:51450"},
};

static const struct mistake UNMODELLED[] = {
    {POOL "  - {name: x, realm: NORTH, daemons: [schedd], ^power: Offline}\n", "can be offline",
     "crash"},
};

#define LINK(keys) POOL "links: [{between: [NORTH, SOUTH], " keys "}]\n"
#define PRIORITY(keys) POOL "priorities: [{submitter: ana@x, " keys "}]\n"

static const struct mistake AT_WORK[] = {
    {JOB("runtime: 1h, running: {host: ^exec1, for: 3h}"), "still be running after 3h",
     "whole run"},
    {JOB("runtime: 4h, running: {host: ^exce1}"), "unknown host", "exec1"},
    {JOB("runtime: 4h, running: {host: ^submit}"), "no startd", "exec1"},
    {JOB("runtime: 4h, running: [{host: ^exec1, jobs: 2}]"), "more jobs than", "Queue more"},
    {JOB("runtime: 4h, at: 1m, ^running: {host: exec1}"), "at time 0", "Leave out"},
    {JOB("runtime: 4h, at: [0, 0], ^running: {host: exec1}"), "submitted once", "Leave out"},
    {JOB("runtime: 5m, ^keep_idle: 5"), "needs \"until\"", "--until"},
    {JOB("runtime: 5m, at: [2m, ^1m]"), "comes before", "first to last"},
    {JOB("runtime: 5m, at: [1m], ^repeat: {every: 1h, times: 2}"), "both", "Keep one"},
    {JOB("runtime: 5m, observed: {^NROTH: 1}"), "unknown realm", "NORTH"},
    {POOL "jobs: [^{submit: queue, runtime: 5m, observed: {NORTH: 2}}]\n", "only 1", "once"},
    {JOB("runtime: 5m, cluster: 7") "  - ^{submit: queue, runtime: 5m, cluster: 7}\n",
     "has reached cluster 7", "higher"},
    {LINK("bandwidth: ^100MB"), "not a bandwidth", "100MB/s"},
    {LINK("bandwidth: ^0MB/s"), "not a bandwidth", "100MB/s"},
    {PRIORITY("real: ^0.1"), "cannot be 0.1", "0.5"},
    {PRIORITY("pool: ^exec1"), "not a central manager", "cm.a.example"},
    {PRIORITY("real: 1}, ^{submitter: ana@x"), "already given", "Keep one"},
};

static const struct mistake DOUBTS[] = {
    {JOB("runtime: 5m, ^transfer: 1GB"), "no link has a bandwidth", "100MB/s"},
    {LINK("bandwidth: ^1Gb/s"), "read as bytes", "Gbit/s"},
    {POOL "htcondor_version: ^stable\n", "not a version", "condor_version"},
    {REALMS HOSTS CONFIG "  FLOCK_TO = ^cm.b.example\n", "FLOCK_TO names", "\"cm.a.example\""},
    {REALMS HOSTS "config: CONDOR_HOST = ^cm, submit\n", "has no collector", "cm.a.example"},
    {MANAGER("      MASTER_NEGOTIATOR_CONTROLLER = HAD\n      HAD_LIST = ^cm2:51450, cm3:51450\n"),
     "cm3:51450", "cm2"},
    {POOL "  - ^{name: cm2, realm: NORTH, daemons: [negotiator, had], config: HAD_LIST = cm2:9}\n",
     "whether or not its had leads", "MASTER_NEGOTIATOR_CONTROLLER"},
    {POOL "  - ^{name: cm2, realm: NORTH, daemons: [had], config: HAD_LIST = cm2:9}\n",
     "no negotiator to start", "Add"},
    {"config: CONDOR_HOST = cm\nhosts:\n  - ^{name: cm, daemons: [collector, schedd]}\n",
     "has no negotiator", "Add negotiator"},
    {"config: CONDOR_HOST = cm\n^hosts: [{name: cm, daemons: collector negotiator schedd}]\n" BATCH
     "    submit: queue\n",
     "no host has a startd", "Add"},
    {EXTRA("config: DAEMON_LIST = ^MASTER STARTD SCHEDD"), "has SCHEDD", "`daemons`"},
    {EXTRA("config: LOCAL_CONFIG_DIR = ^config.d"), "does not read", "config_files"},
    {EXTRA("memory: ^64"), "means 64 MB", "GB"},
    {EXTRA("opsys: ^Windos"), "not a usual opsys", "\"WINDOWS\""},
    {POOL "  - {name: x, realm: NORTH, daemons: [schedd], ^mips: 1}\n", "no effect", "startd"},
    {POOL "default_latency: ^100\n", "means 1m 40s", "ms"},
    {POOL "until: 1m\njobs: [^{at: 2m, runtime: 1m, submit: queue}]\n", "ends at 1m", "`until`"},
    {POOL "until: 1m\nevents: [^{at: 2m, crash: cm}]\n", "before this crash", "`until`"},
    {POOL "events: [{at: 1m, crash: submit}]\njobs: [^{at: 2m, runtime: 1m, submit: queue}]\n",
     "is down", "waits until the host is started again"},
};

/* Returns the scenario without its mark. */
static const char *find_mark(const char *marked, const char **place)
{
    int line = 1;
    int column = 1;
    const char *mark = marked;
    for (; *mark != '^'; mark++) {
        assert_true(*mark);
        line += *mark == '\n';
        column = *mark == '\n' ? 1 : column + 1;
    }
    *place = formatted("s.yaml:%d:%d: ", line, column);
    return formatted("%.*s%s", (int)(mark - marked), marked, mark + 1);
}

static void check_mistakes(const struct mistake *mistakes, size_t count)
{
    for (const struct mistake *mistake = mistakes; mistake < mistakes + count; mistake++) {
        const char *place = NULL;
        const char *answer = refusal(find_mark(mistake->scenario, &place), NULL);
        assert_contains(answer, mistake->message);
        assert_contains(answer, place);
        assert_contains(strchr(answer, '\n'), mistake->remedy);
    }
}

static void each_mistake_gets_its_place_and_a_remedy(void **state)
{
    (void)state;
    check_mistakes(YAML_MISTAKES, COUNT_OF(YAML_MISTAKES));
    check_mistakes(VALUE_MISTAKES, COUNT_OF(VALUE_MISTAKES));
    check_mistakes(JOB_MISTAKES, COUNT_OF(JOB_MISTAKES));
}

static void lines_of_a_block_are_lines_of_the_scenario(void **state)
{
    (void)state;
    check_mistakes(BLOCK_MISTAKES, COUNT_OF(BLOCK_MISTAKES));
}

static void a_daemon_that_could_not_work_is_refused(void **state)
{
    (void)state;
    check_mistakes(WIRING_MISTAKES, COUNT_OF(WIRING_MISTAKES));
}

static void what_is_not_modelled_is_refused(void **state)
{
    (void)state;
    check_mistakes(UNMODELLED, COUNT_OF(UNMODELLED));
}

static void mistakes_in_a_pool_at_work_are_placed(void **state)
{
    (void)state;
    check_mistakes(AT_WORK, COUNT_OF(AT_WORK));
}

static void each_doubt_earns_one_warning(void **state)
{
    (void)state;
    for (const struct mistake *doubt = DOUBTS; doubt < DOUBTS + COUNT_OF(DOUBTS); doubt++) {
        const char *place = NULL;
        struct scenario *scenario = load(find_mark(doubt->scenario, &place), NULL);
        const char *answer = warnings_text(scenario);
        assert_contains(answer, doubt->message);
        assert_contains(answer, place);
        assert_contains(strchr(answer, '\n'), doubt->remedy);
        assert_lacks(strchr(answer, '\n'), "warning:");
        scenario_destroy(scenario);
    }
}

static void a_mistake_in_a_flag_names_the_flag(void **state)
{
    (void)state;
    const struct {
        struct scenario_overrides overrides;
        const char *answer;
    } cases[] = {
        {{.seed = "x"}, "--seed: error: \"seed\" must be a whole number"},
        {{.until = "soon"}, "--until: error: \"soon\" is not a duration"},
        {{.knobs = WORDS("START")}, "--set 'START': error: expected KNOB=VALUE"},
        {{.knobs = WORDS("START=)")}, "--set 'START=)': error:"},
        {{.knobs = WORDS("SOTH:A=1")}, "--set 'SOTH:A=1': error: unknown host or realm"},
        {{.knobs = WORDS("CONDOR_HOST=x")}, "--set 'CONDOR_HOST=x': error: CONDOR_HOST names"},
        {{.commands = WORDS("rank")}, "--set-job 'rank': error: expected COMMAND=VALUE"},
        {{.commands = WORDS("rank=)")}, "--set-job 'rank=)': error:"},
        {{.events = WORDS("crash cm")}, "--event 'crash cm': error: expected a time"},
        {{.events = WORDS("1x crash cm")}, "--event '1x crash cm': error: \"1x\" is not a"},
        {{.events = WORDS("1m crash x")}, "--event '1m crash x': error: unknown host"},
        {{.events = WORDS("1m crash cm submit")}, "a crash takes one host"},
        {{.events = WORDS("1m partition NORTH")}, "a partition takes two realms"},
        {{.events = WORDS("1m reconfig cm")}, "--event '1m reconfig cm': error: expected KNOB="},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(refusal(POOL BATCH "    submit: queue\n", &cases[i].overrides),
                        cases[i].answer);
    }
}

static void a_missing_scenario_is_named(void **state)
{
    (void)state;
    assert_contains(refusal_of_path("absent.yaml", NULL), "no file or shipped scenario");
    assert_contains(refusal_of_path(scratch_folder(), NULL), "directory");
}

static void aliases_cannot_multiply_without_bound(void **state)
{
    (void)state;
    const char *text = "a0: &a0 [x, x, x, x]\n";
    for (int i = 0; i < 40; i++) {
        text = formatted("%sa%d: &a%d [*a%d, *a%d, *a%d]\n", text, i + 1, i + 1, i, i, i);
    }
    assert_contains(refusal(text, NULL), "aliases written out");
}

static void the_reconfigs_of_a_host_are_bounded(void **state)
{
    (void)state;
    const char *text = POOL "events:\n- &again {at: 1m, reconfig: cm, config: A = 1}\n";
    for (int i = 0; i < 500; i++) {
        text = formatted("%s- *again\n", text);
    }
    assert_contains(refusal(text, NULL), "s.yaml:509:3: error: cm.a.example may have at most 500");
}

static void a_damaged_scenario_loads_or_is_refused_with_a_place(void **state)
{
    (void)state;
    static const char WHOLE[] = POOL BATCH "    submit: &job >\n      rank = mips\n\n      queue\n"
                                           "events: [{at: 1m, reconfig: cm, config: *job}]\n";
    static const char DAMAGE[] = "{}[]:,-&*!|>'\"#\\.0 \t\r\n\xc2";
    struct random random = {1};
    for (int round = 0; round < 1000; round++) {
        char text[sizeof WHOLE];
        memcpy(text, WHOLE, sizeof text);
        for (int i = 0; i <= round % 3; i++) {
            text[random_below(&random, sizeof text - 1)] =
                DAMAGE[random_below(&random, sizeof DAMAGE)];
        }
        const char *answer = refusal(text, NULL);
        if (answer[0]) {
            assert_contains(answer, "s.yaml:");
            assert_lacks(answer, "s.yaml: ");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_gets_its_place_and_a_remedy),
        cmocka_unit_test(lines_of_a_block_are_lines_of_the_scenario),
        cmocka_unit_test(a_daemon_that_could_not_work_is_refused),
        cmocka_unit_test(what_is_not_modelled_is_refused),
        cmocka_unit_test(mistakes_in_a_pool_at_work_are_placed),
        cmocka_unit_test(each_doubt_earns_one_warning),
        cmocka_unit_test(a_mistake_in_a_flag_names_the_flag),
        cmocka_unit_test(a_missing_scenario_is_named),
        cmocka_unit_test(aliases_cannot_multiply_without_bound),
        cmocka_unit_test(the_reconfigs_of_a_host_are_bounded),
        cmocka_unit_test(a_damaged_scenario_loads_or_is_refused_with_a_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
