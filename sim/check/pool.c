/* Settings that are each sound, but do not fit the rest of the pool. */
#include "nodes/knob/address.h"
#include "nodes/knob/settings.h"
#include "sim/check/state.h"

#include <math.h>

struct location site_place(const struct site *site, enum daemon daemon, const char *knob,
                           struct location fallback)
{
    struct origin origin = config_origin(site->setup->config, daemon_subsystem(daemon), knob);
    return origin.kind == ORIGIN_FILE ? origin.where : fallback;
}

static bool lists_host(const word_list *addresses, const char *address)
{
    ARRAY_EACH (listed, *addresses) {
        if (address_names_host(*listed, address_host(address)) ||
            address_names_host(address, address_host(*listed))) {
            return true;
        }
    }
    return false;
}

static void check_flock_list(struct check *check, const struct site *site, const char *had_list)
{
    word_list targets = {0};
    word_list managers = {0};
    word_list_split(&targets,
                    setting_text(site->setup->settings[DAEMON_SCHEDD], "FLOCK_COLLECTOR_HOSTS"));
    word_list_split(&managers, had_list);
    const char *named = NULL;
    const char *missing = NULL;
    ARRAY_EACH (manager, managers) {
        *(lists_host(&targets, *manager) ? &named : &missing) = address_host(*manager);
    }
    if (named && missing) {
        check_report(check, "flock-to-half-a-pair",
                     site_place(site, DAEMON_SCHEDD, "FLOCK_COLLECTOR_HOSTS",
                                site_place(site, DAEMON_SCHEDD, "FLOCK_TO", site->where)),
                     string_format("Add %s to FLOCK_TO.", missing),
                     "the schedd flocks to %s but not to %s, its partner in HAD_LIST; while that "
                     "one leads, no job flocks to their pool",
                     named, missing);
    }
    ARRAY_FREE(targets);
    ARRAY_FREE(managers);
}

void check_flocking(struct check *check)
{
    struct name_set had_lists = {0};
    ARRAY_EACH (site, check->sites) {
        const struct ad *had = site->setup->settings[DAEMON_HAD];
        if (had && setting_text(had, "HAD_LIST")) {
            name_set_add(&had_lists, setting_text(had, "HAD_LIST"));
        }
    }
    ARRAY_EACH (site, check->sites) {
        for (size_t i = 0; site->setup->settings[DAEMON_SCHEDD] && i < had_lists.members.count;
             i++) {
            check_flock_list(check, site, had_lists.members.items[i]);
        }
    }
    name_set_free(&had_lists);
}

static double first_key(struct check *check, const struct expression *pre_job_rank,
                        const struct ad *slot, bool is_asleep, const struct ad *job)
{
    struct ad *ad = ad_create(slot);
    if (is_asleep) {
        ad_set(ad, NAME("Offline"), BOOLEAN_VALUE(true));
    }
    double key = !job || ads_match(check->evaluator, ad, job)
                     ? value_to_real(evaluate(check->evaluator, pre_job_rank, ad, job), NAN)
                     : NAN;
    ad_release(ad);
    return key;
}

static void report_offline_order(struct check *check, const struct site *site, const char *sleeper,
                                 const char *passed_over)
{
    struct location post =
        site_place(site, DAEMON_NEGOTIATOR, "NEGOTIATOR_POST_JOB_RANK", site->where);
    check_report(check, "offline-ranked-first",
                 site_place(site, DAEMON_NEGOTIATOR, "NEGOTIATOR_PRE_JOB_RANK", post),
                 "Append `- 1.0e10 * (Offline =?= True)` to NEGOTIATOR_PRE_JOB_RANK. In "
                 "NEGOTIATOR_POST_JOB_RANK it only breaks ties.",
                 "NEGOTIATOR_PRE_JOB_RANK, the first sort key, puts %s before %s", sleeper,
                 passed_over);
}

bool site_serves(const struct site *site, enum daemon daemon, const struct scenario_host *machine)
{
    word_list collectors = {0};
    word_list reported_to = {0};
    word_list_split(&collectors, setting_text(site->setup->settings[daemon], "COLLECTOR_HOST"));
    word_list_split(&reported_to,
                    setting_text(machine->setup.settings[DAEMON_STARTD], "COLLECTOR_HOST"));
    bool shared = collectors.count && lists_host(&reported_to, collectors.items[0]);
    ARRAY_FREE(collectors);
    ARRAY_FREE(reported_to);
    return shared;
}

