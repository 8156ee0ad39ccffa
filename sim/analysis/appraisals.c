#include "sim/analysis/appraisals.h"

/* An evaluation that reads this counts as unrepeatable. */
static const struct expression *trip_wire(void)
{
    static const struct expression *wire;
    wire = wire ? wire : expression_parse_trusted("time()");
    return wire;
}

static void forget_appraisals(struct job_kind *kind)
{
    free(kind->appraisals);
    kind->appraisals = NULL;
    kind->appraisal_count = 0;
    kind->ceiling.version = 0;
}

static bool has_same_names(const struct ad *one, const struct ad *other)
{
    size_t count = 0;
    size_t other_count = 0;
    const struct attribute *attributes = ad_layer(one, &count);
    const struct attribute *others = ad_layer(other, &other_count);
    bool same = count == other_count;
    for (size_t i = 0; same && i < count; i++) {
        same = attributes[i].name == others[i].name;
    }
    return same;
}

static struct job_kind *find_or_replace(struct job_kinds *kinds, const struct ad *job)
{
    for (struct job_kind *kind = kinds->kinds; kind < kinds->kinds + MOST_JOB_KINDS; kind++) {
        if (kind->stand_in && ad_parent(kind->stand_in) == ad_parent(job) &&
            has_same_names(kind->stand_in, job)) {
            return kind;
        }
    }
    struct job_kind *kind = &kinds->kinds[kinds->next_to_replace++ % MOST_JOB_KINDS];
    ad_release(kind->stand_in);
    kind->stand_in = ad_copy(job);
    forget_appraisals(kind);
    return kind;
}

static void note_differences(struct job_kind *kind, const struct ad *job)
{
    size_t count = 0;
    const struct attribute *usual = ad_layer(kind->stand_in, &count);
    const struct attribute *own = ad_layer(job, &count);
    for (size_t i = 0; i < count; i++) {
        if (usual[i].expression != trip_wire() && !attributes_are_identical(&usual[i], &own[i])) {
            ad_set_expression(kind->stand_in, usual[i].name, trip_wire());
            forget_appraisals(kind);
        }
    }
}

struct job_kind *job_kind_of(struct job_kinds *kinds, const struct ad *job, size_t slot_count)
{
    struct job_kind *kind = find_or_replace(kinds, job);
    note_differences(kind, job);
    if (kind->appraisal_count < slot_count) {
        forget_appraisals(kind);
        kind->appraisals = memory_allocate(slot_count, sizeof *kind->appraisals);
        kind->appraisal_count = slot_count;
    }
    return kind;
}

void job_kinds_free(struct job_kinds *kinds)
{
    for (struct job_kind *kind = kinds->kinds; kind < kinds->kinds + MOST_JOB_KINDS; kind++) {
        ad_release(kind->stand_in);
        forget_appraisals(kind);
    }
}
