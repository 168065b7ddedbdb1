"""The page of the action plugin of this name."""

DOCUMENTATION = """
module: collect
short_description: Read one HTCondor host, and evaluate its proposed files
description:
  - Needs only sh or PowerShell on the host. What the host prints is redacted, and never logged.
  - A step of the role C(condorlint.pool.gate), whose C(condorlint_*) variables it reads. It changes nothing.
author: The condorlint project
options:
  sign:
    description: For a host that was read already. Ask it which of the pool's tokens its keys have signed.
    type: bool
  jobs:
    description: For a host that was read already. Fetch of its jobs what the pool's policies read.
    type: bool
  folder:
    description: The folder that M(condorlint.pool.roster) returned.
    type: str
    required: true
  host:
    description: The inventory name of the host that the task is delegated to.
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
read:
  description: False for a host that could not be read. M(condorlint.pool.judge) then says why.
  returned: success
  type: bool
accepts_tokens:
  description: Whether the host runs a collector or a credd, and so needs a second call with O(sign).
  returned: from the first call
  type: bool
has_a_queue:
  description: Whether the host has a job queue, and so needs a second call with O(jobs).
  returned: from the first call
  type: bool
"""
