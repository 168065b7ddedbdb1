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

    - name: Read and judge
      ansible.builtin.import_tasks: judge.yml
      vars:
        gate_shares: "{{ gate_roster.shares }}"

    # Its change was not judged, so it must not get it if it comes back.
    - name: Drop a host that is unreachable
      ansible.builtin.meta: end_host
      when: inventory_hostname in gate_verdict.dropped | default([])
