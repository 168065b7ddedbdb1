"""The checks: one module or package a rule family. A check is a pure function, with no I/O and no clock."""

from condorlint.checks.problems import Marked, Observed, On, Place, Problem, Result, Unknown
from condorlint.checks.registry import ANY_RULE, Need, check, config_check, pool_check

__all__ = [
    "ANY_RULE",
    "Marked",
    "Need",
    "Observed",
    "On",
    "Place",
    "Problem",
    "Result",
    "Unknown",
    "check",
    "config_check",
    "pool_check",
]
