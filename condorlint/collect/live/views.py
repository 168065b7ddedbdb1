"""From the dumps of a reply to one table of settings a view, and from those to shared layers."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from itertools import compress
from operator import is_not

from condorlint.collect.live.reply import TIMED_OUT, Frame, Reply
from condorlint.condor import dump
from condorlint.model.facts import ConfigError, Daemon
from condorlint.model.gaps import Gap, GapKind
from condorlint.model.host import TOOL_VIEW
from condorlint.model.settings import DEFAULT, DETECTED, Config, Layer, Setting

Settings = dict[str, Setting]
Redact = Callable[[Settings], Settings]


@dataclass
class Dumps:
    tables: dict[str, Settings] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)
    unstable: tuple[str, ...] = ()
    error: ConfigError | None = None
    gaps: list[Gap] = field(default_factory=list)


def read_dumps(reply: Reply) -> Dumps:
    dumps = Dumps()
    plain = reply.first("raw", TOOL_VIEW)
    if plain is None or plain.status:
        return dumps
    tool_raw = dump.parse_raw(plain.text)
    spilt: frozenset[str] = frozenset()
    tool_table: Settings = {}
    for view in dict.fromkeys(frame.argument for frame in (*reply.every("dump"), *reply.every("raw"))):
        table: Settings = {}
        frame = reply.first("dump", view)
        if frame is not None and frame.status == 0:
            verbose = dump.VerboseDump(frame.text)
            if view == TOOL_VIEW:
                spilt = verbose.spilt_names(tool_raw)
            table = _whole(verbose.settings(spilt), tool_table, reply.first("lacks", view))
            dumps.sources += verbose.sources
        elif frame is not None:
            _note_failure(frame, dumps)
        if view == TOOL_VIEW:
            tool_table = table.copy()
            dumps.unstable = _unstable(table, tool_raw)
        _add_unexpanded(table, reply.first("raw", view), reply.first("origins", view))
        if table:
            dumps.tables[view] = table
    for frame in reply.every("value"):
        _restore_white_space(frame, dumps.tables)
    if (unposed := reply.first("unposed")) and _has_files_of_its_own(unposed.lines, tool_table):
        reason = (
            "the master may read config files that no tool reads, and they were not evaluated, "
            "since a program that they name could act as it does for the master"
        )
        dumps.gaps.append(Gap(GapKind.UNEXPANDED_VALUES, reason, "MASTER"))
    return dumps


def _has_files_of_its_own(differing: list[str], tool: Settings) -> bool:
    """Whether a plain file or folder, and not only a program, is among what may differ for the master."""
    local = tool.get("LOCAL_CONFIG_FILE")
    if "LOCAL_CONFIG_FILE" in differing and not (local and local.value.endswith("|")):
        return True
    return any(name.startswith("file:") or name == "LOCAL_CONFIG_DIR" for name in differing)


def _whole(sent: Settings, tool: Settings, lacking: Frame | None) -> Settings:
    """A view's settings, of which the probe sent only the differences if there is a `lacks` frame."""
    if lacking is None:
        return sent
    table = tool.copy()
    for name in lacking.lines:
        table.pop(name.upper(), None)
    return table | sent


def _restore_white_space(by_name: Frame, tables: Mapping[str, Settings]) -> None:
    key, exact = by_name.argument.upper(), by_name.text.removesuffix("\n")
    for table in tables.values():
        if key in table and not by_name.status and (table[key].expanded or "").split() == exact.split():
            table[key] = table[key]._replace(expanded=exact)


def _note_failure(frame: Frame, dumps: Dumps) -> None:
    if frame.status == 1:
        dumps.error = dumps.error or dump.parse_config_error(frame.errors)
    hint = " (a macro cycle, or a program that hangs?)" if frame.status == TIMED_OUT else ""
    reason = f"values could not be expanded for {frame.argument}: {frame.complaint}{hint}"
    dumps.gaps.append(Gap(GapKind.UNEXPANDED_VALUES, reason, frame.argument))


def _unstable(table: Settings, earlier: Mapping[str, tuple[str, str]]) -> tuple[str, ...]:
    return tuple(
        setting.name
        for key, setting in table.items()
        if key in earlier and earlier[key][1] != setting.raw and setting.origin.source != DETECTED.source
    )


def _add_unexpanded(table: Settings, plain: Frame | None, written: Frame | None) -> None:
    """Add the raw value and origin of each knob that was left out of the expanding dump."""
    if plain is None or written is None or plain.status or written.status:
        return
    origins = dump.parse_origins(written.text)
    for key, (name, raw) in dump.parse_raw(plain.text).items():
        if key not in table and key not in dump.PROCESS_IDS:
            table[key] = Setting(name, raw, None if "$" in raw else raw, None, origins.get(key, DEFAULT))


class Layering:
    """Stores once what the hosts and views of a run have in common, from any thread."""

    def __init__(self) -> None:
        self._defaults: dict[Hashable, Layer] = {}
        self._overrides: dict[Hashable, Layer] = {}

    def views(
        self, build: Hashable, tables: Mapping[str, Settings], daemons: Mapping[str, Daemon], redact: Redact
    ) -> dict[str, Config]:
        tool = tables.get(TOOL_VIEW)
        if tool is None:
            return {}
        redacted = redact(tool)
        if build not in self._defaults:
            self._defaults.setdefault(build, {key: s for key, s in redacted.items() if s.origin == DEFAULT})
        defaults = self._defaults[build]
        own = {**_changed(defaults, redacted), **_lacking(defaults, redacted)}
        views = {TOOL_VIEW: Config(defaults, own, {})}
        # A daemon without a dump of its own still gets its prefixed settings.
        unseen = (name for name, daemon in daemons.items() if daemon.local_name)
        for name in dict.fromkeys((*tables, *unseen)):
            if name != TOOL_VIEW:
                table = tables.get(name, tool)
                overrides: Layer = {**redact(_changed(tool, table)), **_lacking(tool, table)}
                overrides = self._overrides.setdefault(frozenset(overrides.items()), overrides)
                daemon = daemons.get(name, Daemon(name, name))
                views[name] = Config(defaults, own, overrides, daemon.subsystem, daemon.local_name)
        return views


def _changed(below: Layer, table: Settings) -> Settings:
    # Equal settings are nearly always one object, and this finds the others without a loop in Python.
    others = compress(table.items(), map(is_not, table.values(), map(below.get, table)))
    return {key: setting for key, setting in others if setting != below.get(key)}


def _lacking(below: Layer, table: Settings) -> dict[str, None]:
    return dict.fromkeys(sorted(below.keys() - table.keys()))
