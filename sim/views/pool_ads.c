#include "sim/views/pool_ads.h"

#include "nodes/node/ad_facts.h"
#include "sim/views/directory.h"
#include "sim/views/facts.h"

static const char VERSION[] = "$CondorVersion: 25.7.2 2026-03-16 $";

struct gathering {
    const struct moment *moment;
    size_t collector;
    ad_list *ads;
};

static void set_text(struct ad *ad, const char *name, const char *text)
{
    ad_set(ad, name_intern(name), STRING_VALUE(text));
}

static void set_count(struct ad *ad, const char *name, int64_t count)
{
    ad_set(ad, name_intern(name), INTEGER_VALUE(count));
}

static size_t host_of(const struct moment *moment, const struct ad *ad)
{
    /* STARTD_ATTRS can overwrite Machine, but not a slot's name. */
    bool is_slot = ad_find(ad, NAME("SlotID"));
    const char *name =
        is_slot ? slot_name_host(ad_text(ad, NAME("Name"))) : ad_text(ad, NAME("Machine"));
    return (size_t)(scenario_find_host(moment->scenario, name) - moment->scenario->hosts.items);
}

static void add_slots(const struct gathering *gathering)
{
    const struct moment *moment = gathering->moment;
    ad_list slots = {0};
    moment_ask_collector(moment, gathering->collector, WIRE__AD_KIND__SLOT_ADS, &slots);
    double *loads = memory_allocate(moment->scenario->hosts.count, sizeof *loads);
    ARRAY_EACH (slot, slots) {
        loads[host_of(moment, *slot)] += fact_number(*slot, "LoadAvg");
    }
    ARRAY_EACH (slot, slots) {
        size_t host = host_of(moment, *slot);
        struct ad *ad = ad_create(*slot);
        set_text(ad, "MyAddress", host_address(moment->scenario, host));
        set_text(ad, "COLLECTOR_HOST_STRING",
                 moment_knob(moment, host, DAEMON_STARTD, "COLLECTOR_HOST"));
        set_count(ad, "RecentJobStarts", moment->hosts[host].recent_job_starts);
        if (!ad_find(ad, NAME("TotalLoadAvg"))) {
            ad_set(ad, NAME("TotalLoadAvg"), REAL_VALUE(loads[host]));
        }
        if (ad_flag(ad, NAME("Offline")) && !ad_find(ad, NAME("IsWakeAble"))) {
            ad_set(ad, NAME("IsWakeAble"),
                   BOOLEAN_VALUE(moment->scenario->hosts.items[host].wakes));
        }
        if (ad_flag(ad, NAME("DynamicSlot"))) {
            set_count(ad, "ParentSlotId", ad_integer(ad, NAME("SlotID")));
        }
        ARRAY_PUSH(*gathering->ads, ad);
    }
    free(loads);
    ad_list_free(&slots);
}

static void describe_cycle(struct ad *ad, const struct moment *moment, size_t host)
{
    const struct cycle_tally *cycle = &moment->hosts[host].cycle;
    if (cycle->number) {
        int64_t start = moment_unix_time(moment, cycle->start_us);
        int64_t end = moment_unix_time(moment, cycle->end_us);
        set_count(ad, "LastNegotiationCycleTime0", start);
        set_count(ad, "LastNegotiationCycleEnd0", end);
        set_count(ad, "LastNegotiationCycleDuration0", end - start);
        set_count(ad, "LastNegotiationCycleCandidateSlots0", cycle->slots);
        set_count(ad, "LastNegotiationCycleActiveSubmitterCount0", cycle->submitters);
        set_count(ad, "LastNegotiationCycleMatches0", cycle->matches);
        set_count(ad, "LastNegotiationCycleRejections0", cycle->rejections);
    }
}

static void add_listed(const struct gathering *gathering, Wire__AdKind kind)
{
    const struct moment *moment = gathering->moment;
    ad_list listed = {0};
    moment_ask_collector(moment, gathering->collector, kind, &listed);
    ARRAY_EACH (original, listed) {
        size_t host = host_of(moment, *original);
        struct ad *ad = ad_create(*original);
        set_text(ad, "MyAddress", host_address(moment->scenario, host));
        set_text(ad, "CondorVersion", VERSION);
        if (kind == WIRE__AD_KIND__NEGOTIATOR_ADS) {
            describe_cycle(ad, moment, host);
        }
        ARRAY_PUSH(*gathering->ads, ad);
    }
    ad_list_free(&listed);
}

