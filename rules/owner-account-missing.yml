family: identity
severity: warning
summary: A job's owner has no account on a host that would run it as that owner
why: >
  When the UID domains agree, the starter needs the owner's account, or `SOFT_UID_DOMAIN` to borrow the numeric ids.
  With neither, the job matches, fails to start and returns to idle for ever; it is never held.

  The owners of queued jobs are compared with each execute host's local accounts. Where a directory service may add
  accounts, the rule is not evaluated. It also fires when hosts of one domain disagree on `SOFT_UID_DOMAIN`.
fix: Create the accounts, or set SOFT_UID_DOMAIN = True if numeric ids mean the same on all hosts.
versions: all
evidence: [src/condor_starter.V6.1/jic_shadow.cpp]
examples:
  - title: the owner of a queued job is unknown there
    hosts:
      ap: &queued {live: {SCHEDD: {jobs: [{Owner: '"alice"'}]}}}
      ep1: {live: {system: {accounts: [alice], accounts_complete: true}}}
      ep2: &without {live: {system: {accounts: [root], accounts_complete: true}}}
    fires: {hosts: [ep2], knob: SOFT_UID_DOMAIN, at: null, says: no account}
  - title: hosts disagree on SOFT_UID_DOMAIN
    hosts:
      ap: ""
      ep1: "SOFT_UID_DOMAIN = True\n"
      ep2: ""
    fires: {hosts: [ep2], knob: SOFT_UID_DOMAIN, at: null}
  - title: SOFT_UID_DOMAIN does not mend a domain that differs
    hosts:
      ap: ""
      ep: "SOFT_UID_DOMAIN = True\nUID_DOMAIN = lab.example.org\n"
    fires: {hosts: [ep], knob: SOFT_UID_DOMAIN, at: "50-site.conf:1", severity: info}
    also: [uid-domain-mismatch]
  - title: the ids are borrowed, or jobs never run as the owner
    hosts:
      ap: *queued
      ep1: {<<: *without, config: "SOFT_UID_DOMAIN = True\n"}
      ep2: {<<: *without, config: "STARTER_ALLOW_RUNAS_OWNER = False\n"}
    also: [runas-owner-not-allowed]
  - title: a directory service may know the owner
    not_evaluated: true
    hosts:
      ap: *queued
      ep: {live: {system: {accounts: [root]}}}
