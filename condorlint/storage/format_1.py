"""Migrations from format 1, which stored a gap as a sentence."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping
from dataclasses import replace

from condorlint.model.gaps import Gap, GapKind
from condorlint.model.host import Host
from condorlint.model.notices import OpenFinding, Outage

_SENTENCES = {
    GapKind.UNREADABLE_SOURCE: r"(.*) is not readable by .*, so its settings are unknown",
    GapKind.OVERSIZED_SOURCE: r"(.*) is too large to read$",
    GapKind.CONFIG_NOT_EVALUATED: r"()the configuration was not evaluated",
    GapKind.UNEXPANDED_VALUES: r"values could not be expanded for (\S+):",
    GapKind.FILE_FACTS: r"()the owners and modes of files are unknown",
    GapKind.SILENT_DAEMON: r"the (\S+) (?:did not answer|could not be asked)",
    GapKind.RUNNING_VALUES: r"the (\S+) did not give its values",
    GapKind.ADS: r"the (\S+) did not give its ads",
    GapKind.POOL_ADS: r"the (\S+) did not give its pool's ads",
    GapKind.QUEUE: r"the (\S+) did not give its job queue",
}
# A state keeps the digests of gaps that have passed, without their sentences. These are the likely ones.
_USUAL_SENTENCES = (
    "the configuration does not load, so its values are unknown",
    "the configuration did not load in time",
    "the owners and modes of files are unknown",
    *(
        f"the {daemon} {trouble}"
        for daemon in ("master", "collector", "negotiator", "schedd", "startd", "credd")
        for trouble in (
            "did not answer",
            "could not be asked",
            *(f"did not give its {what}" for what in ("values", "ads", "pool's ads", "job queue")),
        )
    ),
)


def gap_of(sentence: str) -> Gap:
    for kind, pattern in _SENTENCES.items():
        if match := re.match(pattern, sentence, re.S):
            gap = Gap(kind, sentence, match[1])
            return replace(gap, subject=gap.subject.upper()) if gap.is_about_a_daemon else gap
    return Gap(GapKind.CONFIG_DOES_NOT_LOAD, sentence)


def with_queue_gaps(host: Host) -> Host:
    """The host with a gap for each queue that was cut short, which format 1 did not store."""
    gaps = (
        Gap(GapKind.QUEUE, f"the {name.lower()} did not give all of its job queue", name)
        for name, daemon in host.daemons.items()
        if daemon.jobs_truncated
    )
    return replace(host, gaps=(*host.gaps, *gaps))


def migrated_outage(outage: Outage) -> Outage:
    keys = _keys_by_digest(outage)
    return replace(outage, announced=tuple(keys.get(each, each) for each in outage.announced))


def migrated_finding(finding: OpenFinding, outages: Mapping[str, Outage]) -> OpenFinding:
    entries = (entry.partition(" ") for entry in finding.seen_despite_gaps)
    return replace(
        finding,
        seen_despite_gaps=tuple(
            f"{host} {_keys_by_digest(outages.get(host)).get(digest, digest)}" for host, _, digest in entries
        ),
    )


def _keys_by_digest(outage: Outage | None) -> dict[str, str]:
    sentences = (*_USUAL_SENTENCES, *(outage.reasons if outage else ()))
    return {_digest(sentence): gap_of(sentence).key for sentence in sentences}


def _digest(sentence: str) -> str:
    gist = re.sub(r"\w*\d\w*", "", sentence.partition(": ")[0])
    return hashlib.sha256(gist.encode("utf-8", "backslashreplace")).hexdigest()[:8]
