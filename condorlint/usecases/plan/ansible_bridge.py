"""Serve the Ansible collection's plugins, which may run in another Python than condorlint."""

# Each side writes one JSON object a line. A request gets any number of `run` orders, each answered with
# what the host printed, and then a `result`. Between requests, what was read lies in a private folder,
# redacted.

from __future__ import annotations

import base64
import hashlib
import json
import os
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from condorlint.collect.fanout import Collector
from condorlint.collect.live.advertised import with_advertised
from condorlint.collect.live.host_reader import unread_host
from condorlint.collect.live.job_shapes import has_a_queue, read_job_shapes, wanted_attributes
from condorlint.collect.live.script import Probe
from condorlint.collect.live.signatures import accepts_tokens, tokens_of
from condorlint.collect.options import KEY_VARIABLE, CollectOptions
from condorlint.collect.proposal import Forecaster
from condorlint.model.host import Host
from condorlint.model.hostnames import natural_key
from condorlint.model.inventory import DEFAULT_POOL, Target
from condorlint.model.plan import Edit, Forecast
from condorlint.model.pool import Snapshot
from condorlint.model.secrets import DigestKey
from condorlint.storage import read_snapshot, write_snapshot
from condorlint.transport import powershell
from condorlint.transport.base import Dialect, Output, ScriptFor, TransportError
from condorlint.usecases.plan.proposals import checked_destination, with_rights

Message = dict[str, Any]
# Sends an order, and gives the answer.
Ask = Callable[[Message], Message]


class _AnsibleCollector(Collector):
    def __init__(self, options: CollectOptions, ask: Ask, dialect: Dialect) -> None:
        super().__init__(options)
        self._ask, self._dialect = ask, dialect

    def probe_for(self, target: Target) -> Probe:
        # Ansible closes the input as soon as the script is sent.
        return replace(super().probe_for(target), watch_stdin=False)

    def run(self, target: Target, script: ScriptFor) -> Output:
        data = script(self._dialect)
        order = {"input": _encoded(data)}
        if self._dialect is Dialect.POWERSHELL:
            encoded = _encoded(powershell.encode_script(data))
            order = {"input": encoded, "script": _encoded(powershell.BOOTSTRAP.encode("utf-16-le"))}
        sent_at = time.time()
        answer = self._ask({"run": order})
        if "error" in answer:
            raise TransportError(" ".join(answer["error"].split())[:400])
        stdout, stderr = (base64.b64decode(answer[stream]) for stream in ("stdout", "stderr"))
        return Output(stdout, stderr, answer["status"], self._dialect, sent_at, time.time())


def collect_host(request: Message, ask: Ask) -> Message:
    target, edits, forecaster = _task(request, ask)
    (forecast,) = forecaster.unsigned([target], {target.name: edits})
    folder = Path(request["folder"])
    _save(folder, forecast, proposes=bool(edits) or request["has_changes"])
    if any(daemon.pool_ads is not None for daemon in forecast.live.daemons.values()):
        _save_advertised(folder, forecaster.collector, target, forecast.live)
    return {
        "read": forecast.live.failure is None,
        "accepts_tokens": any(map(accepts_tokens, forecast.states)),
        "has_a_queue": has_a_queue(forecast.live),
    }


def _save_advertised(folder: Path, collector: Collector, through: Target, manager: Host) -> None:
    """Read the hosts without a login now, since only this task can reach their central manager."""
    roster = json.loads((folder / "roster").read_bytes())
    listed = map(target_of, (*roster["hosts"], *roster["others"]))
    targets = [each for each in listed if each.pool == through.pool and not each.has_login]
    unread = collector.collect(targets)
    for host in with_advertised(collector, [through, *targets], [manager, *unread])[1:]:
        path = _stem(folder, host.name).with_suffix(".ads")
        # A standby collector may know less than the one that was asked before.
        if not (host.failure and path.exists()):
            write_snapshot(path, Snapshot((host,)))


def sign_tokens(request: Message, ask: Ask) -> Message:
    """Once all hosts are read, add to this one the signatures that its keys give their tokens."""
    folder = Path(request["folder"])
    target, edits, forecaster = _task(request, ask)
    saved = (path for path in folder.iterdir() if path.suffix in (".live", ".future"))
    tokens = tokens_of(read_snapshot(path).hosts[0] for path in saved)
    ((forecast, proposes),) = _saved(folder, [request["host"]])
    _save(folder, forecaster.signed(target, forecast, edits, tokens), proposes)
    return {}


