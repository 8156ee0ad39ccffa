/* Holds the emulator against recordings of real HTCondor. tests/reference/README.md explains the
 * method. A run's facts are a JSON object of numbers; a list of runs is an array of those. */
#include "tests/support/testing.h"

#include "sim/input/scenario/scenario.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>

#define POOLS FLOCKSIM_SOURCE "/tests/reference/pools/"

#define SEED_COUNT 41
/* How often a faithful emulator may fail one fact at one end. */
#define FALSE_ALARM_CHANCE 0.002
#define TIME_SLACK_S 10
/* Starts that are no further apart than this come from one negotiation cycle... */
#define ONE_CYCLE_S 10
/* ...which the load on the recording machine can stretch by this much. */
#define ONE_CYCLE_SLACK_S 3
/* Where claims race over a link, each far machine may get one start more or fewer. */
#define RACE_SLACK_STARTS 3

/* ---- Facts ---- */

static json_t *list_in(const json_t *object, const char *key)
{
    json_t *list = json_object_get(object, key);
    assert_true(json_is_array(list));
    return list;
}

static double number_in(const json_t *object, const char *key)
{
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static const char *string_in(const json_t *object, const char *key)
{
    assert_true(json_is_string(json_object_get(object, key)));
    return json_string_value(json_object_get(object, key));
}

/* Adds to a fact, which starts at 0, and returns its new value. */
PRINTF_LIKE(3, 4) static double add_fact(json_t *facts, double amount, const char *format, ...)
{
    char name[300];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    double total = json_number_value(json_object_get(facts, name)) + amount;
    json_object_set_new(facts, name, json_real(total));
    return total;
}

/* Ties among the hosts of one entry are arbitrary, so a fact names the entry. */
static const char *entry_of(const struct scenario *scenario, const json_t *with_host)
{
    const struct scenario_host *host = scenario_find_host(scenario, string_in(with_host, "host"));
    assert_non_null(host);
    return host ? host->pattern : "";
}

static double first_submission_s(const struct scenario *scenario, size_t batch)
{
    vtime_us first_us = VTIME_NEVER;
    ARRAY_EACH (submission, scenario->submissions) {
        if (submission->batch == batch) {
            first_us = vtime_earlier(first_us, submission->at_us);
        }
    }
    return vtime_seconds(first_us);
}

/* Halves go to the even tenth. */
static double to_tenths(double seconds)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.1f", seconds);
    return strtod(digits, NULL);
}

static void add_batch_facts(json_t *facts, const struct scenario *scenario, size_t batch,
                            const json_t *jobs)
{
    json_t *runs = json_array();
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (jobs, i, item) {
        if (number_in(item, "batch") == (double)batch) {
            json_array_extend(runs, list_in(item, "runs"));
        }
    }
    json_t *starts_by_host = json_object();
    double submitted_s = first_submission_s(scenario, batch);
    double shortest_wait_s = INFINITY;
    double longest_wait_s = -INFINITY;
    json_array_foreach (runs, i, item) {
        const char *entry = entry_of(scenario, item);
        add_fact(facts, 1, "batch %zu: starts on %s", batch, entry);
        add_fact(facts, 1, "batch %zu: %s", batch, string_in(item, "outcome"));
        if (add_fact(starts_by_host, 1, "%s", string_in(item, "host")) == 1) {
            add_fact(facts, 1, "batch %zu: machines used of %s", batch, entry);
        }
        shortest_wait_s = fmin(shortest_wait_s, number_in(item, "start") - submitted_s);
        longest_wait_s = fmax(longest_wait_s, number_in(item, "start") - submitted_s);
    }
    if (add_fact(facts, (double)json_array_size(runs), "batch %zu: starts", batch) > 0) {
        add_fact(facts, shortest_wait_s, "batch %zu: wait to first start (s)", batch);
        add_fact(facts, to_tenths(longest_wait_s - shortest_wait_s),
                 "batch %zu: first to last start (s)", batch);
    }
    json_decref(starts_by_host);
    json_decref(runs);
}

