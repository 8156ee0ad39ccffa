# Static and partitionable slots, GPUs, a custom resource, groups and a sleeping machine, to dump and import.
until: 3h
config: |
  CONDOR_HOST = cm.physics.campus.example
  UID_DOMAIN = campus.example
realms: [Lisbon, Oslo]
default_latency: 50ms

hosts:
  - name: cm.physics.campus.example
    realm: Lisbon
    daemons: [collector, negotiator]
    config: |
      GROUP_NAMES = group_marine, group_optics
      GROUP_QUOTA_group_marine = 10
      GROUP_QUOTA_DYNAMIC_group_optics = 0.5
      GROUP_ACCEPT_SURPLUS = true
  - {name: portal.physics.campus.example, realm: Lisbon, daemons: [schedd]}
  - name: "blade{08..11}.physics.campus.example"
    realm: Lisbon
    daemons: [startd]
    cpus: 4
    memory: 15661MB
    config: |
      use FEATURE : StaticSlots
  - name: "tesla{1..2}.fjord.example"
    realm: Oslo
    daemons: [startd]
    cpus: 16
    memory: 128GB
    gpus: 4
    mips: 31000
    config: |
      use FEATURE : GPUs
      MACHINE_RESOURCE_Tapes = 3
      GPUs_Capability = 8.0
      Lab = "Nansen $(DOLLAR)(x) é"
      STARTD_ATTRS = GPUs_Capability Lab
      NUM_SLOTS_TYPE_1 = 1
      SLOT_TYPE_1 = cpus=8, memory=50%, gpus=4, tapes=0
      SLOT_TYPE_1_PARTITIONABLE = true
      SLOT_TYPE_1_START = TARGET.RequestGPUs > 0
      NUM_SLOTS_TYPE_2 = 1
      SLOT_TYPE_2 = cpus=6, memory=25%, gpus=0, tapes=3
      SLOT_TYPE_2_PARTITIONABLE = true
      NUM_SLOTS_TYPE_4 = 2
      SLOT_TYPE_4 = cpus=1, memory=2048, gpus=0, tapes=0
      SLOT_TYPE_4_START = Owner == "ingrid"
      SLOT_TYPE_4_STARTD_ATTRS = IsNansenSlot
      IsNansenSlot = true
      RANK = TARGET.Voyage =?= "Fram"
  - {name: dozer.fjord.example, realm: Oslo, daemons: [startd], cpus: 2, memory: 1GB, arch: aarch64, power: offline}

jobs:
  - owner: ingrid
    runtime: 1h
    submit: |
      request_gpus = 1
      require_gpus = Capability >= 7.5
      request_cpus = 2
      request_memory = 3000MB
      +Voyage = "Fram"
      accounting_group = group_optics
      queue 10
  - owner: josé
    runtime: 1h
    submit: |
      request_tapes = 2
      rank = -Mips
      queue 3
  - owner: u7654321
    runtime: 1h
    submit: |
      requirements = regexp("^blade[0-9]+\.physics", Machine) && Realm == "Lisbon"
      accounting_group = group_marine
      queue 20
