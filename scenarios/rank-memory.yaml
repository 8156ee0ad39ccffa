# Jobs say `Rank = Memory`, both machines are free, and every job lands on the one with less.
#
# Why: the negotiator sorts on three keys, and the job's Rank is only the second. The first is
# NEGOTIATOR_PRE_JOB_RANK, whose default ends in `- (100000 * Cpus) - Memory`: of the slots that fit,
# take the smallest, to keep big machines for big jobs. Rank decides only among slots that tie on it.
#
# Things to try:
#   Drop the best fit from the first key, on the central manager, and Rank decides:
#     flocksim run rank-memory --set 'cm.example:NEGOTIATOR_PRE_JOB_RANK=(10000000 * My.Rank) + (1000000 * (RemoteOwner =?= UNDEFINED))'
#
#   Without an admin's help, say what the job needs instead of what it likes. On a busy pool only
#   this works, at the price of waiting, since Rank sorts only what is free:
#     flocksim run rank-memory --set-job 'requirements=TotalMemory >= 100000'
format: 1
title: Rank by memory picks the machine with less
until: 20m

config: |
  CONDOR_HOST = cm.example

realms:
  CAMPUS: {}

hosts:
  - {name: cm.example, realm: CAMPUS, daemons: [collector, negotiator]}
  - {name: submit.example, realm: CAMPUS, daemons: [schedd]}
  - {name: small.example, realm: CAMPUS, daemons: [startd], cpus: 8, memory: 16GB}
  - {name: large.example, realm: CAMPUS, daemons: [startd], cpus: 8, memory: 128GB}

# One job at a time, so that the negotiator places each of them.
jobs:
  - at: 0s
    repeat: {every: 2m, times: 5}
    schedd: submit.example
    owner: ana
    runtime: 5m
    submit: |
      rank = Memory
      queue
