"""The report of `lint` for people and editors: each finding starts with file:line:column."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from condorlint.model.report import Finding, Incomplete, Report
from condorlint.render.check.text import COLOURS, excerpt, summary
from condorlint.render.terminal import Style, printable

_MOST_EXCERPTS = 4


def render(report: Report, style: Style) -> str:
    hosts = report.snapshot.hosts if report.snapshot else ()
    files = {source.name: None for host in hosts for source in host.sources}
    # The summary counts files, and omits unevaluated rules because a fragment always has some.
    by_file = replace(
        report,
        hosts=tuple(files),
        incomplete=tuple(Incomplete(entry.reason, entry.reason) for entry in report.incomplete),
        not_evaluated=report.not_evaluated if style.verbose else report.crashes,
    )
    blocks = [
        *("\n".join(_finding_lines(finding, style)) for finding in report.findings),
        *(
            f"{style.paint('incomplete', 'magenta', bold=True)}: {printable(e.reason)}"
            for e in report.incomplete
        ),
        "\n".join(_details(report)) if style.verbose else "",
        summary(by_file, style, "file"),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _place(finding: Finding) -> str:
    first = next(((at.file, at.line, at.column) for at in finding.locations), finding.hosts)
    return printable(":".join(str(part) for part in first if part))


def _finding_lines(finding: Finding, style: Style) -> Iterator[str]:
    severity = style.paint(str(finding.severity), COLOURS[finding.severity], bold=True)
    yield f"{style.paint(_place(finding), bold=True)}: {severity}: {finding.rule}"
    yield style.paragraph(finding.message)
    for number, location in enumerate(finding.locations[: None if style.verbose else _MOST_EXCERPTS]):
        yield from list(excerpt(location, style))[0 if number else 1 :]
    if not style.verbose and len(finding.locations) > _MOST_EXCERPTS:
        yield f"    ... and {len(finding.locations) - _MOST_EXCERPTS} more; --verbose shows them"
    yield style.paragraph(f"Fix: {finding.fix}")


def _details(report: Report) -> Iterator[str]:
    for waived in report.waived:
        yield f"{_place(waived.finding)}: waived: {waived.finding.rule}: {printable(waived.waiver.reason)}"
    for entry in report.not_evaluated:
        yield printable(f"{', '.join(entry.hosts)}: not evaluated: {entry.rule}: {entry.reason}")
