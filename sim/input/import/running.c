/* When the scenario starts, and which jobs are already at work then. */
#include "sim/input/import/steps.h"

#include "sim/input/import/yaml_text.h"

#include <math.h>

enum {
    /* Dumps are made seconds apart, so the clock is read this coarsely to give them one answer. */
    CLOCK_STEP_SECONDS = 60,
    LONGEST_USUAL_GAP_SECONDS = 30 * 60,
};

bool job_starts_running(const struct job *job)
{
    return job->slot != NULL;
}

static void note_gap_between_dumps(struct survey *survey)
{
    int64_t gap = survey->queue_clock ? llabs(survey->queue_clock - survey->slot_clock)
                                      : survey->last_event - survey->slot_clock;
    if (survey->slot_clock && gap > LONGEST_USUAL_GAP_SECONDS) {
        note(survey, NOTE_ASSUMED,
             "The slots and the jobs are of one moment, though their clocks are %s apart. Settle "
             "it by running condor_status and condor_q again, one after the other.",
             yaml_duration(gap - gap % CLOCK_STEP_SECONDS));
    }
}

static void set_clock(struct survey *survey)
{
    int64_t event = survey->last_event ? survey->last_event : survey->last_clock;
    int64_t since = survey->last_clock > event ? survey->last_clock - event : 0;
    survey->now = survey->start_time = event + since - since % CLOCK_STEP_SECONDS;
    ARRAY_EACH (job, survey->jobs) {
        survey->replays |= survey->request->history.count && !job->obstacle;
    }
    ARRAY_EACH (job, survey->jobs) {
        if (job->origin != FROM_DUMP || job->obstacle) {
            continue;
        }
        job->submitted = job->submitted ? job->submitted : job->started;
        if (survey->replays && job->submitted && job->submitted < survey->start_time) {
            survey->start_time = job->submitted;
        }
        if (!survey->replays && job->state == JOB_FINISHED) {
            job->obstacle = "already finished; give --history to replay the past";
        }
    }
    if (survey->request->history.count && !survey->replays) {
        note(survey, NOTE_ASSUMED,
             "Neither history nor queue has a job to replay, so the snapshot plays forward.");
    }
}

static struct slot *find_slot(const struct survey *survey, const char *name)
{
    const struct word_entry *entry = name ? word_map_find(&survey->slot_index, name) : NULL;
    return entry ? entry->pointer : NULL;
}

/* The static or partitionable slot behind a name, though a dynamic one of that name is gone. */
static struct slot *parent_slot(const struct survey *survey, const struct job *job)
{
    const struct slot *named = find_slot(survey, job->slot_name);
    if (named) {
        return named->parent;
    }
    ARRAY_EACH (slot, job->host->slots) {
        if ((*slot)->id == slot_number_of(job->slot_name)) {
            return *slot;
        }
    }
    return NULL;
}

static double custom_request(const struct job *job, const struct custom_resource *resource)
{
    const struct trait_value *request =
        traits_find(job->traits, name_intern(string_format("Request%s", resource->name)));
    return request ? value_to_real(request->literal, 0) : 0;
}

static double rounded_memory(const struct survey *survey, double mib)
{
    return survey->rounds_no_memory ? mib : ceil(mib / USUAL_REQUEST_MIB) * USUAL_REQUEST_MIB;
}

/* A startd gives out the last of its memory unrounded. The jobs may come in another order here, so
 * one that would overflow by its rounding asks for a little less. */
static void trim_memory(const struct survey *survey, const struct slot *slot, struct job *job)
{
    double left = slot->size.memory - slot->used.memory;
    if (slot->used.memory > 0 && rounded_memory(survey, job->request.memory) > left &&
        left >= USUAL_REQUEST_MIB && job->request.memory < left + USUAL_REQUEST_MIB) {
        job->request.memory = floor(left / USUAL_REQUEST_MIB) * USUAL_REQUEST_MIB;
    }
}

static bool has_room(const struct survey *survey, const struct slot *slot, const struct job *job)
{
    double memory = job->request.memory;
    memory = slot->used.memory > 0 ? rounded_memory(survey, memory) : memory;
    bool fits = slot->used.cpus + job->request.cpus <= slot->size.cpus &&
                slot->used.memory + memory <= slot->size.memory;
    for (size_t i = 0; i < slot->resource_count; i++) {
        const struct custom_resource *resource = &slot->resources[i];
        fits = fits && resource->used + custom_request(job, resource) <= resource->size;
    }
    return slot->kind == SLOT_STATIC ? slot->used.cpus == 0 : fits;
}

static bool take_room(const struct survey *survey, struct slot *slot, struct job *job)
{
    trim_memory(survey, slot, job);
    if (slot->host->hardware.is_offline || !has_room(survey, slot, job)) {
        return false;
    }
    slot->used.cpus += job->request.cpus;
    slot->used.memory += rounded_memory(survey, job->request.memory);
    for (size_t i = 0; i < slot->resource_count; i++) {
        slot->resources[i].used += custom_request(job, &slot->resources[i]);
    }
    return true;
}

static double held_to(double request, double given, double usual)
{
    if (given <= 0) {
        return request < 0 ? usual : request;
    }
    return request < 0 ? ceil(given) : fmin(request, ceil(given));
}

static void start_running(struct survey *survey, struct job *job)
{
    const struct slot *own = find_slot(survey, job->slot_name);
    struct size given = own && own->kind != SLOT_PARTITIONABLE ? own->size : (struct size){0};
    job->request = (struct size){held_to(job->request.cpus, given.cpus, 1),
                                 held_to(job->request.memory, given.memory, USUAL_REQUEST_MIB),
                                 held_to(job->request.disk, given.disk, USUAL_REQUEST_KIB)};
    struct slot *slot = job->host ? parent_slot(survey, job) : NULL;
    if (slot && take_room(survey, slot, job)) {
        job->slot = slot;
    } else {
        job->obstacle = slot ? "running where the dump of the slots has no room left"
                             : "running on a slot that no --status dump has";
    }
}

