family: slots
severity: warning
summary: An accounting group is ignored, has no quota, or gets less than stated
why: >
  The negotiator builds its tree of groups from GROUP_NAMES. It skips a group whose parent is not listed, gives
  nothing to one without a quota or surplus, and scales down fractions that add up to more than 1. One fraction
  above 1 is an error. A group whose share of the pool is less than one slot, and which accepts no surplus, runs nothing;
  that is info, since the group may be unused.
fix: List every group and its parents once, and give each a quota.
versions: all
evidence: [src/condor_negotiator.V6/GroupEntry.cpp]
examples:
  - title: a missing parent
    hosts: {cm: "GROUP_NAMES = physics.hep\nGROUP_QUOTA_physics.hep = 10\n"}
    fires: {hosts: [cm], knob: GROUP_NAMES, at: "50-site.conf:1:15", says: parent}
  - title: a repeated group
    hosts: {cm: "GROUP_NAMES = bio, Bio\nGROUP_QUOTA_bio = 10\n"}
    fires: {hosts: [cm], knob: GROUP_NAMES, at: "50-site.conf:1", says: twice}
  - title: no quota
    hosts: {cm: "GROUP_NAMES = bio\n"}
    fires: {hosts: [cm], knob: GROUP_NAMES, at: "50-site.conf:1", says: no quota}
  - title: a quota for an unlisted group
    hosts: {cm: "GROUP_QUOTA_DYNAMIC_bio = 0.5\n"}
    fires: {hosts: [cm], knob: GROUP_QUOTA_DYNAMIC_bio, at: "50-site.conf:1"}
  - title: fractions above the whole
    hosts: {cm: "GROUP_NAMES = a b\nGROUP_QUOTA_DYNAMIC_a = 0.7\nGROUP_QUOTA_DYNAMIC_b = 0.5\n"}
    fires: {hosts: [cm], knob: GROUP_QUOTA_DYNAMIC_a, at: "50-site.conf:2", says: "1.2"}
  - title: a percentage for a fraction
    hosts: {cm: "GROUP_NAMES = a\nGROUP_QUOTA_DYNAMIC_a = 25\n"}
    fires: {hosts: [cm], knob: GROUP_QUOTA_DYNAMIC_a, at: "50-site.conf:2", severity: error}
  - title: a whole tree, with a group that lives on surplus
    hosts:
      cm: |
        GROUP_NAMES = a, a.x, b
        GROUP_QUOTA_DYNAMIC_a = 0.7
        GROUP_QUOTA_DYNAMIC_a.x = 0.7
        GROUP_ACCEPT_SURPLUS_b = True
        GROUP_QUOTA_MAX_ALLOCATION_ROUNDS = 5
        GROUP_QUOTA_ROUND_ROBIN_RATE = 100
  - title: a fraction as a static quota
    hosts:
      cm: |
        GROUP_NAMES = group_a
        GROUP_QUOTA_group_a = 0.6
    fires: {hosts: [cm], knob: GROUP_QUOTA_group_a, at: "50-site.conf:2", says: counts slots}
  - title: a twentieth of eight cores is never a slot
    live: true
    hosts:
      cm: |
        GROUP_NAMES = staff, guests
        GROUP_QUOTA_DYNAMIC_staff = 0.95
        GROUP_QUOTA_DYNAMIC_guests = 0.05
      ep: "NUM_CPUS = 8\n"
    fires: {hosts: [cm], knob: GROUP_QUOTA_DYNAMIC_guests, at: "50-site.conf:3", severity: info}
  - title: a small share, and surplus to make up for it
    live: true
    hosts:
      cm: |
        GROUP_NAMES = staff, guests
        GROUP_QUOTA_DYNAMIC_staff = 0.95
        GROUP_QUOTA_DYNAMIC_guests = 0.05
        GROUP_ACCEPT_SURPLUS = True
      ep: "NUM_CPUS = 8\n"
  - title: a macro of the site's own with a quota's name
    hosts: {cm: "GROUP_QUOTA_UNIT = 10\nGROUP_NAMES = bio\nGROUP_QUOTA_bio = 6 * $(GROUP_QUOTA_UNIT)\n"}
