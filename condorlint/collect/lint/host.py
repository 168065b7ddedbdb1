"""A Host from loose files, with no HTCondor."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from condorlint.collect.lint.exclusions import Exclusions
from condorlint.collect.lint.following import Files
from condorlint.collect.lint.loose_files import ROOT_NAME
from condorlint.collect.lint.quoting import OriginalLines
from condorlint.collect.lint.search import Unit
from condorlint.collect.lint.views import StartingValues, daemons_of, tables_of, views_of
from condorlint.condor.secrets.redaction import Redactor
from condorlint.condor.source import Use
from condorlint.condor.source.reader import Reading
from condorlint.model.gaps import Gap, GapKind
from condorlint.model.host import Basis, Host, Version
from condorlint.model.secrets import DigestKey, without_digests


class ReadUnit(NamedTuple):
    host: Host
    originals: OriginalLines
    not_followed: tuple[str, ...]


def read_unit(
    unit: Unit, version: Version | None, system: str | None, key: DigestKey, exclusions: Exclusions
) -> ReadUnit:
    files = Files(unit, version, exclusions)
    start = StartingValues(
        system, unit.declared_whole or Path(unit.paths[0]).name == ROOT_NAME, files.has_root
    )
    reading = files.read(start)
    if start.whole and not _is_whole(unit, files, reading):
        start = replace(start, whole=False)
        reading = files.read(start)

    tables = tables_of(reading, start)
    redactor = Redactor(key, tables, files.texts)
    daemons = daemons_of(reading, whole=start.whole)
    not_followed = [
        without_digests(redactor.text(f"{path}:{line}: {why}"))
        for path, line, why in sorted(files.not_followed(reading))
    ]
    unread = (*map(redactor.text, files.unread), *(not_followed if unit.declared_whole else ()))
    host = Host(
        f"{unit.paths[0]}:{unit.part.first_line}" if unit.part else " ".join(unit.paths),
        basis=Basis.LINT,
        gaps=(*(Gap(GapKind.UNREADABLE_SOURCE, reason) for reason in unread), *_past_limits(reading)),
        os=system,
        version=version,
        sources=tuple(
            replace(redactor.source(name, text), is_template=name in files.extracts)
            for name, text in files.texts.items()
        ),
        views=views_of([redactor.table(table) for table in tables], daemons, start, reading.lookup),
        daemons=daemons,
        files=files.facts,
        is_fragment=not start.whole,
    )
    return ReadUnit(
        host, OriginalLines(files.extracts, redactor), () if unit.declared_whole else tuple(not_followed)
    )


def _is_whole(unit: Unit, files: Files, reading: Reading) -> bool:
    """Whether nothing is missing, which a root config alone cannot show, since packages add files to it."""
    if files.extracts or _past_limits(reading) or _leaves_gaps(reading):
        return False
    if unit.declared_whole:
        return not any(files.not_followed(reading))
    return files.found_all and len(files.texts) > 1


def _past_limits(reading: Reading) -> list[Gap]:
    refused = (each for each in reading.failures if each.error.kind == "too-large")
    return [
        Gap(GapKind.OVERSIZED_SOURCE, f"{each.path}:{each.error.line}: {each.error.message}", each.path)
        for each in refused
    ]


def _leaves_gaps(reading: Reading) -> bool:
    """Whether anything may set unknown knobs, as a `use` template with arguments can."""
    uses = (step.statement for step in reading.steps if isinstance(step.statement, Use))
    return (
        bool(reading.gaps)
        or any(template.arguments for use in uses for template in use.templates)
        or any(name.startswith("AUTO_USE_") for name in reading.raw)
    )
