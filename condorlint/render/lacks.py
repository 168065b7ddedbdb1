"""What a run could not read or judge, grouped as every format shows it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from condorlint.model.report import Incomplete, NotEvaluated, Obstacle


def hosts_by_reason(entries: Iterable[Incomplete]) -> list[tuple[str, tuple[str, ...]]]:
    hosts: dict[str, list[str]] = {}
    for entry in entries:
        hosts.setdefault(entry.reason, []).append(entry.host)
    return [(reason, tuple(names)) for reason, names in hosts.items()]


def unseen(entries: Iterable[NotEvaluated]) -> list[NotEvaluated]:
    """Return the entries without those whose rule does not apply, which hide nothing."""
    return [entry for entry in entries if entry.obstacle is not Obstacle.DOES_NOT_APPLY]


def rules_by_lack(entries: Iterable[NotEvaluated]) -> list[tuple[Sequence[str], str, list[str]]]:
    rules: dict[tuple[Sequence[str], str], list[str]] = {}
    for entry in entries:
        rules.setdefault((entry.hosts, entry.reason), []).append(entry.rule)
    return [(hosts, reason, ids) for (hosts, reason), ids in rules.items()]
