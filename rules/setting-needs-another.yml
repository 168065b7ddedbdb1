family: syntax
severity: warning
summary: A setting does nothing without another one
why: >
  HTCondor reads some knobs only when another turns the feature on or lists the name, and logs nothing
  otherwise. The knob facts list these pairs. Some hold only for certain values or on Windows: a `START` that reads
  `KeyboardIdle` needs slots that are connected to the keyboard, and on Windows the kbdd.

  The rule is quiet on hosts that do not run the daemon, and for a setting that is itself off or that another
  value uses as a macro.
fix: "Set the other knob, or remove this one."
versions: all
evidence: [src/condor_starter.V6.1/os_proc.cpp, src/condor_startd.V6/ResAttributes.cpp, src/condor_collector.V6/offline_plugin.cpp]
examples:
  - title: a resource that the list of resources leaves out
    hosts:
      ep: |
        MACHINE_RESOURCE_NAMES = fpga
        MACHINE_RESOURCE_fpga = 1
        MACHINE_RESOURCE_licenses = 4
    fires: {hosts: [ep], knob: MACHINE_RESOURCE_licenses, at: "50-site.conf:3", says: no slot offers}
  - title: an affinity that is not enforced
    hosts:
      ep: |
        SLOT1_CPU_AFFINITY = 0, 1
    fires: {hosts: [ep], knob: ENFORCE_CPU_AFFINITY, at: "50-site.conf:1"}
  - title: no list of resources, and a feature that is on
    hosts:
      ep: |
        MACHINE_RESOURCE_licenses = 4
        ENFORCE_CPU_AFFINITY = True
        SLOT1_CPU_AFFINITY = 0, 1
  - title: a default container that no job is put into
    hosts:
      ep: |
        DEFAULT_CONTAINER_IMAGE = "/images/base.sif"
    fires: {hosts: [ep], knob: USE_DEFAULT_CONTAINER, at: "50-site.conf:1"}
  - title: a default container for the jobs that ask
    hosts:
      ep: |
        DEFAULT_CONTAINER_IMAGE = "/images/base.sif"
        USE_DEFAULT_CONTAINER = TARGET.WantBaseImage =?= True
  - title: an event log that is sized and never named
    hosts:
      ap: |
        EVENT_LOG_MAX_SIZE = 50000000
    fires: {hosts: [ap], knob: EVENT_LOG, at: "50-site.conf:1", severity: info}
  - title: the same features, turned on
    hosts:
      ap: |
        EVENT_LOG = $(LOG)/EventLog
        EVENT_LOG_MAX_SIZE = 50000000
      ep: |
        USE_DEFAULT_CONTAINER = RequestCpus > 1
        DEFAULT_CONTAINER_IMAGE = "/images/base.sif"
  - title: collectors to flock to, without their negotiators
    hosts: {ap: "FLOCK_COLLECTOR_HOSTS = cm.example.net\n"}
    fires: {hosts: [ap], knob: FLOCK_COLLECTOR_HOSTS, at: "50-site.conf:1", says: flocking off}
  - title: a Windows desktop without the kbdd
    hosts: {ep: {os: windows, config: "use POLICY : Desktop\n"}}
    fires: {hosts: [ep], knob: DAEMON_LIST, at: "50-site.conf:1", says: KBDD}
  - title: no slot is connected to the keyboard
    hosts: {ep: {version: 25.7.2, config: "START = KeyboardIdle > 900\n"}}
    fires: {hosts: [ep], knob: SLOTS_CONNECTED_TO_KEYBOARD, at: "50-site.conf:1", severity: info}
  - title: a whole desktop policy, and two servers that are exempt from one
    hosts:
      ep1: {os: windows, config: "use POLICY : Desktop\nDAEMON_LIST = $(DAEMON_LIST) KBDD\n"}
      ep2: {os: windows, config: "IS_SERVER = True\nSTART = $(IS_SERVER) || KeyboardIdle > 900\n"}
      ep3: "START = KeyboardIdle > 900\nSLOTS_CONNECTED_TO_KEYBOARD = 0\n"
  - title: mail about jobs from Windows, with no mail server
    hosts: {ap: {os: windows, config: "JOB_DEFAULT_NOTIFICATION = Error\n"}}
    fires: {hosts: [ap], knob: SMTP_SERVER, at: "50-site.conf:1"}
  - title: Linux needs no mail server, nor does a host that sends no mail
    hosts:
      ap1: "JOB_DEFAULT_NOTIFICATION = Error\n"
      ap2: {os: windows, config: "JOB_DEFAULT_NOTIFICATION = Never\n"}
