family: versions
severity: error
summary: A policy uses desktop macros that 10.4.0 removed or changed
why: >
  Macros such as KeyboardBusy and CpuIdle are built in only until 10.4.0, and then expand to nothing. The same
  release made CpuBusyTime a time stamp. On an older host this is a warning when --target-version reaches it.
fix: "Add `use FEATURE : POLICY_EXPR_FRAGMENTS`, and use $(CpuBusyTimer) for the duration."
versions: 10.4.0 and later
evidence: [src/condor_utils/param_info.in]
examples:
  - title: a macro that is gone
    hosts: {ep: "SUSPEND = $(KeyboardBusy)\n"}
    fires: {hosts: [ep], knob: SUSPEND, at: "50-site.conf:1:13"}
  - title: the same before an upgrade
    target_version: "23.0"
    hosts: {ep: {version: 10.1.0, config: "SUSPEND = $(KeyboardBusy)\n"}}
    fires: {hosts: [ep], knob: KeyboardBusy, at: "50-site.conf:1", severity: warning}
  - title: CpuBusyTime as a duration
    hosts: {ep: "SUSPEND = CpuBusyTime > 2 * 60\n"}
    fires: {hosts: [ep], knob: SUSPEND, at: "50-site.conf:1:11", says: time stamp}
  - title: the template defines them
    target_version: "25.0"
    hosts:
      ep1: "use FEATURE : POLICY_EXPR_FRAGMENTS\nSUSPEND = $(KeyboardBusy) || (time() - CpuBusyTime) > 120\nWANT_SUSPEND = True\n"
      ep2: {version: 10.1.0, config: "use POLICY : Desktop\nSUSPEND = $(KeyboardBusy)\n"}
    also: [version-span]
