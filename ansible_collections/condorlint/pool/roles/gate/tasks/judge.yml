---
- name: Read each host, and evaluate its proposed files
  condorlint.pool.collect:
    host: "{{ gate_host }}"
    folder: "{{ gate_roster.folder }}"
  delegate_to: "{{ gate_host }}"
  loop: "{{ gate_shares[inventory_hostname] | default([]) }}"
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

- name: Read the central managers and submit hosts too, and judge then
  ansible.builtin.include_tasks: judge.yml
  vars:
    gate_shares: "{{ gate_verdict.shares }}"
  when: gate_verdict.shares is defined