static bool check_sleepers_for(struct check *check, const struct site *site,
                               const struct expression *pre_job_rank, const struct ad *job)
{
    const struct expression *constraint =
        setting_expression(site->setup->settings[DAEMON_NEGOTIATOR], "NEGOTIATOR_SLOT_CONSTRAINT");
    bool may_hide_sleepers = constraint && strcasestr(expression_source(constraint), "Offline");
    expression_release(constraint);
    const struct scenario_host *sleeper = NULL;
    const struct scenario_host *awake = NULL;
    double best_asleep = -INFINITY;
    double worst_awake = INFINITY;
    ARRAY_EACH (slot, check->slots) {
        double key = first_key(check, pre_job_rank, slot->ad, slot->host->asleep, job);
        if (slot->host->asleep && key > best_asleep &&
            site_serves(site, DAEMON_NEGOTIATOR, slot->host)) {
            best_asleep = key;
            sleeper = slot->host;
        } else if (!slot->host->asleep && key < worst_awake &&
                   site_serves(site, DAEMON_NEGOTIATOR, slot->host)) {
            worst_awake = key;
            awake = slot->host;
        }
    }
    bool found = sleeper && awake && best_asleep > worst_awake && !may_hide_sleepers;
    if (found) {
        report_offline_order(check, site, string_format("%s, which is offline,", sleeper->name),
                             string_format("%s, which is up", awake->name));
    }
    return found;
}

/* With no machines to look at, the files must show both the first sort key and that machines sleep.
 * Returns where they show the latter. */
static struct location sign_of_sleepers(const struct check *check, const struct site *site)
{
    const struct ad *settings = site->setup->settings[DAEMON_NEGOTIATOR];
    bool lists_daemons = site->daemons != EVERY_DAEMON;
    if (check->lacks_files || setting_text(settings, "NEGOTIATOR_SLOT_CONSTRAINT") ||
        (!lists_daemons && !name_set_has(&check->defined, "NEGOTIATOR_PRE_JOB_RANK"))) {
        return NOWHERE;
    }
    /* A dump of every knob spells out the default penalty too, but shows no wish for it. */
    bool is_dump = name_set_has(&check->defined, "ROOSTER_WAKEUP_CMD");
    const char *last_key = is_dump ? NULL : setting_text(settings, "NEGOTIATOR_POST_JOB_RANK");
    ARRAY_EACH (assignment, check->assignments) {
        const char *name = assignment->name;
        if ((name_fits(name, "ROOSTER_* HIBERNATE") && !assignment->keeps_default) ||
            (name_fits(name, "DAEMON_LIST") && lists_daemons &&
             site->setup->settings[DAEMON_ROOSTER]) ||
            (name_fits(name, "NEGOTIATOR_POST_JOB_RANK") && last_key &&
             strcasestr(last_key, "Offline"))) {
            return assignment->where;
        }
    }
    return NOWHERE;
}

static void check_imagined_sleeper(struct check *check, const struct site *site,
                                   const struct expression *pre_job_rank)
{
    struct site evidence = {site->setup, site->daemons, sign_of_sleepers(check, site)};
    const struct ad *small = check_imagine_machine(4);
    const struct ad *large = check_imagine_machine(8);
    if (evidence.where.file && first_key(check, pre_job_rank, small, true, NULL) >
                                   first_key(check, pre_job_rank, large, false, NULL)) {
        report_offline_order(check, &evidence, "a small machine that is offline",
                             "a larger one that is up");
    }
    ad_release(small);
    ad_release(large);
}

void check_offline_order(struct check *check, const struct site *site)
{
    const struct expression *pre_job_rank =
        setting_expression(site->setup->settings[DAEMON_NEGOTIATOR], "NEGOTIATOR_PRE_JOB_RANK");
    bool has_sleepers = false;
    ARRAY_EACH (slot, check->slots) {
        has_sleepers |= slot->host->asleep;
    }
    if (!check->scenario) {
        check_imagined_sleeper(check, site, pre_job_rank);
    } else if (has_sleepers && !check->jobs.count) {
        check_sleepers_for(check, site, pre_job_rank, NULL);
    }
    for (size_t i = 0; has_sleepers && i < check->jobs.count; i++) {
        has_sleepers = !check_sleepers_for(check, site, pre_job_rank, check->jobs.items[i].ad);
    }
    expression_release(pre_job_rank);
}
