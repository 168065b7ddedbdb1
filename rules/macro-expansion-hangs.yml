family: syntax
severity: error
summary: A chain of macros multiplies until HTCondor cannot finish expanding it
why: >
  When each macro of a chain uses the one before it several times, the value grows exponentially. HTCondor loads
  such a configuration, and then takes seconds, hours or all of the memory to look one of them up.

  The rule names the first macro of the chain that takes more than 250,000 substitutions.
fix: Use each macro of the chain only once in the next.
versions: all
evidence: [src/condor_utils/config.cpp]
examples:
  - title: each macro uses the one before it eight times, in a file that also has a syntax error
    hosts:
      ep: |
        M0 = x
        M1 = $(M0) $(M0) $(M0) $(M0) $(M0) $(M0) $(M0) $(M0)
        M2 = $(M1) $(M1) $(M1) $(M1) $(M1) $(M1) $(M1) $(M1)
        M3 = $(M2) $(M2) $(M2) $(M2) $(M2) $(M2) $(M2) $(M2)
        M4 = $(M3) $(M3) $(M3) $(M3) $(M3) $(M3) $(M3) $(M3)
        M5 = $(M4) $(M4) $(M4) $(M4) $(M4) $(M4) $(M4) $(M4)
        M6 = $(M5) $(M5) $(M5) $(M5) $(M5) $(M5) $(M5) $(M5)
        M7 = $(M6) $(M6) $(M6) $(M6) $(M6) $(M6) $(M6) $(M6)
        START True
    fires: {hosts: [ep], knob: M6, at: "50-site.conf:7"}
    also: [config-parse-error]
  - title: a short chain
    hosts:
      ep: |
        M0 = x
        M1 = $(M0) $(M0)
        M2 = $(M1) $(M1)
        M3 = $(M2) $(M2)
