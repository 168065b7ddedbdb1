family: sources
severity: info
summary: A file in a config folder is not read, or not in the order that it seems
why: >
  HTCondor skips scripts, subfolders and the `.rpmnew`, `.rpmsave` and `.dpkg-dist` files of a package upgrade. It
  also sorts names as text, so `9-b` is read after `10-a`. That is a warning where it discards a value, unless the file
  that wins is numbered 99. A file that an include or a knob names is not reported.
fix: Include the file, merge it into another, or remove it.
versions: all
evidence: [src/condor_utils/condor_config.cpp]
examples:
  - title: an upgrade left a file to merge
    hosts:
      ep: {files: {config.d/10-pool.conf.rpmnew: "NUM_CPUS = 2\n"}}
    fires: {hosts: [ep], knob: null, at: 10-pool.conf.rpmnew}
  - title: a subfolder
    hosts:
      ep: {files: {config.d/gpu/10-gpu.conf: "use FEATURE : GPUs\n"}}
    fires: {hosts: [ep], knob: null, at: config.d/gpu}
  - title: 9 sorts after 50
    hosts:
      ep: {config: "NUM_CPUS = 4\n", files: {config.d/9-base.conf: "NUM_CPUS = 2\n"}}
    fires: {hosts: [ep], knob: NUM_CPUS, at: "9-base.conf:1", severity: warning}
  - title: a knob names the script
    hosts:
      ep:
        config: "USER_JOB_WRAPPER = $(CONFIG_ROOT)/config.d/wrapper.sh\n"
        files: {config.d/wrapper.sh: "#!/bin/sh\nexec \"$@\"\n"}
