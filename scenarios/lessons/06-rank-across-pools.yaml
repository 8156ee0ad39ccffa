format: 1
title: Rank does not cross pools

rounds:
  - say: |
      Two idle pools flock together. The machines of AWAY are three times as fast, the jobs rank by
      speed, and the first sort key is out of the way in both pools.
    scenario: |
      until: 15m
      config: NEGOTIATOR_PRE_JOB_RANK = 0
      realms:
        HOME:
          config: |
            CONDOR_HOST = cm.home
            FLOCK_TO = cm.away
        AWAY:
          config: |
            CONDOR_HOST = cm.away
            FLOCK_FROM = submit.home
      hosts:
        - {name: submit.home, realm: HOME, daemons: [schedd]}
        - {name: cm.home, realm: HOME, daemons: [collector, negotiator]}
        - {name: cm.away, realm: AWAY, daemons: [collector, negotiator]}
        - {name: "slow{1..2}.home", realm: HOME, daemons: [startd], cpus: 4, mips: 10000}
        - {name: "fast{1..2}.away", realm: AWAY, daemons: [startd], cpus: 4, mips: 30000}
      jobs:
        - owner: ana
          runtime: 10m
          submit: |
            rank = Mips
            queue 2
    ask: Where do the jobs run?
    choices:
      - {say: At home, when: starts > 0 && starts_in.HOME == starts}
      - {say: In AWAY, when: starts > 0 && starts_in.AWAY == starts}
      - {say: One in each pool, when: starts_in.HOME == 1 && starts_in.AWAY == 1}
    show: sort 1.0
    explain: |
      This is the whole list that was sorted. Rank is evaluated by a negotiator, and a negotiator
      knows only the slots of its own pool. The home pool matched every job, so the flock level
      stayed at 0 and AWAY never heard of them: {{passed_over}} of {{starts}} passed over a faster
      machine.

      Nor does the schedd compare offers. With MIN_FLOCK_LEVEL = 1 both pools would hear at once,
      and the first match to arrive would win.

  - say: ana turns her wish into a need.
    changes:
      - replace: rank = Mips
        with: |
          rank = Mips
          requirements = Mips >= 30000
    ask: What happens now?
    choices:
      - say: The jobs never start, since nothing at home matches
        when: started == 0
      - say: They still run at home
        when: starts_in.HOME > 0
      - say: They run in AWAY
        when: starts > 0 && starts_in.AWAY == starts
    show: story 1.0
    explain: |
      Requirements do cross pools. Home turned the jobs away, that raised the level, and they
      started in AWAY after {{longest_wait as duration}}. But they would now wait for ever if AWAY
      were full or out of reach. One cure is to hold out only for a while:

        requirements = Mips >= 30000 || time() - QDate > SECONDS

      The other is for the admins to let all the machines report to one central manager.

names:
  Rank: Sorts the slots of one negotiator in one cycle. It never makes a job wait.
  Requirements: How a job refuses the machines of its home pool, and so gets to flock.
  QDate: When the job was submitted, in Unix time. `time() - QDate` is its age in seconds.
  RemotePool: In the ad of a running job that has flocked, the pool that it runs in.

exercise:
  task: |
    You are ana, and no admin. You want the fast machines when they can be had, and the slow ones
    when they cannot, so your jobs hold out. It does not work: {{starts_in.HOME}} of {{starts}} jobs
    run at home. You submit four jobs three times, and before the third time the link to AWAY fails.
  scenario: |
    until: 1h
    config: NEGOTIATOR_PRE_JOB_RANK = 0
    realms:
      HOME:
        config: |
          CONDOR_HOST = cm.home
          FLOCK_TO = cm.away
      AWAY:
        config: |
          CONDOR_HOST = cm.away
          FLOCK_FROM = submit.home
          NEGOTIATOR_INTERVAL = 300
          NEGOTIATOR_CYCLE_DELAY = 300
    hosts:
      - {name: submit.home, realm: HOME, daemons: [schedd]}
      - {name: cm.home, realm: HOME, daemons: [collector, negotiator]}
      - {name: cm.away, realm: AWAY, daemons: [collector, negotiator]}
      - {name: "slow{1..2}.home", realm: HOME, daemons: [startd], cpus: 4, mips: 10000}
      - {name: "fast{1..2}.away", realm: AWAY, daemons: [startd], cpus: 4, mips: 30000}
    jobs:
      - owner: ana
        repeat: {every: 18m, times: 3}
        runtime: 5m
        submit: |
          rank = Mips
          requirements = Mips >= 30000 || time() - QDate > 30
          queue 4
    events:
      - {at: 33m, partition: [HOME, AWAY]}
  goals:
    - say: The eight jobs that can reach AWAY run there.
      when: starts_in.AWAY >= 8
      otherwise: AWAY ran {{starts_in.AWAY}}.
    - say: Every job completes, the last four too.
      when: completed == submitted
      otherwise: Of {{submitted}} jobs, {{completed}} completed.
  may_change:
    knobs: []
    job_attributes: [Requirements]
  hints:
    - Ask `flocksim why` about job 1.0. Had AWAY's negotiator looked at it before it gave up?
    - How often does AWAY negotiate?
    - The job must hold out through a cycle at home and then one in AWAY, but not for ever.
  solution:
    changes:
      - {replace: time() - QDate > 30, with: time() - QDate > 420}
    explain: |
      AWAY negotiates only every five minutes, so the jobs gave up before it had seen them.
      Now {{starts_in.AWAY}} run there. The other {{starts_in.HOME}} pay for that: they wait
      {{longest_wait as duration}} beside idle machines before they take one.
