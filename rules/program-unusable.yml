family: paths
severity: error
summary: A wrapper, hook, plugin or other program that a setting names cannot be run
why: >
  A program must exist, and the account that starts it must be able to reach and execute it. A script needs a #! line
  with Unix line ends, and an interpreter that is installed. HTCondor also refuses a hook that every account may write,
  or whose folder they may. The finding says what then happens, and is an error only where jobs or daemons stop. A knob
  that no process of the host uses is not judged. On Windows only a missing program is found, and in a config tree
  only the programs inside it are judged. Of the others, the text can still show arguments or a path that is not full.
fix: Install the program with mode 0755, or correct the path.
versions: all
evidence: [src/condor_starter.V6.1/os_proc.cpp, src/condor_utils/hook_utils.cpp, src/condor_startd.V6/ResAttributes.cpp]
examples:
  - title: the job wrapper is missing
    hosts: {ep: {config: "USER_JOB_WRAPPER = /opt/wrap\n", live: {files: {/opt/wrap: {kind: missing}}}}}
    fires: {hosts: [ep], knob: USER_JOB_WRAPPER, at: "50-site.conf:1", says: matched again and again}
  - title: only root may run it, and jobs run as their users
    hosts: {ep: {config: "USER_JOB_WRAPPER = /opt/wrap\n", live: {files: {/opt/wrap: {mode: "750"}}}}}
    fires: {hosts: [ep], knob: USER_JOB_WRAPPER, at: "50-site.conf:1", says: users' accounts}
  - title: it was saved on Windows
    hosts:
      ep: {config: "USER_JOB_WRAPPER = $(CONFIG_ROOT)/wrap\n", files: {wrap: "#!/bin/sh\r\nexec \"$@\"\r\n"}}
    fires: {hosts: [ep], knob: USER_JOB_WRAPPER, at: "50-site.conf:1", says: line ends}
  - title: every account may change a hook
    hosts:
      ep:
        config: "STARTER_JOB_HOOK_KEYWORD = SITE\nSITE_HOOK_PREPARE_JOB = /opt/prepare\n"
        live: {files: {/opt/prepare: {mode: "777"}}}
    fires: {hosts: [ep], knob: SITE_HOOK_PREPARE_JOB, at: "50-site.conf:2", says: HTCondor refuses}
  - title: a wrapper that works, and one on a host that runs no jobs
    hosts:
      ap: {config: "USER_JOB_WRAPPER = /opt/wrap\n", live: {files: {/opt/wrap: {kind: missing}}}}
      ep: {config: "USER_JOB_WRAPPER = /opt/wrap\n", live: {files: {/opt/wrap: {mode: "750", group: users}}}}
  - title: a plugin of the site's, added to a default list that names more than is installed
    hosts:
      ep:
        config: "FILETRANSFER_PLUGINS = $(FILETRANSFER_PLUGINS), /opt/s3\nLIBEXEC = /libexec\n"
        live: {files: {/opt/s3: {mode: "755"}, /libexec/curl_plugin: {kind: missing}}}
  - title: a config tree does not show what is outside it
    hosts: {ep: "USER_JOB_WRAPPER = /opt/wrap\n"}
    not_evaluated: true
  - title: a wrapper with its arguments, in a config tree
    hosts: {ep: "USER_JOB_WRAPPER = /opt/site/wrapper --clean\n"}
    fires: {hosts: [ep], knob: USER_JOB_WRAPPER, at: "50-site.conf:1", says: program alone}
  - title: a wrapper's bare name, in a config tree
    hosts: {ep: "USER_JOB_WRAPPER = wrapper.sh\n"}
    fires: {hosts: [ep], knob: USER_JOB_WRAPPER, at: "50-site.conf:1", says: not a full path}
  - title: a folder with a space in its name
    hosts: {ep: "USER_JOB_WRAPPER = /opt/our site/wrapper\n"}
    not_evaluated: true
