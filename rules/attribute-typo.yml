family: syntax
severity: warning
summary: An expression has a misspelt attribute or keyword
why: >
  An attribute that no ad has is undefined, and HTCondor says nothing. The rule reports names that are a
  slip away from a standard job or machine attribute, and words that only look like keywords, such as
  `defined`, `null` and `yes`.

  Names that resemble nothing are taken for the site's own. So are those that any host of the pool adds by a
  `*_ATTRS` list, transform, machine resource or cron prefix, or shows in a running startd's ad.
fix: Correct the name.
versions: all
evidence: [src/condor_includes/condor_attributes.h]
examples:
  - title: a misspelt job attribute
    hosts:
      ap: |
        SYSTEM_PERIODIC_REMOVE = NumJobStrats > 10
    fires: {hosts: [ap], knob: SYSTEM_PERIODIC_REMOVE, at: "50-site.conf:1:26", says: NumJobStarts}
  - title: two slips, one of them a doubled letter in a short name
    hosts:
      ep: |
        START = Memroy > 1 && Cpuss > 1
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:23", says: Cpus is, count: 2}
  - title: in a macro
    hosts:
      ep: |
        AWAY = KeybordIdle > 900
        START = $(AWAY)
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:8"}
  - title: defined is no keyword
    hosts:
      ep: |
        START = TARGET.Project is defined
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:27", says: isnt undefined}
  - title: an attribute that the access point adds
    hosts:
      ep: |
        START = TARGET.RequestDisks > 0
      ap: |
        JOB_TRANSFORM_NAMES = Disks
        JOB_TRANSFORM_Disks = DEFAULT RequestDisks 1
  - title: an attribute of the site's own
    hosts:
      ep: |
        START = TARGET.IsGpuJob =?= True
  - title: a slip from an attribute of the site's own
    hosts:
      ep: |
        StartJobs = True
        STARTD_ATTRS = $(STARTD_ATTRS) StartJobs
        START = StratJobs =!= False
    fires: {hosts: [ep], knob: START, at: "50-site.conf:3:9", says: StartJobs}
  - title: an exact test against a word that no ad has works by luck
    hosts: {ep: "START = TARGET.AcctGroup =!= null\n"}
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1", severity: info}
