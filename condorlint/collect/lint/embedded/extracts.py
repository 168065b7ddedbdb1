"""Turns a region and its tags into config text with the same line numbers."""

# A placeholder becomes a macro that nothing defines, and a conditional becomes an `if` on that macro. So the
# rest of condorlint treats both as unknown, with no knowledge of templates.

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from condorlint.collect.lint.embedded.branches import repeated_directives
from condorlint.collect.lint.embedded.regions import Region, Span, line_at
from condorlint.collect.lint.embedded.tags import Kind, Tag
from condorlint.condor.source import parse
from condorlint.condor.source.macros import PLACEHOLDER

_DIRECTIVES = {Kind.OPEN: f"if {PLACEHOLDER}", Kind.ARM: f"elif {PLACEHOLDER}", Kind.CLOSE: "endif"}
_ANY_SETTING = f"{PLACEHOLDER} = {PLACEHOLDER}"
# HTCondor skips this line, even in the middle of a continued value.
_SKIPPED_LINE = "#\\"
_BLOCK_OPENING = re.compile(r"[^=#]*@=\s*(\S+)")
_STATEMENT_START = re.compile(r"\s*(#|[{<%$]|[\w.]+\s*[{<$]|[\w. ]+[+@]?[=:]|if\b|\Z)", re.I)
_LACKS_ONLY_ITS_OPERATOR = re.compile(r"\s*[A-Z][A-Z0-9_.]+[ \t]+[^\s=]")
_DEEPEST = 20


@dataclass(frozen=True)
class Extract:
    """Configuration from a template or script, whose other lines are empty here."""

    label: str
    text: str
    # The outer file's own text of each line that is used, by line number.
    written: Mapping[int, str]
    # For each character of those lines here, the offsets in the written line that it stands for.
    origins: Mapping[int, Sequence[Span]]

    @property
    def first_line(self) -> int:
        return min(self.written, default=1)

    def place(self, line: int, column: int, length: int) -> tuple[int, int]:
        """The column and length in the outer file of a stretch of `text`, in which a placeholder counts whole."""
        origins = self.origins.get(line)
        if not origins:
            return column, length
        if column > len(origins):
            return origins[-1][1] + 1, length
        stretch = origins[column - 1 : column - 1 + max(length, 1)]
        return stretch[0][0] + 1, stretch[-1][1] - stretch[0][0]


def extracts_of(text: str, region: Region, outer: Sequence[Tag], depth: int = 0) -> list[Extract]:
    """The region, and then each branch that shares a line with its tags and so cannot stay in it."""
    tags = list(_tags_in(text, region, outer))
    writer = _Writer(text, region, tags)
    extracts = [writer.run()]
    for span in writer.set_aside if depth < _DEEPEST else ():
        extracts += extracts_of(text, Region(region.label, (span,)), tags, depth + 1)
    return extracts


def _tags_in(text: str, region: Region, outer: Sequence[Tag]) -> Iterator[Tag]:
    for start, end in region.spans:
        found = [tag for tag in outer if start <= tag.start and tag.end <= end]
        own = region.language(text[start:end]) if region.language else ()
        found += (Tag(start + tag.start, start + tag.end, tag.kind) for tag in own)
        at = start
        for tag in sorted(found, key=lambda tag: (tag.start, -tag.end)):
            if tag.start >= at:
                yield tag
                at = tag.end


def _conditionals(tags: Sequence[Tag]) -> dict[Tag, list[Tag]]:
    """The tags of each conditional or loop that is closed, by its first."""
    closed: dict[Tag, list[Tag]] = {}
    stack: list[list[Tag]] = []
    for tag in tags:
        if tag.kind is Kind.OPEN:
            stack.append([tag])
        elif stack and tag.kind in (Kind.ARM, Kind.CLOSE):
            stack[-1].append(tag)
            if tag.kind is Kind.CLOSE:
                conditional = stack.pop()
                closed[conditional[0]] = conditional
    return closed


class _Lines:
    """The text that is being written, with what HTCondor would expect next."""

    def __init__(self) -> None:
        self.done: list[str] = []
        self.current = ""
        self.is_continued = False
        self._block_end: str | None = None

    @property
    def expect_a_statement(self) -> bool:
        return not (self.current.strip() or self.is_continued or self._block_end)

    def end_line(self) -> None:
        line = self.current.strip()
        if line == self._block_end:
            self._block_end = None
        elif not (self._block_end or self.is_continued) and (opening := _BLOCK_OPENING.fullmatch(line)):
            self._block_end = f"@{opening[1]}"
        self.is_continued = line.endswith("\\") and (self.is_continued or not line.startswith("#"))
        self.done.append(self.current)
        self.current = ""


