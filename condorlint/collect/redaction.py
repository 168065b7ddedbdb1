"""Replaces one host's secrets with marks, before anything is kept."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from condorlint.condor.secret_names import EMBEDDED, holds_no_secret, is_condor_knob, is_secret
from condorlint.condor.source.macros import referenced_names
from condorlint.model.ads import Ad
from condorlint.model.secrets import DigestKey
from condorlint.model.settings import DEFAULT, Setting

# Commented-out assignments count: an old password is often still good.
_ASSIGNMENT = re.compile(r"[\ufeff\s#]*([\w.]+)\s*(@=|\+?=|:)[ \t]*")
_WITHOUT_OPERATOR = re.compile(r"[\ufeff\s]*([^\W_]*_\w*)([ \t])")
# A shorter secret may be an ordinary word, so it is only replaced where a macro brings it in.
_DISTINCTIVE_LENGTH = 8
_UTF16_SAMPLE = 8


class Redactor:
    def __init__(self, key: DigestKey, tables: Iterable[Mapping[str, Setting]], texts: Iterable[str]) -> None:
        self._key = key
        tables = list(tables)
        settings = {s for table in tables for s in table.values() if s.origin is not DEFAULT}
        self._names = _secret_names(settings)
        values = {_bare(s.expanded or "") for s in settings if s.name.upper() in self._names}
        values.update(
            _bare(part) for text in texts for _, part, _ in _secret_lines(text, self._names) if part
        )
        for setting in settings:
            for match in _embedded(setting.expanded or ""):
                values.add(match)
                self._names |= _sources_of(match, setting, settings)
        self._values = sorted((v for v in values if not holds_no_secret(v)), key=len, reverse=True)
        stock = (
            "\n".join(s.raw for s in tables[0].values() if s.origin is DEFAULT) if values and tables else ""
        )
        self._distinctive = [
            v for v in self._values if len(v) >= _DISTINCTIVE_LENGTH and v not in stock.lower()
        ]

    def text(self, text: str) -> str:
        """Any message, command line or expression."""
        return self._replace(text, self._distinctive)

    def table(self, table: dict[str, Setting]) -> dict[str, Setting]:
        tainted = self._users_of_secrets(table) if self._values else frozenset()
        changed = {
            key: redacted
            for key, setting in table.items()
            if (setting.origin is not DEFAULT or key in tainted)
            and (redacted := self._setting(key, setting, key in tainted)) != setting
        }
        return {**table, **changed} if changed else table

    def source(self, text: str) -> str:
        """Lines stay where they are."""
        if "\0" in text[:_UTF16_SAMPLE] and text.count("\0") > len(text) // 4:
            # HTCondor cannot read UTF-16, and its start is enough to say so.
            return text[:_UTF16_SAMPLE]
        return "\n".join(
            before + self._whole(secret) + after if secret else before + self.text(after)
            for before, secret, after in _secret_lines(text, self._names)
        )

    def ad(self, attributes: dict[str, str], foreign: bool = False) -> Ad:
        """`Start` also gets a digest. Of other hosts' ads only that is kept, since their secrets are unknown."""
        start = attributes.pop("start", None) if foreign else attributes.get("start")
        for name, value in attributes.items():
            if name.upper() in self._names and not holds_no_secret(value):
                attributes[name] = self._whole(value)
            elif len(value) > _DISTINCTIVE_LENGTH:
                attributes[name] = self.text(value)
        if start is not None:
            attributes["startdigest"] = _mark(self._key, start)
        return Ad(attributes)

    def _setting(self, key: str, setting: Setting, tainted: bool) -> Setting:
        raw, expanded = setting.raw, setting.expanded
        if key in self._names:
            raw = raw if holds_no_secret(raw) else self._whole(raw)
            expanded = expanded if expanded is None or holds_no_secret(expanded) else self._whole(expanded)
        else:
            raw = self.text(raw)
            expanded = expanded and self._replace(expanded, self._values if tainted else self._distinctive)
        origin = setting.origin
        if origin.source.endswith("|"):
            origin = origin._replace(source=self.text(origin.source))
        return Setting(setting.name, raw, expanded, setting.default, origin)

    def _whole(self, value: str) -> str:
        """Quotes stay, so that an expression around the secret still parses."""
        quote = '"' if value.strip() != _bare(value) else ""
        return quote + _mark(self._key, _bare(value)) + quote

    def _replace(self, text: str, values: list[str]) -> str:
        if _embedded(text):
            text = EMBEDDED.sub(self._mark_embedded, text)
        present = [value for value in values if value in text]
        if not present:
            return text
        marks_or_values = "|".join((r"<redacted:[0-9a-f:]*>", *map(re.escape, present)))
        return re.sub(marks_or_values, lambda m: _mark(self._key, m[0]) if m[0] in present else m[0], text)

    def _mark_embedded(self, match: re.Match[str]) -> str:
        start, end = match.span(match.lastindex or 0)
        text = match.string
        return text[match.start() : start] + _mark(self._key, text[start:end]) + text[end : match.end()]

    def _users_of_secrets(self, table: Mapping[str, Setting]) -> frozenset[str]:
        users: dict[str, list[str]] = {}
        for key, setting in table.items():
            for name in referenced_names(setting.raw) if "$" in setting.raw else ():
                users.setdefault(name.rpartition(".")[2], []).append(key)
        found: set[str] = set()
        pending = [*self._names, *(key for key, s in table.items() if _embedded(s.raw))]
        while pending:
            fresh = set(users.pop(pending.pop().rpartition(".")[2], ())) - found
            found |= fresh
            pending += fresh
        return frozenset(found)


