/* FEATURE, EXPERIMENTAL and UPGRADE: slots, GPUs and HAD. Of the other templates, only what they
 * add to a permission or to a list that flocksim reads is kept. */
#include "sim/input/config/template.h"

static const struct effect PARTITIONABLE_SLOT[] = {
    {SET, "NUM_SLOTS_TYPE_$(1:1)", "1"},
    {SET, "SLOT_TYPE_$(1:1)", "$(2+:100%)"},
    {SET, "SLOT_TYPE_$(1:1)_PARTITIONABLE", "true"},
    {0},
};

static const struct effect STATIC_SLOTS[] = {
    {SET, "NUM_SLOTS_TYPE_$(1:1)", "$(2:$(NUM_CPUS))"},
    {SET, "SLOT_TYPE_$(1:1)", "$(3+)"},
    {SET, "SLOT_TYPE_$(1:1)_PARTITIONABLE", "false"},
    {0},
};

static const struct effect GPU_DISCOVERY[] = {
    {SET, "ENVIRONMENT_FOR_AssignedGPUs",
     "GPU_DEVICE_ORDINAL=/(CUDA|OCL)//  CUDA_VISIBLE_DEVICES=/CUDA//"},
    {SET, "ENVIRONMENT_VALUE_FOR_UnAssignedGPUs", "10000"},
    {SET, "MACHINE_RESOURCE_INVENTORY_GPUs",
     "$(LIBEXEC)/condor_gpu_discovery $(1) -properties $(GPU_DISCOVERY_EXTRA)"},
    {0},
};

static const struct effect GPU_MONITOR[] = {
    {SET, "STARTD_CRON_GPUs_MONITOR_CONDITION", "TotalGPUs > 0 && OpSys =!= \"WINDOWS\""},
    {SET, "STARTD_CRON_GPUs_MONITOR_EXECUTABLE", "$(GPU_MONITOR)"},
    {SET, "STARTD_CRON_GPUs_MONITOR_METRICS", "SUM:GPUs, PEAK:GPUsMemory"},
    {SET, "STARTD_CRON_GPUs_MONITOR_MODE", "WaitForExit"},
    {SET, "STARTD_CRON_GPUs_MONITOR_PERIOD", "300"},
    {APPEND, "STARTD_CRON_JOBLIST", "GPUs_MONITOR"},
    {APPEND, "STARTD_JOB_ATTRS", "GPUsUsage GPUsMemoryUsage"},
    {0},
};

#define ONLY(...) {EFFECTS(__VA_ARGS__)}, .incomplete = true
#define ONLY_ADDS(list, item) ONLY({APPEND, list, item})
#define ONLY_RUNS(daemon) ONLY({SET, "DAEMON_LIST", "$(DAEMON_LIST)," daemon})

