family: syntax
severity: warning
summary: A test in a policy is true for every value
why: >
  No value fails the test, as with `Owner != "ana" || Owner != "ben"`, or with an age that is compared with a
  time in the future. The policy then hits every job, or an exception in it spares none.

  A literal `True` is meant. A limit that switches a test off, as in `RequestCpus >= 0`, is at most info.
fix: "Correct the comparison."
versions: all
evidence: [src/condor_utils/user_job_policy.cpp]
examples:
  - title: two exceptions joined with ||
    hosts:
      ap: |
        SYSTEM_PERIODIC_HOLD = NumJobStarts > 10 && (Owner != "ana" || Owner != "ben")
    fires: {hosts: [ap], knob: SYSTEM_PERIODIC_HOLD, at: "50-site.conf:1:46"}
  - title: the wrong sign before an age
    hosts:
      ap: |
        SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && QDate < time() + 30 * 86400
    fires: {hosts: [ap], knob: SYSTEM_PERIODIC_REMOVE, at: "50-site.conf:1:44"}
  - title: night hours
    hosts:
      ep: |
        START = ClockMin >= 18 * 60 || ClockMin < 8 * 60
