/* What a scenario gets from submit(): shared layers, clauses with origins, and overrides. */
#include "sim/input/submit/submit.h"
#include "tests/support/testing.h"

static struct source source_of(const char *text, const char *file)
{
    return (struct source){text, {file, 10, 7}, scratch_folder()};
}

/* `override` may be NULL. */
static struct submission submitted(const char *text, const char *override)
{
    struct config *config = config_create(NULL, 1, NULL);
    config_set_fact(config, "ARCH", "X86_64");
    config_set_fact(config, "OPSYS", "LINUX");
    struct source description = source_of(text, "pool.yaml");
    struct source overriding = source_of(override, "--set-job");
    struct submit_request request = {.description = &description,
                                     .config = config,
                                     .owner = "ana",
                                     .cluster = 7,
                                     .unix_time = 1000,
                                     .overrides = &overriding,
                                     .override_count = override != NULL};
    struct submission submission = {0};
    struct error error;
    if (!submit(&request, &submission, &error)) {
        fail_msg("%s", error.message);
    }
    config_destroy(config);
    return submission;
}

static const struct ad *parent_of(const struct submission *submission, size_t job)
{
    assert_true(job < submission->jobs.count);
    return ad_parent(submission->jobs.items[job].ad);
}

static size_t layer_size(const struct ad *ad)
{
    size_t count = 0;
    ad_layer(ad, &count);
    return count;
}

static void like_jobs_share_one_ad(void **state)
{
    (void)state;
    struct submission submission =
        submitted("log = $(Cluster).log\nrank = Mips\nqueue 250000", NULL);
    assert_int_equal(submission.jobs.count, 250000);
    for (size_t i = 0; i < submission.jobs.count; i++) {
        const struct submitted_job *job = &submission.jobs.items[i];
        assert_ptr_equal(ad_parent(job->ad), parent_of(&submission, 0));
        assert_int_equal(layer_size(job->ad), 1);
        assert_int_equal(ad_plain_value(job->ad, NAME("ProcId")).integer, i);
    }
    assert_int_equal(submission.clauses.count, 5);
    const struct ad *shared = parent_of(&submission, 0);
    assert_string_equal(ad_plain_value(shared, NAME("Owner")).string, "ana");
    assert_string_equal(ad_plain_value(shared, NAME("UserLog")).string, "7.log");
    assert_int_equal(ad_plain_value(shared, NAME("ClusterId")).integer, 7);
    assert_int_equal(ad_plain_value(shared, NAME("QDate")).integer, 1000);
    submission_free(&submission);
}

static void unlike_jobs_share_what_they_can(void **state)
{
    (void)state;
    struct submission submission = submitted(
        "arguments = $(Row)\nrequest_memory = $(size)\nqueue 2 size in (1G 2G 1G 2G)", NULL);
    assert_ptr_equal(parent_of(&submission, 2), parent_of(&submission, 3));
    assert_int_equal(layer_size(parent_of(&submission, 2)), 1);
    const struct ad *large = ad_parent(parent_of(&submission, 2));
    assert_int_equal(layer_size(large), 1);
    assert_ptr_equal(ad_parent(parent_of(&submission, 6)), large);
    assert_ptr_equal(ad_parent(large), parent_of(&submission, 0));
    assert_ptr_equal(ad_parent(parent_of(&submission, 4)), parent_of(&submission, 0));
    assert_int_equal(submission.clauses.count, 5);
    submission_free(&submission);
}

static void clauses_make_up_the_requirements(void **state)
{
    (void)state;
    struct submission submission =
        submitted("requirements = A||B\nrequest_gpus = $(n)\ngpus_minimum_memory = 1G\n"
                  "transfer_input_files = http://x/y\ndeferral_time = 5\nqueue n in (0 1 0)",
                  NULL);
    assert_int_equal(submission.jobs.count, 3);
    ARRAY_EACH (job, submission.jobs) {
        struct text joined = {0};
        for (size_t i = 0; i < job->clause_count; i++) {
            text_format(&joined, "%s%s", i ? " && " : "",
                        submission.clauses.items[job->first_clause + i].text);
        }
        struct text whole = {0};
        attribute_unparse(ad_find(job->ad, NAME("Requirements")), &whole);
        assert_string_equal(text_string(&joined), text_string(&whole));
        text_free(&joined);
        text_free(&whole);
    }
    const struct requirement_clause *clauses = submission.clauses.items;
    assert_false(clauses[0].added);
    assert_int_equal(clauses[0].origin.where.line, 10);
    assert_true(clauses[2].added);
    assert_string_equal(clauses[2].setting, "OPSYS");
    assert_int_equal(clauses[2].origin.kind, ORIGIN_FACT);
    submission_free(&submission);
}

static void an_override_precedes_every_queue_statement(void **state)
{
    (void)state;
    struct submission submission =
        submitted("request_cpus = 2\nqueue\nrequest_cpus = 3\nqueue", "request_cpus=8");
    assert_int_equal(submission.jobs.count, 2);
    ARRAY_EACH (job, submission.jobs) {
        assert_int_equal(ad_plain_value(job->ad, NAME("RequestCpus")).integer, 8);
    }
    submission_free(&submission);
}

static void a_new_executable_stays_in_the_cluster(void **state)
{
    (void)state;
    struct submission submission = submitted("queue\nexecutable = other\n  queue", NULL);
    assert_int_equal(ad_plain_value(parent_of(&submission, 1), NAME("ClusterId")).integer, 7);
    assert_int_equal(ad_plain_value(ARRAY_LAST(submission.jobs).ad, NAME("ProcId")).integer, 1);
    submission_free(&submission);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(like_jobs_share_one_ad),
        cmocka_unit_test(unlike_jobs_share_what_they_can),
        cmocka_unit_test(clauses_make_up_the_requirements),
        cmocka_unit_test(an_override_precedes_every_queue_statement),
        cmocka_unit_test(a_new_executable_stays_in_the_cluster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
