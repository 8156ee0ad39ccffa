until: 30m
env: {SITE: north}
config_files: [more.config, config.d]
config: |
  CONDOR_HOST = cm.a
  JOB_TRANSFORM_NAMES = Tag
  JOB_TRANSFORM_Tag @=end
    REQUIREMENTS Owner == "ana"
    SET Site "$ENV(SITE)"
  @end
realms: {A: {}, B: {config: "SLOT_TYPE_1 = cpus=1/2, memory=25%\nNUM_SLOTS_TYPE_1 = 2"}}
links: [{between: [A, B], latency: 20ms, bandwidth: 10MB/s}]
priorities: [{pool: cm.a, submitter: ana, real: 40}]
hosts:
  - {name: cm.a, realm: A, daemons: [collector, negotiator, schedd]}
  - &worker {name: [x.a, "e{1..2}.a"], realm: A, daemons: [startd], cpus: 4, memory: 64 GiB}
  - {<<: *worker, name: e.b, realm: B}
jobs:
  - {owner: ana, runtime: 1h30m, running: [{host: x.a, jobs: 2, for: 1h}], submit: queue 3}
  - {runtime: 2m..6m, transfer: 600MB, submit_file: job.sub, repeat: {every: 5 min, times: 2}}
  - {runtime: 1m, keep_idle: 5, submit: queue}
events:
  - {at: 10m, partition: [A, B]}
  - {at: 11m, reconfig: e.b, config: START = false}
