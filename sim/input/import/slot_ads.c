/* A slot's ad: its size, its state, its job, and the attributes that may be worth keeping. */
#include "sim/input/import/steps.h"

#include "sim/check/vocabulary.h"

#include <math.h>
#include <strings.h>

enum {
    LONGEST_UPDATE_SECONDS = 60 /* From a startd to its collector. */
};

/* Of HTCondor's own attributes, those that describe the machine and not the moment. */
static const char ALWAYS_KEPT[] =
    "Start Rank SlotWeight MaxJobRetirementTime MachineMaxVacateTime Unhibernate Arch OpSys "
    "OpSysAndVer OpSysMajorVer FileSystemDomain UidDomain HasFileTransfer HasDocker HasDockerURL "
    "HasSingularity HasContainer HasSIF HasSandboxImage HasJava Consumption* Realm GPUs_Capability "
    "GPUs_DeviceName GPUs_GlobalMemoryMb GPUs_MaxSupportedVersion GPUs_DriverVersion";
static const char KEPT_IF_NAMED[] =
    "OpSys* Has* Microarch CpuFamily CpuModelNumber CpuCacheSize GPUs_* CUDA* OCL* Java* "
    "DockerVersion DockerNetworks Singularity* Cloud* CondorVersion CondorPlatform Utsname* VM_* "
    "Windows* DotNetVersions DaemonStartTime DiskQuantum IsValidCheckpointPlatform LocalCredd "
    "CanHibernate IsWake* HibernationSupportedStates";
static const char NEVER_KEPT[] =
    "GPUs_GPU_* GPUs_MIG_* GPUs_CUDA* GPUs_Device *Uuid *PciBusId UtsnameNodename Recent* Monitor* "
    "Update* TotalTime* VirtualMachineID TotalVirtualMachines Device*Usage Uptime* *Usage";
static const char EMULATED[] =
    "Name Machine MyType TargetType Requirements WithinResourceLimits State Activity Entered* "
    "Cpus Memory Disk Mips KFlops TotalCpus TotalMemory TotalDisk TotalSlot* Detected* "
    "MachineResources SlotID "
    "SlotType* DSlotId *Slot NumDynamicSlots Child* Remote[OUGS]* AccountingGroup CurrentRank "
    "ClientMachine JobId JobStart JobUniverse Clock* *CurrentTime LastHeardFrom Offline "
    "MachineLastMatchTime Draining AcceptedWhileDraining ExpectedMachine* RetirementTimeRemaining "
    "ConcurrencyLimits Preempting* COLLECTOR_HOST_STRING";
/* Each makes the name of an attribute from that of a resource. */
static const char *const RESOURCE_PREFIXES[] = {"",         "Total",     "TotalSlot", "Detected",
                                                "Assigned", "Available", "Child",     "Offline"};

static enum attribute_use use_of(struct survey *survey, const struct name *name)
{
    struct attribute_facts *facts = attribute_facts(&survey->slot_attributes, name);
    const char *realm = survey->request->realm_attribute;
    if (facts->use != USE_UNKNOWN) {
        return facts->use;
    }
    bool is_realm = realm && strcasecmp(name->text, realm) == 0;
    if (name_fits(name->text, ALWAYS_KEPT)) {
        facts->use = USE_ALWAYS;
    } else if (name_fits(name->text, NEVER_KEPT) || strchr(name->text, '.') ||
               name->text[lexer_name_length(name->text)]) {
        facts->use = USE_NEVER;
    } else if (!is_standard_attribute(SIDE_SLOT, name->text)) {
        facts->use = USE_CUSTOM;
    } else if (is_realm || name_fits(name->text, KEPT_IF_NAMED)) {
        facts->use = USE_IF_NAMED;
    } else {
        facts->use = name_fits(name->text, EMULATED) ? USE_EMULATED : USE_NEVER;
    }
    return facts->use;
}

/* These are the host's own name unless they are set, and would then make every machine unlike. */
static bool is_default_domain(struct survey *survey, struct dump_ad *ad, const struct name *name,
                              const char *machine)
{
    const char *realm = survey->request->realm_attribute;
    if ((name->key != NAME("UidDomain")->key && name->key != NAME("FileSystemDomain")->key) ||
        (realm && strcasecmp(realm, name->text) == 0)) {
        return false;
    }
    const char *domain = dump_string(ad, name);
    return !domain || strcasecmp(domain, machine) == 0;
}

static struct traits *read_traits(struct survey *survey, struct dump_ad *ad, const char *machine)
{
    ARRAY_EACH (field, ad->fields) {
        if (use_of(survey, field->name) > USE_EMULATED &&
            !is_default_domain(survey, ad, field->name, machine)) {
            traits_add(&survey->traits, field->name, trait_value_of(&survey->traits, ad, field));
        }
    }
    return traits_finish(&survey->traits);
}

static const struct name *prefixed(const char *prefix, const char *resource)
{
    return name_intern(string_format("%s%s", prefix, resource));
}

