"""The tab-separated files in rules/facts."""

from __future__ import annotations

from functools import cache

from condorlint.files.packaged import rules_folder


class FactTable:
    """The rows of one facts file by their first cell in upper case, each split only when asked for."""

    def __init__(self, text: str) -> None:
        lines = text.splitlines()
        self._width = next(line for line in reversed(lines) if line.startswith("#")).count("\t") + 1
        self._all = [line for line in lines if line and line[0] != "#"]
        self._lines = {line.partition("\t")[0].upper(): line for line in self._all}
        self.keys = self._lines.keys()

    def row(self, key: str) -> list[str]:
        """The cells of a row, as many as the heading has, and all empty for an unknown key."""
        return self._cells(self._lines.get(key, ""))

    def rows(self) -> list[list[str]]:
        """All rows in order, also where a key has several."""
        return list(map(self._cells, self._all))

    def _cells(self, line: str) -> list[str]:
        cells = line.split("\t")
        return cells + [""] * (self._width - len(cells))

    def column(self, index: int) -> list[str]:
        """One cell of every row, in the order of `keys`."""
        return [line.split("\t", index + 1)[index] for line in self._lines.values()]

    def keys_with(self, text: str) -> list[str]:
        """The keys of the rows that hold this text after their first cell."""
        return [key for key, line in self._lines.items() if text in line[len(key) :]]


@cache
def table(name: str) -> FactTable:
    return FactTable((rules_folder() / "facts" / f"{name}.tsv").read_text("utf-8"))
