family: jobs
severity: warning
summary: The site's configuration lets jobs in the queue run nowhere
why: >
  These jobs are idle, held or removed, and the rehearsal finds no slot on which they would get through their first
  minutes, because of a clause or value that the site wrote.

  A job that asks for more than any host has is its user's affair, and is not reported. Where most jobs run and
  these merely exceed one of the site's limits, the finding is info.
fix: Correct the marked clause or value, or tell the users what their jobs must ask for.
versions: all
evidence: [src/condor_negotiator.V6/GroupEntry.cpp, src/condor_negotiator.V6/matchmaker.cpp]
examples:
  - title: a licence limit of nothing
    hosts:
      cm: "MATLAB_LIMIT = 0\n"
      ap: {live: {SCHEDD: {jobs: [{ConcurrencyLimits: '"matlab"'}]}}}
      ep: ""
    fires: {hosts: [cm], knob: MATLAB_LIMIT, at: "50-site.conf:1:16", says: 1 job}
  - title: a user asks for more memory than any host has
    hosts:
      ap: {live: {SCHEDD: {jobs: [{RequestMemory: 99000000}]}}}
      ep: "MEMORY = 2000\n"