static void find_hosts(struct survey *survey)
{
    ARRAY_EACH (job, survey->jobs) {
        struct host *host =
            job->slot_name ? survey_find_host(survey, startd_name_of(job->slot_name)) : NULL;
        job->host = host && host_has(host, DAEMON_STARTD) ? host : NULL;
        struct slot *slot = find_slot(survey, job->slot_name);
        if (slot && job->state == JOB_RUNNING && !job->obstacle) {
            slot->job_is_listed = true;
        }
    }
}

/* A collector's ad may still show a job that its schedd has since finished or moved. */
static bool is_listed(const struct survey *survey, const struct slot_claim *claim, size_t count)
{
    const char *id = claim->global_id ? strchr(claim->global_id, '#') : NULL;
    if (!id || !claim->schedd || !count) {
        return false;
    }
    char *end = NULL;
    struct job key = {.schedd = survey_find_host(survey, claim->schedd),
                      .cluster = strtoll(id + 1, &end, 10)};
    key.proc = *end == '.' ? strtoll(end + 1, NULL, 10) : 0;
    const struct job *job = bsearch(&key, survey->jobs.items, count, sizeof key, compare_job_ids);
    return key.schedd && job && !job->obstacle;
}

static void add_text(struct survey *survey, const char *name, const char *text, size_t length)
{
    struct text quoted = {0};
    value_unparse(STRING_VALUE(span_intern((struct span){text, length})), &quoted);
    const struct trait_value *value = trait_value_from(&survey->traits, one_line(quoted.bytes));
    if (value) {
        traits_add(&survey->traits, name_intern(name), value);
    }
    text_free(&quoted);
}

static struct traits *traits_of_claim(struct survey *survey, const struct slot *slot,
                                      bool is_pinned)
{
    const struct slot_claim *claim = &slot->claim;
    add_text(survey, "User", claim->user, strlen(claim->user));
    if (claim->group) {
        add_text(survey, "AccountingGroup", claim->group, strcspn(claim->group, "@"));
    }
    for (size_t i = 0; slot->kind == SLOT_DYNAMIC && i < slot->resource_count; i++) {
        const struct custom_resource *resource = &slot->resources[i];
        if (resource->size > 0) {
            traits_add(&survey->traits, name_intern(string_format("Request%s", resource->name)),
                       trait_value_from(&survey->traits, string_format("%.15g", resource->size)));
        }
    }
    if (is_pinned) {
        const char *test = string_format("TARGET.Machine == \"%s\"", slot->host->name);
        traits_add(&survey->traits, NAME("Requirements"), trait_value_from(&survey->traits, test));
    }
    return traits_finish(&survey->traits);
}

/* In a replay, one that came after the start is submitted then, for its own machine alone. */
static void add_unlisted(struct survey *survey, const struct slot *slot, int64_t last_submission)
{
    const struct slot_claim *claim = &slot->claim;
    bool comes_later = survey->replays && claim->started >= survey->start_time;
    struct job job = {
        .origin = FROM_SLOT,
        .state = JOB_RUNNING,
        .proc = (int64_t)survey->jobs.count,
        .owner = owner_of(claim->user),
        .traits = traits_of_claim(survey, slot, comes_later),
        .request = {ceil(slot->size.cpus), ceil(slot->size.memory), USUAL_REQUEST_KIB},
        .submitted = claim->started,
        .started = claim->started,
        .slot_name = slot->name,
        .host = slot->host};
    if (claim->schedd) {
        job.schedd = survey_host(survey, claim->schedd, NULL);
        job.schedd->daemons |= DAEMON_BIT(DAEMON_SCHEDD);
    }
    if (!comes_later) {
        start_running(survey, &job);
    } else if (claim->started > last_submission) {
        job.obstacle = "seen only on a slot, and started after the last submission of the replay";
    } else if (slot->size.disk > 0) {
        job.request.disk = fmin(job.request.disk, slot->size.disk);
    }
    ARRAY_PUSH(survey->jobs, job);
}

static int compare_slot_names(const void *one, const void *other)
{
    return compare_naturally((*(struct slot *const *)one)->name,
                             (*(struct slot *const *)other)->name);
}

static void add_all_unlisted(struct survey *survey)
{
    size_t listed_count = survey->jobs.count;
    int64_t last_submission = survey->request->submit.count ? INT64_MAX : 0;
    ARRAY_EACH (job, survey->jobs) {
        last_submission = job->submitted > last_submission ? job->submitted : last_submission;
    }
    slot_list busy = {0};
    ARRAY_EACH (entry, survey->slot_index.entries) {
        struct slot *slot = entry->pointer;
        if (slot->claim.user && !slot->job_is_listed &&
            !is_listed(survey, &slot->claim, listed_count)) {
            ARRAY_PUSH(busy, slot);
        }
    }
    ARRAY_SORT(busy, compare_slot_names);
    ARRAY_EACH (slot, busy) {
        add_unlisted(survey, *slot, last_submission);
    }
    ARRAY_FREE(busy);
}

void jobs_place(struct survey *survey)
{
    note_gap_between_dumps(survey);
    set_clock(survey);
    find_hosts(survey);
    ARRAY_EACH (job, survey->jobs) {
        if (!survey->replays && job->state == JOB_RUNNING && !job->obstacle) {
            start_running(survey, job);
        }
    }
    add_all_unlisted(survey);
}
