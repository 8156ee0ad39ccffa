/* The report's data, held against the other commands. tests/page drives the page itself. */
#include "tests/support/runs.h"

#include <unistd.h>

#define PAGE(...) page_of(FLOCKSIM("run", "--in-process", "--html", "-", __VA_ARGS__))
#define SIDE(...) member(data_of(PAGE(__VA_ARGS__)), "sides.0")

static const char DATA_START[] = "<script id=\"data\" type=\"application/json\">";

static const char *page_of(struct outcome outcome)
{
    assert_status(outcome, 0);
    assert_int_equal(strncmp(outcome.output, "<!doctype html>", strlen("<!doctype html>")), 0);
    return outcome.output;
}

/* It reads up to the first `<`, so any that is left in the data fails the test. */
static json_t *data_of(const char *page)
{
    assert_contains(page, DATA_START);
    const char *start = strstr(page, DATA_START) + strlen(DATA_START);
    return parse_json(formatted("%.*s", (int)strcspn(start, "<"), start));
}

static const char *story_in(json_t *side, json_t *job)
{
    struct text text = {0};
    json_t *places = member(job, "1.lines");
    for (size_t i = 0; i < json_array_size(places); i++) {
        size_t place = (size_t)json_integer_value(json_array_get(places, i));
        text_format(&text, "%s%s", i ? "\n" : "",
                    json_string_value(json_array_get(member(side, "lines"), place)));
    }
    const char *story = formatted("%s%s", text_string(&text), text_at(side, "caveats"));
    text_free(&text);
    return story;
}

static void check_stories(const char *scenario, size_t samples)
{
    json_t *side = SIDE(scenario);
    json_t *jobs = member(side, "jobs");
    size_t count = json_array_size(jobs);
    assert_int_equal(count, json_array_size(member(RUN(scenario), "jobs")));
    for (size_t i = 0; i < samples; i++) {
        json_t *job = json_array_get(jobs, i * (count - 1) / (samples - 1));
        assert_string_equal(story_in(side, job),
                            FLOCKSIM("why", scenario, text_at(job, "0")).output);
    }
}

static void each_story_is_that_of_the_command(void **state)
{
    (void)state;
    check_stories("two-countries-flocked", 5);
    check_stories("had-split-brain", 9);
    check_stories("had-failover", 6);
    check_stories("protect-group", 14);
    check_stories("offline-first", 3);
}

static void so_is_that_of_a_pool_at_work(void **state)
{
    (void)state;
    check_stories(
        scenario_file(ONE_POOL
                      "  - {name: near.example, realm: A, daemons: [startd], cpus: 2}\n"
                      "  - {name: far.example, realm: B, daemons: [startd], cpus: 2}\n"
                      "until: 12m\n"
                      "assumed: [The link is a guess.]\n"
                      "links: [{between: [A, B], latency: 20ms, bandwidth: 10MB/s}]\n"
                      "events:\n"
                      "  - {at: 5m, crash: near.example}\n"
                      "  - {at: 7m, crash: submit.example}\n"
                      "  - {at: 8m, start: submit.example}\n"
                      "jobs:\n"
                      "  - {runtime: 2h, running: {host: near.example, for: 1h}, submit: queue}\n"
                      "  - {runtime: 2m, keep_idle: 2, transfer: 100MB, submit: queue}\n"
                      "  - {runtime: 9m, submit: \"hold = true\\nqueue\"}\n"
                      "  - runtime: 9m\n"
                      "    submit: |\n"
                      "      periodic_remove = time() - QDate > 100\n"
                      "      queue 2\n"),
        14);
}

