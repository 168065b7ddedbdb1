"""Text for a terminal, in which whatever came from a host or a user must pass through `printable`."""

from __future__ import annotations

import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import click

from condorlint.model.hostnames import fold
from condorlint.render.long_values import Parted

_LONGEST_HOST_LIST = 120


@dataclass(frozen=True)
class Style:
    colour: bool = False
    verbose: bool = False
    width: int = 110

    def paint(self, text: str, colour: str | None = None, bold: bool = False, dim: bool = False) -> str:
        return click.style(text, fg=colour, bold=bold or None, dim=dim or None) if self.colour else text

    def paragraph(self, text: str, indent: str = "  ") -> str:
        return textwrap.fill(
            printable(text),
            self.width,
            initial_indent=indent,
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        )

    def hosts(self, names: Collection[str]) -> str:
        """Return the names folded into ranges, and cut short unless the style is verbose."""
        folded = printable(fold(names))
        if self.verbose or len(folded) <= _LONGEST_HOST_LIST:
            return folded
        return f"{folded[:_LONGEST_HOST_LIST].rpartition(',')[0]}, ... ({len(names)} hosts)"

    def value(self, text: str, limit: int = 100) -> str:
        return printable(text if self.verbose or len(text) <= limit else text[: limit - 3] + "...")

    def difference(self, value: Parted, limit: int = 100) -> str:
        """Return the value, cut short around the part that differs unless the style is verbose."""
        return printable((value if self.verbose else value.within(limit)).whole)


def printable(text: str) -> str:
    """Return the text with control characters, invisible characters and invalid bytes escaped."""
    return text if text.isprintable() else "".join(c if c.isprintable() else _escaped(c) for c in text)


def _escaped(character: str) -> str:
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) - 0xDC00:02x}"
    return " " if character == "\t" else character.encode("unicode_escape").decode("ascii")


def table(rows: Sequence[Sequence[str]], indent: str = "", headers: Sequence[str] = ()) -> str:
    """Return printable cells as aligned columns, without reading a version such as 24.10 as a number."""
    if len(rows) == 1 and not headers:
        return indent + "  ".join(rows[0]).rstrip()
    from tabulate import tabulate

    text = tabulate(rows, headers, tablefmt="simple" if headers else "plain", disable_numparse=True)
    return "\n".join(indent + line.rstrip() for line in text.split("\n"))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
