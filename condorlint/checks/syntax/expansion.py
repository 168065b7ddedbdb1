"""Macros whose expansion hangs or ends the process."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from math import inf

from condorlint.analysis.reading import documents
from condorlint.checks import Evidence, Marked, Observed, Problem, config_check
from condorlint.checks.syntax.macro_functions import calls_in, refusal
from condorlint.condor.macro_chain import with_its_macros
from condorlint.condor.source.growth import first_to_exceed
from condorlint.condor.source.macros import Reference, find_cycles
from condorlint.condor.source.reader import Reader
from condorlint.condor.transforms import is_read_unexpanded
from condorlint.model.host import Basis, Host
from condorlint.model.remembering import remembered
from condorlint.model.settings import Config, Origin, Setting, plain_name

# HTCondor needs seconds for this many, and its time grows with their square.
_MOST_SUBSTITUTIONS = 250_000


@remembered
def _views(host: Host) -> list[Config]:
    """HTCondor's own views, or else one of what the text of the files says for certain."""
    if host.views:
        return list(host.views.values())
    table: dict[str, Setting] = {}
    for step in Reader(version=host.version).read_all(documents(host)).settings:
        if step.state == "taken":
            origin = Origin(step.path, step.statement.last_line)
            table[step.name.upper()] = Setting(step.name, step.raw, None, None, origin)
        elif step.state == "undecided":
            table.pop(step.name.upper(), None)
    return [Config({}, table, {})]


@config_check("macro-cycle", needs=Evidence.SOURCES, lint=True)
def macro_cycle(host: Host) -> Iterator[Problem]:
    reported: set[frozenset[str]] = set()
    for view in _with_prefixes(_views(host)):
        # HTCondor cannot have expanded a member of a loop.
        starts = (view[plain_name(key)] for key, each in view.configured.items() if each.expanded is None)
        reached: dict[str, Setting] = {}
        for start in starts:
            if plain_name(start.name) not in reached:
                macros = with_its_macros(view, start, reached, inf)
                reached.update((plain_name(each.name), each) for each in macros)
        for loop in find_cycles({name: each.raw for name, each in reached.items()}):
            settings = [reached[name] for name in loop]
            if frozenset(loop) not in reported and (len(loop) > 1 or "." not in settings[0].name):
                reported.add(frozenset(loop))
                yield _cycle(settings)


def _with_prefixes(views: list[Config]) -> list[Config]:
    """The views and one for each other prefix, since `STARTD.A` can close a loop for the startd alone."""
    prefixes = {key.partition(".")[0] for key in views[0].configured if "." in key}
    unseen = prefixes - {name for view in views for name in (view.subsystem, view.local_name)}
    return views + [views[0].as_seen_by(prefix) for prefix in sorted(unseen)[:50]]


def _cycle(loop: list[Setting]) -> Problem:
    names = [each.name for each in loop]
    path = " -> ".join([*names[:8], *["..."] * (len(names) > 8), names[0]])
    steps = pairwise([*loop, loop[0]][:21])
    return Problem(
        f"These macros refer to each other in a loop: {path}. A daemon or tool that looks one of them up "
        "hangs, and so does the look-up of any knob that uses them.",
        blame=[Marked(each, plain_name(after.name)) for each, after in steps],
    )


@config_check("macro-expansion-hangs", needs=Evidence.SOURCES, lint=True)
def macro_expansion_hangs(host: Host) -> Iterator[Problem]:
    blamed: dict[Setting, None] = {}
    for view in _with_prefixes(_views(host)):
        names = {plain_name(key) for key, each in view.configured.items() if "$" in each.raw}
        raw_by_name = {name: view[name].raw for name in sorted(names)}
        blamed.update((view[name], None) for name in first_to_exceed(raw_by_name, _MOST_SUBSTITUTIONS))
    for setting in blamed:
        yield Problem(
            f"{setting.name} takes more than {_MOST_SUBSTITUTIONS:,} substitutions to expand, because the macros "
            "behind it each use the next several times. A daemon or tool that looks it up, or a knob that uses "
            "it, stalls or hangs.",
            blame=[setting],
        )


@config_check("macro-expansion-aborts", needs=Evidence.SOURCES, lint=True)
def macro_expansion_aborts(host: Host) -> Iterator[Problem]:
    if host.views and host.basis is not Basis.LINT:
        yield from _seen_by_htcondor(host)
        return
    view = _views(host)[0]
    whole = bool(host.views) and not host.is_fragment
    for setting in view.configured.values():
        for call in () if is_read_unexpanded(setting) else calls_in(setting):
            own = view.as_seen_by(setting.name.upper().partition(".")[0]) if "." in setting.name else view
            if reason := refusal(call, own, whole):
                yield _abort(own, setting, call, reason)
                break


def _seen_by_htcondor(host: Host) -> Iterator[Problem]:
    aborting = {name.upper(): message for name, message in host.aborts.items()}
    for key, message in aborting.items():
        views = [view for view, setting in host.configured() if setting.name.upper() == key]
        view = next((each for each in views if each[key].expanded is None), host.config)
        setting, *used = with_its_macros(view, view[key])
        if not is_read_unexpanded(setting) and not any(each.name.upper() in aborting for each in used):
            calls = calls_in(setting)
            call = next((each for each in calls if refusal(each, view, whole=True)), next(iter(calls), None))
            yield _abort(view, setting, call, refusal(call, view, whole=True) if call else None, message)


def _abort(
    view: Config, setting: Setting, call: Reference | None, reason: str | None, said: str = ""
) -> Problem:
    arguments = [view[name] for name in (call.names if call else ()) if name in view]
    return Problem(
        f"{setting.name} cannot be expanded{f': {reason}' if reason else ''}. Every daemon or tool that "
        "looks it up, or a knob that uses it, exits at once.",
        blame=[Marked(setting, setting.raw[call.start : call.end]) if call else setting, *arguments],
        context=[Observed("HTCondor's message", said)] if said else [],
    )
