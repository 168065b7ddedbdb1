"""What a run could not read or judge, grouped as every format shows it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from condorlint.model.report import Incomplete, NotEvaluated


def hosts_by_reason(entries: Iterable[Incomplete]) -> list[tuple[str, tuple[str, ...]]]:
    hosts: dict[str, list[str]] = {}
    for entry in entries:
        hosts.setdefault(entry.reason, []).append(entry.host)
    return [(reason, tuple(names)) for reason, names in hosts.items()]


def rules_by_lack(entries: Iterable[NotEvaluated]) -> list[tuple[Sequence[str], str, list[str]]]:
    rules: dict[tuple[Sequence[str], str], list[str]] = {}
    for entry in entries:
        rules.setdefault((entry.hosts, entry.reason), []).append(entry.rule)
    return [(hosts, reason, ids) for (hosts, reason), ids in rules.items()]
