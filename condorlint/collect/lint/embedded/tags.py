"""Where the tags of each template language are, and what each does to the text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from enum import Enum
from typing import NamedTuple


class Kind(Enum):
    VALUE = "prints text"
    OPEN = "starts a conditional or a loop"
    ARM = "starts another branch"
    CLOSE = "ends a conditional or a loop"
    NOTHING = "prints nothing"


class Tag(NamedTuple):
    start: int
    end: int
    kind: Kind


Language = Callable[[str], Iterator[Tag]]


class BrokenTemplate(Exception):
    """The file breaks the rules of its own language."""

    def reason_for(self, path: str) -> str:
        return f"{path}: not checked, since {self}"


def _kinds(opens: str, arms: str, closes: str, nothing: str) -> Callable[[str], Kind]:
    """Return a function that tells a tag's kind by how its code starts."""
    patterns = {Kind.ARM: arms, Kind.CLOSE: closes, Kind.OPEN: opens, Kind.NOTHING: nothing}

    def kind_of(code: str) -> Kind:
        code = code.strip("-+~ \t\r\n")
        return next((kind for kind, start in patterns.items() if re.match(start, code, re.S)), Kind.VALUE)

    return kind_of


_JINJA_KIND = _kinds(
    r"(if|for|macro|call|filter)\b|set\b[^=]*$",
    r"(elif|else)\b",
    r"end(if|for|macro|call|filter|set)\b",
    r"(?!include\b)",
)
_GO_KIND = _kinds(r"(if|range|with|define|block)\b", r"else\b", r"end\b", r"/\*|\$\w+\s*:?=|fail\b")
_RUBY_KIND = _kinds(
    r"(if|unless|case|for|while)\b(?!.*(\bend|\})$)|[^#].*(\bdo|\{)\s*(\|[^|]*\|)?$",
    r"(\}\s*)?(else|elsif|when)\b",
    r"end\b|\}",
    "",
)
_TERRAFORM_KIND = _kinds(r"(if|for)\b", r"else\b", r"end(if|for)\b", "")

_BRACED = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_PARENTHESISED = r"\((?:[^()]|\([^()]*\))*\)"


def jinja(text: str) -> Iterator[Tag]:
    from jinja2 import Environment, TemplateSyntaxError

    # The lexer gives no offsets and would rewrite line ends.
    text = text.replace("\r", " ")
    at = start = code = 0
    is_open = False
    try:
        for _, token, value in Environment(keep_trailing_newline=True).lex(text):
            found = text.index(value, at)
            at = found + len(value)
            end = found + len(value.rstrip())
            if token.endswith(("_begin", "_end")):
                is_open = token.endswith("_begin")
            if token in ("raw_begin", "raw_end"):
                yield Tag(found, end, Kind.NOTHING)
            elif token.endswith("_begin"):
                start, code = found, at
            elif token == "block_end":
                yield Tag(start, end, _JINJA_KIND(text[code:found]))
            elif token.endswith("_end"):
                yield Tag(start, end, Kind.VALUE if token == "variable_end" else Kind.NOTHING)
    except TemplateSyntaxError as error:
        raise BrokenTemplate(f"line {error.lineno} is not valid Jinja") from None
    if is_open:
        raise BrokenTemplate("its last Jinja tag is not closed")


def go(text: str) -> Iterator[Tag]:
    for tag in re.finditer(r'\{\{(-? ?/\*.*?\*/ ?-?|(?:"[^"\n]*"|`[^`]*`|[^{}"`])*)\}\}', text, re.S):
        yield Tag(*tag.span(), _GO_KIND(tag[1]))


def double_braces(text: str) -> Iterator[Tag]:
    """The tags as Jinja reads them, or else as Go does, since many languages print with {{ name }}."""
    try:
        return iter(list(jinja(text)))
    except BrokenTemplate:
        return go(text)


def erb(text: str) -> Iterator[Tag]:
    """The tags of ERB, which Puppet's EPP shares."""
    for tag in re.finditer(r"<%(?!%)((?:(?!<%|%>).)*)%>", text, re.S):
        yield Tag(*tag.span(), Kind.VALUE if tag[1].startswith("=") else _RUBY_KIND(tag[1]))


def terraform(text: str) -> Iterator[Tag]:
    for tag in re.finditer(rf"([$%])(?:\1(?=\{{)|({_BRACED}))", text):
        if not tag[2]:
            yield Tag(tag.start() + 1, tag.end(), Kind.NOTHING)
        else:
            yield Tag(*tag.span(), Kind.VALUE if tag[1] == "$" else _TERRAFORM_KIND(tag[2][1:-1]))


def _substituting(placeholder: str, escape: str = "(?!)") -> Language:
    """A language without branches, in which the first character of an escape is dropped."""

    def tags(text: str) -> Iterator[Tag]:
        for tag in re.finditer(f"(?P<escape>{escape})|{placeholder}", text):
            start, end = tag.span()
            yield Tag(start, start + 1, Kind.NOTHING) if tag["escape"] else Tag(start, end, Kind.VALUE)

    return tags


# What sed or configure replaces.
_MARKER = r"@[A-Za-z_]\w+@(?!\w)|@@\w+@@|%%?[A-Z_][A-Z0-9_]+%%?|\b__[A-Z][A-Z0-9_]*__\b"
_VARIABLE = rf"\${_BRACED}|\$[A-Za-z_]\w*\b(?!\()"
_FIELD = r"\{[\w.\[\]'\"]*(?:\([^()\n]*\))?(?:[!:][^{}\n]*)?\}|%(?:\(\w+\))?[sdif]\b"

variables = _substituting(f"{_VARIABLE}|{_MARKER}|{_FIELD}|<[A-Za-z][\\w -]*>")
braced_variables = _substituting(f"{_VARIABLE}|{_MARKER}")
markers = _substituting(_MARKER)
_EXPANSION = rf"\${_BRACED}|\${_PARENTHESISED}|\$\w+|\$[$@*]|`[^`]*`"
shell = _substituting(f"{_EXPANSION}|{_MARKER}", r"\\[$`\\]")
_in_words = _substituting(_EXPANSION, r'\\[$`\\"()]')
powershell = _substituting(rf"\${_BRACED}|\${_PARENTHESISED}|\$[\w:]+", r'`[$`"]')
python = _substituting(f"{_VARIABLE}|{_FIELD}|\\\\n", r"\{\{|\}\}|%%|\\[\\\"']")
ruby = _substituting(f"#{_BRACED}|{_VARIABLE}", r"\\[$\\]")


def shell_words(text: str) -> Iterator[Tag]:
    """The tags in a command's arguments, whose quotes are not printed."""
    for word in re.finditer(r"""'[^']*'|"(?:[^"\\]|\\.)*"|[^"']+""", text, re.S):
        start, end = word.span()
        if word[0][0] in "\"'":
            yield from (Tag(start, start + 1, Kind.NOTHING), Tag(end - 1, end, Kind.NOTHING))
        if word[0][0] != "'":
            yield from (Tag(start + tag.start, start + tag.end, tag.kind) for tag in _in_words(word[0]))
