# Each machine is one slot. Four are asleep and cannot be woken; six are up and idle. Yet the
# negotiator gives the jobs to the sleepers, cycle after cycle, and they never start.
#
# Why: a sleeping machine's ad stays in the collector, marked Offline, so that a match can wake it.
# The defaults do hold Offline against a slot, but only in NEGOTIATOR_POST_JOB_RANK, which breaks
# ties. NEGOTIATOR_PRE_JOB_RANK comes first, and prefers the fewest cores and then the least memory,
# to keep big machines for big jobs. The sleepers are the smallest, so there is no tie. Rooster
# tries to wake them at each poll, and never learns that it failed.
#
# Things to try:
#   Count Offline first. Sleepers then get only the jobs for which nothing else has room:
#     flocksim run offline-first --set 'NEGOTIATOR_PRE_JOB_RANK=$(NEGOTIATOR_PRE_JOB_RANK) - 1.0e10 * (Offline =?= True)'
#
#   Let the sleepers wake. Save this file with `flocksim show offline-first > mine.yaml`, remove
#   `wakes: false` and run it: the jobs start, but minutes late.
format: 1
title: Sleeping machines are matched before those that are up
until: 1h

config: |
  CONDOR_HOST = cm.example
  # One static slot with the whole machine in it.
  NUM_SLOTS_TYPE_1 = 1
  SLOT_TYPE_1 = 100%
  SLOT_TYPE_1_PARTITIONABLE = false

realms:
  LAB: {}

hosts:
  - name: cm.example
    daemons: [collector, negotiator, rooster]
    config: |
      # Where the collector keeps the ads of sleeping machines.
      COLLECTOR_PERSISTENT_AD_LOG = $(SPOOL)/OfflineAds.log
  - {name: submit.example, daemons: [schedd]}
  - {name: "asleep{1..4}.example", daemons: [startd], cpus: 4, memory: 8GB, power: offline, wakes: false}
  - {name: "awake{1..4}.example", daemons: [startd], cpus: 4, memory: 16GB}
  - {name: "large{1..2}.example", daemons: [startd], cpus: 4, memory: 64GB}

jobs:
  # No more jobs than there are sleepers, so not one of them starts.
  - at: 0s
    schedd: submit.example
    owner: ana
    runtime: 20m
    submit: |
      request_memory = 2GB
      queue 4
  # These fit only the two large machines. Best fit exists to keep those free for them.
  - at: 5m
    schedd: submit.example
    owner: bo
    runtime: 20m
    submit: |
      request_memory = 48GB
      queue 2
