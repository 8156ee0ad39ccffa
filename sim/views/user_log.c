/* A real log is the schedd's, so a run ends here when the schedd hears of it. */
#include "sim/views/user_log.h"

#include "nodes/node/ad_facts.h"
#include "proto/base/hash.h"
#include "sim/report/phrases.h"
#include "sim/views/directory.h"
#include "sim/views/facts.h"

#include <assert.h>

enum event_number {
    LOGGED_SUBMIT = 0,
    LOGGED_EXECUTE = 1,
    LOGGED_EVICTED = 4,
    LOGGED_TERMINATED = 5,
    LOGGED_ABORTED = 9,
    LOGGED_HELD = 12,
    LOGGED_RELEASED = 13,
    LOGGED_DISCONNECTED = 22,
    LOGGED_RECONNECTED = 23,
    LOGGED_RECONNECT_FAILED = 24,
};

enum {
    RENUMBERING_STEP = 1000
};

struct logged_job {
    const char *slot; /* Interned. NULL unless its schedd has it on a claim. */
    size_t host;
    bool is_executing;
    bool is_disconnected;
    vtime_us start_us;
    vtime_us end_us;  /* VTIME_NEVER until the machine has ended the run. */
    vtime_us used_us; /* By its earlier runs. */
};

/* Tools tell jobs apart by their ids alone, and this one log serves every schedd. So a cluster
 * whose number another schedd has used is logged under a higher one. */
struct logged_cluster {
    uint64_t key; /* Its schedd and its own number. */
    int64_t number;
    struct logged_job *jobs;
    UT_hash_handle hh;
    UT_hash_handle by_number;
};

struct user_log {
    const struct scenario *scenario;
    FILE *stream;
    struct logged_cluster *clusters;
    struct logged_cluster *numbers;
};

/* One job at one moment. */
struct entry {
    const struct user_log *log;
    struct logged_job *job;
    int64_t cluster;
    int32_t proc;
    vtime_us at_us;
};

static uint64_t cluster_key(size_t schedd, int32_t cluster)
{
    return (uint64_t)schedd << 32 | (uint32_t)cluster;
}

static size_t host_named(const struct user_log *log, const char *name)
{
    return (size_t)(scenario_find_host(log->scenario, name) - log->scenario->hosts.items);
}

static struct entry entry_for(const struct user_log *log, size_t schedd, int32_t cluster,
                              int32_t proc, vtime_us at_us)
{
    uint64_t key = cluster_key(schedd, cluster);
    struct logged_cluster *found = NULL;
    HASH_FIND(hh, log->clusters, &key, sizeof key, found);
    assert(found);
    return (struct entry){log, &found->jobs[proc], found->number, proc, at_us};
}

PRINTF_LIKE(3, 4)
static void write_event(struct entry entry, enum event_number number, const char *format, ...)
{
    FILE *stream = entry.log->stream;
    int64_t time = entry.log->scenario->start_time + vtime_whole_seconds(entry.at_us);
    fprintf(stream, "%03d (%03lld.%03d.000) %s ", number, (long long)entry.cluster, entry.proc,
            date_text("%F %T", time));
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    fputs("\n...\n", stream);
}

static const char *job_address(struct entry entry)
{
    return host_address(entry.log->scenario, entry.job->host);
}

/* A job is taken to keep one core busy while it runs. */
static const char *usage_lines(const char *span, vtime_us used_us)
{
    return string_format("\t\tUsr %lld %s, Sys 0 00:00:00  -  %s Remote Usage\n"
                         "\t\tUsr 0 00:00:00, Sys 0 00:00:00  -  %s Local Usage",
                         (long long)(used_us / DAY_US),
                         date_text("%T", vtime_whole_seconds(used_us % DAY_US)), span, span);
}

static const char *byte_lines(const char *span)
{
    return string_format("\t0  -  %s Bytes Sent By Job\n\t0  -  %s Bytes Received By Job", span,
                         span);
}

/* Returns how long the run lasted. */
static vtime_us end_run(struct entry entry)
{
    struct logged_job *job = entry.job;
    vtime_us run_us =
        job->is_executing ? vtime_earlier(job->end_us, entry.at_us) - job->start_us : 0;
    *job = (struct logged_job){.used_us = job->used_us + run_us};
    return run_us;
}

