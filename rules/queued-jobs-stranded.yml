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
  - title: jobs are held outside the folders that the shadow may use
    hosts:
      ap:
        config: &folders "LIMIT_DIRECTORY_ACCESS = /users, /data*\n"
        live:
          SCHEDD:
            jobs: [{JobStatus: 5, HoldReasonCode: 13, HoldReasonSubCode: 13, Iwd: '"/home/alice"'}]
      ep: ""
    fires: {hosts: [ap], knob: LIMIT_DIRECTORY_ACCESS, at: "50-site.conf:1"}
  - title: a folder that a link may lead to, and a hold inside the folders
    hosts:
      ap:
        config: *folders
        live:
          SCHEDD:
            jobs:
              - {JobStatus: 1, Iwd: '"/export/users/alice"'}
              - {JobStatus: 5, HoldReasonCode: 13, HoldReasonSubCode: 13, Iwd: '"/data2"'}
      ep: ""
