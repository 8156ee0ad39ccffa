/* Which hosts share a process. */
#include "tests/support/testing.h"

#include "sim/processes/sharing.h"

#define MOST_HOSTS 1000

static struct scenario scenario;
static size_t process_of[MOST_HOSTS];

static int clear_scenario(void **state)
{
    (void)state;
    ARRAY_FREE(scenario.hosts);
    ARRAY_FREE(scenario.realms);
    ARRAY_FREE(scenario.events);
    return 0;
}

/* Adds them to the latest realm. */
static void add_hosts(size_t count, daemon_set daemons)
{
    struct scenario_host host = {.realm = scenario.realms.count - 1,
                                 .daemons = DAEMON_BIT(DAEMON_MASTER) | daemons};
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(scenario.hosts, host);
    }
}

static void add_realm(size_t execute_hosts)
{
    ARRAY_PUSH(scenario.realms, "REALM");
    add_hosts(execute_hosts, DAEMON_BIT(DAEMON_STARTD));
}

static size_t hosts_in(size_t process)
{
    size_t count = 0;
    for (size_t i = 0; i < scenario.hosts.count; i++) {
        count += process_of[i] == process;
    }
    return count;
}

static size_t share(size_t asked)
{
    size_t count = share_processes(&scenario, asked, process_of);
    size_t placed = 0;
    for (size_t process = 0; process < count; process++) {
        assert_true(hosts_in(process) > 0);
        placed += hosts_in(process);
    }
    assert_int_equal(placed, scenario.hosts.count);
    return count;
}

static void sharing_starts_above_64_hosts(void **state)
{
    (void)state;
    add_realm(3);
    add_realm(60);
    add_hosts(1, DAEMON_BIT(DAEMON_COLLECTOR));
    assert_int_equal(share(0), 64);
    add_hosts(1, DAEMON_BIT(DAEMON_STARTD));
    assert_int_equal(share(0), 3);
}

static void only_execute_hosts_of_one_realm_share(void **state)
{
    (void)state;
    add_realm(500);
    add_hosts(2, DAEMON_BIT(DAEMON_SCHEDD) | DAEMON_BIT(DAEMON_STARTD));
    add_realm(0);
    add_realm(101);
    ARRAY_PUSH(scenario.events, (struct scenario_event){.kind = EVENT_CRASH, .host = 17});
    ARRAY_PUSH(scenario.events, (struct scenario_event){.kind = EVENT_RECONFIG, .host = 18});
    assert_int_equal(share(0), 5);
    assert_int_equal(hosts_in(process_of[17]), 1);
    assert_int_equal(hosts_in(process_of[18]), 499);
    assert_int_equal(hosts_in(process_of[500]), 1);
    for (size_t first = 0; first < 500; first++) {
        for (size_t second = 502; second < scenario.hosts.count; second++) {
            assert_int_not_equal(process_of[first], process_of[second]);
        }
    }
}

static void each_realm_keeps_a_process_however_many_there_are(void **state)
{
    (void)state;
    for (int i = 0; i < 70; i++) {
        add_realm(2);
    }
    assert_int_equal(share(0), 70);
}

static void a_number_asked_for_leaves_out_hosts_that_crash(void **state)
{
    (void)state;
    add_realm(60);
    add_hosts(10, DAEMON_BIT(DAEMON_SCHEDD));
    assert_int_equal(share(1), 1);
    assert_int_equal(share(3), 3);
    assert_int_equal(share(SIZE_MAX), 70);
    ARRAY_PUSH(scenario.events, (struct scenario_event){.kind = EVENT_CRASH, .host = 5});
    assert_int_equal(share(3), 4);
    assert_int_equal(hosts_in(process_of[5]), 1);
    assert_int_equal(hosts_in(process_of[0]), 23);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(sharing_starts_above_64_hosts, clear_scenario),
        cmocka_unit_test_teardown(only_execute_hosts_of_one_realm_share, clear_scenario),
        cmocka_unit_test_teardown(each_realm_keeps_a_process_however_many_there_are,
                                  clear_scenario),
        cmocka_unit_test_teardown(a_number_asked_for_leaves_out_hosts_that_crash, clear_scenario),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
