/* The kinds of HTCondor daemon. */
#pragma once

#include <stdint.h>

enum daemon {
    DAEMON_MASTER,
    DAEMON_COLLECTOR,
    DAEMON_NEGOTIATOR,
    DAEMON_HAD,
    DAEMON_REPLICATION,
    DAEMON_SCHEDD,
    DAEMON_STARTD,
    DAEMON_DEFRAG,
    DAEMON_ROOSTER,
    DAEMON_COUNT,
};

typedef uint32_t daemon_set;
#define DAEMON_BIT(daemon) ((daemon_set)1 << (daemon))

/* As scenarios spell it: "schedd". */
const char *daemon_name(enum daemon daemon);
/* As configuration spells it: "SCHEDD". */
const char *daemon_subsystem(enum daemon daemon);
/* Ignores case. DAEMON_COUNT if there is none. */
enum daemon daemon_named(const char *name);
