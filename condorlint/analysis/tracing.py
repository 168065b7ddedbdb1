"""Traces a span of an expanded value through its macros to the file, line and column where it was written."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.analysis.assignments import lines_by_name
from condorlint.analysis.knob_values import Value
from condorlint.condor.macro_chain import with_its_macros
from condorlint.condor.source.macros import scan
from condorlint.condor.traced import Span
from condorlint.model.host import Host
from condorlint.model.report import Location
from condorlint.model.settings import Config, Setting


class WrittenAt(NamedTuple):
    """The setting that holds a part of a value, and its place unless a template or default supplied it."""

    setting: Setting
    place: Location | None = None

    @property
    def is_site_written(self) -> bool:
        return self.place is not None


def written_at(host: Host, value: Value, offset: int, length: int = 1) -> WrittenAt:
    """Where the span of `value.text` that starts at `offset` was written."""
    # The longest stretch of written text that appears in the value and covers the offset wins.
    best, longest = WrittenAt(value.setting), 0
    for setting in with_its_macros(value.view, value.setting):
        written = lines_by_name(host).get(setting.name.upper(), [])
        if not written and setting.is_configured and setting.origin.template is None:
            size = max(
                (len(p) for _, p in _stretches(setting.raw) if _covers(value, p, offset) >= 0), default=0
            )
            if size > longest:
                best, longest = WrittenAt(setting, Location(setting.origin.source, setting.origin.line)), size
        for line in reversed(written):
            for start, piece in _stretches(line.value):
                if len(piece) > longest and (at := _covers(value, piece, offset)) >= 0:
                    best, longest = WrittenAt(setting, line.at(start + offset - at, length)), len(piece)
    return best


def span_written_at(host: Host, view: Config, span: Span) -> WrittenAt:
    """Where a part of a job's ad or of a transform was written."""
    setting, length = span.setting, len(span.text.partition("\n")[0]) or 1
    if span.in_raw and setting.is_site_written:
        # A line of the value as it stands in the file, macros and all.
        whole_line = re.compile(f"^{re.escape(span.line)}$", re.MULTILINE)
        for line in reversed(lines_by_name(host).get(setting.name.upper(), [])):
            if match := whole_line.search(line.value):
                return WrittenAt(setting, line.at(match.start() + span.position[1] - 1, length))
    text = setting.raw if span.in_raw else setting.expanded or ""
    return written_at(host, Value(view, setting, text, None), span.start, length)


def _covers(value: Value, piece: str, offset: int) -> int:
    return value.text.find(piece, max(offset - len(piece) + 1, 0), offset + len(piece))


def _stretches(raw: str) -> Iterator[tuple[int, str]]:
    """The literal text between references, and the defaults inside them."""
    spans, at = [], 0
    for reference in scan(raw, nested=False):
        if reference.kind in ("macro", "function"):
            spans.append((at, reference.start))
            at = reference.end
            if reference.default:
                spans.append((at - 1 - len(reference.default), at - 1))
    for start, end in (*spans, (at, len(raw))):
        piece = raw[start:end].lstrip()
        if piece:
            yield end - len(piece), piece.rstrip()
