/* A job's ad: where it stands, what it asks for, and the attributes that may be worth keeping. */
#include "sim/input/import/steps.h"

#include "proto/classad/evaluate.h"
#include "sim/check/vocabulary.h"

#include <math.h>

enum job_status {
    STATUS_IDLE = 1,
    STATUS_RUNNING = 2,
    STATUS_REMOVED = 3,
    STATUS_COMPLETED = 4,
    STATUS_HELD = 5,
};

enum {
    UNIVERSE_VANILLA = 5,
    UNIVERSE_JAVA = 10,
    MOST_ATTRIBUTES_FOLLOWED = 200,
};

static const double LATEST_TIME = 1e11;
static const double LARGEST_REQUEST = INT32_MAX * 1024.0;

/* Of HTCondor's own attributes, those that the user chose and that bear on placement. */
static const char ALWAYS_KEPT[] =
    "Requirements Rank Request* RequireGPUs JobPrio PreJobPrio? PostJobPrio? AccountingGroup "
    "AcctGroup AcctGroupUser NiceUser ConcurrencyLimits MaxJobRetirementTime JobMaxVacateTime "
    "KeepClaimIdle JobLeaseDuration PeriodicHold PeriodicRelease PeriodicRemove FlockTo "
    "AllowedJobDuration AllowedExecuteDuration ShouldTransferFiles FileSystemDomain User";
static const char KEPT_IF_NAMED[] =
    "Want* ContainerImage DockerImage DockerNetworkType JobBatchName ProjectName InteractiveJob "
    "x509UserProxyVOName x509UserProxyFirstFQAN x509UserProxyFQAN x509UserProxySubject GPUsMin* "
    "GPUsMax* CUDAVersion AuthToken* DAGManJobId Cmd JobSubmitMethod";
static const char NEVER_KEPT[] = "RequestedChroot *ClaimId* LastHold*";
static const char EMULATED[] =
    "RequestCpus RequestMemory RequestDisk MyType TargetType Owner ClusterId ProcId GlobalJobId "
    "QDate JobStatus LastJobStatus EnteredCurrentStatus JobUniverse JobStartDate JobRunCount "
    "JobCurrentStart*Date ShadowBday NumJobStarts NumShadowStarts NumJobMatches RemoteHost "
    "RemoteWallClockTime HoldReason* ServerTime CurrentTime";

static enum attribute_use use_of(struct survey *survey, const struct name *name)
{
    struct attribute_facts *facts = attribute_facts(&survey->job_attributes, name);
    if (facts->use != USE_UNKNOWN) {
        return facts->use;
    }
    if (name_fits(name->text, NEVER_KEPT) || name->text[lexer_name_length(name->text)]) {
        facts->use = USE_NEVER;
    } else if (name_fits(name->text, EMULATED)) {
        facts->use = USE_EMULATED;
    } else if (name_fits(name->text, ALWAYS_KEPT)) {
        facts->use = USE_ALWAYS;
    } else if (!is_standard_attribute(SIDE_JOB, name->text)) {
        facts->use = USE_CUSTOM;
    } else {
        facts->use = name_fits(name->text, KEPT_IF_NAMED) ? USE_IF_NAMED : USE_NEVER;
    }
    return facts->use;
}

/* NAN if it takes a slot to tell. */
static double evaluate_number(struct survey *survey, struct dump_ad *ad, const struct name *name)
{
    struct ad *own = ad_create(NULL);
    ARRAY(const struct name *) wanted = {0};
    ARRAY_PUSH(wanted, name);
    bool needs_slot = false;
    for (size_t i = 0; i < wanted.count && i < MOST_ATTRIBUTES_FOLLOWED; i++) {
        const struct dump_field *field = dump_find(ad, wanted.items[i]);
        if (!field || ad_find(own, field->name)) {
            continue;
        }
        const struct expression *value = trait_value_of(&survey->traits, ad, field)->expression;
        ad_set_expression(own, field->name, value);
        size_t count = 0;
        const struct reference *references = expression_references(value, &count);
        for (size_t j = 0; j < count; j++) {
            needs_slot = needs_slot || references[j].scope == REFERENCE_TARGET;
            ARRAY_PUSH(wanted, references[j].name);
        }
    }
    double number = value_to_real(evaluate_attribute(survey->evaluator, name, own, NULL), NAN);
    ad_release(own);
    ARRAY_FREE(wanted);
    return needs_slot ? NAN : number;
}

