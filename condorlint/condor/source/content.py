"""What a text is, by its content alone: HTCondor configuration, or something else."""

from __future__ import annotations

import re
from enum import Enum
from functools import lru_cache

from condorlint.condor.knobs import knob
from condorlint.condor.source.document import Assignment, Document, Include, Use
from condorlint.condor.source.parser import parse, starts_with_nul


class Content(Enum):
    """What a text holds, with the words for it."""

    # It names one of HTCondor's knobs or templates. It may still have lines that HTCondor refuses.
    CONFIGURATION = "HTCondor configuration"
    # Only comments, or settings that could as well be another program's.
    MACROS = "settings"
    BINARY = "a binary file"
    KEY = "a key or certificate"
    SCRIPT = "a script"
    DOCKERFILE = "a Dockerfile"
    SUBMIT_FILE = "a submit file"
    CLASSAD = "a ClassAd"
    OTHER = "other text"

    @property
    def is_configuration(self) -> bool:
        """Whether it serves as configuration where HTCondor reads it."""
        return self in (Content.CONFIGURATION, Content.MACROS)


class _LineKind(Enum):
    HTCONDOR = "names a knob or template"
    SETTING = "could be a setting"
    FOREIGN = "is something else"


_MARKS = "\ufeff\udcff\udcfe"
_SAMPLE = 8192
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_UNDECODABLE = re.compile(r"[\udc80-\udcff]")
# What the first line that is no comment gives away.
_OPENINGS = {
    Content.KEY: re.compile(
        r"-----BEGIN |---- BEGIN |PuTTY-User-Key-File|ssh-\w+ AAAA|eyJ[\w-]+\.|AGE-SECRET"
    ),
    Content.DOCKERFILE: re.compile(r"(FROM|ARG) +[\w$-]|Bootstrap: "),
    Content.OTHER: re.compile(r"---\s*$|diff -|--- \S|<[?!a-z]|\{\s*(\"|$)|apiVersion:"),
}
_SCRIPT_LINE = re.compile(
    r"\s*(@?echo|printf|print|cat|Write-Output|set -\w+|import|def)\b|.*<<-? ?['\"]?[A-Z]"
)
_MARKUP_LINE = re.compile(r"\s*(```|~~~|\.\. [\w-]+::)")
_SUBMIT_COMMANDS = {"executable", "universe", "arguments", "request_memory", "transfer_input_files"}
_AD_ATTRIBUTES = {"MyType", "TargetType", "ClusterId", "ProcId", "JobStatus", "MyAddress", "GlobalJobId"}
_USE = re.compile(r"\W*use\W+(role|feature|policy|security)\b", re.I)
_FIRST_WORD = re.compile(r"[^\w\"'`*|]{0,4}(?:export +|set +)?([\w.]+)", re.A)
_LIKE_A_SETTING = re.compile(r"\s*((export|set) +)?(\S+\s+\+?=|[A-Z][A-Z0-9_ -]*=)|\s*(include|use)\b")
_BASE64_LINE = re.compile(r"[A-Za-z0-9+/]{15,}==?\s*")


@lru_cache(maxsize=2048)
def content_of(text: str) -> Content:
    """What a text holds that was decoded as for `parse`, whatever its byte-order mark or UTF-16."""
    text = readable(text)
    rows = text.split("\n")
    document = parse(text)
    lines = _classified(document, rows)
    kinds = list(lines.values())
    if _is_binary(text[:_SAMPLE]) and _LineKind.HTCONDOR not in kinds:
        return Content.BINARY
    foreign = [rows[number - 1] for number, kind in lines.items() if kind is _LineKind.FOREIGN]
    if text.startswith("#!") and (foreign or _LineKind.HTCONDOR not in kinds):
        return Content.SCRIPT
    first = rows[min(lines) - 1].lstrip() if lines else ""
    if opened := next((content for content, opening in _OPENINGS.items() if opening.match(first)), None):
        return opened
    if other := _other_format(document, kinds, foreign):
        return other
    if not _mostly_settings(kinds):
        return Content.OTHER
    return Content.CONFIGURATION if _LineKind.HTCONDOR in kinds else Content.MACROS


