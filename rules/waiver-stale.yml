family: inventory
severity: warning
summary: A waiver is past its date, or matches no finding
why: >
  An expired waiver hides nothing any more, so its finding is back and someone has to decide again. That is a
  warning. A waiver that matches nothing is info: its fault is gone, and it would hide the next one.

  A waiver is not called unused while a host is unread or left out, or its rule did not run.
fix: Remove the waiver from the inventory, or review it and give it a new date.
versions: all
evidence: [a check of the inventory; it rests on no HTCondor behaviour]
examples:
  - title: an expired waiver
    hosts:
      ep: "include command : /bin/true\n"
    inventory:
      waivers: [{rule: config-from-program, reason: reviewed, expires: 2020-01-31}]
    fires: {hosts: [ep], knob: null, at: null, says: expired on 2020-01-31}
    also: [config-from-program]
  - title: the waived fault is gone
    hosts:
      ep: ""
    inventory:
      waivers: [{rule: config-from-program, reason: reviewed}]
    fires: {hosts: [ep], knob: null, at: null, severity: info}
  - title: a waiver in use
    hosts:
      ep: "include command : /bin/true\n"
    inventory:
      waivers: [{rule: config-from-program, reason: reviewed, expires: 2999-01-31}]