static void describe_master(struct ad *ad, const struct moment *moment, size_t host)
{
    const struct scenario_host *described = &moment->scenario->hosts.items[host];
    set_text(ad, "MyType", "DaemonMaster");
    set_count(ad, "DetectedCpus", described->cpus);
    set_count(ad, "DetectedMemory", described->memory_mib);
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        if (described->daemons & DAEMON_BIT(daemon)) {
            int64_t started = moment_unix_time(moment, moment->hosts[host].started_us[daemon]);
            set_count(ad, string_format("%s_StartTime", daemon_subsystem(daemon)),
                      moment_runs(moment, host, daemon) ? started : 0);
        }
    }
}

static void describe_collector(struct ad *ad, const struct moment *moment, size_t host)
{
    set_text(ad, "MyType", "Collector");
    set_text(ad, "Name",
             string_format("%s@%s", moment_knob(moment, host, DAEMON_COLLECTOR, "COLLECTOR_NAME"),
                           moment->scenario->hosts.items[host].name));
    ad_list ads = {0};
    moment_ask_collector(moment, host, WIRE__AD_KIND__SLOT_ADS, &ads);
    set_count(ad, "HostsTotal", (int64_t)ads.count);
    ad_list_free(&ads);
    moment_ask_collector(moment, host, WIRE__AD_KIND__SUBMITTER_ADS, &ads);
    int64_t running = 0;
    int64_t idle = 0;
    ARRAY_EACH (submitter, ads) {
        running += ad_integer(*submitter, NAME("RunningJobs"));
        idle += ad_integer(*submitter, NAME("IdleJobs"));
    }
    set_count(ad, "RunningJobs", running);
    set_count(ad, "IdleJobs", idle);
    ad_list_free(&ads);
}

static void describe_schedd(struct ad *ad, const struct moment *moment, size_t host)
{
    ad_list jobs = {0};
    moment_ask_schedd(moment, host, &jobs);
    struct job_counts counts = jobs_counted(jobs.items, jobs.count);
    set_text(ad, "MyType", "Scheduler");
    set_text(ad, "CollectorHost", moment_knob(moment, host, DAEMON_SCHEDD, "COLLECTOR_HOST"));
    set_count(ad, "TotalJobAds", (int64_t)jobs.count);
    set_count(ad, "TotalIdleJobs", (int64_t)counts.idle);
    set_count(ad, "TotalRunningJobs", (int64_t)counts.running);
    set_count(ad, "TotalHeldJobs", (int64_t)counts.held);
    ad_list_free(&jobs);
}

/* A HAD lists its group by address, and says in text whether it leads. */
static void describe_had(struct ad *ad, const struct moment *moment, size_t host)
{
    const struct scenario *scenario = moment->scenario;
    word_list members = {0};
    word_list_split(&members, moment_knob(moment, host, DAEMON_HAD, "HAD_LIST"));
    struct text list = {0};
    for (size_t i = 0; i < members.count; i++) {
        const struct scenario_host *found = scenario_find_host(scenario, members.items[i]);
        size_t member = found ? (size_t)(found - scenario->hosts.items) : SIZE_MAX;
        text_format(&list, "%s%s", i ? "," : "",
                    found ? string_format("<%s:9618>", host_ip(member)) : members.items[i]);
        if (member == host) {
            set_count(ad, "HadIndex", (int64_t)i);
            set_count(ad, "HadSelfID", (int64_t)(members.count - 1 - i));
        }
    }
    set_text(ad, "MyType", "HAD");
    set_text(ad, "Name", string_format("condor@%s", scenario->hosts.items[host].name));
    set_text(ad, "HadList", text_string(&list));
    set_text(ad, "HadControlleeName", "negotiator");
    set_text(ad, "HadIsActive", moment->hosts[host].leads ? "True" : "False");
    text_free(&list);
    ARRAY_FREE(members);
}

static void describe_replication(struct ad *ad, const struct moment *moment, size_t host)
{
    set_text(ad, "MyType", "Replication");
    set_text(ad, "Name", string_format("replication@%s", moment->scenario->hosts.items[host].name));
    set_text(ad, "ReplicationList",
             moment_knob(moment, host, DAEMON_REPLICATION, "REPLICATION_LIST"));
}

static void describe_defrag(struct ad *ad, const struct moment *moment, size_t host)
{
    (void)moment;
    (void)host;
    set_text(ad, "MyType", "Defrag");
}

