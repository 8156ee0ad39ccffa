# Three groups share 120 cores. Chemistry has jobs waiting while cores stand idle, and when physics
# comes back it waits for cores that its quota seems to promise.
#
# Why: a quota is a ceiling, not a reservation.
#   At 0     Only chemistry has work. It does not accept surplus, so it stops at its quota of 30.
#   At 10m   Biology does accept surplus. It takes its own 30 and the 60 that physics is not using.
#   At 30m   Physics submits. The negotiator now allocates it 60, but nothing is free, and by
#            default nothing is preempted. Physics gets its cores one by one as biology's jobs end,
#            the first of them after more than an hour and a half.
#
# Things to try:
#   Let chemistry use idle cores. It then takes the whole pool, and biology waits too:
#     flocksim run group-quotas --set GROUP_ACCEPT_SURPLUS_chemistry=true
#
#   Keep physics' cores free for it, at the price of idling them:
#     flocksim run group-quotas --set GROUP_ACCEPT_SURPLUS_biology=false
#
#   Lend the cores, but take them back. Biology then loses the work of 60 jobs:
#     flocksim run group-quotas --set 'PREEMPTION_REQUIREMENTS=$(TAKE_BACK_QUOTA)'
#
# On a real pool, `condor_userprio -quotas -grouprollup` shows each group's quota and usage.
format: 1
title: "Group quotas: one group waits beside idle cores, another below its quota"
until: 4h

config: |
  CONDOR_HOST = cm.example

realms:
  CAMPUS: {}

hosts:
  - name: cm.example
    daemons: [collector, negotiator]
    config: |
      GROUP_NAMES = physics, chemistry, biology
      # Parts of the pool. GROUP_QUOTA_physics = 60 would say it in cores.
      GROUP_QUOTA_DYNAMIC_physics = 0.5
      GROUP_QUOTA_DYNAMIC_chemistry = 0.25
      GROUP_QUOTA_DYNAMIC_biology = 0.25
      GROUP_ACCEPT_SURPLUS_biology = true

      # Not in force until PREEMPTION_REQUIREMENTS names it.
      TAKE_BACK_QUOTA = SubmitterGroupResourcesInUse < SubmitterGroupQuota && \
                        RemoteGroupResourcesInUse > RemoteGroupQuota
  - {name: submit.example, daemons: [schedd]}

  # One-core slots keep the arithmetic exact. A partitionable machine goes to one submitter whole,
  # and its schedd fills it without asking the negotiator, so a group can overshoot its quota.
  - name: "exec{01..12}.example"
    daemons: [startd]
    cpus: 10
    memory: 40GB
    config: |
      NUM_SLOTS_TYPE_1 = 10
      SLOT_TYPE_1 = cpus=1
      SLOT_TYPE_1_PARTITIONABLE = false

jobs:
  - at: 0s
    owner: chen
    runtime: 3h
    submit: |
      accounting_group = chemistry
      queue 200
  - at: 10m
    owner: bo
    runtime: 2h..3h
    submit: |
      accounting_group = biology
      queue 200
  - at: 30m
    owner: ana
    runtime: 3h
    submit: |
      accounting_group = physics
      queue 200
