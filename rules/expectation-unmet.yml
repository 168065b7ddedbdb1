family: inventory
severity: error
summary: A host breaks an `expect` entry of the policy
why: >
  An `expect` entry states the site's policy for a knob. Values are compared by meaning, as the daemons that
  read the knob see it, or as the entry's `daemon` does. `unset` holds while the site leaves the knob empty or
  at its default. `same` blames the hosts outside the largest group, and all of them in a tie.

  A secret is never collected. `unset` and `same` work on one; the other tests are then not evaluated.

  An entry with a misspelt knob or daemon would guard nothing. Such a name is reported when neither HTCondor nor any
  host knows it, and it is close to one that they do know. That also fails a plan.
fix: Correct the setting and run condor_reconfig, or change the `expect` entry.
versions: all
evidence: [src/condor_utils/condor_config.cpp]
examples:
  - title: a setting for the startd alone breaks `equals`
    inventory: {expect: [{knob: UID_DOMAIN, equals: example.org}]}
    hosts: {ep1: "", ep2: "STARTD.UID_DOMAIN = other.org\n"}
    fires: {hosts: [ep2], knob: STARTD.UID_DOMAIN, at: "50-site.conf:1"}
  - title: a value outside `one_of`
    inventory: {expect: [{knob: UPDATE_INTERVAL, one_of: ["60", "300"]}]}
    hosts: {ep1: "UPDATE_INTERVAL = 5 * 60\n", ep2: "UPDATE_INTERVAL = 30\n"}
    fires: {hosts: [ep2], knob: UPDATE_INTERVAL, at: "50-site.conf:1"}
  - title: a value that does not match
    inventory: {expect: [{knob: CONDOR_HOST, matches: '\.org$'}]}
    hosts: {ep: "CONDOR_HOST = cm\n"}
    fires: {hosts: [ep], knob: CONDOR_HOST, at: "50-site.conf:1"}
  - title: a list has only a longer item
    inventory: {expect: [{knob: STARTD_ATTRS, contains: Site}]}
    hosts: {ep: "STARTD_ATTRS = SiteName\n"}
    fires: {hosts: [ep], knob: STARTD_ATTRS, at: "50-site.conf:1"}
    also: [advertised-attribute-invalid]
  - title: a knob that should be unset
    inventory: {expect: [{knob: START, unset: true}]}
    hosts: {ep1: "", ep2: "START = False\n"}
    fires: {hosts: [ep2], knob: START, at: "50-site.conf:1"}
  - title: one host has another secret
    inventory: {expect: [{knob: DB_PASSWORD, same: true}]}
    hosts: {ep1: "DB_PASSWORD = sesame-1\n", ep2: "DB_PASSWORD = sesame-1\n", ep3: "DB_PASSWORD = sesame-2\n"}
    fires: {hosts: [ep3], knob: DB_PASSWORD, at: "50-site.conf:1"}
  - title: other spellings, and a host that the entry does not select
    inventory:
      expect:
        - {knob: UID_DOMAIN, equals: EXAMPLE.ORG}
        - {knob: DAEMON_LIST, hosts: "ep*", contains: [startd, master]}
        - {knob: START, daemon: STARTD, contains: cpus>1}
    hosts: {cm: "", ep: "START = Cpus > 1 && Memory > 0\n"}
  - title: a secret cannot be compared with a given value
    inventory: {expect: [{knob: DB_PASSWORD, equals: sesame-1}]}
    hosts: {ep: "DB_PASSWORD = sesame-1\n"}
    not_evaluated: true
  - title: a number above its bound, with the entry's reason and severity
    inventory:
      expect: [{knob: CLAIM_WORKLIFE, at_least: 0, at_most: 60 * 60, severity: warning, reason: fair share}]
    hosts: {ep1: "CLAIM_WORKLIFE = 3600\n", ep2: "CLAIM_WORKLIFE = 2 * 3600\n"}
    ignore: [peer-drift]
    fires: {hosts: [ep2], knob: CLAIM_WORKLIFE, at: "50-site.conf:1", severity: warning, says: fair share}
  - title: one knob of a glob has a forbidden item
    inventory: {expect: [{knob: "STARTD_*", not_contains: [D_ALL, D_FULLDEBUG], daemon: [STARTD, SCHEDD]}]}
    hosts: {cm: "STARTD_DEBUG = D_ALL\n", ep: "STARTD_DEBUG = D_PID D_FULLDEBUG\n"}
    fires: {hosts: [ep], knob: STARTD_DEBUG, at: "50-site.conf:1"}
  - title: a value with a forbidden match
    inventory: {expect: [{knob: EXECUTE, not_matches: ^/tmp}]}
    hosts: {ep: "EXECUTE = /tmp/execute\n"}
    fires: {hosts: [ep], knob: EXECUTE, at: "50-site.conf:1"}
  - title: an expression over two knobs is false
    inventory: {expect: [{holds: $(MEMORY) > 2 * $(RESERVED_MEMORY)}]}
    hosts: {ep1: "MEMORY = 900\nRESERVED_MEMORY = 100\n", ep2: "MEMORY = 150\nRESERVED_MEMORY = 100\n"}
    fires: {hosts: [ep2], knob: MEMORY, at: "50-site.conf:1"}
  - title: a flag is expected to be off, and its default is in the daemon's code
    inventory: {expect: [{knob: TRUST_UID_DOMAIN, equals: false}]}
    hosts: {ep: ""}
    not_evaluated: true
  - title: a misspelt knob, which is unset everywhere
    inventory: {expect: [{knob: CLAIM_WORKLIF, same: true}]}
    hosts: {ep: ""}
    fires: {hosts: [ep], knob: CLAIM_WORKLIF, at: null, says: mean CLAIM_WORKLIFE}
  - title: a misspelt macro of the site, in an expression
    inventory: {expect: [{holds: '"$(SITE_NAEM)" != "test"'}]}
    hosts: {ep: "SITE_NAME = test\nCOLLECTOR_NAME = $(SITE_NAME)\n"}
    fires: {hosts: [ep], knob: SITE_NAEM, at: null, says: mean SITE_NAME}
  - title: a misspelt glob
    inventory: {expect: [{knob: SEC_*_AUTHENTICATON, equals: REQUIRED}]}
    hosts: {ep: ""}
    fires: {hosts: [ep], knob: null, at: null, says: AUTHENTICATION}
  - title: a misspelt daemon
    inventory: {expect: [{knob: START, daemon: STRATD, unset: true}]}
    hosts: {ep: ""}
    fires: {hosts: [ep], knob: null, at: null, says: mean STARTD}
  - title: names that are only unused here
    inventory:
      expect:
        - {knob: OLD_CLUSTER_FLAG, unset: true}
        - {knob: SLOT_TYPE_*, unset: true}
        - {knob: CLAIM_WORKLIFE, daemon: CREDD, at_most: 0}
    hosts: {ep: ""}
