format: 1
title: A claim outlives its job

rounds:
  - say: |
      A schedd claims a slot for a user, not for one job. Here are three cores, and ana has four
      short jobs for each of them.
    scenario: |
      until: 1h
      config: CONDOR_HOST = cm
      hosts:
        - {name: cm, daemons: [collector, negotiator]}
        - {name: submit, daemons: [schedd]}
        - {name: "exec{1..3}", daemons: [startd], cpus: 1}
      jobs:
        - {owner: ana, runtime: 4m, submit: queue 12}
    ask: Which of the jobs does the negotiator place?
    choices:
      - say: The first on each machine
        when: starts_via.negotiated == 3 && starts > 3
      - say: Only the very first
        when: starts_via.negotiated == 1
      - say: All of them, each when a core comes free
        when: starts_via.negotiated == starts
    show: starts
    explain: |
      When a job ends, the schedd still holds the claim. It starts the same user's next job
      that fits, at once, and asks neither the negotiator nor the job's Rank. That saves a wait for
      the next cycle, and here it started {{starts_via.reused}} of the {{starts}} jobs.

  - say: |
      Now ana has many more jobs, and bo submits one. He has used nothing, so fair share is on his
      side, and one of her jobs ends every few minutes.
    changes:
      - replace: queue 12}
        with: |
          queue 60}
          - {owner: bo, at: 2m, runtime: 3m, submit: queue}
    ask: How long does bo wait?
    choices:
      - say: Until the first of ana's jobs ends, which is under 5 minutes
        when: owner.bo.longest_wait < 300
      - say: About 20 minutes
        when: owner.bo.started == 1 && owner.bo.longest_wait > 900 && owner.bo.longest_wait < 1500
      - say: Until all of ana's jobs have started
        when: owner.bo.started == 0 || owner.ana.started == owner.ana.submitted
    show: batches
    explain: |
      He waited {{owner.bo.longest_wait as duration}}. A slot that is reused is never free, so the
      negotiator cannot give it to him. A startd closes a claim when a job ends and the claim is
      older than CLAIM_WORKLIFE, which is 1200 seconds by default. Only then is there a free slot,
      and fair share has its say.

names:
  claim reuse: Starting a further job on a claim whose last job has ended.
  CLAIM_WORKLIFE: The age in seconds after which a claim takes no further job. -1 is never.
  submitter: Whom a claim is for. It is the job's owner, unless the job names an accounting group.
  Claimed, Busy: The State and Activity that `condor_status` shows for a slot that runs a job.

exercise:
  task: |
    Jobs here take five minutes, and bo was promised a start within ten. Instead he is still waiting
    after {{owner.bo.longest_wait as duration}}, although the admin shortened the life of claims for
    the whole pool. Keep the promise, and throw away nobody's work.
  scenario: |
    until: 1h
    config: |
      CONDOR_HOST = cm
      CLAIM_WORKLIFE = 240
    realms:
      CLUSTER:
        config: |
          # Tuning for many short jobs.
          UPDATE_INTERVAL = 120
          STARTD.CLAIM_WORKLIFE = -1
    hosts:
      - {name: cm, daemons: [collector, negotiator]}
      - {name: submit, daemons: [schedd]}
      - {name: "exec{1..3}", daemons: [startd], cpus: 2}
    jobs:
      - {owner: ana, runtime: 5m, submit: queue 100}
      - {owner: bo, at: 7m, runtime: 5m, submit: queue 2}
  goals:
    - say: bo's jobs start within ten minutes.
      when: owner.bo.longest_wait <= 600
      otherwise: He waited {{owner.bo.longest_wait as duration}}.
    - say: No job is evicted.
      when: evictions == 0
      otherwise: Evictions threw away {{lost_work as core-hours}}.
    - say: The pool still completes at least 50 jobs.
      when: completed >= 50
      otherwise: It completed {{completed}}.
  may_change:
    except: [START]
  hints:
    - Run `flocksim run` on the file. How many starts were negotiated, and how many reused?
    - Which daemon reads CLAIM_WORKLIFE? Look for every line that could give it its value.
    - A knob with a daemon's name and a dot in front wins, for that daemon, over the plain knob.
  solution:
    changes:
      - {replace: STARTD.CLAIM_WORKLIFE = -1, with: STARTD.CLAIM_WORKLIFE = 240}
    explain: |
      The startds never closed a claim, so ana kept her slots for as long as she had jobs. Now bo
      waits {{owner.bo.longest_wait as duration}}. The price is an idle core between a claim's end
      and the next cycle.
