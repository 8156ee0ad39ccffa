/* How other versions of HTCondor differ from the one that is modelled. These come from its version
 * history, and from reading 9.0, 23.0 and 24.0 beside 25.7. */
#include "sim/diagnosis/caveats.h"

#include "nodes/knob/settings.h"
#include "sim/analysis/totals.h"

enum {
    OLDEST_COMPARED = 9,
    MODELLED = 25,
    USUAL_SLOT_TYPES = 10,
};

static bool sets(const struct scenario_host *host, enum daemon daemon, const char *knob)
{
    return config_origin(host->setup.config, daemon_subsystem(daemon), knob).kind == ORIGIN_FILE;
}

static bool any_host_sets(const struct inquiry *inquiry, enum daemon daemon, const char *knob)
{
    ARRAY_EACH (host, inquiry->trial.scenario->hosts) {
        if (host->setup.settings[daemon] && sets(host, daemon, knob)) {
            return true;
        }
    }
    return false;
}

static bool always(const struct inquiry *inquiry)
{
    (void)inquiry;
    return true;
}

static bool has_default_layout(const struct inquiry *inquiry)
{
    ARRAY_EACH (host, inquiry->trial.scenario->hosts) {
        bool is_default = host->setup.settings[DAEMON_STARTD] &&
                          !sets(host, DAEMON_STARTD, "SLOT_TYPE_0_PARTITIONABLE");
        for (int type = 1; is_default && type < USUAL_SLOT_TYPES; type++) {
            is_default = !sets(host, DAEMON_STARTD, string_format("NUM_SLOTS_TYPE_%d", type));
        }
        if (is_default) {
            return true;
        }
    }
    return false;
}

static bool flocks_to_several(const struct inquiry *inquiry)
{
    bool found = false;
    ARRAY_EACH (batch, inquiry->trial.scenario->batches) {
        word_list pools = {0};
        const struct host_setup *setup = &inquiry->trial.scenario->hosts.items[batch->schedd].setup;
        word_list_split(&pools,
                        setting_text(setup->settings[DAEMON_SCHEDD], "FLOCK_COLLECTOR_HOSTS"));
        found = found || pools.count > 1;
        ARRAY_FREE(pools);
    }
    return found;
}

static bool leaves_requests_open(const struct inquiry *inquiry)
{
    ARRAY_EACH (batch, inquiry->trial.scenario->batches) {
        const char *text = batch->description.text;
        if ((!strcasestr(text, "request_memory") && !strcasestr(text, "RequestMemory")) ||
            (!strcasestr(text, "request_disk") && !strcasestr(text, "RequestDisk"))) {
            return true;
        }
    }
    return false;
}

static bool reuses_claims_under_a_policy(const struct inquiry *inquiry)
{
    struct totals totals = totals_of(inquiry->trial.results);
    bool reuses = totals.starts_via[WIRE__JOB_PLACED__VIA__REUSED] > 0;
    totals_free(&totals);
    return reuses && (any_host_sets(inquiry, DAEMON_STARTD, "START") ||
                      any_host_sets(inquiry, DAEMON_STARTD, "IS_OWNER"));
}

static bool has_consumption_policy(const struct inquiry *inquiry)
{
    for (size_t host = 0; host < inquiry->trial.scenario->hosts.count; host++) {
        ARRAY_EACH (slot, inquiry->machines.hosts[host].slots) {
            if (slot_has_consumption_policy(slot->first_ad)) {
                return true;
            }
        }
    }
    return false;
}

static bool forces_slot_weight(const struct inquiry *inquiry)
{
    return any_host_sets(inquiry, DAEMON_NEGOTIATOR, "FORCE_NEGOTIATOR_SLOT_WEIGHT");
}

static const struct difference {
    int before[3]; /* It is known of, or likely in, the versions before this. */
    bool (*matters)(const struct inquiry *inquiry);
    const char *sentence;
} DIFFERENCES[] = {
    {{23, 0, 0},
     has_default_layout,
     "Before 23.0, a machine with no slot settings has one static slot for each core. Here it has "
     "one partitionable slot. If yours are static, say so with `use FEATURE : StaticSlots`: "
     "static slots have no leftovers, and every job is negotiated."},
    {{23, 0, 0},
     always,
     "9.0 puts machines that tie on every sort key in another order, so a job may get a different "
     "one of equals."},
    {{23, 0, 0},
     has_consumption_policy,
     "9.0 sorts a slot with a consumption policy back into its proper place after each match. "
     "From 23.0 it sinks, by default, and jobs spread over more machines."},
    {{23, 10, 29},
     flocks_to_several,
     "Before 23.10.29, a schedd does not move on at once from a FLOCK_TO collector that it cannot "
     "reach. Its jobs wait longer for the next pool than they do here."},
    {{24, 0, 0},
     reuses_claims_under_a_policy,
     "9.0 and 23.0 end a claim between jobs when START is false. Here IS_OWNER decides, so claims "
     "may be reused more, or less, than in your pool."},
    {{25, 2, 1},
     leaves_requests_open,
     "Before 25.2.1, a job without request_memory or request_disk asks for what it last used. Here "
     "it asks for 128 MB and 1 GB. Set both if memory or disk is short."},
    {{25, 5, 1},
     forces_slot_weight,
     "FORCE_NEGOTIATOR_SLOT_WEIGHT came in 25.5.1, so your negotiator ignores it."},
};

/* A part that is left out counts as 0. */
static bool is_before(const struct htcondor_version *version, const int other[3])
{
    for (size_t i = 0; i < COUNT_OF(version->parts); i++) {
        int part = version->parts[i] < 0 ? 0 : version->parts[i];
        if (part != other[i]) {
            return part < other[i];
        }
    }
    return false;
}

static const char *in_general(int major)
{
    if (major > MODELLED) {
        return "That is newer than any version that flocksim was compared with, so no differences "
               "are known.";
    }
    if (major < OLDEST_COMPARED) {
        return "That is older than any version that flocksim was compared with, so more may "
               "differ.";
    }
    return "The defaults for sorting machines, leftovers, claim reuse and flocking were the same "
           "in 9.0 and 23.0 as they are now.";
}

void version_differences(const struct inquiry *inquiry, word_list *sentences)
{
    const struct htcondor_version *version = &inquiry->trial.scenario->version;
    if (!version->text || version->parts[0] == MODELLED) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(DIFFERENCES); i++) {
        if (is_before(version, DIFFERENCES[i].before) && DIFFERENCES[i].matters(inquiry)) {
            ARRAY_PUSH(*sentences, DIFFERENCES[i].sentence);
        }
    }
    ARRAY_PUSH(*sentences, in_general(version->parts[0]));
}
