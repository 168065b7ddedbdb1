family: sources
severity: warning
summary: HTCondor reads a leftover file in a config folder
why: >
  HTCondor reads every file in `LOCAL_CONFIG_DIR` but for a short list of endings. `.bak`, `.orig`, `.old`,
  `.disabled`, `.dpkg-new` and dated copies are all read, and a copy sorts after its original, so it overrides it.
  It is an error when the leftover decides a knob.
fix: Move the file out of the folder.
versions: all
evidence: [src/condor_utils/condor_config.cpp, src/condor_utils/param_info.in]
examples:
  - title: a backup overrides the edited file
    hosts:
      ep: {config: "NUM_CPUS = 4\n", files: {config.d/50-site.conf.bak: "NUM_CPUS = 2\n"}}
    fires: {hosts: [ep], knob: NUM_CPUS, at: "50-site.conf.bak:1", severity: error}
  - title: a dated copy that decides nothing yet
    hosts:
      ep: {config: "NUM_CPUS = 4\n", files: {config.d/10-cpus.conf.20250101: "NUM_CPUS = 2\n"}}
    fires: {hosts: [ep], knob: null, at: 10-cpus.conf.20250101}
  - title: endings that HTCondor skips, and names that only look alike
    hosts:
      ep:
        files:
          config.d/50-site.conf~: "NUM_CPUS = 2\n"
          config.d/50-site.conf.rpmsave: "NUM_CPUS = 2\n"
          config.d/60-backup: "MEMORY = 4096\n"
          config.d/60-old-kernels.conf: "RANK = 0\n"
