family: syntax
severity: error
summary: A boolean knob is neither True nor False
why: >
  HTCondor takes `True`, `False`, a number, or an expression that gives one of these. `yes`, `no`, `on`,
  `off` and a quoted `"True"` make the daemon exit when it first reads the knob.

  A few knobs look only at a leading t or f, and a few take `auto`. Those values are accepted.
fix: Write True or False.
versions: all
evidence: [src/condor_utils/condor_config.cpp]
examples:
  - title: yes for True
    hosts:
      ep: |
        USE_SHARED_PORT = yes
    fires: {hosts: [ep], knob: USE_SHARED_PORT, at: "50-site.conf:1:19", says: Write True}
  - title: a quoted value that comes through a macro
    hosts:
      ep: |
        SWITCH = "False"
        UPDATE_COLLECTOR_WITH_TCP = $(SWITCH)
    fires: {hosts: [ep], knob: UPDATE_COLLECTOR_WITH_TCP, at: "50-site.conf:1:10"}
  - title: "an expression, a lenient knob and auto"
    hosts:
      ep: |
        USE_SHARED_PORT = 1 < 2
        TRUST_UID_DOMAIN = T
        ENABLE_IPV6 = auto
