# One pool with a manager in each country. The link between them is cut at 10m and healed at 35m.
#
# What happens: HAD has no quorum. The backup in B cannot tell a cut link from a dead leader, so it
# elects itself, and each country has a negotiator. That does less harm than it sounds, since each
# can reach only the schedd on its own side, and a startd grants a claim only once.
#
# The harm comes from stale ads. A collector keeps a silent machine's ad for 15 to 30 minutes, so
# each negotiator goes on matching jobs to machines across the cut, and the claims time out. Bo's
# jobs prefer A, and so they wait although B has room.
#
# After the heal, the weaker leader hears the stronger and steps down within 63 s. The accounts are
# not merged: what B's negotiator recorded is dropped.
#
# Things to try:
#   Have the collectors forget silent machines sooner:
#     flocksim run had-split-brain --set CLASSAD_LIFETIME=120 --set UPDATE_INTERVAL=60
#
#   Watch the election:
#     flocksim run had-split-brain --trace - | grep HadStateChanged
format: 1
title: A cut link leaves each country with a leader of its own
until: 1h

config: |
  CONDOR_HOST = cm1.a.example, cm2.b.example
  # Only the managers read the rest. Earlier in the list is stronger.
  HAD_LIST = cm1.a.example:51450, cm2.b.example:51450
  HAD_ARGS = -p 51450
  MASTER_NEGOTIATOR_CONTROLLER = HAD
  HAD_USE_REPLICATION = true
  REPLICATION_LIST = cm1.a.example:41450, cm2.b.example:41450
  REPLICATION_ARGS = -p 41450
  # Jobs need no shared file system to run in the other country.
  FILESYSTEM_DOMAIN = example

realms:
  COUNTRY_A: {}
  COUNTRY_B: {}

links:
  - {between: [COUNTRY_A, COUNTRY_B], latency: 50ms}

hosts:
  - {name: cm1.a.example, realm: COUNTRY_A, daemons: [collector, negotiator, had, replication]}
  - {name: cm2.b.example, realm: COUNTRY_B, daemons: [collector, negotiator, had, replication]}
  - {name: submit.a.example, realm: COUNTRY_A, daemons: [schedd]}
  - {name: submit.b.example, realm: COUNTRY_B, daemons: [schedd]}
  - {name: "exec{1..4}.a.example", realm: COUNTRY_A, daemons: [startd], cpus: 4, mips: 30000}
  - {name: "exec{1..4}.b.example", realm: COUNTRY_B, daemons: [startd], cpus: 4, mips: 20000}

jobs:
  # This runs across the link when it is cut. Its lease of 40 minutes outlasts the cut.
  - at: 0s
    schedd: submit.a.example
    owner: ana
    runtime: 50m
    submit: |
      requirements = Realm == "COUNTRY_B"
      request_cpus = 4
      queue 1
  # These come during the cut, one batch on each side. Both prefer the faster machines, in A.
  - at: 15m
    schedd: submit.a.example
    owner: ana
    runtime: 10m
    submit: |
      rank = mips
      queue 4
  - at: 15m
    schedd: submit.b.example
    owner: bo
    runtime: 10m
    submit: |
      rank = mips
      queue 4

events:
  - {at: 10m, partition: [COUNTRY_A, COUNTRY_B]}
  - {at: 35m, heal: [COUNTRY_A, COUNTRY_B]}
