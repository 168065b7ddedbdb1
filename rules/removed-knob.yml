family: syntax
severity: warning
summary: The host's HTCondor no longer reads this knob
why: >
  The setting is accepted and has no effect. That is a warning where the knob has a successor that is not set, or
  where jobs or daemons lose something that the setting turns on. Any other leftover is info. `STARTD_EXPRS` is
  still read, but only in part when `STARTD_ATTRS` is set too.

  A knob that another value uses is left alone. Without `--condor-version`, `lint` reports removals as info.
fix: "Delete the setting, and see the version history for what replaces it."
versions: all
evidence: [src/condor_utils/param_info.in, src/condor_startd.V6/Resource.cpp]
examples:
  - title: jobs lose their chroot
    hosts: {ep: "NAMED_CHROOT = el9=/chroots/el9\n"}
    fires: {hosts: [ep], knob: NAMED_CHROOT, at: "50-site.conf:1:1", says: no job runs, severity: warning}
  - title: the successor is not set
    hosts: {ep: "CONSOLE_CPUS = 1\n"}
    fires: {hosts: [ep], knob: CONSOLE_CPUS, at: "50-site.conf:1:1", severity: warning}
  - title: the successor is set too
    hosts: {ep: "CONSOLE_CPUS = 1\nSLOTS_CONNECTED_TO_CONSOLE = 1\n"}
    fires: {hosts: [ep], knob: CONSOLE_CPUS, at: "50-site.conf:1:1", severity: info}
  - title: the checkpoint server, which went with the standard universe
    hosts:
      ep: |
        USE_CKPT_SERVER = True
    fires: {hosts: [ep], knob: USE_CKPT_SERVER, at: "50-site.conf:1:1", severity: info}
  - title: the obsolete list beside the new one
    hosts:
      ep: |
        A = 1
        B = 2
        STARTD_EXPRS = A
        STARTD_ATTRS = B
    fires: {hosts: [ep], knob: STARTD_EXPRS, at: "50-site.conf:3:1"}
  - title: a release that still has it
    hosts:
      ep:
        version: "24.0.10"
        config: |
          NAMED_CHROOT = el9=/chroots/el9
  - title: the root file of a Linux package
    hosts:
      ep:
        files: {condor_config: "CRED_STORE_DIR = $(LOCAL_DIR)/lib/condor/cred_dir\n"}
  - title: a feature that is gone is turned off
    hosts: {ep: "GLEXEC_JOB = False\n"}
    fires: {hosts: [ep], knob: GLEXEC_JOB, at: "50-site.conf:1", severity: info}
