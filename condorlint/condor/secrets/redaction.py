"""Replaces one host's secrets with marks, before anything is kept."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache, partial

from condorlint.condor.secrets.finding import secrets_in, secrets_in_source, secrets_in_value
from condorlint.condor.secrets.host_secrets import DISTINCTIVE_LENGTH, HostSecrets
from condorlint.condor.secrets.names import holds_no_secret, is_secret, unquoted
from condorlint.condor.secrets.spans import Phrases, Span, merged
from condorlint.condor.source.content import content_of
from condorlint.condor.source.parser import starts_with_nul
from condorlint.model.ads import Ad
from condorlint.model.facts import ConfigError, Source
from condorlint.model.secrets import MARK, DigestKey, is_redacted
from condorlint.model.settings import DEFAULT, Setting

# What a line of a secret holds, without the signs of a comment or a continuation.
_LINE_CONTENT = re.compile(r"(\A[ \t]*|\n[ \t#]*(?![ \t#]))([^\n]*[^\s\\])")
# A program as a source of configuration, alone or in one of HTCondor's messages.
_COMMAND = re.compile(
    r'(?:^(?=[^|]*\|$)(?!.*(?:Error "|config source ))|Error "|config source )([^|\n]{1,4000})\|'
)
_CLOSING_BAR = re.compile(r" ?\|\Z")
_UTF16_SAMPLE = 8
_cached_mark = lru_cache(maxsize=4096)(DigestKey.mark)


class Redactor:
    """Learns a host's secrets from its settings and from the texts of its files, which come by name."""

    def __init__(
        self, key: DigestKey, tables: Iterable[Mapping[str, Setting]], texts: Mapping[str, str]
    ) -> None:
        self._mark_of = partial(_cached_mark, key)
        self._redacted: dict[Setting, Setting] = {}
        # An earlier redaction may have left only the start of a file in UTF-16.
        whole = {
            name: text
            for name, text in texts.items()
            if len(text) > _UTF16_SAMPLE or not starts_with_nul(text)
        }
        self._foreign = {name for name, text in whole.items() if not content_of(text).is_configuration}
        self._secrets = HostSecrets(
            tables, [text for name, text in whole.items() if name not in self._foreign]
        )
        self._strays = self._secrets.stray_names(self._foreign)

    def text(self, text: str) -> str:
        """A message, command line or expression without its secrets."""
        found = list(secrets_in(text))
        for command in _COMMAND.finditer(text) if "|" in text else ():
            at = command.start(1)
            found += ((at + start, at + end) for start, end in self._secrets.in_command(command[1]))
        return self._marked(text, found, self._secrets.distinctive_values)

    def table(self, table: Mapping[str, Setting]) -> dict[str, Setting]:
        changed = {
            key: redacted
            for key, setting in table.items()
            if (setting.origin is not DEFAULT or key in self._secrets.tainted)
            and (redacted := self.setting(setting)) != setting
        }
        result = {**table, **changed}
        for key in self._strays:
            result.pop(key, None)
        return result

    def setting(self, setting: Setting) -> Setting:
        """The setting without its secrets, worked out once for all views."""
        if self._secrets.are_none and _is_from_a_plain_file(setting.origin.source):
            return setting
        if setting not in self._redacted:
            self._redacted[setting] = self._setting(setting)
        return self._redacted[setting]

    def source(self, name: str, text: str | None) -> Source:
        """The source without its secrets, and without any text if it is a program or no configuration."""
        if text is None or name.endswith("|"):
            return Source(self.text(name))
        if name in self._foreign:
            return Source(self.text(name), looks_like=content_of(text).value)
        if starts_with_nul(text):
            # HTCondor cannot read it, and its start is enough to say so.
            return Source(self.text(name), text[:_UTF16_SAMPLE])
        return Source(self.text(name), sys.intern(self.lines(text)))

    def lines(self, text: str) -> str:
        """Lines of configuration without their secrets, each in its place."""
        return self._marked(
            text, secrets_in_source(text, self._secrets.names), self._secrets.distinctive_values, by_line=True
        )

    def error(self, error: ConfigError) -> ConfigError:
        """The error without its secrets, and without what it quotes of a file that is no configuration."""
        message = f"Error in {error.file}" if error.file in self._foreign else error.message
        return replace(error, message=self.text(message), file=error.file and self.text(error.file))

    def ad(self, attributes: dict[str, str], foreign: bool = False) -> Ad:
        """The ad with a digest of `Start`, which replaces it in a `foreign` ad, whose host's secrets are unknown."""
        start = attributes.pop("start", None) if foreign else attributes.get("start")
        redacted = {name: self.attribute(name, value, foreign) for name, value in attributes.items()}
        if start is not None:
            redacted["startdigest"] = self._mark_of(start)
        return Ad(redacted)

    def attribute(self, name: str, value: str, foreign: bool = False) -> str:
        if (name.upper() in self._secrets.names and not holds_no_secret(value)) or is_secret(name, value):
            return self._whole(value)
        if name.upper() in self._secrets.tainted and not foreign:
            return self._made_from_secret(name, value)
        return self.text(value) if len(value) > DISTINCTIVE_LENGTH else value

    def _setting(self, setting: Setting) -> Setting:
        name, raw, expanded, _, origin = setting
        if name.upper() in self._secrets.names:
            raw, expanded = self._of_secret_knob(name, raw), expanded and self._of_secret_knob(name, expanded)
        elif expanded and self._secrets.go_into(setting):
            raw, expanded = self._value(name, raw), self._made_from_secret(name, expanded)
        else:
            raw, expanded = self._value(name, raw), expanded and self._value(name, expanded)
        if origin.is_file:
            origin = origin._replace(source=self.text(origin.source))
        return Setting(name, raw, expanded, setting.default, origin)

    def _value(self, name: str, value: str) -> str:
        return self._marked(value, secrets_in_value(name, value), self._secrets.distinctive_values)

    def _of_secret_knob(self, name: str, value: str) -> str:
        return self._value(name, value) if holds_no_secret(value) else self._whole(value)

    def _whole(self, value: str) -> str:
        """A mark for the whole value, with its quotes and the sign of a misplaced comment kept for the parsers."""
        secret, sign, comment = value.partition(" # ")
        if sign and "\n" not in value and value.strip() == unquoted(value):
            return self._mark(secret.strip()) + sign + self._mark(comment.strip())
        quote = '"' if value.strip() != unquoted(value) else ""
        return quote + self._mark(unquoted(value)) + quote

    def _made_from_secret(self, name: str, value: str) -> str:
        """The value with its known secrets marked, or marked whole, since it then holds a part or an older one."""
        redacted = self._marked(value, secrets_in_value(name, value), self._secrets.values)
        return redacted if is_redacted(redacted) or holds_no_secret(value) else self._whole(value)

    def _marked(self, text: str, found: Iterable[Span], known: Phrases, *, by_line: bool = False) -> str:
        spans = list(found)
        if not self._secrets.are_none:
            spans += (*known.spans(text), *self._secrets.in_quoted_commands(text))
        if not spans:
            return text
        spans += (mark.span() for mark in MARK.finditer(text))
        parts, done = [], 0
        for start, end in merged(spans):
            secret = _CLOSING_BAR.sub("", text[start:end])
            parts += [text[done:start], self._marked_lines(secret) if by_line else self._mark(secret)]
            done = start + len(secret)
        return "".join(parts) + text[done:]

    def _marked_lines(self, secret: str) -> str:
        if "\n" not in secret:
            return self._whole(secret)
        return _LINE_CONTENT.sub(lambda line: line[1] + self._mark(line[2]), secret)

    def _mark(self, secret: str) -> str:
        return secret if MARK.fullmatch(secret) else self._mark_of(secret)


@lru_cache(maxsize=4096)
def _is_from_a_plain_file(source: str) -> bool:
    return not source.endswith("|") and not secrets_in(source)
