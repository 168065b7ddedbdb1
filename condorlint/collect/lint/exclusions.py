"""Paths that a search leaves out: by the user's patterns, and by .gitignore."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from condorlint.collect.lint.loose_files import read_bytes
from condorlint.model.errors import InputError
from condorlint.model.inventory import PathPattern

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Exclusions:
    def __init__(self, patterns: Sequence[PathPattern]) -> None:
        by_folder: dict[Path, list[str]] = {}
        for each in patterns:
            by_folder.setdefault(Path(os.path.abspath(each.folder)), []).append(each.pattern)
        self._patterns = {folder: _compiled(lines) for folder, lines in by_folder.items()}
        self._in_force: dict[Path, list[tuple[Path, GitIgnoreSpec]]] = {}

    def is_excluded(self, path: str) -> bool:
        full = Path(os.path.abspath(path))
        return any(
            spec.match_file(_seen_from(folder if full.is_relative_to(folder) else Path(full.anchor), full))
            for folder, spec in self._patterns.items()
        )

    def reason(self, path: str) -> str | None:
        """Why the path is left out, or None."""
        if self.is_excluded(path):
            return "excluded"
        full = Path(os.path.abspath(path))
        verdicts = (spec.check_file(_seen_from(top, full)).include for top, spec in self._over(full.parent))
        return "in .gitignore" if next((each for each in verdicts if each is not None), False) else None

    def _over(self, folder: Path) -> list[tuple[Path, GitIgnoreSpec]]:
        """The .gitignore files that apply in a folder, the nearest first."""
        if folder not in self._in_force:
            found = []
            if os.path.isfile(file := folder / ".gitignore"):
                lines = read_bytes(str(file)).decode("utf-8-sig", "surrogateescape").splitlines()
                found.append((folder, _compiled(list(filter(_is_valid, lines)))))
            is_below_a_repository = any(os.path.exists(each / ".git") for each in folder.parents)
            is_below_here = Path.cwd() in folder.parents
            if (is_below_a_repository or is_below_here) and not os.path.exists(folder / ".git"):
                found += self._over(folder.parent)
            self._in_force[folder] = found
        return self._in_force[folder]


def _seen_from(folder: Path, path: Path) -> str:
    return path.relative_to(folder).as_posix() + "/" * os.path.isdir(path)


def _is_valid(pattern: str) -> bool:
    """Git passes over a line of .gitignore that is no pattern."""
    try:
        _compiled([pattern])
    except InputError:
        return False
    return True


def _compiled(patterns: Sequence[str]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns)
    except ValueError as error:
        raise InputError(f"exclude: {error}") from None
