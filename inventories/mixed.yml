# Linux and Windows hosts in two pools. Hosts are compared only within their pool.
# Every key is described in docs/inventory.md.

defaults:                           # a group overrides these, and a host overrides both
  user: audit
  pool: production

groups:
  workers:
  windows:
    groups: [workers]               # every member is a worker too
    connection: winrm
    user: 'EXAMPLE\audit'
    password_env: WINRM_PASSWORD
  staging:
    pool: staging
    ssh_args: [-J, bastion.example.org]

hosts:
  cm.example.org: {connection: local}    # condorlint runs on this host
  ap[1:2].example.org:
  ep[001:200].example.org: {groups: [workers]}
  win[01:20].example.org: {groups: [windows]}
  win21.example.org: {groups: [workers], os: windows}    # Windows with OpenSSH
  test-cm.example.org: {groups: [staging], address: '2001:db8::10'}
  test-ep[a:c].example.org: {groups: [staging, workers]}

expect:
  - {hosts: 'workers,!staging', knob: UID_DOMAIN, equals: example.org}
  - {hosts: windows, knob: CREDD_HOST, matches: '\.example\.org$'}

rules:
  config-from-program: {severity: info}    # error, warning, info or off
