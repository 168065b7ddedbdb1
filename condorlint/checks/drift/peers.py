"""A few hosts that are configured otherwise than the rest of their kind."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from condorlint.analysis.peers import Drift, drifts, peer_groups
from condorlint.checks import Citation, Evidence, Observed, On, Problem, pool_check
from condorlint.condor.comparison import Delta, is_significant
from condorlint.condor.knobs.patterns import matches
from condorlint.model.pool import Pool
from condorlint.model.report import HOST_VS_PEERS, Severity
from condorlint.model.settings import plain_name

_OF_A_KIND = (
    "These hosts share settings that most of their peers do not have. They look like a kind of their own; "
    "if they are not, they have missed a deployment."
)


@dataclass
class _Cause:
    """The differences that one knob, `use` line or file brings."""

    deltas: list[Delta] = field(default_factory=list)
    # Each source that only one side reads, and whether that is the side that stands out.
    sources: dict[str, bool] = field(default_factory=dict)


@pool_check("peer-drift", needs=Evidence.ADVERTISED)
def peer_drift(pool: Pool) -> Iterator[Problem]:
    for peers in peer_groups(pool.hosts):
        for drift in drifts(peers):
            yield from (_problem(cause, drift) for cause in _causes(drift))


def _causes(drift: Drift) -> list[_Cause]:
    causes: dict[Hashable, _Cause] = {}
    deviation, roots, files = drift.deviation, drift.roots, set()
    for name, path, is_read in drift.sources:
        causes.setdefault(deviation.is_of_a_kind or path, _Cause()).sources[name] = is_read
        files.add(path)
    first = {each.knob.upper(): each for each in reversed(roots)}
    for delta in roots:
        # A knob goes with its list, and a daemon's view of it with the first view.
        leader = _list_naming(delta, roots) or first[delta.knob.upper()]
        origins = (leader.new.origin, leader.old.origin)
        file = next((origin.source for origin in origins if origin.source in files), None)
        template = next((origin[:2] for origin in origins if origin.template), None)
        cause = deviation.is_of_a_kind or file or template or leader.knob.upper()
        causes.setdefault(cause, _Cause()).deltas.append(delta)
    return list(causes.values())


def _list_naming(delta: Delta, deltas: list[Delta]) -> Delta | None:
    """The list that gained or lost the member which this knob defines, as JOB_TRANSFORM_NAMES does a transform."""
    for match in matches(plain_name(delta.knob)):
        for placeholder, member in match.chosen:
            for other in (each for each in deltas if plain_name(each.knob) in placeholder.lists):
                before, after = (map(str.upper, side.known_items) for side in (other.old, other.new))
                if (member in before) != (member in after):
                    return other
    return None


def _one_a_line(deltas: list[Delta]) -> list[Delta]:
    """The first difference from each line, since one `use` line sets many knobs."""
    lines: dict[Hashable, Delta] = {}
    for delta in deltas:
        origin = delta.new.origin if delta.new.is_configured else delta.old.origin
        lines.setdefault(origin[:2] if origin.template else delta, delta)
    return list(lines.values())


def _bears_on_jobs(name: str) -> bool:
    return is_significant(name) or plain_name(name) == "DAEMON_LIST"


def _problem(cause: _Cause, drift: Drift) -> Problem:
    deviation, hosts, _, deltas = drift
    others = deviation.usual.hosts
    knobs = list(dict.fromkeys(delta.knob for delta in cause.deltas))
    shown = _one_a_line(cause.deltas) if deviation.is_of_a_kind else cause.deltas
    blame: list[Citation] = [On(hosts, delta.knob, delta.view) for delta in shown]
    blame += (
        Observed(name, "read" if read else "not read", "", hosts) for name, read in cause.sources.items()
    )
    subject = " ".join(sorted(cause.sources))
    if deviation.is_of_a_kind:
        fix = "Put them in a group of their own in the inventory, or deploy their peers' files."
        return Problem(_OF_A_KIND, blame, fix=fix, subject=f"kind {subject}", drift=HOST_VS_PEERS)
    reach = [*knobs, *(delta.knob for delta in deltas if delta.via in knobs)]
    weighty = next((plain_name(name) for name in reach if _bears_on_jobs(name)), None)
    if cause.sources:
        name, read = next(iter(cause.sources.items()))
        what = f"{name} is read here and not on" if read else f"{name} is not read here, as it is on"
    else:
        what = f"{', '.join(knobs)} {'differs' if len(knobs) == 1 else 'differ'} here from"
    through = f" That changes {weighty}." if weighty and weighty not in map(plain_name, knobs) else ""
    effect = "Jobs may be refused, or treated otherwise," if weighty else "Jobs may behave otherwise"
    return Problem(
        f"{what} most hosts of the same kind.{through} {effect} on these hosts only.",
        blame,
        context=[On(others, delta.knob, delta.view) for delta in cause.deltas],
        severity=Severity.WARNING if weighty else None,
        subject=subject,
        drift=HOST_VS_PEERS,
    )
