# The jobs of experiment X must never be evicted. The admin has put a RANK on the submit host to say
# so, and they are evicted all the same, in four different ways.
#
# Why: those lines do nothing. Only a startd reads RANK. They also define IsX, IsY and IsZ but use
# $(X), $(Y) and $(Z), which expand to nothing; on a startd that would be a syntax error. And no one
# setting guards a group, since each route has a rule of its own:
#
#   Route                        Here, on    What stops it for one group
#   A user of better priority    shared1-2   PREEMPTION_REQUIREMENTS, on the manager
#   The machine's RANK           owned1      A RANK on that machine that puts the group first
#   A drain by defrag            large1-2    DEFRAG_REQUIREMENTS, through ChildAccountingGroup
#   The machine's PREEMPT        short1      An exception in PREEMPT
#
# Things to try:
#   Retirement time covers all four. It has to outlast the job and the ten minutes to vacate:
#     flocksim run protect-group --set 'MaxJobRetirementTime=ifThenElse(TARGET.Experiment =?= "X", 86400, 0)'
#
#   A rank only orders the victims. The group still suffers once nobody else is left:
#     flocksim run protect-group --set 'PREEMPTION_RANK=ifThenElse(regexp("^group_x[.]", MY.AccountingGroup), 0, 1)'
#
#   See what is wrong with the admin's lines:
#     flocksim check protect-group
format: 1
title: One group's jobs are evicted by four different routes
until: 3h

config: |
  CONDOR_HOST = cm.example

realms:
  SITE: {}

hosts:
  - name: cm.example
    daemons: [collector, negotiator, defrag]
    config: |
      PREEMPTION_REQUIREMENTS = RemoteUserPrio > SubmitterUserPrio * 1.2
      # Priorities follow usage within the hour, to keep the run short.
      PRIORITY_HALFLIFE = 3600
      DEFRAG_INTERVAL = 1800
      DEFRAG_DRAINING_MACHINES_PER_HOUR = 2
      DEFRAG_MAX_CONCURRENT_DRAINING = 1
  - name: submit.example
    daemons: [schedd]
    config: |
      IsX = (Experiment =?= "X")
      IsY = (Experiment =?= "Y")
      IsZ = (Experiment =?= "Z")
      RANK = $(X)*70 + $(Y)*10  + $(Z)*8
  - name: "shared{1..2}.example"
    daemons: [startd]
    cpus: 4
    config: |
      use FEATURE : StaticSlots
  # Bought by experiment Z, whose jobs come first here.
  - name: owned1.example
    daemons: [startd]
    cpus: 4
    config: |
      use FEATURE : StaticSlots
      RANK = TARGET.Experiment =?= "Z"
  # Meant for short jobs.
  - name: short1.example
    daemons: [startd]
    cpus: 4
    config: |
      use FEATURE : StaticSlots
      PREEMPT = TotalJobRunTime > 15 * $(MINUTE)
  - {name: "large{1..2}.example", daemons: [startd], cpus: 8, memory: 32GB}

jobs:
  # Y has a few jobs running, and X fills the rest of the pool.
  - at: 0s
    schedd: submit.example
    owner: bo
    runtime: 70m
    submit: |
      accounting_group = group_y
      +Experiment = "Y"
      requirements = regexp("^shared", Machine)
      queue 2
  - at: 1m
    schedd: submit.example
    owner: ana
    runtime: 1h
    submit: |
      accounting_group = group_x
      +Experiment = "X"
      queue 30
  - at: 10m
    schedd: submit.example
    owner: chen
    runtime: 20m
    submit: |
      accounting_group = group_z
      +Experiment = "Z"
      requirements = Machine == "owned1.example"
      queue 4
  # A newcomer has used nothing, and so has the best priority.
  - at: 20m
    schedd: submit.example
    owner: dana
    runtime: 20m
    submit: |
      accounting_group = group_y
      +Experiment = "Y"
      requirements = regexp("^shared", Machine)
      queue 6
