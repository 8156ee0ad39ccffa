format: 1
title: When the central manager dies

rounds:
  - say: |
      A pool must have only one negotiator at work. For a spare, run two central managers, each with
      a condor_had daemon. The HADs elect a leader, and the negotiator runs only on its host. Both
      collectors run all the time.
    scenario: |
      until: 30m
      config: CONDOR_HOST = cm1, cm2
      hosts:
        - name: "cm{1..2}"
          daemons: [collector, negotiator, had]
          config: |
            HAD_LIST = cm1:51450, cm2:51450
            HAD_ARGS = -p 51450
            MASTER_NEGOTIATOR_CONTROLLER = HAD
        - {name: submit, daemons: [schedd]}
        - {name: "exec{1..3}", daemons: [startd], cpus: 4}
      jobs:
        - {owner: ana, runtime: 15m, submit: queue 6}
        - {owner: bo, at: 5m5s, runtime: 5m, submit: queue 3}
      events:
        - {at: 5m, crash: cm1}
    ask: The leader crashes while ana's jobs run, and just before bo submits. Who notices?
    choices:
      - say: Both. ana's jobs have to start again, and bo's wait
        when: owner.ana.lost_runs > 0
      - say: Only bo, whose jobs wait a minute or two
        when: lost_runs == 0 && owner.bo.longest_wait > 45 && owner.bo.longest_wait < 200
      - say: Nobody, since cm2 takes over at once
        when: lost_runs == 0 && owner.bo.longest_wait <= 45
    show: [negotiators, batches]
    explain: |
      A claim is between a schedd and a startd, and the manager has no part in it, so
      all {{owner.ana.completed}} of ana's jobs completed undisturbed. Only new
      matches need a negotiator.

      The backup cannot tell a dead leader from a slow one. It waits for heartbeats to stay away,
      and then stands for election, which here left {{longest_outage as duration}} with no
      negotiator. The pace follows from HAD_CONNECTION_TIMEOUT and the number of managers.

  - say: Ten minutes later, cm1 is repaired.
    changes:
      - replace: "- {at: 5m, crash: cm1}"
        with: |
          - {at: 5m, crash: cm1}
          - {at: 15m, start: cm1}
    ask: It is first in HAD_LIST. Does it take the lead back?
    choices:
      - {say: "Yes", when: negotiator_terms > 2}
      - {say: "No", when: negotiator_terms == 2}
    show: negotiators
    explain: |
      It hears cm2's heartbeats and stays passive. The order of HAD_LIST only decides an election,
      or which of two leaders yields. With HAD_USE_PRIMARY = true, the first in the list does take
      the lead back.

names:
  condor_had: The high-availability daemon, which decides where the negotiator runs.
  HAD_LIST: The managers' HADs, strongest first. It must be the same on all of them.
  MASTER_NEGOTIATOR_CONTROLLER: Set to HAD, it makes condor_master leave the negotiator to the HAD.
  COLLECTOR_HOST: The collectors that a daemon sends its ads to. By default it is $(CONDOR_HOST).
  condor_replication: Copies the users' priorities to the backup, which otherwise lacks them.

exercise:
  task: |
    This pool has a backup manager, and after the crash the backup does take the lead. Even so,
    {{owner.bo.started}} of the {{owner.bo.submitted}} jobs that bo submits afterwards start. Make
    the pool survive the crash.
  scenario: |
    until: 30m
    config: |
      CM1 = cm1
      CM2 = cm2
      CONDOR_HOST = $(CM1), $(CM2)
    hosts:
      - name: "cm{1..2}"
        daemons: [collector, negotiator, had]
        config: |
          HAD_LIST = $(CM1):51450, $(CM2):51450
          HAD_ARGS = -p 51450
          MASTER_NEGOTIATOR_CONTROLLER = HAD
      - {name: submit, daemons: [schedd]}
      - name: "exec{1..3}"
        daemons: [startd]
        cpus: 4
        config: |
          COLLECTOR_HOST = $(CM1)
          UPDATE_INTERVAL = 300
    jobs:
      - {owner: ana, runtime: 15m, submit: queue 3}
      - {owner: bo, at: 10m, runtime: 5m, submit: queue 9}
    events:
      - {at: 5m, crash: cm1}
  goals:
    - say: Every job starts within three minutes.
      when: longest_wait <= 180
      otherwise: The longest wait was {{longest_wait as duration}}.
    - say: Every job completes.
      when: completed == submitted
      otherwise: Of {{submitted}} jobs, {{completed}} completed.
  may_change:
    except: [HAD_LIST, MASTER_NEGOTIATOR_CONTROLLER]
  hints:
    - Ask `flocksim why` about job 2.0. What does the new negotiator know of the machines?
    - Collectors do not copy ads to each other. How does the backup's come by its own?
    - Which collectors do the startds report to?
  solution:
    changes:
      - {replace: COLLECTOR_HOST = $(CM1), with: "COLLECTOR_HOST = $(CM1), $(CM2)"}
    explain: |
      The machines reported to cm1 alone, so cm2 led a pool with no slots. Such a mistake does no
      harm until the day of the crash. Now bo waits {{owner.bo.longest_wait as duration}}. On a real
      pool, check that `condor_status -pool` shows the same machines for each manager.