/* An expression often follows what the job has come to use, so it is held to what the job was
 * given, if `provisioned` names that, and rounded up to a multiple of `step` so that like jobs stay
 * alike. */
static double read_request(struct survey *survey, struct dump_ad *ad, const struct name *name,
                           const struct name *provisioned, double usual, double step)
{
    const struct dump_field *field = dump_find(ad, name);
    double literal = field ? dump_number(ad, name, NAN) : usual;
    if (!isnan(literal)) {
        return ceil(fmax(literal, 1));
    }
    double number = evaluate_number(survey, ad, name);
    if (!isfinite(number)) {
        traits_add(&survey->traits, name, trait_value_of(&survey->traits, ad, field));
        return -1;
    }
    double most = provisioned ? dump_number(ad, provisioned, LARGEST_REQUEST) : LARGEST_REQUEST;
    number = fmax(1, fmin(number, most));
    return ceil(number / step) * step;
}

/* A converter may have put quotes around them. */
static void check_numbers(struct dump_ad *ad)
{
    const struct name *const names[] = {
        NAME("ClusterId"),   NAME("ProcId"),          NAME("JobStatus"),     NAME("QDate"),
        NAME("JobPrio"),     NAME("RequestCpus"),     NAME("RequestMemory"), NAME("RequestDisk"),
        NAME("JobUniverse"), NAME("JobLeaseDuration")};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        dump_refuse_text(ad, names[i]);
    }
    if (dump_number(ad, NAME("QDate"), 0) > LATEST_TIME) {
        stream_fail(ad->stream, ad->where, "Give the ads as HTCondor prints them.",
                    "QDate is too large for seconds since 1970; it may be in milliseconds");
    }
}

static void read_wishes(struct survey *survey, struct dump_ad *ad, struct job *job)
{
    /* An idle job may be back for more than its last run was given. */
    bool has_slot = job->state != JOB_IDLE;
    job->request = (struct size){
        read_request(survey, ad, NAME("RequestCpus"), has_slot ? NAME("CpusProvisioned") : NULL, 1,
                     1),
        read_request(survey, ad, NAME("RequestMemory"), has_slot ? NAME("MemoryProvisioned") : NULL,
                     USUAL_REQUEST_MIB, USUAL_REQUEST_MIB),
        read_request(survey, ad, NAME("RequestDisk"), has_slot ? NAME("DiskProvisioned") : NULL,
                     USUAL_REQUEST_KIB, USUAL_REQUEST_KIB / 8.0),
    };
    ARRAY_EACH (field, ad->fields) {
        if (use_of(survey, field->name) > USE_EMULATED) {
            traits_add(&survey->traits, field->name, trait_value_of(&survey->traits, ad, field));
        }
    }
    job->traits = traits_finish(&survey->traits);
    job->transfer_mib = (int64_t)fmin(dump_number(ad, NAME("TransferInputSizeMB"), 0), INT32_MAX);
}

static int64_t time_in(struct dump_ad *ad, const struct name *name, int64_t otherwise)
{
    double time = dump_number(ad, name, 0);
    return time > 0 ? (int64_t)time : otherwise;
}

static const char *either_string(struct dump_ad *ad, const struct name *one,
                                 const struct name *other)
{
    const char *string = dump_string(ad, one);
    string = string ? string : dump_string(ad, other);
    return string ? string_intern(string) : NULL;
}

