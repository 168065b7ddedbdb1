"""The report for people."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from condorlint.model.report import Fact, Finding, Incomplete, Location, Obstacle, Report, Severity
from condorlint.model.settings import Origin
from condorlint.render.lacks import hosts_by_reason, rules_by_lack
from condorlint.render.long_values import parted_fact
from condorlint.render.terminal import Style, counted, printable, table

COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.INFO: "cyan"}
_MOST_ROWS = 12
_MOST_EXCERPTS = 3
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
    return "\n".join((heading(finding, total_hosts, style), *finding_body(finding, style)))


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


def finding_body(finding: Finding, style: Style) -> Iterator[str]:
    yield style.paragraph(finding.message)
    facts = finding.facts if style.verbose else finding.facts[:_MOST_ROWS]
    if facts:
        yield table(
            [
                (style.hosts(fact.hosts), _fact_text(fact, facts, style), printable(fact.origin))
                for fact in facts
            ],
            "    ",
        )
    if len(facts) < len(finding.facts):
        yield f"    ... and {len(finding.facts) - len(facts)} more; --verbose shows them"
    yield from _excerpts(finding, style)
    yield style.paragraph(f"Fix: {finding.fix}")


def _fact_text(fact: Fact, facts: Sequence[Fact], style: Style) -> str:
    name = printable(fact.name)
    if fact.value is None:
        return f"{name} is not set"
    return f"{name} = {style.difference(parted_fact(fact, facts[:_MOST_ROWS]))}"


def _excerpts(finding: Finding, style: Style) -> Iterator[str]:
    """Yield the source lines, except those that would only repeat a row of the table."""
    affected = set(finding.affected)
    rows = {(fact.origin, f"{fact.name}={fact.value}".replace(" ", "").upper()) for fact in finding.facts}
    origins = {fact.origin for fact in finding.facts}
    distinct = {(at.file, at.line, at.column, at.text): at for at in finding.locations if at.host in affected}
    shown = []
    for at in distinct.values():
        place = str(Origin(at.file, at.line))
        on_name = at.text is not None and not at.text[: at.offset].strip()
        repeats = on_name and (place, "".join((at.text or "").split()).upper()) in rows
        if not repeats and (at.text or place not in origins):
            shown.append(at)
    for location in shown if style.verbose else shown[:_MOST_EXCERPTS]:
        yield from excerpt(location, style)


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
    for hosts, reason, ids in rules_by_lack(report.not_evaluated):
        title = f"{style.paint('not evaluated', dim=True)}  {style.hosts(hosts)}"
        yield f"{title}\n{style.paragraph(reason + ': ' + ', '.join(ids))}"


def knobs_and_place(finding: Finding) -> str:
    """Return what tells a finding from others of its rule on the same hosts."""
    own = (at for at in finding.locations if at.host in finding.affected)
    place = next((str(Origin(at.file, at.line)) for at in own), "")
    return " at ".join(filter(None, (", ".join(finding.knobs) or finding.subject, place)))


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
    if unseen := {entry.rule for entry in report.not_evaluated if entry.obstacle is Obstacle.UNSEEN}:
        hidden.append(f"{counted(len(unseen), 'rule')} not evaluated everywhere")
    if hidden:
        lines.append("; ".join(hidden) + ("." if style.verbose else " (--verbose lists them)."))
    if report.synthetic_hosts:
        lines.append(f"Synthetic data, not from real hosts: {style.hosts(report.synthetic_hosts)}.")
    return "\n".join(lines)
