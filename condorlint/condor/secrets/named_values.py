"""Secrets inside a text that a name gives away: variables, options, attributes, headers, JSON and YAML keys."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.condor.secrets.names import Secrecy, is_secret, looks_like_credential, secrecy_of
from condorlint.condor.secrets.spans import Span

_NAME = re.compile(r"[\w.-]+")
_GAP = r"(?:[ \t]|\\\r?\n){0,200}"
_QUOTE = r"""\\?["']"""
_LINK = re.compile(
    rf"""(?P<pair>{_QUOTE},?\s{{0,40}}(?:{_QUOTE})?value(?:{_QUOTE})?[ ]?[:=][ ]?|\s{{1,40}}value:[ ])
    | (?P<element>>)(?=[^<>\n]{{1,1000}}</)
    | (?P<equals>=(?![=>]|[?!]=)(?:\\\r?\n[ \t]*)?(?![ \t]))
    | (?:{_QUOTE}{{1,2}}\]?)?{_GAP}(?:(?P<assigns>=>|:=|=(?!=|[?!]=))|(?P<colon>:(?!//))){_GAP}
    | (?P<listed>{_QUOTE},[ ]?)
    | (?P<space>[ \t]{_GAP}(?:is[ ]|was[ ])?)""",
    re.X,
)
# These words put a value after a name with only a space between.
_COMMAND = re.compile(r"(\b(SET|DEFAULT|EVALSET|EVALMACRO|ENV|SETENV)|\blogin \S+)[ \t]+$", re.I)
_LINE_START = re.compile(r"(^|[\r\n])[ \t#\ufeff-]*$")
_SCHEME = re.compile(r"(Bearer|Basic|Token|Negotiate|ApiKey) +", re.I)

_QUOTED = re.compile(
    r""" "(<redacted[\w:-]*>"[^\s"',;)\]}](?:[^"\\\n]|\\.)*)(?=")  # Format 1 ended a secret at an escaped quote.
    | \\"((?:[^\\\n]|\\[^"])*) | ""([^"\s][^"\n]*)"" | "((?:[^"\\\n]|\\\r?\n|\\.)*) | '((?:[^'\n]|(?<=\\)\n|'')*)
    | \[\s*(["'][^\]]*) | [|>][+-]?\r?\n[ \t]*([^\n]*(?:\n(?![ \t]*(?:[\w-]+:|@))[^\n]+)*)""",
    re.X,
)
# In a URL, a connection string or an old environment string, `&` and `;` lead to the next name.
_WORD = re.compile(
    r"""((?:\\\r?\n[ \t]*|\\(?!["'])|[^\s"'&;\\]|[&;](?![\w ]{1,40}=|[\s"']|$)|["'](?=\w))+)"""
)
_TO_SEMICOLON = re.compile(r"""([^\n\r;"]+)(?=;[\w ]{1,40}=)""")
_TO_CLOSER = {
    "'": re.compile(r"([^'\n]+)"),
    '"': re.compile(r'((?:[^"\\\n]|\\[^"\n])+)'),
    "(": re.compile(r"([^)\n]+)"),
    "<": re.compile(r"([^<\n]+)"),
    "{": re.compile(r"([^,}\n]+)"),
}
_TO_LINE_END = re.compile(r"((?:[^\r\n;]|;(?![\s\]]|$))+)")
_LAST_WORD = re.compile(r"(\S{1,200})[ \t\r]*$", re.M)

_STRING = r'"((?:[^"\\\n]|\\.){1,1000})"'
_COMPARES = r" {0,9}(?:[=!]=|=[?!]=| is | isnt ) {0,9}"
_COMPARED_AFTER = re.compile(rf"(?:{_COMPARES}|, ?(?=[^\n)]{{1,200}}\))){_STRING}")
_COMPARED_BEFORE = re.compile(rf'"([^"\n]+)"{_COMPARES}$')
_LOOK_BACK = 100
_LONG_VALUE = 200


def named_spans(text: str) -> Iterator[Span]:
    done = 0
    for name in _NAME.finditer(text):
        if secrecy_of(name[0]) is Secrecy.NONE:
            continue
        before = text[max(name.start() - _LOOK_BACK, 0) : name.start()]
        yield from _compared(name, before)
        if name.start() >= done and (span := _value_after(name, before)):
            hidden = is_secret(name[0], text[slice(*span)])
            if hidden:
                yield _with_its_reference(span, name)
            # No long value is read twice, so the time stays linear.
            if hidden or span[1] - span[0] > _LONG_VALUE:
                done = span[1]


def _with_its_reference(value: Span, name: re.Match[str]) -> Span:
    """The span, widened to all of `$(NAME:default)`, since a mark cannot be a macro's default."""
    opening = name.start() - len("$(")
    is_default = name.string.startswith("$(", opening) and name.string.startswith(")", value[1])
    return (opening, value[1] + 1) if is_default else value


def _compared(name: re.Match[str], before: str) -> Iterator[Span]:
    """Yield each secret string that an expression compares the attribute with."""
    if (after := _COMPARED_AFTER.match(name.string, name.end())) and is_secret(name[0], after[1]):
        yield after.span(1)
    if (earlier := _COMPARED_BEFORE.search(before)) and is_secret(name[0], earlier[1]):
        offset = name.start() - len(before)
        yield offset + earlier.start(1), offset + earlier.end(1)


def _value_after(name: re.Match[str], before: str) -> Span | None:
    text = name.string
    link = _LINK.match(text, name.end())
    if link is None:
        return None
    kind, at = link.lastgroup, link.end()
    is_option = name[0].startswith("-")
    if kind in ("space", "listed"):
        if text.startswith(("-", "@=", "=", "!=", "&&", "||"), at) or (kind == "listed" and not is_option):
            return None
        if not is_option and not _COMMAND.search(before):
            return _word_in_prose(text, at) if secrecy_of(name[0]) is Secrecy.CERTAIN else None
    if scheme := _SCHEME.match(text, at):
        return _span(_WORD.match(text, scheme.end()))
    if quoted := _QUOTED.match(text, at):
        return _span(quoted)
    if text.startswith(("{", "["), at):
        return None  # The names inside it speak for themselves.
    if kind == "element":
        return _span(_TO_CLOSER["<"].match(text, at))
    if kind == "colon":
        return _after_colon(text, at, before)
    if kind == "equals" and before.endswith("'"):
        return _span(_TO_CLOSER["'"].match(text, at))
    if kind == "equals" and before.endswith(";"):
        return _span(_TO_SEMICOLON.match(text, at, at + _LONG_VALUE) or _WORD.match(text, at))
    if not is_option and (kind == "assigns" or (kind == "space" and "login " not in before)):
        return _span(_TO_LINE_END.match(text, at))
    return _span(_WORD.match(text, at))


def _after_colon(text: str, at: int, before: str) -> Span | None:
    """The value of a header, a macro's default or a YAML key, each of which ends in its own way."""
    opener = before.rstrip(" ")[-1:]
    if opener == "," and "{" in before:
        opener = "{"
    if opener in _TO_CLOSER:
        in_json = opener in "\"'" and opener in text[max(at - 3, 0) : at]
        return _span(_TO_CLOSER["{" if in_json else opener].match(text, at))
    if _LINE_START.search(before) and text[at - 1] != ":":
        return _span(_TO_LINE_END.match(text, at))
    if before.endswith(" /"):  # an option of a Windows program
        return _span(_WORD.match(text, at))
    if "#" in before.rpartition("\n")[2] and (last := _LAST_WORD.match(text, at)):
        return _span(last)
    return _word_in_prose(text, at)


def _word_in_prose(text: str, at: int) -> Span | None:
    word = _WORD.match(text, at, at + _LONG_VALUE)
    return word.span(1) if word and looks_like_credential(word[1], shortest=6) else None


def _span(match: re.Match[str] | None) -> Span | None:
    if match is None:
        return None
    start, end = match.span(match.lastindex or 0)
    return start, start + len(match.string[start:end].rstrip())
