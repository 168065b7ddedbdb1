family: identity
severity: warning
summary: Jobs count on a shared file system that the domains do not describe
why: >
  A job that disables file transfer matches only slots with its submit host's `FILESYSTEM_DOMAIN`. The rule fires
  when no execute host has that domain, and such jobs are queued or are the submit host's default.

  It also fires for an execute host that keeps the default, its own name, while most hosts of the same OS and
  inventory groups share a value. A pool that keeps the default everywhere and transfers files is fine.
fix: Give one FILESYSTEM_DOMAIN to exactly the hosts that share mounts, or let the jobs transfer files.
versions: all
evidence: [src/condor_utils/submit_utils.cpp, src/condor_starter.V6.1/jic_shadow.cpp]
examples:
  - title: transfer is off by default, and no host shares the domain
    hosts:
      ap: "FILESYSTEM_DOMAIN = nfs.example.org\nSUBMIT_DEFAULT_SHOULD_TRANSFER_FILES = NO\n"
      ep: &shared "FILESYSTEM_DOMAIN = example.org\n"
    fires: {hosts: [ap], knob: FILESYSTEM_DOMAIN, at: "50-site.conf:1"}
    also: [jobs-cannot-run]
  - title: a job from before the domain was corrected
    hosts:
      ap:
        config: *shared
        live:
          SCHEDD:
            jobs:
              - ShouldTransferFiles: '"NO"'
                FileSystemDomain: '"ap.example.org"'
                Requirements: TARGET.FileSystemDomain == MY.FileSystemDomain
      ep: *shared
    fires: {hosts: [ap], knob: FILESYSTEM_DOMAIN, at: "50-site.conf:1", says: condor_qedit}
  - title: one execute host was forgotten
    hosts:
      ap: *shared
      ep1: *shared
      ep2: ""
    fires: {hosts: [ep2], knob: FILESYSTEM_DOMAIN, at: null}
  - title: the host without the mounts is in a group of its own
    hosts:
      ap: "FILESYSTEM_DOMAIN = Example.org\nSUBMIT_DEFAULT_SHOULD_TRANSFER_FILES = NO\n"
      ep1: *shared
      ep2: {groups: [cloud]}
    also: [jobs-cannot-run]
  - title: the default everywhere
    hosts: {ap: "", ep1: "", ep2: ""}
