/* From a host's files to what each of its daemons sees. */
#include "tests/support/testing.h"

#include "nodes/knob/knob.h"
#include "nodes/knob/settings.h"
#include "sim/input/config/config.h"
#include "sim/input/config/template.h"

/* The host under test. Each call of `configure` or `boot` replaces what the last one made. */
static struct config *config;
static const struct ad *settings;
static struct warnings warnings;
static struct error error;

static int forget_host(void **state)
{
    (void)state;
    ad_release(settings);
    config_destroy(config);
    warnings_free(&warnings);
    settings = NULL;
    config = NULL;
    return 0;
}

static bool read_text(struct config *target, const char *text)
{
    return config_read(target, &(struct source){.text = text, .start = {"f", 1, 1}}, &error);
}

static void configure(const char *text)
{
    forget_host(NULL);
    config = config_create(NULL, 1, &warnings);
    config_set_fact(config, "FULL_HOSTNAME", "node.a.example");
    config_set_fact(config, "DETECTED_CPUS", "16");
    assert_true(read_text(config, text));
}

/* Returns the warnings and the error, as the user would see them. */
static const char *boot(enum daemon daemon)
{
    ad_release(settings);
    settings = config_settings(config, daemon, &error);
    struct text out = {0};
    ARRAY_EACH (warning, warnings.list) {
        error_format(warning, "warning", &out);
    }
    if (!settings) {
        error_format(&error, "error", &out);
    }
    const char *messages = formatted("%s", text_string(&out));
    text_free(&out);
    return messages;
}

static const char *messages_of(enum daemon daemon, const char *text)
{
    configure(text);
    return boot(daemon);
}

static const char *value_of(const struct config *source, const char *subsystem, const char *knob)
{
    struct text value = {0};
    assert_true(config_value(source, subsystem, knob, &value, &error));
    const char *lasting = formatted("%s", text_string(&value));
    text_free(&value);
    return lasting;
}

static void daemons_see_defaults_that_tools_do_not(void **state)
{
    (void)state;
    assert_string_equal(messages_of(DAEMON_SCHEDD, "FLOCK_TO = b\nJOB_START_DELAY = 2*$(MINUTE)\n"),
                        "");
    assert_string_equal(value_of(config, "SCHEDD", "SCHEDD_INTERVAL"), "");
    assert_int_equal(setting_duration(settings, "SCHEDD_INTERVAL"), 300 * SECOND_US);
    assert_int_equal(setting_integer(settings, "job_start_delay"), 120);
    assert_int_equal(setting_integer(settings, "MAX_JOBS_RUNNING"), 10000);
    assert_true(setting_boolean(settings, "CLAIM_PARTITIONABLE_LEFTOVERS"));
    assert_string_equal(setting_text(settings, "FLOCK_COLLECTOR_HOSTS"), "b");
    assert_string_equal(setting_text(settings, "UID_DOMAIN"), "node.a.example");
    assert_null(setting_text(settings, "NEGOTIATOR_HOST"));
}

static void an_emptied_knob_is_empty_unless_it_is_a_number_or_boolean(void **state)
{
    (void)state;
    assert_string_equal(messages_of(DAEMON_NEGOTIATOR, "NEGOTIATOR_PRE_JOB_RANK =\n"
                                                       "NEGOTIATOR_INTERVAL = $(UNSET)\n"),
                        "");
    assert_null(setting_expression(settings, "NEGOTIATOR_PRE_JOB_RANK"));
    assert_int_equal(setting_integer(settings, "NEGOTIATOR_INTERVAL"), 60);
    messages_of(DAEMON_STARTD, "NUM_CPUS =\nSLOT_TYPE_1_START =\n");
    assert_int_equal(setting_integer(settings, "NUM_CPUS"), 16);
    assert_null(setting_text(settings, "SLOT_TYPE_1_START"));
}

static void equal_expressions_are_shared(void **state)
{
    (void)state;
    messages_of(DAEMON_STARTD, "START = Cpus > 1\nIS_OWNER = $(START)\n");
    const struct expression *start = setting_expression(settings, "START");
    const struct expression *owner = setting_expression(settings, "IS_OWNER");
    assert_non_null(start);
    assert_ptr_equal(start, owner);
    expression_release(start);
    expression_release(owner);
}

