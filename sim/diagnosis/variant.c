#include "sim/diagnosis/variant.h"

#include "proto/classad/parts.h"

static const struct {
    const char *phrase;
    const char *knob; /* As --set takes it. NULL if the removal is made in another way. */
} REMOVALS[CAUSE_COUNT] = {
    [CAUSE_HOME_POOL_FIRST] = {"the pools joined into one", NULL},
    [CAUSE_CLAIM_REUSE] = {"CLAIM_WORKLIFE = 0", "CLAIM_WORKLIFE=0"},
    [CAUSE_PRE_JOB_RANK] = {"a NEGOTIATOR_PRE_JOB_RANK that ties everywhere",
                            "NEGOTIATOR.NEGOTIATOR_PRE_JOB_RANK=0"},
    [CAUSE_LEFTOVER_RACE] = {"NEGOTIATOR_DEPTH_FIRST", "NEGOTIATOR.NEGOTIATOR_DEPTH_FIRST=true"},
    [CAUSE_ONE_MATCH_PER_MACHINE] = {"NEGOTIATOR_DEPTH_FIRST",
                                     "NEGOTIATOR.NEGOTIATOR_DEPTH_FIRST=true"},
    [CAUSE_PADDED_STRING] = {"the blanks removed", NULL},
    [CAUSE_SUBMIT_HOST_PLATFORM] = {"any OpSys and Arch allowed", NULL},
    [CAUSE_SUBMIT_HOST_FILESYSTEM] = {"any FileSystemDomain allowed", NULL},
    [CAUSE_DEFRAG_RATE_ROUNDS_TO_ZERO] =
        {"a rate of one machine in every poll",
         "DEFRAG_DRAINING_MACHINES_PER_HOUR=3600.0/$(DEFRAG_INTERVAL)"},
};

const char *removal_phrase(enum cause_code code)
{
    return REMOVALS[code].phrase;
}

bool clause_is_cause(const struct requirement_clause *clause, enum cause_code code)
{
    if (code == CAUSE_SUBMIT_HOST_FILESYSTEM) {
        return clause->added &&
               strstr(clause->text, "TARGET.FileSystemDomain == MY.FileSystemDomain");
    }
    return code == CAUSE_SUBMIT_HOST_PLATFORM && clause->added &&
           (strcmp(clause->setting, "OPSYS") == 0 || strcmp(clause->setting, "ARCH") == 0);
}

static void trim_attribute(struct ad *layer, const struct attribute *attribute,
                           const word_list *strings)
{
    padded_string_list found = {0};
    ARRAY(struct padded_string) chosen = {0};
    expression_padded_strings(attribute->expression, &found);
    ARRAY_EACH (padded, found) {
        if (word_list_contains(strings, padded->text)) {
            ARRAY_PUSH(chosen, *padded);
        }
    }
    if (chosen.count) {
        const struct expression *trimmed =
            expression_trimmed(attribute->expression, chosen.items, chosen.count);
        ad_set_expression(layer, attribute->name, trimmed);
        expression_release(trimmed);
    }
    ARRAY_FREE(chosen);
    padded_string_list_free(&found);
}

const struct ad *job_with_strings_trimmed(const struct ad *job, const word_list *strings)
{
    struct ad *layer = ad_create(job);
    attribute_list attributes = {0};
    ad_list_attributes(job, &attributes);
    ARRAY_EACH (attribute, attributes) {
        trim_attribute(layer, *attribute, strings);
    }
    ARRAY_FREE(attributes);
    return layer;
}

static bool drops_clause(const struct variant *variant, const struct requirement_clause *clause)
{
    return (variant->without[CAUSE_SUBMIT_HOST_PLATFORM] &&
            clause_is_cause(clause, CAUSE_SUBMIT_HOST_PLATFORM)) ||
           (variant->without[CAUSE_SUBMIT_HOST_FILESYSTEM] &&
            clause_is_cause(clause, CAUSE_SUBMIT_HOST_FILESYSTEM));
}

