"""HTCondor's conditionals whose lines lie in several branches of a template's conditional."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from condorlint.collect.lint.embedded.tags import Kind
from condorlint.condor.source import parse

_KEYWORD = re.compile(r"\s*(if|elif|else|endif)(\s|$)", re.I)


class _Directive(NamedTuple):
    line: int
    keyword: str


def repeated_directives(lines: Sequence[str], from_tags: Mapping[int, Kind]) -> set[int]:
    """The lines of each unpaired `if`, `else` or `endif` that the template's last branch has too."""
    repeated: set[int] = set()
    # For each open conditional of the template: the unpaired directives of each branch so far.
    stack: list[list[list[_Directive]]] = [[[]]]
    for directive in _directives(lines):
        kind = from_tags.get(directive.line)
        if kind is Kind.OPEN:
            stack.append([[]])
        elif kind is Kind.ARM:
            stack[-1].append([])
        elif kind is Kind.CLOSE and len(stack) > 1:
            *earlier, last = stack.pop()
            for branch in earlier:
                if [each.keyword for each in branch] == [each.keyword for each in last]:
                    repeated.update(each.line for each in branch)
            for each in last:
                _add(each, stack[-1][-1])
        else:
            _add(directive, stack[-1][-1])
    return repeated


def _directives(lines: Sequence[str]) -> Iterator[_Directive]:
    """Yield every `if`, `elif`, `else` and `endif`, also the misplaced ones that the parser leaves out."""
    assignments = parse("\n".join(lines) + "\n").assignments
    in_values = {number for each in assignments for number in range(each.line, each.last_line + 1)}
    for number, line in enumerate(lines, 1):
        if number not in in_values and (match := _KEYWORD.match(line)):
            yield _Directive(number, match[1].lower())


def _add(directive: _Directive, unpaired: list[_Directive]) -> None:
    openings = [number for number, each in enumerate(unpaired) if each.keyword == "if"]
    if directive.keyword == "endif" and openings:
        del unpaired[openings[-1] :]
    else:
        unpaired.append(directive)
