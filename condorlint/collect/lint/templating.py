"""Jinja and ERB templates of config files, of which only the plain lines can be checked."""

from __future__ import annotations

import re
from dataclasses import dataclass

from condorlint.condor.source import Elif, Else, Endif, If, parse

_SUFFIXES = {".j2": "Jinja", ".jinja": "Jinja", ".jinja2": "Jinja", ".erb": "ERB", ".epp": "EPP"}
# A ClassAd list of lists, such as {{1, 2}, {3}} or {{"a"}}, is no Jinja.
_TAGS = {
    "Jinja": re.compile(
        r"\{\{-?\s*(?:[A-Za-z_('.]|\"[^{}|]*\|)[^{}]*\}\}|\{%[-+]?\s*[a-z][^{}]*%\}|\{#[^{}]*#\}"
    ),
    "ERB": re.compile(r"<%(?:(?!<%|%>).)*%>", re.S),
}
_PRINTS = ("{{", "<%=")
# HTCondor skips this line, even in the middle of a continued value.
_NOTHING = "#\\"


@dataclass(frozen=True)
class Masked:
    language: str
    # The same lines, without the statements that hold a tag. Empty if the rest does not parse by itself.
    text: str

    @property
    def reason(self) -> str:
        checked = "only its settings without tags were checked" if self.text else "it was not checked"
        article = "a" if self.language == "Jinja" else "an"
        return f"is {article} {self.language} template, so {checked}; lint the rendered file"


def without_template_suffix(name: str) -> str:
    stem, dot, suffix = name.rpartition(".")
    return stem if dot + suffix.lower() in _SUFFIXES else name


def mask_template(name: str, text: str) -> Masked | None:
    """None for a plain config file. A tag in a comment, such as Ansible's banner, does not count."""
    if not any(opening in text for opening in ("{{", "{%", "{#", "<%")):
        return None
    by_suffix = _SUFFIXES.get(name[len(without_template_suffix(name)) :].lower())
    code = re.sub(r"(?m)^[ \t]*#.*", "", text)
    for language, tag in _TAGS.items():
        if tag.search(text if by_suffix else code):
            return Masked(by_suffix or language, _plain_lines(text, tag))
    return Masked(by_suffix, "") if by_suffix else None


def _plain_lines(text: str, tag: re.Pattern[str]) -> str:
    def filler(match: re.Match[str]) -> str:
        return ("\x01" if match[0].startswith(_PRINTS) else "\x02") + "\n\x02" * match[0].count("\n")

    lines = tag.sub(filler, text).split("\n")
    tagged = {number for number, line in enumerate(lines, 1) if "\x01" in line or "\x02" in line}
    for number in tagged:
        line = lines[number - 1]
        lines[number - 1] = (
            line.replace("\x01", "X").replace("\x02", "") if line.strip("\x01\x02 \t\r") else _NOTHING
        )
    document = parse("\n".join(lines))
    in_doubt = {error.line for error in (*document.errors, *document.conditional_errors)} & tagged
    for statement in document.statements:
        span = range(statement.line, statement.last_line + 1)
        if isinstance(statement, If | Elif) and not tagged.isdisjoint(span):
            lines[statement.line - 1] = f"{type(statement).__name__.lower()} $EVAL(template)"
            in_doubt.discard(statement.line)
        elif not isinstance(statement, Else | Endif) and not tagged.isdisjoint(span):
            in_doubt.update(span)
    masked = "\n".join("#" if number in in_doubt else line for number, line in enumerate(lines, 1))
    masked = re.sub(r"(?m)^#\\$", "#", masked)
    return "" if parse(masked).errors else masked
