# A demo that needs no pool:
#
#     condorlint check inventories/demo.yml
#     condorlint why inventories/demo.yml --job 1187.0
#
# The hosts are taken from a snapshot, which scripts/record_demo.py makes.
defaults: {connection: recorded, snapshot: demo.snapshot}

groups:
  # Recorded from the test lab: real HTCondor 23.9.6 daemons with staged faults.
  lab: {pool: linux}
  # Synthetic: the config went through the real condor_config_val on Linux, and the daemons' answers are made up.
  synthetic: {pool: windows}

hosts:
  cm.pool.test: {groups: [lab]}
  ap.pool.test: {groups: [lab]}
  ep[1:2].pool.test: {groups: [lab]}
  cm.example.org: {groups: [synthetic]}
  ap.example.org: {groups: [synthetic]}
  win[01:03].example.org: {groups: [synthetic]}
