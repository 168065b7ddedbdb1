"""`lint --fix`: makes the edits that findings offer, and keeps those that bring no new finding."""

from __future__ import annotations

import os
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from condorlint.collect.lint.loose_files import read_source, reading_instead
from condorlint.files.atomic import rewrite
from condorlint.model.errors import InputError
from condorlint.model.inventory import Policy
from condorlint.model.report import Finding, Report, Severity
from condorlint.model.text_edits import TextEdit, edited
from condorlint.usecases.check import JudgeOptions

# One fault can hide the next, as the comment does in `USE_NFS = yes # why`.
_MOST_FOLLOW_UPS = 3


class EditedFile(NamedTuple):
    path: str
    before: str
    after: str
    # The findings that the edits mend.
    mended: int


class _Place(NamedTuple):
    """What stays the same of a finding when an edit renames its knob."""

    rule: str
    severity: Severity
    file: str
    line: int


@dataclass(frozen=True)
class _Draft:
    """The report on the files as they are after some edits, which are not written yet."""

    report: Report
    # By real path, so that a file which has two names is edited once.
    files: Mapping[str, EditedFile] = field(default_factory=dict)


class Fixer:
    """Finds the edits worth keeping, by linting the edited text with all rules."""

    def __init__(
        self, lint: Callable[[JudgeOptions], Report], options: JudgeOptions, *, unsafe: bool
    ) -> None:
        self._lint = partial(lint, replace(options, select=(), ignore=()))
        self._rules, self._unsafe = options.rules(Policy()), unsafe

    def edited_files(self) -> list[EditedFile]:
        draft = _Draft(self._lint())
        refused: set[object] = set()
        batch = len(draft.report.findings)
        while offers := [each for each in self._offers(draft.report) if _offer(each) not in refused]:
            chosen = _on_separate_lines(offers)[:batch]
            if better := self._mended(draft, chosen, _MOST_FOLLOW_UPS):
                draft, batch = better, 2 * batch
            elif len(chosen) > 1:
                batch = len(chosen) // 2
            else:
                refused.add(_offer(chosen[0]))
        return sorted(draft.files.values())

    def _offers(self, report: Report) -> list[Finding]:
        return [each for each in report.findings if each.rule in self._rules and self._may_mend(each)]

    def _may_mend(self, finding: Finding) -> bool:
        return bool(finding.edits) and (self._unsafe or all(edit.is_safe for edit in finding.edits))

    def _mended(self, draft: _Draft, findings: Sequence[Finding], follow_ups: int) -> _Draft | None:
        """The draft without these findings, or None if their edits leave them or bring others."""
        chosen = _on_separate_lines(findings)
        files = _with_edits(draft.files, chosen)
        if files is None:
            return None
        with reading_instead({path: file.after for path, file in files.items()}):
            report = self._lint()
        before = draft.report
        if len(report.incomplete) > len(before.incomplete) or len(report.crashes) > len(before.crashes):
            return None
        moved, gone = _LineShift(chosen), set(findings)
        expected = Counter(moved(_place(each)) for each in before.findings if each not in gone)
        excess = Counter(map(_place, report.findings)) - expected
        new = [finding for finding in report.findings if _place(finding) in excess]
        if not new:
            return _Draft(report, files)
        if not follow_ups or not all(map(self._may_mend, new)):
            return None
        return self._mended(_Draft(report, files), new, follow_ups - 1)


def _offer(finding: Finding) -> object:
    """What tells an offered edit from others, also after its line has moved."""
    return finding.fault, tuple((edit.file, edit.old, edit.new) for edit in finding.edits)


def _on_separate_lines(findings: Sequence[Finding]) -> list[Finding]:
    chosen: list[Finding] = []
    taken: set[tuple[str, int]] = set()
    for finding in findings:
        lines = {(os.path.realpath(edit.file), edit.line) for edit in finding.edits}
        if taken.isdisjoint(lines):
            chosen.append(finding)
            taken |= lines
    return chosen


def _with_edits(files: Mapping[str, EditedFile], chosen: Sequence[Finding]) -> dict[str, EditedFile] | None:
    by_file: dict[str, list[TextEdit]] = {}
    for edit in (edit for finding in chosen for edit in finding.edits):
        by_file.setdefault(os.path.realpath(edit.file), []).append(edit)
    result = dict(files)
    mended = Counter(os.path.realpath(finding.edits[0].file) for finding in chosen)
    for path, edits in by_file.items():
        file = files.get(path) or EditedFile(edits[0].file, text := read_source(path), text, 0)
        if (after := edited(file.after, edits)) is None:
            return None
        result[path] = file._replace(after=after, mended=file.mended + mended[path])
    return result


def _place(finding: Finding) -> _Place:
    file, line = next(((at.file, at.line or 0) for at in finding.locations), (finding.hosts[0], 0))
    return _Place(finding.rule, finding.severity, os.path.realpath(file), line)


class _LineShift:
    """Gives the place that a finding has once these findings' edits have put new lines above it."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        self._added: dict[str, list[int]] = {}
        for edit in sorted((edit for each in findings for edit in each.edits), key=lambda each: each.line):
            self._added.setdefault(os.path.realpath(edit.file), []).extend([edit.line] * edit.new.count("\n"))

    def __call__(self, place: _Place) -> _Place:
        return place._replace(line=place.line + bisect_right(self._added.get(place.file, []), place.line))


def write(files: Sequence[EditedFile], given: Sequence[str]) -> dict[str, str]:
    """Write the files that lie at or below the given paths, and return the reason for each one that stays."""
    allowed = {Path(path).resolve() for path in given}
    reasons = {}
    for file in files:
        real = Path(file.path).resolve()
        if allowed.isdisjoint((real, *real.parents)):
            reasons[file.path] = f"{real} lies outside the paths that were given; name it to have it edited"
            continue
        old, new = (text.encode("utf-8", "surrogateescape") for text in (file.before, file.after))
        try:
            rewrite(Path(file.path), old, new)
        except InputError as error:
            reasons[file.path] = str(error)
    return reasons
