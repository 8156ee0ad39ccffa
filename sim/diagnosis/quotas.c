/* Why a group ran less than its quota. */
#include "sim/diagnosis/finders.h"

#include "sim/report/phrases.h"

#include <math.h>

/* A shortfall that one cycle makes good is no more than the wait for that cycle. */
enum {
    FEWEST_CYCLES = 2
};

struct group_seen {
    const char *name;
    size_t negotiator;
    size_t cycles;       /* In which it had a demand. */
    size_t short_cycles; /* In which it wanted at least one more slot of its quota than it got. */
    struct mail *worst;  /* Of those; or, if there are none, the cycle of its highest demand. */
    vtime_us worst_us;
};

struct quota_watch {
    ARRAY(struct group_seen) groups;
};

struct quota_watch *quota_watch_create(void)
{
    return memory_allocate(1, sizeof(struct quota_watch));
}

void quota_watch_destroy(struct quota_watch *watch)
{
    if (watch) {
        ARRAY_EACH (group, watch->groups) {
            mail_destroy(group->worst);
        }
        ARRAY_FREE(watch->groups);
        free(watch);
    }
}

static double shortfall(const Wire__GroupServed *served)
{
    return fmin(served->quota, served->demand) - served->usage_after;
}

static bool is_short(const Wire__GroupServed *served)
{
    return shortfall(served) >= 1 || (shortfall(served) > 0 && served->usage_after == 0);
}

static struct group_seen *group_named(struct quota_watch *watch, size_t negotiator,
                                      const char *name)
{
    ARRAY_EACH (group, watch->groups) {
        if (group->negotiator == negotiator && strcmp(group->name, name) == 0) {
            return group;
        }
    }
    ARRAY_PUSH(watch->groups,
               (struct group_seen){.name = string_intern(name), .negotiator = negotiator});
    return &ARRAY_LAST(watch->groups);
}

void quota_watch_observe(struct quota_watch *watch, const struct observation *observation)
{
    const Wire__GroupServed *served = OBSERVED(observation, group_served);
    if (!served || served->demand <= 0 || strcmp(served->group, "<none>") == 0) {
        return;
    }
    struct group_seen *group = group_named(watch, observation->host, served->group);
    const Wire__GroupServed *worst = group->worst ? group->worst->body : NULL;
    bool is_worse =
        !worst || (is_short(served) ? !group->short_cycles || shortfall(served) >= shortfall(worst)
                                    : !group->short_cycles && served->demand > worst->demand);
    group->cycles++;
    group->short_cycles += is_short(served);
    if (is_worse) {
        mail_destroy(group->worst);
        group->worst = mail_copy(observation->mail);
        group->worst_us = observation->at_us;
    }
}

static const char *reason_for_shortfall(const Wire__GroupServed *served)
{
    if (served->capped_by[0] && strcmp(served->capped_by, served->group) != 0) {
        return string_format("its parent %s had used up its own quota and accepts no surplus",
                             served->capped_by);
    }
    if (served->limit < 1) {
        return "a group's limit is cut to a whole number, which left it none";
    }
    return "no free slot suited its jobs, and a quota by itself evicts nobody";
}

/* NULL if the group was not below its quota. */
static const char *quota_sentence(const struct group_seen *group)
{
    const Wire__GroupServed *served = group->worst->body;
    if (group->short_cycles >= FEWEST_CYCLES) {
        return string_format("In %s, %s got less than its quota and wanted more. At %s it held %s "
                             "of %s, with a demand of %s: %s.",
                             counted(group->short_cycles, "cycle"), group->name,
                             duration_phrase(group->worst_us), number_phrase(served->usage_after),
                             number_phrase(served->quota), number_phrase(served->demand),
                             reason_for_shortfall(served));
    }
    if (!group->short_cycles && served->demand < served->quota) {
        return string_format(
            "%s stayed below its quota of %s because it never asked for more than %s.", group->name,
            number_phrase(served->quota), number_phrase(served->demand));
    }
    return NULL;
}

void note_groups_below_quota(struct diagnosis *diagnosis, const struct quota_watch *watch)
{
    ARRAY_EACH (group, watch->groups) {
        struct note note = {.code = "group-below-quota", .summary = quota_sentence(group)};
        if (note.summary) {
            settings_add(
                &note.settings,
                knob_behind(diagnosis->trial.scenario, group->negotiator, DAEMON_NEGOTIATOR,
                            quota_knob(&diagnosis->inquiry, group->negotiator, group->name),
                            group->worst_us));
            ARRAY_PUSH(diagnosis->notes, note);
            if (2 * group->short_cycles > group->cycles) {
                diagnosis->starved_group = note.summary;
            }
        }
    }
}