/* A partitionable slot advertises what is still free under the resource's own name. */
static double size_in(struct dump_ad *ad, const struct slot *slot, const struct name *own,
                      const struct name *whole)
{
    double size = slot->kind == SLOT_PARTITIONABLE ? dump_number(ad, whole, -1) : -1;
    return fmax(0, size >= 0 ? size : dump_number(ad, own, dump_number(ad, whole, 0)));
}

static void read_custom_resources(struct survey *survey, struct dump_ad *ad, struct slot *slot)
{
    const char *listed = dump_string(ad, NAME("MachineResources"));
    word_list names = {0};
    word_list_split(&names, listed ? listed : "GPUs");
    ARRAY_EACH (name, names) {
        if (name_fits(*name, "Cpus Memory Disk Swap") || (*name)[lexer_name_length(*name)]) {
            continue;
        }
        for (size_t i = 0; i < COUNT_OF(RESOURCE_PREFIXES); i++) {
            attribute_facts(&survey->slot_attributes, prefixed(RESOURCE_PREFIXES[i], *name))->use =
                USE_EMULATED;
        }
        double size = size_in(ad, slot, name_intern(*name), prefixed("TotalSlot", *name));
        double total = fmax(size, dump_number(ad, prefixed("Total", *name), 0));
        if (total > 0 && !slot->resources) {
            slot->resources =
                arena_allocate(&survey->storage, names.count, sizeof *slot->resources);
        }
        if (total > 0) {
            slot->resources[slot->resource_count++] =
                (struct custom_resource){*name, total, size, 0};
        }
    }
    ARRAY_FREE(names);
}

static const char *kept_string(struct dump_ad *ad, const struct name *name)
{
    const char *string = dump_string(ad, name);
    return string ? string_intern(string) : NULL;
}

/* A moment by the startd's clock, which may be wrong, as the collector's had it. 0 if unknown. */
static int64_t collector_time(struct dump_ad *ad, const struct name *name)
{
    double time = dump_number(ad, name, 0);
    double skew =
        dump_number(ad, NAME("LastHeardFrom"), NAN) - dump_number(ad, NAME("MyCurrentTime"), NAN);
    return (int64_t)(time > 0 && fabs(skew) > LONGEST_UPDATE_SECONDS ? time + skew : time);
}

static void read_claim(struct dump_ad *ad, struct slot_claim *claim)
{
    const char *owner = kept_string(ad, NAME("RemoteOwner"));
    claim->user = owner ? owner : kept_string(ad, NAME("RemoteUser"));
    claim->group = kept_string(ad, NAME("AccountingGroup"));
    claim->global_id = kept_string(ad, NAME("GlobalJobId"));
    claim->started = collector_time(
        ad, dump_find(ad, NAME("JobStart")) ? NAME("JobStart") : NAME("EnteredCurrentActivity"));
    claim->schedd = kept_string(ad, NAME("RemoteScheddName"));
    if (claim->global_id && strcspn(claim->global_id, "#")) {
        claim->schedd =
            span_intern((struct span){claim->global_id, strcspn(claim->global_id, "#")});
    }
    claim->schedd = claim->schedd ? claim->schedd : kept_string(ad, NAME("ClientMachine"));
}

static bool has_word(struct dump_ad *ad, const struct name *name, const char *word)
{
    const char *string = dump_string(ad, name);
    return string && strcasecmp(string, word) == 0;
}

static void read_state(struct dump_ad *ad, struct slot *slot)
{
    if (dump_is_true(ad, NAME("DynamicSlot")) || has_word(ad, NAME("SlotType"), "Dynamic")) {
        slot->kind = SLOT_DYNAMIC;
    } else if (dump_is_true(ad, NAME("PartitionableSlot")) ||
               has_word(ad, NAME("SlotType"), "Partitionable")) {
        slot->kind = SLOT_PARTITIONABLE;
    }
    slot->is_offline = dump_is_true(ad, NAME("Offline"));
    slot->never_wakes = slot->is_offline && dump_number(ad, NAME("IsWakeAble"), 1) == 0;
    slot->is_with_owner = has_word(ad, NAME("State"), "Owner");
    slot->is_draining =
        dump_is_true(ad, NAME("Draining")) || has_word(ad, NAME("State"), "Drained");
    slot->is_claimed =
        has_word(ad, NAME("State"), "Claimed") || has_word(ad, NAME("State"), "Preempting");
    if (slot->is_claimed && slot->kind != SLOT_PARTITIONABLE &&
        !has_word(ad, NAME("Activity"), "Idle")) {
        read_claim(ad, &slot->claim);
    }
}

