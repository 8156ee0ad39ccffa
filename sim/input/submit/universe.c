/* Universes, containers and the executable. */
#include "proto/base/spelling.h"
#include "sim/input/submit/steps.h"

#include <ctype.h>
#include <strings.h>

static const struct {
    const char *name;
    enum universe universe;
    enum container_kind container;
} UNIVERSES[] = {
    {"vanilla", UNIVERSE_VANILLA, CONTAINER_NONE},
    {"container", UNIVERSE_VANILLA, CONTAINER_ANY},
    {"docker", UNIVERSE_VANILLA, CONTAINER_DOCKER},
    {"scheduler", UNIVERSE_SCHEDULER, CONTAINER_NONE},
    {"mpi", UNIVERSE_MPI, CONTAINER_NONE},
    {"grid", UNIVERSE_GRID, CONTAINER_NONE},
    {"java", UNIVERSE_JAVA, CONTAINER_NONE},
    {"parallel", UNIVERSE_PARALLEL, CONTAINER_NONE},
    {"local", UNIVERSE_LOCAL, CONTAINER_NONE},
    {"vm", UNIVERSE_VM, CONTAINER_NONE},
};

static const char *const GRID_TYPES[] = {"condor", "batch", "arc", "ec2", "gce", "azure",
                                         "blah",   "pbs",   "sge", "lsf", "nqs", "naregi"};

static void find_universe(struct draft *draft, struct setting chosen)
{
    int64_t number = strtoll(chosen.text, NULL, 10);
    struct suggestion suggestion = {.typed = chosen.text};
    for (size_t i = 0; i < COUNT_OF(UNIVERSES); i++) {
        if (number == UNIVERSES[i].universe || strcasecmp(chosen.text, UNIVERSES[i].name) == 0) {
            draft->universe = UNIVERSES[i].universe;
            draft->container = UNIVERSES[i].container;
            return;
        }
        suggestion_offer(&suggestion, UNIVERSES[i].name);
    }
    const char *remedy = suggestion.best
                             ? draft_format(draft, "Did you mean %s?", suggestion.best)
                             : "Use vanilla, container, docker, java, parallel, grid, vm, local "
                               "or scheduler.";
    if (strcasecmp(chosen.text, "standard") == 0) {
        remedy = "HTCondor has dropped that universe. Use vanilla.";
    }
    draft_fail(draft, chosen, remedy, "HTCondor 25 has no universe `%s`", chosen.text);
}

/* An image alone makes a container job. */
static void choose_container(struct draft *draft, struct setting universe)
{
    struct setting container = draft_command(draft, "container_image", "ContainerImage");
    struct setting docker = draft_command(draft, "docker_image", "DockerImage");
    if (container.text && (docker.text || draft->container == CONTAINER_DOCKER)) {
        draft_fail(draft, container, "Use `universe = container` with container_image alone.",
                   "container_image does not go with docker_image or the docker universe");
    }
    if (draft->container == CONTAINER_DOCKER) {
        draft_set_from(draft, "WantDocker", BOOLEAN_VALUE(true), universe);
    } else if (draft->container == CONTAINER_ANY || container.text || docker.text) {
        draft->container = CONTAINER_ANY;
        draft_set_from(draft, "WantDockerImage", BOOLEAN_VALUE(true), docker);
        draft_set_from(draft, "WantContainer", BOOLEAN_VALUE(true),
                       setting_or(container, setting_or(docker, universe)));
    }
}

void choose_universe(struct draft *draft)
{
    struct setting chosen = setting_or(draft_command(draft, "universe", "JobUniverse"),
                                       draft_knob(draft, "DEFAULT_UNIVERSE"));
    draft->universe = UNIVERSE_VANILLA;
    draft->container = CONTAINER_NONE;
    draft_set(draft, "JobUniverse", INTEGER_VALUE(UNIVERSE_VANILLA));
    if (chosen.text) {
        find_universe(draft, chosen);
        draft_set_from(draft, "JobUniverse", INTEGER_VALUE(draft->universe), chosen);
    }
    if (draft->universe == UNIVERSE_VANILLA || draft->universe == UNIVERSE_LOCAL) {
        choose_container(draft, chosen);
    }
    struct setting parallel = draft_command(draft, "WantParallelScheduling", NULL);
    if (draft_boolean(draft, parallel, false)) {
        draft_set_from(draft, "WantParallelScheduling", BOOLEAN_VALUE(true), parallel);
    }
    /* $(Node) stays a marker until the job starts on its machines. */
    draft->description->node = draft->universe == UNIVERSE_PARALLEL ? "#pArAlLeLnOdE#"
                               : draft->universe == UNIVERSE_MPI    ? "#MpInOdE#"
                                                                    : "";
}

struct image_format image_format_of(const char *image)
{
    if (strncmp(image, "docker:", strlen("docker:")) == 0) {
        return (struct image_format){"WantDockerImage", "TARGET.HasDockerURL"};
    }
    if (has_suffix(image, ".sif")) {
        return (struct image_format){"WantSIF", "TARGET.HasSIF"};
    }
    return (struct image_format){"WantSandboxImage", "TARGET.HasSandboxImage"};
}

/* Returns the image's name, or NULL if the command is absent. */
static const char *set_image(struct draft *draft, const char *command, const char *attribute)
{
    struct setting image = draft_command(draft, command, attribute);
    if (!image.text) {
        return NULL;
    }
    image.text = copy_unquoted(&draft->scratch, image.text);
    if (!image.text[0] || has_prefix(image.text, "instance://") ||
        has_prefix(image.text, "library://") || has_prefix(image.text, "shub://")) {
        draft_fail(draft, image, "Name a docker:// repository, a .sif file or a folder.",
                   "HTCondor cannot run the image `%s`", image.text);
    }
    draft_set_string(draft, attribute, image);
    return image.text;
}

