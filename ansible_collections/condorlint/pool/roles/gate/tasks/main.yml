---
- name: Gate the change
  any_errors_fatal: true
  # A gate that --tags skips would pass everything.
  tags: [always]
  block:
    - name: List the hosts to read
      condorlint.pool.roster:
      run_once: true  # noqa: run-once[task]
      register: gate_roster

    - name: Gather the facts of later batches, for their templates
      ansible.builtin.setup:
      delegate_to: "{{ gate_host }}"
      delegate_facts: true
      loop: "{{ gate_roster.shares[inventory_hostname] | default([]) | intersect(gate_roster.without_facts) }}"
      loop_control:
        loop_var: gate_host
      # A host that is down is for the verdict. any_errors_fatal would end the play despite ignore_unreachable.
      any_errors_fatal: false
      ignore_unreachable: true
      failed_when: false

    - name: Read each host, and evaluate its proposed files
      condorlint.pool.collect:
        host: "{{ gate_host }}"
        folder: "{{ gate_roster.folder }}"
      delegate_to: "{{ gate_host }}"
      loop: "{{ gate_roster.shares[inventory_hostname] | default([]) }}"
      loop_control:
        loop_var: gate_host
      register: gate_read

    - name: Ask the hosts that accept tokens which ones their keys have signed
      condorlint.pool.collect:
        host: "{{ gate_host }}"
        folder: "{{ gate_roster.folder }}"
        sign: true
      delegate_to: "{{ gate_host }}"
      loop: "{{ gate_read.results | default([]) | selectattr('accepts_tokens') | map(attribute='gate_host') | list }}"
      loop_control:
        loop_var: gate_host

    - name: Ask the submit hosts for the jobs to rehearse
      condorlint.pool.collect:
        host: "{{ gate_host }}"
        folder: "{{ gate_roster.folder }}"
        jobs: true
      delegate_to: "{{ gate_host }}"
      loop: "{{ gate_read.results | default([]) | selectattr('has_a_queue') | map(attribute='gate_host') | list }}"
      loop_control:
        loop_var: gate_host

    - name: Judge the pool
      condorlint.pool.judge:
        folder: "{{ gate_roster.folder }}"
      run_once: true  # noqa: run-once[task]
      register: gate_verdict
