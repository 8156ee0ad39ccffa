/* Each schedd's home pool, and the pools that it flocks to. */
#include "sim/input/import/steps.h"

#include "nodes/knob/address.h"
#include "sim/input/import/yaml_text.h"

#include <strings.h>

/* A job's ad names the pool that it ran in, unless that was its home. */
static void follow_job(struct survey *survey, const struct job *job)
{
    struct host *schedd = job->schedd;
    struct pool *named = pool_at(survey, job->flocked_to);
    if (named && job->host && !named->machine_count) {
        pool_absorb(job->host->pool, named);
    }
    schedd->job_count += !job->obstacle;
    schedd->has_listed_jobs |= !job->obstacle && job->origin != FROM_SLOT;
    pool_list_add(&schedd->ran_at, job->host ? job->host->pool : named);
    if (job->host && !named && job->origin == FROM_DUMP &&
        (!schedd->ran_at_home || job->state == JOB_RUNNING)) {
        schedd->ran_at_home = job->host->pool;
    }
}

/* Only a host's own pool hears from its master. */
static struct pool *pool_of_master(const struct survey *survey, const struct host *schedd)
{
    ARRAY_EACH (file, survey->status_files) {
        if (file->pool && name_set_has(&file->masters, schedd->machine)) {
            return file->pool;
        }
    }
    return NULL;
}

static struct pool *guess_home(struct survey *survey, const struct host *schedd)
{
    struct pool *home = NULL;
    for (size_t i = 0; !home && i < survey->hosts.count; i++) {
        const struct host *host = survey->hosts.items[i];
        if (host->slots.count && strcasecmp(domain_of(host), domain_of(schedd)) == 0) {
            home = host->pool;
        }
    }
    home = home ? home : schedd->ran_at.count ? schedd->ran_at.items[0] : largest_pool(survey);
    note_name(survey, NOTE_ASSUMED, "The home pool of ", shown_host(survey, schedd),
              " is a guess. Settle it there with: condor_config_val COLLECTOR_HOST");
    return home;
}

static void find_home(struct survey *survey, struct host *schedd)
{
    struct pool *stated = pool_at(survey, schedd->stated_collectors);
    struct pool *seen = pool_of_master(survey, schedd);
    seen = seen ? seen : schedd->ran_at_home;
    if (stated && seen && !stated->machine_count && !stated->has_daemon_ads) {
        pool_absorb(seen, stated);
    }
    struct pool *home = schedd->pool ? schedd->pool : stated ? stated : seen;
    bool has_work = schedd->job_count || schedd->has_submit_file;
    if (!has_work && !schedd->has_config_dump && (!home || !pool_root(home)->machine_count)) {
        schedd->daemons &= ~DAEMON_BIT(DAEMON_SCHEDD);
        note_count(survey, NOTE_IGNORED, "schedd", "with no job to play and no home in the dumps");
        return;
    }
    schedd->pool = home ? home : guess_home(survey, schedd);
}

static bool is_better_for_strays(const struct host *one, const struct host *other)
{
    if (!other || one->has_config_dump != other->has_config_dump) {
        return !other || one->has_config_dump;
    }
    return one->has_listed_jobs > other->has_listed_jobs;
}

/* The schedd that the user has said most about is the likeliest to be their own. */
static struct host *choose_schedd_for_strays(struct survey *survey, bool is_needed)
{
    struct host *best = NULL;
    size_t count = 0;
    ARRAY_EACH (host, survey->hosts) {
        if (host_has(*host, DAEMON_SCHEDD) &&
            (pool_root((*host)->pool)->machine_count || (*host)->flock_to.count)) {
            best = is_better_for_strays(*host, best) ? *host : best;
            count++;
        }
    }
    if (!best) {
        struct pool *pool = largest_pool(survey);
        best = invent_host(survey, pool, "submit");
        best->daemons |= DAEMON_BIT(DAEMON_SCHEDD);
        note(survey, NOTE_ASSUMED,
             "No dump names a schedd of the pool, so %s is made up. Settle it with: condor_status "
             "-any -long",
             shown_host(survey, best));
    } else if (is_needed && count > 1) {
        note(survey, NOTE_ASSUMED,
             "Jobs that name no schedd are submitted on %s. Choose another with --submit "
             "SCHEDD:FILE, or under `schedd`.",
             shown_host(survey, best));
    }
    return best;
}

static void adopt_strays(struct survey *survey)
{
    bool has_strays = false;
    ARRAY_EACH (value, survey->request->submit) {
        const char *name = NULL;
        split_scope(*value, &name);
        has_strays = has_strays || !name;
    }
    bool has_submit_file = has_strays;
    ARRAY_EACH (job, survey->jobs) {
        has_strays = has_strays || (!job->schedd && !job->obstacle);
    }
    struct host *schedd = survey->schedd_for_strays = choose_schedd_for_strays(survey, has_strays);
    schedd->has_submit_file |= has_submit_file;
    ARRAY_EACH (job, survey->jobs) {
        if (!job->schedd) {
            job->schedd = schedd;
            follow_job(survey, job);
        }
    }
}