def read_jobs(request: Message, ask: Ask) -> Message:
    """Once all hosts are read, add to this one its jobs, as far as their policies read them."""
    folder = Path(request["folder"])
    target, _, forecaster = _task(request, ask)
    read, advertised, future = (
        {host.name: host for path in folder.glob(f"*{end}") for host in read_snapshot(path).hosts}
        for end in (".live", ".ads", ".future")
    )
    live = read | advertised
    ((forecast, proposes),) = _saved(folder, [request["host"]])
    wanted = wanted_attributes(live.values(), (live | future).values())
    with_jobs = read_job_shapes(forecaster.collector, target, forecast.live, wanted)
    _save(folder, replace(forecast, live=with_jobs), proposes)
    return {}


def _task(request: Message, ask: Ask) -> tuple[Target, list[Edit], Forecaster]:
    target = target_of(request["host"])
    options = CollectOptions(1, float(request["timeout"]), run_programs=request["run_programs"])
    if not os.environ.get(KEY_VARIABLE):
        options = replace(options, key=DigestKey(Path(request["folder"], "key").read_bytes()))
    edits = {}
    for change in request["changes"]:
        content = None if change["content"] is None else base64.b64decode(change["content"])
        edit = with_rights(Edit(change["dest"], content, is_folder=change.get("is_folder", False)), change)
        dest = checked_destination(edit, target)
        edits[dest] = replace(edit, dest=dest)
    collector = _AnsibleCollector(options, ask, Dialect.POWERSHELL if request["windows"] else Dialect.POSIX)
    return target, list(edits.values()), Forecaster(collector, remover=collector)


def saved_forecasts(folder: Path, hosts: list[Message]) -> tuple[list[Forecast], bool]:
    """Return the forecasts saved in the folder, and whether any host was given a change."""
    found = sorted(_saved(folder, hosts), key=lambda each: natural_key(each[0].live.name))
    return [forecast for forecast, _ in found], any(proposes for _, proposes in found)


def target_of(host: Mapping[str, Any]) -> Target:
    return Target(
        host["name"].lower(),
        host.get("connection") or ("local" if host.get("local") else "ssh"),
        address=host.get("address"),
        os=host.get("os"),
        groups=tuple(group.lower() for group in host["groups"]),
        pool=host.get("pool") or DEFAULT_POOL,
        condor_bin=host.get("condor_bin"),
        root_config=host.get("root_config"),
    )


def _stem(folder: Path, name: str) -> Path:
    return folder / hashlib.sha256(name.encode("utf-8", "surrogateescape")).hexdigest()


def _save(folder: Path, forecast: Forecast, proposes: bool) -> None:
    stem = _stem(folder, forecast.live.name)
    for suffix, host in ((".live", forecast.live), (".future", forecast.future)):
        # Another host's task may be reading the file, so it is replaced and never missing.
        if host is None:
            stem.with_suffix(suffix).unlink(missing_ok=True)
        else:
            write_snapshot(stem.with_suffix(suffix), Snapshot((host,)))
    rest = [proposes, forecast.unproven, forecast.notes, [*forecast.new_lines], [*forecast.edited_knobs]]
    stem.with_suffix(".json").write_text(json.dumps(rest), encoding="utf-8")


def _saved(folder: Path, hosts: list[Message]) -> Iterator[tuple[Forecast, bool]]:
    for target in map(target_of, hosts):
        stem = _stem(folder, target.name)
        if not stem.with_suffix(".json").exists():
            skipped = "the gate's tasks did not run for this host, so any change of its is unknown"
            yield Forecast(unread_host(target, "Ansible did not read it"), unproven=(skipped,)), False
            continue
        proposes, unproven, notes, lines, knobs = json.loads(stem.with_suffix(".json").read_bytes())
        read, advertised, future = (
            read_snapshot(path).hosts[0] if path.exists() else None
            for path in map(stem.with_suffix, (".live", ".ads", ".future"))
        )
        live = advertised or read
        assert live is not None
        new_lines = frozenset((file, line) for file, line in lines)
        yield Forecast(live, future, tuple(unproven), tuple(notes), new_lines, frozenset(knobs)), proposes


def _encoded(data: bytes) -> str:
    return base64.b64encode(data).decode("ascii")
