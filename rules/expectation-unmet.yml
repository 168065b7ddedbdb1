family: inventory
severity: error
summary: A host breaks an `expect` entry of the inventory
why: >
  An `expect` entry states the site's policy for a knob. Values are compared by meaning, as the daemons that
  read the knob see it, or as the entry's `daemon` does. `unset` holds while the site leaves the knob empty or
  at its default. `same` blames the hosts outside the largest group, and all of them in a tie.

  A secret is never collected. `unset` and `same` work on one; the other tests are then not evaluated.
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
  - title: the entry's knob is misspelt
    inventory: {expect: [{knob: UID_DOMIAN, equals: example.org}]}
    hosts: {ep: ""}
    fires: {hosts: [ep], knob: UID_DOMIAN, at: null, says: means UID_DOMAIN}
  - title: a flag is expected to be off, and its default is in the daemon's code
    inventory: {expect: [{knob: TRUST_UID_DOMAIN, equals: false}]}
    hosts: {ep: ""}
    not_evaluated: true