static void on_queued(void *context, const struct observation *seen)
{
    struct user_log *log = context;
    int32_t own_number = ((const Wire__JobsQueued *)seen->mail->body)->cluster;
    struct logged_cluster *cluster = memory_allocate(1, sizeof *cluster);
    cluster->key = cluster_key(seen->host, own_number);
    cluster->jobs = memory_allocate(seen->mail->ad_count, sizeof *cluster->jobs);
    cluster->number = own_number;
    for (const struct logged_cluster *holder = cluster; holder;) {
        HASH_FIND(by_number, log->numbers, &cluster->number, sizeof cluster->number, holder);
        cluster->number += holder ? RENUMBERING_STEP : 0;
    }
    HASH_ADD(hh, log->clusters, key, sizeof cluster->key, cluster);
    HASH_ADD(by_number, log->numbers, number, sizeof cluster->number, cluster);

    const char *schedd = log->scenario->hosts.items[seen->host].name;
    for (int32_t proc = 0; (size_t)proc < seen->mail->ad_count; proc++) {
        int64_t queued = ad_integer(seen->mail->ads[proc], NAME("QDate"));
        vtime_us at_us =
            seen->at_us < 0 ? (queued - log->scenario->start_time) * SECOND_US : seen->at_us;
        write_event(entry_for(log, seen->host, own_number, proc, at_us), LOGGED_SUBMIT,
                    "Job submitted from host: %s%s", host_address(log->scenario, seen->host),
                    cluster->number == own_number
                        ? ""
                        : string_format("\n    Queued as %s#%d.%d", schedd, own_number, proc));
    }
}

static void on_placed(void *context, const struct observation *seen)
{
    const Wire__JobPlaced *placed = seen->mail->body;
    entry_for(context, seen->host, placed->cluster, placed->proc, seen->at_us).job->slot =
        string_intern(placed->slot);
}

static void on_run_started(void *context, const struct observation *seen)
{
    const Wire__RunStarted *run = seen->mail->body;
    struct entry entry = entry_for(context, host_named(context, run->schedd), run->cluster,
                                   run->proc, seen->at_us - run->age_us);
    if (entry.job->slot) {
        *entry.job =
            (struct logged_job){.slot = printable(ad_text(seen->mail->ads[0], NAME("Name"))),
                                .host = seen->host,
                                .is_executing = true,
                                .start_us = entry.at_us,
                                .end_us = VTIME_NEVER,
                                .used_us = entry.job->used_us};
        write_event(entry, LOGGED_EXECUTE, "Job executing on host: %s\n\tSlotName: %s",
                    job_address(entry), entry.job->slot);
    }
}

static void on_run_ended(void *context, const struct observation *seen)
{
    const Wire__RunEnded *run = seen->mail->body;
    struct logged_job *job =
        entry_for(context, host_named(context, run->schedd), run->cluster, run->proc, 0).job;
    if (job->is_executing && job->host == seen->host) {
        job->end_us = seen->at_us;
    }
}

static void on_completed(void *context, const struct observation *seen)
{
    const Wire__JobCompleted *completed = seen->mail->body;
    struct entry entry =
        entry_for(context, seen->host, completed->cluster, completed->proc, seen->at_us);
    vtime_us run_us = end_run(entry);
    write_event(entry, LOGGED_TERMINATED,
                "Job terminated.\n\t(1) Normal termination (return value 0)\n%s\n%s\n%s\n%s",
                usage_lines("Run", run_us), usage_lines("Total", entry.job->used_us),
                byte_lines("Run"), byte_lines("Total"));
}

static void disconnect(struct entry entry)
{
    if (entry.job->is_executing && !entry.job->is_disconnected) {
        entry.job->is_disconnected = true;
        write_event(entry, LOGGED_DISCONNECTED,
                    "Job disconnected, attempting to reconnect\n"
                    "    The schedd has lost touch with the machine\n"
                    "    Trying to reconnect to %s %s",
                    entry.job->slot, job_address(entry));
    }
}

