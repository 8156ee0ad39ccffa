/* The clauses about what a machine can run: its processor, system, containers and hypervisor. */
#include "sim/input/submit/requirements.h"
#include "sim/input/submit/steps.h"

#include <strings.h>

/* Naming any of these stops the OpSys clause. OpSysMajorVer is not among them. */
static const char *const SYSTEM_ATTRIBUTES[] = {
    "OpSys", "OpSysAndVer", "OpSysLongName", "OpSysShortName", "OpSysName", "OpSysLegacy",
};

static void add_like_submit_host(struct draft *draft, struct clauses *clauses, const char *knob,
                                 const char *attribute, const char *reason)
{
    struct setting own = draft_knob(draft, knob);
    clauses_add(clauses,
                draft_format(draft, "(TARGET.%s == \"%s\")", attribute, own.text ? own.text : ""),
                own, reason);
}

static void add_system(struct draft *draft, struct clauses *clauses)
{
    for (size_t i = 0; i < COUNT_OF(SYSTEM_ATTRIBUTES); i++) {
        if (clauses_mention(clauses, SYSTEM_ATTRIBUTES[i])) {
            return;
        }
    }
    add_like_submit_host(draft, clauses, "OPSYS", "OpSys",
                         "the submit host's system, since requirements does not name OpSys");
}

static void add_docker(struct draft *draft, struct clauses *clauses)
{
    clauses_add(clauses, "TARGET.HasDocker", draft_cause(draft, "WantDocker", "universe"),
                "the machine must have Docker");
    const char *network = draft_string(draft, "DockerNetworkType");
    if (network && strcmp(network, "host") != 0 && strcmp(network, "none") != 0 &&
        strcmp(network, "nat") != 0) {
        clauses_add(clauses, "StringListMember(My.DockerNetworkType,TARGET.DockerNetworks)",
                    draft_cause(draft, "DockerNetworkType", "docker_network_type"),
                    "the machine must offer this Docker network");
    }
}

static void add_container(struct draft *draft, struct clauses *clauses)
{
    clauses_add(clauses, "TARGET.HasContainer", draft_cause(draft, "WantContainer", "universe"),
                "the machine must have a container runtime");
    bool docker = draft_find(draft, "DockerImage") != NULL;
    const char *image = docker ? "docker:" : draft_string(draft, "ContainerImage");
    if (image) {
        clauses_add(clauses, image_format_of(image).ability,
                    draft_cause(draft, docker ? "DockerImage" : "ContainerImage", "universe"),
                    "the runtime must be able to run this kind of image");
    }
}

static void add_unless_mentioned(struct clauses *clauses, const char *attribute, const char *text,
                                 struct setting cause)
{
    if (!clauses_mention(clauses, attribute)) {
        clauses_add(clauses, text, cause, "the machine must be able to host this virtual machine");
    }
}

static void add_hypervisor(struct draft *draft, struct clauses *clauses)
{
    struct setting universe = draft_cause(draft, "JobUniverse", "universe");
    add_unless_mentioned(clauses, "HasVM", "(TARGET.HasVM =?= true)", universe);
    add_unless_mentioned(clauses, "VM_Type", "(TARGET.VM_Type == MY.JobVMType)",
                         draft_cause(draft, "JobVMType", "vm_type"));
    add_unless_mentioned(clauses, "VM_AvailNum", "(TARGET.VM_AvailNum > 0)", universe);
    if (draft_is_true(draft, "JobVMCheckpoint")) {
        add_unless_mentioned(
            clauses, "VM_CkptMac",
            "((MY.VM_CkptMac =?= undefined) || (TARGET.VM_All_Guest_Macs =?= undefined) || "
            "(stringListIMember(MY.VM_CkptMac,TARGET.VM_All_Guest_Macs,\",\") == false))",
            draft_cause(draft, "JobVMCheckpoint", "vm_checkpoint"));
    }
}

void add_virtual_machine_clauses(struct draft *draft, struct clauses *clauses)
{
    struct setting memory = draft_cause(draft, "JobVMMemory", "vm_memory");
    const char *type = draft_string(draft, "JobVMType");
    if (!type || strcasecmp(type, "xen") != 0) {
        clauses_add(clauses, "(TARGET.TotalMemory >= MY.JobVMMemory)", memory,
                    "the machine must have the virtual machine's memory");
    }
    add_unless_mentioned(clauses, "VM_Memory", "(TARGET.VM_Memory >= MY.JobVMMemory)", memory);
    if (!draft_is_true(draft, "JobVMNetworking")) {
        return;
    }
    struct setting networking = draft_cause(draft, "JobVMNetworking", "vm_networking");
    add_unless_mentioned(clauses, "VM_Networking", "TARGET.VM_Networking", networking);
    if (draft_find(draft, "JobVMNetworkingType")) {
        clauses_add(clauses,
                    "stringListIMember(JobVMNetworkingType,TARGET.VM_Networking_Types,\",\")",
                    networking, "the machine must offer this kind of network");
    }
}

void add_platform_clauses(struct draft *draft, struct clauses *clauses)
{
    if (draft->universe == UNIVERSE_JAVA) {
        clauses_add(clauses, "TARGET.HasJava", draft_cause(draft, "JobUniverse", "universe"),
                    "the machine must have Java");
        return;
    }
    if (!clauses_mention(clauses, "Arch")) {
        add_like_submit_host(draft, clauses, "ARCH", "Arch",
                             "the submit host's processor, since requirements does not name Arch");
    }
    if (draft->universe == UNIVERSE_VM) {
        add_hypervisor(draft, clauses);
    } else if (draft->container == CONTAINER_DOCKER) {
        add_docker(draft, clauses);
    } else if (draft->container == CONTAINER_ANY) {
        add_container(draft, clauses);
    } else {
        add_system(draft, clauses);
    }
}
