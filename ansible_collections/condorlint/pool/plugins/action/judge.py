"""Judges the hosts that were read, prints the report, and fails if the gate does not pass."""

from __future__ import annotations

import json
import os
from pathlib import Path

from ansible import constants
from ansible.utils.display import Display

from ansible_collections.condorlint.pool.plugins.plugin_utils.bridge import GateAction, Variables, shared_out


class ActionModule(GateAction):
    _VALID_ARGS = frozenset(("folder",))

    def run(self, tmp=None, task_vars=None):
        super().run(tmp, task_vars)
        _, arguments = self.validate_argument_spec({"folder": {"required": True}})
        folder = Path(arguments["folder"])
        roster = json.loads((folder / "roster").read_bytes())
        if (folder / "verdict").exists():
            return json.loads((folder / "verdict").read_bytes())

        def values_by_host(names):
            every = (host["name"] for host in (*roster["hosts"], *roster["omitted"], *roster["others"]))
            return {host: self.variables_of(host, task_vars).those_set(names) for host in every}

        variables = Variables(task_vars, self._templar)
        request = self._request(folder, roster, variables)
        verdict = self.ask(variables, request, values_by_host)
        if "more" in verdict:
            more = _enlisted(set(verdict["more"]), roster, folder)
            return {"changed": False, "shares": shared_out(task_vars["ansible_play_batch"], more)}
        result = {"changed": False, **{key: verdict[key] for key in ("exit_code", "steps", "pending")}}
        result["dropped"] = request["unreachable"] if verdict["judged_change"] else []
        if "json" in constants.DEFAULT_STDOUT_CALLBACK:
            result["report"] = verdict["text"]
        elif not self._task.no_log:
            Display().display(verdict["text"])
        if not verdict["passed"]:
            what = "stops this change" if verdict["judged_change"] else "does not pass the pool"
            return result | {"failed": True, "msg": f"condorlint {what}: {'; '.join(verdict['reasons'])}"}
        if result["dropped"]:
            Display().warning(f"unreachable, and so left unchanged: {', '.join(result['dropped'])}")
        if verdict["judged_change"]:
            # Later batches get the same verdict: by then the pool is half changed.
            (folder / "verdict").write_text(json.dumps(result), encoding="utf-8")
            passed = {"folder": str(folder), "batch": roster["batch"]}
            Path(roster["passed"]).write_text(json.dumps(passed), encoding="utf-8")
        return result

    def _request(self, folder, roster, variables):
        def on_controller(name):
            path = variables.get(name)
            return path and os.path.join(self._loader.get_basedir(), os.path.expanduser(path))

        return {
            "job": "judge",
            "folder": str(folder),
            "hosts": roster["hosts"],
            "omitted": roster["omitted"],
            "others": roster["others"],
            "unreachable": sorted(path.read_text(encoding="utf-8") for path in folder.glob("unreachable-*")),
            "groups": list(variables.raw["groups"]),
            "verbose": Display().verbosity > 0,
            "fail_on": variables.get("condorlint_fail_on", "warning"),
            "allow_incomplete": variables.get("condorlint_allow_incomplete", 0),
            **{name: variables.words(f"condorlint_{name}") for name in ("select", "ignore")},
            "folders": [
                path for path in (variables.get("inventory_dir"), self._loader.get_basedir()) if path
            ],
            **{name: on_controller(f"condorlint_{name}") for name in ("save_snapshot", "save_report")},
        }


def _enlisted(names, roster, folder):
    """Move these hosts from the roster's others to those that are read, and return their inventory names."""
    chosen = [host for host in roster["others"] if host["name"].lower() in names]
    others = [host for host in roster["others"] if host["name"].lower() not in names]
    moved = roster | {"hosts": [*roster["hosts"], *chosen], "others": others}
    (folder / "roster").write_text(json.dumps(moved), encoding="utf-8")
    return [host["name"] for host in chosen]
