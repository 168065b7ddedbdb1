"""A second visit to the submit hosts, once the policies are known, for large queues and the jobs to rehearse."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from condorlint.analysis.jobs import HELD
from condorlint.analysis.rehearsal.job_attributes import attributes_read_by, job_attributes
from condorlint.collect.fanout import Collector
from condorlint.collect.live.queue import Answer, queue_gap, read_jobs
from condorlint.collect.live.reply import BadReply, Reply
from condorlint.collect.live.script import extension
from condorlint.condor.schedd_queries import (
    DEMANDS,
    GROUPED_SHAPES,
    JOB_ATTRIBUTES,
    LARGE_QUEUE,
    OUTCOME_ATTRIBUTES,
    SAMPLE,
    SAMPLED_ABOVE,
    SHAPES,
    JobId,
    ScheddQuery,
    as_parameter,
    history_query,
    with_attributes,
)
from condorlint.condor.secrets.redaction import Redactor
from condorlint.model.ads import Ad
from condorlint.model.facts import Daemon
from condorlint.model.gaps import GapKind
from condorlint.model.host import Host
from condorlint.model.inventory import Target
from condorlint.model.pool import Snapshot, pools_of
from condorlint.transport.base import TransportError

_RECENT_SECONDS = 14 * 86_400
_MOST_HELD = 2000
_TO_REHEARSE = "the jobs to rehearse"


def wanted_attributes(*states: Iterable[Host]) -> dict[str, frozenset[str]]:
    """By pool, what the policies read of a job in any of these states of the hosts."""
    wanted: dict[str, frozenset[str]] = {}
    for hosts in states:
        for pool in pools_of(Snapshot(tuple(hosts))):
            wanted[pool.name] = wanted.get(pool.name, frozenset()) | job_attributes(pool)
    return wanted


def has_a_queue(host: Host) -> bool:
    """Whether a second visit would learn more of the host's jobs."""
    return any(host.has_whole_config or schedd.jobs_truncated for schedd in _schedds(host))


def _schedds(host: Host) -> list[Daemon]:
    return [daemon for daemon in host.daemons_of("SCHEDD") if daemon.jobs is not None]


def with_job_shapes(
    collector: Collector,
    targets: Sequence[Target],
    hosts: Sequence[Host],
    proposed: Sequence[Host] = (),
    job: JobId | None = None,
) -> list[Host]:
    """`proposed` are the hosts as a change would leave them. With `job`, only that one is rehearsed."""
    by_name = {host.name: host for host in hosts}
    asked = [each for each in targets if each.connection != "recorded" and has_a_queue(by_name[each.name])]
    wanted = wanted_attributes(hosts, proposed) if asked else {}

    def visit(target: Target) -> Host:
        # A plan counts the jobs that its change would hit, which takes them all.
        host = read_job_shapes(collector, target, by_name[target.name], wanted, job, may_sample=not proposed)
        # The first visit saw no Requirements of most jobs in a large queue, so this one may read more.
        if job and (more := attributes_read_by(host) - wanted[host.pool]):
            return read_job_shapes(collector, target, host, {host.pool: wanted[host.pool] | more}, job)
        return host

    visited = collector.each(asked, visit)
    return list((by_name | {host.name: host for host in visited}).values())


def read_job_shapes(
    collector: Collector,
    target: Target,
    host: Host,
    wanted: Mapping[str, frozenset[str]],
    job: JobId | None = None,
    *,
    may_sample: bool = False,
) -> Host:
    large = [schedd for schedd in _schedds(host) if schedd.jobs_truncated]
    attributes = wanted[host.pool].union(map(str.lower, DEMANDS if large else ()))
    shapes = [with_attributes(query, attributes) for query in _shape_queries(large, job, may_sample)]
    histories = [with_attributes(query, attributes) for query in _history_queries(host, job)]
    try:
        reply, redactor = _ask(collector, target, [*(LARGE_QUEUE if large else ()), *shapes, *histories])
    except (TransportError, BadReply) as error:
        failed = (queue_gap(schedd, _TO_REHEARSE, str(error)) for schedd in _schedds(host))
        return replace(host, gaps=(*host.gaps, *failed))
    for schedd in large:
        host = _with_large_queue(host, schedd, read_jobs(reply, schedd.name, LARGE_QUEUE), redactor)
    daemons, gaps = dict(host.daemons), list(host.gaps)
    for schedd in _schedds(host):
        queued = read_jobs(reply, schedd.name, shapes)
        if queued.ads is None:
            gaps.append(queue_gap(schedd, _TO_REHEARSE, queued.lack))
            continue
        # A schedd from which no job has left yet has no history file.
        past = read_jobs(reply, schedd.name, [history_query(schedd.name)]).ads or ()
        daemons[schedd.name] = _with_shapes(
            replace(schedd, shapes_are_a_sample=bool(queued.lack) or shapes[0].name == SAMPLE.name),
            [redactor.ad(ad) for ad in queued.ads],
            [redactor.ad(ad) for ad in past],
            attributes,
            host.collected_at,
        )
    return replace(host, daemons=daemons, gaps=tuple(dict.fromkeys(gaps)))


