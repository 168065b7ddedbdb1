"""Reads `# condorlint: ignore RULE` comments for the engine, and reports bad ones."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from condorlint.checks import Evidence, Location, Problem, config_check
from condorlint.condor.source import parse
from condorlint.files.rule_catalogue import rule_ids
from condorlint.model.host import Host
from condorlint.model.spelling import did_you_mean

_OPENING = re.compile(r"#+\s*condorlint(?:\s*:\s*|\s+(?=(?:ignore|disable)\b))", re.I)
_DIRECTIVE = re.compile(
    r"(file[-_ ])?(?:ignore|disable|skip|noqa)(?:([-_ ]file)|[-_ ](?:next[-_ ])?line|[-_]next)?(?![\w-])"
    r"[\s:=]*(.*?)(?:\s*(?:\s--?\s|#|\s\()\s*(.*?)\)?)?",
    re.I,
)
_LONGEST = 1000


@dataclass(frozen=True)
class IgnoreComment:
    line: int
    text: str
    # Empty when the comment cannot be understood.
    rules: tuple[str, ...] = ()
    reason: str = ""
    # The lines that it applies to, or None for the whole file.
    covers: range | None = None

    def names(self, rule: str) -> bool:
        return any(fnmatch.fnmatchcase(rule, pattern) for pattern in self.rules)


@lru_cache(maxsize=512)
def ignore_comments(text: str) -> tuple[IgnoreComment, ...]:
    if "condorlint" not in text.lower():
        return ()
    document = parse(text)
    comment_lines = {comment.line for comment in document.comments}
    ends = {statement.line: statement.last_line for statement in document.statements}
    found = []
    target = 0
    for comment in document.comments:
        if not (opening := _OPENING.match(comment.text)):
            continue
        match = _DIRECTIVE.fullmatch(comment.text[opening.end() : _LONGEST].strip())
        target = max(target, comment.line)
        while target in comment_lines:
            target += 1
        if match is None:
            found.append(IgnoreComment(comment.line, comment.text))
            continue
        rules = tuple(word.replace("_", "-") for word in re.findall(r"[^\s,\[\]()]+", match[3].lower()))
        covers = None if match[1] or match[2] else range(target, ends.get(target, target) + 1)
        found.append(IgnoreComment(comment.line, comment.text, rules, match[4] or "", covers))
    return tuple(found)


def comments_over(text: str, line: int) -> list[IgnoreComment]:
    return [*_by_line(text).get(None, ()), *_by_line(text).get(line, ())]


@lru_cache(maxsize=512)
def _by_line(text: str) -> dict[int | None, list[IgnoreComment]]:
    found: dict[int | None, list[IgnoreComment]] = {}
    for comment in ignore_comments(text):
        for line in comment.covers or (None,):
            found.setdefault(line, []).append(comment)
    return found


@config_check("ignore-comment-invalid", needs=Evidence.SOURCES, lint=True)
def ignore_comment_invalid(host: Host) -> Iterator[Problem]:
    for source in host.sources:
        for comment in ignore_comments(source.text or ""):
            place = Location(source.name, comment.line)
            if not comment.rules and re.search("ign|disab|skip|noqa", comment.text, re.I):
                message = "This comment names no rule in a known form, so it suppresses nothing."
                yield Problem(message, [place])
            for name in comment.rules:
                if not fnmatch.filter(rule_ids(), name):
                    hint = did_you_mean(name, rule_ids()) or "."
                    message = f"This comment suppresses nothing: there is no rule {name!r}{hint}"
                    yield Problem(message, [place], subject=name)
