"""The report for people."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from condorlint.model.report import Fact, Finding, Incomplete, Location, Obstacle, Report, Severity
from condorlint.render.evidence import MOST_EXCERPTS, MOST_ROWS, knobs_and_place, lines_to_quote
from condorlint.render.lacks import hosts_by_reason, rules_by_lack, unseen
from condorlint.render.long_values import parted_fact
from condorlint.render.terminal import Style, counted, printable, table

COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.INFO: "cyan"}
_BEFORE_CARET = 70


def render(report: Report, style: Style, unproven: Sequence[Incomplete] = ()) -> str:
    """Return the report as text, with the `unproven` entries shown apart from unread hosts."""
    blocks = [
        *(finding_block(finding, len(report.hosts), style) for finding in report.findings),
        *incomplete_blocks(report.incomplete, style),
        *(_details(report, style) if style.verbose else ()),
        summary(report, style, unproven=unproven),
    ]
    return "\n\n".join(blocks) + "\n"


def finding_block(finding: Finding, total_hosts: int, style: Style) -> str:
    lines = [heading(finding, total_hosts, style), style.paragraph(finding.message)]
    facts = finding.facts[: None if style.verbose else MOST_ROWS]
    if facts:
        lines.append(table([_row(fact, facts[:MOST_ROWS], style) for fact in facts], "    "))
    if len(facts) < len(finding.facts):
        lines.append(f"    ... and {len(finding.facts) - len(facts)} more; --verbose shows them")
    for location in lines_to_quote(finding)[: None if style.verbose else MOST_EXCERPTS]:
        lines += excerpt(location, style)
    return "\n".join((*lines, style.paragraph(f"Fix: {finding.fix}")))


def heading(finding: Finding, total_hosts: int, style: Style) -> str:
    parts = [
        style.paint(str(finding.severity), COLOURS[finding.severity], bold=True),
        style.paint(finding.rule, bold=True),
    ]
    if finding.affected:
        share = f" ({len(finding.affected)} of {total_hosts})" if len(finding.affected) > 1 else ""
        parts.append(style.hosts(finding.affected) + share)
    if finding.drift:
        parts.append(style.paint(f"[drift: {finding.drift.replace('-', ' ')}]", dim=True))
    return "  ".join(parts)


def _row(fact: Fact, others: Sequence[Fact], style: Style) -> tuple[str, str, str]:
    if fact.value:
        value = f"= {style.difference(parted_fact(fact, others))}"
    else:
        value = "is not set" if fact.value is None else "is empty"
    return style.hosts(fact.hosts), f"{printable(fact.name)} {value}", printable(fact.origin)


def excerpt(location: Location, style: Style, indent: str = "    ", with_host: bool = False) -> Iterator[str]:
    place = ":".join(str(part) for part in (location.file, location.line, location.column) if part)
    place += f" on {location.host}" if with_host else ""
    yield indent + style.paint(f"--> {printable(place)}", dim=True)
    if location.text is None:
        return
    start = location.offset
    before = printable(location.text[:start])
    if len(before) > _BEFORE_CARET:
        before = "..." + before[3 - _BEFORE_CARET :]
    rest = style.value(location.text[start:], max(40, style.width - len(before)))
    number = str(location.line)
    yield f"{indent}{style.paint(number + ' |', dim=True)} {before}{rest}"
    if location.column:
        marked = printable(location.text[start : start + location.length])
        carets = style.paint("^" * max(1, min(len(marked), len(rest))), "red", bold=True)
        yield f"{indent}{style.paint(' ' * len(number) + ' |', dim=True)} {' ' * len(before)}{carets}"


def incomplete_blocks(entries: Iterable[Incomplete], style: Style) -> Iterator[str]:
    reasons_by_hosts: dict[tuple[str, ...], list[str]] = {}
    for reason, hosts in hosts_by_reason(entries):
        reasons_by_hosts.setdefault(hosts, []).append(reason)
    for names, reasons in reasons_by_hosts.items():
        title = f"{style.paint('incomplete', 'magenta', bold=True)}  {style.hosts(names)}"
        yield "\n".join((title, *map(style.paragraph, reasons)))


def _details(report: Report, style: Style) -> Iterator[str]:
    for waived in report.waived:
        title = f"{style.paint('waived', dim=True)}  {waived.finding.rule}  {style.hosts(waived.finding.affected)}"
        lines = filter(None, (knobs_and_place(waived.finding), waived.waiver.reason))
        yield "\n".join((title, *map(style.paragraph, lines)))
    inapplicable = (entry for entry in report.not_evaluated if entry.obstacle is Obstacle.DOES_NOT_APPLY)
    for label, entries in (("not evaluated", unseen(report.not_evaluated)), ("does not apply", inapplicable)):
        for hosts, reason, ids in rules_by_lack(entries):
            title = f"{style.paint(label, dim=True)}  {style.hosts(hosts)}"
            yield f"{title}\n{style.paragraph(reason + ': ' + ', '.join(ids))}"


def summary(
    report: Report, style: Style, unit: str = "host", unproven: Sequence[Incomplete] = (), scope: str = ""
) -> str:
    counts = [
        style.paint(
            f"{count} info" if severity is Severity.INFO else counted(count, str(severity)), COLOURS[severity]
        )
        for severity in reversed(Severity)
        if (count := report.count(severity))
    ]
    found = ", ".join(counts) or style.paint(
        "No findings", None if report.incomplete or report.crashes else "green"
    )
    lines = [f"{found} in {scope or counted(len(report.hosts), unit)}."]
    if unread := {entry.host for entry in set(report.incomplete).difference(unproven)}:
        lines.append(f"{counted(len(unread), unit)} could not be read, wholly or in part.")
    if crashed := dict.fromkeys(entry.rule for entry in report.crashes):
        lines.append(
            style.paint(f"Not evaluated because of a bug in condorlint: {', '.join(crashed)}.", "red")
        )
    hidden = []
    if report.waived:
        hidden.append(f"{counted(len(report.waived), 'finding')} waived")
    if lacking := {entry.rule for entry in report.not_evaluated if entry.obstacle is Obstacle.UNSEEN}:
        hidden.append(f"{counted(len(lacking), 'rule')} not evaluated everywhere")
    if hidden:
        lines.append("; ".join(hidden) + ("." if style.verbose else " (--verbose lists them)."))
    if report.synthetic_hosts:
        lines.append(f"Synthetic data, not from real hosts: {style.hosts(report.synthetic_hosts)}.")
    return "\n".join(lines)
