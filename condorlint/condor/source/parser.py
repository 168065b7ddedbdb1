"""Parse the text of one config file."""

import re
from dataclasses import replace
from functools import lru_cache

from condorlint.condor.source.branches import BranchStack, State
from condorlint.condor.source.conditions import InvalidCondition, decide
from condorlint.condor.source.document import (
    Assignment,
    Branch,
    Document,
    Elif,
    Else,
    Endif,
    ErrorDirective,
    ErrorKind,
    If,
    ParseError,
    Piece,
    Statement,
)
from condorlint.condor.source.grammar import Refused, quote, statement_of
from condorlint.condor.source.limits import MAX_CHARACTERS, MAX_IF_DEPTH, MAX_LINES
from condorlint.condor.source.lines import SPACE, LineReader, LogicalLine
from condorlint.condor.versions import has_change
from condorlint.model.host import Version

CONDITIONAL = re.compile(r"(if|elif|else|endif)(?:\s+|\Z)", re.ASCII | re.IGNORECASE)
_HIDDEN_IF = re.compile(r":if(?:\s|\Z)", re.ASCII)
_UTF16 = ParseError(1, 1, "utf-16", "the file is saved as UTF-16; save it as ASCII, or as UTF-8 with no mark")
_BOM = ParseError(1, 1, "bom", "the file starts with a UTF-8 byte-order mark (BOM); save it without one")


def parse(text: str, version: Version | None = None) -> Document:
    """The document, with any faults in its `errors`, of UTF-8 that was decoded with surrogateescape."""
    # With no version, the grammar is the newest and `if version` is undecided.
    if len(text) > MAX_CHARACTERS or text.count("\n") > MAX_LINES:
        message = (
            f"the file is past condorlint's limit of {MAX_CHARACTERS:,} characters or {MAX_LINES:,} lines"
        )
        return Document(errors=(ParseError(1, 1, "too-large", message),))
    return _parse(text, version)


@lru_cache(maxsize=2048)
def _parse(text: str, version: Version | None) -> Document:
    document = _Parser(text.removeprefix("\ufeff"), version).run()
    if text.startswith("\ufeff"):
        return replace(document, errors=(_BOM, *document.errors))
    if document.errors and starts_with_nul(text):
        return replace(document, errors=(_UTF16,))
    return document


def starts_with_nul(text: str) -> bool:
    """Whether a NUL ends the first line at once, as it does when HTCondor reads UTF-16."""
    return "\0" in text[:4]


