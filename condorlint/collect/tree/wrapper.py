"""The file that HTCondor reads in place of a tree's root config, so that this machine stands for the host."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from condorlint.condor.config_folders import below_usual_root
from condorlint.condor.knobs.patterns import placeholders
from condorlint.condor.source import parse
from condorlint.condor.source.expansion import expand
from condorlint.condor.source.reader import Reader
from condorlint.model.inventory import Target
from condorlint.model.settings import split_list

_AS_WINDOWS = {
    "IsWindows": "true",
    "IsLinux": "false",
    "OPSYS": "WINDOWS",
    "REQUIRE_LOCAL_CONFIG_FILE": "false",
}
# A tool that poses as a daemon exits if these do not fit the network of the machine that it runs on.
_ANY_NETWORK = {"NETWORK_INTERFACE": "*", "ENABLE_IPV4": "auto", "ENABLE_IPV6": "auto"}


def given_values(target: Target, folder: str) -> dict[str, str]:
    """The values that the host itself would detect."""
    return {
        "NETWORK_HOSTNAME": target.name,
        "FULL_HOSTNAME": target.name,
        "HOSTNAME": target.name.partition(".")[0],
        "CONFIG_ROOT": folder,
        "USER_CONFIG_FILE": "",
        **(_AS_WINDOWS if target.os == "windows" else {}),
    }


def wrapper_text(root: Path, given: Mapping[str, str], texts: Mapping[str, str]) -> str:
    """The text of the root file that HTCondor reads for a tree whose files are in `texts`."""
    lines = (
        *(f"{name} = {value}" for name, value in given.items()),
        *_any_network(texts),
        f"include : {given['CONFIG_ROOT']}/{root.name}",
        *_own_local_sources(root, given, texts[str(root)]),
    )
    return "\n".join(lines) + "\n"


def is_network_stand_in(name: str) -> bool:
    """Whether the wrapper sets this knob, with a prefix, to keep this machine's network out."""
    return name.upper().rpartition(".")[2] in _ANY_NETWORK


def _any_network(texts: Mapping[str, str]) -> Iterator[str]:
    """Yield network settings with a prefix, which win over the tree's own and leave those in the dump."""
    everything = "".join(texts.values()).upper()
    if any(name in everything for name in _ANY_NETWORK):
        for subsystem in sorted(placeholders()["S"].words - {"TOOL"}):
            yield from (f"{subsystem}.{name} = {value}" for name, value in _ANY_NETWORK.items())


def _own_local_sources(root: Path, given: Mapping[str, str], text: str) -> Iterator[str]:
    """The lines that make paths below /etc/condor mean the files in a copy of that folder."""
    known = {name.upper(): value for name, value in given.items()}
    reading = Reader(default=known.get).read_all([(str(root), parse(text))])

    def moved(path: str) -> str:
        rest = below_usual_root(path)
        return f"{given['CONFIG_ROOT']}/{rest}" if rest else path

    def lookup(name: str) -> str | None:
        return known.get(name, reading.raw.get(name))

    for name in ("LOCAL_CONFIG_DIR", "LOCAL_CONFIG_FILE"):
        raw = reading.raw.get(name, "")
        paths = [] if "|" in raw else [expand(path, lookup) or path for path in split_list(raw)]
        if any(os.path.exists(root.parent / rest) for path in paths if (rest := below_usual_root(path))):
            yield f"{name} = {', '.join(map(moved, paths))}"
