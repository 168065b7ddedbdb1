"""A difference as text, for `diff` and for the reports that include one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from condorlint.condor.versions import dotted
from condorlint.model.changes import Change, Difference
from condorlint.model.host import TOOL_VIEW
from condorlint.model.report import Incomplete
from condorlint.render.lacks import hosts_by_reason
from condorlint.render.long_values import parted
from condorlint.render.terminal import Style, counted, printable
from condorlint.render.times import moment

_MOST_DERIVED = 8


def render(difference: Difference, style: Style) -> str:
    blocks = list(difference_blocks(difference, style))
    if difference.sides and blocks:
        blocks.insert(0, "- {}\n+ {}".format(*map(printable, difference.sides)))
    sides = ("", "") if difference.sides else (" on the old side", " on the new side")
    for side, entries in zip(sides, (difference.unread_old, difference.unread_new), strict=True):
        blocks += unread_blocks(entries, style, side)
    if difference.uncompared:
        title = style.paint("Not compared", "yellow", bold=True)
        why = "These hold secrets, which can be compared only within one collection. They may have changed."
        blocks.append(f"{title}  {printable(', '.join(difference.uncompared))}\n{style.paragraph(why)}")
    return "\n\n".join(filter(None, (dates(difference), *blocks, summary(difference)))) + "\n"


def dates(difference: Difference) -> str:
    moments = dict.fromkeys(map(moment, difference.times))
    return f"Read on {' and on '.join(moments)}." if all(difference.times) else ""


def difference_blocks(difference: Difference, style: Style) -> Iterator[str]:
    """Yield a paragraph for each part of the difference except the unread hosts."""
    with_hosts = difference.sides is None
    yield from change_blocks(difference.changes, style, with_hosts)
    for each in difference.versions:
        old, new = (dotted(version) if version else "unknown" for version in (each.old, each.new))
        where = f"  {style.hosts(each.hosts)}" if with_hosts else ""
        yield f"{style.paint('HTCondor version', bold=True)}{where}\n  - {old}\n  + {new}"
    if difference.defaults and style.verbose:
        yield style.paint("HTCondor's own defaults:", bold=True)
        yield from change_blocks(difference.defaults, style, with_hosts)
    elif difference.defaults:
        count = counted(len({change.knob for change in difference.defaults}), "knob")
        yield f"HTCondor's own defaults differ in {count}; --verbose lists them."
    for title, hosts in (("Added", difference.added), ("Removed", difference.removed)):
        if hosts:
            yield f"{style.paint(title, bold=True)}  {style.hosts(hosts)}"


def change_blocks(changes: Sequence[Change], style: Style, with_hosts: bool = True) -> Iterator[str]:
    """Yield a paragraph for each edited knob, which also names the knobs that change through it."""
    derived: dict[str, list[Change]] = {}
    for change in changes:
        if change.via:
            derived.setdefault(change.via.upper(), []).append(change)
    roots = {change.knob.upper() for change in changes if not change.via}
    for change in changes:
        if style.verbose or not change.via or change.via.upper() not in roots:
            block = change_block(change, style, with_hosts)
            followers = () if style.verbose else derived.get(change.knob.upper(), ())
            yield block + _followers(change, followers, style)


def change_block(change: Change, style: Style, with_hosts: bool = True) -> str:
    title = style.paint(printable(change.knob), bold=True)
    if change.view != TOOL_VIEW:
        title += f" for {printable(change.view)}"
    if change.via:
        title += f" through {printable(change.via)}"
    lines = [f"{title}  {style.hosts(change.hosts)}" if with_hosts else title]
    sides = (
        ("-", "red", change.old, change.new, change.old_raw, change.old_origin),
        ("+", "green", change.new, change.old, change.new_raw, change.new_origin),
    )
    for sign, colour, value, other, raw, origin in sides:
        text = "(not set)" if value is None else style.difference(parted(value, other)) or "(empty)"
        source = "" if value is None else "  " + style.paint(printable(origin), dim=True)
        lines.append(f"  {style.paint(f'{sign} {text}', colour)}{source}")
        if style.verbose and raw and raw != value:
            lines.append(f"    from {printable(raw)}")
    return "\n".join(lines)


def _followers(root: Change, changes: Sequence[Change], style: Style) -> str:
    hosts = set(root.hosts) if changes else set()
    names = list(dict.fromkeys(change.knob for change in changes if not hosts.isdisjoint(change.hosts)))
    more = f" and {len(names) - _MOST_DERIVED} more" if len(names) > _MOST_DERIVED else ""
    return "\n" + style.paragraph(f"and so: {', '.join(names[:_MOST_DERIVED])}{more}") if names else ""


def unread_blocks(entries: Iterable[Incomplete], style: Style, side: str = "") -> Iterator[str]:
    for reason, hosts in hosts_by_reason(entries):
        title = style.paint(f"Not read{side}", "yellow", bold=True)
        yield f"{title}  {style.hosts(hosts)}\n{style.paragraph(reason)}"


def summary(difference: Difference) -> str:
    knobs = counted(len({change.knob.upper() for change in difference.roots}), "knob")
    if difference.sides:
        if not difference.compared:
            return "The hosts could not be compared."
        if not difference.has_differences:
            return "No differences, apart from names, addresses and detected hardware."
        return f"The hosts' settings differ in {knobs}."
    changed = {host for change in difference.changes for host in change.hosts}
    compared = counted(len(difference.compared), "host")
    parts = [
        f"{knobs} changed on {len(changed)} of {compared}" if changed else f"No setting changed on {compared}"
    ]
    counts = (
        (sum(len(each.hosts) for each in difference.versions), "with another version"),
        (len(difference.added), "added"),
        (len(difference.removed), "removed"),
        (len(difference.unread_hosts), "not read"),
        (len(difference.uncompared), f"secret{'s' * (len(difference.uncompared) != 1)} not compared"),
    )
    return "; ".join(parts + [f"{count} {what}" for count, what in counts if count]) + "."
