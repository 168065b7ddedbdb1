"""Programs of the configuration that may work for the daemons, and not for the account that ran the probe."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from condorlint.condor.macro_chain import with_its_macros
from condorlint.model.facts import ConfigError, Daemon, System
from condorlint.model.gaps import Gap, GapKind
from condorlint.model.settings import Config, Setting

# HTCondor's words for a program that fails, and for a fault in what one printed.
_PROGRAM_FAILED = re.compile(r'command terminated|not a valid command|Error "[^"]*\|", Line|source .*\|')
_FAILS_FOR_ALL = re.compile(r"No such file|\| must be at the end|(?<!\w)errno=2\b")


def has_the_daemons_rights(system: System, running: Mapping[str, Mapping[str, Setting]]) -> bool:
    if system.uid is None:
        return system.user.upper() == "SYSTEM"
    uids = {values["REAL_UID"].expanded for values in running.values() if values}
    return system.uid == 0 or uids == {str(system.uid)}


def failed_program(error: ConfigError, system: System) -> Gap | None:
    """The gap that replaces an error which the daemons may not have."""
    if not _PROGRAM_FAILED.search(error.message) or _FAILS_FOR_ALL.search(error.message):
        return None
    return _gap(system, f"fails ({error.message})")


def withheld_values(
    sources: Sequence[str], views: Mapping[str, Config], daemons: Mapping[str, Daemon], system: System
) -> Iterator[Gap]:
    """The gaps where a program succeeds without its rights, but prints less than for the daemons."""
    programs = {name for name in sources if name.endswith("|")}
    if not programs or not views:
        return
    heard = {setting.origin.source for view in views.values() for setting in view.configured.values()}
    one_is_silent = not programs <= heard
    lost = {
        running.name
        for daemon in daemons.values()
        if (view := views.get(daemon.name))
        for name, running in daemon.settings.items()
        if running.is_configured and _is_withheld(running, view[name], view, one_is_silent)
    }
    if lost:
        yield _gap(system, f"may have left out {', '.join(sorted(lost))}, as the daemons have it")


def _is_withheld(running: Setting, on_disk: Setting, view: Config, one_is_silent: bool) -> bool:
    if not running.expanded or on_disk.expanded in (None, running.expanded):
        return False
    macros = list(with_its_macros(view, on_disk))
    # A program that prints another value, and not just none, has changed its mind: that is drift.
    if any(_is_printed(each) and each.expanded for each in macros) and all(each.expanded for each in macros):
        return False
    if _is_printed(running):
        return True
    return running.raw == on_disk.raw and (one_is_silent or not all(each.expanded for each in macros))


def _is_printed(setting: Setting) -> bool:
    return setting.origin.source.endswith("|")


def _gap(system: System, trouble: str) -> Gap:
    advice = (
        "it may need the service's rights, or credentials for another machine, which this login lacks"
        if system.uid is None
        else "it may need root, so set become: true"
    )
    account = system.user or "this account"
    return Gap(GapKind.PROGRAM_NEEDS_RIGHTS, f"run as {account}, a config program {trouble}; {advice}")
