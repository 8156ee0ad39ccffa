#include "sim/diagnosis/finders.h"

#include "sim/diagnosis/ran_out.h"

/* How deep a stack of causes is followed, and how large a part of the jobs a cause must take over.
 */
enum {
    DEEPEST_STACK = 3,
    LEAST_TAKEOVER_PERCENT = 20,
};

struct cause *cause_for(struct diagnosis *diagnosis, enum cause_code code)
{
    ARRAY_EACH (cause, diagnosis->causes) {
        if (cause->code == code) {
            return cause;
        }
    }
    ARRAY_PUSH(diagnosis->causes, (struct cause){.code = code});
    return &ARRAY_LAST(diagnosis->causes);
}

static int most_jobs_first(const void *one_cause, const void *other_cause)
{
    const struct cause *one = one_cause;
    const struct cause *other = other_cause;
    if (one->jobs != other->jobs && one->code != CAUSE_MACHINES_BUSY &&
        other->code != CAUSE_MACHINES_BUSY) {
        return COMPARE(other->jobs, one->jobs);
    }
    return COMPARE(one->code, other->code);
}

/* What has to be seen as it happens. */
struct watches {
    struct diagnosis *diagnosis;
    struct busy_watch *busy;
    struct defrag_watch *defrag;
    struct quota_watch *quotas;
    struct unanswered_claims unanswered;
    bool has_begun; /* Time 0 has come. */
};

static void begin(struct watches *watches)
{
    if (!watches->has_begun) {
        watches->has_begun = true;
        note_standing_jobs(watches->diagnosis);
    }
}

static void observe(void *context, const struct observation *observation)
{
    struct watches *watches = context;
    if (!watches->busy) {
        watches->busy = busy_watch_create(&watches->diagnosis->inquiry);
        watches->defrag = defrag_watch_create(&watches->diagnosis->inquiry);
        watches->quotas = quota_watch_create();
    }
    if (observation->at_us >= 0) {
        begin(watches);
    }
    busy_watch_observe(watches->busy, observation);
    defrag_watch_observe(watches->defrag, observation);
    quota_watch_observe(watches->quotas, observation);
    unanswered_claims_observe(&watches->unanswered, observation);
    if (OBSERVED(observation, accounts_inherited)) {
        note_lost_usage(watches->diagnosis, observation);
    }
}

/* Takes over the scenario, which was loaded from the variant. */
static bool examine(struct diagnosis *diagnosis, struct scenario *scenario,
                    const struct variant *variant, struct error *error)
{
    struct watches watches = {.diagnosis = diagnosis};
    bool done =
        inquiry_play(&diagnosis->inquiry, scenario, (struct observer){observe, &watches}, error);
    if (done) {
        begin(&watches);
        note_waiting_jobs(diagnosis);
        note_outages(diagnosis);
        note_stale_ads(diagnosis, &watches.unanswered);
        note_groups_below_quota(diagnosis, watches.quotas);
        find_idle_defrag(diagnosis, watches.defrag);
        note_flat_ranks(diagnosis);
        find_evictions(diagnosis);
        find_offline_matches(diagnosis);
        find_busy_machines(diagnosis, watches.busy);
        done = find_passing_over(diagnosis, variant, error) &&
               find_hidden_machines(diagnosis, variant, error);
        ARRAY_SORT(diagnosis->causes, most_jobs_first);
    }
    busy_watch_destroy(watches.busy);
    defrag_watch_destroy(watches.defrag);
    quota_watch_destroy(watches.quotas);
    return done;
}

bool diagnose(struct diagnosis *diagnosis, const char *scenario,
              const struct scenario_overrides *overrides, struct error *error)
{
    struct scenario *loaded = scenario_load(scenario, overrides, error);
    return loaded &&
           examine(diagnosis, loaded,
                   &(struct variant){.source = &loaded->source, .overrides = overrides}, error);
}