static void each_daemon_reads_the_files_for_itself(void **state)
{
    (void)state;
    configure("X = 1\nSCHEDD.X = $(X)2\nX = $(X)3\nif $(IsStartd)\nY = $(SUBSYSTEM)\nendif\n");
    assert_string_equal(value_of(config, NULL, "X"), "13");
    assert_string_equal(boot(DAEMON_SCHEDD), "");
    assert_string_equal(setting_text(settings, "X"), "12");
    assert_null(setting_text(settings, "Y"));
    assert_string_equal(value_of(config, "STARTD", "Y"), "STARTD");
    assert_int_equal(config_origin(config, "SCHEDD", "X").where.line, 2);
    assert_contains(messages_of(DAEMON_STARTD, "if $(IsStartd)\nerror : no\nendif\n"),
                    "f:2:1: error");
    configure("AUTO_USE_ROLE_Submit = $(LATER)\nLATER = true\n");
    assert_string_equal(value_of(config, NULL, "DAEMON_LIST"), "MASTER SCHEDD");
}

static void a_copy_goes_its_own_way(void **state)
{
    (void)state;
    configure("STARTD.X = 1\n");
    assert_string_equal(value_of(config, "STARTD", "X"), "1");
    struct config *copy = config_copy(config);
    assert_true(read_text(copy, "STARTD.X = $(X)2\n"));
    assert_string_equal(value_of(config, "STARTD", "X"), "1");
    forget_host(NULL);
    assert_string_equal(value_of(copy, "STARTD", "X"), "12");
    config_destroy(copy);
}

static void facts_have_consequences_and_some_outlast_the_files(void **state)
{
    (void)state;
    configure("FULL_HOSTNAME = other\nDETECTED_MEMORY = 99\nUID_DOMAIN =\n");
    config_set_fact(config, "OPSYS", "WINDOWS");
    assert_string_equal(value_of(config, NULL, "HOSTNAME"), "node");
    assert_string_equal(value_of(config, NULL, "UID_DOMAIN"), "node.a.example");
    assert_string_equal(value_of(config, NULL, "DETECTED_MEMORY"), "99");
    assert_string_equal(value_of(config, NULL, "IsWindows"), "true");
    assert_int_equal(config_origin(config, NULL, "FULL_HOSTNAME").kind, ORIGIN_FACT);
    assert_int_equal(config_origin(config, NULL, "OPSYS").kind, ORIGIN_FACT);
    assert_int_equal(config_origin(config, NULL, "START").kind, ORIGIN_DEFAULT);
    assert_int_equal(config_origin(config, NULL, "FLOCK_TO").kind, ORIGIN_UNSET);
}

static void chance_follows_the_seed_alone(void **state)
{
    (void)state;
    const char *text = "A = $RANDOM_INTEGER(1,1000000)\nB = $RANDOM_INTEGER(1,1000000)\n";
    configure(text);
    const char *first = value_of(config, NULL, "A");
    assert_string_not_equal(value_of(config, NULL, "B"), first);
    assert_string_equal(value_of(config, NULL, "a"), first);
    struct config *other = config_create(NULL, 2, NULL);
    assert_true(read_text(other, text));
    assert_string_not_equal(value_of(other, NULL, "A"), first);
    config_destroy(other);
}

static void only_the_daemon_that_reads_a_bad_value_refuses_it(void **state)
{
    (void)state;
    static const struct {
        enum daemon daemon;
        const char *text;
        const char *message;
    } ROWS[] = {
        {DAEMON_STARTD, "\nSTART = Cpus > > 1\n", "f:2:16: error: in START:"},
        {DAEMON_STARTD, "A = 1 +\nSTART = ($(A))\n",
         "f:2:9: error: in START, which expands to '(1 +)'"},
        {DAEMON_STARTD, "START = $(CpuIdle) && true\n", "$(CpuIdle) is not set anywhere"},
        {DAEMON_STARTD, "START = true # always\n", "only at the start of a line"},
        {DAEMON_STARTD, "SLOT_TYPE_2_START = (\n", "error: in SLOT_TYPE_2_START"},
        {DAEMON_STARTD, "A = $INT(x)\nSTARTD_ATTRS = A\n", "f:1:5: error: $INT(x)"},
        {DAEMON_STARTD, "MEMORY = 4GB\n", "f:1:10: error: MEMORY must be a whole number"},
        {DAEMON_STARTD, "\nMaxVacateTime = (\n", "f:2:17: error: in MachineMaxVacateTime"},
        {DAEMON_NEGOTIATOR, "NEGOTIATOR_DEPTH_FIRST = yes\n", "must be a boolean"},
        {DAEMON_NEGOTIATOR, "NEGOTIATOR_INTERVAL = 3000000000\n", "at most 2147483647"},
        {DAEMON_SCHEDD, "SCHEDD.FLOCK_INCREMENT = 0\n", "at least 1"},
    };
    for (size_t index = 0; index < COUNT_OF(ROWS); index++) {
        assert_contains(messages_of(ROWS[index].daemon, ROWS[index].text), ROWS[index].message);
        assert_null(settings);
        assert_string_equal(boot(DAEMON_COLLECTOR), "");
    }
    assert_string_equal(messages_of(DAEMON_STARTD, "A = $INT(x)\nSLOT1_MEMORY = 25%\n"), "");
    assert_contains(messages_of(DAEMON_STARTD, "Site = two words\nSLOT2_STARTD_ATTRS = Site\n"),
                    "f:1:12: warning: in Site");
}

