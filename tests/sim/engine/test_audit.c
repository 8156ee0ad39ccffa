/* Each of the audit's checks can fail. These tests play the part of faulty daemons. */
#include "tests/support/one_machine.h"

#include "sim/engine/audit.h"

enum {
    SUBMIT_HOST = 1,
    EXEC_HOST = 2,
};

static struct {
    struct scenario *scenario;
    struct audit *audit;
    struct error error;
} books;

static bool tell(size_t host, const void *body, const struct ad *ad, size_t ad_count)
{
    const struct ad *ads[] = {ad, ad};
    struct observation observation = {
        .kind = OBSERVED_RECORD, .host = host, .mail = &(struct mail){body, ads, ad_count}};
    bool passed = audit_observe(books.audit, &observation, &books.error);
    ad_release(ad);
    return passed;
}

static const struct ad *slot_of(int64_t cpus, int64_t memory)
{
    struct ad *ad = ad_create(NULL);
    ad_set(ad, NAME("Cpus"), INTEGER_VALUE(cpus));
    ad_set(ad, NAME("Memory"), INTEGER_VALUE(memory));
    return ad;
}

static bool slot_appears(int64_t cpus)
{
    return tell(EXEC_HOST, &(Wire__SlotChanged){WIRE_TYPE(slot_changed), .slot_id = 1},
                slot_of(cpus, 1000), 1);
}

static bool run_starts(int32_t proc, int64_t cpus, int64_t memory)
{
    return tell(EXEC_HOST,
                &(Wire__RunStarted){WIRE_TYPE(run_started), .schedd = "submit.example",
                                    .cluster = 1, .proc = proc, .slot_id = 1},
                slot_of(cpus, memory), 1);
}

static bool run_ends(int32_t proc, Wire__Outcome outcome)
{
    return tell(EXEC_HOST,
                &(Wire__RunEnded){WIRE_TYPE(run_ended), .schedd = "submit.example", .cluster = 1,
                                  .proc = proc, .outcome = outcome},
                NULL, 0);
}

static bool job_completes(int32_t proc)
{
    return tell(SUBMIT_HOST,
                &(Wire__JobCompleted){WIRE_TYPE(job_completed), .cluster = 1, .proc = proc}, NULL,
                0);
}

static bool job_is_removed(int32_t proc)
{
    return tell(SUBMIT_HOST,
                &(Wire__JobStatusChanged){WIRE_TYPE(job_status_changed), .cluster = 1, .proc = proc,
                                          .change = WIRE__JOB_STATUS_CHANGED__CHANGE__REMOVE},
                NULL, 0);
}

static bool schedd_counts(uint32_t idle, uint32_t running)
{
    return tell(SUBMIT_HOST,
                &(Wire__QueueScanned){WIRE_TYPE(queue_scanned), .idle = idle, .running = running},
                NULL, 0);
}

static bool machine_crashes(void)
{
    return audit_observe(books.audit,
                         &(struct observation){.kind = OBSERVED_CRASH, .host = EXEC_HOST},
                         &books.error);
}

#define assert_caught(passed, fault)                                                               \
    (assert_false(passed), assert_contains(books.error.message, fault))

/* Two jobs have been submitted, and job 0 runs on 3 of the slot's 4 cores. */
static int set_up(void **state)
{
    (void)state;
    books.scenario =
        scenario_load(one_machine("", batch("0s", "ana", "1m", "queue 2")), NULL, &books.error);
    books.audit = audit_create(books.scenario);
    return !(slot_appears(4) &&
             tell(SUBMIT_HOST, &(Wire__Submit){WIRE_TYPE(submit), .cluster = 1}, NULL, 2) &&
             run_starts(0, 3, 500));
}

static int tear_down(void **state)
{
    (void)state;
    audit_destroy(books.audit);
    scenario_destroy(books.scenario);
    return 0;
}

static void a_sound_story_passes(void **state)
{
    (void)state;
    assert_true(run_starts(1, 1, 500) && schedd_counts(0, 2));
    assert_true(run_ends(0, WIRE__OUTCOME__COMPLETED) && job_completes(0));
    assert_true(run_ends(1, WIRE__OUTCOME__EVICTED) && schedd_counts(1, 0) &&
                run_starts(1, 4, 1000));
    assert_true(machine_crashes() && job_is_removed(1) && schedd_counts(0, 0));
    assert_int_equal(audit_running_count(books.audit), 0);
}

static void too_many_cores_are_caught(void **state)
{
    (void)state;
    assert_caught(run_starts(1, 2, 100), "jobs hold 5 Cpus of its 4");
}

static void too_much_memory_is_caught(void **state)
{
    (void)state;
    assert_caught(run_starts(1, 1, 501), "jobs hold 1001 Memory of its 1000");
}

static void a_restarted_machine_is_held_to_its_new_slots(void **state)
{
    (void)state;
    assert_true(machine_crashes() && slot_appears(2));
    assert_caught(run_starts(0, 3, 500), "jobs hold 3 Cpus of its 2");
}

static void a_job_that_runs_twice_at_once_is_caught(void **state)
{
    (void)state;
    assert_caught(run_starts(0, 1, 100), "starts though it is running");
}

static void a_job_that_starts_after_it_left_is_caught(void **state)
{
    (void)state;
    assert_true(job_is_removed(1));
    assert_caught(run_starts(1, 1, 100), "starts though it has left the queue");
}

static void an_end_without_a_start_is_caught(void **state)
{
    (void)state;
    assert_caught(run_ends(1, WIRE__OUTCOME__COMPLETED), "ends though it is not running");
}

static void an_evicted_job_that_completes_is_caught(void **state)
{
    (void)state;
    assert_true(run_ends(0, WIRE__OUTCOME__EVICTED));
    assert_caught(job_completes(0), "without having run to its end");
}

static void a_crashed_job_that_completes_is_caught(void **state)
{
    (void)state;
    assert_true(machine_crashes());
    assert_caught(job_completes(0), "without having run to its end");
}

static void the_removal_of_a_running_job_is_caught(void **state)
{
    (void)state;
    assert_caught(job_is_removed(0), "changes its status though it is running");
}

static void a_job_missing_from_the_queue_is_caught(void **state)
{
    (void)state;
    assert_caught(schedd_counts(0, 1), "a job is lost");
}

static void a_running_job_that_its_schedd_takes_for_idle_is_caught(void **state)
{
    (void)state;
    assert_caught(schedd_counts(2, 0), "at least 1 of them running");
}

#define AUDIT_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        AUDIT_TEST(a_sound_story_passes),
        AUDIT_TEST(too_many_cores_are_caught),
        AUDIT_TEST(too_much_memory_is_caught),
        AUDIT_TEST(a_restarted_machine_is_held_to_its_new_slots),
        AUDIT_TEST(a_job_that_runs_twice_at_once_is_caught),
        AUDIT_TEST(a_job_that_starts_after_it_left_is_caught),
        AUDIT_TEST(an_end_without_a_start_is_caught),
        AUDIT_TEST(an_evicted_job_that_completes_is_caught),
        AUDIT_TEST(a_crashed_job_that_completes_is_caught),
        AUDIT_TEST(the_removal_of_a_running_job_is_caught),
        AUDIT_TEST(a_job_missing_from_the_queue_is_caught),
        AUDIT_TEST(a_running_job_that_its_schedd_takes_for_idle_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
