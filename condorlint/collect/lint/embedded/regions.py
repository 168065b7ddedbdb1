"""The parts of a script or YAML file that may be written to a file of their own."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from condorlint.collect.lint.embedded import tags as languages
from condorlint.collect.lint.embedded.languages import yaml_block
from condorlint.collect.lint.embedded.tags import BrokenTemplate, Kind, Language, Tag

Span = tuple[int, int]


class Region(NamedTuple):
    # The line or key that introduces it, which often holds the name of the file that it becomes.
    label: str
    spans: tuple[Span, ...]
    # What the outer file itself replaces in it.
    language: Language | None = None


_HERE_DOCUMENT = re.compile(
    r"""(?<!<)<<[-~]?[ \t]*(?P<quote>['"\\]?)(?P<end>[A-Za-z_][\w-]*)|@\("?(?P<puppet>\w+)"?[/:)]"""
)
_CLOSING_LINE = re.compile(r"""(?m)^[ \t|-]*(\w[\w-]*)[ \t\r'")]*$""")
_HERE_STRING = re.compile(r"""@(['"])\r?\n(.*?\n)\1@""", re.S)
_LONG_STRING = re.compile(r"""("{3}|'{3})(?:\\\r?\n)?(.*?)\1""", re.S)
_ECHO = re.compile(
    r"""\becho +(?:-e +)?(?P<words>(?:"(?:[^"\\]|\\[^n])*"|'(?:[^'\\]|\\[^n])*'|[^\s"'<>|;&]| (?! *(?:[>|]|\\\s)))+)"""
    r" *(?:\\\r?\n\s*)?(?:>>?|\| *(?:sudo +)?tee(?: +-a)?) *(?P<target>[^\s;&]+)"
)
_IN_HERE_DOCUMENTS = {"tf": None, "pan": None, "rb": languages.ruby, "pp": languages.ruby}
# A line of nothing but tags, or one whose indentation a tag prints.
_PRINTED_LINE = re.compile(r"(?m)^[ \t]*[\x01\x02][\x01\x02 \t\r]*$|^\x01+(?![\x01:]).*")
_ONE_LINE_KEYS = ("line", "content")


def regions_of(name: str, text: str, tags: Sequence[Tag]) -> Iterator[Region]:
    suffix = name.rpartition(".")[2].lower()
    if suffix in ("yml", "yaml", "sls"):
        yield from _yaml_scalars(text, tags)
    if suffix == "py" or re.match(r"#!.*python", text):
        for string in _LONG_STRING.finditer(text):
            yield Region(_text_before(text, string.start()), (string.span(2),), languages.python)
        return
    yield from _here_documents(text, _IN_HERE_DOCUMENTS.get(suffix, languages.shell))
    yield from _echoed(text)
    for string in _HERE_STRING.finditer(text):
        language = languages.powershell if string[1] == '"' else None
        yield Region(line_at(text, string.start()), (string.span(2),), language)


def _text_before(text: str, offset: int) -> str:
    return text[text.rfind("\n", 0, offset) + 1 : offset]


def line_at(text: str, offset: int) -> str:
    end = text.find("\n", offset)
    return text[text.rfind("\n", 0, offset) + 1 : end if end >= 0 else None]


def _here_documents(text: str, language: Language | None) -> Iterator[Region]:
    closings: dict[str, list[int]] = {}
    for line in _CLOSING_LINE.finditer(text):
        closings.setdefault(line[1], []).append(line.start())
    for opening in _HERE_DOCUMENT.finditer(text):
        start = text.find("\n", opening.end()) + 1
        end = next((at for at in closings.get(opening["end"] or opening["puppet"], ()) if at >= start), None)
        label = line_at(text, opening.start())
        if start and not label.lstrip().startswith("#") and end is not None:
            yield Region(label, ((start, end),), languages.markers if opening["quote"] else language)


def _echoed(text: str) -> Iterator[Region]:
    """Yield one region for each run of `echo` commands that write to one file."""
    runs: list[list[re.Match[str]]] = []
    for echo in _ECHO.finditer(text):
        if line_at(text, echo.start()).lstrip().startswith("#"):
            continue
        last = runs[-1][-1] if runs else None
        between = text[last.end() : echo.start()] if last else ""
        if (
            last
            and last["target"] == echo["target"]
            and re.fullmatch(r"[ \t\r;&\\]*\n\s*(&&|RUN)?\s*", between)
        ):
            runs[-1].append(echo)
        else:
            runs.append([echo])
    for run in runs:
        yield Region(run[0]["target"], tuple(echo.span("words") for echo in run), languages.shell_words)


def _yaml_scalars(text: str, tags: Sequence[Tag]) -> Iterator[Region]:
    """Literal blocks, and the one-line values that Ansible writes to files."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError
    from ruamel.yaml.tokens import ScalarToken

    key = ""
    try:
        for token in YAML(typ="safe", pure=True).scan(_without_tags(text, tags)):
            if not isinstance(token, ScalarToken):
                continue
            start, end = token.start_mark.index, token.end_mark.index
            quote = token.style in ("'", '"')
            if token.style == "|":
                yield Region(key, ((text.find("\n", start, end) + 1 or end, end),), yaml_block)
            elif key in _ONE_LINE_KEYS and len(token.value) == end - start - 2 * quote:
                yield Region(key, ((start + quote, end - quote),), yaml_block)
            key = token.value
    except YAMLError:
        raise BrokenTemplate("it is not valid YAML") from None


def _without_tags(text: str, tags: Sequence[Tag]) -> str:
    """Text of the same length that is YAML: a tag is a word, and a line of nothing but tags is empty."""
    parts, at = [], 0
    for tag in tags:
        filler = "\x01" if tag.kind is Kind.VALUE else "\x02"
        parts += [text[at : tag.start], re.sub(".", filler, text[tag.start : tag.end])]
        at = tag.end
    masked = "".join([*parts, text[at:]])
    masked = _PRINTED_LINE.sub(lambda line: "\n" * len(line[0]), masked)
    return masked.replace("\x01", "x").replace("\x02", " ")
