#include "sim/fix/figures.h"

#include "nodes/node/ad_facts.h"
#include "proto/base/hash.h"

#include <strings.h>

/* Some of the jobs: all, or those of one batch, owner, group or submit realm. */
struct slice {
    const char *key; /* Interned: `family name`. */
    const char *family;
    const char *name;
    size_t submitted;
    size_t started;
    size_t completed;
    size_t stalled;
    size_t starts;
    size_t passed_over;
    size_t second_best;
    size_t evictions;
    size_t lost_runs;
    double lost_work;
    double usage;
    size_t *starts_in; /* By realm. */
    ARRAY(vtime_us) waits;
    UT_hash_handle hh;
};

struct tally {
    const struct results *results;
    const struct results *standard;
    const struct census *census;
    struct slice *slices; /* The first is of all jobs. */
    bool *stalled;        /* By job number. */
    const struct ad *surveyed;
    double *ranks; /* By host, for jobs like the one surveyed. */
    double best_rank;
};

const char *job_group(const struct job_result *job)
{
    const char *submitter = ad_text(job->ad, NAME("AccountingGroup"));
    const char *group = ad_text(job->ad, NAME("AcctGroup"));
    const char *dot = strrchr(submitter, '.');
    if (*group || !dot) {
        return string_intern(*group ? group : submitter);
    }
    return name_intern_bytes(submitter, (size_t)(dot - submitter))->text;
}

bool job_is_in_group(const struct job_result *job, const char *group)
{
    const char *own = job_group(job);
    return strncasecmp(own, group, strlen(group)) == 0 && strchr(".", own[strlen(group)]);
}

static struct slice *slice_named(struct tally *tally, const char *family, const char *name)
{
    const char *key = string_format("%s %s", family, name);
    struct slice *slice = NULL;
    HASH_FIND_STR(tally->slices, key, slice);
    if (!slice) {
        slice = memory_allocate(1, sizeof *slice);
        *slice = (struct slice){
            .key = key,
            .family = family,
            .name = string_intern(name),
            .starts_in = memory_allocate(tally->results->scenario->realms.count, sizeof(size_t))};
        HASH_ADD_KEYPTR(hh, tally->slices, key, strlen(key), slice);
    }
    return slice;
}

static void survey(struct tally *tally, const struct job_result *job)
{
    if (tally->surveyed && tally->surveyed == ad_parent(job->ad)) {
        return;
    }
    tally->surveyed = ad_parent(job->ad);
    tally->best_rank = -INFINITY;
    for (size_t host = 0; host < tally->results->scenario->hosts.count; host++) {
        tally->ranks[host] = -INFINITY;
    }
    idle_slot_list slots = {0};
    if (job_ranks_machines(job->ad)) {
        census_survey(tally->census, tally->standard, job, &slots);
    }
    ARRAY_EACH (slot, slots) {
        tally->ranks[slot->host] = fmax(tally->ranks[slot->host], slot->rank);
        tally->best_rank = slot->suits ? fmax(tally->best_rank, slot->rank) : tally->best_rank;
    }
    ARRAY_FREE(slots);
}

static void count_job(const struct tally *tally, struct slice *slice, size_t number)
{
    const struct results *results = tally->results;
    const struct job_result *job = &results->jobs[number];
    slice->submitted++;
    slice->started += job->runs.count > 0;
    slice->stalled += tally->stalled[number];
    if (!job->runs.count || run_was_placed(job->runs.items)) {
        ARRAY_PUSH(slice->waits, job_wait_end(results, job) - job->submitted_us);
    }
    ARRAY_EACH (run, job->runs) {
        if (run_was_placed(run)) {
            slice->starts++;
            slice->starts_in[results->scenario->hosts.items[run->host].realm]++;
            slice->passed_over += run->passed_over.host != NO_HOST;
            slice->second_best += tally->ranks[run->host] < tally->best_rank;
        }
        slice->completed += run->outcome == RUN_COMPLETED;
        slice->evictions += run->outcome == RUN_EVICTED;
        slice->lost_runs += run->outcome == RUN_LOST;
        slice->lost_work += run->lost_core_seconds;
        slice->usage += run->cpus * vtime_seconds(vtime_earlier(run->end_us, results->end_us) -
                                                  vtime_later(run->start_us, 0));
    }
}

/* A group's slice takes in its subgroups. */
static void count_in_slices(struct tally *tally, size_t number)
{
    const struct scenario *scenario = tally->results->scenario;
    const struct job_result *job = &tally->results->jobs[number];
    const struct job_result *wish = &tally->standard->jobs[job->model];
    const char *realm = scenario->realms.items[scenario->hosts.items[job->schedd].realm];
    survey(tally, wish->ad ? wish : job);
    count_job(tally, tally->slices, number);
    count_job(tally, slice_named(tally, "batch", string_format("%zu", job->batch)), number);
    count_job(tally, slice_named(tally, "from", realm), number);
    count_job(tally, slice_named(tally, "owner", scenario->batches.items[job->batch].owner),
              number);
    const char *group = job_group(job);
    for (size_t length = 1; length <= strlen(group); length++) {
        if (!group[length] || group[length] == '.') {
            count_job(tally, slice_named(tally, "group", name_intern_bytes(group, length)->text),
                      number);
        }
    }
}

static int compare_times(const void *one, const void *other)
{
    return COMPARE(*(const vtime_us *)one, *(const vtime_us *)other);
}