bool diagnose_source(struct diagnosis *diagnosis, const struct source *source,
                     const struct scenario_overrides *overrides, struct error *error)
{
    struct scenario *loaded = scenario_load_source(source, overrides, error);
    return loaded &&
           examine(diagnosis, loaded,
                   &(struct variant){.source = &loaded->source, .overrides = overrides}, error);
}

static size_t jobs_of(const struct diagnosis *diagnosis, enum cause_code code)
{
    ARRAY_EACH (cause, diagnosis->causes) {
        if (cause->code == code) {
            return cause->jobs;
        }
    }
    return 0;
}

/* The cause that has taken over from the one removed; NULL if none has. */
static const struct cause *successor(const struct diagnosis *before, const struct diagnosis *after,
                                     const struct variant *variant)
{
    size_t displaced = before->causes.items[0].jobs;
    ARRAY_EACH (cause, after->causes) {
        /* Defrag's two causes hold up the same jobs, so the second need only remain. */
        size_t earlier =
            cause->code == CAUSE_DEFRAG_SMALL_MACHINES_COUNT ? 0 : jobs_of(before, cause->code);
        if (!variant->without[cause->code] && cause->jobs > earlier &&
            100 * (cause->jobs - earlier) >= LEAST_TAKEOVER_PERCENT * displaced) {
            return cause;
        }
    }
    return NULL;
}

static void remove_cause(struct variant *variant, const struct diagnosis *diagnosis,
                         const struct diagnosis *first)
{
    const struct cause *cause = &diagnosis->causes.items[0];
    variant->without[cause->code] = true;
    if (cause->code == CAUSE_HOME_POOL_FIRST) {
        size_t schedd = diagnosis->trial.scenario->batches.items[cause->batches.items[0]].schedd;
        variant->joined_pool =
            string_intern(collectors_of(&diagnosis->inquiry.machines, schedd, DAEMON_SCHEDD));
    } else if (cause->code == CAUSE_PADDED_STRING) {
        variant->padded_strings = first->padded_strings;
    }
}

static bool uncover_from(struct diagnosis *first, const struct diagnosis *before,
                         struct variant variant, struct error *error)
{
    enum cause_code leading =
        before->causes.count ? before->causes.items[0].code : CAUSE_MACHINES_BUSY;
    if (!removal_phrase(leading) || variant.without[leading] ||
        first->stack.count == DEEPEST_STACK) {
        return true;
    }
    remove_cause(&variant, before, first);
    struct diagnosis after = {0};
    struct scenario *scenario = variant_load(&variant, error);
    bool done = scenario && examine(&after, scenario, &variant, error);
    const struct cause *next = done ? successor(before, &after, &variant) : NULL;
    if (next) {
        ARRAY_PUSH(first->stack,
                   (struct uncovered){removal_phrase(leading), leading, next->code, next->jobs});
        done = next != after.causes.items || uncover_from(first, &after, variant, error);
    }
    diagnosis_free(&after);
    return done;
}

bool diagnosis_uncover(struct diagnosis *diagnosis, const struct scenario_overrides *overrides,
                       struct error *error)
{
    struct note note;
    if (!find_ran_out(diagnosis->trial.results, &note, error)) {
        return false;
    }
    if (note.jobs) {
        ARRAY_PUSH(diagnosis->notes, note);
    }
    struct variant variant = {.source = &diagnosis->trial.scenario->source, .overrides = overrides};
    return note_slow_fill(diagnosis, &variant, error) &&
           uncover_from(diagnosis, diagnosis, variant, error);
}

void diagnosis_free(struct diagnosis *diagnosis)
{
    ARRAY_EACH (cause, diagnosis->causes) {
        cause_free(cause);
    }
    ARRAY_EACH (note, diagnosis->notes) {
        ARRAY_FREE(note->settings);
    }
    ARRAY_FREE(diagnosis->causes);
    ARRAY_FREE(diagnosis->notes);
    ARRAY_FREE(diagnosis->stack);
    ARRAY_FREE(diagnosis->padded_strings);
    inquiry_free(&diagnosis->inquiry);
}
