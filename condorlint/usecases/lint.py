"""The `lint` command: check config files, with no pool and no HTCondor."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from condorlint.checks.declaration import Check
from condorlint.checks.table import CHECKS
from condorlint.collect.lint.exclusions import Exclusions
from condorlint.collect.lint.host import ReadUnit, read_unit
from condorlint.collect.lint.search import Unit, search
from condorlint.collect.options import default_key
from condorlint.engine.causes import causes_only
from condorlint.engine.running import run_checks
from condorlint.engine.waivers import apply_ignore_comments, apply_waivers
from condorlint.model.errors import InputError
from condorlint.model.host import Version
from condorlint.model.inventory import PathPattern, Policy
from condorlint.model.lint_report import LintReport
from condorlint.model.pool import Snapshot
from condorlint.model.report import Finding, Incomplete, Report
from condorlint.usecases.check import JudgeOptions

SYSTEMS = ("linux", "macos", "windows")


def lint(
    *paths: str | os.PathLike[str],
    version: Version | None = None,
    system: str | None = None,
    whole: bool = False,
    exclude: Sequence[str] = (),
    detect: bool = False,
    options: JudgeOptions | None = None,
) -> LintReport:
    """Return the findings in each path alone, or in all as one host's configuration if `whole` is set."""
    if system not in (None, *SYSTEMS):
        raise InputError(f"the system is {system!r}; use one of {', '.join(SYSTEMS)}")
    options = options or JudgeOptions()
    rules = options.rules(Policy())
    checks = [check for check in CHECKS if check.lint and check.rule in rules]
    exclusions = Exclusions([*options.policy.excluded, *(PathPattern(".", pattern) for pattern in exclude)])
    found = search([os.fspath(path) for path in paths], exclusions, whole=whole, detect=detect)
    units = list(_read_once(found.units, version, system, exclusions))
    reports = [_judge(unit, read, checks, options) for unit, read in units]
    hosts = tuple(read.host for _, read in units)
    sources = {source.name for host in hosts for source in host.sources}
    unreadable = {path: reason for path, reason in found.unreadable.items() if path not in sources}
    # A file that two others include is reported once.
    findings = {_content(finding): finding for report in reports for finding in report.findings}
    waived = {_content(each.finding): each for report in reports for each in report.waived}
    return LintReport(
        hosts=tuple(dict.fromkeys((*(host.name for host in hosts), *unreadable))),
        findings=tuple(sorted(findings.values(), key=_position)),
        incomplete=(
            *(entry for report in reports for entry in report.incomplete),
            *(Incomplete(path, reason) for path, reason in unreadable.items()),
        ),
        not_evaluated=tuple(entry for report in reports for entry in report.not_evaluated),
        waived=tuple(sorted(waived.values(), key=lambda each: _position(each.finding))),
        snapshot=Snapshot(hosts),
        left_out={path: reason for path, reason in found.left_out.items() if path not in sources},
        not_followed=tuple(dict.fromkeys(note for _, read in units for note in read.not_followed)),
    )


def _read_once(
    units: Sequence[Unit], version: Version | None, system: str | None, exclusions: Exclusions
) -> Iterator[tuple[Unit, ReadUnit]]:
    """The units that no earlier one has read already."""
    key = default_key()
    done: set[str] = set()
    for unit in units:
        if unit.part or os.path.realpath(unit.paths[0]) not in done:
            read = read_unit(unit, version, system, key, exclusions)
            folders = (path for path, fact in read.host.files.items() if fact.entries is not None)
            done.update(map(os.path.realpath, (*folders, *(source.name for source in read.host.sources))))
            yield unit, read


def _judge(unit: Unit, read: ReadUnit, checks: Sequence[Check], options: JudgeOptions) -> Report:
    snapshot = Snapshot((read.host,), options.policy)
    report = apply_ignore_comments(run_checks(snapshot, checks), snapshot)
    # A waiver that fits nothing here may be for the live pool, so none is stale.
    report = causes_only(apply_waivers(report, snapshot, (), options.today))
    as_written = read.originals.as_written
    return replace(
        report,
        findings=tuple(as_written(each) for each in report.findings if _is_asked_for(each, unit)),
        waived=tuple(
            replace(each, finding=as_written(each.finding))
            for each in report.waived
            if _is_asked_for(each.finding, unit)
        ),
    )


def _is_asked_for(finding: Finding, unit: Unit) -> bool:
    """Whether it touches a file that was named, or one that such a file may include."""
    if not unit.asked_for or not finding.locations:
        return True
    folder = Path(unit.paths[0])
    return any(at.file in unit.asked_for or Path(at.file).parent != folder for at in finding.locations)


def _content(finding: Finding) -> object:
    places = tuple(replace(location, host="") for location in finding.locations)
    return finding.diagnosis, places or finding.hosts


def _position(finding: Finding) -> tuple[str, int, int]:
    return next(
        ((at.file, at.line or 0, at.column or 0) for at in finding.locations), (finding.hosts[0], 0, 0)
    )
