"""What the parser makes of a file, with lines and character columns that start at 1."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal, NamedTuple

ErrorKind = Literal[
    "bom",
    "utf-16",
    "too-large",
    "too-deep",
    "missing-operator",
    "illegal-name",
    "obsolete-colon",
    "unclosed-block",
    "empty-block",
    "unclosed-if",
    "unmatched-branch",
    "bad-condition",
    "bad-use",
    "bad-include",
    "error-directive",
    # Only a reading finds these.
    "missing-include",
    "unknown-template",
    "comment-after-use",
    "skipped-block",
]


class Piece(NamedTuple):
    """The place in the file that joined text comes from, starting at `offset`."""

    offset: int
    line: int
    column: int


def locate(pieces: tuple[Piece, ...], offset: int) -> tuple[int, int]:
    piece = pieces[max(bisect_right(pieces, offset, key=lambda piece: piece.offset) - 1, 0)]
    return piece.line, piece.column + offset - piece.offset


def last_byte(text: str) -> str:
    """The last byte of its UTF-8 form, as surrogateescape decodes it."""
    code = ord(text[-1])
    if code < 0x80 or 0xDC80 <= code <= 0xDCFF:
        return text[-1]
    return chr(0xDC80 | code & 0x3F)


@dataclass(frozen=True, slots=True)
class Comment:
    line: int
    column: int
    text: str  # with its "#"


@dataclass(frozen=True, slots=True)
class Continuation:
    """A backslash that ends a line, and the line that it pulls in."""

    line: int
    column: int
    # "comment" ends the value and leaves its last character there. "commented-out" has a backslash
    # of its own, and does no harm.
    follows: Literal["text", "comment", "commented-out", "blank", "end-of-file"]
    next_text: str

    @property
    def joined_character(self) -> str | None:
        return last_byte(self.next_text) if self.follows == "comment" else None


@dataclass(frozen=True, slots=True)
class Branch:
    """One arm of the conditional that starts at `if_line`."""

    keyword: Literal["if", "elif", "else"]
    condition: str  # empty for else
    line: int
    if_line: int


@dataclass(frozen=True, slots=True)
class Statement:
    line: int
    last_line: int
    column: int
    branches: tuple[Branch, ...]  # outermost first; if, elif, else and endif are outside their own arms


@dataclass(frozen=True, slots=True)
class Assignment(Statement):
    name: str  # as written, so it may hold macros
    operator: str  # "=", ":", "@=", "+=", or "+=" with a separator, such as "+,=" and "+&&="
    value: str  # before self-references are resolved
    junk: str  # what HTCondor ignores between the name and the operator
    appends: bool  # false for "+=" in the versions where it replaces the value
    tag: str | None  # of an "@=" block
    continuations: tuple[Continuation, ...]
    pieces: tuple[Piece, ...]
    # A skipped branch has no blocks, so there HTCondor obeys an if, else or endif in the body.
    unbalanced_line: int | None = None

    def position(self, offset: int = 0) -> tuple[int, int]:
        """The line and column of `value[offset]`."""
        return locate(self.pieces, offset)


@dataclass(frozen=True, slots=True)
class Template:
    name: str
    arguments: str | None  # the text between the parentheses
    line: int
    column: int


@dataclass(frozen=True, slots=True)
class Use(Statement):
    category: str
    templates: tuple[Template, ...]
    trailing_comma: bool  # HTCondor then applies the last template twice


@dataclass(frozen=True, slots=True)
class Include(Statement):
    target: str  # a path, or a command line without its closing bar
    command: bool
    into: str | None
    ifexist: bool

    @property
    def is_split_at_drive(self) -> bool:
        """Whether the file after `into` is a Windows path, whose colon HTCondor takes for the statement's."""
        return re.fullmatch(r'"?[A-Za-z]:[\\/][^:]*:.*', f"{self.into}:{self.target}") is not None


@dataclass(frozen=True, slots=True)
class If(Statement):
    condition: str


@dataclass(frozen=True, slots=True)
class Elif(Statement):
    condition: str


@dataclass(frozen=True, slots=True)
class Else(Statement):
    junk: str  # ignored by HTCondor, so "else if X" is a plain else


@dataclass(frozen=True, slots=True)
class Endif(Statement):
    pass


@dataclass(frozen=True, slots=True)
class ErrorDirective(Statement):
    message: str


@dataclass(frozen=True, slots=True)
class WarningDirective(Statement):
    message: str


@dataclass(frozen=True, slots=True)
class ParseError:
    line: int
    column: int
    kind: ErrorKind
    message: str


@dataclass(frozen=True, slots=True)
class Document:
    statements: tuple[Statement, ...] = ()
    comments: tuple[Comment, ...] = ()
    errors: tuple[ParseError, ...] = ()  # HTCondor refuses the file, whatever the other files say
    conditional_errors: tuple[ParseError, ...] = ()  # it refuses the file only if it takes that branch
    nul_lines: tuple[int, ...] = ()  # the rest of each is lost, and the next line joins it

    @property
    def assignments(self) -> tuple[Assignment, ...]:
        return tuple(statement for statement in self.statements if isinstance(statement, Assignment))
