/* A property test: in generated pools every start has an explanation, and each agrees with the
 * trace. FLOCKSIM_SEEDS asks for more pools. */
#include "tests/support/runs.h"

#include "proto/base/random.h"
#include "tests/support/pools.h"

#include <math.h>

enum {
    USUAL_SEEDS = 20
};

#define PICK(random, ...)                                                                          \
    ((const char *const[]){                                                                        \
        __VA_ARGS__})[random_below(random, COUNT_OF(((const char *const[]){__VA_ARGS__})))]

static const char *generated_realm(struct random *random, const char *realm, const char *other,
                                   bool flocked)
{
    return formatted("  %s:\n    config: |\n      CONDOR_HOST = cm.%s\n      FLOCK_FROM = *\n      "
                     "FLOCK_TO = %s\n      %s\n",
                     realm, flocked ? realm : "a", flocked ? formatted("cm.%s", other) : "",
                     PICK(random, "", "", "NEGOTIATOR_PRE_JOB_RANK = 0",
                          "NEGOTIATOR_DEPTH_FIRST = true", "CLAIM_PARTITIONABLE_LEFTOVERS = false",
                          "SLOT_TYPE_0_PARTITIONABLE = false", "MIN_FLOCK_LEVEL = 1"));
}

static const char *generated_hosts(struct random *random, const char *realm, bool has_manager)
{
    const char *hosts =
        formatted("  - {name: submit.%s, realm: %s, daemons: [schedd]}\n", realm, realm);
    if (has_manager) {
        hosts = formatted("%s  - {name: cm.%s, realm: %s, daemons: [collector, negotiator]}\n",
                          hosts, realm, realm);
    }
    for (uint64_t i = 1 + random_below(random, 3); i > 0; i--) {
        const char *cpus = PICK(random, "1", "2", "4", "4");
        const char *memory = PICK(random, "8GB", "8GB", "16GB");
        hosts = formatted(
            "%s  - {name: m%d.%s, realm: %s, daemons: [startd], cpus: %s, memory: %s, mips: %s}\n",
            hosts, (int)i, realm, realm, cpus, memory, PICK(random, "100", "200", "300"));
    }
    return hosts;
}

static const char *generated_batch(struct random *random)
{
    const char *at = PICK(random, "0s", "30s", "3m");
    const char *schedd = PICK(random, "a", "b");
    const char *owner = PICK(random, "ana", "bo");
    const char *runtime = PICK(random, "40s", "5m", "1m..4m");
    const char *rank = PICK(random, "mips", "mips", "Memory", "0");
    return formatted("  - {at: %s, schedd: submit.%s, owner: %s, runtime: %s, submit: \"rank = "
                     "%s\\nqueue %s\"}\n",
                     at, schedd, owner, runtime, rank, PICK(random, "1", "3", "7"));
}

static const char *generated_pool(uint64_t seed)
{
    struct random random = {seed};
    bool flocked = random_below(&random, 2);
    const char *text = formatted("format: 1\nuntil: 8m\nseed: %d\ndefault_latency: %s\nrealms:\n",
                                 (int)seed, PICK(&random, "0ms", "80ms"));
    text = formatted("%s%s", text, generated_realm(&random, "a", "b", flocked));
    text = formatted("%s%shosts:\n", text, generated_realm(&random, "b", "a", flocked));
    text = formatted("%s%s", text, generated_hosts(&random, "a", true));
    text = formatted("%s%sjobs:\n", text, generated_hosts(&random, "b", flocked));
    text = formatted("%s%s", text, generated_batch(&random));
    return formatted("%s%s", text, generated_batch(&random));
}

struct case_under_test {
    const char *text;
    json_t *trace;
    json_t *job;
    json_t *answer;
};

static void require(const struct case_under_test *tested, bool holds, const char *what)
{
    if (!holds) {
        fail_msg("%s, for job %s#%s of:\n%s", what, text_at(tested->job, "schedd"),
                 text_at(tested->job, "id"), tested->text);
    }
}

static const char *id_in(json_t *record)
{
    return formatted("%g.%g", number_at(record, "body.cluster"), number_at(record, "body.proc"));
}

