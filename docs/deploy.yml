---
# Gate, deploy, reconfigure or restart, and check again:
#   ansible-playbook -i INVENTORY deploy.yml
- name: Deploy HTCondor's site configuration
  hosts: condor
  gather_facts: false
  become: true
  vars:
    site_file: /etc/condor/config.d/50-site.conf
    site_template: site.conf.j2
    my_steps: "{{ gate_verdict.steps | selectattr('hosts', 'contains', inventory_hostname | lower) }}"
  roles:
    - role: condorlint.pool.gate
      condorlint_changes:
        - dest: "{{ site_file }}"
          template: "{{ site_template }}"
  tasks:
    - name: Install the file
      ansible.builtin.template:
        src: "{{ site_template }}"
        dest: "{{ site_file }}"
        mode: "0644"

    - name: Reconfigure the daemons
      ansible.builtin.command: condor_reconfig
      when: my_steps | rejectattr('needs', 'eq', 'nothing') | length > 0
      changed_when: true

    # Restarting a startd evicts its jobs; -peaceful waits for them instead.
    - name: Restart the daemons that need it
      ansible.builtin.command:
        argv: [condor_restart, -daemon, "{{ item }}"]
      loop: "{{ my_steps | selectattr('needs', 'eq', 'restart') | map(attribute='daemon') }}"
      changed_when: true

- name: Check the pool again
  hosts: condor
  gather_facts: false
  become: true
  pre_tasks:
    - name: Give the daemons time to advertise
      ansible.builtin.pause:
        seconds: "{{ settle_seconds | default(30) }}"
      when: not ansible_check_mode
  roles:
    - role: condorlint.pool.gate
      condorlint_fail_on: error
