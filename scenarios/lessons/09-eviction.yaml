format: 1
title: Who can take a running job's slot

rounds:
  - say: |
      ana has filled the pool with long jobs. Two hours later bo arrives, who has used nothing, and
      so has the better priority.
    scenario: |
      until: 3h
      config: |
        CONDOR_HOST = cm
      hosts:
        - {name: cm, daemons: [collector, negotiator]}
        - {name: submit, daemons: [schedd]}
        - {name: "exec{1..3}", daemons: [startd], cpus: 4}
      jobs:
        - {owner: ana, runtime: 8h, submit: queue 12}
        - {owner: bo, at: 2h, runtime: 10m, submit: queue 3}
    ask: What happens to bo's jobs in the next hour?
    choices:
      - say: They evict some of ana's, and run
        when: evictions > 0 && owner.bo.started > 0
      - say: They wait
        when: owner.bo.started == 0
    show: batches
    explain: |
      A better priority only puts bo first in line for slots that come free. The negotiator takes a
      slot away for priority's sake only if PREEMPTION_REQUIREMENTS is true, and by default it is
      False. He was still waiting after {{owner.bo.longest_wait as duration}}.

  - say: The admin allows it where the running user's priority is at least a fifth worse.
    changes:
      - replace: CONDOR_HOST = cm
        with: |
          CONDOR_HOST = cm
          PREEMPTION_REQUIREMENTS = RemoteUserPrio > 1.2 * SubmitterUserPrio
    ask: What does that cost ana?
    choices:
      - say: Nothing, since bo still waits
        when: evictions == 0
      - say: A short pause, after which her jobs go on where they were
        when: evictions > 0 && lost_work == 0
      - say: All that the evicted jobs had done
        when: evictions > 0 && lost_work > 0
    show: batches
    explain: |
      An evicted job goes back to the queue and, unless it saves checkpoints of its own, starts from
      the beginning. To give bo {{owner.bo.usage as core-hours}}, the pool threw away
      {{lost_work as core-hours}} of ana's.

      Priority is one of four routes to an eviction. The others are a machine's RANK, its PREEMPT
      policy, and a drain. PREEMPTION_REQUIREMENTS has a say in the first alone, while
      MaxJobRetirementTime lets a job run on in all four, provided that the drain is graceful.

names:
  PREEMPTION_REQUIREMENTS: The negotiator's test of whether one user may take another's slot.
  RemoteUserPrio, SubmitterUserPrio: In that test, the running user's priority and the newcomer's.
  PREEMPTION_RANK: Picks among the possible victims. It protects nobody.
  RANK: A startd's knob. A job that the machine ranks higher evicts one that it ranks lower.
  PREEMPT: A startd's knob. When it is true the job has to go, with nobody waiting for the slot.
  MaxJobRetirementTime: How long a job that is to be evicted may still run, from its start.
  badput: The running time that evictions throw away.

exercise:
  task: |
    After complaints, the admin turned preemption off. Still {{evictions}} of ana's jobs are
    evicted, and {{lost_work as core-hours}} are lost. Stop the loss. bo's group owns exec3, and how
    it ranks jobs there is its own affair.
  scenario: |
    until: 3h
    config: |
      CONDOR_HOST = cm
    hosts:
      - name: cm
        daemons: [collector, negotiator]
        config: |
          PREEMPTION_REQUIREMENTS = false
          PREEMPTION_RANK = 0
      - {name: submit, daemons: [schedd]}
      - {name: "exec{1..2}", daemons: [startd], cpus: 4}
      - name: exec3
        daemons: [startd]
        cpus: 4
        config: |
          RANK = Owner == "bo"
          MaxJobRetirementTime = 60
    jobs:
      - {owner: ana, runtime: 1h, submit: queue 24}
      - {owner: bo, at: 40m, runtime: 10m, submit: queue 4}
  goals:
    - say: No job is evicted.
      when: evictions == 0
      otherwise: Evictions threw away {{lost_work as core-hours}}.
    - say: bo's jobs start within half an hour.
      when: owner.bo.longest_wait <= 1800
      otherwise: He waited {{owner.bo.longest_wait as duration}}.
    - say: Every job completes.
      when: completed == submitted
      otherwise: Of {{submitted}} jobs, {{completed}} completed.
  may_change:
    except: [RANK, START]
  hints:
    - Run `flocksim why` on the file. By which of the four routes are the jobs evicted?
    - PREEMPTION_REQUIREMENTS is not asked on that route. What is?
    - MaxJobRetirementTime is in seconds. How long do ana's jobs need?
  solution:
    changes:
      - {replace: MaxJobRetirementTime = 60, with: MaxJobRetirementTime = 2 * 3600}
    explain: |
      The evictions were by the machine's RANK, and a retirement of 60 is a minute, not an hour.
      Now ana's jobs finish, and bo waits {{owner.bo.longest_wait as duration}} for that.
      NEGOTIATOR_CONSIDER_PREEMPTION = false passes too: it closes both of the negotiator's routes.
