"""What has changed since the snapshot of `check --since`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from condorlint.analysis.advertised import comparable
from condorlint.analysis.hidden_changes import uncompared_secrets
from condorlint.checks import Evidence, Observed, On, Problem, Result, Unknown, pool_check
from condorlint.condor.comparison import Delta, Differ, is_significant
from condorlint.condor.versions import dotted
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import NOW_VS_EARLIER, Severity
from condorlint.model.settings import UNSET


@pool_check("changed-since", needs=Evidence.ADVERTISED)
def changed_since(pool: Pool) -> Iterator[Result]:
    if pool.earlier is None:
        return
    yield from _came_and_went(pool, pool.earlier)
    differ = Differ()
    # The differ gives the same object to hosts that changed alike.
    alike: dict[int, tuple[tuple[Delta, ...], list[Host]]] = {}
    for host in pool.hosts:
        before = pool.earlier.get(host.name)
        if before is None:
            continue
        if not before.has_values:
            yield Unknown("the earlier snapshot lacks the host's configuration", [host])
            continue
        if before.version and host.version and before.version != host.version:
            message = f"HTCondor was {dotted(before.version)}, and is now {dotted(host.version)}."
            yield Problem(message, hosts=[host], subject="version", drift=NOW_VS_EARLIER)
        if secrets := sorted(uncompared_secrets(before, host)):
            yield _not_compared(secrets, host)
        deltas = differ.compare(*comparable(before, host))
        alike.setdefault(id(deltas), (deltas, []))[1].append(host)
    for deltas, hosts in alike.values():
        yield from (_changed(each, deltas, hosts) for each in deltas if not each.via and not each.by_default)


def _came_and_went(pool: Pool, earlier: Mapping[str, Host]) -> Iterator[Problem]:
    now = {host.name: host for host in (*pool.hosts, *pool.unread)}
    added = [host for name, host in now.items() if name not in earlier]
    removed = [host for name, host in earlier.items() if name not in now and name not in pool.omitted]
    for subject, hosts, message in (
        ("added", added, "The earlier snapshot does not have these hosts in this pool."),
        ("removed", removed, "These hosts were in this pool in the earlier snapshot, and are not now."),
    ):
        if hosts:
            yield Problem(message, hosts=hosts, subject=subject, drift=NOW_VS_EARLIER)


def _not_compared(knobs: list[str], host: Host) -> Problem:
    return Problem(
        f"Not compared: {', '.join(knobs)}. These hold secrets, which may have changed.",
        hosts=[host],
        knobs=knobs,
        fix="Secrets compare only under one key: set CONDORLINT_DIGEST_KEY to the same text for both collections.",
        subject="secrets",
    )


def _changed(root: Delta, deltas: tuple[Delta, ...], hosts: list[Host]) -> Problem:
    reach = (root.knob, *(delta.knob for delta in deltas if delta.via == root.knob))
    weighty = next(filter(is_significant, reach), None)
    through = f", and {weighty} with it" if weighty not in (None, root.knob) else ""
    effect = " That bears on which jobs run, or on which hosts can work together." if weighty else ""
    old = root.old
    was = None if old.origin == UNSET else old.raw if old.expanded is None else old.expanded
    return Problem(
        f"{root.knob} has changed since the earlier snapshot{through}.{effect}",
        blame=[On(hosts, root.knob, root.view)],
        context=[Observed(root.knob, was, "earlier" if was is None else f"earlier, {old.origin}", hosts)],
        severity=Severity.WARNING if weighty else None,
        drift=NOW_VS_EARLIER,
    )
