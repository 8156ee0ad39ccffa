/* What `condor_status -any` lists besides slots: managers, schedds and the accountant's entries. */
#include "sim/input/import/steps.h"

#include <strings.h>

enum {
    /* The version that matters is that of the daemons that make the matches. */
    MANAGER_VERSION_WEIGHT = 1 << 24
};

struct status_reading {
    struct survey *survey;
    struct status_file *file;
    size_t ad_count;
};

static const struct {
    const char *type;
    enum daemon daemon;
} MANAGER_TYPES[] = {
    {"Collector", DAEMON_COLLECTOR},
    {"Negotiator", DAEMON_NEGOTIATOR},
    {"HAD", DAEMON_HAD},
    {"Replication", DAEMON_REPLICATION},
    {"Defrag", DAEMON_DEFRAG},
    {"Rooster", DAEMON_ROOSTER},
};

void version_count(struct survey *survey, struct dump_ad *ad, size_t weight)
{
    const char *version = dump_string(ad, NAME("CondorVersion"));
    const char *number = version ? strpbrk(version, "123456789") : NULL;
    if (number) {
        const char *text = span_intern((struct span){number, strspn(number, "0123456789.")});
        word_map_entry(&survey->versions, text)->count += weight;
    }
}

static const char *machine_of(struct dump_ad *ad)
{
    const char *machine = dump_string(ad, NAME("Machine"));
    const char *name = machine ? machine : dump_string(ad, NAME("Name"));
    const char *at = name ? strrchr(name, '@') : NULL;
    return at && at[1] ? at + 1 : name;
}

static struct host *add_manager(struct status_reading *reading, struct dump_ad *ad,
                                enum daemon daemon)
{
    struct host *host = survey_host(reading->survey, machine_of(ad), NULL);
    host->daemons |= DAEMON_BIT(daemon);
    ARRAY_PUSH(reading->file->managers, host);
    return host;
}

static void name_negotiator(struct host *host, const char *name)
{
    name = string_intern(name ? name : "");
    host->has_several_negotiators |= host->negotiator_name && host->negotiator_name != name;
    host->negotiator_name = name;
}

static void read_manager(struct status_reading *reading, struct dump_ad *ad, enum daemon daemon)
{
    struct host *host = add_manager(reading, ad, daemon);
    if (daemon == DAEMON_HAD) {
        host->had_position = (int64_t)dump_number(ad, NAME("HadIndex"), -1) + 1;
        host->leads = dump_is_true(ad, NAME("HadIsActive"));
    } else if (daemon == DAEMON_NEGOTIATOR) {
        version_count(reading->survey, ad, MANAGER_VERSION_WEIGHT);
        name_negotiator(host, dump_string(ad, NAME("Name")));
    }
}

/* A master lists its daemons, also those that send no ad, such as a standby negotiator. */
static void read_master(struct status_reading *reading, struct dump_ad *ad)
{
    name_set_add(&reading->file->masters, machine_of(ad));
    for (size_t i = 0; i < COUNT_OF(MANAGER_TYPES); i++) {
        enum daemon daemon = MANAGER_TYPES[i].daemon;
        if (dump_find(ad, name_intern(string_format("%s_StartTime", daemon_subsystem(daemon))))) {
            add_manager(reading, ad, daemon);
        }
    }
}

static void read_schedd(struct status_reading *reading, struct dump_ad *ad, const char *name)
{
    struct host *host = survey_host(reading->survey, name ? name : machine_of(ad), machine_of(ad));
    const char *collectors = dump_string(ad, NAME("CollectorHost"));
    host->daemons |= DAEMON_BIT(DAEMON_SCHEDD);
    host->stated_collectors = collectors ? string_intern(collectors) : host->stated_collectors;
    ARRAY_PUSH(reading->file->schedds, host);
}

/* A dump of chosen attributes may lack MyType. */
static const char *type_of(struct dump_ad *ad)
{
    const char *type = dump_string(ad, NAME("MyType"));
    if (type) {
        return type;
    }
    if (dump_find(ad, NAME("ProcId")) || dump_find(ad, NAME("JobStatus"))) {
        return "Job";
    }
    return dump_find(ad, NAME("NumSubmittors")) ? "Priorities" : "Machine";
}

static bool read_daemon(struct status_reading *reading, struct dump_ad *ad, const char *type)
{
    for (size_t i = 0; i < COUNT_OF(MANAGER_TYPES); i++) {
        if (strcasecmp(type, MANAGER_TYPES[i].type) == 0) {
            read_manager(reading, ad, MANAGER_TYPES[i].daemon);
            return true;
        }
    }
    if (strcasecmp(type, "DaemonMaster") == 0) {
        read_master(reading, ad);
    } else if (strcasecmp(type, "Scheduler") == 0) {
        read_schedd(reading, ad, dump_string(ad, NAME("Name")));
    } else if (strcasecmp(type, "Submitter") == 0) {
        read_schedd(reading, ad, dump_string(ad, NAME("ScheddName")));
    } else {
        return strcasecmp(type, "StartD") == 0; /* Its slots say the same. */
    }
    return true;
}

static void read_ad(void *context, struct dump_ad *ad)
{
    struct status_reading *reading = context;
    const char *type = type_of(ad);
    reading->ad_count++;
    if (strcasecmp(type, "Machine") == 0 || strcasecmp(type, "Slot") == 0) {
        slot_read(reading->survey, reading->file, ad);
    } else if (strcasecmp(type, "Job") == 0) {
        stream_fail(ad->stream, ad->where, "Give it with --queue or --history.",
                    "this is a job's ad, not one from condor_status");
    } else if (strcasecmp(type, "Priorities") == 0) {
        stream_fail(ad->stream, ad->where, "Give it with --userprio.",
                    "this is from condor_userprio, not from condor_status");
    } else if (strcasecmp(type, "Accounting") == 0) {
        share_read(reading->survey, ad, "", false);
    } else if (!machine_of(ad) || !read_daemon(reading, ad, type)) {
        note_count(reading->survey, NOTE_IGNORED, "ad", "of daemons that place no jobs");
    }
}

bool status_read(struct survey *survey, const char *path)
{
    ARRAY_PUSH(survey->status_files, (struct status_file){.path = string_intern(path)});
    struct status_reading reading = {survey, &ARRAY_LAST(survey->status_files), 0};
    bool read = read_dump_file(survey, path, read_ad, &reading);
    if (read && !reading.ad_count) {
        warnings_format(survey->warnings, (struct location){.file = reading.file->path},
                        "this dump is empty");
    }
    return read;
}
