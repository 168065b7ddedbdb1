"""The report of `lint` for people and editors: each finding starts with file:line:column."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from condorlint.model.lint_report import LintReport
from condorlint.model.report import Finding, Incomplete
from condorlint.render.check.text import COLOURS, excerpt, summary
from condorlint.render.terminal import Style, counted, printable

_MOST_EXCERPTS = 4


def render(report: LintReport, style: Style) -> str:
    hosts = report.snapshot.hosts if report.snapshot else ()
    sources = [source for host in hosts for source in host.sources]
    files = list(dict.fromkeys(source.name for source in sources))
    templates = {source.name for source in sources if source.is_template}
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
        "\n".join(f"not followed: {printable(note)}" for note in report.not_followed),
        "\n".join(_details(report, files, templates)) if style.verbose else "",
        summary(by_file, style, "file", scope=_scope(len(files) - len(templates), len(templates))),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _scope(files: int, templates: int) -> str:
    counts = [counted(count, noun) for count, noun in ((files, "file"), (templates, "template")) if count]
    return " and ".join(counts) or "0 files"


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


def _details(report: LintReport, files: Sequence[str], templates: Collection[str]) -> Iterator[str]:
    for path in sorted(files):
        yield printable(f"{path}: read as a template" if path in templates else f"{path}: read")
    for path, reason in sorted(report.left_out.items()):
        yield printable(f"{path}: left out: {reason}")
    for waived in report.waived:
        yield f"{_place(waived.finding)}: waived: {waived.finding.rule}: {printable(waived.waiver.reason)}"
    for entry in report.not_evaluated:
        yield printable(f"{', '.join(entry.hosts)}: not evaluated: {entry.rule}: {entry.reason}")
