"""Join a file's lines into logical lines, with the quirks of HTCondor's line reader."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from condorlint.condor.source.document import Comment, Continuation, Piece, last_byte, locate

SPACE = " \t\n\r\f\v"  # str.strip() alone would also take a no-break space


class LogicalLine(NamedTuple):
    text: str
    first: int
    last: int
    pieces: tuple[Piece, ...]
    continuations: tuple[Continuation, ...]
    strict: bool  # "#opt:strict" came before it
    terminated: bool

    def position(self, offset: int) -> tuple[int, int]:
        return locate(self.pieces, offset)

    def pieces_from(self, offset: int) -> tuple[Piece, ...]:
        later = (Piece(at - offset, line, column) for at, line, column in self.pieces if at > offset)
        return (Piece(0, *self.position(offset)), *later)


class _Row(NamedTuple):
    text: str
    line: int
    last: int
    column: int
    terminated: bool


class _Part(NamedTuple):
    row: _Row
    start: int
    end: int


class LineReader:
    def __init__(self, text: str) -> None:
        self.comments: list[Comment] = []
        self.nul_lines: list[int] = []
        self._old_comments = False
        self._strict = False
        self._rows = self._split(text)

    def __iter__(self) -> Iterator[LogicalLine]:
        """The logical lines that are neither blank nor comments."""
        for row in self._rows:
            line = self._join(row)
            if line.text.startswith("#"):
                self._set_option(line.text.lower())
            elif line.text.strip(SPACE):
                yield line

    def _set_option(self, comment: str) -> None:
        if comment in ("#opt:oldcomment", "#opt:newcomment"):
            self._old_comments = comment == "#opt:oldcomment"
        elif comment == "#opt:strict":
            self._strict = True

    def _split(self, text: str) -> Iterator[_Row]:
        rows = text.split("\n")
        held: list[str] = []
        for number, row in enumerate(rows, 1):
            terminated = number < len(rows)
            if "\0" in row:
                self.nul_lines.append(number)
                row = row[: row.index("\0")]
                if terminated:
                    if row or held:
                        held.append(row)
                    continue
            first = number - len(held)
            if held:
                row = "".join([*held, row])
                held.clear()
            content = row.lstrip(SPACE)
            column = len(row) - len(content) + 1
            if content.startswith("#"):
                self.comments.append(Comment(first, column, content.rstrip(SPACE)))
            if terminated:
                yield _Row(content.rstrip(SPACE), first, number, column, True)
            elif row:
                # HTCondor neither trims nor continues a last line that has no newline.
                yield _Row(row, first, number, 1, False)

    def _join(self, row: _Row) -> LogicalLine:
        if not row.text.endswith("\\"):
            piece = Piece(0, row.line, row.column)
            return LogicalLine(row.text, row.line, row.last, (piece,), (), self._strict, row.terminated)
        first = row
        parts: list[_Part] = []
        continuations: list[Continuation] = []
        while True:
            comment = self._is_comment(row)
            whole_comment = comment and not parts
            if comment and parts:
                end = len(row.text)
                parts.append(_Part(row._replace(text=row.text[:-1] + last_byte(row.text)), end - 1, end))
            elif row.text:
                parts.append(_Part(row, 0, len(row.text)))
            if not row.terminated or not parts or parts[-1].row.text[parts[-1].end - 1] != "\\":
                break
            last = parts.pop()
            if last.end - 1 > last.start:
                parts.append(last._replace(end=last.end - 1))
            if whole_comment:
                break
            following = next(self._rows, None)
            place = last.row.line, last.row.column + last.end - 1
            if following is None:
                continuations.append(Continuation(*place, "end-of-file", ""))
                break
            row = following
            continuations.append(Continuation(*place, self._describe(row), row.text))
        pieces = []
        offset = 0
        for part in parts:
            pieces.append(Piece(offset, part.row.line, part.row.column + part.start))
            offset += part.end - part.start
        text = "".join(part.row.text[part.start : part.end] for part in parts)
        start = parts[0].row if parts else first
        joins = tuple(continuations)
        return LogicalLine(text, start.line, row.last, tuple(pieces), joins, self._strict, row.terminated)

    def _is_comment(self, row: _Row) -> bool:
        return row.terminated and row.text.startswith("#") and not self._old_comments

    def _describe(self, row: _Row) -> Literal["text", "comment", "commented-out", "blank"]:
        if self._is_comment(row):
            return "commented-out" if row.text.endswith("\\") else "comment"
        return "text" if row.text else "blank"
