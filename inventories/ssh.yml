# A Linux pool over SSH. Where `ssh HOST` works without a prompt, the list of hosts is all you need.
# Every key is described in docs/inventory.md.

defaults:
  user: audit                       # needs no root; leave it out to use ~/.ssh/config
  # key_file: ~/.ssh/id_ed25519     # default: the agent and the usual keys
  # become: true                    # use sudo, where config files are closed to this user

groups:
  workers:
  tarball:                          # HTCondor is not in the usual place on these hosts
    groups: [workers]
    condor_bin: /opt/condor/bin
    root_config: /opt/condor/etc/condor_config

# Roles come from each host's DAEMON_LIST, so they are not declared here.
hosts:
  cm.example.org:
  ap.example.org: {port: 2222}
  ep[001:200].example.org: {groups: [workers]}
  gpu[1:4].example.org: {groups: [tarball]}

# Your own standards, on top of the built-in rules.
expect:
  - {hosts: workers, knob: UID_DOMAIN, equals: example.org}
  - {knob: CONDOR_HOST, same: true}

# Findings that you have looked at and accept, until the date.
waivers:
  - rule: config-from-program
    hosts: ap.example.org
    reason: The script is under review control.
    expires: 2027-06-30
