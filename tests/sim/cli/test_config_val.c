/* `flocksim config-val`: HTCondor's recorded answers, files and folders, and what it prints. */
#include "tests/support/testing.h"

#include <sys/stat.h>
#include <unistd.h>

static struct outcome ask(const char *text, const char *knob)
{
    scratch_write("site.conf", text);
    return FLOCKSIM("config-val", "--config", "site.conf", knob);
}

static void assert_prints(struct outcome outcome, const char *value)
{
    assert_status(outcome, 0);
    assert_string_equal(outcome.output, formatted("%s\n", value));
}

static bool agrees(json_t *recorded, struct outcome outcome)
{
    const char *value = json_string_value(json_object_get(recorded, "value"));
    if (json_object_get(recorded, "error")) {
        return outcome.status == 2;
    }
    return value ? outcome.status == 0 && strcmp(outcome.output, formatted("%s\n", value)) == 0
                 : outcome.status == 1;
}

static void every_recorded_case_agrees(void **state)
{
    (void)state;
    json_t *cases =
        parse_json_lines(read_file(FLOCKSIM_SOURCE "/tests/reference/languages/config.jsonl"));
    assert_true(json_array_size(cases) > 100);
    for (size_t index = 0; index < json_array_size(cases); index++) {
        json_t *recorded = json_array_get(cases, index);
        const char *text = json_string_value(json_object_get(recorded, "config"));
        const char *knob = json_string_value(json_object_get(recorded, "knob"));
        const char *subsystem = json_string_value(json_object_get(recorded, "subsystem"));
        scratch_write("case.conf", text);
        struct outcome outcome = FLOCKSIM("config-val", "--config", "case.conf", "--subsystem",
                                          subsystem ? subsystem : "TOOL", knob);
        /* HTCondor refuses a byte-order mark; we read on. */
        bool marked = strncmp(text, "\xef\xbb\xbf", 3) == 0;
        if (marked ? outcome.status != 0 : !agrees(recorded, outcome)) {
            fail_msg("line %zu: %s gave %d, '%s'", index + 1, knob, outcome.status, outcome.output);
        }
    }
}

static void a_file_reads_the_same_however_it_was_saved(void **state)
{
    (void)state;
    static const char *const FORMS[] = {
        "A = caf\xc3\xa9\nB = $(A) \\\n  x\n",
        "\xef\xbb\xbf\tA = caf\xc3\xa9\r\nB = $(A) \\\r\n  x\r\n",
        "\ta\t=\tcaf\xc3\xa9\t\n  b = $(A) \\ \n\tx ",
    };
    for (size_t index = 0; index < COUNT_OF(FORMS); index++) {
        assert_prints(ask(FORMS[index], "B"), "caf\xc3\xa9 x");
    }
    assert_contains(ask("A = 1\rB = 2\r", "B").errors, "lone carriage return");
}

static void templates_take_arguments_and_build_on_earlier_values(void **state)
{
    (void)state;
    static const char *const CASES[][3] = {
        {"use ROLE : Submit, Execute\n", "DAEMON_LIST", "MASTER SCHEDD STARTD"},
        {"use FEATURE : StaticSlots(2, 3, cpus=2, ram=1G)\n", "SLOT_TYPE_2", "cpus=2, ram=1G"},
        {"use SECURITY : recommended(a, b, c)\n", "ALLOW_ADMINISTRATOR", "a@* condor@password b c"},
        {"A = x\nPREEMPT = y\nuse POLICY : Preempt_If(A)\n", "PREEMPT", "x || y"},
        {"A = x\nPREEMPT =\nuse POLICY : Preempt_If(A)\n", "PREEMPT", "x"},
        {"A = x\nuse POLICY : Want_Hold_If(A, 7, too, big)\n", "WANT_HOLD_REASON",
         "ifThenElse(x, \"too, big\", UNDEFINED)"},
        {"use POLICY : Desktop_Hours(9, 17, 1)\n", "IsWeekend", "ClockDay < 1 || ClockDay > 5"},
        {"use FEATURE : Policy_Expr_Fragments\nCpuIdle = mine\nuse POLICY : Desktop\n", "CpuIdle",
         "mine"},
        {"use EXPERIMENTAL : HADFixedPort(NEGOTIATOR, cm, 1, 2)\n", "MASTER_NEGOTIATOR_CONTROLLER",
         "HAD"},
    };
    for (size_t index = 0; index < COUNT_OF(CASES); index++) {
        struct outcome outcome = ask(CASES[index][0], CASES[index][1]);
        assert_prints(outcome, CASES[index][2]);
        assert_string_equal(outcome.errors, "");
    }
    assert_contains(ask("use POLICY : Want_Hold_If(A)\n", "A").errors, "needs 3 arguments");
    assert_contains(ask("use POLICY : Preempt_If(a > b)\n", "A").errors, "the name of a macro");
    assert_contains(ask("use FEATURE : StaticSlots(cpus=1)\n", "A").errors, "no name for a knob");
}

