"""What one host's configuration tells about its secrets: their names and values, and what is made from them."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache

from condorlint.condor.knobs import knob
from condorlint.condor.macro_chain import macros_in
from condorlint.condor.secrets.arguments import command_spans
from condorlint.condor.secrets.finding import (
    commands_in_source,
    secrets_in,
    secrets_in_source,
    secrets_in_value,
)
from condorlint.condor.secrets.names import holds_no_secret, is_condor_knob, is_secret, unquoted
from condorlint.condor.secrets.shapes import looks_random
from condorlint.condor.secrets.spans import Phrases, Span
from condorlint.condor.source import parse
from condorlint.condor.source.expansion import CharacterBudget, Lookup, expand
from condorlint.condor.source.limits import MAX_CHARACTERS
from condorlint.model.secrets import is_redacted
from condorlint.model.settings import DEFAULT, Origin, Setting, plain_name

_SEPARATORS = re.compile(r"[\s,@/]+")
# A shorter secret may be an ordinary word, so it is only replaced where a macro brings it in.
DISTINCTIVE_LENGTH = 8
# A shorter one turns up by chance, and would pass for the secret that a value is made from.
_UNLIKELY_LENGTH = 4
_FREE_TEXT_KNOBS = ("_ARGS", "_ARGUMENTS", "_ENV", "_ENVIRONMENT")


class HostSecrets:
    """A host's secrets, from its views, of which the first is a tool's, and the texts of its config files."""

    def __init__(self, tables: Iterable[Mapping[str, Setting]], texts: list[str]) -> None:
        tables = [table for table in tables if table] or [_as_written(texts)]
        self._first_table = tables[0]
        self._settings = {s for table in tables for s in table.values() if s.origin is not DEFAULT}
        written = {each for text in texts for each in commands_in_source(text)}
        commands = {(each, expand(each, self._lookup) or each) for each in written}
        self._commands = {
            each: spans for pair in commands for each in pair if (spans := self.in_command(each))
        }
        self._known_commands = Phrases(self._commands)

        inside = set(self._inside_others(commands))
        from_macros = {secret for secret, raw in inside if secret not in raw}
        # The upper-case names of the knobs whose whole value is secret.
        self.names = _secret_names(self._settings, from_macros, self._lookup).union(
            *map(_mistaken_names, texts)
        )

        values = {unquoted(s.expanded or "") for s in self._settings if s.name.upper() in self.names}
        values.update(secret for secret, _ in inside)
        values.update(secret for text in texts for secret in _written_secrets(text, self.names))
        values = {value for value in values if not holds_no_secret(value)}
        self.are_none = not (values or inside or self.names or self._commands)
        self.values = Phrases(each for each in values if len(each) >= _UNLIKELY_LENGTH)
        self.distinctive_values = Phrases(())
        # The names, without prefix, of the secrets and of all that is made from them.
        self.tainted: frozenset[str] = frozenset()
        if values:
            stock = [s for s in self._first_table.values() if s.origin is DEFAULT]
            self.tainted = _users_of(self.names, (*self._settings, *stock), self._lookup)
            ordinary = _ordinary_words(self._settings, stock)
            self.distinctive_values = Phrases(
                each for each in values if len(each) >= DISTINCTIVE_LENGTH and each.lower() not in ordinary
            )

    def in_command(self, command: str) -> list[Span]:
        """The secret arguments, apart from what a knob shows openly, such as the host's name."""
        return [span for span in command_spans(command) if command[slice(*span)] not in self._open_values]

    def in_quoted_commands(self, text: str) -> Iterator[Span]:
        """The secret arguments wherever the text repeats one of the host's command lines."""
        for start, end in self._known_commands.spans(text):
            yield from ((start + begin, start + stop) for begin, stop in self._commands[text[start:end]])

    def go_into(self, setting: Setting) -> bool:
        """Whether expanding the setting brings a secret in, from another macro or from a macro's default."""
        if "$" not in setting.raw or plain_name(setting.name) not in self.tainted:
            return False
        if any(part.startswith("$(") for part in _secret_parts(setting)):
            return True
        return not self.tainted.isdisjoint(map(plain_name, macros_in(setting.raw, self._lookup)))

    def stray_names(self, foreign_files: Container[str]) -> set[str]:
        """Lines of a key or a script that HTCondor took for settings, and that nothing mentions."""
        strays = {
            s.name.upper() for s in self._settings if s.origin.source in foreign_files or _is_random(s.name)
        }
        others = (s for s in self._settings if s.name.upper() not in strays) if strays else ()
        mentioned = {word for setting in others for word in re.findall(r"\w+", setting.raw.upper())}
        return {name for name in strays - mentioned if not is_condor_knob(name)}

    @cached_property
    def _open_values(self) -> set[str]:
        return {s.expanded or "" for s in self._first_table.values() if is_condor_knob(s.name)}

    def _inside_others(self, commands: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        """Each secret inside a value or an expanded command, with that text as it was written."""
        for setting in self._settings:
            for part in _secret_parts(setting):
                yield part, setting.raw
        for raw, command in commands:
            for start, end in (*self._commands.get(command, ()), *secrets_in(command)):
                yield command[start:end], raw

    def _lookup(self, name: str) -> str | None:
        setting = self._first_table.get(name.upper())
        return setting.expanded if setting is not None else None


@lru_cache(maxsize=16384)
def _secret_parts(setting: Setting) -> tuple[str, ...]:
    values = {setting.raw, setting.expanded or ""}
    return tuple(value[start:end] for value in values for start, end in secrets_in_value(setting.name, value))


def _as_written(texts: Iterable[str]) -> dict[str, Setting]:
    """The settings in the texts, for a host whose configuration was not evaluated."""
    raw = {each.name.upper(): each.value for text in texts for each in parse(text).assignments}
    budget, origin = CharacterBudget(MAX_CHARACTERS), Origin("a file")
    return {
        name: Setting(name, value, expand(value, raw.get, budget), None, origin)
        for name, value in raw.items()
    }


@lru_cache(maxsize=1024)
def _mistaken_names(text: str) -> frozenset[str]:
    """The names that take a secret by mistake, as `export` does in `export DB_PASSWORD=x`."""
    mistaken = (each for each in parse(text).assignments if each.junk)
    return frozenset(
        each.name.upper() for each in mistaken if is_secret(each.junk, each.value) or is_redacted(each.value)
    )


@lru_cache(maxsize=1024)
def _written_secrets(text: str, names: frozenset[str]) -> tuple[str, ...]:
    """The secrets in a file, without plain words, which a comment about passwords would hide everywhere."""
    parts = (unquoted(text[start:end]) for start, end in secrets_in_source(text, names))
    return tuple(part for part in parts if not part.isalpha())


def _secret_names(settings: set[Setting], inside: set[str], lookup: Lookup) -> frozenset[str]:
    """Knobs that look secret, and the site's macros that feed them or a secret `inside` another value."""
    pending = [s for s in settings if is_secret(s.name, s.expanded or s.raw)]
    if inside:
        pending += (s for s in settings if _is_feeder(s, inside))
    names = {setting.name.upper() for setting in pending}
    by_name: dict[str, list[Setting]] = {}
    for setting in settings if pending else ():
        by_name.setdefault(setting.name.upper(), []).append(setting)
    while pending:
        used = set(macros_in(pending.pop().raw, lookup)) - names
        feeders = [s for name in used for s in by_name.pop(name, ()) if _is_site_macro(s)]
        names.update(setting.name.upper() for setting in feeders)
        pending += feeders
    return frozenset(names)


def _is_feeder(setting: Setting, secrets: set[str]) -> bool:
    return unquoted(setting.expanded or "") in secrets and _is_site_macro(setting)


def _is_site_macro(setting: Setting) -> bool:
    return setting.is_configured and not is_condor_knob(setting.name)


def _users_of(secrets: Iterable[str], settings: Iterable[Setting], lookup: Lookup) -> frozenset[str]:
    """The secrets and all that is made from them, by name without prefix."""
    users: dict[str, list[str]] = {}
    pending = list(map(plain_name, secrets))
    for setting in settings:
        if "$" in setting.raw:
            for name in macros_in(setting.raw, lookup):
                users.setdefault(plain_name(name), []).append(plain_name(setting.name))
        if setting.origin is not DEFAULT and secrets_in_value(setting.name, setting.raw):
            pending.append(plain_name(setting.name))
    found = set(pending)
    while pending:
        fresh = set(users.pop(pending.pop(), ())) - found
        found |= fresh
        pending += fresh
    return frozenset(found)


def _ordinary_words(settings: Iterable[Setting], stock: Iterable[Setting]) -> set[str]:
    """The words in HTCondor's own knobs, such as a domain, which an equal password must not hide."""
    own = [s for s in settings if _is_condor_word_list(s)]
    return {word for setting in (*own, *stock) for word in _SEPARATORS.split(setting.raw.lower())}


def _is_condor_word_list(setting: Setting) -> bool:
    key = plain_name(setting.name)
    return knob(key) is not None and not key.endswith(_FREE_TEXT_KNOBS) and not _secret_parts(setting)


_is_random = lru_cache(maxsize=16384)(looks_random)
