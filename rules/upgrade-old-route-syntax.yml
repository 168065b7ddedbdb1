family: versions
severity: error
summary: Job routes or transforms are in a syntax that newer releases ignore
why: >
  The job router ignores JOB_ROUTER_ENTRIES and the like from 24.10.2, and the schedd ignores a transform in square
  brackets from 25.8. Only a log line says so, and the policy lapses. On an older host this is a warning when
  --target-version reaches that release.
fix: Convert them to the transform syntax, with the help of condor_transform_ads.
versions: 24.10.2 and later for routes; 25.8 and later for transforms
evidence: [src/condor_job_router/JobRouter.cpp, src/condor_schedd.V6/job_transforms.cpp]
examples:
  - title: old routes
    hosts: {ap: "DAEMON_LIST = $(DAEMON_LIST) JOB_ROUTER\nJOB_ROUTER_ENTRIES = [ name = \"a\"; ]\n"}
    fires: {hosts: [ap], knob: JOB_ROUTER_ENTRIES, at: "50-site.conf:2"}
  - title: an old transform before an upgrade
    target_version: "25.8"
    hosts: {ap: "JOB_TRANSFORM_NAMES = Tag\nJOB_TRANSFORM_Tag = [ set_Site = 1; ]\n"}
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Tag, at: "50-site.conf:2", severity: warning}
  - title: no job router runs, and the transform is not listed
    target_version: "25.8"
    hosts: {ap: "JOB_ROUTER_ENTRIES = [ name = \"a\"; ]\nJOB_TRANSFORM_Tag = [ set_Site = 1; ]\n"}
    also: [named-list-incomplete, setting-on-wrong-host]