static void on_unplaced(void *context, const struct observation *seen)
{
    const Wire__JobUnplaced *unplaced = seen->mail->body;
    struct entry entry =
        entry_for(context, seen->host, unplaced->cluster, unplaced->proc, seen->at_us);
    bool has_expired = unplaced->reason == WIRE__JOB_UNPLACED__REASON__LEASE_EXPIRED;
    bool is_lost = has_expired || unplaced->reason == WIRE__JOB_UNPLACED__REASON__NOT_FOUND;
    if (entry.job->is_executing && is_lost) {
        disconnect(entry);
        write_event(
            entry, LOGGED_RECONNECT_FAILED,
            "Job reconnection failed\n    %s\n    Can not reconnect to %s, rescheduling job",
            has_expired ? "The job's lease ran out" : "The machine no longer has the job",
            entry.job->slot);
    }
    bool is_evicted = entry.job->is_executing && !is_lost;
    vtime_us run_us = end_run(entry);
    if (is_evicted) {
        write_event(entry, LOGGED_EVICTED, "Job was evicted.\n\t(0) CPU times\n%s\n%s",
                    usage_lines("Run", run_us), byte_lines("Run"));
    }
}

static void on_status_changed(void *context, const struct observation *seen)
{
    const Wire__JobStatusChanged *changed = seen->mail->body;
    struct entry entry =
        entry_for(context, seen->host, changed->cluster, changed->proc, seen->at_us);
    const char *knob = printable(changed->knob);
    if (changed->change == WIRE__JOB_STATUS_CHANGED__CHANGE__HOLD) {
        write_event(entry, LOGGED_HELD, "Job was held.\n\tHeld by %s\n\tCode %d Subcode %lld", knob,
                    changed->hold_code, (long long)changed->hold_subcode);
    } else if (changed->change == WIRE__JOB_STATUS_CHANGED__CHANGE__RELEASE) {
        write_event(entry, LOGGED_RELEASED, "Job was released.\n\tReleased by %s", knob);
    } else {
        write_event(entry, LOGGED_ABORTED, "Job was aborted.\n\tRemoved by %s", knob);
    }
}

static void on_reconnect_reply(void *context, const struct observation *seen)
{
    const Wire__ReconnectReply *reply = seen->mail->body;
    struct entry entry = entry_for(context, seen->host, reply->cluster, reply->proc, seen->at_us);
    if (reply->found && entry.job->is_disconnected) {
        entry.job->is_disconnected = false;
        write_event(entry, LOGGED_RECONNECTED,
                    "Job reconnected to %s\n    startd address: %s\n    starter address: %s",
                    entry.job->slot, job_address(entry), job_address(entry));
    }
}

static void observe(void *context, const struct observation *seen)
{
    static const struct observation_handler HANDLERS[] = {
        {&wire__job_placed__descriptor, on_placed},
        {&wire__run_started__descriptor, on_run_started},
        {&wire__run_ended__descriptor, on_run_ended},
        {&wire__job_completed__descriptor, on_completed},
        {&wire__job_unplaced__descriptor, on_unplaced},
        {&wire__jobs_queued__descriptor, on_queued},
        {&wire__job_status_changed__descriptor, on_status_changed},
        {&wire__reconnect_reply__descriptor, on_reconnect_reply},
        {0},
    };
    bool is_message = seen->kind == OBSERVED_MAIL || seen->kind == OBSERVED_UNDELIVERED;
    if (is_message && MAIL_IS(seen->mail, reconnect)) {
        const Wire__Reconnect *asked = seen->mail->body;
        size_t schedd =
            seen->kind == OBSERVED_UNDELIVERED ? seen->host : host_named(context, seen->peer.host);
        disconnect(entry_for(context, schedd, asked->cluster, asked->proc, seen->at_us));
    } else {
        observation_dispatch(HANDLERS, context, seen);
    }
}

struct observer user_log_begin(const struct scenario *scenario, FILE *stream)
{
    struct user_log *log = memory_allocate(1, sizeof *log);
    *log = (struct user_log){.scenario = scenario, .stream = stream};
    return (struct observer){observe, log};
}

static void cluster_destroy(struct logged_cluster *cluster)
{
    free(cluster->jobs);
    free(cluster);
}

void user_log_destroy(void *context)
{
    struct user_log *log = context;
    HASH_CLEAR(by_number, log->numbers);
    HASH_DESTROY(log->clusters, cluster_destroy);
    free(log);
}
