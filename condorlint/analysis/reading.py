"""A host's config sources in reading order, which tell what was written where but not the final values."""

from __future__ import annotations

import re
from functools import lru_cache, partial

from condorlint.condor.source import Assignment, Document, Include, parse
from condorlint.condor.source.expansion import expand
from condorlint.condor.source.reader import Reader, Reading, Step
from condorlint.condor.source.stand_ins import differs_by_process, template_body
from condorlint.model.host import Basis, Host, Version
from condorlint.model.remembering import remembered
from condorlint.model.report import Location
from condorlint.model.settings import UNSET


@lru_cache(maxsize=1024)
def document(text: str, version: Version | None) -> Document:
    return parse(text, version)


def documents(host: Host) -> list[tuple[str, Document]]:
    return [(source.name, document(source.text, host.version)) for source in host.sources if source.text]


@remembered
def reading_of(host: Host) -> Reading:
    """Every statement in the order in which HTCondor reads it, and whether its branch is taken."""
    parsed = {each.name: document(each.text, host.version) for each in host.sources if each.text is not None}

    def include(target: str, parent: str) -> tuple[str, Document] | None:
        name = source_named(host, target, parent)
        return (name, parsed[name]) if name in parsed else None

    # HTCondor lists included files too, and not in the order in which it reads them.
    included = {
        source_named(host, expanded(host, statement.into or statement.target), name)
        for name, each in parsed.items()
        for statement in each.statements
        if isinstance(statement, Include)
    }
    tops = [name for number, name in enumerate(parsed) if name not in included or number == 0]
    default, template = partial(starting_value, host), partial(template_body, host.version)
    reader = Reader(version=host.version, default=default, include=include, template=template)
    return reader.read_all((name, parsed[name]) for name in tops)


def starting_value(host: Host, name: str) -> str | None:
    setting = host.config[name]
    if differs_by_process(name) or not host.views or setting.origin.template:
        return None
    if setting.is_configured or setting.origin == UNSET:
        return setting.default or (None if host.is_fragment else "")
    return None if setting.expanded is None else setting.raw


def expanded(host: Host, text: str) -> str:
    """The text expanded with the host's final values, or as written where those are unknown."""
    value = expand(text, lambda name: host.config[name].expanded if host.views else None)
    return (text if value is None else value).strip()


def source_named(host: Host, target: str, parent: str) -> str | None:
    """The source that a path in the file `parent` means."""
    names = [source.name for source in host.sources]
    for wanted in (target, f"{folder_of(parent)}/{target}"):
        if wanted in names:
            return wanted
    if host.basis is Basis.LIVE and "$" not in target:
        return None
    # Its folder may be spelt otherwise here, or be a macro that has changed since.
    alike = [name for name in names if name != parent and base_name(name) == base_name(target)]
    return alike[0] if len(alike) == 1 else None


def base_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def folder_of(path: str) -> str:
    return path[: -len(base_name(path)) - 1]


def location_of(step: Step) -> Location:
    statement = step.statement
    if step.template:
        return Location(step.path, step.line)
    if isinstance(statement, Assignment):
        return Location(step.path, statement.line, statement.column, len(statement.name))
    return Location(
        step.path, statement.line, statement.column, len("include") if isinstance(statement, Include) else 1
    )
