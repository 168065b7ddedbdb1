family: security
severity: error
summary: A token, signing key or pool password has the wrong owner or mode
why: >
  On Unix, HTCondor refuses a signing key or pool password that its group or others have any access to, or
  that does not belong to the account that started the daemons: `root`, not `condor`. From 23.7.1 the same
  holds for tokens; on older versions that is a warning. So is a token folder that others can enter.
fix: Give the file to root, with mode 600.
versions: all
evidence: [src/condor_utils/secure_file.cpp]
examples:
  - title: a key that others can read
    hosts:
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\nSEC_TOKEN_SYSTEM_DIRECTORY = /tokens\n"
        live:
          files:
            /keys: {kind: directory, entries: [POOL]}
            /keys/POOL: {mode: "644"}
            /tokens: {kind: directory, mode: "700", entries: [pool]}
            /tokens/pool: {mode: "600"}
    fires: {hosts: [ep], knob: SEC_PASSWORD_FILE, at: null}
  - title: a key that belongs to condor
    hosts:
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\nSEC_TOKEN_SYSTEM_DIRECTORY = /tokens\n"
        live:
          files:
            /keys: {kind: directory, entries: [POOL]}
            /keys/POOL: {mode: "600", uid: 64, owner: condor}
            /tokens: {kind: directory, mode: "700", entries: [pool]}
            /tokens/pool: {mode: "600"}
    fires: {hosts: [ep], knob: SEC_PASSWORD_FILE, at: null, says: belong to root}
  - title: a token that an upgrade will refuse
    hosts:
      ep:
        version: 23.0.3
        config: "SEC_PASSWORD_DIRECTORY = /keys\nSEC_TOKEN_SYSTEM_DIRECTORY = /tokens\n"
        live:
          files:
            /keys: {kind: directory, entries: [POOL]}
            /keys/POOL: {mode: "600"}
            /tokens: {kind: directory, mode: "700", entries: [pool]}
            /tokens/pool: {mode: "640"}
    fires: {hosts: [ep], knob: SEC_TOKEN_SYSTEM_DIRECTORY, at: null, severity: warning}
  - title: an open token folder
    hosts:
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\nSEC_TOKEN_SYSTEM_DIRECTORY = /tokens\n"
        live:
          files:
            /keys: {kind: directory, entries: [POOL]}
            /keys/POOL: {mode: "600"}
            /tokens: {kind: directory, mode: "755", entries: [pool]}
            /tokens/pool: {mode: "600"}
    fires: {hosts: [ep], knob: SEC_TOKEN_SYSTEM_DIRECTORY, at: null, severity: warning}
  - title: files for root alone
    hosts:
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\nSEC_TOKEN_SYSTEM_DIRECTORY = /tokens\n"
        live:
          files:
            /keys: {kind: directory, entries: [POOL]}
            /keys/POOL: {mode: "400"}
            /tokens: {kind: directory, mode: "700", entries: [pool]}
            /tokens/pool: {mode: "600"}
