family: identity
severity: info
summary: Output on a shared file system may arrive after the job has ended
why: >
  Where submit and execute hosts share a `FILESYSTEM_DOMAIN`, jobs by default write their output in place. The job
  log can say "terminated" before the submit host sees that output, so `condor_run` and similar scripts sometimes
  read an empty file. This reports exposure only: the delay depends on caching that no configuration shows.
fix: Submit with should_transfer_files = YES (condor_run -a should_transfer_files=YES), or retry the read.
versions: all
evidence: [src/condor_scripts/condor_run]
examples:
  - title: a shared file system
    hosts:
      ap: &shared "FILESYSTEM_DOMAIN = example.org\n"
      ep: *shared
    fires: {hosts: [ap], knob: FILESYSTEM_DOMAIN, at: "50-site.conf:1"}
  - title: files are transferred all the same
    hosts:
      ap: "FILESYSTEM_DOMAIN = example.org\nSUBMIT_DEFAULT_SHOULD_TRANSFER_FILES = always\n"
      ep: *shared
  - title: the only host that shares it is the submit host itself
    hosts:
      ap: "DAEMON_LIST = MASTER, SCHEDD, STARTD\n"
      ep: ""
