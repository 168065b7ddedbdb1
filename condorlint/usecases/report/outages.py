"""Follow unread hosts from run to run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from condorlint.model.notices import Outage
from condorlint.model.pool import Snapshot
from condorlint.model.report import Incomplete, Report

_WHOLLY = "wholly"
_MOST_KINDS = 64


@dataclass
class OutageNews:
    open: dict[str, Outage] = field(default_factory=dict)
    unread: list[Incomplete] = field(default_factory=list)
    back: list[str] = field(default_factory=list)


def follow_outages(
    earlier: Mapping[str, Outage], report: Report, snapshot: Snapshot, now: float, grace: float
) -> OutageNews:
    """Return the outages, announcing each kind of trouble once, when it has lasted `grace` seconds."""
    reasons: dict[str, list[str]] = {}
    for entry in report.incomplete:
        reasons.setdefault(entry.host, []).append(entry.reason)
    news = OutageNews({name: outage for name, outage in earlier.items() if name in snapshot.omitted})
    for host in snapshot.hosts:
        outage = earlier.get(host.name, Outage(now, ()))
        if host.name not in reasons:
            news.back += [host.name] if outage.announced else []
            continue
        kinds = [_WHOLLY] if host.failure else [gap.key for gap in host.gaps]
        announced = outage.announced
        if _WHOLLY in announced and not host.failure:
            news.back.append(host.name)
            announced = tuple(kind for kind in announced if kind != _WHOLLY)
        untold_since = None if set(kinds) <= set(announced) else outage.untold_since or now
        if untold_since is not None and (not grace or now - untold_since >= grace):
            untold_since = None
            news.unread += (Incomplete(host.name, reason) for reason in reasons[host.name])
            announced = tuple(dict.fromkeys((*kinds, *announced)))[: len(kinds) + _MOST_KINDS]
        news.open[host.name] = Outage(outage.since, tuple(reasons[host.name]), announced, untold_since)
    return news
