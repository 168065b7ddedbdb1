"""The page of the action plugin of this name."""

DOCUMENTATION = """
module: judge
short_description: Judge the HTCondor hosts that were read
description:
  - Prints the report, and fails if the change introduces a fault or a host could not be read.
  - A step of the role C(condorlint.pool.gate), whose C(condorlint_*) variables it reads. It changes nothing.
author: The condorlint project
options:
  folder:
    description: The folder that M(condorlint.pool.roster) returned.
    type: str
    required: true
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
exit_code:
  description: As condorlint has it. 0 is clean, 1 findings, 3 incomplete and 4 a bug in condorlint.
  returned: when the hosts were judged
  type: int
steps:
  description: What makes the change take effect, and on which hosts.
  returned: when the hosts were judged
  type: list
  elements: dict
  sample: [{needs: restart, daemon: startd, certain: true, hosts: [ep1.example.org]}]
pending:
  description: In the same form, what the files that are in place already are waiting for.
  returned: when the hosts were judged
  type: list
  elements: dict
dropped:
  description: The unreachable hosts, which the role takes out of the play.
  returned: when the hosts were judged
  type: list
  elements: str
shares:
  description: For each host of this batch, further hosts that it must read before there is a verdict.
  returned: in place of a verdict
  type: dict
report:
  description: The report, which is otherwise printed.
  returned: with a JSON stdout callback
  type: str
"""
