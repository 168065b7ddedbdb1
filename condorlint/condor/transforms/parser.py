"""Parse a transform or a route."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from condorlint.condor import classad
from condorlint.condor.source.conditions import InvalidCondition, decide
from condorlint.condor.source.grammar import name_fault, quote
from condorlint.condor.source.macros import NAME, PLACEHOLDER
from condorlint.condor.source.parser import CONDITIONAL
from condorlint.condor.traced import Traced
from condorlint.condor.transforms.classad_form import is_classad_form, parse_classad_form
from condorlint.condor.transforms.evaluated_text import is_readable, leading_expression
from condorlint.condor.transforms.statements import (
    ATTRIBUTE_NAME,
    Effect,
    Keyword,
    Statement,
    Transform,
    TransformFault,
)
from condorlint.condor.versions import has_change
from condorlint.model.host import Version
from condorlint.model.secrets import is_redacted
from condorlint.model.settings import Setting, plain_name
from condorlint.model.spelling import closest

_COMMANDS = ("SET", "DEFAULT", "EVALSET", "EVALMACRO", "COPY", "RENAME", "DELETE")
_HEADINGS = ("NAME", "UNIVERSE", "REQUIREMENTS", "TRANSFORM")
_TAKES_PATTERNS = (Keyword.COPY, Keyword.RENAME, Keyword.DELETE)

_KNOB = re.compile(r"(?:JOB_TRANSFORM|JOB_ROUTER_ROUTE|JOB_ROUTER_TRANSFORM)_(?!NAMES$).+")
_LINE = re.compile(r"[^\s][^\r\n]*", re.ASCII)
_HEADING = re.compile(rf"({'|'.join(_HEADINGS)})\s+(?=[^\s=:])", re.ASCII | re.IGNORECASE)
_DIRECTIVE = re.compile(r"@?(use|include|error|warning)(?:\s[^=:@]*)?:", re.ASCII | re.IGNORECASE)
_ASSIGNMENT = re.compile(r"([^\s=:]*)(?:\s+(@)|\s*)=\s*", re.ASCII)
_COMMAND = re.compile(r"""(\S+)\s*("[^"]*"|'[^']*'|\S*)\s*(?:[=,](?:\s+|$))?""", re.ASCII)
_PATTERN = re.compile(r"/([^/]*)/[gmiU]*(?:\s+|$)(?:[=,](?:\s+|$))?", re.ASCII)


def is_transform(setting: Setting) -> bool:
    """Whether the knob's name is that of a transform or a route."""
    return bool(_KNOB.fullmatch(plain_name(setting.name)))


def is_read_unexpanded(setting: Setting) -> bool:
    """Whether it is a transform or route whose macros are filled in only for each job."""
    return is_transform(setting) and not is_classad_form(setting)


@lru_cache(maxsize=1024)
def parse_transform(setting: Setting, version: Version | None = None) -> Transform:
    """The transform that a knob such as JOB_TRANSFORM_Name or JOB_ROUTER_ROUTE_Name holds."""
    if is_classad_form(setting):
        return parse_classad_form(setting, version)
    text = Traced.raw(setting)
    requirements = None
    body = []
    # These lines are taken out first, whatever branch they stand in, and their macros are never expanded.
    for match in _LINE.finditer(setting.raw):
        line = text[match.start() : match.end()].strip()
        heading = _HEADING.match(line.text)
        if line.text.upper().startswith(f"$({setting.name.upper()}"):
            # Reading all the files replaces this with the earlier value, so some of them were not seen.
            return Transform(setting, (Statement(Keyword.UNREADABLE, line),))
        if not heading:
            body.append(line)
        elif heading[1].upper() == "TRANSFORM":
            break
        elif heading[1].upper() == "REQUIREMENTS":
            requirements = line[heading.end() :]
            if fault := _syntax_fault(requirements, Effect.TRANSFORM_IGNORED, version):
                if "$(" in fault.span.text:
                    fault = replace(fault, message="macros are not expanded in REQUIREMENTS")
                return Transform(setting, rejection=fault)
    return Transform(setting, _with_balanced_branches(list(_statements(body, version))), requirements)


def _syntax_fault(expression: Traced, effect: Effect, version: Version | None) -> TransformFault | None:
    if is_redacted(expression.text):
        return None
    try:
        classad.parse(expression.text, version)
    except classad.ExpressionError as error:
        return TransformFault.at(expression[error.offset :] or expression, effect, error.message)
    except classad.ExpressionLimitError:
        pass
    return None


def _invalid(line: Traced, message: str, place: Traced | None = None) -> Statement:
    if is_redacted(line.text):
        return Statement(Keyword.UNREADABLE, line)
    return Statement(
        Keyword.INVALID, line, fault=TransformFault.at(place or line, Effect.TRANSFORM_FAILS, message)
    )


