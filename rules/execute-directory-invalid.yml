family: paths
severity: error
summary: The execute directory is missing, or has the wrong owner
why: >
  Jobs run below EXECUTE, or SLOT<N>_EXECUTE. It must be a directory; as it starts, the master makes EXECUTE if the
  folder above exists. On Unix it must belong to HTCondor's account. Before 24.4.0 mode 1777 does instead, and there
  the owner is a warning when --target-version reaches that release.
fix: Create the directory, owned by condor and with mode 0755, and restart the startd.
versions: all
evidence: [src/condor_startd.V6/util.cpp]
examples:
  - title: a slot's directory is missing
    hosts: {ep: {config: "SLOT2_EXECUTE = /ssd\n", live: {files: {/ssd: {kind: missing}}}}}
    fires: {hosts: [ep], knob: SLOT2_EXECUTE, at: "50-site.conf:1"}
  - title: it belongs to root
    hosts: {ep: {config: "EXECUTE = /ssd\n", live: {files: {/ssd: {kind: directory}}}}}
    fires: {hosts: [ep], knob: EXECUTE, at: "50-site.conf:1", says: account}
  - title: root made it, for an older release
    hosts: {ep: {version: 23.9.6, config: "EXECUTE = /ssd\n", live: {files: {/ssd: {kind: directory}}}}}
    fires: {hosts: [ep], knob: EXECUTE, at: "50-site.conf:1", says: account}
  - title: it belongs to root, before an upgrade
    target_version: "25.0"
    hosts: {ep: {version: 24.0.10, config: "EXECUTE = /ssd\n", live: {files: {/ssd: {kind: directory, mode: "1777"}}}}}
    fires: {hosts: [ep], knob: EXECUTE, at: "50-site.conf:1", severity: warning}
  - title: the right owners, and a release that does not mind
    hosts:
      ep1: {config: "EXECUTE = /ssd\n", live: {files: {/ssd: {kind: directory, owner: condor, uid: 64, mode: "1777"}}}}
      ep2: {config: "EXECUTE = /ssd\nCONDOR_IDS = 70.70\n", live: {files: {/ssd: {kind: directory, owner: batch, uid: 70}}}}
      ep3: {version: 24.0.10, config: "EXECUTE = /ssd\n", live: {files: {/ssd: {kind: directory, mode: "1777"}}}}