class _Parser:
    def __init__(self, text: str, version: Version | None) -> None:
        self._version = version
        self._reader = LineReader(text)
        self._lines = list(self._reader)
        self._last_closer = {
            line.text: index for index, line in enumerate(self._lines) if line.text[0] == "@"
        }
        self._next = 0
        self._statements: list[Statement] = []
        self._errors: dict[State, list[ParseError]] = {"taken": [], "undecided": [], "skipped": []}
        self._stack = BranchStack()
        self._branches: tuple[Branch, ...] = ()
        # After an unclosed block, the rest of its branch is probably its body: one error is enough.
        self._muted_depth: int | None = None

    def run(self) -> Document:
        while self._next < len(self._lines):
            line = self._lines[self._next]
            self._next += 1
            # A leading colon once hid conditionals from old versions.
            start = int(line.text[0] == ":" and bool(self._branches or _HIDDEN_IF.match(line.text)))
            if conditional := CONDITIONAL.match(line.text, start):
                self._conditional(line, conditional)
            else:
                self._statement(line, start)
        for branch in self._branches:
            self._errors["taken"].append(ParseError(branch.if_line, 1, "unclosed-if", "this if has no endif"))
        return Document(
            tuple(self._statements),
            tuple(self._reader.comments),
            tuple(self._errors["taken"]),
            tuple(self._errors["undecided"]),
            tuple(self._reader.nul_lines),
        )

    def _report(
        self, line: LogicalLine, kind: ErrorKind, message: str, offset: int = 0, state: State | None = None
    ) -> None:
        """Note an error, which by default counts as far as the present branch is taken."""
        if not line.terminated and line.text[0] in SPACE:
            message = "the last line is indented and has no newline, so HTCondor misreads it; add a newline"
            state = "taken" if CONDITIONAL.match(line.text.lstrip(SPACE)) else state
        self._errors[state or self._stack.state].append(ParseError(*line.position(offset), kind, message))

    def _statement(self, line: LogicalLine, start: int) -> None:
        try:
            statement = statement_of(line, start, self._branches, self._version)
        except Refused as refused:
            if self._muted_depth is None:
                self._report(line, refused.kind, refused.message, refused.offset)
            return
        if isinstance(statement, Assignment) and statement.junk and self._muted_depth is not None:
            return
        if isinstance(statement, Assignment) and statement.tag is not None:
            statement = self._block(statement, line)
        elif isinstance(statement, ErrorDirective):
            message = f"the file stops with an error of its own: {quote(statement.message)}"
            self._report(line, "error-directive", message)
        if statement:
            self._statements.append(statement)

    def _block(self, opening: Assignment, line: LogicalLine) -> Assignment | None:
        closer = f"@{opening.tag}"
        if self._last_closer.get(closer, -1) < self._next:
            self._report(line, "unclosed-block", f"no line {quote(closer)} closes this block")
            if self._muted_depth is None:
                self._muted_depth = len(self._branches)
            return None
        body: list[LogicalLine] = []
        pieces: list[Piece] = []
        offset = 0
        while (inner := self._lines[self._next]).text != closer:
            body.append(inner)
            pieces += (piece._replace(offset=piece.offset + offset) for piece in inner.pieces)
            offset += len(inner.text) + 1
            self._next += 1
        self._next += 1
        if not body and not has_change(self._version, (23, 5, 0), backport=(23, 0, 5)):
            self._report(line, "empty-block", "an empty block crashes this version of HTCondor")
        unbalanced = _unbalanced_line(body) if self._branches else None
        return replace(
            opening,
            last_line=inner.last,
            value="\n".join(part.text for part in body),
            pieces=tuple(pieces) or opening.pieces,
            continuations=tuple(join for part in (line, *body) for join in part.continuations),
            unbalanced_line=unbalanced,
        )

    def _conditional(self, line: LogicalLine, match: re.Match[str]) -> None:
        keyword, rest = match[1].lower(), line.text[match.end() :]
        outer = self._branches if keyword == "if" else self._branches[:-1]
        place = (line.first, line.last, line.position(match.start())[1], outer)
        if keyword == "if":
            if len(outer) == MAX_IF_DEPTH:
                message = f"conditionals nest more than {MAX_IF_DEPTH} deep"
                self._report(line, "too-deep", message, state="taken")
                self._next, self._branches = len(self._lines), ()
                return
            self._stack.open()
            self._enter(If(*place, rest), Branch("if", rest, line.first, line.first), line)
            return
        if not self._branches:
            self._report(line, "unmatched-branch", f"this {keyword} has no if", state="taken")
            return
        current = self._branches[-1]
        if self._muted_depth == len(self._branches):
            self._muted_depth = None
        if keyword == "endif":
            self._stack.close()
            self._branches = outer
            self._statements.append(Endif(*place))
        elif current.keyword == "else":
            self._report(line, "unmatched-branch", f"this {keyword} comes after an else", state="taken")
        elif keyword == "elif":
            self._enter(Elif(*place, rest), Branch("elif", rest, line.first, current.if_line), line)
        else:
            self._enter(Else(*place, rest), Branch("else", "", line.first, current.if_line), line)

    def _enter(self, statement: Statement, branch: Branch, line: LogicalLine) -> None:
        holds = None
        try:
            holds = branch.keyword == "else" or decide(branch.condition, self._version)
        except InvalidCondition as invalid:
            message = f"{quote(branch.condition)} is not a valid condition: {invalid}"
            offset = len(line.text) - len(branch.condition)
            self._report(line, "bad-condition", message, offset, self._stack.next_arm)
        self._stack.enter_arm(holds)
        self._branches = (*statement.branches, branch)
        self._statements.append(statement)


def _unbalanced_line(body: list[LogicalLine]) -> int | None:
    opened: list[int] = []
    for line in body:
        if match := CONDITIONAL.match(line.text.removeprefix(":")):
            keyword = match[1].lower()
            if keyword == "if":
                opened.append(line.first)
            elif not opened:
                return line.first
            elif keyword == "endif":
                opened.pop()
    return opened[0] if opened else None
