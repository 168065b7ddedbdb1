family: sources
severity: warning
summary: A `condorlint` comment names no rule that exists
why: >
  A comment such as `# condorlint: ignore RULE` suppresses a finding on the next setting. With a misspelt rule, or
  none, it does nothing.
fix: "Write `# condorlint: ignore RULE[, RULE] -- reason`, or `ignore-file` for the whole file."
versions: all
evidence: [src/condor_utils/config.cpp]
examples:
  - title: a misspelt rule
    hosts:
      ep: "# condorlint: ignore shadowed-settings\nNUM_CPUS = 4\n"
    fires: {hosts: [ep], knob: null, at: "50-site.conf:1", says: "did you mean 'shadowed-setting'"}
  - title: two rules and a reason
    hosts:
      ep: "# condorlint: ignore config-unstable, config-from-program -- reviewed\nNUM_CPUS = 4\n"
