"""The decorators that make a function a check of a rule. A rule may have several checks."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any, Generic, TypeVar

from condorlint.checks.problems import Result
from condorlint.model.host import Host
from condorlint.model.pool import Pool

ANY_RULE = ("*",)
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


def load_checks(families: Collection[str] | None = None) -> list[Check]:
    """All checks, or those of some family modules only, which is quicker."""
    for name in _modules(Path(__file__).parent, "condorlint.checks"):
        if families is None or name.split(".")[2] in families:
            importlib.import_module(name)
    return sorted(_CHECKS, key=lambda each: (each.rule, each.function.__module__, each.function.__name__))


def load_lint_checks() -> list[Check]:
    """Searching the modules' text is far quicker than importing them all."""
    folder = Path(__file__).parent
    for name in _modules(folder, "condorlint.checks"):
        file = folder.joinpath(*name.split(".")[2:]).with_suffix(".py")
        if not file.is_file() or b"lint=True" in file.read_bytes():
            importlib.import_module(name)
    return [each for each in load_checks(()) if each.lint]


def _modules(folder: Path, package: str) -> Iterable[str]:
    for module in pkgutil.iter_modules([str(folder)]):
        name = f"{package}.{module.name}"
        yield from _modules(folder / module.name, name) if module.ispkg else (name,)
