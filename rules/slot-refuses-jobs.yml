family: queue
severity: error
summary: A startd refuses every job that the negotiator matches with it
why: >
  The negotiator judges a partitionable slot, and the startd judges the dynamic slot that it makes for the job. Where
  the two differ, jobs are matched, refused and matched again, and only StartLog tells.

  The rule needs five refusals at different times since the last reconfig, with no job started after them. It is quiet
  once they stop.
fix: Make START true on the dynamic slot too. The analysis that follows this line in StartLog names the clause that fails.
versions: all
evidence: [src/condor_startd.V6/Resource.cpp]
examples:
  - title: refusal after refusal
    hosts:
      ep:
        live:
          STARTD:
            log: &refusals
              - "01/15/27 07:55:00 slot1_1: Slot Requirements not satisfied. Analysis:"
              - "01/15/27 07:56:00 slot1_1: Slot Requirements not satisfied. Analysis:"
              - "01/15/27 07:57:00 slot1_1: Slot Requirements not satisfied. Analysis:"
              - "01/15/27 07:58:00 slot1_1: Slot Requirements not satisfied. Analysis:"
              - "01/15/27 07:59:00 slot1_1: Slot Requirements not satisfied. Analysis:"
    fires: {hosts: [ep], knob: null, at: null}
  - title: the startd has been reconfigured since
    hosts: {ep: {live: {STARTD: {log: *refusals, ad: {DaemonLastReconfigTime: 1799999990}}}}}
  - title: the refusals have stopped
    hosts: {ep: {live: {STARTD: {log: *refusals}, system: {clock: 1800000600}}}}
  - title: the same times, on a host that is an hour east
    hosts: {ep: {live: {STARTD: {log: *refusals}, system: {utc_offset: 3600}}}}
  - title: jobs start between the refusals
    hosts:
      ep:
        live:
          STARTD:
            log:
              - "01/15/27 07:55:00 slot1_1: Slot Requirements not satisfied. Analysis:"
              - "01/15/27 07:56:00 slot1_1: Slot Requirements not satisfied. Analysis:"
              - "01/15/27 07:56:30 slot1_1: Changing activity: Idle -> Busy"
              - "01/15/27 07:57:00 slot1_2: Slot Requirements not satisfied. Analysis:"
              - "01/15/27 07:58:00 slot1_2: Slot Requirements not satisfied. Analysis:"
              - "01/15/27 07:59:00 slot1_2: Slot Requirements not satisfied. Analysis:"
