family: syntax
severity: warning
summary: A job transform or route reads a macro that nothing defines
why: >
  In a transform, `$(Name)` is a macro of the transform or of the configuration. A job's attribute is
  `$(MY.Name)`. A macro that nothing defines expands to nothing, so the job gets a wrong value or the line is
  skipped. `$F(Name)` and `$STRING(Name)` insert the name itself, and `$INT(Name)` ends the daemon. They
  do the same with `MY.Name` for a job that lacks the attribute, unless the transform tests for it.

  The rule is quiet about a macro that has a default, that an `if` in the transform tests, or that any transform
  defines. Inside a string, which may be meant to be empty, and where other files are unseen, it reports only
  the name of a job attribute.
fix: Define the macro, correct its name, or give it a default as in `$(Name:0)`.
versions: all
evidence: [src/condor_utils/xform_utils.cpp, src/condor_utils/config.cpp]
examples:
  - title: an attribute without MY.
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Group
        JOB_TRANSFORM_Group @=end
          SET AccountingGroup "physics.$(Owner)"
        @end
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Group, at: "50-site.conf:3:32", says: $(MY.Owner)}
  - title: a misspelt macro
    hosts:
      ap: |
        SITE_RUNTIME = 86400
        JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Runtime
        JOB_TRANSFORM_Runtime = DEFAULT MaxRuntime $(SITE_RUNTME)
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Runtime, at: "50-site.conf:3:44"}
  - title: macros of the configuration and of an earlier transform, a default and a test
    hosts:
      ap: |
        SITE_RUNTIME = 86400
        JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) First Second
        JOB_TRANSFORM_First = EVALMACRO cores RequestCpus
        JOB_TRANSFORM_Second @=end
          DEFAULT MaxRuntime $(SITE_RUNTIME) / $(cores) + $(SITE_GRACE:0)
          SET Queue "$(SITE_QUEUE)"
          if defined SITE_PROJECT
            SET Project "$(SITE_PROJECT).$(MY.Owner)"
          endif
        @end
  - title: a function on an attribute that jobs may lack
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Site
        JOB_TRANSFORM_Site @=end
          SET Tags "$F(MY.UserTags),site"
        @end
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Site, at: "50-site.conf:3:13"}
  - title: a function on an attribute that is tested, or always there
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Site
        JOB_TRANSFORM_Site @=end
          if defined MY.UserTags
            SET Tags "$F(MY.UserTags),$F(MY.Owner)"
          endif
        @end
  - title: a transform reads an option that a route may leave out
    hosts:
      ap: |
        DAEMON_LIST = $(DAEMON_LIST) JOB_ROUTER
        JOB_ROUTER_ROUTE_NAMES = Local
        JOB_ROUTER_ROUTE_Local = UNIVERSE vanilla
        JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = Note
        JOB_ROUTER_TRANSFORM_Note = EVALMACRO is_local $(TargetUniverse) == 5