def _shape_queries(large: Sequence[Daemon], job: JobId | None, may_sample: bool) -> Sequence[ScheddQuery]:
    if job:
        return [replace(SHAPES, constraint=job.constraint)]
    sizes = [ad.number("TotalJobAds") or 0 for schedd in large for ad in schedd.ads or ()]
    if may_sample and max(sizes, default=0) > SAMPLED_ABOVE:
        return [SAMPLE]
    return GROUPED_SHAPES if large else [SHAPES]


def _history_queries(host: Host, job: JobId | None) -> Iterator[ScheddQuery]:
    for schedd in _schedds(host):
        file = (host.seen_by(schedd.name)["HISTORY"].expanded or "").strip()
        if file and file.isprintable():
            yield replace(history_query(schedd.name, file), constraint=job.constraint if job else "true")


def _ask(collector: Collector, target: Target, queries: Sequence[ScheddQuery]) -> tuple[Reply, Redactor]:
    probe = collector.probe_for(target)
    if target.name not in collector.reader.submit_hosts:
        # Another process made the first visit, and the host's secrets went with it.
        brief = replace(probe, options=replace(probe.options, queue=False, logs=False))
        collector.reader.read(target, brief, collector.run(target, brief.script))
    known = collector.reader.submit_hosts.get(target.name)
    if known is None:
        raise BadReply("it no longer answers")
    parameters = {
        "schedd_queries": as_parameter(queries),
        "schedds": "\n".join(f"{name}\t{each.address}\t{each.path}" for name, each in known.schedds.items()),
    }
    output = collector.run(
        target, lambda dialect: probe.script(dialect, extension("queues", dialect), **parameters)
    )
    return Reply(output.stdout, probe.nonce, output.dialect), known.redactor


def _with_large_queue(host: Host, schedd: Daemon, found: Answer, redactor: Redactor) -> Host:
    """The host with these jobs in place of the few that the first visit brought."""
    if found.ads is not None:
        jobs = _trimmed(map(redactor.ad, found.ads), frozenset(map(str.lower, JOB_ATTRIBUTES)))
        schedd = replace(schedd, jobs=jobs, jobs_truncated=bool(found.lack), has_large_queue=True)
    gaps = [gap for gap in host.gaps if (gap.kind, gap.subject) != (GapKind.QUEUE, schedd.name)]
    if found.lack:
        gaps.append(queue_gap(schedd, "all of its job queue", found.lack))
    return replace(host, daemons={**host.daemons, schedd.name: schedd}, gaps=tuple(gaps))


def _with_shapes(
    schedd: Daemon, queued: Sequence[Ad], past: Sequence[Ad], attributes: frozenset[str], now: float
) -> Daemon:
    recent = (ad for ad in past if (ad.number("EnteredCurrentStatus") or now) > now - _RECENT_SECONDS)
    held = [ad for ad in queued if ad.number("JobStatus") == HELD and "LastRemoteHost" in ad]
    held.sort(key=lambda ad: ad.number("EnteredCurrentStatus") or 0)
    return replace(
        schedd,
        job_shapes=_trimmed(queued, attributes),
        past_jobs=_trimmed(recent, attributes),
        shape_attributes=attributes,
        job_outcomes=_trimmed([*held[-_MOST_HELD:], *past], OUTCOME_ATTRIBUTES),
    )


def _trimmed(ads: Iterable[Ad], kept: frozenset[str]) -> tuple[Ad, ...]:
    """The schedd adds the attributes that the wanted ones refer to, and those may hold anything."""
    kept |= {"jobcount"}
    return tuple(Ad({name: text for name, text in ad.attributes.items() if name in kept}) for ad in ads)
