format: 1
title: Your Rank is only the second of three sort keys

rounds:
  - say: |
      Requirements say which slots will do. A job's Rank says which it likes best: the higher the
      number, the better. This job likes fast machines, and Mips is a machine's benchmark score.
    scenario: |
      until: 10m
      config: CONDOR_HOST = cm
      hosts:
        - {name: cm, daemons: [collector, negotiator]}
        - {name: submit, daemons: [schedd]}
        - {name: slow, daemons: [startd], cpus: 2, memory: 8GB, mips: 10000}
        - {name: middle, daemons: [startd], cpus: 4, memory: 16GB, mips: 20000}
        - {name: fast, daemons: [startd], cpus: 8, memory: 32GB, mips: 30000}
      jobs:
        - owner: ana
          runtime: 5m
          submit: |
            rank = Mips
            queue
    ask: All three machines are idle. Which one gets the job?
    choices:
      - {say: slow, when: starts_on.slow == 1}
      - {say: middle, when: starts_on.middle == 1}
      - {say: fast, when: starts_on.fast == 1}
    show: sort 1.0
    explain: |
      The negotiator sorts the idle slots that match on three keys, highest first, and a later key
      only breaks the ties of those before it. The first key is the pool's, not the job's. Its
      default ends in

        - (100000 * Cpus) - Memory

      which takes the smallest slot that fits, to keep big machines free for big jobs. The slots did
      not tie on it, so Rank had no say. Multiplying Rank by a million would change nothing.

  - say: The admin makes the first key the same for every slot.
    changes:
      - replace: "negotiator]}"
        with: "negotiator], config: NEGOTIATOR_PRE_JOB_RANK = 0}"
    ask: Which machine gets the job now?
    choices:
      - {say: slow, when: starts_on.slow == 1}
      - {say: middle, when: starts_on.middle == 1}
      - {say: fast, when: starts_on.fast == 1}
    show: sort 1.0
    explain: |
      All tie on the first key, so Rank decides. The third key would decide among slots that the
      job likes equally well. The pool pays for this: a small job now takes cores on the only
      machine that could hold a big one.

names:
  NEGOTIATOR_PRE_JOB_RANK: The first key. By default, the machine's RANK of the job, then best fit.
  Rank: The second key, from `rank` in the submit description. Undefined counts as 0.
  NEGOTIATOR_POST_JOB_RANK: The third key. By default, among idle slots, the highest KFlops.
  RANK: Not the job's Rank but a startd's knob, which says what jobs the machine prefers.
  condor_config_val: With `-negotiator -v KNOB`, prints the value that the running negotiator has.

exercise:
  task: |
    Users complained that Rank is ignored, so the admin dropped best fit from the first key. Nothing
    changed: {{batch[0].passed_over}} of ana's {{batch[0].starts}} jobs still pass over a faster
    machine that is free. Find out why, and make Rank count.
  scenario: |
    until: 40m
    config: |
      CONDOR_HOST = cm
    hosts:
      - name: cm
        daemons: [collector, negotiator]
        config: |
          NEGOTIATOR_INTERVAL = 60
      - name: submit
        daemons: [schedd]
        config: |
          MAX_JOBS_RUNNING = 500
          NEGOTIATOR_PRE_JOB_RANK = 1000000 * (RemoteOwner =?= UNDEFINED)
      - {name: slow, daemons: [startd], cpus: 2, memory: 64GB, mips: 10000}
      - {name: middle, daemons: [startd], cpus: 4, memory: 16GB, mips: 20000}
      - {name: fast, daemons: [startd], cpus: 8, memory: 32GB, mips: 30000}
    jobs:
      - owner: ana
        repeat: {every: 3m, times: 4}
        runtime: 10m
        submit: |
          rank = Mips
          queue
      - owner: bo
        at: 25m
        runtime: 5m
        submit: |
          rank = Memory
          queue
  goals:
    - say: Every job runs on the machine that it ranks highest.
      when: second_best == 0
      otherwise: Of {{starts}} jobs, {{second_best}} ran on another.
    - say: Every job completes.
      when: completed == submitted
      otherwise: Of {{submitted}} jobs, {{completed}} completed.
  may_change:
    except: [START]
  hints:
    - Run `flocksim why` on the file. Where does it say that the first key's value comes from?
    - Each daemon reads the configuration of its own host, and of no other.
    - Which daemon sorts the slots, and on which host does it run?
  solution:
    changes:
      - replace: NEGOTIATOR_INTERVAL = 60
        with: |
          NEGOTIATOR_INTERVAL = 60
          NEGOTIATOR_PRE_JOB_RANK = 1000000 * (RemoteOwner =?= UNDEFINED)
    explain: |
      The line was right, but it stood on the submit host, where no negotiator runs to read it.
      With it on the central manager, {{starts_on.fast}} jobs run on fast, and bo's has the
      machine with most memory.
