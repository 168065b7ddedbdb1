family: syntax
severity: error
summary: A number stops work, or makes sense only in another unit
why: >
  HTCondor takes any number in range. For some limits 0 means no limit, and for others no jobs. Nearly all
  times are in seconds, and log sizes such as MAX_HISTORY_LOG in bytes.

  The severity follows the effect. A number that is only odd, while ordinary jobs still run, is info. A knob
  is judged only on hosts that run its daemon. The knob facts list the units and the harmful ranges.
fix: "Give it a value near the default, or remove the line."
versions: all
evidence: [src/condor_utils/param_info.in, src/condor_schedd.V6/schedd.cpp, src/condor_negotiator.V6/matchmaker.cpp]
examples:
  - title: milliseconds
    hosts:
      cm: |
        NEGOTIATOR_CYCLE_DELAY = 20000
    fires: {hosts: [cm], knob: NEGOTIATOR_CYCLE_DELAY, at: "50-site.conf:1:26", says: 5.56 hours}
  - title: a division that rounds to 0
    hosts:
      ap: |
        Cores = 2
        MAX_JOBS_RUNNING = $(Cores) / 4 * 500
    fires: {hosts: [ap], knob: MAX_JOBS_RUNNING, at: "50-site.conf:1", says: multiply first}
  - title: 0 does not lift this limit
    hosts:
      cm: |
        NEGOTIATOR_MAX_TIME_PER_SUBMITTER = 0
    fires: {hosts: [cm], knob: NEGOTIATOR_MAX_TIME_PER_SUBMITTER, at: "50-site.conf:1", says: matches no job}
  - title: a limit that is rounded away
    hosts:
      ap: |
        MAX_CONCURRENT_UPLOADS = 2 / 4
    fires: {hosts: [ap], knob: MAX_CONCURRENT_UPLOADS, at: "50-site.conf:1", severity: info, says: no limit}
  - title: zeros that mean something, and a knob of another daemon
    hosts:
      ep: |
        CLAIM_WORKLIFE = 0
        MAX_CONCURRENT_UPLOADS = 0
        MAX_JOBS_RUNNING = 0
  - title: a default request in bytes
    hosts:
      ap: |
        JOB_DEFAULT_REQUESTMEMORY = 2 * 1024 * 1024 * 1024
    fires: {hosts: [ap], knob: JOB_DEFAULT_REQUESTMEMORY, at: "50-site.conf:1", severity: warning, says: MB}
  - title: a reserve that overflows, and a default request that is an expression
    hosts:
      ap: |
        RESERVED_SWAP = 100000000
        JOB_DEFAULT_REQUESTMEMORY = ifThenElse(MemoryUsage =!= undefined, MemoryUsage, 2048)
  - title: a reserve in kilobytes, where the disk's size is not known
    hosts:
      ep: |
        RESERVED_DISK = 20 * 1024 * 1024
    fires: {hosts: [ep], knob: RESERVED_DISK, at: "50-site.conf:1", says: It counts in MB}
  - title: an address space in gigabytes
    hosts: {ep: "STARTER_RLIMIT_AS = 8\n"}
    fires: {hosts: [ep], knob: STARTER_RLIMIT_AS, at: "50-site.conf:1", says: It counts in MB}
  - title: a count whose name ends like a time
    hosts:
      ap: |
        DAGMAN_MAX_SUBMITS_PER_INTERVAL = 20000
  - title: more cores are kept back than there are
    hosts:
      ep: |
        NUM_CPUS = 2 - 4
    fires: {hosts: [ep], knob: NUM_CPUS, at: "50-site.conf:1"}