def _statements(body: list[Traced], version: Version | None) -> Iterator[Statement]:
    lines = (line for line in body if line and not line.text.startswith("#"))
    for line in lines:
        if conditional := CONDITIONAL.match(line.text):
            yield _conditional(Keyword[conditional[1].upper()], line, line[conditional.end() :], version)
        elif directive := _DIRECTIVE.match(line.text):
            if directive[1].lower() == "error":
                yield Statement(Keyword.INVALID, line)  # It is meant, so it is no fault.
            elif directive[1].lower() != "warning":
                yield Statement(Keyword.UNREADABLE, line)
        elif assignment := _ASSIGNMENT.match(line.text):
            yield _macro(line, assignment, lines)
        elif line.text.upper() != "TRANSFORM":
            yield _command(line, version)


def _conditional(keyword: Keyword, line: Traced, condition: Traced, version: Version | None) -> Statement:
    fault = None
    if keyword in (Keyword.IF, Keyword.ELIF) and not is_redacted(line.text):
        try:
            decide(condition.text, version)
        except InvalidCondition as error:
            message = f"{error}; compute any other with EVALMACRO first"
            fault = TransformFault.at(condition or line, Effect.TRANSFORM_FAILS, message)
    return Statement(keyword, line, value=condition, fault=fault)


def _macro(line: Traced, assignment: re.Match[str], following: Iterator[Traced]) -> Statement:
    name, value = assignment[1], line[assignment.end() :]
    if name.startswith(("+", "-")):
        return Statement(Keyword.MACRO, line, f"MY.{name[1:]}", value if name[0] == "+" else Traced())
    if "$" in name:
        return Statement(Keyword.UNREADABLE, line)
    if not NAME.fullmatch(name):
        return _invalid(line, name_fault(name))
    if not assignment[2]:
        return Statement(Keyword.MACRO, line, name, value)
    block = Traced()
    for each in following:
        if each.text == f"@{value.text}":
            return Statement(Keyword.MACRO, line, name, block.strip())
        block += each + "\n"
    return _invalid(line, f"no line {quote('@' + value.text)} closes this block")


def _command(line: Traced, version: Version | None) -> Statement:
    match = _COMMAND.match(line.text)
    assert match  # the line is not empty
    word = match[1].upper()
    if word in _HEADINGS and match[2]:
        return Statement(Keyword.MACRO, line)  # such as `NAME : x`, which does nothing
    if PLACEHOLDER in word or PLACEHOLDER in match[2]:
        return Statement(Keyword.UNREADABLE, line)
    if word.startswith("$("):
        return _invalid(line, "a macro cannot stand for whole statements, only for a value")
    if word not in (*_COMMANDS, *_HEADINGS):
        near = closest(word, (*_COMMANDS, *_HEADINGS))
        hint = f" (did you mean {near}?)" if near else ""
        return _invalid(line, f"{quote(match[1])} is not a transform keyword{hint}", line[: match.end(1)])
    if not match[2]:
        return _invalid(line, f"nothing follows {word}")
    keyword = Keyword[word]
    name, value = match[2].strip("\"'"), line[match.end() :]
    is_pattern = keyword in _TAKES_PATTERNS and match[2].startswith("/")
    if is_pattern:
        pattern = _PATTERN.match(line.text, match.start(2))
        if not pattern:
            return _invalid(line, "a pattern is written /pattern/", line[match.start(2) :])
        name, value = pattern[1], line[pattern.end() :]
    elif name.endswith((",", "=")):
        name = name[:-1]
    if keyword is not Keyword.DELETE and not value:
        if not has_change(version, (23, 5, 2), backport=(23, 0, 6)):
            return Statement(Keyword.UNREADABLE, line)  # These releases read outside the line.
        return _invalid(line, f"{word} needs a name and a value, with a space between them")
    if keyword in _TAKES_PATTERNS:
        return Statement(keyword, line, name, value, is_pattern)
    fault = _value_fault(keyword, value, version)
    if not fault and keyword is not Keyword.EVALMACRO and not ATTRIBUTE_NAME.fullmatch(name):
        return _invalid(line, f"{quote(name)} is not an attribute name", line[match.start(2) : match.end(2)])
    return Statement(keyword, line, name, value, fault=fault)


def _value_fault(keyword: Keyword, value: Traced, version: Version | None) -> TransformFault | None:
    if "$" in value.text:
        return None
    if keyword in (Keyword.EVALSET, Keyword.EVALMACRO):
        if not is_readable(value.text):
            return None
        value = value[: len(leading_expression(value.text, version))]
    return _syntax_fault(value, Effect.STATEMENT_IGNORED, version)


def _with_balanced_branches(statements: list[Statement]) -> tuple[Statement, ...]:
    """The statements, or a failure alone: branches that do not pair up fail whichever of them is taken."""
    open_ifs: list[list[Statement]] = []
    for statement in statements:
        word = statement.keyword.name.lower()
        if statement.keyword is Keyword.IF:
            open_ifs.append([statement])
        elif statement.keyword in (Keyword.ELIF, Keyword.ELSE, Keyword.ENDIF):
            if not open_ifs:
                return (_invalid(statement.line, f"this {word} has no if"),)
            if statement.keyword is Keyword.ENDIF:
                open_ifs.pop()
            elif open_ifs[-1][-1].keyword is Keyword.ELSE:
                return (_invalid(statement.line, f"{word} cannot follow else"),)
            else:
                open_ifs[-1].append(statement)
    return (_invalid(open_ifs[-1][0].line, "this if has no endif"),) if open_ifs else tuple(statements)