static json_t *facts_of(const struct scenario *scenario, const json_t *result)
{
    json_t *facts = json_object();
    for (size_t batch = 0; batch < scenario->batches.count; batch++) {
        add_batch_facts(facts, scenario, batch, list_in(result, "jobs"));
    }
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (list_in(result, "drains"), i, item) {
        add_fact(facts, 1, "drains of %s", entry_of(scenario, item));
    }
    json_array_foreach (list_in(result, "leaders"), i, item) {
        const char *host = string_in(item, "host");
        double term = add_fact(facts, 1, "%s: terms as negotiator", host) - 1;
        add_fact(facts, fmax(0, number_in(item, "start")), "%s: term %g starts (s)", host, term);
        if (!json_is_null(json_object_get(item, "end"))) {
            add_fact(facts, number_in(item, "end"), "%s: term %g ends (s)", host, term);
        }
    }
    return facts;
}

/* ---- Comparing ---- */

typedef ARRAY(double) number_list;

static int compare_numbers(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

static bool is_time(const char *fact)
{
    return strstr(fact, " (s)") != NULL;
}

/* In rising order. A run that lacks a count has 0 of it; one that lacks a time has no say. */
static number_list values_of(const json_t *runs, const char *fact)
{
    number_list values = {0};
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *value = json_object_get(json_array_get(runs, i), fact);
        if (value || !is_time(fact)) {
            ARRAY_PUSH(values, json_number_value(value));
        }
    }
    ARRAY_SORT(values, compare_numbers);
    return values;
}

static double slack_for(const char *fact, double highest_real, bool claims_race)
{
    if (!is_time(fact)) {
        return claims_race && strstr(fact, "starts on") ? RACE_SLACK_STARTS : 0;
    }
    bool one_cycle = strstr(fact, "first to last") && highest_real <= ONE_CYCLE_S;
    return one_cycle ? ONE_CYCLE_SLACK_S : TIME_SLACK_S;
}

/* Returns a line if the fact differs, and otherwise "". */
static const char *compare_fact(const char *fact, const json_t *real_runs,
                                const json_t *emulated_runs, bool claims_race)
{
    number_list real = values_of(real_runs, fact);
    number_list emulated = values_of(emulated_runs, fact);
    const char *line = "";
    if (real.count && emulated.count) { /* A time that one side lacks shows in some count. */
        /* All n real runs fall in a tail that holds a share p of ours with chance p^n. */
        double tail_share = fmin(0.5, pow(FALSE_ALARM_CHANCE, 1.0 / (double)real.count));
        size_t tail = (size_t)(tail_share * (double)(emulated.count - 1));
        double low = emulated.items[tail];
        double high = emulated.items[emulated.count - 1 - tail];
        double slack = slack_for(fact, ARRAY_LAST(real), claims_race);
        if (high < real.items[0] - slack || low > ARRAY_LAST(real) + slack) {
            line = formatted("%s: real %g..%g, emulated %g..%g\n", fact, real.items[0],
                             ARRAY_LAST(real), low, high);
        }
    }
    ARRAY_FREE(real);
    ARRAY_FREE(emulated);
    return line;
}

/* One line for each fact that differs. */
static const char *compare_runs(const json_t *real, const json_t *emulated, bool claims_race)
{
    json_t *every_fact = json_object();
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (real, i, item) {
        json_object_update(every_fact, item);
    }
    json_array_foreach (emulated, i, item) {
        json_object_update(every_fact, item);
    }
    const char *lines = "";
    const char *fact = NULL;
    json_object_foreach (every_fact, fact, item) {
        lines = formatted("%s%s", lines, compare_fact(fact, real, emulated, claims_race));
    }
    json_decref(every_fact);
    return lines;
}

/* Plays the scenario, with one more flag and its value unless those are NULL. */
static const char *differences(const char *name, const char *flag, const char *value)
{
    const char *path = formatted(POOLS "%s.yaml", name);
    struct error error;
    struct scenario *scenario = scenario_load(path, &(struct scenario_overrides){0}, &error);
    if (!scenario) {
        return formatted("%s\n", error.message);
    }
    json_t *recordings = parse_json_lines(read_file(formatted(POOLS "%s.recorded.jsonl", name)));
    assert_true(json_array_size(recordings) >= 2);
    json_t *real = json_array();
    for (size_t i = 0; i < json_array_size(recordings); i++) {
        json_array_append_new(real, facts_of(scenario, json_array_get(recordings, i)));
    }
    json_t *emulated = json_array();
    for (int seed = 1; seed <= SEED_COUNT; seed++) {
        json_t *result = outcome_json(FLOCKSIM("run", path, "--json", "--in-process", "--seed",
                                               formatted("%d", seed), flag, value));
        json_array_append_new(emulated, facts_of(scenario, result));
    }
    const char *lines = compare_runs(real, emulated, strstr(name, "near-side") != NULL);
    json_decref(real);
    json_decref(emulated);
    scenario_destroy(scenario);
    return lines;
}