static void an_unmodelled_knob_earns_a_warning_unless_it_changes_nothing(void **state)
{
    (void)state;
    assert_contains(messages_of(DAEMON_STARTD, "\nSTARTD_CRON_JOBLIST = probe\n"),
                    "f:2:23: warning: STARTD_CRON_JOBLIST is not modelled");
    assert_contains(
        messages_of(DAEMON_STARTD, "use POLICY : Desktop\n"),
        "f:1:14: warning: STARTD_LATCH_EXPRS of template POLICY:Desktop is not modelled");
    assert_contains(messages_of(DAEMON_NEGOTIATOR, "NEGOTIATOR_MATCH_EXPRS = A\n"), "not modelled");
    configure("use POLICY : Always_Run_Jobs\nuse FEATURE : GPUs\nKILLING_TIMEOUT = 5*6\n"
              "MY_LIMIT = some text\nGROUP_NAMES =\nMAX_SCHEDD_LOG = 1\n");
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        assert_string_equal(boot(daemon), "");
    }
}

static void every_default_passes_its_own_checks(void **state)
{
    (void)state;
    size_t count = 0;
    const struct knob *knobs = knob_list(&count);
    struct text text = {0};
    for (size_t index = 0; index < count; index++) {
        if (knobs[index].default_text) {
            text_format(&text, "%s = %s\n", knobs[index].name, knobs[index].default_text);
        }
    }
    configure(text_string(&text));
    text_free(&text);
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        assert_string_equal(boot(daemon), "");
    }
}

static void every_template_gives_settings_that_daemons_accept(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        const struct template_rule *rules;
        const char *first_argument;
    } CATEGORIES[] = {{"ROLE", role_rules, "1"},
                      {"FEATURE", feature_rules, "1"},
                      {"FEATURE", desktop_feature_rules, "1"},
                      {"POLICY", desktop_policy_rules, "1"},
                      {"POLICY", limit_rules, "A"},
                      {"SECURITY", security_rules, "1"},
                      {"EXPERIMENTAL", experimental_rules, "1"},
                      {"UPGRADE", upgrade_rules, "1"}};
    for (size_t index = 0; index < COUNT_OF(CATEGORIES); index++) {
        for (const struct template_rule *row = CATEGORIES[index].rules; row->name; row++) {
            configure(formatted("A = true\nuse %s : %s(%s, 2, 3, 4, 5)\n", CATEGORIES[index].name,
                                row->name, CATEGORIES[index].first_argument));
            assert_lacks(boot(DAEMON_STARTD), "error");
            assert_lacks(boot(DAEMON_NEGOTIATOR), "error");
            assert_lacks(boot(DAEMON_SCHEDD), "error");
        }
    }
    assert_false(read_text(config, "use ROLE : PartitionableSlots\n"));
    assert_string_equal(error.remedy, "Did you mean FEATURE : PartitionableSlot?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(daemons_see_defaults_that_tools_do_not),
        cmocka_unit_test(an_emptied_knob_is_empty_unless_it_is_a_number_or_boolean),
        cmocka_unit_test(equal_expressions_are_shared),
        cmocka_unit_test(each_daemon_reads_the_files_for_itself),
        cmocka_unit_test(a_copy_goes_its_own_way),
        cmocka_unit_test(facts_have_consequences_and_some_outlast_the_files),
        cmocka_unit_test(chance_follows_the_seed_alone),
        cmocka_unit_test(only_the_daemon_that_reads_a_bad_value_refuses_it),
        cmocka_unit_test(an_unmodelled_knob_earns_a_warning_unless_it_changes_nothing),
        cmocka_unit_test(every_default_passes_its_own_checks),
        cmocka_unit_test(every_template_gives_settings_that_daemons_accept),
    };
    return cmocka_run_group_tests(tests, NULL, forget_host);
}
