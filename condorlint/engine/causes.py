"""Drops a finding on the hosts where another one reports its cause."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from condorlint.checks.declaration import Stage
from condorlint.checks.problems import MISREAD
from condorlint.checks.table import STAGE_OF
from condorlint.checks.yields_to import YIELDS_TO
from condorlint.engine.drafts import in_report_order
from condorlint.engine.symptoms import with_symptoms_explained
from condorlint.model.report import Finding, Report, Severity
from condorlint.model.settings import plain_name


def can_cause(rule: str, effect: str) -> bool:
    """Whether a finding of the first rule explains one of the second on the same knob."""
    # A stored finding may be of a rule that no longer exists.
    first, second = (STAGE_OF.get(each, Stage.OWN_CAUSE) for each in (rule, effect))
    return rule in YIELDS_TO.get(effect, ()) or Stage.OWN_CAUSE < first < second


class Causes:
    """Some findings, indexed by what they can explain."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self._hosts: dict[str, dict[tuple[str, Severity, bool], set[str]]] = {}
        for finding in findings:
            cause = finding.rule, finding.severity, finding.subject == MISREAD
            for topic in (*_knobs(finding), *finding.macros, *_lines(finding)):
                self._hosts.setdefault(topic, {}).setdefault(cause, set()).update(finding.affected)

    def explain(self, finding: Finding) -> set[str]:
        """The hosts on which one of the findings is the cause of this one, and at least as severe."""
        explained: set[str] = set()
        # A line that does not parse sets no knob.
        topics = _knobs(finding) or _lines(finding)
        for topic in topics if finding.subject != MISREAD else ():
            for (rule, severity, is_misread), hosts in self._hosts.get(topic, {}).items():
                if is_misread or (severity >= finding.severity and can_cause(rule, finding.rule)):
                    explained |= hosts.intersection(finding.affected)
        return explained


def causes_only(report: Report) -> Report:
    """The report without the findings that another one explains."""
    findings = _with_their_outcomes(report.findings)
    standing, waived = Causes(findings), Causes(each.finding for each in report.waived)
    kept = []
    for finding in findings:
        unexplained = set(finding.affected)
        if STAGE_OF[finding.rule] is not Stage.SYMPTOM:
            unexplained -= standing.explain(finding)
        if STAGE_OF[finding.rule] is Stage.DIFFERENCE:
            # Who accepts a host's fault also accepts that the host differs.
            unexplained -= waived.explain(finding)
        if rest := finding.only_on(unexplained):
            kept.append(rest)
    return replace(report, findings=in_report_order(with_symptoms_explained(kept)))


def _with_their_outcomes(findings: Sequence[Finding]) -> list[Finding]:
    """A warning or error that explains why jobs stop also says that they do, and is as severe as that."""
    outcomes = [
        each for each in findings if STAGE_OF[each.rule] is Stage.OUTCOME and each.severity > Severity.INFO
    ]
    # The one that can explain the others comes first.
    outcomes.sort(key=lambda each: len(YIELDS_TO.get(each.rule, ())))
    merged = []
    for cause in findings:
        is_a_cause = Stage.OWN_CAUSE < STAGE_OF[cause.rule] < Stage.OUTCOME and cause.severity > Severity.INFO
        outcome = next((each for each in outcomes if is_a_cause and _leads_to(cause, each)), None)
        if outcome is not None:
            severity = max(cause.severity, outcome.severity)
            cause = replace(cause, severity=severity, message=f"{cause.message} {outcome.message}")
        merged.append(cause)
    return merged


def _leads_to(cause: Finding, outcome: Finding) -> bool:
    has_the_knob = not _knobs(outcome).isdisjoint({*_knobs(cause), *cause.macros})
    return has_the_knob and not set(cause.affected).isdisjoint(outcome.affected)


def _knobs(finding: Finding) -> set[str]:
    return {plain_name(name) for name in finding.knobs}


def _lines(finding: Finding) -> set[str]:
    return {f"{at.file}:{at.line}" for at in finding.locations if at.line}
