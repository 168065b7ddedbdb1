"""Words and evidence for a verdict that stops jobs."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from condorlint.analysis.rehearsal import Cause, Job, Outcome, Rehearsal, Source, Verdict
from condorlint.checks import Citation, Marked, Observed, On, Problem
from condorlint.checks.citing import jobs_row
from condorlint.model.grouping import group_by
from condorlint.model.host import Host
from condorlint.model.report import Severity

EFFECTS = {
    Outcome.REFUSED: "be refused at submission",
    Outcome.NEVER_MATCHES: "stay idle for ever",
    Outcome.HELD: "be put on hold within minutes",
    Outcome.REMOVED: "be removed within minutes",
    Outcome.EVICTED: "be evicted within minutes, each time",
    Outcome.SUSPENDED: "be suspended within minutes",
}
_MOST_INPUTS = 6


def how_many(jobs: Sequence[Job], noun: str) -> str:
    count = sum(job.count for job in jobs)
    if any(job.schedd.facts.shapes_are_a_sample for job in jobs):
        return f"{count:,} or more {noun}s"
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def problems(
    rehearsal: Rehearsal,
    verdict: Verdict,
    message: str,
    jobs: Sequence[Job] = (),
    severity: Severity | None = None,
    subject: str = "",
    otherwise: Sequence[Host] = (),
    on: Collection[str] = (),
) -> Iterator[Problem]:
    """A problem for each group of hosts that has the verdict's cause, or for `otherwise` if no setting is to blame."""
    message = f"{message}: {verdict.reason}."
    by_host = group_by((job for job in jobs if job.ads), lambda job: job.schedd.host)
    rows = [jobs_row("jobs", (ad for job in own for ad in job.ads), host) for host, own in by_host.items()]
    alike = [trial.verdict for trial in rehearsal.trials_on(on) if trial.verdict.culprit == verdict.culprit]
    for each in alike or [verdict]:
        hosts = each.sources[0].hosts if each.sources else otherwise or rehearsal.job.schedd.hosts
        own = [source for source in each.sources if source.hosts[0] in hosts]
        others = [cited(source) for source in each.sources if source not in own]
        yield Problem(
            message,
            blame=[citation for source in own for citation in _blamed(source)],
            context=[*rows, *_inputs(each.cause), *others],
            hosts=hosts,
            severity=severity,
            fix=_fix(each.cause),
            subject=subject,
        )


def cited(source: Source) -> On:
    return On(source.hosts, source.span.setting.name, source.daemon)


def _blamed(source: Source) -> Iterator[Citation]:
    setting, place = source.written_at()
    marked = ""
    if place:
        yield place
        line = (source.hosts[0].source_text(place.file) or "").split("\n")[(place.line or 1) - 1 :][:1]
        marked = "".join(line)[(place.column or 1) - 1 :][: place.length]
    for knob in source.knobs():
        # With the same mark, the line is shown once.
        yield Marked(setting, marked) if knob == setting.name else On(source.hosts, knob, source.daemon)


def _inputs(cause: Cause | None) -> list[Observed]:
    inputs = cause.inputs[:_MOST_INPUTS] if cause else ()
    return [Observed(each.name, each.value, f"{each.ad} ad" if each.ad else "in no ad") for each in inputs]


def _fix(cause: Cause | None) -> str | None:
    if cause and cause.value == "undefined" and cause.missing:
        name = cause.missing[0]
        return f"Give {name} a fallback, as in ({name} ?: 0), or see that the ad which is asked has it."
    return None