static json_t *last_placement(const struct case_under_test *tested)
{
    json_t *last = NULL;
    json_t *placements = lines_of_type(tested->trace, "JobPlaced");
    for (size_t i = 0; i < json_array_size(placements); i++) {
        json_t *placed = json_array_get(placements, i);
        if (strcmp(text_at(placed, "host"), text_at(tested->job, "schedd")) == 0 &&
            strcmp(id_in(placed), text_at(tested->job, "id")) == 0) {
            last = placed;
        }
    }
    return last;
}

/* A match of one of the host's slots in the cycle that the placement descends from; NULL if none.
 */
static json_t *match_in_its_cycle(const struct case_under_test *tested, json_t *placed,
                                  const char *slot_or_host)
{
    json_t *matches = lines_of_type(tested->trace, "SlotMatched");
    for (size_t i = 0; i < json_array_size(matches); i++) {
        json_t *match = json_array_get(matches, i);
        if (strcmp(text_at(match, "host"), text_at(placed, "body.negotiator")) == 0 &&
            number_at(match, "body.cycle") == number_at(placed, "body.cycle") &&
            strstr(text_at(match, "body.slot"), slot_or_host)) {
            return match;
        }
    }
    return NULL;
}

static void check_candidates(const struct case_under_test *tested, json_t *placed)
{
    json_t *match = match_in_its_cycle(tested, placed, text_at(placed, "body.slot"));
    json_t *candidates = member(tested->answer, "candidates");
    size_t chosen = 0;
    for (size_t i = 0; i < json_array_size(candidates); i++) {
        json_t *candidate = json_array_get(candidates, i);
        if (json_is_true(member(candidate, "chosen"))) {
            chosen++;
            require(tested, strcmp(text_at(candidate, "slot"), text_at(placed, "body.slot")) == 0,
                    "another slot is marked");
            require(tested,
                    number_at(candidate, "pre_job_rank") == number_at(match, "body.pre_job_rank") &&
                        number_at(candidate, "rank") == number_at(match, "body.rank"),
                    "the keys differ from the match's");
        }
    }
    require(tested, chosen == 1, "not exactly one candidate is chosen");
}

static void check_verdict(const struct case_under_test *tested, json_t *run, json_t *placed)
{
    const char *code = text_at(tested->answer, "verdict.code");
    const char *better = json_string_value(member(run, "passed_over"));
    require(tested, (better == NULL) == (strcmp(code, "placed") == 0),
            "the verdict and passed_over disagree");
    if (!better) {
        return;
    }
    const char *via = text_at(run, "via");
    bool other_pool = strstr(tested->text, "FLOCK_TO = cm") &&
                      strcmp(strchr(better, '.'), strchr(text_at(run, "host"), '.')) != 0;
    require(tested, other_pool == (strcmp(code, "home-pool-first") == 0),
            "the pools do not bear the verdict out");
    require(tested,
            (!other_pool && strcmp(via, "reused") == 0) == (strcmp(code, "claim-reuse") == 0),
            "reuse is misjudged");
    require(tested, strcmp(code, "leftover-race") != 0 || strcmp(via, "leftover") == 0,
            "it was no leftover");
    require(tested,
            strcmp(code, "one-match-per-machine") != 0 ||
                match_in_its_cycle(tested, placed, better),
            "the better machine had no match");
    require(tested,
            strcmp(code, "pre-job-rank") != 0 ||
                strcmp(text_at(tested->answer, "decided.key"), "NEGOTIATOR_PRE_JOB_RANK") == 0,
            "another key decided");
}

static void check_job(struct case_under_test *tested, const char *scenario)
{
    const char *label =
        formatted("%s#%s", text_at(tested->job, "schedd"), text_at(tested->job, "id"));
    tested->answer = outcome_json(FLOCKSIM("why", "--json", scenario, label));
    json_t *run = json_array_get(member(tested->job, "runs"), 0);
    require(tested, (run == NULL) == json_is_null(member(tested->answer, "host")),
            "it is wrong about whether the job ran");
    if (!run) {
        return;
    }
    json_t *placed = last_placement(tested);
    require(tested,
            json_equal(member(tested->answer, "host"), member(run, "host")) &&
                json_equal(member(tested->answer, "via"), member(run, "via")),
            "the host or the way differs");
    bool tells_placement = false;
    json_t *story = member(tested->answer, "story");
    for (size_t i = 0; i < json_array_size(story); i++) {
        json_t *line = json_array_get(story, i);
        require(tested,
                !i || number_at(line, "at") >= number_at(json_array_get(story, i - 1), "at"),
                "the story is out of order");
        tells_placement |= fabs(number_at(line, "at") - number_at(placed, "at")) < 1e-7 &&
                           strstr(text_at(line, "text"), text_at(placed, "body.slot"));
    }
    require(tested, tells_placement, "the story lacks the placement");
    if (strcmp(text_at(run, "via"), "reused") != 0) {
        check_candidates(tested, placed);
    }
    check_verdict(tested, run, placed);
}

