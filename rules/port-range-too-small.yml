family: topology
severity: warning
summary: A port range has too few ports for the jobs that can run
why: >
  Without a shared port, a host needs about five ports, and five more for each running job. An access point is
  taken to run no more jobs than the pool has cores. Where those are unknown, it needs a port for each job
  of a `MAX_JOBS_RUNNING` that the site has set. With a shared port only outgoing connections use the range,
  and a small one is info. Fewer than five ports are too few for any host.
fix: Widen the range, or set USE_SHARED_PORT = True and limit only IN_LOWPORT and IN_HIGHPORT.
versions: all
evidence: [docs/admin-manual/networking.rst]
examples:
  - title: 101 ports for 64 cores
    hosts: {ep: "NUM_CPUS = 64\nUSE_SHARED_PORT = False\nLOWPORT = 9600\nHIGHPORT = 9700\n"}
    fires: {hosts: [ep], knob: HIGHPORT, at: "50-site.conf:4", says: "325"}
  - title: an access point with a shared port
    hosts: {ap: "LOWPORT = 9600\nHIGHPORT = 9700\nMAX_JOBS_RUNNING = 500\n", ep: "NUM_CPUS = 64\n"}
    fires: {hosts: [ap], knob: LOWPORT, at: "50-site.conf:1", severity: info}
  - title: only incoming ports are limited, behind a shared port
    hosts: {ep: "NUM_CPUS = 64\nIN_LOWPORT = 9600\nIN_HIGHPORT = 9700\n"}
  - title: enough for a small pool
    hosts: {ap: "USE_SHARED_PORT = False\nLOWPORT = 9600\nHIGHPORT = 9700\n", ep: "NUM_CPUS = 8\n"}
  - title: the range is only the shared port
    hosts: {cm: "LOWPORT = $(COLLECTOR_PORT)\nHIGHPORT = $(LOWPORT)\n"}
    fires: {hosts: [cm], knob: LOWPORT, at: "50-site.conf:1", severity: error}
  - title: one incoming port, behind a shared port
    hosts: {ap: "IN_LOWPORT = 9618\nIN_HIGHPORT = 9618\n"}
  - title: fewer ports than the jobs that the site expects
    hosts: {ap: "USE_SHARED_PORT = False\nLOWPORT = 9600\nHIGHPORT = 9700\nMAX_JOBS_RUNNING = 500\n", ep: ""}
    fires: {hosts: [ap], knob: LOWPORT, at: "50-site.conf:2", says: 500 jobs}
  - title: a generous limit in a pool of unknown size
    hosts: {ap: "USE_SHARED_PORT = False\nLOWPORT = 9600\nHIGHPORT = 10600\nMAX_JOBS_RUNNING = 500\n", ep: ""}
