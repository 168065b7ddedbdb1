"""Where the secrets are in any text, in a knob's value, and in a config file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from condorlint.condor.knobs import knob
from condorlint.condor.secrets.arguments import argument_spans, command_spans
from condorlint.condor.secrets.named_values import named_spans
from condorlint.condor.secrets.names import Secrecy, holds_no_secret, is_secret, secrecy_of
from condorlint.condor.secrets.shapes import shaped_spans
from condorlint.condor.secrets.spans import Span, merged
from condorlint.model.settings import plain_name

# A line and those that continue it. Comments count: an old password is often still good.
_REST = r"(?:[^\n\\]+|\\[ \t\r]*\n|\\)*"
_STATEMENT = re.compile(
    r"^[\ufeff \t#]*(?:(?P<include>@?include\b[^:\n]*):|(?P<name>[\w.]+)[ \t]*(?P<operator>@=|\+?=|:|(?<=[ \t])))"
    rf"(?:[ \t]|\\[ \t\r]*\n)*(?P<value>{_REST})",
    re.M | re.I,
)
_ARGUMENT_KNOBS = ("_ARGS", "_ARGUMENTS", "_OPTS", "_OPTIONS")
_COMMAND_KNOBS = ("_CMD", "_COMMAND")


@lru_cache(maxsize=65536)
def secrets_in(text: str) -> tuple[Span, ...]:
    """The secrets in a message, a path or an expression."""
    return tuple(merged((*named_spans(text), *shaped_spans(text))))


@lru_cache(maxsize=65536)
def secrets_in_value(name: str, value: str) -> tuple[Span, ...]:
    """The secrets in the value of a knob whose own name does not say secret."""
    return tuple(merged((*secrets_in(value), *_in_arguments(name, value))))


def without_secret(name: str, test: str, expected: str) -> str:
    """An `expect` entry's value as snapshots and reports may hold it, since no secret can be tested anyway."""
    # A pattern looks like a credential, so there the name alone decides.
    secret = is_secret(name, "any" if test == "matches" else expected)
    return "(a secret)" if secret or secrets_in_value(name, expected) else expected


@lru_cache(maxsize=1024)
def secrets_in_source(text: str, names: frozenset[str]) -> tuple[Span, ...]:
    """The secrets in a config file, given the knobs that are secret for a reason that it may not show."""
    return tuple(merged((*named_spans(text), *shaped_spans(text), *_in_statements(text, names))))


@lru_cache(maxsize=1024)
def commands_in_source(text: str) -> tuple[str, ...]:
    """The command lines of the programs that print configuration, as written."""
    return tuple(each["value"].rstrip("| \t\r") for each in _STATEMENT.finditer(text) if _runs_program(each))


def _in_arguments(name: str, value: str) -> Iterator[Span]:
    key = plain_name(name)
    if key.endswith(_ARGUMENT_KNOBS + _COMMAND_KNOBS) and not ((facts := knob(key)) and not facts.pattern):
        yield from command_spans(value) if key.endswith(_COMMAND_KNOBS) else argument_spans(value)


def _runs_program(statement: re.Match[str]) -> bool:
    keywords = (statement["include"] or "").lower()
    return "command" in keywords or "output" in keywords or statement["value"].rstrip().endswith("|")


def _in_statements(text: str, names: frozenset[str]) -> Iterator[Span]:
    at = 0
    while statement := _STATEMENT.search(text, at):
        name, operator = statement["name"] or "", statement["operator"]
        start, at = statement.span("value")
        value = statement["value"].rstrip()
        is_named = name.upper() in names or secrecy_of(name) is not Secrecy.NONE
        if operator == "@=" and is_named:
            closer = re.compile(rf"^[ \t#]*@{re.escape(value)}\s*$", re.M).search(text, at)
            start, at = at, closer.start() if closer else len(text)
            value = text[start:at].rstrip()
        # In a comment, or with a name of one word, these are prose or a transform's command.
        elif operator in ("", ":") and (
            "#" in text[statement.start() : start] or not (operator or "_" in name)
        ):
            continue
        if (name.upper() in names and not holds_no_secret(value)) or is_secret(name, value):
            yield start, start + len(value)
        else:
            yield from ((start + begin, start + end) for begin, end in _in_arguments(name, value))
