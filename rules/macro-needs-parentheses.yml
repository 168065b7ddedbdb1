family: syntax
severity: warning
summary: An operator takes only a part of the macro beside it
why: >
  HTCondor pastes a macro in as text. If `START` is `a || b`, then `$(START) && c` is `a || b && c`, and `a` passes
  without `c`. The same happens to `? :` beside any operator, to `!$(X)`, and to a sum that is multiplied.

  The rule is quiet where the result is the same either way, and where the macro's value is not known.
fix: "Put parentheses around the macro."
versions: all
evidence: [src/condor_utils/config.cpp]
examples:
  - title: a health test that binds to one user
    hosts:
      ep: |
        START = Owner == "ana" || Owner == "ben"
        START = $(START) && (NODE_IS_HEALTHY =?= True)
    fires: {hosts: [ep], knob: START, at: "50-site.conf:2:9"}
  - title: a product as a divisor
    hosts:
      ep: |
        ONE_DAY = 24 * 3600
        PREEMPT = TotalJobRunTime / $(ONE_DAY) > 3
    fires: {hosts: [ep], knob: PREEMPT, at: "50-site.conf:2:29"}
  - title: an appended pair without parentheses
    hosts:
      ep: |
        START = KeyboardIdle > 900
        START = $(START) && Owner == "ana" || Owner == "ben"
    fires: {hosts: [ep], knob: START, at: "50-site.conf:2:9"}
  - title: the same either way
    hosts:
      ep: |
        PREEMPT = False || TotalJobRunTime > 86400
        PREEMPT = $(PREEMPT) && SlotID > 1
