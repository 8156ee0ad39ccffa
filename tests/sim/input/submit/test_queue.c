/* Every form of the queue statement. The expected values are condor_submit 25.7.2's. */
#include "jobs.h"

static int write_files(void **state)
{
    (void)state;
    scratch_write("items.txt", "\xef\xbb\xbf"
                               "a 1\r\nb, 2, 3");
    scratch_write("table.csv", "x,y\none two,2\nthree, 4\n");
    scratch_write("in/b.dat", "");
    scratch_write("in/a.dat", "");
    scratch_write("in/c.dat/keep", "");
    return 0;
}

static void counts_are_expressions(void **state)
{
    (void)state;
    static const struct example EXAMPLES[] = {
        {"queue 1 + 2", "ProcId", "0;1;2", NULL},
        {"n = 2\nqueue $(n)", "ProcId", "0;1", NULL},
        {"queue 2.7", "ProcId", "0;1", NULL},
        {"queue (1 + 1) x in (a)", "ProcId", "0;1", NULL},
        {"queue 0 x in (a b)", "ProcId", "0;1", NULL},
        {"+V = \"$(Row).$(Step)\"\nqueue 2 in (a b)", "V", "\"0.0\";\"0.1\";\"1.0\";\"1.1\"", NULL},
    };
    check_examples(EXAMPLES, COUNT_OF(EXAMPLES));
}

static void lists_and_slices_select_items(void **state)
{
    (void)state;
    static const struct example EXAMPLES[] = {
        {"+V = $(x)\nqueue x in a, b c", "V", "a;b;c", NULL},
        {"+V = $(x)\nqueue x in (a\nb c\n# none\n)", "V", "a;b;c", NULL},
        {"+V = $(x)\nqueue x in [1:] (a b c)", "V", "b;c", NULL},
        {"+V = $(x)\nqueue x in [:-1] a b c", "V", "a;b", NULL},
        {"+V = $(x)\nqueue x in [::2](a b c)", "V", "a;c", NULL},
        {"+V = $(x)\nqueue x in [1:9:2] (a b c d)", "V", "b;d", NULL},
        {"+V = $(ItemIndex)\nqueue in [1:] (a b c)", "V", "1;2", NULL},
    };
    check_examples(EXAMPLES, COUNT_OF(EXAMPLES));
}

static void lines_are_split_among_variables(void **state)
{
    (void)state;
    static const struct example EXAMPLES[] = {
        {"+V = \"$(x)|$(y)\"\nqueue x, y from items.txt", "V", "\"a|1\";\"b|2, 3\"", NULL},
        {"+V = \"$(x)|$(y)\"\nqueue x, y from [1:] items.txt", "V", "\"b|2, 3\"", NULL},
        {"+V = \"$(x)|$(y)\"\nqueue x, y from (a b c)", "V", "\"a|b c\"", NULL},
        {"+V = \"$(x)|$(y)\"\nqueue x, y from (\na\n\nb,,c\n)", "V", "\"a|\";\"a|\";\"b|,c\"",
         NULL},
        {"+V = \"$(x)|$(y)\"\nqueue x, y from table(header=none, sep=;) (\na b;c\n)", "V",
         "\"a b|c\"", NULL},
        {"+V = \"$(x)|$(y)\"\nqueue from table table.csv", "V", "\"one two|2\";\"three|4\"", NULL},
        {"queue request_memory in (1G 2G)", "RequestMemory", "1024;2048", NULL},
    };
    check_examples(EXAMPLES, COUNT_OF(EXAMPLES));
}

static void patterns_match_names(void **state)
{
    (void)state;
    static const struct example EXAMPLES[] = {
        {"+V = \"$(x)\"\nqueue x matching in/*.dat", "V", "\"in/a.dat\";\"in/b.dat\";\"in/c.dat/\"",
         NULL},
        {"+V = \"$(x)\"\nqueue x matching files in/*.dat", "V", "\"in/a.dat\";\"in/b.dat\"", NULL},
        {"+V = \"$(x)\"\nqueue x matching dirs in/*", "V", "\"in/c.dat/\"", NULL},
        {"+V = \"$(x)\"\nqueue x matching in/b* in/[ab]*", "V", "\"in/b.dat\";\"in/a.dat\"", NULL},
        {"+V = \"$(x)\"\nqueue x matching [1:] files in/*", "V", "\"in/b.dat\"", NULL},
    };
    check_examples(EXAMPLES, COUNT_OF(EXAMPLES));
}

static void later_jobs_inherit_from_the_first(void **state)
{
    (void)state;
    static const struct example EXAMPLES[] = {
        {"request_cpus = 2\nqueue\nrequest_cpus = 4\nqueue\nrequest_cpus =\nqueue", "RequestCpus",
         "2;4;2", NULL},
        {"rank = Mips\nqueue\nrank =\nqueue", "Rank", "Mips;0.0", NULL},
        {"hold = $(Process) == 1\nqueue 3", "JobStatus", "1;5;1", NULL},
        {"arguments = $(x)\nqueue x in (a b a)", "Args", "\"a\";\"b\";\"a\"", NULL},
        {"queue 2\nexecutable = /bin/sh\nqueue", "ClusterId", "1;1;2", NULL},
        {"queue 2\nexecutable = /bin/sh\nqueue", "ProcId", "0;1;0", NULL},
    };
    check_examples(EXAMPLES, COUNT_OF(EXAMPLES));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_expressions),
        cmocka_unit_test(lists_and_slices_select_items),
        cmocka_unit_test(lines_are_split_among_variables),
        cmocka_unit_test(patterns_match_names),
        cmocka_unit_test(later_jobs_inherit_from_the_first),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
