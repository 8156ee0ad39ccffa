# Two central managers stand in for each other. The leader crashes at 12m and is back at 25m.
#
# What happens: jobs that are running do not notice, since a manager has no part in a claim. New
# jobs wait. The backup's HAD needs three steps of 42 s without a heartbeat before it starts its own
# negotiator, which takes from 63 to 126 s. That negotiator knows the users' priorities only as of
# the last copy that replication made, up to five minutes before the crash.
#
# With HAD_USE_PRIMARY the first manager takes the lead back 84 s after it starts, and for a moment
# both negotiate. Unless a copy happens to reach it in that time, it leads with its file from before
# the crash, and forgets all that was used while it was away.
#
# Things to try:
#   Fail over sooner. No knob sets the heartbeat, but it follows from this time-out:
#     flocksim run had-failover --set HAD_CONNECTION_TIMEOUT=2
#
#   Let the backup keep the lead, and its newer accounts:
#     flocksim run had-failover --set HAD_USE_PRIMARY=false
#
#   Ask why the first job of the second batch waited:
#     flocksim why had-failover 2.0
format: 1
title: The leading manager crashes, its backup takes over, and the lead comes back
until: 40m

config: |
  # Every daemon sends its ads to both collectors, so the backup's is always up to date.
  CONDOR_HOST = cm1.example, cm2.example

realms:
  CAMPUS: {}

hosts:
  - name: "cm{1..2}.example"
    daemons: [collector, negotiator, had, replication]
    config: |
      # Earlier in the list is stronger.
      HAD_LIST = cm1.example:51450, cm2.example:51450
      HAD_ARGS = -p 51450
      HAD_USE_PRIMARY = true
      # The master runs the negotiator only while HAD says so.
      MASTER_NEGOTIATOR_CONTROLLER = HAD
      HAD_USE_REPLICATION = true
      REPLICATION_LIST = cm1.example:41450, cm2.example:41450
      REPLICATION_ARGS = -p 41450
  - {name: submit.example, daemons: [schedd]}
  - {name: "exec{1..4}.example", daemons: [startd], cpus: 8, memory: 32GB}

jobs:
  # These run right through the outage.
  - {at: 0s, schedd: submit.example, owner: ana, runtime: 35m, submit: queue 16}
  # These come just after the crash. There is room for them, but nobody to match them.
  - {at: 12m5s, schedd: submit.example, owner: bo, runtime: 10m, submit: queue 8}
  # These come when the first manager leads again.
  - {at: 30m, schedd: submit.example, owner: chen, runtime: 5m, submit: queue 8}

events:
  - {at: 12m, crash: cm1.example}
  - {at: 25m, start: cm1.example}
