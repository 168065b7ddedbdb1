"""The report as metrics, in the text format that Prometheus and node_exporter's textfile collector read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from condorlint.model.report import Report, Severity
from condorlint.render.terminal import Style, printable
from condorlint.render.times import read_at

Labels = tuple[tuple[str, str], ...]


def render(report: Report, style: Style) -> str:
    return metrics(report, read_at(report))


def metrics(report: Report, time: float) -> str:
    return "".join(
        line + "\n"
        for name, meaning, samples in _gauges(report, time)
        for line in _gauge(name, meaning, samples)
    )


def _gauges(report: Report, time: float) -> Iterator[tuple[str, str, Mapping[Labels, float]]]:
    findings: Counter[Labels] = Counter()
    affected: dict[Labels, set[str]] = {}
    for finding in report.findings:
        labels = (("pool", finding.pool), ("rule", finding.rule), ("severity", str(finding.severity)))
        findings[labels] += 1
        affected.setdefault(labels, set()).update(finding.affected)
    yield "findings", "Open findings.", findings
    yield "affected_hosts", "Hosts with an open finding.", {key: len(each) for key, each in affected.items()}
    yield (
        "findings_by_severity",
        "Open findings of all rules, also when there are none.",
        {(("severity", str(severity)),): report.count(severity) for severity in Severity},
    )
    yield "waived_findings", "Findings that a waiver covers.", {(): len(report.waived)}
    yield "hosts", "Hosts that were asked.", {(): len(report.hosts)}
    yield (
        "unread_hosts",
        "Hosts that could not be read, wholly or in part.",
        {(): len(report.incomplete_hosts)},
    )
    yield (
        "host_unread",
        "1 for each host that could not be read, wholly or in part.",
        {(("host", host),): 1 for host in report.incomplete_hosts},
    )
    yield (
        "rules_not_evaluated",
        "Rules that lacked evidence on some host.",
        {(): len({entry.rule for entry in report.not_evaluated})},
    )
    yield "last_run_timestamp_seconds", "When the hosts were read.", {(): int(time)}


def _gauge(name: str, meaning: str, samples: Mapping[Labels, float]) -> Iterator[str]:
    yield f"# HELP condorlint_{name} {meaning}"
    yield f"# TYPE condorlint_{name} gauge"
    # Series are merged by their text, because a repeated one makes node_exporter drop the whole file.
    series = {
        ",".join(f'{key}="{_escaped(text)}"' for key, text in labels): n for labels, n in samples.items()
    }
    for labels, value in sorted(series.items()):
        yield f"condorlint_{name}{{{labels}}} {value}" if labels else f"condorlint_{name} {value}"


def _escaped(text: str) -> str:
    return printable(text).replace("\\", "\\\\").replace('"', '\\"')
