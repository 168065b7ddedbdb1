family: jobs
severity: error
summary: An ordinary job is refused, matches no slot, or is stopped within minutes
why: >
  A small job that asks for nothing is followed from each submit host through `condor_submit`, the schedd, the
  negotiator, every kind of slot and the policies on running jobs. It runs nowhere, because of the marked clause.

  A drained host among others, a desktop in use, night hours, and whatever a cron job decides raise no alarm. Nor
  does a demand on every job that most of the pool's real jobs meet. A plain test for an attribute that an ordinary
  job lacks is a warning, and only info where no queue was read. It is also info where no job was seen and every slot
  has a resource, such as GPUs, that it keeps for jobs that ask for it.
fix: Correct the marked clause or value. If every job must meet it, declare one that does under `jobs`.
versions: all
evidence:
  - src/condor_schedd.V6/schedd.cpp
  - src/condor_negotiator.V6/matchmaker.cpp
  - src/condor_startd.V6/Resource.cpp
  - src/condor_startd.V6/ResState.cpp
  - src/condor_utils/user_job_policy.cpp
examples:
  - title: START reads an attribute that jobs do not have
    hosts:
      ap: ""
      ep: |
        START = $(START) && TARGET.MaxWallTime <= 72 * 3600
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:21", says: is undefined}
  - title: a limit on run time that is the wrong way round
    hosts:
      ap: ""
      ep: |
        TOO_LONG = (time() - JobStart) < 72 * 3600
        PREEMPT = $(TOO_LONG)
        WANT_HOLD = $(TOO_LONG)
    fires: {hosts: [ep], knob: TOO_LONG, at: "50-site.conf:1:12", says: put on hold}
  - title: a submit requirement that is the wrong way round
    hosts:
      ap: |
        SUBMIT_REQUIREMENT_NAMES = Memory
        SUBMIT_REQUIREMENT_Memory = RequestMemory > 65536
    fires: {hosts: [ap], knob: SUBMIT_REQUIREMENT_Memory, at: "50-site.conf:2:29", says: refused}
  - title: a submit requirement that none of the known users meets
    hosts:
      ap:
        config: |
          SUBMIT_REQUIREMENT_NAMES = Folder
          SUBMIT_REQUIREMENT_Folder = regexp("^/shared/", Iwd)
        live: &alice {SCHEDD: {jobs: [{Owner: '"alice"', Iwd: '"/home/alice"', JobStatus: 2}]}}
      ep: ""
    fires: {hosts: [ap], knob: SUBMIT_REQUIREMENT_Folder, at: "50-site.conf:2:29", says: refused}
  - title: a submit requirement that a known user meets
    hosts:
      ap:
        config: |
          SUBMIT_REQUIREMENT_NAMES = Folder
          SUBMIT_REQUIREMENT_Folder = regexp("^/home/", Iwd) && Owner == "alice"
        live: *alice
      ep: ""
    not_evaluated: true
  - title: slots for an owner who submits nothing
    hosts:
      ap: {live: *alice}
      ep: "START = TARGET.Owner == \"root\"\n"
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:9", says: stay idle}
  - title: the only known user is shut out by name
    hosts:
      ap: {live: *alice}
      ep: "START = TARGET.Owner != \"alice\"\n"
    not_evaluated: true
  - title: a default request in the wrong unit
    hosts:
      ap: "JOB_DEFAULT_REQUESTMEMORY = 524288\n"
      ep: "MEMORY = 16000\n"
    fires: {hosts: [ap], knob: JOB_DEFAULT_REQUESTMEMORY, at: "50-site.conf:1:29"}
  - title: a transform gives the attribute a default, and one host is drained
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Walltime
        JOB_TRANSFORM_Walltime = DEFAULT MaxWallTime 86400
      ep1: "START = TARGET.MaxWallTime <= 72 * 3600\n"
      ep2: "START = False\n"
  - title: jobs start only at night, and may run for three days
    hosts:
      ap: ""
      ep: |
        START = ClockMin >= 18 * 60 || ClockMin < 6 * 60
        use POLICY : Hold_If_Runtime_Exceeds(3 * 24 * 3600)
  - title: every host has GPUs and keeps them for jobs that ask, and no job was seen
    hosts:
      ap: ""
      ep: |
        MACHINE_RESOURCE_GPUs = 4
        START = TARGET.RequestGPUs > 0
    fires: {hosts: [ep], knob: START, at: "50-site.conf:2:9", severity: info}
  - title: more swap is reserved than the submit host has
    hosts:
      ap: {config: "RESERVED_SWAP = 20480\n", live: {system: {virtual_memory_mb: 18000}}}
      ep: ""
    fires: {hosts: [ap], knob: RESERVED_SWAP, at: "50-site.conf:1:17", says: no room for a shadow}
  - title: a reserve that leaves room
    hosts:
      ap: {config: "RESERVED_SWAP = 20480\n", live: {system: {virtual_memory_mb: 64000}}}
      ep: ""
  - title: every job is put into a container, and only some name an image
    hosts:
      ap: ""
      ep: |
        SINGULARITY_JOB = True
        SINGULARITY_IMAGE_EXPR = TARGET.SingularityImage
    fires: {hosts: [ep], knob: SINGULARITY_JOB, at: "50-site.conf:1:19", says: no image}
  - title: a container for every job, with a default image
    hosts:
      ap: ""
      ep: |
        SINGULARITY_JOB = True
        SINGULARITY_IMAGE_EXPR = TARGET.SingularityImage ?: "/images/el9.sif"
  - title: every job but DAGMan must name its group
    hosts:
      ap: |
        SUBMIT_REQUIREMENT_NAMES = Group
        SUBMIT_REQUIREMENT_Group = JobUniverse == 7 || AcctGroup =!= undefined
      ep: ""
    fires: {hosts: [ap], knob: SUBMIT_REQUIREMENT_Group, at: "50-site.conf:2:28", severity: info}
  - title: every job asks for an attribute that the execute host defines and does not advertise
    hosts:
      ap: "APPEND_REQUIREMENTS = TARGET.HasCVMFS =?= True\n"
      ep: "HasCVMFS = True\n"
    fires: {hosts: [ap], knob: APPEND_REQUIREMENTS, at: "50-site.conf:1:23", severity: error}
  - title: only test jobs start, since the other alternative has the short name of the host
    hosts:
      ap: ""
      ep: "START = Machine == \"ep\" || TARGET.IsTestJob =?= True\n"
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:9", severity: error}
