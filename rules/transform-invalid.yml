family: syntax
severity: error
summary: A job transform or route does not parse
why: >
  The schedd accepts a transform without reading its body. A line that it does not understand shows only when a
  job comes, and `condor_submit` then fails with "Failed to apply a required job transform". A `REQUIREMENTS`
  that does not parse, which includes any with a macro, makes the daemon drop the whole transform. A `SET` whose
  expression does not parse is skipped, which is a warning. So is one that fails once the configuration's macros
  are filled in, or that calls an unknown function. With an equals sign, `Requirements = ...` only defines
  a macro, and the transform or route applies to every job. A route that names neither a universe nor a
  `GridResource` leads nowhere, and `SET MaxJobs` sets an attribute of the job in place of the route's option.
  `set_Name = ...` and `request_memory = ...` define macros that nothing reads, and text from a macro needs quotes.

  An `if` takes what it takes in a config file. With a comparison, the transform fails for each job for which
  the comparison is false. The rule judges the site's own transforms and routes, where a list names them.
fix: Correct the line, and try the result with `condor_transform_ads` or `condor_job_router_info`.
versions: all
evidence: [src/condor_utils/xform_utils.cpp, src/condor_schedd.V6/job_transforms.cpp]
examples:
  - title: a misspelt keyword
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Runtime
        JOB_TRANSFORM_Runtime @=end
          # One day.
          DEFALT MaxRuntime 86400
        @end
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Runtime, at: "50-site.conf:4:3", says: did you mean DEFAULT}
  - title: a macro in REQUIREMENTS
    hosts:
      ap: |
        LARGE = 8192
        JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Large
        JOB_TRANSFORM_Large @=end
          REQUIREMENTS RequestMemory > $(LARGE)
          SET IsLarge true
        @end
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Large, at: "50-site.conf:4:32", says: not expanded}
  - title: an expression that is cut short
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Runtime
        JOB_TRANSFORM_Runtime = SET MaxRuntime (24 * 3600
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Runtime, at: "50-site.conf:2:40", severity: warning}
  - title: a comparison in an if
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Large
        JOB_TRANSFORM_Large @=end
          if $(MY.RequestCpus) > 8
            SET IsLarge true
          endif
        @end
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Large, at: "50-site.conf:3:6", says: EVALMACRO}
  - title: a ClassAd without a semicolon
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Old
        JOB_TRANSFORM_Old = [ set_A = 1 set_B = 2 ]
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Old, at: "50-site.conf:2:33"}
  - title: a route whose condition is a macro
    hosts:
      ap: |
        DAEMON_LIST = $(DAEMON_LIST) JOB_ROUTER
        JOB_ROUTER_ROUTE_NAMES = Local
        JOB_ROUTER_ROUTE_Local @=end
          UNIVERSE vanilla
          Requirements = WantLocal
        @end
    fires: {hosts: [ap], knob: JOB_ROUTER_ROUTE_Local, at: "50-site.conf:5:3", says: every job}
  - title: a sound transform, and a broken one where no schedd runs
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Large
        JOB_TRANSFORM_Large @=end
          REQUIREMENTS JobUniverse == 5
          EVALMACRO large = RequestCpus > 8
          if $(large)
            SET Requirements ($(MY.Requirements)) && TARGET.IsLarge
          endif
          RENAME /^Old(.+)/ \1
        @end
      ep: |
        JOB_TRANSFORM_NAMES = Runtime
        JOB_TRANSFORM_Runtime = DEFALT MaxRuntime 86400
  - title: a path from a macro, without quotes
    hosts:
      ap: |
        IMAGE = /images/base.sif
        JOB_TRANSFORM_NAMES = Image
        JOB_TRANSFORM_Image = DEFAULT SiteImage $(IMAGE)
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Image, at: "50-site.conf:1:9", severity: warning, says: double quotes}
  - title: macros that give a number, a quoted path and a value of the transform's own
    hosts:
      ap: |
        IMAGE = /images/base.sif
        CORES = 4
        JOB_TRANSFORM_NAMES = Image
        JOB_TRANSFORM_Image @=end
          factor = 2
          DEFAULT SiteImage "$(IMAGE)"
          EVALSET SiteCores $(CORES) * $(factor)
        @end
  - title: a route to a local pool without a universe
    hosts:
      ap: |
        DAEMON_LIST = $(DAEMON_LIST) JOB_ROUTER
        JOB_ROUTER_ROUTE_NAMES = Big
        JOB_ROUTER_ROUTE_Big @=end
          REQUIREMENTS WantBig =?= True
          SET RequestMemory 16000
        @end
    fires: {hosts: [ap], knob: JOB_ROUTER_ROUTE_Big, at: "50-site.conf:3:1", severity: warning, says: grid universe}
  - title: a route's limit as an attribute
    hosts:
      ap: |
        DAEMON_LIST = $(DAEMON_LIST) JOB_ROUTER
        JOB_ROUTER_ROUTE_NAMES = Big
        JOB_ROUTER_ROUTE_Big @=end
          REQUIREMENTS WantBig =?= True
          UNIVERSE vanilla
          SET MaxJobs 5000
        @end
    fires: {hosts: [ap], knob: JOB_ROUTER_ROUTE_Big, at: "50-site.conf:6:3", severity: warning}
  - title: a route to a batch system, with a limit
    hosts:
      ap: |
        DAEMON_LIST = $(DAEMON_LIST) JOB_ROUTER
        JOB_ROUTER_ROUTE_NAMES = Big
        JOB_ROUTER_ROUTE_Big @=end
          REQUIREMENTS WantBig =?= True
          GridResource = "batch slurm"
          MaxJobs = 5000
        @end
  - title: a converted route keeps a line of the old syntax
    hosts:
      ap: |
        DAEMON_LIST = $(DAEMON_LIST) JOB_ROUTER
        JOB_ROUTER_ROUTE_NAMES = Slurm
        JOB_ROUTER_ROUTE_Slurm @=end
          GridResource = "batch slurm"
          set_BatchQueue = "grid"
        @end
    fires: {hosts: [ap], knob: JOB_ROUTER_ROUTE_Slurm, at: "50-site.conf:5:3", severity: warning, says: SET BatchQueue}
  - title: a line of a submit file in a transform
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Site
        JOB_TRANSFORM_Site @=end
          request_memory = 1024
        @end
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Site, at: "50-site.conf:3:3", severity: warning, says: SET RequestMemory}
  - title: macros with such names that are read
    hosts:
      ap: |
        DAEMON_LIST = $(DAEMON_LIST) JOB_ROUTER
        JOB_ROUTER_ROUTE_NAMES = Slurm
        JOB_ROUTER_ROUTE_Slurm @=end
          GridResource = "batch slurm"
          set_queue = grid
          RequestMemory = 2048
          SET BatchQueue "$(set_queue)"
          SET RequestMemory $INT(RequestMemory)
        @end
  - title: a macro gives text without quotes
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Site
        JOB_TRANSFORM_Site @=end
          dept = physics
          SET Department $(dept)
        @end
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Site, at: "50-site.conf:4:3", severity: warning}
  - title: macros that give attributes
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Site
        JOB_TRANSFORM_Site @=end
          REQUIREMENTS dept isnt undefined
          from = dept
          who = owner
          SET Department $(from)
          SET Payer $(who)
        @end
