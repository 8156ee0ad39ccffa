format: 1
title: Flocking tries other pools one at a time

rounds:
  - say: |
      A pool is whatever reports to one central manager. With flocking, a schedd may also use other
      pools: those that its FLOCK_TO lists, if they let it in. Here are three pools of four cores
      each, all idle. A realm is flocksim's word for a place.
    scenario: |
      until: 15m
      config: "use FEATURE : StaticSlots"  # One slot for each core.
      realms:
        HOME:
          config: |
            CONDOR_HOST = cm.home
            FLOCK_TO = cm.east, cm.west
        EAST:
          config: |
            CONDOR_HOST = cm.east
            FLOCK_FROM = submit.home
        WEST:
          config: |
            CONDOR_HOST = cm.west
            FLOCK_FROM = submit.home
      hosts:
        - {name: submit.home, realm: HOME, daemons: [schedd]}
        - {name: cm.home, realm: HOME, daemons: [collector, negotiator]}
        - {name: cm.east, realm: EAST, daemons: [collector, negotiator]}
        - {name: cm.west, realm: WEST, daemons: [collector, negotiator]}
        - {name: exec.home, realm: HOME, daemons: [startd], cpus: 4}
        - {name: exec.east, realm: EAST, daemons: [startd], cpus: 4}
        - {name: exec.west, realm: WEST, daemons: [startd], cpus: 4}
      jobs:
        - {owner: ana, runtime: 30m, submit: queue 6}
    ask: Where do the six jobs run?
    choices:
      - say: Two in each pool
        when: starts_in.HOME == 2 && starts_in.EAST == 2 && starts_in.WEST == 2
      - say: Four at home, and one in each of the others
        when: starts_in.HOME == 4 && starts_in.EAST == 1 && starts_in.WEST == 1
      - say: Four at home, and two in EAST
        when: starts_in.HOME == 4 && starts_in.EAST == 2
    show: story 1.5
    explain: |
      For each submitter, a schedd keeps a flock level. At level 0, only the home pool hears of the
      jobs. When the pool at the current level leaves some unmatched, the level rises by one, and
      the schedd advertises to the next pool in FLOCK_TO as well. (ana is the only user, so her
      share of a pool is all of it.)

      So home took {{starts_in.HOME}} jobs and EAST the other {{starts_in.EAST}}, while WEST was
      never asked. The jobs stay in the home schedd's queue throughout: the other pool's negotiator
      only makes the match.

  - say: Now there is work for all three pools.
    changes:
      - {replace: queue 6, with: queue 12}
    ask: When does the last job start?
    choices:
      - say: Together with the first, since all the pools are idle
        when: started == submitted && longest_wait <= 5
      - say: Later, but within a few minutes
        when: started == submitted && longest_wait > 5 && longest_wait < 300
      - say: Only when a job at home has ended
        when: started < submitted
    show: story 1.11
    explain: |
      After {{longest_wait as duration}}. Each level has to wait for a cycle of that pool's
      negotiator, which comes about once a minute, so a long FLOCK_TO takes a while to climb. The
      level falls again when a pool earlier in the list matches all the submitter's jobs.

names:
  FLOCK_TO: On a submit host, the central managers of the pools to try, in order.
  FLOCK_FROM: In the other pool, the submit hosts to let in. The ALLOW_ knobs must use it.
  flock level: How far down FLOCK_TO the schedd advertises one submitter's jobs.
  MIN_FLOCK_LEVEL: The level to start at and not to fall below. It is 0 by default.
  FLOCK_INCREMENT: How many levels to rise at a time. It is 1 by default.
  submitter ad: Tells a collector of a submitter's idle jobs. See `condor_status -submitters`.

exercise:
  task: |
    EAST and WEST have both agreed to take HOME's overflow, and both are idle. Yet only {{started}}
    of the {{submitted}} jobs start. Get them all running, with each pool left in the hands of its
    own manager.
  scenario: |
    until: 20m
    realms:
      HOME:
        config: |
          CONDOR_HOST = cm.home
          FLOCK_TO = cm.east, cm.west
      EAST:
        config: |
          CONDOR_HOST = cm.east
          FLOCK_FROM = submit.home
      WEST:
        config: |
          CONDOR_HOST = cm.west
          FLOCK_FROM = cm.home
    hosts:
      - {name: submit.home, realm: HOME, daemons: [schedd]}
      - {name: cm.home, realm: HOME, daemons: [collector, negotiator]}
      - {name: cm.east, realm: EAST, daemons: [collector, negotiator]}
      - {name: cm.west, realm: WEST, daemons: [collector, negotiator]}
      - {name: exec.home, realm: HOME, daemons: [startd], cpus: 4}
      - {name: exec.east, realm: EAST, daemons: [startd], cpus: 4}
      - {name: exec.west, realm: WEST, daemons: [startd], cpus: 4}
    jobs:
      - {owner: ana, runtime: 30m, submit: queue 12}
  goals:
    - say: Every job starts within five minutes.
      when: started == submitted && longest_wait <= 300
      otherwise: |
        Of {{submitted}} jobs, {{started}} started. The longest wait was
        {{longest_wait as duration}}.
    - say: No job is evicted to make room.
      when: evictions == 0
      otherwise: There were {{evictions}} evictions.
  may_change:
    except: [CONDOR_HOST, COLLECTOR_HOST]
  hints:
    - Run `flocksim run` on the file. Which pool gets no jobs?
    - Ask `flocksim why` about job 1.11. What happens when the schedd reaches the second level?
    - It is a schedd that flocks, not a pool. Which host has to be let in?
  solution:
    changes:
      - {replace: FLOCK_FROM = cm.home, with: FLOCK_FROM = submit.home}
    explain: |
      FLOCK_TO names central managers, but FLOCK_FROM names submit hosts. WEST's collector refused
      the schedd's ads, so its negotiator never heard of the jobs. Now {{starts_in.WEST}} run there.
      On a real pool the two sides must also be able to authenticate each other.
