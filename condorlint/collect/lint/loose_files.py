"""From the paths given to `lint` to the sets of files that belong together."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from condorlint.collect.lint.templating import mask_template, without_template_suffix
from condorlint.condor.config_folders import in_reading_order
from condorlint.condor.source import parse
from condorlint.condor.source.content import Content, content_of
from condorlint.condor.source.limits import MAX_CHARACTERS, MAX_LINES
from condorlint.model.errors import InputError

STDIN = "<stdin>"
ROOT_NAME = "condor_config"
_CONFIG_NAME = re.compile(
    r"condor_config(?!.*\.patch$).*|.*\.(conf|config|cfg|local)|[0-9]+[-_][^.]*", re.I | re.S
)
_NUMBERED = re.compile(r"[0-9]+[-_.]")
_INVENTORY_KEY = re.compile(r"^\ufeff?(hosts|all):", re.M)
_LARGEST_UNNAMED = 200_000
_NOT_CONFIG = (".sub", ".submit", ".env", ".ini", ".toml", ".yml", ".yaml", ".md", ".service")


@dataclass(frozen=True)
class Unit:
    """Files and config folders that HTCondor would read one after another."""

    paths: tuple[str, ...]
    declared_whole: bool = False


def units_of(paths: Sequence[str], *, whole: bool = False) -> list[Unit]:
    """Root configs come first, since they may read the others."""
    names = list(dict.fromkeys(STDIN if path == "-" else Path(path).as_posix() for path in paths))
    if not names or "" in paths:
        raise InputError("give a file, a folder, or - for standard input")
    if whole:
        return [Unit(tuple(names), declared_whole=True)]
    found: list[str] = []
    for name in names:
        inside = list(_search(name, named=True)) if os.path.isdir(name) else [name]
        if not inside:
            raise InputError(f"{name}: no HTCondor configuration in this folder; name the files to lint them")
        found += inside
    found.sort(key=lambda name: Path(name).name != ROOT_NAME)
    return [Unit((name,)) for name in dict.fromkeys(found)]


def entries_of(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}") from None


def inside(folder: str, name: str) -> str:
    return (Path(folder) / name).as_posix()


def _search(folder: str, *, named: bool = False) -> Iterator[str]:
    entries = entries_of(folder)
    files = [name for name in in_reading_order(entries) if os.path.isfile(inside(folder, name))]
    configs = [name for name in files if _CONFIG_NAME.fullmatch(without_template_suffix(name))]
    by_name = os.path.abspath(folder).endswith(".d")
    if ROOT_NAME not in files and (by_name or any(_NUMBERED.match(name) for name in configs)):
        if (named and files) or any(_speaks_htcondor(inside(folder, name)) for name in files):
            yield folder
    else:
        for name in files:
            path = inside(folder, name)
            if _speaks_htcondor(path) if name in configs else _is_unnamed_config(path):
                yield path
    for path in (inside(folder, name) for name in entries if not name.startswith(".")):
        if os.path.isdir(path) and not os.path.islink(path):
            yield from _search(path)


def _is_unnamed_config(path: str) -> bool:
    """Without a telling name it must also parse, which scripts and documents do not."""
    if "condor" not in os.path.abspath(path).lower() or Path(path).suffix.lower() in _NOT_CONFIG:
        return False
    if not os.access(path, os.R_OK) or os.path.getsize(path) > _LARGEST_UNNAMED:
        return False
    text = read_bytes(path).decode("utf-8", "surrogateescape")
    return _speaks_htcondor(path) and not parse(text).errors


def _speaks_htcondor(path: str) -> bool:
    """Repositories hold other programs' .conf files too."""
    if without_template_suffix(Path(path).name) in (ROOT_NAME, f"{ROOT_NAME}.local"):
        return True
    text = read_bytes(path).decode("utf-8", "surrogateescape")
    masked = mask_template(path, text)
    return content_of((masked and masked.text) or text) is Content.CONFIGURATION


def read_bytes(path: str) -> bytes:
    try:
        if path == STDIN:
            return sys.stdin.buffer.read(MAX_CHARACTERS + 1)
        with open(path, "rb") as file:
            return file.read(MAX_CHARACTERS + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file or folder") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def read_source(path: str) -> str:
    """The text as HTCondor sees it: a byte-order mark and UTF-16 stay, because they are findings."""
    data = read_bytes(path)
    if len(data) > MAX_CHARACTERS or data.count(b"\n") > MAX_LINES:
        raise InputError(f"{path}: larger than the limit of {MAX_CHARACTERS:,} bytes or {MAX_LINES:,} lines")
    return data.decode("utf-8", "surrogateescape")


def refuse_a_slip(path: str, text: str) -> None:
    """For a file that the user named, and cannot have meant."""
    if content_of(text) is Content.BINARY:
        raise InputError(f"{path}: a binary file, not HTCondor configuration")
    if Path(path).suffix.lower() in (".yml", ".yaml") and _INVENTORY_KEY.search(text):
        raise InputError(
            f"{path}: not HTCondor configuration; it looks like an inventory, for `condorlint check`"
        )
