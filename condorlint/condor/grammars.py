"""Values with a grammar of their own, each split as the daemon splits it."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from condorlint.condor.classad.limits import WorkLimit
from condorlint.condor.classad.patterns import compile_pattern
from condorlint.condor.classad.values import ERROR
from condorlint.model.addresses import ip_of, parse_address
from condorlint.model.settings import split_list
from condorlint.model.spelling import closest

_HOST_NAME = re.compile(r"\.?[\w-]+(?:\.[\w-]+)*\.?", re.ASCII)
# After an M the daemon tells megabytes from minutes, and refuses any other word.
_LOG_SIZE = re.compile(r"\+?[0-9]+\s*(?:(?!m[^bi\s])([a-z].{0,2}?[a-z]*))?", re.I)
_LOG_AGE = re.compile(r"(?i:[shdw].*|mi(?!b).*)|m")
_HIGHEST_PORT = 65535


class Misfit(NamedTuple):
    """The part of a value that does not fit, why, and how to write it."""

    part: str
    reason: str
    fix: str


def misfit(grammar: str, text: str, words: Sequence[str] = ()) -> Misfit | None:
    """The first fault of a value in one of the grammars that curated/grammars.tsv names."""
    return GRAMMARS[grammar](text, words)


def _word(text: str, words: Sequence[str]) -> Misfit | None:
    return None if text.lower() in map(str.lower, words) else _exact_word(text, words)


def _exact_word(text: str, words: Sequence[str]) -> Misfit | None:
    if text in words:
        return None
    meant = closest(text, words) or f"one of {', '.join(words)}"
    return Misfit(text, "is none of the words that it takes", f"Write {meant}.")


def _debug_flags(text: str, words: Sequence[str]) -> Misfit | None:
    flags = [f"D_{word}" for word in words]
    for item in re.split(r"[|,\s]+", text):
        flag = item.lstrip("+-").partition(":")[0].upper()
        # Releases add and drop flags, so only a near miss is a fault.
        if flag not in flags and (meant := closest(flag, flags, 0.85)):
            return Misfit(item, "is no debug flag", f"Write {meant}.")
    return None


def _size_or_age(text: str, words: Sequence[str]) -> Misfit | None:
    if _LOG_SIZE.fullmatch(text):
        return None
    return Misfit(text, "is not one whole number with an optional unit", "Write it like 10485760 or 10 Mb.")


def _size(text: str, words: Sequence[str]) -> Misfit | None:
    match = _LOG_SIZE.fullmatch(text)
    if match and _LOG_AGE.fullmatch(match[1] or ""):
        return Misfit(text, "is a time, and must be a size", "Write it like 10 Mb.")
    return _size_or_age(text, words)


def _ids(text: str, words: Sequence[str]) -> Misfit | None:
    if re.match(r"[0-9]+\.[0-9]+", text):
        return None
    return Misfit(text, "is not a numeric user and group", "Write UID.GID, such as 991.988.")


def _host(text: str, words: Sequence[str]) -> Misfit | None:
    if ip_of(text) or _HOST_NAME.fullmatch(text):
        return None
    return Misfit(text, "is not one host name or address", "Write the name alone, without a port.")


def _addresses(text: str, words: Sequence[str]) -> Misfit | None:
    fix = "Write each as HOST, HOST:PORT or HOST:PORT?sock=NAME, with commas between them."
    for item in split_list(text):
        address = parse_address(item)
        if address is None or _host(address.host, ()) or item.startswith("<") != item.endswith(">"):
            return Misfit(item, "is no address", fix)
        if (address.port or 0) > _HIGHEST_PORT:
            return Misfit(item, f"has a port above {_HIGHEST_PORT}", fix)
        if address.host.isdigit():
            return Misfit(item, "is taken for a host, since a space or comma ends an address", fix)
        if re.fullmatch(r"(?:(?:0|[1-9][0-9]*)\.){3,}[1-9][0-9]*", address.host) and not ip_of(address.host):
            return Misfit(item, "is no IP address", "Write four numbers of at most 255.")
        if not re.fullmatch(r"[\w.%-]*", address.sock or "", re.ASCII):
            return Misfit(
                item, "names a socket that cannot exist", "Use only letters, digits and . - _ after sock=."
            )
    return None


def _pattern(text: str, words: Sequence[str]) -> Misfit | None:
    if compile_pattern(text, "", 0, WorkLimit()) is not ERROR:
        return None
    return Misfit(text, "is no valid regular expression", "Correct it; .* stands for any text.")


def _environment(text: str, words: Sequence[str]) -> Misfit | None:
    fix = 'Write "NAME=value OTHER=value", in one pair of double quotes.'
    if not text.startswith('"'):
        # In the old syntax only a semicolon, or a bar on Windows, ends a variable.
        items = [item.strip() for item in re.split(r"[;|\n]", text)][: 1 if "\\" in text else None]
    elif not re.fullmatch(r'"(?:[^"]|"")*"', text):
        return Misfit(text, "is not within one pair of double quotes", fix)
    else:
        try:
            items = shlex.split(re.sub(r'[\\"]', "_", text[1:-1]))
        except ValueError:
            return Misfit(text, "has an unclosed single quote", fix)
    unnamed = next((item for item in items if item and item.find("=") < 1 and "$$" not in item), None)
    return Misfit(unnamed, "is not NAME=value", fix) if unnamed else None


def _identities(text: str, words: Sequence[str]) -> Misfit | None:
    for item in split_list(text):
        if "*" in item or "/" in item:
            return Misfit(item, "is compared as plain text, unlike in an allow list", "Name each user.")
    return None


def _accounts(text: str, words: Sequence[str]) -> Misfit | None:
    for item in split_list(text):
        if "@" in item:
            return Misfit(item, "has a domain, and is compared with account names", "Leave out the domain.")
    return None


def _interfaces(text: str, words: Sequence[str]) -> Misfit | None:
    network = re.search(r"[0-9a-f.:]+/[0-9]+", text, re.I)
    return network and Misfit(
        network[0], "is a network, and only wildcards work here", "Write it like 10.1.*."
    )


def _whole_numbers(text: str, words: Sequence[str]) -> Misfit | None:
    other = next((item for item in split_list(text) if not item.isdigit()), None)
    return Misfit(other, "is not one whole number", "List each number, with commas.") if other else None


def _number(text: str, words: Sequence[str]) -> Misfit | None:
    if re.fullmatch(r"[0-9.]+(?:e[-+]?[0-9]+)?", text, re.I):
        return None
    return Misfit(text, "is not a plain number", "Write it without separators or arithmetic.")


def _period(text: str, words: Sequence[str]) -> Misfit | None:
    """The misfit of a period of which the daemon reads only the start, and not of one that it refuses."""
    match = re.fullmatch(r"([0-9]+[smh])(?:(?<=m)(?:s|onths?)|.*[0-9].*)", text, re.I)
    return match and Misfit(text, f"is read as {match[1]}", "Write one number with s, m or h, such as 90m.")


def _dedicated_scheduler(text: str, words: Sequence[str]) -> Misfit | None:
    if not re.fullmatch(r'"[^"]*"', text) or text.lower().startswith('"dedicatedscheduler@'):
        return None
    return Misfit(text, "does not start with DedicatedScheduler@", 'Write "DedicatedScheduler@SCHEDD".')


def _time_spans(text: str, words: Sequence[str]) -> Misfit | None:
    other = next((item for item in split_list(text) if not re.fullmatch(r"[^:]*:[0-9]+", item)), None)
    return Misfit(other, "is not NAME:SECONDS", "Write them like 1m:60 1h:3600.") if other else None


def _user_ids(text: str, words: Sequence[str]) -> Misfit | None:
    other = next((item for item in text.split() if not re.match(r"[^=]*=[0-9]+,[0-9]+", item)), None)
    return (
        Misfit(other, "is not NAME=UID,GID", "Write it like ann=1001,100,? without spaces.")
        if other
        else None
    )


def _options(text: str, words: Sequence[str]) -> Misfit | None:
    if text.startswith("-") or _word(text, words) is None:
        return None
    return Misfit(text, "is no list of options", "Write the program's options, or False.")


GRAMMARS: dict[str, Callable[[str, Sequence[str]], Misfit | None]] = {
    "accounts": _accounts,
    "addresses": _addresses,
    "debug flags": _debug_flags,
    "dedicated scheduler": _dedicated_scheduler,
    "environment": _environment,
    "exact word": _exact_word,
    "host": _host,
    "identities": _identities,
    "ids": _ids,
    "interfaces": _interfaces,
    "number": _number,
    "options": _options,
    "pattern": _pattern,
    "period": _period,
    "size": _size,
    "size or age": _size_or_age,
    "time spans": _time_spans,
    "user ids": _user_ids,
    "whole numbers": _whole_numbers,
    "word": _word,
}