static size_t jobs_charged(const char *scenario)
{
    static const char CHARGING[] =
        "home-pool-first claim-reuse pre-job-rank leftover-race not-offered one-match-per-machine";
    json_t *causes = member(outcome_json(FLOCKSIM("why", "--json", scenario)), "causes");
    size_t charged = 0;
    for (size_t i = 0; i < json_array_size(causes); i++) {
        json_t *cause = json_array_get(causes, i);
        charged += strstr(CHARGING, text_at(cause, "code")) ? (size_t)number_at(cause, "jobs") : 0;
    }
    return charged;
}

static uint64_t last_seed(void)
{
    const char *asked = getenv("FLOCKSIM_SEEDS");
    return asked ? strtoull(asked, NULL, 10) : USUAL_SEEDS;
}

static void explanations_agree_with_the_trace(void **state)
{
    (void)state;
    size_t passed_over = 0;
    for (uint64_t seed = 1; seed <= last_seed(); seed++) {
        struct case_under_test tested = {.text = generated_pool(seed)};
        const char *scenario = scenario_file(tested.text);
        json_t *result = RUN(scenario);
        tested.trace = TRACE(scenario);
        for (size_t i = 0; (tested.job = json_array_get(member(result, "jobs"), i)); i++) {
            check_job(&tested, scenario);
        }
        if (jobs_charged(scenario) != count_runs(result, ANY_BATCH, "passed_over", "*")) {
            fail_msg("the causes do not add up to the starts that passed a machine over in:\n%s",
                     tested.text);
        }
        passed_over += count_runs(result, ANY_BATCH, "passed_over", "*");
    }
    assert_true(passed_over > 0);
}

static size_t count_told(json_t *answer, const char *opening)
{
    size_t count = 0;
    json_t *story = member(answer, "story");
    for (size_t i = 0; i < json_array_size(story); i++) {
        count += strncmp(text_at(json_array_get(story, i), "text"), opening, strlen(opening)) == 0;
    }
    return count;
}

/* The job with the most runs has the most to tell. */
static json_t *most_troubled_job(json_t *result)
{
    json_t *most = member(result, "jobs.0");
    json_t *job = NULL;
    for (size_t i = 0; (job = json_array_get(member(result, "jobs"), i)); i++) {
        most = json_array_size(member(job, "runs")) >= json_array_size(member(most, "runs")) ? job
                                                                                             : most;
    }
    return most;
}

static void stories_keep_up_with_faults_and_evictions(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= last_seed(); seed++) {
        struct case_under_test tested = {.text =
                                             generated_scenario(seed, WITH_POLICIES | WITH_FAULTS)};
        const char *scenario = scenario_file(tested.text);
        const char *until = seed % 2 ? "--until=45m" : "--until=2h";
        json_t *result = RUN(scenario, until);
        assert_status(FLOCKSIM("why", scenario, until), 0);
        tested.job = most_troubled_job(result);
        const char *label =
            formatted("%s#%s", text_at(tested.job, "schedd"), text_at(tested.job, "id"));
        struct outcome outcome =
            FLOCKSIM("why", "--json", scenario, label, until, "--not", "exec1.pool1.example");
        if (strstr(outcome.errors, "is not submitted before the run ends")) {
            require(&tested, !json_array_size(member(tested.job, "runs")),
                    "a job that ran has no story");
            continue;
        }
        require(&tested,
                count_told(outcome_json(outcome), "It starts on") ==
                    json_array_size(member(tested.job, "runs")),
                "the story does not tell every start");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(explanations_agree_with_the_trace),
        cmocka_unit_test(stories_keep_up_with_faults_and_evictions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
