"""Replaces one host's secrets with marks, before anything is kept."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from condorlint.condor.knobs import knob
from condorlint.condor.secret_names import EMBEDDED, holds_no_secret, is_condor_knob, is_secret, may_be_secret
from condorlint.condor.source.macros import referenced_names
from condorlint.model.ads import Ad
from condorlint.model.secrets import DigestKey, is_redacted
from condorlint.model.settings import DEFAULT, Setting

# Commented-out assignments count: an old password is often still good.
_ASSIGNMENT = re.compile(r"[\ufeff\s#]*([\w.]+)\s*(@=|\+?=|:)[ \t]*")
_WITHOUT_OPERATOR = re.compile(r"[\ufeff\s]*([^\W_]*_\w*)([ \t])")
_MARKS = re.compile(r"(<redacted:[0-9a-f:]{0,40}>)")
_SEPARATORS = re.compile(r"[\s,@/]+")
# A shorter secret may be an ordinary word, so it is only replaced where a macro brings it in.
_DISTINCTIVE_LENGTH = 8
_UTF16_SAMPLE = 8
_FEW = 32
_FREE_TEXT_KNOBS = ("_ARGS", "_ARGUMENTS", "_ENV", "_ENVIRONMENT")


class _Values:
    """Secrets to look for. Many are found by their first letters, so that the time does not grow with them."""

    def __init__(self, values: Iterable[str]) -> None:
        self._all = frozenset(values)
        self._lengths: dict[str, set[int]] = {}
        for value in self._all:
            self._lengths.setdefault(value[:_DISTINCTIVE_LENGTH], set()).add(len(value))
        self._widths = {len(start) for start in self._lengths}

    def __bool__(self) -> bool:
        return bool(self._all)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """From left to right, and the longest first."""
        if len(self._all) <= _FEW and not any(value in text for value in self._all):
            return []
        found = {
            (at, at + length)
            for width in self._widths
            for at in range(len(text) - width + 1)
            for length in self._lengths.get(text[at : at + width], ())
            if at + length <= len(text) and text[at : at + length] in self._all
        }
        return sorted(found, key=lambda span: (span[0], -span[1]))


class Redactor:
    def __init__(self, key: DigestKey, tables: Iterable[Mapping[str, Setting]], texts: Iterable[str]) -> None:
        self._key = key
        self._redacted: dict[Setting, Setting] = {}
        tables = list(tables)
        settings = {s for table in tables for s in table.values() if s.origin is not DEFAULT}
        embedded = {(match, s) for s in settings for match in _embedded(s.expanded or "")}
        self._names = _secret_names(settings)
        values = {_bare(s.expanded or "") for s in settings if s.name.upper() in self._names}
        values.update(
            _bare(part) for text in texts for _, part, _ in _secret_lines(text, self._names) if part
        )
        values.update(match for match, _ in embedded)
        self._names |= _sources_of({match for match, s in embedded if match not in s.raw}, settings)
        values = {value for value in values if not holds_no_secret(value)}
        self._values = self._distinctive = _Values(values)
        self._tainted: frozenset[str] = frozenset()
        if values:
            stock = [s for table in tables[:1] for s in table.values() if s.origin is DEFAULT]
            self._tainted = _users_of(self._names, (*settings, *stock))
            ordinary = _ordinary_words(settings, stock)
            self._distinctive = _Values(
                v for v in values if len(v) >= _DISTINCTIVE_LENGTH and v.lower() not in ordinary
            )

    def text(self, text: str) -> str:
        """Any message, command line or expression."""
        return self._replace(text, self._distinctive)

    def table(self, table: dict[str, Setting]) -> dict[str, Setting]:
        changed = {
            key: redacted
            for key, setting in table.items()
            if (setting.origin is not DEFAULT or key in self._tainted)
            and (redacted := self._known(setting)) != setting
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
            known = name.upper() in self._names and not holds_no_secret(value)
            if known or (may_be_secret(name) and is_secret(name, value)):
                attributes[name] = self._whole(value)
            elif name.upper() in self._tainted and not foreign:
                attributes[name] = self._made_from_secret(value)
            elif len(value) > _DISTINCTIVE_LENGTH:
                attributes[name] = self.text(value)
        if start is not None:
            attributes["startdigest"] = _mark(self._key, start)
        return Ad(attributes)

    def _known(self, setting: Setting) -> Setting:
        """Most settings come again in each view."""
        if setting not in self._redacted:
            self._redacted[setting] = self._setting(setting)
        return self._redacted[setting]

    def _setting(self, setting: Setting) -> Setting:
        raw, expanded, key = setting.raw, setting.expanded, setting.name.upper()
        if key in self._names:
            raw = raw if holds_no_secret(raw) else self._whole(raw)
            expanded = expanded if expanded is None or holds_no_secret(expanded) else self._whole(expanded)
        elif expanded and "$" in raw and key.rpartition(".")[2] in self._tainted:
            uses = {name.rpartition(".")[2] for name in referenced_names(raw)} & self._tainted
            raw, expanded = self.text(raw), self._made_from_secret(expanded) if uses else self.text(expanded)
        else:
            raw, expanded = self.text(raw), expanded and self.text(expanded)
        origin = setting.origin
        if origin.source.endswith("|"):
            origin = origin._replace(source=self.text(origin.source))
        return Setting(setting.name, raw, expanded, setting.default, origin)

    def _whole(self, value: str) -> str:
        """Quotes stay, so that an expression around the secret still parses."""
        quote = '"' if value.strip() != _bare(value) else ""
        return quote + _mark(self._key, _bare(value)) + quote

    def _made_from_secret(self, value: str) -> str:
        """Where no known secret shows, it holds a part of one, or one that a daemon has from an older file."""
        redacted = self._replace(value, self._values)
        return redacted if redacted != value or holds_no_secret(value) else self._whole(value)

    def _replace(self, text: str, values: _Values) -> str:
        if _embedded(text):
            text = EMBEDDED.sub(self._mark_embedded, text)
        if not values:
            return text
        # Every second piece is a mark.
        pieces = _MARKS.split(text) if is_redacted(text) else [text]
        pieces[::2] = [self._mark_spans(piece, values.spans(piece)) for piece in pieces[::2]]
        return "".join(pieces)

    def _mark_spans(self, text: str, spans: list[tuple[int, int]]) -> str:
        parts, done = [], 0
        for start, end in spans:
            if start >= done:
                parts += [text[done:start], _mark(self._key, text[start:end])]
                done = end
        return "".join(parts) + text[done:] if parts else text

    def _mark_embedded(self, match: re.Match[str]) -> str:
        start, end = match.span(match.lastindex or 0)
        text = match.string
        return text[match.start() : start] + _mark(self._key, text[start:end]) + text[end : match.end()]


def _users_of(secrets: Iterable[str], settings: Iterable[Setting]) -> frozenset[str]:
    """The secrets and all that is made from them, by name without prefix."""
    users: dict[str, list[str]] = {}
    pending = [name.rpartition(".")[2] for name in secrets]
    for setting in settings:
        if "$" in setting.raw:
            for name in referenced_names(setting.raw):
                users.setdefault(name.rpartition(".")[2], []).append(setting.name.upper().rpartition(".")[2])
        if setting.origin is not DEFAULT and _embedded(setting.raw):
            pending.append(setting.name.upper().rpartition(".")[2])
    found = set(pending)
    while pending:
        fresh = set(users.pop(pending.pop(), ())) - found
        found |= fresh
        pending += fresh
    return frozenset(found)


def _ordinary_words(settings: Iterable[Setting], stock: Iterable[Setting]) -> set[str]:
    """What HTCondor's own knobs plainly hold, such as a domain. A weak password that equals it must not hide it."""
    own = [s for s in settings if _is_condor_word_list(s.name.upper().rpartition(".")[2])]
    return {word for setting in (*own, *stock) for word in _SEPARATORS.split(setting.raw.lower())}


def _is_condor_word_list(key: str) -> bool:
    return knob(key) is not None and not key.endswith(_FREE_TEXT_KNOBS)


def _secret_names(settings: set[Setting]) -> frozenset[str]:
    """Knobs that look secret, and the site's own macros that feed them."""
    pending = [s for s in settings if is_secret(s.name, s.expanded or s.raw)]
    names = {setting.name.upper() for setting in pending}
    by_name: dict[str, list[Setting]] = {}
    for setting in settings if pending else ():
        by_name.setdefault(setting.name.upper(), []).append(setting)
    while pending:
        used = set(referenced_names(pending.pop().raw)) - names
        feeders = [s for name in used for s in by_name.pop(name, ()) if _is_site_macro(s)]
        names.update(setting.name.upper() for setting in feeders)
        pending += feeders
    return frozenset(names)


def _sources_of(secrets: set[str], settings: set[Setting]) -> set[str]:
    """The macros that put a password into a URL or a command line."""
    if not secrets:
        return set()
    return {s.name.upper() for s in settings if _bare(s.expanded or "") in secrets and _is_site_macro(s)}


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
