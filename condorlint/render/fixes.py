"""What `lint --fix` did or would do."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import unified_diff

from condorlint.model.report import Report
from condorlint.render.terminal import Style, counted, printable

_COLOURS = {"-": "red", "+": "green", "@": "cyan"}
_LINE = re.compile(r".*\n|.+")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!$)")


def diff(path: str, before: str, after: str, style: Style) -> str:
    """The changed lines for `patch`, without the lines around them, which may hold a secret."""
    name = printable(path)
    lines = unified_diff(_LINE.findall(before), _LINE.findall(after), name, name, n=0)
    return "".join(shown for line in lines for shown in _shown(line, style))


def _shown(line: str, style: Style) -> Iterator[str]:
    text = _CONTROL.sub(lambda match: printable(match[0]), line.removesuffix("\n"))
    yield style.paint(text, _COLOURS.get(line[0])) + "\n"
    if not line.endswith("\n"):
        yield "\\ No newline at end of file\n"


def offers(report: Report, *, with_safe: bool) -> str:
    """A line that says how many findings come with an edit, or nothing."""
    safety = [all(edit.is_safe for edit in each.edits) for each in report.findings if each.edits]
    counts = {"--fix": safety.count(True) if with_safe else 0, "--unsafe-fixes": safety.count(False)}
    parts = [f"{option} may mend {counted(count, 'finding')}" for option, count in counts.items() if count]
    return f"{', and '.join(parts)}. Add --diff to see the edits first.\n" if parts else ""
