"""Gives a symptom's evidence and severity to the findings that explain it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from condorlint.checks.declaration import Stage
from condorlint.checks.problems import LAST_WORDS_ROW, SYMPTOM_ROW, UNPROVEN
from condorlint.checks.table import STAGE_OF
from condorlint.condor.symptoms import Symptom, symptoms
from condorlint.model.hostnames import in_natural_order
from condorlint.model.report import Finding, Severity
from condorlint.model.settings import plain_name


def with_symptoms_explained(findings: Sequence[Finding]) -> list[Finding]:
    """A symptom stays a finding of its own only on the hosts where nothing explains it."""
    kept = [each for each in findings if not _is_a_symptom(each)]
    heard = [each for each in findings if _is_a_symptom(each)]
    rules = {each.rule for each in heard}
    # One that another symptom can explain comes after that.
    for finding in sorted(heard, key=lambda each: not rules.isdisjoint(_symptom_of(each).rules)):
        explained = [_explained_hosts(cause, finding) for cause in kept]
        rest = finding.only_on(set(finding.affected).difference(*explained))
        if rest and UNPROVEN in finding.subject.split():
            continue  # It also shows where no setting explains it, so it is the jobs' own.
        for index, hosts in enumerate(explained):
            if part := hosts and finding.only_on(hosts):
                kept[index] = _with_evidence(kept[index], part)
        if rest:
            kept.append(rest)
    return kept


def _is_a_symptom(finding: Finding) -> bool:
    return STAGE_OF[finding.rule] is Stage.SYMPTOM or any(
        fact.name == LAST_WORDS_ROW for fact in finding.facts
    )


def _symptom_of(finding: Finding) -> Symptom:
    named = symptoms().get(finding.subject.partition(" ")[0])
    return named or next(each for each in symptoms().values() if each.rule == finding.rule)


def _explained_hosts(cause: Finding, finding: Finding) -> set[str]:
    symptom = _symptom_of(finding)
    is_a_fault = Stage.OWN_CAUSE < STAGE_OF[cause.rule] < Stage.SYMPTOM and cause.severity > Severity.INFO
    last_words = (fact.value or "" for fact in finding.facts if fact.name == LAST_WORDS_ROW)
    named = set(re.findall(r"\w+", " ".join(last_words)))
    has_the_knob = any(
        knob in named or symptom.is_explained_by(knob) for knob in map(plain_name, cause.knobs)
    )
    if cause.pool != finding.pool or not (cause.rule in symptom.rules or (is_a_fault and has_the_knob)):
        return set()
    # The fault may be at the other end: on the host that refuses, or on which the jobs were tried.
    other_ends = set(finding.hosts).difference(finding.affected)
    if other_ends and other_ends.issubset(cause.affected):
        return set(finding.affected)
    return set(finding.affected).intersection(cause.affected)


def _with_evidence(cause: Finding, symptom: Finding) -> Finding:
    evidence = [fact for fact in symptom.facts if fact.name in (SYMPTOM_ROW, LAST_WORDS_ROW)]
    return replace(
        cause,
        severity=max(cause.severity, symptom.severity),
        hosts=in_natural_order({*cause.hosts, *symptom.affected}),
        facts=(*cause.facts, *evidence),
    )
