"""The most that an accounting group can get while no other group wants anything."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.rehearsal.ads import DaemonConfig
from condorlint.analysis.rehearsal.verdicts import Outcome, Stage, Verdict
from condorlint.model.settings import Setting

_ROOT = ""
# Stands for a size that is not known, so that only a quota of nothing starves a group.
_LARGE_POOL = 1e9


class Quotas:
    """A negotiator's tree of groups, by lower-case name."""

    def __init__(self, negotiator: DaemonConfig, pool_size: float | None) -> None:
        self._negotiator = negotiator
        self._size = _LARGE_POOL if pool_size is None else pool_size
        self.groups: dict[str, str] = {}
        for name in sorted(negotiator.items("GROUP_NAMES"), key=str.lower):
            if _parent(name.lower()) in (_ROOT, *self.groups):
                self.groups.setdefault(name.lower(), name)

    def starves(self, wanted: str) -> Verdict | None:
        """The verdict on a job of a group that cannot get one whole slot."""
        group = wanted.lower()
        while group != _ROOT and group not in self.groups:
            group = _parent(group)
        if group == _ROOT or self._may("AUTOREGROUP", group):
            return None
        # A group that accepts surplus can have all that its parent gets.
        while group != _ROOT:
            if not self._may("ACCEPT_SURPLUS", group) and (quota := self._quota(group)) < 1:
                return self._verdict(group, quota)
            group = _parent(group)
        return None

    def too_small(self) -> Iterator[Verdict]:
        """A verdict on each group without subgroups whose share is more than nothing, but never a whole slot."""
        parents = set(map(_parent, self.groups))
        for group in self.groups:
            if group not in parents and self._quota(group) > 0 and (verdict := self.starves(group)):
                yield verdict

    def _may(self, what: str, group: str) -> bool:
        return self._negotiator.flag(f"GROUP_{what}_{group}", f"GROUP_{what}") is not False

    def _static(self, group: str) -> Setting | None:
        return self._negotiator.setting(f"GROUP_QUOTA_{group}")

    def _dynamic(self, group: str) -> Setting | None:
        has_static = self._static(group) is not None
        return None if has_static else self._negotiator.setting(f"GROUP_QUOTA_DYNAMIC_{group}")

    def _siblings(self, group: str) -> list[str]:
        return [each for each in self.groups if _parent(each) == _parent(group)]

    def _quota(self, group: str) -> float:
        if group == _ROOT:
            return self._size
        static, dynamic, number = self._static(group), self._dynamic(group), self._negotiator.number
        whole = self._quota(_parent(group))
        if whole <= 0 or (static is None and dynamic is None):
            return 0
        stated = number(dynamic if static is None else static)
        if stated is None:
            return whole
        all_static = sum(number(self._static(each)) or 0 for each in self._siblings(group))
        all_dynamic = sum(number(self._dynamic(each)) or 0 for each in self._siblings(group))
        if static is None:
            return stated * max(whole - all_static, 0) / max(all_dynamic, 1)
        may_exceed = self._negotiator.flag("NEGOTIATOR_ALLOW_QUOTA_OVERSUBSCRIPTION") is not False
        return stated if may_exceed or all_static <= whole else stated * whole / all_static

    def _verdict(self, group: str, quota: float) -> Verdict:
        view, name = self._negotiator.view, self.groups[group]
        own = self._negotiator.setting(f"GROUP_QUOTA_{name}", f"GROUP_QUOTA_DYNAMIC_{name}")
        surplus = self._negotiator.setting(f"GROUP_ACCEPT_SURPLUS_{name}", "GROUP_ACCEPT_SURPLUS")
        # Static quotas are served first.
        rivals = [] if self._dynamic(group) is None else map(self._static, self._siblings(group))
        blamed = [view["GROUP_NAMES"] if own is None else own, *rivals, surplus]
        share = f"a quota of {quota:.2g} slots" if quota else "no quota" if own is None else "a quota of 0"
        return Verdict(
            Stage.NEGOTIATOR,
            Outcome.NEVER_MATCHES,
            f"the group {name} has {share} and accepts no surplus",
            self._negotiator.blame(*(each for each in blamed if each is not None)),
        )


def _parent(group: str) -> str:
    return group.rpartition(".")[0]
