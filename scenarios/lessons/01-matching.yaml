format: 1
title: A match needs a yes from both sides

rounds:
  - say: |
      An HTCondor pool has three kinds of host. On a submit host, the schedd keeps the queue of
      jobs. On each machine, a startd offers slots to run them in. Both describe what they have in
      ClassAds, which are lists of attributes, and send word to the central manager. There the
      collector stores the ads, and the negotiator pairs jobs with slots.

      Here is a pool, written as a flocksim scenario. Under `config` stands HTCondor's own
      configuration, whose settings are called knobs. Under `submit` stands a submit description,
      in which `queue` says how many jobs to make.
    scenario: |
      until: 30m
      config: CONDOR_HOST = cm
      hosts:
        - {name: cm, daemons: [collector, negotiator]}
        - {name: submit, daemons: [schedd]}
        - {name: small, daemons: [startd], cpus: 4, memory: 4GB}
        - {name: large, daemons: [startd], cpus: 4, memory: 64GB}
        - name: private
          daemons: [startd]
          cpus: 4
          memory: 64GB
          config: START = Owner == "bo"
      jobs:
        - owner: ana
          runtime: 5m
          submit: |
            request_memory = 8GB
            queue 6
    ask: Where do ana's jobs run?
    choices:
      - say: On all three machines
        when: starts_on.small > 0
      - say: On large and private
        when: starts_on.small == 0 && starts_on.private > 0
      - say: Only on large, though some have to wait for it
        when: starts > 0 && starts_on.large == starts
    show: machines
    explain: |
      A job's ad and a slot's ad each have a Requirements expression, and both must be true.
      condor_submit turned request_memory into a clause of the job's, `TARGET.Memory >=
      RequestMemory`, which rules out small. A slot's Requirements come from the START
      knob, and on private that turns ana away.

      So large ran all {{starts_on.large}} jobs. The last waited
      {{longest_wait as duration}} for a core there, beside two idle machines.

  - say: Now ana asks for more memory than any machine has.
    changes:
      - {replace: request_memory = 8GB, with: request_memory = 100GB}
    ask: What becomes of the jobs?
    choices:
      - say: They are refused when she submits them
        when: submitted == 0
      - say: They run on large, which comes nearest
        when: started > 0
      - say: They wait in the queue, with no error
        when: submitted > 0 && started == 0 && longest_wait > 1500
    show: batches
    explain: |
      Requirements are all or nothing, and a machine that fits might join the pool tomorrow. So the
      {{submitted}} jobs were still Idle when the run ended after {{longest_wait as duration}}. On a
      real pool, `condor_q -better-analyze JOB` counts the slots that meet each clause. Here,
      `flocksim why SCENARIO JOB` names the clause.

names:
  ClassAd: A list of attributes and expressions that describes a job, a slot or a daemon.
  schedd: Keeps a submit host's queue. `condor_q` lists it.
  startd: Runs jobs on a machine. `condor_status` lists its slots.
  collector: Stores the ads that the other daemons send it.
  negotiator: Matches idle jobs with slots, in a negotiation cycle about once a minute.
  Requirements: What a job needs of a slot, or a slot of a job. Undefined counts as no.
  START: The knob in which a machine's owner says which jobs may start.
  STARTD_ATTRS: The knob that lists which of a machine's own macros go into its slots' ads.

exercise:
  task: |
    A solver is installed on lab1 and lab2, and the admin has said so in their configuration. Yet
    {{started}} of the {{submitted}} jobs that need it start. Get them running.
  scenario: |
    until: 30m
    config: CONDOR_HOST = cm
    hosts:
      - {name: cm, daemons: [collector, negotiator]}
      - {name: submit, daemons: [schedd]}
      - {name: office, daemons: [startd], cpus: 4}
      - name: "lab{1..2}"
        daemons: [startd]
        cpus: 4
        config: |
          HasSolver = true
          Building = "North"
          STARTD_ATTRS = Building
    jobs:
      - owner: ana
        runtime: 5m
        submit: |
          requirements = HasSolver
          queue 12
  goals:
    - say: Every job completes.
      when: completed == submitted
      otherwise: Of {{submitted}} jobs, {{completed}} completed.
    - say: None runs on office, which has no solver.
      when: starts_on.office == 0
      otherwise: It ran {{starts_on.office}}.
  hints:
    - Run `flocksim why` on the file with job 1.0. Which clause does no slot meet?
    - A line of configuration defines a macro. That alone puts nothing in a slot's ad.
    - Building does get into the ads. What is done for it that is not done for HasSolver?
  solution:
    changes:
      - {replace: STARTD_ATTRS = Building, with: "STARTD_ATTRS = Building, HasSolver"}
    explain: |
      HasSolver was a macro but no attribute, so the jobs' Requirements were undefined on every
      slot. Once it is advertised, {{completed}} jobs complete.
