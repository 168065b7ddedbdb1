family: windows
severity: error
summary: The credd's security settings shut out a Windows startd
why: >
  A startd advertises `LocalCredd` only after a command to the credd that needs `DAEMON` access. HTCondor's example
  settings for the credd accept only `PASSWORD` and `condor_pool@$(UID_DOMAIN)`. That shuts out hosts that use
  tokens alone, and from 23.9 the pool password's identity is `condor@password`.

  A startd that advertises `LocalCredd` is left alone, unless the credd's setting was edited after it started.
fix: Add the pool's daemon method to the credd's methods, and the identity that it gives to CREDD.ALLOW_DAEMON.
versions: all
evidence: [src/condor_examples/condor_config.local.credd, src/condor_credd/credd.cpp, src/condor_io/condor_auth_passwd.cpp]
examples:
  - title: the credd takes only the pool password, and the pool uses tokens
    hosts:
      cm: &cm
        os: windows
        config: |
          DAEMON_LIST = MASTER, COLLECTOR, NEGOTIATOR, CREDD
          CREDD.SEC_DEFAULT_AUTHENTICATION_METHODS = PASSWORD
          CREDD.ALLOW_DAEMON = condor_pool@$(UID_DOMAIN)
      ep: &tokens {os: windows, config: "CREDD_HOST = cm.example.org\n"}
    fires:
      {hosts: [cm, ep], knob: CREDD.SEC_DEFAULT_AUTHENTICATION_METHODS, at: "50-site.conf:2", says: no authentication method}
    also: [runas-owner-not-allowed]
  - title: the pool password's new identity is not allowed
    hosts:
      cm: *cm
      ep: &password {os: windows, config: "CREDD_HOST = cm.example.org\nSEC_DEFAULT_AUTHENTICATION_METHODS = PASSWORD\n"}
    fires: {hosts: [cm, ep], knob: CREDD.ALLOW_DAEMON, at: "50-site.conf:3", says: condor@password}
    also: [auth-methods-disjoint, runas-owner-not-allowed]
  - title: the credd's settings were edited after the startd got through
    hosts:
      cm: {<<: *cm, live: {files: {config.d/50-site.conf: {modified: 1799999000}}}}
      ep: *tokens
    fires: {hosts: [cm, ep], knob: CREDD_HOST, at: "50-site.conf:2"}
    also: [runas-owner-not-allowed, upgrade-password-identity]
  - title: the old identity, before 23.9
    hosts:
      cm: {<<: *cm, version: 23.0.3}
      ep: {<<: *password, version: 23.0.3}
    also: [auth-methods-disjoint, runas-owner-not-allowed]
  - title: the startd has got through with these very settings
    live: true
    hosts:
      cm: *cm
      ep: *tokens
    also: [runas-owner-not-allowed, upgrade-password-identity]