/* ---- Tests ---- */

static void agrees_with_real_htcondor(void **state)
{
    const char *lines = differences(*state, NULL, NULL);
    if (lines[0]) {
        fputs(lines, stderr);
        fail();
    }
}

static void a_changed_placement_is_caught(void **state)
{
    (void)state;
    assert_contains(differences("pool-rank-decides", "--set-job", "rank=-mips"),
                    "batch 0: starts on exec{1..3}.b.example: real 3..3, emulated 0..0");
}

/* `real_values` is a JSON array. The emulator gives 0, 1, ... 40 times `step`. */
static bool differs(const char *fact, const char *real_values, double step, bool claims_race)
{
    json_t *real = parse_json("[]");
    json_t *emulated = parse_json("[]");
    json_t *values = parse_json(real_values);
    for (size_t i = 0; i < json_array_size(values); i++) {
        json_array_append_new(real, json_pack("{sO}", fact, json_array_get(values, i)));
    }
    for (int i = 0; i < SEED_COUNT; i++) {
        json_array_append_new(emulated, json_pack("{sf}", fact, i * step));
    }
    return compare_runs(real, emulated, claims_race)[0] != '\0';
}

static void each_tolerance_ends_where_it_should(void **state)
{
    (void)state;
    static const struct {
        const char *fact;
        const char *within;
        const char *beyond;
        double step;
        bool claims_race;
    } CASES[] = {
        {"starts", "[0, 1]", "[1, 1]", 0, true},
        {"starts on X", "[0, 1]", "[1, 1]", 0, false},
        {"starts on X", "[3, 3]", "[4, 4]", 0, true},
        {"wait to first start (s)", "[10, 10]", "[10.1, 10.1]", 0, false},
        {"first to last start (s)", "[3, 10]", "[3.1, 10]", 0, false},
        {"first to last start (s)", "[10, 10.1]", "[10.1, 10.1]", 0, false},
        /* More real runs make the test sharper. */
        {"starts", "[39, 39]", "[40, 40]", 1, false},
        {"starts", "[32, 32, 32, 32]", "[33, 33, 33, 33]", 1, false},
        {"starts", "[8, 8, 8, 8]", "[7, 7, 7, 7]", 1, false},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_false(differs(CASES[i].fact, CASES[i].within, CASES[i].step, CASES[i].claims_race));
        assert_true(differs(CASES[i].fact, CASES[i].beyond, CASES[i].step, CASES[i].claims_race));
    }
}

/* An argument, such as `flock-*`, picks the cases to run. */
int main(int count, char **words)
{
    ARRAY(struct CMUnitTest) tests = {0};
    ARRAY_PUSH(tests, (struct CMUnitTest)cmocka_unit_test(each_tolerance_ends_where_it_should));
    ARRAY_PUSH(tests, (struct CMUnitTest)cmocka_unit_test(a_changed_placement_is_caught));
    glob_t found;
    assert_int_equal(glob(POOLS "*.yaml", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *file = found.gl_pathv[i] + strlen(POOLS);
        const char *name = formatted("%.*s", (int)(strlen(file) - strlen(".yaml")), file);
        ARRAY_PUSH(tests, (struct CMUnitTest){.name = name,
                                              .test_func = agrees_with_real_htcondor,
                                              .initial_state = (void *)name});
    }
    globfree(&found);
    if (count > 1) {
        cmocka_set_test_filter(words[1]);
    }
    int failures = _cmocka_run_group_tests("recordings", tests.items, tests.count, NULL, NULL);
    ARRAY_FREE(tests);
    return failures;
}
