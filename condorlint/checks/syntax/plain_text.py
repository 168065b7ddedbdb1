"""Hosts, domains, paths and lists of them, written in the syntax of some other language."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.assignments import ConfigLine, defined_names, lines, used_names
from condorlint.checks import Evidence, Problem, config_check
from condorlint.checks.edits import moving_comment, replacing
from condorlint.checks.syntax.faults import line_problem
from condorlint.condor.knobs import Kind, is_builtin, knob
from condorlint.model.host import Host
from condorlint.model.remembering import remembered
from condorlint.model.settings import plain_name

_NAMES_HOSTS = re.compile(
    r".*_(?:DOMAIN|DOMAIN_NAME|HOST|HOSTNAME)|FLOCK_(?:TO|FROM)|CCB_ADDRESS|CONDOR_ADMIN"
)
_NAMES_PEERS = re.compile(r"(?:ALLOW|DENY)_\w+")
_OWN_LIST = re.compile(r"DAEMON_LIST|.*_(?:ATTRS|JOBLIST|NAMES)")
_FOREIGN_COMMENT = re.compile(r"(?<=\s)(?://|;)\s.*|;$")
_FOREIGN_LIST = re.compile(r"""\[\s*u?['"].*\]|\[[\w\s.,*@-]*\]|\{[\w\s.,*@'"-]*\}""")
_QUOTE = re.compile(r"""(?<![^\s,])u['"]|['"]""")
_REFERENCE = re.compile(r"\$\w*\([^)]*")
_BARE_NAME = re.compile(r"(?<![^\s,])([(%]?)([A-Za-z]\w*)[)%]?(?![^\s,/\\:])")


@remembered
def _plain_lines(host: Host) -> list[ConfigLine]:
    return [line for line in lines(host) if not line.is_block and (_is_path(line) or _holds_names(line))]


def _is_path(line: ConfigLine) -> bool:
    facts = knob(line.name)
    return facts is not None and facts.kind is Kind.PATH and not line.is_for_a_program


def _holds_names(line: ConfigLine) -> bool:
    facts, name = knob(line.name), plain_name(line.name)
    if facts is None or facts.kind not in (Kind.TEXT, Kind.LIST):
        return False
    return any(pattern.fullmatch(name) for pattern in (_NAMES_HOSTS, _NAMES_PEERS, _OWN_LIST))


@config_check("trailing-comment", needs=Evidence.SOURCES, lint=True)
def foreign_comment(host: Host) -> Iterator[Problem]:
    for line in _plain_lines(host):
        if "#" not in line.value and (match := _FOREIGN_COMMENT.search(line.value)):
            is_comment = match[0] != ";"
            yield line_problem(
                line,
                line.at(match.start(), len(match[0])),
                f"The {'comment' if is_comment else 'semicolon'} after {line.name} is part of its value, "
                "which runs to the end of the line. It then names something that does not exist.",
                fix="Put it on a line of its own, after a #." if is_comment else "Remove the semicolon.",
                edits=moving_comment(line, match.start(), f"#{match[0].lstrip('/;')}" if is_comment else ""),
            )


@config_check("misplaced-quotes", lint=True)
def foreign_list(host: Host) -> Iterator[Problem]:
    for line in filter(_holds_names, _plain_lines(host)):
        value, names_hosts = line.value, _NAMES_HOSTS.fullmatch(plain_name(line.name))
        if _FOREIGN_LIST.fullmatch(value):
            yield line_problem(
                line,
                line.at(0, len(value)),
                f"{line.name} is plain text, so the brackets and any quotes become part of the names in it.",
                fix="Write only the names, with commas between them. In a template, join the list.",
                edits=replacing(line.at(0), value, _QUOTE.sub("", value[1:-1]).strip()),
            )
        elif names_hosts and value.count('"') > 1 and value[0] + value[-1] != '""':
            yield line_problem(
                line,
                line.at(value.index('"')),
                f"{line.name} is plain text, so the quotes become part of the name, which no host has.",
                fix="Remove the quotes.",
                edits=replacing(line.at(0), value, value.replace('"', "")),
            )


@config_check("macro-used-as-attribute", needs=Evidence.SOURCES, lint=True)
def macro_as_text(host: Host) -> Iterator[Problem]:
    for line in _plain_lines(host):
        for match in _BARE_NAME.finditer(_REFERENCE.sub(lambda each: "~" * len(each[0]), line.value)):
            if _is_meant_as_macro(host, line, match[2], marked=bool(match[1])):
                yield line_problem(
                    line,
                    line.at(match.start(), len(match[0])),
                    f"{line.name} has {match[0]} without $(), which stays as text and never becomes the "
                    "macro's value.",
                    fix=f"Write $({match[2]}).",
                    edits=replacing(line.at(match.start()), match[0], f"$({match[2]})"),
                    subject=match[2],
                )
                break


def _is_meant_as_macro(host: Host, line: ConfigLine, word: str, marked: bool) -> bool:
    name, own = word.upper(), plain_name(line.name)
    if name == own and "_" in name:
        return not _is_path(line)
    if _OWN_LIST.fullmatch(own) or not word.isupper():
        return False  # Daemons, attributes and cron jobs share their names with macros.
    facts = knob(name)
    if is_builtin(name) or (facts is not None and not facts.pattern):
        return marked or "_" in name
    # A host may be called CM, but then nobody defines that macro and leaves it unused.
    return name != own and name in defined_names(host) and ("_" in name or name not in used_names(host))
