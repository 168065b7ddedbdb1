"""The periodic report's notice and a knob's history, as text that reads well in a mail."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from condorlint.model.notices import History, Notice
from condorlint.model.report import Finding
from condorlint.render.check.text import finding_block, heading, incomplete_blocks, summary
from condorlint.render.diff.text import change_block, difference_blocks
from condorlint.render.evidence import knobs_and_place
from condorlint.render.terminal import Style, counted, printable
from condorlint.render.times import age, moment


def render(notice: Notice, style: Style) -> str:
    blocks = [_headline(notice)]
    for title, parts in _sections(notice, style):
        if parts:
            blocks += (style.paint(f"== {title} ==", bold=True), *parts)
    # A verbose summary does not offer --verbose, which lists no more in a notice.
    blocks.append("Now: " + summary(notice.standing.report, replace(style, verbose=True)))
    return "\n\n".join(blocks) + "\n"


def _headline(notice: Notice) -> str:
    if notice.previous_run is None:
        return "First report. Later ones say only what has changed."
    settings = notice.settings
    counts = (
        (len(notice.new), "finding", "new"),
        (len(notice.worse), "finding", "more severe"),
        (len(notice.resolved), "finding", "resolved"),
        (len(notice.waived), "finding", "waived"),
        (len({change.knob.upper() for change in settings.roots}), "knob", "changed"),
        (sum(len(each.hosts) for each in settings.versions), "host", "with another version"),
        (len({entry.host for entry in notice.unread}), "host", "unread"),
        (len(notice.back), "host", "back"),
        (len(settings.added), "host", "added"),
        (len(settings.removed), "host", "removed"),
        (len(notice.expiring), "waiver", "about to expire"),
    )
    news = ", ".join(f"{counted(count, noun)} {what}" for count, noun, what in counts if count)
    if not news and settings.has_differences:
        news = "settings changed"
    return f"Since {moment(notice.previous_run)}: {news or 'no change'}."


def _sections(notice: Notice, style: Style) -> Iterator[tuple[str, list[str]]]:
    total = len(notice.standing.report.hosts)

    def brief(finding: Finding, text: str, note: str = "") -> str:
        return f"{heading(finding, total, style)}{note}\n{style.paragraph(text)}"

    yield "New findings", [finding_block(each, total, style) for each in notice.new]
    yield "More severe than before", [finding_block(each, total, style) for each in notice.worse]
    yield "Hosts that could not be read", list(incomplete_blocks(notice.unread, style))
    yield "Resolved", [brief(each, f"Was: {each.message}") for each in notice.resolved]
    yield (
        "Waived",
        [
            brief(each.finding, each.waiver.reason, printable(f"  {knobs_and_place(each.finding)}".rstrip()))
            for each in notice.waived
        ],
    )
    yield "Hosts that are back", [style.hosts(notice.back)] if notice.back else []
    yield "Changes", list(difference_blocks(notice.settings, style))
    yield (
        "Waivers about to expire",
        [
            printable(f"{each.rule}  {each.hosts}  until {each.expires}  {each.place}".rstrip())
            + f"\n{style.paragraph(each.reason)}"
            for each in notice.expiring
        ],
    )
    now = notice.standing.time
    yield (
        "Still open",
        [
            brief(
                each.finding,
                each.finding.message,
                f"  for {age(now - each.first_seen)}"
                + (", not confirmed by this run" if each.unconfirmed else ""),
            )
            for each in notice.still_open
        ],
    )
    yield "Still unread", list(_long_outages(notice, style))


def _long_outages(notice: Notice, style: Style) -> Iterator[str]:
    alike: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for name in notice.still_unread:
        outage = notice.standing.outages[name]
        alike.setdefault((age(notice.standing.time - outage.since), outage.reasons), []).append(name)
    for (length, reasons), names in alike.items():
        yield "\n".join((f"{style.hosts(names)}  for {length}", *map(style.paragraph, reasons)))


def render_history(history: History, style: Style) -> str:
    blocks = [
        f"{style.paint(moment(time), 'cyan')}  {change_block(change, style)}"
        for time, change in history.changes
    ]
    count = counted(len(blocks), "change") if blocks else "No change"
    span = f"from {moment(history.since)} to {moment(history.until)}"
    hint = f" Did you mean {' or '.join(history.meant)}?" if history.meant else ""
    if history.older:
        count = f"The last {len(blocks):,} of {counted(len(blocks) + history.older, 'change')}"
        hint = " Name a knob, or '*', for all of its changes."
    knobs = f" of {', '.join(history.patterns)}" if history.patterns else ""
    return "\n\n".join((*blocks, printable(f"{count}{knobs} {span}.{hint}"))) + "\n"
