"""The owner of the execute directories."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.named_paths import named_paths
from condorlint.analysis.path_faults import belongs_to_condor
from condorlint.checks import Evidence, Observed, Problem, pool_check
from condorlint.model.facts import FileFact, FileKind
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.settings import Setting

RULE = "execute-directory-invalid"
_OWNER_CHECKED_SINCE = (24, 4, 0)
_LIKE_TMP = 0o1777


@pool_check(RULE, role="STARTD", needs=Evidence.FILE_FACTS)
def wrong_owner(pool: Pool) -> Iterator[Problem]:
    for host in pool.running("STARTD"):
        if host.version is None or host.is_windows or not host.runs_as_root:
            continue
        for setting in (named.setting for named in named_paths(host) if named.facts.rule == RULE):
            fact = host.files.get((setting.expanded or "").strip())
            if (
                fact is None
                or fact.kind is not FileKind.DIRECTORY
                or belongs_to_condor(host, fact) is not False
            ):
                continue
            # An older startd makes do with a folder that is open to all, and cannot open one that is not its own.
            is_open = fact.mode is None or fact.mode & _LIKE_TMP == _LIKE_TMP
            if host.version >= _OWNER_CHECKED_SINCE or not is_open:
                yield _wrong_owner(
                    host, setting, fact, "the startd aborts or its slots run no jobs", Severity.ERROR
                )
            elif (pool.target_version or ()) >= _OWNER_CHECKED_SINCE:
                yield _wrong_owner(host, setting, fact, "from 24.4.0 the startd refuses it", Severity.WARNING)


def _wrong_owner(host: Host, setting: Setting, fact: FileFact, effect: str, severity: Severity) -> Problem:
    return Problem(
        f"{setting.name} does not belong to HTCondor's account, so {effect}.",
        blame=[setting, Observed("owner", fact.owner or str(fact.uid))],
        hosts=[host],
        severity=severity,
        fix="Give the directory to the condor account, or to the one that CONDOR_IDS names.",
        subject="owner",
    )
