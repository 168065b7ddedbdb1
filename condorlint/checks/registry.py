"""The decorators that make a function a check of a rule. A rule may have several checks."""

from __future__ import annotations

import importlib
import os
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Generic, TypeVar

from condorlint.checks.problems import Result
from condorlint.model.host import Host
from condorlint.model.pool import Pool

ANY_RULE = ("*",)
# A finding with this subject says that its knobs were not read as the daemons see them. All others give way.
MISREAD = "misread"
_FOLDER = os.path.dirname(__file__)
Subject = TypeVar("Subject", Host, Pool)


class Need(Enum):
    """The evidence without which a check is "not evaluated". Each level includes the one before."""

    # The host answered. Its configuration may not load, and some sources may be unread.
    SOURCES = auto()
    # All of its configuration was read and loads.
    CONFIG = auto()
    # It is a real host, so its hardware, files, system and daemons are its own.
    LIVE = auto()


class Scope(Enum):
    CONFIG = auto()
    HOST = auto()
    POOL = auto()


@dataclass(frozen=True)
class Check:
    rule: str
    scope: Scope
    function: Callable[[Any], Iterable[Result]]
    needs: Need
    role: str | None
    lint: bool
    yields_to: frozenset[str]


_CHECKS: list[Check] = []


class _Decorator(Generic[Subject]):
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def __call__(
        self,
        rule: str,
        *,
        needs: Need = Need.CONFIG,
        role: str | None = None,
        lint: bool = False,
        yields_to: Collection[str] = (),
    ) -> Callable[[Callable[[Subject], Iterable[Result]]], Callable[[Subject], Iterable[Result]]]:
        """`role` limits the check to hosts that list such a daemon. `lint` also runs it on loose files.

        Where a rule of `yields_to` reports the same knob on the same host, at least as severely, that is the
        cause, and this rule keeps quiet.
        """

        def register(
            function: Callable[[Subject], Iterable[Result]],
        ) -> Callable[[Subject], Iterable[Result]]:
            _CHECKS.append(Check(rule, self._scope, function, needs, role, lint, frozenset(yields_to)))
            return function

        return register


# Runs once for all hosts of equal version, OS, sources and configured values. It must not depend on
# anything else: no host name, hardware default, file fact, ad or clock.
config_check = _Decorator[Host](Scope.CONFIG)
# Runs for every host.
check = _Decorator[Host](Scope.HOST)
# Runs once a pool. `Pool.hosts` has only the hosts that meet `needs`.
pool_check = _Decorator[Pool](Scope.POOL)


def load_checks() -> list[Check]:
    for name, _ in _modules(_FOLDER, "condorlint.checks"):
        importlib.import_module(name)
    return _in_order(_CHECKS)


def _in_order(checks: Iterable[Check]) -> list[Check]:
    return sorted(checks, key=lambda each: (each.rule, each.function.__module__, each.function.__name__))


def _modules(folder: str, package: str) -> Iterable[tuple[str, str]]:
    for entry in sorted(os.listdir(folder)):
        stem, path = entry.removesuffix(".py"), os.path.join(folder, entry)
        if stem.isidentifier() and not stem.startswith("__"):
            name = f"{package}.{stem}"
            yield from _modules(path, name) if os.path.isdir(path) else [(name, path)] * (stem != entry)
