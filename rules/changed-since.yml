family: drift
severity: info
summary: A setting has changed since the snapshot given with --since
why: >
  `check --since SNAPSHOT` reports each knob whose effective value has changed, once, at the macro that was
  edited. It is a warning when the change reaches a policy or a knob on which hosts must agree. New versions,
  and hosts that came or went, are reported too, and so are secrets that cannot be compared.

  The rule is quiet without `--since`, for other spellings and moved lines, and for defaults that came with a
  new version. A host that was not read on either side is not evaluated.
fix: If the change is meant, collect a new snapshot to compare with. `condorlint diff` shows all that follows from it.
versions: all
evidence: [src/condor_utils/condor_config.cpp]
examples:
  - title: a log level was raised
    hosts:
      ep: {earlier: "", config: "STARTD_DEBUG = D_FULLDEBUG\n"}
    fires: {hosts: [ep], knob: STARTD_DEBUG, at: "50-site.conf:1"}
  - title: a new central manager is one finding, whatever derives from it
    hosts:
      ep1: {earlier: "", config: "CONDOR_HOST = new.example.org\n"}
      ep2: {earlier: "", config: "CONDOR_HOST = new.example.org\n"}
      ep3: ""
    fires: {hosts: [ep1, ep2], knob: CONDOR_HOST, at: "50-site.conf:1", severity: warning}
    also: [peer-drift]
  - title: a line was moved and spelt otherwise
    hosts:
      ep: {earlier: "START = Cpus>1\n", config: "# Large jobs only\nSTART = (Cpus > 1)\n"}
