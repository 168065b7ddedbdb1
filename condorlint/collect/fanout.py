"""Collects many hosts at once, and makes of each failure a Host that says why."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from condorlint.collect.live.host_reader import HostReader, unread_host
from condorlint.collect.live.script import Probe
from condorlint.collect.live.signatures import accepts_tokens, tokens_of, with_signatures
from condorlint.collect.options import MAX_REPLY_BYTES, CollectOptions
from condorlint.collect.tree.host import read_tree
from condorlint.model.facts import Token
from condorlint.model.host import Host
from condorlint.model.inventory import Target
from condorlint.storage import read_snapshot
from condorlint.transport.attempts import Transport, is_shortage
from condorlint.transport.base import ControllerBusy, Limits, Output, ScriptFor, TransportError
from condorlint.transport.local import LocalTransport
from condorlint.transport.ssh import SshTransport
from condorlint.transport.winrm import WinRmTransport

Result = TypeVar("Result")
# Called with the number of hosts done and the total.
Progress = Callable[[int, int], None]


class Collector:
    """The connections and shared state of one run."""

    def __init__(self, options: CollectOptions) -> None:
        self.options = options
        self.reader = HostReader()
        self._transports: dict[str, Transport] = {
            "ssh": SshTransport(),
            "winrm": WinRmTransport(),
            "local": LocalTransport(),
        }
        self._recordings: dict[Path, dict[str, Host]] = {}
        self._stopped = threading.Event()

    def collect(self, targets: Sequence[Target], progress: Progress | None = None) -> list[Host]:
        for path in {target.snapshot for target in targets if target.connection == "recorded"}:
            if path is not None and path not in self._recordings:
                self._recordings[path] = {host.name: host for host in read_snapshot(path).hosts}
        hosts = self.each(targets, lambda target: self.host(target, self.probe), progress)
        tokens = tokens_of(hosts)
        by_name = {host.name: host for host in hosts}
        servers = [target for target in targets if accepts_tokens(by_name[target.name])]
        signed = self.each(servers, lambda target: self.signed(target, by_name[target.name], tokens, {}))
        by_name.update((host.name, host) for host in signed)
        return [by_name[host.name] for host in hosts]

    def signed(
        self, target: Target, host: Host, tokens: Sequence[Token], brought: Mapping[str, bytes]
    ) -> Host:
        """The host, with the signatures that its keys give these tokens."""
        if target.connection == "recorded":
            return host
        return with_signatures(host, tokens, partial(self.run, target), self.options, brought)

    def each(
        self, targets: Iterable[Target], work: Callable[[Target], Result], progress: Progress | None = None
    ) -> list[Result]:
        """Return the results in order, working in parallel until an interrupt ends every connection."""
        with ThreadPoolExecutor(self.options.jobs, thread_name_prefix="condorlint") as workers:
            try:
                futures = [workers.submit(self._patiently, partial(work, target)) for target in targets]
                finished: list[object] = []
                for future in futures:
                    future.add_done_callback(finished.append)
                pending = futures[::-1]
                while pending:
                    # A wait without a limit cannot be interrupted on Windows.
                    if wait(pending[-1:], timeout=0.2).done:
                        pending.pop()
                    if progress is not None:
                        progress(len(finished), len(futures))
                return [future.result() for future in futures]
            except BaseException:
                workers.shutdown(wait=False, cancel_futures=True)
                self._stopped.set()
                for transport in self._transports.values():
                    transport.abort()
                raise

    def probe(self, target: Target, probe: Probe) -> Host:
        try:
            return self.reader.read(target, probe, self.run(target, probe.script))
        except TransportError as error:
            return unread_host(target, str(error))

    def run(self, target: Target, script: ScriptFor) -> Output:
        limits = Limits(self.options.timeout, MAX_REPLY_BYTES)
        transport = self._transports.get(target.connection, self._transports["local"])
        return self._patiently(lambda: transport.run(target, script, limits))

    def _patiently(self, work: Callable[[], Result]) -> Result:
        """Return the work's result, and wait for other hosts while the controller is out of file descriptors."""
        give_up_at = time.monotonic() + 2 * self.options.timeout
        while True:
            try:
                return work()
            except (ControllerBusy, OSError) as error:
                # Reading a reply needs descriptors too: facts are loaded when they are first used.
                is_short = isinstance(error, ControllerBusy) or is_shortage(error)
                if not is_short or time.monotonic() > give_up_at or self._stopped.wait(0.25):
                    raise

    def host(self, target: Target, run: Callable[[Target, Probe], Host]) -> Host:
        """Return the host that `run` reads with the probe that suits the target's connection."""
        if target.connection == "recorded":
            return self._recorded(target)
        if target.connection == "collector":
            # `with_advertised` reads it once the central manager is known.
            return unread_host(target, "the collector was not asked for its ads")
        if target.connection == "files":
            return read_tree(target, self.options, run)
        return run(target, self.probe_for(target))

    def probe_for(self, target: Target) -> Probe:
        beside_root = target.connection == "local" and target.root_config
        folder = str(Path(beside_root).parent) if beside_root else None
        return Probe(self.options, target.condor_bin, target.root_config, folder)

    def _recorded(self, target: Target) -> Host:
        host = self._recordings.get(target.snapshot or Path(), {}).get(target.name)
        if host is None:
            return unread_host(target, f"the snapshot {target.snapshot} has no such host")
        return replace(host, pool=target.pool, groups=target.groups, os=target.os or host.os)
