/* What real HTCondor's tools printed, imported in the ways that a user would pass it. */
#include "importing.h"

#include <ctype.h>

#define SLOT_COLUMNS "-af Name OpSys State Cpus Memory TotalCpus TotalMemory Mips RemoteUser"

static void all_forms_give_one_scenario(void **state)
{
    (void)state;
    static const char *const FLAGS[] = {
        "--status " ONE_A "status.FORM --queue " ONE_A "queue.FORM --queue " ONE_B "queue.FORM",
        "--status " ONE_A "status.FORM --history " ONE_A "history.FORM --history " ONE_B
        "history.FORM",
        "--status " FLOCKED_A "status.FORM --status " FLOCKED_B "status.FORM --queue " FLOCKED_A
        "queue.FORM --queue " FLOCKED_B "queue.FORM --history " FLOCKED_A "history.FORM",
    };
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        const char *from_long = imported(replaced(FLAGS[i], "FORM", "long"));
        assert_string_equal(imported(replaced(FLAGS[i], "FORM", "xml")), from_long);
        assert_string_equal(imported(replaced(FLAGS[i], "FORM", "json")), from_long);
        const char *lines = replaced(FLAGS[i], "history.FORM", "history.jsonl");
        assert_string_equal(imported(replaced(lines, "FORM", "long")), from_long);
    }
}

static void order_and_overlap_change_nothing(void **state)
{
    (void)state;
    const char *plain = imported("--status " FLOCKED_A "any.long --status " FLOCKED_B "any.long "
                                 "--queue " FLOCKED_A "queue.long --config "
                                 "flocked/cm.a.example/config-dump.txt");
    assert_string_equal(imported("--queue " FLOCKED_A "queue.xml --status " FLOCKED_B "status.json "
                                 "--status " FLOCKED_B "any.long --status " FLOCKED_A "any.long "
                                 "--queue " FLOCKED_A "queue.json --config "
                                 "flocked/cm.a.example/config-summary.txt"),
                        plain);
    scratch_write("both.long", formatted("%s%s", read_file(FLOCKED_B "any.long"),
                                         read_file(FLOCKED_A "any.long")));
    assert_contains(printed("import --status both.long -o mine.yaml"),
                    "the pool of cm.a.example: 2 machines, 8 cores, 32 GB\n"
                    "  the pool of cm.b.example: 3 machines, 12 cores, 48 GB\n");
}

static void assert_status_shows(const char *pool, const char *folder)
{
    const char *shown = printed(formatted("status mine.yaml -pool %s -af Name Cpus Memory", pool));
    json_t *slots = parse_json(read_file(formatted("%sstatus.json", folder)));
    struct text real = {0};
    for (size_t i = 0; i < json_array_size(slots); i++) {
        json_t *slot = json_array_get(slots, i);
        text_format(&real, "%s %d %d\n", json_string_value(json_object_get(slot, "Name")),
                    (int)json_integer_value(json_object_get(slot, "Cpus")),
                    (int)json_integer_value(json_object_get(slot, "Memory")));
    }
    assert_string_equal(shown, text_string(&real));
    text_free(&real);
}

static void status_shows_the_real_slots(void **state)
{
    (void)state;
    imported("--status " ONE_A "status.long");
    assert_status_shows("cm1.a.example", ONE_A);
    const char *from_slots = printed("status mine.yaml " SLOT_COLUMNS);
    imported("--status " ONE_A "any.long --queue " ONE_A "queue.long --queue " ONE_B "queue.long");
    assert_string_equal(printed("status mine.yaml " SLOT_COLUMNS), from_slots);
    imported("--status " FLOCKED_A "status.xml --status " FLOCKED_B "status.xml");
    assert_status_shows("cm.a.example", FLOCKED_A);
    assert_status_shows("cm.b.example", FLOCKED_B);
}

static void assert_leading_cause(const char *flags, const char *code)
{
    imported(flags);
    json_t *causes =
        json_object_get(parse_json(printed("why mine.yaml --json --in-process")), "causes");
    assert_true(json_array_size(causes) > 0);
    assert_string_equal(json_string_value(json_object_get(json_array_get(causes, 0), "code")),
                        code);
}

static void each_pool_gets_its_own_cause(void **state)
{
    (void)state;
    static const char *const STATUS[] = {"status.long", "any.long"};
    for (size_t i = 0; i < COUNT_OF(STATUS); i++) {
        const char *one =
            formatted("--status " ONE_A "%s --history " ONE_A "history.long", STATUS[i]);
        assert_leading_cause(one, "leftover-race");
        assert_leading_cause(formatted("%s --queue " ONE_A "queue.long --userprio " ONE_A
                                       "userprio.long --config one/cm1.a.example/config-dump.txt",
                                       one),
                             "leftover-race");
        const char *two = formatted("--status " FLOCKED_B "%s --status " FLOCKED_A
                                    "%s --history " FLOCKED_A "history.long",
                                    STATUS[i], STATUS[i]);
        assert_leading_cause(two, "home-pool-first");
        assert_leading_cause(formatted("%s --queue " FLOCKED_A "queue.long --config " FLOCKED_A
                                       "config-summary.txt",
                                       two),
                             "home-pool-first");
    }
}