def _secret_names(settings: set[Setting]) -> frozenset[str]:
    """Knobs that look secret, and the site's own macros that feed them."""
    pending = [s for s in settings if is_secret(s.name, s.expanded or s.raw)]
    names = {setting.name.upper() for setting in pending}
    while pending:
        used = set(referenced_names(pending.pop().raw)) - names
        feeders = [s for s in settings if s.name.upper() in used and _is_site_macro(s)] if used else []
        names.update(setting.name.upper() for setting in feeders)
        pending += feeders
    return frozenset(names)


def _sources_of(secret: str, user: Setting, settings: set[Setting]) -> set[str]:
    """The macros that put a password into a URL or a command line."""
    if secret in user.raw:
        return set()
    return {s.name.upper() for s in settings if _is_site_macro(s) and _bare(s.expanded or "") == secret}


def _is_site_macro(setting: Setting) -> bool:
    return setting.is_configured and not is_condor_knob(setting.name.upper())


@lru_cache(maxsize=1024)
def _secret_lines(text: str, names: frozenset[str]) -> tuple[tuple[str, str, str], ...]:
    """Each line in three parts. The middle one is secret; where it is empty, the last may hold secrets."""
    return tuple(_split_lines(iter(text.split("\n")), names))


def _split_lines(lines: Iterator[str], names: frozenset[str]) -> Iterator[tuple[str, str, str]]:
    for line in lines:
        match = _ASSIGNMENT.match(line) or _WITHOUT_OPERATOR.match(line)
        if match is None:
            yield "", "", line
            continue
        name, operator = match.groups()
        space, value, after = _body_line(line[match.end() :])
        before = match[0] + space
        if name.upper() not in names and not is_secret(name, value or "continued"):
            yield before, "", value + after
        elif operator == "@=":
            yield line, "", ""
            for body in lines:
                if body.lstrip(" \t#").startswith("@" + value):
                    yield body, "", ""
                    break
                yield _body_line(body)
        else:
            yield (line, "", "") if holds_no_secret(value) else (before, value, after)
            while "\\" in after and "#" not in before and (following := next(lines, None)) is not None:
                yield (parts := _body_line(following))
                after = parts[2]


def _body_line(line: str) -> tuple[str, str, str]:
    content = line.strip().removesuffix("\\").rstrip()
    before, _, after = line.partition(content) if content else ("", "", line)
    return before, content, after


@lru_cache(maxsize=16384)
def _embedded(text: str) -> tuple[str, ...]:
    return tuple(match[match.lastindex or 0] for match in EMBEDDED.finditer(text))


@lru_cache(maxsize=4096)
def _mark(key: DigestKey, text: str) -> str:
    return key.mark(text)


def _bare(value: str) -> str:
    value = value.strip()
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] == '"' else value