void set_container_image(struct draft *draft)
{
    if (draft->container == CONTAINER_NONE) {
        return;
    }
    set_image(draft, "docker_image", "DockerImage");
    bool any = draft->container == CONTAINER_ANY;
    const char *image = any ? set_image(draft, "container_image", "ContainerImage") : NULL;
    if (image) {
        draft_set(draft, image_format_of(image).wish, BOOLEAN_VALUE(true));
    }
    if (!draft_find(draft, "DockerImage") && !draft_find(draft, "ContainerImage")) {
        draft_fail(draft, draft_cause(draft, "JobUniverse", "universe"),
                   any ? "Add a line such as `container_image = docker://debian`."
                       : "Add a line such as `docker_image = debian`.",
                   "this universe needs an image");
    }
}

void set_executable(struct draft *draft)
{
    struct setting executable = draft_command(draft, "executable", "Cmd");
    struct setting transfer = draft_command(draft, "transfer_executable", "TransferExecutable");
    bool stays = transfer.text && toupper((unsigned char)transfer.text[0]) == 'F';
    if (draft_command(draft, "shell", NULL).text) {
        executable.text = "/bin/sh";
        stays = true;
    } else if (!executable.text && !draft->first) {
        return;
    }
    if (!executable.text && draft->request->as_condor_submit &&
        draft->container == CONTAINER_NONE && !draft_find(draft, "Cmd")) {
        draft_fail(draft, executable,
                   "Add a line such as `executable = run.sh`. The file need not exist.",
                   "the job has no executable, so HTCondor would refuse it");
    }
    draft_set(draft, "Cmd", STRING_VALUE(executable.text ? executable.text : ""));
    if (stays || draft->universe == UNIVERSE_VM ||
        (!executable.text && draft->container != CONTAINER_NONE)) {
        draft_set(draft, "TransferExecutable", BOOLEAN_VALUE(false));
    }
}

const char *grid_type(struct draft *draft)
{
    const char *resource = draft_string(draft, "GridResource");
    return resource ? arena_copy_bytes(&draft->scratch, resource, strcspn(resource, " ")) : "";
}

static void require(struct draft *draft, const char *attribute, const char *command)
{
    if (!draft_find(draft, attribute)) {
        draft_fail(draft, draft_cause(draft, "JobUniverse", "universe"), NULL,
                   "this kind of job needs the command %s", command);
    }
}

static void set_grid(struct draft *draft)
{
    struct setting resource = draft_command(draft, "grid_resource", "GridResource");
    draft_set_string(draft, "GridResource", resource);
    require(draft, "GridResource", "grid_resource");
    const char *type = grid_type(draft);
    for (size_t i = 0; i < COUNT_OF(GRID_TYPES); i++) {
        if (strcasecmp(type, GRID_TYPES[i]) == 0) {
            return;
        }
    }
    draft_fail(draft, resource, "Start it with condor, batch, arc, ec2, gce or azure.",
               "grid_resource names the unknown grid type `%s`", type);
}

static void set_virtual_machine(struct draft *draft)
{
    draft_set_string(draft, "JobVMType", draft_command(draft, "vm_type", "JobVMType"));
    require(draft, "JobVMType", "vm_type");
    struct setting memory = setting_or(draft_command(draft, "vm_memory", "JobVMMemory"),
                                       draft_command(draft, "request_memory", "RequestMemory"));
    struct size size = {0};
    if (memory.text && read_size(memory.text, MIB, &size) && size.amount > 0) {
        draft_set_from(draft, "JobVMMemory", INTEGER_VALUE(size.amount), memory);
    }
    require(draft, "JobVMMemory", "vm_memory, with a size");
    struct setting networking = draft_command(draft, "vm_networking", "JobVMNetworking");
    draft_set_from(draft, "JobVMNetworking", BOOLEAN_VALUE(draft_boolean(draft, networking, false)),
                   networking);
    draft_set_string(draft, "JobVMNetworkingType",
                     draft_command(draft, "vm_networking_type", "JobVMNetworkingType"));
    struct setting checkpoint = draft_command(draft, "vm_checkpoint", "JobVMCheckpoint");
    draft_set_from(draft, "JobVMCheckpoint", BOOLEAN_VALUE(draft_boolean(draft, checkpoint, false)),
                   checkpoint);
}

static void set_parallel(struct draft *draft)
{
    struct setting count = setting_or(draft_command(draft, "machine_count", "MachineCount"),
                                      draft_command(draft, "node_count", "NodeCount"));
    struct value hosts = INTEGER_VALUE(count.text ? strtoll(count.text, NULL, 10) : 0);
    draft_set_from(draft, "MinHosts", hosts, count);
    draft_set_from(draft, "MaxHosts", hosts, count);
    require(draft, "MaxHosts", "machine_count");
    draft_set(draft, "RequestCpus", INTEGER_VALUE(1));
    if (draft->universe == UNIVERSE_PARALLEL) {
        draft_set(draft, "WantIOProxy", BOOLEAN_VALUE(true));
        draft_set(draft, "JobRequiresSandbox", BOOLEAN_VALUE(true));
    }
}

void set_universe_details(struct draft *draft)
{
    if (draft->universe == UNIVERSE_GRID) {
        set_grid(draft);
    }
    if (draft->universe == UNIVERSE_VM) {
        set_virtual_machine(draft);
    }
    if (draft->universe == UNIVERSE_PARALLEL || draft->universe == UNIVERSE_MPI ||
        draft_is_true(draft, "WantParallelScheduling")) {
        set_parallel(draft);
    }
}
