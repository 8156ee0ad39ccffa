#include "tests/support/managers.h"

#define CRASH_AND_RETURN "--event", "1000s crash cm1", "--event", "2000s start cm1"

static json_t *inherited(json_t *trace, const char *host)
{
    return member(lines_on(trace, host, "AccountsInherited"), "0.body");
}

static double written_s(json_t *accounts)
{
    return number_at(accounts, "written_us") / 1e6;
}

static void the_backup_fetches_a_copy_each_interval(void **state)
{
    (void)state;
    json_t *copies = lines_on(MANAGERS_TRACE("--until", "1500s"), "cm2.example", "ReplicaFollows");
    assert_count(copies, 5);
    assert_between(number_at(copies, "4.at") - first_time(copies), 1199.9, 1200.1);
    assert_int_equal(number_at(copies, "4.body.clock"), 5);
}

static void a_new_leader_starts_from_its_last_copy(void **state)
{
    (void)state;
    json_t *accounts = inherited(MANAGERS_TRACE(CRASH_AND_RETURN), "cm2.example");
    assert_string_equal(text_at(accounts, "author"), "cm1.example");
    /* The copy is up to an interval old, and the file was up to a cycle old when it was copied. */
    assert_between(written_s(accounts), 1000 - 300 - 60, 1000);
}

static void without_replication_it_starts_from_nothing(void **state)
{
    (void)state;
    json_t *trace = MANAGERS_TRACE(CRASH_AND_RETURN, "--set", "HAD_USE_REPLICATION=false");
    assert_true(json_is_false(member(inherited(trace, "cm2.example"), "found")));
}

/* It is a backup only from 12 s to 84 s after it starts, and it fetches nothing as it joins. */
static void a_returning_primary_has_the_news_only_if_a_broadcast_finds_it_a_backup(void **state)
{
    (void)state;
    size_t outcomes[2] = {0};
    for (int seed = 1; seed <= 20; seed++) {
        json_t *trace = MANAGERS_TRACE(CRASH_AND_RETURN, "--set", "HAD_USE_PRIMARY=true", "--until",
                                       "2200s", "--seed", formatted("%d", seed));
        json_t *broadcasts = lines_on(trace, "cm1.example", "ReplicaVersion");
        bool was_told = json_array_size(lines_during(broadcasts, 2012.1, 2084.1)) > 0;
        json_t *accounts = inherited(trace, "cm1.example");
        assert_string_equal(text_at(accounts, "author"), was_told ? "cm2.example" : "cm1.example");
        assert_true(was_told == (written_s(accounts) > 1000));
        outcomes[was_told]++;
    }
    assert_true(outcomes[true] > 0 && outcomes[false] > outcomes[true]);
}

static void a_deposed_leader_whose_clock_is_ahead_keeps_its_own_file(void **state)
{
    (void)state;
    /* The stand-in counts to about 15 while the first manager's clock stands at 3 or 4. */
    json_t *trace = MANAGERS_TRACE(CRASH_AND_RETURN, "--set", "HAD_USE_PRIMARY=true", "--set",
                                   "cm2.example:REPLICATION_INTERVAL=60", "--set",
                                   "NEWLY_JOINED_WAITING_VERSION_INTERVAL=83");
    assert_true(json_array_size(lines_during(lines_on(trace, "cm2.example", "ReplicaVersion"), 2200,
                                             3600)) >= 4);
    assert_count(lines_during(lines_on(trace, "cm2.example", "ReplicaFollows"), 2000, 3600), 0);
}

static void a_moved_accountant_file_is_not_copied(void **state)
{
    (void)state;
    const char *path = scenario_file(TWO_MANAGERS);
    const char *moved = "ACCOUNTANT_DATABASE_FILE=/srv/accounts.log";
    struct outcome outcome = FLOCKSIM("run", path, "--in-process", "--trace", "-", "--set", moved);
    assert_contains(outcome.errors, "priorities will not survive a failover");
    assert_lacks(outcome.output, "ReplicaFollows");

    outcome = FLOCKSIM("run", path, "--in-process", "--trace", "-", "--set", moved, "--set",
                       "STATE_FILE=$(ACCOUNTANT_DATABASE_FILE)");
    assert_string_equal(outcome.errors, "");
    assert_contains(outcome.output, "ReplicaFollows");
}

static void the_two_lists_must_agree(void **state)
{
    (void)state;
    struct outcome outcome = FLOCKSIM("run", scenario_file(TWO_MANAGERS), "--in-process", "--set",
                                      "REPLICATION_LIST=cm2.example, cm1.example");
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "in the same order");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_backup_fetches_a_copy_each_interval),
        cmocka_unit_test(a_new_leader_starts_from_its_last_copy),
        cmocka_unit_test(without_replication_it_starts_from_nothing),
        cmocka_unit_test(a_returning_primary_has_the_news_only_if_a_broadcast_finds_it_a_backup),
        cmocka_unit_test(a_deposed_leader_whose_clock_is_ahead_keeps_its_own_file),
        cmocka_unit_test(a_moved_accountant_file_is_not_copied),
        cmocka_unit_test(the_two_lists_must_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
