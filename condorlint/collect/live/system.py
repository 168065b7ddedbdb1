"""From a reply to facts about the machine and its files."""

from __future__ import annotations

import re
import stat
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from condorlint.collect.live.reply import BadReply, Reply
from condorlint.condor.file_contents import with_certificates, with_interpreter
from condorlint.condor.security.tokens import read_token
from condorlint.model.facts import FileFact, FileKind, System, Token
from condorlint.model.secrets import DigestKey
from condorlint.transport.base import Output

_SYSTEMS = {"Darwin": "macos", "Windows": "windows"}
_UTC_OFFSET = re.compile(r"([+-])([0-9]{2}):?([0-9]{2})")
_IP_LINE = re.compile(r"^\d+: (\S+)\s+inet6? ([^/\s]+)", re.M)
_IFCONFIG_LINE = re.compile(r"^([^\s:]+)|^[ \t]+inet6? (?:addr: ?)?([^/%\s]+)", re.M)
_TOKEN_LINE = re.compile(r"([\w.-]+) ([0-9a-f]{64})?", re.ASCII)
_DISK_SIZE = re.compile(r"\s([0-9]{1,20})\s+[0-9]+\s+[0-9]+\s+[0-9]+%")


def detected_os(reply: Reply) -> str:
    return _SYSTEMS.get(dict(reply.lines("system")).get("os", ""), "linux")


def read_system(reply: Reply, output: Output, key: DigestKey) -> System:
    facts = dict(reply.lines("system"))
    clock = _integer(facts.get("clock", ""))
    if clock is None:
        raise BadReply("the probe could not read the host's clock")
    offset = _UTC_OFFSET.fullmatch(facts.get("utc_offset", ""))
    accounts = reply.lines("accounts")
    disk = reply.first("disk")
    size = _DISK_SIZE.search(disk.text) if disk else None
    return System(
        clock=clock,
        # The host's clock is cut to whole seconds.
        clock_offset=round(clock + 0.5 - (output.sent_at + output.answered_at) / 2, 1),
        clock_error=round(0.5 + (output.answered_at - output.sent_at) / 2, 1),
        utc_offset=int(offset[1] + "1") * (int(offset[2]) * 3600 + int(offset[3]) * 60) if offset else None,
        observes_dst="," in facts["zone"] if facts.get("zone") else None,
        user=facts.get("user", ""),
        uid=_integer(facts.get("uid", "")),
        interfaces=_interfaces(reply),
        accounts=_shared(frozenset(name for word, name in accounts if word == "account")),
        missing_accounts=_shared(frozenset(name for word, name in accounts if word == "missing")),
        accounts_complete=("complete", "") in accounts,
        execute_disk_mb=int(size[1]) // 1024 if size else None,
        virtual_memory_mb=_integer(facts.get("virtual_memory_mb", "")),
        tokens=_tokens(reply, key),
    )


def read_files(reply: Reply, key: DigestKey) -> dict[str, FileFact]:
    files: dict[str, FileFact] = {}
    listings: dict[str, list[str]] = {}
    first_lines: dict[str, list[str]] = {}
    certificates: dict[str, list[str]] = {}
    # Each of these marks names a path, and the lines after it belong to that path.
    headed = {"l": listings, "i": first_lines, "c": certificates}
    entries: list[str] = []
    for mark, text in reply.lines("access"):
        if mark in headed:
            entries = headed[mark][text] = []
        elif mark in ("e", "#", "="):
            entries.append(text)
        else:
            kind = {"m": FileKind.MISSING, "h": FileKind.HIDDEN}.get(mark, FileKind.OTHER)
            files[text] = FileFact(kind, readable=mark == "r")
    for frame in reply.every("stat"):
        for fields in (line.split("\t", 6) for line in frame.lines):
            if len(fields) == 7 and fields[6] in files and re.fullmatch("[0-9a-fA-F]{1,4}", fields[0]):
                files[fields[6]] = _described(files[fields[6]].readable, *fields[:6])
    for folder in listings.keys() & files.keys():
        files[folder] = replace(files[folder], entries=tuple(sorted(listings[folder])))
    for program in first_lines.keys() & files.keys():
        files[program] = with_interpreter(files[program], "".join(first_lines[program]))
    for path in certificates.keys() & files.keys():
        files[path] = with_certificates(files[path], "".join(certificates[path]).split(","))
    for frame in reply.every("key"):
        if frame.argument in files and (digest := re.match("[0-9a-f]{64}", frame.text)):
            files[frame.argument] = replace(files[frame.argument], digest=key.mark(digest[0]))
    return files


@lru_cache(maxsize=4096)
def _described(
    readable: bool, mode: str, uid: str, owner: str, group: str, modified: str, size: str
) -> FileFact:
    """A file's facts, which on Windows have no uid and only the file type in `mode`."""
    bits = int(mode, 16)
    kind = (
        FileKind.DIRECTORY if stat.S_ISDIR(bits) else FileKind.FILE if stat.S_ISREG(bits) else FileKind.OTHER
    )
    return FileFact(
        kind,
        readable,
        stat.S_IMODE(bits) if uid else None,
        _integer(uid),
        owner or None,
        group or None,
        _integer(modified),
        _integer(size),
    )


@lru_cache(maxsize=256)
def _shared(names: frozenset[str]) -> frozenset[str]:
    return names


def _integer(text: str) -> int | None:
    return int(text) if re.fullmatch(r"-?[0-9]{1,19}", text) else None


def _interfaces(reply: Reply) -> tuple[tuple[str, str], ...] | None:
    frame = reply.first("interfaces")
    if frame is None or frame.status:
        return None
    if frame.argument == "ip":
        return tuple(_IP_LINE.findall(frame.text))
    found, interface = [], ""
    for name, address in _IFCONFIG_LINE.findall(frame.text):
        interface = name or interface
        if address:
            found.append((interface, address))
    return tuple(found)


def _tokens(reply: Reply, key: DigestKey) -> tuple[Token, ...] | None:
    lines = reply.lines("tokens")
    if reply.first("tokens") is None or ("unreadable", "") in lines:
        return None
    return tuple(_valid_tokens(lines, key))


def _valid_tokens(lines: list[tuple[str, str]], key: DigestKey) -> Iterator[Token]:
    file = ""
    for word, text in lines:
        if word == "file":
            file = text
        elif match := _TOKEN_LINE.match(text):
            token = read_token(file, match[1], match[2] and key.mark(match[2]))
            yield from [token] if token else []