/* A new version of the ad that a run of like jobs shares. */
static const struct ad *varied_parent(const struct variant *variant,
                                      const struct submission *submission,
                                      const struct submitted_job *job)
{
    struct text kept = {0};
    bool dropped_any = false;
    text_append(&kept, "true");
    for (size_t i = 0; i < job->clause_count; i++) {
        const struct requirement_clause *clause = &submission->clauses.items[job->first_clause + i];
        bool dropped = drops_clause(variant, clause);
        dropped_any |= dropped;
        text_format(&kept, " && (%s)", dropped ? "true" : clause->text);
    }
    struct ad *parent = ad_create(ad_parent(job->ad));
    struct error ignored;
    const struct expression *requirements =
        dropped_any ? expression_parse(kept.bytes, NOWHERE, &ignored) : NULL;
    if (requirements) {
        ad_set_expression(parent, NAME("Requirements"), requirements);
    }
    expression_release(requirements);
    text_free(&kept);
    const struct ad *trimmed = job_with_strings_trimmed(parent, &variant->padded_strings);
    ad_release(parent);
    return trimmed;
}

static void vary_jobs(const struct variant *variant, struct submission *submission)
{
    const struct ad *parent = NULL;
    const struct ad *varied_from = NULL; /* Kept alive by `parent`, which lies over it. */
    ARRAY_EACH (job, submission->jobs) {
        if (!parent || ad_parent(job->ad) != varied_from) {
            ad_release(parent);
            parent = varied_parent(variant, submission, job);
            varied_from = ad_parent(job->ad);
        }
        struct ad *ad = ad_create(parent);
        ad_set(ad, NAME("ProcId"), ad_plain_value(job->ad, NAME("ProcId")));
        ad_release(job->ad);
        job->ad = ad;
    }
    ad_release(parent);
}

static void add_knobs(const struct variant *variant, word_list *knobs)
{
    for (enum cause_code code = 0; code < CAUSE_COUNT; code++) {
        if (variant->without[code] && REMOVALS[code].knob) {
            ARRAY_PUSH(*knobs, REMOVALS[code].knob);
        }
    }
    if (variant->with_leftovers) {
        ARRAY_PUSH(*knobs, "SCHEDD.CLAIM_PARTITIONABLE_LEFTOVERS=true");
        ARRAY_PUSH(*knobs, "STARTD.CLAIM_PARTITIONABLE_LEFTOVERS=true");
    }
    if (variant->without[CAUSE_HOME_POOL_FIRST]) {
        ARRAY_PUSH(*knobs, string_format("STARTD.COLLECTOR_HOST=%s", variant->joined_pool));
        ARRAY_PUSH(*knobs, string_format("SCHEDD.COLLECTOR_HOST=%s", variant->joined_pool));
        ARRAY_PUSH(*knobs, "SCHEDD.FLOCK_COLLECTOR_HOSTS=");
        ARRAY_PUSH(*knobs, "SCHEDD.FLOCK_NEGOTIATOR_HOSTS=");
    }
}

struct scenario *variant_load(const struct variant *variant, struct error *error)
{
    struct scenario_overrides overrides =
        variant->overrides ? *variant->overrides : (struct scenario_overrides){0};
    word_list knobs = {0};
    ARRAY_EACH (knob, overrides.knobs) {
        ARRAY_PUSH(knobs, *knob);
    }
    add_knobs(variant, &knobs);
    overrides.knobs = knobs;
    struct scenario *scenario = scenario_load_source(variant->source, &overrides, error);
    ARRAY_FREE(knobs);
    if (!scenario) {
        return NULL;
    }
    if (variant->without_distance) {
        memset(scenario->latencies_us, 0,
               scenario->realms.count * scenario->realms.count * sizeof(vtime_us));
    }
    if (variant->padded_strings.count || variant->without[CAUSE_SUBMIT_HOST_PLATFORM] ||
        variant->without[CAUSE_SUBMIT_HOST_FILESYSTEM]) {
        ARRAY_EACH (submission, scenario->submissions) {
            vary_jobs(variant, &submission->submitted);
        }
    }
    return scenario;
}

bool variant_play(struct trial *trial, const struct variant *variant, struct error *error)
{
    struct scenario *scenario = variant_load(variant, error);
    return scenario && trial_play(trial, scenario, NULL, error);
}