static void what_the_dumps_settle_is_not_assumed(void **state)
{
    (void)state;
    const char *history = " --history " ONE_A "history.long";
    const char *guessed = imported(formatted("--status " ONE_A "status.long%s", history));
    assert_contains(guessed,
                    "under HAD. Settle it with: condor_status -pool cm1.a.example -any -long");
    assert_contains(guessed, "No jobs flock from submit.a.example. Settle it there with: ");
    assert_contains(guessed, "observed: {a.example: 21, b.example: 3}");
    const char *known = imported(formatted(
        "--status " ONE_A "any.long --realm-attr realm --config " ONE_A "config-summary.txt%s",
        history));
    assert_lacks(known, "-any -long");
    assert_lacks(known, "FLOCK_TO");
    assert_lacks(known, "advertise_realm");
    assert_contains(known, "name: \"cm{1..2}.a.example\"\n    realm: COUNTRY_A\n"
                           "    daemons: [collector, negotiator, had, replication]");
    assert_contains(known, "name: submit.b.example\n    realm: COUNTRY_B\n");
}

static void each_accountant_goes_to_its_pool(void **state)
{
    (void)state;
    scratch_write("first", read_file(FLOCKED_B "userprio.long"));
    scratch_write("second", read_file(FLOCKED_A "userprio.long"));
    const char *scenario = imported("--status " FLOCKED_A "status.long --status " FLOCKED_B
                                    "status.long --userprio first --userprio second");
    assert_contains(scenario, "{pool: cm.a.example, submitter: ana@submit.a.example, real: 0.5071, "
                              "factor: 1000}\n  - {pool: cm.b.example, submitter: "
                              "ana@submit.a.example, real: 0.5036, factor: 1000}");
}

static void assert_lacks_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strcasestr(at, word)); at++) {
        if ((at == text || !isalpha((unsigned char)at[-1])) &&
            !isalpha((unsigned char)at[strlen(word)])) {
            fail_msg("\"%s\" is in:\n%s", word, text);
        }
    }
}

static void anonymizing_keeps_the_diagnosis_and_no_name(void **state)
{
    (void)state;
    static const char *const NAMES[] = {"ana",       "bo",      "chen",      "exec",
                                        "desk",      "cm",      "a.example", "b.example",
                                        "fisheries", "COUNTRY", "Department"};
    const char *flags =
        "--anonymize --status " ONE_A "any.long --history " ONE_A "history.long --queue " ONE_A
        "queue.long --queue " ONE_B "queue.long --config one/cm1.a.example/config-dump.txt";
    assert_leading_cause(flags, "leftover-race");
    const char *shown = formatted("%s%s", read_file("mine.yaml"),
                                  printed(formatted("import %s -o again.yaml", flags)));
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        assert_lacks_word(shown, NAMES[i]);
    }
    assert_contains(printed("run mine.yaml --in-process"),
                    "of 32 jobs: 24 completed, 7 running, 1 idle");
}

static void other_peoples_dumps_are_read(void **state)
{
    (void)state;
    if (symlink(FLOCKSIM_SOURCE "/../shared/field", formatted("%s/field", scratch_folder())) != 0 ||
        access(FLOCKSIM_SOURCE "/../shared/field/ads", F_OK) != 0) {
        skip();
    }
    assert_contains(imported("--status field/ads/status-long-8-static.ads"),
                    "1 machine with 8 static slots");
    imported("--status field/ads/status-glideins.xml --queue field/ads/queue.xml --config "
             "field/config/gwms-config_val-dump.txt");
    assert_contains(printed("run mine.yaml --in-process"), "of 12 jobs");
    assert_refused("--status field/ads/hello-gpu-events.log", "this is a job event log");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_forms_give_one_scenario),
        cmocka_unit_test(order_and_overlap_change_nothing),
        cmocka_unit_test(status_shows_the_real_slots),
        cmocka_unit_test(each_pool_gets_its_own_cause),
        cmocka_unit_test(what_the_dumps_settle_is_not_assumed),
        cmocka_unit_test(each_accountant_goes_to_its_pool),
        cmocka_unit_test(anonymizing_keeps_the_diagnosis_and_no_name),
        cmocka_unit_test(other_peoples_dumps_are_read),
    };
    return cmocka_run_group_tests(tests, link_dumps, NULL);
}
