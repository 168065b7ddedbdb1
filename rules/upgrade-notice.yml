family: versions
severity: info
summary: A change on the way to the target version that may need work
why: >
  Some changes affect jobs, scripts and map files, which condorlint does not see. With --target-version, each one
  that a host would cross is listed once, unless the host lacks the role or the site sets the knob concerned.
  Expressions whose `?:` is grouped differently from 23.10.1 are listed too, and so is a target that is newer than
  the releases that condorlint knows.
fix: Read the release notes of each series up to the target.
versions: all
evidence: [docs/version-history/upgrading-from-24-0-to-25-0-versions.rst]
examples:
  - title: the old Python modules go
    target_version: "25.0"
    hosts: {ap: {version: 24.0.10}, ep: {version: 24.0.10}, cm: ""}
    fires: {hosts: [ap, ep], knob: null, at: null, says: htcondor2}
  - title: an expression changes its meaning
    target_version: "24.0"
    hosts: {ep: {version: 23.0.3, config: "RANK = TARGET.Boost ?: 0 + 1\n"}}
    fires: {hosts: [ep], knob: RANK, at: "50-site.conf:1:21"}
  - title: parentheses keep the meaning
    target_version: "24.0"
    hosts: {ep: {version: 23.0.3, config: "RANK = (TARGET.Boost ?: 0) + 1\n"}}
  - title: the site has chosen its memory policy
    target_version: "10.9"
    hosts: {ep: {version: 10.1.0, config: "CGROUP_MEMORY_LIMIT_POLICY = soft\n"}}
  - title: the target is newer than any release that condorlint knows
    target_version: "99.0"
    hosts: {ep: {version: 25.7.2}}
    fires: {hosts: [ep], knob: null, at: null, says: knows HTCondor up to}
  - title: no target
    hosts: {ap: {version: 10.1.0}}
