"""Files in a config folder that HTCondor reads by surprise, or does not read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from condorlint.analysis.reading import base_name, folder_of, location_of
from condorlint.checks import Evidence, Location, Problem, check, config_check
from condorlint.checks.citing import listed
from condorlint.checks.sources.shadowing import replacements
from condorlint.model.facts import FileKind, Source
from condorlint.model.host import Basis, Host
from condorlint.model.report import Severity
from condorlint.model.settings import split_list

_WORDS = "bak|bkp?|backup|orig|original|old|disabled?|saved?|copy|unused"
_LEFTOVER = re.compile(
    rf"(\.({_WORDS}|off|new|prev|te?mp|rej|sw[a-p]|rpmorig|puppet-bak|dpkg-[a-z]+|ucf-[a-z]+)"
    rf"|\.(conf|config)[-_ ]({_WORDS}))([-_.]?[0-9][-_.0-9:T]*)?$"
    r"|\.(19|20)[0-9]{2}-?[01][0-9]-?[0-3][0-9][-_.0-9:T@]*$|\.(conf|config)[-_.][0-9][-_.0-9:T@]*$"
    r"|\.(bak|orig|old)\.(conf|config)$| - copy\b| \([0-9]+\)|^readme(\.(md|txt|rst))?$",
    re.I,
)
_SCRIPT = "HTCondor neither reads nor runs a script there"
_FROM_PACKAGE = "a package upgrade left it to be merged by hand"
_SKIPPED = dict.fromkeys((".sh", ".py", ".pl"), _SCRIPT) | dict.fromkeys(
    (".rpmnew", ".rpmsave", ".dpkg-dist"), _FROM_PACKAGE
)
_MOST_ROWS = 10


def config_folders(host: Host) -> list[str]:
    if host.basis is Basis.LINT:
        return [path for path, fact in host.files.items() if fact.entries is not None]
    return split_list(host.config["LOCAL_CONFIG_DIR"].expanded or "")


@lru_cache(maxsize=256)
def _without_comments(sources: tuple[Source, ...]) -> str:
    return re.sub(r"(?m)^[ \t]*#.*", "", "\n".join(source.text or "" for source in sources))


def _is_mentioned(host: Host, name: str) -> bool:
    return re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])", _without_comments(host.sources)) is not None


@config_check("stray-config-file", needs=Evidence.SOURCES, lint=True)
def stray_config_file(host: Host) -> Iterator[Problem]:
    folders = {base_name(folder.rstrip("/\\")) or "." for folder in config_folders(host)}
    for source in host.sources:
        name, folder = base_name(source.name), base_name(folder_of(source.name)) or "."
        if folder not in folders and not folder.endswith(".d"):
            continue
        if not _LEFTOVER.search(name) or source.is_program or source.looks_like or _is_mentioned(host, name):
            continue
        won = [setting for _, setting in host.configured() if setting.origin.source == source.name]
        names = list(dict.fromkeys(setting.name for setting in won))
        effect = ". Any setting in it may override an edit elsewhere"
        if won:
            effect = f", and it decides {listed(names)}"
        yield Problem(
            f"{name} looks like a leftover, but HTCondor reads it like any other file in the folder{effect}.",
            blame=won[:_MOST_ROWS] or [Location(source.name)],
            knobs=names,
            severity=Severity.ERROR if won else Severity.WARNING,
            subject=name,
        )


@check("config-file-not-read", uses=Evidence.FILE_FACTS, lint=True)
def config_file_not_read(host: Host) -> Iterator[Problem]:
    for folder in config_folders(host):
        fact = host.files.get(folder)
        for name in fact.entries or () if fact else ():
            path = name if host.basis is Basis.LINT and folder == "." else f"{folder}/{name}"
            member = host.files.get(path)
            why = _SKIPPED.get("." + name.rpartition(".")[2]) if "." in name else None
            if member and member.kind is FileKind.DIRECTORY:
                why = "HTCondor does not look into subfolders"
            if not why or name.startswith(".") or _is_mentioned(host, name):
                continue
            if not any(f"{source.name}/".startswith(f"{path}/") for source in host.sources):
                yield Problem(f"Nothing in {name} is in force: {why}.", blame=[Location(path)], subject=name)


@config_check("config-file-not-read", lint=True)
def numbers_out_of_order(host: Host) -> Iterator[Problem]:
    numbers = {
        source.name: match[0]
        for source in host.sources
        if (match := re.match("[0-9]{1,9}", base_name(source.name)))
    }
    if len(set(map(len, numbers.values()))) < 2:
        return
    for earlier, later in replacements(host):
        first, second = numbers.get(earlier.path), numbers.get(later.path)
        if first and second and int(first) > int(second) and folder_of(earlier.path) == folder_of(later.path):
            yield Problem(
                f"{base_name(later.path)} is read after {base_name(earlier.path)}, since names sort as text and"
                f" not as numbers, so it decides {later.name}.",
                blame=[location_of(later), location_of(earlier)],
                knobs=[later.name],
                # A site that numbers a file 99 means it to be the last.
                severity=None if second.startswith("99") else Severity.WARNING,
                fix="Give every number the same width, as in 09 and 10.",
                subject="order",
            )
