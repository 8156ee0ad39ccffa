/* What `sweep` plays and prints. */
#include "sample.h"

static void every_combination_has_the_figures_that_compare_gives(void **state)
{
    (void)state;
    const char *site = write_site();
    json_t *sweep = outcome_json(FLOCKSIM("sweep", site, VARIED, "--seed", "7", "--json"));
    assert_int_equal(json_array_size(member(sweep, "runs")), VARIED_RUNS);
    assert_int_equal(json_array_size(member(sweep, "combinations")), 4);
    assert_int_equal(number_at(sweep, "runs.3.seed"), 8);
    assert_int_equal(number_at(sweep, "runs.3.figures.completed"), SAMPLE_JOBS);
    for (int i = 0; i < 4; i++) {
        json_t *combination = member(sweep, formatted("combinations.%d", i));
        const char *depth_first = i / 2 ? "true" : "false";
        const char *cpus = i % 2 ? "2" : "1";
        assert_string_equal(text_at(combination, "settings.NEGOTIATOR_DEPTH_FIRST"), depth_first);
        assert_string_equal(text_at(combination, "settings.job request_cpus"), cpus);
        json_t *comparison =
            outcome_json(FLOCKSIM("compare", site, "--seed", "7", "--seeds", "2", "--json", "--set",
                                  formatted("NEGOTIATOR_DEPTH_FIRST=%s", depth_first), "--set-job",
                                  formatted("request_cpus=%s", cpus)));
        assert_true(json_equal(member(combination, "figures"), member(comparison, "after")));
    }
}

static void the_table_is_the_same_on_any_number_of_processes(void **state)
{
    (void)state;
    const char *site = write_site();
    struct outcome alone = FLOCKSIM("sweep", site, VARIED, "--processes", "1");
    assert_status(alone, 0);
    assert_contains(alone.output, "4 combinations under seeds 1 to 2");
    assert_contains(alone.output, "s to ");
    assert_string_equal(FLOCKSIM("sweep", site, VARIED, "--processes", "5").output, alone.output);
    assert_int_equal(shell("test -z \"$(ls cache/flocksim)\""), 0);
}

static void spellings_of_one_knob_make_one_column(void **state)
{
    (void)state;
    json_t *sweep = outcome_json(FLOCKSIM("sweep", write_site(), "--seeds", "1", "--json", "--vary",
                                          "B:START=true", "--vary", " b:start = false ", "--vary",
                                          "B:START=true"));
    assert_int_equal(json_array_size(member(sweep, "runs")), 2);
    assert_true(number_at(sweep, "runs.0.figures.starts_in.B") > 0);
    assert_true(number_at(sweep, "runs.1.figures.starts_in.B") == 0);
}

static void a_knob_that_changes_nothing_is_pointed_out(void **state)
{
    (void)state;
    struct outcome sweep =
        FLOCKSIM("sweep", write_site(), "--seeds", "1", "--vary", "CLAIM_WORKLIF=0", "--vary",
                 "CLAIM_WORKLIF=9", "--vary", "B:START=true", "--vary", "B:START=false");
    assert_contains(sweep.output, "CLAIM_WORKLIF made no difference to any figure of any run. "
                                  "Did you mean CLAIM_WORKLIFE?");
    assert_lacks(sweep.output, "START made no");
    assert_contains(FLOCKSIM("sweep", write_site(), "--seeds", "1", "--vary", "A=1,2").errors,
                    "A takes only the one value \"1,2\"");
}

static void columns_can_be_chosen_and_a_wrong_name_loses_nothing(void **state)
{
    (void)state;
    const char *site = write_site();
    struct outcome wrong =
        FLOCKSIM("sweep", site, "--vary", "A:START=false", "--figure", "sharein.B");
    assert_status(wrong, 2);
    assert_contains(wrong.errors, "Did you mean \"share_in\"?");
    struct outcome right =
        FLOCKSIM("sweep", site, "--vary", "A:START=false", "--figure", "owner.ana.share_in.B");
    assert_status(right, 0);
    assert_contains(right.errors, "5 of 5 runs already played");
    assert_contains(right.output, "owner.ana.share_in.B\n  false    100%");
}

