format: 1
title: Big jobs starve unless machines are drained

rounds:
  - say: |
      Small jobs keep three machines full. Then bo submits one job that needs a whole machine. He
      has used nothing, so he is first in line in every cycle, and a small job ends every few
      minutes.
    scenario: |
      until: 3h
      config: |
        CONDOR_HOST = cm
      hosts:
        - {name: cm, daemons: [collector, negotiator]}
        - {name: submit, daemons: [schedd]}
        - {name: "exec{1..3}", daemons: [startd], cpus: 8}
      jobs:
        - {owner: ana, runtime: 20m..60m, submit: queue 200}
        - owner: bo
          at: 10m
          runtime: 30m
          submit: |
            request_cpus = 8
            queue
    ask: When does bo's job start?
    choices:
      - say: Within about an hour, when the jobs that were running have ended
        when: owner.bo.started == 1
      - say: Not for as long as ana has jobs waiting
        when: owner.bo.started == 0 && owner.ana.started < owner.ana.submitted
    show: batches
    explain: |
      Cores come free one at a time. Each is too little for bo and just right for ana, and the
      negotiator saves none up. By the end {{owner.ana.started}} small jobs had started, and his
      had waited {{owner.bo.longest_wait as duration}}. The pool is fragmented.

  - say: |
      The admin starts condor_defrag. It picks a machine and drains it: the machine takes no new job
      until it is whole again.
    changes:
      - replace: "daemons: [collector, negotiator]"
        with: "daemons: [collector, negotiator, defrag]"
      - replace: CONDOR_HOST = cm
        with: |
          CONDOR_HOST = cm
          DEFRAG_DRAINING_MACHINES_PER_HOUR = 1
          DEFRAG_DRAINING_SCHEDULE = graceful
    ask: What does a graceful drain do with the small jobs that are running?
    choices:
      - say: It evicts them
        when: drains > 0 && evictions > 0
      - say: It lets them finish
        when: drains > 0 && evictions == 0
    show: batches
    explain: |
      Graceful means that each job gets the rest of its MaxJobRetirementTime, and by default that
      is 0. So {{drains}} drains evicted {{evictions}} jobs and threw away
      {{lost_work as core-hours}}. With a long retirement, the price is idle cores instead.

      Defrag never looks at the queue, and nothing reserves the drained machine. bo got one, after
      {{owner.bo.longest_wait as duration}}, because he was first in line.

names:
  condor_defrag: Drains machines at a steady rate. `condor_drain` drains one by hand.
  DEFRAG_DRAINING_MACHINES_PER_HOUR: The rate. It is 0 by default.
  DEFRAG_REQUIREMENTS: Which machines may be drained.
  DEFRAG_WHOLE_MACHINE_EXPR: Which machines count as whole, and so need no drain.
  DEFRAG_MAX_WHOLE_MACHINES: No drain starts while so many machines are whole.
  DEFRAG_MAX_CONCURRENT_DRAINING: No drain starts while so many are draining.

exercise:
  task: |
    Defrag is set to keep one machine whole, and to drain only the large ones. It makes {{drains}}
    drains, and bo's job is still waiting after {{owner.bo.longest_wait as duration}}. Get it to
    run.
  scenario: |
    until: 4h
    config: |
      CONDOR_HOST = cm
    hosts:
      - name: cm
        daemons: [collector, negotiator, defrag]
        config: |
          DEFRAG_INTERVAL = 600
          DEFRAG_DRAINING_MACHINES_PER_HOUR = 6
          DEFRAG_MAX_CONCURRENT_DRAINING = 1
          DEFRAG_MAX_WHOLE_MACHINES = 1
          DEFRAG_REQUIREMENTS = PartitionableSlot && TotalCpus >= 8
      - {name: submit, daemons: [schedd]}
      - name: "large{1..3}"
        daemons: [startd]
        cpus: 8
        memory: 64GB
        config: MaxJobRetirementTime = 2 * 3600
      - {name: desktop, daemons: [startd], cpus: 2, memory: 2GB}
    jobs:
      - owner: ana
        runtime: 20m..60m
        submit: |
          request_memory = 4GB
          queue 200
      - owner: bo
        at: 10m
        runtime: 30m
        submit: |
          request_cpus = 8
          queue
  goals:
    - say: bo's job completes.
      when: owner.bo.completed == 1
      otherwise: It did not, after a wait of {{owner.bo.longest_wait as duration}}.
    - say: No job is evicted.
      when: evictions == 0
      otherwise: Evictions threw away {{lost_work as core-hours}}.
    - say: ana still completes at least 90 jobs.
      when: owner.ana.completed >= 90
      otherwise: She completed {{owner.ana.completed}}.
  may_change:
    except: [START]
  hints:
    - Run `flocksim why` on the file. What stops each of defrag's polls?
    - Which machine is idle all the time?
    - DEFRAG_REQUIREMENTS says what may be drained. It has no part in counting whole machines.
  solution:
    changes:
      - replace: DEFRAG_MAX_WHOLE_MACHINES = 1
        with: |
          DEFRAG_MAX_WHOLE_MACHINES = 1
          DEFRAG_WHOLE_MACHINE_EXPR = Cpus >= 8
    explain: |
      By default any idle machine is whole, however small, so the desktop met the limit by itself.
      Now bo waits {{owner.bo.longest_wait as duration}}. The drains go on after his job has run,
      and leave {{drain_idle as core-hours}} idle in all.
