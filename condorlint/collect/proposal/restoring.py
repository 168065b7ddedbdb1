"""Turns the reply about an overlay into the reply that the host would give after the change."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.collect.live.reply import BadReply, Frame, Reply
from condorlint.collect.proposal.overlay import FIRST_TRACE, ORDER_KNOBS, TRACE, Overlay
from condorlint.condor.dump import parse_origins, parse_raw, parse_sources
from condorlint.model.settings import DETECTED

_OWN_NAME = r"(?:main|names|tell|s[0-9a-f]{12})"
_MASK = r"[\w.]*(LOCAL_CONFIG_(?:DIR|FILE)) = \$\(CONDORLINT_\1\)"
_MASK_RECORD = re.compile(rf"^{_MASK}(\n # at: .*)?$", re.M)
_RESTORER = re.compile(r"^CONDORLINT_LOCAL_CONFIG_\w+ = .*\n(?: # at: .*\n # expanded: .*\n)?", re.M)
_TOP_LEVEL_ERROR = re.compile(r'^Config source Error "(.*)", Line (\d+), Include Depth 1: (.*)$', re.M)
# It prints its cache, whichever subsystem asks. Only for the master does it download again.
_URL_FETCH = re.compile(r"""(\bcondor_urlfetch(?:\.exe)?["']?\s+-)(?!MASTER\b)[A-Z_]+(?=\s)""")
_DEPTH = re.compile(r"(?<=, Include Depth )\d+")


def take_traces(reply: Reply) -> list[tuple[str, str]]:
    """Each traced key and value in reading order, one view after another."""
    traces = []
    for frame in reply.frames():
        traced = TRACE.findall(frame.errors)
        found = [(key, _URL_FETCH.sub(r"\1TOOL", value.strip())) for key, value in traced]
        has_read = frame.kind in ("trace", "config", "dump") and frame.status in (0, 1)
        # The probe keeps only the end of a long error text.
        if has_read and (FIRST_TRACE, "") not in found:
            raise BadReply("HTCondor's account of what it read is cut off, or missing")
        traces += found
        frame.errors = TRACE.sub("", frame.errors)
    return traces


class Restorer:
    def __init__(self, overlay: Overlay, folder: str, root: str) -> None:
        self._overlay, self._folder, self._root = overlay, folder, root
        inside = re.escape(folder) + r"[/\\]"
        self._copy = re.compile(rf"{inside}([fmc][0-9a-f]{{12}})")
        self._own = re.compile(inside + _OWN_NAME)
        self._own_line = re.compile(rf"^.*{inside}{_OWN_NAME}\b.*\n?", re.M)
        self._own_origin = re.compile(rf"{inside}main, line \d+")

    def copy_named(self, source: str) -> str | None:
        match = self._copy.fullmatch(source)
        return match[1] if match else None

    def restore(self, reply: Reply) -> None:
        written = next((frame.text for frame in reply.every("written")), "")
        raw, origins = parse_raw(written), parse_origins(written)
        records = {}
        for knob in ORDER_KNOBS:
            name, value = raw.get(knob, (knob, ""))
            at = origins.get(knob)
            place = "<Default>" if at is None else at.source + (f", line {at.line}" if at.line else "")
            records[knob] = f"{name} = {' '.join(value.split(chr(10)))}", f"\n # at: {place}"
        for frame in reply.frames():
            if frame.kind in ("dump", "raw"):
                frame.text = _MASK_RECORD.sub(
                    lambda m: "".join(records[m[1]][: 2 if m[2] else 1]), frame.text
                )
            if frame.kind == "config":
                frame.text = "".join(f"\t{name}\n" for name in self._reordered(parse_sources(frame.text)))
            if frame.kind == "text":
                self._restore_source(frame)
                if self._own.fullmatch(frame.argument) or frame.argument.endswith("|"):
                    reply.remove(frame)
            elif frame.kind in ("access", "stat"):
                frame.text = "\n".join(line for line in frame.lines if self._folder not in line)
            else:
                text = self._own_origin.sub(DETECTED.source, _RESTORER.sub("", frame.text))
                frame.text = self._real(self._own_line.sub("", text))
            frame.errors = self._errors(frame.errors) if frame.errors else ""

    def _reordered(self, sources: list[str]) -> Iterator[str]:
        """The sources in HTCondor's order, which lists a folder's file after what that includes."""
        overlay, held = self._overlay, list[str]()
        for source in sources:
            name = self.copy_named(source) or ""
            if name in overlay.top_level:
                yield from held
                held = []
            if overlay.top_level.get(name) and overlay.files.get(name) != overlay.originals.get(name):
                held = [source]
            else:
                yield source
        yield from held

    def _restore_source(self, frame: Frame) -> None:
        name = self.copy_named(frame.argument)
        if name in self._overlay.originals:
            frame.text = self._overlay.originals[name].decode("utf-8", "surrogateescape")
        frame.argument = self._real(frame.argument)

    def _errors(self, text: str) -> str:
        """The errors as HTCondor would word them for sources, where the overlay has includes."""

        def as_source(match: re.Match[str]) -> str:
            kind = "global config source" if match[1] == self._root else "config source"
            return f"Configuration Error Line {match[2]} while reading {kind} {match[1]}\n{match[3]}".strip()

        text = _TOP_LEVEL_ERROR.sub(as_source, self._real(self._own_line.sub("", text)))
        return _DEPTH.sub(lambda depth: str(int(depth[0]) // 2), text)

    def _real(self, text: str) -> str:
        return self._copy.sub(lambda match: self._overlay.real.get(match[1], match[0]), text)