static void a_template_that_is_not_held_in_full_earns_a_warning(void **state)
{
    (void)state;
    assert_contains(ask("use FEATURE : OAuth\n", "CREDMON_OAUTH_LOG").errors,
                    "site.conf:1:15: warning: flocksim holds only some of the settings");
    assert_contains(ask("use FEATURE : ScheddCronOneShot(a, b)\n", "SCHEDD_CRON_JOBLIST").errors,
                    "none of the settings of template FEATURE:ScheddCronOneShot");
}

static void verbose_says_where_a_value_was_set(void **state)
{
    (void)state;
    scratch_write("site.conf", "N = 2\nFLOCK_INCREMENT = $(N)\nuse FEATURE : PartitionableSlot\n");
    assert_prints(
        FLOCKSIM("config-val", "--config", "site.conf", "-v", "FLOCK_INCREMENT"),
        "FLOCK_INCREMENT = 2\n # at: site.conf:2:19\n # raw: $(N)\n # flocksim: modelled");
    assert_contains(FLOCKSIM("config-val", "--config", "site.conf", "-v", "SLOT_TYPE_1").output,
                    "site.conf:3:15, use FEATURE:PartitionableSlot");
    assert_contains(FLOCKSIM("config-val", "-v", "START").output, "HTCondor's default");
}

static void json_holds_the_value_and_its_origin(void **state)
{
    (void)state;
    scratch_write("site.conf", "N = 2\n\nPREEMPT = $(N)\n");
    json_t *answer =
        outcome_json(FLOCKSIM("config-val", "--config", "site.conf", "--json", "PREEMPT"));
    assert_true(json_equal(
        answer,
        parse_json(
            "{\"knob\": \"PREEMPT\", \"value\": \"2\", \"raw\": \"$(N)\", \"origin\": \"file\","
            "\"file\": \"site.conf\", \"line\": 3, \"template\": null, \"daemon_default\": null,"
            "\"support\": \"modelled\"}")));
    struct outcome unset = FLOCKSIM("config-val", "--json", "FLOCK_TO");
    assert_status(unset, 1);
    assert_true(json_is_null(json_object_get(parse_json(unset.output), "value")));
}

static void an_undefined_knob_is_explained(void **state)
{
    (void)state;
    assert_contains(ask("", "SCHEDD_INTERVAL").errors, "then uses 300");
    assert_contains(ask("START =\n", "START").errors, "empty (site.conf:1:");
    assert_contains(ask("", "NEGOTIATER_INTERVAL").errors, "Did you mean NEGOTIATOR_INTERVAL?");
}

static void a_folder_is_read_in_byte_order_less_leftovers(void **state)
{
    (void)state;
    static const char *const FILES[] = {"10", "9",  "Z",        "a",    "a~",
                                        ".b", "#c", "d.rpmnew", "e.sh", "inner/f"};
    for (size_t index = 0; index < COUNT_OF(FILES); index++) {
        scratch_write(formatted("config.d/%s", FILES[index]),
                      formatted("X = $(X),%s\n", FILES[index]));
    }
    assert_prints(FLOCKSIM("config-val", "--config", "config.d", "X"), ",10,9,Z,a");
    scratch_write("site.conf", "LOCAL_CONFIG_DIR_EXCLUDE_REGEXP = ^[^a]\n");
    assert_prints(FLOCKSIM("config-val", "--config", "site.conf", "--config", "config.d/", "X"),
                  ",a,a~");
    assert_contains(
        ask("LOCAL_CONFIG_DIR = config.d\nLOCAL_CONFIG_DIR_EXCLUDE_REGEXP = (\n", "X").errors,
        "site.conf:2:35: error: LOCAL_CONFIG_DIR_EXCLUDE_REGEXP is not a regular");
}

static void local_sources_follow_the_main_file_once(void **state)
{
    (void)state;
    scratch_write("etc/main",
                  "LOCAL_CONFIG_FILE = one\nLOCAL_CONFIG_DIR = $(CONFIG_ROOT)/d\nX = main\n");
    scratch_write("etc/d/00", "X = $(X) folder\n");
    scratch_write("etc/one", "X = $(X) one\nLOCAL_CONFIG_FILE = $(LOCAL_CONFIG_FILE), two\n");
    scratch_write("etc/two", "X = $(X) two\n");
    scratch_write("last", "X = $(X) last\n");
    assert_prints(FLOCKSIM("config-val", "--config", "etc/main", "--config", "last", "X"),
                  "main folder one two last");
}

