format: 1
title: Fair share is not first come, first served

rounds:
  - say: |
      Two users want more than the pool has. ana submits first, and three times as much. So that
      the negotiator decides every start, the slots here are static, of one core each, and no claim
      is reused.
    scenario: |
      until: 2h
      config: |
        CONDOR_HOST = cm
        use FEATURE : StaticSlots
        CLAIM_WORKLIFE = 0
      hosts:
        - {name: cm, daemons: [collector, negotiator]}
        - {name: submit, daemons: [schedd]}
        - {name: "exec{1..3}", daemons: [startd], cpus: 4}
      jobs:
        - owner: ana
          runtime: 10m
          submit: |
            queue 300
        - {owner: bo, at: 5m, runtime: 10m, submit: queue 100}
    ask: How much of the pool's time does bo get in these two hours?
    choices:
      - say: None, since ana's jobs are ahead of his
        when: owner.bo.usage_share < 0.05
      - say: About a quarter, as he has a quarter of the jobs
        when: owner.bo.usage_share >= 0.15 && owner.bo.usage_share < 0.35
      - say: About half
        when: owner.bo.usage_share >= 0.4 && owner.bo.usage_share < 0.6
    show: batches
    explain: |
      He got {{owner.bo.usage_share as percent}}. The negotiator divides the pool among submitters,
      not jobs, in inverse proportion to their effective priority: lower is better. That is a real
      priority, which follows the cores that a user has held with a half-life of a day, times a
      priority factor. So the more you have used of late, the smaller your share.

  - say: The admin gives ana's group a priority factor that is ten times the usual 1000.
    changes:
      - replace: CLAIM_WORKLIFE = 0
        with: |
          CLAIM_WORKLIFE = 0
          GROUP_NAMES = bulk
          GROUP_AUTOREGROUP = true
          GROUP_PRIO_FACTOR_bulk = 10000
      - replace: queue 300
        with: |
          accounting_group = bulk
          queue 300
    ask: Who gets more of the pool now?
    choices:
      - {say: ana, when: owner.ana.usage_share > 0.6}
      - {say: bo, when: owner.bo.usage_share > 0.6}
      - {say: Neither, when: owner.ana.usage_share <= 0.6 && owner.bo.usage_share <= 0.6}
    show: batches
    explain: |
      bo, with {{owner.bo.usage_share as percent}}. A high factor is a handicap. It does not shut
      ana out, and she still gets whatever nobody else wants. The group has no quota of its own, and
      GROUP_AUTOREGROUP lets its members compete with everyone else by priority.

names:
  real user priority: A user's recent use in cores, at least 0.5. See PRIORITY_HALFLIFE.
  effective user priority: Real priority times the factor. `condor_userprio` lists both.
  priority factor: DEFAULT_PRIO_FACTOR, a group's, or one from `condor_userprio -setfactor`.
  accounting group: What a job joins with `accounting_group`. GROUP_NAMES lists the groups.
  GROUP_QUOTA_DYNAMIC_name: A group's part of the pool, from 0 to 1, which its users then share.
  GROUP_ACCEPT_SURPLUS: Lets a group use the quota that others leave idle. False by default.

exercise:
  task: |
    Physics paid for three quarters of this pool and chemistry for the rest, and the quotas say so.
    Both have plenty of work, yet physics gets {{group.physics.usage_share as percent}} of the time.
    Give each what it paid for.
  scenario: |
    until: 3h
    config: |
      CONDOR_HOST = cm
      use FEATURE : StaticSlots
      CLAIM_WORKLIFE = 0
    hosts:
      - name: cm
        daemons: [collector, negotiator]
        config: |
          GROUP_NAMES = physics, chemistry
          GROUP_QUOTA_physics = 0.75
          GROUP_QUOTA_DYNAMIC_chemistry = 0.25
          GROUP_ACCEPT_SURPLUS = true
      - {name: submit, daemons: [schedd]}
      - {name: "exec{1..3}", daemons: [startd], cpus: 4}
    jobs:
      - owner: ana
        runtime: 10m
        submit: |
          accounting_group = physics
          queue 200
      - owner: bo
        runtime: 10m
        submit: |
          accounting_group = chemistry
          queue 200
  goals:
    - say: Physics gets from 70% to 80% of the time used.
      when: group.physics.usage_share >= 0.7 && group.physics.usage_share <= 0.8
      otherwise: It got {{group.physics.usage_share as percent}}.
    - say: The pool stays busy, and completes at least 160 jobs.
      when: completed >= 160
      otherwise: It completed {{completed}}.
  may_change:
    except: [START]
  hints:
    - Run `flocksim why` on the file. Which setting does it name for each group?
    - The two quota knobs are not spelt alike.
    - A static quota is a number of cores. A dynamic one is a part of what the static ones leave.
  solution:
    changes:
      - {replace: GROUP_QUOTA_physics, with: GROUP_QUOTA_DYNAMIC_physics}
    explain: |
      Physics had a static quota of three quarters of one core, and surplus is shared out in
      proportion to quota. Now it gets {{group.physics.usage_share as percent}}.
      Static quotas of 9 and 3 pass too. A static 9 alone does not: it leaves chemistry a quarter of
      three cores.
