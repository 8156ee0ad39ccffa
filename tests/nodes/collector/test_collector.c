#include "tests/support/timeline.h"

#include "nodes/node/ad_table.h"

#define NEAR_AND_FAR                                                                               \
    ONE_POOL "  - {name: near.example, realm: A, daemons: [startd], cpus: 1}\n"                    \
             "  - {name: far.example, realm: B, daemons: [startd], cpus: 1, mips: 30000}\n"        \
             "until: 1h\n"

static const char TWO_COLLECTORS[] =
    "format: 1\n"
    "until: 2h\n"
    "config: CONDOR_HOST = far.example, cm.example\n"
    "realms: {A: {}, B: {}}\n"
    "hosts:\n"
    "  - {name: far.example, realm: B, daemons: [collector]}\n"
    "  - {name: cm.example, realm: A, daemons: [collector, negotiator]}\n"
    "  - {name: exec.example, realm: A, daemons: [startd], cpus: 1}\n";

/* The times at which the negotiator heard that the slot's ad had come, or gone. */
static json_t *news_of(json_t *trace, const char *slot, bool withdrawn)
{
    json_t *found = parse_json("[]");
    json_t *answers = lines_with(lines_on(trace, "cm.example", "Answer"), "daemon", "negotiator");
    for (size_t i = 0; i < json_array_size(answers); i++) {
        json_t *answer = json_array_get(answers, i);
        json_t *adverts = lines_with(member(answer, "body.tables.0.adverts"), "key", slot);
        if (json_array_size(adverts) && json_is_true(member(adverts, "0.withdrawn")) == withdrawn) {
            json_array_append(found, answer);
        }
    }
    return found;
}

static const char *order_after_adding(const char *keys)
{
    struct ad_table table = {0};
    struct ad *ad = ad_create(NULL);
    for (; *keys; keys++) {
        listing_release(ad_table_apply(
            &table, &(Wire__Advert){WIRE_TYPE(advert), .key = formatted("%c", *keys)}, ad));
    }
    listing_list listings = {0};
    ad_table_list(&table, &listings);
    const char *order = "";
    ARRAY_EACH (listing, listings) {
        order = formatted("%s%s", order, (*listing)->key);
    }
    ARRAY_FREE(listings);
    ad_table_reset(&table, 0);
    ad_release(ad);
    return order;
}

/* A key of one letter hashes to its code: a is 97, which is 6 modulo 7 and 7 modulo 15. */
static void ads_come_in_the_order_of_a_hash_table(void **state)
{
    (void)state;
    assert_string_equal(order_after_adding("abc"), "bca");
    assert_string_equal(order_after_adding("ah"), "ha");  /* A new key leads its bucket. */
    assert_string_equal(order_after_adding("aha"), "ha"); /* An update keeps its place. */
    assert_string_equal(order_after_adding("abcde"), "bcdea");
    assert_string_equal(order_after_adding("abcdef"), "abcdef"); /* The table has grown. */
}

static void a_silent_machine_stays_for_one_to_two_lifetimes(void **state)
{
    (void)state;
    for (int seed = 1; seed <= 8; seed++) {
        json_t *trace = TRACE(scenario_file(NEAR_AND_FAR), "--event", "400s partition A B",
                              "--seed", formatted("%d", seed));
        json_t *updates =
            lines_with(lines_on(trace, "cm.example", "Update"), "peer", "far.example");
        double last_heard = first_time(lines_during(updates, 100, 400));
        assert_between(first_time(news_of(trace, "slot1@far.example", true)), last_heard + 900,
                       last_heard + 1800 + 62);
        assert_count(news_of(trace, "slot1@near.example", true), 0);
    }
}

static void a_restarted_collector_refills_at_the_pace_of_the_updates(void **state)
{
    (void)state;
    json_t *trace =
        TRACE(scenario_file(NEAR_AND_FAR), "--event", "400s crash cm", "--event", "410s start cm");
    json_t *answers = lines_during(lines_on(trace, "cm.example", "Answer"), 410, 3600);
    assert_count(member(answers, "0.body.tables.0.adverts"), 0);
    assert_between(first_time(lines_during(news_of(trace, "slot1@near.example", false), 410, 3600)),
                   411, 410 + 300 + 62);
}

static void an_ad_that_fails_the_collectors_requirements_is_dropped(void **state)
{
    (void)state;
    json_t *trace =
        TRACE(scenario_file(NEAR_AND_FAR), "--set", "COLLECTOR_REQUIREMENTS=TARGET.Mips =!= 30000");
    assert_count(news_of(trace, "slot1@far.example", false), 0);
    assert_true(json_array_size(news_of(trace, "slot1@near.example", false)) > 0);
}

