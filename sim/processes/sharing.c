#include "sim/processes/sharing.h"

/* The hosts of one group may share processes. */
#define NO_GROUP SIZE_MAX

struct group {
    size_t hosts;
    size_t processes;
    size_t first_process;
    size_t hosts_placed;
};

static void assign_groups(const struct scenario *scenario, size_t asked, size_t *group_of_host)
{
    const daemon_set execute_daemons = DAEMON_BIT(DAEMON_MASTER) | DAEMON_BIT(DAEMON_STARTD);
    for (size_t i = 0; i < scenario->hosts.count; i++) {
        const struct scenario_host *host = &scenario->hosts.items[i];
        if (asked) {
            group_of_host[i] = 0;
        } else {
            group_of_host[i] = host->daemons == execute_daemons ? host->realm : NO_GROUP;
        }
    }
    ARRAY_EACH (event, scenario->events) {
        if (event->kind == EVENT_CRASH) {
            group_of_host[event->host] = NO_GROUP;
        }
    }
}

size_t share_processes(const struct scenario *scenario, size_t asked, size_t *process_of_host)
{
    size_t group_count = asked ? 1 : scenario->realms.count;
    struct group *groups = memory_allocate(group_count, sizeof *groups);
    size_t *group_of_host = memory_allocate(scenario->hosts.count, sizeof *group_of_host);
    assign_groups(scenario, asked, group_of_host);

    size_t count = 0;
    for (size_t i = 0; i < scenario->hosts.count; i++) {
        if (group_of_host[i] == NO_GROUP) {
            process_of_host[i] = count++;
        } else {
            groups[group_of_host[i]].hosts++;
        }
    }
    size_t most_in_a_group = scenario->hosts.count <= MOST_UNSHARED_HOSTS ? SIZE_MAX : 1;
    most_in_a_group = asked ? asked : most_in_a_group;
    for (size_t i = 0; i < group_count; i++) {
        groups[i].processes = groups[i].hosts < most_in_a_group ? groups[i].hosts : most_in_a_group;
        groups[i].first_process = count;
        count += groups[i].processes;
    }
    /* Neighbours in the scenario tend to act together, and then cost one frame between them. */
    for (size_t i = 0; i < scenario->hosts.count; i++) {
        if (group_of_host[i] != NO_GROUP) {
            struct group *group = &groups[group_of_host[i]];
            process_of_host[i] =
                group->first_process + group->hosts_placed++ * group->processes / group->hosts;
        }
    }
    free(group_of_host);
    free(groups);
    return count;
}
