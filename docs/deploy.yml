---
# Gate, deploy, reconfigure or restart, and check again:
#   ansible-playbook -i INVENTORY deploy.yml
- name: Deploy HTCondor's site configuration
  hosts: condor
  gather_facts: false
  become: true
  # The gate judges all hosts before the first batch is changed.
  serial: "{{ batch | default('25%') }}"
  vars:
    # One list feeds both the gate and the install task.
    site_files:
      - dest: /etc/condor/config.d/50-site.conf
        template: site.conf.j2
        mode: "0644"
    # `pending` is what an earlier run left undone.
    my_steps: >-
      {{ (gate_verdict.steps + gate_verdict.pending) | selectattr('hosts', 'contains', inventory_hostname | lower) }}
    my_restarts: "{{ my_steps | selectattr('needs', 'eq', 'restart') | map(attribute='daemon') | unique }}"
  roles:
    - role: condorlint.pool.gate
      condorlint_changes: "{{ site_files }}"
  tasks:
    - name: Install the files
      ansible.builtin.template:
        src: "{{ item.template }}"
        dest: "{{ item.dest }}"
        mode: "{{ item.mode }}"
      loop: "{{ site_files }}"

    - name: Reconfigure the daemons
      ansible.builtin.command: condor_reconfig
      when: my_steps | rejectattr('needs', 'eq', 'nothing') | length > 0
      changed_when: true

    - name: Restart the daemons that need it, and evict no job
      when: my_restarts | length > 0 and not ansible_check_mode
      block:
        - name: Note which processes run now
          ansible.builtin.command: condor_who -quick
          register: before
          changed_when: false

        - name: Ask for a restart once the jobs have ended
          ansible.builtin.command:
            argv: [condor_restart, -peaceful, -daemon, "{{ item }}"]
          loop: "{{ ['master'] if 'master' in my_restarts else my_restarts }}"
          changed_when: true

        # Without this wait, every batch would drain at the same time.
        - name: Wait until the new processes run
          ansible.builtin.command: condor_who -quick
          vars:
            # A master keeps its process id, so its restart shows in those of its daemons.
            restarted: "{{ '(?!MASTER)[A-Z_]+' if 'master' in my_restarts else my_restarts | join('|') | upper }}"
            running: "(?m)^(?:{{ restarted }})_PID = [1-9][0-9]*"
            old: "{{ before.stdout | regex_findall(running) }}"
          register: after
          until: after.stdout | regex_findall(running) | difference(old) | length >= old | length
          delay: "{{ poll_seconds | default(60) }}"
          retries: "{{ (drain_hours | default(48) | float * 3600 / poll_seconds | default(60) | int) | int }}"
          changed_when: false
          failed_when: after.stdout | regex_findall(running) | difference(old) | length < old | length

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
      condorlint_allow_incomplete: 25%
