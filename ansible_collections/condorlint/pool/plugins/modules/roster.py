"""The page of the action plugin of this name."""

DOCUMENTATION = """
module: roster
short_description: List the hosts that the gate reads
description:
  - Takes the hosts of every batch of the play and their peers, and shares them out among this batch.
  - A step of the role C(condorlint.pool.gate), whose C(condorlint_*) variables it reads. It changes nothing.
author: The condorlint project
options: {}
attributes:
  check_mode:
    description: Runs in check mode as it does otherwise.
    support: full
"""

EXAMPLES = """
- name: Gate a change, with all three steps
  ansible.builtin.import_role:
    name: condorlint.pool.gate
  vars:
    condorlint_changes:
      - dest: /etc/condor/config.d/50-site.conf
        template: site.conf.j2
"""

RETURN = """
folder:
  description: A private folder on the controller, which Ansible removes at the end of the run.
  returned: success
  type: str
shares:
  description: For each host of this batch, the hosts that it is to read by delegation.
  returned: success
  type: dict
without_facts:
  description: Hosts of later batches whose facts the play has yet to gather.
  returned: success
  type: list
  elements: str
"""
