"""Judge the hosts that a collector knows and the inventory lacks, so that they fail no run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from condorlint.analysis.advertised import strangers
from condorlint.checks.declaration import Check
from condorlint.collect.advertised_host import advertised_host
from condorlint.engine.drafts import in_report_order
from condorlint.engine.running import run_checks
from condorlint.model.evidence import Evidence
from condorlint.model.hostnames import fold, in_natural_order
from condorlint.model.inventory import Target
from condorlint.model.pool import Pool, Snapshot, pools_of
from condorlint.model.report import Fact, Finding, Report, Severity
from condorlint.model.secrets import DigestKey

# The site's `expect` entries, peers and queued jobs say nothing of them.
_RULES = ("uid-domain-mismatch", "filesystem-domain-mismatch", "credd-host-mismatch", "version-span")
_RULES_OF_POLICIES = (
    "jobs-cannot-run",
    "declared-job-cannot-run",
    "expression-never-true",
    "policy-units-differ",
    "policy-wrong-type",
)
_MOST_VALUES = 5
_MOST_NAMES = 3
# Their ads are redacted already, and the hosts made of them are not stored.
_NO_KEY = DigestKey(b"")


def with_unlisted_hosts(report: Report, snapshot: Snapshot, checks: Sequence[Check]) -> Report:
    """Return the report with at most one more info for each rule and pool."""
    by_ads = [check for check in checks if check.needs == Evidence.ADVERTISED]
    findings, not_evaluated = list(report.findings), list(report.not_evaluated)
    for pool in pools_of(snapshot):
        others = {
            name: advertised_host(Target(name, pool=pool.name), present, _NO_KEY, 0)
            for name, ads in strangers(pool).items()
            if (present := [ad for ad in ads if not ad.is_true("Absent")])
        }
        workers = [host for host in others.values() if host.runs("STARTD")]
        has_policies = workers and all("START" in host.config for host in workers)
        rules = (*_RULES, *_RULES_OF_POLICIES) if has_policies else _RULES
        chosen = [check for check in by_ads if check.rule in rules]
        if not others or not chosen:
            continue
        found = run_checks(replace(snapshot, hosts=(*pool.hosts, *pool.unread, *others.values())), chosen)
        not_evaluated += (replace(each, hosts=_collectors(pool)) for each in found.crashes)
        by_rule: dict[str, list[Finding]] = {}
        for finding in found.findings:
            if theirs := finding.only_on(others):
                by_rule.setdefault(finding.rule, []).append(theirs)
        findings += (_summary(pool, each) for each in by_rule.values())
    return replace(report, findings=in_report_order(findings), not_evaluated=tuple(not_evaluated))


def _collectors(pool: Pool) -> tuple[str, ...]:
    return in_natural_order(host.name for host in pool.collectors)


def _summary(pool: Pool, findings: Sequence[Finding]) -> Finding:
    """Return the most severe finding for all, on the collector's host: pilots that come and go are no news."""
    names = {name for finding in findings for name in finding.affected}
    count = "1 host" if len(names) == 1 else f"{len(names):,} hosts"
    collectors = _collectors(pool)
    first = findings[0]
    return Finding(
        first.rule,
        Severity.INFO,
        collectors,
        collectors,
        first.knobs,
        f"On {count} that the collector knows and the inventory lacks: {first.message}",
        f"{first.fix} To hold a host to this rule, list it with `connection: collector`.",
        tuple(_rows(findings, names, collectors)),
        pool=pool.name,
        subject="not in the inventory",
    )


def _rows(findings: Sequence[Finding], names: set[str], collectors: tuple[str, ...]) -> Iterator[Fact]:
    """Yield the most common values that are at fault, each with a few of its hosts."""
    holders: dict[tuple[str, str | None], set[str]] = {}
    for fact in (fact for finding in findings for fact in finding.facts):
        if theirs := names.intersection(fact.hosts):
            holders.setdefault((fact.name, fact.value), set()).update(theirs)
    counts = Counter({row: len(hosts) for row, hosts in holders.items()})
    for row, count in counts.most_common(_MOST_VALUES):
        more = f" and {count - _MOST_NAMES:,} more" if count > _MOST_NAMES else ""
        some = fold(in_natural_order(holders[row])[:_MOST_NAMES])
        yield Fact(collectors, *row, f"advertised by {some}{more}")
