family: syntax
severity: error
summary: A policy is not a valid ClassAd expression
why: >
  HTCondor does not parse expressions when it loads the configuration. A startd then exits or starts no job,
  and a schedd logs one line and drops the policy. A call of an unknown function parses, and is an error for
  every job. Text after a whole `a ? b : c` is dropped in silence.

  These parse, and are warnings, in transforms too: a host name without quotes, a wildcard in a string that is
  compared as plain text, a `regexp` whose pattern is invalid or comes second, and a list before the item
  in `member` or `stringListMember`.

  Unknown functions are accepted where `CLASSAD_USER_LIBS` is set, and on releases newer than condorlint
  knows.
fix: Correct the expression at the marked place.
versions: all
evidence: [src/condor_utils/user_job_policy.cpp, src/condor_startd.V6/Resource.cpp]
examples:
  - title: a parenthesis that closes nothing
    hosts:
      ap: |
        SYSTEM_PERIODIC_HOLD = JobStatus == 2 && NumJobStarts > 3)
    fires: {hosts: [ap], knob: SYSTEM_PERIODIC_HOLD, at: "50-site.conf:1:58", says: unbalanced}
  - title: the fault is in a macro that two policies use
    hosts:
      ep: |
        IS_GUEST = (Owner = "guest")
        START = !$(IS_GUEST)
        PREEMPT = $(IS_GUEST)
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:19", says: "$(IS_GUEST)"}
  - title: the fault is in an earlier line that a later one extends
    hosts:
      ep: |
        START = Memory => 1024
        START = ($(START)) && Cpus > 0
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:16"}
  - title: a misspelt function
    hosts:
      ep: |
        START = stringListMembr(Owner, "a,b")
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:9", says: stringListMember}
  - title: text after a conditional
    hosts:
      ep: |
        RANK = Cpus > 1 ? 2 : 1 Memory
    fires: {hosts: [ep], knob: RANK, at: "50-site.conf:1:25", says: drops}
  - title: a function from a library of the site's
    hosts:
      ep: |
        CLASSAD_USER_LIBS = /opt/site/libads.so
        START = siteAllows(Owner) // decided by the library
  - title: a trailing comment is reported as that
    hosts:
      ep: |
        START = Cpus > 0 # any slot
    also: [trailing-comment]
  - title: a host's name from a macro, without quotes
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Origin
        JOB_TRANSFORM_Origin = EVALSET Origin strcat("from ", $(CONDOR_HOST))
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Origin, at: null, severity: warning, says: no quotes}
  - title: a shell's wildcards, and a pattern in second place
    hosts:
      ep: |
        RANK = regexp("*@example.org", User) + (Owner == "cms*") + regexp(Owner, "^atlas")
    fires: {hosts: [ep], knob: RANK, at: "50-site.conf:1:15", severity: warning, count: 3}
  - title: quoted names, patterns and scopes in lower case
    hosts:
      ep: |
        RANK = regexp(".*@example.org", target.user) + (my.machine == "$(FULL_HOSTNAME)") + regexp(Owner, "ann|bob")
  - title: the list comes before the item
    hosts:
      ep: |
        START = stringListMember("prod,calib", TARGET.Owner)
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:26", severity: warning}
  - title: a list in braces comes before the item
    hosts:
      ep: |
        RANK = member({"prod", "calib"}, TARGET.Owner)
    fires: {hosts: [ep], knob: RANK, at: "50-site.conf:1:15", severity: warning}
  - title: one item, and one with a comma among other separators
    hosts:
      ep: |
        RANK = stringListMember("prod", TARGET.Teams) + stringListMember("Doe, J", TARGET.Authors, ";")
  - title: a pattern with a range comes second
    hosts:
      ep: |
        RANK = regexp(TARGET.Owner, "prod[0-9]+")
    fires: {hosts: [ep], knob: RANK, at: "50-site.conf:1:29", severity: warning}
