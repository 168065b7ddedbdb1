"""Expressions that a release reads differently."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from condorlint.analysis.assignments import defined_names
from condorlint.checks import Marked, Problem
from condorlint.checks.versions.crossing import upgrade_check
from condorlint.condor.classad import UNITS_REMOVED_IN, attributes, tree_of, walk
from condorlint.condor.classad.nodes import Literal
from condorlint.condor.knobs import Kind, knob
from condorlint.condor.macro_chain import macro_chain
from condorlint.condor.slots import PARTITIONABLE_BY_DEFAULT_SINCE, slot_layout
from condorlint.condor.source.macros import scan
from condorlint.condor.values import as_flag
from condorlint.model.host import Basis, Host
from condorlint.model.report import Severity
from condorlint.model.settings import Config, Setting, plain_name, split_list

_BEFORE_UNITS_WENT = (23, 0, 0)
_MAY_HAVE_UNIT = re.compile(r"[0-9][BKMGT]\b", re.IGNORECASE)
# These have a parser of their own, which still takes units.
_TAKES_UNITS = re.compile(
    r"MAX_(?!.*HISTORY).*_LOG|.*_PERIOD|.*_TIMESPANS|FILE_TRANSFER_DISK_LOAD_THROTTLE.*|SLOT_TYPE_[0-9]+"
    r"|JOB_DEFAULT_REQUEST(MEMORY|DISK)"
)
_ATTRIBUTE_LISTS = ("STARTD_ATTRS", "SCHEDD_ATTRS", "MASTER_ATTRS", "SUBMIT_ATTRS")

_DESKTOP_MACROS_REMOVED_IN = (10, 4, 0)
_DESKTOP_MACROS = frozenset(
    """ACTIVATIONTIMER CONSOLEBUSY CPUBUSY CPUIDLE JUSTCPU KEYBOARDBUSY KEYBOARDNOTBUSY LASTCKPT MACHINEBUSY
    NONCONDORLOADAVG""".split()
)
_DESKTOP_TEMPLATE = re.compile(
    r"^[ \t]*use[ \t].*(POLICY_EXPR_FRAGMENTS|DESKTOP)", re.IGNORECASE | re.MULTILINE
)
# Compared with something other than 0 or a time, and not subtracted from one.
_BUSY_DURATION = re.compile(
    r"(-[\s(]{0,9}(?:MY\.)?)?\b(CpuBusyTime)[\s)]{0,9}[<>]=?[\s(]{0,9}(?=[1-9]|\$\()", re.IGNORECASE
)


def expression_settings(host: Host, hint: re.Pattern[str]) -> Iterator[tuple[Config, Setting]]:
    """The configured settings that hold `hint`, and that HTCondor parses as ClassAd expressions."""
    for view, setting in host.configured():
        if setting.expanded and hint.search(setting.expanded) and not setting.is_redacted:
            facts, name = knob(setting.name), plain_name(setting.name)
            typed = facts and (facts.kind is Kind.EXPRESSION or facts.kind.is_number or facts.kind.is_boolean)
            lists = (split_list((view[each].expanded or "").upper()) for each in _ATTRIBUTE_LISTS)
            if typed or any(name in members for members in lists):
                yield view, setting


@upgrade_check("upgrade-unit-suffix", UNITS_REMOVED_IN, lint=True)
def unit_suffix(host: Host, crossed: bool) -> Iterator[Problem]:
    users: dict[tuple[Setting, str, str], list[str]] = {}
    for view, setting in expression_settings(host, _MAY_HAVE_UNIT):
        name = plain_name(setting.name)
        literal = None if _TAKES_UNITS.fullmatch(name) else _first_with_unit(setting.value)
        if literal is not None:
            text = setting.value[literal.start : literal.end]
            root = macro_chain(view, setting, text)[-1]
            users.setdefault((root, text, f"{literal.value:.0f}"), []).append(setting.name)
    effect = "no longer parses" if crossed else "stops parsing at the upgrade"
    for (root, text, number), knobs in users.items():
        yield Problem(
            f"HTCondor 23.9.6 dropped unit suffixes, so {text} in {', '.join(knobs)} {effect}: "
            "a daemon that reads it aborts or goes without it.",
            blame=[Marked(root, text)],
            knobs=knobs,
            fix=f"Write the number out. {text} stood for {number}; check that against the unit of what it is "
            "compared with, since memory is in MB and disk in KB.",
        )


def _first_with_unit(text: str) -> Literal | None:
    tree = tree_of(text, _BEFORE_UNITS_WENT)
    nodes = walk(tree) if tree else ()
    return next((node for node in nodes if isinstance(node, Literal) and node.unit), None)


@upgrade_check("upgrade-desktop-macros", _DESKTOP_MACROS_REMOVED_IN, role="STARTD")
def desktop_macros(host: Host, crossed: bool) -> Iterator[Problem]:
    view = host.seen_by("STARTD")
    for setting in view.configured.values():
        if not _may_use_desktop_macro(setting.raw) or not setting.is_site_written:
            continue
        used = [each for each in scan(setting.raw) if each.kind == "macro" and each.default is None]
        lost = {
            each.name: None
            for each in used
            if each.name.upper() in _DESKTOP_MACROS and not _is_defined(host, view, each.name, crossed)
        }
        if lost:
            yield Problem(
                f"From 10.4.0 HTCondor does not define {', '.join(lost)}, so {setting.name} "
                f"{'has' if crossed else 'will have'} a gap that breaks it or changes its meaning.",
                blame=[Marked(setting, next(iter(lost)))],
                knobs=list(lost),
                fix="Add `use FEATURE : POLICY_EXPR_FRAGMENTS` above it, or define the macro yourself.",
            )
        if misuse := next((match for match in _BUSY_DURATION.finditer(setting.raw) if not match[1]), None):
            yield Problem(
                f"From 10.4.0 CpuBusyTime is a time stamp, and {setting.name} compares it with a duration: "
                "the policy no longer waits for the CPU to have been busy that long.",
                blame=[Marked(setting, misuse[2])],
                fix="Use $(CpuBusyTimer), which `use FEATURE : POLICY_EXPR_FRAGMENTS` defines.",
                subject="CpuBusyTime",
            )


@lru_cache(maxsize=4096)
def _may_use_desktop_macro(raw: str) -> bool:
    return any(name in raw.upper() for name in _DESKTOP_MACROS)


def _is_defined(host: Host, view: Config, name: str, crossed: bool) -> bool:
    if crossed or view[name].is_configured:
        return name in view
    # HTCondor reports a value that equals its default as the default, wherever it was set.
    texts = (source.text or "" for source in host.sources)
    return name.upper() in defined_names(host) or any(map(_DESKTOP_TEMPLATE.search, texts))


@upgrade_check("upgrade-startd-rank", PARTITIONABLE_BY_DEFAULT_SINCE, role="STARTD")
def startd_rank(host: Host, crossed: bool) -> Iterator[Problem]:
    # A config tree has the version of the tools that evaluated it, and was never upgraded.
    if crossed and host.basis is not Basis.LIVE:
        return
    view = host.seen_by("STARTD")
    rank = view["RANK"]
    tree = tree_of(rank.value, host.version) if rank.is_configured and not rank.is_redacted else None
    if tree is None or not attributes(tree):
        return
    chosen = as_flag(view["SLOT_TYPE_0_PARTITIONABLE"]) if view["SLOT_TYPE_0_PARTITIONABLE"] else None
    if chosen is None and not slot_layout(view, host.version).types[0].number:
        yield Problem(
            f"From 23.0 a host without slot types {'has' if crossed else 'gets'} one partitionable slot "
            "instead of a static slot a core, so a job that RANK prefers may wait rather than preempt others.",
            blame=[rank],
            # After the change, this is also how a pool that was set up on 23.0 or later looks.
            severity=Severity.INFO if crossed else Severity.WARNING,
        )
