format: 1
title: A claim outlives its job

rounds:
  - say: |
      A schedd claims a slot for a submitter, not for one job. Here bo has the fast machine for the
      first few minutes, so ana's jobs start on the slow ones. Then it falls idle, and ana ranks it
      highest.
    scenario: |
      until: 1h
      config: |
        CONDOR_HOST = cm
        NEGOTIATOR_PRE_JOB_RANK = 0
      hosts:
        - {name: cm, daemons: [collector, negotiator]}
        - {name: submit, daemons: [schedd]}
        - {name: "slow{1..2}", daemons: [startd], cpus: 1, mips: 10000}
        - {name: fast, daemons: [startd], cpus: 1, mips: 30000}
      jobs:
        - {owner: bo, runtime: 3m, submit: "rank = Mips\nqueue"}
        - {owner: ana, at: 1m, runtime: 4m, submit: "rank = Mips\nqueue 12"}
    ask: How many of these 13 jobs does the negotiator place?
    choices:
      - say: All of them
        when: starts_via.negotiated == starts
      - say: Only the first of each user on each machine
        when: starts_via.negotiated == 4 && starts_via.reused > 0
      - say: Only the first of each user
        when: starts_via.negotiated == 2
    show: machines
    explain: |
      When a job ends, the schedd still holds the claim. It starts the same submitter's next job
      that fits, at once, and asks neither the negotiator nor the job's Rank. That saves a wait for
      the next cycle, and here it started {{starts_via.reused}} of the {{starts}} jobs.

  - say: |
      Now bo comes second. He wants one core for a moment, while ana has all three and many more
      jobs waiting. It is his turn, and a core comes free every few minutes.
    changes:
      - replace: '{owner: bo, runtime: 3m,'
        with: '{owner: bo, at: 2m, runtime: 3m,'
      - {replace: queue 12, with: queue 60}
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
      and his turn counts.

names:
  claim reuse: A schedd's starting a further job on a claim whose last job has ended.
  CLAIM_WORKLIFE: A startd's knob. A claim older than so many seconds takes no further job; -1 is for ever.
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
    - say: No job is evicted.
      when: evictions == 0
    - say: The pool still completes at least 50 jobs.
      when: completed >= 50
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