static void only_the_schedds_of_flock_from_may_flock_in(void **state)
{
    (void)state;
    const char *path = scenario_file(
        ONE_POOL
        "  - {name: cm.abroad, realm: B, daemons: [collector, negotiator, startd], cpus: 1,\n"
        "     config: CONDOR_HOST = cm.abroad}\n"
        "config: |\n  FLOCK_TO = cm.abroad\n  FILESYSTEM_DOMAIN = example\n"
        "jobs: [{at: 0s, schedd: submit.example, owner: ana, runtime: 1m, submit: queue}]\n");
    assert_int_equal(count_runs(RUN(path, "--set", "FLOCK_FROM=*.example"), 0, NULL, NULL), 1);
    assert_int_equal(count_runs(RUN(path, "--set", "FLOCK_FROM=other.example"), 0, NULL, NULL), 0);
    assert_contains(FLOCKSIM("run", "--in-process", path).errors,
                    "cm.abroad refuses the jobs that flock from submit.example");
}

static json_t *failed_queries(const char *event, const char *knob)
{
    return undelivered_on(TRACE(scenario_file(TWO_COLLECTORS), "--event", event, "--set", knob,
                                "--set", "HAD_USE_PRIMARY=true", "--set",
                                "COLLECTOR_HOST_FOR_NEGOTIATOR=far.example"),
                          "cm.example", "Query");
}

static void a_collector_that_times_out_is_avoided_a_hundred_times_as_long(void **state)
{
    (void)state;
    json_t *failures = failed_queries("100s partition A B", "QUERY_TIMEOUT=10");
    assert_between(first_time(failures), 110, 171);
    assert_between(number_at(failures, "1.at") - first_time(failures), 1000, 1061);

    failures = failed_queries("100s partition A B", "QUERY_TIMEOUT=60");
    assert_between(first_time(failures), 160, 221);
    assert_between(number_at(failures, "1.at") - first_time(failures), 3600, 3661);
}

static void one_that_refuses_at_once_is_asked_every_time(void **state)
{
    (void)state;
    json_t *failures = failed_queries("100s crash far", "QUERY_TIMEOUT=60");
    assert_between(number_at(failures, "1.at") - first_time(failures), 59, 62);
}

static void offline_ads_outlast_a_restart_only_in_a_persistent_log(void **state)
{
    (void)state;
    const char *path = scenario_file(replaced(NEAR_AND_FAR, "mips: 30000", "power: offline"));
    json_t *trace = TRACE(path, "--until", "2h");
    assert_count(news_of(trace, "slot1@far.example", true), 0);

    trace = TRACE(path, "--event", "400s crash cm", "--event", "410s start cm");
    assert_count(lines_during(news_of(trace, "slot1@far.example", false), 410, 3600), 0);

    trace = TRACE(path, "--event", "400s crash cm", "--event", "410s start cm", "--set",
                  "COLLECTOR_PERSISTENT_AD_LOG=offline.log");
    assert_between(first_time(lines_during(news_of(trace, "slot1@far.example", false), 410, 3600)),
                   410, 411);
}

static void only_a_collector_with_that_log_marks_a_sleeper_offline(void **state)
{
    (void)state;
    const char *path = scenario_file(replaced(NEAR_AND_FAR, "negotiator]", "negotiator, rooster]"));
    for (int has_log = 0; has_log <= 1; has_log++) {
        json_t *trace =
            TRACE(path, "--set", "far.example:HIBERNATE=\"RAM\"", "--set",
                  "HIBERNATE_CHECK_INTERVAL=600", "--set", "ROOSTER_UNHIBERNATE=Offline", "--set",
                  has_log ? "OFFLINE_LOG=offline.log" : "OFFLINE_LOG=");
        assert_int_equal(json_array_size(lines_on(trace, "far.example", "Wake")) > 0, has_log);
        assert_count(news_of(trace, "slot1@far.example", true), !has_log);
    }
}

static void offline_ads_can_be_made_to_expire(void **state)
{
    (void)state;
    json_t *trace = TRACE(scenario_file(replaced(NEAR_AND_FAR, "mips: 30000", "power: offline")),
                          "--set", "OFFLINE_EXPIRE_ADS_AFTER=2000");
    assert_between(first_time(news_of(trace, "slot1@far.example", true)), 1990, 2000 + 900 + 62);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ads_come_in_the_order_of_a_hash_table),
        cmocka_unit_test(a_silent_machine_stays_for_one_to_two_lifetimes),
        cmocka_unit_test(a_restarted_collector_refills_at_the_pace_of_the_updates),
        cmocka_unit_test(an_ad_that_fails_the_collectors_requirements_is_dropped),
        cmocka_unit_test(only_the_schedds_of_flock_from_may_flock_in),
        cmocka_unit_test(a_collector_that_times_out_is_avoided_a_hundred_times_as_long),
        cmocka_unit_test(one_that_refuses_at_once_is_asked_every_time),
        cmocka_unit_test(offline_ads_outlast_a_restart_only_in_a_persistent_log),
        cmocka_unit_test(only_a_collector_with_that_log_marks_a_sleeper_offline),
        cmocka_unit_test(offline_ads_can_be_made_to_expire),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
