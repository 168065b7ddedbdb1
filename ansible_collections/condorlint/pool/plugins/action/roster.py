"""Decides which hosts the gate reads, and shares them out among the hosts of this batch."""

from __future__ import annotations

import hashlib
import json
import os
import tempfile
from collections import Counter
from pathlib import Path

from ansible import constants
from ansible.errors import AnsibleActionFail
from ansible.module_utils.parsing.convert_bool import boolean

from ansible_collections.condorlint.pool.plugins.plugin_utils.bridge import (
    GateAction,
    Variables,
    described,
    shared_out,
)


class ActionModule(GateAction):
    _VALID_ARGS = frozenset()

    def run(self, tmp=None, task_vars=None):
        super().run(tmp, task_vars)
        play = self._task.get_play()
        if play.strategy.rpartition(".")[2] in ("free", "host_pinned"):
            raise AnsibleActionFail(
                f"with the {play.strategy} strategy no host waits for the gate; use linear"
            )
        batch = list(task_vars["ansible_play_batch"])
        # Ansible removes this folder when the run ends.
        passed = Path(constants.DEFAULT_LOCAL_TMP, f"condorlint-{self._identity(task_vars)}")
        if passed.exists():
            earlier = json.loads(passed.read_bytes())
            if set(earlier["batch"]).isdisjoint(batch):
                # These hosts only compare their files with those that were judged.
                folder = Path(earlier["folder"])
                known = {host["name"] for host in json.loads((folder / "roster").read_bytes())["hosts"]}
                shares = {name: [name] for name in batch if name in known}
                return {"changed": False, "folder": str(folder), "shares": shares, "without_facts": []}

        in_play = list(task_vars["ansible_play_hosts_all"])
        whole_play = self._unlimited(play.hosts, task_vars)
        pattern = Variables(task_vars, self._templar).get("condorlint_peers")
        peers = whole_play if pattern is None else self._unlimited(pattern, task_vars)
        if not peers and pattern != "!all":
            raise AnsibleActionFail(f"condorlint_peers: {pattern!r} matches no host")
        wanted = {*in_play, *peers}
        hosts, omitted = [], []
        for name in dict.fromkeys((*in_play, *peers, *whole_play)):
            variables = self.variables_of(name, task_vars)
            if not boolean(variables.get("condorlint_skip", False)):
                (hosts if name in wanted else omitted).append(described(name, variables))
        if not hosts:
            raise AnsibleActionFail("every host has condorlint_skip")

        folder = Path(tempfile.mkdtemp(prefix="condorlint-", dir=constants.DEFAULT_LOCAL_TMP))
        (folder / "key").write_bytes(os.urandom(32))
        listed = {*in_play, *peers, *whole_play}
        others = list(self._others(listed, task_vars)) if pattern is None else []
        roster = {"hosts": hosts, "omitted": omitted, "others": others, "batch": batch, "passed": str(passed)}
        (folder / "roster").write_text(json.dumps(roster), encoding="utf-8")
        names = [host["name"] for host in hosts]
        without_facts = self._without_facts(set(in_play) - set(batch), task_vars)
        return {
            "changed": False,
            "folder": str(folder),
            "shares": shared_out(batch, names),
            "without_facts": without_facts,
        }

    def _others(self, listed, task_vars):
        """The rest of the inventory, which may hold the central managers and submit hosts."""
        for name in (name for name in task_vars["groups"]["all"] if name not in listed):
            variables = self.variables_of(name, task_vars)
            if (
                not boolean(variables.get("condorlint_skip", False))
                and "ansible_network_os" not in variables.raw
            ):
                # Left unrendered: a template here may need what only the host's own play defines.
                address = str(variables.raw.get("ansible_host", name)).lower()
                yield described(name, variables) | {"address": address, "is_partner": True}

    def _unlimited(self, pattern, task_vars):
        """The hosts of the pattern, whatever --limit and `serial` leave of them."""
        lookup = self._shared_loader_obj.lookup_loader.get(
            "ansible.builtin.inventory_hostnames", loader=self._loader, templar=self._templar
        )
        return lookup.run(pattern, variables=task_vars)

    def _without_facts(self, later, task_vars):
        """Only where the play has gathered those of this batch."""
        if not task_vars.get("ansible_facts", {}).get("module_setup"):
            return []
        return sorted(name for name in later if not task_vars["hostvars"][name].get("module_setup"))

    def _identity(self, task_vars):
        """The same in each batch for one use of the role: the play, and how often its hosts met the gate."""
        play = self._task.get_play().get_path(), sorted(task_vars["ansible_play_hosts_all"])
        digest = hashlib.sha256(json.dumps(play).encode("ascii")).hexdigest()
        tally = Path(constants.DEFAULT_LOCAL_TMP, f"condorlint-uses-{digest}")
        uses = Counter(json.loads(tally.read_bytes()) if tally.exists() else {})
        uses.update(task_vars["ansible_play_batch"])
        tally.write_text(json.dumps(uses), encoding="utf-8")
        return f"{digest}-{uses[task_vars['inventory_hostname']]}"
