"""The `history` command: say when knobs changed, from the changes that `report` recorded."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from condorlint.condor.knobs import suggest
from condorlint.condor.secrets.names import holds_no_secret, unquoted
from condorlint.model.changes import Change, Difference
from condorlint.model.errors import InputError
from condorlint.model.host import Host
from condorlint.model.hostnames import HostIndex
from condorlint.model.notices import History
from condorlint.model.secrets import MARK
from condorlint.model.settings import plain_name, split_list
from condorlint.storage.state import State
from condorlint.storage.state_folder import StateFolder

_RECENT_CHANGES = 20


def history(state_path: Path, knobs: Sequence[str], limit: str | None = None) -> History:
    """Return the changes of knobs, given as names or globs, where START also finds STARTD.START.

    Without knobs, return the latest changes that the site made, and not what follows from them.
    """
    folder = StateFolder(state_path)
    state = finished_state(folder)
    knobs = [name for each in knobs for name in split_list(each)]
    found = [
        (time, change)
        for time, difference in recorded_differences(folder, state)
        for change in ((*difference.changes, *difference.defaults) if knobs else difference.roots)
        if not knobs or _is_meant(change.knob, knobs)
    ]
    if limit is not None:
        names = {*state.hosts, *(host for _, change in found for host in change.hosts)}
        selected = set(HostIndex(dict.fromkeys(names, ())).select(limit))
        if not selected:
            raise InputError(f"--limit {limit!r} matches no host; the history knows names, but no groups")
        found = [
            (time, replace(change, hosts=hosts))
            for time, change in found
            if (hosts := tuple(host for host in change.hosts if host in selected))
        ]
    older = 0 if knobs else _older_than_recent(found)
    found = found[older:]
    found = _without_known_secrets(found, folder.last_readings(state).values()) if found else []
    unmatched = (name for name in knobs if not any(_is_meant(change.knob, [name]) for _, change in found))
    meant = tuple(filter(None, (suggest(name) for name in unmatched if not set(name) & set("*?["))))
    return History(tuple(knobs), state.history_since, state.last_run, tuple(found), meant, older)


def finished_state(folder: StateFolder) -> State:
    state = folder.read()
    if not state.runs:
        raise InputError(f"no report has come to its end in {folder.path} yet")
    return state


def recorded_differences(folder: StateFolder, state: State) -> Iterator[tuple[float, Difference]]:
    """Yield what each run noticed, oldest first, with the run's time."""
    for kept in state.changes:
        try:
            yield kept.time, folder.changes(kept.number)
        except InputError:
            # A report that runs meanwhile may have just deleted the file as too old.
            if kept in folder.read().changes:
                raise


def _older_than_recent(found: Sequence[tuple[float, Change]]) -> int:
    """Return how many changes to leave out, so that no run is shown in part."""
    oldest = min((time for time, _ in found[-_RECENT_CHANGES:]), default=0)
    return next((at for at, (time, _) in enumerate(found) if time >= oldest), 0)


def _without_known_secrets(
    found: list[tuple[float, Change]], hosts: Iterable[Host]
) -> list[tuple[float, Change]]:
    """The changes without the values of knobs that turned out to be secrets after they were recorded."""
    layers = {id(host.config.own): host.config.own for host in hosts}
    secret = {
        name
        for layer in layers.values()
        for name in {change.knob.upper() for _, change in found}.intersection(layer)
        if (setting := layer[name]) and MARK.fullmatch(unquoted(setting.raw))
    }
    return [(time, _hidden(change) if change.knob.upper() in secret else change) for time, change in found]


def _hidden(change: Change) -> Change:
    old, new, old_raw, new_raw = (
        value if value is None or holds_no_secret(value) else "<redacted>"
        for value in (change.old, change.new, change.old_raw, change.new_raw)
    )
    return replace(change, old=old, new=new, old_raw=old_raw, new_raw=new_raw)


def _is_meant(knob: str, patterns: Sequence[str]) -> bool:
    spellings = knob.upper(), plain_name(knob)
    return any(fnmatchcase(name, pattern.upper()) for name in spellings for pattern in patterns)
