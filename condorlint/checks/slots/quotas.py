"""Accounting groups that the negotiator ignores, starves or scales down."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator

from condorlint.analysis.assignments import used_names
from condorlint.checks import Marked, Problem, config_check
from condorlint.condor.knobs import knob
from condorlint.condor.values import as_flag, as_number
from condorlint.model.host import Host
from condorlint.model.report import Severity
from condorlint.model.settings import Config, Setting, plain_name

_QUOTA = re.compile(r"(?:NEGOTIATOR\.)?(GROUP_QUOTA_(?:DYNAMIC_)?(.+))")
# Thirds that are rounded up are no fault.
_MOST_OF_A_PARENT = 1.011


@config_check("group-quota-invalid", role="NEGOTIATOR")
def group_quota_invalid(host: Host) -> Iterator[Problem]:
    for daemon in host.daemons_of("NEGOTIATOR"):
        view = host.seen_by(daemon.name)
        if not view["GROUP_NAMES"].is_redacted:
            groups = {name.upper(): name for name in view["GROUP_NAMES"].items}
            yield from _listed_groups(view, groups)
            yield from _fractions(view, groups.values())
            if len(host.daemons_of("NEGOTIATOR")) == 1:
                yield from _unlisted_groups(host, view, groups)


def _listed_groups(view: Config, groups: dict[str, str]) -> Iterator[Problem]:
    listed = view["GROUP_NAMES"]
    counts = Counter(map(str.upper, listed.items))
    for key, name in groups.items():
        parent = name.rpartition(".")[0]
        faults = {}
        if counts[key] > 1:
            faults["is listed twice, and the negotiator ignores the second"] = "Remove or correct one."
        if parent and parent.upper() not in groups:
            faults[f"is ignored, because its parent {parent} is not listed"] = f"Add {parent} to GROUP_NAMES."
        elif 0 < (as_number(quota := view[f"GROUP_QUOTA_{name}"]) or 0) < 1:
            yield Problem(
                f"{quota.name} counts slots, so the group {name} is owed less than one.",
                blame=[quota],
                fix=f"For a share of the pool, write GROUP_QUOTA_DYNAMIC_{name}.",
            )
        elif not _has_share(view, name):
            fix = f"Set GROUP_QUOTA_{name} or GROUP_QUOTA_DYNAMIC_{name}, or let it accept surplus."
            faults["has no quota and accepts no surplus, so its jobs get no slots"] = fix
        for fault, fix in faults.items():
            yield Problem(f"The group {name} {fault}.", [Marked(listed, name)], fix=fix, subject=key)


def _has_share(view: Config, name: str) -> bool:
    if view[f"GROUP_QUOTA_{name}"] or view[f"GROUP_QUOTA_DYNAMIC_{name}"]:
        return True
    flags = (view[f"{flag}_{name}"] or view[flag] for flag in ("GROUP_ACCEPT_SURPLUS", "GROUP_AUTOREGROUP"))
    return any(as_flag(flag) is not False for flag in flags)


def _fractions(view: Config, groups: Collection[str]) -> Iterator[Problem]:
    siblings: dict[str, dict[Setting, float]] = {}
    for name in groups:
        quota = view[f"GROUP_QUOTA_DYNAMIC_{name}"]
        fraction = None if view[f"GROUP_QUOTA_{name}"] else as_number(quota)
        if fraction is not None and fraction > 1:
            yield Problem(
                f"{quota.name} is a fraction of the parent's slots, and above 1 it aborts the negotiator.",
                blame=[quota],
                severity=Severity.ERROR,
                fix=f"Write 0.25 for a quarter, or use GROUP_QUOTA_{name} for a number of slots.",
            )
        elif fraction:
            siblings.setdefault(name.rpartition(".")[0].lower(), {})[quota] = fraction
    for parent, quotas in siblings.items():
        if (total := sum(quotas.values())) > _MOST_OF_A_PARENT:
            yield Problem(
                f"The dynamic quotas {f'within {parent}' if parent else 'of the top groups'} add up to "
                f"{total:g}, so each group gets less than its stated share.",
                blame=list(quotas),
                fix="Make the fractions add up to at most 1.",
            )


def _unlisted_groups(host: Host, view: Config, groups: Collection[str]) -> Iterator[Problem]:
    for key, setting in view.configured.items():
        match = _QUOTA.fullmatch(key)
        if match and setting.raw and match[2] not in groups and plain_name(key) not in used_names(host):
            facts = knob(match[1])
            if facts is None or facts.pattern or facts.name.upper() != match[1]:
                yield Problem(
                    f"{setting.name} is for a group that GROUP_NAMES does not list, so it has no effect.",
                    blame=[setting],
                    context=[view["GROUP_NAMES"]],
                    fix="Add the group to GROUP_NAMES, or correct its name.",
                )
