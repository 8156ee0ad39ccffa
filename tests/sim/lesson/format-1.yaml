# Every key of format 1. Teachers keep such files for years, so this one must never need a change.
format: 1
title: Größe zählt
rounds:
  - say: |
      A paragraph that is
      wrapped afresh.

        a line   that is kept
    scenario: |
      until: 10m
      seed: 7
      config: CONDOR_HOST = cm
      hosts:
        - {name: cm, daemons: [collector, negotiator, schedd]}
        - {name: "exec{1..3}", daemons: [startd], cpus: 1}
      jobs:
        - {owner: ana, runtime: 1h, submit: queue 4}
    ask: How many of the {{submitted}} jobs start?
    choices:
      - {say: All, when: started == submitted}
      - {say: Three, when: started == 3}
    show: [machines, starts, batches, negotiators, summary, sort 1.0, story 1.0]
    explain: |
      Started: {{started}}; on the machines: {{ starts_on["exec{1..3}"] }}; negotiated:
      {{starts_via.negotiated}}; share: {{owner.ana.usage_share as percent}}; wait:
      {{longest_wait as duration}}; work: {{usage as core-hours}}; outage: {{longest_outage}};
      terms: {{negotiator_terms}}.
  - changes:
      - {replace: "cpus: 1", with: "cpus: 2"}
    ask: And now?
    choices:
      - {say: All, when: started == submitted}
      - {say: Three, when: started == 3}
    explain: "{{started}} do."
names:
  START: Says which jobs may start.
exercise:
  task: Only {{started}} start.
  scenario: |
    until: 20m
    config: |
      CONDOR_HOST = cm
      START = false
    realms: [A, B]
    links:
      - {between: [A, B], latency: 50ms}
    hosts:
      - {name: cm, realm: A, daemons: [collector, negotiator, schedd]}
      - {name: one, realm: A, daemons: [startd], cpus: 2}
      - {name: two, realm: B, daemons: [startd], cpus: 2, mips: 30000}
    jobs:
      - owner: ana
        runtime: 5m
        submit: |
          rank = Mips
          queue 4
    events:
      - {at: 15m, reconfig: one, config: UPDATE_INTERVAL = 100}
      - {at: 18m, crash: two}
  goals:
    - say: Every job completes.
      when: completed == submitted
      otherwise: "{{unfinished}} did not."
  may_change:
    knobs: ["*"]
    except: [NEGOTIATOR_*, RANK]
    job_attributes: [Requirements, JobPrio]
  seeds: 3
  hints:
    - Look at the machines.
    - Look at START.
  solution:
    changes:
      - {replace: START = false, with: START = true}
    explain: Now {{completed}} complete.
