family: versions
severity: warning
summary: Hosts are more than one major series apart
why: >
  HTCondor promises that neighbouring series work together, and no more. The series are 8.8, 9, 10, 23, 24 and 25,
  so 10 and 23 are neighbours. With --target-version the rule also reports an upgrade that skips a series.
fix: Upgrade the oldest hosts first, one series at a time.
versions: all
evidence: [docs/version-history/introduction-version-history.rst]
examples:
  - title: 23 beside 25
    hosts: {cm: "", ep: {version: 23.0.3}}
    fires: {hosts: [ep], knob: null, at: null}
  - title: an upgrade that skips 24
    target_version: "25.0"
    hosts: {cm: {version: 24.0.10}, ep: {version: 23.0.3}}
    fires: {hosts: [ep], knob: null, at: null, says: target}
  - title: 10 and 23 are neighbours
    hosts: {cm: {version: 23.0.3}, ep: {version: 10.1.0}}
