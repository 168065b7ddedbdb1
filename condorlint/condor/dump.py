"""Parses the output of `condor_config_val`, in whose values only a line feed ends a line."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from condorlint.model.facts import ConfigError
from condorlint.model.settings import DEFAULT, Origin, Setting

# These differ in every process.
PROCESS_IDS = ("PID", "PPID")
# Nearly all records are the same on every host and in every view, so they are parsed and stored once.
_KEPT_RECORDS = 16384

_NAME = r"[^\s#=][^\s=]*"
_VALUE = r"(?:= ([^\n]*)|@=end((?:\n   [^\n]*)*)\n@end)"
_PLAIN = re.compile(rf"({_NAME}) {_VALUE}$", re.M | re.A)
_PLAIN_BOUNDARY = re.compile(r"\n(?!   |@end$)", re.M)
_RECORD = re.compile(rf"({_NAME}) {_VALUE}\n # at: ([^\n]*)\n # expanded: ", re.A)
# An expansion can spill over lines that look like headings, so only a whole preamble starts a record.
_BOUNDARY = re.compile(
    rf"\n(?={_NAME} (?:= [^\n]*|@=end(?:\n   [^\n]*)*\n@end)\n # at: [^\n]*\n # expanded: )", re.A
)
_WRITTEN = re.compile(rf"^#?({_NAME}) {_VALUE}\n([^\n]*, line \d+|<[A-Za-z]+>)$", re.M | re.A)
_ORIGIN = re.compile(r"(.*), line (\d{1,9})(?:, use (.{0,200})\+\d{1,9})?", re.S)
_ANSWER = re.compile(
    r"^ # at: ([^\n]*)\n # raw: (\n #   )?(\S+) (?:= ?([^\n]*(?(2)(?:\n #   [^\n]*)*))|@=end((?:\n #[^\n]*)*))",
    re.M | re.A,
)
_UNDEFINED = re.compile(r"^Not defined: (\S+)", re.M)
_BLAMED_PLACES = (
    re.compile(r'Error "(?P<file>[^\n]*)", Line (?P<line>\d{1,9})'),
    re.compile(r"Error Line (?P<line>\d{1,9}) while reading [a-z ]*config source (?P<file>[^\n]*)"),
    re.compile(r"read [a-z ]*config source (?P<file>[^\n]*)(?P<line>)"),
)


class BadDump(ValueError):
    """The text is not a whole dump."""


def parse_sources(text: str) -> list[str]:
    """The config sources that `-config` lists."""
    return [line[1:] for line in text.split("\n") if line.startswith("\t")]


def parse_raw(text: str) -> dict[str, tuple[str, str]]:
    """The name as spelt and the raw value of each knob in a plain `-dump`, by upper-case name."""
    return dict(filter(None, map(_raw, _PLAIN_BOUNDARY.split(text))))


@lru_cache(maxsize=_KEPT_RECORDS)
def _raw(record: str) -> tuple[str, tuple[str, str]] | None:
    match = _PLAIN.match(record)
    if match is None:
        return None
    name, one, block = match.groups("")
    return name.upper(), (name, _unindent(block) if block else one)


def parse_origins(text: str) -> dict[str, Origin]:
    """The origin of each knob in the output of `-writeconfig:matches_default,source -`."""
    return {match[1].upper(): parse_origin(match[4]) for match in _WRITTEN.finditer(text)}


class VerboseDump:
    """The output of `-dump -verbose -stats:keep_defaults`."""

    def __init__(self, text: str) -> None:
        trailer = text.rfind("\nSources -----\n")
        end = text.rfind("\nMacros = ", 0, max(trailer, 0))
        if end < 0:
            raise BadDump("the dump has no end marker")
        self._records = _BOUNDARY.split("\n" + text[:end])[1:]
        self._settings = dict(map(_setting, self._records))
        names = text[trailer:].split("\n")[2:]
        self.sources = [name for name in names if name and not name.startswith("<")]

    def spilt_names(self, real_names: Iterable[str]) -> frozenset[str]:
        """The headings that are only part of a multi-line expansion, given the plain dump's names."""
        return frozenset(self._settings.keys() - real_names)

    def settings(self, spilt_names: Collection[str] = ()) -> dict[str, Setting]:
        settings = self._settings.copy()
        if spilt_names:
            groups: list[list[str]] = []
            for record in self._records:
                if groups and _setting(record)[0] in spilt_names:
                    groups[-1].append(record)
                else:
                    groups.append([record])
            settings = dict(_setting("\n".join(group)) for group in groups)
        for name in PROCESS_IDS:
            settings.pop(name, None)
        return settings


@lru_cache(maxsize=_KEPT_RECORDS)
def _setting(record: str) -> tuple[str, Setting]:
    match = _RECORD.match(record)
    if match is None:
        raise BadDump("a record of the dump is damaged")
    name, one, block, origin = match.groups()
    raw = one if block is None else _unindent(block)
    expanded, has_default, default = record[match.end() :].partition("\n # default: ")
    expanded = _unframe(expanded)
    setting = Setting(
        name,
        raw,
        raw if expanded == raw else expanded,
        _unframe(default) if has_default else None,
        parse_origin(origin),
    )
    return name.upper(), setting


@lru_cache(maxsize=4096)
def parse_origin(text: str) -> Origin:
    match = _ORIGIN.fullmatch(text)
    if match is None:
        return DEFAULT if text == DEFAULT.source else Origin(text)
    return Origin(match[1], int(match[2]), match[3])


def _unindent(block: str) -> str:
    return block[4:].replace("\n   ", "\n")


def _unframe(text: str) -> str:
    return text[8:].replace("\n #     ", "\n") if text.startswith("\n #     ") else text


def parse_answers(stdout: str, stderr: str) -> dict[str, Setting]:
    """A daemon's `-verbose NAME...` answers, by the upper-case name without prefix."""
    # A daemon that cannot be reached is also reported as "Not defined".
    reached = "Can't " not in stderr
    answers = {name.upper(): Setting.unset(name) for name in _UNDEFINED.findall(stderr) if reached}
    for setting in _answers(stdout):
        answers[setting.name.rpartition(".")[2]] = setting
    return answers


def _answers(text: str) -> Iterator[Setting]:
    start = 0
    for match in _ANSWER.finditer(text):
        origin, _, name, lines, block = match.groups()
        raw = lines.replace("\n #   ", "\n") if block is None else "\n".join(_block_lines(block))
        heading = re.compile(rf"^(?:\S+\.)?{re.escape(name.rpartition('.')[2])} (?:= |@=end)", re.M | re.I)
        found = heading.search(text, start, match.start())
        expanded = text[found.end() : match.start() - 1] if found else ""
        if found and found[0].endswith("@=end"):
            expanded = _unindent(expanded.removesuffix("\n@end"))
        start = match.end()
        yield Setting(name, raw, expanded, None, parse_origin(origin))


def _block_lines(block: str) -> Iterator[str]:
    for line in block.split("\n")[1:]:
        if line.lstrip(" #") == "@end":
            return
        yield line[2:].strip(" ")


def parse_config_error(stderr: str) -> ConfigError:
    stderr = stderr[-8192:]
    message = " ".join(line.strip() for line in stderr.strip().split("\n"))[-1000:]
    for pattern in _BLAMED_PLACES:
        if match := pattern.search(stderr):
            return ConfigError(message, match["file"].strip(), int(match["line"] or 0) or None)
    return ConfigError(message)
