family: syntax
severity: warning
summary: A typographic or invisible character stands in for a plain one
why: >
  Text that was pasted from a web page or word processor brings curly quotes, long dashes and no-break
  spaces. The line looks right and is not. In a name, an expression or a number it is an error.

  Comments, quoted strings and the letters of a path may hold any character.
fix: Retype the character in ASCII.
versions: all
evidence: [src/condor_utils/config.cpp]
examples:
  - title: curly quotes
    hosts:
      ep: "START = Owner == \u201calice\u201d\n"
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:18", severity: error}
  - title: a dash in a program's arguments
    hosts:
      ep: "STARTD_ARGS = \u2013f\n"
    fires: {hosts: [ep], knob: STARTD_ARGS, at: "50-site.conf:1:15", says: en dash}
  - title: a no-break space after a name
    hosts:
      ep: "NUM_CPUS\u00a0= 4\n"
    fires: {hosts: [ep], knob: null, at: "50-site.conf:1:9", severity: error}
  - title: "a string, a path and a comment"
    hosts:
      ep: "# \u201cnote\u201d\nSTART = Owner != \"zo\u00eb \u2013 guest\"\nEXECUTE = /donn\u00e9es/execute\n"
