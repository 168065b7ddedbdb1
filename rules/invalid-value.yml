family: syntax
severity: error
summary: "A slot type, address, log size or other value does not fit its grammar"
why: >
  Some values have a grammar of their own, which `condor_config_val` does not check. The daemon exits,
  ignores the value, or reads only a part of it: `cpus=16 disk=80%, memory=100%` gives 16% of the cores.

  The rule reads slot types, addresses, log sizes, debug flags, environments, patterns, lists of super users
  and knobs that take one of a few words. It also knows values in the manner of another system, such as `%TEMP%` in a
  path or a colon in a Windows class path. The severity follows the effect.
fix: "Write the value in the form that the manual gives."
versions: all
evidence: [src/condor_startd.V6/slot_builder.cpp, src/condor_utils/dprintf_config.cpp, src/condor_utils/env.cpp]
examples:
  - title: a space and a comma in one slot type
    hosts:
      ep:
        version: 25.7.2
        config: |
          NUM_SLOTS_TYPE_1 = 1
          SLOT_TYPE_1 = cpus=16 disk=80%, memory=100%
    fires: {hosts: [ep], knob: SLOT_TYPE_1, at: "50-site.conf:2:15", says: 16% of the cpus}
  - title: arithmetic in a slot type
    hosts:
      ep: |
        NUM_SLOTS_TYPE_1 = 1
        SLOT_TYPE_1 = cpus=1, memory=4*1024
    fires: {hosts: [ep], knob: SLOT_TYPE_1, at: "50-site.conf:2:23", says: memory=4}
  - title: arithmetic in a log size
    hosts:
      ep: |
        MAX_STARTER_LOG = 10*1024*1024
    fires: {hosts: [ep], knob: MAX_STARTER_LOG, at: "50-site.conf:1:19", says: exits}
  - title: a policy in upper case
    hosts:
      ep: |
        CGROUP_MEMORY_LIMIT_POLICY = HARD
    fires: {hosts: [ep], knob: CGROUP_MEMORY_LIMIT_POLICY, at: "50-site.conf:1:30", severity: warning, says: Write hard}
  - title: values that fit
    hosts:
      ep: |
        NUM_SLOTS_TYPE_1 = 1
        SLOT_TYPE_1 = cpus=1/2, mem=auto, disk=25%
        MAX_STARTD_LOG = 1 day
        STARTD_DEBUG = D_FULLDEBUG, D_SECURITY:2 | -D_PID
        STARTER_JOB_ENVIRONMENT = "SITE='north hall' TMP=/tmp"
  - title: other spellings that the daemons take
    hosts:
      ap: |
        SUBMIT_DEFAULT_SHOULD_TRANSFER_FILES = auto
      ep: |
        STARTD_CRON_AUTOPUBLISH = If_Different
        CGROUP_MEMORY_LIMIT_POLICY = NONE
  - title: a socket's name that a template did not fill in
    hosts: {ep: "CCB_ADDRESS = cm.example.org:9618?sock=@socket_name\n"}
    fires: {hosts: [ep], knob: CCB_ADDRESS, at: "50-site.conf:1:15", says: cannot exist}
  - title: an address past 255
    hosts: {ap: "FLOCK_TO = 192.0.2.300\n"}
    fires: {hosts: [ap], knob: FLOCK_TO, at: "50-site.conf:1:12", severity: warning}
  - title: a variable of the command shell in a Windows path
    hosts: {ep: {os: windows, config: "EXECUTE = %SystemDrive%\\execute\n"}}
    fires: {hosts: [ep], knob: EXECUTE, at: "50-site.conf:1:11", severity: warning}
  - title: semicolons between variables on Windows, and on Linux
    hosts:
      ep1: {os: windows, config: "STARTER_JOB_ENVIRONMENT = SITE=north;ROOM=12\n"}
      ep2: "STARTER_JOB_ENVIRONMENT = SITE=north;ROOM=12\n"
    fires: {hosts: [ep1], knob: STARTER_JOB_ENVIRONMENT, at: "50-site.conf:1", severity: warning}
  - title: a Windows group in an allow list, and accounts of a like name
    hosts:
      ep1: {os: windows, config: "ALLOW_CONFIG = Administrators@BUILTIN\n"}
      ep2: {os: windows, config: "ALLOW_CONFIG = Administrator@*, desk@builtin.example.org\n"}
    ignore: [peer-drift]
    fires: {hosts: [ep1], knob: ALLOW_CONFIG, at: "50-site.conf:1", severity: warning, says: Windows group}
  - title: a slash in a Windows slot account, and a backslash
    hosts:
      ep1: {os: windows, config: "SLOT1_1_USER = CAMPUS/batch\n"}
      ep2: {os: windows, config: "SLOT1_1_USER = CAMPUS\\batch\n"}
    ignore: [peer-drift, slot-user-invalid]
    fires: {hosts: [ep1], knob: SLOT1_1_USER, at: "50-site.conf:1", severity: warning}
  - title: idle time in minutes
    hosts:
      ep: |
        START = KeyboardIdle > 15
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:9", severity: info}
  - title: idle time in seconds
    hosts:
      ep: |
        START = KeyboardIdle > 15 * 60