def readable(text: str) -> str:
    """The text without a byte-order mark, and without the NUL bytes of UTF-16."""
    return (text.replace("\0", "") if starts_with_nul(text) else text).lstrip(_MARKS)


def _is_binary(head: str) -> bool:
    controls, undecodable = len(_CONTROL.findall(head)), len(_UNDECODABLE.findall(head))
    return controls > max(2, len(head) // 50) or (undecodable > len(head) // 3 and not head.startswith("# "))


def _other_format(document: Document, kinds: list[_LineKind], foreign: list[str]) -> Content | None:
    """The format that the text has instead, for which one stray line such as `queue` is not enough."""
    own = kinds.count(_LineKind.HTCONDOR)
    scripted = sum(bool(_SCRIPT_LINE.match(line)) for line in foreign)
    if scripted and (kinds[0] is not _LineKind.HTCONDOR or scripted > own):
        return Content.SCRIPT
    opens_with_prose = bool(foreign) and kinds[0] is _LineKind.FOREIGN and not _MARKUP_LINE.match(foreign[0])
    if opens_with_prose and any(map(_MARKUP_LINE.match, foreign[1:])):
        return Content.OTHER
    names = {each.name for each in document.assignments}
    queues = sum(line.lower().split()[:1] == ["queue"] for line in foreign)
    if queues + len(_SUBMIT_COMMANDS.intersection(map(str.lower, names))) > max(own, 1):
        return Content.SUBMIT_FILE
    if len(names & _AD_ATTRIBUTES) > 1 and own <= len(kinds) // 4:
        return Content.CLASSAD
    return None


def _mostly_settings(kinds: list[_LineKind]) -> bool:
    # A list that lacks its backslashes has many foreign lines, so a file that opens with a knob passes.
    foreign = kinds.count(_LineKind.FOREIGN)
    settings = len(kinds) - foreign
    if not foreign or kinds[0] is _LineKind.HTCONDOR:
        return True
    if kinds[0] is _LineKind.SETTING:
        return settings >= foreign or (_LineKind.HTCONDOR in kinds and settings * 3 >= foreign)
    return settings >= 3 * (foreign - 1) + 1


def _classified(document: Document, rows: list[str]) -> dict[int, _LineKind]:
    """The classified lines by number, without conditionals, since scripts have those too."""
    lines = {}
    for statement in document.statements:
        row = rows[statement.line - 1]
        if isinstance(statement, Use | Include):
            is_own = _USE.match(row) or "$(" in row
            lines[statement.line] = _LineKind.HTCONDOR if is_own else _LineKind.SETTING
        elif isinstance(statement, Assignment):
            lines[statement.line] = _of_assignment(statement, row)
    for error in (*document.errors, *document.conditional_errors):
        if error.kind in ("missing-operator", "illegal-name", "unclosed-block"):
            lines[error.line] = _of_misshapen(rows[error.line - 1])
    return dict(sorted(lines.items()))


def _of_assignment(assignment: Assignment, row: str) -> _LineKind:
    if assignment.junk:
        return _of_misshapen(row)
    if assignment.operator == ":" and row.lstrip().startswith(f"{assignment.name}:"):
        # YAML has these too, mostly in small letters or indented.
        is_own = not assignment.name.islower() and assignment.column == 1 and is_knob(assignment.name)
        return _LineKind.HTCONDOR if is_own else _LineKind.FOREIGN
    if is_knob(assignment.name):
        return _LineKind.HTCONDOR
    return _LineKind.FOREIGN if _BASE64_LINE.fullmatch(row) and not row.isupper() else _LineKind.SETTING


def _of_misshapen(row: str) -> _LineKind:
    first = _FIRST_WORD.match(row)
    if _USE.match(row) or (first and first[1].isupper() and is_knob(first[1])):
        return _LineKind.HTCONDOR
    return _LineKind.SETTING if _LIKE_A_SETTING.match(row) or "@=" in row else _LineKind.FOREIGN


def is_knob(name: str) -> bool:
    """Whether the name is surely HTCondor's, unlike `log`, `memory` or one that only fits a loose pattern."""
    facts = knob(name) if "_" in name or name.isupper() else None
    return facts is not None and not (facts.pattern or "").startswith("<any>")