static void read_size(struct dump_ad *ad, struct slot *slot)
{
    slot->size = (struct size){size_in(ad, slot, NAME("Cpus"), NAME("TotalSlotCpus")),
                               size_in(ad, slot, NAME("Memory"), NAME("TotalSlotMemory")),
                               size_in(ad, slot, NAME("Disk"), NAME("TotalSlotDisk"))};
    slot->total = (struct size){dump_number(ad, NAME("TotalCpus"), 0),
                                dump_number(ad, NAME("TotalMemory"), 0),
                                dump_number(ad, NAME("TotalDisk"), 0)};
    slot->unseen_children = (int64_t)dump_number(ad, NAME("NumDynamicSlots"), 0);
    slot->size_is_remainder =
        slot->kind == SLOT_PARTITIONABLE && !dump_find(ad, NAME("TotalSlotCpus"));
    slot->mips = (int64_t)fmin(fmax(0, dump_number(ad, NAME("Mips"), 0)), INT32_MAX);
    slot->kflops = (int64_t)fmin(fmax(0, dump_number(ad, NAME("KFlops"), 0)), INT32_MAX);
}

/* Each GPU has an ad of its own, and only what they share becomes an attribute of the slot. */
static bool has_unlike_gpus(const struct dump_ad *ad)
{
    if (!dump_find(ad, NAME("AvailableGPUs")) ||
        (dump_find(ad, NAME("GPUs_Capability")) && dump_find(ad, NAME("GPUs_GlobalMemoryMb")))) {
        return false;
    }
    ARRAY_EACH (field, ad->fields) {
        if (name_fits(field->name->text, "GPUs_*") && strcasestr(field->text, "Capability")) {
            return true;
        }
    }
    return false;
}

static const char *name_if_complete(struct dump_ad *ad)
{
    const struct name *const needed[] = {NAME("Cpus"), NAME("Memory")};
    const char *name = dump_string(ad, NAME("Name"));
    name = name ? name : dump_string(ad, NAME("Machine"));
    const char *missing = name ? NULL : "Name";
    for (size_t i = 0; !missing && i < COUNT_OF(needed); i++) {
        missing = dump_number(ad, needed[i], -1) < 0 ? needed[i]->text : NULL;
    }
    if (missing) {
        stream_fail(ad->stream, ad->where,
                    "Give whole ads, as `condor_status -any -long` prints them.",
                    "this is not a slot's ad, or not all of one: it has no usable %s", missing);
    }
    return missing ? NULL : name;
}

/* Dumps may overlap. The newest ad of a slot counts. */
static struct slot *slot_to_fill(struct survey *survey, struct host *host, const char *name,
                                 int64_t heard)
{
    struct word_entry *entry = word_map_entry(&survey->slot_index, name);
    struct slot *slot = entry->pointer;
    if (slot && slot->heard >= heard) {
        return NULL;
    }
    if (!slot) {
        slot = entry->pointer = arena_allocate(&survey->storage, 1, sizeof *slot);
        ARRAY_PUSH(host->slots, slot);
    }
    *slot = (struct slot){.name = entry->word, .host = host, .heard = heard};
    return slot;
}

void slot_read(struct survey *survey, struct status_file *file, struct dump_ad *ad)
{
    if (dump_is_true(ad, NAME("Absent")) || dump_is_true(ad, NAME("BackfillSlot"))) {
        note_count(survey, NOTE_IGNORED, "slot", "marked as absent or for backfill");
        return;
    }
    const char *name = name_if_complete(ad);
    if (!name) {
        return;
    }
    struct host *host = survey_host(survey, startd_name_of(name), dump_string(ad, NAME("Machine")));
    host->daemons |= DAEMON_BIT(DAEMON_STARTD);
    if (!file->startds.count || ARRAY_LAST(file->startds) != host) {
        ARRAY_PUSH(file->startds, host);
    }
    int64_t heard =
        (int64_t)dump_number(ad, NAME("LastHeardFrom"), dump_number(ad, NAME("MyCurrentTime"), 0));
    survey_see_times(survey, collector_time(ad, NAME("EnteredCurrentActivity")), heard);
    survey->slot_clock = heard > survey->slot_clock ? heard : survey->slot_clock;
    struct slot *slot = slot_to_fill(survey, host, name, heard);
    if (!slot) {
        return;
    }
    slot->id = (int64_t)dump_number(ad, NAME("SlotID"), (double)slot_number_of(name));
    slot->type = llabs((int64_t)dump_number(ad, NAME("SlotTypeID"), 0));
    slot->collectors = kept_string(ad, NAME("COLLECTOR_HOST_STRING"));
    read_state(ad, slot);
    read_size(ad, slot);
    read_custom_resources(survey, ad, slot);
    /* A dynamic slot repeats its parent's attributes, so one may stand in for a missing parent. */
    const struct slot *before = host->slots.count > 1 ? (&ARRAY_LAST(host->slots))[-1] : NULL;
    if (slot->kind != SLOT_DYNAMIC || !before || before == slot || before->id != slot->id ||
        slot != ARRAY_LAST(host->slots)) {
        slot->traits = read_traits(survey, ad, host->machine);
        version_count(survey, ad, slot->kind != SLOT_DYNAMIC);
        slot->has_unlike_gpus = has_unlike_gpus(ad);
    }
}
