family: syntax
severity: warning
summary: The host's HTCondor no longer reads this knob
why: >
  The setting is accepted and has no effect, so the feature that it set up has stopped. `STARTD_EXPRS` is
  still read, but only in part when `STARTD_ATTRS` is set too.

  A knob that another value uses is left alone. Without `--condor-version`, `lint` reports removals as info.
  So is a knob without a successor that is `False` or `NONE`.
fix: "Delete the setting, and see the version history for what replaces it."
versions: all
evidence: [src/condor_utils/param_info.in, src/condor_startd.V6/Resource.cpp]
examples:
  - title: the checkpoint server
    hosts:
      ep: |
        USE_CKPT_SERVER = True
    fires: {hosts: [ep], knob: USE_CKPT_SERVER, at: "50-site.conf:1:1"}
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
    hosts: {cm: "CONDOR_DEVELOPERS = NONE\n"}
    fires: {hosts: [cm], knob: CONDOR_DEVELOPERS, at: "50-site.conf:1", severity: info}
