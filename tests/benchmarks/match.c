/* Times two-way match plus Rank, of every job against every slot, in flocksim and in HTCondor's
 * library, and checks that both give the same answers. Neither side keeps a result.
 *
 * Usage: benchmark_match [--htcondor LIBRARY] [--rounds N] FILE...
 * Each FILE is the output of `condor_status -long`, `condor_q -long` or `condor_history -long`. */
#include "proto/classad/evaluate.h"
#include "sim/input/file/ad_file.h"
#include "tests/benchmarks/htcondor_matcher.h"

#include <dlfcn.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

enum {
    FLOCKSIM,
    HTCONDOR,
    SIDE_COUNT
};

enum {
    DEFAULT_ROUNDS = 200,
    PASSES_PER_ROUND = 5,
    TARGET_RATIO = 5
};

/* One ad, as each side holds it. */
struct sample {
    void *forms[SIDE_COUNT];
};

struct pair {
    const struct sample *job;
    const struct sample *slot;
};

typedef ARRAY(struct pair) pair_array;

struct benchmark {
    const struct matcher *sides[SIDE_COUNT]; /* HTCondor's may be NULL. */
    long rounds;
    ARRAY(struct sample) jobs;
    ARRAY(struct sample) slots;
};

static struct evaluator *evaluator;

static void *create_ad(const char *lines, bool is_job)
{
    (void)is_job;
    struct error error;
    return (void *)ad_file_parse(&(struct source){.text = lines}, NULL, &error);
}

static void destroy_ad(void *ad)
{
    ad_release(ad);
}

static bool match(void *job, void *slot, double *rank)
{
    if (!ads_match(evaluator, slot, job)) {
        return false;
    }
    *rank = value_to_real(evaluate_attribute(evaluator, NAME("Rank"), job, slot), 0);
    return true;
}

static const struct matcher flocksim_matcher = {create_ad, destroy_ad, match};

static _Noreturn void give_up(const char *subject, const char *problem)
{
    fprintf(stderr, "benchmark_match: %s: %s\n", subject, problem);
    exit(2);
}

static void add_sample(struct benchmark *benchmark, const char *path, const char *lines)
{
    bool is_job = strstr(lines, "MyType = \"Job\"");
    struct sample sample = {0};
    for (size_t side = 0; side < SIDE_COUNT && benchmark->sides[side]; side++) {
        sample.forms[side] = benchmark->sides[side]->create_ad(lines, is_job);
        if (!sample.forms[side]) {
            give_up(path, "an ad cannot be read");
        }
    }
    if (is_job) {
        ARRAY_PUSH(benchmark->jobs, sample);
    } else {
        ARRAY_PUSH(benchmark->slots, sample);
    }
}

/* A blank line ends each ad. */
static void read_samples(struct benchmark *benchmark, const char *path)
{
    struct arena arena = {0};
    struct source source;
    struct error error;
    if (!source_read(&source, &arena, NULL, path, NOWHERE, &error)) {
        give_up(path, error.message);
    }
    for (const char *rest = source.text; *rest; rest += strspn(rest, "\n")) {
        const char *end = strstr(rest, "\n\n");
        size_t length = end ? (size_t)(end - rest) : strlen(rest);
        add_sample(benchmark, path, arena_copy_bytes(&arena, rest, length));
        rest += length;
    }
    arena_free(&arena);
}

/* The job's Rank of the slot, or minus infinity if they do not match. */
static double answer(const struct benchmark *benchmark, size_t side, struct pair pair)
{
    double rank = 0;
    bool matches =
        benchmark->sides[side]->match(pair.job->forms[side], pair.slot->forms[side], &rank);
    return matches ? rank : -INFINITY;
}

static size_t count_disagreements(const struct benchmark *benchmark, const pair_array *pairs)
{
    size_t count = 0;
    ARRAY_EACH (pair, *pairs) {
        count += answer(benchmark, FLOCKSIM, *pair) != answer(benchmark, HTCONDOR, *pair);
    }
    return count;
}

static double processor_time_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double time_per_pair_ns(const struct benchmark *benchmark, size_t side,
                               const pair_array *pairs)
{
    double start_ns = processor_time_ns();
    for (int pass = 0; pass < PASSES_PER_ROUND; pass++) {
        ARRAY_EACH (pair, *pairs) {
            answer(benchmark, side, *pair);
        }
    }
    return (processor_time_ns() - start_ns) / PASSES_PER_ROUND / (double)pairs->count;
}

