"""The decorators with which a function declares itself a check of a rule."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Any, Generic, TypeVar

from condorlint.checks.problems import Result
from condorlint.model.evidence import Evidence
from condorlint.model.host import Host
from condorlint.model.pool import Pool

Subject = TypeVar("Subject", Host, Pool)


class Stage(IntEnum):
    """Where a rule finds its fault, in the order in which faults lead to each other."""

    # Outside that order: it neither explains a fault of another stage, nor follows from one.
    OWN_CAUSE = auto()
    TEXT = auto()
    VALUE = auto()
    BEHAVIOUR = auto()
    OUTCOME = auto()
    SYMPTOM = auto()
    DIFFERENCE = auto()


class Scope(Enum):
    CONFIG = auto()
    HOST = auto()
    POOL = auto()


@dataclass(frozen=True)
class Check:
    """A function that finds one rule's problems, and what the engine must know to run it."""

    rule: str
    scope: Scope
    function: Callable[[Any], Iterable[Result]]
    # Only hosts that list such a daemon are checked.
    role: str | None = None
    # Where this is missing, the rule is not evaluated.
    needs: Evidence = Evidence.CONFIG
    # What else the function reads where it is there.
    uses: Evidence = Evidence.NONE
    # `condorlint lint` runs it too.
    lint: bool = False


class _Decorator(Generic[Subject]):
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def __call__(
        self,
        rule: str,
        *,
        role: str | None = None,
        needs: Evidence = Evidence.CONFIG,
        uses: Evidence = Evidence.NONE,
        lint: bool = False,
    ) -> Callable[[Callable[[Subject], Iterable[Result]]], Check]:
        return lambda function: Check(rule, self._scope, function, role, needs, uses, lint)


# Runs once for all hosts of equal version, OS, sources and configured values. It must not depend on
# anything else: no host name, hardware default, file fact, ad or clock.
config_check = _Decorator[Host](Scope.CONFIG)
# Runs for every host.
check = _Decorator[Host](Scope.HOST)
# Runs once a pool. `Pool.hosts` has only the hosts that meet `needs`.
pool_check = _Decorator[Pool](Scope.POOL)