const struct template_rule feature_rules[] = {
    {"PartitionableSlot", .effects = {PARTITIONABLE_SLOT}},
    {"StaticSlots", .effects = {STATIC_SLOTS}},
    {"GPUs", .effects = {GPU_DISCOVERY, GPU_MONITOR}},
    {"GPUsMonitor", .effects = {GPU_MONITOR}},
    {"JobsHaveInstanceIDs",
     .effects = {EFFECTS({APPEND, "SYSTEM_JOB_MACHINE_ATTRS", "CloudInstanceID"})}},
    {"Remote_Config", ONLY({SET, "ALLOW_CONFIG", "$(ALLOW_ADMINISTRATOR)"})},
    {"Remote_Runtime_Config", ONLY({SET, "ALLOW_CONFIG", "$(ALLOW_ADMINISTRATOR)"})},
    {"Adstash", ONLY_RUNS("ADSTASH")},
    {"Ganglia", ONLY_RUNS("GANGLIAD")},
    {"KRB", ONLY_RUNS("CREDMON_KRB")},
    {"OAuth", ONLY_RUNS("CREDMON_OAUTH")},
    {"ChildCollector", ONLY_ADDS("DAEMON_LIST", "COLLECTOR$(1)")},
    {"PelicanCache", ONLY_ADDS("DAEMON_LIST", "PELICANCACHE")},
    {"HPC_Annex",
     ONLY({APPEND, "DAEMON_LIST", "AP_COLLECTOR"}, {APPEND, "JOB_TRANSFORM_NAMES", "AssignAnnex"})},
    {"AssignAccountingGroup",
     ONLY({APPEND, "JOB_TRANSFORM_NAMES", "AssignAccountingGroup"},
          {APPEND, "SUBMIT_REQUIREMENT_NAMES", "CheckRequestedGroup AssignAccountingGroup"})},
    {"SetJobAttrFromUsermap", ONLY_ADDS("JOB_TRANSFORM_NAMES", "Set$(1)")},
    {"PelicanRetryPolicy", ONLY_ADDS("JOB_TRANSFORM_NAMES", "PelicanRetry")},
    {"CommonCloudAttributesAWS", ONLY_ADDS("STARTD_CRON_JOBLIST", "cloud")},
    {"CommonCloudAttributesGoogle", ONLY_ADDS("STARTD_CRON_JOBLIST", "cloud")},
    {"Monitor", ONLY_ADDS("STARTD_CRON_JOBLIST", "$(1)_MONITOR")},
    {"StartdCronContinuous", ONLY_ADDS("STARTD_CRON_JOBLIST", "$(1)")},
    {"StartdCronOneShot", ONLY_ADDS("STARTD_CRON_JOBLIST", "$(1)")},
    {"StartdCronPeriodic", ONLY_ADDS("STARTD_CRON_JOBLIST", "$(1)")},
    {"ContinuousCronHook", ONLY_ADDS("$(1)_JOBLIST", "$(2)")},
    {"OneShotCronHook", ONLY_ADDS("$(1)_JOBLIST", "$(2)")},
    {"PeriodicCronHook", ONLY_ADDS("$(1)_JOBLIST", "$(2)")},
    {"DefaultCheckpointDestination", .incomplete = true},
    {"ScheddCronContinuous", .incomplete = true},
    {"ScheddCronOneShot", .incomplete = true},
    {"ScheddCronPeriodic", .incomplete = true},
    {"ScheddUsermapFile", .incomplete = true},
    {0},
};

/* The arguments are the daemon that HAD controls, a host, and the ports of HAD and replication. */
static const struct effect HAD_CONTROL[] = {
    {SET, "HAD_CONTROLLEE", "$(1)"},
    {SET, "MASTER_$(1)_CONTROLLER", "HAD"},
    {0},
};

static const struct effect HAD_OWN_PORTS[] = {
    {APPEND, "HAD_LIST", "$(2):$(3)"},
    {APPEND, "REPLICATION_LIST", "$(2):$(4)"},
    {0},
};

static const struct effect HAD_SHARED_PORT[] = {
    {APPEND, "HAD_LIST", "$(2):$(SHARED_PORT_PORT)"},
    {APPEND, "REPLICATION_LIST", "$(2):$(SHARED_PORT_PORT)"},
    {0},
};

const struct template_rule experimental_rules[] = {
    {"HAD", .effects = {EFFECTS({APPEND, "DAEMON_LIST", "HAD REPLICATION"},
                                {SET, "HAD_USE_REPLICATION", "TRUE"},
                                {SET, "MASTER_HAD_BACKOFF_CONSTANT", "360"})}},
    {"HADReplication", .effects = {HAD_CONTROL, HAD_OWN_PORTS}},
    {"HADFixedPort",
     .effects = {HAD_CONTROL, HAD_OWN_PORTS,
                 EFFECTS({SET, "HAD_ARGS", "-p $(3)"}, {SET, "REPLICATION_ARGS", "-p $(4)"})}},
    {"HADSharedPort", {HAD_CONTROL, HAD_SHARED_PORT}, .fewest_arguments = 2},
    {"CollectorNode", ONLY_ADDS("DAEMON_LIST", "COLLECTOR$(1)")},
    {0},
};

const struct template_rule upgrade_rules[] = {
    {"Discard", .incomplete = true},   {"Discard_VMware", .incomplete = true},
    {"DiscardIf", .incomplete = true}, {"DiscardIfX", .incomplete = true},
    {"DiscardX", .incomplete = true},  {0},
};
