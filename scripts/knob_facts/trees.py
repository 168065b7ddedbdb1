"""The releases in an HTCondor source tree, and their files."""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

Series = tuple[int, int]
OLDEST: Series = (8, 8)
TABLE = "src/condor_utils/param_info.in"
_TAG = re.compile(r"[Vv](\d+)[._](\d+)[._](\d+)")
_VERSION = re.compile(r'set\s*\(VERSION "(\d+)\.(\d+)\.(\d+)"')


class SourceError(Exception):
    """The path is no usable HTCondor source tree."""


@dataclass(frozen=True)
class Release:
    version: tuple[int, int, int]
    root: Path
    tag: str | None  # None for a plain tree
    whole: bool  # read the code and the manual too, so that an absence means something

    @property
    def series(self) -> Series:
        return self.version[0], self.version[1]

    def files(self, wanted: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
        """Path and text of each wanted file."""
        if self.tag is None:
            for top in ("src", "docs", "bindings"):
                for file in sorted((self.root / top).rglob("*")):
                    path = file.relative_to(self.root).as_posix()
                    if wanted(path) and file.is_file():
                        yield path, file.read_text("latin-1")
            return
        listing = _git(self.root, "ls-tree", "-r", "-z", "--name-only", self.tag, *self._within())
        paths = [path for path in listing.decode("utf-8", "replace").split("\0") if path and wanted(path)]
        request = "".join(f"{self.tag}:{path}\n" for path in paths).encode()
        blobs, at = _git(self.root, "cat-file", "--batch", stdin=request), 0
        for path in paths:
            start = blobs.index(b"\n", at) + 1
            size = blobs[at:start].split()[-1]
            if not size.isdigit():
                print(f"warning: {self.root} lacks {path} of {self.tag}", file=sys.stderr)
                at = start
                continue
            at = start + int(size) + 1
            yield path, blobs[start : at - 1].decode("latin-1").replace("\r\n", "\n")

    def _within(self) -> tuple[str, ...]:
        return () if self.whole else (TABLE,)


def _git(root: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    place = ["-C", str(root)] if (root / ".git").exists() else [f"--git-dir={root}"]
    done = subprocess.run(["git", *place, *arguments], input=stdin, capture_output=True, check=False)
    if done.returncode:
        raise SourceError(f"git {arguments[0]} failed in {root}: {done.stderr.decode(errors='replace')}")
    return done.stdout


def releases(root: Path) -> list[Release]:
    """Oldest first: the first (table only) and last tag of each series, or a plain tree's one version."""
    in_git = (root / ".git").exists() or (root / "HEAD").is_file()
    return (_tagged(root) if in_git else []) or [_plain(root)]


def _tagged(root: Path) -> list[Release]:
    by_series: dict[Series, list[tuple[int, str]]] = {}
    for tag in _git(root, "tag").decode("utf-8", "replace").split():
        if (found := _TAG.fullmatch(tag)) and (series := (int(found[1]), int(found[2]))) >= OLDEST:
            by_series.setdefault(series, []).append((int(found[3]), tag))
    return [
        Release((*series, patch), root, tag, whole=(patch, tag) == max(tags))
        for series, tags in sorted(by_series.items())
        for patch, tag in sorted({min(tags), max(tags)})
    ]


def _plain(root: Path) -> Release:
    build = root / "CMakeLists.txt"
    found = _VERSION.search(build.read_text("latin-1")) if build.is_file() else None
    if not found or not (root / TABLE).is_file():
        raise SourceError(f"{root} is no HTCondor source tree: it needs {TABLE} and a versioned {build.name}")
    return Release((int(found[1]), int(found[2]), int(found[3])), root, None, whole=True)
