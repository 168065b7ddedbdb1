family: syntax
severity: warning
summary: "Quotes have become part of a name, or have turned an expression into a string"
why: >
  Domains, hosts, paths and lists are plain text, so HTCondor keeps their quotes. An expression in quotes is
  a fixed string, and is never evaluated.

  Knobs such as `SINGULARITY_IMAGE_EXPR` and the hold reasons should give a string. There quotes are right,
  unless they hold an attribute or a function call.
fix: Remove the quotes.
versions: all
evidence: [src/condor_utils/condor_config.cpp, src/condor_starter.V6.1/singularity.cpp]
examples:
  - title: a quoted domain
    hosts:
      ep: |
        FILESYSTEM_DOMAIN = "example.org"
    fires: {hosts: [ep], knob: FILESYSTEM_DOMAIN, at: "50-site.conf:1:21"}
  - title: a quoted policy
    hosts:
      ep: |
        PREEMPT = "MemoryUsage > Memory"
    fires: {hosts: [ep], knob: PREEMPT, at: "50-site.conf:1:11"}
  - title: a quoted attribute where a string is wanted
    hosts:
      ep: |
        SINGULARITY_BIND_EXPR = "TARGET.Binds"
    fires: {hosts: [ep], knob: SINGULARITY_BIND_EXPR, at: "50-site.conf:1:25"}
  - title: strings where strings are wanted
    hosts:
      ep: |
        SINGULARITY_IMAGE_EXPR = "/images/el9.sif"
        WANT_HOLD_REASON = "MemoryUsage > Memory"
        MOUNT_UNDER_SCRATCH = "/tmp,/var/tmp"
