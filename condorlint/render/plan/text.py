"""A plan for people: what changes, what that needs, and what it breaks or repairs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.model.plan import Plan, PlannedChange
from condorlint.model.report import Finding
from condorlint.render.check import text as check_text
from condorlint.render.diff.text import change_block
from condorlint.render.plan import jobs
from condorlint.render.terminal import Style, counted, printable, table
from condorlint.render.times import moment, read_at

_MOST_DERIVED = 8


def render(plan: Plan, style: Style, passes: bool | None = None) -> str:
    report = plan.report
    total = len(report.hosts)
    sections = {
        "Effective change": list(_change_blocks(plan.changes, style)),
        "To take effect": [table([(str(s), style.hosts(hosts)) for s, hosts in plan.steps], "  ")]
        if plan.steps
        else [],
        "Effect on jobs": [
            style.paragraph(f"{style.hosts(hosts)}: {text}.") for text, hosts in jobs.sentences(plan)
        ],
        "Resolved by the change": _headings(plan.resolved, total, style),
        "Older faults that come to light": _headings(plan.uncovered, total, style),
        "While only some hosts have the change": [
            check_text.finding_block(finding, total, style) for finding in plan.halfway
        ],
        "Notes": [style.paragraph(f"{style.hosts(hosts)}: {text}.") for text, hosts in plan.notes],
    }
    blocks = [f"Planned on {moment(time)}."] if (time := read_at(report)) else []
    blocks += [_section(title, body, style) for title, body in sections.items() if body]
    verdict = check_text.render(report, style, plan.unproven).rstrip("\n")
    blocks.append(_section("Introduced by the change", [verdict], style) if report.findings else verdict)
    lines = [_summary(plan)]
    if passes is not None:
        words, colour = ("The change passes.", "green") if passes else ("The change does not pass.", "red")
        lines.append(style.paint(words, colour, bold=True))
    return "\n".join(("\n\n".join(blocks), *lines, ""))


def _section(title: str, blocks: Sequence[str], style: Style) -> str:
    return style.paint(f"== {title}", bold=True) + "\n" + "\n\n".join(blocks)


def _headings(findings: Sequence[Finding], total: int, style: Style) -> list[str]:
    if style.verbose:
        return [check_text.finding_block(finding, total, style) for finding in findings]
    lines = [
        f"{check_text.heading(each, total, style)}  {printable(', '.join(each.knobs))}" for each in findings
    ]
    return ["\n".join(map(str.rstrip, lines))] if lines else []


def _change_blocks(changes: Sequence[PlannedChange], style: Style) -> Iterator[str]:
    """Yield a paragraph for each change, and only name the rest when many follow from one macro."""
    derived: dict[str, list[str]] = {}
    for each in changes:
        followers = derived.setdefault(each.change.via, []) if each.change.via else []
        followers.append(each.change.knob)
        if style.verbose or len(followers) <= _MOST_DERIVED or each.step.daemon:
            yield f"{change_block(each.change, style)}\n  needs: {each.step}"
    for root, names in derived.items():
        if not style.verbose and (
            rest := [name for name in names[_MOST_DERIVED:] if name not in names[:_MOST_DERIVED]]
        ):
            yield style.paragraph(f"Also through {root}: {', '.join(dict.fromkeys(rest))}", "")


def _summary(plan: Plan) -> str:
    knobs = counted(len({each.change.knob.upper() for each in plan.changes}), "knob")
    parts = []
    if plan.changed_hosts:
        parts.append(f"Files change on {counted(len(plan.changed_hosts), 'host')}")
        parts += [f"{knobs} would differ"] if plan.changes else []
    elif not plan.unproven:
        parts.append("No file changes")
    if plan.unproven:
        parts.append(
            f"the change is not proved on {counted(len({each.host for each in plan.unproven}), 'host')}"
        )
    if plan.resolved:
        parts.append(f"{counted(len(plan.resolved), 'finding')} resolved")
    if plan.unrelated:
        parts.append(f"{counted(plan.unrelated, 'older finding')} not counted (`condorlint check` shows all)")
    text = "; ".join(parts)
    return f"{text[:1].upper()}{text[1:]}."
