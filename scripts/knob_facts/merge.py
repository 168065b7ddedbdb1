"""Folds the scans of several releases, and what is already known, into the rows of the fact files."""

from __future__ import annotations

import json
from collections.abc import Iterable

from .reads import number
from .scan import SHARED, Scan
from .trees import Series

Row = dict[str, str]
Rows = dict[str, Row]
KNOB_COLUMNS = (
    "name",
    "kind",
    "minimum",
    "maximum",
    "first",
    "last",
    "read_by",
    "flags",
    "default",
    "windows",
)
TEMPLATE_COLUMNS = ("name", "first", "last", "daemons", "sets", "refers_to")
ATTRIBUTE_COLUMNS = ("name", "ads")
SERIES_COLUMNS = ("name",)
_LASTING_DAEMONS = ("MASTER", "COLLECTOR", "NEGOTIATOR", "SCHEDD", "STARTD", "CREDD")
_NUMBERS = ("integer", "long", "real")


def dotted(version: Iterable[int]) -> str:
    return ".".join(map(str, version))


def series_of(text: str) -> Series:
    major, minor = text.split(".")[:2]
    return int(major), int(minor)


def _span(seen: list[Series], old: Row | None) -> Row:
    seen = seen + ([series_of(old["first"]), series_of(old["last"])] if old else [])
    return {"first": dotted(min(seen)), "last": dotted(max(seen))}


def kind_of(kinds: set[str]) -> str:
    """A strict kind only where every reader agrees."""
    kinds = kinds - {"tested"}
    if len(kinds) == 1:
        return kinds.pop()
    if kinds == {"boolean", "lenient-boolean"}:
        return "lenient-boolean"
    if kinds and kinds <= set(_NUMBERS):
        return max(kinds, key=_NUMBERS.index)
    return next((kind for kind in ("list", "path", "text", "expression") if kind in kinds), "text")


def _limits(key: str, scans: list[Scan], old: Row | None) -> Row:
    """The widest of all releases and call sites. An entry in the table overrides the call's own limits."""
    limits = [(number(old["minimum"]), number(old["maximum"]))] if old else []
    for scan in scans:
        if key in scan.entries and key in scan.reads:
            low, _, high = scan.entries[key].get("range", "").partition(",")
            limits.append((number(low), number(high)))
        else:
            limits += [(r.minimum, r.maximum) for r in scan.reads.get(key, ()) if r.kind in _NUMBERS]
    lows = [low for low, _ in limits if low is not None]
    highs = [high for _, high in limits if high is not None]
    return {
        "minimum": str(min(lows)) if limits and len(lows) == len(limits) else "",
        "maximum": str(max(highs)) if limits and len(highs) == len(limits) else "",
    }


def _knob(key: str, scans: list[Scan], old: Row | None) -> Row:
    having = [scan for scan in scans if scan.has(key)]
    span = _span([scan.release.series for scan in having], old)
    entry = having[-1].entries.get(key, {})
    kinds = {read.kind for scan in scans for read in scan.reads.get(key, ())}
    kind = kind_of(kinds | ({old["kind"]} if old else set()))
    readers = {reader for scan in scans for reader in scan.readers.get(key, ())}
    if readers:
        # A daemon may build the names that start with its own, as the startd does STARTD_CRON_JOBLIST.
        readers.update(daemon for daemon in _LASTING_DAEMONS if key.startswith(f"{daemon}_"))
    if old:
        readers.update(old["read_by"].split() or [SHARED])
    flags = {
        "detected": any(key in scan.detected for scan in scans),
        "restart": entry.get("restart") == "true",
    }
    row = {
        "name": next((scan.names[key] for scan in reversed(scans) if key in scan.names), key),
        "kind": "path" if kind == "text" and entry.get("type") == "path" else kind,
        "read_by": "" if SHARED in readers else " ".join(sorted(readers)),
        "flags": " ".join(flag for flag, raised in flags.items() if raised),
        # A `macro` entry's real default is chosen at compile time.
        "default": _encoded(None if "macro" in entry else entry.get("default")),
        "windows": _encoded(entry.get("win32_default")),
    }
    if old and having[-1].release.series < series_of(old["last"]):
        row.update({column: old[column] for column in ("name", "flags", "default", "windows")})
    return row | span | (_limits(key, scans, old) if kind in _NUMBERS else {})


def _encoded(default: str | None) -> str:
    return "" if default is None else json.dumps(default)


def _is_knob(name: str) -> bool:
    """The manual marks up the keys of other files, and stand-ins, as it does knobs."""
    return not name.islower() and "_xxx_" not in name


def knobs(scans: list[Scan], known: Rows) -> Rows:
    keys = {key for scan in scans for key, name in scan.names.items() if _is_knob(name)}
    keys |= {key for key in known if any(scan.has(key) for scan in scans)}
    return known | {key: _knob(key, scans, known.get(key)) for key in keys}


def templates(scans: list[Scan], known: Rows) -> Rows:
    rows = dict(known)
    for scan in scans:
        for key, facts in scan.templates.items():
            old = rows.get(key, {})
            daemons = ("= " if facts.replaces_daemons else "") + " ".join(facts.daemons)
            span = _span([scan.release.series], old)
            rows[key] = span | {
                "name": facts.name,
                "daemons": daemons if series_of(span["last"]) == scan.release.series else old["daemons"],
                "sets": _union(old.get("sets", ""), facts.sets),
                "refers_to": _union(old.get("refers_to", ""), facts.refers_to),
            }
    return rows


def attributes(scans: list[Scan], known: Rows) -> Rows:
    rows = dict(known)
    for scan in scans:
        for key, (name, ads) in scan.attributes.items():
            rows[key] = {"name": name, "ads": _union(rows.get(key, {}).get("ads", ""), ads)}
    return rows


def series(scans: list[Scan], known: Rows) -> Rows:
    names = {dotted(scan.release.series) for scan in scans}
    return known | {name: {"name": name} for name in names}


def _union(words: str, more: set[str]) -> str:
    return " ".join(sorted(more.union(words.split())))
