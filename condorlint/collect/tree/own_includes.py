"""Makes `include : /etc/condor/...` mean the tree's own file, where the tree is a copy of that folder."""

# No setting redirects an include. So HTCondor reads a folder of links to the tree, in which only the files with
# such a line are edited copies.

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from condorlint.condor.config_folders import USUAL_ROOT, below_usual_root
from condorlint.condor.source import Include, parse
from condorlint.model.host import Host

# Nothing defines this macro, so it is the current folder.
_HERE = "$(CONDORLINT_TREE:.)"


def with_own_includes(folder: Path, texts: Mapping[str, str]) -> dict[Path, str]:
    """The new text of each file that includes one of the tree's by its path below /etc/condor."""
    edited = {}
    for path, text in texts.items():
        rows = text.split("\n")
        for statement in parse(text).statements:
            if isinstance(statement, Include) and _names_own_file(statement, folder):
                rows[statement.line - 1] = rows[statement.line - 1].replace(USUAL_ROOT, _HERE, 1)
        if (new := "\n".join(rows)) != text and Path(path).is_relative_to(folder):
            edited[Path(os.path.abspath(path))] = new
    return edited


def _names_own_file(include: Include, folder: Path) -> bool:
    rest = below_usual_root(include.target)
    return not include.command and rest is not None and ("$" in rest or os.path.isfile(folder / rest))


def linked_copy(folder: Path, texts: Mapping[str, str], edited: Mapping[Path, str], copy: Path) -> Path:
    """Makes the copy, with as many parent folders as `..` reaches in the tree, and returns its `folder`."""
    paths = [os.path.abspath(path) for path in (str(folder), *texts) if Path(path).is_relative_to(folder)]
    top = Path(os.path.commonpath(paths))
    _link(top, copy, edited, Path(paths[0]))
    return copy / Path(paths[0]).relative_to(top)


def _link(path: Path, copy: Path, edited: Mapping[Path, str], folder: Path) -> None:
    if path in edited:
        copy.write_bytes(edited[path].encode("utf-8", "surrogateescape"))
        shutil.copystat(path, copy)
    elif any(each.is_relative_to(path) for each in (folder, *edited)):
        copy.mkdir()
        for entry in path.iterdir():
            _link(entry, copy / entry.name, edited, folder)
    else:
        copy.symlink_to(path)


def as_written(host: Host) -> Host:
    """The host with its include lines as the tree has them."""
    sources = (
        replace(each, text=each.text and each.text.replace(_HERE, USUAL_ROOT)) for each in host.sources
    )
    return replace(host, sources=tuple(sources))
