"""Where a command's result and its progress go."""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from condorlint.files.atomic import check_writable, usual_mode, write_atomically
from condorlint.model.errors import InputError
from condorlint.render.terminal import Style


@dataclass(frozen=True)
class Destination:
    format: str = "text"
    path: Path | None = None
    verbose: bool = False

    def __post_init__(self) -> None:
        if self.path is not None:
            check_writable(self.path)

    @property
    def style(self) -> Style:
        if self.path is not None or not sys.stdout.isatty():
            return Style(verbose=self.verbose)
        colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return Style(colour, self.verbose, max(60, min(shutil.get_terminal_size().columns - 1, 120)))

    def write(self, text: str | bytes) -> bool:
        """Write the text, and return False if the reader has closed the pipe."""
        if self.path is not None:
            write_atomically(self.path, _encoded(text, "utf-8"), usual_mode(self.path))
            return True
        # Programs expect UTF-8; people get what their terminal can show.
        encoding = sys.stdout.encoding if self.format == "text" else "utf-8"
        try:
            sys.stdout.flush()
            sys.stdout.buffer.write(_encoded(text, encoding))
            sys.stdout.buffer.flush()
        except OSError as error:
            # Python flushes again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):
                raise InputError(f"cannot write the output: {error.strerror}") from None
            return False
        return True


def _encoded(text: str | bytes, encoding: str) -> bytes:
    return text if isinstance(text, bytes) else text.encode(encoding, "backslashreplace")


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """Show a progress bar if stderr is a terminal, and yield the function that advances it."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("Reading hosts", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
