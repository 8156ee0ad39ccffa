/* Mistakes and unmodelled commands: each is reported at its place, with its cause. */
#include "jobs.h"

struct message {
    const char *lines; /* From line 2. */
    const char *place;
    const char *words;
};

static void check_messages(const struct message *messages, size_t count, int status)
{
    for (const struct message *message = messages; message < messages + count; message++) {
        struct outcome outcome = run_lines(message->lines, NULL);
        assert_contains(outcome.errors, message->words);
        assert_contains(outcome.errors, formatted("job.sub:%s: %s: ", message->place,
                                                  status ? "error" : "warning"));
        assert_status(outcome, status);
    }
}

static void bad_commands_are_refused(void **state)
{
    (void)state;
    static const struct message MESSAGES[] = {
        {"request_memory 4G\nqueue", "2:1", "Did you mean `request_memory = 4G`?"},
        {"rank: Mips\nqueue", "2:1", "Did you mean `rank = Mips`?"},
        {"request_memory = 2GiB\nqueue", "2:19", "Write a size such as 512M"},
        {"request_memory = 99999999999999T\nqueue", "2:32", "request_memory"},
        {"requirements = Site = 1\nqueue", "2:21", "requirements: "},
        {"n = 1 +\nrank = $(n)\nqueue", "3:8", "rank comes to `1 +`"},
        {"requirements = Requirements && A\nqueue", "2:16", "write $(requirements)"},
        {"priority = high\nqueue", "2:12", "priority must be a whole number, not `high`"},
        {"hold = yes\nqueue", "2:8", "hold must be true or false"},
        {"universe = vanila\nqueue", "2:12", "Did you mean vanilla?"},
        {"universe = docker\nqueue", "2:12", "needs an image"},
        {"universe = parallel\nqueue", "2:12", "machine_count"},
        {"concurrency_limits = a.b.c\nqueue", "2:22", "`a.b.c` is not a concurrency limit"},
        {"arguments = \"a\nqueue", "2:13", "do not pair up"},
        {"should_transfer_files = NO\ntransfer_input_files = a\nqueue", "3:24",
         "needs file transfer"},
        {"should_transfer_files = NO\nwhen_to_transfer_output = ON_EXIT\nqueue", "2:25",
         "does not go with"},
        {"request_cpus = $(x)\nqueue x in (1 2 +)", "2:16", "request_cpus comes to `+`"},
    };
    check_messages(MESSAGES, COUNT_OF(MESSAGES), 2);
}

static void bad_queue_statements_are_refused(void **state)
{
    (void)state;
    scratch_write("queues.sub", "queue\n");
    static const struct message MESSAGES[] = {
        {"qeue 3", "2:1", "Did you mean `queue`?"},
        {"queue many", "2:1", "not `many`"},
        {"queue -1", "2:1", "cannot be negative"},
        {"queue 1000001", "2:1", "at most 1000000 jobs"},
        {"queue 9223372036854775807 in (a b)", "2:1", "at most 1000000 jobs"},
        {"queue 2\nqueue 999999", "3:1", "at most 1000000 jobs"},
        {"queue file_1 in (a)", "2:1", "write file1"},
        {"queue x in [::0] (a)", "2:1", "not a slice"},
        {"queue x from (\na", "2:1", "never closed"},
        {"queue x from absent.txt", "2:1", "cannot read absent.txt"},
        {"queue x from ls *.dat |", "2:1", "never runs a command"},
        {"queue x from /dev/zero", "2:1", "not a regular file"},
        {"if true\nqueue\nendif", "3:1", "cannot stand inside 'if'"},
        {"queue x from -", "2:1", "never runs a command"},
        {"queue from table (\na b,c\n1,2\n)", "3:1", "`a b` cannot name a column"},
        {"use strict : true\nqueue matching none*", "3:1", "nothing matches"},
    };
    check_messages(MESSAGES, COUNT_OF(MESSAGES), 2);
    assert_contains(run_lines("include : queues.sub", NULL).errors,
                    "queues.sub:1:1: error: a queue statement must stand in");
}

static void unmodelled_commands_earn_warnings(void **state)
{
    (void)state;
    static const struct message MESSAGES[] = {
        {"periodic_vacate = NumJobStarts > 1\nqueue", "2:19", "periodic_vacate is not modelled"},
        {"+OnExitHold = true\nqueue", "2:15", "OnExitHold is not modelled"},
        {"queue\nmax_retries = 2\nqueue", "3:15", "max_retries is not modelled"},
        {"max_idle = 5\nqueue", "2:12", "every job is queued at once"},
        {"cron_hour = 3\nqueue", "2:13", "cron_hour is not modelled"},
        {"universe = local\nqueue", "2:12", "this universe is not modelled"},
        {"request_memory = 1G, 2G\nqueue", "2:18", "only the first size"},
        {"retry_request_memory = 2G\nqueue", "2:24", "is not modelled"},
    };
    check_messages(MESSAGES, COUNT_OF(MESSAGES), 0);
}

static void likely_slips_earn_warnings(void **state)
{
    (void)state;
    static const struct message MESSAGES[] = {
        {"requst_memory = 4G\nqueue", "2:17", "did you mean request_memory?"},
        {"request_gpu = 1\nqueue", "2:15", "did you mean request_gpus?"},
        {"SUBMIT.rank = 1\nqueue", "2:15", "leave out the prefix"},
        {"request_gpu_memory = 4G\nqueue", "2:22", "write gpus_minimum_memory"},
        {"flock_to = cm\nqueue", "2:12", "+FlockTo"},
        {"gpus_minimum_memory = 4G\nqueue", "2:23", "without request_gpus"},
        {"queue\nrank = Mips", "3:8", "no job is queued after it"},
        {"requirements = A\n+Requirements = B\nqueue", "2:16", "+Requirements replaces it"},
        {"queue 0", "2:1", "takes a count of 0 for 1"},
        {"queue x from (\na\n\n)", "2:1", "blank line"},
        {"queue matching none*", "2:1", "queues no job"},
    };
    check_messages(MESSAGES, COUNT_OF(MESSAGES), 0);
}

static void harmless_lines_earn_none(void **state)
{
    (void)state;
    struct outcome outcome = run_lines("periodic_hold = false\non_exit_remove = true\n"
                                       "universe = container\ncontainer_image = x.sif\n"
                                       "ranks = Mips\nrank = $(ranks)\nqueue 2",
                                       NULL);
    assert_status(outcome, 0);
    assert_string_equal(outcome.errors, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_commands_are_refused),
        cmocka_unit_test(bad_queue_statements_are_refused),
        cmocka_unit_test(unmodelled_commands_earn_warnings),
        cmocka_unit_test(likely_slips_earn_warnings),
        cmocka_unit_test(harmless_lines_earn_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
