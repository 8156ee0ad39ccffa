/* Each schedd's idle jobs and flock level, over time. */
#include "sim/page/parts.h"

#include "sim/report/phrases.h"

struct reading {
    vtime_us at_us;
    size_t value;
};

typedef ARRAY(struct reading) series;

struct queue {
    series idle;
    series flock_level; /* The highest of any of its submitters. */
    json_t *levels;     /* By submitter. */
};

struct queues {
    struct sketch *sketch;
    struct queue *of_host;
    bool *is_idle; /* By job number. */
    bool has_flocked;
};

struct queues *queues_create(struct sketch *sketch)
{
    struct queues *queues = memory_allocate(1, sizeof *queues);
    *queues = (struct queues){
        .sketch = sketch,
        .of_host = memory_allocate(sketch->scenario->hosts.count, sizeof *queues->of_host),
        .is_idle = memory_allocate(sketch->results->index.job_count, sizeof *queues->is_idle)};
    return queues;
}

static size_t latest(const series *readings)
{
    return readings->count ? ARRAY_LAST(*readings).value : 0;
}

static void read_off(series *readings, vtime_us at_us, size_t value)
{
    at_us = vtime_later(at_us, 0);
    if (readings->count && ARRAY_LAST(*readings).at_us == at_us) {
        readings->count--;
    }
    if (value != latest(readings)) {
        ARRAY_PUSH(*readings, (struct reading){at_us, value});
    }
}

/* `job` is as it will be when the run is over. */
static bool is_about_to_start(const struct job_result *job, vtime_us at_us)
{
    ARRAY_EACH (run, job->runs) {
        if (run->placed_us <= at_us && at_us < run->start_us) {
            return true;
        }
    }
    return false;
}

/* A job stops counting when it is put on a claim that will start it, since the map then shows it on
 * that machine. */
static void count_job(struct queues *queues, const struct results *so_far, size_t number,
                      vtime_us at_us)
{
    const struct job_result *job = &so_far->jobs[number];
    bool idle = queue_status_of(job) == QUEUE_IDLE &&
                !is_about_to_start(&queues->sketch->results->jobs[number], at_us);
    series *readings = &queues->of_host[job->schedd].idle;
    read_off(readings, at_us, latest(readings) + idle - queues->is_idle[number]);
    queues->is_idle[number] = idle;
}

static void follow_flocking(struct queues *queues, const struct observation *observation,
                            const Wire__FlockLevelChanged *change)
{
    struct queue *queue = &queues->of_host[observation->host];
    queue->levels = queue->levels ? queue->levels : json_object();
    json_object_set_new_nocheck(queue->levels, change->submitter, json_integer(change->to));
    size_t highest = 0;
    for (void *at = json_object_iter(queue->levels); at;
         at = json_object_iter_next(queue->levels, at)) {
        size_t level = (size_t)json_integer_value(json_object_iter_value(at));
        highest = level > highest ? level : highest;
    }
    vtime_us at_us = observation->at_us;
    read_off(&queue->flock_level, at_us, highest);
    if (highest && !queues->has_flocked) {
        queues->has_flocked = true;
        const char *text = string_format(
            "%s raises the flock level of %s to %u, and so offers the jobs to another pool.",
            name_of_host(queues->sketch->scenario, observation->host),
            submitter_without_domain(change->submitter), change->to);
        moment_add(queues->sketch, (struct moment){at_us - SECOND_US, at_us, at_us + 5 * SECOND_US,
                                                   INTEREST_ORDINARY, "Flock level rises", text});
    }
}

void queues_observe(struct queues *queues, const struct results *so_far,
                    const struct observation *observation)
{
    const Wire__JobsQueued *queued = OBSERVED(observation, jobs_queued);
    const Wire__FlockLevelChanged *flocking = OBSERVED(observation, flock_level_changed);
    size_t job = job_observed(&so_far->index, observation);
    if (queued) {
        size_t first = job_number(&so_far->index, observation->host, queued->cluster, 0);
        for (size_t proc = 0; proc < observation->mail->ad_count; proc++) {
            count_job(queues, so_far, first + proc, observation->at_us);
        }
    } else if (job != NO_JOB) {
        count_job(queues, so_far, job, observation->at_us);
    } else if (flocking) {
        follow_flocking(queues, observation, flocking);
    } else if (observation->daemon == DAEMON_SCHEDD && OBSERVED(observation, boot)) {
        /* A schedd that starts again has forgotten its flock levels. */
        json_object_clear(queues->of_host[observation->host].levels);
        read_off(&queues->of_host[observation->host].flock_level, observation->at_us, 0);
    }
}

/* Of the readings within one step, only the last is kept. */
static json_t *series_json(const series *readings, vtime_us step_us)
{
    json_t *list = json_array();
    ARRAY_EACH (reading, *readings) {
        if (reading == &ARRAY_LAST(*readings) ||
            reading[1].at_us / step_us != reading->at_us / step_us) {
            json_array_append_new(
                list, json_pack("[oI]", json_time(reading->at_us), (json_int_t)reading->value));
        }
    }
    return list;
}

/* 1 if every reading fits. */
static vtime_us step_that_fits(const struct queues *queues)
{
    const struct sketch *sketch = queues->sketch;
    size_t readings = 0;
    vtime_us series_count = 0;
    for (size_t host = 0; host < sketch->scenario->hosts.count; host++) {
        const struct queue *queue = &queues->of_host[host];
        if (sketch->nodes.service_of[host] != NO_NODE_SHOWN) {
            readings += queue->idle.count + queue->flock_level.count;
            series_count += (queue->idle.count > 0) + (queue->flock_level.count > 0);
        }
    }
    vtime_us step_us = sketch->results->end_us / (vtime_us)sketch->allowance.changes * series_count;
    return readings <= sketch->allowance.changes ? 1 : (step_us / SECOND_US + 1) * SECOND_US;
}

void queues_finish(struct queues *queues)
{
    struct sketch *sketch = queues->sketch;
    vtime_us step_us = step_that_fits(queues);
    for (size_t host = 0; host < sketch->scenario->hosts.count; host++) {
        struct queue *queue = &queues->of_host[host];
        json_t *node = json_array_get(sketch->nodes.list, sketch->nodes.service_of[host]);
        if (node) {
            json_object_set_new(node, "idle", series_json(&queue->idle, step_us));
            json_object_set_new(node, "flockLevel", series_json(&queue->flock_level, step_us));
        }
        ARRAY_FREE(queue->idle);
        ARRAY_FREE(queue->flock_level);
        json_decref(queue->levels);
    }
    if (step_us > 1) {
        ARRAY_PUSH(sketch->left_out,
                   string_format("Waiting jobs and flock levels are read once in every %s.",
                                 duration_phrase(step_us)));
    }
    free(queues->of_host);
    free(queues->is_idle);
    free(queues);
}
