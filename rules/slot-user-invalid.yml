family: identity
severity: warning
summary: A slot user is root, has no account, or covers only some slots
why: >
  A job that does not run as its owner gets `<slot name>_USER`, then on Unix `NOBODY_SLOT_USER`, then `nobody`. The
  whole name counts, so dynamic slot `slot1_3` needs `SLOT1_3_USER` and ignores `SLOT1_USER`. Root is replaced by
  `nobody`, a missing account stops the job, and Windows ignores `NOBODY_SLOT_USER`.

  A partitionable slot is taken to have one dynamic slot for each core. Accounts are looked up on Unix only.
fix: Name a user for every slot, or on Unix set NOBODY_SLOT_USER = $(STARTER_SLOT_NAME) and create those accounts.
versions: all
evidence: [src/condor_starter.V6.1/jic_shadow.cpp, src/condor_starter.V6.1/job_info_communicator.cpp]
examples:
  - title: root
    hosts:
      ep: "NOBODY_SLOT_USER = root\n"
    fires: {hosts: [ep], knob: NOBODY_SLOT_USER, at: "50-site.conf:1", says: refuses root}
  - title: no such account
    hosts:
      ep: {config: "NOBODY_SLOT_USER = batch\n", live: {system: {missing_accounts: [batch]}}}
    fires: {hosts: [ep], knob: NOBODY_SLOT_USER, at: "50-site.conf:1", says: no account}
  - title: too few per-slot accounts for the cores
    hosts:
      ep:
        config: &per-slot "NUM_CPUS = 2\nNOBODY_SLOT_USER = job_$(STARTER_SLOT_NAME)\n"
        live: {system: {accounts: [job_slot1_1], accounts_complete: true}}
    fires: {hosts: [ep], knob: NOBODY_SLOT_USER, at: "50-site.conf:2", says: no account}
  - title: NOBODY_SLOT_USER on Windows
    hosts:
      ep: {os: windows, config: "NOBODY_SLOT_USER = batch\n"}
    fires: {hosts: [ep], knob: NOBODY_SLOT_USER, at: "50-site.conf:1", says: Windows ignores}
  - title: a user for the partitionable slot only
    hosts:
      ep: "SLOT1_USER = slot1\n"
    fires: {hosts: [ep], knob: SLOT1_USER, at: "50-site.conf:1", says: does not inherit}
  - title: the third of three static slots has none
    hosts:
      ep: "SLOT1_USER = slot1\nSLOT2_USER = slot2\nNUM_SLOTS = 3\nSLOT_TYPE_0_PARTITIONABLE = False\n"
    fires: {hosts: [ep], knob: SLOT1_USER, at: "50-site.conf:1"}
  - title: every slot is covered
    hosts:
      ep1: "use FEATURE : StaticSlots\nNUM_CPUS = 2\nSLOT1_USER = slot1\nSLOT2_USER = slot2\n"
      ep2: "SLOT1_1_USER = slot1\nNOBODY_SLOT_USER = batch\n"
  - title: an account for each dynamic slot
    hosts:
      ep:
        config: *per-slot
        live: {system: {accounts: [job_slot1_1, job_slot1_2], missing_accounts: [job_], accounts_complete: true}}
