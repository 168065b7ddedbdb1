"""A finding gives way where another rule reports its cause."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.checks.problems import MISREAD
from condorlint.checks.table import YIELDS_TO
from condorlint.condor.knobs import knob
from condorlint.model.report import Finding, Severity
from condorlint.model.settings import plain_name


def without_echoes(findings: Sequence[Finding]) -> Iterator[Finding]:
    yields_to = {rule: set(causes) for rule, causes in YIELDS_TO.items()}
    by_topic: dict[str, dict[tuple[str, Severity], set[str]]] = {}
    for finding in findings:
        for topic in _topics(finding) | _site_macros(finding):
            reporters = by_topic.setdefault(topic, {})
            reporters.setdefault((finding.rule, finding.severity), set()).update(finding.affected)

    def gives_way(rule: str, other: str) -> bool:
        named, general = yields_to.get(rule, set()), {"*"}
        # Two rules that give way to any other must not silence each other.
        others_name = yields_to.get(other, set())
        is_general = general <= named and other != rule and f"!{other}" not in named
        return other in named or (is_general and not others_name & (general | {rule}))

    misread = [(_topics(each), each.affected) for each in findings if each.subject == MISREAD]
    for finding in findings:
        explained: set[str] = set()
        for topics, hosts in misread if finding.subject != MISREAD else ():
            explained.update(hosts if topics & _topics(finding) else ())
        for topic in _topics(finding) if yields_to.get(finding.rule) else ():
            for (other, severity), affected in by_topic[topic].items():
                if severity >= finding.severity and gives_way(finding.rule, other):
                    explained.update(affected.intersection(finding.affected))
        if rest := finding.only_on(set(finding.affected) - explained):
            yield rest


def _site_macros(finding: Finding) -> set[str]:
    """Those that its table shows behind the knobs at fault."""
    affected = set(finding.affected)
    written = (fact for fact in finding.facts if ":" in fact.origin and knob(fact.name) is None)
    return {fact.name.upper() for fact in written if affected.issuperset(fact.hosts)}


def _topics(finding: Finding) -> set[str]:
    """Its knobs, or else its lines: one that does not parse sets no knob."""
    knobs = {plain_name(name) for name in finding.knobs}
    return knobs or {f"{at.file}:{at.line}" for at in finding.locations if at.line}