static void a_missing_local_file_is_an_error_unless_it_is_optional(void **state)
{
    (void)state;
    struct outcome outcome = ask("X = 1\nLOCAL_CONFIG_FILE = absent\n", "X");
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "site.conf:2:21: error: cannot read absent");
    assert_prints(ask("X = 1\nLOCAL_CONFIG_FILE = absent\nREQUIRE_LOCAL_CONFIG_FILE = F\n", "X"),
                  "1");
    assert_contains(ask("X = 1\nLOCAL_CONFIG_DIR = absent\n", "X").errors, "warning");
}

static void includes_start_beside_the_file_that_names_them(void **state)
{
    (void)state;
    scratch_write("deep/first", "include : second\ninclude ifexist : absent\n");
    scratch_write("deep/second", "X = found\n");
    assert_prints(ask("F = first\ninclude : deep/$(F)\n", "X"), "found");
    assert_prints(ask("include command into deep/second : generate\n", "X"), "found");
    assert_contains(ask("include : site.conf\n", "X").errors, "nested 20 deep");
}

static void no_command_is_run_and_no_pipe_is_waited_on(void **state)
{
    (void)state;
    static const char *const LINES[] = {"include command : touch ran\n", "include : touch ran |\n",
                                        "include ifexist : touch ran |\n",
                                        "include command into absent : touch ran\n",
                                        "LOCAL_CONFIG_FILE = touch ran |\n"};
    for (size_t index = 0; index < COUNT_OF(LINES); index++) {
        struct outcome outcome = ask(LINES[index], "START");
        assert_status(outcome, 2);
        assert_contains(outcome.errors, "flocksim runs none");
    }
    assert_int_not_equal(access(formatted("%s/ran", scratch_folder()), F_OK), 0);
    assert_int_equal(mkfifo(formatted("%s/pipe", scratch_folder()), 0600), 0);
    assert_contains(ask("include : pipe\n", "X").errors, "not a regular file");
    assert_prints(ask("X = $ENV(PATH)\n", "X"), "UNDEFINED");
}

static void a_mistake_for_one_daemon_does_not_stop_another(void **state)
{
    (void)state;
    scratch_write("site.conf", "if ! $(IsSchedd)\nerror : for schedds only\nendif\nX = 1\n");
    assert_prints(FLOCKSIM("config-val", "--config", "site.conf", "--subsystem", "schedd", "X"),
                  "1");
    assert_contains(FLOCKSIM("config-val", "--config", "site.conf", "X").errors,
                    "for schedds only");
}

static void real_sites_files_are_read(void **state)
{
    (void)state;
    const char *folder = FLOCKSIM_SOURCE "/../shared/field/config";
    if (access(folder, F_OK) != 0) {
        skip();
    }
    assert_prints(FLOCKSIM("config-val", "--config", formatted("%s/htcondor-had.config", folder),
                           "DAEMON_LIST"),
                  "MASTER, COLLECTOR, NEGOTIATOR, HAD, REPLICATION");
    assert_prints(FLOCKSIM("config-val", "--config", formatted("%s/gwms-collectors.config", folder),
                           "DAEMON_LIST"),
                  "MASTER, COLLECTOR, NEGOTIATOR");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_recorded_case_agrees),
        cmocka_unit_test(a_file_reads_the_same_however_it_was_saved),
        cmocka_unit_test(templates_take_arguments_and_build_on_earlier_values),
        cmocka_unit_test(a_template_that_is_not_held_in_full_earns_a_warning),
        cmocka_unit_test(verbose_says_where_a_value_was_set),
        cmocka_unit_test(json_holds_the_value_and_its_origin),
        cmocka_unit_test(an_undefined_knob_is_explained),
        cmocka_unit_test(a_folder_is_read_in_byte_order_less_leftovers),
        cmocka_unit_test(local_sources_follow_the_main_file_once),
        cmocka_unit_test(a_missing_local_file_is_an_error_unless_it_is_optional),
        cmocka_unit_test(includes_start_beside_the_file_that_names_them),
        cmocka_unit_test(no_command_is_run_and_no_pipe_is_waited_on),
        cmocka_unit_test(a_mistake_for_one_daemon_does_not_stop_another),
        cmocka_unit_test(real_sites_files_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
