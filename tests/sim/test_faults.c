/* Plays generated pools under random crashes, partitions and reconfigs.
 *
 * FLOCKSIM_FAULT_SEEDS=5000 plays that many seeds, and FLOCKSIM_FAULT_SEEDS=17..17 a range. A seed
 * that fails is printed with its scenario, which `flocksim run` plays as it is. The engine checks
 * each run as it goes; the checks here work from the results alone. */
#include "tests/support/pools.h"
#include "tests/support/runs.h"

#include "nodes/node/ad_facts.h"
#include "sim/input/scenario/scenario.h"

#include <stdio.h>

enum {
    USUAL_SEEDS = 200,
    SEEDS_PER_PROCESS_RUN = 25,
};

static unsigned long first_seed = 1;
static unsigned long last_seed = USUAL_SEEDS;
static unsigned long seed_in_hand;

static const char *scenario_text(unsigned long seed)
{
    return generated_scenario(seed, WITH_FAULTS | (seed % 2 ? WITH_POLICIES : 0));
}

static const char *write_scenario(unsigned long seed)
{
    seed_in_hand = seed;
    return scratch_write("faults.yaml", scenario_text(seed));
}

static int print_seed_if_failed(void **state)
{
    (void)state;
    if (seed_in_hand) {
        fprintf(stderr, "%s\nSeed %lu failed. Repeat it with FLOCKSIM_FAULT_SEEDS=%lu..%lu\n",
                scenario_text(seed_in_hand), seed_in_hand, seed_in_hand, seed_in_hand);
    }
    seed_in_hand = 0;
    return 0;
}

static const struct submission *submission_of(const struct scenario *scenario, json_t *job)
{
    const struct scenario_submission *submission = scenario->submissions.items;
    while ((double)submission->batch != number_at(job, "batch")) {
        submission++;
    }
    return &submission->submitted;
}

static int64_t cpus_of(const struct scenario *scenario, json_t *job)
{
    return ad_integer(submission_of(scenario, job)->jobs.items[0].ad, NAME("RequestCpus"));
}

static void check_every_job_is_done(const struct scenario *scenario, json_t *jobs)
{
    size_t submitted = 0;
    ARRAY_EACH (submission, scenario->submissions) {
        submitted += submission->submitted.jobs.count;
    }
    assert_int_equal(json_array_size(jobs), submitted);
    for (size_t i = 0; i < submitted; i++) {
        json_t *job = json_array_get(jobs, i);
        const char *expected =
            cpus_of(scenario, job) <= LARGEST_RUNNABLE_CPUS ? "completed" : "idle";
        if (strcmp(text_at(job, "status"), expected) != 0) {
            fail_msg("job %s#%s is %s", text_at(job, "schedd"), text_at(job, "id"),
                     text_at(job, "status"));
        }
    }
}

struct occupation {
    const char *host;
    double start;
    double end;
    int64_t cpus;
};

static void check_no_machine_is_overfilled(const struct scenario *scenario, json_t *jobs)
{
    ARRAY(struct occupation) occupations = {0};
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        json_t *job = json_array_get(jobs, i);
        for (size_t k = 0; k < json_array_size(member(job, "runs")); k++) {
            json_t *run = json_array_get(member(job, "runs"), k);
            ARRAY_PUSH(occupations,
                       (struct occupation){text_at(run, "host"), number_at(run, "start"),
                                           number_at(run, "end"), cpus_of(scenario, job)});
        }
    }
    ARRAY_EACH (one, occupations) {
        int64_t in_use = 0;
        ARRAY_EACH (other, occupations) {
            bool overlaps = other->start <= one->start && one->start < other->end;
            in_use += overlaps && strcmp(one->host, other->host) == 0 ? other->cpus : 0;
        }
        if (in_use > scenario_find_host(scenario, one->host)->cpus) {
            fail_msg("%s has %d cores in use at %f s", one->host, (int)in_use, one->start);
        }
    }
    ARRAY_FREE(occupations);
}

static void check_each_pool_has_one_leader(const struct scenario *scenario, json_t *terms)
{
    ARRAY_EACH (host, scenario->hosts) {
        const char *domain = strchr(host->name, '.');
        size_t leaders = 0;
        for (size_t i = 0; i < json_array_size(terms); i++) {
            json_t *term = json_array_get(terms, i);
            leaders += json_is_null(member(term, "end")) && strstr(text_at(term, "host"), domain);
        }
        if (leaders != 1) {
            fail_msg("%s ends with %zu leaders", domain + 1, leaders);
        }
    }
}

static void pools_recover_from_any_faults(void **state)
{
    (void)state;
    size_t lost_runs = 0;
    size_t terms = 0;
    for (unsigned long seed = first_seed; seed <= last_seed; seed++) {
        const char *path = write_scenario(seed);
        json_t *result = RUN(path);
        struct error error;
        struct scenario *scenario = scenario_load(path, NULL, &error);
        assert_non_null(scenario);
        check_every_job_is_done(scenario, member(result, "jobs"));
        check_no_machine_is_overfilled(scenario, member(result, "jobs"));
        check_each_pool_has_one_leader(scenario, member(result, "leaders"));
        lost_runs += count_runs(result, ANY_BATCH, "outcome", "lost");
        terms += json_array_size(member(result, "leaders"));
        scenario_destroy(scenario);
        json_object_clear(result);
    }
    seed_in_hand = 0;
    /* The faults must bite. */
    size_t seeds = last_seed - first_seed + 1;
    assert_true(seeds < USUAL_SEEDS || (lost_runs > seeds && terms > 2 * seeds));
}

static void real_processes_give_the_same_trace(void **state)
{
    (void)state;
    for (unsigned long seed = first_seed; seed <= last_seed; seed += SEEDS_PER_PROCESS_RUN) {
        const char *path = write_scenario(seed);
        struct outcome direct =
            FLOCKSIM("run", path, "--until", "2h", "--trace", "-", "--in-process");
        struct outcome real = FLOCKSIM("run", path, "--until", "2h", "--trace", "-");
        assert_status(direct, 0);
        assert_status(real, 0);
        assert_true(strcmp(direct.output, real.output) == 0);
    }
    seed_in_hand = 0;
}

static bool read_seeds(const char *text)
{
    char *rest = NULL;
    last_seed = strtoul(text, &rest, 10);
    if (strncmp(rest, "..", 2) == 0) {
        first_seed = last_seed;
        last_seed = strtoul(rest + 2, &rest, 10);
    }
    return !*rest && first_seed >= 1 && first_seed <= last_seed;
}

int main(void)
{
    const char *seeds = getenv("FLOCKSIM_FAULT_SEEDS");
    if (seeds && !read_seeds(seeds)) {
        fputs("FLOCKSIM_FAULT_SEEDS is a count, such as 5000, or a range, such as 17..20\n",
              stderr);
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(pools_recover_from_any_faults, print_seed_if_failed),
        cmocka_unit_test_teardown(real_processes_give_the_same_trace, print_seed_if_failed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
