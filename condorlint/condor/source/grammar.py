"""One logical line that is not a conditional, as a statement."""

import re
from functools import lru_cache

from condorlint.condor.source.document import (
    Assignment,
    Branch,
    ErrorDirective,
    ErrorKind,
    Include,
    Statement,
    Template,
    Use,
    WarningDirective,
)
from condorlint.condor.source.lines import SPACE, LogicalLine
from condorlint.condor.source.macros import NAME
from condorlint.model.host import Version

APPENDS_SINCE = (25, 11, 0)

_HEAD = re.compile(r"([^\s=:]*)([^=:@]*)(?:(@=|[=:])\s*)?", re.ASCII)
_PLUS = re.compile(r"\+(?:([,;|&*])\1?)?\Z")
_ILLEGAL = re.compile(r"[^A-Za-z0-9_./]")
_TEMPLATE = re.compile(r"([^\s,(]+)\s*", re.ASCII)
_SEPARATORS = re.compile(r"[\s,]*", re.ASCII)
_BRACKET = re.compile(r"[][()]")

_Place = tuple[int, int, int, tuple[Branch, ...]]


class Refused(Exception):
    def __init__(self, kind: ErrorKind, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.kind, self.message, self.offset = kind, message, offset


def quote(text: str) -> str:
    """The text in quotes, cut short and with every unusual character made visible."""
    return ascii(text if len(text) <= 60 else text[:57] + "...")


# Files that a template wrote for each host have most of their lines in common.
@lru_cache(maxsize=16384)
def statement_of(
    line: LogicalLine, start: int, branches: tuple[Branch, ...], version: Version | None
) -> Statement | None:
    """Return the line's statement, or None for a "[section]" line, or raise Refused."""
    head = _HEAD.match(line.text, start)
    assert head  # every part is optional
    name, between, operator = head.groups()
    if not operator:
        if name.startswith("[") and not between:
            return None
        raise Refused("missing-operator", f"{quote(line.text)} is not a setting: it has no '='", start)
    appends = version is None or version >= APPENDS_SINCE
    plus = _PLUS.search(between) if operator == "=" else None
    if plus:
        operator, between = plus[0] + "=", between[: plus.start()]
    if appends and "+" in between:
        raise Refused("missing-operator", "'+' must be followed by '='", line.text.index("+", head.end(1)))
    between = between.strip(SPACE)
    value = line.text[head.end() :]
    place = (line.first, line.last, line.position(start)[1], branches)
    if operator == ":":
        keyword = name.removeprefix("@").lower()
        if keyword == "use":
            return _use(place, between, line, head.end())
        if keyword == "include":
            return _include(place, between, value)
        if keyword in ("error", "warning"):
            return (ErrorDirective if keyword == "error" else WarningDirective)(*place, value)
        if line.strict and name.lower() != "runbenchmarks":
            raise Refused("obsolete-colon", "after #opt:strict a setting needs '=', not ':'", head.start(3))
    if not NAME.fullmatch(name) and "(" not in name.partition("$")[2]:
        illegal = _ILLEGAL.search(name)
        raise Refused("illegal-name", name_fault(name), start + (illegal.start() if illegal else 0))
    tag = value if operator == "@=" else None
    pieces = line.pieces_from(head.end())
    return Assignment(
        *place, name, operator, value, between, appends and bool(plus), tag, line.continuations, pieces
    )


def name_fault(name: str) -> str:
    illegal = _ILLEGAL.search(name)
    if not illegal:
        return "the setting has no name"
    return f"{quote(name)} is not a legal name: it contains {quote(illegal[0])}"


def _use(place: _Place, category: str, line: LogicalLine, at: int) -> Use:
    if not category:
        raise Refused("bad-use", "use needs a category before the colon, as in `use ROLE : Execute`")
    text = line.text
    templates: list[Template] = []
    while at < len(text):
        separators = _SEPARATORS.match(text, at)
        match = _TEMPLATE.match(text, separators.end() if separators else at)
        if not match:
            if templates and not text[at:].strip(SPACE + ","):
                return Use(*place, category, tuple(templates), "," in text[at:])
            if text.startswith("(", at):
                break
            raise Refused("bad-use", "a template's name is missing", at)
        at, arguments = match.end(), None
        if text.startswith("(", at):
            end = _closing_parenthesis(text, at)
            arguments, at = text[at + 1 : end], end + 1
        templates.append(Template(match[1], arguments, *line.position(match.start())))
    return Use(*place, category, tuple(templates), False)


def _closing_parenthesis(text: str, opening: int) -> int:
    expected = []
    for bracket in _BRACKET.finditer(text, opening):
        if bracket[0] in "([":
            expected.append(")" if bracket[0] == "(" else "]")
        elif bracket[0] == expected[-1]:
            expected.pop()
            if not expected:
                return bracket.start()
    if not text[opening + 1 :].strip(SPACE):
        return opening  # with nothing after it, HTCondor ignores it
    raise Refused("bad-use", "the template's arguments have no closing parenthesis", opening)


def _include(place: _Place, options: str, target: str) -> Include:
    words = re.findall(r"[^ \t]+", options)
    ifexist = words[:1] in (["ifexist"], ["ifexists"])
    words = words[ifexist:]
    if words and words[0] not in ("command", "output"):
        hint = "its keywords are ifexist, command and into, in that order and in lower case"
        raise Refused("bad-include", f"include does not know {quote(words[0])}: {hint}")
    into = None
    if words[1:2] == ["into"]:
        if len(words) < 3 or words[2].endswith("|"):
            raise Refused("bad-include", "`into` must be followed by the name of a file")
        into = words[2]
    if "|" in target and not target.endswith("|") and not ifexist and into is None:
        raise Refused("bad-include", "a '|' in an include must be the last character")
    command = bool(words) or "|" in target
    return Include(*place, target.rstrip("| ") if command else target, command, into, ifexist)