static void the_diagnosis_and_summary_are_those_of_the_commands(void **state)
{
    (void)state;
    json_t *side = SIDE("rank-memory", "--seed", "7", "--set-job", "rank=Memory + 1");
    struct outcome run =
        FLOCKSIM("run", "rank-memory", "--seed", "7", "--set-job", "rank=Memory + 1");
    json_t *why = outcome_json(
        FLOCKSIM("why", "rank-memory", "--json", "--seed", "7", "--set-job", "rank=Memory + 1"));
    assert_string_equal(text_at(side, "summary"), run.output);
    assert_true(json_equal(member(side, "diagnosis"), why));
    assert_true(json_equal(member(side, "flags"),
                           parse_json("[\"--seed\", \"7\", \"--set-job\", \"rank=Memory + 1\"]")));
}

static const char *spans_of(json_t *side, const char *state)
{
    const char *text = "";
    for (size_t i = 0; i < json_array_size(member(side, "spans")); i++) {
        json_t *span = member(side, formatted("spans.%zu", i));
        json_t *end = member(span, "3");
        if (strcmp(text_at(span, "1"), state) == 0) {
            text = formatted("%s%s %.0f to %.0f;", text,
                             text_at(side, formatted("nodes.%.0f.name", number_at(span, "0"))),
                             number_at(span, "2"), json_is_null(end) ? -1 : json_number_value(end));
        }
    }
    return text;
}

static void a_failover_is_a_moment(void **state)
{
    (void)state;
    json_t *side = SIDE("had-failover");
    json_t *backup = member(RUN("had-failover"), "leaders.1");
    assert_string_equal(spans_of(side, "down"), "cm1.example 720 to 1500;");
    assert_contains(spans_of(side, "negotiating"),
                    formatted("cm2.example %.0f to %.0f;", number_at(backup, "start"),
                              number_at(backup, "end")));
    json_t *moment = member(side, "moments.1");
    assert_string_equal(text_at(moment, "title"), "Failover to cm2.example");
    assert_true(number_at(moment, "from") < 720);
    assert_true(number_at(moment, "to") > number_at(backup, "start"));
    assert_contains(text_at(moment, "text"), "until then the pool has none");
}

static void a_split_brain_is_told_as_two_negotiators(void **state)
{
    (void)state;
    json_t *moment = member(SIDE("had-split-brain"), "moments.0");
    assert_string_equal(text_at(moment, "title"), "Link cut");
    assert_contains(text_at(moment, "text"), "cm2.b.example starts its negotiator");
    assert_contains(text_at(moment, "text"), "while cm1.a.example runs one too.");
}

static void the_queue_counts_jobs_whose_claims_go_unanswered(void **state)
{
    (void)state;
    json_t *side = SIDE("had-split-brain", "--until", "30m");
    assert_string_equal(text_at(side, "nodes.3.name"), "submit.b.example");
    assert_int_equal(json_array_size(member(side, "nodes.3.idle")), 1);
    assert_true(number_at(side, "nodes.3.idle.0.1") == 4);
}

static void users_text_cannot_end_the_data(void **state)
{
    (void)state;
    json_t *side = SIDE(scenario_file(ONE_POOL "title: \"</script><!--<script>\"\n"));
    assert_string_equal(text_at(side, "title"), "</script><!--<script>");
}

static void both_drivers_write_one_page(void **state)
{
    (void)state;
    struct outcome outcome = FLOCKSIM("run", "had-failover", "--html", "report.html");
    assert_contains(outcome.output, "32 completed");
    assert_string_equal(read_file("report.html"), PAGE("had-failover"));
}

static void a_comparison_plays_both_sides_with_the_seed_of_the_first(void **state)
{
    (void)state;
    const char *other =
        scenario_file(formatted("%sseed: 9\n", FLOCKSIM("show", "rank-memory").output));
    struct outcome outcome = FLOCKSIM("compare", "rank-memory", other, "--seeds", "2", "--set",
                                      "NEGOTIATOR_PRE_JOB_RANK=0", "--html", "both.html");
    json_t *data = data_of(read_file("both.html"));
    assert_string_equal(text_at(data, "figures"), outcome.output);
    assert_string_equal(text_at(data, "sides.0.diagnosis.causes.0.code"), "pre-job-rank");
    assert_int_equal(json_array_size(member(data, "sides.1.diagnosis.causes")), 0);
    assert_string_equal(text_at(data, "sides.1.seed"), "1");
    assert_string_equal(text_at(data, "sides.1.flags.1"), "1");
}

