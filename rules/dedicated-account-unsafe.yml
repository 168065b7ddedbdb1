family: identity
severity: error
summary: An account marked as dedicated to one job is used by more than that job
why: >
  When a job ends, HTCondor kills every process of its account if `DEDICATED_EXECUTE_ACCOUNT_REGEXP` matches it. That
  must not be `nobody`, an account that slots share, or the owner of a queued job. HTCondor adds `^` and `$` but no
  parentheses, so `slot1|body` matches `nobody`. A pattern that does not compile aborts the starter.

  The deprecated `EXECUTE_LOGIN_IS_DEDICATED` gets a warning. So does a pattern that fits no `SLOT<N>_USER`, on a host
  where jobs never run as their owner.
fix: Match only accounts that belong to one slot each, and put alternatives in parentheses.
versions: all
evidence: [src/condor_starter.V6.1/job_info_communicator.cpp]
examples:
  - title: an unclosed bracket
    hosts:
      ep: "DEDICATED_EXECUTE_ACCOUNT_REGEXP = slot[0-9+\n"
    fires: {hosts: [ep], knob: DEDICATED_EXECUTE_ACCOUNT_REGEXP, at: "50-site.conf:1", says: does not compile}
  - title: an alternative without parentheses reaches nobody
    hosts:
      ep: "DEDICATED_EXECUTE_ACCOUNT_REGEXP = slot1|body\n"
    fires: {hosts: [ep], knob: DEDICATED_EXECUTE_ACCOUNT_REGEXP, at: "50-site.conf:1", says: matches nobody}
  - title: two slots share the account
    hosts:
      ep: "DEDICATED_EXECUTE_ACCOUNT_REGEXP = batch\nSLOT1_USER = batch\nSLOT2_USER = batch\n"
    fires: {hosts: [ep], knob: DEDICATED_EXECUTE_ACCOUNT_REGEXP, at: "50-site.conf:1", says: matches batch}
    also: [slot-user-invalid]
  - title: it matches the owner of a queued job
    hosts:
      ap: {live: {SCHEDD: {jobs: [{Owner: '"slotnick"'}]}}}
      ep: "DEDICATED_EXECUTE_ACCOUNT_REGEXP = slot.*\n"
    fires: {hosts: [ep], knob: DEDICATED_EXECUTE_ACCOUNT_REGEXP, at: "50-site.conf:1", says: owners}
  - title: the deprecated knob
    hosts:
      ep: "EXECUTE_LOGIN_IS_DEDICATED = True\n"
    fires: {hosts: [ep], knob: EXECUTE_LOGIN_IS_DEDICATED, at: "50-site.conf:1", severity: warning}
  - title: one account a slot
    hosts:
      ep1: "DEDICATED_EXECUTE_ACCOUNT_REGEXP = slot[0-9]+\nSLOT1_USER = slot1\nSLOT2_USER = slot2\n"
      ep2: "DEDICATED_EXECUTE_ACCOUNT_REGEXP = job.*\nNOBODY_SLOT_USER = job$(STARTER_SLOT_NAME)\n"
    also: [slot-user-invalid]
  - title: the pattern is for other accounts than the slots have
    hosts:
      ep: |
        DEDICATED_EXECUTE_ACCOUNT_REGEXP = cndrusr[0-9]+
        STARTER_ALLOW_RUNAS_OWNER = False
        NUM_SLOTS = 1
        SLOT_TYPE_0_PARTITIONABLE = False
        SLOT1_USER = slotusr1
    fires: {hosts: [ep], knob: DEDICATED_EXECUTE_ACCOUNT_REGEXP, at: "50-site.conf:1", severity: warning}
