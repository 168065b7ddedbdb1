"""Changes on the way to the target version that the configuration alone cannot prove harmless."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from condorlint.checks import Marked, Observed, Problem, pool_check
from condorlint.checks.versions.crossing import upgrade_check, will_cross
from condorlint.checks.versions.expressions import expression_settings
from condorlint.condor.classad import ExpressionLimitError, canonical
from condorlint.condor.knobs import newer_than_facts, newest_version
from condorlint.condor.knobs.tables import table
from condorlint.condor.macro_chain import macro_chain
from condorlint.condor.versions import dotted, parse_version
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

_ELVIS_CHANGED_IN = (23, 10, 1)
_ELVIS = re.compile(r"\?:")


def _has_map_file(host: Host) -> bool:
    names = (setting.name.upper() for _, setting in host.configured() if setting.raw)
    return any("CERTIFICATE_MAPFILE" in name or "CLASSAD_USER_MAP" in name for name in names)


def _uses_claimtobe(host: Host) -> bool:
    return any("CLAIMTOBE" in setting.raw.upper() for _, setting in host.configured())


# The conditions that a row of the table may name.
_CONDITIONS: dict[str, Callable[[Host], bool]] = {
    "": lambda host: True,
    "unix": lambda host: not host.is_windows,
    "map-file": _has_map_file,
    "claimtobe": _uses_claimtobe,
}


@pool_check("upgrade-notice")
def upgrade_notice(pool: Pool) -> Iterator[Problem]:
    if pool.target_version is None:
        return
    if newer_than_facts(pool.target_version):
        newest = "{}.{}".format(*newest_version())
        yield Problem(
            f"This condorlint knows HTCondor up to {newest}, so it cannot say what changes from there to "
            f"{dotted(pool.target_version)}.",
            hosts=pool.hosts,
            fix=f"Read the release notes after {newest}, or upgrade condorlint.",
            subject="unknown target",
        )
    for subject, release, role, condition, settled_by, change, advice in table("curated/notices").rows():
        changed_in, knobs = parse_version(release), settled_by.split()
        hosts = [
            host
            for host in (pool.running(role) if role else pool.hosts)
            if will_cross(pool, host, changed_in)
            and not any(host.seen_by(role or "MASTER")[name].is_configured for name in knobs)
            and _CONDITIONS[condition](host)
        ]
        if hosts:
            versions = pool.group(hosts, lambda host: dotted(host.version or (0, 0, 0)))
            yield Problem(
                f"From {release}, {change}.",
                blame=[Observed("version", version, hosts=group) for version, group in versions.items()],
                knobs=knobs[:1],
                fix=advice,
                subject=subject,
            )


@upgrade_check("upgrade-notice", _ELVIS_CHANGED_IN)
def elvis_binds_tighter(host: Host, crossed: bool) -> Iterator[Problem]:
    for view, setting in () if crossed else expression_settings(host, _ELVIS):
        try:
            before, after = (canonical(setting.value, each) for each in (host.version, _ELVIS_CHANGED_IN))
        except ExpressionLimitError:
            continue
        if before is not None and before != after:
            yield Problem(
                f"From 23.10.1, `a ?: b + 1` means `(a ?: b) + 1` and not `a ?: (b + 1)`, which changes how "
                f"{setting.name} is read.",
                blame=[Marked(macro_chain(view, setting, "?:")[-1], "?:")],
                severity=Severity.INFO,
                fix="Put parentheses around each side of ?: to keep its meaning.",
                subject="elvis",
            )
