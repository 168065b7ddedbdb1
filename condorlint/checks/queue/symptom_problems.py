"""How a symptom is reported, with the settings in which its host differs from a working peer."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from condorlint.analysis.logs import LogLine
from condorlint.analysis.peers import peer_groups
from condorlint.checks import Citation, Observed, On, Problem
from condorlint.checks.problems import SYMPTOM_ROW
from condorlint.condor.comparison import Differ
from condorlint.condor.symptoms import Symptom
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered
from condorlint.model.settings import plain_name

_MOST_DIFFERENCES = 6


def quoted(line: LogLine, host: Host) -> Observed:
    return Observed(SYMPTOM_ROW, line.text, line.file, [host])


def symptom_problem(
    pool: Pool,
    symptom: Symptom,
    host: Host,
    evidence: Sequence[Observed],
    failing: Collection[Host],
    about: str = "",
) -> Problem:
    """Counts and times are in the evidence only, so that a change in them is no new finding."""
    peer = next((each for each in _peers(pool).get(host, ()) if each not in failing), None)
    return Problem(
        symptom.meaning,
        blame=evidence,
        context=list(_differences(pool, symptom, host, peer)) if peer else (),
        hosts=[host],
        subject=f"{symptom.name} {about}".strip(),
    )


@remembered
def _peers(pool: Pool) -> dict[Host, list[Host]]:
    return {host: peers.hosts for peers in peer_groups(pool.hosts) for host in peers.hosts}


@remembered
def _differ(pool: Pool) -> Differ:
    return Differ(across_hosts=True)


def _differences(pool: Pool, symptom: Symptom, host: Host, peer: Host) -> Iterator[Citation]:
    deltas = [each for each in _differ(pool).compare(peer, host) if not each.via and not each.by_default]
    deltas.sort(key=lambda each: not symptom.is_explained_by(plain_name(each.knob)))
    for delta in deltas[:_MOST_DIFFERENCES]:
        yield On([host], delta.knob, delta.view)
        yield Observed(f"{delta.knob} of a working peer", delta.old.raw or None, peer.name, [host])
    if not deltas:
        yield Observed("settings", "the same as on a working peer", peer.name, [host])
