# Two pools, one in each country, that flock to each other. Jobs say `Rank = mips`, most machines in
# B are faster, and both pools are idle. Yet most jobs from A run in A, and most from B run in B.
#
# Why: a schedd offers its jobs to its own pool first. Only after that pool's negotiator has turned
# a job away does it raise its "flock level" and advertise to the next pool in FLOCK_TO. By then the
# home machines are full, and the other pool gets just the overflow. Rank sorts the slots of one
# negotiator; nothing ever compares the slots of two pools.
#
# Things to try:
#   A batch that fits at home never leaves it. Save this file with
#   `flocksim show two-countries-flocked > mine.yaml`, and queue 200 jobs instead of 300.
#
#   A bonus for the other side changes nothing:
#     flocksim run two-countries-flocked --set-job 'rank=mips + 100000 * (Realm == "COUNTRY_B")'
#
#   Requirements do work. These jobs hold out two minutes for B, and then take anything:
#     flocksim run two-countries-flocked \
#       --set-job 'requirements=Realm == "COUNTRY_B" || time() - QDate > 120'
#
#   Without permission there is no overflow, and the last jobs wait for the first:
#     flocksim run two-countries-flocked --set FLOCK_FROM=
#
# The same complaint has a different cause in a single pool: see two-countries. To tell which you
# have, run `condor_config_val FLOCK_TO` on a submit host. Here it names the other side's manager,
# and condor_status lists the machines of one country only.
format: 1
title: "Two flocked pools: jobs leave their own side only when it is full"
until: 30m

realms:
  COUNTRY_A:
    config: |
      CONDOR_HOST = cm1.a.example, cm2.a.example
      FLOCK_TO = cm.b.example
      FLOCK_FROM = submit.b.example
  COUNTRY_B:
    config: |
      CONDOR_HOST = cm.b.example
      # A schedd does not know that these two are a pair. It treats them as two pools.
      FLOCK_TO = cm1.a.example, cm2.a.example
      FLOCK_FROM = submit.a.example

links:
  - {between: [COUNTRY_A, COUNTRY_B], latency: 100ms} # One way.

hosts:
  # A's highly available pair. Both collect ads; only the one that HAD elects negotiates.
  - name: "cm{1..2}.a.example"
    realm: COUNTRY_A
    daemons: [collector, negotiator, had, replication]
    config: |
      HAD_LIST = cm1.a.example:51450, cm2.a.example:51450
      HAD_ARGS = -p 51450
      HAD_USE_PRIMARY = true
      MASTER_NEGOTIATOR_CONTROLLER = HAD
      HAD_USE_REPLICATION = true
      REPLICATION_LIST = cm1.a.example:41450, cm2.a.example:41450
      REPLICATION_ARGS = -p 41450
  - {name: cm.b.example, realm: COUNTRY_B, daemons: [collector, negotiator]}
  - {name: submit.a.example, realm: COUNTRY_A, daemons: [schedd]}
  - {name: submit.b.example, realm: COUNTRY_B, daemons: [schedd]}

  # Sixteen Linux servers and six Windows desktops on each side. Each is one partitionable slot,
  # as it is by default. Most of those in B are faster than any in A.
  - {name: "linux{01..10}.a.example", realm: COUNTRY_A, daemons: [startd], cpus: 16, memory: 64GB, mips: 19000}
  - {name: "linux{11..16}.a.example", realm: COUNTRY_A, daemons: [startd], cpus: 16, memory: 64GB, mips: 23000}
  - {name: "win{1..6}.a.example", realm: COUNTRY_A, daemons: [startd], cpus: 8, memory: 32GB, mips: 21000, opsys: WINDOWS}
  - {name: "linux{01..06}.b.example", realm: COUNTRY_B, daemons: [startd], cpus: 16, memory: 64GB, mips: 34000}
  - {name: "linux{07..14}.b.example", realm: COUNTRY_B, daemons: [startd], cpus: 16, memory: 64GB, mips: 29000}
  - {name: "linux{15..16}.b.example", realm: COUNTRY_B, daemons: [startd], cpus: 16, memory: 64GB, mips: 22000}
  - {name: "win{1..6}.b.example", realm: COUNTRY_B, daemons: [startd], cpus: 8, memory: 32GB, mips: 27000, opsys: WINDOWS}

# Each batch is somewhat larger than the 256 Linux cores at home. The Windows machines get nothing:
# submitting adds the submit host's OpSys to Requirements.
jobs:
  - at: 0s
    schedd: submit.a.example
    owner: ana
    runtime: 5m
    submit: |
      rank = mips
      queue 300
  - at: 15m
    schedd: submit.b.example
    owner: bo
    runtime: 5m
    submit: |
      rank = mips
      queue 300