void schedds_find_homes(struct survey *survey)
{
    ARRAY_EACH (job, survey->jobs) {
        if (job->schedd) {
            follow_job(survey, job);
        }
    }
    ARRAY_EACH (file, survey->status_files) {
        ARRAY_EACH (schedd, file->schedds) {
            pool_list_add(&(*schedd)->advertised, file->pool);
        }
    }
    ARRAY_EACH (host, survey->hosts) {
        if (host_has(*host, DAEMON_SCHEDD)) {
            find_home(survey, *host);
        }
    }
    adopt_strays(survey);
}

static bool was_seen_in(const struct host *schedd, struct pool *pool)
{
    return pool_list_has(&schedd->ran_at, pool) || pool_list_has(&schedd->advertised, pool);
}

static void add_target(struct survey *survey, struct host *schedd, struct pool *pool,
                       const char *address)
{
    pool = pool_root(pool);
    if (!pool || pool == schedd->pool) {
        return;
    }
    managers_appoint(survey, pool);
    struct host *target = pool->collectors.items[0];
    ARRAY_EACH (collector, pool->collectors) {
        target =
            address && address_names_host(address, (*collector)->machine) ? *collector : target;
    }
    ARRAY_EACH (known, schedd->flock_targets) {
        if (*known == target || (!address && (*known)->pool == pool)) {
            return;
        }
    }
    ARRAY_PUSH(schedd->flock_targets, target);
}

/* A pool that lists its daemons would list a schedd that flocks to it. */
static void find_targets(struct survey *survey, struct host *schedd)
{
    ARRAY_EACH (address, schedd->flock_to) {
        add_target(survey, schedd, pool_at(survey, *address), *address);
    }
    size_t stated_count = schedd->flock_targets.count;
    bool has_work = schedd->has_listed_jobs || schedd->has_submit_file;
    ARRAY_EACH (pool, survey->pools) {
        bool may_flock = has_work && (*pool)->machine_count && !(*pool)->has_daemon_ads;
        if (pool_list_has(&schedd->ran_at, *pool) ||
            (!schedd->flocking_is_stated && (may_flock || was_seen_in(schedd, *pool)))) {
            add_target(survey, schedd, *pool, NULL);
        }
    }
    ARRAY_EACH (pool, schedd->ran_at) {
        add_target(survey, schedd, *pool, NULL);
    }
    if (schedd->flock_targets.count > stated_count) {
        note_name(survey, NOTE_ASSUMED, "FLOCK_TO on ", shown_host(survey, schedd),
                  " is inferred from the dumps, and so is its order. Settle it there with: "
                  "condor_config_val FLOCK_TO");
    } else if (!schedd->flocking_is_stated && has_work) {
        note_name(survey, NOTE_ASSUMED, "No jobs flock from ", shown_host(survey, schedd),
                  ". Settle it there with: condor_config_val FLOCK_TO");
    }
}

/* The manager's own permissions count, unless the dumps show that they let the schedd in. */
static void admit(struct survey *survey, const struct host *schedd, struct host *collector)
{
    bool is_admitted = was_seen_in(schedd, collector->pool);
    if (!is_admitted && collector->permissions.count) {
        ARRAY_EACH (line, collector->permissions) {
            append_to_list(&collector->lines, line->knob, line->value);
        }
        return;
    }
    append_to_list(&collector->lines, "FLOCK_FROM", shown_host(survey, schedd));
    if (!is_admitted) {
        note_name(survey, NOTE_ASSUMED, "Jobs that flock to ", shown_host(survey, collector),
                  " are let in. Settle it there with: condor_config_val FLOCK_FROM ALLOW_WRITE");
    }
}

void flocking_wire(struct survey *survey)
{
    /* Hosts are added meanwhile, though no schedds. */
    for (size_t i = 0; i < survey->hosts.count; i++) {
        if (host_has(survey->hosts.items[i], DAEMON_SCHEDD)) {
            find_targets(survey, survey->hosts.items[i]);
        }
    }
    pools_list(survey);
    ARRAY_EACH (schedd, survey->hosts) {
        ARRAY_EACH (target, (*schedd)->flock_targets) {
            append_to_list(&(*schedd)->lines, "FLOCK_TO", shown_host(survey, *target));
            ARRAY_EACH (collector, (*target)->pool->collectors) {
                admit(survey, *schedd, *collector);
            }
        }
    }
}
