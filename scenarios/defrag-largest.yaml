# A job wants 96 cores. The three 128-core machines are kept full by small jobs, and defrag is set
# to drain five an hour of the large machines only. It never drains one, and the job never starts.
#
# Why: there are two reasons, and the log shows only the first.
#   1. Five an hour is less than one for each poll of 300 s, and defrag rounds down. Eleven polls in
#      twelve have a quota of 0; the first of each hour gets all five.
#   2. That poll stops at DEFRAG_MAX_WHOLE_MACHINES. Every idle machine counts as whole, however
#      small, and DEFRAG_REQUIREMENTS has no say in the count. Here 24 are idle, and the limit is 20.
#
# Things to try:
#   Say that whole means large, and drain one at each poll:
#     flocksim run defrag-largest --set 'DEFRAG_WHOLE_MACHINE_EXPR=Cpus >= 96' \
#       --set DEFRAG_DRAINING_MACHINES_PER_HOUR=12 \
#       --set 'DEFRAG_REQUIREMENTS=PartitionableSlot && Offline=!=True && TotalCpus >= 96'
#
#   The job now starts. But its machine is then no longer whole, so defrag drains it again and
#   evicts the job. Add this to DEFRAG_REQUIREMENTS to spare it:
#     && max(ChildCpus) < 96
#
#   Mind the price. With no retirement time each drain evicts a machine's worth of small jobs, and
#   three large machines never reach the limit of 20, so the drains never stop.
format: 1
title: Defrag never drains the largest machines
until: 3h

config: |
  CONDOR_HOST = cm.example

realms:
  CLUSTER: {}

hosts:
  - name: cm.example
    daemons: [collector, negotiator, defrag]
    config: |
      DEFRAG_INTERVAL = 300
      DEFRAG_DRAINING_MACHINES_PER_HOUR = 5.0
      DEFRAG_MAX_WHOLE_MACHINES = 20
      DEFRAG_MAX_CONCURRENT_DRAINING = 10
      DEFRAG_REQUIREMENTS = PartitionableSlot && Offline=!=True && TotalCpus >= 64
      DEFRAG_DRAINING_START_EXPR = (KillableJob =?= true)
  - {name: submit.example, daemons: [schedd]}
  - {name: "large{1..3}.example", daemons: [startd], cpus: 128, memory: 1TB}
  - {name: "medium{1..4}.example", daemons: [startd], cpus: 32, memory: 24GB}
  - {name: "six{01..10}.example", daemons: [startd], cpus: 6, memory: 16GB}
  - {name: "four{01..10}.example", daemons: [startd], cpus: 4, memory: 8GB}

jobs:
  # Only the large machines have the memory for these. Whenever one ends, another takes its place,
  # so 96 cores are never free at once.
  - at: 0s
    schedd: submit.example
    owner: ana
    runtime: 1h..3h
    submit: |
      request_cpus = 8
      request_memory = 32GB
      queue 150
  - at: 10m
    schedd: submit.example
    owner: bo
    runtime: 1h
    submit: |
      request_cpus = 96
      request_memory = 256GB
      queue 1
