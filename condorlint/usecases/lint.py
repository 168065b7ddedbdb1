"""The `lint` command: check config files, with no pool and no HTCondor."""

from __future__ import annotations

import os
from dataclasses import replace

from condorlint.checks.declaration import Check
from condorlint.checks.table import CHECKS
from condorlint.collect.lint.host import read_unit
from condorlint.collect.lint.loose_files import units_of
from condorlint.collect.options import default_key
from condorlint.engine.causes import causes_only
from condorlint.engine.running import run_checks
from condorlint.engine.waivers import apply_ignore_comments, apply_waivers
from condorlint.model.errors import InputError
from condorlint.model.host import Host, Version
from condorlint.model.inventory import Policy
from condorlint.model.pool import Snapshot
from condorlint.model.report import Finding, Report
from condorlint.usecases.check import JudgeOptions

SYSTEMS = ("linux", "macos", "windows")


def lint(
    *paths: str | os.PathLike[str],
    version: Version | None = None,
    system: str | None = None,
    whole: bool = False,
    options: JudgeOptions | None = None,
) -> Report:
    """Return the findings in each path alone, or in all as one host's configuration if `whole` is set."""
    if system not in (None, *SYSTEMS):
        raise InputError(f"the system is {system!r}; use one of {', '.join(SYSTEMS)}")
    options = options or JudgeOptions()
    rules = options.rules(Policy())
    checks = [check for check in CHECKS if check.lint and check.rule in rules]
    key = default_key()
    hosts: list[Host] = []
    read: set[str] = set()
    for unit in units_of([os.fspath(path) for path in paths], whole=whole):
        if os.path.abspath(unit.paths[0]) not in read:
            hosts.append(host := read_unit(unit, version, system, key))
            read.update(os.path.abspath(source.name) for source in host.sources)
            read.update(
                os.path.abspath(path) for path, fact in host.files.items() if fact.entries is not None
            )
    reports = [_judged(Snapshot((host,), options.policy), checks, options) for host in hosts]
    # A file that two others include is reported once.
    findings = {_content(finding): finding for report in reports for finding in report.findings}
    waived = {_content(each.finding): each for report in reports for each in report.waived}
    return Report(
        hosts=tuple(host.name for host in hosts),
        findings=tuple(sorted(findings.values(), key=_position)),
        incomplete=tuple(entry for report in reports for entry in report.incomplete),
        not_evaluated=tuple(entry for report in reports for entry in report.not_evaluated),
        waived=tuple(sorted(waived.values(), key=lambda each: _position(each.finding))),
        snapshot=Snapshot(tuple(hosts)),
    )


def _judged(unit: Snapshot, checks: list[Check], options: JudgeOptions) -> Report:
    report = apply_ignore_comments(run_checks(unit, checks), unit)
    # A waiver that fits nothing here may be for the live pool, so none is stale.
    return causes_only(apply_waivers(report, unit, (), options.today))


def _content(finding: Finding) -> object:
    places = tuple(replace(location, host="") for location in finding.locations)
    return finding.diagnosis, places or finding.hosts


def _position(finding: Finding) -> tuple[str, int, int]:
    return next(
        ((at.file, at.line or 0, at.column or 0) for at in finding.locations), (finding.hosts[0], 0, 0)
    )
