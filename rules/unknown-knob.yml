family: syntax
severity: warning
summary: "A setting is close to a real knob's name, and nothing reads it"
why: >
  Any name is a legal macro, so HTCondor accepts a misspelt knob and keeps the default. The rule reports a
  name that is a slip away from a real one, or has a word missing, added or swapped.

  Names that resemble no knob, that something refers to or advertises, or that HTCondor builds from the
  host's lists are left alone. A release newer than condorlint knows is not judged. A misspelt switch that
  only repeats the default is info.
fix: Use the real knob's name.
versions: all
evidence: [src/condor_utils/param_info.in]
examples:
  - title: a slip
    hosts:
      cm: |
        NEGOTIATOR_INTERVALL = 30
    fires: {hosts: [cm], knob: NEGOTIATOR_INTERVALL, at: "50-site.conf:1:1", says: "NEGOTIATOR_INTERVAL?"}
  - title: a misspelt list that extends itself
    hosts:
      ep: |
        STARTD_ATTR = $(STARTD_ATTR) Building
    fires: {hosts: [ep], knob: STARTD_ATTR, at: "50-site.conf:1:1", says: STARTD_ATTRS}
  - title: a submit command as a knob
    hosts:
      ep: |
        RUN_AS_OWNER = True
    fires: {hosts: [ep], knob: RUN_AS_OWNER, at: "50-site.conf:1:1", says: STARTER_ALLOW_RUNAS_OWNER}
  - title: a misspelt prefix
    hosts:
      ep: |
        STRATD.UPDATE_INTERVAL = 60
    fires: {hosts: [ep], knob: STRATD.UPDATE_INTERVAL, at: "50-site.conf:1:1"}
  - title: macros of the site's own
    hosts:
      ep: |
        NUM_CPU = 4
        NUM_CPUS = $(NUM_CPU)
        BACKUP_WINDOW = night
  - title: a release newer than the facts
    hosts:
      cm:
        version: "99.0.0"
        config: |
          NEGOTIATOR_INTERVALS = 30
    not_evaluated: true
  - title: a real knob with a word added, beside the knob itself
    hosts:
      ep: "FILESYSTEM_DOMAIN = example.org\nFILESYSTEM_DOMAIN_NAME = example.org\n"
    fires: {hosts: [ep], knob: FILESYSTEM_DOMAIN_NAME, at: "50-site.conf:2", says: Write FILESYSTEM_DOMAIN.}
  - title: a group's name with a slip
    hosts:
      cm: |
        GROUP_NAMES = group_physics, group_chem
        GROUP_QUOTA_group_chem = 4
        GROUP_QUOTA_group_phyics = 4
    fires: {hosts: [cm], knob: GROUP_QUOTA_group_phyics, at: "50-site.conf:3", says: GROUP_QUOTA_group_physics}
  - title: a group's knob leaves out the start of its name
    hosts:
      cm: "GROUP_NAMES = group_geo\nGROUP_QUOTA_group_geo = 4\nGROUP_ACCEPT_SURPLUS_geo = True\n"
    fires: {hosts: [cm], knob: GROUP_ACCEPT_SURPLUS_geo, at: "50-site.conf:3", says: GROUP_ACCEPT_SURPLUS_group_geo}
  - title: the knob of a group that has left
    hosts:
      cm: "GROUP_NAMES = group_geo\nGROUP_QUOTA_group_geo = 4\nGROUP_ACCEPT_SURPLUS_group_chemistry = True\n"
  - title: a slip that only repeats the default
    hosts: {ap: "SUBMIT_SKIP_FILECHECK = True\n"}
    fires: {hosts: [ap], knob: SUBMIT_SKIP_FILECHECK, at: "50-site.conf:1:1", severity: info}
  - title: the same slip against the default
    hosts: {ap: "SUBMIT_SKIP_FILECHECK = False\n"}
    fires: {hosts: [ap], knob: SUBMIT_SKIP_FILECHECK, at: "50-site.conf:1:1", severity: warning}
  - title: names that HTCondor's scripts and daemons build
    hosts:
      ap: |
        LOCAL_CREDMON_osg_TOKEN_VERSION = scitoken:2.0
        ADSTASH_SCHEDD_HISTORY_PROJECTION = Owner
        ADSTASH_ES_HOST = search.example.org:9200
