/* The `running` of a batch: an entry for each job or, if there are many, for each like share. */
#include "sim/input/import/batch.h"

#include "sim/input/import/yaml_text.h"

enum {
    MOST_JOBS_IN_ORDER = 16, /* Up to this many keep their ids and their exact ages. */
    AGE_BAND_SECONDS = 600,
};

/* Jobs on one static or partitionable slot. */
struct share_of_slot {
    const struct slot *slot;
    size_t position; /* 0 if the host has no other slot. */
    size_t count;
    int64_t youngest;
    int64_t oldest;
    int band; /* Of their age. */
};

typedef ARRAY(struct share_of_slot) share_list;

static int compare_places(const void *left, const void *right)
{
    const struct share_of_slot *one = left;
    const struct share_of_slot *other = right;
    int order = compare_naturally(one->slot->host->name, other->slot->host->name);
    return order ? order : COMPARE(one->position, other->position);
}

static int compare_likeness(const struct share_of_slot *one, const struct share_of_slot *other)
{
    int order = COMPARE(other->band, one->band);
    order = order ? order : COMPARE(one->position, other->position);
    return order ? order : COMPARE(one->count, other->count);
}

static int compare_shares(const void *one, const void *other)
{
    int order = compare_likeness(one, other);
    return order ? order : compare_places(one, other);
}

static void widen(struct share_of_slot *share, const struct share_of_slot *more)
{
    share->youngest = more->youngest < share->youngest ? more->youngest : share->youngest;
    share->oldest = more->oldest > share->oldest ? more->oldest : share->oldest;
}

static void merge_neighbours(share_list *shares, bool needs_equal_ages)
{
    size_t kept = 0;
    ARRAY_EACH (share, *shares) {
        struct share_of_slot *last = kept ? &shares->items[kept - 1] : NULL;
        if (last && last->slot == share->slot &&
            (!needs_equal_ages || last->oldest == share->oldest)) {
            last->count += share->count;
            widen(last, share);
        } else {
            shares->items[kept++] = *share;
        }
    }
    shares->count = kept;
}

static void write_entry(struct survey *survey, const struct share_of_slot *shares, size_t count,
                        struct text *out)
{
    struct share_of_slot all = shares[0];
    word_list names = {0};
    word_list folded = {0};
    for (size_t i = 0; i < count; i++) {
        widen(&all, &shares[i]);
        ARRAY_PUSH(names, shown_host(survey, shares[i].slot->host));
    }
    fold_host_names(&names, &folded);
    text_append(out, "      - {host: ");
    yaml_list(out, 10, &folded);
    if (all.position) {
        text_format(out, ", slot: %zu", all.position);
    }
    if (all.count > 1) {
        text_format(out, ", jobs: %zu", all.count);
    }
    text_format(out, ", for: %s", yaml_duration(all.youngest));
    if (all.oldest > all.youngest) {
        text_format(out, "..%s", yaml_duration(all.oldest));
    }
    text_append(out, "}\n");
    ARRAY_FREE(names);
    ARRAY_FREE(folded);
}

bool running_keeps_order(const struct job *jobs, size_t count)
{
    return count <= MOST_JOBS_IN_ORDER && jobs->origin == FROM_DUMP;
}

void running_write(struct survey *survey, const struct job *jobs, size_t count, struct text *out)
{
    share_list shares = {0};
    for (size_t i = 0; i < count; i++) {
        const struct slot *slot = jobs[i].slot;
        int64_t age = job_age_seconds(&jobs[i], survey->start_time);
        bool is_plain = slot->host->slots.count == 1 && slot->kind == SLOT_PARTITIONABLE;
        ARRAY_PUSH(shares,
                   (struct share_of_slot){slot, is_plain ? 0 : slot->position, 1, age, age, 0});
    }
    bool is_short = running_keeps_order(jobs, count);
    if (!is_short) {
        ARRAY_SORT(shares, compare_places);
    }
    merge_neighbours(&shares, is_short);
    if (!is_short) {
        ARRAY_EACH (share, shares) {
            for (int64_t limit = AGE_BAND_SECONDS; limit < share->oldest; limit *= 2) {
                share->band++;
            }
        }
        ARRAY_SORT(shares, compare_shares);
    }
    text_append(out, "    running:\n");
    for (size_t i = 0, length = 1; i < shares.count; i += length) {
        for (length = 1; !is_short && i + length < shares.count &&
                         !compare_likeness(&shares.items[i], &shares.items[i + length]);) {
            length++;
        }
        write_entry(survey, &shares.items[i], length, out);
    }
    ARRAY_FREE(shares);
}