static const struct {
    enum daemon daemon;
    enum ad_type type;
    void (*describe)(struct ad *ad, const struct moment *moment, size_t host);
} DESCRIBED[] = {
    {DAEMON_MASTER, ADS_OF_MASTERS, describe_master},
    {DAEMON_COLLECTOR, ADS_OF_COLLECTORS, describe_collector},
    {DAEMON_SCHEDD, ADS_OF_SCHEDDS, describe_schedd},
    {DAEMON_HAD, ADS_OF_ANY_TYPE, describe_had},
    {DAEMON_REPLICATION, ADS_OF_ANY_TYPE, describe_replication},
    {DAEMON_DEFRAG, ADS_OF_ANY_TYPE, describe_defrag},
};

/* A schedd also tells each pool of FLOCK_TO that it exists, whatever its users' flock levels. */
static bool is_heard(const struct gathering *gathering, size_t host, enum daemon daemon)
{
    const struct moment *moment = gathering->moment;
    size_t collector = gathering->collector;
    return moment_runs(moment, host, daemon) && !moment->hosts[host].asleep &&
           (reports_to(moment, host, daemon, collector) ||
            (daemon == DAEMON_COLLECTOR && host == collector) ||
            (daemon == DAEMON_SCHEDD &&
             knob_names_host(moment, host, daemon, "FLOCK_COLLECTOR_HOSTS", collector)));
}

static struct ad *daemon_ad(const struct moment *moment, size_t host, enum daemon daemon)
{
    struct ad *ad = ad_create(NULL);
    const char *name = moment->scenario->hosts.items[host].name;
    set_text(ad, "Name", name);
    set_text(ad, "Machine", name);
    set_text(ad, "MyAddress", host_address(moment->scenario, host));
    set_text(ad, "CondorVersion", VERSION);
    set_count(ad, "DaemonStartTime",
              moment_unix_time(moment, moment->hosts[host].started_us[daemon]));
    set_count(ad, "MyCurrentTime", moment_unix_time(moment, moment->at_us));
    set_count(ad, "LastHeardFrom", moment_unix_time(moment, moment->at_us));
    return ad;
}

static void add_described(const struct gathering *gathering, enum ad_type type)
{
    const struct moment *moment = gathering->moment;
    for (size_t host = 0; host < moment->scenario->hosts.count; host++) {
        for (size_t i = 0; i < COUNT_OF(DESCRIBED); i++) {
            if ((type == ADS_OF_ANY_TYPE || type == DESCRIBED[i].type) &&
                is_heard(gathering, host, DESCRIBED[i].daemon)) {
                struct ad *ad = daemon_ad(moment, host, DESCRIBED[i].daemon);
                DESCRIBED[i].describe(ad, moment, host);
                ARRAY_PUSH(*gathering->ads, ad);
            }
        }
        if (type == ADS_OF_ANY_TYPE && is_heard(gathering, host, DAEMON_NEGOTIATOR)) {
            moment_ask_negotiator(moment, host, gathering->ads);
        }
    }
}

/* Numbers within names count as numbers, and ads of no machine come last. */
static int compare_ads(const void *left, const void *right)
{
    const struct name *const keys[] = {NAME("Machine"), NAME("Name"), NAME("MyType")};
    int order = 0;
    for (size_t i = 0; !order && i < COUNT_OF(keys); i++) {
        const char *one = ad_text(*(const struct ad *const *)left, keys[i]);
        const char *other = ad_text(*(const struct ad *const *)right, keys[i]);
        order = one[0] && other[0] ? strverscmp(one, other) : COMPARE(!one[0], !other[0]);
    }
    return order;
}

void ads_sort_by_machine(ad_list *ads)
{
    ARRAY_SORT(*ads, compare_ads);
}

void pool_ads_gather(const struct moment *moment, size_t collector, enum ad_type type, ad_list *ads)
{
    struct gathering gathering = {moment, collector, ads};
    bool any = type == ADS_OF_ANY_TYPE;
    if (any || type == ADS_OF_SLOTS) {
        add_slots(&gathering);
    }
    if (any || type == ADS_OF_SUBMITTERS) {
        add_listed(&gathering, WIRE__AD_KIND__SUBMITTER_ADS);
    }
    if (any || type == ADS_OF_NEGOTIATORS) {
        add_listed(&gathering, WIRE__AD_KIND__NEGOTIATOR_ADS);
    }
    add_described(&gathering, type);
    ads_sort_by_machine(ads);
}
