family: drift
severity: warning
summary: The files have changed, and the running daemons have not read them
why: >
  A daemon reads its configuration when it starts and at each reconfig. Until then an edit, or new output of
  a config program, does nothing, although `condor_config_val` already shows it. It then takes effect at a
  moment that nobody chose. This is an error for knobs on which hosts must agree.

  Each daemon is asked for a fixed list of knobs and for what it advertises, since asking for any other could
  end it. A changed macro shows through the knobs that use it, and is reported once. For all other knobs, a
  file that is newer than the last reconfig gives a hint at info level.

  The rule is quiet for other spellings of the same value, for random and environment macros, and for defaults
  that an upgrade changed. Knobs that need a restart belong to `restart-needed`, and values from outside the
  files to `hidden-override`.
fix: Check that the edit is meant, then run condor_reconfig on these hosts.
versions: all
evidence: [src/condor_daemon_core.V6/daemon_core_main.cpp]
examples:
  - title: START was edited
    hosts:
      ep: {config: "START = False\n", live: {STARTD: {running: {START: "True"}}}}
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1"}
  - title: a macro two levels below START was edited
    hosts:
      ep:
        config: |
          LIMIT = 4096
          FITS = RequestMemory <= $(LIMIT)
          START = $(FITS) && $(OPEN)
          OPEN = True
        live:
          STARTD: {running: {START: {raw: $(FITS) && $(OPEN), expanded: RequestMemory <= 2048 && True}}}
    fires: {hosts: [ep], knob: LIMIT, at: "50-site.conf:1"}
  - title: a new central manager is one finding for all hosts and daemons
    hosts:
      ep1:
        config: "CONDOR_HOST = new.example.org\n"
        live: &old
          MASTER: {running: {COLLECTOR_HOST: {raw: $(CONDOR_HOST), expanded: cm.example.org}}}
          STARTD: {running: {COLLECTOR_HOST: {raw: $(CONDOR_HOST), expanded: cm.example.org}}}
      ep2: {config: "CONDOR_HOST = new.example.org\n", live: *old}
    fires: {hosts: [ep1, ep2], knob: CONDOR_HOST, at: "50-site.conf:1", severity: error}
  - title: a setting for one daemon was added
    hosts:
      ep: {config: "STARTD.RANK = 5\n", live: {STARTD: {running: {RANK: ""}}}}
    fires: {hosts: [ep], knob: STARTD.RANK, at: "50-site.conf:1"}
  - title: a file is newer than the last reconfig
    hosts:
      cm: ""
      ep: {config: "STARTD_DEBUG = D_FULLDEBUG\n", live: {files: {config.d/50-site.conf: {modified: 1799999000}}}}
    fires: {hosts: [ep], knob: null, at: 50-site.conf, severity: info, says: may be pending}
  - title: the newer file sets only what each new process reads afresh
    hosts:
      cm: ""
      ap: {config: "DAGMAN_MAX_JOBS_IDLE = 50\n", live: {files: {config.d/50-site.conf: {modified: 1799999000}}}}
  - title: only the spelling changed
    hosts:
      ep: {config: "START = (Cpus>1)\n", live: {STARTD: {running: {START: cpus > 1}}}}
  - title: the running value comes from the daemon's environment
    hosts:
      ep: {live: {STARTD: {running: {START: {raw: "False", from: <Environment>}}}}}
  - title: a random macro expands otherwise each time
    hosts:
      ep:
        config: "UPDATE_INTERVAL = $RANDOM_INTEGER(200,300)\n"
        live: {STARTD: {running: {UPDATE_INTERVAL: {raw: "$RANDOM_INTEGER(200,300)", expanded: 199}}}}
  - title: a daemon does not answer
    hosts:
      ep: {live: {STARTD: {state: unknown}}}
    not_evaluated: true
  - title: the edit is broken, and a reconfig would end the startd
    hosts:
      ep: {config: "START = (Cpus > 0\n", live: {STARTD: {running: {START: "True"}}}}
    also: [invalid-expression]
