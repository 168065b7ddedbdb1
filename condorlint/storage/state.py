"""The periodic report's memory, and its files: JSON with a kind and a format."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar, cast

from condorlint.model.changes import Difference
from condorlint.model.errors import InputError
from condorlint.model.notices import OpenFinding, Outage, ResolvedFinding, Tally
from condorlint.storage import format_1
from condorlint.storage.codecs import DECODING_ERRORS, Codecs
from condorlint.storage.format_1_secrets import redacted_difference, redacted_finding, redacted_outage
from condorlint.version import __version__

FORMAT = 2
MAX_RECORD_BYTES = 1024 * 1024 * 1024

Record = TypeVar("Record")

_KIND = "condorlint-state"
_YEAR_3000 = 32_503_680_000


@dataclass(frozen=True, slots=True)
class Kept:
    """A run that left a file, which is named by its number so that no text can become a path."""

    number: int
    time: float


@dataclass(frozen=True, slots=True)
class Waiting:
    """A finding about a stopped daemon that `--grace` still holds back."""

    rule: str
    host: str
    since: float


@dataclass(frozen=True)
class State:
    """What was known at the last run whose notice was delivered."""

    runs: int
    last_run: float
    reminded_at: float
    # The history is complete from then on.
    history_since: float
    # Of the key that marked the secrets in the last snapshot.
    key_id: str
    hosts: tuple[str, ...]
    findings: tuple[OpenFinding, ...]
    outages: Mapping[str, Outage]
    announced_waivers: tuple[str, ...]
    trend: tuple[Tally, ...]
    snapshots: tuple[Kept, ...]
    changes: tuple[Kept, ...]
    waiting: tuple[Waiting, ...] = ()
    resolved: tuple[ResolvedFinding, ...] = ()

    def __post_init__(self) -> None:
        kept = (*self.snapshots, *self.changes)
        if self.runs < 0 or not all(0 < each.number <= self.runs for each in kept):
            raise ValueError("its runs do not add up")
        times = (
            *(self.last_run, self.reminded_at, self.history_since, *(each.time for each in kept)),
            *(time for each in self.findings for time in each.since.values()),
            *(each.since for each in self.outages.values()),
            *(time for each in self.trend for time in (each.first, each.last)),
        )
        if not all(0 <= time < _YEAR_3000 for time in times):
            raise ValueError("it holds an impossible time")


BLANK = State(0, 0, 0, 0, "", (), (), {}, (), (), (), ())


def encode_record(record: object) -> bytes:
    header = {"kind": _KIND, "format": FORMAT, "written_by": __version__}
    content = Codecs().of(type(record)).encode(record)
    return json.dumps(header | {"content": content}, separators=(",", ":")).encode("ascii") + b"\n"


def read_record(path: Path, kind: type[Record]) -> Record:
    try:
        if not path.is_file() or path.stat().st_size > MAX_RECORD_BYTES:
            raise ValueError(f"it is missing, or no file of at most {MAX_RECORD_BYTES >> 20} MiB")
        data = json.loads(path.read_bytes())
        if data["kind"] != _KIND:
            raise ValueError("condorlint did not write it")
        if data["format"] > FORMAT:
            raise InputError(
                f"{path}: a newer condorlint wrote this state (format {data['format']}); upgrade. "
                "Nothing was changed."
            )
        record: Record = Codecs().of(kind).decode(data["content"])
        if data["format"] == 1 and isinstance(record, State):
            record = cast(Record, _migrated(record))
        if data["format"] == 1 and isinstance(record, Difference):
            record = cast(Record, redacted_difference(record))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except (*DECODING_ERRORS, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        raise damaged(f"{path}: the file is damaged ({cause[:200]})") from None
    return record


def _migrated(state: State) -> State:
    return replace(
        state,
        findings=tuple(
            redacted_finding(format_1.migrated_finding(each, state.outages)) for each in state.findings
        ),
        outages={
            host: redacted_outage(format_1.migrated_outage(outage)) for host, outage in state.outages.items()
        },
    )


def damaged(cause: str) -> InputError:
    return InputError(
        f"{cause}\nNothing was changed. Restore the state folder from a backup, or move it away to start anew."
    )
