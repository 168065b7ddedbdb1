family: topology
severity: error
summary: A port range lacks an end, is reversed or is out of bounds
why: >
  HTCondor needs both LOWPORT and HIGHPORT, in that order, and likewise for the IN_ and OUT_ pairs. Otherwise it
  uses any port, and the firewall drops the connections. On Unix, a range across 1024 is a warning.
fix: Set both ends, between 1024 and 65535, or leave both empty.
versions: all
evidence: [src/condor_utils/get_port_range.cpp]
examples:
  - title: only one end
    hosts: {ep: "IN_LOWPORT = 9600\n"}
    fires: {hosts: [ep], knob: IN_HIGHPORT, at: "50-site.conf:1"}
  - title: reversed, for one daemon
    hosts: {ep: "STARTD.LOWPORT = 9700\nHIGHPORT = 9600\nLOWPORT = 9000\n"}
    fires: {hosts: [ep], knob: STARTD.LOWPORT, at: "50-site.conf:1"}
  - title: beyond the last port
    hosts: {ep: "LOWPORT = 9600\nHIGHPORT = 97000\n"}
    fires: {hosts: [ep], knob: HIGHPORT, at: "50-site.conf:2"}
  - title: what is no number is left to invalid-number
    hosts: {ep: "LOWPORT = UNDEFINED\nHIGHPORT = UNDEFINED\n"}
    also: [invalid-number, invalid-number]
  - title: across 1024
    hosts: {ep: "LOWPORT = 1000\nHIGHPORT = 2000\n"}
    fires: {hosts: [ep], knob: LOWPORT, at: "50-site.conf:1", severity: warning}
  - title: a whole range, and an empty one
    hosts: {ep: "IN_LOWPORT = 9600\nIN_HIGHPORT = 9700\nLOWPORT =\n"}