/* The sides take turns, so that a busy machine slows both, and each counts its best round. */
static void report(const struct benchmark *benchmark, const char *title, const pair_array *pairs)
{
    double best_ns[SIDE_COUNT] = {INFINITY, INFINITY};
    for (long round = 0; round < benchmark->rounds; round++) {
        for (size_t side = 0; side < SIDE_COUNT && benchmark->sides[side]; side++) {
            best_ns[side] = fmin(best_ns[side], time_per_pair_ns(benchmark, side, pairs));
        }
    }
    printf("  %5zu %-16s flocksim %4.0f ns", pairs->count, title, best_ns[FLOCKSIM]);
    if (benchmark->sides[HTCONDOR]) {
        double ratio = best_ns[HTCONDOR] / best_ns[FLOCKSIM];
        printf(", HTCondor %4.0f ns: %.1f times as fast (target %d: %s)", best_ns[HTCONDOR], ratio,
               TARGET_RATIO, ratio >= TARGET_RATIO ? "met" : "MISSED");
    }
    printf("\n");
}

/* False if the sides disagree. */
static bool measure(const struct benchmark *benchmark)
{
    pair_array pairs = {0};
    pair_array matching = {0};
    ARRAY_EACH (job, benchmark->jobs) {
        ARRAY_EACH (slot, benchmark->slots) {
            struct pair pair = {job, slot};
            ARRAY_PUSH(pairs, pair);
            if (answer(benchmark, FLOCKSIM, pair) > -INFINITY) {
                ARRAY_PUSH(matching, pair);
            }
        }
    }
    if (!matching.count) {
        give_up("the ads", "no job matches any slot");
    }
    printf("Match plus Rank: %zu jobs and %zu slots, processor time for one pair\n",
           benchmark->jobs.count, benchmark->slots.count);
    report(benchmark, "pairs in all", &pairs);
    report(benchmark, "pairs that match", &matching);
    size_t disagreements = 0;
    if (benchmark->sides[HTCONDOR]) {
        disagreements = count_disagreements(benchmark, &pairs);
        printf("  The two agree on the match and the Rank of %zu of %zu pairs.\n",
               pairs.count - disagreements, pairs.count);
    }
    ARRAY_FREE(pairs);
    ARRAY_FREE(matching);
    return disagreements == 0;
}

static const struct matcher *load_htcondor(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    const struct matcher *matcher = library ? dlsym(library, HTCONDOR_MATCHER_SYMBOL) : NULL;
    if (!matcher) {
        give_up(path, dlerror());
    }
    return matcher;
}

static void read_options(struct benchmark *benchmark, int count, char **arguments)
{
    static const struct option options[] = {
        {"htcondor", required_argument, .val = 'h'},
        {"rounds", required_argument, .val = 'r'},
        {0},
    };
    for (int letter; (letter = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        if (letter == 'h') {
            benchmark->sides[HTCONDOR] = load_htcondor(optarg);
        } else if (letter != 'r' || (benchmark->rounds = strtol(optarg, NULL, 10)) < 1) {
            give_up("usage", "[--htcondor LIBRARY] [--rounds N] FILE...");
        }
    }
}

static void free_samples(struct benchmark *benchmark)
{
    for (size_t side = 0; side < SIDE_COUNT && benchmark->sides[side]; side++) {
        ARRAY_EACH (job, benchmark->jobs) {
            benchmark->sides[side]->destroy_ad(job->forms[side]);
        }
        ARRAY_EACH (slot, benchmark->slots) {
            benchmark->sides[side]->destroy_ad(slot->forms[side]);
        }
    }
    ARRAY_FREE(benchmark->jobs);
    ARRAY_FREE(benchmark->slots);
}

int main(int count, char **arguments)
{
    struct benchmark benchmark = {{&flocksim_matcher}, .rounds = DEFAULT_ROUNDS};
    read_options(&benchmark, count, arguments);
    for (int i = optind; i < count; i++) {
        read_samples(&benchmark, arguments[i]);
    }
    evaluator = evaluator_create(1);
    evaluator_set_time(evaluator, time(NULL)); /* HTCondor's library reads the real clock. */
    bool agrees = measure(&benchmark);
    evaluator_destroy(evaluator);
    free_samples(&benchmark);
    return agrees ? 0 : 1;
}