class _Writer:
    def __init__(self, text: str, region: Region, tags: Sequence[Tag]) -> None:
        self.set_aside: list[Span] = []
        self._text, self._region, self._tags = text, region, tags
        self._start, self._end = region.spans[0][0], region.spans[-1][1]
        self._conditionals = _conditionals(tags)
        self._ending_at = {tag.end: tag for tag in tags}
        self._directives: set[Tag] = set()
        self._directive_lines: dict[int, Kind] = {}
        self._lines = _Lines()
        self._lines.done = [""] * text.count("\n", 0, self._start)
        self._at = self._start
        self._line_start = text.rfind("\n", 0, self._start) + 1
        self._written: dict[int, str] = {}
        self._origins: dict[int, list[Span]] = {}

    def run(self) -> Extract:
        for start, end in self._region.spans:
            self._replace(start, "")
            for tag in self._tags:
                if self._at <= tag.start < end:
                    self._tag(tag)
            self._copy(end)
        lines = [*self._lines.done, self._lines.current]
        # Only one branch is printed, so what each of them opens or closes counts once.
        for number in repeated_directives(lines, self._directive_lines):
            lines[number - 1] = _DIRECTIVES[Kind.ARM]
        # Where the outer file ends a region, it also ends the line.
        ending = "\n" if self._lines.current else ""
        text = "\n".join(_without_unknown_statements(lines)) + ending
        return Extract(self._region.label, text, self._written, self._origins)

    def _tag(self, tag: Tag) -> None:
        conditional = self._conditionals.get(tag)
        if conditional and self._joins_the_line_before(tag):
            self._copy(max(self._at, len(self._text[: tag.start].rstrip())))
            self._unknown(conditional[-1])
            return
        self._copy(tag.start)
        if (
            conditional
            and self._lines.expect_a_statement
            and all(map(self._stands_between_lines, conditional))
        ):
            self._directives.update(conditional)
        if tag in self._directives:
            self._directive_lines[len(self._lines.done) + 1] = tag.kind
            self._replace(tag.end, _DIRECTIVES[tag.kind])
        elif conditional:
            self._set_branches_aside(conditional)
            self._unknown(conditional[-1])
        elif tag.kind is Kind.VALUE:
            self._unknown(tag)
        else:
            is_in_value = self._lines.is_continued and self._is_alone(tag)
            self._replace(tag.end, _SKIPPED_LINE * is_in_value, _SKIPPED_LINE * is_in_value)

    def _set_branches_aside(self, conditional: list[Tag]) -> None:
        starts_a_statement = self._lines.expect_a_statement or self._lines.current.lstrip().startswith("#")
        if starts_a_statement and not self._goes_on_after(conditional[-1]):
            self.set_aside += ((tag.end, following.start) for tag, following in pairwise(conditional))

    def _unknown(self, last: Tag) -> None:
        """Write one placeholder for all up to the end of this tag."""
        if self._text.find("\n", self._at, last.end) < 0 or not self._goes_on_after(last):
            self._replace(last.end, PLACEHOLDER)
            return
        self._replace(self._text.rfind("\n", 0, last.end), PLACEHOLDER + "\\", _SKIPPED_LINE)
        self._replace(last.end, "", "" if self._after(last) else _SKIPPED_LINE)

    def _goes_on_after(self, tag: Tag) -> bool:
        return bool(self._after(tag)) or (tag.kind is Kind.CLOSE and self._follows_a_backslash(tag))

    def _joins_the_line_before(self, tag: Tag) -> bool:
        """Whether the tag trims the line end before it, and what follows is a part of a value."""
        trims = self._text[tag.start + 2] in "-~" and not self._before(tag)
        return trims and not _STATEMENT_START.match(self._text, tag.end, self._end)

    def _stands_between_lines(self, tag: Tag) -> bool:
        return self._is_alone(tag) and (tag.kind is Kind.OPEN or not self._follows_a_backslash(tag))

    def _follows_a_backslash(self, tag: Tag) -> bool:
        """Whether a backslash comes before the tag, apart from lines with only a tag that prints nothing."""
        end = tag.start
        while end > self._start:
            before = self._ending_at.get(end)
            if before and before.kind is not Kind.VALUE and self._is_alone(before):
                end = before.start
            elif self._text[end - 1].isspace():
                end -= 1
            else:
                return self._text[end - 1] == "\\"
        return False

    def _is_alone(self, tag: Tag) -> bool:
        return not (self._before(tag) or self._after(tag))

    def _before(self, tag: Tag) -> str:
        return self._text[max(self._text.rfind("\n", 0, tag.start), self._start) : tag.start].strip()

    def _after(self, tag: Tag) -> str:
        end = self._text.find("\n", tag.end, self._end)
        return self._text[tag.end : end if end >= 0 else self._end].strip()

    def _copy(self, end: int) -> None:
        for offset, part in self._parts_of_lines(end):
            self._write(part, [(at, at + 1) for at in range(offset, offset + len(part))])

    def _replace(self, end: int, stand_in: str, on_later_lines: str = "") -> None:
        for offset, part in self._parts_of_lines(end):
            self._write(stand_in, [(offset, offset + len(part))] * len(stand_in))
            stand_in = on_later_lines

    def _parts_of_lines(self, end: int) -> Iterator[tuple[int, str]]:
        """Move on to `end`, and yield the part of each line on the way with its offset in that line."""
        for number, part in enumerate(self._text[self._at : end].split("\n")):
            if number:
                self._lines.end_line()
                self._at = self._line_start = self._at + 1
            yield self._at - self._line_start, part
            self._at += len(part)

    def _write(self, text: str, origins: list[Span]) -> None:
        if text:
            number = len(self._lines.done) + 1
            self._written.setdefault(number, line_at(self._text, self._line_start))
            self._origins.setdefault(number, []).extend(origins)
            self._lines.current += text


def _without_unknown_statements(lines: list[str]) -> list[str]:
    """The lines, with an unknown setting for each that is no statement only because of a placeholder."""
    document = parse("\n".join(lines) + "\n")
    misshapen = {
        error.line
        for error in (*document.errors, *document.conditional_errors)
        if error.kind in ("missing-operator", "illegal-name", "bad-use", "bad-include")
    }
    misshapen |= {
        each.line for each in document.assignments if PLACEHOLDER in each.name + each.junk and each.junk
    }
    return [
        _ANY_SETTING + "\\" * line.rstrip().endswith("\\")
        if number in misshapen and PLACEHOLDER in line and not _LACKS_ONLY_ITS_OPERATOR.match(line)
        else line
        for number, line in enumerate(lines, 1)
    ]
