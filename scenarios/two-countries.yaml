# One pool over two countries. Jobs say `Rank = mips`, most machines in B are faster, and the pool
# is idle. Yet most jobs from A run in A, and most jobs from B run in B.
#
# Why: Rank is the negotiator's business, and the negotiator gives out each partitionable machine
# only once a cycle. A batch with more jobs than there are machines gets all of them, one job each.
# The schedd then fills the rest of each machine by itself, from its "leftovers", with no look at
# Rank. Each of those claims takes three network round trips, so the machines next to the schedd
# fill several times as fast as those across the link, and take most of the batch.
#
# Things to try:
#   Take the distance away. Save this file with `flocksim show two-countries > mine.yaml`, set the
#   latency to 0ms and run it: each batch splits about evenly.
#
#   A bonus for the other side changes nothing, since leftovers ignore Rank:
#     flocksim run two-countries --set-job 'rank=mips + 100000 * (TARGET.Realm == "COUNTRY_B")'
#
#   Have the negotiator count on leftovers, and so hand out only the best machines:
#     flocksim run two-countries --set NEGOTIATOR_DEPTH_FIRST=true
#
#   Lose the leading manager just before the second batch, and see it wait for the other:
#     flocksim run two-countries --event '9m50s crash cm1.a.example'
#
# The same complaint has a different cause if each country has a pool of its own: see
# two-countries-flocked. To tell which you have, run `condor_config_val FLOCK_TO` on a submit host.
# Here it is not defined, and condor_status lists the machines of both countries.
format: 1
title: "One pool, two countries: jobs stay on the side they were submitted from"
until: 20m

config: |
  # Every host reports to both managers, which makes this one pool.
  CONDOR_HOST = cm1.a.example, cm2.a.example

realms:
  COUNTRY_A: {}
  COUNTRY_B: {}

links:
  - {between: [COUNTRY_A, COUNTRY_B], latency: 100ms} # One way.

hosts:
  # The highly available pair. Both collect ads; only the one that HAD elects negotiates.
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

# Either side has room for a whole batch, and the first is over before the second comes. The
# Windows machines get nothing: submitting adds the submit host's OpSys to Requirements.
jobs:
  - at: 0s
    schedd: submit.a.example
    owner: ana
    runtime: 5m
    submit: |
      rank = mips
      queue 200
  - at: 10m
    schedd: submit.b.example
    owner: bo
    runtime: 5m
    submit: |
      rank = mips
      queue 200
