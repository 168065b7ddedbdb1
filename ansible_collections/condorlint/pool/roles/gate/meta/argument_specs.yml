---
argument_specs:
  main:
    short_description: Stop a bad HTCondor configuration change before it lands
    description:
      - Each host's own condor_config_val evaluates the proposed files in a temporary folder, through Ansible's
        connection. The pool is then judged as it would be, and the whole play stops if the change introduces a fault.
      - With no changes for any host, the live pool is checked.
      - It changes nothing, and runs in check mode too. With C(serial), the whole play is judged in the first batch.
      - The verdict is registered as C(gate_verdict); see M(condorlint.pool.judge).
    options:
      condorlint_changes:
        description: The files and folders that the play will write or delete on this host.
        type: list
        elements: dict
        options:
          dest:
            description: The file's full path on the host.
            type: str
            required: true
          template:
            description: A template, rendered as by M(ansible.builtin.template). It may be in another role of the play.
            type: str
          src:
            description: A file or folder on the controller, found as by M(ansible.builtin.copy). It may be in a vault.
            type: str
          content:
            description: The text itself.
            type: raw
          state:
            description: V(absent) deletes the file, and V(directory) makes a folder.
            type: str
            choices: [present, absent, directory]
          mode:
            description: Octal digits, or V(preserve). Without it a file keeps its mode, and a new one gets 0644.
            type: raw
          owner:
            description: The account that will own it.
            type: str
          group:
            description: The group that will own it.
            type: str
          newline_sequence:
            description: The line end of a rendered template.
            type: str
      condorlint_fail_on:
        description: The lowest severity that stops the play.
        type: str
        choices: [error, warning, info, never]
        default: warning
      condorlint_allow_incomplete:
        description: How many hosts, or what percentage, may be unread. An unreachable one is dropped from a change, and not counted.
        type: raw
        default: 0
      condorlint_peers:
        description:
          - A host pattern. Its hosts are read too, whatever C(--limit) says, so that pool-wide rules see them.
          - By default the play's own pattern, and for a change also the central managers and submit hosts. V(!all) reads no others.
        type: str
      condorlint_policy:
        description: A policy file, from the inventory's folder or else the playbook's. The variables below add to it.
        type: str
      condorlint_waivers:
        description: Accepted findings, each with C(rule) and C(reason), and optionally C(hosts), C(knob) and C(expires).
        type: list
        elements: dict
      condorlint_rules:
        description: Severities by rule, as in the C(rules) section of a policy.
        type: dict
      condorlint_expect:
        description: Expected values, as in the C(expect) section of a policy.
        type: list
        elements: dict
      condorlint_jobs:
        description: Work that must always be able to run, each with C(name), and optionally C(submit), C(runs_on) and C(owner).
        type: list
        elements: dict
      condorlint_select:
        description: Only these rules, given as ids, globs or families.
        type: list
        elements: str
      condorlint_ignore:
        description: All but these rules.
        type: list
        elements: str
      condorlint_run_programs:
        description: Run the programs that the change adds to the configuration. Without it, such a change does not pass.
        type: bool
        default: false
      condorlint_timeout:
        description: Each HTCondor tool on a host gets a quarter of this many seconds, and at most 30.
        type: float
        default: 120
      condorlint_save_snapshot:
        description: Save the live hosts to this file on the controller, for C(condorlint check).
        type: str
      condorlint_save_report:
        description: Save the JSON report to this file on the controller.
        type: str
      condorlint_executable:
        description: The condorlint command. By default the one that the collection was installed with.
        type: str
