config: CONDOR_HOST = a
hosts:
  - {name: a, daemons: [collector, negotiator, schedd, startd], cpus: 2}
jobs:
  - runtime: 1m
    submit: |
      rank = mips
      queue 2
