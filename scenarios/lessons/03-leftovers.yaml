format: 1
title: Most jobs of a batch never meet the negotiator

rounds:
  - say: |
      By default a machine is one partitionable slot. When a schedd claims it for a job, the startd
      carves out a dynamic slot of the job's size, and the rest stays free.

      Here the first sort key is out of the way, and fast has room for the whole batch.
    scenario: |
      until: 15m
      config: |
        CONDOR_HOST = cm
        NEGOTIATOR_PRE_JOB_RANK = 0
      hosts:
        - {name: cm, daemons: [collector, negotiator]}
        - {name: submit, daemons: [schedd]}
        - {name: slow, daemons: [startd], cpus: 12, mips: 10000}
        - {name: middle, daemons: [startd], cpus: 12, mips: 20000}
        - {name: fast, daemons: [startd], cpus: 12, mips: 30000}
      jobs:
        - owner: ana
          runtime: 10m
          submit: |
            rank = Mips
            queue 12
    ask: Where do the jobs run?
    choices:
      - say: All on fast
        when: starts_on.fast == starts
      - say: One on each of the slower machines, and the rest on fast
        when: starts_on.slow == 1 && starts_on.middle == 1
      - say: Several on each machine
        when: starts_on.slow > 1 && starts_on.middle > 1 && starts_on.fast > 1
    show: starts
    explain: |
      The negotiator hands out a partitionable slot once in a cycle, so it made
      {{starts_via.negotiated}} matches: the best machine, then the next best, and so on. When a
      startd grants a claim, it offers the schedd what is left of the machine. The schedd claims
      these leftovers for the next job that fits, without looking at Rank, and goes on like that on
      all its machines at once.

      That race started {{starts_via.leftover}} of the {{starts}} jobs. It is won by the machines
      that answer soonest, so in a pool with two sites the near site fills first.

  - say: |
      With this knob, the negotiator counts a match as using up all the jobs that would fit on the
      machine.
    changes:
      - replace: NEGOTIATOR_PRE_JOB_RANK = 0
        with: |
          NEGOTIATOR_PRE_JOB_RANK = 0
          NEGOTIATOR_DEPTH_FIRST = true
    ask: Where do they run now?
    choices:
      - say: All on fast
        when: starts_on.fast == starts
      - say: One on each of the slower machines, and the rest on fast
        when: starts_on.slow == 1 && starts_on.middle == 1
      - say: Several on each machine
        when: starts_on.slow > 1 && starts_on.middle > 1 && starts_on.fast > 1
    show: starts
    explain: |
      Leftovers still started {{starts_via.leftover}} jobs, and still without Rank. But the
      negotiator gave out only the best machine, so there was no race for a slower one to win.

names:
  partitionable slot: A machine's free resources, such as slot1@fast. It is never itself busy.
  dynamic slot: A piece carved from it for one claim, such as slot1_3@fast.
  claim: A schedd's hold on a slot. A match is only an introduction; the schedd then claims.
  CLAIM_PARTITIONABLE_LEFTOVERS: Lets the schedd claim the rest of a machine. True by default.
  NEGOTIATOR_DEPTH_FIRST: Matches only as many machines as the jobs need. False by default.

exercise:
  task: |
    This pool is idle and has a core for every job, yet the last job waits
    {{longest_wait as duration}} to start. It used to fill in seconds. Make it do so again.
  scenario: |
    until: 30m
    config: |
      CONDOR_HOST = cm
    hosts:
      - name: cm
        daemons: [collector, negotiator]
        config: |
          NEGOTIATOR_PRE_JOB_RANK = 0
      - name: submit
        daemons: [schedd]
        config: |
          MAX_JOBS_RUNNING = 200
          CLAIM_PARTITIONABLE_LEFTOVERS = false
      - name: "exec{1..3}"
        daemons: [startd]
        cpus: 12
        config: |
          CLAIM_PARTITIONABLE_LEFTOVERS = true
    jobs:
      - owner: ana
        runtime: 15m
        submit: queue 36
  goals:
    - say: No job waits longer than a minute.
      when: longest_wait <= 60
      otherwise: The longest wait was {{longest_wait as duration}}.
    - say: Every job completes.
      when: completed == submitted
      otherwise: Of {{submitted}} jobs, {{completed}} completed.
  hints:
    - Run `flocksim run` on the file, and look under "Started by". What is missing?
    - Without leftovers, how many jobs can a machine gain in one negotiation cycle?
    - Leftovers pass between two daemons. One offers them, and the other has to want them.
  solution:
    changes:
      - {replace: CLAIM_PARTITIONABLE_LEFTOVERS = false, with: CLAIM_PARTITIONABLE_LEFTOVERS = true}
    explain: |
      The knob must be true on both the startd and the schedd. Without it, each machine gained one
      job a cycle. With it, {{starts_via.leftover}} jobs start on leftovers, and the longest wait is
      {{longest_wait as duration}}.
