/* A pool with a manager in each of two realms, for the tests of HAD and replication. */
#pragma once

#include "tests/support/timeline.h"

static const char TWO_MANAGERS[] =
    "format: 1\n"
    "until: 1h\n"
    "config: |\n"
    "  CONDOR_HOST = cm1.example, cm2.example\n"
    "  HAD_LIST = $(CONDOR_HOST)\n"
    "  REPLICATION_LIST = $(CONDOR_HOST)\n"
    "  HAD_USE_REPLICATION = true\n"
    "  MASTER_NEGOTIATOR_CONTROLLER = HAD\n"
    "realms: {A: {}, B: {}}\n"
    "hosts:\n"
    "  - {name: cm1.example, realm: A, daemons: [collector, negotiator, had, replication]}\n"
    "  - {name: cm2.example, realm: B, daemons: [collector, negotiator, had, replication]}\n"
    "  - {name: submit.example, realm: A, daemons: [schedd]}\n"
    "  - {name: exec.example, realm: A, daemons: [startd], cpus: 4}\n"
    "jobs:\n"
    "  - {at: 0s, schedd: submit.example, owner: ana, runtime: 2h, submit: queue 2}\n";

#define MANAGERS_TRACE(...) TRACE(scenario_file(TWO_MANAGERS), __VA_ARGS__)
