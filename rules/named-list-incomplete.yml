family: syntax
severity: warning
summary: "A list of cron jobs, transforms or policies disagrees with its definitions"
why: >
  Cron jobs, benchmarks, transforms, submit requirements and templates, named periodic policies, routes and Docker
  volumes each need a definition and a place in their list. With only one of the two they are skipped, with at most a
  line in a log. So is a cron job with a missing program, an unknown mode or a bad period, and a hook whose name does
  not start with the daemon's keyword.

  The rule is quiet where the daemon does not run, where another macro uses the definition, and where a
  branch that is not taken would list it. A definition that the site's list never names is only info, since that
  is how one is switched off.
fix: Bring the list and the definitions into line.
versions: all
evidence: [src/condor_schedd.V6/job_transforms.cpp, src/condor_utils/cron_job_params.cpp]
examples:
  - title: two spellings
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) AddGroup
        JOB_TRANSFORM_AddGroups = SET Grouped True
    fires: {hosts: [ap], knob: JOB_TRANSFORM_NAMES, at: "50-site.conf:1:46", says: one spelling}
  - title: a requirement in no list
    hosts:
      ap: |
        SUBMIT_REQUIREMENT_Small = RequestCpus < 9
    fires: {hosts: [ap], knob: SUBMIT_REQUIREMENT_Small, at: "50-site.conf:1:1"}
  - title: a period in days
    hosts:
      ep: |
        STARTD_CRON_JOBLIST = disk
        STARTD_CRON_DISK_EXECUTABLE = /opt/site/disk
        STARTD_CRON_DISK_PERIOD = 1d
    fires: {hosts: [ep], knob: STARTD_CRON_DISK_PERIOD, at: "50-site.conf:3:1"}
  - title: an unknown mode
    hosts:
      ep: |
        STARTD_CRON_JOBLIST = disk
        STARTD_CRON_DISK_EXECUTABLE = /opt/site/disk
        STARTD_CRON_DISK_MODE = Once
    fires: {hosts: [ep], knob: STARTD_CRON_DISK_MODE, at: "50-site.conf:3:1"}
  - title: a missing program
    hosts:
      ep:
        live: {files: {/opt/site/disk: {kind: missing}}}
        config: |
          STARTD_CRON_JOBLIST = disk
          STARTD_CRON_DISK_EXECUTABLE = /opt/site/disk
          STARTD_CRON_DISK_PERIOD = 5m
    fires: {hosts: [ep], knob: STARTD_CRON_DISK_EXECUTABLE, at: "50-site.conf:2:1"}
  - title: "a whole cron job, and a transform where no schedd runs"
    hosts:
      ep:
        live: {files: {/opt/site/disk: {kind: file, mode: "755"}}}
        config: |
          STARTD_CRON_JOBLIST = disk
          STARTD_CRON_DISK_EXECUTABLE = /opt/site/disk
          STARTD_CRON_DISK_PERIOD = 5m
          JOB_TRANSFORM_Tag = SET Tagged True
  - title: a requirement that was taken off the list, and kept for later
    hosts:
      ap: |
        SUBMIT_REQUIREMENT_NAMES = Cores
        SUBMIT_REQUIREMENT_Cores = RequestCpus <= 64
        SUBMIT_REQUIREMENT_Downtime = False
    fires: {hosts: [ap], knob: SUBMIT_REQUIREMENT_Downtime, at: "50-site.conf:3", severity: info}
  - title: a router's transforms in two lists, one of them misspelt
    hosts:
      ap: |
        DAEMON_LIST = $(DAEMON_LIST) JOB_ROUTER
        JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES = Base
        JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = Queues
        JOB_ROUTER_TRANSFORM_Base = SET Routed True
        JOB_ROUTER_TRANSFORM_Queue = DEFAULT BatchQueue "short"
    fires: {hosts: [ap], knob: JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES, at: "50-site.conf:3", says: one spelling}
  - title: a keyword that no hook has
    hosts:
      ep: |
        STARTER_DEFAULT_JOB_HOOK_KEYWORD = LOCAL
        SITE_HOOK_JOB_EXIT = /opt/site/clean
    fires: {hosts: [ep], knob: STARTER_DEFAULT_JOB_HOOK_KEYWORD, at: "50-site.conf:1", says: such as SITE}
  - title: a default hook, and one that jobs ask for
    hosts:
      ep: |
        STARTER_DEFAULT_JOB_HOOK_KEYWORD = site
        SITE_HOOK_JOB_EXIT = /opt/site/clean
        DEBUG_HOOK_JOB_EXIT = /opt/site/keep
  - title: a list is emptied after a template has added to it
    hosts: {ep: "use FEATURE : StartdCronPeriodic(disk, 300, /bin/true)\nSTARTD_CRON_JOBLIST =\n"}
    fires: {hosts: [ep], knob: STARTD_CRON_JOBLIST, at: "50-site.conf:1", severity: info}
  - title: a list is replaced after a template has added to it
    hosts:
      ep: |
        use FEATURE : StartdCronPeriodic(disk, 300, /bin/true)
        STARTD_CRON_JOBLIST = load
        STARTD_CRON_load_EXECUTABLE = /bin/true
        STARTD_CRON_load_PERIOD = 60
    fires: {hosts: [ep], knob: STARTD_CRON_JOBLIST, at: "50-site.conf:1"}
  - title: a Docker volume that is advertised and not mounted
    hosts: {ep: "DOCKER_VOLUMES = SOFTWARE\nDOCKER_VOLUME_DIR_SOFTWARE = /opt/software\n"}
    fires: {hosts: [ep], knob: DOCKER_MOUNT_VOLUMES, at: "50-site.conf:2", severity: warning}
  - title: a Docker volume that the site's list leaves out
    hosts:
      ep: |
        DOCKER_VOLUME_DIR_SOFTWARE = /opt/software
        DOCKER_VOLUME_DIR_SOFTWARE_MOUNT_IF = TARGET.WantSoftware =?= True
        DOCKER_VOLUME_DIR_SCRATCH = /scratch
        DOCKER_MOUNT_VOLUMES = SOFTWARE
    fires: {hosts: [ep], knob: DOCKER_MOUNT_VOLUMES, at: "50-site.conf:3", severity: info}
