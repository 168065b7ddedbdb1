family: slots
severity: warning
summary: MEMORY, a reserve or NUM_CPUS does not fit the hardware
why: >
  MEMORY, RESERVED_MEMORY and RESERVED_DISK are all in megabytes. Too much MEMORY, by more than 5%, gets jobs
  killed, and too large a reserve leaves slots with nothing. More CPUs than the host has is info. A value that is
  worked out from the detected one is taken as deliberate.
fix: Write the value in megabytes, or remove it.
versions: all
evidence: [src/condor_sysapi/reconfig.cpp, src/condor_sysapi/phys_mem.cpp]
examples:
  - title: memory in kilobytes
    hosts: {ep: {config: "MEMORY = 16777216\n", live: {detected: {DETECTED_MEMORY: 16000}}}}
    fires: {hosts: [ep], knob: MEMORY, at: "50-site.conf:1"}
  - title: all memory is reserved
    hosts: {ep: {config: "RESERVED_MEMORY = 16000\n", live: {detected: {DETECTED_MEMORY: 16000}}}}
    fires: {hosts: [ep], knob: RESERVED_MEMORY, at: "50-site.conf:1"}
  - title: a disk reserve in kilobytes
    hosts: {ep: {config: "RESERVED_DISK = 5000000\n", live: {system: {execute_disk_mb: 200000}}}}
    fires: {hosts: [ep], knob: RESERVED_DISK, at: "50-site.conf:1"}
  - title: more CPUs than cores
    hosts: {ep: {config: "NUM_CPUS = 640\n", live: {detected: {DETECTED_CPUS: 8}}}}
    fires: {hosts: [ep], knob: NUM_CPUS, at: "50-site.conf:1", severity: info}
  - title: overcommitted on purpose, and the installed size
    hosts:
      ep1: "MEMORY = 2 * $(DETECTED_MEMORY)\nNUM_CPUS = 2 * $(DETECTED_CPUS)\n"
      ep2: {config: "MEMORY = 16384\n", live: {detected: {DETECTED_MEMORY: 15900}}}