static void a_comparison_that_fails_leaves_no_page(void **state)
{
    (void)state;
    struct outcome outcome =
        FLOCKSIM("compare", "rank-memory", "had-failover", "--json", "--html", "-");
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "only one of --json and --html");
    assert_status(FLOCKSIM("compare", "rank-memory", "had-failover", "--html", "no/such.html"), 2);
    assert_status(FLOCKSIM("compare", "rank-memory", "nothing", "--html", "failed.html"), 2);
    assert_int_equal(access(formatted("%s/failed.html", scratch_folder()), F_OK), -1);
}

static double core_seconds_in(json_t *load, int colouring)
{
    double tenths = 0;
    json_t *all = member(load, "series");
    for (size_t i = 0; i < json_array_size(all); i++) {
        json_t *steps = member(json_array_get(all, i), "3");
        for (size_t step = 0; step < json_array_size(steps); step++) {
            tenths += number_at(json_array_get(all, i), "1") == colouring
                          ? json_number_value(json_array_get(steps, step))
                          : 0;
        }
    }
    return tenths / 10 * number_at(load, "step");
}

/* In a comparison each side has half the room, so half as many jobs are enough to overfill it. */
static void a_large_run_is_summed_up_and_says_so(void **state)
{
    (void)state;
    const char *path = scenario_file(
        ONE_POOL "  - {name: \"a{1..61}.example\", realm: A, daemons: [startd], cpus: 4}\n"
                 "  - {name: \"b{1..60}.example\", realm: A, daemons: [startd], cpus: 2}\n"
                 "until: 2h\n"
                 "jobs: [{runtime: 1m, repeat: {every: 3m, times: 21}, submit: queue 1000}]\n");
    const char *page =
        page_of(FLOCKSIM("compare", path, "rank-memory", "--seeds", "1", "--html", "-"));
    assert_true(strlen(page) < 5000000);
    json_t *side = member(data_of(page), "sides.0");
    double busy = 0;
    json_t *runs = runs_where(RUN(path), ANY_BATCH, NULL, NULL);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        busy +=
            number_at(json_array_get(runs, i), "end") - number_at(json_array_get(runs, i), "start");
    }
    for (int colouring = 0; colouring < 4; colouring++) {
        assert_between(core_seconds_in(member(side, "load"), colouring), 0.998 * busy,
                       1.002 * busy);
    }
    double machines = 0;
    for (size_t i = 2; i < json_array_size(member(side, "nodes")); i++) {
        json_t *group = member(side, formatted("nodes.%zu", i));
        machines += number_at(group, "machines");
        assert_true(number_at(group, "cores") ==
                    number_at(group, "machines") * (text_at(group, "name")[0] == 'a' ? 4 : 2));
    }
    assert_true(machines == 121);
    const char *const parts[] = {"The 121 machines are drawn as", "messages: the first ones",
                                 "The 21000 runs are too many", "explains 2000 of the 21000 jobs"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        assert_contains(page, parts[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_story_is_that_of_the_command),
        cmocka_unit_test(so_is_that_of_a_pool_at_work),
        cmocka_unit_test(the_diagnosis_and_summary_are_those_of_the_commands),
        cmocka_unit_test(a_failover_is_a_moment),
        cmocka_unit_test(a_split_brain_is_told_as_two_negotiators),
        cmocka_unit_test(the_queue_counts_jobs_whose_claims_go_unanswered),
        cmocka_unit_test(users_text_cannot_end_the_data),
        cmocka_unit_test(both_drivers_write_one_page),
        cmocka_unit_test(a_comparison_plays_both_sides_with_the_seed_of_the_first),
        cmocka_unit_test(a_comparison_that_fails_leaves_no_page),
        cmocka_unit_test(a_large_run_is_summed_up_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
