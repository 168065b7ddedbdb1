"""Configuration that a program prints, and values that change from one read to the next."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from condorlint.analysis.assignments import configured
from condorlint.analysis.reading import expanded, location_of, reading_of, source_named
from condorlint.checks import (
    Citation,
    Evidence,
    Location,
    Marked,
    Observed,
    Problem,
    Result,
    Unknown,
    check,
    config_check,
)
from condorlint.checks.citing import listed
from condorlint.condor.knobs import Trait, traits
from condorlint.condor.macro_chain import with_its_macros
from condorlint.condor.source import Include
from condorlint.condor.source.expansion import expand
from condorlint.condor.source.macros import scan
from condorlint.condor.source.reader import Setting as Assigned
from condorlint.model.facts import Source
from condorlint.model.host import TOOL_VIEW, Basis, Host
from condorlint.model.settings import Setting, plain_name

_MAY_NAME_PROGRAM = re.compile(r"^\W*include\b|LOCAL_CONFIG_FILE", re.I | re.M)
_CHANGING = ("RANDOM_CHOICE", "RANDOM_INTEGER", "ENV")
_MOST_ROWS = 20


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
    ran = {_run_by_tool(host, source.name) for source in host.sources if source.is_program}
    found = {}
    if _may_name_program(host.sources):
        # Where HTCondor has read the files, its list of sources says which branches it took.
        evaluated = bool(host.views) and host.basis is not Basis.LINT
        for program, certain in _declared(host):
            cached = program.cache and (certain or source_named(host, program.cache, ""))
            # Nothing poses as a master that would run programs of its own.
            is_masters = not certain and "MASTER" not in host.views and not program.cache
            if not evaluated or cached or is_masters or _run_by_tool(host, program.command) in ran:
                found[program.command, program.cache] = program
    undeclared = ran - {_run_by_tool(host, command) for command, _ in found}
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


def _run_by_tool(host: Host, source: str) -> str:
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
            yield (
                Program(_command(command), _command(written), location_of(step), cache),
                step.state == "taken",
            )


def must_agree(name: str) -> bool:
    plain = plain_name(name)
    return plain.startswith(("SEC_", "ALLOW_")) or Trait.AGREEMENT in traits(plain)


@config_check("config-from-program", needs=Evidence.SOURCES, lint=True)
def config_from_program(host: Host) -> Iterator[Problem]:
    programs = programs_of(host)
    by_source: dict[str | None, list[Setting]] = {}
    for _, setting in configured(host) if programs else ():
        source = setting.origin.source
        key = f"{_run_by_tool(host, source)} |" if source.endswith("|") else source
        by_source.setdefault(key, []).append(setting)
    for program in programs:
        printed = by_source.get(f"{_run_by_tool(host, program.command)} |", ())
        supplied = [*by_source.get(program.cache, ()), *printed]
        shared = {
            setting.name: setting
            for view, setting in (host.configured() if supplied else ())
            if must_agree(setting.name) and not set(supplied).isdisjoint(with_its_macros(view, setting))
        }
        settings = list({(each.name, each.raw): each for each in (*shared.values(), *supplied)}.values())
        blame: list[Citation] = [program.place] if program.place else []
        yield Problem(
            _describe(program, list(shared), list(dict.fromkeys(setting.name for setting in supplied))),
            blame=[*blame, *settings[:_MOST_ROWS]],
            context=[] if blame or settings else [Observed("source", f"{program.command} |")],
            knobs=[setting.name for setting in settings],
            subject=program.written,
        )


def _describe(program: Program, shared: list[str], supplied: list[str]) -> str:
    if shared:
        opening = f"Hosts must agree on {listed(shared)}, which the program `{program.written}` decides."
    else:
        opening = f"The program `{program.written}` prints part of the configuration."
    if program.cache:
        effect = (
            "Its output is cached in a file and it runs only while that is absent, so hosts keep whatever it"
            " printed first, and nothing starts if it fails then."
        )
    else:
        effect = (
            "It runs again for every daemon, job and tool, so a running daemon and a new condor_submit can"
            " disagree though no file changed."
        )
    return f"{opening} {effect}" + (f" It supplies {listed(supplied)}." if supplied else "")


@config_check("config-unstable", lint=True)
def config_unstable(host: Host) -> Iterator[Problem]:
    for name in host.unstable:
        yield Problem(
            f"{name} had two values in two reads in a row, so each daemon, job and tool may get its own.",
            blame=[host.config[name]],
        )
    for view, setting in host.configured():
        if "$" not in setting.raw or not setting.is_site_written or not _is_shared_value(setting.name):
            continue
        for feeder in (
            each for each in with_its_macros(view, setting) if "$ENV" in each.raw or "$RANDOM" in each.raw
        ):
            function = next((ref.function for ref in scan(feeder.raw) if ref.function in _CHANGING), None)
            if function and feeder.is_site_written:
                how = "the environment of each process" if function == "ENV" else "a new draw at each look-up"
                yield Problem(
                    f"Hosts must agree on {setting.name}, but ${function} makes it depend on {how}. Daemons"
                    " and tools on one host can see different values.",
                    blame=[Marked(feeder, f"${function}"), *([setting] if feeder != setting else [])],
                )
                break


def _is_shared_value(name: str) -> bool:
    """Paths among the SEC_ knobs are each host's or user's own."""
    return must_agree(name) and not name.upper().endswith(("_FILE", "_DIRECTORY", "_DIR"))


@check("config-cache-stale", needs=Evidence.FILE_FACTS)
def config_cache_stale(host: Host) -> Iterator[Result]:
    for program in programs_of_live(host):
        cache = host.files.get(program.cache or "")
        if program.cache is None or program.place is None:
            continue
        if cache is None:
            yield Unknown("the age of a cache file is unknown")
        elif cache.modified is not None:
            inputs = {path: host.files.get(path) for path in (program.executable, program.place.file)}
            newer = [path for path, fact in inputs.items() if fact and (fact.modified or 0) > cache.modified]
            if newer:
                yield Problem(
                    f"The cached output of `{program.written}` is older than {' and '.join(newer)}. HTCondor"
                    " never refreshes it, so the edit has no effect, even after a restart.",
                    blame=[program.place, Location(program.cache)],
                    subject=program.written,
                )
