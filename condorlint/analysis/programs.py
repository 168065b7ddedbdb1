"""The programs that print a part of a host's configuration, and the lines that name them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from condorlint.analysis.reading import expanded, location_of, reading_of, source_named
from condorlint.condor.source import Include
from condorlint.condor.source.expansion import expand
from condorlint.condor.source.reader import Setting as Assigned
from condorlint.model.facts import Source
from condorlint.model.host import TOOL_VIEW, Basis, Host
from condorlint.model.report import Location
from condorlint.model.settings import plain_name

_MAY_NAME_PROGRAM = re.compile(r"^\W*include\b|LOCAL_CONFIG_FILE", re.I | re.M)


@dataclass(frozen=True)
class Program:
    command: str
    written: str  # with its macros, so that it reads the same on every host
    place: Location | None = None
    cache: str | None = None

    @property
    def executable(self) -> str:
        quoted = re.match(r'"([^"]*)"', self.command)
        return quoted[1] if quoted else self.command.partition(" ")[0]


def programs_of(host: Host) -> list[Program]:
    ran = {run_by_tool(host, source.name) for source in host.sources if source.is_program}
    found = {}
    if _may_name_program(host.sources):
        # Where HTCondor has read the files, its list of sources says which branches it took.
        evaluated = bool(host.views) and host.basis is not Basis.LINT
        for program, certain in _declared(host):
            cached = program.cache and (certain or source_named(host, program.cache, ""))
            # Nothing poses as a master that would run programs of its own.
            is_masters = not certain and "MASTER" not in host.views and not program.cache
            if not evaluated or cached or is_masters or run_by_tool(host, program.command) in ran:
                found[program.command, program.cache] = program
    undeclared = ran - {run_by_tool(host, command) for command, _ in found}
    return [*found.values(), *(Program(command, command) for command in sorted(undeclared))]


@dataclass(frozen=True)
class _SameSources:
    """Hosts with equal sources run equal programs, so a check of every host reads their text once."""

    sources: tuple[Source, ...]
    host: Host = field(compare=False)


def programs_of_live(host: Host) -> list[Program]:
    return _shared_programs(_SameSources(host.sources, host))


@lru_cache(maxsize=256)
def _shared_programs(hosts: _SameSources) -> list[Program]:
    return programs_of(hosts.host)


@lru_cache(maxsize=256)
def _may_name_program(sources: tuple[Source, ...]) -> bool:
    return any(_MAY_NAME_PROGRAM.search(source.text or "") for source in sources)


def _command(text: str) -> str:
    return text.rstrip("| \t").strip()


def run_by_tool(host: Host, source: str) -> str:
    """A line with $(SUBSYSTEM) or $(LOCALNAME) is one program, though each process runs it under its own name."""
    daemons = (name for each in host.daemons.values() for name in (each.subsystem, each.local_name) if name)
    names = "|".join(map(re.escape, (*host.views, *daemons, TOOL_VIEW)))
    return re.sub(rf"(?<![A-Za-z0-9])(?:{names})(?![A-Za-z0-9])", TOOL_VIEW, _command(source))


def _declared(host: Host) -> Iterator[tuple[Program, bool]]:
    reading = reading_of(host)
    for step in reading.steps:
        statement, cache = step.statement, None
        if step.state == "skipped" or step.template:
            continue
        if isinstance(statement, Include) and (statement.ifexist or not statement.is_split_at_drive):
            written, runs = statement.target, statement.command
            cache = statement.into and expanded(host, statement.into)
        elif isinstance(step, Assigned) and plain_name(step.name) == "LOCAL_CONFIG_FILE":
            written, runs = step.raw, False
        else:
            continue
        command = expanded(host, written)
        if runs or (expand(command, lambda name: reading.raw.get(name, "")) or command).endswith("|"):
            cache = cache and (source_named(host, cache, step.path) or cache)
            program = Program(_command(command), _command(written), location_of(step), cache)
            yield program, step.state == "taken"


def line_that_runs(host: Host, source: str) -> Location | None:
    """The line that names the program whose output is this source."""
    command = run_by_tool(host, source)
    return next(
        (each.place for each in programs_of_live(host) if run_by_tool(host, each.command) == command), None
    )