static void the_csv_has_a_row_for_each_run_and_no_formula(void **state)
{
    (void)state;
    struct outcome sweep = FLOCKSIM("sweep", write_site(), "--seeds", "1", "--csv", "-", "--vary",
                                    "NOTE==1+2", "--vary", "NOTE=-1.5", "--vary", "NOTE=-a,\"b\"");
    assert_status(sweep, 0);
    const char *heading = "run,NOTE,seed,status,error,submitted,started,";
    assert_memory_equal(sweep.output, heading, strlen(heading));
    assert_contains(sweep.output, "batch[0].mean_wait");
    assert_contains(sweep.output, "\n1,'=1+2,1,played,,8,8,");
    assert_contains(sweep.output, "\n2,-1.5,1,played,,8,8,");
    assert_contains(sweep.output, "\n3,\"'-a,\"\"b\"\"\",1,played,,8,8,");
}

static void a_value_that_does_not_load_stops_the_sweep_before_it_starts(void **state)
{
    (void)state;
    struct outcome sweep = FLOCKSIM("sweep", write_site(), "--vary", "START=true", "--vary",
                                    "START=(", "--results", "never");
    assert_status(sweep, 2);
    assert_contains(sweep.errors, "--vary 'START=('");
    assert_false(scratch_has("never"));
}

static void the_seed_may_choose_which_files_are_read(void **state)
{
    (void)state;
    const char *site = write_site();
    scratch_write("site/job.sub", "include : $RANDOM_CHOICE(one,two).sub\nqueue $(count)\n");
    scratch_write("site/one.sub", "count = 1\n");
    scratch_write("site/two.sub", "count = 2\n");
    json_t *sweep = outcome_json(FLOCKSIM("sweep", site, "--seeds", "8", "--json"));
    assert_int_equal(number_at(sweep, "combinations.0.figures.least.submitted"), 1);
    assert_int_equal(number_at(sweep, "combinations.0.figures.most.submitted"), 2);
}

static void mistakes_in_the_flags_are_named(void **state)
{
    (void)state;
    const char *site = write_site();
    const struct {
        const char *words[8];
        const char *message;
    } mistakes[] = {
        {{"sweep"}, "needs a SCENARIO"},
        {{"sweep", site, "--vary", "START"}, "--vary needs NAME=VALUE"},
        {{"sweep", site, "--vary-job", "=1"}, "--vary-job needs NAME=VALUE"},
        {{"sweep", site, "--processes", "0"}, "--processes needs a whole number"},
        {{"sweep", site, "--htcondor", "a", "--collect", "a"}, "do not go together"},
        {{"sweep", site, "--csv", "-", "--json"}, "cannot both"},
        {{"sweep", site, "--csv", "no/such.csv"}, "cannot write"},
        {{"sweep", site, "--only", "1"}, "--only needs --results"},
        {{"sweep", site, "--only", "6", "--results", "five"}, "from 1 to 5"},
        {{"sweep", site, "--results", site}, "cannot make the folder"},
        {{"sweep", "--collect", "site"}, "cannot read site/plan.json"},
        {{"sweep", "--collect", "site", "--seeds", "2"}, "--seeds needs a SCENARIO"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        struct outcome outcome = flocksim_wait(flocksim_start(mistakes[i].words));
        assert_status(outcome, 2);
        assert_contains(outcome.errors, mistakes[i].message);
    }
}

static void a_sweep_too_large_is_refused_however_large(void **state)
{
    (void)state;
    const char *words[300] = {"sweep", write_site()};
    for (int i = 0; i < 140; i++) {
        words[2 + 2 * i] = "--vary";
        words[3 + 2 * i] = formatted("KNOB%d=%d", i / 2, i);
    }
    struct outcome outcome = flocksim_wait(flocksim_start(words));
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "more than 100000 runs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_combination_has_the_figures_that_compare_gives),
        cmocka_unit_test(the_table_is_the_same_on_any_number_of_processes),
        cmocka_unit_test(spellings_of_one_knob_make_one_column),
        cmocka_unit_test(a_knob_that_changes_nothing_is_pointed_out),
        cmocka_unit_test(columns_can_be_chosen_and_a_wrong_name_loses_nothing),
        cmocka_unit_test(the_csv_has_a_row_for_each_run_and_no_formula),
        cmocka_unit_test(a_value_that_does_not_load_stops_the_sweep_before_it_starts),
        cmocka_unit_test(the_seed_may_choose_which_files_are_read),
        cmocka_unit_test(mistakes_in_the_flags_are_named),
        cmocka_unit_test(a_sweep_too_large_is_refused_however_large),
    };
    return cmocka_run_group_tests(tests, use_scratch_cache, NULL);
}
