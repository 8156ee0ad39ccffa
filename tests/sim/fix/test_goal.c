#include "fixing.h"

static const char SCENARIO[] =
    ONE_POOL "  - {name: near.example, realm: A, daemons: [startd], cpus: 4}\n"
             "  - {name: far.example, realm: B, daemons: [startd], cpus: 8}\n"
             "jobs:\n"
             "  - {owner: o'neil, runtime: 5m, submit: \"accounting_group = a.b\\nqueue 1\"}\n"
             "  - {at: 10m, owner: bo, runtime: 5m, submit: queue 1}\n";

static void a_goal_that_holds_needs_no_fix(void **state)
{
    (void)state;
    const char *const goals[] = {
        "submitted == 2 && started == 2 && completed == 2 && unfinished == 0 && starts == 2",
        "Share_In.a == 1 && starts_in[\"B\"] == 0 && starts_on[\"near.example\"] == 2",
        "owner[\"o'neil\"].share == 0.5 && batch[1].starts / starts == 0.5",
        "group.a.starts == 1 && group[\"a.b\"].starts_in.A == 1 && from.A.submitted == 2",
        "usage >= 600 && usage < 610 && owner.bo.usage_share == 0.5",
        "max({longest_wait, median_wait}) < 60",
        "evictions + lost_runs + lost_work + drains + drain_idle + stalled + second_best == 0",
    };
    for (size_t i = 0; i < COUNT_OF(goals); i++) {
        assert_true(
            json_is_true(member(FIX(scenario_file(SCENARIO), "--goal", goals[i]), "already_met")));
    }
}

static void a_realm_in_the_goal_moves_only_the_jobs_that_it_names(void **state)
{
    (void)state;
    json_t *best = best_fix(FIX(scenario_file(SCENARIO), "--goal", "owner.bo.share_in.B == 1"));
    assert_string_equal(lines_of(best),
                        "requirements = TARGET.Realm == \"B\" || time() - QDate > 120\n");
    json_t *result = RUN("fixed.yaml");
    assert_int_equal(count_runs(result, 0, "realm", "A"), 1);
    assert_int_equal(count_runs(result, 1, "realm", "B"), 1);
}

static void a_realm_that_is_not_advertised_is_not_used(void **state)
{
    (void)state;
    const char *path = scenario_file(formatted("%sadvertise_realm: false\n", SCENARIO));
    struct outcome outcome = FLOCKSIM("fix", path, "--goal", "share_in.B == 1", "--json");
    assert_status(outcome, 1);
    assert_lacks(outcome.output, "Realm");
    assert_int_equal(json_array_size(member(parse_json(outcome.output), "fixes")), 0);
}

static void mistakes_in_a_goal_are_named(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"longest_wiat < 5", "Did you mean \"longest_wait\"?"},
        {"share_in.NORTH > 0", "It has A, B."},
        {"group.physics.evictions == 0", "group has no figure \"physics\""},
        {"batch[2].starts > 0", "from batch[0] to batch[1]"},
        {"batch[-1].starts > 0", "--goal"},
        {"batch[starts].starts > 0", "spell out"},
        {"owner.bo > 0", "owner.bo is not one figure"},
        {"starts.a.b.c.d.e.f > 0", "starts has no figure"},
        {"longest_wait", "must be true or false"},
        {"longest_wait < \"5m\"", "Times are in seconds"},
        {"starts >", "--goal"},
        {"", "--goal"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome =
            FLOCKSIM("fix", scenario_file(SCENARIO), "--seeds", "1", "--goal", cases[i][0]);
        assert_status(outcome, 2);
        assert_contains(outcome.errors, cases[i][1]);
    }
}

static void wrong_flags_are_refused(void **state)
{
    (void)state;
    assert_contains(FLOCKSIM("fix", "rank-memory", "--who", "me").errors, "user or admin");
    assert_contains(FLOCKSIM("fix", "rank-memory", "--seeds", "0").errors, "from 1 to 1000");
    assert_status(FLOCKSIM("fix", "rank-memory", "--json", "--write", "-"), 2);
    assert_status(FLOCKSIM("fix", "rank-memory", "--write", "no/such/folder.yaml"), 2);
    assert_status(FLOCKSIM("fix", "no-such-scenario"), 2);
}

static void every_figure_is_documented(void **state)
{
    (void)state;
    const char *page = read_file(FLOCKSIM_SOURCE "/docs/fix.md");
    const char *name = NULL;
    json_t *figure = NULL;
    json_t *figures = member(FIX("rank-memory"), "fixes.0.after.most");
    json_object_foreach (figures, name, figure) {
        assert_contains(page, formatted("`%s", name));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_goal_that_holds_needs_no_fix),
        cmocka_unit_test(a_realm_in_the_goal_moves_only_the_jobs_that_it_names),
        cmocka_unit_test(a_realm_that_is_not_advertised_is_not_used),
        cmocka_unit_test(mistakes_in_a_goal_are_named),
        cmocka_unit_test(wrong_flags_are_refused),
        cmocka_unit_test(every_figure_is_documented),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
