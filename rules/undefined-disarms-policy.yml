family: syntax
severity: warning
summary: An exception in a policy is undefined for jobs that lack the attribute
why: >
  For a job without `Exempt`, `Exempt != True` is undefined, and not true. So a policy that should spare a few
  jobs spares all but those that say `Exempt = False`, and a `START` that should keep a few out keeps out all.
  In the same way `x ? x : 0` is undefined, and not 0, where there is no `x`. A token for which
  `SEC_TOKEN_REVOCATION_EXPR` is undefined, as for want of a `scope`, counts as revoked.

  The rule is quiet where a transform or `SUBMIT_ATTRS` gives jobs the attribute, and where the policy tests
  for it. It is info where files that were not read may do that.
fix: "Compare with =!= or =?=, which are never undefined."
versions: all
evidence: [src/condor_utils/user_job_policy.cpp]
examples:
  - title: an exemption that no ordinary job mentions
    hosts:
      ap: |
        SYSTEM_PERIODIC_HOLD = RemoteWallClockTime > 86400 && Exempt != True
    fires: {hosts: [ap], knob: SYSTEM_PERIODIC_HOLD, at: "50-site.conf:1:55"}
  - title: jobs without GPUs have no RequestGPUs
    hosts:
      ep: |
        PREEMPT = TotalJobRunTime > 86400 && TARGET.RequestGPUs == 0
    fires: {hosts: [ep], knob: PREEMPT, at: "50-site.conf:1:38"}
  - title: the exact comparison, and a limit that jobs opt into
    hosts:
      ap: |
        SYSTEM_PERIODIC_HOLD = RemoteWallClockTime > MaxRuntime && Exempt =!= True
  - title: every job gets the attribute
    hosts:
      ap: |
        Exempt = False
        SUBMIT_ATTRS = $(SUBMIT_ATTRS) Exempt
        SYSTEM_PERIODIC_HOLD = RemoteWallClockTime > 86400 && Exempt != True
  - title: an attribute as its own test
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Site
        JOB_TRANSFORM_Site @=end
          SET Cards RequestGPUs ? RequestGPUs : 0
        @end
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Site, at: "50-site.conf:3:13"}
  - title: tokens revoked by a claim that most lack
    hosts:
      cm: |
        SEC_TOKEN_REVOCATION_EXPR = regexp("WRITE", scope)
    fires: {hosts: [cm], knob: SEC_TOKEN_REVOCATION_EXPR, at: "50-site.conf:1:29"}
  - title: one user's tokens revoked by their scope
    hosts:
      cm: |
        SEC_TOKEN_REVOCATION_EXPR = sub == "ana@example.org" && regexp("WRITE", scope)
