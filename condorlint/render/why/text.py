"""A job's stages as text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.model.explanation import Clause, ExplainedJob, Explanation, StageResult
from condorlint.render.check.text import excerpt, incomplete_blocks
from condorlint.render.terminal import Style, counted, printable, table
from condorlint.render.why import wording

_COLOURS = {False: "green", None: "magenta", True: "red"}
_MOST_KINDS = 12
_MOST_LOCATIONS = 3
_INDENT = " " * 6


def render(explanation: Explanation, style: Style) -> str:
    blocks = [block for job in explanation.jobs for block in _job_blocks(job, style)]
    blocks += incomplete_blocks(explanation.incomplete, style)
    if len(explanation.jobs) > 1:
        blocks.append("--schedd HOST shows the job of one submit host.")
    if explanation.synthetic_hosts:
        blocks.append(f"Synthetic data, not from real hosts: {style.hosts(explanation.synthetic_hosts)}.")
    return "\n\n".join(blocks) + "\n"


def _job_blocks(job: ExplainedJob, style: Style) -> Iterator[str]:
    title = style.paint(printable(wording.headline(job)) + ".", _COLOURS[job.verdict.stops], bold=True)
    remarks = filter(None, (wording.sentence(job.verdict.reason), wording.advice(job)))
    yield "\n".join((title, *map(style.paragraph, remarks)))
    yield _stages(printable(wording.origin(job, style.hosts(job.submit_hosts))), job.stages, style)
    shown = job.on_slots if style.verbose else job.on_slots[:_MOST_KINDS]
    for each in shown:
        yield _stages(f"{style.hosts(each.hosts)}: {each.slots}", each.stages, style)
    if rest := len(job.on_slots) - len(shown):
        yield f"... and {counted(rest, 'more kind')} of slot; --verbose shows them"


def _stages(title: str, stages: Sequence[StageResult], style: Style) -> str:
    lines = [style.paint(title, bold=True)]
    for each in stages:
        lines.append(f"  {each.stage:<12}{style.paint(wording.outcome(each), _COLOURS[each.stops])}")
        if each.reason:
            lines.append(style.paragraph(wording.sentence(each.reason), _INDENT))
        if each.clause:
            lines += _clause(each.clause, style)
    return "\n".join(lines)


def _clause(clause: Clause, style: Style) -> Iterator[str]:
    if clause.attributes:
        rows = map(wording.attribute, clause.attributes)
        yield table([(style.value(text), printable(ad)) for text, ad in rows], _INDENT)
    for location in clause.locations if style.verbose else clause.locations[:_MOST_LOCATIONS]:
        yield from excerpt(location, style, _INDENT, with_host=True)