static void read_last_run(struct survey *survey, struct dump_ad *ad, struct job *job)
{
    int64_t changed = time_in(ad, NAME("EnteredCurrentStatus"), 0);
    int64_t clock = time_in(ad, NAME("ServerTime"), 0);
    survey_see_times(survey, changed > job->submitted ? changed : job->submitted, clock);
    if (job->state != JOB_FINISHED && clock > survey->queue_clock) {
        survey->queue_clock = clock;
    }
    job->was_interrupted = dump_number(ad, NAME("NumJobStarts"), 0) > (job->state != JOB_IDLE) ||
                           dump_find(ad, NAME("LastHoldReasonCode"));
    if (job->state == JOB_IDLE) {
        return;
    }
    job->slot_name = either_string(ad, NAME("RemoteHost"), NAME("LastRemoteHost"));
    const struct name *pool =
        job->state == JOB_RUNNING ? NAME("RemotePool") : NAME("LastRemotePool");
    job->flocked_to = either_string(ad, NAME("RemotePool"), pool);
    job->started = time_in(ad, NAME("JobCurrentStartDate"), time_in(ad, NAME("JobStartDate"), 0));
    if (job->state == JOB_RUNNING) {
        job->started = job->started ? job->started : changed;
        return;
    }
    int64_t ended = time_in(ad, NAME("CompletionDate"), changed);
    int64_t span = job->started && ended > job->started ? ended - job->started : 0;
    int64_t last_run = time_in(ad, NAME("LastRemoteWallClockTime"),
                               span ? span : time_in(ad, NAME("RemoteWallClockTime"), 0));
    job->runtime_seconds = time_in(ad, NAME("ActivationExecutionDuration"), last_run);
}

/* Why the job cannot be played, in words that follow "3 jobs"; NULL if it can be. */
static const char *obstacle_in(struct dump_ad *ad, double status)
{
    static const char *const UNIVERSES[] = {
        [1] = "standard",  [7] = "scheduler", [8] = "MPI", [9] = "grid",
        [11] = "parallel", [12] = "local",    [13] = "vm"};
    int64_t universe = (int64_t)dump_number(ad, NAME("JobUniverse"), UNIVERSE_VANILLA);
    if (universe != UNIVERSE_VANILLA && universe != UNIVERSE_JAVA) {
        bool is_known = (uint64_t)universe < COUNT_OF(UNIVERSES) && UNIVERSES[universe];
        return string_format("of %s%s universe, which is not modelled", is_known ? "the " : "",
                             is_known ? UNIVERSES[universe] : "an unknown");
    }
    if (dump_find(ad, NAME("DeferralTime")) || dump_find(ad, NAME("CronMinute")) ||
        dump_find(ad, NAME("CronHour"))) {
        return "with a deferred start, which is not modelled";
    }
    return status == STATUS_HELD ? "on hold" : NULL;
}

static void read_identity(struct survey *survey, struct dump_ad *ad, struct job *job)
{
    const char *user = either_string(ad, NAME("Owner"), NAME("User"));
    const char *id = dump_string(ad, NAME("GlobalJobId"));
    job->owner = owner_of(user ? user : "");
    job->cluster = job->real_cluster = (int64_t)dump_number(ad, NAME("ClusterId"), 0);
    job->proc = job->real_proc = (int64_t)dump_number(ad, NAME("ProcId"), 0);
    job->submitted = time_in(ad, NAME("QDate"), 0);
    job->has_successors = dump_find(ad, NAME("DAGManJobId")) ||
                          dump_find(ad, NAME("JobMaterializeLimit")) ||
                          dump_find(ad, NAME("JobMaterializeMaxIdle"));
    if (id && strcspn(id, "#")) {
        job->schedd = survey_host(survey, span_intern((struct span){id, strcspn(id, "#")}), NULL);
        job->schedd->daemons |= DAEMON_BIT(DAEMON_SCHEDD);
    }
}

bool job_read(struct survey *survey, struct dump_ad *ad, struct job *job)
{
    double status = dump_number(ad, NAME("JobStatus"),
                                job->state == JOB_FINISHED ? STATUS_COMPLETED : STATUS_IDLE);
    job->state = status == STATUS_COMPLETED || status == STATUS_REMOVED ? JOB_FINISHED
                 : status == STATUS_IDLE || status == STATUS_HELD       ? JOB_IDLE
                                                                        : JOB_RUNNING;
    job->obstacle = obstacle_in(ad, status);
    if (job->origin == FROM_DUMP) {
        check_numbers(ad);
        read_identity(survey, ad, job);
        read_last_run(survey, ad, job);
    }
    if (!job->obstacle && status == STATUS_REMOVED && !job->runtime_seconds) {
        job->obstacle = "removed without ever running";
    }
    read_wishes(survey, ad, job);
    return !ad->stream->failed;
}
