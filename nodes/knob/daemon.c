#include "nodes/knob/daemon.h"

#include <strings.h>

static const struct {
    const char *name;
    const char *subsystem;
} SPELLINGS[DAEMON_COUNT] = {
    [DAEMON_MASTER] = {"master", "MASTER"},
    [DAEMON_COLLECTOR] = {"collector", "COLLECTOR"},
    [DAEMON_NEGOTIATOR] = {"negotiator", "NEGOTIATOR"},
    [DAEMON_HAD] = {"had", "HAD"},
    [DAEMON_REPLICATION] = {"replication", "REPLICATION"},
    [DAEMON_SCHEDD] = {"schedd", "SCHEDD"},
    [DAEMON_STARTD] = {"startd", "STARTD"},
    [DAEMON_DEFRAG] = {"defrag", "DEFRAG"},
    [DAEMON_ROOSTER] = {"rooster", "ROOSTER"},
};

const char *daemon_name(enum daemon daemon)
{
    return SPELLINGS[daemon].name;
}

const char *daemon_subsystem(enum daemon daemon)
{
    return SPELLINGS[daemon].subsystem;
}

enum daemon daemon_named(const char *name)
{
    enum daemon daemon = 0;
    while (daemon < DAEMON_COUNT && strcasecmp(name, SPELLINGS[daemon].name) != 0) {
        daemon++;
    }
    return daemon;
}
