"""From a reply to the state, running values and ads of each daemon."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from condorlint.collect.live.logs import were_all_turned_off, with_logs
from condorlint.collect.live.queue import Answer, queue_gap, read_jobs
from condorlint.collect.live.reply import Reply
from condorlint.condor.ad_text import parse_ads
from condorlint.condor.dump import parse_answers
from condorlint.condor.schedd_queries import SMALL_QUEUE
from condorlint.condor.secrets.redaction import Redactor
from condorlint.condor.versions import version_in
from condorlint.model.ads import Ad
from condorlint.model.facts import Daemon, DaemonState, FileFact, FileKind
from condorlint.model.gaps import Gap, GapKind
from condorlint.model.settings import Setting

_STATES_BY_MASTER = {
    "Alive": DaemonState.RUNNING,
    "Startup": DaemonState.RUNNING,
    "Hung": DaemonState.RUNNING,
    "Hold": DaemonState.HELD,
}
_QUERIES = {
    "running": (GapKind.RUNNING_VALUES, "values"),
    "ads": (GapKind.ADS, "ads"),
    "pool_ads": (GapKind.POOL_ADS, "pool's ads"),
}
_MAY_REFUSE = "; it may be gone, or may refuse READ to this account (its log says which)"
_parse_answers = lru_cache(maxsize=1024)(parse_answers)


class AddressFile(NamedTuple):
    """`address` comes from the master where the file does not give it."""

    path: str
    banner: str
    address: str


def address_file(reply: Reply, name: str) -> AddressFile:
    frame = reply.first("address", name)
    path, banner, address, *_ = [*(frame.text if frame else "").split("\n"), "", ""]
    return AddressFile(path, banner, address.strip())


def listed_daemons(reply: Reply) -> dict[str, Daemon]:
    daemons = {}
    for frame in reply.every("daemon"):
        name, subsystem, local_name, *_ = [*frame.argument.split(), "", "", ""]
        daemons[name] = Daemon(name, name if subsystem in ("-", "") else subsystem, local_name or None)
    return daemons


def running_values(reply: Reply, name: str) -> dict[str, Setting]:
    values: dict[str, Setting] = {}
    for frame in reply.every("running", name):
        values.update(_parse_answers(frame.text, frame.errors))
    return values if values.get("REAL_UID") else {}


class DaemonReader:
    def __init__(self, reply: Reply, files: Mapping[str, FileFact], redactor: Redactor, queue: bool) -> None:
        self._reply = reply
        self._files = files
        self._redactor = redactor
        schedds = (name for name, daemon in listed_daemons(reply).items() if daemon.subsystem == "SCHEDD")
        self._queues = {name: read_jobs(reply, name, [SMALL_QUEUE]) for name in schedds if queue}
        who = reply.first("who")
        self._master_says = Ad(next(parse_ads(who.text), {}) if who and not who.status else {})

    def read(self, daemon: Daemon, values: dict[str, Setting]) -> Daemon:
        _, banner, address = address_file(self._reply, daemon.name)
        names = self._reply.first("attributes", daemon.name)
        queue = self._queues.get(daemon.name, Answer(None))
        return replace(
            with_logs(daemon, self._reply, self._redactor),
            state=DaemonState.ANSWERING if values else self._state_of_silent(daemon.name),
            address=address or None,
            version=version_in(banner) if values else None,
            settings=self._redactor.table(values),
            ads=self._ads("ads", daemon.name),
            attribute_names=_attribute_names(names.text if names else ""),
            plain_values=self._redactor.ad(next(parse_ads(names.text), {})) if names else None,
            pool_ads=self._ads("pool_ads", daemon.name),
            jobs=None if queue.ads is None else tuple(self._redactor.ad(job) for job in queue.ads),
            jobs_truncated=bool(queue.ads and queue.lack),
        )

    def gaps(self, daemon: Daemon) -> Iterator[Gap]:
        title = daemon.name.lower()
        if daemon.state is DaemonState.ANSWERING:
            for kind, (lacking, what) in _QUERIES.items():
                for frame in self._reply.every(kind, daemon.name):
                    # An undefined knob makes condor_config_val exit with 1.
                    harmless = kind == "running" and frame.status == 1 and "Can't " not in frame.errors
                    if frame.status and not harmless:
                        yield Gap(
                            lacking, f"the {title} did not give its {what}: {frame.complaint}", daemon.name
                        )
            if (queue := self._queues.get(daemon.name)) and queue.lack:
                yield queue_gap(daemon, "all of its job queue" if queue.ads else "its job queue", queue.lack)
        elif daemon.state is DaemonState.UNKNOWN and self._reply.first("address", daemon.name):
            attempt = self._reply.first("running", daemon.name)
            if attempt is not None:
                hint = _MAY_REFUSE if "Can't " in attempt.complaint else ""
                reason = f"the {title} did not answer: {attempt.complaint}{hint}"
            else:
                file = address_file(self._reply, daemon.name).path or "address file"
                reason = (
                    f"the {title} could not be asked: its address is not to be had from {file} or the master"
                )
            yield Gap(GapKind.SILENT_DAEMON, reason, daemon.name)

    def _state_of_silent(self, name: str) -> DaemonState:
        if self._master_says.text("MASTER") == "Alive":
            state = _STATES_BY_MASTER.get(self._master_says.text(name) or "", DaemonState.STOPPED)
            if state is DaemonState.STOPPED and were_all_turned_off(self._reply):
                return DaemonState.HELD
            was_asked = self._reply.first("address", name) is not None
            return DaemonState.UNKNOWN if was_asked and state is DaemonState.RUNNING else state
        path, _, address = address_file(self._reply, name)
        if address:
            return DaemonState.STOPPED if self._no_daemon_process() else DaemonState.UNKNOWN
        if name == "MASTER":
            gone = path in self._files and self._files[path].kind is FileKind.MISSING
            return DaemonState.STOPPED if gone else DaemonState.UNKNOWN
        master_answered = bool(running_values(self._reply, "MASTER"))
        return DaemonState.UNKNOWN if master_answered else self._state_of_silent("MASTER")

    def _no_daemon_process(self) -> bool:
        """The frame has HTCondor's processes, then the count of all, then a mark if others' are hidden."""
        frame = self._reply.first("processes")
        return (
            frame is not None and len(frame.lines) == 1 and frame.lines[0].isdigit() and frame.lines != ["0"]
        )

    def _ads(self, kind: str, name: str) -> tuple[Ad, ...] | None:
        frame = self._reply.first(kind, name)
        if frame is None or frame.status:
            return None
        return tuple(self._redactor.ad(ad, foreign=kind == "pool_ads") for ad in parse_ads(frame.text))


@lru_cache(maxsize=256)
def _attribute_names(text: str) -> frozenset[str]:
    return frozenset(line.split()[0] for line in text.lower().splitlines() if line.strip())
