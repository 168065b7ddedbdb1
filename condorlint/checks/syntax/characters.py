"""Characters that do not mean what they seem to: comment signs and typography."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from condorlint.analysis.assignments import ConfigLine, is_deferred, lines, without_strings
from condorlint.analysis.reading import documents
from condorlint.checks import Evidence, Location, Problem, config_check
from condorlint.checks.edits import moving_comment, replacing
from condorlint.checks.syntax.faults import line_problem
from condorlint.checks.syntax.typed_values import unreadable_knobs
from condorlint.condor.knobs import Kind, knob
from condorlint.model.host import Host
from condorlint.model.report import Severity
from condorlint.model.settings import plain_name
from condorlint.model.text_edits import TextEdit

_COMMENT = re.compile(r"(?:^|(?<=\s))#")
_PATTERN_OR_TEXT = re.compile(r"REGEX|PASSWORD$|SECRET$|SIGNATURE$|FORMAT$|PREFIX$")
_QUOTES = "\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb"
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
_INVISIBLE = "\u00a0\u00ad\u2002\u2003\u2007\u2009\u200b\u200c\u200d\u200e\u200f\u202f\u2060\u3000\ufeff"
# The lone surrogates are the same characters in a file that was saved as Windows-1252.
_TYPOGRAPHY = re.compile(f"[{_QUOTES}{_DASHES}{_INVISIBLE}\udc91-\udc94\udc96\udc97\udca0]")
_CURLY_STRING = re.compile(
    "([\u201c\u201e\u00ab\udc93])([^\u201c\u201d\u00bb\udc94]*)([\u201c\u201d\u00bb\udc94])"
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_PROSE = re.compile(r"(?:NAME|REASON|DESCRIPTION|SIGNATURE|MESSAGE|MSG)$")


def _is_strictly_typed(line: ConfigLine) -> bool:
    facts = knob(line.name)
    if facts is None or facts.kind is Kind.LENIENT_BOOLEAN:
        return False
    return facts.kind.is_boolean or facts.kind.is_number or facts.kind is Kind.EXPRESSION


@config_check("trailing-comment", needs=Evidence.SOURCES, lint=True)
def trailing_comment(host: Host) -> Iterator[Problem]:
    for line in (each for each in lines(host) if "\r" not in each.value):
        if "#" not in line.value or line.is_block or (offset := _comment_start(line)) is None:
            continue
        unreadable, facts = unreadable_knobs(host, line.name), knob(line.name)
        effect = unreadable.sentence
        if facts is not None and facts.kind is Kind.LIST:
            effect = " Each of its words becomes a member of the list."
        yield line_problem(
            line,
            line.at(offset, len(line.value) - offset),
            f"The comment after {line.name} is part of its value, because # starts a comment only at the "
            f"start of a line.{effect}",
            also=unreadable.knobs,
            severity=Severity.ERROR if _is_strictly_typed(line) else unreadable.severity,
            edits=moving_comment(line, offset, line.value[offset:]),
        )


def _comment_start(line: ConfigLine) -> int | None:
    text = re.sub(r"(?<!\w)'[^']*'", lambda match: "~" * len(match[0]), without_strings(line.value))
    takes_data = line.is_for_a_program or _PATTERN_OR_TEXT.search(plain_name(line.name))
    for match in _COMMENT.finditer(text):
        following = text[match.end() : match.end() + 1]
        # `#fff`, `Pool #2` and `--channel #ops` are data.
        may_be_data = takes_data or match.start() == 0 or following.isdigit()
        is_spaced = following in (" ", "\t", "#") and "REGEX" not in line.name.upper()
        if _is_strictly_typed(line) or is_spaced or not may_be_data:
            return match.start()
    return None


@config_check("non-ascii-character", needs=Evidence.SOURCES, lint=True)
def non_ascii_character(host: Host) -> Iterator[Problem]:
    for line in lines(host):
        if not line.value.isascii() and (match := _odd_character(line)):
            unreadable = unreadable_knobs(host, line.name)
            yield line_problem(
                line,
                line.at(match.start()),
                f"{line.name} holds {_described(match[0])}, which only looks like the plain character."
                + (unreadable.sentence or " The value is not the one that it seems to be."),
                also=unreadable.knobs,
                severity=Severity.ERROR if _is_strictly_typed(line) else unreadable.severity,
                fix=_retype(match[0]),
                edits=_retyped(line),
            )


@config_check("non-ascii-character", needs=Evidence.SOURCES, lint=True)
def non_ascii_name(host: Host) -> Iterator[Problem]:
    """Lines that HTCondor refuses for a character in the name, other than a file's byte-order mark."""
    for file, parsed in documents(host):
        faulty = [error.line for error in parsed.errors if error.kind in ("illegal-name", "missing-operator")]
        rows = (host.source_text(file) or "").split("\n") if faulty else []
        for number in faulty:
            match = _TYPOGRAPHY.search(rows[number - 1].partition("=")[0])
            if match and (number, match.start(), match[0]) != (1, 0, "\ufeff"):
                place = Location(file, number, match.start() + 1)
                yield Problem(
                    f"The name on this line has {_described(match[0])} in or beside it, so HTCondor refuses "
                    "the whole configuration.",
                    blame=[place],
                    severity=Severity.ERROR,
                    fix=_retype(match[0]),
                    subject=file,
                    edits=replacing(place, match[0], _plain(match[0], rows[number - 1], match.start())),
                )


def _odd_character(line: ConfigLine) -> re.Match[str] | None:
    text = without_strings(line.value)
    if _is_strictly_typed(line):
        return _NOT_ASCII.search(re.sub(r"//.*|/\*.*?\*/", lambda match: " " * len(match[0]), text))
    if is_deferred(line.name) or _PROSE.search(plain_name(line.name)):
        # A dash or an apostrophe is at home in a sentence.
        return re.search(f"[\u201c\u201d{_INVISIBLE}]", text)
    return _TYPOGRAPHY.search(text)


def _retyped(line: ConfigLine) -> list[TextEdit]:
    """Edits for the typography outside strings, where a pair of curly double quotes makes a string too."""
    text = _CURLY_STRING.sub(
        lambda match: match[1] + "~" * len(match[2]) + match[3], without_strings(line.value)
    )
    return [
        edit
        for match in _TYPOGRAPHY.finditer(text)
        for edit in replacing(line.at(match.start()), match[0], _plain(match[0], text, match.start()))
    ]


def _plain(character: str, text: str, at: int) -> str:
    """What was meant by the character at this place in the text."""
    character = _decoded(character)
    if character in _QUOTES:
        is_apostrophe = text[at - 1 : at].isalpha() and text[at + 1 : at + 2].isalpha()
        return "'" if is_apostrophe else '"'
    return "-" if character in _DASHES else " " if character.isspace() else ""


def _decoded(character: str) -> str:
    """The character, or for a byte that is no UTF-8 what it stands for in Windows-1252."""
    if "\udc80" <= character <= "\udcff":
        return character.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
    return character


def _described(character: str) -> str:
    character = _decoded(character)
    return f"U+{ord(character):04X} ({unicodedata.name(character, 'no name').lower()})"


def _retype(character: str) -> str | None:
    character = _decoded(character)
    if character in _INVISIBLE:
        return "Delete it, or type a plain space in its place."
    if character in _QUOTES:
        return 'Type a plain " in its place.'
    return "Type a plain - in its place." if character in _DASHES else None
