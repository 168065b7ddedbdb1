"""Lists of cron jobs, transforms and policies that disagree with their definitions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from condorlint.analysis.assignments import WORD, all_lines, skipped_lines, used_names
from condorlint.analysis.knob_values import Value
from condorlint.analysis.tracing import written_at
from condorlint.checks import Citation, Marked, Observed, Problem, config_check
from condorlint.condor.knobs import knob
from condorlint.model.host import Host
from condorlint.model.report import Severity
from condorlint.model.settings import Config, Setting, plain_name
from condorlint.model.spelling import within


class _Family(NamedTuple):
    daemon: str
    listing: str
    prefix: str
    suffix: str
    noun: str
    # Another list that takes the same definitions.
    second_listing: str = ""

    def definition(self, view: Config, name: str) -> Setting:
        return view[f"{self.prefix}{name}{self.suffix}"]


_CRON = (
    _Family("STARTD", "STARTD_CRON_JOBLIST", "STARTD_CRON_", "_EXECUTABLE", "cron job"),
    _Family("SCHEDD", "SCHEDD_CRON_JOBLIST", "SCHEDD_CRON_", "_EXECUTABLE", "cron job"),
)
_FAMILIES = (
    *_CRON,
    _Family("SCHEDD", "JOB_TRANSFORM_NAMES", "JOB_TRANSFORM_", "", "transform"),
    _Family("SCHEDD", "SUBMIT_REQUIREMENT_NAMES", "SUBMIT_REQUIREMENT_", "", "requirement"),
    *(
        _Family("SCHEDD", f"SYSTEM_PERIODIC_{action}_NAMES", f"SYSTEM_PERIODIC_{action}_", "", "policy")
        for action in ("HOLD", "RELEASE", "REMOVE", "VACATE")
    ),
    _Family("JOB_ROUTER", "JOB_ROUTER_ROUTE_NAMES", "JOB_ROUTER_ROUTE_", "", "route"),
    _Family(
        "JOB_ROUTER",
        "JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES",
        "JOB_ROUTER_TRANSFORM_",
        "",
        "transform",
        "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES",
    ),
    _Family("JOB_ROUTER", "JOB_ROUTER_CREATE_IDTOKEN_NAMES", "JOB_ROUTER_CREATE_IDTOKEN_", "", "token"),
    _Family("SCHEDD", "SUBMIT_TEMPLATE_NAMES", "SUBMIT_TEMPLATE_", "", "template"),
    _Family("STARTD", "BENCHMARKS_JOBLIST", "BENCHMARKS_", "_EXECUTABLE", "benchmark"),
    _Family("STARTD", "DOCKER_MOUNT_VOLUMES", "DOCKER_VOLUME_DIR_", "", "volume"),
)
_DETAIL = re.compile(r"(?:.*_)?(?:REASON|SUBCODE|IS_WARNING|MOUNT_IF)|NAMES")
_HOOK_KEYWORD = re.compile(r"(?:(STARTER|SHADOW|STARTD|SLOT[0-9]+)_(?:DEFAULT_)?JOB|JOB_ROUTER)_HOOK_KEYWORD")
_RUNS_HOOKS = {None: "JOB_ROUTER", "SHADOW": "SCHEDD"}
_MOST_COMPARED = 20
_MODES = ("periodic", "waitforexit", "oneshot", "ondemand")
_PERIOD = re.compile(r"\+?([0-9]+)(?:[smh].*)?", re.IGNORECASE | re.DOTALL)


@config_check("named-list-incomplete", lint=True)
def named_list_incomplete(host: Host) -> Iterator[Problem]:
    for family in _FAMILIES:
        if not host.may_run(family.daemon):
            continue
        view = host.seen_by(family.daemon)
        listing = view[family.listing]
        if not host.is_fragment and listing.expanded is not None and not listing.is_redacted:
            yield from _mismatches(host, view, family)
        for name in listing.known_items if family in _CRON else ():
            if family.definition(view, name).raw:
                yield from _schedule(host, view, f"{family.prefix}{name}_", name)


def _mismatches(host: Host, view: Config, family: _Family) -> Iterator[Problem]:
    listings = [view[name] for name in (family.listing, family.second_listing) if name]
    listed = {name.upper(): (name, each) for each in listings for name in each.known_items}
    unlisted = {name: each for name, each in _definitions(host, view, family) if name not in listed}
    # Routes of the old syntax are named inside one knob.
    old_routes = family.noun == "route" and any(
        key.startswith("JOB_ROUTER_ENTRIES") for key in view.configured
    )
    for key, (name, listing) in () if old_routes else listed.items():
        definition = family.definition(view, name)
        is_stock = not listing.is_configured or name in (listing.default or "")
        if definition.raw.strip() or definition.is_configured or is_stock:
            continue
        near = next((other for other in islice(unlisted, _MOST_COMPARED) if within(key, other, 2)), None)
        blame = [*_entry(host, view, listing, name), definition]
        fix = f"Define {definition.name}, or take {name} off the list."
        if near:
            blame.append(misspelt := unlisted.pop(near))
            fix = f"Use one spelling in the list and in {misspelt.name}."
        message = f"{listing.name} lists {name}, but {definition.name} is not set, so that {family.noun} is skipped."
        yield Problem(message, blame, knobs=[listing.name], fix=fix)
    listing = listings[0]
    for setting in unlisted.values():
        name = setting.name.rpartition(".")[2][len(family.prefix) :][: -len(family.suffix) or None]
        may_be_meant = any(_is_left_off_on_purpose(host, each, name) for each in listings)
        if setting.origin.template:
            # It had listed its own member. An empty list is meant, and no job misses the monitor of GPUs.
            may_be_meant = not listed or "GPU" in name.upper()
        yield Problem(
            f"The {family.noun} {name} is defined, but {family.listing} does not list it, so it is never used.",
            blame=[setting],
            context=[Observed(listing.name, listing.value or None)],
            knobs=[setting.name, listing.name],
            severity=Severity.INFO if may_be_meant else None,
            fix=f"Add it: {family.listing} = $({family.listing}) {name}",
        )


def _is_left_off_on_purpose(host: Host, listing: Setting, name: str) -> bool:
    """Whether the site keeps the list, and no line has the name that a later one could have overwritten."""
    lines = [line for line in all_lines(host) if plain_name(line.name) == listing.name.upper()]
    return bool(lines) and not any(name.upper() in WORD.findall(line.value.upper()) for line in lines)


def _entry(host: Host, view: Config, listing: Setting, name: str) -> list[Citation]:
    """Where the name was put on the list, which a later line or a template may have extended."""
    match = re.search(rf"(?<![^,\s]){re.escape(name)}(?![^,\s])", listing.value)
    value = Value(view, listing, listing.value, None)
    place = written_at(host, value, match.start(), len(name)).place if match else None
    return [place, Observed(listing.name, listing.value)] if place else [Marked(listing, name)]


def _definitions(host: Host, view: Config, family: _Family) -> Iterator[tuple[str, Setting]]:
    """The definitions that nothing else uses, and that no skipped branch would list."""
    switched_off = {
        word
        for line in (all_lines(host) if skipped_lines(host) else ())
        if plain_name(line.name) in (family.listing, family.second_listing)
        and (line.file, line.assignment.line) in skipped_lines(host)
        for word in WORD.findall(line.value.upper())
    }
    for key, setting in (each for each in view.configured.items() if family.prefix in each[0]):
        key = plain_name(key)
        if not (key.startswith(family.prefix) and key.endswith(family.suffix) and setting.origin.is_file):
            continue
        name, facts = key.removeprefix(family.prefix).removesuffix(family.suffix), knob(key)
        if facts is None or not facts.pattern or _DETAIL.fullmatch(name) or key in used_names(host):
            continue
        in_effect = view[key] == setting and setting.raw.strip()
        if in_effect and name not in switched_off:
            yield name, setting


@config_check("named-list-incomplete")
def keyword_without_hooks(host: Host) -> Iterator[Problem]:
    settings = {plain_name(each.name): each for _, each in host.configured() if each.expanded}
    keywords = {each: match for name, each in settings.items() if (match := _HOOK_KEYWORD.fullmatch(name))}
    hooks = {
        name.rpartition("_HOOK_")[0]: each
        for name, each in (settings.items() if keywords else ())
        if (facts := knob(name)) and facts.pattern == "<any>_HOOK_<hook>"
    }
    unreached = sorted(hooks.keys() - {each.value.upper() for each in keywords})
    for setting, match in keywords.items():
        # A keyword such as NONE keeps jobs from choosing hooks of their own.
        is_meant = setting.value.upper() in (*hooks, "NONE", "FALSE", "UNDEFINED") or setting.is_redacted
        if unreached and not is_meant and host.runs(_RUNS_HOOKS.get(match[1], "STARTD")):
            yield Problem(
                f"No knob starts with {setting.value}_HOOK_, as {setting.name} asks, so no hook runs.",
                blame=[setting],
                context=[hooks[unreached[0]]],
                knobs=[setting.name, hooks[unreached[0]].name],
                fix=f"Write what stands before _HOOK_ in the hooks' names, such as {unreached[0]}.",
            )


def _schedule(host: Host, view: Config, prefix: str, name: str) -> Iterator[Problem]:
    mode, period = view[f"{prefix}MODE"], view[f"{prefix}PERIOD"]
    if mode.expanded is None or period.expanded is None:
        return
    kind, match = mode.value.lower() or "periodic", _PERIOD.fullmatch(period.value)
    may_be_set_elsewhere = host.is_fragment and (not period or (match and not mode))
    skipped = f"so the cron job {name} never runs."
    if kind not in _MODES:
        fix = "Write Periodic, WaitForExit, OneShot or OnDemand."
        yield Problem(f"{mode.name} is not a mode that HTCondor knows, {skipped}", blame=[mode], fix=fix)
    elif kind in ("oneshot", "ondemand") or may_be_set_elsewhere:
        return
    elif match is None or (kind == "periodic" and not match[1].strip("0")):
        yield Problem(
            f"{period.name} is {'not a valid period' if period else 'not set'}, {skipped}",
            blame=[period],
            context=[view[f"{prefix}EXECUTABLE"]],
            fix="Give a whole number above zero, with s, m or h right after it, such as 5m.",
        )