static double share(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static void put(json_t *object, const char *key, double number)
{
    json_object_set_new(object, key, json_real(number));
}

static void put_waits(json_t *figures, struct slice *slice)
{
    size_t count = slice->waits.count;
    ARRAY_SORT(slice->waits, compare_times);
    const vtime_us *waits = slice->waits.items;
    double sum = 0;
    ARRAY_EACH (wait, slice->waits) {
        sum += vtime_seconds(*wait);
    }
    put(figures, "mean_wait", share(sum, (double)count));
    put(figures, "median_wait",
        count ? vtime_seconds((waits[(count - 1) / 2] + waits[count / 2]) / 2) : 0);
    put(figures, "longest_wait", count ? vtime_seconds(waits[count - 1]) : 0);
}

static json_t *slice_figures(const struct tally *tally, struct slice *slice)
{
    const struct {
        const char *name;
        double number;
    } numbers[] = {
        {"submitted", (double)slice->submitted},
        {"started", (double)slice->started},
        {"completed", (double)slice->completed},
        {"unfinished", (double)(slice->submitted - slice->completed)},
        {"stalled", (double)slice->stalled},
        {"starts", (double)slice->starts},
        {"share", share((double)slice->starts, (double)tally->slices->starts)},
        {"passed_over", (double)slice->passed_over},
        {"passed_over_share", share((double)slice->passed_over, (double)slice->starts)},
        {"second_best", (double)slice->second_best},
        {"evictions", (double)slice->evictions},
        {"lost_runs", (double)slice->lost_runs},
        {"lost_work", slice->lost_work},
        {"usage", slice->usage},
        {"usage_share", share(slice->usage, tally->slices->usage)},
    };
    json_t *figures = json_object();
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        put(figures, numbers[i].name, numbers[i].number);
    }
    put_waits(figures, slice);
    json_t *starts = json_object();
    json_t *shares = json_object();
    const struct scenario *scenario = tally->results->scenario;
    for (size_t realm = 0; realm < scenario->realms.count; realm++) {
        double count = (double)slice->starts_in[realm];
        put(starts, scenario->realms.items[realm], count);
        put(shares, scenario->realms.items[realm], share(count, (double)slice->starts));
    }
    json_object_set_new(figures, "starts_in", starts);
    json_object_set_new(figures, "share_in", shares);
    return figures;
}

/* By the standard's entries, since a change may have split them. */
static json_t *starts_on_entries(const struct tally *tally)
{
    const struct scenario *scenario = tally->standard->scenario;
    json_t *starts = json_object();
    ARRAY_EACH (host, scenario->hosts) {
        if (host->daemons & DAEMON_BIT(DAEMON_STARTD)) {
            put(starts, host->pattern, 0);
        }
    }
    for (size_t number = 0; number < tally->results->submitted_count; number++) {
        ARRAY_EACH (run, tally->results->jobs[number].runs) {
            const char *entry = scenario->hosts.items[run->host].pattern;
            put(starts, entry, FIGURE(starts, entry) + run_was_placed(run));
        }
    }
    return starts;
}

static json_t *whole_figures(const struct tally *tally)
{
    json_t *figures = slice_figures(tally, tally->slices);
    double idle = 0;
    ARRAY_EACH (drain, tally->results->drains) {
        idle += drain->idle_core_seconds;
    }
    put(figures, "stranded", census_stranded_core_seconds(tally->census, tally->results));
    put(figures, "drains", (double)tally->results->drains.count);
    put(figures, "drain_idle", idle);
    json_object_set_new(figures, "starts_on", starts_on_entries(tally));
    json_object_set_new(figures, "batch", json_array());
    json_object_set_new(figures, "from", json_object());
    json_object_set_new(figures, "owner", json_object());
    json_object_set_new(figures, "group", json_object());
    for (struct slice *slice = tally->slices->hh.next; slice; slice = slice->hh.next) {
        json_t *family = json_object_get(figures, slice->family);
        if (json_is_array(family)) {
            json_array_append_new(family, slice_figures(tally, slice));
        } else {
            json_object_set_new(family, slice->name, slice_figures(tally, slice));
        }
    }
    return figures;
}

json_t *figures_of(const struct results *results, const struct census *census)
{
    struct tally tally = {.results = results,
                          .standard = results->standard ? results->standard : results,
                          .census = census,
                          .stalled = memory_allocate(results->index.job_count, sizeof(bool)),
                          .ranks = memory_allocate(results->scenario->hosts.count, sizeof(double))};
    slice_named(&tally, "", "");
    for (size_t batch = 0; batch < results->scenario->batches.count; batch++) {
        slice_named(&tally, "batch", string_format("%zu", batch));
    }
    census_find_stalled(census, results, tally.standard, tally.stalled);
    for (size_t number = 0; number < results->submitted_count; number++) {
        if (results->jobs[number].ad) {
            count_in_slices(&tally, number);
        }
    }
    json_t *figures = whole_figures(&tally);

    struct slice *slice = tally.slices;
    HASH_CLEAR(hh, tally.slices);
    while (slice) {
        struct slice *next = slice->hh.next;
        ARRAY_FREE(slice->waits);
        free(slice->starts_in);
        free(slice);
        slice = next;
    }
    free(tally.stalled);
    free(tally.ranks);
    return figures;
}
