family: syntax
severity: warning
summary: An expression has a misspelt attribute or keyword
why: >
  An attribute that no ad has is undefined, and HTCondor says nothing. The rule reports names that are a
  slip away from a standard job or machine attribute, submit commands such as `max_retries`, and words that only look like keywords, such as
  `defined`, `null` and `yes`. It reads transforms and routes too, with the names that they set, and reports a
  machine's attribute that they look for in the job. So it does an attribute that is named after a cron job and
  lacks that job's prefix, if no policy uses the prefix.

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
  - title: slips in a transform, in what it reads, sets and has saved
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Memory
        JOB_TRANSFORM_Memory @=end
          REQUIREMENTS JobUnivers == 5
          COPY RequestDisk SavedDisk
          if defined MY.SaveDisk
            SET RequestMemroy 2048
          endif
        @end
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Memory, at: "50-site.conf:3:16", says: JobUniverse, count: 3}
  - title: a machine's attribute, looked for in the job
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Cores
        JOB_TRANSFORM_Cores = SET Cores "$$([MY.TotalCpus])"
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Cores, at: "50-site.conf:2", says: TARGET.TotalCpus}
  - title: a transform with names of its own
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Cores
        JOB_TRANSFORM_Cores @=end
          # MY.TotalCpus would be the job's
          COPY RequestCpus orig_RequestCpus
          SET Cores "$$([TotalCpus ?: MY.orig_RequestCpus])"
          SET Requirements ($(MY.Requirements)) && TARGET.HAS_SINGULARITY =?= True
          EVALSET RequestCpus xcount ?: orig_RequestCpus
        @end
  - title: a cron job's attribute without its prefix
    hosts:
      ep: |
        use FEATURE : StartdCronPeriodic(Health, 5m, /opt/site/health)
        STARTD_CRON_Health_PREFIX = Site
        START = NodeHealthy =!= False
    fires: {hosts: [ep], knob: START, at: "50-site.conf:3:9", says: SiteNodeHealthy}
  - title: a job's attribute that is named like a cron job
    hosts:
      ep: |
        use FEATURE : StartdCronPeriodic(Matlab, 5m, /opt/site/matlab)
        STARTD_CRON_Matlab_PREFIX = Site
        START = IsMatlabJob =!= True
  - title: a policy that also reads an attribute with the prefix
    hosts:
      ep: |
        use FEATURE : StartdCronPeriodic(Matlab, 5m, /opt/site/matlab)
        STARTD_CRON_Matlab_PREFIX = Site
        START = MatlabBatch =!= True || SiteMatlab =?= True
  - title: a transform tests and sets the plural of a standard attribute
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Site
        JOB_TRANSFORM_Site @=end
          REQUIREMENTS SendCredentials =?= True
          SET SendCredentials False
        @end
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Site, at: "50-site.conf:4:7"}
  - title: a list from which a transform picks the standard attribute
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Site
        JOB_TRANSFORM_Site @=end
          SET ProjectNames "a,b"
          EVALSET ProjectName split(ProjectNames)[0]
        @end
  - title: users name a machine's attribute in their jobs, and the transform tests for it
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = System
        JOB_TRANSFORM_System @=end
          REQUIREMENTS MY.OpSysAndVer isnt undefined
          SET Requirements ($(MY.Requirements)) && TARGET.OpSysAndVer == MY.OpSysAndVer
        @end
  - title: a transform sets a submit command beside its attribute
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Site
        JOB_TRANSFORM_Site @=end
          REQUIREMENTS RequestMemory < 1024
          SET request_memory 1024
        @end
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Site, at: "50-site.conf:4:7", says: RequestMemory}
  - title: a policy names a submit command
    hosts:
      ap: |
        SYSTEM_PERIODIC_HOLD = JobStatus == 1 && max_retries > 100
    fires: {hosts: [ap], knob: SYSTEM_PERIODIC_HOLD, at: "50-site.conf:1:42", says: JobMaxRetries}
  - title: a transform rescues what users write with a plus sign
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Site
        JOB_TRANSFORM_Site @=end
          RENAME request_memory RequestMemory
          SET request_disk 4096
          EVALSET RequestDisk request_disk
        @end
